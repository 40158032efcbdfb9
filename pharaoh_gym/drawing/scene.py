"""What the pictures of all games share: the colours, the seats' marks, and the heat scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pharaoh_gym.drawing import svg

if TYPE_CHECKING:
    from pharaoh_gym.state.snapshot import Snapshot

INK, FAINT_INK, PAPER, CARD, RULE = "#2b2118", "#6f6150", "#f7efdd", "#fffbf1", "#dccba6"
NIGHT, GOLD = "#1d2b4a", "#e9b63c"

# The colours differ in lightness as well as hue, and each seat has a shape of its own besides.
SEAT_COLOURS = ("#d8431c", "#1450b4", "#ffffff", "#ffc91f")
SEAT_COLOUR_NAMES = ("Red", "Blue", "White", "Yellow")
_MARK_COLOURS = ("#ffffff", "#ffffff", INK, INK)
_MARKS = (
    "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "M-.88-.88h1.76v1.76h-1.76z",
    "M0-1.15L1.15 .85H-1.15z",
    "M-.38-1.1h.76v.72h.72v.76h-.72v.72h-.76v-.72h-.72v-.76h.72z",
)
# From pale to dark, so that the order survives any colour blindness, and a print in grey.
_HEAT_STOPS = ((255, 244, 178), (251, 170, 90), (224, 82, 99), (140, 41, 129), (45, 17, 96))


def seat_mark(seat: int, place: svg.Point, radius: float) -> str:
    """The seat's shape, to draw on its colour."""
    return svg.at(place, svg.path(_MARKS[seat], _MARK_COLOURS[seat]), scale=radius)


def seat_badge(seat: int, place: svg.Point, radius: float) -> str:
    disc = svg.circle(place, radius, SEAT_COLOURS[seat], stroke=INK, stroke_width=1.4)
    return disc + seat_mark(seat, place, radius * 0.46)


def seat_names(players: int) -> tuple[str, ...]:
    return tuple(f"Seat {seat}" for seat in range(players))


def outcome(position: "Snapshot", names: Sequence[str]) -> str:
    """How a finished game came out."""
    if position.truncated:
        return "The game was cut off, with no winner"
    winners = [names[seat] for seat in position.winners]
    return f"{' and '.join(winners)} won"


def heat_colour(share: float) -> str:
    """The colour that lies `share` of the way from the lowest value to the highest."""
    stops = np.linspace(0, 1, len(_HEAT_STOPS))
    channels = (np.interp(share, stops, channel) for channel in zip(*_HEAT_STOPS, strict=True))
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


class Spot(NamedTuple):
    """How one action shows in a heat map."""

    action: int
    label: str
    fill: str
    ink: str


def _short(value: float) -> str:
    """A value in about three characters, to fit on a corner."""
    if abs(value) >= 1000:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    if abs(value) >= 0.995 or value == 0:
        return f"{value:.0f}" if abs(value) >= 10 else f"{value:.2g}"
    return f"{value:.2f}".replace("0.", ".")


@dataclass(frozen=True)
class Overlays:
    """What a picture shows besides the position."""

    names: Sequence[str]
    labels: bool = False
    heat: Mapping[int, float] = field(default_factory=dict)
    """A finite value for each action to show."""

    def spots(self) -> list[Spot]:
        """The heat map from its lowest value up, so that a higher one is drawn over a lower."""
        low, high = min(self.heat.values(), default=0), max(self.heat.values(), default=0)
        spots = []
        for action, value in sorted(self.heat.items(), key=lambda pair: pair[1]):
            share = (value / 2 - low / 2) / (high / 2 - low / 2) if high / 2 > low / 2 else 1.0
            ink = "#ffffff" if share > 0.45 else INK
            spots.append(Spot(action, _short(value), heat_colour(share), ink))
        return spots


class Picture(NamedTuple):
    """SVG elements that fill a box. Its size depends on the game alone, not on the position."""

    width: float
    height: float
    content: str
    caption: str = ""
