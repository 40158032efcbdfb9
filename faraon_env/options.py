"""The options of `load("faraon")`."""

from pydantic import Field

from faraon_env.board import MAX_STONES
from pharaoh_gym.checks import Schema


class Options(Schema):
    """Faraon's options.

    Attributes:
        players: 2 to 4.
        stones: 2 to 7.
        max_plies: The turns after which a game is cut off, with no winner.
    """

    players: int = Field(default=2, ge=2, le=4)
    stones: int = Field(default=MAX_STONES, ge=2, le=MAX_STONES)
    max_plies: int = Field(default=1000, ge=1, lt=2**63)
