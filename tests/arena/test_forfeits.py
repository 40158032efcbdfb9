import numpy as np
import pytest

import pharaoh_gym
from tests.arena import agents
from tests.arena.helpers import play


def answering(answer):
    return type("Answers", (), {"act": lambda self, view: answer(view)})


def answering_batches(answer):
    return type("Answers", (), {"act_batch": lambda self, observations, masks: answer(masks)})


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (agents.Raises, "KeyError (agents.py, line"),
        (agents.Exits, "SystemExit"),
        (agents.CompiledIllegal, "illegal action"),
        (answering(lambda view: view.mask.argmin()), "is illegal for seat"),
        (answering(lambda view: 10**30), "out of range"),
        (answering(lambda view: None), "not None"),
        (answering(lambda view: "jump"), "'jump'"),
        (answering_batches(lambda masks: masks.argmin(axis=1)), "is illegal for seat"),
        (answering_batches(lambda masks: masks.argmax(axis=1) + 2**16), "out of range"),
        (answering_batches(lambda masks: masks * 0.5), "must be integers"),
        (answering_batches(lambda masks: []), "must have shape"),
    ],
)
def test_a_failing_agent_forfeits_and_the_record_is_kept(agent, reason, tmp_path):
    report = play({"good": "random", "bad": agent}, games=4, folder=tmp_path)
    good, bad = report.players
    assert (good.wins, good.forfeits, bad.wins, bad.losses, bad.forfeits) == (4, 0, 0, 4, 4)
    assert report.endings == {"forfeit": 4}
    assert report.mean_length is None
    assert len(report.forfeits) == 4
    for forfeit in report.forfeits:
        assert forfeit.player == 1
        assert reason in forfeit.reason
        record = pharaoh_gym.Record.load(forfeit.path)
        assert record == forfeit.record
        assert record.notes["players"][record.final_state().to_move] == "bad"


def test_a_batch_agent_forfeits_only_the_games_in_which_it_fails():
    def fail_on_nine_choices(masks):
        assert not np.any(masks.sum(axis=1) == 9)
        return masks.argmax(axis=1)

    report = play([answering_batches(fail_on_nine_choices), "random"])
    assert 0 < len(report.forfeits) < report.games
    assert {len(each.record.final_state().legal_actions()) for each in report.forfeits} == {9}


def test_the_other_seats_share_a_forfeited_game():
    game = pharaoh_gym.load("faraon", players=3)
    report = play(["random", agents.Raises, "random"], game, games=6)
    assert [player.win_rate for player in report.players] == [0.5, 0, 0.5]
