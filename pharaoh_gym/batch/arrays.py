"""The memory of a batch, and the few ways to read and change it."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pharaoh_gym import checks
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.kernels import ALL_LEGAL, NO_MOVE, Metadata
from pharaoh_gym.batch.output import Output
from pharaoh_gym.batch.threads import Threads
from pharaoh_gym.engine import PLAYING
from pharaoh_gym.errors import ArgumentError, IllegalMoveError
from pharaoh_gym.native.structs import Array
from pharaoh_gym.state import State
from pharaoh_gym.state.snapshot import STATUS, TO_MOVE

if TYPE_CHECKING:
    from pharaoh_gym.game import Game


class GameArrays:
    """What all that drives a batch works on: `Batch`, its `Stepper` and the `PlayLoop`.

    Nothing here checks an index, and no array is ever replaced, as kernels hold their addresses.
    `games` is always an array of indices, and `where` a boolean for each game.

    Attributes:
        lock: Hold it while changing anything. Kernels release the GIL, and trust what they read.
        positions: A row of bytes for each game.
        metadata: A `Metadata` record for each game.
        finals: The last position of the game that ended last in each place.
        ended: Whether the last step ended a game there.
        outcomes: The chance outcomes of the last step.
        observations: This, `floats` and `masks` are kept until `outdate` is called.
    """

    def __init__(self, game: "Game", size: int, threads: int, *, reuses_outputs: bool) -> None:
        self.game, self.threads, self.lock = game, Threads(threads), threading.RLock()
        self.positions = np.zeros((size, game.state_dtype.itemsize), np.uint8)
        self.metadata = Metadata.zeros(size)
        self.finals = np.zeros_like(self.positions)
        self.ended = np.zeros(size, np.bool_)
        self.outcomes = np.full(size, NO_MOVE, np.int32)
        self.everywhere, self.indices = np.ones(size, np.bool_), np.arange(size, dtype=np.int64)
        self.observations = Output((size, game.observation_layout.size), np.uint8, reuses_outputs)
        self.floats = Output((size, game.observation_layout.size), np.float32, reuses_outputs)
        self.masks = Output((size, game.num_actions), np.bool_, reuses_outputs)
        self._moves_when_seeded = np.zeros(size, np.int64)

    def __len__(self) -> int:
        return len(self.positions)

    # Checking what users pass in.

    def checked_where(self, where: ArrayLike | None) -> NDArray[np.bool_]:
        return self.everywhere if where is None else checks.flags(where, "where", len(self))

    def checked_games(self, games: ArrayLike | None, name: str = "games") -> NDArray[np.int64]:
        return self.indices if games is None else checks.indices(games, name, len(self))

    def check_same_game(self, other: Any, kind: type[Any]) -> None:
        if not isinstance(other, kind):
            raise ArgumentError(f"Expected a {kind.__name__}, not {type(other).__name__}.")
        if other.game != self.game:
            raise ArgumentError(f"This batch plays {self.game!r}, not {other.game!r}.")

    def check_legal(self, actions: NDArray[np.int64], where: NDArray[np.bool_]) -> None:
        """Raise `IllegalMoveError`, with the reason, for the first illegal action that counts."""
        with self.lock:
            game = kernels.first_illegal(self.metadata, actions, where)
            if game != ALL_LEGAL:
                try:
                    self.state(game).play(actions[game])
                except IllegalMoveError as failure:
                    raise IllegalMoveError(f"Game {game}: {failure}") from None

    # Reading.

    @property
    def is_over(self) -> NDArray[np.bool_]:
        return self.positions[:, STATUS] != PLAYING

    @property
    def num_legal(self) -> NDArray[np.int64]:
        return self.metadata["legal"][:, 0].astype(np.int64)

    def first_legal(self, games: Array) -> Array:
        return self.metadata["legal"][games, 1]

    def to_move(self, games: Array | slice = slice(None)) -> NDArray[np.int64]:
        return self.positions[games, TO_MOVE].astype(np.int64)

    def state(self, game: int) -> State:
        """A copy of one game, with no history."""
        with self.lock:
            return State(self.game, self.positions[game].copy())

    def observe(self, positions: Array, games: Array, seats: Array, out: Array) -> Array:
        """Fill `out` from `positions` or `finals`. Longer rows get full observations."""
        given = self.game.engine, positions, games, seats, out
        with self.lock:
            self.threads.split(kernels.observe, len(games), *given)
        return out

    def write_masks(self, games: Array, out: Array) -> Array:
        with self.lock:
            self.threads.split(kernels.write_masks, len(games), self.metadata, games, out)
        return out

    def decisions(self, games: Array) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """Fresh observations and masks of the seats to move."""
        observations = np.empty((len(games), self.game.observation_layout.size), np.uint8)
        self.observe(self.positions, games, self.to_move(games), observations)
        masks = np.empty((len(games), self.game.num_actions), np.bool_)
        return observations, self.write_masks(games, masks)

    def scores(self, positions: Array, games: Array) -> NDArray[np.int64]:
        """From `positions` or `finals`."""
        scores = np.empty((len(games), self.game.num_players), np.int64)
        with self.lock:
            kernels.write_scores(self.game.engine, positions, games, scores)
        return scores

    def moves_since_seeding(self, games: Any) -> Array:
        """Over all the games in those places. Agents' seeds are derived from it."""
        return self.metadata["moves"][games] - self._moves_when_seeded[games]

    def is_first_decision(self, games: Array) -> NDArray[np.bool_]:
        """Whether no agent with memory has been asked for the seat to move in this game."""
        return self.metadata["asked"][games] >> self.positions[games, TO_MOVE] & 1 == 0

    # Changing, under the lock.

    def note_asked(self, games: Array) -> None:
        self.metadata["asked"][games] |= 1 << self.positions[games, TO_MOVE]

    def outdate(self) -> None:
        """Call this whenever a kernel changes the positions."""
        self.observations.is_current = self.floats.is_current = self.masks.is_current = False

    def seed(self, where: NDArray[np.bool_], seed: int, part: slice = slice(None)) -> None:
        """Fix the games to come. `part` is seeded as if it were the whole batch."""
        metadata, where = self.metadata[part], where[part]
        kernels.seed_streams(metadata, where, seed)
        self._moves_when_seeded[part][where] = metadata["moves"][where]

    def seed_choices(self, games: Array, streams: Array) -> None:
        """Fix the random choices alone."""
        self.metadata["choice_stream"][games, 0] = streams
        self._moves_when_seeded[games] = self.metadata["moves"][games]

    def restart(self, where: NDArray[np.bool_]) -> None:
        self._change(kernels.reset, where)
        self.ended[where], self.outcomes[where] = False, NO_MOVE

    def resample(self, where: NDArray[np.bool_], seats: Array, seed: int) -> None:
        self._change(kernels.resample, where, seats, seed)

    def put(self, games: Array, positions: Array) -> None:
        """Overwrite games with positions that are known to be sound."""
        self.outdate()
        self.positions[games] = positions
        kernels.relist(self.game.engine, self.positions, self.metadata, games)
        self.ended[games], self.outcomes[games] = False, NO_MOVE
        over = games[self.positions[games, STATUS] != PLAYING]
        self.finals[over] = self.positions[over]

    def put_states(self, games: Array, states: Sequence[State]) -> None:
        """Overwrite games with a state each, or all with one."""
        self.put(games, np.array([state._position for state in states]))

    def put_worlds(self, positions: Array, seeds: Array) -> None:
        """Overwrite all games with worlds for the movers in `positions`, which are changed."""
        kernels.deal_worlds(self.game.engine, positions, self.metadata, seeds)
        self.put(self.indices, positions)

    def finish(self, where: NDArray[np.bool_], autoreset: bool) -> None:
        """Count the chosen games that are over as ended by one long step."""
        games = self.game.engine, self.positions, self.metadata
        kernels.finish(*games, where, autoreset, self.finals, self.ended)
        self.outcomes[:] = NO_MOVE
        self.outdate()

    def _change(self, function: Any, *arguments: Any) -> None:
        self.outdate()
        games = self.game.engine, self.positions, self.metadata
        self.threads.split(function, len(self), *games, *arguments)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"lock": None}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored, lock=threading.RLock())
        upgrade = self.game.definition.upgrade_positions
        self.positions, self.finals = upgrade(self.positions), upgrade(self.finals)
