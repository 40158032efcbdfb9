"""A test for each rule of Faraon, named for its ID in docs/faraon.md."""

import pytest

import pharaoh_gym
from pharaoh_gym import IllegalMoveError

OUT_OF_THE_WAY = [50, 49, 48, 47, 46, 43]


def position(neutral=(), owned=None, *, to_move=0, plies=0, **options):
    game = pharaoh_gym.load("faraon", **options)
    stones = {"neutral": list(neutral), "owned": owned, "to_move": to_move, "plies": plies}
    return game.state_from_dict(stones)


def ends(state, start):
    """Where the stone on `start` may go."""
    moves = (move.split() for move in state.legal_moves())
    return {int(words[2]) for words in moves if words[:2] == ["move", str(start)]}


def claims(state):
    return {int(move.split()[1]) for move in state.legal_moves() if move.startswith("claim")}


def in_underworld(state):
    return state.game.observation_layout["underworld"].of(state.observe(0)).item()


def test_f1_the_board_is_16_by_4_around_the_underworld():
    cells = pharaoh_gym.load("faraon").board.cells.tolist()
    assert len(cells) == 51
    assert [cells[square] for square in (1, 2, 14, 15, 16, 47, 50)] == [
        [0, 0], [0, 3], [6, 3], [7, 0], [7, 1], [15, 0], [15, 3],
    ]  # fmt: skip


def test_f1_a_square_holds_one_stone_and_the_underworld_any_number():
    state = position([20, 28])
    assert 28 not in ends(state, 20)
    state.play("move 20 0")
    assert in_underworld(state) == 6


def test_f2_the_exits_lead_to_1_and_2_and_not_back():
    state = position([1], stones=2)
    assert ends(state, 1) == {3}
    assert ends(position([50], stones=2), 0) == {1, 2}


@pytest.mark.parametrize(
    ("square", "expected"),
    [(16, {0, 15, 17, 20}), (17, {0, 16, 18, 21}), (13, {11, 15}), (14, {12, 18}), (6, {4, 8})],
)
def test_f2_only_16_and_17_lead_into_the_underworld(square, expected):
    assert ends(position([square]), square) == expected


@pytest.mark.parametrize(
    ("square", "expected"),
    [
        (48, {44, 47, 49}),
        (49, {45, 48, 50}),
        (43, {39, 47}),
        (46, {42, 50}),
        (40, {36, 39, 41}),
        (41, {37, 40, 42}),
    ],
)
def test_f3_a_throne_is_entered_only_from_behind(square, expected):
    assert ends(position(owned=[square, None]), square) == expected


def test_f3_the_court_is_39_to_50():
    squares = [square for square in range(1, 51) if square not in (44, 45)]
    claimable = [square for square in squares if claims(position([square]))]
    assert claimable == [39, 40, 41, 42, 43, 46, 47, 48, 49, 50]


def test_f4_steps_are_orthogonal_and_a_move_may_turn():
    assert ends(position([24]), 24) == {20, 23, 25, 28}
    assert ends(position([24, 1]), 24) == {16, 19, 21, 26, 27, 29, 32}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_f5_seat_0_begins_with_all_stones_neutral_and_turns_go_round(players):
    state = pharaoh_gym.load("faraon", players=players).new_state(0)
    assert in_underworld(state) == 7
    assert state.to_dict()["owned"] == [None] * players
    for ply in range(2 * players):
        assert state.to_move == ply % players
        state.play(state.legal_moves()[0])


@pytest.mark.parametrize("count", range(1, 8))
def test_f6_a_stone_leaves_by_the_number_in_the_underworld(count):
    assert ends(position(OUT_OF_THE_WAY[: 7 - count]), 0) == {2 * count - 1, 2 * count}


@pytest.mark.parametrize("count", range(1, 8))
def test_f7_a_stone_moves_by_the_number_on_squares(count):
    assert ends(position([1, *OUT_OF_THE_WAY[: count - 1]]), 1) == {1 + 2 * count}


def test_f7_owned_stones_count_too():
    assert ends(position([1], owned=[40, 41]), 1) == {7}


def test_f8_a_move_passes_no_stone():
    assert ends(position([7, 9]), 7) == {3}
    assert ends(position([5]), 0) == {12}


def test_f8_a_move_enters_no_square_twice_and_not_its_start():
    assert ends(position([3, 50, 49]), 3) == {9}


def test_f9_the_underworld_is_only_a_last_step():
    assert 0 in ends(position([20, 50]), 20)
    assert ends(position([16, 17]), 16) == {13, 19, 21, 24}


def test_f9_a_throne_takes_the_exact_count():
    assert ends(position([1], owned=[48, None]), 48) == {43, 45, 50}


def test_f10_an_owned_stone_moves_only_for_its_owner():
    for seat, own, other in [(0, 24, 32), (1, 32, 24)]:
        state = position([9], owned=[24, 32], to_move=seat)
        assert ends(state, 9)
        assert ends(state, own)
        assert not ends(state, other)


def test_f10_a_stone_stays_owned_wherever_it_goes():
    state = position(owned=[39, None])
    state.play("move 39 35")
    assert state.to_dict()["owned"] == [35, None]


def test_f11_a_claim_takes_the_turn_and_needs_a_neutral_stone_in_the_court():
    state = position([38, 40, 47], owned=[None, 42])
    assert claims(state) == {40, 47}
    state.play("claim 40")
    assert (state.to_dict()["owned"], state.to_move) == ([40, 42], 1)
    assert state.to_dict()["neutral"] == [38, 47]


def test_f11_an_owner_cannot_claim():
    assert not claims(position([40], owned=[9, None]))


def test_f12_a_stone_that_returns_turns_neutral_and_its_owner_may_claim_again():
    state = position([40], owned=[20, None])
    state.play("move 20 0")
    assert state.to_dict()["owned"] == [None, None]
    state.play("move 0 11")
    assert claims(state) == {40}


def test_f13_only_a_stone_that_cannot_complete_its_count_returns():
    state = position([1, 5])
    assert (ends(state, 1), ends(state, 5)) == ({0}, {9})
    state.play("move 1 0")
    assert state.to_dict()["neutral"] == [5]


def test_f13_nobody_returns_an_opponents_stone():
    assert not ends(position([5], owned=[None, 1]), 1)
    assert ends(position([5], owned=[1, None]), 1) == {0}


def test_f13_a_path_to_a_throne_counts_only_for_an_owned_stone():
    assert ends(position([43, 47, 50]), 47) == {0}
    assert ends(position([43, 50], owned=[47, None]), 47) == {45}


def test_f14_a_neutral_stone_enters_no_throne():
    assert ends(position([48]), 48) == {47, 49}


def test_f14_the_throne_wins_at_once():
    state = position(owned=[None, 48, None], to_move=1, players=3)
    assert state.scores == [0, 0, 0]
    state.play("move 48 44")
    assert (state.is_over, state.truncated, state.ending) == (True, False, "throne")
    assert (state.winners, state.scores, state.rewards) == ([1], [0, 1, 0], [-0.5, 1, -0.5])
    assert state.legal_moves() == []


@pytest.mark.parametrize(("owned", "stones"), [([None, 1, 2], 3), ([None, 40, 41], 2)])
def test_f15_a_player_with_no_move_and_no_claim_passes(owned, stones):
    state = position(owned=owned, players=3, stones=stones)
    assert state.legal_moves() == ["pass"]
    state.play("pass")
    assert (state.to_move, state.to_dict()["owned"]) == (1, owned)


def test_f15_nobody_else_passes():
    with pytest.raises(IllegalMoveError, match="F15"):
        position().play("pass")


def test_f16_the_cut_off_has_no_winner_and_counts_passes():
    state = position(owned=[None, 1, 2], players=3, stones=3, plies=998)
    state.play("pass")
    assert not state.is_over
    state.play(state.legal_moves()[0])
    assert (state.is_over, state.truncated, state.ending) == (True, True, "cut-off")
    assert (state.winners, state.rewards) == ([], [0, 0, 0])


def test_f16_a_win_on_the_last_ply_stands():
    state = position(owned=[49, None], max_plies=1)
    state.play("move 49 45")
    assert (state.winners, state.truncated) == ([0], False)


def test_f16_a_position_may_repeat():
    state = position([24])
    for move in ["move 24 28", "move 28 24"] * 10:
        state.play(move)
    assert not state.is_over


def count_sequences(state, plies):
    actions = state.legal_actions()
    if plies == 1:
        return len(actions)
    total = 0
    for action in actions:
        child = state.clone()
        child.play(action)
        total += count_sequences(child, plies - 1)
    return total


def test_the_number_of_sequences_from_the_start():
    counts = [count_sequences(position(), plies) for plies in range(1, 7)]
    assert counts == [2, 8, 40, 292, 2742, 33734]


def test_there_are_at_most_1480_moves():
    assert pharaoh_gym.load("faraon").action_layout["move"].size <= 1480
