"""A game's board as a graph, for networks whose weights do not depend on the map."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.layout import Layout

GLOBAL = "global"
"""The kind of the one node that holds all that has no place on the board."""

EdgeType: TypeAlias = tuple[str, str, str]
Indices: TypeAlias = NDArray[np.int64]
Columns: TypeAlias = dict[str, dict[str, Any]]
"""Arrays by kind of node and by name. Each broadcasts to (games, nodes, its own width)."""


class Graph(ABC):
    """A board as nodes of several kinds, and the edges between them. Get it from `game.graph`.

    The map sets the number of nodes and edges. It never changes a width, or what a column means.

    Args:
        observation_layout: The game's observation.
        nodes: How many nodes of each kind the board has. The global node is added.
        links: For two kinds, the pairs of their nodes that are joined, as (2, pairs). The edges
            back, and those to and from the global node, are added.
        score_widths: How many scores a network gives for each node, by kind.
    """

    nodes: dict[str, int]
    """How many nodes there are of each kind."""
    columns: dict[str, dict[str, slice]]
    """For each kind, where each named feature lies on the last axis."""
    widths: dict[str, int]
    """How many features a node of each kind has."""
    score_widths: dict[str, int]
    """How many scores `logits` takes for a node of each kind."""

    def __init__(
        self,
        observation_layout: Layout,
        nodes: Mapping[str, int],
        links: Mapping[tuple[str, str], ArrayLike],
        score_widths: Mapping[str, int],
    ) -> None:
        self._layout = observation_layout
        self.nodes = {**nodes, GLOBAL: 1}
        self.score_widths = {kind: score_widths[kind] for kind in self.nodes}

        to_global = {(kind, GLOBAL): [range(count), [0] * count] for kind, count in nodes.items()}
        self._edges: dict[EdgeType, Indices] = {}
        for (source, target), pairs in {**links, **to_global}.items():
            self._edges[source, "to", target] = np.array(pairs, np.int64)
            back = "from" if source == target else "to"
            self._edges[target, back, source] = np.array(pairs, np.int64)[::-1]

        blank = observation_layout.split(np.zeros((1, observation_layout.size), np.uint8))
        self.columns, self.widths = {}, {}
        for kind, arrays in self._read(blank).items():
            ends = [0, *accumulate(array.shape[-1] for array in arrays.values())]
            self.columns[kind] = dict(zip(arrays, map(slice, ends, ends[1:]), strict=False))
            self.widths[kind] = ends[-1]

        places, taken = {}, 0
        for kind, width in self.score_widths.items():
            places[kind] = taken + np.arange(self.nodes[kind] * width).reshape(-1, width)
            taken += places[kind].size
        self._terms = self._scores_of_actions(places)

    @abstractmethod
    def _read(self, fields: dict[str, NDArray[Any]]) -> Columns:
        """The features of some observations, which come split into their fields."""

    @abstractmethod
    def _scores_of_actions(self, places: dict[str, Indices]) -> list[Indices]:
        """Rows with one of `places`, each (nodes, scores), for every action. Their scores add."""

    @property
    def edges(self) -> dict[EdgeType, Indices]:
        """One board's edges by `(source kind, relation, target kind)`, each as (2, edges).

        This is PyTorch Geometric's `edge_index_dict`, in NumPy.
        """
        return self.batched_edges(1)

    def batched_edges(self, games: int) -> dict[EdgeType, Indices]:
        """Give the edges of several boards as one graph, as PyTorch Geometric batches them.

        Args:
            games: How many boards.

        Returns:
            As `edges`. The nodes are numbered as the rows of `features[kind].reshape(-1, width)`.

        Raises:
            ArgumentError: `games` is not a whole number up to 65,536.
        """
        boards = np.arange(checks.whole_number(games, "games", 0, 2**16))[:, None]
        batched = {}
        for (source, relation, target), (starts, ends) in self._edges.items():
            shifted = starts + boards * self.nodes[source], ends + boards * self.nodes[target]
            batched[source, relation, target] = np.stack(shifted).reshape(2, -1)
        return batched

    def features(self, observations: ArrayLike) -> dict[str, NDArray[np.float32]]:
        """Turn observations into features by node.

        Args:
            observations: (games, observation), unscaled, as a batch gives them. Any other leading
                axes will do, or none.

        Returns:
            For each kind, (games, nodes, width), with entries from 0 to 1.

        Raises:
            ArgumentError: These are not this game's observations.
        """
        given, size = checks.as_array(observations, "observations"), self._layout.size
        if given.dtype.kind not in "iuf" or given.shape[-1:] != (size,):
            raise ArgumentError(
                f"Observations of this game are rows of {size} numbers, "
                f"not {given.dtype} of shape {given.shape}."
            )
        rows = given.reshape(-1, size)
        if rows.dtype != np.uint8 and not np.array_equal(rows, rows.clip(0, 255).round()):
            raise ArgumentError("Observations must be unscaled: whole numbers from 0 to 255.")
        features = {}
        for kind, arrays in self._read(self._layout.split(rows.astype(np.uint8))).items():
            shape = self.nodes[kind], self.widths[kind]
            out = np.empty((len(rows), *shape), np.float32)
            for name, array in arrays.items():
                out[:, :, self.columns[kind][name]] = array
            features[kind] = out.reshape(*given.shape[:-1], *shape)
        return features

    def logits(self, scores: Mapping[str, Any]) -> Any:
        """Turn a network's scores by node into logits by action.

        Args:
            scores: For each kind, (games, nodes, `score_widths[kind]`), in NumPy, torch or JAX.

        Returns:
            (games, actions) in the same library, with gradients. No mask is applied.

        Raises:
            ArgumentError: A kind is missing, or its shape is wrong.
        """
        shapes = {kind: (self.nodes[kind], width) for kind, width in self.score_widths.items()}
        given = {kind: tuple(getattr(each, "shape", ())) for kind, each in scores.items()}
        games = given.get(GLOBAL, ())[:-2]
        if any(given.get(kind) != (*games, *shape) for kind, shape in shapes.items()):
            raise ArgumentError(
                f"Scores must have these shapes after the axis of games: {shapes}. Got {given}."
            )
        parts = [scores[kind].reshape(*games, n * width) for kind, (n, width) in shapes.items()]
        is_tensor = not hasattr(parts[0], "__array_namespace__")  # Of these, only torch has none.
        library = sys.modules["torch"] if is_tensor else parts[0].__array_namespace__()
        flat = library.concat(parts, axis=-1)
        first, *others = (flat[..., places] for places in self._terms)
        return sum(others, first)

    def __repr__(self) -> str:
        return f"<Graph with the nodes {self.nodes}>"
