"""The compiled loop that plays a game from one decision of the learner to the next.

`players` has a `Player` for each seat, counted from the learner's. The learner's own is not used.
"""

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.agent import policy
from pharaoh_gym.agent.policy import IN_PYTHON
from pharaoh_gym.batch.kernels import NO_ACTION, Slot, advance, legal_in, restart
from pharaoh_gym.engine import CUT_OFF, PLAYING, Engine, header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, field

LEARNER = 0
"""As a stage: the learner is to move. A stage above it is the opponent that many seats later."""
TERMINATED, TRUNCATED, FORFEITED = -1, -2, -3
"""The stages of an episode that is over."""
UNSTARTED = -4
"""The stage before a reset, and after one that found no game with a decision for the learner."""
REFUSED = -5
"""From `step_one`: nothing was played."""

NEW_GAME = -2
"""In place of an action."""
ANY_SEAT = -1
MOST_DEALS = 200
FORFEIT_REWARD = -1.0
"""The worst that a game can pay, so that giving up never beats playing on."""


class Episode(Struct):
    """The learner's place in one game of a batch."""

    wanted_seat: int = field(np.int64)
    skips_forced: bool = field(np.bool_)
    opening: int = field(np.int64)  # How many random moves start a game.
    seat: int = field(np.int64)
    stage: int = field(np.int64)
    deals: int = field(np.int64)  # Games begun since the learner last had a decision.
    reward: float = field(np.float64)


@kernel
def _deal(rules: Engine, record: Bytes, slot: Slot, episode: Episode) -> None:
    restart(rules, record, slot)
    for _ in range(episode.opening):
        if legal_in(slot).count:
            advance(rules, record, slot, engine.random_choice(legal_in(slot), slot.choice_stream))
    episode.deals += 1
    episode.reward = 0.0
    episode.seat = episode.wanted_seat
    if episode.seat == ANY_SEAT:
        # Derived and not drawn, so that a seed gives the same dice whichever seat is wanted.
        episode.seat = chance.derive(slot.seed_stream[0], 0) % rules.players


@inline
def _play_compiled(
    rules: Engine, record: Bytes, slot: Slot, episode: Episode, players: Array
) -> int:
    """Play forced moves and compiled opponents, and return the stage where that stops."""
    game, legal = header(record), legal_in(slot)
    while game.status == PLAYING:
        mover = engine.steps_between(episode.seat, game.to_move, rules.players)
        if legal.count == 1 and (mover != LEARNER or episode.skips_forced):
            action = legal.actions[0]
        elif mover == LEARNER or players[mover].policy == IN_PYTHON:
            return mover
        else:
            action = policy.choose(rules, players[mover], game, legal, slot.choice_stream)
        advance(rules, record, slot, action)
    return TRUNCATED if game.status == CUT_OFF else TERMINATED


@kernel
def _proceed(
    rules: Engine, record: Bytes, slot: Slot, episode: Episode, players: Array, action: int
) -> None:
    """Play a legal action or start a game, and go on to where Python has to decide."""
    if action == NEW_GAME:
        episode.deals = 0
        _deal(rules, record, slot, episode)
    else:
        advance(rules, record, slot, action)

    while True:
        episode.stage = _play_compiled(rules, record, slot, episode, players)
        if episode.stage == LEARNER:
            episode.deals = 0
        if episode.stage >= LEARNER:
            return
        if episode.deals == 0:
            episode.reward = engine.reward(header(record), rules.players, episode.seat)
            return
        if episode.deals == MOST_DEALS:
            episode.stage = UNSTARTED
            return
        # An episode cannot end before its first step, so a game that did is replaced.
        _deal(rules, record, slot, episode)


@entry
def proceed(
    engines: Array,
    records: Array,
    slots: Array,
    episodes: Array,
    players: Array,
    actions: Array,
    low: int,
    high: int,
) -> None:
    """In each game: nothing for `NO_ACTION`, a forfeit for an illegal action, else `_proceed`."""
    for game in range(low, high):
        action, slot, episode = actions[game], slots[game], episodes[game]
        if action == NO_ACTION:
            continue
        if action == NEW_GAME or engine.is_allowed(legal_in(slot), action):
            _proceed(engines[0], records[game], slot, episode, players, action)
        else:
            episode.stage, episode.reward = FORFEITED, FORFEIT_REWARD


@entry
def step_one(
    engines: Array,
    records: Array,
    slots: Array,
    episodes: Array,
    players: Array,
    action: int,
    observation: Bytes,
    mask: Array,
) -> int:
    """The learner's whole step in a batch of one. Returns the stage reached, or `REFUSED`."""
    rules, record, slot, episode = engines[0], records[0], slots[0], episodes[0]
    if episode.stage != LEARNER or not engine.is_allowed(legal_in(slot), action):
        return REFUSED
    _proceed(rules, record, slot, episode, players, action)
    engine.observe(rules, header(record), episode.seat, observation)
    engine.write_mask(legal_in(slot), mask)
    return episode.stage


@entry
def write_mask_one(slots: Array, episodes: Array, mask: Array) -> bool:
    """In a batch of one: whether the learner is to move. `mask` is its mask only then."""
    engine.write_mask(legal_in(slots[0]), mask)
    return episodes[0].stage == LEARNER
