"""The table of trades between players: a row for each `offer` move. It needs the `data` extra."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cheops_env.components import KIND_NAMES
from cheops_env.state import GIVE, WANT, Answer
from pharaoh_gym.data.tables.schema import TradeTable, labelled, list_of
from pharaoh_gym.engine import NOBODY
from pharaoh_gym.game import Game
from pharaoh_gym.native.structs import Array

_FROM_MOVES = ("game", "ply", "turn", "seat", "agent", "fallback")
_SIDES = {"give": GIVE, "want": WANT}
_SCHEMA = labelled(
    {
        "game": pa.int64(),
        "ply": pa.int32(),
        "turn": pa.int64(),
        "seat": pa.int8(),
        "agent": pa.string(),
        **{f"{side}_{kind}": pa.int8() for side in _SIDES for kind in KIND_NAMES},
        "counter": pa.bool_(),
        "counters_ply": pa.int32(),
        "answers": list_of(pa.string()),
        "could_pay": list_of(pa.bool_()),
        "partner": pa.int8(),
        "fallback": pa.bool_(),
    }
)
_ANSWER_TEXTS = pa.array([None if each is Answer.NONE else each.name.lower() for each in Answer])


def _rows(game: Game, moves: pa.Table, before: Array) -> pa.Table:
    seats, plies = moves["seat"].to_numpy(), moves["ply"].to_numpy()
    made = {kind: pc.equal(moves["kind"], kind).to_numpy() for kind in TRADES.kinds}
    is_active = seats == before["active"]

    # A negotiation is the active seat's offer, with its answers and counter-offers.
    keys = np.stack([moves["game"].to_numpy(), moves["turn"].to_numpy(), before["offers_made"]])
    negotiation = np.diff(keys, prepend=-1).any(axis=0).cumsum() - 1

    def by_negotiation(where: Array, values: Array) -> Array:
        found = np.full(len(moves), NOBODY)
        found[negotiation[where]] = values[where]
        return found[negotiation[made["offer"]]]

    said = np.zeros((len(moves), game.num_players), np.int8)
    for answer, where in {
        Answer.ACCEPT: made["accept"],
        Answer.REJECT: made["reject"] | (made["cancel"] & ~is_active),
        Answer.COUNTER: made["offer"] & ~is_active,
    }.items():
        said[negotiation[where], seats[where]] = answer
    named = pc.if_else(made["deal"], pc.utf8_slice_codeunits(moves["move"], -1), "0")
    chosen = by_negotiation(made["deal"], named.cast(pa.int8()).to_numpy())
    is_settled = by_negotiation(made["deal"] | (made["cancel"] & is_active), plies) != NOBODY
    first_ply = by_negotiation(made["offer"] & is_active, plies)

    offers, at_offer = moves.filter(made["offer"]), before[made["offer"]]
    seat, active, rows = seats[made["offer"]], at_offer["active"], np.arange(len(offers))
    is_counter, answers = seat != active, said[negotiation[made["offer"]]]
    is_dealt = np.where(is_counter, chosen == seat, answers[rows, chosen] == Answer.ACCEPT)
    partner = np.where(is_dealt, np.where(is_counter, active, chosen), NOBODY)
    reply = np.where(is_dealt, Answer.ACCEPT, Answer.REJECT * is_settled)
    everyone = np.arange(game.num_players)
    is_asked = np.where(is_counter[:, None], everyone == active[:, None], everyone != seat[:, None])
    answers = np.where(is_counter[:, None], reply[:, None], answers) * is_asked

    terms = _terms(at_offer, seat)
    could_pay = (at_offer["hands"][:, everyone] >= terms[:, None, WANT]).all(axis=2)
    columns = {name: offers[name] for name in _FROM_MOVES} | {
        "counter": is_counter,
        "counters_ply": pa.array(first_ply, mask=~is_counter | (first_ply == NOBODY)),
        "answers": _by_seat(_ANSWER_TEXTS.take(answers.ravel()), game),
        "could_pay": _by_seat(pa.array(could_pay.ravel(), mask=~is_asked.ravel()), game),
        "partner": pa.array(partner, mask=partner == NOBODY),
    }
    for side, row in _SIDES.items():
        columns |= {f"{side}_{kind}": terms[:, row, at] for at, kind in enumerate(KIND_NAMES)}
    return pa.Table.from_pydict(columns, _SCHEMA)


def _terms(positions: Array, seats: Array) -> Array:
    """Each seat's draft. The active seat's is in `offer`, and another's in the turn's log."""
    terms = positions["offer"].copy()
    if len(rows := np.flatnonzero(seats != positions["active"])):
        gains = positions["offers"]["gains"][rows, positions["offers_made"][rows] - 1, seats[rows]]
        terms[rows, GIVE], terms[rows, WANT] = (-gains).clip(min=0), gains.clip(min=0)
    return terms


def _by_seat(values: pa.Array, game: Game) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(values, game.num_players).cast(list_of(values.type))


TRADES = TradeTable(
    schema=_SCHEMA,
    kinds=("offer", "accept", "reject", "cancel", "deal"),
    fields=("active", "hands", "offer", "offers_made", "offers"),
    rows=_rows,
)
