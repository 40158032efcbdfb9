"""How chance has treated each seat, beside what it could expect.

Each entry has a mean of zero whatever the position. So any multiple of it can be taken out of a
training target, which lessens the noise and bends nothing.
"""

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import CARDS, RESOURCES
from cheops_env.rules import turn
from cheops_env.rules.hands import resource_count
from cheops_env.rules.production import income_row
from cheops_env.state import PAYING_NUMBERS, ROBBER_NUMBER, Position
from cheops_env.tables import Tables, num_players
from pharaoh_agents.catan.foresight.standing import ROW_PIPS
from pharaoh_gym.engine import BY_CHANCE
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array

_CARD, _ROBBER, _DISCARDS, LUCKS = RESOURCES, *range(RESOURCES + CARDS, RESOURCES + CARDS + 3)
"""A seat's entries: the resources that it is paid, the cards that it draws, and these two."""


@inline
def _buy(game: Position, tables: Tables, action: int, luck: Array) -> None:
    own, cards = luck[game.active], 0
    for card in range(CARDS):
        cards += game.deck[card]
    for card in range(CARDS):
        own[_CARD + card] -= game.deck[card] / cards
    own[_CARD + turn.play(game, tables, action, BY_CHANCE)] += 1


@inline
def _roll(game: Position, tables: Tables, action: int, luck: Array) -> None:
    at_risk = 0
    for seat in range(num_players(tables)):
        held = resource_count(game, seat)
        at_risk |= (held // 2 * (held > tables.discard_limit)) << 8 * seat
    turn.play(game, tables, action, BY_CHANCE)
    number = game.dice[0] + game.dice[1]
    seven = (number == ROBBER_NUMBER) - 1 / 6
    luck[game.active, _ROBBER] += seven
    for seat in range(num_players(tables)):
        luck[seat, _DISCARDS] += seven * (at_risk >> 8 * seat & 0xFF) / 4
    for row in range(PAYING_NUMBERS):
        is_rolled = number != ROBBER_NUMBER and row == income_row(number)
        surprise = np.float32((is_rolled - ROW_PIPS[row] / 36) / 2)
        for seat in range(num_players(tables)):
            for kind in range(RESOURCES):
                luck[seat, kind] += surprise * np.float32(game.income[row, seat, kind])


@kernel
def play_noting_luck(game: Position, tables: Tables, action: int, luck: Array) -> None:
    """Make a move, and add what chance did in it to `luck`, which has a row for each seat."""
    if tables.verb[action] == Verb.BUY:
        _buy(game, tables, action, luck)
    elif tables.verb[action] == Verb.ROLL:
        _roll(game, tables, action, luck)
    else:
        turn.play(game, tables, action, BY_CHANCE)
