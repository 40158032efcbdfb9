"""The matchups of `faraon-v1`. They are frozen: any change makes `faraon-v2`."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Table, Track
from pharaoh_agents.faraon.labelled import labelled_positions
from pharaoh_gym.files import read_json

_NAME = "faraon-v1"
_LEAST_PLIES_TO_WIN = 7
OPENINGS = Path(__file__).with_name("faraon_v1_openings.json")
"""By table, each deal's index among the labelled positions. `faraon_openings` chose them."""


@functools.cache
def _openings(table: Table) -> list[dict[str, Any]]:
    positions = labelled_positions(_NAME).new_batch()
    return [positions[index].to_dict() for index in read_json(OPENINGS)[table.name]]


def fitting_positions(track: str) -> list[int]:
    """The indices of the labelled positions that may be openings of a track."""
    labelled = labelled_positions(_NAME)
    values = labelled.action_values.max(axis=1)
    quickest_win = labelled.distances.min(axis=1, where=labelled.action_values > 0, initial=255)
    fitting = {"level": values == 0, "won": (values > 0) & (quickest_win >= _LEAST_PLIES_TO_WIN)}
    return np.flatnonzero(fitting[track]).tolist()


def _exploit_openings() -> list[dict[str, Any]]:
    """Each side has a win to convert, so a game that is cut off shows a fault and not care."""
    positions = labelled_positions(_NAME).new_batch()
    return [positions[index].to_dict() for index in fitting_positions("won")]


_RISK_TAKERS = (
    Opponent("weighted", "weighted-v1", is_held_out=False),
    Opponent("heuristic", "heuristic-v1", is_held_out=False),
)
# From a level position these seldom end a game, even against themselves.
_CAREFUL = (
    Opponent("ppo-v1", "ppo-v1", is_held_out=False),
    Opponent("ppo-search-v1", "ppo-search-v1:nodes=200", is_held_out=True),
    Opponent("small-search", "search-v1:nodes=1000", is_held_out=False),
    Opponent("search", "search-v1:nodes=5000", is_held_out=True),
)

BENCHMARK = Benchmark(
    name=_NAME,
    game="faraon",
    tracks=(
        Track("level", {"players": 2}, _RISK_TAKERS, openings=_openings),
        Track("won", {"players": 2}, _RISK_TAKERS + _CAREFUL, openings=_openings),
    ),
    games=400,
    quick_games=40,
    positions=4000,
    quick_positions=400,
    exploit_openings=_exploit_openings,
)
