"""Prints the reports of one contest, played locally and on Ray. A test runs this."""

import json
import subprocess
import sys

import ray

import pharaoh_gym
from pharaoh_agents import arena

AGENTS = ["heuristic", *(f"tests/arena/agents.py:{name}" for name in ("Batched", "GlobalChance"))]
AGENTS += ["tests/arena/agents.py:Raises"]


def command_line(*flags):
    arguments = ["arena", "faraon", *AGENTS, "--tournament", "--games=70", "--no-blunders"]
    command = [sys.executable, "-m", "pharaoh_app", *arguments, "--json", *flags]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


if __name__ == "__main__":
    folder, game = sys.argv[1], pharaoh_gym.load("faraon")
    options = {"games": 70, "blunders": False}
    reports = {
        "local": arena.tournament(game, AGENTS, workers=1, **options).to_dict(),
        "a cluster of its own": command_line("--ray", f"--out={folder}/own"),
    }
    address = ray.init(num_cpus=2, include_dashboard=False).address_info["address"]
    reports["by address"] = command_line(f"--ray-address={address}", f"--out={folder}/address")
    reports["connected"] = arena.tournament(game, AGENTS, ray=True, **options).to_dict()
    assert ray.is_initialized()
    print(json.dumps(reports))
