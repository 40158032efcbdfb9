"""The libraries' own checks, and the names that the environments are registered under."""

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import cheops_env
import faraon_env
import pharaoh_gym

PACKAGES = {"faraon": faraon_env, "cheops": cheops_env}
GAMES = [
    ("faraon", {}),
    ("faraon", {"players": 4, "max_plies": 30}),
    ("cheops", {"target": 5}),
    ("cheops", {"players": 2, "max_turns": 12}),
]


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_pettingzoo_accepts_it(name, options):
    api_test(PACKAGES[name].env(**options), num_cycles=150)
    seed_test(lambda: PACKAGES[name].raw_env(**options), num_cycles=100)


@pytest.mark.filterwarnings("ignore:An illegal action")
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_gymnasium_accepts_it(name, options):
    env = gymnasium.make(f"{name}_env:{name.title()}-v0", **options)
    check_env(env, skip_render_check=True)


@pytest.mark.filterwarnings("ignore:An illegal action")
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_stable_baselines_accepts_it(name, options):
    checker = pytest.importorskip("stable_baselines3.common.env_checker")
    checker.check_env(gymnasium.make(f"{name.title()}-v0", **options))


@pytest.mark.parametrize("name", PACKAGES)
def test_the_registered_names_carry_the_games_version(name):
    game = pharaoh_gym.load(name, players=3)
    single = gymnasium.make(f"{name.title()}-v{game.version}", players=3)
    vector = gymnasium.make_vec(f"{name.title()}-v{game.version}", 2, players=3)
    cycle = pettingzoo.make("aec", f"pharaoh/{name}-v{game.version}", players=3)
    assert single.game == vector.game == cycle.game == game
    assert single.unwrapped is single
    assert not isinstance(vector, gymnasium.vector.SyncVectorEnv)
