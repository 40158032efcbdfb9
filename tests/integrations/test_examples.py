"""The examples for other libraries train agents that then play better."""

import re

import pytest

import pharaoh_gym
from pharaoh_agents import arena
from tests.integrations.environments import run, run_with_ray


def assert_beats_random(output):
    rows = re.findall(r"^\d+ +(.+?) +[\d.]+% \(([\d.]+) to ([\d.]+)\)", output, re.MULTILINE)
    intervals = {name: (float(low), float(high)) for name, low, high in rows}
    _, random_high = intervals.pop("random")
    ((trained_low, _),) = intervals.values()
    assert trained_low > random_high, output
    assert "forfeit" not in output


def test_the_slow_tests_tell_a_winner_from_a_report():
    game = pharaoh_gym.load("faraon", stones=3)
    report = str(arena.match(game, ["random", "heuristic"], games=40, workers=1, blunders=False))
    assert_beats_random(report)
    with pytest.raises(AssertionError):
        assert_beats_random(report.replace("random", "loser").replace("heuristic", "random"))


@pytest.mark.slow
def test_torchrl():
    assert_beats_random(run("torchrl", "examples/torchrl_self_play.py", "--iterations=3"))


@pytest.mark.slow
def test_tianshou():
    assert_beats_random(run("tianshou", "examples/tianshou_self_play.py", "--iterations=3"))


@pytest.mark.slow
def test_rllib_on_the_cluster_at_an_address():
    output = run_with_ray("tests/integrations/rllib_on_a_cluster.py", "--iterations=3")
    assert re.search(r"Iteration 3: 12,000 moves, loss -?\d", output)
    assert re.search(r"Actors on this cluster: [1-9]", output)
    assert_beats_random(output)


@pytest.mark.slow
def test_a_language_model_learns_to_play_legal_moves():
    output = run("transformers", "examples/language_model_rl.py")
    before, after = map(int, re.findall(r"training: (\d+) of 128 ", output))
    assert after >= before + 20, output
