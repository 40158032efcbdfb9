"""A position's value: each seat's chance to win, as a softmax over a linear score of its traits."""

from enum import IntEnum

import numpy as np

from cheops_env.components import KINDS, Card, Item, Kind
from cheops_env.rules.hands import card_count, resource_count
from cheops_env.rules.production import shares_in
from cheops_env.rules.routes import reaches_rim
from cheops_env.rules.scoring import fewest_blocks, is_cursed, on_board, score
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.economy import can_reach_pyramid
from pharaoh_agents.cheops.heuristic.goals import Hand, best_goal, pick_up
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.planning import plan_address
from pharaoh_agents.cheops.search.elimination import CERTAIN, SearchMemory
from pharaoh_gym.engine import steps_between
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, address_of, field, scratch, struct_at

HOME_STRAIGHT = 4
LEAST_MERIT = 0.01


class Trait(IntEnum):
    """What is known of one seat. The first six are its income of each `Kind`, as a root."""

    WOOD = 0
    BRICK = 1
    WOOL = 2
    GRAIN = 3
    ORE = 4
    GOLD = 5
    SALES = 6  # What its whole income would buy at the bank.
    BLOCKED_PIPS = 7
    POINTS = 8
    LAST_POINTS = 9  # Those in the home straight.
    TURNS_TO_WAIT = 10
    HAND = 11
    HAND_OVER_LIMIT = 12
    GOLD_HELD = 13
    ORE_HELD = 14
    PROGRESS_CARDS = 15
    KNIGHTS_HELD = 16
    KNIGHTS_AHEAD = 17
    ARMY = 18
    BLOCKS = 19
    BLOCKS_AHEAD = 20
    BLESSED = 21
    CURSED = 22
    ON_RIM = 23
    REACHES_PYRAMID = 24
    PIECES = 25
    CITIES = 26
    MERIT = 27  # Of its best goal, as a logarithm.
    BEST_SITE = 28
    LONGEST_ROAD = 29
    ROAD_AHEAD = 30
    PACE = 31  # How well its income fits the prices.


TRAITS = len(Trait)


class Traits(Struct):
    """One seat's value of each `Trait`, and the `Plan.youth` that it sees."""

    youth: float = field(np.float64)
    values: Array = field(np.float64, TRAITS)


class ValueMemory(SearchMemory):
    """The memory of `search`."""

    trait_weights: Array = field(np.float64, TRAITS, 2)  # In a young game, and at its end.


@kernel
def describe(
    world: Position, tables: Tables, seat: int, memory: HeuristicMemory, out: Traits
) -> None:
    """The traits of a seat, in a world with nothing concealed. It makes that seat the mover."""
    world.to_move = seat
    plan, hand = struct_at(Plan, plan_address(world, tables, memory)), scratch(Hand)
    pick_up(world, hand)
    out.youth = plan.youth
    _describe_economy(world, tables, memory, plan, hand, out.values)
    _describe_cards(world, tables, seat, out.values)
    _describe_points(world, tables, seat, out.values)


@inline
def _describe_economy(
    world: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, hand: Hand, out: Array
) -> None:
    seat, sales, best_site = plan.seat, 0.0, 0.0
    for kind in range(KINDS):
        out[kind] = np.sqrt(1 + plan.income[kind])
        sales += plan.income[kind] * plan.exchange[kind]
    for goal in range(plan.goals):
        if plan.item[goal] != Item.CITY and plan.item[goal] < Item.BLOCK:
            best_site = max(best_site, np.log1p(plan.worth[goal]) / (1 + plan.steps[goal]))
    out[Trait.SALES], out[Trait.BEST_SITE], out[Trait.PACE] = sales, best_site, plan.pace
    out[Trait.MERIT] = np.log(LEAST_MERIT + best_goal(memory, plan, hand)[1])
    robber = world.robber
    out[Trait.BLOCKED_PIPS] = shares_in(world, tables, seat, robber) * memory.hex_pips[robber]
    out[Trait.PIECES] = on_board(world, tables, seat, Item.ROAD) + on_board(
        world, tables, seat, Item.SHIP
    )
    out[Trait.CITIES] = on_board(world, tables, seat, Item.CITY)


@inline
def _describe_cards(world: Position, tables: Tables, seat: int, out: Array) -> None:
    held, knights = resource_count(world, seat), world.cards[seat, Card.KNIGHT]
    out[Trait.HAND], out[Trait.HAND_OVER_LIMIT] = held, max(held - tables.discard_limit, 0)
    out[Trait.GOLD_HELD] = np.sqrt(world.hands[seat, Kind.GOLD] + 1.0)
    out[Trait.ORE_HELD] = world.hands[seat, Kind.ORE]
    out[Trait.KNIGHTS_HELD] = knights
    out[Trait.PROGRESS_CARDS] = card_count(world, seat) - knights - world.cards[seat, Card.POINT]


@inline
def _describe_points(world: Position, tables: Tables, seat: int, out: Array) -> None:
    most_knights = most_blocks = longest = 0
    for steps in range(1, tables.players):
        other = tables.seats_from[seat, steps]
        most_knights = max(most_knights, world.knights[other] + world.cards[other, Card.KNIGHT])
        most_blocks = max(most_blocks, on_board(world, tables, other, Item.BLOCK))
        longest = max(longest, world.road_lengths[other])
    points, blocks = score(world, tables, seat), on_board(world, tables, seat, Item.BLOCK)
    knights = world.knights[seat] + world.cards[seat, Card.KNIGHT]
    out[Trait.POINTS] = points
    out[Trait.LAST_POINTS] = max(points + HOME_STRAIGHT - tables.target, 0)
    out[Trait.TURNS_TO_WAIT] = steps_between(world.active, seat, tables.players)
    out[Trait.KNIGHTS_AHEAD] = np.tanh((knights - most_knights) / 2)
    out[Trait.ARMY], out[Trait.BLESSED] = world.army == seat, world.blessed == seat
    out[Trait.BLOCKS], out[Trait.BLOCKS_AHEAD] = blocks, np.tanh((blocks - most_blocks) / 2)
    out[Trait.LONGEST_ROAD] = world.longest_road == seat
    out[Trait.ROAD_AHEAD] = np.tanh((world.road_lengths[seat] - longest) / 2)
    out[Trait.CURSED] = is_cursed(world, tables, seat, fewest_blocks(world, tables))
    out[Trait.ON_RIM] = reaches_rim(world, seat, seat)
    out[Trait.REACHES_PYRAMID] = can_reach_pyramid(world, tables, seat)


@kernel
def evaluate(world: Position, tables: Tables, seat: int, memory: ValueMemory) -> int:
    """A seat's chance to win, from 0 to `CERTAIN`, in a world with nothing concealed."""
    traits, own, total, youth = scratch(Traits), 0.0, 0.0, 0.0
    for steps in range(tables.players):
        heuristic = struct_at(HeuristicMemory, address_of(memory))
        describe(world, tables, tables.seats_from[seat, steps], heuristic, traits)
        youth = youth if steps else traits.youth  # One scale for all seats.
        strength = 0.0
        for trait in range(TRAITS):
            early, late = memory.trait_weights[trait, 0], memory.trait_weights[trait, 1]
            strength += traits.values[trait] * (youth * early + (1 - youth) * late)
        own = own if steps else strength
        total += np.exp(strength - own)
    return int(CERTAIN / total)
