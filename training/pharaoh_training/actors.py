"""The learner's side of a rollout: it picks actions, and keeps what the update will need."""

import copy
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from pharaoh_agents.networks import Ppo
from pharaoh_gym import Game
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import Array, copy_bytes
from pharaoh_training.policies import BoardPolicy, EncodedDecisions, Legal

_NEGLIGIBLE = 0.005
"""An action less likely than this, and not played, has next to no gradient. Most are, so the
update saves most of its work by leaving them out."""


class Decisions(NamedTuple):
    actions: Array
    values: Array
    kept: dict[str, Array]
    """The inputs, the `log_probs`, and the `chosen` action and `advice` as the update wants."""


class Actor(Protocol):
    """It plays a copy of the policy, so that an update can run meanwhile."""

    device: torch.device

    def follow(self, policy: Any) -> None:
        """Take the policy's present weights."""

    def decide(self, game: Game, observations: Array, masks: Array, advice: Array) -> Decisions:
        """Draw an action for each row. `advice` is the teacher's, and counts only in imitation."""

    def inputs(self, kept: dict[str, Array], rows: Array) -> tuple[Any, Any]:
        """The observations and masks of these decisions, for `evaluate_actions`."""


def actor_for(policy: Any, games: list[Game], generator: np.random.Generator) -> Actor:
    is_compiled = type(policy) is BoardPolicy  # A subclass may have other layers.
    return BoardActor(policy, games, generator) if is_compiled else TorchActor(policy)


class TorchActor:
    """For any masked SB3 policy."""

    def __init__(self, policy: Any) -> None:
        self._policy, self.device = copy.deepcopy(policy), policy.device
        self._policy.set_training_mode(False)

    def follow(self, policy: Any) -> None:
        self._policy.load_state_dict(policy.state_dict())

    def decide(self, game: Game, observations: Array, masks: Array, advice: Array) -> Decisions:
        with torch.no_grad():
            seen = torch.as_tensor(observations, device=self.device)
            outputs = [each.flatten().float() for each in self._policy(seen, action_masks=masks)]
        actions, values, log_probs = torch.stack(outputs).cpu().numpy()
        chosen = actions.astype(np.int64)
        kept = {"observations": observations, "masks": masks, "log_probs": log_probs}
        return Decisions(chosen, values, kept | {"chosen": chosen, "advice": advice})

    def inputs(self, kept: dict[str, Array], rows: Array) -> tuple[Any, Any]:
        seen = torch.from_numpy(kept["observations"][rows]).to(self.device)
        return seen, torch.from_numpy(kept["masks"][rows])


class BoardActor:
    """Runs the board network in compiled code, on any board, and encodes each decision only once.

    A decision keeps the addresses of its summary and rows, and the object that owns that memory.
    """

    def __init__(self, policy: BoardPolicy, games: list[Game], generator: Any) -> None:
        self._weights, self.device, self._generator = policy.export(), policy.device, generator
        self._agents = {id(game): Ppo(game, 0, weights=self._weights) for game in games}
        self._sizes = [len(self._weights.record[name][0]) for name in ("trunk_1", "action_1")]

    def follow(self, policy: Any) -> None:
        self._weights.record[:] = policy.export().record

    def decide(self, game: Game, observations: Array, masks: Array, advice: Array) -> Decisions:
        judged, size = self._agents[id(game)].judge(observations, masks), len(masks)
        numbers, log_probs = np.zeros((7, size), np.int64), np.empty(size, np.float32)
        uniforms = self._generator.random(size)
        _draw(*judged[:-1], uniforms, advice, numbers, log_probs)
        owners = np.empty(size, object)
        owners.fill(judged)
        places = {"chosen": numbers[1], "advice": numbers[2], "places": numbers[3:].T}
        return Decisions(
            numbers[0], judged.values, places | {"log_probs": log_probs, "owner": owners}
        )

    def inputs(self, kept: dict[str, Array], rows: Array) -> tuple[Any, Any]:
        places = np.ascontiguousarray(kept["places"][rows])
        counts = places[:, 0]
        summaries = torch.empty(len(rows), self._sizes[0])
        action_rows = torch.empty(int(counts.sum()), self._sizes[1])
        actions = np.empty(len(action_rows), np.int64)
        _gather(places, summaries.numpy(), action_rows.numpy(), actions)
        legal = Legal.of(counts, actions, self.device)
        return EncodedDecisions(summaries.to(self.device), action_rows.to(self.device), legal), None


@entry
def _draw(
    games: Array,
    actions: Array,
    summaries: Array,
    rows: Array,
    probabilities: Array,
    uniforms: Array,
    advice: Array,
    out: Array,
    log_probs: Array,
) -> None:
    """Write each game's action, its place, the advice's place, and the four `places` to gather.

    The actions that the update will score move to the front of their game's.
    """
    end = 0
    for game in range(len(uniforms)):
        first, chosen, left = end, end, uniforms[game]
        while end < len(games) and games[end] == game:
            if left >= 0 and probabilities[end] > 0:
                chosen = end
            left -= probabilities[end]
            end += 1
        out[0, game], kept, total = actions[chosen], first, 0.0
        for row in range(first, end):
            is_advised = actions[row] == advice[game]
            if row == chosen or is_advised or probabilities[row] >= _NEGLIGIBLE:
                out[1, game] += (row == chosen) * (kept - first)
                out[2, game] += is_advised * (kept - first)
                copy_bytes(rows[kept].ctypes.data, rows[row].ctypes.data, rows[row].nbytes)
                actions[kept], total, kept = actions[row], total + probabilities[row], kept + 1
        out[3, game], log_probs[game] = kept - first, np.log(probabilities[chosen] / total)
        out[4, game], out[5, game] = summaries[game].ctypes.data, rows[first].ctypes.data
        out[6, game] = actions[first:].ctypes.data


@entry
def _gather(places: Array, summaries: Array, rows: Array, actions: Array) -> None:
    first = 0
    for sample in range(len(places)):
        count = places[sample, 0]
        copy_bytes(summaries[sample].ctypes.data, places[sample, 1], summaries[sample].nbytes)
        copy_bytes(rows[first].ctypes.data, places[sample, 2], count * rows[first].nbytes)
        copy_bytes(actions[first:].ctypes.data, places[sample, 3], count * actions.itemsize)
        first += count
