"""What tells one agent from another: what its user declares, and the user's own code and files."""

import contextlib
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.metadata import entry_points
from typing import Any, TypeAlias

from pharaoh_agents.arena import hashing
from pharaoh_agents.arena.hashing import Files, Hasher, OpaqueError
from pharaoh_gym.agent import NamedAgent, is_made, unwrapped

Fingerprint: TypeAlias = dict[str, str]
"""A hash for each part of an agent, under a name that a message can use."""

OPAQUE = "?"
"""In place of a hash, and followed by a description of what could not be read."""


def of_agent(spec: Any, agent: Any, files: Files) -> Fingerprint:
    """The fingerprint of `agent`, which was made from `spec`."""
    return {name: _hash(part, files) for name, part in _parts(spec, unwrapped(agent))}


def version_of(agent: Any) -> int | str | None:
    version = getattr(agent, "version", None)
    return version if version is None or type(version) is int else str(version)


def registered_name(agent: Any) -> str | None:
    """The name by which users ask for this kind of agent, without a version."""
    kind = type(agent)
    points = entry_points(group="pharaoh_gym.agents")
    own = [each.name for each in points if each.attr == kind.__name__ and each.load() is kind]
    return head(min(own).rpartition(".")[2]) if own else None


def head(name: str) -> str:
    """A name such as "ppo-v2:temperature=1", without its version and parameters."""
    return re.sub(r"(-v\d+)?(:[^:=]*=.*)?$", "", name, count=1)


def chosen_parameters(agent: NamedAgent) -> dict[str, Any]:
    """Those that bear on its play. Our defaults are left out, as the version stands for them."""
    fields = type(agent.parameters).model_fields
    return {
        name: value
        for name, value in agent.parameters
        if name not in getattr(agent, "incidental_parameters", ())
        and not (hashing.is_ours(type(agent)) and _is_same(value, fields[name].default))
    }


def source_of(kind: type) -> str:
    """The text of a class's module, or in a script or notebook its own, unless it is ours."""
    if not hashing.is_ours(kind):
        with contextlib.suppress(OSError, TypeError, KeyError):
            is_main = kind.__module__ == "__main__"
            return inspect.getsource(kind if is_main else sys.modules[kind.__module__])
    return ""


def code_of(agent: Any) -> Any:
    return agent if inspect.isroutine(agent) or isinstance(agent, partial) else type(agent)


def attributes_of(value: Any) -> dict[str, Any]:
    state: Any = object.__getstate__(value) or {}
    found = (state[0] or {}) | state[1] if isinstance(state, tuple) else state
    if isinstance(value, NamedAgent):  # What is private there is working memory.
        return {name: each for name, each in found.items() if not name.startswith("_")}
    return found


def written_values(spec: str) -> list[str]:
    """The parameters' values in text such as "mine:Deep:depth=3"."""
    return re.findall(r"=\s*([^,]*[^,\s])", spec)


def _parts(spec: Any, agent: Any) -> Iterator[tuple[str, Any]]:
    kind = type(agent)
    yield "version", version_of(agent)
    if isinstance(agent, NamedAgent) and hashing.is_ours(kind) and "fingerprint" not in vars(agent):
        yield "name", (registered_name(agent) or "").encode()
        yield from ((f"parameter {name!r}", v) for name, v in chosen_parameters(agent).items())
        if weights := getattr(agent, "weights", None):  # They may be assigned, or trained on.
            yield "weights", weights.record.tobytes()
        return
    yield "source file", source_of(kind).encode()
    typed = re.findall(r"\w+\s*=.*", spec) if type(spec) is str else []
    if hasattr(agent, "fingerprint"):
        yield "parameters", repr(typed).encode()  # As bytes, they name no file.
        yield "fingerprint", hashing.declared_fingerprint(agent)
        return
    if type(spec) is str:
        yield "parameters", [repr(typed).encode(), written_values(spec)]
    yield "code", code_of(agent)
    if type(spec) is not str and not is_made(spec):
        yield "parameters", spec
    attributes = attributes_of(agent)
    if isinstance(agent, NamedAgent):
        attributes["parameters"] = chosen_parameters(agent)
    yield from ((f"attribute {name!r}", value) for name, value in attributes.items())


class _AgentHasher(Hasher):
    """An agent may hold one of ours, whose private parts are its working memory."""

    def pieces(self, value: Any) -> Iterable[Any]:
        if isinstance(value, NamedAgent):
            return [dict(_parts(value, value))]
        return super().pieces(value)


def _hash(part: Any, files: Files) -> str:
    try:
        return _AgentHasher(files).hash(part)
    except OpaqueError as failure:
        return f"{OPAQUE}{failure}"
    except RecursionError:
        return f"{OPAQUE}data that is nested too deeply"


def _is_same(value: Any, default: Any) -> bool:
    return isinstance(value, str | int | float | None) and value == default
