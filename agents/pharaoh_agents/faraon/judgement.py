"""What the agents see in a position without searching: wins in one, claims and prospects."""

import numpy as np

from faraon_env import rules
from faraon_env.board import MAX_STONES, SPACES, THRONES, build_board, steps_from
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon import threats
from pharaoh_gym.engine import steps_between
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array

# What each is worth to a seat.
_OWNED = 300
_STEP_NEARER = 10
_THREAT = 80
_CLAIM_NOW = 280
_CLAIM_LATER = 100


def _steps_to_throne() -> Array:
    steps = np.where(np.isin(np.arange(SPACES), THRONES), 0, SPACES)
    for _ in range(SPACES):
        for space in set(range(SPACES)) - set(THRONES):
            steps[space] = min(steps[space], 1 + min(steps[end] for end in steps_from(space)))
    return steps


STEPS_TO_THRONE = _steps_to_throne()
_FARTHEST = int(STEPS_TO_THRONE.max())
MIRROR = build_board().mirror


@inline
def threatens(game: Position, tables: Tables, seat: int) -> bool:
    """Whether `seat` could win at once, if it were to move."""
    return threats.is_threat(game.occupied, game.owned[seat])


@inline
def can_reach_throne(tables: Tables, occupied: int, square: int) -> bool:
    """Whether an owned stone on `square` has a winning move."""
    return threats.is_threat(occupied, square)


@inline
def mirrored(occupied: int) -> int:
    """A set of squares, flipped top to bottom."""
    image = 0
    while occupied:
        square, occupied = bits.pop_lowest(occupied)
        image |= 1 << MIRROR[square]
    return image


@inline
def is_win(tables: Tables, action: int) -> bool:
    """Whether a legal action wins the game."""
    return rules.is_throne(tables.end[action])


@inline
def claimable(game: Position) -> int:
    """How many stones a seat that owns none could choose from."""
    return bits.count(rules.neutral_stones(game) & rules.COURT_SQUARES)


@inline
def prospects(game: Position, tables: Tables, seat: int) -> int:
    """How well `seat` stands, whatever the others have. It is 0 with no stone and none to claim."""
    square = game.owned[seat]
    if square != NO_STONE:
        return _OWNED + _STEP_NEARER * _nearness(square) + _THREAT * threatens(game, tables, seat)
    if claimable(game) == 0:
        return 0
    # Each seat that moves earlier can claim one stone, or take one out of the court.
    is_sure = claimable(game) > steps_between(game.to_move, seat, tables.players)
    return _CLAIM_NOW if is_sure else _CLAIM_LATER


@inline
def _nearness(square: int) -> int:
    """Within the longest count of a throne, one square is as good as another."""
    return _FARTHEST - max(STEPS_TO_THRONE[square], MAX_STONES)
