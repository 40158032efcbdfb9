"""The actor for the board network, which plays and learns in compiled code."""

import math
import weakref
from typing import Any

import numpy as np
import torch

from pharaoh_agents.networks import Encoded, encoder_for
from pharaoh_agents.networks.encoding import run_encoder
from pharaoh_gym import Game
from pharaoh_gym.engine import MAX_CHOICES, MAX_SEATS, Choices, allow
from pharaoh_gym.native import bits, simd, streaming
from pharaoh_gym.native.bits import WORD
from pharaoh_gym.native.kernels import entry, inline, kernel, kernel_address
from pharaoh_gym.native.streaming import Draft, fetch
from pharaoh_gym.native.structs import Array, Struct, array_at, copy_bytes, field, scratch
from pharaoh_training import passes
from pharaoh_training.actors import Decisions, Gradient, gradient_by_torch
from pharaoh_training.loss import Loss, Outputs, Target, add_loss, log_softmax
from pharaoh_training.passes import Heads, Pass
from pharaoh_training.policies import BoardPolicy, Legal, parameters_by_file_name
from pharaoh_training.tiles import SIDE
from pharaoh_training.workspace import Workspace

_BLOCK_BYTES = 2**22
"""Far more than the inputs of one pass."""
_NEGLIGIBLE = math.log(0.005)
"""An action less likely than this, and not played, has next to no gradient. Many are, so the
update saves work by leaving them out."""
_NUMBER = 4
"""The bytes of a stored input or action."""
_MOST_STORED = Encoded.dtype.itemsize + _NUMBER * (MAX_CHOICES + SIDE)
"""The room that one decision's inputs and actions need while they are put together."""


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


class _Actions(Struct):
    values: Array = field(np.int32, MAX_CHOICES)


class BoardActor:
    """It plays any board, and encodes each decision only once.

    The inputs go into blocks of memory. A decision keeps its address there, and the block as its
    `owner`. A block that no decision needs is used again, as new memory is slow to touch.
    """

    def __init__(self, policy: BoardPolicy, game: Game, generator: Any) -> None:
        policy.export().check_fit(game)
        self._game, self._generator, self._has_chances = game, generator, policy.shape.has_chances
        self._encoder = encoder = encoder_for(game, policy.shape.encoder)
        self._encoding = kernel_address(encoder.kernel), encoder.geometry.ctypes.data
        self._memos = np.zeros((0, encoder.memo_size), np.uint8)  # One for each game.
        self._playing = Workspace(parameters_by_file_name(policy), encoder.tokens)
        self._learning: list[Workspace] = []  # Those that no thread is using.
        self._free: list[Array] = []
        self._draft = streaming.new_draft(_MOST_STORED)
        self._begin_block()
        self.follow(policy)

    def _begin_block(self) -> None:
        memory = self._free.pop() if self._free else np.empty(_BLOCK_BYTES, np.uint8)
        self._block, self._used = memory.view(), 0
        weakref.finalize(self._block, self._free.append, memory)

    def follow(self, policy: Any) -> None:
        self._playing.load(parameters_by_file_name(policy))

    def decide(self, observations: Array, masks: Array, advice: Array) -> Decisions:
        size, network = len(masks), (*self._encoding, *self._playing.arrays)
        if size > len(self._memos):
            self._memos = np.zeros((size, self._encoder.memo_size), np.uint8)
        seen, allowed = map(np.ascontiguousarray, (observations, masks.view(np.uint8)))
        given = self._memos, seen, allowed, self._generator.random(size), advice
        drawn, owners, done = _Drawn.zeros(size), np.empty(size, object), 0
        while done < size:
            first, room = done, self._block[self._used :]
            done, used = _decide(
                *network, *given, self._game.num_players, first, self._draft, room, drawn
            )
            owners[first:done].fill(self._block)
            self._used += used
            if done < size:
                self._begin_block()
        kept = {name: drawn[name] for name in ("inputs", "count", "chosen", "advice")}
        kept |= {"log_probs": drawn["log_prob"], "owner": owners}
        if self._has_chances:
            kept["win_chances"] = drawn["chances"][:, : self._game.num_players]
        return Decisions(drawn["action"].copy(), drawn["value"].copy(), kept)

    def gradient(
        self, policy: Any, kept: dict[str, Array], rows: Array, targets: Array, losses: Array
    ) -> Gradient:
        places = kept["advice" if losses["imitates"] else "chosen"][rows]
        decisions = kept["inputs"][rows], kept["count"][rows], places
        if policy.device.type != "cpu":
            return gradient_by_torch(policy, self._evaluate(policy, *decisions), targets, losses)
        parameters = parameters_by_file_name(policy)
        try:
            workspace = self._learning.pop()
        except IndexError:
            workspace = Workspace(parameters, self._encoder.tokens)
        workspace.load(parameters, to_learn=True)
        _learn(*workspace.arrays, *decisions, targets, losses)
        found = workspace.gradient()
        self._learning.append(workspace)
        return Gradient(list(parameters.values()), torch.from_numpy(found))

    def _evaluate(self, policy: Any, inputs: Array, counts: Array, places: Array) -> Any:
        listed, device = np.empty(counts.sum(), np.int32), policy.device
        summaries, rows = map(torch.empty, (len(counts), len(listed)), self._playing.input_sizes)
        _gather(inputs, counts, summaries.numpy(), rows.numpy(), listed)
        return policy.evaluate_encoded(
            summaries.to(device),
            rows.to(device),
            Legal.of(counts, listed, device),
            torch.from_numpy(places).to(device, torch.int64),
        )


@inline
def _stored_bytes(work: Pass, decisions: int, rows: int) -> int:
    return _NUMBER * (decisions * work.summary_size + rows * (work.row_size + 1))


@inline
def _list_legal(mask: Array, legal: Choices) -> None:
    legal.count, whole = 0, len(mask) - len(mask) % WORD
    for first in range(0, whole, WORD):
        allowed = simd.equal(simd.load(mask, WORD, first), 1)
        while allowed:
            action, allowed = bits.pop_lowest(allowed)
            allow(legal, first + action)
    for action in range(whole, len(mask)):
        if mask[action]:
            allow(legal, action)


@inline
def _draw(log_probs: Array, uniform: float) -> int:
    """If rounding leaves some of `uniform` over, it is the likeliest."""
    likeliest = 0
    for index, log_prob in enumerate(log_probs):
        uniform -= math.exp(log_prob)
        if uniform < 0:
            return index
        likeliest = index if log_prob > log_probs[likeliest] else likeliest
    return likeliest


@kernel
def _choose(
    work: Pass,
    layers: Array,
    first: int,
    last: int,
    uniform: float,
    advice: int,
    out: _Drawn,
    draft: Draft,
) -> None:
    """Draw one of a decision's rows, and stream its inputs, which only the update will read."""
    log_probs, actions, left_out = work.logits[first:last], scratch(_Actions).values, 0.0
    log_softmax(log_probs)
    chosen = _draw(log_probs, uniform)
    out.inputs, start = draft.at, streaming.room(draft)
    end = passes.copy_summary(work, layers, work.owners[first], start)
    for index, action in enumerate(work.actions[first:last]):
        if index == chosen or action == advice or log_probs[index] >= _NEGLIGIBLE:
            out.chosen += (index == chosen) * out.count
            out.advice += (action == advice) * out.count
            end, actions[out.count] = passes.copy_row(work, layers, first + index, end), action
            out.count += 1
        else:
            left_out += math.exp(log_probs[index])
    out.action = work.actions[first + chosen]
    out.log_prob = log_probs[chosen] - math.log1p(-left_out)
    copy_bytes(end, actions.ctypes.data, _NUMBER * out.count)
    streaming.stream(draft, end + _NUMBER * out.count - start)


@inline
def _end_of(work: Pass, first: int) -> int:
    """Where the rows of a decision end that begin at `first`."""
    last = first + 1
    while last < work.rows and work.owners[last] == work.owners[first]:
        last += 1
    return last


@entry
def _decide(
    encode: int,
    geometry: int,
    works: Array,
    layers: Array,
    tokens: Array,
    memos: Array,
    observations: Array,
    masks: Array,
    uniforms: Array,
    advice: Array,
    players: int,
    done: int,
    drafts: Array,
    room: Array,
    drawn: Array,
) -> tuple[int, int]:
    """Decide the games after the first `done`, while there is `room` for their inputs.

    Return how many are then done, and the bytes that they took.
    """
    work, legal, encoded = works[0], scratch(Choices), scratch(Encoded)
    draft, start = drafts[0], int(np.int64(room.ctypes.data))
    streaming.begin(draft, start)
    limit = start + len(room) - _stored_bytes(work, SIDE, passes.MOST_ROWS) - _NUMBER * SIDE
    while done < len(drawn) and draft.at <= limit:
        passes.begin(work)
        for game in range(done, len(drawn)):
            _list_legal(masks[game], legal)
            if not passes.has_room(work, legal.count):
                break
            for each in (memos, observations, masks):
                fetch(each[game].ctypes.data + each.shape[1], each.shape[1])  # The next game's.
            memo = memos[game].ctypes.data if memos.size else 0
            run_encoder(encode, geometry, memo, observations[game], legal, encoded)
            passes.add_decision(work, layers, encoded.summary.ctypes.data)
            for index in range(legal.count):
                row = encoded.rows[index].ctypes.data
                passes.add_action(work, layers, legal.actions[index], row)
        passes.forward(work, layers, tokens)
        first = 0
        for decision in range(work.decisions):
            out, heads, last = drawn[done], passes.heads_of(layers, decision), _end_of(work, first)
            out.value = heads.value
            log_softmax(heads.chance_logits[:players])
            for seat in range(players):
                out.chances[seat] = math.exp(heads.chance_logits[seat])
            _choose(work, layers, first, last, uniforms[done], advice[done], out, draft)
            done, first = done + 1, last
    streaming.finish(draft)
    return done, draft.at - start


@kernel
def _find_slopes(loss: Loss, target: Target, place: int, heads: Heads, logits: Array) -> None:
    """Replace one decision's `heads` and `logits` with the loss's slopes in them."""
    outputs, entropy = scratch(Outputs), 0.0
    log_softmax(logits)
    for log_prob in logits:
        entropy -= math.exp(log_prob) * log_prob
    outputs.value, outputs.log_prob, outputs.entropy = heads.value, logits[place], entropy
    for seat in range(MAX_SEATS):
        outputs.chance_logits[seat] = heads.chance_logits[seat]
    add_loss(loss, target, outputs)
    heads.value = outputs.value
    for seat in range(MAX_SEATS):
        heads.chance_logits[seat] = outputs.chance_logits[seat]
    for index, log_prob in enumerate(logits):
        shared = outputs.log_prob + outputs.entropy * (log_prob + entropy)
        logits[index] = (index == place) * outputs.log_prob - math.exp(log_prob) * shared


@entry
def _learn(
    works: Array,
    layers: Array,
    tokens: Array,
    inputs: Array,
    counts: Array,
    places: Array,
    targets: Array,
    losses: Array,
) -> None:
    work, done = works[0], 0
    while done < len(inputs):
        passes.begin(work)
        for sample in range(done, len(inputs)):
            if not passes.has_room(work, counts[sample]):
                break
            if sample + 1 < len(inputs):
                fetch(inputs[sample + 1], _stored_bytes(work, 1, counts[sample + 1]))
            passes.add_decision(work, layers, inputs[sample])
            rows, row_bytes = inputs[sample] + _NUMBER * work.summary_size, _NUMBER * work.row_size
            actions = array_at(np.int32, rows + counts[sample] * row_bytes, counts[sample])
            for index, action in enumerate(actions):
                passes.add_action(work, layers, action, rows + index * row_bytes)
        passes.forward(work, layers, tokens)
        first = 0
        for decision in range(work.decisions):
            heads, last = passes.heads_of(layers, decision), first + counts[done]
            _find_slopes(losses[0], targets[done], places[done], heads, work.logits[first:last])
            done, first = done + 1, last
        passes.backward(work, layers, tokens)


@entry
def _gather(addresses: Array, counts: Array, summaries: Array, rows: Array, actions: Array) -> None:
    first, summary_bytes = 0, summaries[0].nbytes
    for sample, count in enumerate(counts):
        start, row_bytes = addresses[sample], count * rows[0].nbytes
        copy_bytes(summaries[sample].ctypes.data, start, summary_bytes)
        copy_bytes(rows[first].ctypes.data, start + summary_bytes, row_bytes)
        copy_bytes(actions[first:].ctypes.data, start + summary_bytes + row_bytes, _NUMBER * count)
        first += count
