"""From a NumPy position to plain data."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from cheops_env.board import Board
from cheops_env.components import CARD_NAMES, KIND_NAMES, RESOURCES, Item
from cheops_env.options import HexOptions
from cheops_env.positions.offers import BARGAINING
from cheops_env.ruleset import Ruleset
from cheops_env.state import GIVE, NOWHERE, WANT, Answer, Phase
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.native import bits

_SCENARIO_KEYS = {
    *("blessed", "black_blocks", "ship_moved", "placed_ships", "lifted"),
    *("ships", "blocks"),
}


def _named(counts: Any, names: Iterable[str]) -> dict[str, int]:
    return {name: int(count) for name, count in zip(names, counts, strict=False) if count}


def _seat(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def write_position(record: Any, board: Board, options: HexOptions) -> dict[str, Any]:
    """Write a position as plain data, which `read_position` takes.

    Args:
        record: The game's NumPy record.
        board: That game's own board.
        options: Its options.

    Returns:
        The keys of `StoredPosition`, but for those of rules that this game lacks.
    """
    sides, placed = board.side_corners, record["placed_ships"][: record["placed_count"]]
    rules = options.rules
    written: dict[str, Any] = {
        "phase": Phase(record["phase"]).name.lower(),
        **{key: int(record[key]) for key in ("active", "to_move", "turns")},
        "players": [_write_player(record, board, rules, seat) for seat in range(options.players)],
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
    }
    if rules.points.longest_road or not rules.has_scenario:
        written["longest_road"] = _seat(record["longest_road"])
    if options.counter_offers:
        offers = [_write_offer(each, record["active"]) for each in record["offers"]]
        earlier = offers[: record["offers_made"]]
        written["offer"]["counters"] = (
            earlier.pop()["counters"] if record["phase"] in BARGAINING else {}
        )
        written["earlier_offers"] = earlier
    if options.shuffle:
        written["map"] = board.map.to_dict()
    return _in_play(written, rules)


def _in_play(written: dict[str, Any], rules: Ruleset) -> dict[str, Any]:
    return {key: v for key, v in written.items() if rules.has_scenario or key not in _SCENARIO_KEYS}


def _write_offer(logged: Any, active: int) -> dict[str, Any]:
    def terms(seat: int) -> dict[str, Any]:
        give, want = ((sign * logged["gains"][seat]).clip(0) for sign in (-1, 1))
        return {"give": _named(give, KIND_NAMES), "want": _named(want, KIND_NAMES)}

    accepted, countered = (
        np.flatnonzero(logged["answers"] == answer).tolist()
        for answer in (Answer.ACCEPT, Answer.COUNTER)
    )
    return {
        **terms(active),
        "accepted": accepted,
        "counters": {str(seat): terms(seat) for seat in countered},
        "partner": int(logged["partners"].argmax()) if logged["partners"].any() else None,
    }


def _write_player(record: Any, board: Board, rules: Ruleset, seat: int) -> dict[str, Any]:
    buildings, pieces = record["buildings"][seat], record["pieces"][seat]
    written = {
        "hand": _named(record["hands"][seat], KIND_NAMES),
        "known": _named(record["known"][seat], KIND_NAMES[:RESOURCES]),
        "cards": _named(record["cards"][seat], CARD_NAMES),
        "new_cards": _named(record["new_cards"], CARD_NAMES) if seat == record["active"] else {},
        "settlements": bits.unpack(buildings & ~record["cities"]),
        "cities": bits.unpack(buildings & record["cities"]),
        "roads": board.side_corners[bits.unpack(pieces & ~record["ships"])].tolist(),
        "ships": board.side_corners[bits.unpack(pieces & record["ships"])].tolist(),
        "blocks": rules.supply[Item.BLOCK] - int(record["supply"][seat, Item.BLOCK]),
        "knights": int(record["knights"][seat]),
        "discards": int(record["discards"][seat]),
    }
    rows = enumerate(record["glimpsed"][seat])
    if glimpsed := {str(other): _named(row, KIND_NAMES) for other, row in rows if row.any()}:
        written["glimpsed"] = glimpsed
    return _in_play(written, rules)
