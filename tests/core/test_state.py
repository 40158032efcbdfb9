"""What holds for one game at a time, in every game and under every option."""

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym.testing import GameSuite
from tests.core.games import (
    CHEOPS,
    OPTIONS,
    SAMPLER,
    game_of,
    on_games,
    play_on,
    played_game,
    sample_states,
)


class TestEveryGame(GameSuite):
    sampler = SAMPLER

    @pytest.fixture(params=[*OPTIONS, "cheops-shuffled"])
    def game(self, request):
        if request.param == "cheops-shuffled":
            return pharaoh_gym.load("cheops", players=3, map="fayum", shuffle=True, max_offers=1)
        return game_of(request.param)


@on_games()
def test_the_highest_scores_win(game):
    for state in sample_states(game):
        rewards, scores = np.array(state.rewards), np.array(state.scores)
        if state.is_over and not state.truncated:
            assert state.winners == np.flatnonzero(scores == scores.max()).tolist()
            assert rewards[state.winners].sum() == pytest.approx(int(scores.min() < scores.max()))
        else:
            assert (state.winners, rewards.any()) == ([], False)


def renamed(position, players):
    """The position with every seat's number raised by one."""

    def after(seat):
        return None if seat is None else (seat + 1) % players

    def by_seat(owner, key):
        return owner | {key: {str(after(int(n))): v for n, v in owner.get(key, {}).items()}}

    def answered(offer):
        return by_seat(offer, "counters") | {"accepted": [after(n) for n in offer["accepted"]]}

    seats = {"to_move", "active", "army", "blessed", "longest_road"} & position.keys()
    changed = {key: after(position[key]) for key in seats}
    for key in {"owned", "players"} & position.keys():
        changed[key] = position[key][-1:] + position[key][:-1]
    if offer := position.get("offer"):
        changed["offer"] = answered(offer)
        changed["players"] = [by_seat(player, "glimpsed") for player in changed["players"]]
    if offers := position.get("earlier_offers"):
        changed["earlier_offers"] = [answered(o) | {"partner": after(o["partner"])} for o in offers]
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


@on_games([label for label in OPTIONS if label.startswith("faraon")])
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
