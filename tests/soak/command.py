"""Running the soak's rounds, with a journal so that a stopped run goes on where it was."""

import contextlib
import hashlib
import json
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.progress import track
from typer import Option

from pharaoh_gym.files import cache_folder
from tests.soak.kernels import CHECKS
from tests.soak.rounds import GAMES_A_ROUND, SoakError, play_round

_ROOT = Path(__file__).parents[2]
_SOURCES = ["pharaoh_gym", "*_env", "agents", "tests/soak", "tests/cheops"]


def soak(
    games: Annotated[int, Option(min=1, help="How many games of each.")] = 1_000_000,
    threads: Annotated[int, Option(min=1)] = os.cpu_count() or 1,
    journal: Annotated[
        Path | None, Option(help="Finished rounds go here; by default, to the cache folder.")
    ] = None,
):
    """Play each game under many options, and check every move. Run it again to resume."""
    journal = journal or cache_folder() / "soak" / f"{_hash_of_sources()}.jsonl"
    wanted = [
        (name, number, min(GAMES_A_ROUND, games - first))
        for number, first in enumerate(range(0, games, GAMES_A_ROUND))
        for name in CHECKS
    ]
    done = _read_journal(journal)
    waiting = [each for each in wanted if each not in done]
    print(f"{len(waiting)} of {len(wanted)} rounds to play. Journal: {journal}", file=sys.stderr)

    journal.parent.mkdir(parents=True, exist_ok=True)
    pool = ThreadPoolExecutor(threads)
    results = zip(waiting, pool.map(lambda each: play_round(*each), waiting), strict=True)
    try:
        with journal.open("a") as file:
            for each, counts in track(results, "Soak", len(waiting), console=Console(stderr=True)):
                done[each] = counts
                print(f"\n{json.dumps([each, counts])}", end="", file=file, flush=True)
    except SoakError as failure:
        sys.exit(f"FAULT. {failure}")
    finally:
        pool.shutdown(cancel_futures=True)

    for name in CHECKS:
        total = sum((Counter(done[each]) for each in wanted if each[0] == name), Counter())
        endings = [f"{n:,} {key[7:]}" for key, n in total.most_common() if key[:7] == "ending "]
        print(
            f"{name}: {total['games']:,} games, {total['moves']:,} moves, "
            f"{total['boards']:,} shuffled boards, "
            f"{total['replayed']:,} records replayed, no fault, "
            f"{total['seconds']:.0f} CPU seconds. Endings: {', '.join(endings)}."
        )


def _hash_of_sources():
    """Rounds that other code played say nothing about this code."""
    files = sorted(file for folder in _SOURCES for file in _ROOT.glob(f"{folder}/**/*"))
    texts = (file.read_bytes() for file in files if file.suffix in (".py", ".toml"))
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16]


def _read_journal(journal):
    done = {}
    for line in journal.read_text().splitlines() if journal.exists() else []:
        with contextlib.suppress(ValueError):  # A line that was cut short is played again.
            each, counts = json.loads(line)
            done[tuple(each)] = counts
    return done
