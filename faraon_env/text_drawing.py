"""The board for a terminal, in ASCII, with the number of every square."""

from collections.abc import Sequence

from faraon_env.board import COLUMNS, COURT, ROWS, THRONES, UNDERWORLD_COLUMNS
from faraon_env.summary import caption, summarise
from pharaoh_gym.drawing import seat_names
from pharaoh_gym.state import State, View

_WIDTH = 4
_KEY = "(*) neutral stone, (0) stone of seat 0, : court, T throne, < ^ v one-way doors"


def draw_text(position: State | View, names: Sequence[str] | None = None) -> str:
    summary, cells = summarise(position), position.game.board.cells.tolist()
    names = names or seat_names(position.game.num_players)
    canvas = [[" "] * (COLUMNS * _WIDTH + 1) for _ in range(3 * ROWS + 1)]

    def write(words: str, x: int, y: int) -> None:
        canvas[y][x : x + len(words)] = words

    for square, (column, row) in enumerate(cells[1:], 1):
        x, y = column * _WIDTH, row * 3
        floor = " T " if square in THRONES else " : " if square in COURT else "   "
        if square in summary.stones:
            owner = summary.stones[square]
            floor = "(*)" if owner is None else f"({owner})"
        for line, words in enumerate(("+---+", f"|{square:>2} |", f"|{floor}|", "+---+")):
            write(words, x, y + line)

    for y in range(4, 9):
        write("|", 0, y)
    write("^", 2, 3)
    write("v", 2, 9)
    write("0 underworld", 8, 5)
    write(" ".join(["(*)"] * summary.in_underworld), 1, 7)
    for row in (1, 2):
        for column in (UNDERWORLD_COLUMNS, COLUMNS - 1):
            write("<", column * _WIDTH, row * 3 + 1)
    status = f"Ply {summary.plies}. {caption(position, summary, names)}."
    return "\n".join([*("".join(line).rstrip() for line in canvas), _KEY, status])
