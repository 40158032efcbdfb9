"""Train a Cheops agent by the quick recipe, and measure it against the heuristic.

Run it again after a stop, and it goes on. To experiment, copy this file: `load_recipe` takes any
recipe key, and `train` takes your own SB3 policy and callbacks.
"""

import sys
from pathlib import Path

import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_training import load_recipe, train

if __name__ == "__main__":
    folder = Path("runs/cheops")
    overrides = dict(argument.split("=", 1) for argument in sys.argv[1:])  # Such as steps=100000.
    recipe = load_recipe("cheops", **overrides)

    train(recipe, folder, resume=folder.exists(), progress_bar=True)

    entrants = [str(folder / "model.zip"), "heuristic", "heuristic", "heuristic"]
    print(arena.match(pharaoh_gym.load("cheops"), entrants, games=recipe.evaluation_games))
