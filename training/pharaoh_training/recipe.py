"""A run's settings, from a small TOML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

import pharaoh_gym
from pharaoh_gym import ArgumentError, FormatError, Game, checks
from pharaoh_gym.errors import unknown
from pharaoh_gym.files import PathLike, check_format, parse_toml, read_text

FORMAT, VERSION = "pharaoh-gym recipe", 1
POOL = "pool"
"""As an opponent: a past checkpoint of the learner."""

# A wheel has the recipes inside the package. A checkout has them beside it.
_FOLDERS = (Path(__file__).with_name("recipes"), Path(__file__).parents[1] / "recipes")

_Count = Annotated[int, Field(ge=1, le=10**12)]
_Steps = Annotated[int, Field(ge=0, le=10**12)]
_Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_Fraction = Annotated[float, Field(ge=0, le=1)]


class Table(checks.Schema):
    """Some of the games that are played side by side."""

    games: int = Field(default=256, ge=1, le=65_536)
    opponents: str | list[str] = "random"
    """An agent's name or "pool": one for all the other seats, or one for each."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Game options, over the recipe's."""
    opening_moves: _Steps = 0


class Recipe(checks.Schema):
    """docs/training.md describes each key."""

    format: str = FORMAT
    version: int = VERSION
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    tables: list[Table] = Field(default=[Table()], min_length=1)
    steps: _Count = 1_000_000
    seed: int = Field(default=0, ge=0, lt=2**32)

    policy: Literal["board", "mlp"] = "board"
    net_arch: list[_Count] = Field(default=[256, 256])
    bfloat16: bool = False
    device: str = "cpu"
    threads: _Count = 1

    n_steps: int = Field(default=32, ge=2, le=100_000)
    batch_size: int = Field(default=1024, ge=2)
    n_epochs: _Count = 1
    learning_rate: _Weight = 5e-4
    final_learning_rate: _Weight = 5e-5
    gamma: _Fraction = 0.999
    gae_lambda: _Fraction = 0.9
    clip_range: _Weight = 0.2
    ent_coef: _Weight = 0.005
    vf_coef: _Weight = 1.0

    teacher: str = "heuristic"
    imitation_steps: _Steps = 0
    imitation_learning_rate: _Weight = 2e-3
    shaping: _Weight = 0.0
    shaping_steps: _Steps = 0
    growth_points: _Weight = 0.0
    augment: bool = True

    checkpoint_steps: _Count = 250_000
    pool_size: _Count = 8
    evaluate_against: list[str] = Field(default=["random", "heuristic"])
    evaluation_games: _Steps = 200

    def load_game(self, table: Table | None = None) -> Game:
        return pharaoh_gym.load(self.game, **self.options | (table.options if table else {}))

    def changed(self, changes: Mapping[str, Any]) -> "Recipe":
        """This recipe with other values, which may be text. Game options add to its own."""
        merged = self.model_dump() | dict(changes)
        for key in ("net_arch", "evaluate_against"):
            if isinstance(merged[key], str):
                merged[key] = merged[key].replace(",", " ").split()
        if isinstance(changes.get("options"), Mapping):
            merged["options"] = self.options | dict(changes["options"])
        return checks.parse(Recipe, merged, "recipe key", strict=False)


def recipe_names() -> list[str]:
    """The recipes that ship with the library."""
    return sorted(path.stem for folder in _FOLDERS for path in folder.glob("*.toml"))


def load_recipe(source: PathLike, /, **changes: Any) -> Recipe:
    """A shipped recipe by its name, or a recipe file. `changes` override its keys."""
    path = _find(source)
    data = parse_toml(read_text(path, most_megabytes=1), path)
    try:
        recipe = read_recipe(data)
    except FormatError as failure:
        raise FormatError(f"{path}: {failure}") from None
    if (
        isinstance(game_map := recipe.options.get("map"), str)
        and (path.parent / game_map).is_file()
    ):
        recipe = recipe.changed({"options": {"map": str(path.parent / game_map)}})
    return recipe.changed(changes)


def read_recipe(data: Mapping[str, Any]) -> Recipe:
    labelled = {"format": FORMAT, "version": VERSION, **data}
    check_format(labelled, FORMAT, VERSION)
    return checks.parse(Recipe, labelled, "recipe key", FormatError)


def _find(source: PathLike) -> Path:
    name = str(source)
    if name.lower() in recipe_names():
        return next(path for folder in _FOLDERS for path in folder.glob(f"{name.lower()}.toml"))
    if not Path(name).suffix and not Path(name).is_file():
        raise ArgumentError(f"{unknown('recipe', name, recipe_names())} Or give a file's path.")
    return Path(name)
