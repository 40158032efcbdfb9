"""The PettingZoo environment."""

import copy
import pickle

import numpy as np
import pytest

import cheops_env
import faraon_env
from pharaoh_gym import ArgumentError, IllegalMoveError, PharaohError
from tests.adapters.helpers import SHORT, random_legal

both_games = pytest.mark.parametrize(
    "make",
    [
        lambda: faraon_env.env(players=3, **SHORT["faraon"]),
        lambda: cheops_env.env(players=3, **SHORT["cheops"]),
    ],
    ids=SHORT,
)


def play(env, limit=2**63):
    """What each `last` gave in random legal play."""
    rng, seen = np.random.default_rng(0), []
    for agent in env.agent_iter(limit):
        observed, reward, terminated, truncated, info = env.last()
        seen.append((agent, observed["observation"].tobytes(), reward, terminated, truncated, info))
        env.step(None if terminated or truncated else random_legal(observed["action_mask"], rng))
    return seen


@both_games
@pytest.mark.parametrize("seed", range(3))
def test_it_plays_the_game_of_its_seed_and_pays_each_seat_once(make, seed):
    env = make()
    env.reset(seed=seed, options={"unknown": 1})
    seen = play(env)
    state = env.game.new_state(seed)
    for (agent, observation, *rest), move in zip(seen, env.game_state.history, strict=False):
        assert agent == f"player_{state.to_move}"
        assert observation == state.observe(state.to_move).tobytes()
        assert rest == [0, False, False, {}]
        assert state.play(state.action(move)) == move
    paid = {agent: rest for agent, _, *rest in seen[len(state.history) :]}
    assert paid == {
        f"player_{seat}": [reward, not state.truncated, state.truncated, {"scores": state.scores}]
        for seat, reward in enumerate(state.rewards)
    }
    assert env.agents == []


def test_a_cut_off_truncates_every_agent():
    env = faraon_env.env(max_plies=3)
    env.reset()
    assert [each[2:5] for each in play(env)[3:]] == [(0, False, True)] * 2


def test_a_seed_fixes_the_games_after_it_and_they_differ():
    env, runs = cheops_env.env(**SHORT["cheops"]), []
    for seed in (5, None, 5, None):
        env.reset(seed=seed)
        runs.append(play(env, 100))
    assert runs[0] == runs[2] != runs[1] == runs[3]


def test_only_the_agent_to_move_has_a_mask_and_state_is_from_seat_0():
    env = cheops_env.env()
    env.reset(seed=1)
    play(env, 3)
    for seat, agent in enumerate(env.agents):
        observed = env.observe(agent)
        assert observed in env.observation_space(agent)
        assert observed["action_mask"].any() == (agent == env.agent_selection == "player_1")
        assert (observed["observation"] == env.game_state.observe(seat)).all()
    assert (env.state() == env.game_state.full_observation(0)).all()
    assert env.state() in env.state_space


@both_games
def test_a_copy_or_a_pickle_continues_identically_into_the_next_game(make):
    env, futures = make(), []
    env.reset()
    play(env, 6)
    for each in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env):
        first = play(each)
        each.reset()
        futures.append((first, play(each)))
    assert futures[0] == futures[1] == futures[2]


@pytest.mark.parametrize("action", ["pass", "mvoe 0 13", -1, 10**6, 1.0, None])
def test_a_wrong_move_raises_and_changes_nothing(action):
    env = faraon_env.env()
    env.reset()
    with pytest.raises(IllegalMoveError):
        env.step(action)
    env.step("move 0 13")
    assert (env.game_state.history, env.agent_selection) == (["move 0 13"], "player_1")


def test_calls_out_of_order_are_errors():
    env = faraon_env.env(max_plies=1)
    early = [env.last, env.state, env.render, lambda: env.step(0), lambda: env.observe("player_0")]
    for call in [*early, lambda: list(env.agent_iter())]:
        with pytest.raises(PharaohError, match=r"Call reset\(\) first"):
            call()
    env.reset()
    with pytest.raises(PharaohError, match=r"must call step\(\)"):
        list(env.agent_iter())
    env.step("move 0 13")
    with pytest.raises(IllegalMoveError, match="step with None"):
        env.step(0)
    play(env)
    with pytest.raises(PharaohError, match="every agent has left"):
        env.step(None)


def test_a_wrong_name_is_an_error():
    with pytest.raises(ArgumentError, match="Did you mean 'players'"):
        faraon_env.env(player=3)
    with pytest.raises(ArgumentError, match="Unknown agent 'player_2'"):
        faraon_env.env().action_space("player_2")
