"""A mistake gets an error that names its cause, and leaves the game as it was."""

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, IllegalMoveError, PharaohError
from tests.core.games import game_of, on_games, played_game

BOTH = ["faraon", "cheops"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("keops", {}, "Did you mean 'cheops'"),
        (None, {}, "Unknown game None"),
        ("cheops", {"player": 3}, "Did you mean 'players'"),
        ("cheops", {"players": 5}, "'players' cannot be 5"),
        ("cheops", {"players": "3"}, "'players' cannot be '3'"),
        ("cheops", {"players": 3.0}, "'players' cannot be 3.0"),
        ("cheops", {"max_offers": 21}, "'max_offers' cannot be 21"),
        ("cheops", {"offer_size": 0}, "'offer_size' cannot be 0"),
        ("cheops", {"target": 3}, "'target' cannot be 3"),
        ("cheops", {"max_turns": 2**63}, "'max_turns' cannot be"),
        ("cheops", {"ship_moves": "no"}, "'ship_moves' cannot be 'no'"),
        ("cheops", {"pharaoh_starts": "city"}, "'settlement' or 'block'"),
        ("cheops", {"map": "nil"}, "Did you mean 'nile'"),
        ("cheops", {"map": 3}, "A map is a name, a path or a dict"),
        ("faraon", {"stones": 8}, "'stones' cannot be 8"),
        ("faraon", {"players": True}, "'players' cannot be True"),
        ("faraon", {"max_plies": 0}, "'max_plies' cannot be 0"),
        ("faraon", {"target": 10}, "Unknown faraon option 'target'"),
    ],
)
def test_a_wrong_game_or_option(name, options, message):
    with pytest.raises(ArgumentError, match=message):
        pharaoh_gym.load(name, **options)


STATE_MISTAKES = [
    (lambda state: state.play(-1), "out of range"),
    (lambda state: state.play(state.game.num_actions), "out of range"),
    (lambda state: state.play(2**70), "out of range"),
    (lambda state: state.play(1.0), "an integer or a move's text"),
    (lambda state: state.play(True), "an integer or a move's text"),
    (lambda state: state.play(None), "an integer or a move's text"),
    (lambda state: state.play(np.array([1, 2])), "an integer or a move's text"),
    (lambda state: state.play(""), "Unknown move"),
    (lambda state: state.play(f"x{state.legal_moves()[0]}"), "Did you mean"),
    (lambda state: state.play(int(state.mask.argmin())), "is illegal for seat"),
    (lambda state: state.chance_outcomes(int(state.mask.argmin())), "is illegal for seat"),
    (lambda state: state.move_text(-1), "out of range"),
    (lambda state: state.observe(state.game.num_players), "A seat must be"),
    (lambda state: state.full_observation(-1), "A seat must be"),
    (lambda state: state.view("0"), "A seat must be"),
    (lambda state: state.key(4), "A seat must be"),
    (lambda state: state.resample(4), "A seat must be"),
    (lambda state: state.resample(0, seed=-1), "A seed must be"),
    (lambda state: state.clone(seed=1.5), "A seed must be"),
    (lambda state: state.game.new_state("1"), "A seed must be"),
    (lambda state: state.game.new_batch(0), "size must be"),
    (lambda state: state.game.new_batch(2, threads=0), "threads must be"),
]


@on_games(BOTH)
@pytest.mark.parametrize(("mistake", "message"), STATE_MISTAKES)
def test_a_mistake_with_a_state(game, mistake, message):
    state = played_game(game, 0)[10].clone()
    before = state.fields.tobytes(), state.history
    with pytest.raises(PharaohError, match=message):
        mistake(state)
    assert (state.fields.tobytes(), state.history) == before


@on_games(BOTH)
def test_a_move_after_the_end(game):
    with pytest.raises(IllegalMoveError, match="the game is over"):
        played_game(game, 0)[-1].clone().play(0)


def legal(batch):
    return batch.masks.argmax(axis=1)


def with_last(batch, action, dtype=np.int64):
    actions = legal(batch).astype(dtype)
    actions[-1] = action
    return actions


def other_game():
    return game_of("faraon-short")


BATCH_MISTAKES = [
    (lambda b: b.step(with_last(b, b.masks[-1].argmin())), "Game 2: .* is illegal for seat"),
    (lambda b: b.step(with_last(b, -1)), "Game 2: Action -1 is out of range"),
    (lambda b: b.step(with_last(b, legal(b)[-1] + 2**16)), "Game 2: .* out of range"),
    (lambda b: b.step(with_last(b, legal(b)[-1] + 2**32)), "Game 2: .* out of range"),
    (lambda b: b.step(with_last(b, 2**64 - 1, np.uint64)), "Game 2: .* out of range"),
    (lambda b: b.step(legal(b)[:2]), r"shape \(3,\)"),
    (lambda b: b.step(legal(b)[:, None]), r"shape \(3,\)"),
    (lambda b: b.step(0), r"shape \(3,\)"),
    (lambda b: b.step(legal(b).astype(float)), "must be integers, not float64"),
    (lambda b: b.step([True] * 3), "must be integers, not bool"),
    (lambda b: b.step(["roll"] * 3), "must be integers"),
    (lambda b: b.step(None), "must be integers"),
    (lambda b: b.step([0, [1, 2], 3]), "cannot be read as an array"),
    (lambda b: b.step(legal(b), where=[0, 1, 2]), "where must be booleans"),
    (lambda b: b.step(legal(b), where=[True]), "where must be booleans"),
    (lambda b: b.reset(where=[1, 0, 0]), "where must be booleans"),
    (lambda b: b.reset(seed=-1), "A seed must be"),
    (lambda b: b.observe(4), "seats must be from 0"),
    (lambda b: b.observe([0, 0]), r"shape \(3,\)"),
    (lambda b: b.observe(0, [3]), "games must be from 0 to 2"),
    (lambda b: b.full_observations(-1), "seats must be from 0"),
    (lambda b: b.decisions([-1]), "games must be from 0 to 2"),
    (lambda b: b.resample([0, 0, 4]), "seats must be from 0"),
    (lambda b: b.resample(0, seed="1"), "A seed must be"),
    (lambda b: b.copy_from(b, [0, 3], [1, 2]), "source must be from 0 to 2"),
    (lambda b: b.copy_from(b, [0, 1], [2, 3]), "target must be from 0 to 2"),
    (lambda b: b.copy_from(b, [0, 1], [2]), "source must have shape"),
    (lambda b: b.copy_from(b[0], 0), "Expected a Batch"),
    (lambda b: b.copy_from(other_game().new_batch(3), 0), "This batch plays"),
    (lambda b: b.__setitem__(0, other_game().new_state()), "This batch plays"),
    (lambda b: b.__setitem__(0, b[0].view(0)), "Expected a State"),
    (lambda b: b.playout("randm"), "Did you mean 'random'"),
    (lambda b: b.playout(["random"]), "one a seat"),
    (lambda b: b.playout(3), "An agent is a name"),
]


@on_games(BOTH)
@pytest.mark.parametrize(("mistake", "message"), BATCH_MISTAKES)
def test_a_mistake_with_a_batch(game, mistake, message):
    batch, twin = game.new_batch(3, seed=1), game.new_batch(3, seed=1)
    for each in (batch, twin):
        each.step(each.random_actions())
    with pytest.raises(PharaohError, match=message):
        mistake(batch)
    assert np.array_equal(batch.observations, twin.observations)
    for each in (batch, twin):
        each.step(each.random_actions())
    assert batch.states.tobytes() == twin.states.tobytes()


@on_games(BOTH)
def test_an_index_outside_a_batch(game):
    batch = game.new_batch(3)
    with pytest.raises(IndexError):
        batch[3]
    with pytest.raises(IndexError):
        batch[[0, 3]] = game.new_state()


def read_only(actions):
    actions.flags.writeable = False
    return actions


@on_games(BOTH)
@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        read_only,
        lambda actions: actions.astype(np.uint16),
        lambda actions: actions.astype(">i8"),
        lambda actions: actions.repeat(2)[::2],
    ],
)
def test_actions_may_be_any_row_of_integers(game, form):
    batch, twin = game.new_batch(3, seed=1), game.new_batch(3, seed=1)
    batch.step(form(batch.random_actions()))
    twin.step(twin.random_actions())
    assert batch.states.tobytes() == twin.states.tobytes()
