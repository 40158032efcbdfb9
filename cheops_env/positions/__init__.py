"""Positions as plain data."""

from cheops_env.positions.reading import read_position
from cheops_env.positions.writing import write_position

__all__ = ["read_position", "write_position"]
