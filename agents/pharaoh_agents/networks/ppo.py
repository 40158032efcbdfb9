"""`ppo`: a trained board network, playing its policy with no search."""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from pharaoh_agents.networks.encoding import Encoder
from pharaoh_agents.networks.judging import judge_all, outlook_all
from pharaoh_agents.networks.network import Logits, Network, best_index, build_network, evaluate
from pharaoh_agents.networks.weights import SHIPPED, TrainedWeights
from pharaoh_gym import ArgumentError, Batch, Game, View, checks
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import MAX_CHOICES, Choices, Header
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, field, scratch, struct_at

_LEAST_UNIFORM = 2.0**-54
"""Stands for a draw of exactly 0, which has no logarithm."""


class Judgement(NamedTuple):
    """A network's output for many decisions, with the legal actions as one list."""

    games: NDArray[np.int64]
    """The row of each legal action."""
    actions: NDArray[np.int64]
    summaries: NDArray[np.float32]
    """With `rows`, what the encoder gave the network."""
    rows: NDArray[np.float32]
    probabilities: NDArray[np.float64]
    """Of each legal action, within its row."""
    values: NDArray[np.float64]
    """Of each row, as learned: shaping can put one past -1 or 1."""


class NetworkAgent(CompiledAgent):
    """The base of the agents that play trained weights.

    Raises:
        FormatError: If the weights cannot be read, or are for another game or board.
    """

    shipped: ClassVar[str] = "{game}.safetensors"
    """The file of the default weights."""

    class Parameters(checks.Schema):
        """What every network agent takes."""

        weights: Any = None
        """A file that training wrote, or `TrainedWeights`. By default, the shipped ones."""

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        self._network: tuple[Array, Encoder] | None = None
        self.weights = self.parameters.weights or SHIPPED / self.shipped.format(game=game.name)

    @property
    def weights(self) -> TrainedWeights:
        """What it plays. Until its first use, other weights or their file may be assigned."""
        return vars(self)["weights"]

    @weights.setter
    def weights(self, source: Any) -> None:
        if getattr(self, "_network", None):
            raise ArgumentError(
                "This agent's weights are in use. Make another agent, or overwrite their values: "
                "agent.weights.record[:] = other.record."
            )
        weights = source if isinstance(source, TrainedWeights) else TrainedWeights.load(str(source))
        weights.check_fit(self.game)
        vars(self)["weights"] = weights

    @property
    def network(self) -> Array:
        """An array of one `Network`, which lives as long as this agent."""
        return self._built()[0]

    def _built(self) -> tuple[Array, Encoder]:
        if self._network is None:
            weights, encoder = self.weights, self.weights.check_fit(self.game)
            built = build_network(self.game, encoder, weights.record, weights.widths), encoder
            self._network = self._network or built  # Another thread's may be in use by now.
        return self._network

    def preferences(self, view: View) -> tuple[NDArray[np.float64], float]:
        """The network's policy and value, before any search.

        Args:
            view: The view of the seat to move.

        Returns:
            The probability of every action, and the reward that the seat can expect, from -1 to 1.

        Raises:
            ArgumentError: If the view is of another game, or its seat is not to move.
        """
        self.check_turn(view)
        probabilities, values = self.preferences_batch(view.observation[None], view.mask[None])
        return probabilities[0], float(values[0])

    def preferences_batch(
        self, observations: ArrayLike, masks: ArrayLike
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """As `preferences`, for many decisions.

        Args:
            observations: A row for each, such as a batch's `observations`.
            masks: Their legal actions, such as a batch's `masks`.

        Returns:
            Probabilities of shape (rows, actions), and a value for each row.

        Raises:
            ArgumentError: If the arrays are not of this game's shapes, or are normalised.
        """
        judged = self.judge(observations, masks)
        probabilities = np.zeros((len(judged.values), self.game.num_actions))
        probabilities[judged.games, judged.actions] = judged.probabilities
        return probabilities, judged.values.clip(-1, 1)

    def judge(self, observations: ArrayLike, masks: ArrayLike) -> Judgement:
        """As `preferences_batch`, but for the legal actions alone, which is faster.

        Args:
            observations: A row for each decision.
            masks: Their legal actions.

        Returns:
            The network's inputs and outputs.
        """
        networks, encoder = self._built()
        seen, flags = encoder.checked(observations), np.asarray(masks, np.bool_)
        if flags.shape != (shape := (len(seen), self.game.num_actions)):
            raise ArgumentError(f"Masks must have shape {shape}, not {flags.shape}.")
        games, actions = np.divmod(np.flatnonzero(flags), self.game.num_actions)
        if (games[MAX_CHOICES:] == games[:-MAX_CHOICES]).any():
            raise ArgumentError(
                f"A mask allows more than {MAX_CHOICES} actions, which no game's does."
            )
        inputs = encoder.encode(seen, games, actions)
        judged = Judgement(games, actions, *inputs, np.empty(len(games)), np.empty(len(seen)))
        judge_all(networks, *judged)
        return judged

    def value(self, view: View) -> float:
        """Judge a position for a seat, whether or not it is to move.

        If the seat has no choice to make now, the network plays every seat until it has one, in
        16 worlds that fit the view. The same view always gets the same value.

        Args:
            view: The seat's view.

        Returns:
            The reward that it can expect, from -1 to 1.

        Raises:
            ArgumentError: If this is no view of the agent's game.
        """
        return float(self._outlook(self._view_state(view), view.seat)[0][0])

    def value_batch(self, batch: Batch, seats: ArrayLike) -> NDArray[np.float64]:
        """As `value`, for many games.

        Args:
            batch: The games.
            seats: One seat, or a seat for each game.

        Returns:
            A value for each game.

        Raises:
            ArgumentError: If the batch is of another game, or a seat is out of range.
        """
        return self._outlook(self._batch_states(batch), seats)[0]

    @property
    def has_chances(self) -> bool:
        """Whether its weights have the head that `chances` needs."""
        return self.weights.has_chances

    def chances(self, view: View) -> NDArray[np.float64]:
        """Estimate each seat's chance to win, from what one seat knows.

        The estimate is for a game in which this network plays every seat. It is free of shaping,
        and a shared win or a draw counts in equal parts. A seat that is not to move is treated as
        in `value`.

        Args:
            view: Any seat's view, at any moment.

        Returns:
            A chance for each seat, by its number. They sum to 1.

        Raises:
            ArgumentError: If this is no view of the agent's game, or the weights have no head for
                chances.
        """
        self._check_chances()
        return self._outlook(self._view_state(view), view.seat)[1][0]

    def chances_batch(self, batch: Batch, seats: ArrayLike) -> NDArray[np.float64]:
        """As `chances`, for many games.

        Args:
            batch: The games.
            seats: The seat whose view is judged: one, or one for each game.

        Returns:
            Chances of shape (games, players).

        Raises:
            ArgumentError: If the batch is of another game, a seat is out of range, or the weights
                have no head for chances.
        """
        self._check_chances()
        return self._outlook(self._batch_states(batch), seats)[1]

    def _check_chances(self) -> None:
        if not self.has_chances:
            raise ArgumentError(
                "These weights have no head for chances. Train with chance_coef, or fit one with "
                "`pharaoh-gym calibrate --fit`."
            )

    def _view_state(self, view: View) -> Array:
        if not isinstance(view, View):
            raise ArgumentError(f"Give state.view(seat), not {type(view).__name__}.")
        self.check_game(view.game)
        return np.array([view.fields])

    def _batch_states(self, batch: Batch) -> Array:
        if not isinstance(batch, Batch):
            raise ArgumentError(f"Give a Batch, not {type(batch).__name__}.")
        self.check_game(batch.game)
        return batch.states.copy()

    def _outlook(self, states: Array, seats: ArrayLike) -> tuple[Array, Array]:
        size, players = len(states), self.game.num_players
        viewers = checks.indices(seats, "seats", players, size)
        records, found = (
            states.view(np.uint8).reshape(size, -1),
            (np.empty(size), np.zeros((size, players))),
        )
        outlook_all(self.game.engine, self.network, records, viewers, *found)
        return found

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_network": None}


class _PpoMemory(Memory):
    temperature: float = field(np.float64)


@inline
def gumbel(stream: Array) -> float:
    """Noise such that the best of the logits with it added is a draw from their softmax."""
    return -math.log(-math.log(max(chance.uniform(stream), _LEAST_UNIFORM)))


@kernel
def _choose(game: Header, tables: int, legal: Choices, memory: _PpoMemory) -> int:
    logits = scratch(Logits)
    evaluate(struct_at(Network, memory.data), game, game.to_move, legal, logits)
    if memory.temperature > 0:
        for index in range(legal.count):
            logits.values[index] += memory.temperature * gumbel(memory.stream)
    return legal.actions[best_index(logits, legal.count)]


class Ppo(NetworkAgent):
    """`ppo-v1`: plays the network's likeliest action, or draws from it at a `temperature` of 1."""

    policy = staticmethod(_choose)

    class Parameters(NetworkAgent.Parameters):
        """The weights, and how much it strays from their likeliest action."""

        temperature: float = Field(default=0.0, ge=0, allow_inf_nan=False)

    def new_memory(self) -> Array:
        """The network's address, and the temperature."""
        memory = _PpoMemory.zeros()
        memory["data"], memory["temperature"] = self.network.ctypes.data, self._temperature()
        return memory

    def _temperature(self) -> float:
        return self.parameters.temperature


class PpoV2(Ppo):
    """`ppo-v2`: as `Ppo`, with the second shipped weights."""

    version = 2
    shipped = "{game}-v2.safetensors"

    class Parameters(NetworkAgent.Parameters):
        temperature: float | None = Field(default=None, ge=0, allow_inf_nan=False)
        """By default 0, or 0.2 for weights that learned by lookahead."""

    def _temperature(self) -> float:
        usual = self.weights.usual_temperature
        return usual if self.parameters.temperature is None else self.parameters.temperature


class PpoV3(PpoV2):
    """`ppo-v3`: as `PpoV2`, with the third shipped weights."""

    version = 3
    shipped = "{game}-v3.safetensors"


class Outsider(Ppo):
    """`outsider`: a network of a separate lineage, which never saw a scripted player's move."""

    shipped = "{game}-outsider.safetensors"
