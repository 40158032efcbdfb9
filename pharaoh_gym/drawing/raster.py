"""From SVG to pixels."""

import atexit
import functools
import io
import os
import tempfile
from pathlib import Path
from typing import Any

import resvg_py
from PIL import Image, ImageFont

from pharaoh_gym.drawing.scene import PAPER

_AILERON_LETTERS = {*map(chr, range(128)), "·", "…"}


@functools.cache
def _font_file() -> str:
    """Pillow carries the font Aileron, so text looks the same on a machine with no fonts."""
    font: Any = ImageFont.load_default(size=10)
    handle, name = tempfile.mkstemp(prefix="pharaoh-gym-", suffix=".ttf")
    with os.fdopen(handle, "wb") as file:
        file.write(font.font_bytes)
    atexit.register(Path(name).unlink, missing_ok=True)
    return name


def rasterise(document: str, width: int | None = None) -> Image.Image:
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
