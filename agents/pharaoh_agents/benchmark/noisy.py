"""A compiled agent mixed with random moves, which makes a cheap rung for a ladder."""

import weakref
from typing import Any

import numpy as np
from pydantic import Field

from pharaoh_gym import ArgumentError, Game, checks, engine, load_agent
from pharaoh_gym.agent import CompiledAgent, is_compiled
from pharaoh_gym.agent.policy import UNIFORM, Memory
from pharaoh_gym.engine import Choices, Header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import call_at, kernel
from pharaoh_gym.native.structs import Array, field, struct_at


class _NoisyMemory(Memory):
    noise: float = field(np.float64)
    inner_policy: int = field(np.int64)
    inner_memory: int = field(np.int64)


@kernel
def _choose(game: Header, tables: int, legal: Choices, memory: _NoisyMemory) -> int:
    if memory.inner_policy == UNIFORM or chance.uniform(memory.stream) < memory.noise:
        return engine.random_choice(legal, memory.stream)
    inner = struct_at(Memory, memory.inner_memory)
    inner.stream[0] = memory.stream[0]
    action = call_at(memory.inner_policy, (game, tables, legal, inner))
    memory.stream[0] = inner.stream[0]
    return action


class Noisy(CompiledAgent):
    """Plays as `agent`, except for the share `noise` of its decisions, which are uniform."""

    policy = staticmethod(_choose)

    class Parameters(checks.Schema):
        agent: str
        noise: float = Field(ge=0, le=1)

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._inner = load_agent(self.parameters.agent, game, seed)
        if not is_compiled(self._inner):
            raise ArgumentError(f"Only a compiled agent takes noise, not {self.parameters.agent}.")

    def new_memory(self) -> Array:
        player, inner = self._inner.new_player()
        memory = _NoisyMemory.zeros()
        memory["noise"] = self.parameters.noise
        memory["inner_policy"], memory["inner_memory"] = player["policy"], player["memory"]
        weakref.finalize(memory, id, inner)  # It keeps `inner` alive for as long as `memory`.
        return memory
