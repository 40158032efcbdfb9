"""Writing what a seat may know (C35, C36), in the order of `observation_layout`.

The scenario's fields are wider than the base game's, so each has a struct and a kernel of its own.
What they have in common is written once, for either struct.
"""

from typing import Any

from cheops_env.components import CARDS, Card
from cheops_env.observation_layout import LIFTED_SHIP, PLACED_SHIP, fixed_size_parts
from cheops_env.rules.hands import card_counts, resource_counts
from cheops_env.rules.hidden import is_secret
from cheops_env.rules.offer_log import logged_offer, write_terms
from cheops_env.rules.routes import perks, reaches_rim
from cheops_env.rules.scoring import base_scores, curses, fewest_blocks, held_by, open_scores
from cheops_env.rules.shuffling import copy_board
from cheops_env.ruleset import BASE_GAME, SCENARIO
from cheops_env.state import GIVE, NOWHERE, WANT, Position, Terms
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, NOBODY, PLAYING, fill, steps_between
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, byte_struct, copy_bytes, scratch, struct_at

_Scenario, _BaseGame = (
    byte_struct("FixedSize", {part.name: part.shape for part in fixed_size_parts(rules)})
    for rules in (SCENARIO, BASE_GAME)
)
_SCENARIO_BYTES, _BASE_GAME_BYTES = _Scenario.dtype.itemsize, _BaseGame.dtype.itemsize
_SCENARIO_KINDS, _BASE_GAME_KINDS = SCENARIO.kinds, BASE_GAME.kinds
_EVERYONE = (1 << MAX_SEATS) - 1


@kernel
def observe(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """Write every byte of what `seat` may know of a game of the scenario into `out`."""
    _write_board(game, tables, seat, True, out)
    fields, fewest = struct_at(_Scenario, _after_board(tables, out)), fewest_blocks(game, tables)
    points, cursed = open_scores(game, tables, fewest), curses(game, tables, fewest)
    _write_by_seat(fields.cursed, cursed, seat, tables.players)
    _write_seats(game, tables, seat, points, fields)
    _write_cards(game, seat, fields)
    _write_turn(game, tables, fields)
    _write_scenario(game, tables, seat, fields)
    if tables.tail_size or tables.road_points:
        _write_optional(game, tables, seat, _SCENARIO_KINDS, _SCENARIO_BYTES, out)


@kernel
def observe_base_game(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """As `observe`, without what B2 takes away."""
    _write_board(game, tables, seat, False, out)
    fields = struct_at(_BaseGame, _after_board(tables, out))
    _write_seats(game, tables, seat, base_scores(game, tables), fields)
    _write_cards(game, seat, fields)
    _write_turn(game, tables, fields)
    _copy(fields.rates, tables.rates[perks(game, seat, seat)])
    _write_optional(game, tables, seat, _BASE_GAME_KINDS, _BASE_GAME_BYTES, out)


@inline
def _board_bytes(tables: Tables) -> int:
    return (tables.corners + tables.sides) * MAX_SEATS + tables.hexes


@inline
def _after_board(tables: Tables, out: Bytes) -> int:
    return out.ctypes.data + _board_bytes(tables)


@inline
def _copy(out: Array, row: Array) -> None:
    """Fill `out` from the start of `row`. The compiler knows the length, and makes it two moves."""
    copy_bytes(out.ctypes.data, row.ctypes.data, len(out))


@inline
def _write_places(
    out: Bytes, owned: Array, doubled: Array, doubles: bool, seats: Array, places: int
) -> None:
    """A row for each corner or side. It writes a few rows too many, for the next field to cover."""
    own, first, second, third = owned[seats[0]], owned[seats[1]], owned[seats[2]], owned[seats[3]]
    for word in range((places + bits.WORD - 1) // bits.WORD):
        sets = own[word], first[word], second[word], third[word]
        bits.spread(out, word, places, sets, doubled[word] if doubles else 0)


@inline
def _write_board(game: Position, tables: Tables, seat: int, has_ships: bool, out: Bytes) -> None:
    """Write the pieces and the robber, and blank the rest of `out`."""
    seats = tables.seats_from[seat]
    sides = out[tables.corners * MAX_SEATS :]
    robber = sides[tables.sides * MAX_SEATS :]
    _write_places(out, game.buildings, game.cities, True, seats, tables.corners)
    _write_places(sides, game.pieces, game.ships, has_ships, seats, tables.sides)
    active = steps_between(seat, game.active, tables.players)
    for index in range(game.placed_count if has_ships else 0):
        sides[game.placed_ships[index] * MAX_SEATS + active] = PLACED_SHIP
    if has_ships and game.lifted != NOWHERE:
        sides[game.lifted * MAX_SEATS + active] = LIFTED_SHIP
    fill(robber, 0)
    robber[game.robber] = 1


@inline
def _write_by_seat(out: Array, values: simd.Vector, seat: int, players: int) -> None:
    """Write a value for each seat, as `seat` counts them."""
    simd.store(out, simd.rotate(values, seat, players))


@inline
def _write_seats(game: Position, tables: Tables, seat: int, points: simd.Vector, out: Any) -> None:
    players, seats = tables.players, tables.seats_from[seat]
    shown = simd.flags(1 << seat if is_secret(game, Card.POINT) else _EVERYONE, MAX_SEATS)
    points = points + (simd.column(game.cards, Card.POINT) & shown * -1)
    resources, cards = resource_counts(game), card_counts(game)
    _write_by_seat(out.resource_counts, resources, seat, players)
    _write_by_seat(out.card_counts, cards, seat, players)
    _write_by_seat(out.scores, points - tables.curse_points, seat, players)
    _write_by_seat(out.knights, simd.load(game.knights, MAX_SEATS), seat, players)
    _write_by_seat(out.discards, simd.load(game.discards, MAX_SEATS), seat, players)
    _write_by_seat(out.accepted, simd.flags(game.accepted, MAX_SEATS), seat, players)
    simd.store(out.seats, simd.flags((1 << players) - 1, MAX_SEATS))
    simd.store(out.to_move, held_by(game.to_move if game.status == PLAYING else NOBODY, seats))
    simd.store(out.active, held_by(game.active, seats))
    simd.store(out.army, held_by(game.army, seats))
    for steps in range(MAX_SEATS):  # An empty seat holds nothing.
        _copy(out.hands[steps], game.known[seats[steps]])
        _copy(out.supply[steps], game.supply[seats[steps]])


@inline
def _write_cards(game: Position, seat: int, out: Any) -> None:
    _copy(out.hands[0], game.hands[seat])
    _copy(out.known, game.known[seat])
    _copy(out.bank, game.bank)
    _copy(out.cards, game.cards[seat])
    unseen = simd.load(game.deck, CARDS) - simd.load(game.cards[seat], CARDS)
    for other in range(MAX_SEATS):
        unseen = unseen + simd.load(game.cards[other], CARDS)
    simd.store(out.unseen_cards, unseen)
    if seat == game.active:
        _copy(out.new_cards, game.new_cards)


@inline
def _write_turn(game: Position, tables: Tables, out: Any) -> None:
    out.phase[game.phase] = 1
    _copy(out.offer[GIVE], game.offer[GIVE])
    _copy(out.offer[WANT], game.offer[WANT])
    out.offers_made[0] = game.offers_made
    out.rolled[0] = game.rolled
    out.card_played[0] = game.card_played
    out.bought[0] = game.bought
    out.remaining[0] = game.remaining
    out.target[0] = tables.target
    out.max_offers[0] = tables.max_offers
    out.offer_size[0] = tables.offer_size


@inline
def _write_scenario(game: Position, tables: Tables, seat: int, out: Any) -> None:
    seats = tables.seats_from[seat]
    simd.store(out.blessed, held_by(game.blessed, seats))
    for steps in range(num_players(tables)):
        out.rim[steps] = reaches_rim(game, seat, seats[steps])
        _copy(out.rates[steps], tables.rates[perks(game, seat, seats[steps])])
    out.black_blocks[0] = game.black_blocks
    out.ship_moved[0] = game.ship_moved
    out.ship_moves[0] = tables.ship_moves
    out.pharaoh_waits[0] = tables.pharaoh_waits


@inline
def _write_optional(
    game: Position, tables: Tables, seat: int, kinds: int, fixed_bytes: int, out: Bytes
) -> None:
    out = out[_board_bytes(tables) + fixed_bytes :]
    if tables.shuffle:
        copy_board(out, game, tables)
        out = out[tables.dealt_size :]
    if tables.road_points:
        _write_by_seat(out, simd.load(game.road_lengths, MAX_SEATS), seat, tables.players)
        simd.store(out, held_by(game.longest_road, tables.seats_from[seat]), MAX_SEATS)
        out = out[2 * MAX_SEATS :]
    if tables.counter_offers:
        _write_offers(game, tables, seat, kinds, out)


@inline
def _write_offers(game: Position, tables: Tables, seat: int, kinds: int, out: Bytes) -> None:
    """C39: the terms, the answers and the partner of each of this turn's offers."""
    rows, players, terms = tables.logged_offers * MAX_SEATS, tables.players, scratch(Terms).cards
    for number in range(game.offers_made):
        offer, first = logged_offer(game, tables, number), number * MAX_SEATS
        for steps in range(MAX_SEATS):
            write_terms(terms, offer.gains[tables.seats_from[seat, steps]])
            start = out.ctypes.data + (first + steps) * 2 * kinds
            copy_bytes(start, terms[GIVE].ctypes.data, kinds)
            copy_bytes(start + kinds, terms[WANT].ctypes.data, kinds)
        answers = simd.rotate(simd.load(offer.answers, MAX_SEATS), seat, players)
        partners = simd.rotate(simd.load(offer.partners, MAX_SEATS), seat, players)
        simd.store(out, answers, rows * 2 * kinds + first)
        simd.store(out, partners, rows * (2 * kinds + 1) + first)


@kernel
def reveal(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """Write the `hidden_parts` into `out`, with the seats counted from `seat`."""
    cards = out[MAX_SEATS * tables.kinds :]
    for steps in range(MAX_SEATS):
        other = tables.seats_from[seat, steps]
        _copy(out[steps * tables.kinds :][: tables.kinds], game.hands[other])
        simd.store(cards, simd.load(game.cards[other], CARDS), steps * CARDS)
    simd.store(cards, simd.load(game.new_cards, CARDS), MAX_SEATS * CARDS)
    simd.store(cards, simd.load(game.deck, CARDS), (MAX_SEATS + 1) * CARDS)
