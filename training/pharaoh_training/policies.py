"""MaskablePPO policies that score only the legal actions, which are a few in a thousand."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn
from torch.nn import functional

from pharaoh_agents.networks.encoding import TOKENS, encoder_for, parts_of
from pharaoh_agents.networks.network import HIDDEN, MAX_DEPTH, STATE, TRUNK
from pharaoh_agents.networks.weights import TrainedWeights, fit_of
from pharaoh_gym import ArgumentError, Game
from pharaoh_gym.engine import MAX_SEATS

_IMPOSSIBLE = -1e8


class Legal(NamedTuple):
    """The legal actions of many games, as one list in order."""

    games: Tensor
    actions: Tensor
    places: Tensor
    """Where each stands among its own game's."""

    @classmethod
    def of(cls, counts: Any, actions: Any, device: torch.device) -> "Legal":
        """From how many each game has, and the actions."""
        games = np.arange(len(counts)).repeat(counts)
        places = np.arange(len(games)) - (counts.cumsum() - counts)[games]
        return cls(*torch.from_numpy(np.stack([games, actions, places])).to(device))


def log_softmax_rows(legal: Legal, logits: Tensor, count: int) -> Tensor:
    """The legal actions' log-probabilities, in a padded row for each of `count` games."""
    table = torch.full((count, int(legal.places.max()) + 1), _IMPOSSIBLE, device=logits.device)
    return table.index_put((legal.games, legal.places), logits.float()).log_softmax(dim=1)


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
        """The layers' output, which a subclass defines.

        Args:
            observations: A row for each game.
            legal: The actions to score.

        Returns:
            A logit for each legal action, and each game's value as a column.
        """
        raise NotImplementedError

    def precision(self) -> torch.autocast:
        """The context in which the hidden layers run."""
        is_half = self.uses_bfloat16 and has_bfloat16(self.device)
        return torch.autocast(self.device.type, torch.bfloat16, is_half)

    def _judge(self, observations: Any, masks: Any) -> tuple[Legal, Tensor, Tensor]:
        """The legal actions, their log-probabilities in a row a game, and the values."""
        legal = self._list_legal(len(observations), masks)
        with self.precision():
            logits, values = self.score(observations, legal)
        return legal, log_softmax_rows(legal, logits, len(observations)), values.float()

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
        return Legal.of(counts, actions, self.device)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        legal, log_probs, values = self._judge(obs, action_masks)
        # The best of log-probabilities with Gumbel noise is a draw from them.
        noise = 0 if deterministic else -(-torch.rand_like(log_probs).clamp_(1e-10).log()).log()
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
        with self.precision():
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


class Shape(NamedTuple):
    """What fixes a board network's tensors."""

    encoder: int
    widths: list[int]
    action_width: int
    has_chances: bool = False


class BoardPolicy(LegalActionPolicy):
    """The board network of `pharaoh_agents.networks`, for training.

    Give its arguments as `policy_kwargs`. Weights that it adopts or loads bring their own encoder
    and widths.

    Args:
        *args: As SB3 gives them.
        game: The game, whose observations it takes unscaled.
        net_arch: The widths of the trunk's layers.
        action_width: The width of the two layers that score an action, a multiple of 64.
        encoder: The version of the game's encoder. By default, the one that the game names.
        chances: Whether it has a head for each seat's chance to win.
        **settings: As for any SB3 policy, and `bfloat16`.
    """

    action_tokens: Tensor

    def __init__(
        self,
        *args: Any,
        game: Game,
        net_arch: Sequence[int] = (TRUNK, STATE),
        action_width: int = HIDDEN,
        encoder: int | None = None,
        chances: bool = False,
        **settings: Any,
    ) -> None:
        self.game = game
        parts = parts_of(game.name)
        encoder = encoder or parts.default_encoder or len(parts.encoders)
        self.shape = Shape(encoder, [*net_arch], action_width, chances)
        super().__init__(*args, **settings)

    def _build(self, lr_schedule: Any) -> None:
        version, widths, hidden, has_chances = self.shape
        self._encoder = encoder = encoder_for(self.game, version)
        self._fit = fit_of(self.game, version)
        sizes = itertools.pairwise([encoder.summary_size, *widths])
        self.layers = nn.ModuleDict(
            {f"trunk_{number}": nn.Linear(*size) for number, size in enumerate(sizes, 1)}
            | {
                "context": nn.Linear(widths[-1], hidden),
                "action_1": nn.Linear(encoder.row_size, hidden, bias=False),
                "action_2": nn.Linear(hidden, hidden),
                "logit": nn.Linear(hidden, 1, bias=False),
                "value": nn.Linear(widths[-1], 1),
            }
            | ({"chances": nn.Linear(widths[-1], MAX_SEATS)} if has_chances else {})
        )
        for name, layer in self.layers.items():
            self.init_weights(layer, gain={"logit": 0.1, "value": 0.1, "chances": 0}.get(name, 1))
        self.tokens = nn.Parameter(0.1 * torch.randn(TOKENS if encoder.tokens.size else 0, hidden))
        self.register_buffer("action_tokens", torch.tensor(encoder.tokens), persistent=False)
        self.register_buffer("encoder_version", torch.tensor(version))
        self.export().check_fit(self.game)
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def _reshape(self, shape: Shape) -> None:
        if shape != self.shape:
            device, rate, self.shape = self.device, self.optimizer.param_groups[0]["lr"], shape
            self._build(lambda _remaining: rate)
            self.to(device)

    def score(self, observations: Tensor, legal: Legal) -> tuple[Tensor, Tensor]:
        arrays = (each.cpu().numpy() for each in (observations, legal.games, legal.actions))
        summaries, rows = map(torch.from_numpy, self._encoder.encode(*arrays))
        state = self.trunk(summaries.to(self.device))
        return self._logits(state, rows.to(self.device), legal), self.head("value", state)

    def trunk(self, summaries: Tensor) -> Tensor:
        """Run the trunk.

        Args:
            summaries: The encoder's summary of each position.

        Returns:
            The last hidden layer, which the heads read.
        """
        for number in range(len(self.shape.widths)):
            summaries = self.layers[f"trunk_{number + 1}"](summaries).relu_()
        return summaries

    def head(self, name: str, inputs: Tensor) -> Tensor:
        """Run an output layer, in full precision.

        Args:
            name: "value", "chances" or "logit".
            inputs: The hidden layer before it.

        Returns:
            Its outputs, in a row for each input.
        """
        with torch.autocast(self.device.type, enabled=False):
            return self.layers[name](inputs.float())

    def _logits(self, state: Tensor, rows: Tensor, legal: Legal) -> Tensor:
        layers = self.layers
        hidden = layers["context"](state).index_select(0, legal.games)
        if len(self.tokens):
            tokens = functional.embedding(self.action_tokens, self.tokens).sum(dim=1)
            hidden = hidden + tokens.index_select(0, legal.actions)
        hidden = torch.addmm(hidden, rows, layers["action_1"].weight.t())  # type: ignore[operator]
        return self.head("logit", layers["action_2"](hidden.relu_()).relu_())[:, 0]

    def evaluate_encoded(
        self, summaries: Tensor, rows: Tensor, legal: Legal, places: Tensor
    ) -> list[Tensor]:
        """As SB3's `evaluate_actions`, for decisions that are already encoded.

        Args:
            summaries: One for each decision.
            rows: One for each action in `legal`.
            legal: The actions to score.
            places: Where the action to evaluate stands among its decision's.

        Returns:
            The values, the log-probabilities, the entropies, and any logits of the chances to win.
        """
        with self.precision():
            state = self.trunk(summaries)
            log_probs = log_softmax_rows(legal, self._logits(state, rows, legal), len(places))
        return [
            self.head("value", state)[:, 0],
            log_probs.gather(1, places[:, None])[:, 0],
            -(log_probs.exp() * log_probs).sum(dim=1),
            *([self.head("chances", state)] if self.shape.has_chances else []),
        ]

    def export(self, **about: Any) -> TrainedWeights:
        """Copy the weights out.

        Args:
            **about: Notes on how they were made, as JSON values.

        Returns:
            Weights for the `ppo` agent, which plays them without torch.

        Raises:
            FormatError: A weight is not finite.
        """
        tensors = {name: tensor.cpu().numpy() for name, tensor in tensors_of(self).items()}
        return TrainedWeights.from_tensors(tensors, self._fit, about)

    def adopt(self, weights: TrainedWeights, *, chances: bool | None = None) -> None:
        """Take exported weights, to train on from them.

        Args:
            weights: Such as a shipped agent's `weights`.
            chances: Whether to have a head for the chances to win. By default, as `weights` do.

        Raises:
            FormatError: They are for another game or board.
        """
        weights.check_fit(self.game)
        sizes = weights.encoder_version, weights.widths, weights.action_width
        self._reshape(Shape(*sizes, weights.has_chances if chances is None else chances))
        own, given = tensors_of(self), weights.tensors
        for name in own.keys() & given.keys():
            own[name].copy_(torch.tensor(given[name]))

    def widen(self, widths: Sequence[int], action_width: int) -> None:
        """Add units to the hidden layers. Nothing reads them yet, so the outputs stay as they are.

        Args:
            widths: The new widths of the trunk's layers.
            action_width: The new width of the two layers that score an action.

        Raises:
            ArgumentError: A layer would be narrower, or the trunk of another depth.
        """
        before, after = [*self.shape.widths, self.shape.action_width], [*widths, action_width]
        if len(before) != len(after) or np.less(after, before).any():
            raise ArgumentError(
                f"These weights have net_arch = {before[:-1]} and action_width = {before[-1]}. "
                "Their layers can be widened, but not narrowed, added or removed."
            )
        narrow = tensors_of(self)
        self._reshape(self.shape._replace(widths=[*widths], action_width=action_width))
        for name, tensor in tensors_of(self).items():
            kept = tuple(map(slice, narrow[name].shape))
            tensor[kept] = narrow[name]
            tensor[(slice(len(narrow[name]), None), *kept[1:])] = 0

    def load_state_dict(self, state_dict: Mapping[str, Any], *args: Any, **settings: Any) -> Any:
        stored = {"encoder_version": torch.tensor(1), **state_dict}  # The first had no label.
        biases = (stored.get(f"layers.trunk_{number + 1}.bias") for number in range(MAX_DEPTH))
        if widths := [len(bias) for bias in biases if bias is not None]:
            hidden, has_chances = (
                len(stored["layers.context.bias"]),
                "layers.chances.bias" in stored,
            )
            self._reshape(Shape(int(stored["encoder_version"]), widths, hidden, has_chances))
        return super().load_state_dict(stored, *args, **settings)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        shape = dict(
            zip(("encoder", "net_arch", "action_width", "chances"), self.shape, strict=True)
        )
        return super()._get_constructor_parameters() | shape | {"game": self.game}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_encoder": None}  # It holds addresses.

    def __setstate__(self, stored: dict[str, Any]) -> None:
        super().__setstate__({"shape": Shape(1, [TRUNK, STATE], HIDDEN)} | stored)  # type: ignore[no-untyped-call]
        self._encoder = encoder_for(self.game, self.shape.encoder)
        self._fit = fit_of(self.game, self.shape.encoder)
        self.register_buffer("encoder_version", torch.tensor(self.shape.encoder))


def parameters_by_file_name(policy: BoardPolicy) -> dict[str, nn.Parameter]:
    """Under the names that a weights file gives them."""
    return {"tokens": policy.tokens} | {
        key.removesuffix(".weight").replace(".", "_"): parameter
        for key, parameter in policy.layers.named_parameters()
    }


def turned(name: str, tensor: Tensor) -> Tensor:
    """From torch's order of axes to a weights file's, or back."""
    return tensor if name == "tokens" else tensor.t()


def tensors_of(policy: BoardPolicy) -> dict[str, Tensor]:
    """Views of the parameters, named and turned as in a weights file."""
    parameters = parameters_by_file_name(policy)
    return {name: turned(name, each.detach()) for name, each in parameters.items()}
