"""Map files: reading one as people type it, and saving one."""

import json
import os
import re
from collections.abc import Mapping
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import starmap
from pathlib import Path
from typing import Any

from pydantic import Field

from cheops_env.components import KIND_NAMES
from cheops_env.hexes import (
    DIRECTIONS,
    LAND,
    MAP_FORMAT,
    MAP_VERSION,
    OFF_BOARD,
    TERRAINS,
    TRADES,
    WATER,
    Cell,
    Harbour,
    Hex,
    Map,
)
from cheops_env.state import MAX_HEXES
from pharaoh_gym import checks
from pharaoh_gym.errors import ArgumentError, FormatError, naming, unknown
from pharaoh_gym.files import PathLike, check_format, parse_toml, read_text, write_atomically

__all__ = ["MapData", "load_map", "map_names"]

MAX_ROWS = MAX_COLUMNS = 64
MAX_MEGABYTES = 1

_SHIPPED = resources.files("cheops_env") / "maps"
_OTHER_NAMES = {
    "wood": "lumber forest forests timber",
    "brick": "bricks clay hill hills quarry",
    "wool": "sheep pasture pastures",
    "grain": "wheat field fields",
    "ore": "mountain mountains",
    "gold": "goldfield goldmine",
    "sea": "water ocean",
    "nile": "river",
    "site": "pyramid",
    "any": "3:1 generic",
    "harbours": "harbors ports harbour harbor port",
    "ne": "northeast north-east",
    "e": "east",
    "se": "southeast south-east",
    "sw": "southwest south-west",
    "w": "west",
    "nw": "northwest north-west",
}
_USUAL_NAME = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
# A number belongs to the terrain before it: wood:6, wood : 6, wood 6 and wood6 are one hex.
_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d]) ?(?:(?:: ?)?(?=\d)|:)")


class _StoredHarbour(checks.Schema):
    hex: str
    side: str
    trade: str


class _StoredMap(checks.Schema):
    format: str
    version: int
    name: str = "custom"
    robber: str
    grid: str
    harbours: list[Any] = Field(default_factory=list)


class MapData(dict[str, Any]):
    """A map as a dict with the keys of a map file. The option `map` takes it."""

    def save(self, path: PathLike) -> None:
        """Write a map file.

        Args:
            path: Where to write it, usually with the suffix `.toml`. A file there is replaced.

        Raises:
            FormatError: If the dict has been changed into one that is no map.
        """
        write_atomically(path, _as_toml(load_map(self)))


def _as_toml(game_map: Map) -> str:
    def pair(key: str, value: object) -> str:
        # JSON's strings are TOML's, except that TOML also escapes the letter DEL.
        return f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", "\\u007f")

    data = game_map.to_dict()
    grid, harbours = data.pop("grid"), data.pop("harbours")
    rows = ["".join(f"{word:10}" for word in row.split()).rstrip() for row in grid.splitlines()]
    tables = [f"    {{ {', '.join(starmap(pair, each.items()))} }}," for each in harbours]
    head = starmap(pair, data.items())
    return "\n".join([*head, "", 'grid = """', *rows, '"""', "", "harbours = [", *tables, "]", ""])


def map_names(shipped: Traversable = _SHIPPED) -> list[str]:
    """List the maps that ship with the library.

    Args:
        shipped: The folder of a game's maps. By default, Cheops'.

    Returns:
        Their names in alphabetical order, as the option `map` takes them.
    """
    files = (file.name for file in shipped.iterdir())
    return sorted(name.removesuffix(".toml") for name in files if name.endswith(".toml"))


def load_map(source: object, shipped: Traversable = _SHIPPED) -> Map:
    """Read and check a map.

    Args:
        source: A shipped map's name, a map file's path, or a dict with a map file's keys.
        shipped: The folder of the maps that have names. By default, Cheops'.

    Returns:
        The map, in one form however it was typed.

    Raises:
        ArgumentError: If `source` is none of those.
        FormatError: If the file cannot be read or the map has a fault, with its place and cause.
    """
    if isinstance(source, Map):
        return source
    if isinstance(source, Mapping):
        return _from_dict(source)
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(f"A map is a name, a path or a dict, not {source!r:.80}.")
    data = parse_toml(_map_text(source, shipped), source)
    with naming(source):
        return _from_dict(data)


def _map_text(source: PathLike, shipped: Traversable) -> str:
    if isinstance(source, str):
        names = map_names(shipped)
        if source.lower() in names:
            return (shipped / f"{source.lower()}.toml").read_text("utf-8")
        if re.fullmatch(r"[\w-]{0,60}", source) and not Path(source).is_file():
            raise ArgumentError(f"{unknown('map', source, names)} Or give a map file's path.")
    # Reading a pipe or a terminal could wait for ever. Unlike pathlib, these raise for no path.
    if os.path.exists(source) and not os.path.isfile(source):  # noqa: PTH110, PTH113
        raise FormatError(f"Cannot read {source}: it is not a file.")
    return read_text(source, most_megabytes=MAX_MEGABYTES)


def _usual(word: str) -> str:
    plain = "".join(word.lower().split())
    return _USUAL_NAME.get(plain, plain)


def _usual_keys(table: object) -> Any:
    if not isinstance(table, Mapping):
        return table
    renamed = {_usual(str(key)): value for key, value in table.items()}
    if len(renamed) < len(table):
        raise FormatError(f"Two of these keys mean the same: {', '.join(map(str, table))}.")
    return renamed


def _from_dict(data: Mapping[str, Any]) -> Map:
    labelled = {"format": MAP_FORMAT, "version": MAP_VERSION} | _usual_keys(data)
    check_format(labelled, MAP_FORMAT, MAP_VERSION)
    stored = checks.parse(_StoredMap, labelled, "map key", FormatError)
    hexes = _read_grid(stored.grid)
    terrains = {each.cell: each.terrain for each in hexes}

    robber = _find(stored.robber, terrains, "The robber")
    if terrains[robber] != "desert":
        raise _fault(robber, f"the robber must start on a desert, and this is {terrains[robber]}.")

    harbours: dict[tuple[Cell, int], Harbour] = {}
    for number, typed in enumerate(stored.harbours, 1):
        harbour = _read_harbour(typed, terrains, f"Harbour {number}")
        if harbours.setdefault(harbour[:2], harbour) is not harbour:
            raise _fault(
                harbour.cell, f"its {DIRECTIONS[harbour.direction]} side has two harbours."
            )
    return Map(stored.name, hexes, robber, tuple(sorted(harbours.values())))


def _fault(cell: Cell, cause: str) -> FormatError:
    return FormatError(f"Row {cell.row + 1}, column {cell.letters} (hex {cell.name}): {cause}")


def _words(row: str) -> list[str]:
    typed = row.partition("#")[0].strip()
    # Between commas, as a spreadsheet writes a row, an empty cell keeps its place.
    cells = [" ".join(cell.split()) or OFF_BOARD for cell in re.split("[,;]", typed)]
    spaced = " ".join(cells) if typed else ""
    return _BEFORE_NUMBER.sub(":", spaced).split()


def _read_grid(grid: str) -> tuple[Hex, ...]:
    rows = [words for line in grid.splitlines() if (words := _words(line))]
    if len(rows) > MAX_ROWS or any(len(row) > MAX_COLUMNS for row in rows):
        raise FormatError(f"The grid is too large: the limit is {MAX_ROWS} by {MAX_COLUMNS}.")
    hexes = tuple(
        _read_hex(Cell(row, column), word)
        for row, words in enumerate(rows)
        for column, word in enumerate(words)
        if word != OFF_BOARD
    )
    if not hexes:
        raise FormatError("The grid has no hexes.")
    if len(hexes) > MAX_HEXES:
        raise FormatError(f"The map has {len(hexes)} hexes, and the limit is {MAX_HEXES}.")
    return hexes


def _read_hex(cell: Cell, word: str) -> Hex:
    name, colon, number = word.partition(":")
    terrain = _usual(name)
    if terrain not in TERRAINS:
        raise _fault(cell, unknown("terrain", name[:40], TERRAINS))
    if terrain not in KIND_NAMES:
        if colon:
            raise _fault(cell, f"{terrain} takes no number.")
        return Hex(cell, terrain, 0)
    if not number:
        raise _fault(cell, f"{terrain} needs a number, as in {terrain}:8.")
    if not re.fullmatch(r"0?[2-689]|1[012]", number):
        raise _fault(cell, f"a number is from 2 to 12 and never 7, not {number[:40]!r}.")
    return Hex(cell, terrain, int(number))


def _find(name: str, terrains: dict[Cell, str], who: str) -> Cell:
    cell = Cell.named(name)
    if cell is None:
        raise FormatError(f'{who} needs a hex such as "G3", not {name[:40]!r}.')
    if cell not in terrains:
        raise _fault(cell, f"{who.lower()} is off the board.")
    return cell


def _read_harbour(typed: object, terrains: dict[Cell, str], who: str) -> Harbour:
    stored = checks.parse(_StoredHarbour, _usual_keys(typed), f"{who.lower()} key", FormatError)
    cell = _find(stored.hex, terrains, who)
    side, trade = _usual(stored.side).upper(), _usual(stored.trade)
    if _usual(kind := trade.removeprefix("2:1").removesuffix("2:1")) in KIND_NAMES:
        trade = _usual(kind)
    if side not in DIRECTIONS:
        raise _fault(cell, unknown("harbour side", stored.side, DIRECTIONS))
    if trade not in TRADES:
        raise _fault(cell, unknown("harbour trade", stored.trade, TRADES))
    if terrains[cell] not in LAND:
        raise _fault(cell, f"a harbour belongs to a land hex, and this is {terrains[cell]}.")
    direction = DIRECTIONS.index(side)
    facing = terrains.get(cell.neighbour(direction), "the edge of the board")
    if facing not in WATER:
        facing = f"land ({facing})" if facing in LAND else facing
        raise _fault(cell, f"the harbour on its {side} side faces {facing}. It must face water.")
    return Harbour(cell, direction, trade)
