"""Stored scorecards: when one can stand for an agent, and when one may be replaced."""

import itertools
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pharaoh_agents.arena.fingerprint import head
from pharaoh_agents.benchmark.definition import Benchmark, Table
from pharaoh_agents.benchmark.output import Output
from pharaoh_agents.benchmark.scorecard import Scorecard
from pharaoh_gym import ArgumentError, FormatError
from pharaoh_gym.files import read_json


def scorecard_in(spec: Any) -> Scorecard | None:
    """The scorecard that stands for an agent, if `spec` is one or the path of one."""
    text = str(spec) if isinstance(spec, str | os.PathLike) else ""
    if text.lower().endswith(".json") and not re.search(r":.*=", text):  # Not a parameter's file.
        return Scorecard.load(text)
    return spec if isinstance(spec, Scorecard) else None


def check_alike(
    cards: Sequence[Scorecard], benchmark: Benchmark, tables: list[Table] | None, quick: bool
) -> None:
    """Stored scorecards must have the benchmark's games in `tables`, or in the same matchups."""
    games = benchmark.quick_games if quick else benchmark.games
    known = {
        table: (table.track, [o.spec for o in table.opponents], table.seats)
        for table in benchmark.tables()
    }
    deals = [(key, table.fixtures(games).deals) for table, key in known.items()]
    options = {track.name: benchmark.options(track) for track in benchmark.tracks}
    ratings = benchmark.ladder.ratings if benchmark.ladder else {}
    for card in cards:
        wanted = [known[each] for each in tables] if tables else [t.key for t in cards[0].tables]
        if card.benchmark != benchmark.name:
            fault = f"is of {card.benchmark}, not of {benchmark.name}"
        elif card.quick != quick:
            fault = "is a quick one, unlike the rest" if card.quick else "is not a quick one"
        elif [table.key for table in card.tables] != wanted:
            fault = "has other tracks or opponents than the rest, or than were asked for"
        elif any((t.key, len(t.shares)) not in deals for t in card.tables if t.shares):
            fault = f"has other games than {benchmark.name}"
        elif conflict(card, options, {rung.name: rating for rung, rating in ratings.items()}):
            fault = f"has other rules or another ladder than {benchmark.name}"
        else:
            continue
        raise ArgumentError(f"The scorecard of {card.agent} {fault}.")


def conflict(card: Scorecard, options: Mapping[str, Any], ratings: Mapping[str, float]) -> bool:
    """Whether `card` was played under other options for a track, or other ratings for a rung."""
    is_changed = any(options.get(track, own) != own for track, own in card.options.items())
    return is_changed or any(ratings.get(r, own) != own for r, own in card.rung_ratings.items())


def check_owner(folder: Path, benchmark: Benchmark, name: str) -> None:
    """Refuse a folder that has the scorecard of another agent or benchmark."""
    if (path := folder / "scorecard.json").exists():
        card = Scorecard.load(path)
        if (card.benchmark, head(card.agent)) != (benchmark.name, head(name)):
            raise ArgumentError(
                f"{folder} holds the scorecard of {card.agent} in {card.benchmark}. "
                "Choose a new folder."
            )


def keep(result: Output, cards: Sequence[Scorecard], folder: Path) -> None:
    """Save `result`, which is made of `cards`, in every form, and lose no earlier result."""
    stems = itertools.chain([result.kind], (f"{result.kind}-{n}" for n in itertools.count(2)))
    stem = next(each for each in stems if _is_replaceable(folder / f"{each}.json", cards))
    if stem != result.kind:
        message = f"{folder / result.kind}.json has results that this run lacks: see {stem}.json."
        warnings.warn(message, stacklevel=1)
    result.save_in(folder, stem)


def _is_replaceable(path: Path, cards: Sequence[Scorecard]) -> bool:
    if not path.exists():
        return True
    try:
        data = read_json(path)
        earlier = [Scorecard.from_fields(each) for each in data.get("scorecards", [data])]
    except (FormatError, AttributeError, TypeError):
        return False
    return len(earlier) == len(cards) and all(map(_includes, cards, earlier))


def _includes(new: Scorecard, old: Scorecard) -> bool:
    """Whether `new` is of the same agent, and has all that `old` measured."""
    later = {repr(table.key): table for table in new.tables}
    for table in old.tables:
        found = later.get(repr(table.key))
        if table.shares and not (
            found and (found.games > table.games or found.shares == table.shares)
        ):
            return False
    if old.exploit and not (
        new.exploit
        and new.exploit.steps == old.exploit.steps
        and len(new.exploit.challengers) >= len(old.exploit.challengers)
    ):
        return False
    is_same = (new.benchmark, head(new.agent)) == (old.benchmark, head(old.agent))
    return is_same and bool(new.blunders or not old.blunders)
