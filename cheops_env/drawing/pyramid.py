"""The pyramid as it rises, seen from above one of its corners."""

from collections.abc import Sequence

from cheops_env.components import PYRAMID_LEVELS
from cheops_env.drawing.art import PHARAOH_COLOUR
from pharaoh_gym.drawing import INK, SEAT_COLOURS, seat_mark, svg

_SIDES = [round(blocks**0.5) for blocks in PYRAMID_LEVELS]
_ACROSS, _DOWN, _UP = 16, 8.5, 17
_GROUND = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_PLAN = "#9a7b45"

HALF_WIDTH = _SIDES[0] * _ACROSS


def _project(right: float, left: float, level: float) -> svg.Point:
    """`right` and `left` run from the middle of the ground towards the viewer."""
    return (right - left) * _ACROSS, (right + left) * _DOWN - (level - 1) * _UP


_SLOTS = [
    _project(right - (side - 1) / 2, left - (side - 1) / 2, level + 1)
    for level, side in enumerate(_SIDES)
    for right, left in sorted(((r, n) for r in range(side) for n in range(side)), key=sum)
]
"""The middle of each block's top, in the order of building, which is also from back to front."""


def block_colour(builder: int | None) -> str:
    """The colour of a block of the seat `builder`, or of the pharaoh for `None`."""
    return PHARAOH_COLOUR if builder is None else SEAT_COLOURS[builder]


def _block(builder: int | None) -> str:
    x, y = _ACROSS, _DOWN
    outline = f"M0 {-y}L{x} 0v{_UP}L0 {y + _UP}L{-x} {_UP}V0z"
    return (
        svg.path(outline, block_colour(builder))
        + svg.path(f"M0 {-y}L{x} 0L0 {y}L{-x} 0z", "#ffffff38")
        + svg.path(f"M{x} 0v{_UP}L0 {y + _UP}V{y}z", "#00000038")
        + svg.path(f"{outline}M{-x} 0L0 {y}L{x} 0M0 {y}v{_UP}", "none", INK, 1)
        + ("" if builder is None else seat_mark(builder, (-x / 2, (y + _UP) / 2), 3.2))
    )


def draw_pyramid(blocks: Sequence[int | None]) -> str:
    """SVG for the pyramid, given the builders of its `blocks` as `Summary.blocks` lists them."""
    half = _SIDES[0] / 2
    ground = [_project(right * half, left * half, 0) for right, left in _GROUND]
    apex = _project(0, 0, len(_SIDES) + 1)
    parts = [svg.tag("polygon", points=svg.points(ground), fill="#f3e3bd")]
    for step in range(_SIDES[0] + 1):
        offset = step - half
        parts.append(svg.line([_project(offset, -half, 0), _project(offset, half, 0)], _PLAN, 0.8))
        parts.append(svg.line([_project(-half, offset, 0), _project(half, offset, 0)], _PLAN, 0.8))
    parts += [svg.line([foot, apex], _PLAN, 1.2, stroke_dasharray="3 4") for foot in ground[1:]]
    parts += [svg.at(slot, _block(builder)) for slot, builder in zip(_SLOTS, blocks, strict=False)]
    return "".join(parts)
