"""What holds for a `Batch`, in every game and under every option."""

import copy
import pickle
import random

import numpy as np
import pytest

from pharaoh_gym import IllegalMoveError, load
from pharaoh_gym.batch.stepping import _CACHED_BYTES
from tests.core.games import CHEOPS, on_games, played_game, sample_states

SHORT = ["faraon-short", "cheops-short"]


def run(batch, steps):
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch


def rows(batch):
    return [record.tobytes() for record in batch.states]


def holding(states, **options):
    batch = states[0].game.new_batch(len(states), seed=0, **options)
    for index, state in enumerate(states):
        batch[index] = state
    return batch


def last_moves(game):
    """The states before the last move of three games, and that move's action."""
    games = [played_game(game, seed) for seed in range(3)]
    return [each[-2] for each in games], [each[-2].action(each[-1].history[-1]) for each in games]


@on_games()
def test_a_batch_shows_what_its_states_show(game):
    states = sample_states(game)
    batch, seats = holding(states), np.arange(len(states)) % game.num_players
    expected = {
        "observations": [state.observe(state.to_move) for state in states],
        "masks": [state.mask for state in states],
        "num_legal": [len(state.legal_actions()) for state in states],
        "to_move": [state.to_move for state in states],
        "is_over": [state.is_over for state in states],
        "scores": [state.scores for state in states],
    }
    for name, values in expected.items():
        assert np.array_equal(getattr(batch, name), values), name
    assert np.array_equal(batch.full_observations(), [each.full_observation() for each in states])
    assert np.array_equal(batch.observe(seats), [*map(type(states[0]).observe, states, seats)])
    assert np.array_equal(batch.observe(1, [3, 0]), [states[3].observe(1), states[0].observe(1)])
    observations, masks = batch.decisions([5, 2, 5])
    assert np.array_equal(observations, batch.observations[[5, 2, 5]])
    assert np.array_equal(masks, batch.masks[[5, 2, 5]])


@on_games(SHORT)
def test_a_game_depends_on_neither_the_size_nor_the_threads(game):
    small, large = game.new_batch(3, seed=1), game.new_batch(20, seed=1, threads=3)
    endings = 0
    while endings < 6:
        for batch in (small, large):
            run(batch, 1)
        endings += (small.terminated | small.truncated).sum()
        assert rows(small) == rows(large)[:3]
        for name in ("observations", "masks", "rewards", "final_observations"):
            assert np.array_equal(getattr(small, name), getattr(large, name)[:3])
    for batch in (small, large):
        batch.resample(0, seed=2)
        batch.playout()
    assert rows(small) == rows(large)[:3]
    assert np.array_equal(small.final_observations, large.final_observations[:3])


@on_games(["faraon", "cheops"])
def test_games_and_seeds_differ_and_no_global_generator_is_touched(game):
    before = random.getstate(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    batches = [game.new_batch(8, seed) for seed in (1, 2, None, None)]
    steps = [[state.key() for batch in batches for state in run(batch, 1)] for _ in range(30)]
    # Whole games, because two that differ often meet in one position.
    assert len(set(zip(*steps, strict=True))) == 32
    assert rows(run(game.new_batch(8, 1), 30)) == rows(batches[0])
    assert before == (random.getstate(), pickle.dumps(np.random.get_state()))  # noqa: NPY002


@on_games(SHORT)
def test_each_new_game_in_one_place_has_new_chance(game):
    batch, streams = game.new_batch(2, seed=1), set()
    for _ in range(5):
        streams |= set(batch.states["dice_stream"].flat)
        batch.playout()
    assert len(streams) == 10


@on_games(SHORT)
def test_where_steps_only_the_chosen_games(game):
    batch, whole = game.new_batch(4, seed=1), game.new_batch(4, seed=1)
    start, where, actions = (
        rows(batch),
        np.array([True, False, True, False]),
        whole.random_actions(),
    )
    batch.step(np.where(where, actions, -99), where)
    whole.step(actions)
    assert rows(batch) == [rows(whole)[0], start[1], rows(whole)[2], start[3]]
    assert batch.moves_played.tolist() == [1, 0, 1, 0]


@on_games()
def test_the_step_that_ends_a_game_gives_its_results_and_a_new_game(game):
    states, actions = last_moves(game)
    start, ends = game.new_state(), [played_game(game, seed)[-1] for seed in range(3)]
    batch, seats = holding([*states, start]), range(game.num_players)
    batch.step([*actions, start.legal_actions()[0]])
    assert np.allclose(batch.rewards[:3], [end.rewards for end in ends])
    assert batch.truncated.tolist() == [*(end.truncated for end in ends), False]
    assert batch.terminated.tolist() == [*(not end.truncated for end in ends), False]
    assert batch.final_scores[:3].tolist() == [end.scores for end in ends]
    last_views = [[end.observe(seat) for seat in seats] for end in ends]
    assert np.array_equal(batch.final_observations[:3], last_views)
    following = game.new_batch(3, seed=0)
    following.reset()
    assert np.array_equal(batch.observations[:3], following.observations)
    assert np.array_equal(batch.masks[:3], following.masks)

    results = ("rewards", "terminated", "truncated", "final_scores", "final_observations")
    assert not any(getattr(batch, name)[3].any() for name in results)
    batch.step(batch.random_actions(), where=np.zeros(4, bool))
    assert not any(getattr(batch, name).any() for name in results)


@on_games()
def test_without_autoreset_a_finished_game_sits_out_until_reset(game):
    states, actions = last_moves(game)
    batch = holding(states, autoreset=False)
    batch.step(actions)
    ended, scores = rows(batch), batch.final_scores
    batch.step([0, -5, 10**6])
    assert rows(batch) == ended
    assert (batch.terminated ^ batch.truncated).all()
    assert np.array_equal(batch.final_scores, scores)
    assert not batch.rewards.any()
    assert not batch.masks.any()
    batch.reset(where=[False, True, False])
    assert batch.is_over.tolist() == (batch.terminated | batch.truncated).tolist() == [1, 0, 1]
    assert np.array_equal(batch.masks[1], game.new_state().mask)


@on_games(SHORT)
def test_reset_with_a_seed_starts_as_a_new_batch_does(game):
    batch = run(game.new_batch(4, seed=1), 20)
    batch.reset(seed=2)
    assert rows(run(batch, 60)) == rows(run(game.new_batch(4, seed=2), 60))


@on_games(SHORT)
def test_outputs_are_the_callers_own_unless_copy_is_off(game):
    batch, kept = game.new_batch(4, seed=1), []
    for _ in range(4):
        for name in ("observations", "masks", "to_move", "rewards", "terminated", "num_legal"):
            value = getattr(batch, name).copy()
            getattr(batch, name).fill(1)
            kept.append((getattr(batch, name), value))
        run(batch, 1)
    assert all(np.array_equal(array, value) for array, value in kept)

    batch = game.new_batch(4, seed=1, copy=False)
    observations, masks = batch.observations, batch.masks
    run(batch, 1)
    assert np.shares_memory(observations, batch.observations)
    assert np.shares_memory(masks, batch.masks)


@on_games(SHORT)
def test_states_are_read_only_and_a_game_taken_out_is_a_copy(game):
    batch = game.new_batch(2, seed=1)
    before, state = rows(batch), batch[-1]
    state.play(state.legal_actions()[0])
    with pytest.raises(ValueError, match="read-only"):
        batch.states["to_move"] = 1
    assert rows(batch) == before


@on_games(SHORT)
@pytest.mark.parametrize("fresh", [True, False], ids=["copy", "reuse"])
def test_copy_from_overwrites_the_targets_with_their_outputs(game, fresh):
    source, batch = run(game.new_batch(3, seed=1), 30), game.new_batch(4, seed=2, copy=fresh)
    kept, masks = rows(batch), batch.masks.copy()
    batch.copy_from(source, [2, 0], [1, 3])
    assert rows(batch) == [kept[0], rows(source)[2], kept[2], rows(source)[0]]
    assert np.array_equal(batch.masks, [masks[0], source.masks[2], masks[2], source.masks[0]])
    before = rows(batch)
    batch.copy_from(batch, [3, 2, 1, 0])
    assert rows(batch) == before[::-1]
    batch.copy_from(source, 1)
    assert rows(batch) == [rows(source)[1]] * 4
    batch[1:3] = source[0]
    assert np.array_equal(batch.observations, source.observations[[1, 0, 0, 1]])


@on_games(CHEOPS)
def test_resample_gives_each_game_its_own_world(game):
    states = sample_states(game)
    batch, seats = holding(states), np.arange(len(states)) % game.num_players
    before, observations, where = rows(batch), batch.observe(seats), np.arange(len(states)) > 0
    batch.resample(seats, seed=1, where=where)
    assert np.array_equal(batch.observe(seats), observations)
    assert [new != old for new, old in zip(rows(batch), before, strict=True)] == where.tolist()
    assert np.array_equal(batch.masks, [state.mask for state in batch])
    batch[:] = states[0]
    batch.resample(0, seed=1)
    assert len(set(rows(batch))) == len(batch)


@on_games()
def test_a_playout_equals_stepping_to_the_end(game):
    stepped, played = (game.new_batch(2, seed=1, autoreset=False) for _ in range(2))
    rewards = played.playout(where=[True, False])
    while not stepped.is_over[0]:
        run(stepped, 1)
    assert rows(played) == [rows(stepped)[0], rows(game.new_batch(2, seed=1))[1]]
    assert np.allclose(rewards, [stepped[0].rewards, np.zeros(game.num_players)])
    assert played.moves_played.tolist() == [stepped.moves_played[0], 0]


@on_games(["cheops"])
def test_random_actions_are_uniform_over_the_legal_ones(game):
    batch = game.new_batch(4000, seed=1)
    counts = np.bincount(batch.random_actions(), minlength=game.num_actions)
    assert np.array_equal(counts > 0, batch[0].mask)
    assert 60 < counts[counts > 0].min() <= counts.max() < 145


@on_games(SHORT)
@pytest.mark.parametrize(
    "duplicate",
    [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch, protocol=5))],
    ids=["deepcopy", "pickle"],
)
def test_a_copied_batch_continues_identically(game, duplicate):
    batch = run(game.new_batch(5, seed=1, threads=2, copy=False), 30)
    twin = duplicate(batch)
    assert np.array_equal(twin.observations, batch.observations)
    assert rows(run(twin, 600)) == rows(run(batch, 600))
    assert np.array_equal(twin.masks, batch.masks)


@pytest.mark.parametrize("threads", [2, 5])
def test_threads_report_the_first_illegal_action_and_then_play_on_as_one_does(threads):
    game = load("faraon", max_plies=30)
    alone, shared = (game.new_batch(203, seed=1, threads=count) for count in (1, threads))
    for step in range(600):
        actions = shared.random_actions()
        assert (actions == alone.random_actions()).all()
        if step % 20 == 0:
            wrong, culprit = actions.copy(), step % 203
            wrong[[culprit, -1]] = game.action_layout["pass"].start
            with pytest.raises(IllegalMoveError, match=f"Game {culprit}: 'pass'"):
                shared.step(wrong)
            assert (shared.observations == alone.observations).all()
        for batch in (alone, shared):
            batch.step(actions)
        assert (shared.masks == alone.masks).all()
        assert (shared.truncated == alone.truncated).all()


@on_games(SHORT)
@pytest.mark.parametrize("copy", [True, False])
def test_float_observations_are_the_bytes_as_floats(game, copy):
    batch = game.new_batch(16, seed=1, copy=copy)
    for step in range(200):
        floats = batch.float_observations
        assert floats.dtype == np.float32
        # Now and then the bytes are read too, and the next step writes both.
        expected = batch.observations if step % 3 else batch.observe(batch.to_move)
        np.testing.assert_array_equal(floats, expected)
        batch.step(batch.random_actions())


@on_games(SHORT)
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["masks", "observations", "float_observations"])
def test_one_streamed_output_is_the_same(game, threads, name):
    batch = game.new_batch(1, seed=1)
    batch = game.new_batch(_CACHED_BYTES // getattr(batch, name).nbytes + 1, 1, threads=threads)
    for _ in range(4):
        observations, masks = batch.decisions(np.arange(len(batch)))
        assert np.array_equal(getattr(batch, name), masks if name == "masks" else observations)
        batch.step(batch.random_actions(), np.arange(len(batch)) % 5 > 0)


@on_games(SHORT)
@pytest.mark.parametrize("threads", [1, 2])
def test_outputs_too_large_for_the_caches_are_the_same(game, threads):
    size = _CACHED_BYTES // (5 * game.observation_layout.size + game.num_actions) + 1
    batch = game.new_batch(size, seed=1, threads=threads, copy=False)
    for _ in range(4):
        observations, masks = batch.decisions(np.arange(size))
        assert np.array_equal(batch.observations, observations)
        assert np.array_equal(batch.float_observations, observations)
        assert np.array_equal(batch.masks, masks)
        batch.step(batch.random_actions())
