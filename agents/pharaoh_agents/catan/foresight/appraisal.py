"""Each seat's chance to win, if the observer's turn ended now.

    hidden   = relu(a seat's features @ first)
    strength = relu(hidden @ own + the sum of every seat's hidden @ shared) @ last
    chances  = softmax(strength), over the seats

The *appraiser* is this network. A plan meets positions that differ in little, so only what has
changed is worked out again.
"""

import math

import numpy as np

from cheops_env.state import CORNER_WORDS, Position
from cheops_env.tables import Tables, num_players
from pharaoh_agents.catan.foresight.keys import board_key, hands_key, mixed, table_key
from pharaoh_agents.catan.foresight.room import Land, Room, describe_room, read_land
from pharaoh_agents.catan.foresight.standing import (
    Income,
    Standing,
    describe_hand,
    describe_income,
    describe_standing,
)
from pharaoh_gym.engine import MAX_SEATS, fill
from pharaoh_gym.native import bits, floats
from pharaoh_gym.native.floats import Floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    copy_bytes,
    field,
    scratch,
    struct_at,
)

_ROOM, _INCOME, _STANDING = (each.dtype.itemsize // 4 for each in (Room, Income, Standing))
_STRIP = 64
FEATURES = -(-(_ROOM + _INCOME + _STANDING) // _STRIP) * _STRIP
HIDDEN, JOINT = 128, 64
_BOTH = 2 * JOINT
_BOARDS = 32
_STRONGEST = 60.0


class Appraiser(Struct):
    """The weights."""

    first: Array = field(np.float32, FEATURES, HIDDEN)
    first_bias: Array = field(np.float32, HIDDEN)
    second: Array = field(np.float32, HIDDEN, _BOTH)  # `own`, and then `shared`.
    second_bias: Array = field(np.float32, _BOTH)
    last: Array = field(np.float32, JOINT)


class Appraisal(Struct):
    """The latest position's features and layers, by seat."""

    features: Array = field(np.float32, MAX_SEATS, FEATURES)
    summed: Array = field(np.float32, MAX_SEATS, FEATURES)  # Those that `hidden` is the sum of.
    hidden: Array = field(np.float32, MAX_SEATS, HIDDEN)
    joint: Array = field(np.float32, MAX_SEATS, _BOTH)
    rooms: Array = field(np.float32, _BOARDS, MAX_SEATS, _ROOM)
    room_keys: Array = field(np.int64, _BOARDS)
    income_keys: Array = field(np.int64, MAX_SEATS)
    hand_keys: Array = field(np.int64, MAX_SEATS)
    table_key: int = field(np.int64)
    chances: Array = field(np.float64, MAX_SEATS)
    weights: int = field(np.int64)
    observer: int = field(np.int64)
    count: int = field(np.int64)
    land: Array = field(np.uint8, Land.dtype.itemsize)


class _Row(Struct):
    values: Array = field(np.float32, FEATURES)


@kernel
def begin_appraisals(game: Position, tables: Tables, weights: int, out: Appraisal) -> None:
    """Get ready for the positions of one game."""
    out.weights, out.table_key, out.count = weights, 0, 0
    read_land(game, tables, struct_at(Land, out.land.ctypes.data))
    fill(out.room_keys, 0)
    fill(out.income_keys, 0)
    fill(out.hand_keys, 0)
    bias = floats.load(struct_at(Appraiser, weights).first_bias, HIDDEN)
    for seat in range(MAX_SEATS):
        fill(out.features[seat], 0)
        fill(out.summed[seat], 0)
        floats.store(out.hidden[seat], bias)


@kernel
def _follow(weights: Appraiser, seat: int, out: Appraisal) -> None:
    """Bring a seat's layers up to date with its features."""
    change, hidden = scratch(_Row).values, floats.load(out.hidden[seat], HIDDEN)
    has_changed = False
    for first in range(0, FEATURES, _STRIP):
        now = floats.load(out.features[seat], _STRIP, first)
        difference = now + floats.load(out.summed[seat], _STRIP, first) * -1
        floats.store(out.summed[seat], now, first)
        floats.store(change, difference, first)
        used = floats.nonzero(difference)
        has_changed |= used != 0
        while used:
            index, used = bits.pop_lowest(used)
            row = floats.load(weights.first, HIDDEN, (first + index) * HIDDEN)
            hidden = hidden + row * change[np.uint64(first + index)]
    if not has_changed:
        return
    floats.store(out.hidden[seat], hidden)
    floats.store(change, floats.maximum(hidden, 0))
    joint = floats.load(weights.second_bias, _BOTH)
    for first in range(0, HIDDEN, _STRIP):
        used = floats.nonzero(floats.load(change, _STRIP, first))
        while used:
            index, used = bits.pop_lowest(used)
            row = floats.load(weights.second, _BOTH, (first + index) * _BOTH)
            joint = joint + row * change[np.uint64(first + index)]
    floats.store(out.joint[seat], joint)


@inline
def _income(features: Array) -> Income:
    return struct_at(Income, features[_ROOM:].ctypes.data)


@inline
def _standing(features: Array) -> Standing:
    return struct_at(Standing, features[_ROOM + _INCOME :].ctypes.data)


@kernel
def _describe_table(game: Position, tables: Tables, key: int, out: Appraisal) -> None:
    land, slot = struct_at(Land, out.land.ctypes.data), key & (_BOARDS - 1)
    if out.room_keys[slot] != key:
        out.room_keys[slot] = key
        describe_room(game, tables, land, out.rooms[slot])
    for seat in range(num_players(tables)):
        features = out.features[seat]
        room = struct_at(Room, features.ctypes.data)
        copy_bytes(address_of(room), out.rooms[slot, seat].ctypes.data, 4 * _ROOM)
        own, is_robbed = 1, bits.overlap(game.buildings[seat], tables.corners_of_hex[game.robber])
        for word in range(CORNER_WORDS):
            buildings = game.buildings[seat, word]
            own = mixed(mixed(own, buildings), buildings & game.cities[word])
        own = mixed(own, (game.robber + 1) * is_robbed)
        if own != out.income_keys[seat]:
            out.income_keys[seat] = own
            fill(out.features[seat, _ROOM : _ROOM + _INCOME], 0)
            describe_income(game, tables, land, seat, _income(features))
        describe_standing(game, tables, land, out.observer, seat, room, _standing(features))


@inline
def _sum(terms: Floats) -> float:
    """Of `JOINT` lanes, by quarters. `floats.total` rounds otherwise, and `ppo` is pinned."""
    row = scratch(_Row).values
    floats.store(row, terms)
    half = floats.load(row, 16) + floats.load(row, 16, 16)
    floats.store(row, half + floats.load(row, 16, 32) + floats.load(row, 16, 48))
    four = floats.load(row, 4) + floats.load(row, 4, 4)
    floats.store(row, four + floats.load(row, 4, 8) + floats.load(row, 4, 12))
    return float(row[0] + row[1] + row[2] + row[3])


@inline
def _write_chances(weights: Appraiser, players: int, out: Appraisal) -> None:
    shared, total = floats.load(out.joint[0], JOINT, JOINT), 0.0
    for seat in range(1, players):
        shared = shared + floats.load(out.joint[seat], JOINT, JOINT)
    for seat in range(players):
        joint = floats.maximum(floats.load(out.joint[seat], JOINT) + shared, 0)
        strength = np.float64(_sum(joint * floats.load(weights.last, JOINT)))
        out.chances[seat] = math.exp(min(max(strength, -_STRONGEST), _STRONGEST))
        total += out.chances[seat]
    for seat in range(players):
        out.chances[seat] /= total


@kernel
def appraise(game: Position, tables: Tables, observer: int, out: Appraisal) -> float:
    """The observer's chance, in a position that is concealed for it. All go to `out.chances`."""
    weights, players = struct_at(Appraiser, out.weights), num_players(tables)
    board = board_key(game)
    key, hands = mixed(board + table_key(game), observer), hands_key(game, observer)
    is_new, out.table_key, out.observer = key != out.table_key, key, observer
    if is_new:
        _describe_table(game, tables, board, out)
    for seat in range(players):
        has_new_hand = seat == observer or out.hand_keys[seat] != hands + out.income_keys[seat]
        if has_new_hand:
            features, out.hand_keys[seat] = out.features[seat], hands + out.income_keys[seat]
            describe_hand(game, tables, seat, _income(features), _standing(features))
        if is_new or has_new_hand:
            _follow(weights, seat, out)
    _write_chances(weights, players, out)
    out.count += 1
    return out.chances[observer]
