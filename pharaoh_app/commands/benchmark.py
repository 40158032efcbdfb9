"""`pharaoh-gym benchmark`: how strong is this agent, at its worst?"""

import contextlib
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pharaoh_app import contests

_QUICK_OUTSIDE_GAMES = 100


def command(
    name: Annotated[
        str, Argument(metavar="GAME", help="catan, cheops or faraon; cheops-v2 pins the benchmark.")
    ],
    agents: Annotated[
        list[str],
        Argument(
            metavar="AGENT...",
            help="Any agent that the arena takes, or a stored scorecard (.json). "
            "With several, the first is compared with each other one.",
        ),
    ],
    quick: Annotated[bool, Option("--quick", help="Play only the first few deals.")] = False,
    track: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this track. It can be repeated.")
    ] = None,
    opponent: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this opponent. It can be repeated.")
    ] = None,
    seeds: Annotated[
        bool, Option("--seeds", help="The agents are training seeds of one method: aggregate them.")
    ] = False,
    exploit: Annotated[
        bool, Option("--exploit", help="Also train challengers against the agent.")
    ] = False,
    exploit_steps: Annotated[
        int | None, Option(help="For how long; 2,000,000 by default. It implies --exploit.")
    ] = None,
    exploit_seeds: Annotated[
        int | None, Option(help="How many challengers; 2 by default. It implies --exploit.")
    ] = None,
    outside: Annotated[
        bool,
        Option(
            "--outside",
            help="Catan: play three of fastcatan's AlphaBeta in its engine, as papers do.",
        ),
    ] = False,
    games: Annotated[int | None, Option(help="With --outside: how many; 2,000 by default.")] = None,
    seed: Annotated[
        int | None, Option(help="With --outside: the deals' seed; 0 by default.")
    ] = None,
    out: contests.Out = None,
    records: contests.Records = False,
    json: contests.Json = False,
    save: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            dir_okay=False,
            help="Write a .json, .csv, .md, .tex, .svg or .png file.",
        ),
    ] = None,
    workers: contests.Workers = None,
    ray: contests.Ray = False,
    ray_address: contests.RayAddress = None,
    blunders: contests.Blunders = None,
    progress: contests.Progress = True,
) -> None:
    """Rate an agent and score it in a frozen list of matchups, or compare several."""
    from pharaoh_agents import benchmark
    from pharaoh_agents.results.result import check_suffix
    from pharaoh_gym import ArgumentError

    for path in save or []:
        check_suffix(path)
    if not outside and (games, seed) != (None, None):
        raise ArgumentError("--games and --seed need --outside. A benchmark's own games are fixed.")
    if outside:
        unused = track, opponent, seeds, exploit, exploit_steps, exploit_seeds, out, records
        if name.lower() != "catan" or len(agents) > 1 or any([*unused, ray, ray_address, blunders]):
            raise ArgumentError(
                "--outside takes the game catan and one agent. Its only other options are --games "
                "or --quick, --seed, --workers, --json, --save and --no-progress."
            )
        if quick and games is not None:
            raise ArgumentError("--quick is a number of games too. Give it or --games.")
        chosen = _QUICK_OUTSIDE_GAMES if quick else games
        with contextlib.redirect_stdout(sys.stderr):
            measured = benchmark.outside(
                agents[0], games=chosen, seed=seed or 0, workers=workers, progress=progress
            )
        return _give(measured, json, save)
    options: dict[str, Any] = {
        "quick": quick,
        "tracks": track or [],
        "opponents": opponent or [],
        "records": records,
        "workers": workers,
        "ray": ray_address or ray,
        "blunders": blunders,
        "progress": progress,
    }
    training = {"exploit_steps": exploit_steps, "exploit_seeds": exploit_seeds}
    if (given := {key: value for key, value in training.items() if value is not None}) or exploit:
        from pharaoh_training import train_challenger

        options |= given | {"exploit": train_challenger}

    with contests.resumable(out, records) as folder:
        with contextlib.redirect_stdout(sys.stderr):
            if seeds or len(agents) > 1:
                measure = benchmark.aggregate if seeds else benchmark.compare
                result: Any = measure(name, agents, folder=folder, **options)
            else:
                result = benchmark.run(name, agents[0], folder=folder, **options)
        _give(result, json, save)


def _give(result: Any, as_json: bool, paths: list[Path] | None) -> None:
    contests.show(result, as_json)
    for path in paths or []:
        result.save(path)
