"""Playing games on the arena's workers, and keeping every move as Parquet."""

from typing import TYPE_CHECKING

from pharaoh_gym import Game
from pharaoh_gym.files import PathLike

if TYPE_CHECKING:
    from pharaoh_agents.arena.contests import Entrants
    from pharaoh_gym.data.tables import Dataset


def collect(
    game: Game,
    entrants: "Entrants",
    folder: PathLike,
    *,
    games: int = 1000,
    observations: bool = False,
    seed: int = 0,
    opening_moves: int | None = None,
    workers: int | None = None,
    ray: bool | str = False,
    progress: bool = True,
) -> "Dataset":
    """Play games, and write tables of them, of their moves and of their trades.

    The entrants take the seats in turn, and each game has dice of its own. It needs the `data`
    extra.

    Args:
        game: From `pharaoh_gym.load`.
        entrants: One for each seat: anything that `pharaoh_agents.load` takes. A dict names them.
        folder: Where the tables go. The same call resumes from it, and more `games` add to it.
        games: How many the folder is to hold, up to ten million.
        observations: Whether each move gets the mover's observation and mask.
        seed: Fixes every game, whatever the workers.
        opening_moves: Random moves that start each game. None is 6, or 0 in a game with chance.
        workers: How many processes play. None is all cores, and 1 is this process.
        ray: True or a cluster's address, to play on Ray.
        progress: Whether to show a progress bar.

    Returns:
        The tables. A game in which an agent failed is kept, with the ending "forfeit".

    Raises:
        ArgumentError: An argument is wrong, or the folder holds other games or is in use.
        FormatError: A model's file, or a file in the folder, is damaged.
        MissingExtraError: pyarrow is not installed.
        AgentUnavailableError: An agent raised it. The finished games stay in the folder.
    """
    from pharaoh_agents.collecting.running import run  # It needs the extra, and is slow to import.

    what = {"games": games, "observations": observations, "seed": seed}
    how = {"opening_moves": opening_moves, "workers": workers, "ray": ray, "progress": progress}
    return run(game, entrants, folder, what | how)
