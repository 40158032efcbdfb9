"""A game with its options chosen: `load`, and the `Game` that makes states and batches."""

import functools
import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks, registry
from pharaoh_gym.batch import Batch
from pharaoh_gym.engine import build_engine
from pharaoh_gym.engine.definition import Definition, Symmetry, check_limits
from pharaoh_gym.engine.notation import Notation
from pharaoh_gym.errors import FormatError
from pharaoh_gym.files import check_format
from pharaoh_gym.graph import Graph
from pharaoh_gym.layout import Layout
from pharaoh_gym.native.structs import Array, Bytes
from pharaoh_gym.state import POSITION_FORMAT, POSITION_VERSION, State
from pharaoh_gym.state import kernels as state_kernels


def load(name: str, /, **options: Any) -> "Game":
    """Load a game by its name, as in `load("cheops", players=3)`.

    Args:
        name: One of `game_names()`, in any case.
        **options: The game's options. Its page in the manual lists them.

    Returns:
        The game, which makes states and batches.

    Raises:
        ArgumentError: The name or an option is unknown, or a value is out of range.
        FormatError: A map's file is missing or wrong.
    """
    definition = registry.find_game(name)
    chosen = checks.parse(definition.options_schema, options, f"{definition.name} option")
    return Game(definition(chosen))


@functools.lru_cache(maxsize=32)
def _unpickle(name: str, options: str) -> "Game":
    return load(name, **json.loads(options))


def _as_json(position: Mapping[str, Any]) -> dict[str, Any]:
    """A position may have tuples, sets and NumPy values where JSON has lists and numbers."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        return dict(value) if isinstance(value, Mapping) else list(value)

    try:
        return json.loads(json.dumps(position, default=plain))
    except (TypeError, ValueError, RecursionError) as failure:
        raise FormatError(f"A position holds only plain data: {failure}.") from None


class Game:
    """The rules, the board and the options of a game. Get one from `load`.

    It is immutable and hashable, and equals any other with the same name and options.
    """

    definition: Definition
    name: str
    version: int
    """The number in the environments' `-v0`."""
    options: Mapping[str, Any]
    """The options as plain data, a map included: `load(game.name, **game.options)` equals it."""
    num_players: int
    num_actions: int
    action_layout: Layout
    observation_layout: Layout
    full_observation_layout: Layout
    """The observation's fields, and after them all that is hidden."""
    symmetries: tuple[Symmetry, ...]
    """The board's symmetries, other than the identity."""
    board: Any
    """The board's geometry, as read-only arrays."""
    state_dtype: np.dtype[np.void]
    _tables: Array
    _identity: tuple[str, str]

    def __init__(self, definition: Definition) -> None:
        check_limits(definition)
        options = definition.stored_options()
        vars(self).update(
            definition=definition,
            name=definition.name,
            version=definition.version,
            options=MappingProxyType(options),
            num_players=definition.options.players,
            num_actions=definition.action_layout.size,
            action_layout=definition.action_layout,
            observation_layout=definition.observation_layout,
            full_observation_layout=definition.full_observation_layout,
            symmetries=definition.symmetries,
            board=definition.board,
            state_dtype=definition.position.dtype,
            _tables=definition.tables,  # The engine has its address.
            _identity=(definition.name, json.dumps(options, sort_keys=True)),
        )

    @functools.cached_property
    def engine(self) -> Array:
        """What kernels take to reach the rules. Its first use compiles them, or loads the cache."""
        sizes = self.state_dtype.itemsize, self.observation_layout.size, self.num_players
        return build_engine(self.definition.kernels, self._tables, *sizes)

    @functools.cached_property
    def graph(self) -> Graph:
        """The board as a graph: features by node, edges, and logits from scores by node."""
        return self.definition.graph()

    @functools.cached_property
    def notations(self) -> tuple[Notation, ...]:
        """Each seat's moves as text."""
        return tuple(Notation(self.definition, seat) for seat in range(self.num_players))

    @functools.cached_property
    def rules_text(self) -> str:
        """The rules in plain words, true to this game's options."""
        return self.definition.rules_text()

    @functools.cached_property
    def outcome_counts(self) -> NDArray[np.int64]:
        """How many chance outcomes each action has: 1 if it has no chance. It is read-only."""
        counts = [len(self.outcome_texts(action)) for action in range(self.num_actions)]
        return np.frombuffer(np.array(counts, np.int64).tobytes(), np.int64)

    def outcome_texts(self, action: int) -> tuple[str, ...]:
        """Name an action's chance outcomes, in the order in which a `Batch` numbers them.

        Args:
            action: Any action.

        Returns:
            What each outcome adds to the move's text, such as "3 4". An action without chance has
            one outcome, which adds nothing.

        Raises:
            ArgumentError: There is no such action.
        """
        action = checks.whole_number(action, "An action", 0, self.num_actions - 1)
        return tuple(self.definition.outcome_texts(action)) or ("",)

    def new_state(self, seed: int | None = None) -> State:
        """Start one game.

        Args:
            seed: Fixes the dice and cards to come. None draws a fresh one.

        Returns:
            The state before the first move.

        Raises:
            ArgumentError: The seed is not a whole number of 0 or more.
        """
        raw = np.empty(self.state_dtype.itemsize, np.uint8)
        state_kernels.start(self.engine, raw, checks.seed_bits(seed))
        return State(self, raw, is_new=not self.definition.starts_by_chance)

    def state_from_dict(self, position: Mapping[str, Any], seed: int | None = None) -> State:
        """Set one game up at a position.

        Args:
            position: Plain data, as `State.to_dict` gives. Keys left out are as at the start.
            seed: Fixes the dice and cards to come. None draws a fresh one.

        Returns:
            The state, with an empty history.

        Raises:
            FormatError: The position is malformed, or no game could reach it.
        """
        if not isinstance(position, Mapping):
            raise FormatError(f"A position is a dict, not {type(position).__name__}.")
        labels = {"format": POSITION_FORMAT, "version": POSITION_VERSION, "game": self.name}
        data = labels | _as_json(position)
        check_format(data, POSITION_FORMAT, POSITION_VERSION)
        if data["game"] != self.name:
            raise FormatError(f"This is a position of {data['game']!r}, not of {self.name!r}.")
        raw = self.new_state(seed)._position
        fields = {key: value for key, value in data.items() if key not in labels}
        self.definition.read_position(fields, raw.view(self.state_dtype))
        return State(self, raw)

    def new_batch(
        self,
        size: int,
        seed: int | None = None,
        *,
        threads: int = 1,
        autoreset: bool = True,
        copy: bool = True,
    ) -> Batch:
        """Start many games that step together.

        Args:
            size: How many games, up to 2,097,152.
            seed: Fixes all the games, and those that replace them. None draws a fresh one.
            threads: How many threads share each call, up to 1,024.
            autoreset: Whether the step that ends a game also starts the next. If not, a finished
                game sits out until `reset`, and its action is ignored.
            copy: Whether `observations` and `masks` are fresh arrays. If not, they are overwritten
                in place, which is faster.

        Returns:
            The batch.

        Raises:
            ArgumentError: A number is out of range.
        """
        return Batch(self, size, seed, threads=threads, autoreset=autoreset, copy=copy)

    def _state_at(self, raw: Bytes) -> State:
        """A view makes its worlds through its game, since it is imported before `State`."""
        return State(self, raw)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Game is immutable. Load another with the options that you want.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, self._identity

    def __deepcopy__(self, memo: object) -> "Game":
        return self

    def __repr__(self) -> str:
        shown = [(key, value) for key, value in self.definition.options if key in self.options]
        options = "".join(f", {key}={value!r}" for key, value in shown)
        return f"load({self.name!r}{options})"
