"""Plays Faraon's seeded cases on `senet`, a renamed copy of the release's, and prints the lines."""

import json

import senet_env

import pharaoh_gym
from pharaoh_gym import pictures
from tests.released import seeded

game = pharaoh_gym.load("senet", **seeded.OPTIONS["faraon"])
assert senet_env.env().game.name == "senet"

state = game.new_state(1)
seeded.play_state(state, 20)
assert pharaoh_gym.Record.from_dict(state.record().to_dict()).final_state().key() == state.key()
assert pictures.to_svg(state.view(0)).startswith("<svg")
assert str(state)

cases = [
    *(f"faraon in_{each}" for each in ("states", "clones", "batches", "pettingzoo", "gymnasium")),
    *(f"faraon weighted-v1 {each}" for each in ("in_act", "in_playout", "as_opponent", "in_arena")),
]
print(json.dumps({case: seeded.CASES[case][0](game, *seeded.CASES[case][2:]) for case in cases}))
