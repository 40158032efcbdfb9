"""Each seat's income, cards and points, as the observer knows them."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import BANK_RATE, CARDS, ITEMS, KINDS, RESOURCES, Card, Item, Kind
from cheops_env.rules.cards import SMALLEST_ARMY, deck_size
from cheops_env.rules.hands import resource_count
from cheops_env.rules.production import income_row, shares_in
from cheops_env.rules.roads import SHORTEST_LONGEST_ROAD
from cheops_env.rules.routes import perks
from cheops_env.rules.scoring import base_scores, on_board
from cheops_env.rules.shuffling import number_at, terrain_at
from cheops_env.state import ANY_HARBOUR, CORNER_WORDS, PAYING_NUMBERS, Position
from cheops_env.tables import Tables, num_players
from pharaoh_agents.catan.foresight.room import ALL_PIPS, HORIZON, Land, Room
from pharaoh_agents.cheops.encoder.pace import Means, find_nearness
from pharaoh_agents.cheops.observed import count_to_beat
from pharaoh_agents.cheops.pips import PIPS
from pharaoh_gym.engine import MAX_SEATS, steps_between
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

ROW_PIPS = np.delete(PIPS[2:13], 5).astype(np.float32)
"""By `income_row`."""
_BOUGHT = tuple(map(int, (Item.SETTLEMENT, Item.CITY, Item.ROAD, Item.CARD)))
_PIPS_UNIT = np.float32(8)


class Income(Struct):
    pips: Array = field(np.float32, RESOURCES)  # Robbed ones too.
    roots: Array = field(np.float32, RESOURCES)
    lacks: Array = field(np.float32, RESOURCES)
    robbed: Array = field(np.float32, RESOURCES)
    harbours: Array = field(np.float32, RESOURCES + 1)
    sales: Array = field(np.float32, RESOURCES)  # What its harbours gain on its income.
    upgrade: Array = field(np.float32, RESOURCES)  # The pips of its best settlement.
    pace: Array = field(np.float32, ITEMS)
    total: float = field(np.float32)
    coverage: float = field(np.float32)  # The chance that a roll pays it.
    swing: float = field(np.float32)
    exposure: float = field(np.float32)  # The most that the robber could block.
    pairs: Array = field(np.float32, 2)  # Wood with brick, and grain with ore, on one number.


class Standing(Struct):
    """A row of flags counts up: its first is set from 1 on, its second from 2 on."""

    hand: Array = field(np.float32, RESOURCES, 5)
    resources: float = field(np.float32)
    nears_limit: Array = field(np.float32, 5)
    lacks_cards: Array = field(np.float32, len(_BOUGHT), 2)
    pace: Array = field(np.float32, ITEMS)
    nears_target: Array = field(np.float32, 8)
    lead: float = field(np.float32)
    settlements: Array = field(np.float32, 5)
    cities: Array = field(np.float32, 4)
    roads: float = field(np.float32)
    runs_out_of_roads: Array = field(np.float32, 3)
    unfounded: Array = field(np.float32, 2)
    # Only the observer's cards are known.
    own_cards: Array = field(np.float32, CARDS)
    more_knights: Array = field(np.float32, 2)
    hidden_cards: Array = field(np.float32, 4)
    hidden_points: float = field(np.float32)
    knights: float = field(np.float32)
    has_army: float = field(np.float32)
    knight_lead: Array = field(np.float32, 6)
    knight_lead_with_hand: Array = field(np.float32, 4)
    road_length: float = field(np.float32)
    has_road: float = field(np.float32)
    road_lead: Array = field(np.float32, 9)
    takes_road: Array = field(np.float32, HORIZON)
    steps: Array = field(np.float32, MAX_SEATS)
    # The same for every seat.
    deck: Array = field(np.float32, 3)
    unseen: Array = field(np.float32, CARDS)
    players: Array = field(np.float32, 2)
    land_pips: Array = field(np.float32, RESOURCES)
    best_score: float = field(np.float32)
    is_founding: float = field(np.float32)


@inline
def _count_up(flags: Array, number: float) -> None:
    for index in range(len(flags)):
        flags[index] = min(
            max(np.float32(number) - np.float32(index), np.float32(0)), np.float32(1)
        )


@inline
def _read_means(game: Position, tables: Tables, seat: int, income: Income, out: Means) -> None:
    rates = tables.rates[perks(game, seat, seat)]
    out.income[Kind.GOLD] = out.worth[Kind.GOLD] = 0
    for kind in range(KINDS):
        out.cards[kind] = 0
    for kind in range(RESOURCES):
        out.income[kind] = (income.pips[kind] - income.robbed[kind] / 4) * (_PIPS_UNIT / 36)
        out.worth[kind] = np.float32(1) / np.float32(rates[kind])


@inline
def _describe_buildings(game: Position, tables: Tables, land: Land, seat: int, out: Income) -> None:
    best = np.float32(0)
    for word in range(CORNER_WORDS):
        corners = game.buildings[seat, word]
        while corners:
            place, corners = bits.pop_lowest(corners)
            corner = word * bits.WORD + place
            merits, is_city = land.merits[corner], bits.has(game.cities, corner)
            for kind in range(RESOURCES):
                out.pips[kind] += merits[kind] * (1 + is_city) / 2
            if not is_city and merits[ALL_PIPS] > best:
                best = merits[ALL_PIPS]
                for kind in range(RESOURCES):
                    out.upgrade[kind] = merits[kind]
            for touched in tables.corner_hexes[corner]:
                if touched != NONE:
                    pips = PIPS[number_at(game, tables, touched)] / 8
                    out.exposure = max(out.exposure, pips * shares_in(game, tables, seat, touched))


@kernel
def describe_income(game: Position, tables: Tables, land: Land, seat: int, out: Income) -> None:
    """Fill a blank `Income`."""
    _describe_buildings(game, tables, land, seat, out)
    number, robbed = number_at(game, tables, game.robber), terrain_at(game, tables, game.robber)
    shares = shares_in(game, tables, seat, game.robber) * (number > 0) * (robbed < RESOURCES)
    if shares:
        out.robbed[robbed] = shares * PIPS[number] / 4
    for row in range(PAYING_NUMBERS):
        paid, pips = game.income[row, seat], ROW_PIPS[row]
        cards = shares * (row == income_row(number))
        for kind in range(RESOURCES):
            cards += paid[kind]
        out.coverage += pips * (cards > 0) / 16
        out.swing += pips * cards * cards / 80
        out.pairs[0] += pips * min(paid[Kind.WOOD], paid[Kind.BRICK]) / 5
        out.pairs[1] += pips * min(paid[Kind.GRAIN], paid[Kind.ORE]) / 5
    own, means = perks(game, seat, seat), scratch(Means)
    out.harbours[RESOURCES] = own >> ANY_HARBOUR & 1
    _read_means(game, tables, seat, out, means)
    for kind in range(RESOURCES):
        out.total += out.pips[kind] / 4
        out.roots[kind], out.lacks[kind] = np.sqrt(out.pips[kind]), out.pips[kind] == 0
        out.harbours[kind] = own >> kind & 1
        out.sales[kind] = out.pips[kind] * (BANK_RATE * means.worth[kind] - 1)
    find_nearness(tables, means, np.float32(12), out.pace)
    for item in range(ITEMS):
        out.pace[item] = 5 * out.pace[item] - 2


@inline
def _guess_hand(game: Position, tables: Tables, seat: int, out: Array) -> None:
    """The cards that a seat is known to hold, and its share of those that nobody has seen."""
    hidden = 0
    for other in range(MAX_SEATS):
        hidden += game.hidden_resources[other]
    share = np.float32(game.hidden_resources[seat]) / np.float32(max(hidden, 1))
    for kind in range(RESOURCES):
        unseen = tables.bank[kind] - game.bank[kind]
        for other in range(MAX_SEATS):
            unseen -= game.hands[other, kind]
        out[kind] = np.float32(game.hands[seat, kind]) + share * np.float32(max(unseen, 0))


@kernel
def describe_hand(game: Position, tables: Tables, seat: int, income: Income, out: Standing) -> None:
    """Write the part of `out` that its resources decide."""
    means, held = scratch(Means), resource_count(game, seat)
    _read_means(game, tables, seat, income, means)
    _guess_hand(game, tables, seat, means.cards)
    for kind in range(RESOURCES):
        _count_up(out.hand[kind], means.cards[kind])
        out.hand[kind, 4] = max(means.cards[kind] - 4, 0) / 2
    out.resources = min(held, 20) / 6
    _count_up(out.nears_limit, held + 3 - tables.discard_limit)
    for index, item in enumerate(_BOUGHT):
        missing = np.float32(0)
        for kind in range(RESOURCES):
            missing += max(np.float32(tables.costs[item, kind]) - means.cards[kind], np.float32(0))
        _count_up(out.lacks_cards[index], float(3 - missing))
    find_nearness(tables, means, np.float32(6), out.pace)
    for item in range(ITEMS):
        out.pace[item] = 3 * out.pace[item] - 1.5


@inline
def _describe_cards(game: Position, tables: Tables, seat: int, out: Standing) -> None:
    unseen, hidden, left = 0, game.hidden_cards[seat], deck_size(game)
    for card in range(CARDS):
        unseen += game.deck[card]
    for card in range(CARDS):
        out.own_cards[card] = min(game.cards[seat, card], 1 if card == Card.KNIGHT else 3)
        out.unseen[card] = (game.deck[card] + 1) / (unseen + CARDS) * 2
    _count_up(out.more_knights, game.cards[seat, Card.KNIGHT] - 1)
    _count_up(out.hidden_cards, hidden)
    out.hidden_points = hidden * game.deck[Card.POINT] / max(unseen, 1) * 2
    out.deck[0], out.deck[1], out.deck[2] = min(left, 25) / 25, max(6 - left, 0) / 6, left == 0
    lead = game.knights[seat] - count_to_beat(game.knights, seat, SMALLEST_ARMY)
    out.knights, out.has_army = game.knights[seat] / 3, game.army == seat
    _count_up(out.knight_lead, lead + 3)
    _count_up(out.knight_lead_with_hand, lead + game.cards[seat, Card.KNIGHT] + hidden / 2 + 2)


@inline
def _describe_road(game: Position, seat: int, room: Room, out: Standing) -> None:
    lead = game.road_lengths[seat] - count_to_beat(game.road_lengths, seat, SHORTEST_LONGEST_ROAD)
    out.road_length, out.has_road = game.road_lengths[seat] / 6, game.longest_road == seat
    _count_up(out.road_lead, lead + 5)
    for index in range(HORIZON):
        out.takes_road[index] = game.longest_road != seat and lead + 2 * room.road_gains[index] > 0


@kernel
def describe_standing(
    game: Position, tables: Tables, land: Land, observer: int, seat: int, room: Room, out: Standing
) -> None:
    """Write the rest of `out`."""
    scores, best, is_founding = base_scores(game, tables), 0, False
    for other in range(num_players(tables)):
        points = simd.get(scores, other) + game.cards[other, Card.POINT]
        best = max(best, points * (other != seat))
        is_founding |= on_board(game, tables, other, Item.ROAD) < tables.founding_rounds
    points = simd.get(scores, seat) + game.cards[seat, Card.POINT]
    _count_up(out.nears_target, points + len(out.nears_target) + 1 - tables.target)
    out.lead, out.best_score = (points - best) / 4, max(points, best) / tables.target * 2 - 1
    _count_up(out.settlements, len(out.settlements) - game.supply[seat, Item.SETTLEMENT])
    _count_up(out.cities, len(out.cities) - game.supply[seat, Item.CITY])
    roads = on_board(game, tables, seat, Item.ROAD)
    out.roads, out.is_founding = min(roads, 15) / 8, is_founding
    _count_up(out.runs_out_of_roads, 3 - game.supply[seat, Item.ROAD] / 2)
    _count_up(out.unfounded, tables.founding_rounds - roads)
    _describe_cards(game, tables, seat, out)
    _describe_road(game, seat, room, out)
    for steps in range(MAX_SEATS):
        out.steps[steps] = steps == steps_between(observer, seat, tables.players)
    out.players[0], out.players[1] = tables.players == 2, tables.players == 3
    for kind in range(RESOURCES):
        out.land_pips[kind] = min(land.pips[kind] / 5, 5) - 2.3
