"""A state whose chance is explicit: a move that needs it waits at a chance node."""

import contextlib
import json
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import pyspiel

from pharaoh_gym import checks
from pharaoh_gym.adapters.openspiel.serializing import StoredState
from pharaoh_gym.errors import ArgumentError, IllegalMoveError
from pharaoh_gym.state import State

SEED_DIGITS, SEED_BASE = 6, 32
"""A start that depends on chance is set up from a seed, which chance nodes draw digit by digit."""

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_MOVES_BETWEEN_CHECKS, _SPARE_FRAMES = 32, 400


def refuse_information_state_tensor(*_: Any, **__: Any) -> NoReturn:
    """There is no information-state tensor, since a game may have many thousands of moves."""
    raise NotImplementedError(
        "These games have no information-state tensor, as their histories are too long. Use "
        "observation_tensor, or information_state_string."
    )


def _make_room_on_the_stack() -> None:
    """Outcome sampling recurses once a move, and games are longer than Python's limit.

    The limit rises only if the caller is near it. Calls among Python functions use no C stack.
    """
    limit = sys.getrecursionlimit()
    with contextlib.suppress(ValueError):
        sys._getframe(limit - _SPARE_FRAMES)
        sys.setrecursionlimit(limit + _SPARE_FRAMES)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A `pyspiel.State`. Get one from `new_initial_state()` or from `to_spiel`.

    A player's actions have the game's own numbers. Every outcome is named by a chance node, so a
    clone does not know the dice to come.
    """

    def __init__(self, game: Any, state: State, *, awaits_seed: bool = False) -> None:
        super().__init__(game)
        self._state = state
        self._digits: list[int] | None = [] if awaits_seed else None
        self._pending: int | None = None
        self._recalled: dict[int, list[str]] = {}

    def to_state(self, seed: int | None = None) -> State:
        """Copy the game out, to draw it, record it or play it on in compiled code.

        Args:
            seed: Fixes the dice and cards to come. None draws a fresh one.

        Returns:
            The whole game, hidden cards included, without a move that waits for its outcome.

        Raises:
            ArgumentError: Chance has not set the game up yet.
        """
        if self._digits is not None:
            raise ArgumentError("Chance has not set the game up yet. Play its first nodes.")
        return self._state.clone(checks.seed_bits(seed))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """Draw a world in which a player has the same observation and information state.

        Args:
            player: The seat whose knowledge is kept.
            sampler: Returns a random number from 0 to 1, which fixes the world.

        Returns:
            A state with an empty `history()`, in which only `player` recalls the earlier moves.

        Raises:
            ArgumentError: This is a chance node.
        """
        if self.is_chance_node():
            raise ArgumentError("A chance node cannot be resampled. Apply its outcome first.")
        world = SpielState(self.get_game(), self._state.resample(player, int(sampler() * 2**53)))
        world._recalled = {player: self._moves_seen(player)}
        return world

    def serialize(self) -> str:
        """The state as JSON, for the game's `deserialize_state`. It holds no pickle."""
        history, record = self.full_history(), self._state.record().to_dict()
        played = sum(each.player != _CHANCE for each in history) - (self._pending is not None)
        return StoredState(
            record=record | {"moves": record["moves"][: len(record["moves"]) - played]},
            awaits_seed=history[0].player == _CHANCE if history else self._digits is not None,
            actions=self.history(),
            recalled={str(seat): moves for seat, moves in self._recalled.items()},
        ).model_dump_json()

    information_state_tensor = refuse_information_state_tensor

    def current_player(self) -> int:
        if self._pending is not None or self._digits is not None:
            return _CHANCE
        return _TERMINAL if self._state.is_over else self._state.to_move

    def is_terminal(self) -> bool:
        return self._state.is_over

    def returns(self) -> list[float]:
        return self._state.rewards

    def chance_outcomes(self) -> list[tuple[int, float]]:
        weights = self._weights()
        total = sum(weights)
        return [(outcome, weight / total) for outcome, weight in enumerate(weights) if weight]

    def _weights(self) -> Sequence[int]:
        if self._pending is not None:
            return self._state.game.definition.outcome_weights(self._state.fields, self._pending)
        return () if self._digits is None else [1] * SEED_BASE

    def _legal_actions(self, player: int) -> list[int]:
        return self._state.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self.move_number() % _MOVES_BETWEEN_CHECKS == 0:
            _make_room_on_the_stack()
        if self._pending is not None or self._digits is not None:
            self._apply_outcome(action)
        elif self._needs_chance(action) and action in self._state.legal_actions():
            self._pending = action
        else:
            self._state.play(action)  # It also raises the reason why an action is illegal.

    def _needs_chance(self, action: int) -> bool:
        game = self._state.game
        return 0 <= action < game.num_actions and bool(game.definition.outcome_texts(action))

    def _apply_outcome(self, outcome: int) -> None:
        weights = self._weights()
        if not (0 <= outcome < len(weights) and weights[outcome]):
            possible = [each for each, _ in self.chance_outcomes()]
            raise IllegalMoveError(f"Chance's outcomes here are {possible}, and not {outcome}.")
        if self._digits is None:
            self._state.play(self._action_to_string(_CHANCE, outcome))
            self._pending = None
            return
        self._digits.append(outcome)
        if len(self._digits) == SEED_DIGITS:
            seed = sum(digit * SEED_BASE**place for place, digit in enumerate(self._digits))
            self._state, self._digits = self._state.game.new_state(seed), None

    def _action_to_string(self, player: int, action: int) -> str:
        game = self._state.game
        if player != _CHANCE:
            notation = game.notations[
                checks.whole_number(player, "A seat", 0, game.num_players - 1)
            ]
            return notation.texts[checks.whole_number(action, "An action", 0, game.num_actions - 1)]
        if self._pending is None or not 0 <= action < len(self._weights()):
            return f"chance {action}"
        return game.notations[self._state.to_move].long_text(self._pending, action)

    def _waiting(self) -> list[str]:
        """What everyone knows of the chance node, if this is one."""
        if self._digits is not None:
            return [f"setting up from the digits {self._digits}"]
        return [] if self._pending is None else [self._state.move_text(self._pending)]

    def _moves_seen(self, player: int) -> list[str]:
        return [*self._recalled.get(player, ()), *self._state.view(player).history]

    def __str__(self) -> str:
        """The whole position, since some algorithms tell states apart by this text."""
        position = [json.dumps(self._state.to_dict())] if self._digits is None else []
        return "\n".join(position + self._waiting())
