"""The programs of the released manuals run."""

import re
import runpy
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import pharaoh_gym
from tests.released import seeded

GOLDEN = Path(__file__).with_name("golden")
FIRST, SECOND = "b82ce58", "85b5cc9"


def programs(release, marks=()):
    with zipfile.ZipFile(GOLDEN / release / "sources.zip") as archive:
        for page in filter(lambda name: name.endswith(".md"), archive.namelist()):
            if blocks := re.findall(r"(?ms)^```python\n(.*?)^```", archive.read(page).decode()):
                yield pytest.param("\n".join(blocks), id=f"{release} {page}", marks=marks)


@pytest.mark.parametrize("program", [*programs(FIRST), *programs(SECOND, pytest.mark.slow)])
def test_a_page_of_a_released_manual_runs(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("program.py").write_text(program, "utf-8")
    runpy.run_path("program.py", run_name="__main__")


def test_the_first_examples_run(tmp_path):
    with zipfile.ZipFile(GOLDEN / FIRST / "sources.zip") as archive:
        archive.extractall(tmp_path)
    # The changelog's upgrade step, without which this loop never ends.
    path, mode = tmp_path / "examples" / "demo.py", "AutoresetMode.DISABLED"
    path.write_text(path.read_text("utf-8").replace(mode, f"{mode}, repeat_flags=True"), "utf-8")
    demo, self_play, search = (
        runpy.run_path(str(tmp_path / "examples" / f"{name}.py"))
        for name in ("demo", "self_play", "resampled_search")
    )
    game = pharaoh_gym.load("cheops", target=4, max_offers=0)
    lesson = demo["LESSONS"][1]._replace(game=game, steps=0)
    demo["run"](lesson, games=4)
    model = SimpleNamespace(predict=lambda _, action_masks: (seeded.pick(action_masks, 1), None))
    assert demo["count_wins"](model, lesson, 40) == 3  # As under the release.
    assert self_play["train"](game, rounds=1, size=4).any()
    assert search["play"](game, seat=0, worlds=2, seed=0).is_over
