"""How compiled loops ask a compiled agent for its move.

A policy is a kernel `(game, tables, legal, memory) -> action`. `game` is a concealed copy of the
position, which the policy may overwrite. `legal` has at least two actions. `memory` begins as
`Memory` does, and goes on with the agent's settings and working memory.
"""

import numpy as np

from pharaoh_gym import engine
from pharaoh_gym.engine import AnyPosition, Choices, Engine, Header
from pharaoh_gym.native import interrupts
from pharaoh_gym.native.kernels import call_at, entry, inline, kernel
from pharaoh_gym.native.structs import Array, Bytes, Struct, address_of, field, scratch, struct_at

UNIFORM = 0
"""As `Player.policy`: any legal action, with equal chances."""
IN_PYTHON = -1
"""As `Player.policy`: compiled code cannot ask this player, and has to wait for it."""


class Memory(Struct):
    """The start of a compiled agent's memory. No decision may depend on what an earlier left."""

    stream: Array = field(np.int64, 1)
    data: int = field(np.int64)  # The address of the agent's read-only data, such as weights.
    timer: Array = field(np.int64, 1)  # For `interrupts.check_if_due`, in a policy that searches.
    asked: int = field(np.int64)


class Player(Struct):
    policy: int = field(np.int64)
    memory: int = field(np.int64)


@inline
def choose(rules: Engine, player: Player, game: Header, legal: Choices, stream: Array) -> int:
    """The player's action, with its chance drawn from `stream`."""
    if player.policy == UNIFORM:
        return engine.random_choice(legal, stream)
    if legal.count == 1:
        return legal.actions[0]
    return _ask(rules, player, game, legal, stream)


@kernel
def _ask(rules: Engine, player: Player, game: Header, legal: Choices, stream: Array) -> int:
    seen = struct_at(Header, address_of(scratch(AnyPosition)))
    engine.copy_game(rules, seen, game)
    engine.conceal(rules, seen, game.to_move)
    memory = struct_at(Memory, player.memory)
    memory.asked += 1
    if memory.asked % 16 == 0:  # Reading the clock costs as much as a simple policy does.
        interrupts.check_if_due(memory.timer)
    memory.stream[0] = stream[0]
    action = call_at(player.policy, (seen, rules.tables, legal, memory))
    stream[0] = memory.stream[0]
    if not engine.is_allowed(legal, action):
        raise RuntimeError("A compiled agent chose an illegal action.")
    return action


@entry
def choose_one(engines: Array, players: Array, raw: Bytes, stream: Array) -> int:
    game, legal = engine.header(raw), scratch(Choices)
    engine.list_legal(engines[0], game, legal)
    return choose(engines[0], players[0], game, legal, stream)
