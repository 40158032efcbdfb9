"""A compiled agent. One in Python needs only a class with `act(view)`."""

import numpy as np
from pydantic import Field

from pharaoh_gym.authoring import Array, Choices, CompiledAgent, Memory, Schema, field, kernel
from pig_env.rules import HOLD, ROLL, Position, Tables


class _HoldMemory(Memory):
    at: int = field(np.int64)


@kernel
def _choose(game: Position, tables: Tables, legal: Choices, memory: _HoldMemory) -> int:
    return HOLD if game.pot >= memory.at else ROLL


class Hold(CompiledAgent):
    """Rolls until the pot is large enough, as in "hold:at=25"."""

    policy = staticmethod(_choose)

    class Parameters(Schema):
        at: int = Field(default=20, ge=1, le=200)

    def new_memory(self) -> Array:
        memory = _HoldMemory.zeros()
        memory["at"] = self.parameters.at
        return memory
