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
    recipe = load_recipe(name, steps=1, n_steps=2, evaluation_games=0)
    tables = [table.model_dump() | {"games": 2} for table in recipe.tables]
    assert train(recipe.changed({"tables": tables}), tmp_path).num_timesteps == 4 * len(tables)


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
        ('game = "faraon"\nversion = 2', "Upgrade"),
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
    ],
)
def test_a_wrong_setting_stops_a_run_before_it_writes(tmp_path, changes, cause):
    with pytest.raises(PharaohError, match=cause):
        train(tiny(**changes), tmp_path)
    assert not any(tmp_path.iterdir())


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
