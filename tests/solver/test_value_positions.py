import json
from pathlib import Path

import numpy as np
import pytest
from pyarrow import parquet

from pharaoh_agents.faraon.blunders import is_blunder
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.faraon.value_positions import value_positions
from pharaoh_gym import ArgumentError
from tests.solver.helpers import faraon
from tests.solver.test_command import run

SAMPLE = Path(__file__).parents[1] / "samples" / "faraon-value-positions-v1.parquet"


def test_the_positions_are_distinct_and_balanced_and_fewer_are_the_start_of_more():
    many, few = value_positions(faraon(3), 3000), value_positions(faraon(3, max_plies=5), 10)
    assert many.values.tolist() == [1, 0, -1] * 1000
    assert len(np.unique(many.observations, axis=0)) == 3000
    np.testing.assert_array_equal(few.observations, many.observations[:10])
    assert (value_positions(faraon(3), 10, seed=1).observations != few.observations).any()


def test_the_command_writes_rows_that_agree_with_the_game_and_the_table(tmp_path):
    path, game = tmp_path / "new" / "values.parquet", faraon(3)
    run("faraon", "--stones", "3", "--positions", str(path), "--count", "30")
    written = parquet.read_table(path)
    assert written.equals(parquet.read_table(SAMPLE), check_metadata=True)
    for row in written.to_pylist():
        state = game.state_from_dict(json.loads(row["position"]))
        assert row["seat"] == state.to_move
        assert row["observation"] == state.observe(state.to_move).tolist()
        assert row["mask"] == state.mask.tolist()
        assert (row["value"], row["distance"]) == load_table(game).outcome(state)
        assert row["best"] == [
            each for each in state.legal_actions() if not is_blunder(state, each)
        ]


def test_saved_rows_of_a_batch_can_be_looked_up(tmp_path):
    positions = value_positions(faraon(3), 9)
    np.save(tmp_path / "states.npy", positions.batch.states)
    values, _ = load_table(faraon(3)).outcomes(np.load(tmp_path / "states.npy"))
    np.testing.assert_array_equal(values, positions.values)


@pytest.mark.parametrize(
    ("game", "count", "message"),
    [
        (faraon(2), 9000, r"too few \w+ positions .* Ask for at most \d"),
        (faraon(3), 0, "count must be"),
        (faraon(3), 10**9, "count must be"),
        (faraon(7), 9, "pharaoh-gym solve faraon --stones 7"),
        (faraon(3, players=3), 9, "2 players"),
    ],
)
def test_mistakes_are_named(game, count, message):
    with pytest.raises(ArgumentError, match=message):
        value_positions(game, count)
