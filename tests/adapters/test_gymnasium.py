"""What is particular to Gymnasium: `info`, the autoreset modes, and its wrappers."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import pharaoh_gym
from pharaoh_gym import ArgumentError
from tests.adapters.helpers import SHORT, first_legal, make, random_legal, reset, trace


def test_the_mask_in_info_is_the_one_that_sample_takes():
    env = make("single", "cheops", on_illegal="raise", **SHORT["cheops"])
    _, info = env.reset(seed=1)
    is_over = False
    while not is_over:
        assert (info["action_mask"] == env.game_state.mask).all()
        assert (info["action_mask"] == env.action_masks()).all()
        _, _, is_over, _, info = env.step(np.array(env.action_space.sample(info["action_mask"])))
    assert not info["action_mask"].any()
    assert info["scores"].tolist() == env.game_state.scores
    with pytest.raises(gymnasium.error.ResetNeeded, match="episode is over"):
        env.step(0)


def test_every_info_has_the_same_keys_types_and_shapes():
    def form(info):
        return {key: (type(v), np.shape(v), np.asarray(v).dtype) for key, v in info.items()}

    env = make("single", "cheops", **SHORT["cheops"])
    infos, is_over = [env.reset(seed=1)[1]], False
    while not is_over:
        _, _, is_over, _, info = env.step(env.action_space.sample(infos[-1]["action_mask"]))
        infos.append(info)
    assert all(form(info) == form(infos[0]) for info in infos)
    assert [info["scores"].any() for info in infos] == [False] * (len(infos) - 1) + [True]


def test_the_game_state_has_the_history_of_its_episode():
    env = make("single", "cheops", opening_moves=3, max_turns=60)
    for seed in (1, 2):
        env.reset(seed=seed)
        is_over = False
        while not is_over:
            action = int(random_legal(env.action_masks(), np.random.default_rng(seed)))
            before = env.game_state
            observation, _, *flags, info = env.step(action)
            is_over = any(flags)
        state = env.game_state
        assert state.history[len(before.history)].startswith(before.move_text(action))
        assert (state.record().final_state().observe(info["seat"]) == observation).all()


@pytest.mark.filterwarnings("ignore:An illegal action")
def test_a_forfeited_game_cannot_be_played_on():
    env = make("single", "faraon")
    mask = env.reset(seed=1)[1]["action_mask"]
    assert not env.step(mask.argmin())[-1]["action_mask"].any()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(mask.argmax())


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("name", SHORT)
def test_the_native_vector_equals_gymnasiums_own_over_single_environments(mode, name):
    native = make("vector", name, 3, autoreset_mode=mode, **SHORT[name])
    synced = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    stock = make("vector", name, 3, **synced, dtype="uint8", **SHORT[name])
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == stock.observation_space
    assert native.action_space == stock.action_space
    for env in (native, stock):
        env.reset(seed=[4, 5, 6])
    rng, ended = np.random.default_rng(0), 0
    while ended < 6:
        actions = random_legal(native.action_masks(), rng)
        (*ours, our_info), (*theirs, their_info) = native.step(actions), stock.step(actions)
        np.testing.assert_equal(ours, theirs)
        assert our_info.keys() <= their_info.keys()
        for game in np.flatnonzero(ours[2] | ours[3]):
            ended += 1
            last, expected = (each.get("final_info", each) for each in (our_info, their_info))
            for key in ("scores", "_scores", "seat", "is_success"):
                np.testing.assert_equal(last[key][game], expected[key][game])
            if mode is AutoresetMode.SAME_STEP:
                assert (our_info["final_obs"][game] == their_info["final_obs"][game]).all()


def test_a_finished_game_allows_and_ignores_every_action():
    env = make("vector", "faraon", 2, seat=0, max_plies=2, on_illegal="raise")
    start, info = env.reset(seed=1)
    *_, truncated, info = env.step(first_legal(None, info["action_mask"]))
    assert truncated.all()
    assert info["action_mask"].all()
    observations, _, _, truncated, _ = env.step([-1, 10**6])
    assert (observations == start).all()
    assert not truncated.any()


def test_without_autoreset_a_game_pays_once_and_waits_for_its_reset():
    env = make("vector", "cheops", 6, autoreset_mode="Disabled", **SHORT["cheops"])
    env.reset(seed=1)
    rng, payments, is_over = np.random.default_rng(0), 0, np.zeros(6, bool)
    while not is_over.all():
        last, rewards, ended, _, _ = env.step(random_legal(env.action_masks(), rng))
        assert not (ended & is_over).any()
        is_over |= ended
        payments += rewards != 0
    assert payments.tolist() == [1] * 6
    chosen = np.arange(6) < 2
    observations, _ = env.reset(options={"reset_mask": chosen})
    assert ((observations != last).any(axis=1) == chosen).all()
    with pytest.raises(ArgumentError, match="reset_mask"):
        env.reset(options={"reset_mask": [0, 1]})


def test_a_game_depends_on_neither_the_number_of_games_nor_the_threads():
    def first_game(env):
        observations = [reset(env, 3)[0]]
        for _ in range(30):
            masks = np.atleast_2d(env.action_masks())
            actions = first_legal(None, masks).reshape(env.action_space.shape)
            observations.append(np.atleast_2d(env.step(actions)[0])[0])
        return np.array(observations)

    alone = first_game(make("single", "cheops"))
    assert (first_game(make("vector", "cheops", 7)) == alone).all()
    serial, threaded = (make("vector", "cheops", 7, threads=count) for count in (1, 3))
    assert len({row.tobytes() for row in reset(serial, 1)}) > 1
    reset(threaded, 1)
    assert trace(serial, 40) == trace(threaded, 40)


def test_gymnasiums_vector_wrappers_work_on_it():
    native = make("vector", "faraon", 2, seat=0, max_plies=6)
    env = wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(native))
    env = wrappers.DictInfoToList(env)
    env.reset(seed=1)
    for _ in range(3):
        infos = env.step(first_legal(None, native.action_masks()))[-1]
    assert [info["episode"]["l"] for info in infos] == [3, 3]


def test_a_loaded_game_stands_in_for_the_options():
    game = pharaoh_gym.load("faraon", players=3)
    assert make("single", "faraon", game=game).game is game
    with pytest.raises(ArgumentError, match="has its options already"):
        make("single", "faraon", game=game, players=2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 0}, "number of environments"),
        ({"threads": 0}, "threads"),
        ({"autoreset_mode": "next"}, "NextStep"),
    ],
)
def test_a_wrong_vector_setting_is_named(settings, message):
    with pytest.raises(ArgumentError, match=message):
        make("vector", "faraon", **settings)
