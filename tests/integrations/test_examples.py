"""The examples for other libraries train agents that then play better."""

import re

import pytest

from tests.integrations.environments import run, run_with_ray

pytestmark = pytest.mark.slow


def assert_beats_random(output):
    shares = re.findall(r"[\d.]+% \(([\d.]+)-([\d.]+)\)", output)
    (trained_low, _), (_, random_high) = shares[:2]
    assert float(trained_low) > float(random_high), output
    assert "forfeit" not in output


def test_torchrl():
    assert_beats_random(run("torchrl", "examples/torchrl_self_play.py", "--iterations=3"))


def test_tianshou():
    assert_beats_random(run("tianshou", "examples/tianshou_self_play.py", "--iterations=3"))


def test_rllib_on_the_cluster_at_an_address():
    output = run_with_ray("tests/integrations/rllib_on_a_cluster.py", "--iterations=3")
    assert re.search(r"Iteration 3: 12,000 moves, loss -?\d", output)
    assert re.search(r"Actors on this cluster: [1-9]", output)
    assert_beats_random(output)


def test_a_language_model_learns_to_play_legal_moves():
    output = run("transformers", "examples/language_model_rl.py")
    before, after = map(int, re.findall(r"training: (\d+) of 128 ", output))
    assert after >= before + 20, output
