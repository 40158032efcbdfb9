"""A window for pictures, which the "human" render mode uses."""

import contextlib
import importlib
import io
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pharaoh_gym.errors import ArgumentError


class Window:
    """Shows one picture after another: in a Tk window, or in a notebook's output.

    With no screen or no Tk, it warns once and shows nothing. Once a person has closed the window,
    it shows nothing until `close` is called.

    Args:
        title: The window's title.
    """

    def __init__(self, title: str = "pharaoh-gym") -> None:
        self._title = title
        self._screen: _Desktop | _Notebook | None = None
        self._has_tried = False

    def show(self, rgb: NDArray[np.uint8]) -> None:
        """Replace the picture.

        Args:
            rgb: A `uint8` array of (height, width, 3).

        Raises:
            ArgumentError: The array has another type or shape.
        """
        pixels = np.asarray(rgb)
        if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,) or not pixels.size:
            raise ArgumentError(
                f"A picture is uint8 of shape (height, width, 3), not {pixels.dtype} "
                f"of shape {pixels.shape}."
            )
        if not self._has_tried:
            self._has_tried = True
            self._screen = _open(self._title)
        if self._screen is not None:
            self._screen.show(Image.fromarray(pixels))

    def close(self) -> None:
        """Close the window. The next `show` opens a new one."""
        if self._screen is not None:
            self._screen.close()
        self._screen, self._has_tried = None, False

    def __reduce__(self) -> tuple[Any, ...]:
        return Window, (self._title,)  # A copy opens a window of its own.


def _open(title: str) -> "_Desktop | _Notebook | None":
    ipython = sys.modules.get("IPython")
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        return _Notebook()
    try:
        import tkinter
    except ImportError:
        cause = "this Python has no tkinter"
    else:
        try:
            return _Desktop(tkinter, title)
        except tkinter.TclError as failure:
            cause = str(failure)
    warnings.warn(f'Cannot open a window: {cause}. Try the render mode "rgb_array".', stacklevel=3)
    return None


def _encode(image: Image.Image, file_format: str) -> bytes:
    file = io.BytesIO()
    image.save(file, file_format)
    return file.getvalue()


class _Desktop:
    def __init__(self, tkinter: Any, title: str) -> None:
        self._tkinter = tkinter
        self._root = tkinter.Tk()
        self._root.title(title)
        self._photo = tkinter.PhotoImage(master=self._root)
        tkinter.Label(self._root, image=self._photo, borderwidth=0).pack()

    def show(self, image: Image.Image) -> None:
        with contextlib.suppress(self._tkinter.TclError):  # The window was closed.
            room = self._root.winfo_screenwidth() * 0.9, self._root.winfo_screenheight() * 0.9
            image.thumbnail(room)
            self._photo.configure(data=_encode(image, "PPM"), format="ppm")
            self._root.update()

    def close(self) -> None:
        with contextlib.suppress(self._tkinter.TclError):
            self._root.destroy()


class _Notebook:
    def __init__(self) -> None:
        self._output: Any = None

    def show(self, image: Image.Image) -> None:
        if self._output is None:
            self._output = importlib.import_module("IPython.display").display(
                image, display_id=True
            )
        else:
            self._output.update(image)

    def close(self) -> None:
        """The last picture stays in the notebook."""
