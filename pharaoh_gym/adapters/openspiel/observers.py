"""What one player knows, as OpenSpiel's tensor and strings."""

from typing import Any

import numpy as np

from pharaoh_gym.adapters.openspiel.states import SpielState
from pharaoh_gym.layout import Layout


class Observer:
    """A seat's observation. With `recalls`, the string also has every move that it has seen."""

    def __init__(self, layout: Layout, *, recalls: bool) -> None:
        self._layout, self._recalls = layout, recalls
        self._entries = [
            f"{name}{list(index)}"
            for name, field in layout.items()
            for index in np.ndindex(field.shape)
        ]
        # A game's moves have no tensor of a useful size.
        self.tensor: Any = None if recalls else np.zeros(layout.size, np.float32)
        self.dict = {} if recalls else layout.split(self.tensor)

    def set_from(self, state: SpielState, player: int) -> None:
        if not self._recalls:
            self.tensor[:] = self._observation(state, player)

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
