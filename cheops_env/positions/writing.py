"""From a NumPy position to plain data."""

from collections.abc import Iterable
from typing import Any

from cheops_env.board import Board
from cheops_env.components import CARD_NAMES, KIND_NAMES, RESOURCES, SUPPLY, Item
from cheops_env.options import Options
from cheops_env.state import GIVE, NOWHERE, WANT, Phase
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.native import bits


def _named(counts: Any, names: Iterable[str]) -> dict[str, int]:
    return {name: int(count) for name, count in zip(names, counts, strict=False) if count}


def _seat(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def write_position(record: Any, board: Board, options: Options) -> dict[str, Any]:
    """Write a position as plain data, which `read_position` takes.

    Args:
        record: The game's NumPy record.
        board: That game's own board.
        options: Its options.

    Returns:
        The keys of `StoredPosition`, with `map` only under `shuffle`.
    """
    sides, placed = board.side_corners, record["placed_ships"][: record["placed_count"]]
    return {
        "phase": Phase(record["phase"]).name.lower(),
        **{key: int(record[key]) for key in ("active", "to_move", "turns")},
        "players": [_write_player(record, board, seat) for seat in range(options.players)],
        "robber": board.hex_names[record["robber"]],
        "deck": _named(record["deck"], CARD_NAMES),
        "army": _seat(record["army"]),
        "blessed": _seat(record["blessed"]),
        "dice": record["dice"].tolist() if record["dice"].any() else None,
        **{key: int(record[key]) for key in ("black_blocks", "remaining", "offers_made")},
        **{key: bool(record[key]) for key in ("rolled", "card_played", "ship_moved")},
        "offer": {
            "give": _named(record["offer"][GIVE], KIND_NAMES),
            "want": _named(record["offer"][WANT], KIND_NAMES),
            "accepted": bits.unpack(record["accepted"]),
        },
        "placed_ships": sides[placed].tolist(),
        "lifted": None if record["lifted"] == NOWHERE else sides[record["lifted"]].tolist(),
        **({"map": board.map.to_dict()} if options.shuffle else {}),
    }


def _write_player(record: Any, board: Board, seat: int) -> dict[str, Any]:
    buildings, pieces = record["buildings"][seat], record["pieces"][seat]
    return {
        "hand": _named(record["hands"][seat], KIND_NAMES),
        "known": _named(record["known"][seat], KIND_NAMES[:RESOURCES]),
        "cards": _named(record["cards"][seat], CARD_NAMES),
        "new_cards": _named(record["new_cards"], CARD_NAMES) if seat == record["active"] else {},
        "settlements": bits.unpack(buildings & ~record["cities"]),
        "cities": bits.unpack(buildings & record["cities"]),
        "roads": board.side_corners[bits.unpack(pieces & ~record["ships"])].tolist(),
        "ships": board.side_corners[bits.unpack(pieces & record["ships"])].tolist(),
        "blocks": SUPPLY[Item.BLOCK] - int(record["supply"][seat, Item.BLOCK]),
        "knights": int(record["knights"][seat]),
        "discards": int(record["discards"][seat]),
    }
