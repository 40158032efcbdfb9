"""All that a seated batch tells of its games. `SeatedBatch` adds the ways to play them."""

import numpy as np
from numpy.typing import NDArray

from pharaoh_gym import checks
from pharaoh_gym.batch import kernels
from pharaoh_gym.batch.loop import FORFEITED, OPEN_TO_MOVE, TERMINATED, TRUNCATED, UNSTARTED
from pharaoh_gym.batch.playing import PlayLoop
from pharaoh_gym.errors import ArgumentError
from pharaoh_gym.state import State


class SeatedReader:
    """The base of `SeatedBatch`. Every array that it gives is fresh."""

    _loop: PlayLoop

    def __len__(self) -> int:
        return len(self._loop.games)

    @property
    def loop(self) -> PlayLoop:
        """Internal: what plays the games, for the library's own environments. It checks nothing."""
        return self._loop

    @property
    def seatings(self) -> NDArray[np.int64]:
        """(games, players): the index of each seat's agent, or `OPEN`."""
        return self._by_seat("seating")

    @property
    def open_seats(self) -> NDArray[np.int64]:
        """Each game's first open seat, or -1 if it has none."""
        return self._loop.games["open_seat"].astype(np.int64)

    @property
    def stages(self) -> NDArray[np.int64]:
        """What each game waits for, or how it ended, as `pharaoh_gym.batch.loop` numbers them."""
        return self._loop.games["stage"].copy()

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """The games that have ended in any way, or have not begun."""
        return self._loop.games["stage"] < OPEN_TO_MOVE

    @property
    def terminated(self) -> NDArray[np.bool_]:
        """The games that ended by their rules."""
        return self._loop.games["stage"] == TERMINATED

    @property
    def truncated(self) -> NDArray[np.bool_]:
        """The games that were cut off."""
        return self._loop.games["stage"] == TRUNCATED

    @property
    def forfeited(self) -> NDArray[np.bool_]:
        """The games that ended because the seat to move was at fault."""
        return self._loop.games["stage"] == FORFEITED

    @property
    def faults(self) -> dict[int, tuple[int, BaseException]]:
        """For each game that an agent forfeited, the seat at fault and its error."""
        return self._loop.faults

    @property
    def fallbacks(self) -> dict[int, list[tuple[int, int]]]:
        """For each game in which an agent gave a `Fallback`, those moves' indices and seats."""
        return self._loop.fallbacks

    @property
    def rewards(self) -> NDArray[np.float64]:
        """(games, players): each seat's reward in the games that are `terminated`, else zeros."""
        rewards = np.zeros((len(self), self._loop.arrays.game.num_players))
        with self._loop.arrays.lock:
            kernels.write_rewards(self._loop.arrays.positions, self.terminated, rewards)
        return rewards

    @property
    def lengths(self) -> NDArray[np.int64]:
        """How many moves each game has had here, forced and opening moves included."""
        return self._loop.games["moves"].copy()

    @property
    def decisions(self) -> NDArray[np.int64]:
        """(games, players): how often each seat was asked. It needs `timed`."""
        return self._by_seat("decisions")

    @property
    def nanoseconds(self) -> NDArray[np.int64]:
        """(games, players): how long each seat's agent took. It needs `timed`."""
        return self._by_seat("nanoseconds")

    @property
    def digests(self) -> NDArray[np.int64]:
        """A hash of each game's actions and chance outcomes. It needs `logged`."""
        return self._loop.games["digest"].copy()

    def actions(self, game: int) -> NDArray[np.int16]:
        """List what was played in one game. It needs `logged`.

        Args:
            game: The game's index.

        Returns:
            Every action in order. Played from the game's first state, they bring the same dice.
        """
        game = checks.whole_number(game, "A game's index", 0, len(self) - 1)
        return self._loop.log.actions[game, : self._loop.games["moves"].item(game)].copy()

    def state(self, game: int) -> State:
        """Copy one game out.

        Args:
            game: The game's index.

        Returns:
            Its state, with its history if it is `logged`.
        """
        game = checks.whole_number(game, "A game's index", 0, len(self) - 1)
        with self._loop.arrays.lock:
            if self._loop.games["stage"][game] == UNSTARTED:
                raise ArgumentError(f"Game {game} has not started.")
            return self._loop.state(game).clone()

    def _by_seat(self, name: str) -> NDArray[np.int64]:
        return self._loop.games[name][:, : self._loop.arrays.game.num_players].astype(np.int64)
