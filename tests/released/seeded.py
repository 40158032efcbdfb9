"""Seeded games through every interface. This file uses only the released API."""

import functools
import tempfile
import zlib
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo

import cheops_env  # noqa: F401
import faraon_env  # noqa: F401
import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import arena

OPTIONS = {
    "faraon": {"max_plies": 120},
    "faraon-4-stones": {"stones": 4, "max_plies": 60},
    "faraon-3-seats": {"players": 3, "stones": 5, "max_plies": 90},
    "cheops": {"max_turns": 120},
    "cheops-short": {"players": 3, "target": 6, "max_turns": 45},
    "cheops-ships": {"players": 2, "ship_moves": True, "pharaoh_starts": "block", "max_turns": 70},
}
AGENTS = {
    "faraon": ["random-v1", "weighted-v1", "heuristic-v1", "search-v1:nodes=300", "ppo-v1"],
    "faraon-4-stones": ["perfect-v1", "ppo-v1:temperature=1", "ppo-search-v1:nodes=30"],
    "faraon-3-seats": ["heuristic-v1", "search-v1:nodes=200", "ppo-search-v1:nodes=20"],
    "cheops": ["random-v1", "weighted-v1", "heuristic-v1", "ppo-v1"],
    "cheops-short": ["search-v1:nodes=400", "ppo-search-v1:nodes=60", "ppo-v1:temperature=1"],
    "cheops-ships": ["heuristic-v1:style=ore", "heuristic-v1:style=pyramid", "ppo-v1"],
}


@functools.cache
def game_of(label):
    return pharaoh_gym.load(label.partition("-")[0], **OPTIONS[label])


def checksum(*parts):
    """Of texts, and of numbers whatever their type."""
    total = 0
    for part in parts:
        data = part.encode() if isinstance(part, str) else np.asarray(part, "<f4").tobytes()
        total = zlib.crc32(data, total)
    return f"{total:08x}"


def pick(masks, step):
    """A legal action for each mask, by a rule that needs no generator."""
    places = (step * 7919 + 13) % np.maximum(np.sum(masks, axis=-1, keepdims=True), 1)
    return (np.cumsum(masks, axis=-1) > places).argmax(axis=-1)


def summary(state):
    moves = state.history
    return f"{len(moves)} moves, scores {state.scores}, {checksum(*moves, state.observe(0))}"


class Viewer:
    """A Python agent that sees one game at a time."""

    def act(self, view):
        return int(pick(view.mask, int(view.observation.sum())))


class Batcher:
    """A Python agent that sees many games at a time."""

    def act_batch(self, observations, masks):
        return pick(masks, observations.sum(axis=1, keepdims=True, dtype=np.int64))


# How each kind of object is played on. The pickles are played on in the same ways.


def play_state(state, steps=10_000):
    for step in range(steps):
        if not state.is_over:
            state.play(int(pick(state.mask, step)))
    return [summary(state)]


def play_batch(batch, steps):
    seen = []
    for _ in range(steps):
        batch.step(batch.random_actions())
        parts = batch.observations, batch.masks, batch.rewards, batch.terminated, batch.truncated
        seen.append(checksum(*parts, batch.final_scores))
    return [f"{batch.moves_played.tolist()} moves, {checksum(*seen)}"]


def play_aec(env, steps):
    seen = []
    for step, agent in enumerate(env.agent_iter(steps)):
        observed, reward, terminated, truncated, _ = env.last()
        seen.append(checksum(agent, *observed.values(), reward, terminated, truncated))
        env.step(None if terminated or truncated else pick(observed["action_mask"], step))
    return [f"{summary(env.game_state)}, {checksum(*seen)}"]


def play_single(env, steps):
    seen, results = [], []
    for step in range(steps):
        observation, *outcome, info = env.step(pick(env.unwrapped.action_masks(), step))
        seen.append(checksum(observation, outcome, info["action_mask"], info["seat"]))
        if any(outcome[1:]):
            results.append(list(map(int, info["scores"])))
            seen.append(checksum(env.reset()[0]))
    return [f"scores {results}, {checksum(*seen)}"]


def play_vector(env, steps):
    seen, flags = [], 0
    for step in range(steps):
        observations, *outcome, info = env.step(pick(env.unwrapped.action_masks(), step))
        seen.append(checksum(observations, outcome, info["action_mask"], info["seat"]))
        flags += int(np.sum(outcome[1:]))
    return [f"{flags} flags, {checksum(*seen)}"]


def play_vec_env(env, steps):
    seen, lengths = [], []
    for step in range(steps):
        *outcome, infos = env.step(pick(np.stack(env.env_method("action_masks")), step))
        ended = [info for info in infos if "episode" in info]
        seen.append(checksum(*outcome, *(info["terminal_observation"] for info in ended)))
        lengths += [info["episode"]["l"] for info in ended]
    return [f"episodes of {lengths}, {checksum(*seen)}"]


def play_agent(agent, game, seed=5):
    """It takes seat 0, and every other seat after it."""
    state, other = game.new_state(seed), Viewer()
    while not state.is_over:
        state.play((other if state.to_move % 2 else agent).act(state.view(state.to_move)))
    return [summary(state)]


def single_env(game, **settings):
    env = gymnasium.make(f"{game.name.title()}-v0", game=game, **settings)
    env.reset(seed=3)
    return env


def vector_env(game, **settings):
    env = gymnasium.make_vec(f"{game.name.title()}-v0", 3, game=game, **settings)
    env.reset(seed=3)
    return env


def vec_env(game, **settings):
    from pharaoh_gym.sb3 import make_vec_env

    env = make_vec_env(game, 3, seed=3, **settings)
    env.reset()
    return env


def aec_env(game):
    env = pettingzoo.make("aec", f"pharaoh/{game.name}-v0", **game.options)
    env.reset(seed=3)
    return env


def arena_games(game, entrants, contest=arena.match, games=1):
    with tempfile.TemporaryDirectory() as folder:
        settings = {"seed": 2, "workers": 1, "progress": False, "blunders": False, "records": True}
        report = contest(game, entrants, games=games, folder=folder, **settings)
        records = map(pharaoh_gym.Record.load, sorted(Path(folder, "records").glob("*.json")))
        lines = [f"{len(record.moves)} moves, {checksum(*record.moves)}" for record in records]
    return [*lines, *(f"{each.wins:.2f} wins, {each.decisions} moves" for each in report.players)]


# The games through each interface.


def in_states(game):
    return [line for seed in (0, 1, 2**70) for line in play_state(game.new_state(seed))]


def in_clones(game):
    state = game.new_state(1)
    play_state(state, 30)
    twins = state.clone(), state.clone(4), game.state_from_dict(state.to_dict(), 4)
    return [line for twin in twins for line in play_state(twin, 100)]


def in_batches(game):
    restarting = game.new_batch(4, seed=1, threads=2)
    lines = play_batch(restarting, 250) + play_batch(game.new_batch(3, 2, autoreset=False), 150)
    restarting.reset(np.arange(4) < 2, seed=9)
    return [*lines, checksum(restarting.playout(), restarting.final_observations)]


def in_pettingzoo(game):
    env = aec_env(game)
    lines = play_aec(env, 2000)
    env.reset()
    return lines + play_aec(env, 100)


def in_gymnasium(game):
    plain = single_env(game, opponents="random-v1")
    other = single_env(game, opponents="random-v1", seat=1, skip_forced=False, opening_moves=5)
    return play_single(plain, 200) + play_single(other, 100)


def in_vectors(game):
    modes = "NextStep", "SameStep", "Disabled"
    settings = {"opponents": "random-v1", "repeat_flags": True}
    envs = [vector_env(game, autoreset_mode=mode, **settings) for mode in modes]
    lines = [line for env in envs for line in play_vector(env, 130)]
    envs[0].reset(seed=[4, 5, 6])
    return lines + play_vector(envs[0], 20)


def in_sb3(game):
    return play_vec_env(vec_env(game, opponents="random-v1"), 130)


def with_python_opponents(game):
    mixed = [Batcher().act_batch, "weighted-v1", Viewer()][: game.num_players - 1]
    envs = [vector_env(game, opponents=each) for each in (Viewer(), Batcher(), mixed)]
    return [line for env in envs for line in play_vector(env, 40)]


def with_python_entrants(game):
    entrants = [Viewer, Batcher, "random-v1", "weighted-v1"]
    match = arena_games(game, entrants[: game.num_players])
    return match + arena_games(game, entrants[1:], arena.tournament)


# Each agent in each place.


def in_act(game, name):
    return play_agent(pharaoh_agents.load(name, game, seed=1), game)


def in_playout(game, name):
    batch = game.new_batch(2, seed=1, autoreset=False)
    for _ in range(10):
        batch.step(batch.agent_actions(name))
    batch.playout([name, "weighted-v1", "random-v1", name][: game.num_players])
    return [f"{batch.moves_played.tolist()} moves, {checksum(batch.final_observations)}"]


def as_opponent(game, name):
    lines = play_single(single_env(game, opponents=name), 40)
    return lines + play_vector(vector_env(game, opponents=name), 15)


def in_arena(game, name):
    return arena_games(game, [name, *["weighted-v1"] * (game.num_players - 1)])


def at_full_size(game, name):
    """A few decisions with the default parameters, which are too slow for whole games."""
    state, agent = game.new_state(2), pharaoh_agents.load(name, game, seed=1)
    guide, moves = pharaoh_agents.load("heuristic-v1", game, seed=1), []
    while len(moves) < 5 and not state.is_over:
        is_asked = len(state.history) % 5 == 4 and len(state.legal_actions()) > 2
        move = state.play((agent if is_asked else guide).act(state.view(state.to_move)))
        moves += [move] * is_asked
    return moves


def _cases():
    interfaces = [in_states, in_clones, in_batches, in_pettingzoo, in_gymnasium, in_vectors, in_sb3]
    for label in ("faraon", "faraon-3-seats", "cheops-short", "cheops-ships"):
        for play in (*interfaces, with_python_opponents, with_python_entrants):
            yield play, label
    for label, names in AGENTS.items():
        for name in names:
            for play in (in_act, in_playout, as_opponent, in_arena):
                yield play, label, name
    for label in ("faraon", "cheops"):
        for name in ("search-v1", "ppo-search-v1"):
            yield at_full_size, label, name


CASES = {" ".join([*words, play.__name__]): (play, *words) for play, *words in _cases()}


def lines_of(case):
    play, label, *names = CASES[case]
    return play(game_of(label), *names)
