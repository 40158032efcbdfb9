"""A game with its options chosen."""

import functools
import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn

import numpy as np

from pharaoh_gym import checks, registry, state_kernels
from pharaoh_gym.batch import Batch
from pharaoh_gym.definition import Definition, Symmetry
from pharaoh_gym.engine import build_engine
from pharaoh_gym.errors import FormatError
from pharaoh_gym.files import check_format
from pharaoh_gym.layout import Layout
from pharaoh_gym.native.structs import Array
from pharaoh_gym.notation import Notation
from pharaoh_gym.state import POSITION_FORMAT, POSITION_VERSION, State


def load(name: str, /, **options: Any) -> "Game":
    """The game of this name, such as `load("cheops", players=3)`."""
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
    """The rules, the board and the options. It is immutable; make one with `load`."""

    definition: Definition
    name: str
    version: int
    """The number in the environments' `-v0`."""
    options: Mapping[str, Any]
    """Every option as plain data, a map included: `load(game.name, **game.options)` equals it."""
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
    _identity: tuple[str, str]

    def __init__(self, definition: Definition) -> None:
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
            _identity=(definition.name, json.dumps(options, sort_keys=True)),
        )

    @functools.cached_property
    def engine(self) -> Array:
        """What kernels take to reach the rules. Its first use compiles them, or loads the cache."""
        sizes = self.state_dtype.itemsize, self.observation_layout.size, self.num_players
        return build_engine(self.definition.kernels, self.definition.tables, *sizes)

    @functools.cached_property
    def notations(self) -> tuple[Notation, ...]:
        """Each seat's moves as text."""
        return tuple(Notation(self.definition, seat) for seat in range(self.num_players))

    def new_state(self, seed: int | None = None) -> State:
        """A game at its start. The seed fixes its dice and cards."""
        record = np.empty(self.state_dtype.itemsize, np.uint8)
        state_kernels.start(self.engine, record, checks.seed_bits(seed))
        return State(self, record, is_new=not self.definition.starts_by_chance)

    def state_from_dict(self, position: Mapping[str, Any], seed: int | None = None) -> State:
        """A game at a position in the form of `State.to_dict`. Keys left out are as at the start.

        A position holds no generator, so the seed fixes the dice and cards to come.
        """
        if not isinstance(position, Mapping):
            raise FormatError(f"A position is a dict, not {type(position).__name__}.")
        labels = {"format": POSITION_FORMAT, "version": POSITION_VERSION, "game": self.name}
        data = labels | _as_json(position)
        check_format(data, POSITION_FORMAT, POSITION_VERSION)
        if data["game"] != self.name:
            raise FormatError(f"This is a position of {data['game']!r}, not of {self.name!r}.")
        record = self.new_state(seed)._record
        fields = {key: value for key, value in data.items() if key not in labels}
        self.definition.read_position(fields, record.view(self.state_dtype))
        return State(self, record)

    def new_batch(
        self,
        size: int,
        seed: int | None = None,
        *,
        threads: int = 1,
        autoreset: bool = True,
        copy: bool = True,
    ) -> Batch:
        """`size` games that step together. See `Batch`."""
        return Batch(self, size, seed, threads=threads, autoreset=autoreset, copy=copy)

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
        options = "".join(f", {key}={value!r}" for key, value in self.definition.options)
        return f"load({self.name!r}{options})"
