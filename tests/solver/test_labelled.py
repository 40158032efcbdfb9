import numpy as np
import pytest

from pharaoh_agents.faraon.blunders import sample_positions
from pharaoh_agents.faraon.labelled import blunder_report, labelled_positions
from pharaoh_agents.faraon.labelling import label_positions
from pharaoh_agents.faraon.solver import has_table, load_table
from pharaoh_gym import ArgumentError
from tests.solver.helpers import faraon
from tests.solver.test_blunders import FirstAction, FirstMove, OutOfRange, Passes


def test_the_shipped_positions_are_fixed_and_distinct_and_each_allows_a_blunder():
    positions = labelled_positions()
    assert positions.checksum.startswith("a2c449b537c00fd7")
    assert positions.sources.tolist() == ["random", "strong"] * 2000
    assert len(np.unique(positions.new_batch().observations, axis=0)) == 4000
    assert positions.depths.any(axis=1).all()
    np.testing.assert_array_equal(labelled_positions(count=7).depths, positions.depths[:7])


def test_a_search_makes_no_blunder_within_its_depth_and_some_beyond_it():
    assert not has_table(faraon())
    # It sees a win in one beyond its last ply.
    for depth, seen in [(1, ["1-2"]), (3, ["1-2", "3-4"])]:
        report = blunder_report(f"search:depth={depth},nodes=10000000", count=1000)
        assert [name for name, found in report.by_depth.items() if not found.rate] == seen


def test_the_report_counts_each_group_of_positions():
    positions = labelled_positions(count=400)
    actions = positions.ask(FirstAction())
    np.testing.assert_array_equal(actions, positions.ask(FirstMove()))
    chosen = positions.action_values[np.arange(400), actions]
    is_worse = chosen < positions.action_values.max(axis=1)
    np.testing.assert_array_equal(positions.is_blunder(actions), is_worse)
    report = positions.report(actions)
    assert report.overall.rate == is_worse.mean()
    assert report.by_source["strong"].rate == is_worse[1::2].mean()
    counts = [round(found.rate * found.positions) for found in report.by_depth.values()]
    assert sum(counts) == is_worse.sum()


@pytest.mark.parametrize("agent", [Passes(), OutOfRange()])
def test_an_illegal_move_is_a_blunder_at_every_depth(agent):
    report = blunder_report(agent, count=100)
    assert {found.rate for found in (report.overall, *report.by_depth.values())} == {1}


def test_labelling_writes_the_tables_distances():
    game = faraon(3)
    tensors, sample = label_positions(game, 20), sample_positions(game)
    np.testing.assert_array_equal(tensors["occupied"][::2], sample.states["occupied"][:20])
    first = [outcome.distance for outcome in load_table(game).move_outcomes(sample[0]).values()]
    assert tensors["distances"][: len(first)].tolist() == first


def test_mistakes_are_named():
    with pytest.raises(ArgumentError, match="Did you mean 'faraon-v1'"):
        labelled_positions("faraon-1")
    with pytest.raises(ArgumentError, match="count must be"):
        labelled_positions(count=4001)
    with pytest.raises(ArgumentError, match="actions"):
        labelled_positions(count=5).report([1, 2])
