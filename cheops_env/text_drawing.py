"""The board for a terminal."""

from typing import Any

from cheops_env.board import Board
from cheops_env.options import Options
from cheops_env.positions import write_position


def draw_text(record: Any, seat: int | None, board: Board, options: Options) -> str:
    return str(write_position(record, board, options))
