"""Fixed positions of 7-stone Faraon that ship with exact labels, so that no solver run is needed.

A blunder's *depth* is how many plies a search must see to refute it, the move itself included: the
length of the win that it throws away, or of the loss that it allows, whichever is shorter.
"""

import functools
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import pharaoh_gym
from faraon_env.state import NO_STONE
from pharaoh_agents.faraon.blunders import Blunders, ask, batch_of
from pharaoh_agents.networks.tensor_files import read_tensors
from pharaoh_gym import ArgumentError, Batch, checks
from pharaoh_gym.errors import unknown
from pharaoh_gym.native import bits
from pharaoh_gym.native.structs import Array

__all__ = ["BlunderReport", "LabelledPositions", "blunder_report", "labelled_positions"]

FORMAT = "pharaoh-gym faraon labelled positions"
VERSION = 1
FILES = {
    f"faraon-v{number}": Path(__file__).with_name("shipped") / f"positions-v{number}.safetensors"
    for number in (1, 2)
}
SOURCES = ("random", "strong")
_NEVER = 255
DEPTHS = {"1-2": (1, 2), "3-4": (3, 4), "5-8": (5, 8), "9+": (9, _NEVER)}


class BlunderReport(NamedTuple):
    """An agent's blunder rates in labelled positions.

    Attributes:
        overall: In all the positions.
        by_source: In those from `"random"` play, and in those from `"strong"` play.
        by_depth: For depths of `"1-2"`, `"3-4"`, `"5-8"` and `"9+"` plies: how often it made a
            blunder of that depth, in the positions that offer one.
    """

    overall: Blunders
    by_source: dict[str, Blunders]
    by_depth: dict[str, Blunders]


class LabelledPositions:
    """Positions in which a blunder is possible, with the outcome of every legal move.

    Get them from `labelled_positions`. The arrays are read-only.

    Args:
        tensors: The content of a shipped file.
        count: How many positions to take from its start.

    Attributes:
        game: Faraon with its default options.
        sources: (positions,): `"random"` or `"strong"`, the kind of play that each comes from.
        masks: (positions, actions): the legal actions.
        action_values: (positions, actions): 1, 0 or -1 for the seat to move, and -inf if illegal.
        distances: (positions, actions): the plies to the end after each legal action, itself
            included, when the winner hurries and the loser delays. 0 for a draw.
        depths: (positions, actions): each blunder's depth, and 0 for any other action.
        checksum: Changes with any position or label.
    """

    def __init__(self, tensors: Mapping[str, Array], count: int) -> None:
        self.game = pharaoh_gym.load("faraon")
        columns = [tensors[name][:count] for name in ("occupied", "owned", "to_move")]
        self._positions = list(map(_position, *(column.tolist() for column in columns)))
        self.sources: NDArray[np.str_] = np.array(SOURCES)[tensors["source"][:count]]
        self.masks: NDArray[np.bool_] = self.new_batch().masks
        self.distances = distances = np.zeros(self.masks.shape, np.uint8)
        distances[self.masks] = tensors["distances"][: np.count_nonzero(self.masks)]
        self.action_values, self.depths = judge_moves(self.masks, distances)

        labels = self.sources == SOURCES[0], distances
        content = b"".join(array.tobytes() for array in (*columns, *labels))
        self.checksum = hashlib.sha256(content).hexdigest()
        for array in (self.sources, self.masks, self.action_values, self.distances, self.depths):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self._positions)

    def new_batch(self) -> Batch:
        """Make a batch of the positions. Its seed is always the same."""
        return batch_of(self.game, self._positions)

    def ask(self, agent: Any) -> NDArray[np.int64]:
        """Get an agent's move in each position.

        Args:
            agent: Anything that `load_agent` takes.

        Returns:
            An action for each position. It is -1 where `act` gave an illegal move.

        Raises:
            ArgumentError: `agent` is none, or was made for another game than `self.game`.
        """
        return ask(agent, self.new_batch())

    def is_blunder(self, actions: ArrayLike) -> NDArray[np.bool_]:
        """Judge one action in each position.

        Args:
            actions: An integer for each position.

        Returns:
            (positions,): whether each action is a blunder or is illegal.

        Raises:
            ArgumentError: `actions` has another length, or is not of integers.
        """
        return ~self._is_among(actions, self.masks & (self.depths == 0))

    def report(self, actions: ArrayLike) -> BlunderReport:
        """Work out the blunder rates of one action in each position.

        Args:
            actions: An integer for each position. An illegal one is a blunder at every depth.

        Returns:
            The rates, with their intervals. A source or a depth with no position is left out.

        Raises:
            ArgumentError: `actions` has another length, or is not of integers.
        """
        is_blunder = self.is_blunder(actions)
        by_source = {source: is_blunder[self.sources == source] for source in SOURCES}
        by_depth = {}
        for name, (least, most) in DEPTHS.items():
            is_this_deep = (least <= self.depths) & (self.depths <= most)
            is_avoided = self._is_among(actions, self.masks & ~is_this_deep)
            by_depth[name] = ~is_avoided[is_this_deep.any(axis=1)]
        return BlunderReport(Blunders.among(is_blunder), _rates(by_source), _rates(by_depth))

    def _is_among(self, actions: ArrayLike, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        chosen = checks.integers(actions, "actions", len(self))
        inside = chosen.clip(0, self.game.num_actions - 1)
        return np.asarray((chosen == inside) & marked[np.arange(len(self)), inside])

    def __repr__(self) -> str:
        return f"<{len(self):,} labelled positions of Faraon>"


def labelled_positions(name: str = "faraon-v1", count: int | None = None) -> LabelledPositions:
    """Load the positions that ship with the package.

    Args:
        name: The benchmark that they belong to. Its positions and labels never change.
        count: How many to take from the start, or None for all. In `faraon-v1` the sources
            alternate, and in `faraon-v2` won and drawn positions do.

    Returns:
        The positions, with their labels.

    Raises:
        ArgumentError: There is no such name, or there are not that many positions.
    """
    if not isinstance(name, str) or name not in FILES:
        raise ArgumentError(unknown("set of positions", name, FILES))
    tensors = _read(name)
    total = len(tensors["source"])
    taken = total if count is None else checks.whole_number(count, "count", 1, total)
    return LabelledPositions(tensors, taken)


def blunder_report(agent: Any, name: str = "faraon-v1", count: int | None = None) -> BlunderReport:
    """Measure an agent's blunder rates in 7-stone Faraon, by source and by depth.

    Args:
        agent: Anything that `load_agent` takes, for Faraon's default options.
        name: The benchmark whose positions it is asked about.
        count: How many of them, or None for all.

    Returns:
        The rates, with their 95% intervals. An illegal move counts as a blunder.

    Raises:
        ArgumentError: `agent` is none or is for another game, or `name` or `count` is wrong.
    """
    positions = labelled_positions(name, count)
    return positions.report(positions.ask(agent))


@functools.cache
def _read(name: str) -> dict[str, Array]:
    return read_tensors(FILES[name], FORMAT, VERSION)[0]


def _position(occupied: int, owned: list[int], to_move: int) -> dict[str, Any]:
    return {
        "neutral": [square for square in bits.unpack(occupied) if square not in owned],
        "owned": [None if square == NO_STONE else square for square in owned],
        "to_move": to_move,
    }


def judge_moves(
    masks: NDArray[np.bool_], distances: NDArray[np.uint8]
) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
    """Each action's value and depth, from its distance: odd for a win, and 0 for a draw."""
    wins = distances % 2 == 1
    loses = (distances > 0) & ~wins
    values = np.where(masks, wins.astype(np.float32) - loses, np.float32(-np.inf))
    quickest_win = distances.min(axis=1, keepdims=True, where=wins, initial=_NEVER)
    refuted_in = np.minimum(quickest_win, np.where(loses, distances, _NEVER))
    return values, refuted_in * (masks & (values < values.max(axis=1, keepdims=True)))


def _rates(groups: Mapping[str, NDArray[np.bool_]]) -> dict[str, Blunders]:
    return {name: Blunders.among(flags) for name, flags in groups.items() if len(flags)}
