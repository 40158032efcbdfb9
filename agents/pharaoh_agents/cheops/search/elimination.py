"""The search loop, for any source of candidates and any leaf value.

A policy lists `Candidates` and calls `best_candidate`. Its memory begins as `SearchMemory` does,
and names a kernel `(world, tables, seat, memory) -> int` that gives the seat's chance to win, from
0 to `CERTAIN`. That kernel gets a game in play with nothing concealed, which it may overwrite.
"""

import numpy as np

from cheops_env.rules import hidden, turn
from cheops_env.rules.shuffling import copy_position, position_in
from cheops_env.state import Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_agents.cheops.heuristic.decisions import decide_next
from pharaoh_agents.cheops.heuristic.memory import HeuristicMemory
from pharaoh_agents.cheops.heuristic.planning import forget_plans
from pharaoh_gym.engine import BY_CHANCE, CUT_OFF, PLAYING, Choices, Header, fill, reseed
from pharaoh_gym.native import bits, chance, interrupts
from pharaoh_gym.native.kernels import call_at, inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Struct,
    address_of,
    field,
    scratch,
    struct_at,
)

CERTAIN = 1_000_000
MAX_CANDIDATES = 24
FIRST_CUT = 8
"""How many worlds every candidate plays before any is dropped."""
DOUBT = 2.0
"""At first, a candidate stays while it is within this many standard errors of the leader."""
NEGLIGIBLE = 0.002
"""A gain in the chance to win that is not worth searching for."""


class SearchMemory(HeuristicMemory):
    """The start of the memory of any policy that calls `best_candidate`."""

    evaluate: int = field(np.int64)  # The address of the leaf value's kernel.
    nodes: int = field(np.int64)
    turns: int = field(np.int64)  # How many turns a rollout ends. With 0 it stops after one move.
    visited: int = field(np.int64)  # How many positions the last search took.
    forgets_thefts: bool = field(np.bool_)  # Only for the versions that are pinned to that.


class Candidates(Struct):
    """Distinct legal actions. Of those that come out level, the earliest is chosen."""

    count: int = field(np.int64)
    actions: Array = field(np.int64, MAX_CANDIDATES)
    head_start: Array = field(np.float64, MAX_CANDIDATES)  # The prior, in worlds won.


class _Tally(Struct):
    worlds: int = field(np.int64)
    latest: Array = field(np.float64, MAX_CANDIDATES)
    sums: Array = field(np.float64, MAX_CANDIDATES)
    squared_gaps: Array = field(np.float64, MAX_CANDIDATES, MAX_CANDIDATES)


@inline
def as_heuristic(memory: SearchMemory) -> HeuristicMemory:
    """The start of `memory`, as the heuristic's kernels take it."""
    return struct_at(HeuristicMemory, address_of(memory))


@kernel
def nominate(candidates: Candidates, action: int, head_start: float) -> None:
    """Add an action, unless it is negative, is there already, or finds no room."""
    for index in range(candidates.count):
        if candidates.actions[index] == action:
            return
    if action >= 0 and candidates.count < MAX_CANDIDATES:
        candidates.actions[candidates.count] = action
        candidates.head_start[candidates.count] = head_start
        candidates.count += 1


@kernel
def best_candidate(
    game: Position,
    tables: Tables,
    candidates: Candidates,
    memory: SearchMemory,
    nodes: int,
    turns: int,
) -> int:
    """Find the best move by rollouts, dropping each candidate that falls clearly behind.

    All candidates play each world with the same hidden cards and dice, so luck mostly cancels.

    Args:
        game: A concealed position.
        tables: Its game's constants.
        candidates: One or more legal actions.
        memory: Its `evaluate` values the end of a rollout.
        nodes: No new world is begun once this many positions have been visited.
        turns: How many turns end in a rollout. With 0 it stops after the candidate's move.

    Returns:
        The candidate that leads when it is the last one left, or when the nodes are spent.

    Raises:
        KeyboardInterrupt: After Ctrl-C.
    """
    tally, world = scratch(_Tally), position_in(scratch(PositionRoom))
    tally.worlds = memory.visited = 0
    fill(tally.sums, 0)
    for index in range(candidates.count):
        fill(tally.squared_gaps[index], 0)
    seed, running, leader = chance.draw(memory.stream), (1 << candidates.count) - 1, 0
    stream = memory.stream[0]
    while bits.count(running) > 1 and memory.visited < nodes:
        copy_position(world, game, tables)
        reseed(struct_at(Header, address_of(world)), chance.derive(seed, 2 * tally.worlds))
        if memory.forgets_thefts:
            hidden.forget_thefts(world)
        hidden.deal(world, tables, game.to_move)
        waiting = running
        while waiting:
            interrupts.check_if_due(memory.timer)
            index, waiting = bits.pop_lowest(waiting)
            memory.stream[0] = chance.derive(seed, 2 * tally.worlds + 1)
            tally.latest[index] = _roll_out(world, tables, candidates.actions[index], memory, turns)
        leader = _count_world(tally, candidates, running)
        if tally.worlds >= FIRST_CUT:
            running = _cut(tally, running, leader, DOUBT * (1 - memory.visited / nodes))
    memory.stream[0] = stream
    return candidates.actions[leader]


@kernel
def _roll_out(
    start: Position, tables: Tables, action: int, memory: SearchMemory, turns: int
) -> float:
    """The mover's chance to win after `action`, and the heuristic's play in every seat."""
    world, legal = position_in(scratch(PositionRoom)), scratch(Choices)
    copy_position(world, start, tables)
    forget_plans(as_heuristic(memory))
    while True:
        turn.play(world, tables, action, BY_CHANCE)
        memory.visited += 1
        if world.status != PLAYING or world.turns - start.turns >= turns:
            break
        legal.count = 0
        turn.list_legal(world, tables, legal)
        is_forced = legal.count == 1
        action = (
            legal.actions[0]
            if is_forced
            else decide_next(world, tables, legal, as_heuristic(memory))
        )
    if world.status == PLAYING:
        return call_at(memory.evaluate, (world, tables, np.int64(start.to_move), memory)) / CERTAIN
    if world.status == CUT_OFF:
        return 1 / tables.players
    return (world.winners >> start.to_move & 1) / bits.count(world.winners)


@inline
def _count_world(tally: _Tally, candidates: Candidates, running: int) -> int:
    """Add the latest world's results, and return the candidate that leads."""
    tally.worlds += 1
    best, leader = -np.inf, 0
    for index in range(candidates.count):
        if running >> index & 1:
            tally.sums[index] += tally.latest[index]
            for other in range(candidates.count):
                if running >> other & 1:
                    gap = tally.latest[index] - tally.latest[other]
                    tally.squared_gaps[index, other] += gap * gap
            if tally.sums[index] + candidates.head_start[index] > best:
                best, leader = tally.sums[index] + candidates.head_start[index], index
    return leader


@inline
def _cut(tally: _Tally, running: int, leader: int, doubt: float) -> int:
    """Keep the leader, and each candidate that may yet prove better by enough to matter."""
    kept = 1 << leader
    while running:
        index, running = bits.pop_lowest(running)
        behind = (tally.sums[leader] - tally.sums[index]) / tally.worlds
        variance = max(tally.squared_gaps[leader, index] / tally.worlds - behind**2, 0.0)
        if doubt * np.sqrt(variance / tally.worlds) - behind > NEGLIGIBLE:
            kept |= 1 << index
    return kept
