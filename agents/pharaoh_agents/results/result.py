"""The forms in which every result comes."""

import io
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType

from pharaoh_agents.results import writers
from pharaoh_agents.results.document import Block
from pharaoh_gym import ArgumentError
from pharaoh_gym.drawing.raster import rasterise
from pharaoh_gym.errors import unknown
from pharaoh_gym.files import PathLike, write_atomically

SUFFIXES = (".json", ".csv", ".md", ".tex", ".svg", ".png")


class Result(ABC):
    """The base of reports and scorecards. Printing one gives tables, and a notebook its picture."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as plain data."""

    @abstractmethod
    def to_rows(self) -> list[dict[str, Any]]:
        """Its main table as plain data, with a dict for each row."""

    @abstractmethod
    def to_svg(self) -> str:
        """The result as a picture."""

    @abstractmethod
    def blocks(self) -> list[Block]:
        """Its headings, notes and tables, in order."""

    def to_json(self) -> str:
        """The text of `to_dict` as JSON."""
        return writers.as_json(self.to_dict()) + "\n"

    def to_csv(self) -> str:
        """The text of `to_rows` as a CSV file."""
        return writers.as_csv(self.to_rows())

    def to_markdown(self) -> str:
        """The result as Markdown."""
        return writers.as_markdown(self.blocks())

    def to_latex(self) -> str:
        """The result as a LaTeX `tabular`, which needs no package."""
        return writers.as_latex(self.blocks())

    def save(self, path: PathLike) -> None:
        """Write the result to a file.

        Args:
            path: Its suffix chooses the form: `.json`, `.csv`, `.md`, `.tex`, `.svg` or `.png`.

        Raises:
            ArgumentError: The suffix is another.
        """
        forms = self.to_json, self.to_csv, self.to_markdown, self.to_latex, self.to_svg, self._png
        write_atomically(path, forms[SUFFIXES.index(check_suffix(path))]())

    def _png(self) -> bytes:
        file = io.BytesIO()
        rasterise(self.to_svg(), width=2000).save(file, "PNG")
        return file.getvalue()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __rich__(self) -> RenderableType:
        return writers.for_terminal(self.blocks())

    def __str__(self) -> str:
        text = io.StringIO()
        Console(file=text, width=120, force_jupyter=False, color_system=None).print(self)
        return text.getvalue().rstrip()


def check_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise ArgumentError(unknown("kind of report file", suffix, SUFFIXES))
    return suffix
