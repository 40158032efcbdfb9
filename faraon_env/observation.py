"""What a seat observes: the whole game, with the seats counted from its own."""

import numpy as np

from faraon_env.board import MAX_STONES, SPACES, UNDERWORLD, Board
from faraon_env.rules import in_underworld, neutral_stones
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables
from pharaoh_gym.engine import MAX_SEATS, PLAYING, fill, steps_between
from pharaoh_gym.engine.definition import Symmetry
from pharaoh_gym.layout import Layout, Part
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Bytes

_COLUMNS = 1 + MAX_SEATS

LAYOUT = Layout(
    [
        Part(
            "squares",
            (SPACES - 1, _COLUMNS),
            "Row `i` is square `i + 1`: a neutral stone, then a stone of each seat",
        ),
        Part("underworld", (1,), "Stones in the underworld: the count that leaves it", MAX_STONES),
        Part("on_squares", (1,), "Stones on squares: the count that they move by", MAX_STONES),
        Part("seats", (MAX_SEATS,), "Whether each seat plays"),
        Part("to_move", (MAX_SEATS,), "The seat to move; all zero once the game is over"),
    ]
)
_UNDERWORLD, _ON_SQUARES, _SEATS, _TO_MOVE = (field.start for field in list(LAYOUT.values())[1:])


@kernel
def observe(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    fill(out, 0)
    neutral = neutral_stones(game)
    while neutral:
        square, neutral = bits.pop_lowest(neutral)
        out[(square - 1) * _COLUMNS] = 1
    for other in range(tables.players):
        square, steps = game.owned[other], steps_between(seat, other, tables.players)
        out[max(square - 1, 0) * _COLUMNS + 1 + steps] = square != NO_STONE
        out[_SEATS + other] = 1
    out[_TO_MOVE + steps_between(seat, game.to_move, tables.players)] = game.status == PLAYING
    out[_UNDERWORLD] = in_underworld(game, tables)
    out[_ON_SQUARES] = bits.count(game.occupied)


@kernel
def reveal(game: Position, tables: Tables, seat: int, out: Bytes) -> None:
    """The observation is already full."""


def mirror_symmetry(board: Board) -> Symmetry:
    """The flip from top to bottom."""
    entries = np.arange(LAYOUT.size)
    squares = LAYOUT["squares"].of(entries)
    squares[:] = squares[np.delete(board.mirror, UNDERWORLD) - 1]

    ends = [*board.moves.tolist(), *([square, square] for square in board.claims.tolist())]
    action_of = {(start, end): action for action, (start, end) in enumerate(ends)}
    images = [action_of[board.mirror[start], board.mirror[end]] for start, end in ends]
    return Symmetry(entries, np.array([*images, len(ends)], np.intp))
