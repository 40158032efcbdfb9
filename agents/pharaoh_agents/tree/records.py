"""The search trees, as flat arrays of records.

A node is a decision as its seat sees it: the actions since the root, and that seat's observation.
It stores no position. Each simulation deals a world at the root and plays down from there, so dice
and hidden cards branch by themselves, each outcome as often as it occurs.
"""

import numpy as np

from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.structs import Array, Struct, field

NO_NODE = -1
FREE = 0
"""As `Node.key`: this place in the hash table holds no node."""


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
    root: int = field(np.int64)  # NO_NODE if the root's move is forced, or not yet evaluated.
    # The simulation in progress.
    first_choice: int = field(np.int64)  # Among the root's legal actions.
    leaf: int = field(np.int64)


class Node(Struct):
    """One decision. A game's nodes are a hash table, by `key`."""

    key: int = field(np.int64)
    first_edge: int = field(np.int64)
    visits: int = field(np.int32)  # Those of all its edges together.
    value: float = field(np.float32)  # What `evaluate` gave its seat.
    # Several nodes may lead here, so each simulation leaves its own trail.
    parent: int = field(np.int32)
    choice: int = field(np.int16)
    num_legal: int = field(np.int16)
    seat: int = field(np.int8)


class Edge(Struct):
    """One legal action of a node. A node's edges lie in a row, in the order of the actions."""

    prior: float = field(np.float32)
    visits: int = field(np.int32)
    value: float = field(np.float32)  # The mean of its visits, for the node's seat.


class RootAction(Struct):
    """What an action needs beyond its `Edge`, if it is one of the root's."""

    noisy_logit: float = field(np.float32)
    visits: int = field(np.int32)
    values: Array = field(np.float64, MAX_SEATS)  # The sums over its visits, by absolute seat.
