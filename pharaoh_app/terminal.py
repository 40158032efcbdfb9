"""Playing and replaying in a terminal."""

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from pharaoh_app.sessions.advice import Advice
from pharaoh_app.sessions.live import LiveGame
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.sessions.story import Line
from pharaoh_gym import ArgumentError, PharaohError, View
from pharaoh_gym.presenter import Position, Presenter

_PLAY_HELP = "Type a move's number or its text, or: undo, hint, rules, save, quit."
_REPLAY_HELP = "Enter: next. Or type a move's number, back, seat N, all, quit."
_QUIT = ("quit", "exit", "q")
_SHOWN_CHOICES = 5
_ERASE_SCROLLBACK = "\x1b[3J"


def _ask(prompt: str = "> ") -> str:
    try:
        return " ".join(input(prompt).lower().split())
    except EOFError:
        return "quit"


def _number(typed: str) -> int | None:
    return int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 10 else None


def _wipe() -> None:
    """Clear the screen and then the scrollback, to which some terminals move a cleared screen."""
    console = Console()
    if console.is_terminal:
        console.clear()
        print(_ERASE_SCROLLBACK, end="", flush=True)


def _draw(position: Position, presenter: Presenter) -> None:
    print(f"\n{position.game.definition.draw_text(position, presenter.names)}\n")


def _advice_in_words(name: str, advice: Advice, position: Position) -> str:
    best = list(advice.ranking.items())[:_SHOWN_CHOICES]
    words = f"{name} would play: {position.move_text(best[0][0])}."
    if best[0][1] is None:
        return words
    policy = ", ".join(f"{position.move_text(action)} ({share:.0%})" for action, share in best)
    return f"{words} Its policy, before any search: {policy}."


def play(live: LiveGame) -> None:
    """Run a game to its end, or until a person quits.

    Args:
        live: The game in play.

    Raises:
        AgentError: An agent failed.
    """
    try:
        _play(live)
    finally:
        if live.guards_hands and not live.position.is_over:
            _wipe()


def _play(live: LiveGame) -> None:
    told: dict[int | None, list[Line]] = {}
    while True:
        if live.is_covered:
            _wipe()
        while live.runs_by_itself:
            live.step()
        if live.awaited is not None:
            _wipe()
            if _ask(f"Press Enter when {live.presenter.names[live.awaited]} is here. ") in _QUIT:
                return
            live.hand_over()

        _draw(live.position, live.presenter)
        log = live.log
        for line in log[len(told.get(live.viewer, [])) :]:
            print(line.text)
        told[live.viewer] = log
        view = live.decision
        if view is None:
            print(live.presenter.scene(live.position, labels=False)["caption"] + ".")
            return
        if not _decide(live, view):
            return


def _decide(live: LiveGame, view: View) -> bool:
    """Ask until the position changes. Returns whether to go on."""
    moves = view.legal_moves()
    if live.why_not_saved:
        print(live.why_not_saved)
    print(f"\n{live.presenter.prompt(view)}")
    Console().print(Columns(Text(f"[{n}] {move}") for n, move in enumerate(moves, 1)))
    print(_PLAY_HELP + " Enter makes the only move." * (len(moves) == 1))
    revision = live.revision
    while live.revision == revision:
        typed = _ask()
        if typed in _QUIT:
            return False
        try:
            _obey(live, view, typed)
        except (PharaohError, OSError) as failure:
            print(failure)
    return True


def _obey(live: LiveGame, view: View, typed: str) -> None:
    moves, number = view.legal_moves(), _number(typed)
    if typed == "undo":
        live.undo()
    elif typed == "hint":
        print(_advice_in_words(live.advisers.default, live.hint(), view))
    elif typed == "rules":
        print(live.game.rules_text)
    elif typed == "save":
        print(f"Saved to {live.save()}")
    elif not typed and len(moves) == 1:
        live.play(moves[0])
    elif typed in ("", "help", "?"):
        print(_PLAY_HELP)
    elif number is None:
        spelled = live.game.definition.spell_out(view.fields, typed.replace(",", " ").split())
        live.play(*spelled or [typed])
    elif 1 <= number <= len(moves):
        live.play(moves[number - 1])
    else:
        raise ArgumentError(f"The moves are numbered from 1 to {len(moves)}.")


def replay(session: Replay, seat: int | None) -> None:
    """Step through a record until the person quits.

    Args:
        session: The recorded game.
        seat: Whose view to start with. `None` shows everything.
    """
    index, last = 0, session.story.length
    if session.how_to_solve:
        print(session.how_to_solve)
    while True:
        _show_move(session, index, seat)
        while True:
            typed = _ask(f"{_REPLAY_HELP}\n> ")
            if typed in _QUIT or (not typed and index == last):
                return
            try:
                index, seat = _navigate(session, typed, index, seat)
                break
            except PharaohError as failure:
                print(failure)


def _navigate(session: Replay, typed: str, index: int, seat: int | None) -> tuple[int, int | None]:
    if not typed:
        return index + 1, seat
    if typed == "back":
        return max(index - 1, 0), seat
    if typed == "all":
        return index, None
    if typed.startswith("seat ") and (chosen := _number(typed.removeprefix("seat "))) is not None:
        return index, session.check_seat(chosen)
    if number := _number(typed):
        return min(number - 1, session.story.length), seat
    raise ArgumentError(f"Unknown command {typed!r:.40}.")


def _show_move(session: Replay, index: int, seat: int | None) -> None:
    position, last = session.story.seen(index, seat), session.story.length
    _draw(position, session.presenter)
    if index == last:
        print("This is the end of the record.")
    else:
        blunder = " A blunder." * (index in (session.blunders or ()))
        print(f"Move {index + 1} of {last}: {session.story.log(seat)[index].text}{blunder}")
    if advice := session.advice(index, seat):
        print(_advice_in_words(session.advisers.default, advice, position))
