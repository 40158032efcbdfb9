"""The one compiled loop that plays a game on until Python is needed. `PlayLoop` drives it."""

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.agent import policy
from pharaoh_gym.agent.policy import IN_PYTHON, UNIFORM, Player
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.kernels import NO_ACTION, Metadata, legal_in
from pharaoh_gym.engine import (
    BY_CHANCE,
    CUT_OFF,
    MAX_SEATS,
    NOBODY,
    PLAYING,
    Engine,
    Header,
    header,
)
from pharaoh_gym.native import chance, clock, interrupts
from pharaoh_gym.native.kernels import Direct, entry, inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field, scratch

OPEN = -1
"""In a seating: the caller plays this seat."""

# The stages of a game. Those below `OPEN_TO_MOVE` are at rest, and those above need work.
UNSTARTED, FORFEITED, TRUNCATED, TERMINATED, OPEN_TO_MOVE = range(-4, 1)
AGENT_TO_MOVE = 1
"""An agent in Python has to be asked."""
READY = 2
"""The loop can go on, with `SeatedGame.answer` if there is one."""
THINKING = 3
"""A compiled agent is deciding. A game stays here if the agent raises, or is interrupted."""
REFUSED = 4
"""`SeatedGame.answer` is illegal."""
LOG_FULL = 5
TOO_SHORT = 6
"""The game ended before any open seat had a decision."""


class SeatedGame(Struct):
    """Who plays one game of a batch, on what terms, and how far they have come."""

    stage: int = field(np.int64)
    awaited: int = field(np.int64)  # At `AGENT_TO_MOVE`, that agent's index.
    answer: int = field(np.int64)
    moves: int = field(np.int64)
    seating: Array = field(np.int32, MAX_SEATS)
    open_seat: int = field(np.int8)  # The first one, or `NOBODY`.
    needs_a_step: bool = field(np.bool_)  # If it ends before an open seat decides, it is void.
    skips_forced: bool = field(np.bool_)
    draws_when_forced: bool = field(np.bool_)  # In a playout, `random` draws for every move.
    is_timed: bool = field(np.bool_)
    has_opening_stream: bool = field(np.bool_)
    opening_moves: int = field(np.int64)
    opening_ends: int = field(np.int64)  # The same in this game, or 0 if it began elsewhere.
    opening_stream: Array = field(np.int64, 1)
    void_games: int = field(np.int64)  # How many in a row.
    digest: int = field(np.int64)
    decisions: Array = field(np.int64, MAX_SEATS)
    nanoseconds: Array = field(np.int64, MAX_SEATS)


class _Timer(Struct):
    due: Array = field(np.int64, 1)


@kernel
def _play_on(
    rules: Engine, game: Header, meta: Metadata, seated: SeatedGame, players: Array, log: Array
) -> int:
    """Make every move that needs no Python, and return the stage where that stops."""
    legal = legal_in(meta)
    while game.status == PLAYING:
        if len(log) and seated.moves == len(log):
            return LOG_FULL
        agent = seated.seating[game.to_move]
        if seated.answer != NO_ACTION:
            if not engine.is_allowed(legal, seated.answer):  # The batch was changed meanwhile.
                return REFUSED
            action, seated.answer = seated.answer, NO_ACTION
        elif seated.moves < seated.opening_ends:
            stream = seated.opening_stream if seated.has_opening_stream else meta.choice_stream
            action = engine.random_choice(legal, stream)
        elif agent == OPEN:
            if legal.count > 1 or not seated.skips_forced:
                seated.needs_a_step = False
                return OPEN_TO_MOVE
            action = legal.actions[0]
        elif seated.draws_when_forced and players[agent].policy == UNIFORM:
            action = engine.random_choice(legal, meta.choice_stream)
        elif legal.count == 1:
            action = legal.actions[0]
        elif players[agent].policy == IN_PYTHON:
            seated.awaited = agent
            return AGENT_TO_MOVE
        else:
            action = _decide(rules, game, meta, seated, players[agent])
        outcome = kernels.advance(rules, game, meta, action, BY_CHANCE)
        if len(log):
            log[seated.moves] = action
            seated.digest = chance.derive(chance.derive(seated.digest, action), outcome)
        seated.moves += 1
    if seated.needs_a_step:
        return TOO_SHORT
    return TRUNCATED if game.status == CUT_OFF else TERMINATED


@inline
def _decide(rules: Engine, game: Header, meta: Metadata, seated: SeatedGame, player: Player) -> int:
    seated.stage = THINKING
    began = clock.nanoseconds() if seated.is_timed else 0
    action = policy.choose(rules, player, game, legal_in(meta), meta.choice_stream)
    if seated.is_timed:
        seated.decisions[game.to_move] += 1
        seated.nanoseconds[game.to_move] += clock.nanoseconds() - began
    seated.stage = READY
    return action


@entry
def advance(
    engines: Array,
    positions: Array,
    metadata: Array,
    seated_games: Array,
    logs: Array,
    players: Array,
    low: int,
    high: int,
) -> None:
    """`_play_on` in each game that can go on. `players` has a `Player` for each agent."""
    timer, moves = scratch(_Timer).due, 0
    timer[0] = 0
    for index in range(low, high):
        meta, seated = metadata[index], seated_games[index]
        if seated.stage == READY or seated.stage == THINKING:
            game, before = header(positions[index]), seated.moves
            seated.stage = _play_on(engines[0], game, meta, seated, players, logs[index])
            moves += seated.moves - before
            if moves > 1000:
                moves = 0
                interrupts.check_if_due(timer)


@entry
def answer(
    metadata: Array,
    positions: Array,
    seated_games: Array,
    games: Array,
    actions: Array,
    nanoseconds: int,
) -> None:
    """Hand in an action for each of `games`, which took `nanoseconds` each to choose."""
    for row in range(len(games)):
        seated, seat = seated_games[games[row]], header(positions[games[row]]).to_move
        is_legal = engine.is_allowed(legal_in(metadata[games[row]]), actions[row])
        seated.answer, seated.stage = actions[row], READY if is_legal else REFUSED
        seated.decisions[seat] += 1
        seated.nanoseconds[seat] += nanoseconds


@entry
def step_first(
    engines: Array,
    positions: Array,
    metadata: Array,
    seated_games: Array,
    logs: Array,
    players: Array,
    action: int,
    room: Bytes,
    observation: Array,
    mask: Array,
) -> int:
    """`answer` and `advance` in the first game, then look. Returns its stage, or `REFUSED`.

    The observation is put together in `room`, so that `observation` may be bytes or floats.
    """
    rules, game, meta, seated = engines[0], header(positions[0]), metadata[0], seated_games[0]
    if seated.stage != OPEN_TO_MOVE or not engine.is_allowed(legal_in(meta), action):
        return REFUSED
    seated.answer, seated.stage = action, READY
    seated.stage = _play_on(rules, game, meta, seated, players, logs[0])
    engine.observe(rules, game, game.to_move, room)
    kernels.convert(observation, room)
    engine.write_mask(legal_in(meta), mask)
    return seated.stage


DIRECT_STEP_FIRST = {np.uint8: Direct(step_first), np.float32: Direct(step_first)}
"""By the observation's type. Each step of a Gymnasium environment makes this call."""


@entry
def write_first_mask(metadata: Array, seated_games: Array, mask: Array) -> bool:
    """Write the first game's mask, and return whether an open seat is to move there."""
    engine.write_mask(legal_in(metadata[0]), mask)
    return seated_games[0].stage == OPEN_TO_MOVE


@entry
def seat(
    metadata: Array, seated_games: Array, games: Array, seatings: Array, odds: Array, rotates: bool
) -> None:
    """Seat agents at `games`, as they stand. `odds` are the running totals of the seatings' shares.

    With no `odds`, each game has its own row of `seatings`.
    """
    players = seatings.shape[1]
    for row in range(len(games)):
        meta, seated = metadata[games[row]], seated_games[games[row]]
        # Derived and not drawn, so that a seed gives the same dice whoever sits where.
        turn = chance.derive(meta.seed_stream[0], 0) % players if rotates else 0
        lot = (chance.derive(meta.seed_stream[0], 1) & (2**53 - 1)) / 2**53
        chosen = 0 if len(odds) else row
        while chosen < len(odds) - 1 and lot >= odds[chosen]:
            chosen += 1
        seated.open_seat = NOBODY
        for place in range(players - 1, -1, -1):
            seated.seating[place] = seatings[chosen, (place - turn) % players]
            seated.decisions[place] = seated.nanoseconds[place] = 0
            if seated.seating[place] == OPEN:
                seated.open_seat = place
        seated.stage, seated.answer = READY, NO_ACTION
        seated.opening_ends = seated.opening_moves
        seated.moves = seated.digest = meta.asked = 0
        seated.needs_a_step = seated.has_opening_stream = False
