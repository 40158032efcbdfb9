"""`ppo`: a trained board network, playing its policy with no search."""

import importlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from pharaoh_agents.learned.encoding import Encoder
from pharaoh_agents.learned.network import Logits, Network, best_index, evaluate
from pharaoh_agents.learned.weights import SHIPPED, TrainedWeights
from pharaoh_gym import ArgumentError, Game, View, checks
from pharaoh_gym.agent import CompiledAgent
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import Choices, Header, allow
from pharaoh_gym.native import chance
from pharaoh_gym.native.kernels import entry, kernel, kernel_address
from pharaoh_gym.native.structs import Array, field, scratch, struct_at


def encoder_for(game: Game) -> Encoder:
    if game.name not in ("cheops", "faraon"):
        raise ArgumentError(
            f"The board network has no encoder for {game.name}. Use the MLP policy."
        )
    return importlib.import_module(f"{__package__}.{game.name}_encoder").build_encoder(game)


class NetworkAgent(CompiledAgent):
    """The base of the agents that play trained weights."""

    class Parameters(checks.Schema):
        weights: Any = None
        """A file that training wrote, or `TrainedWeights`. By default, the shipped ones."""

    def __init__(self, game: Game, seed: int | None = None, **parameters: Any) -> None:
        super().__init__(game, seed, **parameters)
        source = self.parameters.weights or SHIPPED / f"{game.name}.safetensors"
        if not isinstance(source, TrainedWeights):
            source = TrainedWeights.load(str(source))
        self.weights = source
        self.weights.check_fit(game)
        self._network: tuple[Array, Encoder] | None = None

    @property
    def network(self) -> Array:
        """An array of one `Network`, which lives as long as this agent."""
        if self._network is None:
            networks, encoder, engine = Network.zeros(), encoder_for(self.game), self.game.engine
            for name in ("observe", "tables", "observation_size"):
                networks[name] = engine[name]
            networks["weights"] = self.weights.record.ctypes.data
            networks["encode"] = kernel_address(encoder.kernel)
            networks["geometry"] = encoder.geometry.ctypes.data
            networks["tokens"][0, : self.game.num_actions] = encoder.tokens
            self._network = networks, encoder
        return self._network[0]

    def preferences(self, view: View) -> tuple[NDArray[np.float64], float]:
        """The policy's probability of every action, and the value, for the seat to move."""
        self.check_turn(view)
        actions, logits = np.array(view.legal_actions()), Logits.zeros()
        value = _evaluate_one(self.network, np.array([view.fields]), actions, logits)
        scores = logits["values"][0, : len(actions)].astype(np.float64)
        probabilities = np.zeros(self.game.num_actions)
        probabilities[actions] = np.exp(scores - scores.max())
        return probabilities / probabilities.sum(), min(max(value, -1.0), 1.0)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_network": None}


@entry
def _evaluate_one(networks: Array, records: Array, actions: Array, logits: Array) -> float:
    game, legal = struct_at(Header, records.ctypes.data), scratch(Choices)
    legal.count = 0
    for action in actions:
        allow(legal, action)
    return evaluate(networks[0], game, game.to_move, legal, logits[0])


class _PpoMind(Memory):
    temperature: float = field(np.float64)


@kernel
def _choose(game: Header, tables: int, legal: Choices, mind: _PpoMind) -> int:
    logits = scratch(Logits)
    evaluate(struct_at(Network, mind.data), game, game.to_move, legal, logits)
    if mind.temperature > 0:  # The best of logits with Gumbel noise is a draw from their softmax.
        for index in range(legal.count):
            noise = -math.log(-math.log(chance.uniform(mind.stream)))
            logits.values[index] += mind.temperature * noise
    return legal.actions[best_index(logits, legal.count)]


class Ppo(NetworkAgent):
    """Plays the network's likeliest action, or draws from its policy at a `temperature` of 1."""

    policy = staticmethod(_choose)

    class Parameters(NetworkAgent.Parameters):
        temperature: float = Field(default=0.0, ge=0, allow_inf_nan=False)

    def new_memory(self) -> Array:
        mind = _PpoMind.zeros()
        mind["data"], mind["temperature"] = self.network.ctypes.data, self.parameters.temperature
        return mind
