"""Pictures of a state, or of one seat's view: as SVG, as pixels, in a window, or as a GIF."""

import atexit
import functools
import io
import math
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import resvg_py
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageFont

from pharaoh_gym import checks, svg
from pharaoh_gym.drawing import FAINT_INK, INK, PAPER, Overlays, heat_colour, seat_names
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.files import PathLike, write_atomically
from pharaoh_gym.record import Record
from pharaoh_gym.state import State, View
from pharaoh_gym.window import Window

__all__ = ["Window", "save_gif", "to_rgb", "to_svg"]

Heat: TypeAlias = ArrayLike | Mapping[Any, float]

_MARGIN, _FOOTER, _LONGEST_SIDE = 20, 50, 2400
_LAST_FRAME_MS, _LONGEST_FRAME_MS = 3000, 60_000
_AILERON_LETTERS = {*map(chr, range(128)), "·", "…"}


def to_svg(
    position: State | View,
    *,
    labels: bool = False,
    heat: Heat | None = None,
    names: Sequence[str] | None = None,
) -> str:
    """An SVG document. A `State` shows everything, and a `View` what its seat sees.

    `labels` adds the numbers and names that moves use. `names` replace "Seat 0" and so on.
    `heat` is a value for each action, or a dict from some moves to their values. It leaves out
    values that are not finite, and an array's zeros for illegal actions.
    """
    if not isinstance(position, State | View):
        raise ArgumentError(f"A picture shows a State or a View, not {type(position).__name__}.")
    game = position.game
    overlays = Overlays(_names(names, game.num_players), bool(labels), _heat(heat, position))
    picture = game.definition.draw_picture(position, overlays)

    scale = min(1, _LONGEST_SIDE / max(picture.width, picture.height))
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


def to_rgb(
    position: State | View,
    *,
    labels: bool = False,
    heat: Heat | None = None,
    names: Sequence[str] | None = None,
) -> NDArray[np.uint8]:
    """The picture of `to_svg` as (height, width, 3). Both sides are even, and fixed for a game."""
    return np.array(_rasterise(to_svg(position, labels=labels, heat=heat, names=names)))


def save_gif(
    record: Record,
    path: PathLike,
    *,
    seat: int | None = None,
    labels: bool = False,
    frame_ms: int = 400,
    max_frames: int = 200,
    width: int = 800,
) -> None:
    """Write a game as an animated GIF that shows everything, or what `seat` saw.

    A game of more than `max_frames` positions shows evenly spaced ones, with its first and last.
    """
    if not isinstance(record, Record):
        raise ArgumentError(f"A GIF shows a Record, as state.record(), not {record!r:.80}.")
    frame_ms = checks.whole_number(frame_ms, "frame_ms", 20, _LONGEST_FRAME_MS)
    max_frames = checks.whole_number(max_frames, "max_frames", 2)
    width = checks.whole_number(width, "width", 100, _LONGEST_SIDE)
    states, names = record.states(seed=0), recorded_names(record)
    frames = []
    for index in np.linspace(0, len(states) - 1, min(max_frames, len(states))).round():
        state = states[int(index)]
        drawn = to_svg(state if seat is None else state.view(seat), labels=labels, names=names)
        frames.append(_rasterise(drawn, width))

    # One palette for all frames: nothing flickers, and a frame stores only what changed.
    palette = frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [frame_ms] * len(rest) + [max(frame_ms, _LAST_FRAME_MS)]
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    write_atomically(path, gif.getvalue())


def recorded_names(record: Record) -> list[str] | None:
    """The players in a record's notes, if those hold a name for each seat."""
    names = record.notes.get("players")
    fits = isinstance(names, list | tuple) and len(names) == record.game.num_players
    return list(names) if fits and names and all(isinstance(n, str) for n in names) else None


def _even(length: float) -> int:
    """Video encoders need even sides."""
    return 2 * math.ceil(length / 2)


def _names(names: Sequence[str] | None, players: int) -> tuple[str, ...]:
    if names is None:
        return seat_names(players)
    if isinstance(names, str) or not isinstance(names, Sequence) or len(names) != players:
        raise ArgumentError(f"names must be a list of {players}, one a seat, not {names!r:.80}.")
    return tuple(svg.printable(str(name), 16) for name in names)


def _heat(heat: Heat | None, position: State | View) -> dict[int, float]:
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


def _legend(position: State | View, overlays: Overlays) -> str:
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


@functools.cache
def _font_file() -> str:
    """Pillow carries the font Aileron, so text looks the same on a machine with no fonts."""
    font: Any = ImageFont.load_default(size=10)
    handle, name = tempfile.mkstemp(prefix="pharaoh-gym-", suffix=".ttf")
    with os.fdopen(handle, "wb") as file:
        file.write(font.font_bytes)
    atexit.register(Path(name).unlink, missing_ok=True)
    return name


def _rasterise(document: str, width: int | None = None) -> Image.Image:
    if not Path(_font_file()).exists():  # A long run can outlive its temporary files.
        _font_file.cache_clear()
    png = resvg_py.svg_to_bytes(
        svg_string=document,
        width=width,
        background=PAPER,
        font_files=[_font_file()],
        skip_system_fonts=set(document) <= _AILERON_LETTERS,
    )
    return Image.open(io.BytesIO(png)).convert("RGB")
