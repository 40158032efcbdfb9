"""Where to found, and which way to point a piece that no route asks for."""

import numpy as np

from cheops_env.rules.building import free_corners
from cheops_env.state import CORNER_WORDS, MAX_CORNERS, Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.board_facts import look_beyond
from pharaoh_agents.cheops.heuristic.economy import is_founding, site_worth
from pharaoh_agents.cheops.heuristic.memory import FAR, SITE_SPACING, HeuristicMemory, Plan
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import bits, chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

LESSER_SITES = 0.03
"""What each site in reach counts for, beside the best."""


class _Prospects(Struct):
    """The sites that a seat may settle later."""

    count: int = field(np.int64)
    corner: Array = field(np.int64, MAX_CORNERS)
    worth: Array = field(np.float64, MAX_CORNERS)
    in_hand: Array = field(np.float64, MAX_CORNERS)  # The part of it that the seat is near already.
    left_at: Array = field(np.float64, FAR + 1)  # By distance: the part of a site's worth.


@kernel
def _find_prospects(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, out: _Prospects
) -> None:
    out.count, out.left_at[0] = 0, 1.0
    for distance in range(FAR):
        out.left_at[distance + 1] = out.left_at[distance] * memory.nearness
    for word in range(CORNER_WORDS):
        corners = free_corners(game, tables, word)
        look_beyond(memory, word, corners)
        if is_founding(game):  # The other founders will close most of the start corners.
            corners &= ~tables.start_corners[word]
        while corners:
            place, corners = bits.pop_lowest(corners)
            corner = word * bits.WORD + place
            worth = site_worth(game, tables, memory, plan, corner)
            out.corner[out.count], out.worth[out.count] = corner, worth
            out.in_hand[out.count] = worth * out.left_at[_distance_to(game, memory, corner)]
            out.count += 1


@inline
def _distance_to(game: Position, memory: HeuristicMemory, corner: int) -> int:
    nearest = FAR
    for word in range(CORNER_WORDS):
        own = game.reached[game.to_move, word] | game.buildings[game.to_move, word]
        while own:
            place, own = bits.pop_lowest(own)
            nearest = min(nearest, memory.distance[corner, word * bits.WORD + place])
    return nearest


@kernel
def _promise(memory: HeuristicMemory, sites: _Prospects, corner: int, spacing: int) -> float:
    """How much nearer `corner` brings the sites that are at least `spacing` sides from it."""
    best = total = 0.0
    for site in range(sites.count):
        distance = memory.distance[corner, sites.corner[site]]
        gain = max(sites.worth[site] * sites.left_at[distance] - sites.in_hand[site], 0.0)
        gain *= distance >= spacing
        best, total = max(best, gain), total + gain
    return best + LESSER_SITES * total


@kernel
def choose_settlement(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan
) -> int:
    """The corner that is worth most, with the sites that it brings into reach."""
    sites = scratch(_Prospects)
    _find_prospects(game, tables, memory, plan, sites)
    best, chosen = -np.inf, legal.actions[0]
    for action in legal.actions[: legal.count]:
        corner = tables.index[action]
        worth = site_worth(game, tables, memory, plan, corner)
        worth += memory.prospects * _promise(memory, sites, corner, SITE_SPACING)
        worth *= 1 + memory.whim * chance.uniform(memory.stream)
        if worth > best:
            best, chosen = worth, action
    return chosen


@kernel
def choose_piece(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan
) -> int:
    """The piece that leads toward the best sites. Of a road and a ship, it saves the ship."""
    sites = scratch(_Prospects)
    _find_prospects(game, tables, memory, plan, sites)
    best, chosen = -np.inf, legal.actions[0]
    for action in legal.actions[: legal.count]:
        for corner in tables.side_corners[tables.index[action]]:
            promise = _promise(memory, sites, corner, 0)
            if promise > best:
                best, chosen = promise, action
    return chosen
