"""What holds in every game, under every option."""

import copy
import json
import pickle
import random
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

from pharaoh_gym.adapters.aec import AecEnv
from pharaoh_gym.adapters.single import SeatEnv
from pharaoh_gym.errors import IllegalMoveError
from pharaoh_gym.game import Game, load
from pharaoh_gym.pictures import to_svg
from pharaoh_gym.record import Record
from pharaoh_gym.testing.playing import Sampler


class GameSuite:
    """Subclass this under a name that begins with `Test`, and give it a fixture `game`.

    ```python
    class TestPig(GameSuite):
        @pytest.fixture(params=[{}, {"players": 4}])
        def game(self, request):
            return pharaoh_gym.load("pig", **request.param)
    ```

    Run it with `NUMBA_BOUNDSCHECK=1` in the environment, so that a wrong index raises an error.
    """

    sampler = Sampler()
    """Where the states come from. Replace it to give some moves more weight."""

    def test_an_action_is_accepted_exactly_when_its_mask_bit_is_set(self, game: Game) -> None:
        rng = random.Random(0)
        for state in self.sampler.states(game):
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

    def test_each_action_has_its_own_text(self, game: Game) -> None:
        for state in {state.to_move: state for state in self.sampler.states(game)}.values():
            texts = [state.move_text(action) for action in range(game.num_actions)]
            assert [state.action(text) for text in texts] == list(range(game.num_actions))
            assert state.legal_moves() == [texts[action] for action in state.legal_actions()]

    def test_chance_outcomes_sum_to_one_and_each_can_be_named(self, game: Game) -> None:
        for state in self.sampler.states(game):
            for move in state.legal_moves()[:4]:
                outcomes = state.chance_outcomes(move)
                assert sum(outcomes.values()) == pytest.approx(1)
                assert state.clone().play(move) in outcomes
                assert [state.clone().play(text) for text in outcomes] == list(outcomes)

    def test_observations_keep_their_bounds_at_every_step(self, game: Game) -> None:
        layout, full_layout = game.observation_layout, game.full_observation_layout
        states, seats = self.sampler.played_game(game, 0), range(game.num_players)
        full = np.array([state.full_observation(seat) for state in states for seat in seats])
        plain = np.array([state.observe(seat) for state in states for seat in seats])
        assert plain.dtype == np.uint8
        assert (plain.shape[1], full.shape[1]) == (layout.size, full_layout.size)
        assert np.array_equal(full[:, : layout.size], plain)
        assert (full <= full_layout.high).all()
        assert (plain <= layout.high).all()

    def test_an_observation_holds_all_that_the_mask_depends_on(self, game: Game) -> None:
        masks: dict[bytes, list[int]] = {}
        for state in self.sampler.played_game(game, 0):
            legal = state.legal_actions()
            assert masks.setdefault(state.observe(state.to_move).tobytes(), legal) == legal

    @pytest.mark.parametrize(
        "duplicate",
        [copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))],
        ids=["copy", "deepcopy", "pickle"],
    )
    def test_a_copy_in_mid_game_continues_identically(
        self, game: Game, duplicate: Callable[[Any], Any]
    ) -> None:
        states = self.sampler.played_game(game, 0)
        original = states[len(states) // 2].clone()
        twin, before = duplicate(original), original.key()
        future = self.sampler.play_on(twin)
        assert original.key() == before
        assert self.sampler.play_on(original) == future
        assert twin.history == original.history
        for seat in range(game.num_players):
            view = duplicate(twin.view(seat))
            assert view.history == original.view(seat).history
            assert np.array_equal(view.observation, original.observe(seat))

    def test_a_position_survives_json(self, game: Game) -> None:
        for state in self.sampler.states(game):
            twin = game.state_from_dict(json.loads(json.dumps(state.to_dict())))
            assert twin.to_dict() == state.to_dict()
            assert (twin.key(), twin.ending, twin.winners) == (
                state.key(),
                state.ending,
                state.winners,
            )
            assert twin.legal_actions() == state.legal_actions()

    def test_a_record_replays_with_no_generator(self, game: Game, tmp_path: Path) -> None:
        states = self.sampler.played_game(game, 0)
        states[-1].record(players=["a", "b"]).save(tmp_path / "game.json")
        record = Record.load(tmp_path / "game.json")
        assert (record.game, record.notes) == (game, {"players": ["a", "b"]})
        assert [state.key() for state in record.states()] == [state.key() for state in states]

    def test_a_record_can_start_from_a_position(self, game: Game) -> None:
        states = self.sampler.played_game(game, 0)
        state = states[len(states) // 2].resample(0, seed=1)
        self.sampler.play_on(state)
        stored = json.loads(json.dumps(state.record().to_dict()))
        assert Record.from_dict(stored).final_state().to_dict() == state.to_dict()

    def test_a_seat_cannot_tell_a_resampled_world_from_the_real_one(self, game: Game) -> None:
        for number, state in enumerate(self.sampler.states(game)):
            for seat in range(game.num_players):
                view, world = state.view(seat), state.resample(seat, seed=number)
                assert world.key(seat) == state.key(seat)
                assert np.array_equal(view.observation, state.observe(seat))
                assert view.legal_actions() == (
                    state.legal_actions() if seat == state.to_move else []
                )
                assert np.array_equal(world.view(seat).mask, view.mask)
                assert world.view(seat).fields.tobytes() == view.fields.tobytes()
                again = [world.resample(seat, 5), state.resample(seat, 5), view.resample(5)]
                assert len({each.fields.tobytes() for each in again}) == 1
            assert game.state_from_dict(world.to_dict()).key() == world.key()  # It is possible.

    def test_a_game_is_an_immutable_value(self, game: Game) -> None:
        twin = load(game.name, **json.loads(json.dumps(dict(game.options))))
        assert twin == game == pickle.loads(pickle.dumps(game))
        assert hash(twin) == hash(game)
        with pytest.raises(AttributeError, match="immutable"):
            game.num_players = 3

    @pytest.mark.parametrize("fresh", [True, False], ids=["copy", "reuse"])
    def test_a_batch_steps_as_its_states_do(self, game: Game, fresh: bool) -> None:
        states = [state.clone() for state in self.sampler.states(game)]
        batch = game.new_batch(len(states), seed=0, autoreset=False, copy=fresh)
        for index, state in enumerate(states):
            batch[index] = state
        for step in range(25):
            actions = batch.random_actions()
            batch.step(actions)
            for state, action in zip(states, actions, strict=True):
                assert (action == -1) == state.is_over
                if not state.is_over:
                    state.play(action)
            if step % 4 != 3:  # Outputs take another path after a step on which nobody read them.
                assert np.array_equal(batch.masks, [state.mask for state in states])
                assert np.array_equal(batch.observations, [s.observe(s.to_move) for s in states])
        assert batch.states.tobytes() == b"".join(state.fields.tobytes() for state in states)

    def test_rewards_come_at_the_end_and_go_to_the_winners(self, game: Game) -> None:
        for state in self.sampler.states(game):
            assert sum(state.rewards) == pytest.approx(0)
            assert not state.winners or (state.is_over and not state.truncated)
            paid = [seat for seat, reward in enumerate(state.rewards) if reward > 0]
            assert paid == (state.winners if len(state.winners) < game.num_players else [])

    def test_every_position_can_be_shown(self, game: Game) -> None:
        assert game.rules_text
        for state in self.sampler.states(game)[::8]:
            view = state.view(state.to_move)
            assert all([str(state), str(view), view.describe()])
            assert ElementTree.fromstring(to_svg(view)).tag.endswith("svg")

    def test_the_standard_environments_pass_their_own_checks(self, game: Game) -> None:
        from gymnasium.utils.env_checker import check_env
        from pettingzoo.test import api_test

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They advise against bytes, masks and illegal actions.
            api_test(AecEnv(game), num_cycles=20)
            check_env(SeatEnv(game), skip_render_check=True)
