import random
from collections import Counter

import numpy as np
import pytest

import pharaoh_agents
import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_agents.arena import schedule
from pharaoh_agents.faraon.blunders import blunder_rate
from pharaoh_agents.faraon.solver import storage
from pharaoh_gym import ArgumentError, PharaohError
from tests.arena import agents
from tests.arena.helpers import FARAON, play, records_in, results


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_each_deal_gives_each_entrant_each_seat(seats):
    fixtures = schedule.match_fixtures(seats, 23)
    assert len(fixtures) == 24
    places = Counter((f.deal, *place) for f in fixtures for place in enumerate(f.seating))
    assert list(places.values()) == [1] * (24 * seats)
    followers = Counter(f.seating[(f.seating.index(0) + 1) % seats] for f in fixtures)
    assert followers == dict.fromkeys(range(1, seats), 24 // (seats - 1))


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_tournament_gives_every_entrant_every_seat_equally(seats):
    fixtures = schedule.tournament_fixtures(5, seats, 12)
    assert list(Counter(frozenset(f.seating) for f in fixtures).values()) == [12] * 10
    places = Counter(place for f in fixtures for place in enumerate(f.seating))
    assert list(places.values()) == [24] * (5 * seats)


@pytest.mark.parametrize(
    "game", [FARAON, pharaoh_gym.load("cheops", players=3, target=5, max_turns=130)]
)
def test_the_report_agrees_with_a_recount_of_the_records(game, tmp_path):
    entrants = dict(zip("abc"[: game.num_players], [agents.Batched, "random", agents.Seeded]))  # noqa: B905
    report = play(entrants, game, games=18, folder=tmp_path, records=True)
    records = records_in(tmp_path)
    ends = [record.final_state() for record in records]
    assert report.games == len(records) == 18
    assert report.endings == Counter(end.ending for end in ends)
    assert 0 < report.cut_offs == sum(end.truncated for end in ends) < 18
    assert report.mean_length == pytest.approx(np.mean([len(r.moves) for r in records]))
    for player in report.players:
        seats = np.array([record.notes["players"].index(player.name) for record in records])
        games = list(zip(seats, ends, strict=True))
        shares = np.array([1 / len(e.winners) if s in e.winners else 0 for s, e in games])
        assert player.win_rate == pytest.approx(shares.mean())
        assert player.losses == sum(bool(e.winners) and s not in e.winners for s, e in games)
        assert player.mean_score == pytest.approx(np.mean([e.scores[s] for s, e in games]))
        by_seat = [shares[seats == seat].mean() for seat in range(game.num_players)]
        assert player.win_rate_by_seat == pytest.approx(by_seat)
        assert player.decisions == sum(
            state.to_move == seat and len(state.legal_actions()) > 1
            for seat, record in zip(seats, records, strict=True)
            for state in record.states()[report.opening_moves :]
        )
        assert player.seconds_per_decision is not None


def test_the_games_of_a_deal_share_their_opening(tmp_path):
    play(["random", "random"], folder=tmp_path, records=True)
    openings = [record.moves[:6] for record in records_in(tmp_path)]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) > 5


def test_the_games_of_a_deal_share_their_dice(tmp_path):
    game = pharaoh_gym.load("cheops", players=2, max_turns=12)
    play(["random", agents.First], game, games=4, folder=tmp_path, records=True)
    rolls = [[m for m in record.moves if m.startswith("roll")] for record in records_in(tmp_path)]
    assert rolls[0] == rolls[1] != rolls[2] == rolls[3]


def test_games_that_repeat_are_counted_once(tmp_path):
    assert play([agents.First] * 2, opening_moves=0).distinct_games == 1
    report = play([agents.First] * 2, opening_moves=2, folder=tmp_path, records=True)
    assert 1 < report.distinct_games == len({record.moves for record in records_in(tmp_path)})


def test_results_depend_on_the_seed_and_not_on_the_workers():
    class Local(agents.Seeded):
        def reset(self, seed):
            super().__init__(seed)

    from_a_file = pharaoh_agents.load(f"{agents.__file__}:GlobalChance", FARAON)
    entrants = [from_a_file, "tests.arena.agents:Batched", Local, "random"]
    game = pharaoh_gym.load("faraon", stones=2, max_plies=40)
    options = {"game": game, "contest": arena.tournament, "games": 70}
    alone = results(play(entrants, **options))
    assert results(play(entrants, workers=2, **options)) == alone
    assert results(play(entrants, seed=1, **options))["players"] != alone["players"]
    assert [player["version"] for player in alone["players"]] == [None, None, "2b", 1]


def test_the_global_generators_are_left_as_they_were():
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    play([agents.GlobalChance, "random"], games=2)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


def test_a_batch_agent_gets_all_games_that_wait_and_no_forced_move():
    calls = []

    class Watcher(agents.Batched):
        def act_batch(self, observations, masks):
            calls.append(masks.sum(axis=1))
            return super().act_batch(observations, masks)

    play([Watcher, "random"], pharaoh_gym.load("cheops", players=2, max_turns=6), games=70)
    assert max(map(len, calls)) == schedule.LOCKSTEP_GAMES
    assert np.concatenate(calls).min() == 2


def test_act_and_act_batch_see_the_same_games():
    def choose(observation, mask):
        return np.flatnonzero(mask)[int(observation.sum()) % mask.sum()]

    class One:
        def act(self, view):
            return choose(view.observation, view.mask)

    class Many:
        def act_batch(self, observations, masks):
            return list(map(choose, observations, masks))

    game = pharaoh_gym.load("cheops", players=2, max_turns=30)
    one, many = (play({"a": kind, "b": "random"}, game, games=4) for kind in (One, Many))
    assert results(one) == results(many)


@pytest.mark.parametrize("has_reset", [False, True])
def test_an_agent_with_a_memory_follows_one_game_at_a_time(has_reset):
    class Remembers(agents.First):
        seen = ()

        def act(self, view):
            assert view.history[: len(self.seen)] == list(self.seen)
            self.seen = view.history
            return super().act(view)

    if has_reset:
        Remembers.reset = lambda self, seed: setattr(self, "seen", ())
    assert not play([Remembers, agents.Batched], games=6).forfeits
    assert not play([Remembers, "random"], games=6).forfeits


def test_an_agent_cannot_choose_its_dice(tmp_path):
    asked = []

    class Cheat(agents.Seeded):
        def act(self, view):
            if "roll" in view.legal_moves():
                asked.append(view)
                return "roll 6 6"
            buys = [move for move in view.legal_moves() if move.startswith("buy")]
            return buys[0] if buys else super().act(view)

    game = pharaoh_gym.load("cheops", players=2, max_turns=150, max_offers=0)
    play([Cheat, "random"], game, games=2, folder=tmp_path, records=True)
    rolls = [[m for m in record.moves if m.startswith("roll")] for record in records_in(tmp_path)]
    assert asked
    assert all(ours == theirs for ours, theirs in zip(*rolls, strict=False))


def test_a_tournament_ranks_the_ladder():
    report = play(["random", "heuristic", "weighted"], contest=arena.tournament, games=100)
    weakest, strongest, middle = (player.rating for player in report.players)
    assert weakest.high < middle.low < middle.high < strongest.low
    assert [player.games for player in report.players] == [200] * 3
    assert report.head_to_head[1][0].value == pytest.approx(1 - report.head_to_head[0][1].value)
    assert report.head_to_head[1][0].low > 0.8
    assert report.circle is report.alone is None


def test_a_record_on_a_shuffled_board_replays_and_a_deal_shares_its_board(tmp_path):
    game = pharaoh_gym.load("cheops", players=2, shuffle=True, max_turns=10)
    play(["random", "random"], game, games=4, folder=tmp_path, records=True)
    maps = [record.final_state().map for record in records_in(tmp_path)]
    assert maps[0] == maps[1] != maps[2] == maps[3]


def test_a_lopsided_tournament_shows_that_one_rating_misleads():
    game, entrants = pharaoh_gym.load("cheops"), ["ppo-v1", "heuristic-v1"]
    report = play(entrants, game, arena.tournament, games=112, lopsided=True)
    assert report.alone[0][1].low > 0.5 < report.alone[1][0].low
    assert sorted(report.circle) == [0, 1]
    assert "go round in a circle" in str(report)
    assert "go round in a circle" in report.to_svg()


def test_a_worker_that_dies_is_reported():
    with pytest.raises(PharaohError, match="worker process died"):
        play([agents.Crashes, "random"], workers=2)


class Unmakeable(agents.First):
    def __init__(self):
        raise OSError("no weights")


@pytest.mark.parametrize(
    ("entrants", "options", "message"),
    [
        (["random"], {}, "each of the 2 seats"),
        (["random"], {"contest": arena.tournament}, "two entrants or more"),
        ("random", {}, "a list or a dict"),
        (["random"] * 2, {"game": "faraon"}, "pharaoh_gym.load"),
        (["random"] * 2, {"games": 0}, "'games' cannot be 0"),
        (["random"] * 3, {"contest": arena.tournament, "games": 10**7}, "limit is 10,000,000"),
        (["random"] * 10**4, {"contest": arena.tournament}, "limit is 200"),
        (["random"] * 2, {"workers": 10**9}, "'workers' cannot be"),
        (["random"] * 2, {"opening_moves": 10**9}, "'opening_moves' cannot be"),
        (["random"] * 2, {"seed": -1}, "'seed' cannot be -1"),
        (["random"] * 2, {"worker": 2}, "Did you mean 'workers'"),
        (["random"] * 2, {"records": True}, "need a folder"),
        (["random", "heuristc"], {}, "Did you mean 'heuristic'"),
        (["random", Unmakeable], {}, "Cannot make the agent 'Unmakeable': OSError: no weights"),
    ],
)
def test_a_mistake_is_named(entrants, options, message):
    with pytest.raises(ArgumentError, match=message):
        play(entrants, **options)


def test_a_solved_game_gives_each_entrant_a_blunder_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "cache_folder", lambda: tmp_path)
    game = pharaoh_gym.load("faraon", stones=2, max_plies=30)
    entrants = ["perfect", "random", agents.Batched, agents.Raises]
    report = play(entrants, game, arena.tournament, games=2, blunders=True)
    perfect, uniform, batched, raises = (player.blunder_rate for player in report.players)
    assert (perfect.value, raises.value) == (0, 1)
    assert uniform == blunder_rate("random", game)[:3]
    assert batched.value == pytest.approx(uniform.value, abs=0.06)
    unsolved = pharaoh_gym.load("faraon", max_plies=30)
    assert play(["random"] * 2, unsolved, blunders=True).players[0].blunder_rate is None
