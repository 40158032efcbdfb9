"""How exploitable an agent is: a network trains against copies of it."""

from pathlib import Path
from typing import Any

from pharaoh_agents.networks.encoding import parts_of
from pharaoh_gym import Game
from pharaoh_gym.files import PathLike
from pharaoh_training.recipe import TARGET, Recipe, load_recipe, recipe_names
from pharaoh_training.training import train


def train_challenger(
    game: Game, agent: Any, folder: PathLike, *, steps: int, seed: int = 0, workers: int = 1
) -> Path:
    """Train one seat against `agent` in all the others.

    The challenger starts as the game's `ppo`, and learns with that recipe's settings. In a game
    with no shipped recipe, it starts from nothing.

    Args:
        game: The game.
        agent: Anything that `load_agent` takes.
        folder: Where the run is kept. One that was stopped there goes on.
        steps: How many decisions it learns from.
        seed: The run's seed.
        workers: As in a recipe.

    Returns:
        The challenger's file, which loads as an agent.

    Raises:
        ArgumentError: The agent cannot be made, or the folder is in use.
    """
    if game.name in recipe_names():
        recipe, start = load_recipe(game.name), "ppo"
    else:
        policy = "board" if parts_of(game.name).encoders else "mlp"
        recipe, start = Recipe(game=game.name).changed({"policy": policy}), ""
    recipe = recipe.model_copy(update={"options": game.definition.stored_options()})
    changes = {"start": start, "seed": seed, "workers": workers, "evaluate_against": []}
    train(
        recipe.for_challenger(steps).changed(changes), folder, resume=True, agents={TARGET: agent}
    )
    return Path(folder).expanduser() / (
        "ppo.safetensors" if recipe.policy == "board" else "model.zip"
    )
