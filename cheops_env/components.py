"""What is in Cheops' box (C5, C6), with the printed prices and points.

Options change many of these numbers. A game's own are in its `Ruleset`, and in its `Tables`.
"""

from enum import IntEnum


class Kind(IntEnum):
    """The five resources, and gold."""

    WOOD = 0
    BRICK = 1
    WOOL = 2
    GRAIN = 3
    ORE = 4
    GOLD = 5


class Card(IntEnum):
    """The development cards (C6)."""

    KNIGHT = 0
    POINT = 1
    ROADS = 2
    PLENTY = 3
    MONOPOLY = 4


class Item(IntEnum):
    """What can be bought. The first four stand on the board."""

    SETTLEMENT = 0
    CITY = 1
    ROAD = 2
    SHIP = 3
    BLOCK = 4
    CARD = 5


KINDS, RESOURCES, CARDS, ITEMS = len(Kind), len(Kind) - 1, len(Card), len(Item)
KIND_NAMES = tuple(kind.name.lower() for kind in Kind)
CARD_NAMES = tuple(card.name.lower() for card in Card)

BANK = (19, 19, 19, 19, 19, 40)
STARTING_GOLD = 3
DECK = (14, 5, 2, 2, 2)
SUPPLY = (5, 4, 15, 8, 11)
"""How many of each `Item` but cards a player has."""
SUPPLIED_ITEMS = len(SUPPLY)
BLACK_BLOCKS = 16
PYRAMID_LEVELS = (16, 9, 4, 1)
PYRAMID_BLOCKS = sum(PYRAMID_LEVELS)

COSTS = {
    Item.SETTLEMENT: {Kind.WOOD: 1, Kind.BRICK: 1, Kind.WOOL: 1, Kind.GRAIN: 1},  # C11
    Item.CITY: {Kind.GRAIN: 2, Kind.ORE: 3},  # C11
    Item.ROAD: {Kind.WOOD: 1, Kind.BRICK: 1},  # C10
    Item.SHIP: {Kind.WOOD: 1, Kind.WOOL: 1},  # C10
    Item.BLOCK: {Kind.BRICK: 1, Kind.ORE: 1},  # C28
    Item.CARD: {Kind.WOOL: 1, Kind.GRAIN: 1, Kind.ORE: 1},  # C18
}
FOUNDING_ROUNDS = 3  # C7
DISCARD_LIMIT = 7  # C16
FREE_PIECES = FREE_RESOURCES = 2  # C20, C21
BANK_RATE, ANY_HARBOUR_RATE, OWN_HARBOUR_RATE = 4, 3, 2  # C22
CITY_POINTS, ARMY_POINTS, BLESSING_POINTS, CURSE_POINTS = 2, 2, 3, -2  # C32
LONGEST_ROAD_POINTS = 2  # B7
