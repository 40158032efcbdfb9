"""The search trees, as flat arrays of records.

A node is a decision as its seat sees it: the actions since the root, and that seat's observation.
It stores no position. Each simulation deals a world at the root and plays down from there, so dice
and hidden cards branch by themselves, each outcome as often as it occurs.
"""

from typing import NamedTuple

import numpy as np

from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.structs import Array, Struct, field

NO_NODE = NO_EDGES = -1
FREE = 0
"""As `Slot.tag`: no node is here."""


class Settings(Struct):
    """`TreeSearch`'s parameters, as the kernels read them."""

    simulations: int = field(np.int64)
    is_gumbel: bool = field(np.bool_)
    explore: bool = field(np.bool_)
    discount: float = field(np.float64)
    c_puct: float = field(np.float64)
    dirichlet_alpha: float = field(np.float64)
    dirichlet_fraction: float = field(np.float64)
    temperature: float = field(np.float64)
    considered: int = field(np.int64)
    value_scale: float = field(np.float64)


class Tree(Struct):
    """One game's search."""

    stream: Array = field(np.int64, 1)
    simulations: int = field(np.int64)  # How many have been backed up.
    num_legal: int = field(np.int64)  # At the root.
    root: int = field(np.int64)  # NO_NODE if the root's move is forced, or not yet evaluated.
    # The simulation in progress.
    first_choice: int = field(np.int64)  # Among the root's legal actions.
    leaf: int = field(np.int64)


class Node(Struct):
    """One decision.

    Most are never visited again. So at first a node keeps only the logits of its legal actions, and
    it gets its edges when a simulation has to choose there.
    """

    key: int = field(np.int64)
    first_logit: int = field(np.int64)
    first_edge: int = field(np.int64)
    visits: int = field(np.int32)  # Those of all its edges together.
    most_visits: int = field(np.int32)  # Those of its most visited edge.
    value: float = field(np.float32)  # What `evaluate` gave its seat.
    mean_value: float = field(np.float32)  # Of that and all its visits.
    # Several nodes may lead here, so each simulation leaves its own trail.
    parent: int = field(np.int32)
    choice: int = field(np.int16)
    num_legal: int = field(np.int16)
    seat: int = field(np.int8)


class Slot(Struct):
    """One place in a tree's hash table, which finds a node by its key."""

    tag: int = field(np.int32)  # Part of the key, so that a search seldom has to read the node.
    node: int = field(np.int32)


class Edge(Struct):
    """One legal action of a node. A node's edges lie in a row, in the order of the actions."""

    prior: float = field(np.float32)
    visits: int = field(np.int32)
    value: float = field(np.float32)  # The mean of its visits, for the node's seat.


class RootAction(Struct):
    """One legal action at the root, with what the result needs of it."""

    action: int = field(np.int32)
    visits: int = field(np.int32)
    noisy_logit: float = field(np.float32)
    policy: float = field(np.float32)
    values: Array = field(np.float32, MAX_SEATS)  # The means of its visits, by absolute seat.


class Used(Struct):
    """How much is taken of the pools that all the trees share."""

    nodes: int = field(np.int64)
    logits: int = field(np.int64)
    edges: int = field(np.int64)


class Forest(NamedTuple):
    """All the arrays of one `run`. A *row* is one of the games that it searches."""

    settings: Array
    players: int
    roots: Array
    """(rows, bytes): the true positions."""
    trees: Array
    slots: Array
    """(rows, more than a tree can have nodes)"""
    actions: Array
    """(rows, the most legal actions of any root)"""
    used: Array
    nodes: Array
    logits: Array
    edges: Array
    """As long as `logits`, so there is always room."""

    def with_room_for(self, more: int) -> "Forest":
        """This forest, with larger pools if they cannot take `more` logits."""
        _, logits_used, edges_used = self.used.item()
        if logits_used + more <= len(self.logits):
            return self
        size = 2 * (logits_used + more)
        larger = self._replace(logits=np.empty(size, np.float32), edges=np.empty(size, Edge.dtype))
        larger.logits[:logits_used] = self.logits[:logits_used]
        larger.edges[:edges_used] = self.edges[:edges_used]
        return larger
