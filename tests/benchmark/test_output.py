import json
import pickle
import re
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import pharaoh_gym
from pharaoh_agents import benchmark
from pharaoh_agents.benchmark import Scorecard
from pharaoh_app.cli import main
from pharaoh_gym import FormatError
from tests.arena import agents
from tests.benchmark.helpers import run

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "samples" / "scorecard-v1.json"
NAME = "<b>|[red]x_1 & 5% \\input{a} $\x1b[2J"
FEW = ["--quick", "--track=2-players", "--opponent=heuristic", "--workers=1"]


@pytest.fixture(scope="module")
def card():
    return run("weighted", name=NAME, quick=True)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["pharaoh-gym", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, capsys.readouterr().out

    return call


def test_every_form_has_every_score_and_the_versions(card):
    for text in (str(card), card.to_markdown(), card.to_latex(), card.to_svg()):
        assert all(f"{table.low:.2f} to {table.high:.2f}" in text for table in card.tables)
        assert text.index("Worst matchup") < text.index("Mean") < text.index("pair")
        assert all(x in text for x in ("small-v1", pharaoh_gym.__version__, "s a decision"))


def test_a_name_stays_text_in_every_form(card):
    shown = NAME.replace("\x1b", r"\x1b")
    assert json.loads(card.to_json())["agent"] == NAME
    assert shown in str(card)
    assert shown in "".join(ElementTree.fromstring(card.to_svg()).itertext())
    assert r"x\_1 \& 5\% \textbackslash{}input\{a\} \$" in card.to_latex()
    for page in (card.to_markdown(), benchmark.leaderboard([card])):
        assert not re.search(r"<b>|\[red|x_1|\x1b", page)


def is_within(old, new):
    if isinstance(old, dict):
        return all(is_within(value, new[key]) for key, value in old.items() if key != "version")
    if isinstance(old, list):
        return all(is_within(*pair) for pair in zip(old, new, strict=True))
    return old == new


def test_the_sample_scorecards_open_whole():
    assert is_within(json.loads(SAMPLE.read_text()), Scorecard.load(SAMPLE).to_dict())
    newer = SAMPLE.with_name("scorecard-v2.json")
    assert Scorecard.load(newer).to_json() == newer.read_text()


def test_a_pickled_scorecard_of_the_release_opens():
    card = pickle.loads(SAMPLE.with_suffix(".pickle").read_bytes())
    assert card.to_dict() == Scorecard.load(SAMPLE).to_dict()
    assert str(card) == str(Scorecard.load(SAMPLE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "Upgrade"),
        ('"worst": {"score": 0.0', '"worst": {"score": NaN', "finite number"),
        ('"worst": {"score": 0.0', '"worst": {"score": 7.0', "between 0 and 1"),
        ("gym scorecard", "gym arena report", "not a pharaoh-gym scorecard"),
        ('"shares": [0.0]', '"shares": [7]', "less than or equal to 1"),
        ('"seats": 1', '"seats": 0', "from 1 to 3 seats"),
        ('"quick"', '"fast"', "Unknown key 'fast'"),
    ],
)
def test_a_damaged_scorecard_is_refused(old, new, message, tmp_path):
    (tmp_path / "card.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(FormatError, match=f"card.json: .*{message}"):
        Scorecard.load(tmp_path / "card.json")


def test_the_command_prints_json_whatever_the_agent_prints_and_saves_files(command):
    agent = f"{agents.__file__}:Chatty"
    status, output = command("benchmark", "cheops", agent, *FEW, "--json", "--save=card.png")
    data = json.loads(output)
    assert (status, data["benchmark"], data["agent"]) == (0, "cheops-v2", agent)
    assert data["worst"].keys() == data["mean"].keys() == {"score", "low", "high"}
    keys = {"track", "opponents", "seats", "held_out", "games", "win_rate", "score", "low", "high"}
    assert data["tables"][0].keys() >= keys
    assert Image.open("card.png").width == 2000


def test_the_command_compares_and_aggregates(command):
    arguments = ["benchmark", "cheops", "heuristic", "weighted", *FEW, "--out=run"]
    assert "heuristic less weighted" in command(*arguments)[1]
    assert "2 training seeds" in command(*arguments, "--seeds")[1]
    assert "kind of report file '.pdf'" in command(*arguments, "--save=card.pdf")[0]


def test_the_leaderboard_ranks_only_whole_runs_by_their_worst_table(command, card):
    cards = {"quick": card, "weak": run("random"), "strong": run("weighted")}
    for name, each in cards.items():
        each.model_copy(update={"agent": name}).save(f"cards/{name}.json")
    rows = re.findall(r"(?m)^\| (\d?) \| (\w+) \|", command("leaderboard", "cards")[1])
    assert rows == [("1", "strong"), ("2", "weak"), ("", "quick")]


def test_the_manuals_leaderboard_is_that_of_its_scorecards(command):
    page = (ROOT / "docs" / "leaderboard.md").read_text("utf-8")
    assert command("leaderboard", ROOT / "docs" / "scorecards")[1] == page


def test_the_version_is_the_same_everywhere(command):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert command("--version") == (0, f"pharaoh-gym {version}\n")
    assert pharaoh_gym.__version__ == version
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
