"""The keys of a position. Counts of cards are dicts by name, such as `{"wood": 2, "gold": 3}`."""

from typing import Annotated, Any

from pydantic import Field

from cheops_env.components import BANK, BLACK_BLOCKS, FREE_PIECES, SUPPLY, Item
from pharaoh_gym.checks import Schema

Count = Annotated[int, Field(ge=0, le=127)]
Counts = dict[str, Count]
Side = Annotated[list[int], Field(min_length=2, max_length=2)]
Dice = Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(min_length=2, max_length=2)]


class StoredPlayer(Schema):
    """One entry of a position's `players`."""

    hand: Counts | None = None
    """By default, the starting gold."""
    known: Counts = Field(default={})
    """The resources that everyone knows to be in the hand."""
    glimpsed: dict[str, Counts] = Field(default={})
    """By an opponent's seat: what thefts have shown this player of that hand, beyond `known`."""
    cards: Counts = Field(default={})
    new_cards: Counts = Field(default={})
    settlements: list[int] = Field(default=[])
    cities: list[int] = Field(default=[])
    roads: list[Side] = Field(default=[])
    ships: list[Side] = Field(default=[])
    blocks: Count = 0
    knights: Count = 0
    discards: int = Field(default=0, ge=0, le=sum(BANK) // 2)


class StoredTerms(Schema):
    """What one seat would give, and what it wants for that."""

    give: Counts = Field(default={})
    want: Counts = Field(default={})


class StoredOffer(StoredTerms):
    """The active seat's offer. A seat that was asked, and is not named here, has rejected it."""

    accepted: list[int] = Field(default=[])
    counters: dict[str, StoredTerms] = Field(default={})
    """By seat, each from its own side."""


class EarlierOffer(StoredOffer):
    """An offer that is closed. A draft that was cancelled has no terms."""

    partner: int | None = None


class StoredPosition(Schema):
    """A key that is `None` here is worked out from the others."""

    phase: str | None = None
    active: int = Field(default=0, ge=0)
    to_move: int | None = None
    turns: int = Field(default=0, ge=0)
    players: list[StoredPlayer] | None = None
    robber: str | None = None
    deck: Counts | None = None
    army: int | None = None
    blessed: int | None = None
    longest_road: int | None = None
    black_blocks: int = Field(default=0, ge=0, le=BLACK_BLOCKS)
    dice: Dice | None = None
    rolled: bool | None = None
    card_played: bool | None = None
    remaining: int | None = Field(default=None, ge=0, le=FREE_PIECES)
    offers_made: int | None = Field(default=None, ge=0)
    offer: StoredOffer = StoredOffer()
    earlier_offers: list[EarlierOffer] = Field(default=[])
    ship_moved: bool | None = None
    placed_ships: list[Side] = Field(default=[], max_length=SUPPLY[Item.SHIP])
    lifted: Side | None = None
    map: dict[str, Any] | None = None
    """A shuffled game's board. If it is left out, the seed deals one."""
