"""Whether a run is the one whose games a folder holds: the same rules, deals and agents."""

import json
import warnings
from pathlib import Path
from typing import Any

from pharaoh_agents.arena import fingerprint, migrations
from pharaoh_agents.arena.entrants import Entrant
from pharaoh_agents.arena.fingerprint import OPAQUE, Fingerprint
from pharaoh_agents.arena.hashing import Files
from pharaoh_agents.arena.referee import Referee
from pharaoh_gym import ArgumentError, FormatError
from pharaoh_gym.agent.isolation import protected_globals

_DECLARE = (
    "To say yourself what identifies an agent, give it a `fingerprint` attribute, such as its "
    "model's name, before the first run."
)
_PIN = "If its name now means a newer version, name the one that played, as in heuristic-v1."

_after_play: dict[str, Fingerprint] = {}
"""What play in this process made of each fingerprint, as agents fill shared logs and caches."""


class RunIdentity:
    """Describes the contests of one run, and checks them against what a folder has stored.

    Use it in a `with` block that spans the play.
    """

    def __init__(self, folder: Path | None) -> None:
        self._files = Files(folder)
        self._fingerprints: dict[Entrant, Fingerprint] = {}
        self._stored_as: dict[Entrant, Fingerprint] = {}

    def describe(self, referee: Referee, **more: Any) -> dict[str, Any]:
        """All that must be the same for a contest to resume, as plain data."""
        setup = referee.setup
        description = more | {
            "game": f"{setup.game.name}-v{setup.game.version}",
            "options": dict(setup.game.options),
            "entrants": setup.names,
            "fingerprints": list(map(self._fingerprint, referee.entrants)),
            "seed": setup.seed,
            "opening_moves": setup.opening_moves,
            "records": setup.records,
        }
        return json.loads(json.dumps(description))

    def check(self, stored: dict[str, Any], folder: Path, referee: Referee, **more: Any) -> None:
        """Raise `ArgumentError` unless `stored`, from `folder`, describes the same contest."""
        wanted = self.describe(referee, **more)
        del wanted["fingerprints"]
        if _heads(stored.get("entrants")) == _heads(wanted["entrants"]):
            del wanted["entrants"]  # Whether their versions and parameters matter shows below.
        for key, value in wanted.items():
            if stored.get(key) != value:
                raise _refusal(folder, _difference(key, stored.get(key), value))
        for index, entrant in enumerate(referee.entrants):
            try:
                part = self._changed_part(stored, index, entrant, folder)
            except (LookupError, TypeError, AttributeError):
                raise FormatError(f"The record of the agents in {folder} is damaged.") from None
            if part is not None:
                change = f"the code, model, parameters or version of agent {index + 1} have changed"
                is_by_name = entrant.is_named and isinstance(entrant.spec, str)
                advice = (_PIN if part in ("", "version") else "") if is_by_name else _DECLARE
                raise _refusal(folder, f"{change} (its {part})" if part else change, advice)

    def _changed_part(
        self, stored: dict[str, Any], index: int, entrant: Entrant, folder: Path
    ) -> str | None:
        if "fingerprints" not in stored:
            return migrations.changed_part(stored, index, entrant.spec, entrant.sample)
        old, new = stored["fingerprints"][index], self._fingerprint(entrant)
        if doubt := _doubt(new):
            raise ArgumentError(
                f"{folder} holds games, and it cannot be told whether agent {index + 1} played "
                f"them: {doubt}. Choose a new folder. {_DECLARE}"
            )
        if new != old and new != _after_play.get(json.dumps(old)):
            return _first_change(old, new)
        self._stored_as[entrant] = old
        return None

    def _fingerprint(self, entrant: Entrant) -> Fingerprint:
        """What differs between two agents made alike, such as a clock's reading, is left out."""
        if entrant not in self._fingerprints:
            with protected_globals():
                twin = entrant.sample if entrant.is_named else entrant.make(0)
            first, second = (self._of(entrant, agent) for agent in (entrant.sample, twin))
            found = {part: own if second.get(part) == own else "" for part, own in first.items()}
            self._fingerprints[entrant] = self._stored_as[entrant] = found
            if doubt := _doubt(found):
                message = f"A run of {entrant.name} cannot be resumed: {doubt}. {_DECLARE}"
                warnings.warn(message, stacklevel=1)
        return self._fingerprints[entrant]

    def _of(self, entrant: Entrant, agent: Any) -> Fingerprint:
        return fingerprint.of_agent(entrant.spec, agent, self._files)

    def __enter__(self) -> "RunIdentity":
        return self

    def __exit__(self, *_: object) -> None:
        for entrant, before in self._fingerprints.items():
            if not entrant.is_compiled:
                now = self._of(entrant, entrant.sample)
                after = {part: own and now.get(part, "") for part, own in before.items()}
                _after_play[json.dumps(self._stored_as[entrant])] = after


def _doubt(found: Fingerprint) -> str | None:
    opaque = (f"its {part} holds {text[1:]}" for part, text in found.items() if text[:1] == OPAQUE)
    return next((f"{doubt}, which cannot be compared" for doubt in opaque), None)


def _heads(names: Any) -> list[str] | None:
    return [fingerprint.head(str(name)) for name in names] if isinstance(names, list) else None


def _refusal(folder: Path, difference: str, advice: str = "") -> ArgumentError:
    reason = f"{folder} holds the games of another contest: {difference}. Choose a new folder."
    return ArgumentError(f"{reason} {advice}".rstrip())


def _difference(key: str, old: Any, new: Any) -> str:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return f"it has {key} {old!r:.200}, and this one {new!r:.200}"
    name = _first_change(old, new)
    return _difference(name, old.get(name), new.get(name))


def _first_change(old: dict[str, Any], new: dict[str, Any]) -> str:
    return next(name for name in new | old if old.get(name, ...) != new.get(name, ...))
