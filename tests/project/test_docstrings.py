"""Every name in the API reference has a docstring that covers its arguments and its result."""

import re
from pathlib import Path

import griffe
import pytest

ROOT = Path(__file__).parents[2]
PATHS = [
    path
    for page in sorted(ROOT.glob("docs/reference/*.md"))
    for path in re.findall(r"(?m)^::: (\S+)", page.read_text("utf-8"))
]
# Their own libraries document the methods of these bases.
FOREIGN_BASE = re.compile(r"Env|Wrapper|pyspiel|ActorCriticPolicy")
# Users get these from a function, and never call the class.
HANDED_OUT = {"Game", "Layout", "SpielGame", "SpielState", "State", "Table", "View"}


@pytest.fixture(scope="module")
def packages():
    folders = [ROOT, ROOT / "agents", ROOT / "training"]
    loader = griffe.GriffeLoader(search_paths=folders, docstring_parser="google")
    for package in {path.partition(".")[0] for path in PATHS}:
        loader.load(package)
    return loader.modules_collection


def gaps_in(item):
    if item.is_module:
        return [gap for name in item.exports for gap in gaps_in(item[str(name)])]
    if not (item.is_class or item.is_function):
        return []
    if not item.docstring:
        return [f"{item.canonical_path} has no docstring"]
    if item.is_function:
        return missing_from(item, [item.docstring])
    maker = item.name not in HANDED_OUT and item.members.get("__init__")
    gaps = (
        missing_from(maker, [each.docstring for each in (maker, item, *item.mro())])
        if maker and maker.lineno
        else []
    )
    is_foreign = any(
        FOREIGN_BASE.search(str(b)) for each in [item, *item.mro()] for b in each.bases
    )
    for name, member in item.all_members.items():
        if not name.startswith(("_", "test_")) and (member.docstring or not is_foreign):
            gaps += gaps_in(member)
    return gaps


def missing_from(function, docstrings):
    sections = [section for each in docstrings if each for section in each.parsed]
    named = [each for each in sections if each.kind.name in ("parameters", "other_parameters")]
    described = {parameter.name.lstrip("*") for each in named for parameter in each.value}
    names = [each.name for each in function.parameters if each.name not in ("self", "cls")]
    missing = [name for name in names if name not in described and not name.startswith("_")]
    # Without arguments, the first line says what comes back.
    has_result = names and str(function.returns) not in ("None", "NoReturn")
    if has_result and not {"returns", "yields"} & {each.kind.name for each in sections}:
        missing.append("its result")
    return [f"{function.canonical_path} leaves out {', '.join(missing)}"] if missing else []


@pytest.mark.parametrize("path", PATHS)
def test_the_docstrings_are_complete(path, packages):
    assert not (gaps := gaps_in(packages[path])), "\n".join(gaps)
