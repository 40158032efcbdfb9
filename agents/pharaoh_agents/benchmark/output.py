"""What every result of a benchmark has in common."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from pharaoh_agents.benchmark import picture
from pharaoh_agents.benchmark.page import Page
from pharaoh_agents.benchmark.scores import Figures
from pharaoh_agents.results.document import Block
from pharaoh_agents.results.result import SUFFIXES, Result
from pharaoh_gym.files import PathLike

VERSION = 2


class Output(Result, Figures):
    """The base of scorecards, comparisons and aggregates."""

    kind: ClassVar[str]

    @abstractmethod
    def pages(self) -> list[Page]:
        """What to show, in order."""

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data."""
        return {"format": f"pharaoh-gym {self.kind}", "version": VERSION} | self.model_dump()

    def to_rows(self) -> list[dict[str, Any]]:
        """A row for each matchup."""
        return [row for page in self.pages() for row in page.rows()]

    def to_svg(self) -> str:
        """The result as a picture, with a coloured cell for each matchup."""
        return picture.draw(self.pages())

    def blocks(self) -> list[Block]:
        """The result's headings, notes and tables."""
        return [block for page in self.pages() for block in page.blocks()]

    def save_in(self, folder: PathLike, name: str | None = None) -> None:
        """Write the result in every form, under names such as `scorecard.json`.

        Args:
            folder: Where to. It is made if need be.
            name: The files' name, in place of "scorecard".
        """
        for suffix in SUFFIXES:
            self.save(Path(folder, f"{name or self.kind}{suffix}"))
