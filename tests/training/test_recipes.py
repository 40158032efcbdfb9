import codecs
import random
import re
from pathlib import Path

import pytest

from pharaoh_gym import PharaohError
from pharaoh_training import Recipe, load_recipe, train
from pharaoh_training.recipe import recipe_names
from tests.training.helpers import tiny

SAMPLE = Path(__file__).parents[1] / "samples/recipe-v1.toml"


def test_the_first_versions_recipe_opens_and_flags_override_it():
    recipe = load_recipe(SAMPLE, steps="900", options={"players": 3}, net_arch="4, 5")
    assert (recipe.game, recipe.steps, recipe.net_arch) == ("faraon", 900, [4, 5])
    assert recipe.options == {"stones": 3, "max_plies": 60, "players": 3}
    assert [table.opponents for table in recipe.tables] == ["random", "pool"]


@pytest.mark.parametrize("name", recipe_names())
def test_every_shipped_recipe_starts(tmp_path, name):
    recipe = load_recipe(name, steps=1, n_steps=2, evaluation_games=0, start="")
    tables = [table.model_dump() | {"games": 2} for table in recipe.tables]
    assert 0 < train(recipe.changed({"tables": tables}), tmp_path).num_timesteps <= 4 * len(tables)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_from_windows_is_the_same(tmp_path, encoding):
    path = tmp_path / "mine.toml"
    path.write_bytes(codecs.encode(SAMPLE.read_text().replace("\n", "\r\n"), encoding))
    assert load_recipe(path) == load_recipe(SAMPLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('game = "faraon"\nlearning_rat = 0.1', "Did you mean 'learning_rate'"),
        ('game = "faraon"\n[[tables]]\nopponent = "random"', "Did you mean 'opponents'"),
        ('game = "faraon"\nversion = 4', "Upgrade"),
        ('game = "faraon"\nsteps = 0', "'steps' cannot be 0"),
        ('game = "faraon"\npolicy = "os:system"', "'board' or 'mlp'"),
        ('game = "fara', "cut short"),
        ("steps = 5", "'game' is missing"),
    ],
)
def test_a_wrong_recipe_names_its_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(PharaohError, match=rf"mine\.toml.*{cause}"):
        load_recipe(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"options": {"stone": 3}}, "Did you mean 'stones'"),
        ({"tables": [{"opponents": "heuristc"}]}, "Did you mean 'heuristic'"),
        ({"evaluate_against": ["randm"]}, "Did you mean 'random'"),
        ({"teacher": "serch", "imitation_steps": 1}, "Did you mean 'search'"),
        ({"device": "abacus"}, "'abacus' cannot be used"),
        ({"shaping": 0.1}, "no running scores"),
        ({"imitation_steps": 513}, "No PPO would run"),
        ({"teacher": "search"}, "teacher would have no effect, as imitation_steps is 0"),
        ({"growth_points": 1}, "growth_points would have no effect, as shaping is 0"),
        ({"policy": "mlp", "action_width": 128}, "action_width would have no effect"),
        ({"tables": [{}], "pool_size": 2}, "pool_size would have no effect"),
        ({"challenger_steps": 9}, "challenger_steps would have no effect"),
        ({"tables": [{"opponents": "challenger"}]}, "needs challenger_steps"),
        ({"start": "ppo-v1", "net_arch": [512]}, "widened, but not narrowed, added or removed"),
        ({"start": "ppo-v1", "net_arch": [512, 64]}, r"These weights have net_arch = \[256, 128\]"),
        ({"start": "heuristic"}, "has no weights"),
        ({"net_arch": [4096]}, "1 to 8 widths of up to 2048"),
        ({"tables": [{"games": 65_536}], "n_steps": 100}, "up to 2,097,152"),
        *(({key: 10**9}, key) for key in ("evaluation_games", "threads", "n_steps", "batch_size")),
        ({"net_arch": [10**9]}, "net_arch"),
    ],
)
def test_a_wrong_setting_stops_a_run_before_it_writes(tmp_path, changes, cause):
    with pytest.raises(PharaohError, match=cause):
        train(tiny(**changes), tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_change_takes_along_the_settings_that_depend_on_it():
    recipe = tiny("cheops", steps=1000, imitation_steps=400, teacher="weighted")
    assert recipe.changed({"steps": 500}).imitation_steps == 400
    assert recipe.changed({"steps": 100}).imitation_steps == 40
    assert recipe.changed({"steps": 100, "imitation_steps": 400}).imitation_steps == 400
    started = recipe.changed({"start": "ppo"})
    assert (started.imitation_steps, started.sets("teacher"), started.sets("net_arch")) == (0, 0, 0)


def test_a_file_that_a_recipe_names_is_found_beside_it(tmp_path):
    (tmp_path / "mine.py").touch()
    table = '[[tables]]\nopponents = {"mine.py:B" = 1, self = 2}'
    text = f'game = "faraon"\nteacher = "mine.py:A"\n{table}'
    (tmp_path / "r.toml").write_text(text)
    recipe = load_recipe(tmp_path / "r.toml")
    assert recipe.teacher == f"{tmp_path / 'mine.py'}:A"
    assert recipe.tables[0].opponents == {f"{tmp_path / 'mine.py'}:B": 1, "self": 2}


def test_a_damaged_recipe_is_read_or_refused_cleanly(tmp_path):
    generator, original, refused = random.Random(1), SAMPLE.read_bytes(), 0
    for _ in range(400):
        start = generator.randrange(len(original))
        junk = bytes(generator.choices(b'0-9.e"[]{}=,#\n\xff x', k=generator.randrange(3)))
        (tmp_path / "r.toml").write_bytes(
            original[:start] + junk + original[start + generator.randrange(4) :]
        )
        try:
            assert load_recipe(tmp_path / "r.toml").load_game().name == "faraon"
        except PharaohError:
            refused += 1
    assert 100 < refused < 400


def test_the_manual_describes_every_key_and_its_recipe_opens(tmp_path):
    page = (SAMPLE.parents[2] / "docs/training.md").read_text("utf-8")
    section = page.partition("## Recipes\n")[2].partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", section))
    assert set(re.findall(r"\w+", first_cells)) == set(Recipe.model_fields)
    (tmp_path / "mine.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", section)[1])
    assert len(load_recipe(tmp_path / "mine.toml").tables) == 2
