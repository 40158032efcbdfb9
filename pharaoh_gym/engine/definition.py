"""What a game supplies to the core. A new game subclasses `Definition`, and registers it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym.checks import Schema
from pharaoh_gym.engine.calls import Kernels
from pharaoh_gym.engine.choices import MAX_ACTIONS
from pharaoh_gym.engine.position import MAX_SEATS, AnyRecord, Header
from pharaoh_gym.errors import ArgumentError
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
    game to copy. In the methods, `record` is one position as a NumPy record.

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

    def board_of(self, record: Any) -> Any:
        """The board of one game, which is `board` unless each game deals its own."""
        return self.board

    def map_of(self, record: Any) -> Any:
        """That board as data for the option `map`, or `None` if there is no such option."""
        return None

    @abstractmethod
    def move_texts(self, seat: int) -> list[str]:
        """The text of every action, when `seat` makes it."""

    def usual_wording(self, words: list[str]) -> list[str]:
        """The words of a typed move, as `move_texts` would put them."""
        return words

    def outcome_texts(self, action: int) -> Sequence[str]:
        """What each chance outcome of `action` adds to its text. Empty if it has no chance."""
        return ()

    def outcome_weights(self, record: Any, action: int) -> Sequence[int]:
        """How likely each of those outcomes is now, as a count."""
        return ()

    def witnesses(self, action: int, seat: int) -> Sequence[int] | None:
        """The seats that see the outcome when `seat` plays `action`, or `None` if all do."""
        return None

    def rules_text(self) -> str:
        """The rules in plain words, under these options."""
        return f"The game is {self.name}, with the options {self.stored_options()}."

    def describe(self, view: "View") -> str:
        """All that a seat knows, with its legal moves. `pharaoh_gym.state.telling` has parts."""
        moves = ", ".join(f"`{move}`" for move in view.legal_moves()) or "none"
        return f"You are seat {view.seat}.\n{self.draw_text(view)}\nYour legal moves:\n  {moves}"

    def spell_out(self, position: Any, words: list[str]) -> list[str] | None:
        """The several moves that these lower-case words stand for, if they are a shorthand."""
        return None

    @abstractmethod
    def why_illegal(self, record: Any, action: int) -> str:
        """The reason, as a clause, for an action that is not legal in a game still in play."""

    @abstractmethod
    def ending(self, record: Any) -> str:
        """A word or two for how a finished game ended."""

    @abstractmethod
    def write_position(self, record: Any) -> dict[str, Any]:
        """The position as plain data."""

    @abstractmethod
    def read_position(self, data: Mapping[str, Any], records: Array) -> None:
        """Overwrite `records[0]`, a new game, with a position; `FormatError` if impossible."""

    @abstractmethod
    def draw_text(self, position: "State | View", names: Sequence[str] | None = None) -> str:
        """The position for a terminal, with the seats under their `names` if those are given."""

    @abstractmethod
    def draw_picture(self, position: "State | View", overlays: "Overlays") -> "Picture":
        """The position as SVG elements, which `pharaoh_gym.pictures` frames."""


def check_limits(definition: Definition) -> None:
    """Raise `ArgumentError` for a game that the core's kernels have no room for."""
    if not isinstance(definition, Definition):
        raise ArgumentError(f"A Game comes from pharaoh_gym.load, not from {definition!r:.80}.")
    position, players = definition.position, definition.options.players
    size, actions = position.dtype.itemsize, definition.action_layout.size
    faults = {
        "its position must be a subclass of Header": not issubclass(position, Header),
        f"its position takes {size} bytes, and the limit is {AnyRecord.dtype.itemsize}": (
            size > AnyRecord.dtype.itemsize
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
