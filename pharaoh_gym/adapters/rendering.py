"""The render modes of every environment."""

import warnings
from typing import Any

from pharaoh_gym.errors import ArgumentError, unknown
from pharaoh_gym.state import State

RENDER_MODES = ("ansi", "human", "rgb_array")


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 4}


class Renderer:
    """Draws a state in one mode. It opens a window only once it has something to show."""

    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise ArgumentError(unknown("render_mode", mode, RENDER_MODES))
        self._mode = mode
        self._window: Any = None

    def render(self, state: State) -> Any:
        if self._mode is None:
            warnings.warn("To render, make the environment with a render_mode.", stacklevel=3)
            return None
        if self._mode == "ansi":
            return str(state)

        from pharaoh_gym import pictures

        picture = pictures.to_rgb(state)
        if self._mode == "rgb_array":
            return picture
        if self._window is None:
            self._window = pictures.Window()
        self._window.show(picture)
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, (self._mode,)  # A copy opens its own window.
