"""After every step of seeded games, all that is derived equals a recount, and nothing is lost."""

import functools
from collections import Counter

import numpy as np
import pytest

from tests.cheops import recount
from tests.cheops.setups import KINDS, cards, cheops
from tests.core.games import CHEOPS, game_of, played_game

COSTS = {
    "settle": cards("wood, brick, wool, grain"),
    "city": cards("2 grain, 3 ore"),
    "road": cards("wood, brick"),
    "ship": cards("wood, wool"),
}
GAMES = {label: game_of(label) for label in CHEOPS}
GAMES["shuffled"] = cheops(players=3, map="fayum", shuffle=True, max_offers=1, target=7)
on_every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@functools.cache
def steps(game):
    return [(state, state.to_dict()) for state in played_game(game, 0)]


def board_of(game):
    return played_game(game, 0)[0].board


def observed(game, state, seat):
    return game.observation_layout.split(state.observe(seat))


def test_the_seeded_games_make_every_sort_of_move():
    games = [played_game(game_of(label), 0) for label in CHEOPS]
    moves = [move.split() for states in games for move in states[-1].history]
    verbs = {words[words[0] == "play"] for words in moves}
    assert verbs == set(game_of("cheops").action_layout)
    assert {words[0] for words in moves if "via" in words} == {"trade", "block"}


@on_every_game
def test_scores_supplies_and_cards(game):
    for state, position in steps(game):
        players, seen = position["players"], observed(game, state, 0)
        assert state.scores == recount.scores(position)
        assert seen["supply"][: len(players)].tolist() == [recount.supply(p) for p in players]
        held = [sum(player["hand"].get(kind, 0) for player in players) for kind in KINDS]
        assert (seen["bank"] + held).tolist() == [19, 19, 19, 19, 19, 40]
        unplayed = sum((Counter(player["cards"]) for player in players), Counter(position["deck"]))
        assert unplayed["knight"] + sum(player["knights"] for player in players) == 14
        assert unplayed["point"] == 5


@on_every_game
def test_the_card_count_is_sound_and_is_not_empty(game):
    layout, counted = game.full_observation_layout, 0
    for state, _ in steps(game):
        for seat in range(game.num_players):
            full = state.full_observation(seat)
            bounds, hands = layout["hands"].of(full), layout["all_hands"].of(full)
            assert (bounds <= hands).all()
            assert np.array_equal(bounds[0], hands[0])
            assert np.array_equal(bounds[:, 5], hands[:, 5])
        counted += bounds[1:, :5].any()
    assert counted > len(steps(game)) / 2


@on_every_game
def test_the_observed_board_rates_and_rim(game):
    board, players, checked = board_of(game), game.num_players, set()
    side_of = {tuple(ends): side for side, ends in enumerate(board.side_corners.tolist())}
    for state, position in steps(game):
        layout = state.observe(0)[: game.observation_layout["robber"].stop].tobytes()
        if layout in checked:
            continue
        checked.add(layout)
        for seat in range(players):
            seen, linked = observed(game, state, seat), recount.linked_corners(position, seat)
            assert board.hex_names[seen["robber"].argmax()] == position["robber"]
            for column in range(players):
                player = position["players"][(seat + column) % players]
                usable = list(linked & recount.buildings(player))
                assert seen["rates"][column].tolist() == recount.rates(board, usable)
                assert seen["rim"][column] == board.corner_is_rim[usable].any()
                corners, sides = seen["corners"][:, column], seen["sides"][:, column]
                assert np.flatnonzero(corners == 1).tolist() == player["settlements"]
                assert np.flatnonzero(corners == 2).tolist() == player["cities"]
                for key, values in (("roads", [1]), ("ships", [2, 3])):
                    expected = [side_of[tuple(ends)] for ends in player[key]]
                    assert np.flatnonzero(np.isin(sides, values)).tolist() == expected


@on_every_game
def test_what_can_be_built(game):
    for state, position in steps(game):
        if position["phase"] == "main":
            player = position["players"][position["active"]]
            affordable = {
                verb
                for (verb, cost), left in zip(COSTS.items(), recount.supply(player), strict=False)
                if left and Counter(cost) <= Counter(player["hand"])
            }
            places = recount.placements(position, board_of(game)) if affordable else ()
            expected = {move for move in places if move.split()[0] in affordable}
            assert {move for move in state.legal_moves() if move.split()[0] in COSTS} == expected


@on_every_game
def test_what_the_dice_pay(game):
    for (_, before), (_, after) in zip(steps(game), steps(game)[1:], strict=False):
        if before["phase"] == "roll" and after["rolled"]:
            owed = recount.income(before, board_of(game), sum(after["dice"]))
            hands = [Counter(player["hand"]) for player in before["players"]]
            for kind in KINDS:
                bank = (40 if kind == "gold" else 19) - sum(hand[kind] for hand in hands)
                claims = [each[kind] for each in owed]
                if sum(claims) <= bank or np.count_nonzero(claims) == 1:
                    for hand, claim in zip(hands, claims, strict=True):
                        hand[kind] += min(claim, bank)
            assert hands == [Counter(player["hand"]) for player in after["players"]]
