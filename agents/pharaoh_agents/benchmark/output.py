"""The forms in which every result of a benchmark comes."""

import io
import json
from abc import abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from rich.console import Group, RenderableType

from pharaoh_agents.arena.report import suffix_among
from pharaoh_agents.arena.terminal import as_text
from pharaoh_agents.benchmark import picture, texts
from pharaoh_agents.benchmark.page import Page
from pharaoh_gym.checks import Schema
from pharaoh_gym.drawing.raster import rasterise
from pharaoh_gym.files import PathLike, write_atomically

VERSION = 1
SUFFIXES = (".json", ".md", ".tex", ".svg", ".png")


class Output(Schema):
    """The base of results. Printing one gives tables, and a notebook shows its picture."""

    kind: ClassVar[str]

    @abstractmethod
    def pages(self) -> list[Page]:
        """What to show, in order."""

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data."""
        return {"format": f"pharaoh-gym {self.kind}", "version": VERSION} | self.model_dump()

    def to_json(self) -> str:
        """The text of `to_dict` as JSON, with a line for each table."""
        return _as_json(self.to_dict()) + "\n"

    def to_markdown(self) -> str:
        """The result as Markdown, with a table for each track."""
        return "\n".join(map(texts.as_markdown, self.pages()))

    def to_latex(self) -> str:
        """The result as a LaTeX `tabular`, which needs no package."""
        return "\n".join(map(texts.as_latex, self.pages()))

    def to_svg(self) -> str:
        """The result as a picture, with a coloured cell for each table."""
        return picture.draw(self.pages())

    def save(self, path: PathLike) -> None:
        """Write the result to a file.

        Args:
            path: Its suffix chooses the form: `.json`, `.md`, `.tex`, `.svg` or `.png`.

        Raises:
            ArgumentError: The suffix is another.
        """
        writers = self.to_json, self.to_markdown, self.to_latex, self.to_svg, self._to_png
        write_atomically(path, writers[SUFFIXES.index(suffix_among(path, SUFFIXES))]())

    def save_in(self, folder: PathLike) -> None:
        """Write the result in every form, under names such as `scorecard.json`.

        Args:
            folder: Where to. It is made if need be.
        """
        for suffix in SUFFIXES:
            self.save(Path(folder, f"{self.kind}{suffix}"))

    def _to_png(self) -> bytes:
        file = io.BytesIO()
        rasterise(self.to_svg(), width=2000).save(file, "PNG")
        return file.getvalue()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __rich__(self) -> RenderableType:
        return Group(*map(texts.for_terminal, self.pages()))

    def __str__(self) -> str:
        return as_text(self)


def _as_json(value: Any, indent: str = "\n") -> str:
    """Only what holds a dict is spread over lines."""
    members = value.values() if isinstance(value, dict) else value if type(value) is list else ()
    if not any(isinstance(m, dict) or (type(m) is list and dict in map(type, m)) for m in members):
        return json.dumps(value)
    inner = f"{indent} "
    if isinstance(value, list):
        return f"[{','.join(inner + _as_json(each, inner) for each in value)}{indent}]"
    pairs = (f"{inner}{json.dumps(key)}: {_as_json(each, inner)}" for key, each in value.items())
    return f"{{{','.join(pairs)}{indent}}}"
