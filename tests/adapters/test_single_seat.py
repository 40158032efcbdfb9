"""What holds in the Gymnasium environment, its vector form and the SB3 `VecEnv` alike."""

import copy
import pickle
import random
import warnings

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, IllegalMoveError, PharaohError
from tests.adapters.helpers import (
    KINDS,
    SHORT,
    endings,
    first_legal,
    make,
    masks_of,
    random_legal,
    reset,
    step,
    trace,
)

pytestmark = pytest.mark.parametrize("kind", KINDS)
both_games = pytest.mark.parametrize("name", SHORT)


def reward_from_scores(scores, seat):
    is_best = np.equal(scores, max(scores))
    if is_best.all():
        return 0
    return 1 / is_best.sum() if is_best[seat] else -1 / (~is_best).sum()


@both_games
@pytest.mark.parametrize("seat", [0, 1, 2, "random"])
def test_the_learner_gets_its_own_reward_in_every_seat(kind, name, seat):
    env = make(kind, name, 16, players=3, seat=seat, **SHORT[name])
    reset(env, 1)
    ended = [each for each in endings(env, 30) if not each["truncated"]]
    for each in ended:
        assert each["reward"] == pytest.approx(reward_from_scores(each["scores"], each["seat"]))
        assert each["is_success"] == (each["reward"] > 0)
    assert {each["seat"] for each in ended} == ({0, 1, 2} if seat == "random" else {seat})
    assert {each["is_success"] for each in ended} == {True, False}


def test_the_last_observation_is_the_learners_own(kind):
    env = make(kind, "cheops", 16, **SHORT["cheops"])
    reset(env, 1)
    for each in endings(env, 20):
        seen = env.game.observation_layout["scores"].of(each["last"]).astype(int) - 2
        assert seen.tolist() == np.roll(each["scores"], -each["seat"]).tolist()


def test_a_cut_off_is_a_truncation_that_pays_nothing(kind):
    env = make(kind, "faraon", max_plies=4, on_illegal="raise")
    reset(env, 1)
    assert {(bool(each["truncated"]), each["reward"]) for each in endings(env, 8)} == {(True, 0)}


@pytest.mark.parametrize("skip_forced", [True, False])
def test_forced_moves_reach_the_learner_only_when_asked_for(kind, skip_forced):
    env, rng, fewest = make(kind, "cheops", skip_forced=skip_forced), np.random.default_rng(0), 9
    observations = reset(env, 1)
    for _ in range(60):
        assert env.game.observation_layout["to_move"].of(observations)[:, 0].all()
        fewest = min(fewest, masks_of(env).sum(axis=1).min())
        observations = step(env, random_legal(masks_of(env), rng))[0]
    assert (fewest > 1) == skip_forced


@both_games
def test_a_seed_fixes_all_games_and_nothing_global_changes(kind, name):
    before = random.getstate(), np.random.get_state()[1].tobytes()  # noqa: NPY002
    env, traces = make(kind, name, **SHORT[name]), []
    for seed in (1, 1, 2, None):
        reset(env, seed)
        traces.append(trace(env, 80))
    assert traces[0] == traces[1] != traces[2] != traces[3]
    assert before == (random.getstate(), np.random.get_state()[1].tobytes())  # noqa: NPY002


@both_games
@pytest.mark.parametrize("opponents", ["random", first_legal])
def test_a_copy_or_a_pickle_continues_identically(kind, name, opponents):
    env = make(kind, name, opponents=opponents, **SHORT[name])
    reset(env, 1)
    trace(env, 10)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = trace(env, 100)
    assert [trace(each, 100) for each in copies] == [expected] * 2


def test_outputs_are_fresh(kind):
    env, twin = make(kind, "faraon"), make(kind, "faraon")
    reset(env, 1).fill(7)
    reset(twin, 1)
    kept = []
    for _ in range(4):
        masks_of(env).fill(False)
        kept.append(step(env, first_legal(None, masks_of(env)))[0])
    for observations in kept:
        assert (observations == step(twin, first_legal(None, masks_of(twin)))[0]).all()


@pytest.mark.parametrize("opponents", ["random", first_legal])
def test_a_game_that_ends_before_the_learner_moves_is_replaced(kind, opponents):
    env = make(kind, "faraon", players=4, max_plies=2, opponents=opponents)
    reset(env, 1)
    assert {each["seat"] for each in endings(env, 30)} == {0, 1}


@pytest.mark.parametrize("opponents", ["random", first_legal])
def test_a_learner_that_can_never_move_is_an_error(kind, opponents):
    env = make(kind, "faraon", max_plies=1, seat=1, opponents=opponents)
    with pytest.raises(ArgumentError, match="ended before the learner had a decision"):
        reset(env, 1)


def test_an_illegal_action_forfeits_with_one_warning(kind):
    env = make(kind, "cheops", seat=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(2):
            reset(env, 1)
            actions = first_legal(None, masks_of(env))
            actions[0] = masks_of(env)[0].argmin()
            (ended,) = step(env, actions)[2]
            assert (ended["reward"], ended["truncated"]) == (-1, False)
            assert (ended["illegal_action"], ended["is_success"]) == (True, False)
    assert len(caught) == 1
    assert "action_masks" in str(caught[0].message)


def test_an_illegal_action_can_raise_and_change_nothing(kind):
    env = make(kind, "cheops", on_illegal="raise")
    reset(env, 1)
    twin = copy.deepcopy(env)
    actions = first_legal(None, masks_of(env))
    actions[-1] = env.game.new_state().action("roll")
    with pytest.raises(IllegalMoveError, match=r"'roll' .* is illegal for seat"):
        step(env, actions)
    assert trace(env, 10) == trace(twin, 10)


@pytest.mark.parametrize("action", [-1, -2, 10**6, 2**70, 1.0, True, None, "pass", [0, 1]])
def test_what_is_no_action_at_all_raises_even_under_forfeit(kind, action):
    env = make(kind, "faraon", 2)
    reset(env, 1)
    twin = copy.deepcopy(env)
    with pytest.raises(PharaohError, match="action"):
        step(env, [action, action])
    assert trace(env, 5) == trace(twin, 5)


def test_a_step_or_a_mask_before_a_reset_is_an_error(kind):
    env = make(kind, "faraon", 1)
    for call in (lambda: step(env, [0]), env.action_masks, env.render):
        with pytest.raises(PharaohError, match=r"reset\(\)"):
            call()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seat": 2}, "from 0 to 1, not 2"),
        ({"seat": "first"}, "not 'first'"),
        ({"skip_forced": "no"}, "True or False"),
        ({"on_illegal": "ignore"}, "forfeit, raise"),
        ({"opponent": "random"}, "Did you mean 'opponents'"),
        ({"opponents": "rndom"}, "Did you mean 'random'"),
        ({"opponents": ["random"] * 2}, "a list of 1"),
        ({"opponents": 3}, "An agent is"),
        ({"opponents": dict}, "Cannot make dict"),
        ({"players": 9}, "players"),
        ({"render_mode": "svg"}, "render_mode"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*possible render_modes")
def test_a_wrong_setting_is_named(kind, settings, message):
    with pytest.raises(ArgumentError, match=message):
        make(kind, "faraon", **settings)


@pytest.mark.parametrize("seed", [-1, 1.5, "1"])
def test_a_wrong_seed_is_named(kind, seed):
    with pytest.raises(ArgumentError, match="seed"):
        reset(make(kind, "faraon"), seed)


def test_info_holds_nothing_hidden_until_the_end(kind):
    env, rng = make(kind, "cheops"), np.random.default_rng(0)
    reset(env, 1)
    for _ in range(40):
        info = env.step(random_legal(env.action_masks(), rng))[-1]
        info = info[0] if kind == "sb3" else info
        keys = {key.lstrip("_") for key, value in info.items() if np.any(value)}
        assert keys <= {"action_mask", "seat"}


def test_the_spaces_hold_what_is_observed(kind):
    env = make(kind, "cheops", players=2)
    space = getattr(env, "single_observation_space", env.observation_space)
    assert (space.high == pharaoh_gym.load("cheops").observation_layout.high).all()
    assert all(row in space for row in reset(env, 1))


def test_opening_moves_start_each_game_somewhere_else(kind):
    def starts(**settings):
        env = make(kind, "faraon", 1, seat=0, **settings)
        return [reset(env, seed).tobytes() for seed in [*range(20), 0]]

    opened = starts(opening_moves=30)
    assert len(set(starts())) == 1
    assert len(set(opened)) == 20
    assert opened[0] == opened[-1]


def test_opening_moves_count_toward_the_cut_off(kind):
    env = make(kind, "faraon", 1, seat=0, opening_moves=4, max_plies=6)
    reset(env, 1)
    assert step(env, masks_of(env).argmax(axis=1))[2][0]["truncated"]
    with pytest.raises(ArgumentError, match="fewer opening moves"):
        reset(make(kind, "faraon", 1, opening_moves=6, max_plies=6), 1)
    with pytest.raises(ArgumentError, match="opening_moves"):
        make(kind, "faraon", opening_moves=-1)
