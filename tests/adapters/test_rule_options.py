"""Catan, changed rules and counter-offers, in every environment."""

import numpy as np
import pettingzoo
import pytest

import catan_env  # noqa: F401
import pharaoh_gym
from tests.adapters.helpers import KINDS, make, masks_of, random_legal, reset, step

RULES = {"costs": {"road": {"wool": 1}}, "points": {"longest_road": 1}, "discard_limit": 9}
OPTIONS = RULES | {"players": 3, "counter_offers": True, "max_turns": 30}
on_both = pytest.mark.parametrize("name", ["catan", "cheops"])


@on_both
@pytest.mark.parametrize("kind", KINDS)
def test_a_learner_plays_by_the_rules_given_and_can_counter(kind, name):
    env = make(kind, name, on_illegal="raise", opponents="heuristic", **OPTIONS)
    game, space = env.game, getattr(env, "single_observation_space", env.observation_space)
    assert game == pharaoh_gym.load(name, **OPTIONS) != pharaoh_gym.load(name, players=3)
    reset(env, 1)
    rng, played, ended = np.random.default_rng(0), set(), []
    while len(ended) < 4:
        actions = random_legal(masks_of(env), rng)
        observations, _, endings = step(env, actions)
        assert all(row in space for row in observations)
        played |= set(actions.tolist())
        ended += endings
    assert game.action_layout["counter"].start in played


@on_both
def test_pettingzoo_asks_the_seat_that_counters(name):
    env = pettingzoo.make("aec", f"pharaoh/{name}-v0", **OPTIONS)
    assert env.game == pharaoh_gym.load(name, **OPTIONS)
    env.reset(seed=1)
    rng, countered = np.random.default_rng(0), 0
    for agent in env.agent_iter():
        seen, _, *flags, _ = env.last()
        assert seen in env.observation_space(agent)
        env.step(None if any(flags) else random_legal(seen["action_mask"], rng))
        if not env.game_state.is_over and env.game_state.history[-1] == "counter":
            assert env.agent_selection == agent
            countered += 1
    assert countered > 3
