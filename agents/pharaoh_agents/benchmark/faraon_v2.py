"""The matchups and the ladder of `faraon-v2`. They are frozen: any change makes `faraon-v3`."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Track
from pharaoh_agents.benchmark.ladder import Ladder, Rung
from pharaoh_agents.faraon.labelled import labelled_positions

_NAME = "faraon-v2"
_PLIES_LEFT = 100
"""Three times the longest forced win. Once a win is thrown away, careful players never finish."""

HEURISTIC = Opponent("heuristic", "heuristic-v1", is_held_out=False)
PPO_3 = Opponent("ppo-v3", "ppo-v3", is_held_out=False)
PPO_1 = Opponent("ppo-v1", "ppo-v1", is_held_out=False)
PPO_2 = Opponent("ppo-v2", "ppo-v2", is_held_out=True)
SEARCH = Opponent("search", "search-v1:nodes=2000", is_held_out=True)

_CROWD = (HEURISTIC, PPO_3, PPO_2, SEARCH)

_RUNGS = (
    Rung("random-v1"),
    *(Rung("weighted-v1", noise) for noise in (0.93, 0.82, 0.6, 0.0)),
    *(Rung("heuristic-v1", noise) for noise in (0.55, 0.35, 0.18, 0.0)),
    *(Rung("ppo-v3", noise) for noise in (0.1, 0.03, 0.0)),
)


@functools.cache
def _won_positions() -> list[dict[str, Any]]:
    labelled = labelled_positions(_NAME)
    batch, plies = labelled.new_batch(), labelled.game.options["max_plies"] - _PLIES_LEFT
    won = np.flatnonzero(labelled.action_values.max(axis=1) > 0).tolist()
    return [batch[index].to_dict() | {"plies": plies} for index in won]


BENCHMARK = Benchmark(
    name=_NAME,
    game="faraon",
    tracks=(
        Track("won", {"players": 2}, (*_CROWD, PPO_1), openings=lambda _table: _won_positions()),
        Track("3-players", {"players": 3, "max_plies": 300}, _CROWD, (HEURISTIC, PPO_2)),
        Track("4-players", {"players": 4, "max_plies": 300}, _CROWD, (HEURISTIC, PPO_2, SEARCH)),
    ),
    games=144,
    quick_games=12,
    positions=2000,
    quick_positions=400,
    ladder=Ladder(
        _RUNGS, Path(__file__).with_name("faraon_v2_ladder.json"), deals=100, quick_deals=8
    ),
    exploit_openings=_won_positions,
    # Careful players block each other for ever. As a loss, that would rank the careless higher.
    unwon="split",
)
