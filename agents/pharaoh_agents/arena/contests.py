"""Running a match or a tournament from start to report."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, Unpack

from pydantic import Field

from pharaoh_agents.arena import ground_truth, running, schedule
from pharaoh_agents.arena.entrants import counters_of, name_of
from pharaoh_agents.arena.referee import Referee
from pharaoh_agents.arena.report import Estimate, Report, Standing
from pharaoh_agents.arena.running import Contest, Run, RunOptions, RunSettings
from pharaoh_agents.arena.schedule import MOST_GAMES, Schedule
from pharaoh_agents.arena.setup import ContestSetup
from pharaoh_gym import ArgumentError, Game, PharaohError, checks
from pharaoh_gym.batch.seated import MAX_OPENING_MOVES

OPENING_MOVES = 6
"""Random moves at the start of a game without chance, whose games would otherwise all be alike."""
MOST_ENTRANTS = 200

Entrants: TypeAlias = Sequence[Any] | Mapping[str, Any]


class Options(RunOptions, total=False):
    games: int
    seed: int
    opening_moves: int | None


class Settings(RunSettings):
    games: int = Field(default=2000, ge=1, le=MOST_GAMES)
    seed: int = Field(default=0, ge=0)
    opening_moves: int | None = Field(default=None, ge=0, le=MAX_OPENING_MOVES)


def match(game: Game, entrants: Entrants, **options: Unpack[Options]) -> Report:
    """Play one entrant in each seat, with the seats rotated over the same deals.

    Args:
        game: From `pharaoh_gym.load`.
        entrants: One for each seat: anything that `pharaoh_agents.load` takes. A dict names them.
        **options: The keywords below.

    Keyword Args:
        games (int): 2000 by default, and at most ten million. It is rounded up to whole deals.
        seed (int): Fixes every game, whatever the workers. 0 by default.
        opening_moves (int): Random moves that start each deal. By default 6, or 0 in a game with
            chance.
        folder (PathLike): Where to keep the games and the report. The same call resumes from it.
        records (bool): Also save every game's record there.
        workers (int): How many processes play. All cores by default; 1 plays in this process.
        ray (bool | str): True or a cluster's address, to play on Ray.
        blunders (bool): Whether to measure blunder rates in a solved game. By default they are
            measured for every agent that does not count "calls", which may cost money.
        progress (bool): False hides the progress bar.

    Returns:
        The report. An agent that fails in play forfeits that game, which the report lists.

    Raises:
        ArgumentError: An entrant or an option is wrong, or the folder holds another contest or is
            in use.
        FormatError: A model file, or the folder's journal, is damaged.
        AgentUnavailableError: An agent raised it. The finished games stay in the folder.
    """
    settings = checks.parse(Settings, options, "arena option")
    setup = setup_of(game, entrants, settings)
    if len(entrants) != game.num_players:
        raise ArgumentError(
            f"A match needs an entrant for each of the {game.num_players} seats, "
            f"not {len(entrants)}. Set the game's `players` option, or play a tournament."
        )
    return _run("match", setup, schedule.match_fixtures(game.num_players, settings.games), settings)


def tournament(
    game: Game, entrants: Entrants, *, lopsided: bool = False, **options: Unpack[Options]
) -> Report:
    """Play every pair of entrants, and rate them.

    Args:
        game: From `pharaoh_gym.load`.
        entrants: From 2 to 200, in the forms that `match` takes.
        lopsided: Seat each pair in every way, one against three too, and not only alternately.
        **options: Those of `match`. `games` is the count for each pair.

    Returns:
        The report, with a rating for each entrant.

    Raises:
        PharaohError: As in `match`. The limit of ten million games is for all pairs together.
    """
    settings = checks.parse(Settings, options, "arena option")
    setup = setup_of(game, entrants, settings)
    if len(entrants) < 2:
        raise ArgumentError(f"A tournament needs two entrants or more, not {len(entrants)}.")
    if not isinstance(lopsided, bool):
        raise ArgumentError(f"lopsided is True or False, not {lopsided!r:.80}.")
    seats = game.num_players
    fixtures = schedule.tournament_fixtures(len(entrants), seats, settings.games, lopsided)
    return _run("lopsided tournament" if lopsided else "tournament", setup, fixtures, settings)


def play_alone(
    game: Game, lone: Any, others: Any, *, games: int, seed: int = 0
) -> tuple[Estimate, float]:
    """Play one agent against copies of another, in this process, as a trainer's evaluation does.

    Returns:
        The lone agent's share of the wins, and the share of the games that were cut off.

    Raises:
        PharaohError: An agent cannot be made, or it failed in a game.
    """
    settings = checks.parse(Settings, {"games": games, "seed": seed}, "argument")
    fixtures = schedule.lone_fixtures(game.num_players, games)
    contest = Contest("alone", setup_of(game, [lone, others], settings), fixtures, None)
    with Run(RunSettings(workers=1, progress=False)) as run:
        run.play([contest])
    for forfeit in contest.forfeits():
        raise PharaohError(f"{contest.setup.names[forfeit.player]} failed. {forfeit.reason}")
    found = contest.sheet.figures(0)
    share = Estimate(found["win_rate"], found["low"], found["high"])
    return share, found["cut_offs"] / found["games"]


def setup_of(game: Game, entrants: Entrants, settings: Settings) -> ContestSetup:
    if not isinstance(game, Game):
        raise ArgumentError(f"The arena needs a game from pharaoh_gym.load, not {game!r:.80}.")
    opening = settings.opening_moves
    if opening is None:
        has_chance = any(map(game.definition.outcome_texts, range(game.num_actions)))
        opening = 0 if has_chance else OPENING_MOVES
    return ContestSetup(game, *names_and_specs(entrants), settings.seed, opening, settings.records)


def names_and_specs(entrants: Entrants) -> tuple[list[str], list[Any]]:
    if isinstance(entrants, str) or not isinstance(entrants, Sequence | Mapping):
        raise ArgumentError(f"The entrants are a list or a dict, not {entrants!r:.80}.")
    if len(entrants) > MOST_ENTRANTS:
        raise ArgumentError(f"There are {len(entrants):,} entrants: the limit is {MOST_ENTRANTS}.")
    if isinstance(entrants, Mapping):
        return list(map(str, entrants)), list(entrants.values())
    return list(map(name_of, entrants)), list(entrants)


def _run(kind: str, setup: ContestSetup, fixtures: Schedule, settings: Settings) -> Report:
    contest = Contest(kind, setup, fixtures, settings.folder)
    sheet, is_rated = contest.sheet, kind != "match"
    with Run(settings) as run:
        referees = run.play([contest])
        entrants = referees[0].entrants
        ratings = sheet.ratings() if is_rated else None
        blunder_rates = _blunder_rates(referees[0], settings)
        players = [
            Standing(
                name=entrant.name,
                version=entrant.version,
                rating=ratings[index] if ratings else None,
                blunder_rate=blunder_rates[index],
                **sheet.figures(index),
            )
            for index, entrant in enumerate(entrants)
        ]
        report = Report(
            setup.game,
            setup.seed,
            setup.opening_moves,
            players=players,
            forfeits=contest.forfeits(),
            alone=sheet.alone(),
            circle=sheet.circle() if is_rated else None,
            **sheet.totals(),
        )
        if settings.folder:
            for name in ("report.json", "report.csv", "head-to-head.svg"):
                report.save(settings.folder / name)
    return report


def _blunder_rates(referee: Referee, settings: Settings) -> list[Estimate | None]:
    game = referee.setup.game
    wanted = [
        "calls" not in counters_of(each.sample) if settings.blunders is None else settings.blunders
        for each in referee.entrants
    ]
    if not (any(wanted) and ground_truth.is_solved(game)):
        return [None] * len(wanted)
    with running.progress_bar(settings.progress) as bar:
        pairs = zip(bar.track(referee.entrants, description="Blunder rates"), wanted, strict=True)
        return [ground_truth.blunder_rate(each, game) if want else None for each, want in pairs]
