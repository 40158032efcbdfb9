"""The `perfect` agent, which plays from the solver's table."""

from typing import Any

from faraon_env import rules
from faraon_env.state import NO_STONE, Position
from faraon_env.tables import Tables
from pharaoh_agents.faraon.heuristic import PATIENCE, apparent_worth
from pharaoh_agents.faraon.judgement import claimable, is_win
from pharaoh_agents.faraon.solver import load_table
from pharaoh_agents.faraon.solver.lookup import TableMemory, distance_by, value_of
from pharaoh_agents.faraon.solver.storage import MAX_DISTANCE
from pharaoh_gym import Game
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.engine import BY_CHANCE, Choices, allow
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, copy_struct, scratch

_TIE_BREAK = 1e-6


@inline
def _worth(distance: int) -> int:
    """Highest for the quickest win, and lowest for the quickest loss."""
    return value_of(distance) * (MAX_DISTANCE + 1 - distance)


@kernel
def _choose_any_best(game: Position, tables: Tables, legal: Choices, memory: TableMemory) -> int:
    choice = best = ties = 0
    for index in range(legal.count):
        worth = _worth(distance_by(game, tables, legal.actions[index], memory))
        if index == 0 or worth > best:
            best, ties = worth, 0
        if worth == best:
            ties += 1
            if chance.below(memory.stream, ties) == 0:
                choice = legal.actions[index]
    return choice


@kernel
def _rate_trap(game: Position, tables: Tables, action: int, memory: TableMemory) -> float:
    """How likely the opponent is to go wrong after `action`, which does not win."""
    after, replies = scratch(Position), scratch(Choices)
    copy_struct(after, game)
    rules.play(after, tables, action, BY_CHANCE)
    replies.count = 0
    rules.list_legal(after, tables, replies)
    due = -value_of(distance_by(game, tables, action, memory))
    best = natural = natural_blunders = blunders = 0
    for reply in replies.actions[: replies.count]:
        if is_win(tables, reply):
            return 0.0
        is_blunder = value_of(distance_by(after, tables, reply, memory)) < due
        worth = apparent_worth(after, tables, reply, PATIENCE)
        if natural == 0 or worth > best:
            best, natural, natural_blunders = worth, 0, 0
        natural += worth == best
        natural_blunders += worth == best and is_blunder
        blunders += is_blunder
    gives_claim = after.owned[after.to_move] == NO_STONE and claimable(after) > 0
    # With no stone of its own, the blunders are plain gifts of a claim. To seek those would crowd
    # the court's edge, where an exchange of claims is sound.
    has_stone = after.owned[game.to_move] != NO_STONE
    lesser_aims = has_stone * blunders / replies.count - 2 * gives_claim
    return natural_blunders / natural + _TIE_BREAK * lesser_aims


@kernel
def _choose_trap(game: Position, tables: Tables, legal: Choices, memory: TableMemory) -> int:
    any_best = _choose_any_best(game, tables, legal, memory)
    distance = distance_by(game, tables, any_best, memory)
    if value_of(distance) > 0 or game.plies + 1 >= tables.max_plies:
        return any_best
    traps, best = scratch(Choices), -1.0
    for action in legal.actions[: legal.count]:
        if distance_by(game, tables, action, memory) == distance:
            rating = _rate_trap(game, tables, action, memory)
            if rating > best:
                traps.count, best = 0, rating
            if rating == best:
                allow(traps, action)
    return traps.actions[chance.below(memory.stream, traps.count)]


class Perfect(CompiledAgent):
    """`perfect-v1`: plays the quickest win, else any draw, else the slowest loss.

    Args:
        game: Two-player Faraon.
        seed: Fixes its choice among equal moves. None draws a fresh one.
        **parameters: It has none.

    Raises:
        ArgumentError: The game has no table, or its table has to be solved first.
    """

    policy = staticmethod(_choose_any_best)

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        load_table(game)  # A missing table is an error now, and not in the middle of a match.

    def new_memory(self) -> Array:
        return load_table(self.game)._memory.copy()


class TrappingPerfect(Perfect):
    """`perfect`: as `Perfect`, but among equal moves it leaves the most ways to go wrong.

    It first seeks the greatest share of blunders among the natural replies: those that look best
    one move ahead. Then it keeps a claim from the opponent, and once it owns a stone it counts
    every reply.
    """

    version = 2
    policy = staticmethod(_choose_trap)
