"""How soon the observer could pay for each item, from its income and its rates at the bank."""

from typing import Any

import numpy as np

from cheops_env.actions import DIE_FACES, Verb
from cheops_env.components import ITEMS, KINDS, RESOURCES
from cheops_env.state import ANY_HARBOUR
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.rows import Row
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_gym.engine import fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch, struct_at

_WITH_HAND, _FROM_NOTHING = range(2)
_SOON = np.float32(6), np.float32(12)
"""By those two: the rolls at which an item counts as half near."""
_PER_ROLL, _LEAST_INCOME = np.float32(1 / DIE_FACES**2), np.float32(0.02)
_ZERO, _ONE = np.float32(0), np.float32(1)
_STEPS = 2
_HARBOURS = (2 << ANY_HARBOUR) - 1


class Means(Struct):
    cards: Array = field(np.float32, KINDS)
    income: Array = field(np.float32, KINDS)  # In cards a roll.
    worth: Array = field(np.float32, KINDS)  # What a spare card buys.


class _Waits(Struct):
    """By item, so that all are worked out side by side."""

    rolls: Array = field(np.float32, ITEMS)
    balance: Array = field(np.float32, ITEMS)
    slope: Array = field(np.float32, ITEMS)


class _Move(Struct):
    sooner: Array = field(np.float32, ITEMS)  # By its change of cards.
    faster: Array = field(np.float32, ITEMS)  # By its new income and harbour.
    new_kinds: float = field(np.float32)


PACE = _Move.dtype.itemsize // 4


@kernel
def find_nearness(tables: Tables, means: Means, soon: np.float32, out: Array) -> None:
    """From 1 for an item that is paid for, down to 0. The rolls to wait come by Newton's method."""
    waits = scratch(_Waits)
    fill(waits.rolls, 0)
    for _ in range(_STEPS):
        for item in range(ITEMS):
            waits.balance[item], waits.slope[item] = _ZERO, _LEAST_INCOME
        for kind in range(KINDS):
            cards, income, worth = means.cards[kind], means.income[kind], means.worth[kind]
            for item in range(ITEMS):
                spare = cards + income * waits.rolls[item] - np.float32(tables.costs[item, kind])
                weight = _ONE if spare < _ZERO else worth
                waits.balance[item] += spare * weight
                waits.slope[item] += income * weight
        for item in range(ITEMS):
            waits.rolls[item] -= min(waits.balance[item], _ZERO) / waits.slope[item]
    for item in range(ITEMS):
        out[item] = soon / (soon + waits.rolls[item])


@inline
def _own_means(
    tables: Tables, table: Any, survey: Survey, perks: int, hand: int, out: Means
) -> None:
    for kind in range(KINDS):
        out.cards[kind] = table.hands[0, kind] if hand == _WITH_HAND else 0
        out.income[kind] = survey.income[0, kind] * _PER_ROLL
        out.worth[kind] = _ONE / np.float32(
            tables.rates[(survey.own_perks[0] | perks) & _HARBOURS, kind]
        )


@kernel
def summarise_pace(tables: Tables, table: Any, survey: Survey, out: Array) -> None:
    """Write how near each item is with the hand, and how near it would be from nothing."""
    means = scratch(Means)
    for hand in range(2):
        _own_means(tables, table, survey, 0, hand, means)
        find_nearness(tables, means, _SOON[hand], out[hand])


@kernel
def describe_pace(
    tables: Tables,
    table: Any,
    survey: Survey,
    now: Array,
    verb: int,
    corner: int,
    second: Row,
    into: Array,
) -> None:
    """Write `PACE` numbers for the action whose row is `second`. `now` is `summarise_pace`'s."""
    out, means = struct_at(_Move, into.ctypes.data), scratch(Means)
    if verb == Verb.SETTLE or verb == Verb.CITY:
        _own_means(tables, table, survey, survey.perks[corner], _FROM_NOTHING, means)
        for place in tables.corner_hexes[corner]:
            means.income[survey.hex_kind[place]] += survey.hex_pips[place] * _PER_ROLL
        for kind in range(RESOURCES):
            out.new_kinds += (means.income[kind] > 0 and survey.income[0, kind] == 0) / 2
        find_nearness(tables, means, _SOON[_FROM_NOTHING], out.faster)
        for item in range(ITEMS):
            out.faster[item] = 6 * (out.faster[item] - now[_FROM_NOTHING, item])
    _own_means(tables, table, survey, 0, _WITH_HAND, means)
    moves_cards = False
    for kind in range(KINDS):
        means.cards[kind] += 2 * (second.gets[kind] - second.gives[kind])
        moves_cards |= second.gets[kind] != second.gives[kind]
    if moves_cards:
        find_nearness(tables, means, _SOON[_WITH_HAND], out.sooner)
        for item in range(ITEMS):
            out.sooner[item] = 3 * (out.sooner[item] - now[_WITH_HAND, item])
