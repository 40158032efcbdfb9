"""How exploitable an agent is: a network trains against copies of it."""

from pathlib import Path
from typing import Any

from pharaoh_agents.arena.contests import OPENING_MOVES
from pharaoh_agents.networks import NetworkAgent
from pharaoh_agents.networks.encoding import parts_of
from pharaoh_gym import Game
from pharaoh_gym.agent import load_agent
from pharaoh_gym.files import PathLike, as_path
from pharaoh_training.recipe import TARGET, Recipe, load_recipe, read_recipe, recipe_names
from pharaoh_training.training import train

_OPENINGS = (OPENING_MOVES, 5 * OPENING_MOVES, 25 * OPENING_MOVES)
"""For a game without chance. From the start alone, a careful target gives nothing away."""


def train_challenger(
    game: Game, agent: Any, folder: PathLike, *, steps: int, seed: int = 0, workers: int = 1
) -> Path:
    """Train one seat against `agent` in all the others.

    The challenger starts from the agent's own weights if it is a board network, and otherwise from
    the game's `ppo`. It learns with the settings of the game's shipped recipe. In a game with no
    such recipe, it starts from nothing. In a game without chance, its games start with random
    moves, drawn anew for each.

    Args:
        game: The game.
        agent: Anything that `load_agent` takes.
        folder: Where the run is kept. One that was stopped there goes on.
        steps: How many decisions it learns from.
        seed: The run's seed. Challengers of different seeds differ, so train several.
        workers: As in a recipe.

    Returns:
        The challenger's file, which loads as an agent.

    Raises:
        ArgumentError: The agent cannot be made, or the folder is in use.
    """
    target = load_agent(agent, game, seed)
    recipe, start = _way_to_learn(game, target)
    recipe = recipe.model_copy(update={"options": game.definition.stored_options()})
    recipe = recipe.for_challenger(steps)
    changes: dict[str, Any] = {
        "start": start,
        "start_game": "",
        "encoder": 0,
        "evaluate_against": [],
    }
    if not any(map(game.definition.outcome_texts, range(game.num_actions))):
        (group,) = recipe.tables
        share = group.model_dump() | {"games": -(-group.games // len(_OPENINGS))}
        changes["tables"] = [share | {"opening_moves": moves} for moves in _OPENINGS]
    recipe = recipe.changed(changes | {"seed": seed, "workers": workers})
    train(recipe, folder, resume=True, agents={TARGET: agent})
    return as_path(folder) / ("ppo.safetensors" if recipe.policy == "board" else "model.zip")


def _way_to_learn(game: Game, target: Any) -> tuple[Recipe, str]:
    """The recipe whose settings the challenger takes, and its start."""
    is_network, is_shipped = isinstance(target, NetworkAgent), game.name in recipe_names()
    start = TARGET if is_network else "ppo" if is_shipped else ""
    if not is_shipped:
        policy = "board" if parts_of(game.name).encoders else "mlp"
        return Recipe(game=game.name).changed({"policy": policy}), start
    weights = (target if is_network else load_agent(start, game)).weights
    # The logits of lookahead are values, which PPO's usual rate and entropy would undo.
    recipe = (
        read_recipe(weights.about["recipe"]) if weights.values_moves else load_recipe(game.name)
    )
    return recipe.model_copy(update={"start": ""}), start
