"""Learning from a look one move ahead, in place of a teacher (fitted value iteration).

A move's logit learns the move's value, and depends on the move's row alone. So this suits games
whose encoder describes the position that each move leads to. With two players, the value is the
reward if the move ends the game, and else that of the best reply, as the network sees it now. With
more, the replies depend on who makes them, so the value is learned from games (Q(lambda)).
"""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from torch import Tensor
from torch.nn import functional

from pharaoh_agents.networks.encoding import encoder_for
from pharaoh_agents.networks.weights import LOGITS_PER_VALUE
from pharaoh_gym import ArgumentError, Batch, Game
from pharaoh_gym.data import Rollouts
from pharaoh_gym.native.structs import Array
from pharaoh_training.algorithm import LeaguePPO
from pharaoh_training.policies import BoardPolicy

_KEPT = 2**17
"""How many of the latest samples an update draws from."""
_REPLAYS = 8
"""How often a move is drawn, on average. A position's value, which matters less, is drawn once."""
_FRESH_SHARE = 0.2
_RANDOM_MOVES = 3
_NEAR_BEST = 0.25
_ROWS_AT_ONCE = 2048  # They stay in the cache.


class _Samples:
    """The latest inputs of one of the network's heads, each with its target."""

    def __init__(self, size: int, device: torch.device) -> None:
        self._rows, self._added = torch.empty((_KEPT, size + 1), device=device), 0

    def add(self, inputs: Array, targets: Array) -> None:
        rows = torch.from_numpy(np.column_stack([inputs, targets.astype(np.float32)]))
        self._rows[torch.arange(self._added, self._added + len(rows)) % _KEPT] = rows.to(self._rows)
        self._added += len(rows)

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        rows = self._rows[torch.randint(min(self._added, _KEPT), (count,))]
        return rows[:, :-1], rows[:, -1]

    def __bool__(self) -> bool:
        return self._added > 0


class _Valued(NamedTuple):
    """The legal moves of many positions, as one list, and what the network makes of them."""

    games: Array
    actions: Array
    rows: Array
    values: Array
    firsts: Array
    """For each position, the place of its first move."""
    best: Array


class _Explorer:
    """Positions of a duel. Each round, most give way to those after the most doubtful moves."""

    def __init__(self, game: Game, size: int, row_size: int, generator: Any) -> None:
        self._generator = generator
        # Fresh positions come from `_random`. The other two batches take turns.
        self._random, self.batch, self._spare = (
            game.new_batch(size, int(generator.integers(2**62, 2**63)), autoreset=number == 0)
            for number in range(3)
        )
        self._play_at_random(100)
        self._refill(np.arange(size))
        # The moves that led to the first positions of the batch, where their games go on.
        self._rows, self._goes_on = np.zeros((0, row_size), np.float32), np.zeros(0, bool)
        self._signs = np.zeros(0)

    def explore(self, model: "LookaheadPPO") -> None:
        """Add samples to the model's, and go on to other positions."""
        batch = self.batch
        games, actions, rows, values, firsts, best = model.value_moves(batch)
        # `gamma` is for one seat's decision, which is two moves.
        targets = self._signs * math.sqrt(model.gamma) * best[: len(self._rows)]
        model.moves.add(self._rows[self._goes_on], targets[self._goes_on])

        # Doubtful moves are those near the best whose value is not plainly a draw's or a result's.
        nearness = np.exp((values - best[games]) / _NEAR_BEST)
        weights = nearness * (0.05 + np.minimum(10 * abs(values), 1) * (1 - values**2))
        totals = np.add.reduceat(weights, firsts) * np.add.reduceat(nearness, firsts)
        # The shortest waits are a weighted draw. The root keeps any one position from taking over.
        waits = self._generator.exponential(size=len(rows)) * np.sqrt(totals)[games] / weights
        count = int(len(batch) * (1 - _FRESH_SHARE))
        chosen = np.argpartition(waits, count)[:count]
        self._advance(games[chosen], actions[chosen], rows[chosen], model.moves)

    def _advance(self, games: Array, actions: Array, rows: Array, moves: _Samples) -> None:
        self._spare, self.batch = self.batch, self._spare
        earlier, batch = self._spare, self.batch
        taken, seats = np.arange(len(games)), earlier.to_move[games]
        batch.copy_from(earlier, games, taken)
        is_taken = np.arange(len(batch)) < len(games)
        batch.step(np.pad(actions, (0, len(batch) - len(games))), is_taken)
        has_ended = batch.terminated[taken]  # A cut-off says nothing of a move's value.
        moves.add(rows[has_ended], batch.rewards[taken, seats][has_ended])
        self._rows, self._goes_on = rows, ~batch.is_over[taken]
        self._signs = np.where(batch.to_move[taken] == seats, 1, -1)
        self._refill(np.flatnonzero(batch.is_over | ~is_taken))

    def _refill(self, games: Array) -> None:
        self._play_at_random(_RANDOM_MOVES)
        sources = self._generator.permutation(len(self.batch))[: len(games)]
        self.batch.copy_from(self._random, sources, games)

    def _play_at_random(self, moves: int) -> None:
        for _ in range(moves):
            self._random.step(self._random.random_actions())


def _play_on(rollouts: Rollouts, model: "LookaheadPPO", generator: np.random.Generator) -> None:
    """Make a move in each game of three or more, drawn as the policy would draw it."""
    valued = model.value_moves(rollouts)
    noisy = LOGITS_PER_VALUE * valued.values + generator.gumbel(size=len(valued.values))
    chosen = np.lexsort((-noisy, valued.games))[valued.firsts]
    rollouts.step(valued.actions[chosen], valued.best, rows=valued.rows[chosen])


class LookaheadPPO(LeaguePPO):
    """Learns by lookahead during the steps of imitation.

    Its samples and its optimiser are in no checkpoint: a resumed run gathers them anew.
    """

    policy: BoardPolicy  # type: ignore[assignment]
    _explorers: tuple[_Explorer, ...] = ()
    _crowds: tuple[Rollouts, ...] = ()

    def _set_up_lookahead(self) -> None:
        if not isinstance(self.policy, BoardPolicy):
            raise ArgumentError("Lookahead needs the board policy.")
        self._encoder = encoder = encoder_for(self.policy.game, self.policy.shape.encoder)
        self._generator = np.random.default_rng([self.seed or 0, self.num_timesteps])
        layers = self.layers
        self.moves = _Samples(encoder.row_size, self.device)
        self.positions = _Samples(encoder.summary_size, self.device)
        for unused in (layers["context"].weight, self.policy.tokens):
            unused.detach().zero_()
        others = [each for each in self.policy.parameters() if each is not layers["logit"].weight]
        groups = [
            {"params": others, "scale": 1, "weight_decay": 0.02},
            {"params": [layers["logit"].weight], "scale": LOGITS_PER_VALUE, "weight_decay": 0},
        ]
        self._optimizer = torch.optim.AdamW(groups, fused=True)
        games = [group.new_rollouts() for group in self.league.groups]
        self._crowds = tuple(each for each in games if each.game.num_players > 2)
        self._explorers = tuple(
            _Explorer(each.game, len(each), encoder.row_size, self._generator)
            for each in games
            if each not in self._crowds
        )

    @property
    def layers(self) -> Any:
        return self.policy.layers

    def _score(self, rows: Tensor) -> Tensor:
        """The inverse tanh of each row's value."""
        layers = self.layers
        with self.policy.precision():
            hidden = functional.linear(rows, layers["action_1"].weight, layers["context"].bias)
            hidden = layers["action_2"](hidden.relu_()).relu_()
        return self.policy.head("logit", hidden)[:, 0] / LOGITS_PER_VALUE

    def value_moves(self, positions: Batch | Rollouts) -> _Valued:
        """Value every legal move, and keep the best as its position's target."""
        games, actions = np.divmod(np.flatnonzero(positions.masks), positions.game.num_actions)
        summaries, rows = self._encoder.encode(positions.observations, games, actions)
        with torch.no_grad():
            parts = torch.split(torch.from_numpy(rows).to(self.device), _ROWS_AT_ONCE)
            values = torch.cat(list(map(self._score, parts))).tanh_().cpu().numpy()
        firsts = np.searchsorted(games, np.arange(len(positions)))
        best = np.maximum.reduceat(values, firsts)
        self.positions.add(summaries, best)
        return _Valued(games, actions, rows, values, firsts, best)

    def collect_rollouts(
        self, env: Any, callback: BaseCallback, buffer: Any, n_steps: int, masks: bool = True
    ) -> bool:
        if not self.league.imitates_at(self.num_timesteps):
            return super().collect_rollouts(env, callback, buffer, n_steps, masks)
        if not (self._explorers or self._crowds):
            self._set_up_lookahead()
        self.is_imitating = True
        callback.on_rollout_start()
        self.league.prepare(self.policy, self.num_timesteps)
        for _ in range(self._rollout_length()):
            for explorer in self._explorers:
                explorer.explore(self)
            for rollouts in self._crowds:
                _play_on(rollouts, self, self._generator)
            self.num_timesteps += self.n_envs
            if not callback.on_step():
                return False
        for rollouts in self._crowds:
            played = rollouts.take(self.gamma, self.gae_lambda)
            self.moves.add(played.extras["rows"], played.returns)
        callback.on_rollout_end()
        return True

    def train(self) -> None:
        if not self.is_imitating:
            return super().train()
        for group in self._optimizer.param_groups:
            group["lr"] = group["scale"] * self.lr_schedule(self._current_progress_remaining)
        for number in range(_REPLAYS * -(-self.n_steps * self.n_envs // self.batch_size)):
            self._optimizer.zero_grad()
            if self.moves:
                rows, targets = self.moves.draw(self.batch_size)
                chances = (targets + 1) / 2
                loss = functional.binary_cross_entropy_with_logits(2 * self._score(rows), chances)
                loss.backward()  # type: ignore[no-untyped-call]
            if number % _REPLAYS == 0:
                summaries, targets = self.positions.draw(self.batch_size)
                values = self.policy.head("value", self.policy.trunk(summaries))
                loss = functional.mse_loss(values[:, 0], targets)
                loss.backward()  # type: ignore[no-untyped-call]
                self.logger.record_mean("train/value_loss", loss.item())
            self._optimizer.step()
        return None

    def _excluded_save_params(self) -> list[str]:
        own = "_explorers", "_crowds", "_encoder", "_generator", "_optimizer", "moves", "positions"
        return [*super()._excluded_save_params(), *own]
