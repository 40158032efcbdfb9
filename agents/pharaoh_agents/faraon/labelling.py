"""Makes a file of `labelled_positions` again, from the table of 7 stones.

python -m pharaoh_agents.faraon.labelling faraon-v1 positions-v1.safetensors
"""

import argparse
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

import pharaoh_gym
from faraon_env.rules import COURT_SQUARES
from pharaoh_agents.faraon.blunders import batch_of, can_blunder, sample_positions
from pharaoh_agents.faraon.labelled import FORMAT, SOURCES, VERSION, judge_moves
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
_SEEN_PLIES = 8
"""A hard position is one in which a search of this many plies mostly goes wrong."""
_LEAST_PLIES_TO_WIN = 13
_LEAST_DRAWN_RISK = 0.5
_RANDOM_GAMES, _PLIES_APART = 4096, 7


def label_positions(game: Game, each: int) -> dict[str, Array]:
    """A file's tensors: `each` positions from random play and as many from strong play, in turn."""
    sample = sample_positions(game)
    random = [sample[index] for index in range(each)]
    strong = _unseen(_from_strong_play(game), {_key(state) for state in random})
    states = [state for pair in zip(random, strong, strict=False) for state in pair]
    return _tensors(game, states, np.tile(np.arange(len(SOURCES), dtype=np.uint8), each))


def label_hard_positions(game: Game, each: int) -> dict[str, Array]:
    """A file's tensors: `each` hard positions that are won and as many that are drawn, in turn."""
    won, drawn = (itertools.islice(_unseen(_hard(game, value), set()), each) for value in (1, 0))
    states = [state for pair in zip(won, drawn, strict=True) for state in pair]
    return _tensors(game, states, np.full(len(states), SOURCES.index("random"), np.uint8))


def _tensors(game: Game, states: list[State], sources: Array) -> dict[str, Array]:
    batch = batch_of(game, [_at_first_ply(state) for state in states])
    return {
        "occupied": batch.states["occupied"],
        "owned": batch.states["owned"][:, : game.num_players],
        "to_move": batch.states["to_move"],
        "source": sources,
        "distances": load_table(game).action_outcomes(batch)[1][batch.masks],
    }


def _hard(game: Game, value: int) -> Iterator[State]:
    """From random play, and chosen by the table alone, so that they favour no agent."""
    batch, table = game.new_batch(_RANDOM_GAMES, seed=value), load_table(game)
    while True:
        for _ in range(_PLIES_APART):
            batch.step(batch.random_actions())
        values, distances = table.outcomes(batch)
        is_long = distances >= _LEAST_PLIES_TO_WIN * value
        found = np.flatnonzero((values == value) & is_long & batch.states["owned"].any(axis=1))
        if not value:
            masks = batch.masks[found]
            depths = judge_moves(masks, table.action_outcomes(batch.states[found])[1])[1]
            unseen, sound = (depths > _SEEN_PLIES).sum(axis=1), (masks & (depths == 0)).sum(axis=1)
            found = found[unseen >= _LEAST_DRAWN_RISK * (unseen + sound)]
        yield from (batch[index] for index in found.tolist())
        batch.reset(np.isin(np.arange(len(batch)), found))  # One game's positions would be alike.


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
    makers = {"faraon-v1": (label_positions, 2000), "faraon-v2": (label_hard_positions, 1000)}
    parser = argparse.ArgumentParser(description="Make a benchmark's labelled positions.")
    parser.add_argument("benchmark", choices=makers, nargs="?", default="faraon-v1")
    parser.add_argument("file", help="Where to write them.")
    arguments = parser.parse_args()
    label, each = makers[arguments.benchmark]
    write_tensors(arguments.file, label(pharaoh_gym.load("faraon"), each), FORMAT, VERSION)
