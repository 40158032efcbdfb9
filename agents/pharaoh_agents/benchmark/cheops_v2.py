"""The matchups and the ladder of `cheops-v2`. They are frozen: any change makes `cheops-v3`."""

from pathlib import Path

from pharaoh_agents.benchmark.cheops_v1 import OUTSIDER, PPO_2
from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Track
from pharaoh_agents.benchmark.ladder import Ladder, Rung

HEURISTIC = Opponent("heuristic", "heuristic-v2", is_held_out=False)
PPO_3 = Opponent("ppo-v3", "ppo-v3", is_held_out=False)
PYRAMID = Opponent("pyramid", "heuristic-v2:style=pyramid", is_held_out=True)
SEARCH = Opponent("search", "search-v2:nodes=100,rounds=1", is_held_out=True)

# The older networks cannot read a counter-offer.
_BARGAINERS = (HEURISTIC, PPO_3, PYRAMID, SEARCH)
_ALL = (*_BARGAINERS, OUTSIDER)
_MIXED = (HEURISTIC, SEARCH, OUTSIDER)
_ELSEWHERE = (HEURISTIC, PPO_3, OUTSIDER)

_RUNGS = (
    Rung("random-v1"),
    Rung("weighted-v2", 0.5),
    Rung("weighted-v2"),
    *(Rung("heuristic-v2", percent / 100) for percent in (80, 70, 60, 50, 40, 30, 20, 10, 0)),
    Rung("ppo-v3"),
)

BENCHMARK = Benchmark(
    name="cheops-v2",
    game="cheops",
    tracks=(
        Track("default", {"players": 4}, (*_ALL, PPO_2), _MIXED),
        Track("no-trade", {"players": 4, "max_offers": 0}, _ALL, _MIXED),
        Track("counter-offers", {"players": 4, "counter_offers": True}, _BARGAINERS),
        Track("3-players", {"players": 3}, _ALL, _MIXED[1:]),
        Track("2-players", {"players": 2}, _ALL),
        Track("shuffled", {"players": 4, "shuffle": True}, _ELSEWHERE, _MIXED),
        Track("fayum", {"players": 4, "map": "fayum"}, _ELSEWHERE),
        Track("thebes", {"players": 4, "map": "thebes"}, _ELSEWHERE),
    ),
    games=144,
    quick_games=12,
    ladder=Ladder(
        _RUNGS, Path(__file__).with_name("cheops_v2_ladder.json"), deals=50, quick_deals=4
    ),
)
