"""The reward-shaping wrappers."""

import copy
import pickle

import numpy as np
import pytest

from pharaoh_gym import ArgumentError
from pharaoh_gym.shaping import ScoreLead, ShapeReward, VectorShapeReward
from tests.adapters.helpers import KINDS, SHORT, make, masks_of, random_legal, reset, step, trace

GAMMA = 0.9
VARIANTS = [*((kind, {}) for kind in KINDS), ("vector", {"autoreset_mode": "SameStep"})]


def shape(kind, env, *arguments, **settings):
    if kind == "sb3":
        return pytest.importorskip("pharaoh_gym.sb3").VecShapeReward(env, *arguments, **settings)
    return {"single": ShapeReward, "vector": VectorShapeReward}[kind](env, *arguments, **settings)


def crowding(observations):
    return observations.sum(axis=1) / 100


@pytest.mark.parametrize(("kind", "settings"), VARIANTS)
@pytest.mark.parametrize("max_turns", [1000, 8])
def test_an_episodes_bonuses_cancel_even_as_the_weight_changes(kind, settings, max_turns):
    plain = make(kind, "cheops", 1, max_turns=max_turns, **SHORT["cheops"], **settings)
    shaped = shape(kind, copy.deepcopy(plain), crowding, weight=2, gamma=GAMMA)
    reset(plain, 1)
    observations, rng = reset(shaped, 1), np.random.default_rng(0)
    for _ in range(3):
        start, bonuses, ended = shaped.weight * crowding(observations)[0], [], []
        while not ended:
            shaped.weight = rng.uniform(1, 2)
            actions = random_legal(masks_of(plain), rng)
            observations, rewards, ended = step(shaped, actions)
            bonuses.append(rewards[0] - step(plain, actions)[1][0])
        assert ended[0]["truncated"] == (max_turns == 8)
        last = ended[0].get("final_obs", ended[0]["last"])
        kept = shaped.weight * crowding(last[None])[0] * ended[0]["truncated"]
        total = np.polyval([-kept, *bonuses[::-1]], GAMMA)
        assert total == pytest.approx(-start, abs=1e-4)

        if kind == "vector" and not settings:
            step(plain, actions)
            observations, rewards, _ = step(shaped, actions)
            assert rewards == 0


def test_the_default_potential_is_the_lead_in_points():
    env = make("single", "cheops", players=3)
    observation = np.zeros((1, env.game.observation_layout.size), np.uint8)
    env.game.observation_layout["scores"].of(observation)[0] = [3, 4, 8, 0]
    assert ScoreLead(env.game)(observation) == -3


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_or_a_pickle_continues_identically(kind):
    env = shape(kind, make(kind, "cheops", **SHORT["cheops"]))
    reset(env, 1)
    trace(env, 5)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = trace(env, 50)
    assert any(any(rewards) for _, rewards in expected)
    assert [trace(each, 50) for each in copies] == [expected] * 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"potential": None}, "no running scores"),
        ({"potential": 1}, "function of observations"),
        ({"potential": lambda rows: 1}, "one number a game"),
        ({"potential": lambda rows: np.full(len(rows), np.nan)}, "finite"),
        ({"weight": float("inf")}, "weight must be"),
        ({"gamma": 1.5}, "gamma must be"),
    ],
)
def test_a_wrong_setting_is_named(kind, settings, message):
    with pytest.raises(ArgumentError, match=message):
        reset(shape(kind, make(kind, "faraon"), **{"potential": crowding, **settings}), 1)


@pytest.mark.parametrize(
    ("wrapper", "kind"), [("single", "vector"), ("vector", "sb3"), ("sb3", "single")]
)
def test_the_wrong_wrapper_names_the_right_one(wrapper, kind):
    with pytest.raises(ArgumentError, match="VectorShapeReward for a vector"):
        shape(wrapper, make(kind, "cheops"))


def test_a_vector_of_gymnasiums_own_needs_its_potential_given():
    with pytest.raises(ArgumentError, match=r"ScoreLead\(game\)"):
        VectorShapeReward(make("vector", "cheops", vectorization_mode="sync"))
