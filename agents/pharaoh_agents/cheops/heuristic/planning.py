"""Making a plan: the goals of cities, cards and blocks, beside those at the end of a route."""

from cheops_env.components import CARDS, PYRAMID_BLOCKS, SUPPLIED_ITEMS, Card, Item, Kind
from cheops_env.rules.cards import SMALLEST_ARMY, deck_size
from cheops_env.rules.hands import card_count
from cheops_env.rules.pyramid import BLOCK_TOLL
from cheops_env.rules.routes import reaches_rim
from cheops_env.rules.scoring import on_board, pyramid_height
from cheops_env.state import CORNER_WORDS, NOWHERE, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.basis import has_same_basis, note_basis
from pharaoh_agents.cheops.heuristic.board_facts import study_board
from pharaoh_agents.cheops.heuristic.economy import (
    assess,
    can_reach_pyramid,
    income_worth,
    is_founding,
    lead,
    win_bonus,
    would_win,
)
from pharaoh_agents.cheops.heuristic.goals import add_cost, add_goal, weigh_efforts
from pharaoh_agents.cheops.heuristic.longest_road import add_road_goal
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_agents.cheops.heuristic.routes import add_route_goals
from pharaoh_gym.engine import MAX_SEATS, NOBODY
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import address_of, struct_at

_STALE = -1


@inline
def _plan_of(memory: HeuristicMemory, seat: int) -> Plan:
    return struct_at(Plan, memory.plans[seat].ctypes.data)


@inline
def forget_plans(memory: HeuristicMemory) -> None:
    """Call this before any position that does not follow from the last by the heuristic's moves."""
    for seat in range(MAX_SEATS):
        _plan_of(memory, seat).stamp = _STALE


@inline
def forget_plan_unless_same(game: Position, tables: Tables, memory: HeuristicMemory) -> None:
    """As `forget_plans` for the seat to move, unless it would make the very same plan again."""
    if has_same_basis(game, tables, memory):
        study_board(game, tables, memory)  # Another game's board may have come between.
    else:
        _plan_of(memory, game.to_move).stamp = _STALE


@inline
def _stamp(game: Position) -> int:
    """A number that changes with each move of one game that could change a plan."""
    stamp = game.black_blocks + deck_size(game) * 2**8
    for seat in range(MAX_SEATS):
        stamp += game.hidden_cards[seat] * 2**16
        for item in range(SUPPLIED_ITEMS):
            stamp += game.supply[seat, item] << 24 + 6 * item
        for card in range(CARDS):
            stamp += game.cards[seat, card] * 2**16
    return stamp


@kernel
def plan_address(game: Position, tables: Tables, memory: HeuristicMemory) -> int:
    """Where the plan of the seat to move is, after making it anew if the game has moved on."""
    plan, stamp = _plan_of(memory, game.to_move), _stamp(game)
    if plan.stamp != stamp:
        _make_plan(game, tables, memory, plan)
        plan.stamp = stamp
        note_basis(game, tables, memory)
    return address_of(plan)


@kernel
def _make_plan(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    assess(game, tables, memory, plan)
    plan.goals = 0
    if is_founding(game):
        return
    add_route_goals(game, tables, memory, plan)
    if tables.road_points:
        add_road_goal(game, tables, memory, plan)
    _add_city(game, tables, memory, plan)
    _add_card(game, tables, memory, plan)
    if can_reach_pyramid(game, tables, plan.seat):
        _add_pyramid_goals(game, tables, memory, plan)
    weigh_efforts(memory, plan)


@inline
def _add_city(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    best, chosen = -1.0, NOWHERE
    for word in range(CORNER_WORDS):
        settlements = game.buildings[plan.seat, word] & ~game.cities[word]
        while settlements:
            place, settlements = bits.pop_lowest(settlements)
            worth = income_worth(tables, memory, plan, word * bits.WORD + place)
            if worth > best:
                best, chosen = worth, word * bits.WORD + place
    if chosen != NOWHERE and game.supply[plan.seat, Item.CITY]:
        worth = memory.city + memory.city_income * best + win_bonus(tables, memory, plan, 1)
        worth += memory.freed_settlement * (game.supply[plan.seat, Item.SETTLEMENT] == 0)
        add_goal(plan, worth, Item.CITY, chosen)
        add_cost(tables, plan, Item.CITY, 1)


@inline
def _add_card(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    if deck_size(game) == 0:
        return
    worth = memory.card + memory.early_card * plan.youth + _army_worth(game, tables, memory, plan)
    chance, has_points = _chance_of_point(game, tables, plan.seat), tables.deck[Card.POINT] > 0
    worth += memory.point_card * chance + win_bonus(tables, memory, plan, 1) / 4 * has_points
    add_goal(plan, worth, Item.CARD, 0)
    add_cost(tables, plan, Item.CARD, 1)


@inline
def _chance_of_point(game: Position, tables: Tables, seat: int) -> float:
    unseen = deck_size(game)
    for steps in range(1, tables.players):
        unseen += card_count(game, tables.seats_from[seat, steps])
    return (tables.deck[Card.POINT] - game.cards[seat, Card.POINT]) / unseen


@inline
def _army_worth(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> float:
    """What one more card does for the largest army. It does most when one knight decides it."""
    to_beat = SMALLEST_ARMY - 1.0
    for steps in range(1, tables.players):
        other = tables.seats_from[plan.seat, steps]
        to_beat = max(to_beat, game.knights[other] + memory.rival_knights * card_count(game, other))
    ahead = game.knights[plan.seat] + game.cards[plan.seat, Card.KNIGHT] - to_beat
    knights_off = 1 - ahead if ahead <= 0 else 1 + 2 * ahead
    worth = memory.army / (1 + memory.army_can_wait * plan.youth)
    if game.army != plan.seat and ahead <= 0 and would_win(tables, plan, tables.army_points):
        worth *= 1 + memory.winning_army / knights_off
    return worth / knights_off


@kernel
def _add_pyramid_goals(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    """The blocks that lift the curse or take the blessing, or one that keeps things as they are."""
    own, fewest, most = on_board(game, tables, plan.seat, Item.BLOCK), PYRAMID_BLOCKS, 0
    for steps in range(1, tables.players):
        blocks = on_board(game, tables, tables.seats_from[plan.seat, steps], Item.BLOCK)
        fewest, most = min(fewest, blocks), max(most, blocks)
    if game.blessed == NOBODY:
        worth = memory.first_block + memory.late_first_block * (1 - plan.youth) ** 2
        _add_blocks(game, tables, memory, plan, 1, worth, tables.blessing_points)
    elif game.blessed == plan.seat:
        _add_blocks(game, tables, memory, plan, 1, memory.keep_blessing / (1 + own - most) ** 2, 0)
    else:
        worth, points = memory.blessing, tables.blessing_points
        if own <= fewest:
            _add_blocks(
                game, tables, memory, plan, fewest + 1 - own, memory.curse, -tables.curse_points
            )
            worth, points = worth + memory.curse, points - tables.curse_points
        else:
            _add_blocks(
                game, tables, memory, plan, 1, memory.keep_off_curse / (own - fewest) ** 2, 0
            )
        _add_blocks(game, tables, memory, plan, most + 1 - own, worth, points)


@kernel
def _add_blocks(
    game: Position,
    tables: Tables,
    memory: HeuristicMemory,
    plan: Plan,
    count: int,
    worth: float,
    points: int,
) -> None:
    room = PYRAMID_BLOCKS - pyramid_height(game, tables)
    if count > min(room, game.supply[plan.seat, Item.BLOCK]):
        return
    worth = worth / (1 + memory.blocks_can_wait * plan.youth) + win_bonus(
        tables, memory, plan, points
    )
    if count == room:  # The last block ends the game, so only a leader lays it.
        if lead(tables, plan) + points <= 0:
            return
        worth += memory.win
    add_goal(plan, worth, Item.BLOCK, 0)
    add_cost(tables, plan, Item.BLOCK, count)
    if not reaches_rim(game, plan.seat, plan.seat):
        plan.cost[plan.goals - 1, Kind.GOLD] += count * BLOCK_TOLL
