"""The learner's side of a rollout: it picks actions, and keeps what the update will need."""

import copy
import weakref
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from pharaoh_agents.networks import Encoded, Ppo
from pharaoh_agents.networks.encoding import next_choices
from pharaoh_agents.networks.network import Logits, forward, write_probabilities
from pharaoh_gym import Game
from pharaoh_gym.engine import MAX_CHOICES, MAX_SEATS, Choices
from pharaoh_gym.native.kernels import call_at, entry, inline
from pharaoh_gym.native.structs import Array, Struct, address_of, copy_bytes, field, scratch
from pharaoh_training.policies import BoardPolicy, Legal, Outputs

_BLOCK_BYTES = 2**21
"""Far more than the inputs of one decision."""
_NEGLIGIBLE = 0.005
"""An action less likely than this, and not played, has next to no gradient. Most are, so the
update saves most of its work by leaving them out."""


class Decisions(NamedTuple):
    actions: Array
    values: Array
    kept: dict[str, Array]
    """The inputs, the `log_probs`, the `chosen` action, the `advice` and any `win_chances`."""


class Actor(Protocol):
    """It plays a copy of the policy, which changes only when it is told to `follow`."""

    def follow(self, policy: Any) -> None:
        """Take the policy's present weights."""

    def decide(self, observations: Array, masks: Array, advice: Array) -> Decisions:
        """Draw an action for each row. `advice` is the teacher's, and counts only in imitation."""

    def evaluate(self, policy: Any, kept: dict[str, Array], rows: Array, actions: str) -> Outputs:
        """What `policy` says of the "chosen" `actions` or the "advice", of any group's `rows`."""


def actor_for(policy: Any, game: Game, generator: np.random.Generator) -> Actor:
    is_compiled = type(policy) is BoardPolicy  # A subclass may have other layers.
    return BoardActor(policy, game, generator) if is_compiled else TorchActor(policy)


class TorchActor:
    """For any masked SB3 policy."""

    def __init__(self, policy: Any) -> None:
        self._policy, self.device = copy.deepcopy(policy), policy.device
        self._policy.set_training_mode(False)

    def follow(self, policy: Any) -> None:
        self._policy.load_state_dict(policy.state_dict())

    def decide(self, observations: Array, masks: Array, advice: Array) -> Decisions:
        with torch.no_grad():
            seen = torch.as_tensor(observations, device=self.device)
            outputs = [each.flatten().float() for each in self._policy(seen, action_masks=masks)]
        actions, values, log_probs = torch.stack(outputs).cpu().numpy()
        chosen = actions.astype(np.int64)
        kept = {"observations": observations, "masks": masks, "log_probs": log_probs}
        return Decisions(chosen, values, kept | {"chosen": chosen, "advice": advice})

    def evaluate(self, policy: Any, kept: dict[str, Array], rows: Array, actions: str) -> Outputs:
        seen, played, masks = (
            torch.from_numpy(kept[name][rows]) for name in ("observations", actions, "masks")
        )
        values, log_probs, entropies = policy.evaluate_actions(
            seen.to(self.device), played.to(self.device), masks
        )
        return Outputs(values.flatten(), log_probs, -log_probs if entropies is None else entropies)


class _Drawn(Struct):
    """One decision of the board network."""

    action: int = field(np.int64)
    inputs: int = field(np.int64)  # The address of its summary, then its rows and their actions.
    count: int = field(np.int32)  # Of those rows.
    chosen: int = field(np.int32)  # This and `advice` are places among them.
    advice: int = field(np.int32)
    log_prob: float = field(np.float32)
    value: float = field(np.float32)
    chances: Array = field(np.float32, MAX_SEATS)


class _Probabilities(Struct):
    values: Array = field(np.float64, MAX_CHOICES)


class BoardActor:
    """Runs the board network in compiled code, on any board, and encodes each decision only once.

    The inputs go into blocks of memory. A decision keeps its address there, and the block as its
    `owner`. A block that no decision needs is used again, as new memory is slow to touch.
    """

    def __init__(self, policy: BoardPolicy, game: Game, generator: Any) -> None:
        self._weights, self._generator = policy.export(), generator
        self._agent = Ppo(game, 0, weights=self._weights)
        self._sizes = [len(self._weights.record[name][0]) for name in ("trunk_1", "action_1")]
        self._free: list[Array] = []
        self._begin_block()

    def _begin_block(self) -> None:
        memory = self._free.pop() if self._free else np.empty(_BLOCK_BYTES, np.uint8)
        self._block, self._used = memory.view(), 0
        weakref.finalize(self._block, self._free.append, memory)

    def follow(self, policy: Any) -> None:
        self._weights.record[:] = policy.export().record

    def decide(self, observations: Array, masks: Array, advice: Array) -> Decisions:
        size, network, game = len(masks), self._agent.network, self._agent.game
        pairs = np.divmod(np.flatnonzero(masks), game.num_actions)
        given = np.ascontiguousarray(observations), *pairs, self._generator.random(size), advice
        drawn, owners, done = _Drawn.zeros(size), np.empty(size, object), 0
        while done < size:
            first = done
            done, self._used = _decide(network, *given, first, self._block, self._used, drawn)
            owners[first:done].fill(self._block)
            if done < size:
                self._begin_block()
        kept = {name: drawn[name] for name in ("inputs", "count", "chosen", "advice")}
        kept |= {"log_probs": drawn["log_prob"], "owner": owners}
        if self._weights.has_chances:
            kept["win_chances"] = drawn["chances"][:, : game.num_players]
        return Decisions(drawn["action"].copy(), drawn["value"].copy(), kept)

    def evaluate(self, policy: Any, kept: dict[str, Array], rows: Array, actions: str) -> Outputs:
        counts, device = kept["count"][rows], policy.device
        listed = np.empty(counts.sum(), np.int16)
        summaries, action_rows = map(_padded_room, (len(rows), len(listed)), self._sizes)
        _gather(kept["inputs"][rows], counts, summaries.numpy(), action_rows.numpy(), listed)
        return policy.evaluate_encoded(
            summaries.to(device),
            action_rows.to(device),
            Legal.of(counts, listed, device),
            torch.from_numpy(kept[actions][rows]).to(device, torch.int64),
        )


def _padded_room(count: int, width: int) -> torch.Tensor:
    """Room for `count` rows, and then blank ones up to a round number.

    In bfloat16, torch compiles and keeps a routine for every shape that it meets.
    """
    step = 2 ** max(count.bit_length() - 5, 0)
    room = torch.empty(-(-count // step) * step, width)
    room[count:] = 0
    return room


@inline
def _draw(probabilities: Array, count: int, uniform: float) -> int:
    chosen, left = 0, uniform
    for index in range(count):
        if left >= 0 and probabilities[index] > 0:
            chosen = index
        left -= probabilities[index]
    return chosen


@entry
def _decide(
    networks: Array,
    observations: Array,
    games: Array,
    actions: Array,
    uniforms: Array,
    advice: Array,
    first: int,
    block: Array,
    used: int,
    drawn: Array,
) -> tuple[int, int]:
    """Decide the games from `first` on, while `block` has room after its `used` bytes.

    Return the next game to decide, and the bytes that are then used.
    """
    network, legal, encoded, logits = (
        networks[0],
        scratch(Choices),
        scratch(Encoded),
        scratch(Logits),
    )
    probabilities, pair = scratch(_Probabilities).values, 0
    summary_bytes, row_bytes = 4 * network.sizes[0], 4 * network.row_size
    while games[pair] < first:
        pair += 1
    for game in range(first, len(drawn)):
        next_choices(games, actions, game, pair, legal)
        if used + summary_bytes + legal.count * (row_bytes + 2) > len(block):
            return game, used
        pair, out = pair + legal.count, drawn[game]
        call_at(network.encode, (network.geometry, observations[game], legal, encoded))
        out.value = forward(network, encoded.summary, encoded.rows, legal, logits)
        for seat in range(MAX_SEATS if network.chances else 0):
            out.chances[seat] = logits.chances[seat]
        write_probabilities(logits, legal.count, probabilities)
        chosen = _draw(probabilities, legal.count, uniforms[game])
        out.action, out.inputs = legal.actions[chosen], block[used:].ctypes.data

        copy_bytes(out.inputs, address_of(encoded), summary_bytes)
        end, total = out.inputs + summary_bytes, 0.0
        for index in range(legal.count):
            is_advised = legal.actions[index] == advice[game]
            if index == chosen or is_advised or probabilities[index] >= _NEGLIGIBLE:
                out.chosen += (index == chosen) * out.count
                out.advice += is_advised * out.count
                copy_bytes(end, encoded.rows[index].ctypes.data, row_bytes)
                legal.actions[out.count] = legal.actions[index]
                end, total, out.count = end + row_bytes, total + probabilities[index], out.count + 1
        copy_bytes(end, legal.actions.ctypes.data, 2 * out.count)
        out.log_prob = np.log(probabilities[chosen] / total)
        used += end + 2 * out.count - out.inputs
    return len(drawn), used


@entry
def _gather(addresses: Array, counts: Array, summaries: Array, rows: Array, actions: Array) -> None:
    first, summary_bytes = 0, summaries[0].nbytes
    for sample, count in enumerate(counts):
        start, row_bytes = addresses[sample], count * rows[0].nbytes
        copy_bytes(summaries[sample].ctypes.data, start, summary_bytes)
        copy_bytes(rows[first].ctypes.data, start + summary_bytes, row_bytes)
        copy_bytes(actions[first:].ctypes.data, start + summary_bytes + row_bytes, 2 * count)
        first += count
