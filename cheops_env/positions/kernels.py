"""Calls into the rules, so that a position is built and judged as play would."""

from cheops_env.components import Item
from cheops_env.rules import building, founding, robber, scoring, turn
from pharaoh_gym.engine import Choices
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, scratch


@entry
def put(records: Array, tables: Array, seat: int, item: int, place: int) -> None:
    """Build a seat's `Item` on the corner or side `place` of `records[0]`, free of charge."""
    if item in (Item.SETTLEMENT.value, Item.CITY.value):
        building.place_settlement(records[0], tables[0], seat, place)
        if item == Item.CITY:
            building.place_city(records[0], tables[0], seat, place)
    else:
        building.place_piece(records[0], tables[0], seat, item, place)


@entry
def end_if_decided(records: Array, tables: Array) -> None:
    """C33: end the game in `records[0]` if it is won."""
    scoring.end_if_decided(records[0], tables[0])


@entry
def next_discarder(records: Array, tables: Array) -> None:
    """C16: give the move in `records[0]` to whoever discards next, or moves the robber."""
    robber.next_discarder(records[0], tables[0])


@entry
def founder(players: int, founded: int) -> int:
    """C7: the seat that founds once `founded` settlements stand."""
    return founding.founder(players, founded)


@entry
def count_legal(records: Array, tables: Array) -> int:
    """How many actions are legal in `records[0]`."""
    legal = scratch(Choices)
    legal.count = 0
    turn.list_legal(records[0], tables[0], legal)
    return legal.count
