"""Train the appraiser, the small network of positions that Catan's second encoder reads.

Its defaults are those of the shipped one. docs/foresight.md has the method.
"""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from torch import Tensor, nn

import pharaoh_gym
from pharaoh_agents.catan.foresight.appraisal import FEATURES, HIDDEN, JOINT, Appraiser
from pharaoh_agents.catan.foresight.luck import LUCKS
from pharaoh_agents.catan.foresight.practice import Sample, practise
from pharaoh_agents.catan.foresight.weights import save_appraiser
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.structs import Array
from pharaoh_training.building import keep_freed_memory
from pharaoh_training.optimizers import MuonAndAdam
from pharaoh_training.policies import has_bfloat16

PLAYERS = 4, 4, 4, 4, 3, 4, 4, 4, 4, 2
"""Of the batches of games, in turn."""
BATCHES, BATCH_ROOM = 4, 6000
"""A round plays this many batches, each with room for this many samples."""
KEPT_ROUNDS, STEPS = 12, 7
SINGLES, PAIRS = 1280, 1024
"""A minibatch's samples from the games themselves, and its pairs of twins."""
TWIN_WEIGHT = 2.0
FIRST_RATE, LAST_RATE = 2.5e-3, 2e-5
AVERAGED_ROUNDS = 20


class Model(nn.Module):
    """The appraiser. Its last layer also gives what each kind of luck is worth to a seat."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(FEATURES, HIDDEN), nn.Linear(HIDDEN, 2 * JOINT)
        self.last = nn.Linear(JOINT, 1 + LUCKS, bias=False)
        self.last.weight.data[1:] = 0
        self.is_half = has_bfloat16(torch.device("cpu"))

    def forward(self, features: Tensor, is_seated: Tensor) -> tuple[Tensor, Tensor]:
        """Each seat's chance as a logarithm, and the worth of its luck."""
        with torch.autocast("cpu", torch.bfloat16, self.is_half):
            both = self.second(self.first(features if self.is_half else features.float()).relu_())
        shared = (both[..., JOINT:] * is_seated[..., None]).sum(dim=1, keepdim=True)
        out = self.last((both[..., :JOINT] + shared).relu_().float())
        return out[..., 0].masked_fill(~is_seated, -50).log_softmax(dim=1), out[..., 1:] * 0.3

    def blend_into(self, appraiser: Array, share: float) -> None:
        """Move a running average of the weights, which plays better than the latest ones."""
        tensors = {"first": self.first.weight.T, "first_bias": self.first.bias}
        tensors |= {"second": self.second.weight.T, "second_bias": self.second.bias}
        for name, tensor in (tensors | {"last": self.last.weight[0]}).items():
            appraiser[name] += share * (tensor.detach().numpy() - appraiser[name])


def loss_of(model: Model, samples: Array) -> Tensor:
    """`samples` are `SINGLES` single ones, then `PAIRS` twins, and then the first twin of each."""
    features = torch.from_numpy(samples["features"].view(np.int16)).view(torch.bfloat16)
    targets, luck, players = (torch.tensor(samples[name]) for name in ("target", "luck", "players"))
    logs, worths = model(features.contiguous(), torch.arange(MAX_SEATS) < players[:, None])
    chances = logs.detach().exp()
    gains = (worths * luck).sum(dim=2)
    fair = targets - chances * (gains - (chances * gains).sum(dim=1, keepdim=True))
    luck_loss = ((fair - chances) ** 2 / (chances + 0.03)).sum(dim=1).mean() / 2
    level_loss = -(fair.detach() * logs).sum(dim=1).mean()
    errors = (logs.exp() - fair.detach())[SINGLES:].view(2, PAIRS, MAX_SEATS)
    scales = chances[SINGLES:].view(2, PAIRS, MAX_SEATS).mean(dim=0) + 0.03
    twin_loss = ((errors[0] - errors[1]) ** 2 / scales).sum(dim=1).mean()
    return 1.5 * (level_loss + luck_loss) + TWIN_WEIGHT * twin_loss


class Replay:
    """The latest batches of samples. The oldest are overwritten while the others are drawn from."""

    def __init__(self) -> None:
        self._slots = (KEPT_ROUNDS + 1) * BATCHES
        self._samples = Sample.zeros(self._slots * BATCH_ROOM)
        self._games = {n: pharaoh_gym.load("catan", players=n, max_offers=0) for n in set(PLAYERS)}
        self.batches: list[Array] = []
        """The rows of each batch that is ready."""

    def play(self, appraiser: Array, number: int, seed: int) -> Array:
        """Play the batch of this `number`, and return its rows."""
        first, game = number % self._slots * BATCH_ROOM, self._games[PLAYERS[number % len(PLAYERS)]]
        played = practise(game, appraiser, seed, self._samples[first:][:BATCH_ROOM])
        return first + np.arange(len(played))

    def minibatches(self, generator: np.random.Generator) -> Iterator[Array]:
        """A round's, as `loss_of` takes them."""
        rows, back = np.concatenate(self.batches), self._samples["first_twin"]
        singles, twins = rows[self._samples["is_twin"][rows] == 0], rows[back[rows] > 0]
        # NumPy would copy records field by field.
        as_bytes = self._samples.view(np.uint8).reshape(len(back), -1)
        for _ in range(STEPS):
            drawn = generator.choice(twins, PAIRS)
            chosen = np.concatenate(
                [generator.choice(singles, SINGLES), drawn, drawn - back[drawn]]
            )
            yield as_bytes.take(chosen, axis=0).view(Sample.dtype)[:, 0]


def update(model: Model, optimizer: MuonAndAdam, minibatches: Iterable[Array]) -> None:
    """Take a step for each minibatch."""
    torch.set_num_threads(1)
    for minibatch in minibatches:
        optimizer.zero_grad()
        loss_of(model, minibatch).backward()
        optimizer.step()


def main(
    out: Annotated[Path, typer.Argument(help="A new file.")],
    rounds: Annotated[int, typer.Option(min=1, help="Each plays some 18,000 samples.")] = 2200,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    workers: Annotated[int, typer.Option(min=1, help="They do not change the result.")] = 2,
) -> None:
    """Train an appraiser, and save it after every 100 rounds."""
    if out.exists():
        raise typer.BadParameter(f"{out} exists, and would be lost. Name a new file.")
    torch.manual_seed(seed)
    model, appraiser, replay, began = Model(), Appraiser.zeros(), Replay(), time.process_time()
    optimizer = MuonAndAdam(model.parameters(), FIRST_RATE)
    optimizer.find_hidden_layers(model)
    optimizer.uses_bfloat16 = model.is_half
    for_games, for_updates = np.random.default_rng(seed).spawn(2)
    keep_freed_memory()
    with ThreadPoolExecutor(workers) as threads:
        for done in range(rounds):
            model.blend_into(appraiser, max(1 / AVERAGED_ROUNDS, 4 / (done + 4)))
            optimizer.param_groups[0]["lr"] = FIRST_RATE + (LAST_RATE - FIRST_RATE) * done / rounds
            minibatches = replay.minibatches(for_updates) if done else ()
            learning = threads.submit(update, model, optimizer, minibatches)
            numbers = range(done * BATCHES, (done + 1) * BATCHES)
            seeds = for_games.integers(2**62, size=BATCHES)
            played = list(threads.map(replay.play, [appraiser] * BATCHES, numbers, seeds))
            learning.result()
            replay.batches = [*replay.batches, *played][-KEPT_ROUNDS * BATCHES :]
            if (done + 1) % 100 == 0 or done + 1 == rounds:
                seconds = round(time.process_time() - began)
                about = {"rounds": done + 1, "seed": seed, "seconds": seconds}
                save_appraiser(out, appraiser, about)
                print(f"{done + 1:,} of {rounds:,} rounds, in {seconds:,} s", flush=True)


if __name__ == "__main__":
    typer.run(main)
