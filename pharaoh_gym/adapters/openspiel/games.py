"""Each game's properties and parameters, as OpenSpiel wants them declared."""

import functools
import json
import zlib
from collections.abc import Mapping
from typing import Any, overload

import pyspiel

from pharaoh_gym import checks, registry
from pharaoh_gym.adapters.openspiel.observers import Observer
from pharaoh_gym.adapters.openspiel.serializing import StoredState
from pharaoh_gym.adapters.openspiel.states import (
    SEED_BASE,
    SEED_DIGITS,
    SpielState,
    refuse_information_state_tensor,
)
from pharaoh_gym.errors import ArgumentError, FormatError
from pharaoh_gym.game import Game, load
from pharaoh_gym.record import Record
from pharaoh_gym.state import State

_PACKED = "packed"
"""The parameter for options that a game's string cannot hold, such as a whole map."""
_LONGEST = 2**30 - 1
"""OpenSpiel counts moves and chance nodes together in 32 bits."""


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """A `pyspiel.Game`. Get one from `pyspiel.load_game` or from `to_spiel`.

    Attributes:
        game: The `pharaoh_gym.Game`, with its layouts.
    """

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self.game = game = _load(name, _unnamed(dict(parameters)))
        named = {key: _named(value) for key, value in parameters.items()}
        super().__init__(_game_type(name), _game_info(game), named)

    def new_initial_state(self) -> SpielState:
        by_chance = self.game.definition.starts_by_chance
        return SpielState(self, self.game.new_state(0), awaits_seed=by_chance)

    def deserialize_state(self, text: str) -> SpielState:
        """Rebuild a state by playing its actions again. Nothing in the text is run.

        Args:
            text: What a state's `serialize` returned.

        Returns:
            The state, with its `history()`.

        Raises:
            FormatError: The text is damaged, is of another game, or holds a pickle.
        """
        stored = StoredState.read(text)
        record = Record.from_dict(stored.record)
        if record.game != self.game:
            raise FormatError(f"This state is not of the game {self!s:.200}.")
        state = SpielState(self, record.final_state(0), awaits_seed=stored.awaits_seed)
        try:
            state._recalled = {int(seat): moves for seat, moves in stored.recalled.items()}
            for action in stored.actions:
                state.apply_action(checks.whole_number(action, "An action", 0, _LONGEST))
        except ValueError as failure:
            raise FormatError(f"This state does not replay: {failure}") from None
        return state

    information_state_tensor_shape = information_state_tensor_size = refuse_information_state_tensor

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> Observer | None:
        """Make the observer that OpenSpiel's `make_observation` returns.

        Args:
            kind: A `pyspiel.IIGObservationType`. None means a seat's present observation.
            parameters: Must be empty.

        Returns:
            An observer of all that one seat knows, or None if `kind` asks for less or more.
        """
        if isinstance(kind, dict):  # OpenSpiel's C++ leaves out a default kind.
            kind, parameters = None, kind
        if parameters:
            raise ArgumentError(f"An observer takes no parameters, not {parameters!r:.80}.")
        if kind is not None:
            is_own = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
            if not kind.public_info or (_hides(self.game) and not is_own):
                return None
        recalls = bool(kind and kind.perfect_recall)
        return Observer(self.game.observation_layout, self.game.num_players, recalls=recalls)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.game.name, self.get_parameters())


@overload
def to_spiel(source: Game) -> SpielGame: ...
@overload
def to_spiel(source: State) -> SpielState: ...
def to_spiel(source: Game | State) -> SpielGame | SpielState:
    """Hand a game, or a game in progress, to OpenSpiel.

    Args:
        source: A `Game` with any options and map, or a `State`, which is copied.

    Returns:
        The `pyspiel.Game`, or a `pyspiel.State` whose `history()` starts empty.

    Raises:
        ArgumentError: `source` is neither. For a `View`, give one of its `resample()` worlds.
    """
    if isinstance(source, State):
        return SpielState(_spiel_game(source.game), source.clone(seed=0))
    if isinstance(source, Game):
        return _spiel_game(source)
    raise ArgumentError(
        f"to_spiel takes a Game or a State, such as view.resample(), not {source!r:.80}."
    )


def register_games() -> None:
    for name in registry.game_names():
        pyspiel.register_game(_game_type(name), _maker(name))


def _maker(name: str) -> type[SpielGame]:
    """A class, as OpenSpiel would free a function after Python has ended, and so abort."""

    class Registered(SpielGame):
        def __init__(self, parameters: Mapping[str, Any]) -> None:
            super().__init__(name, parameters)

    return Registered


@functools.lru_cache(maxsize=32)
def _spiel_game(game: Game) -> SpielGame:
    usual = load(game.name).options
    parameters = _defaults(game.name)
    packed: dict[str, Any] = {}
    for key, value in game.options.items():
        if value != usual.get(key):
            is_plain = type(value) is type(parameters.get(key)) and _is_plain(value)
            (parameters if is_plain else packed)[key] = value
    if packed:
        parameters[_PACKED] = zlib.compress(json.dumps(packed).encode()).hex()
    return SpielGame(game.name, parameters)


def _load(name: str, options: dict[str, Any]) -> Game:
    if packed := options.pop(_PACKED, ""):
        try:
            options |= json.loads(zlib.decompress(bytes.fromhex(packed)))
        except (ValueError, TypeError, zlib.error):
            raise ArgumentError(f"The parameter {_PACKED!r} is damaged.") from None
    return load(name, **options)


def _named(value: Any) -> Any:
    """OpenSpiel takes a dict for a game's parameters, which have a name in a game's string."""
    if not isinstance(value, dict):
        return value
    return {key: _named(each) for key, each in value.items()} | {"name": ""}


def _unnamed(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _unnamed(each) for key, each in value.items() if (key, each) != ("name", "")}


def _is_plain(value: object) -> bool:
    """Whether a game's string can hold it."""
    if isinstance(value, dict):
        return all(key != "name" and _is_plain(key) and _is_plain(v) for key, v in value.items())
    if isinstance(value, int):
        return abs(value) < 2**31
    return isinstance(value, float) or (isinstance(value, str) and value.isidentifier())


def _defaults(name: str) -> dict[str, Any]:
    options = registry.find_game(name).options_schema()
    return {key: _named(value) for key, value in options if _is_plain(value)} | {_PACKED: ""}


def _hides(game: Game) -> bool:
    return game.full_observation_layout.size > game.observation_layout.size


def _most_outcomes(game: Game) -> int:
    counts = [len(game.definition.outcome_texts(action)) for action in range(game.num_actions)]
    return max(*counts, SEED_BASE * game.definition.starts_by_chance)


@functools.cache
def _game_type(name: str) -> Any:
    game, kinds = load(name), pyspiel.GameType
    players = game.definition.options_schema.model_json_schema()["properties"]["players"]
    chance, information = kinds.ChanceMode, kinds.Information
    return kinds(
        short_name=f"pharaoh_{name}",
        long_name=f"{name.title()} (pharaoh-gym)",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC if _most_outcomes(game) else chance.DETERMINISTIC,
        information=(
            information.IMPERFECT_INFORMATION if _hides(game) else information.PERFECT_INFORMATION
        ),
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=players.get("maximum", game.num_players),
        min_num_players=players.get("minimum", game.num_players),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_defaults(name),
    )


def _game_info(game: Game) -> Any:
    moves = game.definition.most_moves or _LONGEST
    return pyspiel.GameInfo(
        num_distinct_actions=game.num_actions,
        max_chance_outcomes=_most_outcomes(game),
        num_players=game.num_players,
        min_utility=-1.0,
        max_utility=1.0,
        utility_sum=0.0,
        # OpenSpiel takes this for the most chance nodes too.
        max_game_length=min(moves + SEED_DIGITS * game.definition.starts_by_chance, _LONGEST),
    )
