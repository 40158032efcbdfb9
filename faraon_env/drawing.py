"""The picture of Faraon."""

import functools
import math

from faraon_env.actions import FIRST_CLAIM, PASS
from faraon_env.board import (
    COLUMNS,
    COURT,
    ENTRANCES,
    EXITS,
    ROWS,
    SPACES,
    THRONE_DOORS,
    THRONES,
    UNDERWORLD,
    UNDERWORLD_COLUMNS,
    build_board,
)
from faraon_env.summary import Summary, caption, summarise
from pharaoh_gym.drawing import (
    CARD,
    GOLD,
    INK,
    NIGHT,
    SEAT_COLOURS,
    Overlays,
    Picture,
    seat_badge,
    seat_mark,
    svg,
)
from pharaoh_gym.state import State, View

SQUARE, _FRAME, _HEAD = 62, 16, 52
_SAND, _COURT = ("#f0dfb6", "#e6d0a0"), ("#bfdcd8", "#aacfcb")
_NEUTRAL, _DEEP = "#8b8f98", "#111a30"
_ARROWS = 3


def outline(space: int) -> tuple[int, int, int, int]:
    """The left, top, width and height of a square, or of the underworld."""
    column, row = build_board().cells[space].tolist()
    wide, high = (UNDERWORLD_COLUMNS, 2) if space == UNDERWORLD else (1, 1)
    return _FRAME + column * SQUARE, _FRAME + row * SQUARE, wide * SQUARE, high * SQUARE


def centre(space: int) -> svg.Point:
    left, top, width, height = outline(space)
    return left + width / 2, top + height / 2


def doorway(square: int) -> svg.Point:
    """The point in the underworld that is one step from an exit or an entrance."""
    (x, y), middle = centre(square), centre(UNDERWORLD)[1]
    return (x - SQUARE, y) if square in ENTRANCES else (x, y + math.copysign(SQUARE, middle - y))


def route(summary: Summary, start: int, end: int) -> list[svg.Point]:
    """A line along a move's path, or a straight one if it has none."""
    spaces = [start, *(summary.path(start, end) or [end])]
    line = [centre(space) for space in spaces]
    if start == UNDERWORLD and spaces[1] in EXITS:
        line[0] = doorway(spaces[1])
    if end == UNDERWORLD and spaces[-2] in ENTRANCES:
        line[-1] = doorway(spaces[-2])
    return line


def draw_picture(position: State | View, overlays: Overlays) -> Picture:
    summary = summarise(position)
    board = draw_board(summary, overlays)
    parts = [svg.text("FARAON", (4, 18), 27, NIGHT, "start", bold=True)]
    in_front = position.winners if position.is_over else [position.to_move]
    for seat, name in enumerate(overlays.names):
        x = board.width - 200 * (len(overlays.names) - seat) + 10
        edge = {"stroke": NIGHT, "stroke_width": 2.5} if seat in in_front else {}
        parts.append(svg.box(x, 0, 190, 38, CARD, rx=19, **edge))
        size = svg.size_to_fit(name, 140, 16)
        parts.append(seat_badge(seat, (x + 20, 19), 12))
        parts.append(svg.text(name, (x + 40, 19), size, INK, "start", bold=True))
    content = "".join(parts) + svg.at((0, _HEAD), board.content)
    words = caption(position, summary, overlays.names)
    return Picture(board.width, board.height + _HEAD, content, words)


def draw_board(summary: Summary, overlays: Overlays) -> Picture:
    parts = [_ground(), _heat(summary, overlays)]
    x, y = centre(UNDERWORLD)
    for index in range(summary.in_underworld):
        parts.append(_stone((x + 47 * (index - (summary.in_underworld - 1) / 2), y + 6), None))
    parts += [_stone(centre(square), owner) for square, owner in summary.stones.items()]
    parts.append(_heat_labels(overlays))
    if overlays.labels:
        parts += [svg.text(UNDERWORLD, (x, y + 47), 13, CARD), square_numbers()]
    return Picture(COLUMNS * SQUARE + 2 * _FRAME, ROWS * SQUARE + 2 * _FRAME, "".join(parts))


def square_numbers() -> str:
    """Each square's number in its corner, as SVG to lay over `draw_board`."""
    parts = []
    for square in range(1, SPACES):
        x, y = centre(square)
        parts.append(svg.box(x - 29.5, y - 29.5, 18, 14, CARD, rx=3, opacity=0.8))
        parts.append(svg.text(square, (x - 20.5, y - 22.5), 11.5, INK))
    return "".join(parts)


def _stone(place: svg.Point, owner: int | None) -> str:
    colour = _NEUTRAL if owner is None else SEAT_COLOURS[owner]
    return svg.at(
        place,
        svg.circle((1, 3), 20.5, "#00000040"),
        svg.circle((0, 0), 20, colour, stroke=INK, stroke_width=1.8),
        svg.circle((0, 0), 14.5, "none", stroke="#00000030", stroke_width=1.5),
        svg.path("M-14-9A16.6 16.6 0 0 1 2-16.5", "none", "#ffffff90", 2.2),
        "" if owner is None else seat_mark(owner, (0, 0), 7.5),
    )


def _tile(square: int, fill: str, inset: float = 1.5) -> str:
    (x, y), half = centre(square), SQUARE / 2 - inset
    return svg.box(x - half, y - half, 2 * half, 2 * half, fill, rx=4)


def _door(start: svg.Point, end: svg.Point) -> str:
    """An arrow across the line between two spaces."""
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    return _arrowhead(middle, start, end, GOLD)


def _arrowhead(place: svg.Point, start: svg.Point, end: svg.Point, fill: str) -> str:
    turn = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    return svg.at(place, svg.path("M-6-9L8 0L-6 9z", fill, INK, 1.3), turn=turn)


@functools.cache
def _ground() -> str:
    """All that never changes."""
    width, height = COLUMNS * SQUARE + 2 * _FRAME, ROWS * SQUARE + 2 * _FRAME
    parts = [
        svg.box(0, 0, width, height, NIGHT, rx=14),
        svg.box(7, 7, width - 14, height - 14, "none", stroke=GOLD, stroke_width=1.5, rx=9),
        _underworld(),
    ]
    for square, (column, row) in enumerate(build_board().cells[1:].tolist(), 1):
        parts.append(_tile(square, (_COURT if square in COURT else _SAND)[(column + row) % 2]))
    ankh = svg.path("M0 19V-1M-10 3h20M0-1c-13-12-6-19 0-19s13 7 0 19", "none", "#8a5c0a", 3.5)
    for throne in THRONES:
        parts += [_tile(throne, GOLD), svg.at(centre(throne), ankh)]
    (x, top), half = centre(THRONES[0]), SQUARE / 2
    wall = f"M{x + half} {top - half}h{-SQUARE}v{2 * SQUARE}h{SQUARE}M{x - half} {top + half}"
    parts.append(svg.path(f"{wall}h{SQUARE}", "none", NIGHT, 8))
    parts += [_door(doorway(square), centre(square)) for square in EXITS]
    parts += [_door(centre(square), doorway(square)) for square in ENTRANCES]
    parts += [_door(centre(door), centre(throne)) for door, throne in THRONE_DOORS.items()]
    return "".join(parts)


def _underworld() -> str:
    """A night sky, under a winged sun."""
    half = UNDERWORLD_COLUMNS * SQUARE / 2 - 4
    star = "M0 0V-4.5M0 0L4.3-1.4M0 0L2.6 3.6M0 0L-2.6 3.6M0 0L-4.3-1.4"
    stars = [(x * 30, 45) for x in range(-5, 6) if x] + [(x * 30, -40) for x in (-5, -4, 4, 5)]
    wing = "M11-45Q50-52 92-45Q80-39 66-40Q58-34 44-36Q34-30 11-34z"
    wings = (svg.tag("path", d=wing, fill=GOLD, transform=f"scale({x} 1)") for x in (1, -1))
    return svg.at(
        centre(UNDERWORLD),
        svg.box(-half, 4 - SQUARE, 2 * half, 2 * SQUARE - 8, _DEEP, rx=6),
        *(svg.at(place, svg.path(star, "none", "#b9963f", 1.1)) for place in stars),
        *wings,
        svg.circle((0, -40), 8.5, "#d8431c", stroke=GOLD, stroke_width=2),
    )


def _ends(action: int) -> tuple[int, int]:
    """Where an action starts and ends. A claim stays on its square."""
    board = build_board()
    if action >= FIRST_CLAIM:
        square = int(board.claims[action - FIRST_CLAIM])
        return square, square
    start, end = board.moves[action].tolist()
    return start, end


def _heat(summary: Summary, overlays: Overlays) -> str:
    """Each square in the colour of the best move that ends there, and the best moves' paths."""
    spots = [(*_ends(spot.action), spot) for spot in overlays.spots() if spot.action != PASS]
    highest = {end: spot for _, end, spot in spots if end != UNDERWORLD}
    parts = [_tile(square, spot.fill, 4) for square, spot in highest.items()]
    for start, end, spot in spots[-_ARROWS:]:
        if start != end:
            line = route(summary, start, end)
            parts += [svg.line(line, CARD, 7.5), svg.line(line, spot.fill, 4.5)]
            parts.append(_arrowhead(line[-1], line[-2], line[-1], CARD))
    return "".join(parts)


def _heat_labels(overlays: Overlays) -> str:
    highest = {_ends(spot.action)[1]: spot for spot in overlays.spots() if spot.action != PASS}
    parts = []
    for space, spot in highest.items():
        x, y = doorway(ENTRANCES[1]) if space == UNDERWORLD else centre(space)
        parts.append(svg.box(x - 3, y + 12, 30, 15, spot.fill, rx=3))
        parts.append(svg.text(spot.label, (x + 12, y + 19.5), 12, spot.ink, bold=True))
    return "".join(parts)
