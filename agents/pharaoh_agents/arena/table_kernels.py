"""The compiled loop that plays all the moves for which Python is not needed."""

import numpy as np

from pharaoh_agents.arena.clock import nanoseconds
from pharaoh_gym import engine
from pharaoh_gym.agent import policy
from pharaoh_gym.agent.policy import IN_PYTHON
from pharaoh_gym.engine import BY_CHANCE, MAX_SEATS, Choices, Engine, Header, header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import entry, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch

READY, ASKING, WAITING, ANSWERED, REFUSED, OVER = range(6)
"""The values of `Table.status`. A table is left `ASKING` only if a compiled agent raised."""

ALL_WAIT, INTERRUPTED, LOG_IS_FULL = range(3)
"""Why `advance` returned."""

_TIME_SLICE = 100_000_000  # Python sees Ctrl-C only between calls.


class Table(Struct):
    """What the arena keeps beside one game."""

    status: int = field(np.int64)
    awaited: int = field(np.int64)  # The entrant that a waiting table waits for.
    answer: int = field(np.int64)
    moves: int = field(np.int64)
    digest: int = field(np.int64)  # A hash of the moves and their outcomes.
    opening_moves: int = field(np.int64)
    opening_stream: Array = field(np.int64, 1)
    choice_stream: Array = field(np.int64, 1)
    seating: Array = field(np.int64, MAX_SEATS)
    decisions: Array = field(np.int64, MAX_SEATS)
    nanoseconds: Array = field(np.int64, MAX_SEATS)


@entry
def advance(
    engines: Array, records: Array, tables: Array, logs: Array, players: Array, clock: int
) -> int:
    """Play on in each game, until it ends or needs the choice of an entrant in Python."""
    deadline = nanoseconds(clock) + _TIME_SLICE
    for index in range(len(tables)):
        table, game = tables[index], header(records[index])
        while table.status == READY or table.status == ANSWERED:
            if table.moves == logs.shape[1]:
                return LOG_IS_FULL
            if _move(engines[0], game, table, logs[index], players, clock) > deadline:
                return INTERRUPTED
    return ALL_WAIT


@kernel
def _move(rules: Engine, game: Header, table: Table, log: Array, players: Array, clock: int) -> int:
    """Make one move, or set the status that says why not. Returns the time if it was read."""
    legal, seat, now = scratch(Choices), game.to_move, 0
    engine.list_legal(rules, game, legal)
    if legal.count == 0:
        table.status = OVER
        return now
    if table.status == ANSWERED:
        action = table.answer
        if not engine.is_allowed(legal, action):
            table.status = REFUSED
            return now
    elif table.moves < table.opening_moves or legal.count == 1:
        action = engine.random_choice(legal, table.opening_stream)
    elif players[table.seating[seat]].policy == IN_PYTHON:
        table.status, table.awaited = WAITING, table.seating[seat]
        return now
    else:
        table.status = ASKING
        start = nanoseconds(clock)
        player = players[table.seating[seat]]
        action = policy.choose(rules, player, game, legal, table.choice_stream)
        now = nanoseconds(clock)
        table.decisions[seat] += 1
        table.nanoseconds[seat] += now - start
    outcome = engine.play(rules, game, action, BY_CHANCE)
    log[table.moves] = action
    table.moves += 1
    table.digest = chance.derive(chance.derive(table.digest, action), outcome)
    table.status = READY
    return now


@entry
def look(engines: Array, records: Array, games: Array, observations: Array, masks: Array) -> None:
    """Write, for each of `games`, the observation and the mask of the seat to move."""
    legal = scratch(Choices)
    for row in range(len(games)):
        game = header(records[games[row]])
        engine.observe(engines[0], game, game.to_move, observations[row])
        engine.list_legal(engines[0], game, legal)
        engine.write_mask(legal, masks[row])
