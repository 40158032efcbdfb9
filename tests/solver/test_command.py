import json

import pytest
from typer.testing import CliRunner

from pharaoh_agents.faraon.solver import solving, storage
from pharaoh_app.cli import build_app
from pharaoh_gym import ArgumentError


def run(*words):
    return CliRunner().invoke(build_app(), ["solve", *words], catch_exceptions=False)


def test_json_is_alone_on_standard_output():
    result = run("faraon", "--stones", "3", "--json")
    assert json.loads(result.stdout) == {
        "stones": 3,
        "positions": 232_889,
        "wins": 88_460,
        "losses": 40_430,
        "draws": 103_999,
        "longest": 30,
        "start": "draw",
        "table": str(storage.table_path(3)),
    }
    assert "Sweep 30: 128,890 positions decided" in result.stderr


def test_the_result_in_words():
    result = run("faraon", "--stones", "3", "--no-progress")
    assert "88,460 wins" in result.stdout
    assert "The start is a draw" in result.stdout
    assert "Sweep" not in result.stderr


def test_an_interrupt_says_how_to_go_on(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(solving._Solver, "sweep", interrupt)
    result = run("faraon", "--stones", "2")
    assert result.exit_code == 130
    assert "resumes" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cheops"], "Only faraon"),
        (["farao"], "Did you mean 'faraon'"),
        (["faraon", "--stones", "2", "--count", "9"], "Add --positions"),
        (["faraon", "--stones", "8"], "'stones' cannot be 8"),
        (["faraon", "--stones", "2", "--threads", "0"], "threads must be"),
    ],
)
def test_mistakes_are_named(words, message):
    with pytest.raises(ArgumentError, match=message):
        run(*words)
