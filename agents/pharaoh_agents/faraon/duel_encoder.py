"""Faraon's encoder 2. A move's row describes the position that it leads to.

A position is described as a duel between the seat to move and the seat that waits, flipped so that
it reads the same as its mirror image. Of three or four seats, the observer duels with its most
dangerous rival, and the others' stones stand still.
"""

import functools

import numpy as np

from faraon_env import rules
from faraon_env.board import (
    EXITS,
    MAX_STONES,
    SPACES,
    THRONE_DOORS,
    THRONES,
    UNDERWORLD,
    build_board,
)
from faraon_env.observation import LAYOUT
from faraon_env.options import Options
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables, build_tables
from pharaoh_agents.faraon import threats
from pharaoh_agents.faraon.judgement import MIRROR, STEPS_TO_THRONE, mirrored
from pharaoh_agents.faraon.threats import NO_THREAT, RANGES, RETURN, Defences, Threats
from pharaoh_agents.networks.encoding import Encoded, Encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, Choices, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, copy_struct, field, scratch, struct_at

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.

_CELLS = build_board().cells
_NEAR = np.array([square for square in range(31, SPACES) if square not in THRONES])
_NEAR_TOP = _NEAR[MIRROR[_NEAR] > _NEAR]
_APPROACH = np.array([39, 42, 43, 46, 47, 48, 49, 50])
_DOORS = np.array(list(THRONE_DOORS))
_COLOUR = _CELLS.sum(axis=1) % 2
"""As on a chessboard. A move changes it exactly if its count is odd."""
_FAR_ZONES = np.array(
    [bits.pack(EXITS)[0], bits.pack(range(3, 15))[0]]
    + [
        bits.pack(square for square in squares if _COLOUR[square] == colour)[0]
        for squares in (range(15, 23), range(23, 27), range(27, 31))
        for colour in (0, 1)
    ]
)
_NEAR_COUNTS = 5
"""The counts from two under the present one to two over it."""
_FEW_DEFENCES = 3
"""A threat with no more than these is followed to the next."""


class Seat(Struct):
    """One seat's stone, and the threats that the seat could make if it were to move."""

    has_stone: float = field(np.float32)
    distance: float = field(np.float32)
    colour: float = field(np.float32)
    wins_by_count: Array = field(np.float32, _NEAR_COUNTS)
    wins_after_moving: Array = field(np.float32, 2)  # By a count of one less, and of one more.
    can_return: float = field(np.float32)
    reaches_door: Array = field(np.float32, len(_DOORS))
    threats: Array = field(np.float32, 3)
    wins_in_three: float = field(np.float32)
    sharpest_threat: float = field(np.float32)
    pressure: float = field(np.float32)


class _Outlook(Struct):
    seats: Array = field(np.float32, 2, Seat.dtype.itemsize // 4)  # To move, and waiting.
    movers_square: Array = field(np.float32, len(_NEAR))
    waiters_square: Array = field(np.float32, len(_NEAR_TOP))
    waiter_has_won: float = field(np.float32)
    mover_can_win: float = field(np.float32)
    count: Array = field(np.float32, MAX_STONES)
    in_underworld: Array = field(np.float32, 2)  # None, and one.
    # The neutral stones.
    near: Array = field(np.float32, len(_NEAR))
    far: Array = field(np.float32, len(_FAR_ZONES))
    in_court: float = field(np.float32)
    reach: Array = field(np.float32, len(_APPROACH))
    can_leave_underworld: float = field(np.float32)
    can_return: Array = field(np.float32, 2)  # From outside the court, and from within.
    can_enter_court: float = field(np.float32)
    # If the count were one less, and one more.
    near_door: Array = field(np.float32, 2, len(_DOORS))
    hemmed_in: Array = field(np.float32, 2)
    # If the waiting seat threatens: the defences, and the threats that follow the best of them.
    has_no_defence: float = field(np.float32)
    narrowness: float = field(np.float32)
    defends_with: Array = field(np.float32, 3)  # Its own stone, an exit, and a return.
    only_delays: float = field(np.float32)
    next_threat: float = field(np.float32)


ROW_SIZE = _Outlook.dtype.itemsize // 4
_COLUMNS = LAYOUT["squares"].shape[1]
_UNDERWORLD, _SEATS = LAYOUT["underworld"].start, LAYOUT["seats"].start


class Geometry(Struct):
    """The addresses of the game's tables by the number of stones, which an observation gives."""

    tables: Array = field(np.int64, MAX_STONES + 1)


@inline
def _mark(members: int, squares: Array, out: Array) -> None:
    for index in range(len(squares)):
        out[index] = members >> squares[index] & 1


@inline
def sharpness(defences: int) -> float:
    return 0.0 if defences == NO_THREAT else 2 / (1 + max(defences, 1))


@kernel
def describe_seat(
    tables: Tables, occupied: int, fixed: int, own: int, rival: int, into: Array
) -> None:
    out, count = struct_at(Seat, into.ctypes.data), bits.count(occupied)
    if own != NO_STONE:
        out.has_stone, out.colour = 1, 2 * _COLOUR[own] - 1
        out.distance = min(STEPS_TO_THRONE[own], 20) / 10
        for index in range(_NEAR_COUNTS):
            out.wins_by_count[index] = threats.wins_by(occupied, own, max(count + index - 2, 0))
        ends, others = rules.ends_from(tables, occupied, own), occupied & ~(1 << own)
        out.wins_after_moving[0] = threats.winning_squares(others, ends, max(count - 1, 0)) != 0
        out.wins_after_moving[1] = threats.winning_squares(others, ends, count + 1) != 0
        out.can_return = ends & RETURN
        _mark(ends, _DOORS, out.reaches_door)
    if not threats.is_threat(occupied, own):
        found = scratch(Threats)
        threats.find_threats(tables, occupied, fixed, own, rival, found)
        out.threats[0] = min(found.by_own_stone, 4) / 2
        out.threats[1], out.threats[2] = min(found.by_clearing, 4) / 4, min(found.by_count, 2) / 2
        out.wins_in_three = found.fewest_defences == 0
        out.sharpest_threat = sharpness(found.fewest_defences)
        out.pressure = min(found.pressure, 4) / 2


@inline
def _describe_neutrals(tables: Tables, occupied: int, neutral: int, out: _Outlook) -> None:
    _mark(neutral, _NEAR, out.near)
    for zone in range(len(_FAR_ZONES)):
        out.far[zone] = bits.count(neutral & _FAR_ZONES[zone]) / 2
    out.in_court = bits.count(neutral & rules.COURT_SQUARES) / 2
    out.can_leave_underworld = rules.ends_from(tables, occupied, UNDERWORLD) != 0
    once, twice, count = 0, 0, bits.count(occupied)
    while neutral:
        square, neutral = bits.pop_lowest(neutral)
        ends, in_court = (
            rules.ends_from(tables, occupied, square),
            rules.COURT_SQUARES >> square & 1,
        )
        once, twice = once | ends, twice | once & ends
        out.can_return[in_court] += (ends & RETURN) / 2
        out.can_enter_court += (not in_court and ends & rules.COURT_SQUARES != 0) / 2
        for change in range(2):
            other_count = count + 2 * change - 1
            out.hemmed_in[change] += threats.is_hemmed_in(occupied, square, other_count) / 2
            for door in range(len(_DOORS)):
                out.near_door[change, door] += (RANGES[square, other_count] >> _DOORS[door] & 1) / 2
    for index in range(len(_APPROACH)):
        out.reach[index] = (once >> _APPROACH[index] & 1) + (twice >> _APPROACH[index] & 1) / 2


@inline
def _describe_defences(
    tables: Tables, occupied: int, fixed: int, mover: int, waiter: int, out: _Outlook
) -> None:
    defences = scratch(Defences)
    threats.find_defences(tables, occupied, fixed, waiter, SPACES, defences)
    out.has_no_defence, out.narrowness = defences.count == 0, sharpness(defences.count)
    out.defends_with[0] = mover != NO_STONE and defences.starts >> mover & 1 != 0
    out.defends_with[1], out.defends_with[2] = defences.starts & RETURN, defences.can_return
    if defences.count > _FEW_DEFENCES:
        return
    starts, renewed, most = defences.starts, scratch(Threats), 0
    while starts:
        start, starts = bits.pop_lowest(starts)
        ends = defences.ends[start]
        while ends and most != NO_THREAT:
            end, ends = bits.pop_lowest(ends)
            after = rules.after_move(occupied, start, end)
            defender = end if start == mover != NO_STONE else mover
            threats.find_threats(tables, after, fixed, waiter, defender, renewed)
            most = max(most, renewed.fewest_defences)
    out.only_delays, out.next_threat = most == 0, sharpness(most)


@kernel
def describe_duel(
    tables: Tables, occupied: int, fixed: int, mover: int, waiter: int, into: Array
) -> None:
    """Write the `_Outlook` of a duel. The seats are given by the squares of their stones."""
    fill(into[:ROW_SIZE], 0)
    out, count = struct_at(_Outlook, into.ctypes.data), bits.count(occupied)
    out.waiter_has_won = rules.is_throne(waiter)
    out.mover_can_win = not out.waiter_has_won and threats.is_threat(occupied, mover)
    if out.waiter_has_won or out.mover_can_win or count > tables.stones:
        return

    leading = waiter if waiter != NO_STONE else mover
    if MIRROR[leading] < leading or (leading == NO_STONE and mirrored(occupied) < occupied):
        occupied, fixed = mirrored(occupied), mirrored(fixed)
        mover, waiter = MIRROR[mover], MIRROR[waiter]
    out.count[max(count - 1, 0)] = count > 0
    out.in_underworld[0], out.in_underworld[1] = count == tables.stones, count == tables.stones - 1
    _mark(1 << mover, _NEAR, out.movers_square)
    _mark(1 << waiter, _NEAR_TOP, out.waiters_square)
    describe_seat(tables, occupied, fixed, mover, waiter, out.seats[0])
    describe_seat(tables, occupied, fixed, waiter, mover, out.seats[1])
    _describe_neutrals(tables, occupied, occupied & ~(fixed | 1 << mover | 1 << waiter), out)
    if threats.is_threat(occupied, waiter):
        _describe_defences(tables, occupied, fixed, mover, waiter, out)


@inline
def _rival(game: Position) -> tuple[int, int]:
    """The stone of seat 0's most dangerous rival, and the squares of the other rivals' stones."""
    rival, least, squares = NO_STONE, SPACES, 0
    for seat in range(1, MAX_SEATS):
        square = int(game.owned[seat])
        if square != NO_STONE:
            squares |= 1 << square
            steps = 0 if threats.is_threat(game.occupied, square) else STEPS_TO_THRONE[square]
            if steps < least:
                rival, least = square, steps
    return rival, squares & ~(1 << rival)


@inline
def read_position(geometry: Geometry, observation: Bytes, game: Position) -> Tables:
    """Write what is observed into `game`, with the observer as seat 0, and return its tables."""
    game.occupied = game.to_move = game.plies = 0
    fill(game.owned, NO_STONE)
    for index in range((SPACES - 1) * _COLUMNS):
        # An observation that no game could give must not lead outside the tables.
        if observation[index] and bits.count(game.occupied) < MAX_STONES:
            square, column = index // _COLUMNS + 1, index % _COLUMNS
            game.occupied |= 1 << square
            if column:
                game.owned[column - 1] = square
    stones = min(bits.count(game.occupied) + observation[_UNDERWORLD], MAX_STONES)
    return struct_at(Tables, geometry.tables[stones])


@kernel
def encode(geometry: Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    game, after = scratch(Position), scratch(Position)
    tables = read_position(geometry, observation, game)
    rival, fixed = _rival(game)
    describe_duel(tables, game.occupied, fixed, game.owned[0], rival, out.summary)
    for seat in range(MAX_SEATS):
        out.summary[ROW_SIZE + seat] = observation[_SEATS + seat]
    for choice in range(legal.count):
        copy_struct(after, game)
        rules.play(after, tables, legal.actions[choice], BY_CHANCE)
        rival, fixed = _rival(after)
        describe_duel(tables, after.occupied, fixed, rival, after.owned[0], out.rows[choice])


@functools.cache
def _tables(stones: int) -> Array:
    return build_tables(Options(stones=max(stones, 2)))


def build_encoder(game: Game) -> Encoder:
    """The encoder, which is the same for all of the game's options."""
    geometry = Geometry.zeros()
    geometry["tables"] = [_tables(stones).ctypes.data for stones in range(MAX_STONES + 1)]
    no_tokens = np.zeros((game.num_actions, 0), np.int64)
    return Encoder(encode, geometry, no_tokens, LAYOUT.size, ROW_SIZE + MAX_SEATS, ROW_SIZE)
