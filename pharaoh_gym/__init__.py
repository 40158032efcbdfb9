"""Fast, exact reinforcement-learning environments for the board games Faraon, Cheops and Catan."""

from importlib import metadata

from pharaoh_gym import migrations  # noqa: F401
from pharaoh_gym.agent import Agent, BatchAgent, load_agent
from pharaoh_gym.batch import OPEN, Batch, SeatedBatch
from pharaoh_gym.engine.definition import Symmetry
from pharaoh_gym.errors import (
    AgentUnavailableError,
    ArgumentError,
    FormatError,
    IllegalMoveError,
    MissingExtraError,
    PharaohError,
)
from pharaoh_gym.game import Game, load
from pharaoh_gym.graph import Graph
from pharaoh_gym.layout import Field, Layout
from pharaoh_gym.record import Record
from pharaoh_gym.registry import game_names
from pharaoh_gym.state import State, View

__all__ = [
    "OPEN",
    "Agent",
    "AgentUnavailableError",
    "ArgumentError",
    "Batch",
    "BatchAgent",
    "Field",
    "FormatError",
    "Game",
    "Graph",
    "IllegalMoveError",
    "Layout",
    "MissingExtraError",
    "PharaohError",
    "Record",
    "SeatedBatch",
    "State",
    "Symmetry",
    "View",
    "game_names",
    "load",
    "load_agent",
]

__version__ = metadata.version("pharaoh-gym")

FORWARD_INDICES = True  # See `pharaoh_gym.native.indexing`.
