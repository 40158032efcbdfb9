"""What `check-map` says of a map: what is on it, and how games on it go."""

from collections import Counter

import numpy as np
from rich.console import Console
from rich.progress import track

from cheops_env.hexes import TERRAINS
from pharaoh_agents.results import mean_share
from pharaoh_gym import Game

_GAMES_AT_ONCE = 100
_ENDINGS = {
    "target": "a player reached the target",
    "pyramid": "the pyramid was finished",
    "pharaoh": "the pharaoh laid his last block",
    "cut-off": "cut off, with no winner",
}


def describe(game: Game) -> str:
    """Count what is on a map, to hold against the printed board, and note what it lacks.

    Args:
        game: Cheops or Catan on the map. A shuffle changes none of these counts.

    Returns:
        Lines of text.
    """
    board, rules = game.board, game.definition.options.rules
    terrains = Counter(TERRAINS[terrain] for terrain in board.hex_terrain)
    starts, rim = board.corner_is_start.sum(), board.corner_is_rim.sum()
    corners = sides = ""
    if rules.has_scenario:
        corners = f": {board.corner_is_land.sum()} on land, {starts} start, {rim} rim"
        sides = f": {board.side_fits_road.sum()} fit a road, {board.side_fits_ship.sum()} a ship"
    lines = [
        f"The map {board.map.name!r:.60} is valid for {game.name.title()}.",
        f"{board.num_hexes} hexes: "
        + ", ".join(f"{terrains[name]} {name}" for name in TERRAINS if terrains[name]),
        f"{board.num_corners} corners{corners}",
        f"{board.num_sides} sides{sides}",
    ]
    lines += [f"Note: no hex pays {kind}." for kind in rules.kind_names if not terrains[kind]]
    if rules.has_scenario and not starts:
        lines.append("Note: no land touches a nile or delta hex, so players found anywhere.")
    if rules.has_scenario and not rim:
        lines.append("Note: no land touches a site hex, so nobody can build the pyramid.")
    if rules.has_scenario and not (starts or rim or terrains["gold"]):
        lines.append("Note: if this is a map for Catan, add --game catan.")
    if not rules.has_scenario and not game.options["shuffle"]:
        lines.append("Note: this is the map as written. Catan plays it so with -o shuffle=false.")
    if not board.map.harbours:
        lines.append("Note: there are no harbours.")
    return "\n".join(lines)


def play_and_report(game: Game, agent: str, games: int, seed: int) -> str:
    """Play games with one agent in every seat, to see whether the seats are equal.

    Args:
        game: Cheops or Catan on the map. Under `shuffle`, each game has a board of its own.
        agent: A compiled agent's name.
        games: How many to play.
        seed: Fixes them all.

    Returns:
        Lines of text: each seat's share of the wins, and how the games ended.

    Raises:
        ArgumentError: If there is no such compiled agent.
    """
    seats = np.arange(game.num_players)
    batch = game.new_batch(min(games, _GAMES_AT_ONCE), seed, autoreset=False)
    endings: Counter[str | None] = Counter()
    winners, turns = [], []
    console = Console(stderr=True)
    quiet = not console.is_terminal
    rounds = range(games, 0, -len(batch))
    for left in track(rounds, "Playing", console=console, transient=True, disable=quiet):
        batch.playout(agent, where=np.arange(len(batch)) < left)
        endings.update(batch[index].ending for index in range(min(left, len(batch))))
        winners += batch.states["winners"][:left].tolist()
        turns += batch.states["turns"][:left].tolist()
        batch.reset()

    boards = ", each on a new shuffled board" if game.options.get("shuffle") else ""
    lines = [f"{games:,} games{boards}, with {agent} in all {len(seats)} seats.", ""]
    if any(winners):
        won = np.array([each >> seats & 1 for each in winners if each])
        shares = won / won.sum(axis=1, keepdims=True)
        lines.append(f"Share of the wins, with 95% intervals. Fair is {1 / len(seats):.1%}.")
        for seat in seats:
            value, low, high = mean_share(shares[:, seat])
            lines.append(f"  seat {seat}  {value:6.1%}  ({low:.1%} to {high:.1%})")
        lines.append("")
    lines.append(f"How the games ended, after a median of {np.median(turns):.0f} turns.")
    possible = _ENDINGS if game.definition.options.rules.has_scenario else ("target", "cut-off")
    lines += [f"  {endings[name] / games:6.1%}  {_ENDINGS[name]}" for name in possible]
    return "\n".join(lines)
