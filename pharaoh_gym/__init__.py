"""Fast, exact reinforcement-learning environments for the board games Faraon and Cheops."""

from pharaoh_gym.agent import Agent, BatchAgent
from pharaoh_gym.batch import Batch
from pharaoh_gym.definition import Symmetry
from pharaoh_gym.errors import (
    ArgumentError,
    FormatError,
    IllegalMoveError,
    MissingExtraError,
    PharaohError,
)
from pharaoh_gym.game import Game, load
from pharaoh_gym.layout import Field, Layout
from pharaoh_gym.record import Record
from pharaoh_gym.registry import game_names
from pharaoh_gym.state import State, View

__all__ = [
    "Agent",
    "ArgumentError",
    "Batch",
    "BatchAgent",
    "Field",
    "FormatError",
    "Game",
    "IllegalMoveError",
    "Layout",
    "MissingExtraError",
    "PharaohError",
    "Record",
    "State",
    "Symmetry",
    "View",
    "game_names",
    "load",
]
