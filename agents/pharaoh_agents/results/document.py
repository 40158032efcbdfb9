"""What a result says, as headings, notes and tables that every writer takes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias


class Heading(NamedTuple):
    text: str
    is_title: bool = False


class Notes(NamedTuple):
    lines: Sequence[str]


class ResultTable(NamedTuple):
    """Rows of text under headings."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    @classmethod
    def of_columns(cls, columns: Iterable[tuple[str, Sequence[str]]]) -> "ResultTable":
        """The table of those columns, each a heading and its cells, that are not empty."""
        shown = [(heading, cells) for heading, cells in columns if any(cells)]
        headings = [heading for heading, _ in shown]
        return cls(headings, list(zip(*(cells for _, cells in shown), strict=True)))

    @classmethod
    def of_rows(cls, rows: Sequence[dict[str, str]]) -> "ResultTable":
        """As `of_columns`, from rows that each have a cell under every heading."""
        return cls.of_columns((heading, [row[heading] for row in rows]) for heading in rows[0])


Block: TypeAlias = Heading | Notes | ResultTable
