"""Where an agent comes from, and so which opponents were really held out from its training."""

import contextlib
import hashlib
from collections.abc import Iterable
from typing import Any

from pharaoh_agents.arena import fingerprint, hashing
from pharaoh_agents.benchmark.definition import Opponent
from pharaoh_agents.benchmark.scores import Figures
from pharaoh_agents.networks import Ppo, TrainedWeights
from pharaoh_agents.networks.provenance import stages_of
from pharaoh_gym import PharaohError, load_agent
from pharaoh_gym.agent import NamedAgent, is_compiled, split_spec, unwrapped


class Provenance(Figures):
    """What an agent's weights tell of their training, summed over the stages that they record.

    Attributes:
        weights_sha256: The hash of a board network's numbers, or of a saved model's file.
        steps: How many decisions it learned from.
        seconds: The processor time of that.
        opponents: The agents that it played against or imitated, as its recipes name them.
        started_from: The weights that each stage began with, if not new ones.
    """

    weights_sha256: str
    steps: int | None = None
    seconds: float | None = None
    opponents: list[str] | None = None
    started_from: list[str] | None = None

    def __str__(self) -> str:
        facts = [f"Weights {self.weights_sha256[:12]}"]
        facts += [f"{self.steps:,} training steps"] if self.steps else []
        facts += [f"{self.seconds / 60:,.0f} CPU-minutes"] if self.seconds else []
        facts += [f"started from {', '.join(self.started_from)}"] if self.started_from else []
        facts += [f"trained with {', '.join(self.opponents)}"] if self.opponents else []
        return "; ".join(facts) + "."


def provenance_of(agent: Any) -> Provenance | None:
    """None for an agent that has no weights of a kind that we know."""
    weights, path = _weights_of(agent), getattr(getattr(agent, "parameters", None), "path", None)
    if weights is None:
        digest = hashing.file_hash(path) if isinstance(agent, NamedAgent) else b""
        return Provenance(weights_sha256=digest.hex()) if digest else None
    sha256, stages = hashlib.sha256(weights.record.tobytes()).hexdigest(), stages_of(weights.about)
    if not stages:
        return Provenance(weights_sha256=sha256)
    met = {name for stage in stages for name in [*stage["opponents"], stage["teacher"]] if name}
    return Provenance(
        weights_sha256=sha256,
        steps=sum(stage["steps"] or 0 for stage in stages),
        seconds=float(sum(stage["seconds"] or 0 for stage in stages)),
        opponents=sorted(met),
        started_from=[stage["start"] for stage in stages if stage["start"]],
    )


def is_copy(agent: Any, rival: Any) -> bool:
    """Whether `agent` is the named agent `rival`, perhaps under another name or from a file."""

    def parts(each: Any) -> dict[str, str]:
        found = fingerprint.of_agent(each, each, hashing.Files())
        return {part: own for part, own in found.items() if part != "parameter 'weights'"}

    if isinstance(agent, Ppo) and isinstance(rival, Ppo) and is_compiled(agent):
        is_same = agent.weights.record.tobytes() == rival.weights.record.tobytes()
        return is_same and agent.new_memory()["temperature"] == rival.new_memory()["temperature"]
    return type(agent) is type(rival) and parts(agent) == parts(rival)


def has_met(agent: Any, opponent: Opponent, rival: Any, allowed: Iterable[Opponent]) -> bool:
    """Whether `agent` is, started from, imitated or trained against `opponent`.

    Args:
        agent: The measured agent.
        opponent: An opponent that is held out.
        rival: That opponent's agent.
        allowed: The benchmark's other opponents. One may be the same search with a smaller budget.
    """
    own, theirs = _weights_of(agent), _weights_of(rival)
    if own is None:
        return is_copy(agent, rival)
    stages = stages_of(own.about)
    named = {n for s in stages for n in [*s["opponents"], s["teacher"], s["start"]] if n}
    if theirs is None:
        return any(names(each, opponent, allowed) for each in named)
    lineages = [stages, *(_stages_behind(name, rival) for name in named)]
    return any(stage in each for stage in stages_of(theirs.about)[-1:] for each in lineages)


def names(spec: str, opponent: Opponent, allowed: Iterable[Opponent]) -> bool:
    """Whether `spec` is some version of `opponent`, with more budget than an allowed one has."""

    def is_like(other: Opponent) -> bool:
        words = {key: v for key, v in split_spec(other.spec)[1].items() if not v.isdigit()}
        return fingerprint.head(other.spec) == head and words.items() <= written.items()

    def is_within(other: Opponent) -> bool:
        budget = {key: int(v) for key, v in split_spec(other.spec)[1].items() if v.isdigit()}
        asked = {key: int(v) for key, v in written.items() if v.isdigit()}
        return bool(budget) and all(
            asked.get(key, most + 1) <= most for key, most in budget.items()
        )

    head = fingerprint.head(spec).lower()
    written = split_spec(spec)[1] if head == fingerprint.head(opponent.spec) else {}
    return is_like(opponent) and not any(is_like(each) and is_within(each) for each in allowed)


def _weights_of(agent: Any) -> TrainedWeights | None:
    weights = getattr(unwrapped(agent), "weights", None)
    return weights if isinstance(weights, TrainedWeights) else None


def _stages_behind(spec: str, rival: Any) -> list[dict[str, Any]]:
    """The training of the network that a recipe names. No code that it names is run."""
    head = fingerprint.head(spec).lower()
    if head.endswith(".safetensors") or head in ("ppo", "ppo-search", "outsider"):
        with contextlib.suppress(PharaohError):
            return stages_of(load_agent(spec, rival.game).weights.about)
    return []
