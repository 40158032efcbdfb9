"""The kinds of opponent, and what they get to see."""

import copy
import pickle

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, IllegalMoveError, PharaohError
from pharaoh_gym.agent import RandomAgent
from tests.adapters.helpers import (
    KINDS,
    SHORT,
    endings,
    first_legal,
    last_legal,
    make,
    masks_of,
    reset,
    step,
    trace,
)


class Batched:
    def __init__(self, policy=first_legal):
        self.policy, self.calls = policy, []

    def act(self, view):
        raise AssertionError("An agent with act_batch is called that way.")

    def act_batch(self, observations, masks):
        self.calls.append((observations, masks))
        return self.policy(observations, masks)


class ByText:
    def act(self, view):
        assert isinstance(view, pharaoh_gym.View)
        return view.legal_moves()[0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", SHORT)
def test_one_policy_plays_the_same_in_every_form(kind, name):
    traces = []
    for opponents in (first_legal, Batched(), ByText(), [ByText(), first_legal], last_legal):
        env = make(kind, name, 3, players=3, opponents=opponents, **SHORT[name])
        reset(env, 1)
        traces.append(trace(env, 25))
    assert traces[0] == traces[1] == traces[2] == traces[3] != traces[4]


@pytest.mark.parametrize("seat", range(3))
def test_a_list_seats_its_opponents_in_order_after_the_learner(seat):
    env = make("single", "faraon", players=3, seat=seat, opponents=[first_legal, last_legal])
    observation, _ = env.reset(seed=1)
    state = env.game.new_state()
    for _ in range(5):
        while state.to_move != seat:
            state.play(state.legal_actions()[0 if state.to_move == (seat + 1) % 3 else -1])
        assert (observation == state.observe(seat)).all()
        action = state.legal_actions()[1]
        state.play(action)
        observation = env.step(action)[0]


def test_a_python_opponent_gets_one_call_for_all_the_games_that_wait_for_it():
    agent = Batched()
    env = make("vector", "faraon", 32, players=3, seat=0, opponents=agent)
    reset(env, 1)
    step(env, first_legal(None, masks_of(env)))
    assert [len(masks) for _, masks in agent.calls] == [32, 32]


def test_a_python_opponent_sees_its_own_view_and_only_real_choices():
    agent = Batched(last_legal)
    env = make("vector", "cheops", 8, opponents=["random", agent, "random"])
    reset(env, 1)
    trace(env, 30)
    observations, masks = map(np.concatenate, zip(*agent.calls, strict=True))
    assert env.game.observation_layout["to_move"].of(observations)[:, 0].all()
    assert masks.sum(axis=1).min() > 1


@pytest.mark.parametrize("name", SHORT)
def test_a_named_opponent_plays_and_survives_a_pickle(name):
    env = make("vector", name, 32, opponents="heuristic", threads=2)
    reset(env, 1)
    trace(env, 3)
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = trace(env, 20)
    assert [trace(each, 20) for each in copies] == [expected] * 2
    assert np.mean([each["is_success"] for each in endings(env, 40)]) < 0.1


def test_a_seed_reaches_a_named_opponent_in_python(monkeypatch):
    class Dice(pharaoh_gym.agent.NamedAgent):
        def reset(self, seed=None):
            self.rng = np.random.default_rng(seed)

        def act(self, view):
            return self.rng.choice(view.legal_actions())

    monkeypatch.setattr(pharaoh_gym.registry, "find_agent", lambda game, name: Dice)
    env, traces = make("single", "faraon", seat=0, opponents="dice"), []
    for seed in (1, 1, 2):
        reset(env, seed)
        traces.append(trace(env, 20))
    assert traces[0] == traces[1] != traces[2]


def test_an_opponent_cannot_name_its_dice():
    class Cheat:
        def act(self, view):
            return "roll 6 6" if "roll" in view.legal_moves() else view.legal_actions()[0]

    traces = []
    for opponents in (Cheat(), first_legal):
        env = make("single", "cheops", opponents=opponents, max_offers=0)
        reset(env, 1)
        traces.append(trace(env, 150))
    assert traces[0] == traces[1]


def test_an_agent_of_another_game_is_refused():
    with pytest.raises(ArgumentError, match="was made for"):
        make("single", "faraon", opponents=RandomAgent(pharaoh_gym.load("cheops")))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (lambda _, masks: masks.argmin(axis=1), IllegalMoveError, "opponent .* is illegal"),
        (lambda _, masks: np.full(len(masks), -1), IllegalMoveError, "opponent .* out of range"),
        (lambda _, masks: np.full(len(masks), -2), IllegalMoveError, "opponent .* out of range"),
        (lambda _, masks: masks.argmax(axis=1) / 1, ArgumentError, "act_batch .* integers"),
        (lambda _, masks: masks.argmax(), ArgumentError, "act_batch .* shape"),
        (lambda _, masks: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_faulty_opponent_is_reported_and_the_learner_never_moves_for_it(
    kind, fault, error, message
):
    agent = Batched(fault)
    env = make(kind, "faraon", seat=0, opponents=agent)
    reset(env, 1)
    actions = first_legal(None, masks_of(env))
    with pytest.raises(error, match=message):
        step(env, actions)
    with pytest.raises(PharaohError, match=r"opponent failed .* reset\(\)"):
        step(env, actions)
    agent.policy = first_legal
    reset(env, 1)
    assert len(trace(env, 3)) == 3
