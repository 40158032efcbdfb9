"""Writing what a seat may know (C35, C36), in the order of `observation_layout`."""

from typing import Any

from cheops_env.components import CARDS, KINDS, SUPPLIED_ITEMS, Card
from cheops_env.observation_layout import FIXED_SIZE_PARTS, HIDDEN_PARTS, LIFTED_SHIP, PLACED_SHIP
from cheops_env.rules.hands import card_count, resource_count
from cheops_env.rules.hidden import is_secret
from cheops_env.rules.routes import perks, reaches_rim
from cheops_env.rules.scoring import CURSE_POINTS, curses, fewest_blocks, held_by, open_scores
from cheops_env.rules.shuffling import copy_board
from cheops_env.state import GIVE, NOWHERE, WANT, Position
from cheops_env.tables import Tables, num_players
from pharaoh_gym.engine import MAX_SEATS, NOBODY, PLAYING, fill, steps_between
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, byte_struct, struct_at

_FixedSize = byte_struct("FixedSize", {part.name: part.shape for part in FIXED_SIZE_PARTS})
_Hidden = byte_struct("Hidden", {part.name: part.shape for part in HIDDEN_PARTS})
_FIXED_BYTES = _FixedSize.dtype.itemsize
_EVERYONE = (1 << MAX_SEATS) - 1


@inline
def _write_places(out: Bytes, owned: Array, doubled: Array, seats: Array, places: int) -> None:
    """A row for each corner or side. It writes a few rows too many, for the next field to cover."""
    own, first, second, third = owned[seats[0]], owned[seats[1]], owned[seats[2]], owned[seats[3]]
    for word in range((places + bits.WORD - 1) // bits.WORD):
        sets = own[word], first[word], second[word], third[word]
        bits.spread(out, word, places, sets, doubled[word])


@kernel
def observe(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """Write every byte of what `seat` may know into `out`."""
    seats = tables.seats_from[seat]
    sides = out[tables.corners * MAX_SEATS :]
    robber = sides[tables.sides * MAX_SEATS :]
    _write_places(out, game.buildings, game.cities, seats, tables.corners)
    _write_places(sides, game.pieces, game.ships, seats, tables.sides)
    active = steps_between(seat, game.active, tables.players)
    for index in range(game.placed_count):
        sides[game.placed_ships[index] * MAX_SEATS + active] = PLACED_SHIP
    if game.lifted != NOWHERE:
        sides[game.lifted * MAX_SEATS + active] = LIFTED_SHIP

    fill(robber, 0)  # This blanks all the later fields too.
    robber[game.robber] = 1
    fields = struct_at(_FixedSize, robber[tables.hexes :].ctypes.data)
    _write_seats(game, tables, seat, fields)
    _write_cards(game, seat, fields)
    _write_turn(game, tables, fields)
    if tables.shuffle:
        copy_board(robber[tables.hexes + _FIXED_BYTES :], game, tables)


@inline
def _write_seats(game: Position, tables: Tables, seat: int, out: Any) -> None:
    players, seats, fewest = tables.players, tables.seats_from[seat], fewest_blocks(game, tables)
    shown = simd.flags(1 << seat if is_secret(game, Card.POINT) else _EVERYONE, MAX_SEATS)
    points = open_scores(game, fewest) + (simd.column(game.cards, Card.POINT) & shown * -1)
    _write_by_seat(out.cursed, curses(game, fewest), seat, players)
    _write_by_seat(out.scores, points - CURSE_POINTS, seat, players)
    _write_by_seat(out.knights, simd.load(game.knights, MAX_SEATS), seat, players)
    _write_by_seat(out.discards, simd.load(game.discards, MAX_SEATS), seat, players)
    _write_by_seat(out.accepted, simd.flags(game.accepted, MAX_SEATS), seat, players)
    simd.store(out.seats, simd.flags((1 << players) - 1, MAX_SEATS))
    simd.store(out.to_move, held_by(game.to_move if game.status == PLAYING else NOBODY, seats))
    simd.store(out.active, held_by(game.active, seats))
    simd.store(out.army, held_by(game.army, seats))
    simd.store(out.blessed, held_by(game.blessed, seats))
    for steps in range(num_players(tables)):
        other = seats[steps]
        rates, rim = tables.rates[perks(game, seat, other)], reaches_rim(game, seat, other)
        resources, cards = resource_count(game, other), card_count(game, other)
        out.rim[steps], out.resource_counts[steps], out.card_counts[steps] = rim, resources, cards
        simd.store(out.hands[steps], simd.load(game.known[other], KINDS))
        simd.store(out.supply[steps], simd.load(game.supply[other], SUPPLIED_ITEMS))
        simd.store(out.rates[steps], simd.load(rates, KINDS))


@inline
def _write_by_seat(out: Array, values: simd.Vector, seat: int, players: int) -> None:
    """Write a value for each seat, as `seat` counts them."""
    simd.store(out, simd.rotate(values, seat, players))


@inline
def _write_cards(game: Position, seat: int, out: Any) -> None:
    simd.store(out.hands[0], simd.load(game.hands[seat], KINDS))
    simd.store(out.known, simd.load(game.known[seat], KINDS))
    simd.store(out.bank, simd.load(game.bank, KINDS))
    simd.store(out.cards, simd.load(game.cards[seat], CARDS))
    unseen = simd.load(game.deck, CARDS) - simd.load(game.cards[seat], CARDS)
    for other in range(MAX_SEATS):
        unseen = unseen + simd.load(game.cards[other], CARDS)
    simd.store(out.unseen_cards, unseen)
    if seat == game.active:
        simd.store(out.new_cards, simd.load(game.new_cards, CARDS))


@inline
def _write_turn(game: Position, tables: Tables, out: Any) -> None:
    out.phase[game.phase] = 1
    simd.store(out.offer[GIVE], simd.load(game.offer[GIVE], KINDS))
    simd.store(out.offer[WANT], simd.load(game.offer[WANT], KINDS))
    out.black_blocks[0] = game.black_blocks
    out.offers_made[0] = game.offers_made
    out.rolled[0] = game.rolled
    out.card_played[0] = game.card_played
    out.bought[0] = game.bought
    out.ship_moved[0] = game.ship_moved
    out.remaining[0] = game.remaining
    out.target[0] = tables.target
    out.max_offers[0] = tables.max_offers
    out.offer_size[0] = tables.offer_size
    out.ship_moves[0] = tables.ship_moves
    out.pharaoh_waits[0] = tables.pharaoh_waits


@kernel
def reveal(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """Write the `HIDDEN_PARTS` into `out`, with the seats counted from `seat`."""
    hidden = struct_at(_Hidden, out.ctypes.data)
    for steps in range(MAX_SEATS):
        other = tables.seats_from[seat, steps]
        simd.store(hidden.all_hands[steps], simd.load(game.hands[other], KINDS))
        simd.store(hidden.all_cards[steps], simd.load(game.cards[other], CARDS))
    simd.store(hidden.all_new_cards, simd.load(game.new_cards, CARDS))
    simd.store(hidden.deck, simd.load(game.deck, CARDS))
