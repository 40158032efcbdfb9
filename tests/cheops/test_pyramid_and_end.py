"""The pyramid, the points and the end: C28 to C34."""

import pytest

from tests.cheops.setups import cards, chain, hand, legal, play, player, position, seat, seen

RIM = 62
STONE = "4 brick, 4 ore"
TO_RIM = chain(63, 55, 62)


def test_c28_a_block_costs_brick_and_ore_and_a_turn_allows_any_number():
    state = play(position(seat(RIM, hand="4 brick, 3 ore")), "block, block, block")
    assert (hand(state, 0), player(state, 0)["blocks"]) == ({"brick": 1}, 3)
    assert not legal(state, "block")
    assert not legal(position(seat(RIM, hand="ore")), "block")


def test_c28_the_30th_block_finishes_the_pyramid():
    state = position(seat(RIM, hand=STONE, blocks=3), seat(76, blocks=11), black_blocks=14)
    assert not play(state, "block").is_over
    assert (play(state, "block").ending, state.winners) == ("pyramid", [1])


def test_c28_the_30th_block_may_be_black():
    state = position(seat(RIM, blocks=11), seat(76, blocks=10), black_blocks=8, phase="roll")
    assert play(state, "roll 3 4").ending == "pyramid"


def test_c29_a_player_on_the_rim_builds_directly_and_only_so():
    state = position(seat(RIM, roads=chain(62, 69, 76), hand=f"{STONE}, gold"), seat(76))
    assert legal(state, "block") == {""}
    assert hand(play(state, "block"), 0)["gold"] == 1


def test_c29_anyone_else_needs_a_link_to_the_rim_and_pays_its_owner():
    builder = seat(63, roads=TO_RIM, hand=f"{STONE}, gold")
    assert not legal(position(builder), "block")
    assert not legal(position(builder, seat(76)), "block")
    state = position(builder, seat(76), seat(RIM))
    assert legal(state, "block") == {"via 2"}
    state.play("block via 2")
    assert (hand(state, 0), hand(state, 2)) == (cards("3 brick, 3 ore"), {"gold": 1})
    assert [player(state, each)["blocks"] for each in range(3)] == [1, 0, 0]
    assert not legal(state, "block")


def test_c30_the_blessing_goes_to_the_first_builder_and_then_to_strictly_more():
    state = position(seat(RIM, hand="brick, ore"), seat(76, hand=STONE), black_blocks=5)
    assert state.to_dict()["blessed"] is None
    assert play(state, "block").to_dict()["blessed"] == 0
    assert play(state, "end, roll 1 1, block").to_dict()["blessed"] == 0
    assert play(state, "block").to_dict()["blessed"] == 1


def test_c31_the_curse_starts_with_the_first_players_block():
    state = position(seat(RIM, hand=STONE), black_blocks=5, options={"players": 3})
    assert state.scores == [1, 0, 0]
    assert play(state, "block").scores == [4, -2, -2]
    assert seen(state, 0)["cursed"] == [0, 1, 1, 0]


def test_c31_a_curse_returns_but_never_to_the_blessed():
    seats = seat(RIM, hand=STONE), seat(76, blocks=1), seat(46, blocks=1)
    state = position(*seats, blessed=1, options={"players": 3})
    assert state.scores == [-1, 4, 1]
    assert play(state, "block").scores == [-1, 4, -1]
    assert play(state, "block").scores == [4, -1, -1]


@pytest.mark.parametrize(
    ("owner", "points"),
    [
        (seat(41, 58), 2),
        (seat(cities=[41, 58]), 4),
        (seat(holds="2 point, knight, roads"), 2),
        (seat(knights=3), 2),
        (seat(blocks=1), 3),
        (seat(41, roads=chain(41, 50, 58, 65, 72, 80, 88, 95)), 1),
    ],
)
def test_c32_points(owner, points):
    assert position(owner).scores[0] == points


ELEVEN = {"cities": [0, 7, 140, 112], "roads": chain(41, 50, 58), "knights": 2}


@pytest.mark.parametrize("move", ["settle 58", "buy point", "play knight", "block"])
def test_c33_the_target_ends_the_game_at_once_hidden_cards_included(move):
    rich = seat(41, RIM, hand="wood, brick, wool, grain, ore", holds="point, knight", **ELEVEN)
    state = position(rich)
    assert (state.scores[0], state.is_over) == (11, False)
    state.play(move)
    assert (state.ending, state.winners, state.legal_moves()) == ("target", [0], [])
    assert state.rewards == pytest.approx([1, -1 / 3, -1 / 3, -1 / 3])


def test_c33_the_target_is_an_option():
    state = position(seat(41, 58, 63, hand="2 grain, 3 ore"), options={"target": 4})
    assert play(state, "city 41").winners == [0]


@pytest.mark.parametrize(
    ("seats", "winners", "rewards"),
    [
        ([seat(RIM), seat(41, holds="point"), seat(0)], [1], [-0.5, 1, -0.5]),
        ([seat(RIM, 58), seat(41), seat(cities=[0])], [0, 2], [0.5, -1, 0.5]),
        ([seat(RIM), seat(41), seat(0)], [0, 1, 2], [0, 0, 0]),
    ],
)
def test_c33_the_16th_black_block_ends_it_and_the_best_scores_win(seats, winners, rewards):
    state = position(*seats, phase="roll", black_blocks=14, options={"players": 3})
    play(state, "roll 3 4, robber G4, end")
    assert (play(state, "roll 3 4").ending, state.truncated) == ("pharaoh", False)
    assert (state.winners, state.rewards) == (winners, rewards)


def test_c33_nobody_discards_after_the_last_black_block():
    state = position(seat(RIM, hand="9 ore"), phase="roll", black_blocks=15)
    assert (play(state, "roll 3 4").is_over, hand(state, 0)) == (True, {"ore": 9})


@pytest.mark.parametrize(("options", "limit"), [({}, 1000), ({"max_turns": 2}, 2)])
def test_c34_the_cut_off_counts_ends_and_has_no_winner(options, limit):
    state = position(seat(41), turns=limit - 2, options=options)
    assert not play(state, "end, roll 1 1").is_over
    assert (play(state, "end").truncated, state.ending) == (True, "cut-off")
    assert (state.winners, state.rewards) == ([], [0, 0, 0, 0])
