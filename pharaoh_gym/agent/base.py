"""What an agent is, and the bases of those that register a name."""

import threading
from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.agent import policy
from pharaoh_gym.agent.policy import UNIFORM, Memory, Player
from pharaoh_gym.engine.definition import Definition
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.native.kernels import kernel_address
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import View

if TYPE_CHECKING:
    from pharaoh_gym.game import Game

_preparing = threading.RLock()  # An agent may build its shared data when first asked for memory.


@runtime_checkable
class Agent(Protocol):
    """Anything with `act` is an agent."""

    def act(self, view: View) -> int | str:
        """Choose a move.

        Args:
            view: What the seat to move knows.

        Returns:
            A legal action, as any kind of integer, or a move's text.
        """


@runtime_checkable
class BatchAgent(Protocol):
    """An agent that decides for many games at once. It gets only the games that wait for it.

    An agent with memory gives `act_batch` any of three more parameters, and gets an array for each.
    `games` are the rows' places in the batch, counted from 0. `seats` are the seats to move.
    `starts` is true where this is the seat's first decision in a new game.

    An agent that searches gives it the parameter `worlds`. That gets a new `Batch` with a game for
    each row, dealt at random from what the seat to move knows.
    """

    def act_batch(self, observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> ArrayLike:
        """Choose a move in each of some games.

        Args:
            observations: (games, observation): what each seat to move sees.
            masks: (games, actions): its legal actions.

        Returns:
            A legal action for each row, as an array, a list or a tensor of integers.
        """


class Fallback(int):
    """An action that `act` returns in place of a choice of its own, such as a random one.

    It is played as any other. The arena counts such moves, and a game's record lists them.
    """


def check_turn(view: View) -> None:
    """Raise `ArgumentError` unless `view` is a view, and its seat is to move."""
    if not isinstance(view, View):
        raise ArgumentError(f"An agent acts on state.view(seat), not on {type(view).__name__}.")
    if view.is_over or view.seat != view.to_move:
        reason = "the game is over" if view.is_over else f"seat {view.to_move} is to move"
        raise ArgumentError(f"Seat {view.seat} has no move to choose: {reason}.")


def check_is_game(game: Any) -> "Game":
    """`game`, unless it is no `Game`: then raise `ArgumentError`."""
    if not isinstance(getattr(game, "definition", None), Definition):
        raise ArgumentError(f"This needs a game from pharaoh_gym.load, not {game!r:.80}.")
    return game


class NamedAgent:
    """The base of the agents that register a name. Subclasses declare their `Parameters`.

    One such agent may play many seats and games at once, so it remembers nothing of any.

    Args:
        game: The game that it plays.
        seed: Fixes its random choices. None draws a fresh one.
        **parameters: Values for its `Parameters`, which may be text.

    Raises:
        ArgumentError: A parameter is unknown or out of range.
    """

    version: ClassVar[int] = 1
    """Rises whenever the agent's play changes, so that a published result keeps its meaning."""

    class Parameters(checks.Schema):
        """The settings that may follow the name, as in `search:nodes=20000`."""

    def __init__(self, game: "Game", seed: int | None = None, **parameters: Any) -> None:
        self.game = check_is_game(game)
        what = f"{type(self).__name__} parameter"
        self.parameters: Any = checks.parse(self.Parameters, parameters, what, strict=False)
        self.reset(seed)

    def reset(self, seed: int | None = None) -> None:
        """Start the agent's random choices anew.

        Args:
            seed: Fixes them. None draws a fresh one.
        """
        entropy = np.random.SeedSequence(checks.seed_bits(seed))
        self._stream = entropy.generate_state(1, np.uint64).view(np.int64)

    def check_turn(self, view: View) -> None:
        """Refuse a view that this agent cannot act on.

        Args:
            view: What `act` was given.

        Raises:
            ArgumentError: It is no view, is of another game, or its seat is not to move.
        """
        check_turn(view)
        self.check_game(view.game)

    def check_game(self, game: "Game") -> None:
        """Refuse any game but the one that this agent was made for.

        Args:
            game: The game at hand.

        Raises:
            ArgumentError: Its name or its options differ.
        """
        if game is not self.game and game != self.game:
            raise ArgumentError(f"This agent was made for {self.game!r}, not for {game!r}.")


class CompiledAgent(NamedAgent):
    """An agent whose policy is a kernel, so that batches play it without Python.

    A subclass that overrides `act` or `act_batch` is asked in Python instead, everywhere. Threads
    may share one agent.
    """

    policy: ClassVar[Callable[..., int] | None]
    """See `pharaoh_gym.agent.policy`. Wrap it in `staticmethod`."""

    def __init__(self, game: "Game", seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._own: list[tuple[Array, Array]] | None = None

    def new_memory(self) -> Array:
        """Make what the policy works with. Override this to pass it the agent's settings.

        Returns:
            An array of one struct that begins as `Memory` does. Each thread gets its own.
        """
        return Memory.zeros()

    def new_player(self) -> tuple[Array, Array]:
        """An array of one `Player` for one thread, and the memory to keep alive beside it."""
        with _preparing:
            memory = self.new_memory()
        kernel = type(self).policy
        address = UNIFORM if kernel is None else kernel_address(kernel)
        return np.array([(address, memory.ctypes.data)], Player.dtype), memory

    def act(self, view: View) -> int:
        """Choose a move.

        Args:
            view: What the seat to move knows.

        Returns:
            A legal action.

        Raises:
            ArgumentError: The view is of another game, or its seat is not to move.
        """
        self.check_turn(view)
        idle = self._own = self._own or []
        try:
            player = idle.pop()  # Each thread that acts at this moment has a memory of its own.
        except IndexError:
            player = self.new_player()
        action = policy.choose_one(self.game.engine, player[0], view._position, self._stream)
        idle.append(player)
        return action

    def __setattr__(self, name: str, value: object) -> None:
        if name == "game" and vars(self).get("game", value) != value:
            raise AttributeError("A compiled agent keeps its game. Make another for the new one.")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_own": None}  # Addresses mean nothing in another process.


class RandomAgent(CompiledAgent):
    """Uniform over the legal actions, in any game."""

    policy = None


def is_compiled(agent: Any) -> bool:
    """Whether batches play `agent` by its kernel: no subclass has put Python in its place."""
    if not isinstance(agent, CompiledAgent) or agent.act != MethodType(CompiledAgent.act, agent):
        return False
    return not hasattr(agent, "act_batch") or _depth(agent, "act_batch") >= _depth(agent, "policy")


def is_batched(agent: Any) -> bool:
    """Whether batches ask `agent` by `act_batch`: it has one, and no subclass overrides `act`."""
    if not hasattr(agent, "act_batch") or is_compiled(agent):
        return False
    depth = _depth(agent, "act_batch")  # A proxy's is defined nowhere.
    return depth <= _depth(agent, "act") or depth > len(type(agent).__mro__)


def _depth(agent: Any, name: str) -> int:
    """How far up from the object itself the attribute is defined; past the top if it is not."""
    owners = [agent, *type(agent).__mro__]
    found = (name in getattr(owner, "__dict__", ()) for owner in owners)
    return next((depth for depth, is_here in enumerate(found) if is_here), len(owners))
