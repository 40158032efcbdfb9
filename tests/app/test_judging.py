"""What a replay says of each move, and of each seat's chances."""

import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_app.sessions import advice
from pharaoh_app.sessions.replay import Replay
from tests.app.games import OPINIONATED, SEARCHING, cheops, faraon


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(advice, "_SECONDS_TO_ASK_AGAIN", 1000)


def verdicts(record, adviser):
    replay = Replay(record, list("abcd")[: record.game.num_players], adviser)
    return [replay.advice(index, None).verdict for index in range(len(record.moves))]


@pytest.mark.parametrize("name", ["faraon", "cheops"])
def test_an_agent_never_differs_from_its_own_moves(name):
    game = pharaoh_gym.load(name)
    state, agent = game.new_state(1), pharaoh_agents.load("heuristic", game, seed=77)
    while len(state.history) < 30 and not state.is_over:
        state.play(agent.act(state.view(state.to_move)))
    assert set(verdicts(state.record(), "heuristic")) == {"agrees"}


class Unsure:
    def act(self, view):
        return view.legal_actions()[-1]

    def preferences(self, view):
        return view.mask / view.mask.sum(), 0.0


def test_a_move_is_marked_only_if_the_agent_clearly_prefers_another(monkeypatch):
    state = faraon([])
    state.play(state.legal_actions()[0])
    assert verdicts(state.record(), OPINIONATED) == ["differs"]
    assert verdicts(state.record(), f"{__name__}:Unsure") == [None]
    monkeypatch.setattr(advice, "_SECONDS_TO_ASK_AGAIN", -1)
    assert verdicts(state.record(), OPINIONATED) == [None]


def test_ppo_judges_unless_the_chosen_agent_can():
    record = pharaoh_gym.load("cheops").new_state(1).record()
    assert Replay(record, list("abcd")).advisers.default == "ppo"
    for adviser in ("heuristic", "ppo-v1"):  # The second has only shaped values.
        curve = Replay(record, list("abcd"), adviser).curve(0, None)
        assert (curve.judge, curve.is_calibrated) == ("ppo", True)
    assert Replay(record, list("abcd"), SEARCHING).curve(0, None).judge == SEARCHING


def test_the_seats_chances_at_the_start_add_up_to_about_one():
    replay = Replay(pharaoh_gym.load("cheops").new_state(1).record(), list("abcd"))
    chances = [replay.curve(seat, None).chances[0] for seat in range(4)]
    assert sum(chances) == pytest.approx(1, abs=0.25)


class Calibrated(Unsure):
    has_chances = True

    def chances(self, view):
        return [0.3, 0.7]

    def value(self, view):
        return 1.0


def test_the_curve_draws_chances_and_never_a_networks_shaped_value():
    record = pharaoh_gym.load("cheops", players=2).new_state(1).record()
    curve = Replay(record, ["a", "b"], f"{__name__}:Calibrated").curve(1, None)
    assert (curve.chances, curve.is_calibrated) == ([0.7], True)
    assert not Replay(record, ["a", "b"], SEARCHING).curve(0, None).is_calibrated


class Buying:
    """Trades with the bank whenever it can, though it values the cards that this costs."""

    def act(self, view):
        return "trade wood ore" if "trade wood ore" in view.legal_moves() else "end"

    def value(self, view):
        return int(view.fields["hands"][view.seat].sum()) / 5 - 1


def test_the_judges_own_choice_is_no_drop():
    state = cheops({"wood": 8}, {})
    state.play("trade wood ore")
    state.play("trade wood wool")
    drops = Replay(state.record(), ["a", "b"], f"{__name__}:Buying").curve(0, None).drops
    assert [drop.move for drop in drops] == [1]
