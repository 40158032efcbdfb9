"""The small drawings: what each terrain shows, the pieces, and the dice. Each is centred on 0."""

from pharaoh_gym.drawing import CARD, GOLD, INK, SEAT_COLOURS, seat_mark, svg
from pharaoh_gym.drawing.svg import circle, path

TERRAIN_COLOURS = {
    "wood": "#5f9a6a",
    "brick": "#d08a63",
    "wool": "#bcd88f",
    "grain": "#f0d57e",
    "ore": "#9fa3b3",
    "gold": "#8d6f56",
    "desert": "#ecdcb7",
    "sea": "#6fa9cf",
    "nile": "#8fcbe0",
    "delta": "#a5d9dc",
    "site": "#dfc495",
}
PHARAOH_COLOUR = "#34303a"

_FROND = "M0 0C3-6 10-7 15-1C10-3 5-3 0 0"
_EAR = "".join(f"M0 {y}q-5-1-4.5-7q4.5 1 4.5 7q0-6 4.5-7q.5 6-4.5 7" for y in (4, -1, -6))
_INGOT = "M-7 3.5l2-7h10l2 7z"
_REED = "M0 10V-3M0-3l-5-6M0-3l-2-8M0-3l2-8M0-3l5-6"
_BRICKS = ((-13, 3), (1, 3), (-6, -4.5))

SYMBOLS = {
    "wood": path("M-3 13Q-3 3-1-5h2Q0 3 2 13z", "#5b3a1e")
    + svg.at(
        (0, -5),
        *(
            svg.tag("g", path(_FROND, "#174a2b", "#174a2b"), transform=f"scale({x} 1) rotate({a})")
            for x in (1, -1)
            for a in (-38, 2, 42)
        ),
        scale=0.92,
    ),
    "brick": "".join(
        svg.box(x, y - 1, 12.5, 7, "#a2401f", stroke="#5f2310", rx=1) for x, y in _BRICKS
    ),
    "wool": path("M-6 5v6M4 5v6", "none", INK, 2)
    + path(
        "M-9-4a4.5 4.5 0 0 1 7-3a4.5 4.5 0 0 1 8 2a4.5 4.5 0 0 1 2 8a4.5 4.5 0 0 1"
        "-7 3a4.5 4.5 0 0 1-8-1a4.8 4.8 0 0 1-2-9z",
        "#ffffff",
        "#56633f",
    )
    + svg.tag("ellipse", cx=10, cy=-3, rx=4.4, ry=3.3, fill=INK, transform="rotate(25 10 -3)"),
    "grain": "".join(
        svg.at(
            (x, 1),
            path("M0 13V-6", "none", "#7d5410", 1.4) + path(_EAR, "#c48a18", "#7d5410", 0.8),
            scale=scale,
            turn=turn,
        )
        for x, scale, turn in ((-8, 0.8, -24), (8, 0.8, 24), (0, 1, 0))
    ),
    "ore": path("M-15 10L-4-11L3 1L7-4L15 10z", "#4a4f66", "#2c2f40")
    + path("M-4-11L-8.5-2.5l3.5-1.5l2 3l2.5-4z", "#eef0f7"),
    "gold": "".join(
        svg.at(place, path(_INGOT, "#ffd23f", "#6b4700"))
        for place in ((-7.5, 5.5), (7.5, 5.5), (0, -2))
    )
    + path("M0-9v-3M-7-7l-2-2M7-7l2-2", "none", "#f5b800", 1.5),
    "desert": path("M-20 8Q-8-8 6 6M-1 0Q9-9 20 3M-8 14q8-5 17-1", "none", "#c4a76d", 1.8),
    "sea": path("M-18-4q4.5-5 9 0t9 0t9 0M-9 6q4.5-5 9 0t9 0t9 0", "none", "#a9d0e8", 1.8),
    "nile": path("M-6-14q5 5 0 10t0 10M6-6q5 5 0 10t0 10", "none", "#d3edf5", 1.8),
    "delta": "".join(
        svg.at(place, path(_REED, "none", "#5aa39a", 1.5)) for place in ((-8, 3), (7, -1))
    ),
    "card": svg.box(-8, -11, 16, 22, "#1d2b4a", rx=2.5)
    + path("M0 7V-1M-4 1h8M0-1c-5-5-2-7 0-7s5 2 0 7", "none", GOLD, 1.5),
    "unseen": svg.box(-8, -11, 16, 22, "#a8967a", rx=2.5) + svg.text("?", (0, 0), 15, CARD),
    "robber": path(
        "M-11 15C-11 4-8-1-6-3C-9-9-5-16 0-18C5-16 9-9 6-3C8-1 11 4 11 15z", INK, CARD, 2
    )
    + path("M-4.5-9.5h9l-1 3.5h-7z", "#f0d9b0")
    + circle((-1.8, -7.9), 0.9, INK)
    + circle((1.8, -7.9), 0.9, INK),
}
"""Drawn once in a picture's `defs`, and used by name."""

_SETTLEMENT = "M-10 9V-3L0-12L10-3V9z"
_CITY = "M-16 11V-9l5.5-7l5.5 7v3h10v-3l5.5-7l5.5 7V11z"
_HULL, _SAIL = "M-16 0Q0 5 16 0Q12 11 0 11T-16 0z", "M-9 0Q-7-11 5-17Q9-8 8 0z"
_PIPS = {
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (1, -1), (-1, 1), (1, 1)],
    5: [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}


def definitions() -> str:
    """The SVG `defs` element that `symbol` refers to."""
    symbols = (svg.tag("g", drawn, id=f"cheops-{name}") for name, drawn in SYMBOLS.items())
    return svg.tag("defs", *symbols)


def symbol(name: str, place: svg.Point, scale: float = 1) -> str:
    """SVG for the entry `name` of `SYMBOLS`, centred on `place` and enlarged by `scale`."""
    return svg.use(f"cheops-{name}", place, scale)


def _piece(shape: str, seat: int) -> str:
    """A pale edge around the dark one lifts a piece off any terrain."""
    return path(shape, "none", "#fffbf1aa", 5.5) + path(shape, SEAT_COLOURS[seat], INK, 1.7)


def settlement(seat: int) -> str:
    """SVG for a settlement of `seat`, centred on the origin."""
    return _piece(_SETTLEMENT, seat) + seat_mark(seat, (0, 1), 4.3)


def city(seat: int) -> str:
    """SVG for a city of `seat`, centred on the origin."""
    return _piece(_CITY, seat) + seat_mark(seat, (0, 2), 5)


def road(seat: int, turn: float) -> str:
    """SVG for a road of `seat`, centred on the origin and turned by `turn` degrees."""
    bar = svg.at((0, 0), _piece("M-16-4.5h32v9h-32z", seat), turn=turn)
    return bar + seat_mark(seat, (0, 0), 2.7)


def ship(seat: int) -> str:
    """SVG for a ship of `seat`, centred on the origin."""
    drawn = _piece(_HULL + _SAIL, seat) + seat_mark(seat, (1, -5.5), 3.2)
    return svg.at((0, 1), drawn, scale=0.88)


def die(face: int) -> str:
    """SVG for a die that shows `face`, from 1 to 6, centred on the origin."""
    pips = (circle((7.5 * x, 7.5 * y), 2.8, INK) for x, y in _PIPS[face])
    return svg.box(-15, -15, 30, 30, CARD, stroke=INK, stroke_width=1.4, rx=6) + "".join(pips)
