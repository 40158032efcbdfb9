"""`pharaoh-gym calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from pharaoh_app.options import GameName, GameOptions, load_game


def command(
    name: GameName,
    agent: Annotated[str, typer.Argument(help="A network's name, or a weights file.")] = "ppo",
    plot: Annotated[
        Path | None, typer.Option(help="Draw the calibration in this PNG file.")
    ] = None,
    fit: Annotated[
        Path | None,
        typer.Option(help="First fit a head for chances, and write the weights to this new file."),
    ] = None,
    games: Annotated[int, typer.Option(help="How many games of self-play to use.")] = 1000,
    opening_moves: Annotated[
        int, typer.Option(help="Start each game with up to this many random moves.")
    ] = 0,
    seed: int = 0,
    option: GameOptions = None,
) -> None:
    """Compare a network's chances to win with the results of its games."""
    from pharaoh_agents.networks import NetworkAgent
    from pharaoh_gym import ArgumentError, load_agent
    from pharaoh_gym.files import as_path
    from pharaoh_training.calibration import fit_chances, measure_chances

    if fit and as_path(fit).exists():
        raise ArgumentError(f"{fit} exists already. Give --fit a new file.")
    if plot and plot.suffix.lower() != ".png":
        raise ArgumentError(f"The plot is a PNG file, so its name ends in .png, unlike {plot}.")
    game = load_game(name, option)
    network = load_agent(agent, game)
    if not isinstance(network, NetworkAgent):
        raise ArgumentError(f"{agent} is no board network. Give ppo, or a .safetensors file.")
    weights, settings = network.weights, {"games": games, "opening_moves": opening_moves}
    if fit:
        weights = fit_chances(game, weights, seed=seed, **settings)
        weights.save(fit)
    found = measure_chances(game, weights, seed=seed, **settings)
    for source, sums in found.sums.items():
        print(f"The {source} has a Brier score of {found.brier_score(source):.4f}.")
        for each in sums:
            print(
                f"  After {each.moves:,} moves, the seats' own chances sum to {each.mean:.2f}, "
                f"and miss 1 by {each.error:.2f} on average."
            )
    if plot:
        found.draw(plot)
