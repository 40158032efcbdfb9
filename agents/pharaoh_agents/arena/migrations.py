"""Reading the results of version 0.1.0, which recorded its agents in another way.

Its folders have a hash of each agent's source and parameters under "agents". From the second
release on, they also have hashes of the agent's "parts". Some of those took in the names of our own
classes, and are checked only where nothing else would tell two agents apart.
"""

import contextlib
import functools
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

from pharaoh_agents.arena import fingerprint, hashing
from pharaoh_agents.arena.hashing import Files, Hasher
from pharaoh_gym import Game
from pharaoh_gym.agent import NamedAgent, is_made, split_spec, unwrapped

_PARAMETERS = {
    "heuristic": "style patience",
    "search": "nodes rounds depth",
    "ppo": "weights temperature",
    "outsider": "weights temperature",
    "ppo-search": "nodes depth weights margin",
    "cheops ppo-search": "weights nodes turns least_odds trust",
    "llm": "attempts fallback instructions transcripts model url key_variable timeout retries "
    "temperature max_tokens max_completion_tokens reasoning_effort",
    None: "path deterministic",
}
"""By agent, the parameters that there were, in order. The last are those of a saved model."""
_INCIDENTAL_DEFAULTS = {"transcripts": None, "key_variable": None, "timeout": 300, "retries": 4}
_INCIDENTAL_TYPES = {"transcripts": Path, "key_variable": str, "timeout": float, "retries": int}


def fallbacks(counters: Mapping[str, int], forfeits: int) -> int:
    """The random moves that were played for a language model, which only its counters told."""
    return max(0, counters.get("failures", 0) - forfeits) if "illegal_replies" in counters else 0


def changed_part(stored: Mapping[str, Any], index: int, spec: Any, agent: Any) -> str | None:
    """What differs between `agent` and the one that played: "" if that is not known, or None."""
    number, name, agent = str(index + 1), stored["entrants"][index], unwrapped(agent)
    if stored["agents"][number] not in _source_hashes(name, spec, agent):
        return ""
    recorded = stored.get("parts", {}).get(number, {})
    for part, value in _parts(name, spec, agent):
        hasher = _ReleasedHasher(_FilesOnly())
        found = hasher.hash(value)
        is_telling = is_made(spec) and part not in ("code", "attribute 'parameters'")
        is_checked = not hasher.met_a_kernel and (is_telling or not hasher.met_ours)
        if is_checked and recorded.get(part) and recorded[part] != found:
            return part
    return None


def _source_hashes(name: str, spec: Any, agent: Any) -> Iterator[str]:
    """One of our agents may now be spelt otherwise, such as "ppo-v2" for what was "ppo"."""
    texts, versions = [spec if isinstance(spec, str) else ""], [fingerprint.version_of(agent)]
    if isinstance(agent, NamedAgent) and hashing.is_ours(type(agent)):
        is_as_it_was = fingerprint.chosen_parameters(agent).keys() <= set(_keys(agent))
        texts += [name] * (is_as_it_was and fingerprint.head(name) == fingerprint.head(texts[0]))
        if fingerprint.head(name).endswith(".safetensors"):  # A file had version 1 or 2.
            versions = [1, 2]
    for version in versions:
        for text in texts:
            digest = hashlib.sha256(repr(version).encode() + os.fsencode(text))
            digest.update(fingerprint.source_of(type(agent)).encode())
            for key, value in _parameters(agent, text) if isinstance(agent, NamedAgent) else ():
                digest.update(repr((key, value)).encode())
                with contextlib.suppress(OSError, TypeError, ValueError):
                    digest.update(Path(value).read_bytes())
            yield digest.hexdigest()[:16]


def _parameters(agent: NamedAgent, text: str) -> list[tuple[str, Any]]:
    values, name = dict(agent.parameters), fingerprint.registered_name(agent)
    if not hashing.is_ours(type(agent)):
        return list(values.items())
    if name == "llm" and text.startswith("llm:"):
        written = split_spec(text)[1].items()
        values |= _INCIDENTAL_DEFAULTS
        values |= {key: _INCIDENTAL_TYPES[key](v) for key, v in written if key in _INCIDENTAL_TYPES}
    return [(key, values[key]) for key in _keys(agent) if key in values]


def _keys(agent: NamedAgent) -> list[str]:
    name = fingerprint.registered_name(agent)
    return (_PARAMETERS.get(f"{agent.game.name} {name}") or _PARAMETERS.get(name, "")).split()


def _parts(name: str, spec: Any, agent: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(agent, "_reply") and hasattr(agent, "_conduct"):  # A TextAgent.
        conduct = agent._conduct.model_dump(include={"attempts", "fallback", "instructions"})
        code = getattr(agent._reply, "__code__", type(agent._reply).__qualname__)
        yield "fingerprint", (conduct, code)
    elif hasattr(agent, "fingerprint"):
        yield "fingerprint", hashing.declared_fingerprint(agent)
    else:
        yield "code", fingerprint.code_of(agent)
        attributes = fingerprint.attributes_of(agent)
        yield from ((f"attribute {key!r}", value) for key, value in attributes.items())
        if type(spec) is not str:
            yield "parameters", None if is_made(spec) else spec
        elif spec == name or not hashing.is_ours(type(agent)):
            yield "parameters", fingerprint.written_values(spec)


class _FilesOnly(Files):
    def hash(self, name: str | os.PathLike[str]) -> bytes:
        return hashing.file_hash(name)


@functools.cache
def _unpickle() -> None:
    """Stands for the function of this name by which a game was pickled."""


class _ReleasedHasher(Hasher):
    met_ours = met_a_kernel = False

    def name_of(self, named: type | FunctionType) -> bytes:
        self.met_ours |= hashing.is_ours(named) and named is not Game
        return named.__qualname__.encode()

    def listed(self, value: Any) -> Iterable[Any]:
        self.met_a_kernel |= hashing.has_attribute(value, "py_func")  # Its hash never repeated.
        if isinstance(value, Game):
            return [_unpickle, (value.name, json.dumps(dict(value.options), sort_keys=True))]
        if isinstance(value, NamedAgent):
            return [type(value), fingerprint.attributes_of(value)]
        with contextlib.suppress(Exception):
            return list(self.plain_pieces(value))
        return []

    def code(self, value: type | FunctionType) -> list[Any]:
        if not hashing.is_users(value.__module__):
            return []
        if isinstance(value, type):
            return [value.__bases__, _without_containers(hashing.members_of(value))]
        outer = _without_containers(hashing.outer_names_of(value))
        return [value.__code__, value.__defaults__, value.__kwdefaults__, outer]


def _without_containers(shared: Mapping[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in shared.items() if not isinstance(v, list | set | dict | None)}
