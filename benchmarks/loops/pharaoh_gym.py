"""Our own loops, through the public API."""

import importlib
import random
import tempfile
from typing import Any

import gymnasium
import numpy as np

import pharaoh_agents
import pharaoh_gym
from benchmarks.loops import BATCH_SIZE, MID_GAME_MOVES, Loop, repeated
from benchmarks.loops.pettingzoo import episodes

WARM_UP_STEPS = 4000
VECTOR_GAMES, VECTOR_WARM_UP_STEPS = 256, 150
PLAYOUTS_A_CALL = 32
COLLECTED_GAMES = 500


def _options(game: str, trade: bool = False, **more: Any) -> dict[str, Any]:
    return {"players": 4, **more} | ({"max_offers": 0} if game != "faraon" and not trade else {})


def games_in_mid_play(
    game: str, size: int = BATCH_SIZE, threads: int = 1, **options: Any
) -> pharaoh_gym.Batch:
    rules = pharaoh_gym.load(game, **_options(game, **options))
    played = rules.new_batch(min(size, BATCH_SIZE), seed=1)
    for _ in range(WARM_UP_STEPS):
        played.step(played.random_actions())
    games = rules.new_batch(size, seed=2, threads=threads, copy=False)
    games.copy_from(played, np.arange(size) % len(played))
    games.resample(games.to_move, seed=3)  # Copies of one game get dice of their own.
    return games


def batch(
    game: str,
    size: int = BATCH_SIZE,
    threads: int = 1,
    observations: bool = True,
    floats: bool = False,
    **options: Any,
) -> Loop:
    games = games_in_mid_play(game, size, threads, **options)
    output = "float_observations" if floats else "observations"

    def step() -> object:
        games.step(games.random_actions())
        return games.masks, games.rewards, observations and getattr(games, output)

    return Loop(
        repeated(step, min(8, max(1, 8 * BATCH_SIZE // size)), size),
        f"{games.game.observation_layout.size:,} `{games.observations.dtype}`",
        f"{games.game.num_actions:,}",
    )


def bare_steps(game: str) -> Loop:
    games = games_in_mid_play(game)
    return Loop(repeated(lambda: games.step(games.random_actions()), 8, BATCH_SIZE))


def bare_choices(game: str) -> Loop:
    return Loop(repeated(games_in_mid_play(game).random_actions, 8, BATCH_SIZE))


def bare_search(game: str) -> Loop:
    """Only the `flatnonzero` of the PettingZoo loop."""
    mask = games_in_mid_play(game, 1).masks[0].astype(np.int8)
    return Loop(repeated(lambda: np.flatnonzero(mask), 100))


def bare_outputs(game: str) -> Loop:
    """No game at all: only fill arrays like a batch's observations and masks."""
    rules = pharaoh_gym.load(game, **_options(game))
    observations = np.empty((BATCH_SIZE, rules.observation_layout.size), np.uint8)
    masks = np.empty((BATCH_SIZE, rules.num_actions), np.uint8)

    def step() -> None:
        observations.fill(1)
        masks.fill(1)

    return Loop(repeated(step, 8, BATCH_SIZE))


def playouts(game: str, agent: str = "random", **options: Any) -> Loop:
    games = pharaoh_gym.load(game, **_options(game, **options)).new_batch(PLAYOUTS_A_CALL, seed=1)

    def advance() -> int:
        before = games.moves_played.sum()
        games.playout(agent)
        return int(games.moves_played.sum() - before)

    return Loop(advance)


def collect(game: str) -> Loop:
    rules = pharaoh_gym.load(game)
    entrants = ["heuristic"] * rules.num_players

    def step() -> None:
        with tempfile.TemporaryDirectory() as folder:
            pharaoh_agents.collect(
                rules, entrants, folder, games=COLLECTED_GAMES, workers=1, progress=False
            )

    return Loop(repeated(step, 1, COLLECTED_GAMES))


def unrecorded(game: str, in_arena: bool = False) -> Loop:
    """As many games as `collect` plays, by the same agents."""
    from pharaoh_agents import arena

    rules = pharaoh_gym.load(game)
    entrants = ["heuristic"] * rules.num_players

    def match() -> None:
        arena.match(
            rules, entrants, games=COLLECTED_GAMES, workers=1, progress=False, blunders=False
        )

    def playout() -> None:
        rules.new_batch(COLLECTED_GAMES, seed=1, autoreset=False).playout(entrants)

    return Loop(repeated(match if in_arena else playout, 1, COLLECTED_GAMES))


def one_seat(game: str) -> Loop:
    env = gymnasium.make(f"{game}_env:{game.title()}-v0", opponents="random", **_options(game))
    draw = random.Random(1).random

    def episode() -> int:
        _, info = env.reset()
        choices, is_over = 0, False
        while not is_over:
            legal = np.flatnonzero(info["action_mask"])
            choices += len(legal) > 1
            _, _, terminated, truncated, info = env.step(legal.item(int(draw() * len(legal))))
            is_over = terminated or truncated
        return choices

    env.reset(seed=1)
    return Loop(episode)


def vector(opponents: str) -> Loop:
    """The default game, with player trade. A step is one decision of the learner in one game."""
    envs = gymnasium.make_vec("cheops_env:Cheops-v0", VECTOR_GAMES, opponents=opponents)
    generator, info = np.random.default_rng(1), envs.reset(seed=1)[1]
    rows = np.arange(VECTOR_GAMES + 1) * info["action_mask"].shape[1]

    def step() -> None:
        nonlocal info
        legal = np.flatnonzero(info["action_mask"].view(bool))
        firsts = np.searchsorted(legal, rows)
        info = envs.step(legal[generator.integers(firsts[:-1], firsts[1:])] - rows[:-1])[4]

    for _ in range(VECTOR_WARM_UP_STEPS):
        step()
    return Loop(repeated(step, 1, VECTOR_GAMES))


def clones(game: str) -> Loop:
    state = pharaoh_gym.load(game, **_options(game)).new_state(seed=1)
    choose = random.Random(1).choice
    for _ in range(MID_GAME_MOVES):
        state.play(choose(state.legal_actions()))
    return Loop(repeated(state.clone, 1000))


def pettingzoo(game: str, trade: bool = False, as_bools: bool = False) -> Loop:
    return episodes(importlib.import_module(f"{game}_env").env(**_options(game, trade)), as_bools)
