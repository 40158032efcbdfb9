"""Pictures of a state, or of one seat's view: as SVG, as pixels, in a window, or as a GIF."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pharaoh_gym import checks
from pharaoh_gym.drawing.frame import LONGEST_SIDE, Heat, framed
from pharaoh_gym.drawing.raster import rasterise
from pharaoh_gym.drawing.window import Window
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.files import PathLike, write_atomically
from pharaoh_gym.record import Record
from pharaoh_gym.state import State, View

__all__ = ["Window", "save_gif", "to_rgb", "to_svg"]

_LAST_FRAME_MS, _LONGEST_FRAME_MS = 3000, 60_000


def to_svg(
    position: State | View,
    *,
    labels: bool = False,
    heat: Heat | None = None,
    names: Sequence[str] | None = None,
) -> str:
    """Draw a position as SVG.

    Args:
        position: A `State`, which shows everything, or a `View`, which shows what its seat sees.
        labels: Whether to add the numbers and names that moves use.
        heat: A value for each action, or a dict from some moves to their values. It leaves out
            values that are not finite, and an array's zeros for illegal actions.
        names: A name for each seat, in place of "Seat 0" and so on.

    Returns:
        A whole SVG document.

    Raises:
        ArgumentError: An argument has the wrong type or length.
    """
    if not isinstance(position, State | View):
        raise ArgumentError(f"A picture shows a State or a View, not {type(position).__name__}.")
    return framed(position, labels, heat, names)


def to_rgb(
    position: State | View,
    *,
    labels: bool = False,
    heat: Heat | None = None,
    names: Sequence[str] | None = None,
) -> NDArray[np.uint8]:
    """Draw a position as pixels.

    Args:
        position: A `State` or a `View`.
        labels: As for `to_svg`.
        heat: As for `to_svg`.
        names: As for `to_svg`.

    Returns:
        An array of (height, width, 3). Both sides are even, and fixed for a game.

    Raises:
        ArgumentError: An argument has the wrong type or length.
    """
    return np.array(rasterise(to_svg(position, labels=labels, heat=heat, names=names)))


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
    """Write a game as an animated GIF.

    Args:
        record: The game.
        path: The file.
        seat: A seat, to show only what it saw. By default everything shows.
        labels: As for `to_svg`.
        frame_ms: How long each frame lasts, from 20 to 60,000.
        max_frames: A longer game shows this many evenly spaced positions, with its first and last.
        width: In pixels, from 100 to 2,400.

    Raises:
        ArgumentError: An argument is out of range.
        OSError: The file cannot be written.
    """
    if not isinstance(record, Record):
        raise ArgumentError(f"A GIF shows a Record, as state.record(), not {record!r:.80}.")
    frame_ms = checks.whole_number(frame_ms, "frame_ms", 20, _LONGEST_FRAME_MS)
    max_frames = checks.whole_number(max_frames, "max_frames", 2)
    width = checks.whole_number(width, "width", 100, LONGEST_SIDE)
    states, names = record.states(seed=0), recorded_names(record)
    frames = []
    for index in np.linspace(0, len(states) - 1, min(max_frames, len(states))).round():
        state = states[int(index)]
        drawn = to_svg(state if seat is None else state.view(seat), labels=labels, names=names)
        frames.append(rasterise(drawn, width))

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
