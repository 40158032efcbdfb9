"""The rules of play, F5 to F16. The paths that F2 to F4, F8 and F9 allow are in the tables."""

from faraon_env.actions import FIRST_CLAIM, PASS
from faraon_env.board import COURT, THRONES, UNDERWORLD
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import ALL_PATHS, QUARTER, Tables
from pharaoh_gym.engine import (
    BY_CHANCE,
    CUT_OFF,
    FINISHED,
    MAX_SEATS,
    RUN,
    Choices,
    allow,
    allow_among,
    allow_if,
    seat_after,
)
from pharaoh_gym.native import bits, simd
from pharaoh_gym.native.kernels import inline, kernel

COURT_SQUARES = sum(1 << square for square in COURT)
THRONE_SQUARES = sum(1 << square for square in THRONES)


@kernel
def start(game: Position, tables: Tables) -> None:
    """F5: all stones are neutral in the underworld and seat 0 begins, as a blank position says."""


@inline
def in_underworld(game: Position, tables: Tables) -> int:
    return tables.stones - bits.count(game.occupied)


@inline
def neutral_stones(game: Position) -> int:
    """The squares that hold a stone that nobody owns."""
    squares = game.occupied
    for seat in range(MAX_SEATS):
        squares &= ~(1 << game.owned[seat])
    return squares


@inline
def is_throne(space: int) -> bool:
    return THRONE_SQUARES >> space & 1 != 0


@inline
def _open_routes(tables: Tables, occupied: int, group: int, is_owned: bool) -> int:
    """F8, F14: a move takes its whole count over free squares. A throne needs an owned stone.

    Each open route has a bit at its last lane.
    """
    blocked = simd.load(tables.paths_through[group, UNDERWORLD], RUN)
    while occupied:
        square, occupied = bits.pop_lowest(occupied)
        blocked = blocked | simd.load(tables.paths_through[group, square], RUN)
    free, earlier = ~simd.equal(blocked, ALL_PATHS), tables.earlier_lanes[group]
    routes = ((free & earlier) + earlier | free) & ~earlier  # A free lane carries into the last.
    return routes & tables.usable_lanes[group, int(is_owned)]


@inline
def list_routes(
    tables: Tables, occupied: int, origin: int, count: int, is_owned: bool, legal: Choices
) -> None:
    for group in range(tables.groups[origin, count, 0], tables.groups[origin, count, 1]):
        usable = _open_routes(tables, occupied, group, is_owned)
        allow_among(legal, simd.load(tables.lane_action[group], RUN), usable)


@inline
def _exit_steps(tables: Tables, occupied: int) -> int:
    """F6: a stone leaves the underworld by as many steps as there are stones in it."""
    return tables.stones - bits.count(occupied)


@inline
def list_exits(tables: Tables, occupied: int, legal: Choices) -> None:
    list_routes(tables, occupied, UNDERWORLD, _exit_steps(tables, occupied), False, legal)


@inline
def list_stone_moves(
    tables: Tables, occupied: int, square: int, is_owned: bool, legal: Choices
) -> None:
    """F7, F13: a stone steps once for each stone on a square, or returns if it cannot."""
    before = legal.count
    list_routes(tables, occupied, square, bits.count(occupied), is_owned, legal)
    allow_if(legal, tables.return_action[square], legal.count == before)


@kernel
def ends_from(tables: Tables, occupied: int, origin: int) -> int:
    """The ends of the moves that are listed for a neutral stone, as bits. It lists none itself."""
    count = _exit_steps(tables, occupied) if origin == UNDERWORLD else bits.count(occupied)
    ends = 0
    for group in range(tables.groups[origin, count, 0], tables.groups[origin, count, 1]):
        routes = _open_routes(tables, occupied, group, False)
        for quarter in range(4):
            ends |= tables.lane_ends[group, quarter, routes >> quarter * QUARTER & 2**QUARTER - 1]
    return ends | int((ends == 0) & (origin != UNDERWORLD)) << UNDERWORLD


@kernel
def list_legal(game: Position, tables: Tables, legal: Choices) -> None:
    own, neutral = game.owned[game.to_move], neutral_stones(game)
    list_exits(tables, game.occupied, legal)

    movable = neutral | (game.occupied & 1 << own)  # F10
    while movable:
        square, movable = bits.pop_lowest(movable)
        list_stone_moves(tables, game.occupied, square, square == own, legal)

    claimable = neutral & COURT_SQUARES if own == NO_STONE else 0  # F11
    while claimable:
        square, claimable = bits.pop_lowest(claimable)
        allow(legal, tables.claim_action[square])

    allow_if(legal, PASS, legal.count == 0)  # F15


@inline
def after_move(occupied: int, origin: int, end: int) -> int:
    """The occupied squares once a stone has gone from `origin` to `end`."""
    return (occupied & ~(1 << origin) | 1 << end) & ~(1 << UNDERWORLD)


@kernel
def play(game: Position, tables: Tables, action: int, outcome: int) -> int:
    seat, origin, end = game.to_move, tables.start[action], tables.end[action]
    if action < FIRST_CLAIM:
        game.occupied = after_move(game.occupied, origin, end)
        if origin != UNDERWORLD and origin == game.owned[seat]:
            game.owned[seat] = NO_STONE if end == UNDERWORLD else end  # F12
    elif action < PASS:
        game.owned[seat] = end

    game.plies += 1
    if is_throne(game.owned[seat]):  # F14
        game.status, game.winners = FINISHED, 1 << seat
    elif game.plies >= tables.max_plies:  # F16
        game.status = CUT_OFF
    else:
        game.to_move = seat_after(seat, 1, tables.players)
    return BY_CHANCE


@kernel
def score(game: Position, tables: Tables, seat: int) -> int:
    return game.winners >> seat & 1


@kernel
def nothing_is_hidden(game: Position, tables: Tables, seat: int) -> None:
    """Concealing and dealing have nothing to do."""
