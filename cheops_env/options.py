"""The options of `load("cheops")`, and those of them that Catan has too."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from cheops_env.components import BANK, DISCARD_LIMIT, FOUNDING_ROUNDS, STARTING_GOLD, Kind
from cheops_env.ruleset import SCENARIO, Ruleset, check_playable, real_changes
from pharaoh_gym.checks import Schema

MOST_OFFERS = 20
LARGEST_OFFER = 9
LOWEST_TARGET, HIGHEST_TARGET = 4, 30
MOST_FOUNDING_ROUNDS = 5

_Number = Annotated[int, BeforeValidator(lambda n: n.item() if isinstance(n, np.generic) else n)]
_Numbers = dict[str, _Number]


class HexOptions(Schema):
    """The keywords that `load("cheops", ...)` and `load("catan", ...)` share.

    A dict changes only the entries that it names, and keeps only those that differ from the rule.

    Attributes:
        players: From 2 to 4.
        map: A shipped map's name, a map file's path, or a dict with a map file's keys.
        max_offers: The drafts that a turn allows. 0 turns trade between players off (C27).
        offer_size: The most cards on each side of an offer (C25).
        target: The points that end the game (C33).
        max_turns: The turns after which the game is cut off (C34).
        shuffle: Whether each game deals its own terrain, numbers and harbours (C37).
        counter_offers: Whether an offer may be answered with other terms (C38, C39).
        costs: The whole price of an item, as in `{"city": {"grain": 1, "ore": 2}}`.
        points: What `army`, `longest_road`, `blessing` and `curse` score.
        supply: Each player's `settlements`, `cities`, `roads`, `ships` and `blocks`.
        deck: How many of each development card there are.
        discard_limit: The most resources that a player keeps whole on a 7 (C16).
        founding_rounds: How many settlements each player founds (C7).
    """

    standard: ClassVar[Ruleset]
    """The printed rules, which the options change."""

    players: int = Field(default=4, ge=2, le=4)
    map: Any = "nile"
    max_offers: int = Field(default=2, ge=0, le=MOST_OFFERS)
    offer_size: int = Field(default=3, ge=1, le=LARGEST_OFFER)
    target: int = Field(default=12, ge=LOWEST_TARGET, le=HIGHEST_TARGET)
    max_turns: int = Field(default=1000, ge=1, lt=2**63)
    shuffle: bool = False
    counter_offers: bool = False
    costs: dict[str, _Numbers] = Field(default={})
    points: _Numbers = Field(default={})
    supply: _Numbers = Field(default={})
    deck: _Numbers = Field(default={})
    discard_limit: int = Field(default=DISCARD_LIMIT, ge=0, le=sum(BANK[: Kind.GOLD]))
    founding_rounds: int = Field(default=FOUNDING_ROUNDS, ge=1, le=MOST_FOUNDING_ROUNDS)

    if TYPE_CHECKING:  # Options of Cheops, and constants of a game without the scenario.
        pharaoh_starts: str = "settlement"
        ship_moves: bool = False
        starting_gold: int = 0

    @property
    def rules(self) -> Ruleset:
        """Every price, point value and count, with the changes made."""
        return self.standard.changed(self.costs, self.points, self.supply, self.deck)

    @field_validator("costs", "points", "supply", "deck")
    @classmethod
    def _keep_real_changes(cls, changes: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        return real_changes(cls.standard, str(info.field_name), changes)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        check_playable(self.rules, self.founding_rounds, ship_moves=self.ship_moves)
        if self.founding_rounds >= self.target:
            raise ValueError(
                f"With {self.founding_rounds} founding rounds, the founding alone would reach the "
                f"target of {self.target} points. Raise `target`."
            )
        from_founding = 3  # C8: a corner may touch three gold fields.
        if (self.starting_gold + from_founding) * self.players > BANK[Kind.GOLD]:
            raise ValueError(
                f"The game has {BANK[Kind.GOLD]} gold, which is too little for {self.players} "
                f"players with a `starting_gold` of {self.starting_gold}, as the founding may "
                f"pay each {from_founding} more."
            )
        return self


class Options(HexOptions):
    """The keywords of `load("cheops", ...)`: those of `HexOptions`, and the scenario's own.

    Attributes:
        pharaoh_starts: What the pharaoh waits for: a building on the rim, or a block (C15).
        ship_moves: Whether a player may move a ship once a turn (C12).
        starting_gold: The gold that each player begins with (C5).
    """

    standard = SCENARIO

    pharaoh_starts: Literal["settlement", "block"] = "settlement"
    ship_moves: bool = False
    starting_gold: int = Field(default=STARTING_GOLD, ge=0)


def logged_offers(options: HexOptions) -> int:
    """C39: how many offers a position and an observation have room for.

    It is at least the default number, so that one network plays with and without player trade.
    """
    usual = HexOptions.model_fields["max_offers"].default
    return max(options.max_offers, usual) if options.counter_offers else 0


def most_moves(options: HexOptions) -> int:
    """A number of moves that no game exceeds."""
    rules = options.rules
    # Each purchase, bank trade and discard returns a card, and only `plenty` draws after the roll.
    spending = sum(rules.bank) + 2
    # Both sides' cards, `offer`, the answers and the deal. A counter-offer is another draft.
    drafts = options.players if options.counter_offers else 1
    offers = options.max_offers * (drafts * (2 * options.offer_size + 1) + options.players)
    # The roll, the robber and its theft, a card and its two moves, moving a ship, and `end`.
    others = 9
    # A city gives its settlement back to the supply.
    has_free_items = not all(any(rules.costs[item]) for item in rules.items)
    free = has_free_items * (2 * options.players * sum(rules.supply) + sum(rules.deck))
    founding = 2 * options.founding_rounds * options.players
    return founding + free + options.max_turns * (spending + offers + others)
