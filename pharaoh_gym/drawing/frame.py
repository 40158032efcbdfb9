"""A game's picture as a whole SVG document, with its margins and its caption or legend."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pharaoh_gym.drawing import svg
from pharaoh_gym.drawing.scene import FAINT_INK, INK, PAPER, Overlays, heat_colour, seat_names
from pharaoh_gym.errors import ArgumentError

if TYPE_CHECKING:
    from pharaoh_gym.state import State, View

Heat: TypeAlias = ArrayLike | Mapping[Any, float]

LONGEST_SIDE = 2400
_MARGIN, _FOOTER = 20, 50


def framed(
    position: "State | View",
    labels: bool = False,
    heat: Heat | None = None,
    names: Sequence[str] | None = None,
) -> str:
    """The document that `pharaoh_gym.pictures.to_svg` describes."""
    game = position.game
    overlays = Overlays(_names(names, game.num_players), bool(labels), _heat(heat, position))
    picture = game.definition.draw_picture(position, overlays)

    scale = min(1, LONGEST_SIDE / max(picture.width, picture.height))
    width = _even(picture.width * scale + 2 * _MARGIN)
    height = _even(picture.height * scale + _MARGIN + _FOOTER)
    caption = svg.text(picture.caption, (4, 0), 17, INK, "start")
    footer = _legend(position, overlays) if overlays.heat else caption
    return svg.document(
        width,
        height,
        svg.box(0, 0, width, height, PAPER, rx=14),
        svg.at((_MARGIN, _MARGIN), picture.content, scale=scale),
        svg.at((_MARGIN, height - _FOOTER / 2), footer),
        title=f"{game.name.capitalize()}. {picture.caption}",
    )


def _even(length: float) -> int:
    """Video encoders need even sides."""
    return 2 * math.ceil(length / 2)


def _names(names: Sequence[str] | None, players: int) -> tuple[str, ...]:
    if names is None:
        return seat_names(players)
    if isinstance(names, str) or not isinstance(names, Sequence) or len(names) != players:
        raise ArgumentError(f"names must be a list of {players}, one a seat, not {names!r:.80}.")
    return tuple(svg.printable(str(name), 16) for name in names)


def _heat(heat: Heat | None, position: "State | View") -> dict[int, float]:
    if heat is None:
        return {}
    size = position.game.num_actions
    try:
        values = np.asarray(list(heat.values()) if isinstance(heat, Mapping) else heat, np.float64)
    except (TypeError, ValueError, OverflowError, RuntimeError) as failure:
        raise ArgumentError(f"heat must hold numbers: {failure}") from None
    wanted = (len(heat) if isinstance(heat, Mapping) else size,)
    if values.shape != wanted:
        raise ArgumentError(f"heat needs one value an action: shape {wanted}, not {values.shape}.")
    if isinstance(heat, Mapping):
        actions = [position.action(move) for move in heat]
    else:
        actions = np.flatnonzero((values != 0) | position.mask).tolist()
        values = values[actions]
    pairs = zip(actions, values.tolist(), strict=True)
    return {action: value for action, value in pairs if math.isfinite(value)}


def _legend(position: "State | View", overlays: Overlays) -> str:
    """The scale, and the highest values in words, since some moves have no place on the board."""
    ranked = sorted(overlays.heat.items(), key=lambda pair: -pair[1])
    steps = (svg.box(64 + 5 * step, -8, 5.5, 16, heat_colour(step / 19)) for step in range(20))
    best = "  ·  ".join(f"{position.move_text(move)}: {value:.3g}" for move, value in ranked[:3])
    return (
        svg.text(f"{ranked[-1][1]:.3g}", (58, 0), 14, FAINT_INK, "end")
        + "".join(steps)
        + svg.text(f"{ranked[0][1]:.3g}", (171, 0), 14, FAINT_INK, "start")
        + svg.text(best, (250, 0), 15, INK, "start")
    )
