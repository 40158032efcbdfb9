"""The goals at the end of a route: the best site at each distance, and a link to the rim."""

import numpy as np

from cheops_env.board import NONE
from cheops_env.components import Item, Kind
from cheops_env.rules.building import built_corners, free_corners
from cheops_env.rules.roads import length_with
from cheops_env.rules.routes import far_end, taken_sides, trace_route
from cheops_env.rules.shuffling import perks_at
from cheops_env.state import CORNER_WORDS, MAX_CORNERS, RIM, SIDE_WORDS, Corners, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.board_facts import look_beyond
from pharaoh_agents.cheops.heuristic.economy import can_reach_pyramid, site_worth, win_bonus
from pharaoh_agents.cheops.heuristic.goals import add_cost, add_goal
from pharaoh_agents.cheops.heuristic.memory import LONGEST_ROUTE, HeuristicMemory, Plan
from pharaoh_gym.engine import fill
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch


class _Survey(Struct):
    """The shortest route to each corner that a seat can build to, nearest first."""

    count: int = field(np.int64)
    corner: Array = field(np.int16, MAX_CORNERS + 1)
    length: Array = field(np.int16, MAX_CORNERS + 1)
    ships: Array = field(np.int16, MAX_CORNERS + 1)
    first_side: Array = field(np.int16, MAX_CORNERS + 1)

    seen: Array = field(np.int64, CORNER_WORDS)
    walls: Array = field(np.int64, CORNER_WORDS)  # Opponents' buildings.
    open_sides: Array = field(np.int64, SIDE_WORDS)
    by_ship: Array = field(np.int64, SIDE_WORDS)  # Where the seat would rather build a ship.


@inline
def _start_survey(game: Position, tables: Tables, plan: Plan, survey: _Survey) -> None:
    seat = plan.seat
    has_roads, has_ships = game.supply[seat, Item.ROAD] > 0, game.supply[seat, Item.SHIP] > 0
    likes_ships = plan.income[Kind.WOOL] > plan.income[Kind.BRICK]
    likes_ships &= game.supply[seat, Item.SHIP] > LONGEST_ROUTE // 2
    for word in range(SIDE_WORDS):
        roads = tables.road_sides[word] if has_roads else 0
        ships = tables.ship_sides[word] if has_ships else 0
        survey.open_sides[word] = (roads | ships) & ~taken_sides(game, word)
        survey.by_ship[word] = ships if likes_ships else ships & ~roads
    count = 0
    for word in range(CORNER_WORDS):
        survey.walls[word] = built_corners(game, word) & ~game.buildings[seat, word]
        own = survey.seen[word] = game.reached[seat, word] | game.buildings[seat, word]
        while own:
            place, own = bits.pop_lowest(own)
            survey.corner[count] = word * bits.WORD + place
            survey.length[count] = survey.ships[count] = survey.first_side[count] = 0
            count += 1
    survey.count = count


@kernel
def _survey(game: Position, tables: Tables, plan: Plan, survey: _Survey) -> None:
    _start_survey(game, tables, plan, survey)
    at, count = 0, survey.count
    while at < count and survey.length[at] < LONGEST_ROUTE:
        corner, length = survey.corner[at], survey.length[at]
        if not bits.has(survey.walls, corner):
            for index in range(3):
                side = tables.corner_sides[corner, index]
                if side == NONE or not bits.has(survey.open_sides, side):
                    continue
                # Written ahead and kept only if new, which spares the processor a hard guess.
                onward = far_end(tables, side, corner)
                survey.corner[count], survey.length[count] = onward, length + 1
                survey.ships[count] = survey.ships[at] + bits.has(survey.by_ship, side)
                survey.first_side[count] = survey.first_side[at] if length else side
                count += not bits.has(survey.seen, onward)
                bits.add(survey.seen, onward)
        at += 1
    survey.count = count


@inline
def _has_pieces_for(game: Position, seat: int, survey: _Survey, at: int) -> bool:
    ships, roads = survey.ships[at], survey.length[at] - survey.ships[at]
    return (ships <= game.supply[seat, Item.SHIP]) & (roads <= game.supply[seat, Item.ROAD])


@kernel
def _add_route(tables: Tables, plan: Plan, survey: _Survey, at: int, worth: float) -> None:
    side = survey.first_side[at]
    if survey.length[at] == 0:
        add_goal(plan, worth, Item.SETTLEMENT, survey.corner[at])
    else:
        add_goal(plan, worth, Item.SHIP if bits.has(survey.by_ship, side) else Item.ROAD, side)
    add_cost(tables, plan, Item.SHIP, survey.ships[at])
    add_cost(tables, plan, Item.ROAD, survey.length[at] - survey.ships[at])


@inline
def find_contested(game: Position, tables: Tables, seat: int, out: Corners) -> None:
    """The corners that the opponents' pieces have reached."""
    fill(out.words, 0)
    for steps in range(1, tables.players):
        bits.add_all(out.words, game.reached[tables.seats_from[seat, steps]])


@inline
def _paved(game: Position, tables: Tables, seat: int, survey: _Survey, at: int) -> int:
    """How many pieces a route adds to the seat's road length, judging by its first."""
    if tables.road_points == 0 or survey.length[at] == 0:
        return 0
    is_longer = length_with(game, tables, seat, survey.first_side[at]) > game.road_lengths[seat]
    return survey.length[at] * is_longer


@inline
def _add_sites(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, survey: _Survey
) -> None:
    """A site becomes a goal if it is the best at its distance, and beats all nearer ones."""
    free, contested = scratch(Corners).words, scratch(Corners)
    find_contested(game, tables, plan.seat, contested)
    for word in range(CORNER_WORDS):
        free[word] = free_corners(game, tables, word)
        look_beyond(memory, word, free[word] & survey.seen[word])
    is_last = game.supply[plan.seat, Item.SETTLEMENT] == 1
    point = memory.settlement - memory.last_settlement * plan.youth * is_last
    best, chosen = 0.0, NONE
    for at in range(survey.count):
        corner, length = survey.corner[at], survey.length[at]
        if bits.has(free, corner) and _has_pieces_for(game, plan.seat, survey, at):
            risk = 1 + memory.route_risk * length
            if bits.overlap(contested.words, tables.closed_by[corner]):
                risk = risk + memory.contest_risk if length else 1 / (1 + memory.race)
            worth = (point + site_worth(game, tables, memory, plan, corner)) / risk
            if worth > best:
                best, chosen = worth, at
        if chosen != NONE and (at + 1 == survey.count or survey.length[at + 1] > length):
            extra = memory.paving * _paved(game, tables, plan.seat, survey, chosen)
            _add_route(
                tables, plan, survey, chosen, best + extra + win_bonus(tables, memory, plan, 1)
            )
            add_cost(tables, plan, Item.SETTLEMENT, 1)
            chosen = NONE


@kernel
def _find_rim_routes(game: Position, tables: Tables, out: Corners) -> None:
    """The corners of the trade routes that touch a building on the rim."""
    fill(out.words, 0)
    route = scratch(Corners)
    for word in range(CORNER_WORDS):
        buildings = built_corners(game, word)
        while buildings:
            place, buildings = bits.pop_lowest(buildings)
            corner = word * bits.WORD + place
            if perks_at(game, tables, corner) >> RIM and not bits.has(out.words, corner):
                trace_route(game, tables, corner, route)
                bits.add_all(out.words, route.words)


@inline
def _add_link(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, survey: _Survey
) -> None:
    linked = scratch(Corners)
    _find_rim_routes(game, tables, linked)
    for at in range(survey.count):
        is_new = survey.length[at] > 0 and bits.has(linked.words, survey.corner[at])
        if is_new and _has_pieces_for(game, plan.seat, survey, at):
            _add_route(tables, plan, survey, at, memory.link * plan.rim_worth)
            add_cost(tables, plan, Item.BLOCK, 1)
            return


@kernel
def add_route_goals(game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan) -> None:
    """Add the sites to settle, and a link to the rim if the seat has none."""
    can_settle = game.supply[plan.seat, Item.SETTLEMENT] > 0
    needs_link = tables.supply[Item.BLOCK] > 0 and not can_reach_pyramid(game, tables, plan.seat)
    if can_settle or needs_link:
        survey = scratch(_Survey)
        _survey(game, tables, plan, survey)
        if can_settle:
            _add_sites(game, tables, memory, plan, survey)
        if needs_link:
            _add_link(game, tables, memory, plan, survey)
