from pharaoh_agents import benchmark
from pharaoh_agents.benchmark import Benchmark, Opponent, Track

RANDOM = Opponent("random", "random-v1", is_held_out=False)
WEIGHTED = Opponent("weighted", "weighted-v1", is_held_out=True)
SMALL = Benchmark(
    name="small-v1",
    game="faraon",
    tracks=(
        Track(
            "default", {"players": 4, "stones": 3}, [RANDOM, WEIGHTED], (RANDOM, WEIGHTED, RANDOM)
        ),
        Track("pair", {"players": 2, "stones": 3}, [RANDOM, WEIGHTED]),
    ),
    games=24,
    quick_games=4,
)
QUIET = {"workers": 1, "progress": False}


def run(agent, frozen=SMALL, **options):
    return benchmark.run(frozen, agent, **QUIET | options)


def results(card):
    """All of a scorecard that must repeat: everything but the timing."""
    return card.model_dump(exclude={"seconds_per_decision"})
