"""The figure that papers report: one seat against three AlphaBeta, in another's engine."""

import contextlib
import dataclasses
import functools
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from catan_env import Phase
from pharaoh_agents.arena.entrants import Entrant, name_of
from pharaoh_agents.arena.workers import MOST_WORKERS, spread
from pharaoh_agents.catan import peer
from pharaoh_agents.catan.mirror import Disagreement, Mirror, hosted_game
from pharaoh_agents.catan.peer import SEATS
from pharaoh_agents.catan.translation import Translator
from pharaoh_agents.results import Estimate, Result, mean_share
from pharaoh_agents.results.cells import GREY, INK, cell
from pharaoh_agents.results.document import Block, Heading, Notes, ResultTable
from pharaoh_agents.results.wording import duration_text, fallback_note, percent_text, shortened
from pharaoh_gym import ArgumentError, State, checks
from pharaoh_gym.agent.isolation import protected_globals
from pharaoh_gym.agent.runner import AGENT_FAILURES, is_agents_fault
from pharaoh_gym.drawing import svg

FORMAT, VERSION = "pharaoh-gym outside result", 1
GAMES, MOST_GAMES = 2000, 10**6
_DEALS_A_TASK = 10


class _Played(NamedTuple):
    has_won: bool
    is_cut_off: bool
    forfeit: str | None
    counts: Counter[str]
    disagreements: Counter[Disagreement]


@dataclasses.dataclass(frozen=True)
class OutsideResult(Result):
    """How an agent did against three AlphaBeta. Get one from `benchmark.outside`.

    Attributes:
        agent: Its name.
        agent_version: Its version, if it has one.
        seed: The seed of the deals.
        games: How many were played. Each deal is played from all four seats.
        win_share: Its share of the wins. An even share is 0.25.
        by_seat: The same from each seat.
        cut_off: The games that reached fastcatan's limit on turns, which nobody wins.
        forfeits: For each game that it lost by an error or an illegal move, the cause.
        moves: How many moves both engines played and compared.
        disagreements: After how many of those they disagreed, by the reason.
        games_with_disagreements: In how many games that happened.
        decisions: How many choices the agent had.
        fallbacks: How many of those a fallback made for it.
        seconds_per_decision: Its mean time for one.
    """

    agent: str
    agent_version: int | str | None
    seed: int
    games: int
    win_share: Estimate
    by_seat: list[Estimate]
    cut_off: int
    forfeits: list[str]
    moves: int
    disagreements: dict[str, int]
    games_with_disagreements: int
    decisions: int
    fallbacks: int
    seconds_per_decision: float

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, with its format and its host."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "host": f"fastcatan {peer.VERSION}",
            **vars(self),
            "win_share": self.win_share._asdict(),
            "by_seat": [each._asdict() for each in self.by_seat],
        }

    def _shares(self) -> dict[str, Estimate]:
        return {"all": self.win_share} | {str(seat): each for seat, each in enumerate(self.by_seat)}

    def to_rows(self) -> list[dict[str, Any]]:
        """The win share over all seats, and then from each."""
        shares = self._shares().items()
        return [{"agent": self.agent, "seat": seat, **each._asdict()} for seat, each in shares]

    @property
    def _title(self) -> str:
        return f"{shortened(self.agent, 40)} against three AlphaBeta, {self.games:,} games"

    def blocks(self) -> list[Block]:
        """The win shares, the notes and the disagreements, in order."""
        shares = [(seat, percent_text(each)) for seat, each in self._shares().items()]
        counts = [(reason, f"{count:,}") for reason, count in self.disagreements.items()]
        notes = [
            f"fastcatan {peer.VERSION} hosted the games, with no trade between players. Its "
            "AlphaBeta is a port of Catanatron's, and sees every hand. An even share is 25%.",
            f"{self.cut_off:,} games were cut off. A decision took "
            f"{duration_text(self.seconds_per_decision)}.",
            f"The engines disagreed in {self.games_with_disagreements:,} games, after "
            f"{sum(self.disagreements.values()):,} of {self.moves:,} moves. The host then decided.",
        ]
        if self.forfeits:
            notes.append(f"It forfeited {len(self.forfeits):,} games, first by: {self.forfeits[0]}")
        if self.fallbacks:
            notes.append(fallback_note(self.agent, self.fallbacks, self.decisions))
        return [
            Heading(self._title, is_title=True),
            ResultTable(["Seat", "Share of the wins, with its 95% interval"], shares),
            Notes(notes),
            *([ResultTable(["How fastcatan differed", "Moves"], counts)] if counts else []),
        ]

    def to_svg(self) -> str:
        """The win shares as a picture."""
        width, height = 136, 52
        parts = [
            svg.box(0, 0, 712, 132, "white"),
            svg.text(self._title, (16, 22), 17, INK, "start"),
        ]
        for place, (seat, share) in enumerate(self._shares().items()):
            left, interval = 16 + place * width, f"{share.low:.1%} to {share.high:.1%}"
            level = share.value / (share.value + (1 - share.value) / (SEATS - 1))
            label = f"Seat {seat}" if place else "All seats"
            parts.append(svg.text(label, (left + width / 2, 52), 12, GREY))
            parts += cell(
                (left, 64, width, height), level, f"{share.value:.1%}", interval, not place
            )
        return svg.document(712, 132, *parts, title=self._title)


def outside(
    agent: Any,
    *,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = False,
) -> OutsideResult:
    """Seat an agent in fastcatan's Catan, against three of its AlphaBeta, with no player trade.

    The agent gets only its seat's view. It plays each deal once from each seat.

    Args:
        agent: Any agent that the arena takes.
        games: A multiple of 4; 2,000 by default.
        seed: Fixes the boards, the dice and the agent's own chance.
        workers: How many processes; all cores by default.
        progress: Whether to show the progress on standard error.

    Returns:
        Its share of the wins, and how often the two engines disagreed.

    Raises:
        ArgumentError: If the agent cannot be made, or a number is out of range.
        MissingExtraError: If the `peers` extra is not installed.
    """
    games = GAMES if games is None else games
    games, seed = checks.whole_number(games, "games", SEATS, MOST_GAMES), checks.seed_bits(seed)
    if games % SEATS:
        raise ArgumentError(f"Each deal is played from all 4 seats, so games cannot be {games}.")
    if workers is not None:
        workers = checks.whole_number(workers, "workers", 1, MOST_WORKERS)
    peer.require_peer()
    entrant, deals = Entrant(name_of(agent), agent, hosted_game()), range(games // SEATS)
    tasks = [deals[first : first + _DEALS_A_TASK] for first in deals[::_DEALS_A_TASK]]
    results = spread(functools.partial(_play_deals, agent, seed), tasks, len(tasks), workers)
    console = Console(stderr=True, quiet=not progress)
    done = sorted(track(results, "Games", len(tasks), console=console))
    played = [one for _, each in done for one in each]

    wins = np.reshape([each.has_won for each in played], (-1, SEATS))
    counts, disagreements = Counter[str](), Counter[Disagreement]()
    for each in played:
        counts += each.counts
        disagreements += each.disagreements
    return OutsideResult(
        agent=entrant.name,
        agent_version=entrant.version,
        seed=seed,
        games=games,
        win_share=mean_share(wins.mean(axis=1)),
        by_seat=[mean_share(column) for column in wins.T],
        cut_off=sum(each.is_cut_off for each in played),
        forfeits=[each.forfeit for each in played if each.forfeit],
        moves=counts["moves"],
        disagreements={str(reason): count for reason, count in disagreements.most_common()},
        games_with_disagreements=sum(bool(each.disagreements) for each in played),
        decisions=counts["decisions"],
        fallbacks=counts["fallbacks"],
        seconds_per_decision=counts["nanoseconds"] / max(counts["decisions"], 1) / 1e9,
    )


def _play_deals(agent: Any, seed: int, deals: range) -> tuple[int, list[_Played]]:
    """The first deal's number, to sort by, and the games."""
    translator, played = Translator(hosted_game()), []
    entrant = Entrant(name_of(agent), agent, translator.game)
    with protected_globals():
        if entrant.is_compiled:  # Its first decision may compile it, so that one is not timed.
            with contextlib.suppress(*AGENT_FAILURES):
                entrant.sample.act(translator.game.new_state(0).view(0))
        for deal in deals:
            for seat in range(SEATS):
                own_seed = checks.seed_for("outside agent", seed, deal, seat)
                entrant.seat({(0, seat): own_seed})
                if entrant.is_compiled:  # No batch is here to give it its chance.
                    entrant.reseed(own_seed)
                mirror = Mirror(translator, checks.seed_for("outside", seed, deal))
                played.append(_play(mirror, entrant, seat))
    return deals.start, played


def _play(mirror: Mirror, entrant: Entrant, seat: int) -> _Played:
    counts, forfeit, host = Counter[str](), None, mirror.host
    while not host.is_over:
        if host.to_move != seat:
            mirror.step(host.alphabeta())
            continue
        try:
            moves = _ask(entrant, mirror.state, counts)
        except AGENT_FAILURES as failure:
            if not is_agents_fault(failure):
                raise
            forfeit = shortened(f"{type(failure).__name__}: {failure}", 300)
            break
        # Where the engines disagree, the host may have no such move. Then it gets its first.
        action = mirror.their_action(moves) if moves else None
        mirror.step(int(host.mask.argmax()) if action is None else action)
    counts["moves"] = mirror.moves
    is_cut_off = host.is_over and mirror.winner is None
    return _Played(mirror.winner == seat, is_cut_off, forfeit, counts, mirror.disagreements)


def _ask(entrant: Entrant, state: State, counts: Counter[str]) -> list[int]:
    """The agent's move, or its `plenty` with the takes, which are one action to the host."""
    trial, moves = state.clone(), list[int]()
    while (legal := trial.legal_actions()) and (not moves or trial.fields["phase"] == Phase.PLENTY):
        if len(legal) > 1:
            answer = entrant.ask(0, trial.view(state.to_move))
            counts.update(decisions=1, nanoseconds=answer.nanoseconds, fallbacks=answer.is_fallback)
            legal = answer.actions.tolist()
        trial.play(legal[0])
        moves.append(legal[0])
    return moves
