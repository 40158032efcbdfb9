"""The head-to-head scores as an SVG picture."""

from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from pharaoh_agents.arena.statistics import Estimate
from pharaoh_agents.arena.terminal import printable

if TYPE_CHECKING:
    from pharaoh_agents.arena.report import Report, Standing

_CELL_WIDTH, _CELL_HEIGHT, _MARGIN, _TOP = 104, 52, 16, 84
_LETTER_WIDTH = 8.5
_LONGEST_NAME, _LONGEST_HEADING = 48, 12
_INK, _GREY = "#1b1b1b", "#555555"
# Orange and blue stay apart for colour-blind readers, and all are light enough for dark text.
_LOSS, _LEVEL, _WIN = (240, 150, 70), (246, 246, 246), (100, 165, 225)


def draw(report: "Report") -> str:
    """A grid, with the strongest entrant first."""
    players = report.players
    order = sorted(range(len(players)), key=lambda index: -_strength(players[index]))
    labels = [_label(index, player, _LONGEST_NAME) for index, player in enumerate(players)]
    left = 2 * _MARGIN + round(_LETTER_WIDTH * max(22, *map(len, labels)))
    width = left + _CELL_WIDTH * len(players) + _MARGIN
    height = _TOP + _CELL_HEIGHT * len(players) + _MARGIN

    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(svg, width=width, height=height, viewBox=f"0 0 {width} {height}", font_size=14, fill=_INK)
    _set(svg, font_family="DejaVu Sans, Verdana, Arial, sans-serif")
    title = f"{report.game.name.capitalize()}: head to head, {report.games:,} games"
    _add(svg, "title", title)
    _add(svg, "rect", width=width, height=height, fill="white")
    _add(svg, "text", title, x=_MARGIN, y=26, font_size=16, font_weight="bold")
    caption = "The row's score against the column, with its 95% interval"
    _add(svg, "text", caption, x=_MARGIN, y=46, font_size=12, fill=_GREY)
    for place, row in enumerate(order):
        heading, y = _label(row, players[row], _LONGEST_HEADING), _TOP + place * _CELL_HEIGHT
        middle = left + (place + 0.5) * _CELL_WIDTH
        _add(svg, "text", heading, x=middle, y=_TOP - 8, text_anchor="middle", font_size=11)
        _add(svg, "text", labels[row], x=_MARGIN, y=y + 23)
        _add(svg, "text", _standing(players[row]), x=_MARGIN, y=y + 40, font_size=11, fill=_GREY)
        for step, column in enumerate(order):
            if score := report.head_to_head[row][column]:
                _draw_cell(svg, left + step * _CELL_WIDTH, y, score)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"


def _draw_cell(svg: ElementTree.Element, x: int, y: int, score: Estimate) -> None:
    far, distance = _WIN if score.value > 0.5 else _LOSS, abs(2 * score.value - 1)
    channels = [round(a + (b - a) * distance) for a, b in zip(_LEVEL, far, strict=True)]
    colour, middle = f"#{bytes(channels).hex()}", x + _CELL_WIDTH / 2
    _add(svg, "rect", x=x, y=y, width=_CELL_WIDTH - 2, height=_CELL_HEIGHT - 2, rx=4, fill=colour)
    _add(svg, "text", f"{score.value:.1%}", x=middle, y=y + 23, text_anchor="middle")
    interval = f"{100 * score.low:.1f} to {100 * score.high:.1f}"
    _add(svg, "text", interval, x=middle, y=y + 40, text_anchor="middle", font_size=11)


def _strength(player: "Standing") -> float:
    return player.rating.value if player.rating else player.win_rate


def _standing(player: "Standing") -> str:
    if player.rating:
        return "rating {:+} ({:+} to {:+})".format(*map(round, player.rating))
    return f"win share {player.win_rate:.1%}"


def _label(index: int, player: "Standing", longest: int) -> str:
    name = printable(player.name)
    if len(name) > longest:  # Paths and parameters tend to differ at their ends.
        name = f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"
    return f"{index + 1} {name}"


def _add(parent: ElementTree.Element, tag: str, text: str | None = None, **attributes: Any) -> None:
    element = ElementTree.SubElement(parent, tag)
    element.text = text
    _set(element, **attributes)


def _set(element: ElementTree.Element, **attributes: Any) -> None:
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), str(value))
