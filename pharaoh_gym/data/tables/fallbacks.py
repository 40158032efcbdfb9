"""The column `fallback`, which marks the random moves that were played for an agent."""

import json
from typing import Any

import numpy as np
import pyarrow as pa

from pharaoh_gym.engine import MAX_SEATS

_MOST_PLIES = 2**31


class Fallbacks:
    """What the notes in a table of games say of fallbacks."""

    def __init__(self, games: pa.Table) -> None:
        self._first = games["game"][0].as_py()
        self._is_unknown = np.zeros((len(games), MAX_SEATS), np.bool_)
        marked: list[int] = []
        for row, notes in enumerate(map(json.loads, games["notes"].to_pylist())):
            plies = [ply for ply in _listed(notes.get("fallbacks")) if type(ply) is int]
            marked += [row * _MOST_PLIES + ply for ply in plies if 0 <= ply < _MOST_PLIES]
            if not plies:
                self._is_unknown[row, _seats_with_unmarked_fallbacks(notes)] = True
        self._marked = np.array(marked, np.int64)

    def column(self, games: Any, plies: Any, seats: Any) -> pa.Array:
        """For each move, by its columns `game`, `ply` and `seat`: whether it was one, or null."""
        rows = np.asarray(games) - self._first
        is_marked = np.isin(rows * _MOST_PLIES + np.asarray(plies), self._marked)
        return pa.array(is_marked, mask=self._is_unknown[rows, np.asarray(seats)])


def _seats_with_unmarked_fallbacks(notes: dict[str, Any]) -> list[int]:
    """Version 0.1.0 only counted a seat's failures. Each was a fallback, or the game's forfeit."""
    forfeit = notes.get("forfeit")
    forfeiter = forfeit.get("seat") if isinstance(forfeit, dict) else None
    return [
        seat
        for seat, counted in enumerate(_listed(notes.get("counters"))[:MAX_SEATS])
        if isinstance(counted, dict) and counted.get("failures", 0) not in (0, seat == forfeiter)
    ]


def _listed(note: Any) -> list[Any]:
    return note if isinstance(note, list) else []
