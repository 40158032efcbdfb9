"""Faraon's encoder 1, square by square. A move's row describes the position that it leads to."""

import numpy as np

from faraon_env import rules
from faraon_env.actions import FIRST_CLAIM, PASS
from faraon_env.board import MAX_STONES, SPACES, THRONES, UNDERWORLD, paths_from
from faraon_env.observation import LAYOUT
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables
from pharaoh_agents.networks.encoding import FEATURES, SUMMARY, Encoded, Encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import MAX_SEATS, Choices, fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, copy_struct, field, scratch, struct_at

_OBSERVED = LAYOUT.size
_COLUMNS = LAYOUT["squares"].shape[1]
_UNDERWORLD = LAYOUT["underworld"].start
_MOST_PATHS = 256
_NEAR_COUNTS = 5
"""The counts from two under the present one to two over it."""


class Geometry(Struct):
    tables: int = field(np.int64)  # The address of the game's own.
    # The paths from each square to a throne: their squares, and one bit for their count.
    paths: Array = field(np.int64, SPACES)
    path_squares: Array = field(np.int64, SPACES, _MOST_PATHS)
    path_count: Array = field(np.int64, SPACES, _MOST_PATHS)


class _Outlook(Struct):
    """A position's threats. The rows are the observer's stone, the opponents', and the court's."""

    wins_by_count: Array = field(np.float32, 3, _NEAR_COUNTS)
    shortest_win: Array = field(np.float32, 3)
    has_stone: Array = field(np.float32, 2)
    is_stuck: Array = field(np.float32, 2)
    in_court: float = field(np.float32)
    count: Array = field(np.float32, MAX_STONES + 1)
    # What anyone could do next with a neutral stone.
    can_raise_count: float = field(np.float32)
    can_lower_count: float = field(np.float32)
    can_enter_court: float = field(np.float32)
    can_block: Array = field(np.float32, 3)
    # The counts at which each owned stone could win after its next move.
    next_wins: Array = field(np.float32, 2, 3)


class _Row(Struct):
    outlook: Array = field(np.float32, _Outlook.dtype.itemsize // 4)
    moves_own_stone: float = field(np.float32)
    wins: float = field(np.float32)


@inline
def _winning_counts(geometry: Geometry, occupied: int, square: int) -> int:
    """As bits: the counts by which an owned stone on `square` could reach a throne."""
    counts = 0
    for path in range(geometry.paths[square]):
        is_free = geometry.path_squares[square, path] & occupied == 0
        counts |= geometry.path_count[square, path] * is_free
    return counts


@inline
def _blocking_squares(geometry: Geometry, occupied: int, square: int) -> int:
    """The squares that lie on every winning path of the present count, if there is one."""
    shared, count = -1, 1 << bits.count(occupied)
    for path in range(geometry.paths[square]):
        squares = geometry.path_squares[square, path]
        is_open = (squares & occupied == 0) & (geometry.path_count[square, path] == count)
        shared &= squares if is_open else -1
    return max(shared, 0)


@inline
def _mark_counts(counts: int, lowest: int, out: Array) -> None:
    for index in range(len(out)):
        out[index] = max(out[index], counts << 2 >> (lowest + index + 2) & 1)


@kernel
def _rate_stone(
    geometry: Geometry, occupied: int, square: int, row: int, ends: int, out: _Outlook
) -> None:
    counts = _winning_counts(geometry, occupied, square)
    _mark_counts(counts, bits.count(occupied) - 2, out.wins_by_count[row])
    out.shortest_win[row] = max(out.shortest_win[row], 1 - bits.lowest(counts) / (MAX_STONES + 1))
    if counts >> bits.count(occupied) & 1:
        out.can_block[row] = _blocking_squares(geometry, occupied, square) & ends != 0


@kernel
def _describe(geometry: Geometry, tables: Tables, game: Position, stones: int, into: Array) -> None:
    out, moves = struct_at(_Outlook, into.ctypes.data), scratch(Choices)
    occupied, neutral, count = game.occupied, rules.neutral_stones(game), bits.count(game.occupied)
    out.count[min(count, MAX_STONES)] = 1
    out.in_court = bits.count(neutral & rules.COURT_SQUARES)
    if count > MAX_STONES or stones > MAX_STONES:
        return

    moves.count = 0
    rules.list_routes(tables, occupied, UNDERWORLD, max(stones - count, 0), False, moves)
    out.can_raise_count = moves.count > 0
    movable, ends = neutral, 0
    while movable:
        square, movable = bits.pop_lowest(movable)
        rules.list_stone_moves(tables, occupied, square, False, moves)
    for index in range(moves.count):
        ends |= 1 << tables.end[moves.actions[index]]
    out.can_lower_count = ends >> UNDERWORLD & 1
    out.can_enter_court = ends & rules.COURT_SQUARES != 0

    claimable = neutral & rules.COURT_SQUARES
    while claimable:
        square, claimable = bits.pop_lowest(claimable)
        _rate_stone(geometry, occupied, square, 2, ends, out)
    for seat in range(MAX_SEATS):
        square, row = game.owned[seat], min(seat, 1)
        if square == NO_STONE:
            continue
        out.has_stone[row] = 1
        _rate_stone(geometry, occupied, square, row, ends, out)
        moves.count = 0
        rules.list_stone_moves(tables, occupied, square, True, moves)
        for index in range(moves.count):
            end = tables.end[moves.actions[index]]
            out.is_stuck[row] = end == UNDERWORLD
            counts = _winning_counts(geometry, rules.after_move(occupied, square, end), end)
            _mark_counts(counts, count - 1, out.next_wins[row])


@kernel
def encode(geometry: Geometry, observation: Bytes, legal: Choices, out: Encoded) -> None:
    tables, game, after = struct_at(Tables, geometry.tables), scratch(Position), scratch(Position)
    game.occupied = 0
    fill(game.owned, NO_STONE)
    fill(out.summary[:SUMMARY], 0)
    for index in range(_OBSERVED):
        out.summary[index] = min(observation[index], 1)
    for index in range((SPACES - 1) * _COLUMNS):
        if observation[index]:
            square, column = index // _COLUMNS + 1, index % _COLUMNS
            game.occupied |= 1 << square
            if column:
                game.owned[column - 1] = square
    waiting = min(observation[_UNDERWORLD], MAX_STONES)
    stones = bits.count(game.occupied) + waiting
    out.summary[_OBSERVED + waiting] = 1
    _describe(geometry, tables, game, stones, out.summary[_OBSERVED + MAX_STONES + 1 :])

    for choice in range(legal.count):
        fill(out.rows[choice, :FEATURES], 0)
        row, action = struct_at(_Row, out.rows[choice].ctypes.data), legal.actions[choice]
        copy_struct(after, game)
        after.to_move = after.plies = 0
        rules.play(after, tables, action, 0)
        row.moves_own_stone = after.owned[0] != game.owned[0]
        row.wins = rules.is_throne(after.owned[0])
        if not row.wins:
            _describe(geometry, tables, after, stones, row.outlook)


def build_encoder(game: Game) -> Encoder:
    records = Geometry.zeros()
    geometry = records[0]
    geometry["tables"] = game.definition.tables.ctypes.data
    for square in range(1, SPACES):
        paths = {
            (int(bits.pack(path)[0]), 1 << count)
            for count in range(1, MAX_STONES + 1)
            for path in paths_from(square, count)
            if path[-1] in THRONES
        }
        geometry["paths"][square] = len(paths)
        for index, (squares, count) in enumerate(sorted(paths)):
            geometry["path_squares"][square, index] = squares
            geometry["path_count"][square, index] = count

    # A move's tokens are its start and its end. A claim has a start of its own, as has the pass.
    tokens = np.zeros((game.num_actions, 2), np.int64)
    tokens[:FIRST_CLAIM] = game.board.moves + np.array([0, SPACES])
    tokens[FIRST_CLAIM:PASS, 0], tokens[FIRST_CLAIM:PASS, 1] = (
        2 * SPACES,
        game.board.claims + SPACES,
    )
    tokens[PASS] = 2 * SPACES + 1
    return Encoder(encode, records, tokens, _OBSERVED)
