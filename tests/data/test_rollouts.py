import itertools
import signal
import subprocess
import sys

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_gym import ArgumentError, IllegalMoveError
from pharaoh_gym.batch import OPEN
from pharaoh_gym.data import Rollouts

CHEOPS = pharaoh_gym.load("cheops", players=3, target=4, max_offers=0, max_turns=60)
FARAON = pharaoh_gym.load("faraon", stones=3, max_plies=30)


def points(observations):
    return CHEOPS.observation_layout["scores"].of(observations)[:, 0]


def play(rollouts, steps):
    """Random play, with each decision's step as an extra."""
    generator = np.random.default_rng(0)
    for step in steps:
        actions = (generator.random(rollouts.masks.shape) * rollouts.masks).argmax(axis=1)
        rollouts.step(actions, generator.normal(size=len(rollouts)), step=[step] * len(rollouts))


def trajectories(played):
    """The rows of each seat's finished games."""
    for game, seat in sorted({*zip(played.games, played.seats, strict=True)}):
        rows = np.flatnonzero((played.games == game) & (played.seats == seat))
        ends = np.flatnonzero((played.terminated | played.truncated)[rows]) + 1
        yield from np.split(rows, ends)[:-1]


def test_each_seat_gets_its_own_decisions_and_its_own_result():
    rollouts = Rollouts(CHEOPS, 12, seed=1, keep=("observations", "masks", "full_observations"))
    starts = [rollouts.batch[index] for index in range(12)]
    play(rollouts, range(400))
    played, endings = rollouts.take(), set()
    for game, state in enumerate(starts):
        rows, latest = iter(np.flatnonzero(played.games == game)), {}
        while not state.is_over:
            action, *others = state.legal_actions()
            if others:
                latest[state.to_move] = row = next(rows)
                assert played.seats[row] == state.to_move
                assert (played.observations[row] == state.observe(state.to_move)).all()
                assert (played.masks[row] == state.mask).all()
                assert played.full_observations[row].size > played.observations[row].size
                action = played.actions[row]
            state.play(action)
        for seat, row in latest.items():
            assert played.rewards[row] == pytest.approx(state.rewards[seat])
            assert (played.truncated[row], played.terminated[row]) == (
                state.truncated,
                not state.truncated,
            )
            rows_of_seat = np.flatnonzero((played.games == game) & (played.seats == seat))
            own = rows_of_seat[rows_of_seat <= row]
            wins = [(each in state.winners) / max(len(state.winners), 1) for each in range(3)]
            assert played.has_result[own].all()
            assert np.allclose(played.final_rewards[own], np.roll(state.rewards, -seat))
            assert np.allclose(played.wins[own], np.roll(wins, -seat))
        endings.add(state.truncated)
    assert endings == {True, False}


def test_advantages_follow_each_seats_own_trajectory():
    rollouts = Rollouts(FARAON, 8, {"self": 1, "random": 1}, seed=1)
    play(rollouts, range(200))
    played = rollouts.take(gamma=0.9, gae_lambda=0.5, value_lambda=1)
    for rows in trajectories(played):
        values, rewards, is_cut = (
            played.values[rows],
            played.rewards[rows],
            played.truncated[rows[-1]],
        )
        errors = rewards + 0.9 * np.append(values[1:], 0) - values
        errors[-1] *= not is_cut
        wanted = [errors[at:] @ 0.45 ** np.arange(len(rows) - at) for at in range(len(rows))]
        outcome = values[-1] if is_cut else rewards[-1]
        assert played.advantages[rows] == pytest.approx(wanted, abs=1e-5)
        assert played.returns[rows] == pytest.approx(
            outcome * 0.9 ** np.arange(len(rows))[::-1], abs=1e-5
        )
        assert played.numbers[rows].tolist() == list(range(len(rows)))
    assert played.truncated.any()
    assert played.terminated.any()


def test_no_decision_is_lost_or_repeated_between_takes():
    rollouts, seen = Rollouts(CHEOPS, 5, seed=1), []
    for start in range(0, 90, 3):
        play(rollouts, range(start, start + 3))
        played = rollouts.take()
        seen += zip(played.games.tolist(), played.extras["step"].tolist(), strict=True)
    assert len(seen) == len(set(seen)) >= 5 * (90 - 3)
    assert {(game, step) for game in range(5) for step in range(60)} <= set(seen)


def by_step(*parts):
    """Each decision's targets, under its game and step."""
    return {
        (played.games[row], played.extras["step"][row]): (
            played.numbers[row],
            played.returns[row],
            played.final_rewards[row].tolist(),
        )
        for played in parts
        for row in np.flatnonzero(played.has_result)
    }


def test_decisions_that_are_held_until_their_game_ends_come_as_from_one_late_take():
    often, once, parts = Rollouts(FARAON, 6, seed=1), Rollouts(FARAON, 6, seed=1), []
    for start in range(0, 98, 7):
        for each in (often, once):
            play(each, range(start, start + 7))
        parts.append(often.take(finished_only=True))
    whole = once.take()
    assert all(played.has_result.all() for played in parts)
    assert sum(map(len, parts)) == whole.has_result.sum() < len(whole)
    assert by_step(*parts) == by_step(whole)
    assert not whole.final_rewards[~whole.has_result].any()


def test_win_targets_lead_from_the_estimates_to_the_result():
    rollouts, generator = Rollouts(CHEOPS, 12, seed=1), np.random.default_rng(0)
    for _ in range(400):
        actions = (generator.random(rollouts.masks.shape) * rollouts.masks).argmax(axis=1)
        rollouts.step(actions, np.zeros(12), win_chances=generator.dirichlet([1, 1, 1], 12))
    played = rollouts.take(gamma=0.5, value_lambda=0.75)
    chances, targets = played.extras["win_chances"], played.win_targets
    for *earlier, last in trajectories(played):
        result = played.wins[last] if played.terminated[last] else chances[last]
        assert targets[last] == pytest.approx(result, abs=1e-5)
        for row, after in itertools.pairwise([*earlier, last]):
            wanted = 0.25 * chances[after] + 0.75 * targets[after]
            assert np.allclose(targets[row], wanted, atol=1e-5)
    assert played.truncated.any()
    assert played.terminated.any()


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def decide_until(rollouts, moves):
    """Play until the games have had so many moves, and return all that `take` then gives."""
    while rollouts.batch.moves_played.sum() < moves:
        assert (rollouts.seated.seatings[[0, 1], rollouts.batch.to_move] == OPEN).all()
        rollouts.step(first_legal(None, rollouts.masks), [0.5, 0.25])
    played = rollouts.take()
    parts = played.observations, played.seats, played.numbers, played.advantages
    return [part.tolist() for part in parts]


@pytest.mark.parametrize("failing_call", range(2, 40, 3))
def test_after_an_opponents_error_the_learner_sees_only_its_own_decisions(failing_call):
    calls = itertools.count()

    def flaky(observations, masks):
        if next(calls) == failing_call:
            raise ConnectionError
        return first_legal(observations, masks)

    rollouts, unbroken = (Rollouts(FARAON, 2, each, seed=1) for each in (flaky, first_legal))
    with pytest.raises(ConnectionError):
        decide_until(rollouts, 200)
    with pytest.raises(ArgumentError, match="interrupted"):
        rollouts.step([0, 0], [0, 0])
    assert decide_until(rollouts, 200) == decide_until(unbroken, 200)


def test_ctrl_c_at_any_line_of_the_bookkeeping_loses_nothing():
    game = pharaoh_gym.load("faraon", stones=3, max_plies=4)
    expected = decide_until(Rollouts(game, 2, first_legal, seed=1), 16)

    def press_at(number):
        lines = itertools.count()

        def trace(frame, event, _argument):
            if event == "line" and next(lines) == number:
                signal.getsignal(signal.SIGINT)(signal.SIGINT, frame)
            is_ours = frame.f_globals["__name__"].endswith((".rollouts", ".trajectories"))
            return trace if is_ours else None

        return trace

    for line in range(130):
        rollouts = Rollouts(game, 2, first_legal, seed=1)
        sys.settrace(press_at(line))
        try:
            with pytest.raises(KeyboardInterrupt):
                decide_until(rollouts, 16)
        finally:
            sys.settrace(None)
        assert decide_until(rollouts, 16) == expected


@pytest.mark.parametrize("wrong", [np.nan, np.inf, 1e300])
def test_no_number_that_is_not_finite_reaches_a_target(wrong):
    rollouts = Rollouts(FARAON, 2, seed=1)
    legal = rollouts.masks.argmax(axis=1)
    with pytest.raises(ArgumentError, match="values must be finite"):
        rollouts.step(legal, [0, wrong])
    with pytest.raises(ArgumentError, match="win_chances must be finite"):
        rollouts.step(legal, [0, 0], win_chances=[[0, 1], [0, wrong]])
    with pytest.raises(ArgumentError, match="potentials must be finite"):
        Rollouts(FARAON, 2, seed=1, potential=lambda rows: [0, wrong]).step(legal, [0, 0])
    rollouts.shaping_weight = np.nan
    with pytest.raises(ArgumentError, match="shaping_weight must be a finite number"):
        rollouts.take()


def test_any_kind_of_scalar_is_a_discount():
    rollouts, twin = (Rollouts(FARAON, 4, seed=1) for _ in range(2))
    for each in (rollouts, twin):
        play(each, range(9))
    played = rollouts.take(np.float32(0.5), np.array(0.25), np.int64(1))
    assert played.advantages.tolist() == twin.take(0.5, 0.25, 1).advantages.tolist()


@pytest.mark.parametrize("refund", [True, False])
def test_shaping_adds_up_to_the_potentials_rise_unless_it_is_refunded(refund):
    rollouts = Rollouts(CHEOPS, 12, seed=1, potential=points, refund=refund)
    plain, rollouts.shaping_weight = Rollouts(CHEOPS, 12, seed=1), 0.5
    for each in (rollouts, plain):
        play(each, range(300))
    played, without = rollouts.take(), plain.take()
    ended = [rows for rows in trajectories(played) if played.terminated[rows[-1]]]
    paid = [(played.rewards - without.rewards)[rows].sum() for rows in ended]
    won = [without.rewards[rows[-1]] > 0 for rows in ended]
    if refund:
        assert paid == pytest.approx([-0.5 * 2] * len(ended))  # A score of 0 is observed as 2.
    else:
        assert min(np.compress(won, paid)) == 0.5 * 4
    assert any(won)


def test_each_game_draws_its_seating():
    game = pharaoh_gym.load("faraon", players=3)
    seatings = Rollouts(game, 3000, {"self": 1, "random": 3}, seed=1).seated.seatings
    shares = np.bincount((seatings == OPEN).sum(axis=1)) / 3000
    assert shares == pytest.approx([0, 9 / 16, 6 / 16, 1 / 16], abs=0.03)
    assert (seatings == OPEN).mean(axis=0) == pytest.approx([0.5] * 3, abs=0.03)
    fixed = Rollouts(game, 9, ["random", "self"], seat=1).seated.seatings
    assert fixed.tolist() == [[OPEN, OPEN, 0]] * 9


def test_a_refused_step_changes_nothing():
    rollouts, twin = (Rollouts(FARAON, 4, seed=1) for _ in range(2))
    for each in (rollouts, twin):
        play(each, range(2))
    legal, zeros = rollouts.masks.argmax(axis=1), np.zeros(4)
    with pytest.raises(IllegalMoveError):
        rollouts.step(rollouts.masks.argmin(axis=1), zeros, step=zeros)
    with pytest.raises(ArgumentError, match="values must be finite"):
        rollouts.step(legal, zeros + np.nan, step=zeros)
    with pytest.raises(ArgumentError, match="values must be 4 numbers"):
        rollouts.step(legal, zeros[1:], step=zeros)
    with pytest.raises(ArgumentError, match="extras must have the shapes"):
        rollouts.step(legal, zeros, other=zeros)
    with pytest.raises(ArgumentError, match="from 0 to 1"):
        rollouts.take(gamma=2)
    for each in (rollouts, twin):
        play(each, range(9))
    assert rollouts.take().advantages.tolist() == twin.take().advantages.tolist()


@pytest.mark.parametrize(
    ("opponents", "cause"),
    [(["self", "self"], "Give one opponent, or 1"), ({"self": -1}, "weights"), ("slef", "slef")],
)
def test_wrong_opponents_are_refused(opponents, cause):
    with pytest.raises(ArgumentError, match=cause):
        Rollouts(FARAON, 2, opponents)


def test_it_needs_no_torch():
    program = (
        "import sys; sys.modules['torch'] = None; import pharaoh_gym.data;"
        "rollouts = pharaoh_gym.data.Rollouts(pharaoh_gym.load('faraon'), 3, 'random', seed=1);"
        "[rollouts.step(rollouts.masks.argmax(axis=1), [0, 0, 0]) for _ in range(2)];"
        "print(len(rollouts.take()))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert int(done.stdout) == 3
