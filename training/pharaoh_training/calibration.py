"""A network's chances to win, held against the results of its own games.

Here it plays every seat. A shared win or a draw counts in equal parts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from scipy import optimize, special

from pharaoh_agents.networks import NetworkAgent, TrainedWeights
from pharaoh_agents.networks.ppo import PpoV2
from pharaoh_gym import ArgumentError, Batch, Game, checks, load
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.files import PathLike
from pharaoh_gym.native.structs import Array
from pharaoh_training.evaluation import save_figure

MOST_GAMES = 20_000
_MOVES_APART = 13
"""Between the positions that are kept of a game. It is prime, so every seat gets its turn."""
_STAGES = (0.0, 0.25, 0.5, 0.75)
"""Where the seats' chances are summed, as parts of a median game."""
_SUMMED_GAMES = 100
_RIDGE = 3.0
"""Per game, as the positions of one game share its result."""
_BINS = np.linspace(0, 1, 11)
_FITTING, _MEASURING = 1, 2


class Sum(NamedTuple):
    """The sum of the chances that the seats give themselves, each from its own view."""

    moves: int
    """How far the games are."""
    mean: float
    error: float
    """Its mean distance from 1."""


class Calibration(NamedTuple):
    """What `measure_chances` found."""

    estimates: dict[str, Array]
    """The mover's chance in each position, by the "critic", and by the "head" if there is one."""
    results: Array
    """The share of the win that the mover then got."""
    sums: dict[str, list[Sum]]

    def brier_score(self, name: str) -> float:
        """Score one of the estimates.

        Args:
            name: "critic" or "head".

        Returns:
            Its mean squared error.
        """
        return float(np.mean((self.estimates[name] - self.results) ** 2))

    def draw(self, path: PathLike) -> None:
        """Plot the results against the estimates.

        Args:
            path: The PNG file to write.
        """
        figure = Figure(figsize=(5.5, 5), layout="constrained")
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color="grey", linestyle="--", label="calibrated")
        for name, estimates in self.estimates.items():
            bins = np.digitize(estimates, _BINS[1:-1])
            groups = [bins == each for each in np.unique(bins)]
            means = [
                [values[each].mean() for each in groups] for values in (estimates, self.results)
            ]
            axes.plot(*means, marker="o", label=f"{name}: Brier score {self.brier_score(name):.4f}")
        axes.set(xlabel="estimated chance of the seat to move", ylabel="its share of the wins")
        axes.set(title=f"{len(self.results):,} positions of self-play", xlim=(0, 1), ylim=(0, 1))
        axes.grid(alpha=0.3)
        axes.legend()
        save_figure(figure, path)


class _Positions(NamedTuple):
    states: Array
    """The trunk's last layer in each, from the earliest positions on."""
    shares: Array
    """Of the win, counted from the seat to move."""
    median_moves: int


def _self_play(agent: NetworkAgent, games: int, opening_moves: int, *seed: int) -> Iterator[Batch]:
    """The same batch before each move, and once more when all its games are over."""
    generator = np.random.default_rng(seed)
    batch = agent.game.new_batch(games, int(generator.integers(2**62, 2**63)), autoreset=False)
    openings = generator.integers(opening_moves + 1, size=games)
    for move in range(opening_moves):
        batch.step(batch.random_actions(), (openings > move) & ~batch.is_over)
    while not batch.is_over.all():
        yield batch
        batch.step(batch.agent_actions(agent), ~batch.is_over)
    yield batch


def _trunk(agent: NetworkAgent, batch: Batch, games: Array) -> Array:
    state, tensors = agent.judge(*batch.decisions(games)).summaries, agent.weights.tensors
    for number in range(1, len(agent.weights.widths) + 1):
        state = np.maximum(state @ tensors[f"trunk_{number}"] + tensors[f"trunk_{number}_bias"], 0)
    return state


def _positions(
    agent: NetworkAgent, games: int, opening_moves: int, seed: int, purpose: int
) -> _Positions:
    kept, lengths, players = [], np.zeros(games), agent.game.num_players
    rewards = np.zeros((games, players))
    for move, batch in enumerate(_self_play(agent, games, opening_moves, seed, purpose)):
        rewards += batch.rewards  # They show for one step only.
        lengths += ~batch.is_over
        is_due = (np.arange(games) + move) % _MOVES_APART == 0
        # A game's first positions are few, and unlike all the later ones, so a fit gets them all.
        is_due |= purpose == _FITTING and move < _MOVES_APART
        if len(chosen := np.flatnonzero(is_due & ~batch.is_over & (batch.num_legal > 1))):
            kept.append((_trunk(agent, batch, chosen), chosen, batch.to_move[chosen]))
    if not kept:
        raise ArgumentError("No position was left to judge. Play more games, or shorter openings.")
    states, chosen, movers = map(np.concatenate, zip(*kept, strict=True))
    shares = np.where(rewards.any(axis=1, keepdims=True), np.maximum(rewards, 0), 1 / players)
    seats = (movers[:, None] + np.arange(players)) % players
    return _Positions(states, shares[chosen[:, None], seats], int(np.median(lengths)))


def _critics_chance(values: Array, players: int) -> Array:
    return (values * (players - 1) + 1).clip(0, players) / players


def _sums(agent: NetworkAgent, batch: Batch, moves: int) -> dict[str, Sum]:
    seats, players = range(agent.game.num_players), agent.game.num_players
    totals = {"critic": sum(_critics_chance(agent.value_batch(batch, s), players) for s in seats)}
    if agent.has_chances:
        totals["head"] = sum(agent.chances_batch(batch, seat)[:, seat] for seat in seats)
    playing = {name: np.asarray(each)[~batch.is_over] for name, each in totals.items()}
    return {
        name: Sum(moves, float(each.mean()), float(abs(each - 1).mean()))
        for name, each in playing.items()
    }


def _check(games: int, opening_moves: int, seed: int) -> None:
    checks.whole_number(games, "games", 1, MOST_GAMES)
    checks.whole_number(opening_moves, "opening_moves", 0, 10_000)
    checks.whole_number(seed, "seed", 0, 2**63 - 1)


def measure_chances(
    game: Game, weights: TrainedWeights, *, games: int = 1000, opening_moves: int = 0, seed: int = 0
) -> Calibration:
    """Compare a network's chances with the results of games that `fit_chances` never plays.

    Args:
        game: The game.
        weights: Any board network's. Without a head for chances, only the critic is measured.
        games: How many to play.
        opening_moves: Each game starts with up to this many random moves.
        seed: Fixes the games.

    Returns:
        The estimates and the results.

    Raises:
        ArgumentError: A number is out of range.
        FormatError: The weights do not fit the game.
    """
    _check(games, opening_moves, seed)
    agent, tensors, players = PpoV2(game, 0, weights=weights), weights.tensors, game.num_players
    states, shares, median = _positions(agent, games, opening_moves, seed, _MEASURING)
    values = states @ tensors["value"][:, 0] + tensors["value_bias"]
    estimates = {"critic": _critics_chance(values, players)}
    if weights.has_chances:
        logits = states @ tensors["chances"] + tensors["chances_bias"]
        estimates["head"] = special.softmax(logits[:, :players], axis=1)[:, 0]

    stages, found = {int(part * median) for part in _STAGES}, []
    played = _self_play(agent, min(games, _SUMMED_GAMES), opening_moves, seed, _MEASURING)
    for move, batch in zip(range(max(stages) + 1), played, strict=False):
        if move in stages and not batch.is_over.all():
            found.append(_sums(agent, batch, move))
    return Calibration(estimates, shares[:, 0], {n: [each[n] for each in found] for n in estimates})


def fit_chances(
    game: Game, weights: TrainedWeights, *, games: int = 1000, opening_moves: int = 0, seed: int = 0
) -> TrainedWeights:
    """Fit a head for the chances to win on the results of self-play. The rest stays as it is.

    Args:
        game: The game. A third as many games again are played with each other number of players.
        weights: Any board network's.
        games: How many to play.
        opening_moves: Each game starts with up to this many random moves.
        seed: Fixes the games.

    Returns:
        Weights that play as these do, and have the new head.

    Raises:
        ArgumentError: A number is out of range.
        FormatError: The weights do not fit the game.
    """
    _check(games, opening_moves, seed)
    states, shares, total = [], [], 0
    for variant in _with_any_players(game):
        count = games if variant == game else -(-games // 3)
        found = _positions(PpoV2(variant, 0, weights=weights), count, opening_moves, seed, _FITTING)
        absent = (0, 0), (0, MAX_SEATS - variant.num_players)
        states.append(found.states)
        shares.append(np.pad(found.shares, absent, constant_values=np.nan))
        total += count
    joined = np.concatenate(states), np.concatenate(shares)
    head = _regress(*joined, weights, _RIDGE / total)
    notes = {"games": games, "opening_moves": opening_moves, "seed": seed}
    about = {**weights.about, "chances_fit": notes}
    return TrainedWeights.from_tensors(weights.tensors | head, weights.fit, about)


def _with_any_players(game: Game) -> Iterator[Game]:
    yield game
    for players in sorted(set(range(2, MAX_SEATS + 1)) - {game.num_players}):
        try:
            yield load(game.name, **game.definition.stored_options() | {"players": players})
        except ArgumentError:
            continue  # The game, with its other options, is not for so many.


def _regress(
    states: Array, shares: Array, weights: TrainedWeights, ridge: float
) -> dict[str, Array]:
    """Multinomial logistic regression. `shares` are NaN for the seats that a game lacks."""
    # The critic has learned from far more games, so its direction is all but free of the ridge.
    critic = weights.tensors["value"]
    basis = np.hstack(
        [
            np.eye(len(critic)) / (5 * states.std() + 1e-6),
            10 * critic / ((states @ critic).std() + 1e-6),
        ]
    ).astype(np.float32)
    centre = states.mean(axis=0)
    inputs = np.hstack([(states - centre) @ basis, np.full((len(states), 1), 10, np.float32)])
    is_absent, targets = np.isnan(shares), np.nan_to_num(shares)
    parts = 1 / len(states)

    def loss(flat: Array) -> tuple[float, Array]:
        logits = inputs @ flat.reshape(-1, MAX_SEATS).astype(np.float32)
        log_chances = special.log_softmax(np.where(is_absent, -1e9, logits), axis=1)
        slope = inputs.T @ (parts * (np.exp(log_chances) - targets)).astype(np.float32)
        cross_entropy = -(parts * targets * log_chances).sum()
        return cross_entropy + ridge * flat @ flat / 2, slope.ravel() + ridge * flat

    start = np.zeros(inputs.shape[1] * MAX_SEATS)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x.reshape(-1, MAX_SEATS)
    matrix = basis @ found[:-1]
    return {"chances": matrix, "chances_bias": 10 * found[-1] - centre @ matrix}
