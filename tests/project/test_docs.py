"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *MANUAL]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    # Given with -c, as in a notebook: a script would need a main guard to start workers.
    command = [sys.executable, "-X", "utf8", "-c", "\n".join(examples(page))]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in MANUAL if f"docs/{page.name}" not in readme] == []


def test_each_figure_of_the_readme_stands_on_a_page_that_it_links_to():
    figure = re.compile(r"\d[\d.,]*(?:%|\N{MULTIPLICATION SIGN}|M\b)|\d+ \(-?\d+ to \d+\)")
    prose = re.sub(r"(?s)```.*?```|<p .*?</p>", "", PAGES[0].read_text("utf-8"))
    checked = 0
    for passage in re.split(r"\n\n(?!\|)|\n- ", prose):  # A table goes with the text before it.
        linked = re.findall(r"\]\((docs/[\w-]+\.md)", passage)
        known = figure.findall(" ".join((ROOT / page).read_text("utf-8") for page in linked))
        assert set(figure.findall(passage)) <= set(known), passage
        checked += len(figure.findall(passage))
    assert checked > 10
