"""What a game supplies to the core. A new game subclasses `Definition`, and registers it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym.checks import Schema
from pharaoh_gym.engine.calls import Kernels
from pharaoh_gym.engine.choices import MAX_ACTIONS
from pharaoh_gym.engine.position import MAX_SEATS, AnyPosition, Header
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.graph import Graph
from pharaoh_gym.layout import Layout
from pharaoh_gym.native.structs import Array

if TYPE_CHECKING:
    from pharaoh_gym.drawing import Overlays, Picture
    from pharaoh_gym.state import State, View


class Symmetry(NamedTuple):
    """A relabelling that leaves the rules unchanged, as two index arrays.

    The image of a position has the observation `observation[..., symmetry.observation]` and the
    mask `mask[..., symmetry.action]`. Its action `a` is the original's `symmetry.action[a]`.
    """

    observation: NDArray[np.intp]
    action: NDArray[np.intp]


class Definition(ABC):
    """All that the core needs to know of one game, with its options chosen.

    A new game subclasses this, and names the subclass in an entry point. `examples/pig` is a whole
    game to copy.

    Args:
        options: An instance of `options_schema`. The constructor keeps it as `options`, and sets
            `tables` and the three layouts.
    """

    name: ClassVar[str]
    """The name that `load` takes, as in the entry point."""
    version: ClassVar[int]
    """Rises when an action's number or an observation's meaning changes."""
    options_schema: ClassVar[type[Schema]]
    """The options, with their defaults and limits. One of them is `players`."""
    position: type[Header]
    """The struct of one game's position, of at most 2 KiB."""
    kernels: ClassVar[Kernels]
    """The rules."""

    options: Any
    tables: Array
    """An array of one struct, with the board and the options as the kernels read them."""
    board: Any = None
    """The board's geometry, as arrays."""
    action_layout: Layout
    observation_layout: Layout
    full_observation_layout: Layout
    symmetries: tuple[Symmetry, ...] = ()
    turns_field: ClassVar[str | None] = None
    """The `int64` field of `position` that counts ended turns. With none, each move is a turn."""
    starts_by_chance: bool = False
    """Whether the first position depends on the seed. A `Record` then stores it."""
    most_moves: int | None = None
    """A number of moves that no game exceeds, if one is known. OpenSpiel asks for it."""

    @abstractmethod
    def __init__(self, options: Any) -> None: ...

    def stored_options(self) -> dict[str, Any]:
        """The options as plain data that loads the same game with no other file."""
        return self.options.model_dump()

    def graph(self) -> Graph:
        """The board as a graph. A game that has none leaves this, which raises `ArgumentError`."""
        raise ArgumentError(f"The game {self.name!r} has no board graph.")

    def upgrade_positions(self, stored: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Bring the positions in a pickle up to date. Override this if `position` ever changes.

        Args:
            stored: A row of bytes for each position, from this release or an earlier one.

        Returns:
            The same positions as `position` now lays them out: `stored`, if they already are.
        """
        return stored

    def board_of(self, record: Any) -> Any:
        """Give the board of one game.

        Args:
            record: The position, as a NumPy record.

        Returns:
            `board`, unless each game deals its own.
        """
        return self.board

    def map_of(self, record: Any) -> Any:
        """Give the board of one game as data.

        Args:
            record: The position, as a NumPy record.

        Returns:
            A value for the option `map`, or None if there is no such option.
        """
        return None

    @abstractmethod
    def move_texts(self, seat: int) -> list[str]:
        """Name the actions.

        Args:
            seat: The seat that makes them, for texts that name other seats.

        Returns:
            The text of every action, in order. No two are the same.
        """

    def usual_wording(self, words: list[str]) -> list[str]:
        """Forgive other ways to type a move.

        Args:
            words: The typed words, in lower case.

        Returns:
            The words as `move_texts` would put them.
        """
        return words

    def outcome_texts(self, action: int) -> Sequence[str]:
        """Name the chance outcomes of an action.

        Args:
            action: An action's number.

        Returns:
            What each outcome adds to the action's text. It is empty if there is no chance.
        """
        return ()

    def outcome_weights(self, record: Any, action: int) -> Sequence[int]:
        """Say how likely each chance outcome of a legal action is now.

        Args:
            record: The position, as a NumPy record.
            action: An action's number.

        Returns:
            A count for each of `outcome_texts`.
        """
        return ()

    def witnesses(self, action: int, seat: int) -> Sequence[int] | None:
        """Say who sees an action's chance outcome.

        Args:
            action: An action's number.
            seat: The seat that plays it.

        Returns:
            The seats that see it, or None if all do.
        """
        return None

    def rules_text(self) -> str:
        """The rules in plain words, under these options."""
        return f"The game is {self.name}, with the options {self.stored_options()}."

    def describe(self, view: "View") -> str:
        """Put a view into words. `pharaoh_gym.state.telling` has parts for this.

        Args:
            view: What one seat knows.

        Returns:
            All of that, with the seat's legal moves.
        """
        moves = ", ".join(f"`{move}`" for move in view.legal_moves()) or "none"
        return f"You are seat {view.seat}.\n{self.draw_text(view)}\nYour legal moves:\n  {moves}"

    def spell_out(self, position: Any, words: list[str]) -> list[str] | None:
        """Read a shorthand for several moves in a row.

        Args:
            position: The state or view in which it was typed.
            words: The typed words, in lower case.

        Returns:
            The moves' texts, or None if the words are no shorthand.
        """
        return None

    @abstractmethod
    def why_illegal(self, record: Any, action: int) -> str:
        """Explain why an action is illegal in a game still in play.

        Args:
            record: The position, as a NumPy record.
            action: An action's number.

        Returns:
            The reason as a clause, such as "there is no pot to bank".
        """

    @abstractmethod
    def ending(self, record: Any) -> str:
        """Say how a game ended by its rules.

        Args:
            record: The position, as a NumPy record.

        Returns:
            A word or two.
        """

    @abstractmethod
    def write_position(self, record: Any) -> dict[str, Any]:
        """Turn a position into plain data.

        Args:
            record: The position, as a NumPy record.

        Returns:
            JSON values by name, without the generators.
        """

    @abstractmethod
    def read_position(self, data: Mapping[str, Any], records: Array) -> None:
        """Overwrite a new game with a position. Kernels trust it, so check all of it.

        Args:
            data: What `write_position` gave, or a user typed.
            records: An array of one position, at the game's start.

        Raises:
            FormatError: The data is malformed, or no game could reach it.
        """

    @abstractmethod
    def draw_text(self, position: "State | View", names: Sequence[str] | None = None) -> str:
        """Draw a position for a terminal.

        Args:
            position: A state, or one seat's view.
            names: A name for each seat, in place of "Seat 0" and so on.

        Returns:
            Lines of text.
        """

    @abstractmethod
    def draw_picture(self, position: "State | View", overlays: "Overlays") -> "Picture":
        """Draw a position as SVG.

        Args:
            position: A state, or one seat's view.
            overlays: The names, labels and heat map to show.

        Returns:
            Elements in a box of fixed size, which `pharaoh_gym.pictures` frames.
        """


def check_limits(definition: Definition) -> None:
    """Raise `ArgumentError` for a game that the core's kernels have no room for."""
    if not isinstance(definition, Definition):
        raise ArgumentError(f"A Game comes from pharaoh_gym.load, not from {definition!r:.80}.")
    position, players = definition.position, definition.options.players
    size, actions = position.dtype.itemsize, definition.action_layout.size
    faults = {
        "its position must be a subclass of Header": not issubclass(position, Header),
        f"its position takes {size} bytes, and the limit is {AnyPosition.dtype.itemsize}": (
            size > AnyPosition.dtype.itemsize
        ),
        f"it has {players} players, and the limit is {MAX_SEATS}": not 1 <= players <= MAX_SEATS,
        f"it has {actions} actions, and the limit is {MAX_ACTIONS}": actions > MAX_ACTIONS,
        "its full observation must begin with its observation": (
            definition.full_observation_layout.size < definition.observation_layout.size
        ),
    }
    for name, kernel in definition.kernels._asdict().items():
        taken = [getattr(each, "size", 0) for each in kernel.declared_types[:2]]
        is_larger = taken[0] > size or taken[1] > definition.tables.nbytes
        faults[f"its kernel {name!r} takes a larger position or tables than it has"] = is_larger
    for fault, is_so in faults.items():
        if is_so:
            raise ArgumentError(f"The game {definition.name!r} cannot be played: {fault}.")
