"""The board that a shuffled game was dealt (C37): from its position, and back into one."""

import dataclasses
import functools
from collections import Counter
from typing import Any

from cheops_env.board import Board, retile
from cheops_env.components import KIND_NAMES
from cheops_env.hexes import LAND, TERRAINS, TRADES, Map
from cheops_env.spacing import RED_NUMBERS, neighbours
from pharaoh_gym.errors import FormatError

_FIELDS = ("terrain", "numbers", "harbours")


def dealt_board(record: Any, source: Board, deserts_move: bool) -> Board:
    """Read the board out of a shuffled game.

    Args:
        record: The game's NumPy record.
        source: The board that it shuffled.
        deserts_move: Whether its deserts were dealt too (B3).

    Returns:
        The board that it was dealt.
    """
    return _dealt_board(source, deserts_move, *(record[name].tobytes() for name in _FIELDS))


@functools.lru_cache(maxsize=16)  # The drawings cache by the board's identity.
def _dealt_board(
    source: Board, deserts_move: bool, terrain: bytes, numbers: bytes, trades: bytes
) -> Board:
    tiles = {
        old.cell: old._replace(terrain=TERRAINS[kind], number=number)
        for old, kind, number in zip(source.hexes, terrain, numbers, strict=True)
    }
    deserts = [cell for cell, each in tiles.items() if each.terrain == "desert"]
    harbours = zip(source.map.harbours, trades, strict=True)
    dealt = dataclasses.replace(
        source.map,
        name=f"{source.map.name}, shuffled",
        hexes=tuple(tiles.get(old.cell, old) for old in source.map.hexes),
        robber=deserts[0] if deserts_move else source.map.robber,
        harbours=tuple(old._replace(trade=TRADES[trade]) for old, trade in harbours),
    )
    return retile(source, dealt)


def lay_out(record: Any, dealt: Map, source: Board, deserts_move: bool) -> None:
    """Put a board into a shuffled game, before anything is built.

    Args:
        record: The game's NumPy record, which is changed.
        dealt: The board to put there.
        source: The board that the game shuffles.
        deserts_move: Whether it deals the deserts too (B3).

    Raises:
        FormatError: If C37 could not deal that board.
    """
    if fault := _why_not_dealt(dealt, source, deserts_move):
        raise FormatError(
            f"This position's map is no shuffle of {source.map!r:.60}: {fault} (C37)."
        )
    board = retile(source, dealt)
    record["terrain"], record["numbers"] = board.hex_terrain, board.hex_number
    record["robber"] = board.robber_start
    record["harbours"] = [TRADES.index(harbour.trade) for harbour in dealt.harbours]


def _why_not_dealt(dealt: Map, source: Board, deserts_move: bool) -> str | None:
    for (what, found), expected in zip(
        _kept(dealt, deserts_move).items(), _kept(source.map, deserts_move).values(), strict=True
    ):
        if found != expected:
            return f"its {what} differ"
    reds = {
        place
        for place, each in enumerate(retile(source, dealt).hexes)
        if each.number in RED_NUMBERS
    }
    for place, beside in neighbours(source, deserts_move).items():
        if place in reds and beside & reds:
            first, second = source.hex_names[place], source.hex_names[min(beside & reds)]
            return f"the neighbours {first} and {second} both have a 6 or an 8"
    return None


def _kept(game_map: Map, deserts_move: bool) -> dict[str, object]:
    """All that a deal leaves as it is."""
    hexes, harbours = game_map.hexes, game_map.harbours
    moving = LAND if deserts_move else KIND_NAMES
    return {
        "outline, water, deserts or site": [
            (each.cell, each.terrain in moving or each.terrain) for each in hexes
        ],
        "robber's start and the map's": deserts_move or game_map.robber,
        "harbours' places": [(harbour.cell, harbour.direction) for harbour in harbours],
        "counts of each kind": Counter(each.terrain for each in hexes),
        "counts of each number": Counter(each.number for each in hexes),
        "counts of each harbour": Counter(harbour.trade for harbour in harbours),
    }
