"""What the page can ask of a table or a replay, and what it gets back."""

from collections.abc import Callable
from typing import Any, TypeVar

from pharaoh_app.presenters.base import Data, Position, Presenter
from pharaoh_app.sessions.advice import Advice, Advisers
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.sessions.table import Table
from pharaoh_app.web.server import Api
from pharaoh_gym import ArgumentError, checks
from pharaoh_gym.svg import printable

_SHOWN_CHOICES = 5
_Arguments = TypeVar("_Arguments", bound=checks.Schema)


class _AtTable(checks.Schema):
    revision: int | None = None
    """Of the position that the page shows. A call from an older one changes nothing."""
    labels: bool = False
    action: int | None = None
    adviser: str | None = None


class _InReplay(checks.Schema):
    index: int = 0
    seat: int | None = None
    labels: bool = False
    adviser: str | None = None


def _checked(schema: type[_Arguments], call: Callable[[_Arguments], Data]) -> Callable[[Any], Data]:
    return lambda arguments: call(checks.parse(schema, arguments, "argument"))


def _about(mode: str, presenter: Presenter, advisers: Advisers) -> Data:
    return {"mode": mode, "game": presenter.game.name, "advisers": advisers.names}


def _advice(advice: Advice, position: Position, presenter: Presenter, also: list[int]) -> Data:
    """The best few choices, and the actions in `also` wherever they rank."""
    best = list(advice.ranking)[:_SHOWN_CHOICES]
    actions = best + [action for action in also if action in advice.ranking and action not in best]
    choices = presenter.choices(position, actions)
    return {
        "value": advice.value,
        "choices": [choice | {"share": advice.ranking[choice["action"]]} for choice in choices],
    }


def table_api(table: Table) -> Api:
    presenter = table.presenter

    def show(asked: _AtTable) -> Data:
        position, view, log = table.position, table.decision, table.log
        routes = [line.route for line in log if line.route]
        return {
            "revision": table.revision,
            "viewer": table.viewer,
            "scene": presenter.scene(position, asked.labels),
            "over": position.is_over,
            "runs": table.runs_by_itself,
            "awaited": table.awaited,
            "prompt": None if view is None else presenter.prompt(view),
            "choices": [] if view is None else presenter.choices(view, view.legal_actions()),
            "why_no_undo": table.why_no_undo,
            "log": [{"seat": line.seat, "verb": line.verb, "text": line.text} for line in log],
            "recent": routes[1 - table.game.num_players :],
        }

    def changing(change: Callable[[_AtTable], None]) -> Callable[[_AtTable], Data]:
        def call(asked: _AtTable) -> Data:
            if asked.revision != table.revision:
                return show(asked) | {"stale": True}
            change(asked)
            return show(asked)

        return call

    def play(asked: _AtTable) -> None:
        if asked.action is None:
            raise ArgumentError("The argument 'action' is missing.")
        table.play(asked.action)

    def hint(asked: _AtTable) -> Data:
        advice = _advice(table.hint(asked.adviser), table.position, presenter, [])
        return advice | {"revision": table.revision}

    calls: dict[str, Callable[[_AtTable], Data]] = {
        "about": lambda _: _about("play", presenter, table.advisers),
        "show": show,
        "play": changing(play),
        "step": changing(lambda _: table.step()),
        "undo": changing(lambda _: table.undo()),
        "hand-over": changing(lambda _: table.hand_over()),
        "hint": hint,
        "save": lambda _: {"path": printable(str(table.save()), 1000)},
    }
    return {name: _checked(_AtTable, call) for name, call in calls.items()}


def replay_api(replay: Replay, first_seat: int | None = None) -> Api:
    presenter, story = replay.presenter, replay.story

    def about(_: _InReplay) -> Data:
        return _about("replay", presenter, replay.advisers) | {
            "names": presenter.names,
            "length": story.length,
            "seat": first_seat,
            "blunders": None if replay.blunders is None else sorted(replay.blunders),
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
            return {"value": None, "choices": [], "played": None}
        played = replay.actions[index : index + 1]
        mover = story.seen(index, story.states[index].to_move)
        return _advice(advice, mover, presenter, played) | {"played": next(iter(played), None)}

    calls = {"about": about, "log": log, "show": show, "advise": advise}
    return {name: _checked(_InReplay, call) for name, call in calls.items()}
