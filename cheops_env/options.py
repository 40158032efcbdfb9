"""The options of `load("cheops")`."""

from typing import Any, Literal

from pydantic import Field

from cheops_env.components import BANK, FOUNDING_ROUNDS
from pharaoh_gym.checks import Schema

MOST_OFFERS = 20
LARGEST_OFFER = 9
HIGHEST_TARGET = 30


class Options(Schema):
    """The keywords of `load("cheops", ...)`.

    Attributes:
        players: From 2 to 4.
        map: A shipped map's name, a map file's path, or a dict with a map file's keys.
        max_offers: The drafts that a turn allows. 0 turns trade between players off (C27).
        offer_size: The most cards on each side of an offer (C25).
        pharaoh_starts: What the pharaoh waits for: a building on the rim, or a block (C15).
        ship_moves: Whether a player may move a ship once a turn (C12).
        target: The points that end the game (C33).
        max_turns: The turns after which the game is cut off (C34).
        shuffle: Whether each game deals its own terrain, numbers and harbours (C37).
    """

    players: int = Field(default=4, ge=2, le=4)
    map: Any = "nile"
    max_offers: int = Field(default=2, ge=0, le=MOST_OFFERS)
    offer_size: int = Field(default=3, ge=1, le=LARGEST_OFFER)
    pharaoh_starts: Literal["settlement", "block"] = "settlement"
    ship_moves: bool = False
    target: int = Field(default=12, ge=4, le=HIGHEST_TARGET)
    max_turns: int = Field(default=1000, ge=1, lt=2**63)
    shuffle: bool = False


def most_moves(options: Options) -> int:
    """A number of moves that no game exceeds."""
    # Each purchase, bank trade and discard returns a card, and only `plenty` draws after the roll.
    spending = sum(BANK) + 2
    # Both sides' cards, `offer`, the answers and the deal.
    offers = options.max_offers * (2 * options.offer_size + options.players + 1)
    # The roll, the robber and its theft, a card and its two moves, moving a ship, and `end`.
    others = 9
    return 2 * FOUNDING_ROUNDS * options.players + options.max_turns * (spending + offers + others)
