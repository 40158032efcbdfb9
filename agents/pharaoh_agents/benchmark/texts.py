"""A page for the terminal, as Markdown and as LaTeX. Names and reasons stay text in each."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from pharaoh_agents.arena.terminal import escaped, lines
from pharaoh_agents.benchmark.page import SEATINGS, Page

_HEADINGS = ("Opponent", *SEATINGS)
_LATEX = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a row's end, it would open an argument.
    "*": "{*}",
}


def for_terminal(page: Page) -> RenderableType:
    parts: list[RenderableType] = [Text(escaped(page.title), "bold"), lines(page.headlines()), ""]
    for heading, rows in page.rows():
        parts.append(Text(escaped(heading), "bold"))
        shown = [cells for cells in zip(_HEADINGS, *rows, strict=True) if any(cells[1:])]
        columns = [Column(cells[0], overflow="fold") for cells in shown]
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in zip(*(cells[1:] for cells in shown), strict=True):
            table.add_row(*(Text(escaped(cell)) for cell in row))
        parts += [table, ""] if rows else [""]
    return Group(*parts, lines(page.footnotes()), "")


def as_markdown(page: Page) -> str:
    parts = [f"## {markdown_text(page.title)}", _bullets(page.headlines())]
    for heading, rows in page.rows():
        parts.append(f"**{markdown_text(heading)}**")
        parts += [markdown_table(_HEADINGS, rows)] if rows else []
    return "\n\n".join([*parts, _bullets(page.footnotes())]) + "\n"


def as_latex(page: Page) -> str:
    """A `tabular` that needs no package."""

    def across(text: str, font: str = "") -> str:
        return rf"\multicolumn{{4}}{{p{{0.9\linewidth}}}}{{{font}{_latex_text(text)}}} \\"

    def row(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    body = [r"\hline", across(page.title, r"\bfseries "), *map(across, page.headlines())]
    body += [r"\hline", row(_HEADINGS)]
    for heading, rows in page.rows():
        body += [r"\hline", across(heading, r"\itshape "), *map(row, rows)]
    body += [r"\hline", *map(across, page.footnotes())]
    return "\n".join([r"{\footnotesize\begin{tabular}{lccc}", *body, r"\end{tabular}}", ""])


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(markdown_text, cells))} |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def markdown_text(text: str) -> str:
    # Every flavour of Markdown reads an entity, which cannot be said of a backslash.
    return re.sub(r"[\\`*_\[\]<>|&$~#{}]", lambda found: f"&#{ord(found[0])};", escaped(text))


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(text)}" for text in texts)


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in escaped(text))
