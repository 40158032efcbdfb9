"""What is in a game's box and what it scores, as printed or as a user has changed it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cheops_env.components import (
    ARMY_POINTS,
    BANK,
    BLESSING_POINTS,
    CARD_NAMES,
    CITY_POINTS,
    COSTS,
    CURSE_POINTS,
    DECK,
    KIND_NAMES,
    KINDS,
    LONGEST_ROAD_POINTS,
    PYRAMID_BLOCKS,
    RESOURCES,
    SUPPLY,
    Card,
    Item,
    Kind,
)
from pharaoh_gym.errors import unknown

SUPPLY_NAMES = ("settlements", "cities", "roads", "ships", "blocks")
"""By `Item`."""

_BYTE = 127
"""A position holds each count, and each score, in a signed byte."""
_MOST_BUILDINGS, _MOST_PIECES, _MOST_OF_A_CARD, _MOST_POINTS = 12, 100, 50, 30
_MOST_PIECES_TO_WALK = 40
"""The time to find a longest road grows exponentially with the pieces."""
_LIMITS = {
    "settlements": (0, _MOST_BUILDINGS),
    "cities": (0, _MOST_BUILDINGS),
    "roads": (0, _MOST_PIECES),
    "ships": (0, _MOST_PIECES),
    "blocks": (0, PYRAMID_BLOCKS),
}


class Points(NamedTuple):
    """What each honour scores. With 0 for `longest_road`, roads are not measured."""

    army: int
    longest_road: int
    blessing: int
    curse: int


@dataclass(frozen=True)
class Ruleset:
    """The numbers of one game's rules. What the game lacks counts 0."""

    has_scenario: bool
    """Whether it has Cheops' ships, gold, pyramid, pharaoh and shared routes (B2)."""
    bank: tuple[int, ...]
    """By `Kind`."""
    costs: tuple[tuple[int, ...], ...]
    """By `Item` and `Kind`."""
    points: Points
    supply: tuple[int, ...]
    """By `Item`, without cards."""
    deck: tuple[int, ...]
    """By `Card`."""

    @property
    def kinds(self) -> int:
        """How many kinds it has. They are the first of `Kind`."""
        return KINDS if self.has_scenario else RESOURCES

    @property
    def deserts_move(self) -> bool:
        """B3: whether a shuffled board deals its deserts too."""
        return not self.has_scenario

    @property
    def kind_names(self) -> tuple[str, ...]:
        """The names of its kinds."""
        return KIND_NAMES[: self.kinds]

    @property
    def items(self) -> tuple[Item, ...]:
        """What can be bought in it."""
        lacking = () if self.has_scenario else (Item.SHIP, Item.BLOCK)
        return tuple(item for item in Item if item not in lacking)

    @property
    def supplied_items(self) -> int:
        """How many sorts of item a player has a supply of. They are the first of `Item`."""
        return len(self.items) - 1

    @property
    def best_score(self) -> int:
        """The most points that a player could have."""
        buildings = self.supply[Item.SETTLEMENT] + CITY_POINTS * self.supply[Item.CITY]
        return buildings + self.deck[Card.POINT] + sum(self.points) - self.points.curse

    def price(self, item: Item) -> dict[str, int]:
        """What `item` costs, such as `{"grain": 2, "ore": 3}`."""
        return {name: n for name, n in zip(KIND_NAMES, self.costs[item], strict=True) if n}

    def entries(self, option: str) -> dict[str, Any]:
        """All of the option `costs`, `points`, `supply` or `deck`, as a user would write it."""
        if option == "costs":
            return {item.name.lower(): self.price(item) for item in self.items}
        names: Sequence[str] = {
            "points": Points._fields if self.has_scenario else ("army", "longest_road"),
            "supply": SUPPLY_NAMES[: self.supplied_items],
            "deck": CARD_NAMES,
        }[option]
        return dict(zip(names, getattr(self, option), strict=False))

    def changed(
        self,
        costs: Mapping[str, Mapping[str, int]],
        points: Mapping[str, int],
        supply: Mapping[str, int],
        deck: Mapping[str, int],
    ) -> "Ruleset":
        """Make the changes that the options of these names ask for.

        Args:
            costs: The whole price of some items.
            points: What some honours score.
            supply: How many of some items a player has.
            deck: How many of some cards there are.

        Returns:
            The changed rules.
        """
        prices = (costs.get(item.name.lower(), self.price(item)) for item in Item)
        return replace(
            self,
            costs=tuple(tuple(price.get(name, 0) for name in KIND_NAMES) for price in prices),
            points=self.points._replace(**points),
            supply=tuple(map(supply.get, SUPPLY_NAMES, self.supply)),
            deck=tuple(map(deck.get, CARD_NAMES, self.deck)),
        )


SCENARIO = Ruleset(
    has_scenario=True,
    bank=BANK,
    costs=tuple(tuple(COSTS[item].get(kind, 0) for kind in Kind) for item in Item),
    points=Points(ARMY_POINTS, 0, BLESSING_POINTS, CURSE_POINTS),
    supply=SUPPLY,
    deck=DECK,
)
"""Cheops, as printed."""

BASE_GAME = replace(
    SCENARIO,
    has_scenario=False,
    bank=(*BANK[:RESOURCES], 0),
    points=Points(ARMY_POINTS, LONGEST_ROAD_POINTS, 0, 0),
    supply=(*SUPPLY[: Item.SHIP], 0, 0),
)
"""Catan, as printed (B2, B7)."""


def real_changes(standard: Ruleset, option: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Check one of the options that are dicts, and put it in one form however it was written.

    Args:
        standard: The printed rules.
        option: `"costs"`, `"points"`, `"supply"` or `"deck"`.
        changes: Its value.

    Returns:
        The entries that differ from the printed rules. So equal rules make equal games.

    Raises:
        ValueError: If it names what the game lacks, or a number is out of range.
    """
    printed, checked = standard.entries(option), {}
    for name, value in changes.items():
        if name not in printed:
            raise ValueError(unknown("entry", name, printed))
        if option == "costs":
            checked[name] = _checked_price(standard, name, value)
        else:
            checked[name] = _checked_number(option, name, value)
    return {
        name: checked[name] for name in printed if checked.get(name) not in (None, printed[name])
    }


def _checked_price(standard: Ruleset, item: str, price: Mapping[str, int]) -> Any:
    stock = dict(zip(standard.kind_names, standard.bank, strict=False))
    for kind, count in price.items():
        if kind not in stock:
            raise ValueError(unknown("kind", kind, stock))
        if not 0 <= count <= stock[kind]:
            raise ValueError(f"a {item} can cost from 0 to all {stock[kind]} {kind} of the game")
    return {kind: price[kind] for kind in stock if price.get(kind)}


def _checked_number(option: str, name: str, value: int) -> Any:
    if option == "points":
        low, high = (-_MOST_POINTS, 0) if name == "curse" else (0, _MOST_POINTS)
    else:
        low, high = _LIMITS[name] if option == "supply" else (0, _MOST_OF_A_CARD)
    if not low <= value <= high:
        raise ValueError(f"{name!r} must be from {low} to {high}")
    return value


def check_playable(rules: Ruleset, founding_rounds: int, *, ship_moves: bool) -> None:
    """Refuse rules whose numbers do not go together.

    Args:
        rules: The changed rules.
        founding_rounds: The option.
        ship_moves: The option.

    Raises:
        ValueError: With the reason.
    """
    supply, span = rules.supply, rules.best_score - rules.points.curse
    pieces = supply[Item.ROAD] + supply[Item.SHIP]
    faults = {
        f"{founding_rounds} founding rounds need a `supply` of at least that many settlements and "
        "that many roads (C7)": min(supply[Item.SETTLEMENT], supply[Item.ROAD]) < founding_rounds,
        f"The `deck` has {sum(rules.deck)} cards, and a position has room for {_BYTE}": (
            sum(rules.deck) > _BYTE
        ),
        f"The best and the worst score would be {span} points apart, and an observation has room "
        f"for {_BYTE}. Lower `points`, or the `point` cards of `deck`": span > _BYTE,
        f"Where the longest road scores, `supply` allows {_MOST_PIECES_TO_WALK} roads and ships "
        f"together, not {pieces}. More would take too long to measure": (
            rules.points.longest_road and pieces > _MOST_PIECES_TO_WALK
        ),
        f"With `ship_moves`, `supply` allows {SUPPLY[Item.SHIP]} ships. A position has room for "
        "no more new ones in a turn": ship_moves and supply[Item.SHIP] > SUPPLY[Item.SHIP],
    }
    for fault, is_so in faults.items():
        if is_so:
            raise ValueError(f"{fault}.")
