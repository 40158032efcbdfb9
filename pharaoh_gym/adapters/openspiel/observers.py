"""What one player knows, as OpenSpiel's tensor and strings."""

from typing import Any

import numpy as np

from pharaoh_gym.adapters.openspiel.states import SpielState
from pharaoh_gym.layout import Layout


class Observer:
    """A seat's observation and number. With `recalls`, the string has every move that it saw."""

    def __init__(self, layout: Layout, players: int, *, recalls: bool) -> None:
        self._layout, self._recalls = layout, recalls
        self._entries = [
            f"{name}{list(index)}"
            for name, field in layout.items()
            for index in np.ndindex(field.shape)
        ]
        # A game's moves have no tensor of a useful size.
        self.tensor: Any = None
        self.dict: dict[str, Any] = {}
        if not recalls:
            self.tensor = np.zeros(layout.size + players, np.float32)
            seen, seat = np.split(self.tensor, [layout.size])
            self.dict = layout.split(seen) | {"observer": seat}

    def set_from(self, state: SpielState, player: int) -> None:
        if not self._recalls:
            self.tensor[: self._layout.size] = self._observation(state, player)
            self.dict["observer"][:] = 0
            self.dict["observer"][player] = 1

    def string_from(self, state: SpielState, player: int) -> str:
        """It leaves nothing out, since searches take it for the name of what the seat knows."""
        observation = self._observation(state, player)
        places = np.flatnonzero(observation)
        values = zip(places.tolist(), observation[places].tolist(), strict=True)
        entries = " ".join(f"{self._entries[place]}={value}" for place, value in values)
        moves = state._moves_seen(player) if self._recalls else []
        return "\n".join([f"seat {player}", entries, *moves, *state._waiting()])

    def _observation(self, state: SpielState, player: int) -> Any:
        observation = state._state.observe(player)
        return observation if state._digits is None else np.zeros_like(observation)
