"""Counter-offers, and what this turn's earlier offers came to (C38, C39)."""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import KINDS
from cheops_env.options import MOST_OFFERS
from cheops_env.state import GIVE, WANT, Answer, Phase
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import Geometry
from pharaoh_agents.cheops.encoder.rows import Row
from pharaoh_agents.cheops.observed import active_seat
from pharaoh_gym.engine import MAX_SEATS, fill
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, struct_at


class Bargaining(Struct):
    """The turn's offers. Terms are the cards that the active seat would gain, by kind."""

    is_countering: int = field(np.int64)  # Whether the observer is drafting a counter-offer.
    standing: Array = field(np.int64, KINDS)  # The active seat's own terms.
    countered: int = field(np.int64)  # One bit a seat.
    counters: Array = field(np.int64, MAX_SEATS, KINDS)
    deals: int = field(np.int64)
    failures: int = field(np.int64)
    failed: Array = field(np.int64, MOST_OFFERS, KINDS)  # The offers that came to no deal.


class _Summary(Struct):
    is_countering: float = field(np.float32)
    counters: float = field(np.float32)
    deals: float = field(np.float32)
    failures: float = field(np.float32)
    sought: Array = field(np.float32, KINDS)  # What the offers without a deal wanted.


class _Move(Struct):
    is_on_their_terms: float = field(np.float32)
    repeats: float = field(np.float32)  # An offer that came to no deal.
    asks_again: float = field(np.float32)
    # Of a counter-offer, beside the offer that it answers.
    meets_want: float = field(np.float32)
    asks_more: float = field(np.float32)
    strays: float = field(np.float32)


BARGAINING, BARGAIN = _Summary.dtype.itemsize // 4, _Move.dtype.itemsize // 4


@inline
def _read_gains(tables: Tables, terms: Bytes, row: int, sign: int, out: Array) -> bool:
    """Write what one row of the observation's `terms` gains. Return whether it has any."""
    fill(out, 0)
    give, has_any = terms[row * 2 * tables.kinds :], False
    for kind in range(tables.kinds):
        out[kind] = sign * (np.int64(give[tables.kinds + kind]) - np.int64(give[kind]))
        has_any |= out[kind] != 0
    return has_any


@kernel
def read_offers(
    geometry: Geometry, tables: Tables, observation: Bytes, table: Any, out: Bargaining
) -> None:
    """Fill `out`. While the observer counters, its draft takes the offer's place in `table`."""
    out.is_countering = out.countered = out.deals = out.failures = 0
    for kind in range(KINDS):
        out.standing[kind] = np.int64(table.offer[WANT, kind]) - np.int64(table.offer[GIVE, kind])
    if not tables.counter_offers:
        return
    rows, active = tables.logged_offers * MAX_SEATS, active_seat(table)
    terms = observation[geometry.offers_start :]
    answers, partners = terms[rows * 2 * tables.kinds :], terms[rows * (2 * tables.kinds + 1) :]
    made = min(int(np.int64(table.offers_made[0])), tables.logged_offers)
    is_open = (
        made > 0
        and (table.phase[Phase.DRAFT] | table.phase[Phase.ANSWER] | table.phase[Phase.DEAL]) != 0
    )
    for number in range(made - is_open):
        first, has_deal = number * MAX_SEATS, False
        for seat in range(MAX_SEATS):
            has_deal |= partners[first + seat] != 0
        if has_deal:
            out.deals += 1
        elif _read_gains(tables, terms, first + active, 1, out.failed[out.failures]):
            out.failures += 1
    for seat in range(MAX_SEATS if is_open else 0):
        row = (made - 1) * MAX_SEATS + seat
        if answers[row] == Answer.COUNTER:
            out.countered |= 1 << seat
            _read_gains(tables, terms, row, -1, out.counters[seat])
    if table.phase[Phase.DRAFT] and table.to_move[0] and out.countered & 1:
        out.is_countering = True
        put_terms_in_offer(out, 0, table)


@inline
def put_terms_in_offer(offers: Bargaining, seat: int, table: Any) -> None:
    """Make `table.offer` the terms on which the active seat would deal with `seat`."""
    for kind in range(KINDS):
        gain = (
            offers.counters[seat, kind] if offers.countered >> seat & 1 else offers.standing[kind]
        )
        table.offer[GIVE, kind], table.offer[WANT, kind] = max(-gain, 0), max(gain, 0)


@kernel
def summarise_offers(tables: Tables, offers: Bargaining, into: Array) -> None:
    out = struct_at(_Summary, into.ctypes.data)
    out.is_countering, out.deals = offers.is_countering, min(offers.deals, 2)
    out.failures = min(offers.failures, 2)
    for seat in range(1, tables.players):
        out.counters += (offers.countered >> seat & 1) / 2
    for number in range(offers.failures):
        for kind in range(KINDS):
            out.sought[kind] = max(out.sought[kind], offers.failed[number, kind] > 0)


@kernel
def describe_bargain(offers: Bargaining, verb: int, index: int, second: Row, into: Array) -> None:
    """Write `BARGAIN` numbers for the action whose row is `second`."""
    out = struct_at(_Move, into.ctypes.data)
    if verb == Verb.DEAL:
        out.is_on_their_terms = offers.countered >> index + 1 & 1
    elif verb <= Verb.OFFER and offers.is_countering:
        for kind in range(KINDS):
            given, got = 2 * second.gives[kind], 2 * second.gets[kind]
            out.meets_want += min(given, max(offers.standing[kind], 0))
            out.asks_more += max(got - max(-offers.standing[kind], 0), 0) / 2
            out.strays += abs(given - got - offers.standing[kind]) / 3
    elif verb <= Verb.OFFER:
        for number in range(offers.failures):
            is_same = True
            for kind in range(KINDS):
                is_same &= (
                    2 * (second.gets[kind] - second.gives[kind]) == offers.failed[number, kind]
                )
                if second.gets[kind] > 0 and offers.failed[number, kind] > 0:
                    out.asks_again = 1
            out.repeats = max(out.repeats, is_same)
