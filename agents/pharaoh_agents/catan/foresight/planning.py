"""The best that the observer can make of its turn, by the appraiser.

A plan builds, buys and trades with the bank. It makes no offer, and moves no robber.
"""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import CARDS, Item
from cheops_env.rules import turn
from cheops_env.rules.shuffling import copy_position, position_in
from cheops_env.state import Phase, Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_agents.catan.foresight.appraisal import Appraisal, appraise
from pharaoh_agents.catan.foresight.keys import board_key, mixed, position_key
from pharaoh_gym.engine import BY_CHANCE, MAX_CHOICES, PLAYING, Choices, fill
from pharaoh_gym.native.kernels import call_at, inline, kernel
from pharaoh_gym.native.structs import Array, Struct, address_of, field, scratch, struct_at

UNKNOWN = -1.0
_APPRAISALS, _LEAST_APPRAISALS = 40, 3
"""What the moves of one decision share, and what each may take however many there are."""
_DELAY = 1e-7
"""What each move of a plan costs, so that the shorter of two ways to win is taken."""
_POSITIONS, _LISTS = 512, 32
_IN_A_PLAN = 1 << Phase.MAIN | 1 << Phase.FREE_PIECE | 1 << Phase.PLENTY
_ONE_MOVE = 1 << Phase.FOUND_SETTLEMENT | 1 << Phase.FOUND_PIECE | 1 << Phase.DISCARD
"""The phases that a plan goes through, and those in which only the next move is weighed."""


class Planner(Appraisal):
    plan_on: int = field(np.int64)  # The address of `plan_on`, as no kernel can name itself.
    seat: int = field(np.int64)
    limit: int = field(np.int64)  # Past this `count` of appraisals, a plan grows no longer.
    result: float = field(np.float64)
    # By position: its worth if the turn ended there, and with the best plan.
    keys: Array = field(np.int64, _POSITIONS)
    now: Array = field(np.float64, _POSITIONS)
    best: Array = field(np.float64, _POSITIONS)
    # By board and verb: the best one or two places, which alone are planned on from.
    list_keys: Array = field(np.int64, _LISTS)
    lists: Array = field(np.int16, _LISTS, 2)


class Worths(Struct):
    values: Array = field(np.float64, MAX_CHOICES)


@inline
def as_appraisal(planner: Planner) -> Appraisal:
    return struct_at(Appraisal, address_of(planner))


@inline
def is_planned(game: Position) -> bool:
    """Whether `weigh_moves` can weigh the decision that the game waits for."""
    return (_IN_A_PLAN | _ONE_MOVE) >> game.phase & 1 != 0


@kernel
def begin_plans(planner: Planner, seat: int) -> None:
    """Forget the plans so far."""
    planner.seat = seat
    fill(planner.keys, 0)
    fill(planner.list_keys, 0)


@inline
def _slot(game: Position, planner: Planner) -> int:
    key = position_key(game)
    slot = key & (_POSITIONS - 1)
    if planner.keys[slot] != key:
        planner.keys[slot], planner.now[slot], planner.best[slot] = key, UNKNOWN, UNKNOWN
    return slot


@kernel
def worth_now(game: Position, tables: Tables, planner: Planner) -> float:
    """The observer's chance to win if its turn ended here."""
    if game.status != PLAYING:
        return game.winners >> planner.seat & 1
    slot = _slot(game, planner)
    if planner.now[slot] == UNKNOWN:
        planner.now[slot] = appraise(game, tables, planner.seat, as_appraisal(planner))
    return planner.now[slot]


@inline
def worth_at_best(game: Position, tables: Tables, planner: Planner, appraisals: int) -> float:
    """The observer's chance to win after the best plan that about so many `appraisals` find."""
    planner.limit = planner.count + appraisals
    call_at(planner.plan_on, (game, tables, planner))
    return planner.result


@inline
def _after(game: Position, tables: Tables, action: int, outcome: int, out: Position) -> Position:
    copy_position(out, game, tables)
    turn.play(out, tables, action, outcome)
    return out


@kernel
def _card_worth(game: Position, tables: Tables, action: int, planner: Planner) -> float:
    """A plan ends with a card's purchase, as what follows depends on the card."""
    world, total, cards = position_in(scratch(PositionRoom)), 0.0, 0
    for card in range(CARDS):
        if game.deck[card]:
            worth = worth_now(_after(game, tables, action, card, world), tables, planner)
            total, cards = total + game.deck[card] * worth, cards + game.deck[card]
    return total / max(cards, 1)


@kernel
def _move_worth(
    game: Position, tables: Tables, action: int, planner: Planner, appraisals: int
) -> float:
    if tables.verb[action] == Verb.END:
        return worth_now(game, tables, planner)
    if tables.verb[action] == Verb.BUY:
        return _card_worth(game, tables, action, planner)
    world = _after(game, tables, action, BY_CHANCE, position_in(scratch(PositionRoom)))
    return worth_at_best(world, tables, planner, appraisals)


@kernel
def _is_among_best(
    game: Position, tables: Tables, legal: Choices, action: int, planner: Planner
) -> bool:
    """Whether a building's place is the best, or a road's one of the best two.

    They are ranked once for a board, with whatever hand comes first.
    """
    verb = tables.verb[action]
    key = mixed(board_key(game) + game.supply[planner.seat, Item.CITY], verb)
    slot = key & (_LISTS - 1)
    places = planner.lists[slot]
    if planner.list_keys[slot] != key:
        planner.list_keys[slot] = key
        world, first, second = position_in(scratch(PositionRoom)), UNKNOWN, UNKNOWN
        fill(places, -1)
        for other in legal.actions[: legal.count]:
            if tables.verb[other] == verb:
                worth = worth_now(_after(game, tables, other, BY_CHANCE, world), tables, planner)
                if worth > first:
                    first, second, places[0], places[1] = worth, first, other, places[0]
                elif worth > second:
                    second, places[1] = worth, other
    return bool(action == places[0] or (action == places[1] and verb == Verb.ROAD))


@kernel
def plan_on(game: Position, tables: Tables, planner: Planner) -> None:
    """Leave `worth_at_best` in `planner.result`."""
    if not _IN_A_PLAN >> game.phase & 1 or planner.count >= planner.limit:
        planner.result = worth_now(game, tables, planner)
        return
    best = planner.best[_slot(game, planner)]
    if best == UNKNOWN:
        legal = scratch(Choices)
        legal.count = 0
        turn.list_legal(game, tables, legal)
        for index in range(legal.count - 1, -1, -1):  # Building comes before the bank.
            action, left = legal.actions[index], planner.limit - planner.count
            verb = tables.verb[action]
            if verb >= Verb.SETTLE:
                is_tried = _is_among_best(game, tables, legal, action, planner)
            else:  # A development card is played first, or not at all.
                is_tried = verb <= Verb.BUY or verb == Verb.TAKE
                is_tried |= verb == Verb.TRADE and left > 0
            if is_tried:
                best = max(best, _move_worth(game, tables, action, planner, left))
        planner.best[_slot(game, planner)] = best
    planner.result = best - _DELAY


@kernel
def weigh_moves(
    game: Position, tables: Tables, legal: Choices, planner: Planner, out: Array
) -> float:
    """Write each move's worth, and return the best. An offer or a knight gets `UNKNOWN`."""
    best, share = UNKNOWN, max(_APPRAISALS // max(legal.count, 1), _LEAST_APPRAISALS)
    for index in range(legal.count):
        action, out[index] = legal.actions[index], UNKNOWN
        verb = tables.verb[action]
        if verb != Verb.GIVE and verb != Verb.KNIGHT:
            appraisals = share * (4 if verb <= Verb.PLENTY else 1)
            if verb >= Verb.SETTLE and _IN_A_PLAN >> game.phase & 1:
                appraisals *= _is_among_best(game, tables, legal, action, planner)
            out[index] = _move_worth(game, tables, action, planner, appraisals)
            best = max(best, out[index])
    return best
