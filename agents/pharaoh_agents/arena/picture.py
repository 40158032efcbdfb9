"""The head-to-head scores as an SVG picture."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pharaoh_agents.arena.statistics import Estimate
from pharaoh_agents.arena.terminal import circle_text, escaped, rating_text
from pharaoh_gym.drawing import svg

if TYPE_CHECKING:
    from pharaoh_agents.arena.report import Report, Standing

_CELL_WIDTH, _CELL_HEIGHT, _MARGIN, _TOP = 104, 52, 16, 88
_LETTER_WIDTH = 8.5
_LONGEST_NAME, _LONGEST_HEADING, _LONGEST_STANDING = 48, 14, 22
_INK, _GREY = "#1b1b1b", "#555555"
# Orange and blue stay apart for colour-blind readers, and all are light enough for dark text.
_LOSS, _LEVEL, _WIN = (240, 150, 70), (240, 240, 240), (100, 165, 225)


def draw(report: "Report") -> str:
    """A grid, with the strongest entrant first."""
    players = report.players
    order = sorted(range(len(players)), key=lambda index: -_strength(players[index]))
    labels = [_label(index, player, _LONGEST_NAME) for index, player in enumerate(players)]
    left = 2 * _MARGIN + round(_LETTER_WIDTH * max(_LONGEST_STANDING, *map(len, labels)))
    width = left + _CELL_WIDTH * len(players) + _MARGIN
    height = _TOP + _CELL_HEIGHT * len(players) + _MARGIN

    title = f"{report.game.name.capitalize()}: head to head, {report.games:,} games"
    caption = "The row's score against the column, with its 95% interval"
    parts = [
        svg.box(0, 0, width, height, "white"),
        svg.text(title, (_MARGIN, 22), 17, _INK, "start", bold=True),
        svg.text(caption, (_MARGIN, 44), 12, _GREY, "start"),
    ]
    for place, row in enumerate(order):
        heading, y = _label(row, players[row], _LONGEST_HEADING), _TOP + place * _CELL_HEIGHT
        parts += [
            svg.text(heading, (left + (place + 0.5) * _CELL_WIDTH, _TOP - 12), 12, _INK),
            svg.text(labels[row], (_MARGIN, y + 17), 15, _INK, "start"),
            svg.text(_standing(players[row]), (_MARGIN, y + 36), 11, _GREY, "start"),
        ]
        for step, column in enumerate(order):
            if score := report.head_to_head[row][column]:
                parts += _cell(left + step * _CELL_WIDTH, y, score)
    if report.circle:
        warning = circle_text(report)
        size = svg.size_to_fit(warning, width - 2 * _MARGIN, 12)
        parts.append(svg.text(warning, (_MARGIN, height - _MARGIN / 2), size, _INK, "start"))
    return svg.document(width, height, *parts, title=title)


def shade(score: float) -> str:
    """Orange at 0, grey at 0.5 and blue at 1."""
    far, distance = _WIN if score > 0.5 else _LOSS, min(1, abs(2 * score - 1))
    channels = [round(a + (b - a) * distance) for a, b in zip(_LEVEL, far, strict=True)]
    return f"#{bytes(channels).hex()}"


def shortened(name: str, longest: int) -> str:
    """`name` without its middle if it is long: paths and parameters differ at their ends."""
    name = escaped(name)
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def _cell(x: int, y: int, score: Estimate) -> Iterator[str]:
    middle = x + _CELL_WIDTH / 2
    yield svg.box(x + 1, y + 1, _CELL_WIDTH - 2, _CELL_HEIGHT - 2, shade(score.value))
    yield svg.text(f"{score.value:.1%}", (middle, y + 17), 15, _INK)
    yield svg.text(f"{100 * score.low:.1f} to {100 * score.high:.1f}", (middle, y + 36), 11, _INK)


def _strength(player: "Standing") -> float:
    return player.rating.value if player.rating else player.win_rate


def _standing(player: "Standing") -> str:
    if player.rating:
        return f"rating {rating_text(player.rating)}"
    return f"win share {player.win_rate:.1%}"


def _label(index: int, player: "Standing", longest: int) -> str:
    return f"{index + 1} {shortened(player.name, longest)}"
