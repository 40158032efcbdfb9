"""The stable names for writing a game or a compiled agent. `examples/pig` uses these.

The modules that they come from may be rearranged in any release. This one only grows.
"""

from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.checks import Schema, parse
from pharaoh_gym.drawing import INK, Overlays, Picture, seat_names
from pharaoh_gym.drawing.svg import text as svg_text
from pharaoh_gym.engine import (
    BY_CHANCE,
    CUT_OFF,
    FINISHED,
    MAX_SEATS,
    NOBODY,
    PLAYING,
    Choices,
    Header,
    Kernels,
    allow,
    allow_if,
    fill,
    seat_after,
    steps_between,
)
from pharaoh_gym.engine.definition import Definition
from pharaoh_gym.layout import Layout, Part
from pharaoh_gym.native.chance import below as random_below
from pharaoh_gym.native.chance import pick as random_pick
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, scratch

__all__ = [
    "BY_CHANCE",
    "CUT_OFF",
    "FINISHED",
    "INK",
    "MAX_SEATS",
    "NOBODY",
    "PLAYING",
    "Array",
    "Bytes",
    "Choices",
    "CompiledAgent",
    "Definition",
    "Header",
    "Kernels",
    "Layout",
    "Memory",
    "Overlays",
    "Part",
    "Picture",
    "Schema",
    "Struct",
    "allow",
    "allow_if",
    "field",
    "fill",
    "inline",
    "kernel",
    "parse",
    "random_below",
    "random_pick",
    "scratch",
    "seat_after",
    "seat_names",
    "steps_between",
    "svg_text",
]
