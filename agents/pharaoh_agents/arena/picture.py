"""The head-to-head scores as an SVG picture."""

from typing import TYPE_CHECKING

from pharaoh_agents.arena.summary import rating_text, warnings
from pharaoh_agents.results.cells import GREY, INK, cell
from pharaoh_agents.results.wording import shortened
from pharaoh_gym.drawing import svg

if TYPE_CHECKING:
    from pharaoh_agents.arena.report import Report, Standing

_CELL_WIDTH, _CELL_HEIGHT, _MARGIN, _TOP = 104, 52, 16, 88
_LETTER_WIDTH = 8.5
_LONGEST_NAME, _LONGEST_HEADING, _LONGEST_STANDING = 48, 14, 22
_LINE = 18


def draw(report: "Report") -> str:
    """A grid, with the strongest entrant first."""
    players = report.players
    order = sorted(range(len(players)), key=lambda index: -_strength(players[index]))
    labels = [_label(index, player, _LONGEST_NAME) for index, player in enumerate(players)]
    left = 2 * _MARGIN + round(_LETTER_WIDTH * max(_LONGEST_STANDING, *map(len, labels)))
    width = left + _CELL_WIDTH * len(players) + _MARGIN
    height = _TOP + _CELL_HEIGHT * len(players) + _MARGIN
    notes = [shortened(note, 200) for note in warnings(report)]

    title = f"{report.game.name.capitalize()}: head to head, {report.games:,} games"
    caption = "The row's score against the column, with its 95% interval"
    parts = [
        svg.box(0, 0, width, height + _LINE * len(notes), "white"),
        svg.text(title, (_MARGIN, 22), 17, INK, "start", bold=True),
        svg.text(caption, (_MARGIN, 44), 12, GREY, "start"),
    ]
    for place, row in enumerate(order):
        heading, y = _label(row, players[row], _LONGEST_HEADING), _TOP + place * _CELL_HEIGHT
        parts += [
            svg.text(heading, (left + (place + 0.5) * _CELL_WIDTH, _TOP - 12), 12, INK),
            svg.text(labels[row], (_MARGIN, y + 17), 15, INK, "start"),
            svg.text(_standing(players[row]), (_MARGIN, y + 36), 11, GREY, "start"),
        ]
        for step, column in enumerate(order):
            if score := report.head_to_head[row][column]:
                frame = left + step * _CELL_WIDTH, y, _CELL_WIDTH, _CELL_HEIGHT
                interval = f"{100 * score.low:.1f} to {100 * score.high:.1f}"
                parts += cell(frame, score.value, f"{score.value:.1%}", interval)
    for note in notes:
        size = svg.size_to_fit(note, width - 2 * _MARGIN, 12)
        parts.append(svg.text(note, (_MARGIN, height), size, INK, "start"))
        height += _LINE
    return svg.document(width, height, *parts, title=title)


def _strength(player: "Standing") -> float:
    return player.rating.value if player.rating else player.win_rate


def _standing(player: "Standing") -> str:
    if player.rating:
        return f"rating {rating_text(player.rating)}"
    return f"win share {player.win_rate:.1%}"


def _label(index: int, player: "Standing", longest: int) -> str:
    return f"{index + 1} {shortened(player.name, longest)}"
