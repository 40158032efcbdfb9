"""A run's settings, from a small TOML file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

import pharaoh_gym
from pharaoh_agents.networks.network import HIDDEN, MAX_DEPTH, MAX_WIDTH, STATE, STRIP, TRUNK
from pharaoh_gym import ArgumentError, FormatError, Game, checks
from pharaoh_gym.data.rollouts import SELF
from pharaoh_gym.errors import naming, unknown
from pharaoh_gym.files import PathLike, check_format, parse_toml, read_text

FORMAT, VERSION = "pharaoh-gym recipe", 3
POOL = "pool"
"""As an opponent: a past checkpoint of the learner."""
CHALLENGER = "challenger"
"""As an opponent: a copy of the last checkpoint that was then trained to beat it."""
TARGET = "target"
"""What a challenger's own recipe calls its opponent."""
MAX_ROLLOUT = 2**21
"""The most decisions in one rollout."""

# A wheel has the recipes inside the package. A checkout has them beside it.
_FOLDERS = (Path(__file__).with_name("recipes"), Path(__file__).parents[1] / "recipes")

_Count = Annotated[int, Field(ge=1, le=10**12)]
_Steps = Annotated[int, Field(ge=0, le=10**12)]
_Width = Annotated[int, Field(ge=1, le=8192)]
_Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_Fraction = Annotated[float, Field(ge=0, le=1)]


class Table(checks.Schema):
    """A game group: games with the same options and opponents, which are played side by side."""

    games: int = Field(default=256, ge=1, le=65_536)
    opponents: str | list[str] | dict[str, _Weight] = "random"
    """One agent for all the other seats, one for each, or weights by which each seat draws one."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Game options, over the recipe's."""
    opening_moves: _Steps = 0
    optional: bool = False
    """Whether it is left out, and not refused, if the policy cannot play its board."""

    def opponent_names(self) -> set[str]:
        return {self.opponents} if isinstance(self.opponents, str) else set(self.opponents)

    def has_self_play(self) -> bool:
        """Whether the learner holds every seat in some of these games."""
        if isinstance(self.opponents, dict):
            return self.opponents.get(SELF, 0) > 0
        return self.opponent_names() == {SELF}


class Recipe(checks.Schema):
    """docs/training.md describes each key."""

    format: str = FORMAT
    version: int = VERSION
    game: str
    options: dict[str, Any] = Field(default_factory=dict)
    tables: list[Table] = Field(default=[Table()], min_length=1, max_length=256)
    steps: _Count = 1_000_000
    seed: int = Field(default=0, ge=0, lt=2**32)

    policy: Literal["board", "mlp"] = "board"
    net_arch: list[_Width] = Field(default=[256, 256], max_length=16)
    action_width: int = Field(default=HIDDEN, ge=STRIP, le=MAX_WIDTH, multiple_of=STRIP)
    encoder: int = Field(default=0, ge=0)
    start: str = ""
    start_game: str = ""
    bfloat16: bool = False
    device: str = "cpu"
    threads: int = Field(default=1, ge=1, le=1024)
    workers: int = Field(default=1, ge=1, le=256)

    n_steps: int = Field(default=32, ge=2, le=100_000)
    batch_size: int = Field(default=1024, ge=2, le=MAX_ROLLOUT)
    n_epochs: int = Field(default=1, ge=1, le=10_000)
    update_share: float = Field(default=1.0, gt=0, le=1)
    optimizer: Literal["adam", "muon"] = "adam"
    learning_rate: _Weight = 5e-4
    final_learning_rate: _Weight = 5e-5
    gamma: _Fraction = 0.999
    gae_lambda: _Fraction = 0.9
    value_lambda: _Fraction | None = None
    clip_range: _Weight = 0.2
    ent_coef: _Weight = 0.005
    vf_coef: _Weight = 1.0
    chance_coef: _Weight = 0.0
    early_decisions: _Steps = 0
    early_repeats: int = Field(default=1, ge=1, le=64)

    teacher: str = "heuristic"
    imitation_steps: _Steps = 0
    imitation_learning_rate: _Weight = 2e-3
    shaping: _Weight = 0.0
    shaping_steps: _Steps = 0
    growth_points: _Weight = 0.0
    augment: bool = True

    checkpoint_steps: _Count = 250_000
    pool_size: int = Field(default=8, ge=1, le=1000)
    challenger_steps: _Steps = 0
    evaluate_against: list[str] = Field(default=["random", "heuristic"])
    evaluation_games: int = Field(default=200, ge=0, le=100_000)

    def load_game(self, table: Table | None = None) -> Game:
        """Load the recipe's game.

        Args:
            table: One of `tables`, whose options go over the recipe's.

        Returns:
            The game.
        """
        return pharaoh_gym.load(self.game, **self.options | (table.options if table else {}))

    def changed(self, changes: Mapping[str, Any]) -> "Recipe":
        """This recipe with other values, and with what follows from them.

        Phases that would outlast fewer `steps` shrink in proportion. A `start` takes the place of
        the imitation, and brings its own widths. Settings that a change leaves idle are dropped.
        None of that touches a key in `changes`.

        Args:
            changes: Values by key, which may be text. Game options add to the recipe's own.

        Returns:
            A new recipe.

        Raises:
            ArgumentError: A key is unknown, or a value is out of range.
        """
        merged = self.model_dump() | dict(changes)
        for key in ("net_arch", "evaluate_against"):
            if isinstance(merged[key], str):
                merged[key] = merged[key].replace(",", " ").split()
        if isinstance(changes.get("options"), Mapping):
            merged["options"] = self.options | dict(changes["options"])
        recipe = checks.parse(Recipe, merged, "recipe key", strict=False)

        def follow(values: Mapping[str, Any]) -> Recipe:
            return recipe.model_copy(update={k: v for k, v in values.items() if k not in changes})

        phases = {key: getattr(self, key) for key in _PHASES}
        if recipe.steps < self.steps:
            overlong = {key: steps for key, steps in phases.items() if steps >= recipe.steps}
            recipe = follow({k: -(-n * recipe.steps // self.steps) for k, n in overlong.items()})
        if recipe.start and recipe.start != self.start:
            keys = ["imitation_steps", "start_game"]
            keys += ["net_arch", "action_width"] * (recipe.policy == "board")
            recipe = follow({key: _default(key) for key in keys})
        return follow({key: _default(key) for key in recipe._idle().keys() - self._idle().keys()})

    def for_challenger(self, steps: int) -> "Recipe":
        """The same way of learning, for one seat against `TARGET` in all the others.

        Args:
            steps: How long it learns.

        Returns:
            A new recipe.
        """
        games = min(sum(table.games for table in self.tables), max(steps // (8 * self.n_steps), 2))
        tables = [{"games": games, "opponents": TARGET}]
        rate = self.learning_rate / 3  # It starts from weights that are already good.
        changes = {"steps": steps, "tables": tables, "learning_rate": rate, "shaping": 0}
        changes |= {"update_share": 1}  # Its steps are counted, so each must teach all it can.
        return self.changed(changes | {"imitation_steps": 0, "challenger_steps": 0})

    def with_all_options(self) -> "Recipe":
        """Fill in the game's options, as a run's folder stores them.

        Returns:
            A new recipe.
        """
        return self.changed({"options": self.load_game().definition.stored_options()})

    def opponent_names(self) -> set[str]:
        """List whom the game groups name.

        Returns:
            The opponents as they are written.
        """
        return set().union(*(table.opponent_names() for table in self.tables))

    def sets(self, key: str) -> bool:
        """Compare a setting with its default.

        Args:
            key: The setting's name.

        Returns:
            Whether it differs.
        """
        return getattr(self, key) != _default(key)

    def check_effects(self) -> None:
        """Refuse settings that would have no effect, or that could not run together.

        Raises:
            ArgumentError: It names the setting, and why.
        """
        for key, reason in self._idle().items():
            raise ArgumentError(f"{key} would have no effect, as {reason}.")
        if self.imitation_steps > self.steps:
            raise ArgumentError(
                f"No PPO would run: steps ({self.steps:,}) is below imitation_steps "
                f"({self.imitation_steps:,}). To imitate and no more, make them equal."
            )
        if CHALLENGER in self.opponent_names() and not self.challenger_steps:
            raise ArgumentError(f"The opponent {CHALLENGER!r} needs challenger_steps.")

    def check_sizes(self) -> None:
        """Refuse a rollout or a network that is past its limit.

        Raises:
            ArgumentError: It names the setting and the limit.
        """
        if self.n_steps * sum(table.games for table in self.tables) > MAX_ROLLOUT:
            raise ArgumentError(f"n_steps times all the games may be up to {MAX_ROLLOUT:,}.")
        widths = self.net_arch
        if self.policy == "board" and not (
            0 < len(widths) <= MAX_DEPTH and max(widths) <= MAX_WIDTH
        ):
            raise ArgumentError(
                f"A board network's net_arch is 1 to {MAX_DEPTH} widths of up to {MAX_WIDTH}."
            )

    def _idle(self) -> dict[str, str]:
        """The settings that have no effect, each with the reason."""
        names = self.opponent_names()
        needs = [
            (["teacher", "imitation_learning_rate"], self.imitation_steps, "imitation_steps is 0"),
            (["shaping_steps", "growth_points"], self.shaping, "shaping is 0"),
            (
                ["action_width", "encoder", "chance_coef"],
                self.policy == "board",
                "the policy is not the board network",
            ),
            (
                ["chance_coef"],
                any(table.has_self_play() for table in self.tables),
                f"no game has {SELF!r} in every seat",
            ),
            (["start_game"], self.start, "there is no start"),
            (["pool_size"], POOL in names, f"no game group has the opponent {POOL!r}"),
            (
                ["challenger_steps"],
                CHALLENGER in names,
                f"no game group has the opponent {CHALLENGER!r}",
            ),
            (["early_repeats"], self.early_decisions, "early_decisions is 0"),
            (["early_decisions"], self.early_repeats > 1, "early_repeats is 1"),
        ]
        unmet = ((key, reason) for keys, is_met, reason in needs for key in keys if not is_met)
        return {key: reason for key, reason in unmet if self.sets(key)}


_PHASES = ("imitation_steps", "shaping_steps")


def _default(key: str) -> Any:
    return Recipe.model_fields[key].get_default()


def recipe_names() -> list[str]:
    """The recipes that ship with the library."""
    return sorted(path.stem for folder in _FOLDERS for path in folder.glob("*.toml"))


def load_recipe(source: PathLike, /, **changes: Any) -> Recipe:
    """Read a recipe.

    Args:
        source: A shipped recipe's name, or a file.
        **changes: As for `Recipe.changed`.

    Returns:
        The recipe.

    Raises:
        FormatError: The file is not a recipe, or has a wrong key or value.
        ArgumentError: There is no such recipe, or a change is wrong.
    """
    path = _find(source)
    data = parse_toml(read_text(path, most_megabytes=1), path)
    with naming(path):
        recipe = read_recipe(data)
    return _with_paths_from(path.parent, recipe).changed(changes)


def _with_paths_from(folder: Path, recipe: Recipe) -> Recipe:
    """A text that names a file beside the recipe, as an option or as an agent, means that file."""

    def placed(value: Any) -> Any:
        if isinstance(value, dict):
            return {placed(key): placed(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(placed, value))
        name = Path(value.partition(":")[0]) if isinstance(value, str) else Path()
        return str(folder / value) if name.suffix and os.path.isfile(folder / name) else value  # noqa: PTH113 - It never raises.

    keys = {"options", "tables", "start", "teacher", "evaluate_against"}
    return checks.parse(
        Recipe, recipe.model_dump() | placed(recipe.model_dump(include=keys)), "recipe key"
    )


def read_recipe(data: Mapping[str, Any]) -> Recipe:
    labelled = {"format": FORMAT, "version": VERSION, **data}
    check_format(labelled, FORMAT, VERSION)
    if labelled["version"] == 1 and labelled.get("policy", "board") == "board":
        labelled["net_arch"] = [TRUNK, STATE]  # Version 1 gave every board network these widths.
    return checks.parse(Recipe, labelled | {"version": VERSION}, "recipe key", FormatError)


def _find(source: PathLike) -> Path:
    name = str(source)
    if name.lower() in recipe_names():
        return next(path for folder in _FOLDERS for path in folder.glob(f"{name.lower()}.toml"))
    if not Path(name).suffix and not Path(name).is_file():
        raise ArgumentError(f"{unknown('recipe', name, recipe_names())} Or give a file's path.")
    return Path(name).expanduser()
