"""What an agent is, and the bases of those that register a name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent import policy
from pharaoh_gym.agent.policy import UNIFORM, Memory, Player
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.native.kernels import kernel_address
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import View

if TYPE_CHECKING:
    from pharaoh_gym.game import Game


@runtime_checkable
class Agent(Protocol):
    """Anything with `act` is an agent."""

    def act(self, view: View) -> int | str:
        """A legal action, or a move's text, for the seat to move."""


@runtime_checkable
class BatchAgent(Protocol):
    """An agent that decides for many games at once. It gets only the games that wait for it."""

    def act_batch(self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> ArrayLike:
        """A legal action for each row."""


def check_turn(view: View) -> None:
    """Raise `ArgumentError` unless `view` is a view, and its seat is to move."""
    if not isinstance(view, View):
        raise ArgumentError(f"An agent acts on state.view(seat), not on {type(view).__name__}.")
    if view.is_over or view.seat != view.to_move:
        reason = "the game is over" if view.is_over else f"seat {view.to_move} is to move"
        raise ArgumentError(f"Seat {view.seat} has no move to choose: {reason}.")


class NamedAgent:
    """The base of the agents that register a name. Subclasses declare their `Parameters`."""

    version: ClassVar[int] = 1
    """Rises whenever the agent's play changes, so that a published result keeps its meaning."""

    class Parameters(checks.Schema):
        """The settings that may follow the name, as in `search:nodes=20000`."""

    def __init__(self, game: "Game", seed: int | None = None, **parameters: Any) -> None:
        self.game = game
        what = f"{type(self).__name__} parameter"
        self.parameters: Any = checks.parse(self.Parameters, parameters, what, strict=False)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start the agent's random choices anew from `seed`."""
        entropy = np.random.SeedSequence(checks.seed_bits(seed))
        self._stream = entropy.generate_state(1, np.uint64).view(np.int64)

    def check_turn(self, view: View) -> None:
        """Raise an error unless `view` is of this agent's game, and its seat is to move."""
        check_turn(view)
        self.check_game(view.game)

    def check_game(self, game: "Game") -> None:
        if game is not self.game and game != self.game:
            raise ArgumentError(f"This agent was made for {self.game!r}, not for {game!r}.")


class CompiledAgent(NamedAgent):
    """An agent whose policy is a kernel, so that batches play it without Python."""

    policy: ClassVar[Callable[..., int] | None]
    """See `pharaoh_gym.agent.policy`. Wrap it in `staticmethod`."""

    def __init__(self, game: "Game", seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._own: tuple[Array, Array] | None = None

    def new_memory(self) -> Array:
        """An array of one record that begins as `Memory` does. Each thread gets its own."""
        return Memory.zeros()

    def new_mind(self) -> Array:
        """The earlier name of `new_memory`, which a subclass may override instead."""
        return self.new_memory()

    def new_player(self) -> tuple[Array, Array]:
        """An array of one `Player` for one thread, and the memory to keep alive beside it."""
        memory = self.new_mind()
        kernel = type(self).policy
        address = UNIFORM if kernel is None else kernel_address(kernel)
        return np.array([(address, memory.ctypes.data)], Player.dtype), memory

    def act(self, view: View) -> int:
        self.check_turn(view)
        if self._own is None:
            self._own = self.new_player()
        return policy.choose_one(self.game.engine, self._own[0], view._record, self._stream)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_own": None}  # Addresses mean nothing in another process.


class RandomAgent(CompiledAgent):
    """Uniform over the legal actions, in any game."""

    policy = None
