"""What the page can ask of a live game or a replay, and what it gets back."""

import os
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.live import LiveGame
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.server import Api
from pharaoh_gym import ArgumentError, checks
from pharaoh_gym.drawing import SEAT_COLOURS
from pharaoh_gym.drawing.svg import printable
from pharaoh_gym.presenter import Data, Position, Presenter

_SHOWN_CHOICES = 5
_Arguments = TypeVar("_Arguments", bound=checks.Schema)


class _InPlay(checks.Schema):
    revision: int | None = None
    """Of the position that the page shows. A call from an older one changes nothing."""
    labels: bool = False
    moves: list[int | str] = Field(default_factory=list)
    """Actions or moves' texts, to make all of or none."""
    adviser: str | None = None
    settings: dict[str, bool | str] = Field(default_factory=dict)


class _InReplay(checks.Schema):
    index: int = 0
    seat: int | None = None
    subject: int = 0
    """The seat whose curve is wanted."""
    labels: bool = False
    adviser: str | None = None


def _api(
    schema: type[_Arguments],
    calls: Mapping[str, Callable[[_Arguments], Data]],
    presenter: Presenter,
) -> Api:
    def checked(call: Callable[[_Arguments], Data]) -> Callable[[Any], Data]:
        return lambda arguments: call(checks.parse(schema, arguments, "argument"))

    return Api({name: checked(call) for name, call in calls.items()}, presenter.static)


def _about(mode: str, presenter: Presenter, advisers: Advisers) -> Data:
    return {
        "mode": mode,
        "game": presenter.game.name,
        "goal": presenter.goal(),
        "rules": presenter.rules(),
        "advisers": advisers.names,
    }


def _path(path: Path | None) -> str | None:
    return None if path is None else printable(str(path), 1000)


def _commands(path: Path | None) -> Data | None:
    """What to type to open a saved game, quoted for this machine's shell."""
    if path is None:
        return None
    quoted = f'"{_path(path)}"' if os.name == "nt" else shlex.quote(str(_path(path)))
    return {name: f"pharaoh-gym {name} {quoted}" for name in ("play", "replay")}


def _advice(advice: Advice, position: Position, presenter: Presenter, also: list[int]) -> Data:
    """The agent's choice, its next few, and the actions in `also` wherever they rank."""
    best = list(advice.ranking)[:_SHOWN_CHOICES]
    actions = best + [action for action in also if action in advice.ranking and action not in best]
    choices = presenter.choices(position, actions)
    return {
        "verdict": advice.verdict,
        "choices": [choice | {"share": advice.ranking[choice["action"]]} for choice in choices],
    }


def play_api(live: LiveGame) -> Api:
    """The calls of the page that plays a game.

    Args:
        live: The game in play.

    Returns:
        The calls by name, for `serve`. None of them answers with more than the screen may show.
    """

    def about(_: _InPlay) -> Data:
        settings = {name: each._asdict() for name, each in live.presenter.settings().items()}
        return _about("play", live.presenter, live.advisers) | {"settings": settings}

    def show(asked: _InPlay) -> Data:
        presenter = live.presenter
        position, view, log = live.position, live.decision, live.log
        routes = [line.route for line in log if line.route]
        return {
            "revision": live.revision,
            "viewer": None if live.is_covered else live.viewer,
            "scene": live.scene(asked.labels),
            "over": position.is_over,
            "runs": live.runs_by_itself,
            "awaited": live.awaited,
            "prompt": None if view is None else presenter.prompt(view),
            "tip": None if view is None else presenter.tip(view),
            "refusals": {} if view is None else presenter.refusals(view),
            "choices": [] if view is None else presenter.choices(view, view.legal_actions()),
            "why_no_undo": live.why_no_undo,
            "saved_to": _path(live.saved_to),
            "commands": _commands(live.saved_to),
            "why_not_saved": live.why_not_saved,
            "log": [{"seat": line.seat, "verb": line.verb, "text": line.text} for line in log],
            "recent": routes[1 - live.game.num_players :],
        }

    def changing(change: Callable[[_InPlay], None]) -> Callable[[_InPlay], Data]:
        def call(asked: _InPlay) -> Data:
            if asked.revision != live.revision:
                return show(asked) | {"stale": True}
            change(asked)
            return show(asked)

        return call

    def play(asked: _InPlay) -> None:
        if not asked.moves:
            raise ArgumentError("The argument 'moves' is missing.")
        live.play(*asked.moves)

    def hint(asked: _InPlay) -> Data:
        advice = _advice(live.hint(asked.adviser), live.position, live.presenter, [])
        for choice in advice["choices"]:
            choice["moves"], view = live.finish_draft(choice["action"], asked.adviser)
            (last,) = live.presenter.choices(view, choice["moves"][-1:])
            choice["label"] = last["label"]
        return advice | {"revision": live.revision}

    calls: dict[str, Callable[[_InPlay], Data]] = {
        "about": about,
        "show": show,
        "play": changing(play),
        "step": changing(lambda _: live.step()),
        "undo": changing(lambda _: live.undo()),
        "hand-over": changing(lambda _: live.hand_over()),
        "new": changing(lambda asked: live.start_again(asked.settings)),
        "hint": hint,
        "save": lambda _: {"commands": _commands(live.save()), "revision": live.revision},
    }
    return _api(_InPlay, calls, live.presenter)


def replay_api(replay: Replay, first_seat: int | None = None) -> Api:
    """The calls of the page that replays a record.

    Args:
        replay: The recorded game.
        first_seat: The seat whose view the page opens with. `None` shows everything.

    Returns:
        The calls by name, for `serve`.
    """
    presenter, story = replay.presenter, replay.story

    def about(_: _InReplay) -> Data:
        return _about("replay", presenter, replay.advisers) | {
            "names": presenter.names,
            "length": story.length,
            "seat": first_seat,
            "blunders": None if replay.blunders is None else sorted(replay.blunders),
            "how_to_solve": replay.how_to_solve,
            "has_secrets": presenter.has_secrets,
            "colours": SEAT_COLOURS,
            "winners": story.states[-1].winners,
        }

    def log(asked: _InReplay) -> Data:
        return {"log": [line._asdict() for line in story.log(replay.check_seat(asked.seat))]}

    def show(asked: _InReplay) -> Data:
        position = story.seen(replay.check_index(asked.index), replay.check_seat(asked.seat))
        return {"scene": presenter.scene(position, asked.labels)}

    def advise(asked: _InReplay) -> Data:
        index, seat = replay.check_index(asked.index), replay.check_seat(asked.seat)
        advice = replay.advice(index, seat, asked.adviser)
        if advice is None:
            return {"verdict": None, "choices": [], "played": None}
        played = replay.actions[index : index + 1]
        mover = story.seen(index, story.states[index].to_move)
        return _advice(advice, mover, presenter, played) | {"played": next(iter(played), None)}

    def curve(asked: _InReplay) -> Data:
        seat = replay.check_seat(asked.seat)
        replay.check_seat(asked.subject)
        drawn = replay.curve(asked.subject, seat, asked.adviser)
        drops = [drop._asdict() for drop in drawn.drops]
        return drawn._asdict() | {"drops": drops, "scores": replay.scores(seat)}

    calls = {"about": about, "log": log, "show": show, "advise": advise, "curve": curve}
    return _api(_InReplay, calls, presenter)
