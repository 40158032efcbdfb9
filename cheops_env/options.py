"""The options of `load("cheops")`."""

from typing import Any, Literal

from pydantic import Field

from cheops_env.components import BANK, FOUNDING_ROUNDS
from pharaoh_gym.checks import Schema

MOST_OFFERS = 20
LARGEST_OFFER = 9
HIGHEST_TARGET = 30


class Options(Schema):
    players: int = Field(default=4, ge=2, le=4)
    map: Any = "nile"
    """A shipped map's name, a map file's path, or a dict with a map file's keys."""
    max_offers: int = Field(default=2, ge=0, le=MOST_OFFERS)
    offer_size: int = Field(default=3, ge=1, le=LARGEST_OFFER)
    pharaoh_starts: Literal["settlement", "block"] = "settlement"
    ship_moves: bool = False
    target: int = Field(default=12, ge=4, le=HIGHEST_TARGET)
    max_turns: int = Field(default=1000, ge=1, lt=2**63)
    shuffle: bool = False
    """Whether each game deals its own terrain, numbers and harbours on the map's outline (C37)."""


def most_moves(options: Options) -> int:
    """A number of moves that no game exceeds."""
    # Each purchase, bank trade and discard returns a card, and only `plenty` draws after the roll.
    spending = sum(BANK) + 2
    # Both sides' cards, `offer`, the answers and the deal.
    offers = options.max_offers * (2 * options.offer_size + options.players + 1)
    # The roll, the robber and its theft, a card and its two moves, moving a ship, and `end`.
    others = 9
    return 2 * FOUNDING_ROUNDS * options.players + options.max_turns * (spending + offers + others)
