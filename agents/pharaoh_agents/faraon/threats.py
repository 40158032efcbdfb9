"""Threats to win, and the defences against them, worked out on sets of squares.

A stone *threatens* if its owner could win by moving it. A stone's *ends* are the spaces that it can
move to, as bits. The stones that wait in the underworld move as one stone on that space.
"""

import numpy as np

from faraon_env import rules
from faraon_env.board import MAX_STONES, SPACES, THRONES, UNDERWORLD, paths_from
from faraon_env.state import NO_STONE
from faraon_env.tables import Tables
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.

RETURN = 1 << UNDERWORLD
NO_THREAT = 99
"""As `Threats.fewest_defences`: there is no threat to defend against."""
_MANY_DEFENCES = 4
"""A threat's defences are counted up to this."""
_EVERY_SPACE = -1
_MOST_PATHS, _FEW = 5, 8
_COUNTS = MAX_STONES + 3  # A count may be asked about that is up to two too high.


def _chart() -> tuple[Array, Array, Array]:
    throne_paths = np.full((SPACES, _COUNTS, _MOST_PATHS), _EVERY_SPACE)
    ranges, throne_range = np.zeros((SPACES, _COUNTS), np.int64), np.zeros(_COUNTS, np.int64)
    for square in range(1, SPACES):
        for count in range(1, MAX_STONES + 1):
            paths = paths_from(square, count)
            winning = {sum(1 << space for space in path) for path in paths if path[-1] in THRONES}
            throne_paths[square, count, : len(winning)] = sorted(winning)
            ranges[square, count] = sum({1 << path[-1] for path in paths})
            throne_range[count] |= bool(winning) << square
    return throne_paths, ranges, throne_range


def _some_paths() -> Array:
    """By square and count: a few paths that are unlike each other."""
    chosen = np.full((SPACES, _COUNTS, _FEW), _EVERY_SPACE)
    for square in range(1, SPACES):
        for count in range(1, MAX_STONES + 1):
            paths = [path for path in paths_from(square, count) if path[-1] not in THRONES]
            few = paths[:: -(-len(paths) // _FEW) or 1]
            chosen[square, count, : len(few)] = [sum(1 << space for space in path) for path in few]
    return chosen


# By square and count, on an empty board: each path to a throne, and the ends. By count: the
# squares that have such a path.
_THRONE_PATHS, RANGES, _THRONE_RANGE = _chart()
_SOME_PATHS = _some_paths()


class Defences(Struct):
    """The moves that stop a threat."""

    count: int = field(np.int64)
    ends: Array = field(np.int64, SPACES)  # By the space that they start on, if it is in `starts`.
    starts: int = field(np.int64)
    can_return: int = field(np.int64)


class Threats(Struct):
    """The moves by which a seat could threaten, and not lose at once."""

    by_own_stone: int = field(np.int64)
    by_clearing: int = field(np.int64)
    by_count: int = field(np.int64)
    fewest_defences: int = field(np.int64)
    pressure: float = field(np.float64)  # The sum, over the threats, of 1 / defences.


@inline
def blocking_squares(occupied: int, square: int, count: int) -> int:
    """The squares that all free paths of `count` steps to a throne share. With none free, all."""
    shared = _EVERY_SPACE
    for index in range(_MOST_PATHS):
        path = _THRONE_PATHS[square, count, index]
        shared &= _EVERY_SPACE if path & occupied else path
    return shared


@inline
def wins_by(occupied: int, square: int, count: int) -> bool:
    """Whether an owned stone on `square` would threaten, if this were the count."""
    return blocking_squares(occupied, square, count) != _EVERY_SPACE


@inline
def is_threat(occupied: int, square: int) -> bool:
    """Whether an owned stone on `square` threatens. `NO_STONE` never does."""
    return wins_by(occupied, square, bits.count(occupied))


@inline
def winning_squares(occupied: int, squares: int, count: int) -> int:
    """Those of `squares` on which an owned stone would threaten, if this were the count."""
    found, squares = 0, squares & _THRONE_RANGE[count]
    while squares:
        square, squares = bits.pop_lowest(squares)
        found |= int(wins_by(occupied, square, count)) << square
    return found


@inline
def is_hemmed_in(occupied: int, square: int, count: int) -> bool:
    """Whether a few paths of `count` steps are all blocked. Only then can a stone be stuck."""
    return simd.equal(simd.load(_SOME_PATHS[square, count], _FEW) & occupied, 0) == 0


@inline
def _ends_among(tables: Tables, occupied: int, start: int, wanted: int) -> int:
    """The ends that are in `wanted`. It is quick where the board alone rules them out."""
    count = bits.count(occupied)
    in_range = wanted & ~RETURN if start == UNDERWORLD else wanted & RANGES[start, count]
    if in_range or (
        wanted & RETURN and start != UNDERWORLD and is_hemmed_in(occupied, start, count)
    ):
        return wanted & rules.ends_from(tables, occupied, start)
    return 0


@inline
def _exit(tables: Tables, occupied: int) -> int:
    """The underworld as a set of starts, if a stone waits there."""
    return int(bits.count(occupied) < tables.stones) << UNDERWORLD


@inline
def _safe_ends(occupied: int, start: int, square: int) -> int:
    """Where the stone on `start` could go, to leave another on `square` with no threat."""
    others = occupied & ~(1 << start)
    count = bits.count(others)
    blocks = blocking_squares(others, square, count + 1) & ~RETURN
    return blocks | int(not wins_by(others, square, count)) << UNDERWORLD


@kernel
def find_defences(
    tables: Tables, occupied: int, fixed: int, attacker: int, enough: int, out: Defences
) -> None:
    """List defences against the stone on `attacker`, and stop once there are `enough`.

    The stones on the squares `fixed` cannot be moved.
    """
    out.count = out.starts = out.can_return = 0
    starts = (occupied | _exit(tables, occupied)) & ~fixed & ~(1 << attacker)
    while starts and out.count < enough:
        start, starts = bits.pop_lowest(starts)
        ends = _ends_among(tables, occupied, start, _safe_ends(occupied, start, attacker))
        out.ends[start] = ends
        out.count += bits.count(ends)
        out.can_return |= ends & RETURN
        out.starts |= int(ends != 0) << start


@inline
def _threatening_ends(tables: Tables, occupied: int, start: int, own: int) -> int:
    if start != own:
        return _ends_among(tables, occupied, start, ~_safe_ends(occupied, start, own))
    count = bits.count(occupied)
    ends = _ends_among(tables, occupied, own, _THRONE_RANGE[count])
    return winning_squares(occupied & ~(1 << own), ends, count)


@kernel
def find_threats(
    tables: Tables, occupied: int, fixed: int, own: int, rival: int, out: Threats
) -> None:
    """Survey the threats of the seat with the stone on `own`, which may be `NO_STONE`."""
    out.by_own_stone = out.by_clearing = out.by_count = 0
    out.fewest_defences, out.pressure = NO_THREAT, 0.0
    movable = occupied & ~fixed & ~(1 << rival)
    if own == NO_STONE:
        claims = winning_squares(occupied, movable & rules.COURT_SQUARES, bits.count(occupied))
        while claims:
            square, claims = bits.pop_lowest(claims)
            out.by_own_stone += _weigh_threat(tables, occupied, fixed, square, rival, out)
        return
    starts = movable | _exit(tables, occupied)
    while starts:
        start, starts = bits.pop_lowest(starts)
        ends = _threatening_ends(tables, occupied, start, own)
        while ends:
            end, ends = bits.pop_lowest(ends)
            after = rules.after_move(occupied, start, end)
            is_sound = _weigh_threat(tables, after, fixed, end if start == own else own, rival, out)
            if start == own:
                out.by_own_stone += is_sound
            elif start == UNDERWORLD or end == UNDERWORLD:
                out.by_count += is_sound
            else:
                out.by_clearing += is_sound


@kernel
def _weigh_threat(
    tables: Tables, occupied: int, fixed: int, own: int, rival: int, out: Threats
) -> bool:
    """Add the threat from `own` to `out`, unless the rival would win first."""
    if is_threat(occupied, rival):
        return False
    defences = scratch(Defences)
    find_defences(tables, occupied, fixed, own, _MANY_DEFENCES, defences)
    count = min(defences.count, _MANY_DEFENCES)
    out.fewest_defences = min(out.fewest_defences, count)
    out.pressure += 1 / max(count, 1)
    return True
