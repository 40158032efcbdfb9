"""The names, parameters and flags that the released manual shows are all still there."""

import json
import pkgutil
from pathlib import Path

import pytest

from tests.released import names

GOLDEN = json.loads((Path(__file__).with_name("golden") / "names.json").read_text("utf-8"))
COMMANDS = GOLDEN.pop("commands")

BREAKS = {
    "pharaoh_agents:TextAgent",
    "pharaoh_gym.adapters.single:SeatEnv",
    "pharaoh_gym.adapters.vector:SeatVectorEnv",
    "pharaoh_agents.networks:NetworkAgent.new_mind",
    "pharaoh_agents.networks:Ppo.new_mind",
    "pharaoh_gym.agent:CompiledAgent.new_mind",
}
"""Names that are gone or take other parameters. CHANGELOG.md has an upgrade step for each."""


def faults_in(name, released):
    try:
        now = names.parameters_of(pkgutil.resolve_name(name))
    except (ImportError, AttributeError) as failure:
        return [f"{name}: {failure}"]
    faults = []
    for place, parameter in enumerate(released):
        if parameter.startswith("*"):
            candidates, parameter = [each.lstrip("*") for each in now], parameter[1:]
        else:
            candidates = now[place : place + 1]
        if not any(parameter in (each, each.partition("=")[0]) for each in candidates):
            faults.append(f"{name} took {parameter}, and now takes {now}")
    required = {each.lstrip("*") for each in now if "=" not in each}
    added = required - {each.lstrip("*") for each in released}
    return faults + ([f"{name} now needs {added}"] if released and added else [])


def test_every_public_name_takes_what_it_took():
    kept = {name: released for name, released in GOLDEN.items() if name not in BREAKS}
    faults = [fault for name, released in kept.items() for fault in faults_in(name, released)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("pharaoh_gym:Game.vanished", []),
        ("pharaoh_gym:Game.new_state", ["self", "key=None"]),
        ("pharaoh_gym:Game.new_state", ["self", "seed=0"]),
        ("pharaoh_gym:Game.new_batch", ["self", "size", "seed=None", "threads=1"]),
        ("pharaoh_gym:Game.new_batch", ["self"]),
    ],
)
def test_a_break_would_be_seen(name, released):
    assert faults_in(name, released)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_its_flags(command):
    assert set(COMMANDS[command]) <= set(names.commands()[command])
