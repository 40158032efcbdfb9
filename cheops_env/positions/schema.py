"""The keys of a position. Counts of cards are dicts by name, such as `{"wood": 2, "gold": 3}`."""

from typing import Annotated, Any

from pydantic import Field

from cheops_env.components import BANK, BLACK_BLOCKS, DECK, STARTING_GOLD, SUPPLY, Card, Item
from cheops_env.rules.cards import FREE_PIECES
from pharaoh_gym.checks import Schema

Count = Annotated[int, Field(ge=0, le=max(BANK))]
Counts = dict[str, Count]
Side = Annotated[list[int], Field(min_length=2, max_length=2)]
Dice = Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(min_length=2, max_length=2)]


class StoredPlayer(Schema):
    """One entry of a position's `players`."""

    hand: Counts = Field(default={"gold": STARTING_GOLD})
    known: Counts = Field(default={})
    """The resources that everyone knows to be in the hand."""
    cards: Counts = Field(default={})
    new_cards: Counts = Field(default={})
    settlements: list[int] = Field(default=[], max_length=SUPPLY[Item.SETTLEMENT])
    cities: list[int] = Field(default=[], max_length=SUPPLY[Item.CITY])
    roads: list[Side] = Field(default=[], max_length=SUPPLY[Item.ROAD])
    ships: list[Side] = Field(default=[], max_length=SUPPLY[Item.SHIP])
    blocks: int = Field(default=0, ge=0, le=SUPPLY[Item.BLOCK])
    knights: int = Field(default=0, ge=0, le=DECK[Card.KNIGHT])
    discards: int = Field(default=0, ge=0, le=sum(BANK) // 2)


class StoredOffer(Schema):
    """The offer being drafted or answered, with the seats that have accepted it."""

    give: Counts = Field(default={})
    want: Counts = Field(default={})
    accepted: list[int] = Field(default=[])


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
    black_blocks: int = Field(default=0, ge=0, le=BLACK_BLOCKS)
    dice: Dice | None = None
    rolled: bool | None = None
    card_played: bool | None = None
    remaining: int | None = Field(default=None, ge=0, le=FREE_PIECES)
    offers_made: int | None = Field(default=None, ge=0)
    offer: StoredOffer = StoredOffer()
    ship_moved: bool | None = None
    placed_ships: list[Side] = Field(default=[], max_length=SUPPLY[Item.SHIP])
    lifted: Side | None = None
    map: dict[str, Any] | None = None
    """A shuffled game's board. If it is left out, the seed deals one."""
