"""Helpers for listing legal actions."""

from cheops_env.tables import Tables
from pharaoh_gym.engine import Choices, allow, allow_from, allow_if
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline


@inline
def allow_move(legal: Choices, tables: Tables, verb: int, index: int, condition: bool) -> None:
    """Allow `verb` at `index` if `condition` holds."""
    allow_if(legal, tables.first_action[verb] + index, condition)


@inline
def allow_moves(legal: Choices, tables: Tables, verb: int, index: int, offsets: int) -> None:
    """Allow `verb` at `index` plus each member of a small bit set, such as a set of kinds."""
    allow_from(legal, tables.first_action[verb] + index, offsets)


@inline
def allow_places(legal: Choices, tables: Tables, verb: int, word: int, places: int) -> None:
    """Allow `verb` on each corner or side in `places`, the `word`th word of a bit set."""
    while places:
        place, places = bits.pop_lowest(places)
        allow(legal, tables.first_action[verb] + word * bits.WORD + place)
