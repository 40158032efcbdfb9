"""Objects that only the release 85b5cc9 has, as in `pickled.py`. This file uses only its API."""

import functools
import re

import numpy as np

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import benchmark
from pharaoh_gym import OPEN, SeatedBatch
from pharaoh_gym.data import Rollouts
from tests.released import pickled, seeded


def _seated(game):
    agents = ["weighted-v1", seeded.Viewer, seeded.Batcher()]
    seatings = [[OPEN, 0, 1], [OPEN, OPEN, 2]]
    batch = game.new_batch(3, 1)
    seated = SeatedBatch(batch, agents, seatings, rotate=True, opening_moves=2, logged=True)
    seated.reset(seed=1)
    return seated


def _play_seated(seated, steps):
    seen = []
    for step in range(steps):
        seated.step(seeded.pick(seated.batch.masks, step))
        seen.append(seeded.checksum(seated.batch.observations, seated.rewards, seated.seatings))
        seated.reset(seated.is_over)
    return [seeded.checksum(*seen)]


def _rollouts(game):
    return Rollouts(game, 3, {"self": 1, "weighted-v1": 1}, seed=1)


def _play_rollouts(rollouts, steps):
    for step in range(steps):
        rollouts.step(seeded.pick(rollouts.masks, step), values=np.full(3, step % 4 / 4))
    if steps < 20:  # The pickle then holds decisions that were not taken yet.
        return []
    played = rollouts.take(gamma=1.0, gae_lambda=0.5)
    return [f"{len(played)} {seeded.checksum(played.observations, played.actions)}"]


def first_listed(messages):
    return "Move: " + re.search(r"legal moves:\s+`(.+?)`", messages[1]["content"])[1]


def _text_agent(game):
    agent = pharaoh_agents.TextAgent(first_listed)
    agent.act(game.new_state(1).view(0))
    return agent


def _use_text_agent(agent):
    agent.act(seeded.game_of("faraon-4-stones").new_state(1).view(0))
    return [f"{agent.counters['failures']} failures"]


def _scorecard(game):
    settings = {"quick": True, "opponents": ["heuristic"], "workers": 1, "progress": False}
    return benchmark.run("cheops-v1", "weighted-v1", **settings)


def _use_scorecard(card):
    assert "weighted" in str(card)
    return [f"{card.worst.score:.4f} {card.worst.low:.4f} {card.worst.high:.4f}"]


def _spiel_state(game):
    from pharaoh_gym.openspiel import to_spiel

    return to_spiel(game).new_initial_state()


def play_spiel(state, steps):
    for step in range(steps):
        actions = state.legal_actions()
        state.apply_action(actions[step * 7919 % len(actions)])
    return [f"{len(state.history())} actions, {seeded.summary(state.to_state(1))}"]


_SHUFFLED = pharaoh_gym.load("cheops", players=3, target=6, max_turns=45, shuffle=True)
_under_way = pickled._under_way
_ADDED = {
    _SHUFFLED: {
        "shuffled state": pickled._ANY_GAME["state"],
        "shuffled batch": pickled._ANY_GAME["batch"],
        "seated": _under_way(_seated, _play_seated),
        "rollouts": _under_way(_rollouts, _play_rollouts),
        "vector-floats": _under_way(
            seeded.vector_env, seeded.play_vector, dtype="float32", max_episode_steps=9
        ),
        "outsider": pickled._agent("outsider-v1"),
        "ppo-search-v2": pickled._agent("ppo-search-v2:nodes=20"),
        "scorecard": (_scorecard, _use_scorecard),
        "openspiel": _under_way(_spiel_state, play_spiel),
    },
    seeded.game_of("faraon-4-stones"): {
        "ppo-search-v1": pickled._agent("ppo-search-v1:nodes=20"),
        "text-agent": (_text_agent, _use_text_agent),
    },
}

CASES = pickled.CASES | {
    f"{game.name} {kind}": (functools.partial(make, game), use)
    for game, added in _ADDED.items()
    for kind, (make, use) in added.items()
}
