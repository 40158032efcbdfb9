"""What a new user does first. It runs in a new environment, outside the checkout."""

import importlib.util
import json
import re
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import gymnasium

import cheops_env
import pharaoh_agents
import pharaoh_gym
from pharaoh_gym.pictures import to_rgb

COMMAND = Path(sysconfig.get_path("scripts")) / "pharaoh-gym"
PACKAGES = Path(sysconfig.get_path("purelib"))

assert Path(pharaoh_gym.__file__).is_relative_to(PACKAGES)
assert not any(map(importlib.util.find_spec, ["torch", "agents", "training", "tests"]))
assert (PACKAGES / "pharaoh_training/recipes/cheops.toml").is_file()
assert (PACKAGES / "pharaoh_gym/py.typed").is_file()

for name in ("faraon", "cheops"):
    game = pharaoh_gym.load(name)
    state = game.new_state(seed=1)
    for agent in ("weighted", "heuristic", "search", "ppo", "ppo-search"):
        state.play(pharaoh_agents.load(agent, game, seed=1).act(state.view(state.to_move)))
    assert to_rgb(state).std() > 0

    env = gymnasium.make(f"{name}_env:{name.capitalize()}-v0")
    _, info = env.reset(seed=1)
    env.step(env.action_space.sample(info["action_mask"]))

    entrants = ["ppo", *["random"] * (game.num_players - 1)]
    output = subprocess.check_output([COMMAND, "arena", name, *entrants, "--games=20", "--json"])
    assert json.loads(output)["players"][0]["win_rate"] > 0.8
cheops_env.env().reset(seed=1)

refusal = subprocess.run([COMMAND, "train", "faraon"], capture_output=True, text=True)
assert refusal.returncode != 0
assert "'train' extra" in refusal.stderr
assert "Traceback" not in refusal.stderr

for extra, module in (("openspiel", "pharaoh_gym.openspiel"), ("train", "pharaoh_gym.sb3")):
    refusal = subprocess.run([sys.executable, "-c", f"import {module}"], capture_output=True)
    assert f"{extra!r} extra".encode() in refusal.stderr

play = [COMMAND, "play", "cheops", "you", "heuristic", "search", "ppo", "--no-browser"]
with subprocess.Popen(play, stdout=subprocess.PIPE, text=True) as server:
    try:
        url = re.search(r"http://127\.0\.0\.1:\d+/\w+/", server.stdout.readline())[0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"main.js" in direct.open(url).read()
        assert b"import" in direct.open(url + "main.js").read()
    finally:
        server.terminate()

print(f"All works on Python {sys.version_info[0]}.{sys.version_info[1]}.")
