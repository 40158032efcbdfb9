"""The matchups of `cheops-v1`. They are frozen: any change makes `cheops-v2`."""

from pharaoh_agents.benchmark.definition import Benchmark, Opponent, Track

HEURISTIC = Opponent("heuristic", "heuristic-v1", is_held_out=False)
ORE = Opponent("ore", "heuristic-v1:style=ore", is_held_out=False)
PPO_2 = Opponent("ppo-v2", "ppo-v2", is_held_out=False)
PYRAMID = Opponent("pyramid", "heuristic-v1:style=pyramid", is_held_out=True)
NO_TRADE = Opponent("no-trade", "heuristic-v1:style=no-trade", is_held_out=True)
SEARCH = Opponent("search", "search-v1:nodes=100,rounds=1", is_held_out=True)
PPO_1 = Opponent("ppo-v1", "ppo-v1", is_held_out=True)
OUTSIDER = Opponent("outsider", "outsider-v1", is_held_out=True)

_ALL = (HEURISTIC, ORE, PPO_2, PYRAMID, NO_TRADE, SEARCH, PPO_1, OUTSIDER)
_MIXED = (HEURISTIC, SEARCH, OUTSIDER)


def _without(opponent: Opponent) -> list[Opponent]:
    return [each for each in _ALL if each != opponent]


BENCHMARK = Benchmark(
    name="cheops-v1",
    game="cheops",
    tracks=(
        Track("default", {"players": 4}, _ALL, _MIXED),
        # Where nobody trades, the style that refuses to is the plain heuristic.
        Track("no-trade", {"players": 4, "max_offers": 0}, _without(NO_TRADE), _MIXED),
        Track("3-players", {"players": 3}, _ALL, _MIXED[1:]),
        Track("2-players", {"players": 2}, _ALL),
        # The first network knows only the fixed board.
        Track("shuffled", {"players": 4, "shuffle": True}, _without(PPO_1), _MIXED),
    ),
    games=144,
    quick_games=12,
)
