"""The programs of the released manual run, and so does a game copied from the released Faraon."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import pharaoh_gym

PAGES = ["README.md"] + [
    f"docs/{page}.md"
    for page in (
        *("api", "arena", "cheops", "cheops-agents", "environments", "faraon", "faraon-agents"),
        *("maps", "pictures", "play", "solver", "training"),
    )
]
ENTRY_POINTS = """
[pharaoh_gym.games]
senet = senet_env.definition:Senet
[pharaoh_gym.agents]
senet.weighted = senet_env.weighted:Weighted
"""


@pytest.mark.parametrize("page", PAGES)
def test_a_page_of_the_released_manual_runs(page, sources, tmp_path, monkeypatch):
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```", (sources / page).read_text("utf-8"))
    assert blocks
    monkeypatch.chdir(tmp_path)
    Path("program.py").write_text("\n".join(blocks), "utf-8")
    runpy.run_path("program.py", run_name="__main__")


def test_the_released_examples_run(sources):
    demo, self_play, search = (
        runpy.run_path(str(sources / "examples" / f"{name}.py"))
        for name in ("demo", "self_play", "resampled_search")
    )
    game = pharaoh_gym.load("cheops", target=4, max_offers=0)
    wins = demo["run"](demo["LESSONS"][1]._replace(game=game, steps=0), games=12)
    assert 0 <= min(wins) <= max(wins) <= 12
    assert self_play["train"](game, rounds=1, size=4).any()
    assert search["play"](game, seat=0, worlds=2, seed=0).is_over


def test_a_copy_of_the_released_faraon_is_a_third_game(sources, tmp_path):
    (tmp_path / "senet_env").mkdir()
    for file in [*sources.glob("faraon_env/*.py"), *sources.glob("agents/*/faraon/*.py")]:
        text = file.read_text("utf-8").replace("pharaoh_agents.faraon", "faraon_env")
        text = text.replace("faraon", "senet").replace("Faraon", "Senet")
        (tmp_path / "senet_env" / file.name).write_text(text, "utf-8")
    installed = tmp_path / "senet-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: senet\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(ENTRY_POINTS)

    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [sys.executable, "-m", "tests.released.third_game"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    played = json.loads(done.stdout)
    golden = json.loads((Path(__file__).with_name("golden") / "games.json").read_text("utf-8"))
    assert len(played) == 9
    assert played == {case: golden[case] for case in played}
