"""What income, harbours and the rim are worth to a seat, and how long the game has to run."""

from cheops_env.components import BLACK_BLOCKS, KINDS, PYRAMID_BLOCKS, Card, Item
from cheops_env.rules.hands import card_count
from cheops_env.rules.harbours import rate
from cheops_env.rules.pyramid import pharaoh_builds
from cheops_env.rules.routes import perks, reaches_rim
from cheops_env.rules.scoring import fewest_blocks, is_cursed, on_board, open_score, pyramid_height
from cheops_env.rules.shuffling import perks_at
from cheops_env.state import CORNER_WORDS, RIM, Phase, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.board_facts import study_board
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_gym.engine import fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel

ROLLS_A_SEVEN = 6
POINTS_A_CARD = 0.4
"""A guess for an opponent's unplayed card. Those that stay in hand are often points."""


@kernel
def assess(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    """Fill in all of the plan but its goals, for the seat to move."""
    study_board(game, tables, memory)
    plan.seat, plan.discard_limit = game.to_move, tables.discard_limit
    _assess_time_left(game, tables, memory, plan)
    _assess_income(game, tables, memory, plan)
    plan.rim_worth = _rim_worth(game, tables, memory, plan)
    harbour = memory.founding_harbour if is_founding(game) else memory.harbour
    plan.harbour_worth = harbour * memory.growth * plan.youth


@inline
def is_founding(game: Position) -> bool:
    """Whether the first settlements and pieces are still being placed (C7)."""
    return game.phase <= Phase.FOUND_PIECE


@inline
def _assess_time_left(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    fewest, best = fewest_blocks(game, tables), 0.0
    for seat in range(tables.players):
        is_own = seat == plan.seat
        unseen = game.cards[seat, Card.POINT] if is_own else POINTS_A_CARD * card_count(game, seat)
        plan.standing[seat] = open_score(game, tables, seat, fewest) + unseen
        best = max(best, plan.standing[seat])
    rolls = max(tables.target - best, 0.5) * memory.rolls_a_point
    if pharaoh_builds(game, tables):
        room = PYRAMID_BLOCKS - pyramid_height(game, tables)
        rolls = min(rolls, ROLLS_A_SEVEN * min(BLACK_BLOCKS - game.black_blocks, room))
    plan.rolls_left, plan.youth = rolls, min(rolls / memory.long_game, 1.0)


@inline
def _assess_income(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    """The robber is left out: it moves on sooner than a plan is carried out."""
    fill(plan.income, 0)
    for word in range(CORNER_WORDS):
        buildings = game.buildings[plan.seat, word]
        while buildings:
            place, buildings = bits.pop_lowest(buildings)
            shares = 1 + (game.cities[word] >> place & 1)
            for kind in range(KINDS):
                plan.income[kind] += shares * memory.corner_pips[word * bits.WORD + place, kind]
    is_last = on_board(game, tables, plan.seat, Item.SETTLEMENT) + 1 >= tables.founding_rounds
    total, scarcity = 0.0, 0.0 if is_last else memory.scarcity
    for kind in range(KINDS):
        plan.exchange[kind] = 1 / rate(game, tables, plan.seat, plan.seat, kind)
        need = plan.youth * memory.early_need[kind] + (1 - plan.youth) * memory.late_need[kind]
        if is_founding(game):
            need = memory.founding_need[kind] * (1 + scarcity * memory.rarity[kind])
        unmet = memory.enough_pips / (memory.enough_pips + plan.income[kind])
        plan.need[kind] = need * unmet
        plan.price[kind] = need * unmet + memory.surplus * plan.exchange[kind]
        total += plan.price[kind] * (kind < tables.kinds)
    for kind in range(KINDS):
        plan.price[kind] *= tables.kinds / total
    plan.pace = pace_with(tables, memory, plan, 0, 0)


@inline
def _purchases(
    tables: Tables, memory: HeuristicMemory, plan: Plan, corner: int, shares: int, item: int
) -> float:
    """About how many of an item 36 rolls pay for, if the surplus is sold to the bank."""
    income = cost = 0.0
    for kind in range(KINDS):
        income += plan.income[kind] + shares * memory.corner_pips[corner, kind]
        cost += tables.costs[item, kind]
    if cost == 0:
        return 0.0
    at_best, income, cost = income / cost, 0.0, 0.0
    for kind in range(KINDS):
        pips = plan.income[kind] + shares * memory.corner_pips[corner, kind]
        counts_for = 1.0 if pips < at_best * tables.costs[item, kind] else plan.exchange[kind]
        income, cost = income + counts_for * pips, cost + counts_for * tables.costs[item, kind]
    return income / cost


@kernel
def pace_with(
    tables: Tables, memory: HeuristicMemory, plan: Plan, corner: int, shares: int
) -> float:
    """How well the income fits the prices, with `shares` more of a corner's hexes."""
    if memory.city_pace == 0:  # Cheops' styles do not count it.
        return 0.0
    return (
        memory.settlement_pace * _purchases(tables, memory, plan, corner, shares, Item.SETTLEMENT)
        + memory.city_pace * _purchases(tables, memory, plan, corner, shares, Item.CITY)
        + memory.card_pace * _purchases(tables, memory, plan, corner, shares, Item.CARD)
    )


@inline
def lead(tables: Tables, plan: Plan) -> float:
    """How many points the seat seems to be ahead of its best opponent."""
    best = plan.standing[tables.seats_from[plan.seat, 1]]
    for steps in range(2, tables.players):
        best = max(best, plan.standing[tables.seats_from[plan.seat, steps]])
    return plan.standing[plan.seat] - best


@inline
def would_win(tables: Tables, plan: Plan, points: int) -> bool:
    """Whether so many more points take the seat to the target."""
    return plan.standing[plan.seat] + points >= tables.target


@inline
def win_bonus(tables: Tables, memory: HeuristicMemory, plan: Plan, points: int) -> float:
    """What a goal gains in worth if its `points` win the game, or bring a win near."""
    if would_win(tables, plan, points):
        return memory.win
    return memory.last_points * points / (tables.target - plan.standing[plan.seat] - points) ** 2


@inline
def can_reach_pyramid(game: Position, tables: Tables, seat: int) -> bool:
    """C29: whether a seat has a building on the rim, or a link to one."""
    can_reach = False
    for host in range(tables.players):
        can_reach |= reaches_rim(game, seat, host)
    return can_reach


@inline
def _rim_worth(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> float:
    if reaches_rim(game, plan.seat, plan.seat):
        return 0.0
    if can_reach_pyramid(game, tables, plan.seat):
        return memory.rim_when_linked
    if is_cursed(game, tables, plan.seat, fewest_blocks(game, tables)):
        return memory.rim_when_cursed
    if pharaoh_builds(game, tables):
        return memory.rim
    return max(memory.rim + memory.clock * lead(tables, plan), 0.0)


@inline
def income_worth(tables: Tables, memory: HeuristicMemory, plan: Plan, corner: int) -> float:
    """What one more share of a corner's hexes is worth. Each pip of a kind adds less."""
    worth = pace_with(tables, memory, plan, corner, 1) - plan.pace
    for kind in range(KINDS):
        pips = memory.corner_pips[corner, kind]
        unmet = memory.enough_pips / (memory.enough_pips + plan.income[kind] + pips)
        worth += pips * (plan.need[kind] * unmet + memory.surplus * plan.exchange[kind])
    return worth * memory.growth * plan.youth


@inline
def site_worth(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, corner: int
) -> float:
    """What a settlement on `corner` brings beside its point: income, a harbour or the rim.

    Call `look_beyond` for the corner first.
    """
    beyond = 0.0
    for kind in range(KINDS):
        beyond += memory.pips_beyond[corner, kind] * plan.need[kind]
    worth = income_worth(tables, memory, plan, corner) + beyond * memory.outlook * plan.youth**2
    offered = perks_at(game, tables, corner)
    if offered:
        together, sales = offered | perks(game, plan.seat, plan.seat), 0.0
        for kind in range(KINDS):
            better = 1 / tables.rates[together, kind] - plan.exchange[kind]
            sales += better * (plan.income[kind] + memory.corner_pips[corner, kind])
        worth += sales * plan.harbour_worth
        worth += (offered >> RIM) * plan.rim_worth
    return worth
