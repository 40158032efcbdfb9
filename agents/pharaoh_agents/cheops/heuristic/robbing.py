"""Where the robber goes, and whom it robs."""

import numpy as np

from cheops_env.components import RESOURCES
from cheops_env.rules.hands import resource_count
from cheops_env.rules.production import shares_in
from cheops_env.rules.shuffling import number_at, terrain_at
from cheops_env.state import Position
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory, Plan
from pharaoh_gym.engine import MAX_SEATS, Choices
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

OWN_LOSS = 3.0
"""A card that the seat loses outweighs one that a single opponent loses."""


class _Targets(Struct):
    threat: Array = field(np.float64, MAX_SEATS)
    theft: Array = field(np.float64, MAX_SEATS)


@kernel
def _size_up(
    game: Position, tables: Tables, memory: HeuristicMemory, plan: Plan, out: _Targets
) -> None:
    """What it is worth to block each seat, and to steal from it by the count of its cards."""
    out.threat[plan.seat], out.theft[plan.seat] = -OWN_LOSS, 0.0
    total = 0.0
    for steps in range(1, tables.players):
        other = tables.seats_from[plan.seat, steps]
        out.threat[other] = np.exp(memory.spite * plan.standing[other])
        total += out.threat[other]
    for steps in range(1, tables.players):
        other = tables.seats_from[plan.seat, steps]
        out.threat[other] *= (tables.players - 1) / total
        held = resource_count(game, other)
        loot = float(held)
        for resource in range(RESOURCES):
            loot += game.known[other, resource] * (plan.price[resource] - 1)
        out.theft[other] = out.threat[other] + memory.loot * loot / held if held else 0.0


@inline
def is_blocked(game: Position, tables: Tables) -> bool:
    """Whether the robber costs the seat to move any income."""
    is_paying = number_at(game, tables, game.robber) != 0
    return is_paying and shares_in(game, tables, game.to_move, game.robber) > 0


@kernel
def choose_hex(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan
) -> int:
    """Where the robber harms the leaders most, and finds a card to steal."""
    targets = scratch(_Targets)
    _size_up(game, tables, memory, plan, targets)
    best, chosen = -np.inf, legal.actions[0]
    for action in legal.actions[: legal.count]:
        place, harm, theft = tables.index[action], 0.0, 0.0
        for seat in range(tables.players):
            shares = shares_in(game, tables, seat, place)
            harm += shares * targets.threat[seat]
            theft = max(theft, targets.theft[seat] * (shares > 0))
        worth = theft
        if memory.hex_pips[place]:
            worth += (
                harm * memory.hex_pips[place] * memory.blockade[terrain_at(game, tables, place)]
            )
        worth *= 1 + memory.whim * chance.uniform(memory.stream)
        if worth > best:
            best, chosen = worth, action
    return chosen


@kernel
def choose_victim(
    game: Position, tables: Tables, legal: Choices, memory: HeuristicMemory, plan: Plan
) -> int:
    """The opponent whose card is most worth stealing."""
    targets = scratch(_Targets)
    _size_up(game, tables, memory, plan, targets)
    best, chosen = -np.inf, legal.actions[0]
    for action in legal.actions[: legal.count]:
        theft = targets.theft[tables.seats_from[plan.seat, tables.index[action] + 1]]
        if theft > best:
            best, chosen = theft, action
    return chosen
