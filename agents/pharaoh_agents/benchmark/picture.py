"""Pages as an SVG picture: a row for each opponent, and a column for each track and seating."""

import textwrap
from collections.abc import Iterator, Sequence

from pharaoh_agents.benchmark.page import NOT_PLAYED, SEATINGS, Page, number_text
from pharaoh_agents.benchmark.scores import TableScore
from pharaoh_agents.results.cells import GREY, INK, cell
from pharaoh_agents.results.wording import escaped, shortened
from pharaoh_gym.drawing import svg

_CELL_WIDTH, _CELL_HEIGHT, _GAP, _MARGIN, _LINE = 72, 40, 14, 20, 18
_LEFT, _LEAST_WIDTH, _LONGEST_NAME, _LETTER_WIDTH = 216, 820, 30, 6
_PALE = "#fafafa"
_KEY = "Filled dots are the agent's seats. Orange is weak, blue is strong; the worst is framed."
_DIFFERENCE_KEY = "Filled dots are the agent's seats. Blue is where the first agent is better."


def draw(pages: Sequence[Page]) -> str:
    """The pages, one below the other."""
    width = max(_LEAST_WIDTH, *(_columns(page)[1] + _MARGIN - _GAP for page in pages))
    parts, height = [], 0
    for page in pages:
        drawn, taken = _page(page, width)
        parts.append(svg.at((0, height), *drawn))
        height += taken
    paper = svg.box(0, 0, width, height, "white")
    return svg.document(width, height, paper, *parts, title=escaped(pages[0].title))


def _page(page: Page, width: int) -> tuple[list[str], int]:
    parts, y = [], _MARGIN + 8
    for size, text in [(19, page.title), *((15, line) for line in page.headlines())]:
        line = shortened(text, 200)
        fitted = svg.size_to_fit(line, width - 2 * _MARGIN, size)
        parts.append(svg.text(line, (_MARGIN, y), fitted, INK, "start", bold=size > 15))
        y += size + 7

    grid, columns, top = page.grid(), _columns(page)[0], y + 66
    names = list(dict.fromkeys(name for opponents in grid.values() for name in opponents))
    rows = {name: top + index * _CELL_HEIGHT for index, name in enumerate(names)}
    for name, y in rows.items():
        label = shortened(name, _LONGEST_NAME)
        parts.append(svg.text(label, (_MARGIN, y + _CELL_HEIGHT / 2), 13, INK, "start"))
    for track, opponents in grid.items():
        lefts = columns[track]
        middle = (min(lefts.values()) + max(lefts.values()) + _CELL_WIDTH) / 2
        parts.append(svg.text(escaped(track), (middle, top - 50), 14, INK, bold=True))
        for seating, x in lefts.items():
            tables = {name: row[seating] for name, row in opponents.items() if seating in row}
            parts += _heading(next(iter(tables.values())), x + _CELL_WIDTH / 2, top)
            for name, table in tables.items():
                parts += _cell(page, table, x, rows[name])

    y = top + len(rows) * _CELL_HEIGHT + _LINE
    for note in [_DIFFERENCE_KEY if page.is_difference else _KEY, *page.footnotes()]:
        for line in textwrap.wrap(escaped(note), (width - 2 * _MARGIN) // _LETTER_WIDTH):
            parts.append(svg.text(line, (_MARGIN, y), 12, GREY, "start"))
            y += _LINE
    return parts, y


def _columns(page: Page) -> tuple[dict[str, dict[str, int]], int]:
    """The left edge of each track's seatings, and where they end."""
    columns, x = {}, _LEFT
    for track, opponents in page.grid().items():
        seatings = [each for each in SEATINGS if any(each in row for row in opponents.values())]
        columns[track] = {each: x + index * _CELL_WIDTH for index, each in enumerate(seatings)}
        x += len(seatings) * _CELL_WIDTH + _GAP
    return columns, x


def _heading(table: TableScore, middle: float, top: int) -> Iterator[str]:
    players = table.seats + len(table.opponents)
    for seat in range(players):
        centre = middle + 12 * (seat - (players - 1) / 2), top - 28
        yield svg.circle(centre, 4, INK if seat < table.seats else "white", stroke=INK)
    yield svg.text(f"{table.seats} v. {len(table.opponents)}", (middle, top - 12), 11, GREY)


def _cell(page: Page, table: TableScore, x: int, y: int) -> Iterator[str]:
    frame, middle = (x + 1, y + 1, _CELL_WIDTH - 2, _CELL_HEIGHT - 2), x + _CELL_WIDTH / 2
    if table.estimate is None:
        yield svg.box(*frame, _PALE, stroke="#cccccc", stroke_dasharray="3 3")
        yield svg.text(NOT_PLAYED, (middle, y + _CELL_HEIGHT / 2), 11, GREY)
        return
    is_worst = not page.is_difference and table is page.worst_table
    level = table.estimate.value + 0.5 * page.is_difference
    score, low, high = (number_text(value, page.is_difference) for value in table.estimate)
    yield from cell((x, y, _CELL_WIDTH, _CELL_HEIGHT), level, score, f"{low} to {high}", is_worst)
