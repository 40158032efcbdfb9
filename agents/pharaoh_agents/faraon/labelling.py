"""Makes the file of `labelled_positions` again, from the table of 7 stones.

python -m pharaoh_agents.faraon.labelling positions-v1.safetensors
"""

import argparse
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

import pharaoh_gym
from faraon_env.rules import COURT_SQUARES
from pharaoh_agents.faraon.blunders import batch_of, can_blunder, sample_positions
from pharaoh_agents.faraon.labelled import FORMAT, SOURCES, VERSION
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.networks.tensor_files import write_tensors
from pharaoh_gym import Game, State
from pharaoh_gym.agent import load_agent
from pharaoh_gym.native.structs import Array

# A change to any of these makes other positions, which need a new name.
_SEARCH = "search-v1:nodes=1000"
_PAIRS = (
    (_SEARCH, "heuristic-v1"),
    (_SEARCH, "ppo-v1"),
    (_SEARCH, "perfect-v1"),
    ("ppo-v1", "heuristic-v1"),
    ("ppo-v1", "perfect-v1"),
    ("perfect-v1", "heuristic-v1"),
)
_GAMES_AT_ONCE = 32
_OPENINGS = (8, 16, 24, 32, 40)
_SETTLING_PLIES = 4
"""How long strong agents play before a position counts as theirs."""
_PLIES = 100


def label_positions(game: Game, each: int) -> dict[str, Array]:
    """A file's tensors: `each` positions from random play and as many from strong play, in turn."""
    sample = sample_positions(game)
    random = [sample[index] for index in range(each)]
    strong = _unseen(_from_strong_play(game), {_key(state) for state in random})
    states = [state for pair in zip(random, strong, strict=False) for state in pair]
    batch, table = batch_of(game, [_at_first_ply(state) for state in states]), load_table(game)
    moves = [table.move_outcomes(batch[index]).values() for index in range(len(batch))]
    return {
        "occupied": batch.states["occupied"],
        "owned": batch.states["owned"][:, : game.num_players],
        "to_move": batch.states["to_move"],
        "source": np.tile(np.arange(len(SOURCES), dtype=np.uint8), each),
        "distances": np.array([move.distance for legal in moves for move in legal], np.uint8),
    }


def _from_strong_play(game: Game) -> Iterator[State]:
    for seed, pair in enumerate(itertools.cycle([*_PAIRS, *(pair[::-1] for pair in _PAIRS)])):
        yield from _one_from_each_game(game, pair, seed)


def _one_from_each_game(game: Game, names: tuple[str, ...], seed: int) -> list[State]:
    """Two positions of one game would be alike, and would make the intervals too narrow.

    Careful players mostly keep the court empty, and then only have to avoid giving a claim. So a
    position counts only once a stone is owned or in the court.
    """
    agents = [load_agent(name, game, seed) for name in names]
    batch = game.new_batch(_GAMES_AT_ONCE, seed, autoreset=False)
    for _ in range(_OPENINGS[seed % len(_OPENINGS)]):
        batch.step(batch.random_actions())
    candidates: list[list[State]] = [[] for _ in range(len(batch))]
    for ply in range(_PLIES):
        batch.step(batch.agent_actions(agents[ply % len(agents)]))
        states = batch.states
        is_contested = states["owned"].any(axis=1) | (states["occupied"] & COURT_SQUARES != 0)
        counts = is_contested & can_blunder(batch) & (ply + 1 >= _SETTLING_PLIES)
        for index in np.flatnonzero(counts).tolist():
            candidates[index].append(batch[index])
    generator = np.random.RandomState(seed)  # Unlike a `Generator`'s, its draws never change.
    return [found[generator.randint(len(found))] for found in candidates if found]


def _unseen(states: Iterator[State], seen: set[bytes]) -> Iterator[State]:
    for state in states:
        if _key(state) not in seen:
            seen.add(_key(state))
            yield state


def _key(state: State) -> bytes:
    return state.observe(state.to_move).tobytes()


def _at_first_ply(state: State) -> dict[str, Any]:
    return state.to_dict() | {"plies": 0}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the labelled positions of faraon-v1.")
    parser.add_argument("file", help="Where to write them.")
    path = parser.parse_args().file
    write_tensors(path, label_positions(pharaoh_gym.load("faraon"), 2000), FORMAT, VERSION)
