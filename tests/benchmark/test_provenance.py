import dataclasses

import pytest

import pharaoh_gym
from pharaoh_agents.benchmark import Opponent, Track
from pharaoh_agents.benchmark.provenance import is_copy, provenance_of
from pharaoh_agents.networks.weights import SHIPPED
from tests.benchmark.helpers import SMALL, run

GAME = pharaoh_gym.load("faraon", max_plies=4)
OPPONENTS = [
    Opponent("small", "search-v1:nodes=10", is_held_out=False),
    Opponent("search", "search-v1:nodes=50", is_held_out=True),
    Opponent("network", "ppo-v1", is_held_out=True),
]
FROZEN = dataclasses.replace(SMALL, tracks=[Track("a", {"players": 2, "max_plies": 4}, OPPONENTS)])


def trained(**recipe):
    """Weights that say that this recipe made them."""
    weights = pharaoh_gym.load_agent("ppo-v2", GAME).weights
    about = {"recipe": {"game": "faraon"} | recipe, "steps": 5, "seconds": 120}
    return pharaoh_gym.load_agent("ppo-v2", GAME, weights=dataclasses.replace(weights, about=about))


@pytest.mark.parametrize(
    ("recipe", "still_held_out"),
    [
        ({"tables": [{"opponents": "search:nodes=10"}], "teacher": "search"}, [True, True]),
        ({"tables": [{"opponents": {"self": 1, "search:nodes=11": 1}}]}, [False, True]),
        ({"teacher": "search", "imitation_steps": 1}, [False, True]),
        ({"start": "ppo-v1"}, [True, False]),
        ({"start": str(SHIPPED / "faraon.safetensors")}, [True, False]),
        ({"start": "ppo-v2", "tables": [{"opponents": ["gone.safetensors"]}]}, [True, True]),
    ],
)
def test_an_opponent_that_the_agent_met_or_started_from_is_not_held_out(recipe, still_held_out):
    card = run(trained(**recipe), FROZEN, quick=True)
    assert [table.held_out for table in card.tables] == [False, *still_held_out]
    assert card.held_out.tables == sum(still_held_out)


@pytest.mark.parametrize(("agent", "own"), [("ppo-v1", 2), ("search:nodes=50", 1)])
def test_no_agent_is_held_out_from_itself(agent, own):
    assert not run(agent, FROZEN, quick=True).tables[own].held_out


def test_a_scorecard_says_where_the_weights_come_from():
    agent = trained(start="ppo-v1", tables=[{"opponents": ["weighted", "self"]}])
    card = run(agent, FROZEN, quick=True, opponents="small")
    found = card.provenance
    assert (found.steps, found.seconds, found.started_from) == (5, 120, ["ppo-v1"])
    assert found.opponents == ["self", "weighted"]
    assert "5 training steps; 2 CPU-minutes" in str(card)
    same, other, none = (
        provenance_of(pharaoh_gym.load_agent(name, GAME)) for name in ("ppo-v2", "ppo-v1", "random")
    )
    assert found.weights_sha256 == same.weights_sha256 != other.weights_sha256
    assert none is None


@pytest.mark.parametrize("version", [2, 3])
def test_a_shipped_network_is_itself_when_it_comes_from_a_file(version):
    game, path = pharaoh_gym.load("faraon"), SHIPPED / f"faraon-v{version}.safetensors"
    rivals = "ppo-v2", "ppo-v3", f"ppo-v{version}:temperature=1"
    agent, *rivals = (pharaoh_gym.load_agent(each, game) for each in (path, *rivals))
    found = [is_copy(agent, each) for each in rivals]
    assert found == [version == 2, version == 3, False]
