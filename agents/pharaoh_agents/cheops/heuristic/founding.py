"""Where to found, and which way to point a piece that no route asks for."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import KINDS, Item
from cheops_env.rules.building import free_corners
from cheops_env.rules.production import shares_in
from cheops_env.rules.scoring import on_board
from cheops_env.rules.shuffling import number_at, terrain_at
from cheops_env.state import CORNER_WORDS, MAX_CORNERS, Corners, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.board_facts import look_beyond
from pharaoh_agents.cheops.heuristic.economy import is_founding, site_worth
from pharaoh_agents.cheops.heuristic.memory import FAR, SITE_SPACING, HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.routes import find_contested
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import bits, chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

LESSER_SITES = 0.03
"""What each site in reach counts for, beside the best."""
RICH_SITE = 9
"""The pips from which a founder is likely to take a site."""


class _Prospects(Struct):
    """The sites that a seat may settle later."""

    count: int = field(np.int64)
    corner: Array = field(np.int64, MAX_CORNERS)
    worth: Array = field(np.float64, MAX_CORNERS)
    in_hand: Array = field(np.float64, MAX_CORNERS)  # The part of it that the seat is near already.
    left_at: Array = field(np.float64, FAR + 1)  # By distance: the part of a site's worth.


@kernel
def _find_prospects(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, out: _Prospects
) -> None:
    out.count, out.left_at[0] = 0, 1.0
    for distance in range(FAR):
        out.left_at[distance + 1] = out.left_at[distance] * memory.nearness
    contested, founders = scratch(Corners), _founders_left(game, tables)
    find_contested(game, tables, plan.seat, contested)
    for word in range(CORNER_WORDS):
        corners = free_corners(game, tables, word)
        look_beyond(memory, word, corners)
        if is_founding(game):  # The other founders will close most of the start corners.
            corners &= ~tables.start_corners[word]
        while corners:
            place, corners = bits.pop_lowest(corners)
            corner = word * bits.WORD + place
            risk = 1 + memory.crowding * founders * _richness(memory, corner)
            risk += memory.rivalry * bits.overlap(contested.words, tables.closed_by[corner])
            worth = site_worth(game, tables, memory, plan, corner) / risk
            out.corner[out.count], out.worth[out.count] = corner, worth
            out.in_hand[out.count] = worth * out.left_at[_distance_to(game, memory, corner)]
            out.count += 1


@inline
def _founders_left(game: Position, tables: Tables) -> int:
    """How many settlements the opponents have yet to found."""
    left = 0
    for steps in range(1, tables.players):
        other = tables.seats_from[game.to_move, steps]
        left += tables.founding_rounds - on_board(game, tables, other, Item.SETTLEMENT)
    return left * is_founding(game)


@inline
def _richness(memory: HeuristicMemory, corner: int) -> float:
    pips = 0.0
    for kind in range(KINDS):
        pips += memory.corner_pips[corner, kind]
    return (pips / RICH_SITE) ** 4


@inline
def _distance_to(game: Position, memory: HeuristicMemory, corner: int) -> int:
    nearest = FAR
    for word in range(CORNER_WORDS):
        own = game.reached[game.to_move, word] | game.buildings[game.to_move, word]
        while own:
            place, own = bits.pop_lowest(own)
            nearest = min(nearest, memory.distance[corner, word * bits.WORD + place])
    return nearest


@kernel
def _promise(memory: HeuristicMemory, sites: _Prospects, corner: int, spacing: int) -> float:
    """How much nearer `corner` brings the sites that are at least `spacing` sides from it."""
    best = total = 0.0
    for site in range(sites.count):
        distance = memory.distance[corner, sites.corner[site]]
        gain = max(sites.worth[site] * sites.left_at[distance] - sites.in_hand[site], 0.0)
        gain *= distance >= spacing
        best, total = max(best, gain), total + gain
    return best + LESSER_SITES * total


@kernel
def _own_numbers(game: Position, tables: Tables, seat: int) -> int:
    """The numbers that pay a seat, as bits."""
    numbers = 0
    for place in range(tables.hexes):
        numbers |= (shares_in(game, tables, seat, place) > 0) << number_at(game, tables, place)
    return numbers


@kernel
def _opening_worth(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, corner: int, numbers: int
) -> float:
    """What a corner adds to the seat's `numbers`, and the cards that it pays at once (C8)."""
    pays = on_board(game, tables, plan.seat, Item.SETTLEMENT) + 1 == tables.founding_rounds
    worth = 0.0
    for place in tables.corner_hexes[corner]:
        if place != NONE and memory.hex_pips[place]:
            number = 1 << number_at(game, tables, place)
            worth += memory.new_number * (numbers & number == 0)
            worth += memory.first_cards * pays * plan.price[terrain_at(game, tables, place)]
            numbers |= number
    return worth


@kernel
def choose_settlement(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan
) -> int:
    """The corner that is worth most, with the sites that it brings into reach."""
    sites = scratch(_Prospects)
    _find_prospects(game, tables, memory, plan, sites)
    best, chosen = -np.inf, legal.actions[0]
    numbers = _own_numbers(game, tables, plan.seat)
    for action in legal.actions[: legal.count]:
        corner = tables.index[action]
        worth = site_worth(game, tables, memory, plan, corner)
        worth += memory.prospects * _promise(memory, sites, corner, SITE_SPACING)
        worth += _opening_worth(game, tables, memory, plan, corner, numbers)
        worth *= 1 + memory.whim * chance.uniform(memory.stream)
        if worth > best:
            best, chosen = worth, action
    return chosen


@kernel
def choose_piece(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan
) -> int:
    """The piece that leads toward the best sites. Of a road and a ship, it saves the ship."""
    sites = scratch(_Prospects)
    _find_prospects(game, tables, memory, plan, sites)
    best, chosen = -np.inf, legal.actions[0]
    for action in legal.actions[: legal.count]:
        for corner in tables.side_corners[tables.index[action]]:
            promise = _promise(memory, sites, corner, 0)
            if promise > best:
                best, chosen = promise, action
    return chosen
