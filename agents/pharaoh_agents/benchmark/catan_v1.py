"""The matchups and the ladder of `catan-v1`. They are frozen: any change makes `catan-v2`."""

from pathlib import Path

from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Track
from pharaoh_agents.benchmark.ladder import Ladder, Rung

HEURISTIC = Opponent("heuristic", "heuristic-v2", is_held_out=False)
ORE = Opponent("ore", "heuristic-v2:style=ore", is_held_out=False)
PPO = Opponent("ppo-v3", "ppo-v3", is_held_out=False)
NO_TRADE = Opponent("no-trade", "heuristic-v2:style=no-trade", is_held_out=True)
SEARCH = Opponent("search", "search-v2:nodes=100,rounds=1", is_held_out=True)
OUTSIDER = Opponent("outsider", "outsider-v1", is_held_out=True)

_ALL = (HEURISTIC, ORE, PPO, NO_TRADE, SEARCH, OUTSIDER)
_MIXED = (HEURISTIC, SEARCH, OUTSIDER)
# Where nobody trades, the style that refuses to is the plain heuristic.
_WITHOUT_TRADE = tuple(each for each in _ALL if each != NO_TRADE)

_RUNGS = (
    Rung("random-v1"),
    Rung("weighted-v2"),
    *(Rung("heuristic-v2", noise) for noise in (0.8, 0.68, 0.55, 0.4, 0.25, 0.12, 0.0)),
    Rung("ppo-v3"),
)

BENCHMARK = Benchmark(
    name="catan-v1",
    game="catan",
    tracks=(
        Track("default", {"players": 4}, _ALL, _MIXED),
        Track("no-trade", {"players": 4, "max_offers": 0}, _WITHOUT_TRADE, _MIXED),
        Track("3-players", {"players": 3}, _ALL, _MIXED[1:]),
        Track("2-players", {"players": 2}, _ALL),
    ),
    games=144,
    quick_games=12,
    ladder=Ladder(
        _RUNGS, Path(__file__).with_name("catan_v1_ladder.json"), deals=100, quick_deals=8
    ),
)
