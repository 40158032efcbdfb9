"""The `heuristic` agent."""

import numpy as np
from pydantic import Field

from faraon_env import rules
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.judgement import STEPS_TO_THRONE, claimable, is_win, prospects, threatens
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.checks import Schema
from pharaoh_gym.engine import BY_CHANCE, Choices, seat_after
from pharaoh_gym.native import bits, chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, copy_struct, field, scratch

PATIENCE = 40
_NEXT_SEAT_WINS = 100_000
_LATER_SEAT_WINS = 1_000
_EASY_CLAIM = 300
_NEAR_COURT = sum(1 << int(square) for square in np.flatnonzero(STEPS_TO_THRONE <= 8))


class _HeuristicMemory(Memory):
    patience: int = field(np.int64)


@inline
def _is_fair_exchange(after: Position, patience: int) -> bool:
    """Someone has to give the first claim. In time it does, with a second stone near for itself."""
    return after.plies > patience and bits.count(rules.neutral_stones(after) & _NEAR_COURT) > 1


@inline
def _harm(before: Position, after: Position, tables: Tables, patience: int) -> int:
    """What a move leaves to the other seats: a win, or a new stone to claim.

    A stone that another seat brought into the court is left there. Moves can be reversed, so an
    agent that always took such stones out again would shut its rivals out of the game.
    """
    harm, is_wanted = 0, False
    for turns in range(1, tables.players):
        rival = seat_after(before.to_move, turns, tables.players)
        is_wanted |= after.owned[rival] == NO_STONE
        if threatens(after, tables, rival):
            harm += _NEXT_SEAT_WINS if turns == 1 else _LATER_SEAT_WINS
    if is_wanted and claimable(after) > claimable(before):
        has_stone = before.owned[before.to_move] != NO_STONE
        harm += _EASY_CLAIM * (has_stone or not _is_fair_exchange(after, patience))
    return harm


@inline
def apparent_worth(game: Position, tables: Tables, action: int, patience: int) -> int:
    """How good a move that does not win looks to a player who sees no further."""
    after = scratch(Position)
    copy_struct(after, game)
    rules.play(after, tables, action, BY_CHANCE)
    return prospects(after, tables, game.to_move) - _harm(game, after, tables, patience)


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, memory: _HeuristicMemory) -> int:
    choice = best = ties = 0
    for index in range(legal.count):
        action = legal.actions[index]
        if is_win(tables, action):
            return action
        worth = apparent_worth(game, tables, action, memory.patience)
        if index == 0 or worth > best:
            choice, best, ties = action, worth, 1
        elif worth == best:
            ties += 1
            if chance.below(memory.stream, ties) == 0:
                choice = action
    return choice


class Heuristic(CompiledAgent):
    """Looks one move ahead: takes wins, stops them, claims, and gives no easy claim.

    Args:
        game: Faraon, with any options.
        seed: Fixes its choice among equal moves. None draws a fresh one.
        **parameters: `patience`.
    """

    policy = staticmethod(_choose)

    class Parameters(Schema):
        patience: int = Field(default=PATIENCE, ge=0, lt=2**63)
        """The plies for which it gives no claim at all, not even in exchange for one."""

    def new_memory(self) -> Array:
        memory = _HeuristicMemory.zeros()
        memory["patience"] = self.parameters.patience
        return memory
