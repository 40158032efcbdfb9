"""`python -m benchmarks.training`: our training beside stock MaskablePPO and the first release."""

import os
import statistics
from importlib import metadata
from typing import Annotated, Any

import torch
import typer

from benchmarks.peers import RELEASED, ROOT
from benchmarks.report import processor, with_results
from benchmarks.timing import Case, time_cases
from pharaoh_gym.files import read_text, write_atomically

PAGE = ROOT / "docs" / "training.md"
_TRAINING = ("torch", "sb3-contrib", "tensorboard", "matplotlib", "tqdm")
_RELEASED = RELEASED._replace(
    package="pharaoh_training",
    also=(*RELEASED.also, *(f"{name}=={metadata.version(name)}" for name in _TRAINING)),
)


def _ours(game: str, policy: str, opponents: str, **more: Any) -> Case:
    options = {"game": game, "policy": policy, "opponents": opponents, **more}
    return Case("training.ours", tuple(options.items()))


def rows(game: str) -> list[tuple[str, Case, str, Case]]:
    """Each row's work and its case, and then its peer's name and case."""
    stock = "Stock `MlpPolicy`", Case("training.stock", (("game", game),))
    listed = [("Our `MlpPolicy` against `random`", _ours(game, "mlp", "random"), *stock)]
    for label, more in (("new weights", {}), ("`ppo`'s weights", {"trained": True})):
        own, pool = (_ours(game, "board", opponents, **more) for opponents in ("self", "pool"))
        released = f"Release {RELEASED.version}, against `pool`", pool._replace(peer=_RELEASED)
        listed.append((f"`BoardPolicy` against `self`, from {label}", own, *released))
    # Two workers overlap all but the first rollout and the last update, so these runs are longer.
    one, two = (
        _ours(game, "board", "self", trained=True, threads=count, rollouts=24) for count in (1, 2)
    )
    listed.append(("The same with `workers=2`", two, "One worker", one))
    if torch.cuda.is_available():
        on_gpu = _ours(game, "board", "self", trained=True, device="cuda")
        listed.append(
            (f"One worker, on an {torch.cuda.get_device_name()}", on_gpu, "On the CPU", own)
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
        "| Game | Training | Steps/s | Peer | Its steps/s | Ratio (range) |",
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
