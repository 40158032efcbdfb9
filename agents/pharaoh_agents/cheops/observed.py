"""What a kernel reads off the table in a Cheops observation. Seat 0 is the observer."""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import KINDS
from cheops_env.observation_layout import fixed_size_parts
from cheops_env.ruleset import SCENARIO
from cheops_env.state import GIVE, WANT
from cheops_env.tables import Tables
from pharaoh_gym import FormatError, Game
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.kernels import inline
from pharaoh_gym.native.structs import Array, Bytes, byte_struct, struct_at

Table = byte_struct("Table", {part.name: part.shape for part in fixed_size_parts(SCENARIO)})
TABLE_SIZE: int = Table.dtype.itemsize
FIRST_VERBS = int(Verb.COUNTER)
"""How many verbs the first two encoders tell apart."""


def refuse_counter_offers(game: Game) -> None:
    """Raise `FormatError` for a game that the first two encoders cannot read."""
    if game.options.get("counter_offers"):
        raise FormatError(
            "These weights cannot play with `counter_offers`: their encoder does not read the "
            "terms of a counter-offer. Turn the option off, or train for it."
        )


@inline
def table_start(tables: Tables) -> int:
    return (tables.corners + tables.sides) * MAX_SEATS + tables.hexes


@inline
def table_of(tables: Tables, observation: Bytes) -> Any:
    return struct_at(Table, observation[table_start(tables) :].ctypes.data)


@inline
def shortfall(tables: Tables, table: Any, change: Array, item: int) -> tuple[int, int]:
    """After `change`: the cards that `item` lacks, and how many the spare ones would buy."""
    missing = buyable = 0
    for kind in range(KINDS):
        spare = np.int64(table.hands[0, kind]) + change[kind] - tables.costs[item, kind]
        rate = max(table.rates[0, kind], 1)
        missing += max(-spare, 0)
        buyable += (spare >= rate) + (spare >= 2 * rate) + (spare >= 3 * rate)
    return missing, buyable


@inline
def active_seat(table: Any) -> int:
    """The seat whose turn it is."""
    return 0 if table.active[0] else 1 if table.active[1] else 2 if table.active[2] else 3


@inline
def add_offer(table: Any, change: Array) -> None:
    """Add to `change` what the offer on the table would do to the observer's hand."""
    sign = 1 if table.active[0] else -1
    for kind in range(KINDS):
        change[kind] += sign * (int(table.offer[WANT, kind]) - int(table.offer[GIVE, kind]))


@inline
def count_to_beat(counts: Array, seat: int, least: int) -> int:
    """What `seat` must pass to take an honour that needs `least`. `counts` are by seat."""
    highest = least - 1
    for other in range(len(counts)):
        highest = max(highest, int(np.int64(counts[other])) * (other != seat))
    return highest


@inline
def lead(table: Any, seat: int) -> float:
    """A seat's score over the best of the others, in fours."""
    best = 0
    for other in range(MAX_SEATS):
        best = max(best, int(table.scores[other]) * (other != seat))
    return (int(table.scores[seat]) - best) / 4
