"""The observer's hand: what it lacks, and what a change of cards would do for it."""

from typing import Any

import numpy as np

from cheops_env.components import CARDS, ITEMS, KINDS, Item, Kind
from cheops_env.state import RIM
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_agents.cheops.observed import shortfall
from pharaoh_gym.engine import fill
from pharaoh_gym.native.kernels import kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

_SOME_DAY = 0.3
"""How much an item counts for while there is no place for it."""


class Needs(Struct):
    """By item."""

    missing: Array = field(np.float32, ITEMS)
    is_in_reach: Array = field(np.float32, ITEMS)  # With the bank's help.
    use: Array = field(np.float32, ITEMS)  # 1 if it could be placed now.
    is_affordable: Array = field(np.float32, ITEMS)
    lacks_one: Array = field(np.float32, ITEMS)


class _Exchange(Struct):
    closer: Array = field(np.float32, ITEMS)
    affords: Array = field(np.float32, ITEMS)
    cards: float = field(np.float32)
    is_over_limit: float = field(np.float32)
    scarcity: float = field(np.float32)
    spares_left: float = field(np.float32)


class Change(Struct):
    cards: Array = field(np.int64, KINDS)


NEEDS, EXCHANGE = Needs.dtype.itemsize // 4, _Exchange.dtype.itemsize // 4


@kernel
def find_needs(tables: Tables, table: Any, survey: Survey, out: Needs) -> None:
    nothing, has_site, deck = scratch(Change).cards, False, 0
    fill(nothing, 0)
    for corner in range(tables.corners):
        has_site |= (survey.is_free[corner] != 0) & (survey.distance[0, corner] == 0)
    for card in range(CARDS):
        deck += table.unseen_cards[card]
    for seat in range(1, tables.players):
        deck -= table.card_counts[seat]
    for item in range(ITEMS):
        missing, buyable = shortfall(tables, table, nothing, item)
        out.missing[item], out.is_in_reach[item] = missing / 2, buyable >= missing
        out.is_affordable[item], out.lacks_one[item] = missing == 0, missing == 1
        out.use[item] = deck > 0 if item == Item.CARD else table.supply[0, item] > 0
    out.use[Item.SETTLEMENT] *= 1 if has_site else _SOME_DAY
    out.use[Item.BLOCK] *= 1 if survey.linked_perks[0] >> RIM else _SOME_DAY


@kernel
def judge_change(
    tables: Tables, table: Any, survey: Survey, needs: Needs, change: Array, into: Array
) -> None:
    """Write `EXCHANGE` numbers `into` a blank array."""
    out = struct_at(_Exchange, into.ctypes.data)
    for item in range(ITEMS):
        missing, buyable = shortfall(tables, table, change, item)
        is_in_reach, use = buyable >= missing, needs.use[item]
        out.closer[item] = use * (needs.missing[item] - missing / 2) * (1 + is_in_reach)
        out.affords[item] = use * ((missing == 0) + is_in_reach - needs.is_in_reach[item] / 2)
    cards, scarcity, spares = 0, 0.0, 0
    for kind in range(KINDS):
        cards += change[kind]
        scarcity += change[kind] * 2 / (survey.income[0, kind] + 3)
        spares += (change[kind] < 0) * min(table.hands[0, kind] + change[kind], 4)
    out.cards, out.scarcity, out.spares_left = cards / 2, scarcity, spares / 2
    out.is_over_limit = table.resource_counts[0] + cards - change[Kind.GOLD] > tables.discard_limit
