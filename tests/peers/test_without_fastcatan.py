"""What `alphabeta` and `--outside` do before they need fastcatan."""

import importlib.util
import json
from pathlib import Path

import numpy as np
import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import benchmark
from pharaoh_agents.catan.translation import Translator
from pharaoh_agents.results import Estimate
from pharaoh_app.commands.benchmark import command
from pharaoh_gym import ArgumentError, MissingExtraError


@pytest.mark.parametrize(
    "options", [{"players": 3}, {"target": 8}, {"costs": {"road": {}}}, {"deck": {"knight": 1}}]
)
def test_alphabeta_refuses_a_game_that_fastcatan_cannot_play(options):
    with pytest.raises(ArgumentError, match=f"needs {next(iter(options))}="):
        pharaoh_agents.load("alphabeta", pharaoh_gym.load("catan", **options))


def test_alphabeta_refuses_other_harbours():
    island = pharaoh_gym.load("catan").options["map"]
    game = pharaoh_gym.load("catan", map=island | {"harbours": island["harbours"][1:]})
    with pytest.raises(ArgumentError, match="only the island"):
        pharaoh_agents.load("alphabeta", game)


def test_a_dealt_board_comes_back_from_its_record():
    game = pharaoh_gym.load("catan")
    translator, state = Translator(game), game.new_state(3)
    dealt = game.state_from_dict({"map": translator.our_map(translator.their_record(state))})
    assert np.array_equal(dealt.observe(0), state.observe(0))


@pytest.mark.skipif(bool(importlib.util.find_spec("fastcatan")), reason="fastcatan is installed.")
def test_the_missing_extra_is_named():
    with pytest.raises(MissingExtraError, match="'peers' extra"):
        pharaoh_agents.load("alphabeta", pharaoh_gym.load("catan"))
    with pytest.raises(MissingExtraError, match="'peers' extra"):
        benchmark.outside("random")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("cheops", {"outside": True}),
        ("catan", {"outside": True, "track": ["default"]}),
        ("catan", {"outside": True, "quick": True, "games": 8}),
        ("catan", {"games": 8}),
    ],
)
def test_no_flag_is_ignored(name, flags):
    with pytest.raises(ArgumentError, match=r"--outside|--quick"):
        command(name, ["random"], **flags)


def test_a_result_is_written_as_its_sample_is():
    stored = json.loads((Path(__file__).parents[1] / "samples/outside-result-v1.json").read_text())
    fields = {key: stored[key] for key in stored.keys() - {"format", "version", "host"}}
    fields["win_share"] = Estimate(**stored["win_share"])
    fields["by_seat"] = [Estimate(**each) for each in stored["by_seat"]]
    assert json.loads(benchmark.OutsideResult(**fields).to_json()) == stored
