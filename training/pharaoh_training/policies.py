"""MaskablePPO policies that score only the legal actions, which are a few in a thousand."""

from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn
from torch.nn import functional

from pharaoh_agents.networks.encoding import FEATURES, SUMMARY, TOKENS
from pharaoh_agents.networks.network import HIDDEN, STATE, TRUNK
from pharaoh_agents.networks.ppo import encoder_for
from pharaoh_agents.networks.weights import TrainedWeights, fit_of
from pharaoh_gym import ArgumentError, Game

_IMPOSSIBLE = -1e8


class Legal(NamedTuple):
    """The legal actions of many games, as one list in order."""

    games: Tensor
    actions: Tensor
    places: Tensor
    """Where each stands among its own game's."""


def has_bfloat16(device: torch.device) -> bool:
    """Whether it has instructions for it. Without them, torch's stand-in is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    has: Any = getattr(torch.cpu, "get_capabilities", dict)()  # An older torch cannot say.
    return device.type == "cpu" and any(map(has.get, ("avx512_bf16", "amx_bf16")))


class LegalActionPolicy(MaskableActorCriticPolicy):
    """The base of both. With `bfloat16`, the layers run at half precision if the device has it."""

    def __init__(self, *args: Any, bfloat16: bool = False, **settings: Any) -> None:
        self.uses_bfloat16 = bfloat16
        if settings.get("optimizer_class", torch.optim.Adam) is torch.optim.Adam:
            settings["optimizer_kwargs"] = settings.get("optimizer_kwargs") or {
                "eps": 1e-5,
                "fused": True,
            }
        super().__init__(*args, **settings)

    def score(self, observations: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        """A logit for each legal action, and each game's value as a column."""
        raise NotImplementedError

    def _precision(self) -> torch.autocast:
        is_half = self.uses_bfloat16 and has_bfloat16(self.device)
        return torch.autocast(self.device.type, torch.bfloat16, is_half)

    def _judge(self, observations: Any, masks: Any) -> tuple[Legal, Tensor, Tensor]:
        """The legal actions, their log-probabilities in a row a game, and the values."""
        legal = self._list_legal(len(observations), masks)
        with self._precision():
            logits, values = self.score(observations, legal)
        shape = len(observations), int(legal.places.max()) + 1
        table = torch.full(shape, _IMPOSSIBLE, device=self.device)
        table = table.index_put((legal.games, legal.places), logits.float())
        return legal, table.log_softmax(dim=1), values.float()

    def _list_legal(self, count: int, masks: Any) -> Legal:
        width = int(self.action_space.n)  # type: ignore[attr-defined]
        if masks is None:
            masks = np.ones((count, width), np.bool_)
        flags = np.asarray(masks.cpu() if isinstance(masks, Tensor) else masks, np.bool_)
        if flags.size != count * width:
            raise ArgumentError(f"Masks must have shape {(count, width)}, not {flags.shape}.")
        games, actions = np.divmod(np.flatnonzero(flags), width)
        counts = np.bincount(games, minlength=count)
        if not counts.all():
            raise ArgumentError(f"The mask of game {counts.argmin()} allows no action.")
        places = np.arange(len(games)) - (counts.cumsum() - counts)[games]
        return Legal(*(torch.from_numpy(each).to(self.device) for each in (games, actions, places)))

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self._judge(obs, action_masks)
        # The best of log-probabilities with Gumbel noise is a draw from them.
        noise = 0 if deterministic else -(-torch.rand_like(log_probs).log()).log()
        places = (log_probs + noise).argmax(dim=1)
        actions = legal.actions[legal.places == places[legal.games]]
        return actions, values, log_probs.gather(1, places[:, None])[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self._judge(obs, action_masks)
        places = legal.places[legal.actions == actions[legal.games]]
        if len(places) != len(obs):
            raise ArgumentError("An action to evaluate is not in its mask.")
        entropy = -(log_probs.exp() * log_probs).sum(dim=1)
        return values, log_probs.gather(1, places[:, None])[:, 0], entropy

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        legal, log_probs, _ = self._judge(obs, action_masks)
        logits = log_probs.new_full((len(obs), int(self.action_space.n)), _IMPOSSIBLE)  # type: ignore[attr-defined]
        logits[legal.games, legal.actions] = log_probs[legal.games, legal.places]
        return self.action_dist.proba_distribution(logits)

    def predict_values(self, obs: Any) -> Tensor:
        nothing = torch.zeros(0, dtype=torch.int64, device=self.device)
        with self._precision():
            return self.score(obs, Legal(nothing, nothing, nothing))[1].float()

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Tensor:
        return self(observation, deterministic, action_masks)[0]

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"bfloat16": self.uses_bfloat16}


class MlpPolicy(LegalActionPolicy):
    """sb3-contrib's `MlpPolicy`: the same layers and outputs, with less work."""

    def score(self, observations: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        features = self.extract_features(observations)
        for_actor, for_critic = (features, features) if isinstance(features, Tensor) else features
        latent = self.mlp_extractor.forward_actor(for_actor).index_select(0, legal.games)
        head: Any = self.action_net
        logits = (latent * head.weight.index_select(0, legal.actions)).sum(dim=1)
        values = self.value_net(self.mlp_extractor.forward_critic(for_critic))
        return logits + head.bias.index_select(0, legal.actions), values


class BoardPolicy(LegalActionPolicy):
    """The network of `pharaoh_agents.networks.network`. Give `policy_kwargs={"game": game}`."""

    action_tokens: Tensor

    def __init__(self, *args: Any, game: Game, **settings: Any) -> None:
        self.game = game
        self._encoder = encoder_for(game)
        super().__init__(*args, **settings)

    def _build(self, lr_schedule: Any) -> None:
        self.layers = nn.ModuleDict(
            {
                "trunk_1": nn.Linear(SUMMARY, TRUNK),
                "trunk_2": nn.Linear(TRUNK, STATE),
                "context": nn.Linear(STATE, HIDDEN),
                "action_1": nn.Linear(FEATURES, HIDDEN, bias=False),
                "action_2": nn.Linear(HIDDEN, HIDDEN),
                "logit": nn.Linear(HIDDEN, 1, bias=False),
                "value": nn.Linear(STATE, 1),
            }
        )
        for name, layer in self.layers.items():
            self.init_weights(layer, gain={"logit": 0.1, "value": 0.1}.get(name, 1.0))
        self.tokens = nn.Parameter(0.1 * torch.randn(TOKENS, HIDDEN))
        self.register_buffer("action_tokens", torch.tensor(self._encoder.tokens), persistent=False)
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def score(self, observations: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        arrays = (each.cpu().numpy() for each in (observations.byte(), legal.games, legal.actions))
        summaries, rows = (
            torch.from_numpy(a).to(self.device) for a in self._encoder.encode(*arrays)
        )
        layers = self.layers
        state = layers["trunk_2"](layers["trunk_1"](summaries).relu_()).relu_()
        tokens = functional.embedding(self.action_tokens, self.tokens).sum(dim=1)
        hidden = layers["action_1"](rows).float()
        hidden += layers["context"](state).float().index_select(0, legal.games)
        hidden += tokens.index_select(0, legal.actions)
        last = layers["action_2"](hidden.relu_()).relu_()
        with torch.autocast(self.device.type, enabled=False):  # Half precision is too coarse here.
            return layers["logit"](last.float())[:, 0], layers["value"](state.float())

    def export(self, **about: Any) -> TrainedWeights:
        """The weights for the `ppo` agent, which plays them without torch."""
        tensors = {name: tensor.cpu().numpy() for name, tensor in self._by_file_name().items()}
        return TrainedWeights.from_tensors(tensors, fit_of(self.game), about)

    def adopt(self, weights: TrainedWeights) -> None:
        """Take exported weights, such as a shipped agent's, to train on from them."""
        weights.check_fit(self.game)
        for name, tensor in self._by_file_name().items():
            tensor.copy_(torch.tensor(weights.record[name][0]))

    def _by_file_name(self) -> dict[str, Tensor]:
        """Views of the parameters, named and turned as in a weights file."""
        return {"tokens": self.tokens.detach()} | {
            key.removesuffix(".weight").replace(".", "_"): tensor.t()
            for key, tensor in self.layers.state_dict().items()
        }

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"game": self.game}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_encoder": None}  # It holds addresses.

    def __setstate__(self, stored: dict[str, Any]) -> None:
        super().__setstate__(stored | {"_encoder": encoder_for(stored["game"])})  # type: ignore[no-untyped-call]
