import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_gym.data.tables import Dataset
from tests.integrations.environments import run_with_ray


@pytest.mark.slow
def test_the_tables_from_ray_are_those_of_one_process(tmp_path):
    agents, game = ["weighted", "random"], pharaoh_gym.load("faraon", max_plies=50)
    command = "-m", "pharaoh_app", "collect", "faraon", *agents, "-o", "max_plies=50"
    run_with_ray(*command, "--games=500", "--ray", f"--out={tmp_path / 'ray'}")
    local = pharaoh_agents.collect(game, agents, tmp_path / "local", games=500, workers=1)
    on_ray = Dataset(tmp_path / "ray")
    assert (on_ray.games(), on_ray.moves()) == (local.games(), local.moves())
