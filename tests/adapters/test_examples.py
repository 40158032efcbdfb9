"""The examples that use a batch and the SB3 adapter."""

import ast
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pharaoh_gym

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))


@pytest.mark.parametrize("name", ["self_play", "resampled_search", "demo", "openspiel_bots"])
def test_an_example_uses_no_private_name(name):
    nodes = ast.walk(ast.parse((EXAMPLES / f"{name}.py").read_text("utf-8")))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert {name for name in used if name.startswith("_")} <= {"__init__", "__name__"}


def test_self_play_learns_to_beat_random():
    game = pharaoh_gym.load("faraon", stones=3, max_plies=100)
    network = example("self_play").train(game, rounds=100)
    assert (game.new_batch(300, seed=2).playout([network, "random"])[:, 0] > 0).mean() > 0.7


def test_the_search_beats_random_players():
    game, search = pharaoh_gym.load("cheops", target=4, max_offers=0), example("resampled_search")
    wins = sum(seed % 4 in search.play(game, seed % 4, 24, seed).winners for seed in range(16))
    assert wins > 8  # A random player gets there less than once in a hundred tries.


def test_the_search_chooses_the_same_in_worlds_that_its_seat_cannot_tell_apart():
    state, rng = pharaoh_gym.load("cheops", target=6).new_state(1), np.random.default_rng(0)
    while len(state.history) < 150 or len(state.legal_actions()) < 6:
        state.play(rng.choice(state.legal_actions()))
    search, seat = example("resampled_search").ResampledSearch, state.to_move
    worlds = [state.resample(seat, seed) for seed in range(4)]
    assert len({search(4, seed=1).act(world.view(seat)) for world in worlds}) == 1


def test_the_demo_trains_and_reports(capsys):
    demo = example("demo")
    game = pharaoh_gym.load("cheops", target=4, max_offers=0)
    before, after = demo.run(demo.EXPERIMENTS[1]._replace(game=game, steps=1), games=10)
    printed = capsys.readouterr().out
    assert f"Before training: {demo.describe(before, 10)}" in printed
    assert f"After training:  {demo.describe(after, 10)}" in printed
    assert demo.describe(5, 10) == "won  50.0% of 10 games (95% interval 23.7% to 76.3%)"


@pytest.mark.slow
@pytest.mark.parametrize("index", range(3))
def test_the_demos_agents_clearly_improve(index):
    demo = example("demo")
    before, after = demo.run(demo.EXPERIMENTS[index])
    assert after - before > 0.3 * demo.TEST_GAMES
