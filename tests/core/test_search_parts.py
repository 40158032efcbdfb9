"""What a search of one's own needs: chance outcomes to read and to force, and worlds."""

import numpy as np
import pytest

import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_gym import OPEN, ArgumentError, IllegalMoveError, SeatedBatch
from tests.core.games import game_of, on_games, played_game
from tests.core.test_batch import holding, rows

CHEOPS = game_of("cheops")


def one_move_of_each_verb(game):
    """States, and the action that was played in each."""
    states = played_game(game, 0)
    pairs = zip(states, states[-1].history, strict=False)
    found = {move.split()[0]: (state, state.action(move)) for state, move in pairs}
    return [state for state, _ in found.values()], [action for _, action in found.values()]


def long_form(state, action, outcome):
    return f"{state.move_text(action)} {state.game.outcome_texts(action)[outcome]}".strip()


@on_games(["faraon", "cheops", "catan"])
def test_outcomes_are_told_weighed_and_forced_as_in_a_state(game):
    states, actions = one_move_of_each_verb(game)
    batch = holding(states, autoreset=False)
    odds = batch.outcome_probabilities(actions)
    for state, action, row in zip(states, actions, odds, strict=True):
        named = {long_form(state, action, each): row[each] for each in np.flatnonzero(row)}
        assert named == pytest.approx(state.chance_outcomes(action))

    assert (batch.outcomes == -1).all()
    batch.step(actions)
    told = list(map(long_form, states, actions, batch.outcomes))
    assert told == [state.clone().play(actions[row]) for row, state in enumerate(states)]

    batch, last = (
        holding(states, autoreset=False),
        odds.shape[1] - 1 - (odds > 0)[:, ::-1].argmax(1),
    )
    batch.step(actions, outcomes=last)
    assert batch.outcomes.tolist() == last.tolist()
    twins = [state.clone() for state in states]
    for twin, action, outcome in zip(twins, actions, last, strict=True):
        twin.play(long_form(twin, action, outcome))
    assert rows(batch) == [twin.fields.tobytes() for twin in twins]


def before(verb):
    states, actions = one_move_of_each_verb(CHEOPS)
    return next(
        pair for pair in zip(states, actions, strict=True) if verb in pair[0].move_text(pair[1])
    )


def test_only_the_named_outcomes_of_one_step_are_forced():
    state, roll = before("roll")
    batch, own = holding([state] * 3), holding([state])
    own.step([roll])
    other = (own.outcomes[0] + 1) % 36
    batch.step([roll] * 3, where=[True, True, False], outcomes=[other, -1, 99])
    assert batch.outcomes.tolist() == [other, own.outcomes[0], -1]
    batch[:] = state
    batch.step([roll] * 3)
    assert batch.outcomes.tolist() == [own.outcomes[0]] * 3


def test_an_impossible_outcome_is_refused_and_nothing_is_played():
    founding = CHEOPS.new_state(1)
    cases = [
        (*before("roll"), 36),
        (*before("roll"), -2),
        (founding, founding.legal_actions()[0], 1),
    ]
    states = played_game(CHEOPS, 0)
    for state, move in zip(states, states[-1].history, strict=False):
        if move.startswith("steal") and len(state.chance_outcomes(move)) < 5:
            odds = holding([state]).outcome_probabilities([state.action(move)])
            cases.append((state, state.action(move), odds.argmin()))  # The victim has none of it.
    assert len(cases) > 3
    for state, action, outcome in cases:
        batch = holding([state, state])
        with pytest.raises(IllegalMoveError, match=f"Game 1: .* cannot have the outcome {outcome}"):
            batch.step([action] * 2, outcomes=[-1, outcome])
        assert rows(batch) == [state.fields.tobytes()] * 2
    with pytest.raises(IllegalMoveError, match="out of range"):
        batch.outcome_probabilities([action, 10**6])


def late_states():
    return [state for state in played_game(CHEOPS, 0)[-300::40] if len(state.legal_actions()) > 1]


def with_other_secrets(states):
    return [state.resample(state.to_move, seed=7) for state in states]


class Keeps:
    def __init__(self):
        self.worlds = []

    def act_batch(self, observations, masks, worlds):
        assert np.array_equal(worlds.observations, observations)
        assert np.array_equal(worlds.masks, masks)
        self.worlds += rows(worlds)
        actions = worlds.random_actions()
        worlds.playout()  # They are the agent's own to change.
        return actions


def test_the_worlds_of_act_batch_depend_on_nothing_that_is_hidden():
    states, agents = late_states(), (Keeps(), Keeps(), Keeps())
    batches = holding(states), holding(with_other_secrets(states)), holding(states[:2])
    actions = [batch.agent_actions(agents[row]).tolist() for row, batch in enumerate(batches)]
    assert agents[0].worlds == agents[1].worlds
    assert agents[0].worlds[:2] == agents[2].worlds
    assert actions[0] == actions[1]
    assert rows(batches[0]) == [state.fields.tobytes() for state in states]
    assert not set(agents[0].worlds) & set(rows(batches[0]) + rows(batches[1]))


def test_a_batch_deals_worlds_for_each_game():
    states = late_states()
    batch = holding(states)
    worlds = batch.worlds(3, seed=1)
    assert np.array_equal(worlds.observations, batch.observations.repeat(3, axis=0))
    assert len(set(rows(worlds))) == 3 * len(batch)
    assert rows(worlds) == rows(holding(with_other_secrets(states)).worlds(3, seed=1))
    assert rows(worlds) != rows(batch.worlds(3, seed=2))
    with pytest.raises(ArgumentError, match="from 1 to"):
        batch.worlds(10**9)


SHORT = pharaoh_gym.load("faraon", max_plies=12)


def test_a_seed_fixes_the_worlds_and_each_decision_gets_new_ones():
    seated = SeatedBatch(SHORT.new_batch(2), [agent := Keeps()], [[OPEN, 0]])
    for _ in range(2):
        seated.reset(seed=1)
        while not seated.is_over.all():
            seated.step(seated.batch.masks.argmax(axis=1))
    dice = np.frombuffer(b"".join(agent.worlds), SHORT.state_dtype)["dice_stream"].reshape(2, -1)
    assert (dice[0] == dice[1]).all()
    assert len(set(dice[0])) == len(dice[0]) > 4


def test_worlds_also_come_through_act_and_in_the_arena():
    view = SHORT.new_state(1).view(0)
    first, second = (pharaoh_gym.load_agent(Keeps, SHORT, seed=1) for _ in range(2))
    assert [first.act(view), first.act(view)] == [second.act(view), second.act(view)]
    assert first.worlds == second.worlds
    assert first.worlds[0] != first.worlds[1]
    report = arena.match(
        SHORT, [Keeps, "random"], games=4, workers=1, progress=False, blunders=False
    )
    assert (report.players[0].decisions > 0, len(report.forfeits)) == (True, 0)
