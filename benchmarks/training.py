"""`python -m benchmarks.training`: the speed of training, and what its settings gain."""

import os
import statistics
from typing import Annotated, Any

import torch
import typer

from benchmarks.peers import ROOT
from benchmarks.report import processor, with_results
from benchmarks.timing import Case, time_cases
from pharaoh_gym.files import read_text, write_atomically

PAGE = ROOT / "docs" / "training.md"


def _case(loop: str, game: str, **options: Any) -> Case:
    return Case(f"training.{loop}", (("game", game), *options.items()))


def rows(game: str) -> list[tuple[str, Case, str, Case]]:
    """Each row's work and its case, and then the name and the case of what it is compared with."""
    stock, board = _case("stock", game), _case("self_play", game)
    two, sampled = _case("self_play", game, threads=2), _case("self_play", game, update_share=0.25)
    listed = [
        ("Our `MlpPolicy`", _case("mlp", game), "Stock `MlpPolicy`", stock),
        ("`BoardPolicy` with `workers = 2`", two, "One worker", board),
        ("Two runs at once, in all", board._replace(processes=2), "One run", board),
        ("`BoardPolicy` with `update_share = 0.25`", sampled, "The whole update", board),
    ]
    if torch.cuda.is_available():
        on_gpu = _case("self_play", game, device="cuda")
        listed.append(
            (f"`BoardPolicy` on an {torch.cuda.get_device_name()}", on_gpu, "A CPU", board)
        )
    return listed


def command(
    rounds: Annotated[int, typer.Option(min=1, help="How often each is timed.")] = 5,
    write: Annotated[bool, typer.Option("--write", help="Put it in docs/training.md.")] = False,
) -> None:
    """Time training beside its peers, in turns."""
    listed = [(game, *row) for game in ("cheops", "faraon") for row in rows(game)]
    timings = time_cases([row[2::2] for row in listed], rounds, 0)
    lines = [
        f"Measured on {os.cpu_count()} cores of {processor()}: medians of {rounds} rounds.",
        "",
        "| Game | Training | Steps/s | Compared with | Its steps/s | Ratio (range) |",
        "| --- | --- | --: | --- | --: | --- |",
    ]
    for game, work, case, peer, other in listed:
        own, theirs = timings[case], timings[other]
        ratios = sorted(own.ratios_to(theirs))
        ratio = f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        rate, peers = (f"{round(each.median, -2):,.0f}" for each in (own, theirs))
        lines.append(f"| {game.capitalize()} | {work} | {rate} | {peer} | {peers} | {ratio} |")
    print("\n".join(lines))
    if write:
        write_atomically(PAGE, with_results(read_text(PAGE), "\n".join(lines)))


if __name__ == "__main__":
    typer.run(command)
