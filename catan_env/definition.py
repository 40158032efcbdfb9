"""Catan, as the core sees it."""

from importlib import resources
from typing import Any

from catan_env.options import Options
from cheops_env import observation
from cheops_env.definition import Cheops
from cheops_env.hexes import Map
from cheops_env.map_file import load_map, map_names
from pharaoh_gym.errors import FormatError

MAPS = resources.files("catan_env") / "maps"
_LACKING = {"gold": "gold", "site": "pyramid", "nile": "river", "delta": "river"}


class Catan(Cheops):
    """The game that `load("catan")` finds: Cheops' rules, without the scenario (B2).

    Args:
        options: The checked options.

    Raises:
        ArgumentError: If the option `map` is no map's name, path or dict.
        FormatError: If the map is faulty, has what Catan lacks, or has no room to found.
    """

    name = "catan"
    version = 0
    options_schema = Options
    kernels = Cheops.kernels._replace(observe=observation.observe_base_game)

    @staticmethod
    def load_map(source: object) -> Map:
        # The scenario's maps are read too, so that they are refused with the reason.
        game_map = load_map(source) if source in map_names() else load_map(source, MAPS)
        parts = [(each.cell, "is", each.terrain) for each in game_map.hexes]
        parts += [(each.cell, "has a harbour for", each.trade) for each in game_map.harbours]
        for cell, verb, name in parts:
            if name in _LACKING:
                raise FormatError(
                    f"The map {game_map!r:.60} is not for Catan, which has no {_LACKING[name]}: "
                    f"its hex {cell.name} {verb} {name} (B2)."
                )
        return game_map

    def stored_options(self) -> dict[str, Any]:
        return self.all_options()
