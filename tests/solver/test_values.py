import pickle

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents.faraon.solver import Outcome, Summary, has_table, load_table, sets, solve
from pharaoh_gym import ArgumentError
from tests.solver import plain
from tests.solver.helpers import faraon, position, random_positions


def test_three_stones_match_the_rule_page():
    game = faraon(3)
    table = load_table(game)
    assert table.summary == Summary(232_889, 88_460, 40_430, 103_999, 30)
    assert table.outcome(game.new_state()) == Outcome(0, 0)


@pytest.mark.parametrize("stones", [2, 3, pytest.param(4, marks=pytest.mark.slow)])
def test_every_position_matches_a_plain_solver(stones):
    records, values, distances = plain.solve(faraon(stones))
    table = load_table(faraon(stones))
    np.testing.assert_array_equal(table.outcomes(records), (values, distances))
    counts = [np.count_nonzero(values == value) for value in (1, -1, 0)]
    assert table.summary == (len(records), *counts, distances.max())


@pytest.mark.parametrize("stones", [4, *(pytest.param(n, marks=pytest.mark.slow) for n in (5, 6))])
def test_a_position_is_as_good_as_its_best_move(stones):
    game = faraon(stones)
    table, batch = solve(game, threads=2), random_positions(game, 2000)
    values, distances = table.outcomes(batch)
    assert set(values) == {-1, 0, 1}
    np.testing.assert_array_equal(table.action_values(batch).max(axis=1), values)
    np.testing.assert_array_equal(np.isfinite(table.action_values(batch)), batch.masks)
    for index in np.flatnonzero(values):
        moves = table.move_outcomes(batch[index]).values()
        best = max(moves, key=lambda move: (move.value, -move.value * move.distance))
        assert best == (values[index], distances[index])


@pytest.mark.parametrize("stones", range(2, 8))
def test_ranks_count_the_sets_without_a_gap(stones):
    shares = sets.build_ranking(stones)["shares"][0]

    def rank(word):
        parts = [word >> 13 * part for part in range(4)]
        return sum(int(shares[n, (p >> 13).bit_count(), p % 2**13]) for n, p in enumerate(parts))

    assert [rank(word) for word in (0, 2, 4, 6, 8)] == [0, 1, 2, 3, 4]
    assert (
        rank(sum(1 << square for square in plain.SQUARES[-stones:])) == sets.count_sets(stones) - 1
    )


def test_moves_have_their_outcomes_for_the_seat_that_makes_them():
    game = faraon(3)
    state = position(game, [1], [None, 47], to_move=1)
    table = load_table(game)
    assert table.outcome(state) == table.outcome(state.view(0)) == Outcome(1, 1)
    outcomes = table.move_outcomes(state)
    assert list(outcomes) == state.legal_moves()
    assert [move for move, outcome in outcomes.items() if outcome == (1, 1)] == ["move 47 44"]


def test_the_clock_is_ignored_until_the_game_is_over():
    table = load_table(faraon(3))
    state = position(faraon(3, max_plies=1), [1], [47, None])
    assert table.move_outcomes(state) == table.move_outcomes(position(faraon(3), [1], [47, None]))
    for move, outcome in {"move 47 44": (1, 0), "move 0 2": (0, 0)}.items():
        over = state.clone()
        over.play(move)
        assert table.outcome(over) == outcome
        assert table.move_outcomes(over) == {}


def test_has_table_solves_nothing(table_folder):
    assert [has_table(faraon(stones)) for stones in (2, 5, 6, 7)] == [True, True, False, False]
    assert not has_table(faraon(3, players=3))
    assert not has_table(pharaoh_gym.load("cheops"))
    assert not table_folder.exists()


def test_a_large_table_names_the_command_that_makes_it():
    with pytest.raises(ArgumentError, match="pharaoh-gym solve faraon --stones 7"):
        load_table(faraon(7))


def test_other_games_and_things_are_refused():
    table = load_table(faraon(2))
    mistakes = [
        (lambda: load_table(faraon(2, players=3)), "Only faraon with 2 players"),
        (lambda: load_table("faraon"), "Expected a Game"),
        (lambda: solve(faraon(2), threads=0), "threads must be"),
        (lambda: table.outcome(faraon(3).new_state()), "table for 2 stones"),
        (lambda: table.outcome({}), "Expected a State"),
        (lambda: table.outcomes(faraon(3).new_batch(1)), "table for 2 stones"),
        (lambda: table.action_values(np.zeros(3)), "Expected a Batch"),
    ]
    for mistake, message in mistakes:
        with pytest.raises(ArgumentError, match=message):
            mistake()
    with pytest.raises(TypeError, match="load_table"):
        pickle.dumps(table)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("occupied", 0b1110),
        ("occupied", 1 << 44 | 2),
        ("occupied", -1),
        ("to_move", 2),
        ("owned", (9, 0, 0, 0)),
        ("owned", (-3, 0, 0, 0)),
        ("owned", (99, 0, 0, 0)),
        ("owned", (1, 1, 0, 0)),
        ("owned", (0, 0, 1, 0)),
    ],
)
def test_a_record_that_is_no_position_never_reaches_a_kernel(key, value):
    records = faraon(2).new_batch(2).states.copy()
    records["occupied"] = 0b110
    records[key][1] = value
    with pytest.raises(ArgumentError, match="State 1 is no position"):
        load_table(faraon(2)).outcomes(records)
