"""What holds for one game at a time, in every game and under every option."""

import copy
import json
import pickle
import random

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import IllegalMoveError, Record
from tests.core.games import CHEOPS, OPTIONS, on_games, play_on, played_game, sample_states


@on_games()
def test_an_action_is_accepted_exactly_when_its_mask_bit_is_set(game):
    rng = random.Random(0)
    for state in sample_states(game):
        mask, before = state.mask, state.fields.tobytes()
        assert state.legal_actions() == np.flatnonzero(mask).tolist()
        assert mask.any() != state.is_over
        for action in state.legal_actions():
            state.clone().play(action)
        for field in game.action_layout.values():
            illegal = field.start + np.flatnonzero(~mask[field.slice])
            for action in rng.sample(illegal.tolist(), min(len(illegal), 3)):
                with pytest.raises(IllegalMoveError, match="is illegal"):
                    state.play(action)
        assert state.fields.tobytes() == before


@on_games()
def test_each_action_has_its_own_text(game):
    for state in {state.to_move: state for state in sample_states(game)}.values():
        texts = [state.move_text(action) for action in range(game.num_actions)]
        assert [state.action(text) for text in texts] == list(range(game.num_actions))
        assert state.legal_moves() == [texts[action] for action in state.legal_actions()]


@on_games()
def test_chance_outcomes_sum_to_one_and_each_can_be_named(game):
    for state in sample_states(game):
        for move in state.legal_moves()[:4]:
            outcomes = state.chance_outcomes(move)
            assert sum(outcomes.values()) == pytest.approx(1)
            assert state.clone().play(move) in outcomes
            assert [state.clone().play(text) for text in outcomes] == list(outcomes)


@on_games()
def test_observations_keep_their_bounds_at_every_step(game):
    layout, full_layout = game.observation_layout, game.full_observation_layout
    states, seats = played_game(game, 0), range(game.num_players)
    full = np.array([state.full_observation(seat) for state in states for seat in seats])
    plain = np.array([state.observe(seat) for state in states for seat in seats])
    assert (plain.dtype, plain.shape[1], full.shape[1]) == (np.uint8, layout.size, full_layout.size)
    assert np.array_equal(full[:, : layout.size], plain)
    assert (full <= full_layout.high).all()
    assert (plain <= layout.high).all()


@on_games()
def test_an_observation_holds_all_that_the_mask_depends_on(game):
    masks = {}
    for state in played_game(game, 0):
        legal = state.legal_actions()
        assert masks.setdefault(state.observe(state.to_move).tobytes(), legal) == legal


@on_games()
def test_rewards_come_at_the_end_and_sum_to_zero(game):
    for state in sample_states(game):
        rewards, scores = np.array(state.rewards), np.array(state.scores)
        assert rewards.sum() == pytest.approx(0)
        if state.is_over and not state.truncated:
            assert state.winners == np.flatnonzero(scores == scores.max()).tolist()
            assert rewards[state.winners].sum() == pytest.approx(int(scores.min() < scores.max()))
        else:
            assert (state.winners, rewards.any()) == ([], False)


@on_games()
@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_copy_in_mid_game_continues_identically(game, duplicate):
    states = played_game(game, 0)
    original = states[len(states) // 2].clone()
    twin, before = duplicate(original), original.key()
    future = play_on(twin)
    assert original.key() == before
    assert play_on(original) == future
    assert twin.history == original.history
    for seat in range(game.num_players):
        view = duplicate(twin.view(seat))
        assert view.history == original.view(seat).history
        assert np.array_equal(view.observation, original.observe(seat))


@on_games()
def test_a_position_survives_json(game):
    for state in sample_states(game):
        twin = game.state_from_dict(json.loads(json.dumps(state.to_dict())))
        assert twin.to_dict() == state.to_dict()
        assert (twin.key(), twin.ending, twin.winners) == (state.key(), state.ending, state.winners)
        assert twin.legal_actions() == state.legal_actions()


@on_games()
def test_a_record_replays_with_no_generator(game, tmp_path):
    states = played_game(game, 0)
    states[-1].record(players=["a", "b"]).save(tmp_path / "game.json")
    record = Record.load(tmp_path / "game.json")
    assert (record.game, record.notes) == (game, {"players": ["a", "b"]})
    assert [state.key() for state in record.states()] == [state.key() for state in states]


@on_games()
def test_a_record_can_start_from_a_position(game):
    states = played_game(game, 0)
    state = states[len(states) // 2].resample(0, seed=1)
    play_on(state)
    stored = json.loads(json.dumps(state.record().to_dict()))
    assert Record.from_dict(stored).final_state().to_dict() == state.to_dict()


@on_games()
def test_a_seat_cannot_tell_a_resampled_world_from_the_real_one(game):
    for number, state in enumerate(sample_states(game)):
        for seat in range(game.num_players):
            view, world = state.view(seat), state.resample(seat, seed=number)
            assert world.key(seat) == state.key(seat)
            assert np.array_equal(view.observation, state.observe(seat))
            assert view.legal_actions() == (state.legal_actions() if seat == state.to_move else [])
            assert np.array_equal(world.view(seat).mask, view.mask)
            assert world.view(seat).fields.tobytes() == view.fields.tobytes()
            again = [world.resample(seat, 5), state.resample(seat, 5), view.resample(5)]
            assert len({each.fields.tobytes() for each in again}) == 1
        assert game.state_from_dict(world.to_dict()).key() == world.key()  # It is possible.


def renamed(position, players):
    """The position with every seat's number raised by one."""

    def after(seat):
        return None if seat is None else (seat + 1) % players

    seats = {"to_move", "active", "army", "blessed"} & position.keys()
    changed = {key: after(position[key]) for key in seats}
    for key in {"owned", "players"} & position.keys():
        changed[key] = position[key][-1:] + position[key][:-1]
    if offer := position.get("offer"):
        changed["offer"] = offer | {"accepted": [after(seat) for seat in offer["accepted"]]}
    return position | changed


@on_games()
def test_renaming_the_seats_changes_no_observation_and_no_action(game):
    players = game.num_players
    for state in sample_states(game):
        if state.to_dict().get("phase", "").startswith("found"):
            continue  # The founding's order names seats outright.
        twin, state = game.state_from_dict(renamed(state.to_dict(), players), 1), state.clone(1)
        assert twin.legal_actions() == state.legal_actions()
        if not state.is_over:
            for each in (twin, state):
                each.play(each.legal_actions()[-1])
        for seat in range(players):
            image = twin.full_observation((seat + 1) % players)
            assert np.array_equal(image, state.full_observation(seat))


@on_games([label for label in OPTIONS if label not in CHEOPS])
def test_the_mirror_image_of_a_game_is_a_game(game):
    (mirror,) = game.symmetries
    assert not np.array_equal(mirror.action, np.arange(game.num_actions))
    image, states = game.new_state(), played_game(game, 0)
    for state, move in zip(states, [*states[-1].history, None], strict=True):
        assert np.array_equal(image.observe(0), state.observe(0)[mirror.observation])
        assert np.array_equal(image.mask, state.mask[mirror.action])
        if move:
            image.play(mirror.action.tolist().index(state.action(move)))
    assert image.winners == states[-1].winners


@on_games(CHEOPS)
def test_the_seed_fixes_chance_and_a_clone_keeps_it_unless_reseeded(game):
    def future(state):
        return play_on(state, 150)

    start = game.new_state(1)
    assert future(start.clone()) == future(game.new_state(1)) == future(game.new_state(2).clone(1))
    others = [game.new_state(2), game.new_state(), start.clone(3), start.resample(0, 4)]
    assert all(future(other) != future(start.clone()) for other in others)


@on_games(["cheops"])
def test_the_dice_do_not_depend_on_what_the_players_do(game):
    def rolls(moves):
        return [move for move in moves if move.startswith("roll")][:40]

    lively, other = played_game(game, 0)[-1], game.new_state(0)
    while len(rolls(other.history)) < 40:
        other.play(other.legal_actions()[0])
    assert rolls(other.history) == rolls(lively.history)


@on_games()
def test_a_game_is_an_immutable_value(game):
    twin = pharaoh_gym.load(game.name, **json.loads(json.dumps(dict(game.options))))
    assert twin == game == pickle.loads(pickle.dumps(game))
    assert hash(twin) == hash(game)
    with pytest.raises(AttributeError, match="immutable"):
        game.num_players = 3


@pytest.mark.parametrize("name", pharaoh_gym.game_names())
def test_the_layouts_do_not_depend_on_the_players(name):
    few, many = (pharaoh_gym.load(name, players=players) for players in (2, 4))
    assert few != many
    assert few.action_layout == many.action_layout
    assert few.observation_layout == many.observation_layout


def test_a_views_worlds_differ_and_all_fit_it():
    batch = pharaoh_gym.load("cheops").new_batch(1, seed=1)
    while (batch.states["hands"] == batch.states["known"]).all():
        batch.step(batch.agent_actions("heuristic"))
    for _ in range(200):
        batch.step(batch.agent_actions("heuristic"))
    view = batch[0].view(2)
    worlds = view.worlds(32, seed=1)
    assert {worlds[index].key(2) for index in range(32)} == {batch[0].key(2)}
    assert len({worlds[index].key() for index in range(32)}) > 1
    assert (worlds.playout() == view.worlds(32, seed=1).playout()).all()
