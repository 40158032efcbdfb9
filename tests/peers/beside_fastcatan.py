"""Tests that need fastcatan, and so Python 3.12 or later. `tests/installs` runs them there."""

import json
import random
import time
from collections import Counter

import gymnasium
import numpy as np
import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_agents.catan import peer
from pharaoh_agents.catan.mirror import Disagreement, Mirror, hosted_game
from pharaoh_agents.catan.outside import outside
from pharaoh_agents.catan.peer import First
from pharaoh_agents.catan.translation import Translator
from pharaoh_gym import ArgumentError
from pharaoh_gym.agent import CompiledAgent
from tests.cheops import recount

TRANSLATOR = Translator(hosted_game())
# Even play would seldom build, and so seldom cut a road or empty the bank.
WEIGHTS = np.where(np.arange(First.PLAYER_TRADE) < First.ROAD, 50.0, 1.0)
WEIGHTS[First.TRADE : First.BUY] = WEIGHTS[First.PLENTY : First.MONOPOLY] = 0.2


def steps(seed, translator=TRANSLATOR):
    """A whole game, by AlphaBeta for even seeds and at random for odd ones."""
    mirror, rng = Mirror(translator, seed), random.Random(seed)
    while not mirror.host.is_over:
        legal = np.flatnonzero(mirror.host.mask)
        at_random = int(rng.choices(legal, WEIGHTS[legal])[0])
        mirror.step(at_random if seed % 2 else mirror.host.alphabeta())
        yield mirror


def test_the_referee_differs_only_where_it_departs_from_the_printed_rules():
    found, moves = Counter(), 0
    for seed in range(60):
        *_, mirror = steps(seed)
        found, moves = found + mirror.disagreements, moves + mirror.moves
        assert Disagreement.OTHER not in found, f"seed {seed}"
        if not mirror.disagreements:
            assert mirror.state.winners == [mirror.winner]
            lengths = mirror.state.fields["road_lengths"].tolist()
            assert lengths == recount.road_lengths(mirror.state.to_dict())
    assert {Disagreement.ROAD, Disagreement.LONGEST_ROAD} <= set(found)
    assert found.total() < moves / 50


@pytest.mark.parametrize(
    "changes", [{"costs": {"city": {"ore": 3}}}, {"points": {"army": 1}}, {"discard_limit": 8}]
)
def test_the_referee_would_catch_a_wrong_rule(changes):
    wrong = Translator(hosted_game())
    wrong.game = pharaoh_gym.load("catan", **hosted_game().options | changes)
    found = (m.disagreements for seed in range(1, 9, 2) for m in steps(seed, wrong))
    assert any(Disagreement.OTHER in each for each in found)


def test_a_position_of_ours_becomes_the_record_that_the_host_has():
    its_own = {"turns", "generator", "mask", "padding", "discarder", "reached", "road_lengths"}
    for seed in (0, 1):
        for mirror in steps(seed):
            if not mirror.host.is_over:
                record = TRANSLATOR.their_record(mirror.state)
                for name in set(peer.RECORD.names) - its_own:
                    assert np.array_equal(record[name], mirror.host.record[name]), name


def test_alphabeta_plays_in_the_arena_and_declines_offers():
    game = pharaoh_gym.load("catan")
    report = arena.match(game, ["alphabeta", *["random"] * 3], games=8, seed=0, workers=1)
    assert report.players[0].win_rate > 0.7
    seats = [{"settlements": [0], "hand": {"ore": 3}}, {"hand": {"wool": 1}}, {}, {}]
    state = game.state_from_dict({"players": seats})
    for move in ("give ore", "give ore", "give ore", "want wool", "offer"):
        state.play(move)
    assert state.move_text(pharaoh_agents.load("alphabeta", game).act(state.view(1))) == "reject"


def test_alphabeta_takes_the_two_cards_that_it_played_plenty_for():
    game = pharaoh_gym.load("catan", shuffle=False)
    builder = {"settlements": [8], "hand": {"grain": 1, "ore": 2}, "cards": {"plenty": 1}}
    state = game.state_from_dict({"players": [builder, {}, {}, {}]})
    agent = pharaoh_agents.load("alphabeta", game, seed=0)
    moves = [state.play(agent.act(state.view(0))) for _ in range(4)]
    assert sorted(moves) == ["city 8", "play plenty", "take grain", "take ore"]


def test_alphabeta_is_an_environments_opponent():
    env = gymnasium.make("catan_env:Catan-v0", opponents="alphabeta", max_offers=0)
    env.reset(seed=0)
    rng, is_over = np.random.default_rng(0), False
    while not is_over:
        _, reward, is_over, _, _ = env.step(rng.choice(np.flatnonzero(env.action_masks())))
    assert reward < 0


class Spy:
    def act(self, view):
        others = np.arange(4) != view.seat
        assert np.array_equal(view.fields["hands"][others], view.fields["known"][others])
        assert not view.fields["cards"][others].any()
        return random.choice(view.legal_moves())


class Cheat:
    def act(self, view):
        return "end"


def test_outside_gives_only_a_view_repeats_and_counts_forfeits(tmp_path):
    first, second = (outside(Spy, games=8, seed=3, workers=1) for _ in range(2))
    assert (first.forfeits, first.win_share.value) == ([], 0)
    assert first.moves == second.moves > 1000
    lost = outside(Cheat, games=4)
    assert len(lost.forfeits) == 4
    assert "forfeited 4 games" in str(lost)
    for suffix in ("json", "csv", "md", "tex", "png"):
        first.save(tmp_path / f"result.{suffix}")
    assert json.loads((tmp_path / "result.json").read_text())["games"] == 8
    with pytest.raises(ArgumentError, match="all 4 seats"):
        outside(Spy, games=6)


def test_compiling_an_agent_is_no_part_of_its_decisions(monkeypatch):
    act, clock = CompiledAgent.act, [0]

    def slow_at_first(agent, view):
        clock[0] += 1000 if clock[0] else 10**10
        return act(agent, view)

    monkeypatch.setattr(CompiledAgent, "act", slow_at_first)
    monkeypatch.setattr(time, "perf_counter_ns", lambda: clock[0])
    assert outside("weighted", games=4, workers=1).seconds_per_decision == pytest.approx(1e-6)
