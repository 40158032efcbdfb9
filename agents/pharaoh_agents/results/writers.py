"""A result for a terminal, and as Markdown, LaTeX, CSV and JSON. Names stay text in each."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from pharaoh_agents.results.document import Block, Heading, Notes, ResultTable
from pharaoh_agents.results.wording import escaped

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


def for_terminal(blocks: Sequence[Block]) -> RenderableType:
    def parts(block: Block) -> Iterator[RenderableType]:
        match block:
            case Heading(text):
                yield Text(escaped(text), "bold")
            case Notes(lines) if lines:
                yield from (Text(escaped(line)) for line in [*lines, ""])
            case ResultTable(headings, rows):
                columns = (Column(Text(escaped(each)), overflow="fold") for each in headings)
                table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
                table.collapse_padding = True
                for row in rows:
                    table.add_row(*(Text(escaped(cell)) for cell in row))
                yield from (table, "")

    return Group(*(part for block in blocks for part in parts(block)))


def as_markdown(blocks: Sequence[Block]) -> str:
    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_markdown_text, cells))} |"

    def paragraph(block: Block) -> str:
        if isinstance(block, Heading):
            return ("## {}" if block.is_title else "**{}**").format(_markdown_text(block.text))
        if isinstance(block, Notes):
            return "\n".join(f"- {_markdown_text(line)}" for line in block.lines)
        rule = "|---" * len(block.headings) + "|"
        return "\n".join([row(block.headings), rule, *map(row, block.rows)])

    return "\n\n".join(filter(None, map(paragraph, blocks))) + "\n"


def as_latex(blocks: Sequence[Block]) -> str:
    """One `tabular`, which needs no package."""
    width = max([1, *(len(each.headings) for each in blocks if isinstance(each, ResultTable))])

    def across(text: str, font: str = "") -> str:
        return rf"\multicolumn{{{width}}}{{p{{0.9\linewidth}}}}{{{font}{_latex_text(text)}}} \\"

    def row(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    def lines(block: Block) -> list[str]:
        if isinstance(block, Heading):
            return [across(block.text, r"\bfseries " if block.is_title else r"\itshape ")]
        if isinstance(block, Notes):
            return list(map(across, block.lines))
        return [r"\hline", row(block.headings), r"\hline", *map(row, block.rows), r"\hline"]

    start = rf"{{\footnotesize\begin{{tabular}}{{{'l' * width}}}"
    return "\n".join([start, *(x for each in blocks for x in lines(each)), r"\end{tabular}}", ""])


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(escaped(key) for row in rows for key in row))
    writer.writeheader()
    writer.writerows({escaped(key): _spreadsheet_cell(v) for key, v in r.items()} for r in rows)
    return text.getvalue()


def as_json(value: Any, indent: str = "\n") -> str:
    """Only what holds a dict is spread over lines."""
    members = value.values() if isinstance(value, dict) else value if type(value) is list else ()
    if not any(isinstance(m, dict) or (type(m) is list and dict in map(type, m)) for m in members):
        return json.dumps(value)
    inner = f"{indent} "
    if isinstance(value, list):
        return f"[{','.join(inner + as_json(each, inner) for each in value)}{indent}]"
    pairs = (f"{inner}{json.dumps(key)}: {as_json(each, inner)}" for key, each in value.items())
    return f"{{{','.join(pairs)}{indent}}}"


def _markdown_text(text: str) -> str:
    # Every flavour of Markdown reads an entity, which cannot be said of a backslash.
    return re.sub(r"[\\`*_\[\]<>|&$~#{}]", lambda found: f"&#{ord(found[0])};", escaped(text))


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in escaped(text))


def _spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet would take "=1+1" for a formula and "1e5" for a number, but for the quote."""
    if not isinstance(value, str):
        return value
    text = escaped(value)
    return text if text[:1].isalpha() or text.startswith(("/", "./", "../")) else f"'{text}"
