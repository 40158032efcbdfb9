"""The games inside OpenSpiel, and its bots outside."""

import copy
import pickle
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import ismcts, mcts, outcome_sampling_mccfr
from open_spiel.python.observation import make_observation

import pharaoh_gym
from pharaoh_agents import arena
from pharaoh_gym import ArgumentError, FormatError, IllegalMoveError
from pharaoh_gym.openspiel import BotAgent, to_spiel

EXAMPLE = Path(__file__).parents[2] / "examples" / "openspiel_bots.py"
BOTS = SimpleNamespace(**runpy.run_path(str(EXAMPLE)))
GAMES = [
    "pharaoh_faraon(max_plies=40)",
    "pharaoh_faraon(players=3,stones=3,max_plies=40)",
    "pharaoh_cheops(players=3,max_turns=5)",
    "pharaoh_cheops(players=2,max_turns=5,shuffle=True,ship_moves=True,map=sinai)",
    "pharaoh_catan(players=3,max_turns=5)",
]


def random_states(game, seed):
    """One state, which goes on to the end of a random game."""
    state, rng = game.new_initial_state(), np.random.default_rng(seed)
    while not state.is_terminal():
        yield state
        state.apply_action(rng.choice(state.legal_actions()))


def before(move, options="players=3"):
    """A state of Cheops in which a move that starts so is legal, and that action."""
    for state in random_states(pyspiel.load_game(f"pharaoh_cheops({options})"), 1):
        for action in () if state.is_chance_node() else state.legal_actions():
            if state.action_to_string(action).startswith(move):
                return state, action
    raise AssertionError(move)


def chances(state):
    return {state.action_to_string(each): chance for each, chance in state.chance_outcomes()}


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_accepts_it(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pharaoh_faraon", "pharaoh_cheops(target=6)"])
def test_openspiel_accepts_whole_games(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=3, serialize=True, verbose=False)


def test_the_declared_properties():
    faraon, cheops = (pyspiel.load_game(f"pharaoh_{name}") for name in ("faraon", "cheops"))
    kinds = pyspiel.GameType
    assert faraon.get_type().chance_mode == kinds.ChanceMode.DETERMINISTIC
    assert faraon.get_type().information == kinds.Information.PERFECT_INFORMATION
    assert (faraon.max_chance_outcomes(), faraon.max_game_length()) == (0, 1000)
    assert cheops.get_type().chance_mode == kinds.ChanceMode.EXPLICIT_STOCHASTIC
    assert cheops.get_type().information == kinds.Information.IMPERFECT_INFORMATION
    assert (cheops.max_chance_outcomes(), cheops.num_players()) == (36, 4)
    assert (cheops.get_type().min_num_players, cheops.get_type().max_num_players) == (2, 4)
    assert cheops.observation_tensor_shape() == [cheops.game.observation_layout.size + 4]
    assert cheops.game == pharaoh_gym.load("cheops")


def test_a_state_that_chance_sets_up_is_not_read_under_other_rules():
    usual, changed = (pyspiel.load_game(f"pharaoh_catan({each})") for each in ("", "target=9"))
    with pytest.raises(FormatError, match="not of the game"):
        changed.deserialize_state(usual.new_initial_state().serialize())


def test_a_game_of_endless_haggling_is_no_longer_than_declared():
    game = pyspiel.load_game("pharaoh_cheops(max_turns=4,max_offers=20,offer_size=2)")
    state, order = game.new_initial_state(), ["give", "want", "offer", "reject", "roll", "end"]
    while not state.is_terminal():
        verbs = {state.action_to_string(each).split()[0]: each for each in state.legal_actions()}
        state.apply_action(verbs[next(verb for verb in [*order, *verbs] if verb in verbs)])
    assert game.max_game_length() / 2 < state.move_number() <= game.max_game_length()


@pytest.mark.parametrize("options", ["target=5", "target=5,shuffle=True"])
def test_a_game_is_the_same_as_outside(options):
    game = pyspiel.load_game(f"pharaoh_cheops({options},max_turns=60)")
    for state in random_states(game, 2):
        if not state.is_chance_node():
            ours, seat = state.to_state(), state.current_player()
            assert (seat, state.legal_actions()) == (ours.to_move, ours.legal_actions())
    replayed = state.to_state().record().final_state()
    assert replayed.is_over
    assert state.returns() == replayed.rewards
    assert state.observation_tensor(1) == [*replayed.observe(1), 0, 1, 0, 0]


@pytest.mark.parametrize("move", ["roll", "buy", "steal"])
def test_chance_is_a_node_with_the_rules_odds(move):
    state, action = before(move)
    expected = state.to_state().chance_outcomes(action)
    state.apply_action(action)
    assert chances(state) == expected
    for outcome in state.legal_actions():
        assert state.child(outcome).to_state().history[-1] == state.action_to_string(outcome)


def test_chance_nodes_deal_a_shuffled_board():
    def board(digits):
        state = pyspiel.load_game("pharaoh_cheops(shuffle=True)").new_initial_state()
        for digit in digits:
            assert state.is_chance_node()
            assert not any(state.observation_tensor(0)[:-4])
            state.apply_action(digit)
        return state.to_state().map

    first = board([0] * 6)
    assert board([0] * 6) == first
    assert first not in [board(np.eye(6, dtype=int)[place]) for place in range(6)]
    with pytest.raises(ArgumentError, match="not set the game up"):
        board([0])


def test_only_the_buyer_learns_its_card():
    state, action = before("buy")
    buyer, waiting = state.current_player(), state.child(action)
    first, last = (waiting.child(waiting.legal_actions()[place]) for place in (0, -1))
    for seat in range(3):
        for tell in ("information_state_string", "observation_string", "observation_tensor"):
            assert (getattr(first, tell)(seat) != getattr(last, tell)(seat)) == (seat == buyer)


def test_the_strings_tell_observations_and_histories_apart():
    strings, recalled = {}, []
    for state in random_states(pyspiel.load_game("pharaoh_cheops(players=2,max_turns=15)"), 3):
        tensor = state.observation_tensor(0)
        assert strings.setdefault(state.observation_string(0), tensor) == tensor
        recalled.append(state.information_state_string(0))
    assert len(set(recalled)) == len(recalled) > 100


def test_a_resampled_world_keeps_what_the_seat_knows_and_nothing_else():
    state, action = before("buy")
    seat, waiting = (state.current_player() + 1) % 3, state.child(action)
    twins = [waiting.child(waiting.legal_actions()[place]) for place in (0, -1)]
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    worlds = [twins[0].resample_from_infostate(seat, sampler) for _ in range(20)]
    worlds.append(worlds[0].resample_from_infostate(seat, sampler))
    known = {each.information_state_string(seat) for each in worlds}
    assert known == {twins[0].information_state_string(seat)}
    assert len({each.to_state().key() for each in worlds}) > 1
    assert len({each.resample_from_infostate(seat, lambda: 0.5).serialize() for each in twins}) == 1
    with pytest.raises(ArgumentError, match="chance node"):
        waiting.resample_from_infostate(seat, sampler)


def test_an_observer_has_the_named_fields_and_claims_no_more():
    state, _ = before("roll")
    game = state.get_game()
    observer = make_observation(game)
    observer.set_from(state, 2)
    for name, field in game.game.observation_layout.split(state.to_state().observe(2)).items():
        assert (observer.dict[name] == field).all()
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    assert make_observation(game, public) is None


@pytest.mark.parametrize("name", GAMES)
def test_no_two_seats_have_the_same_tensor(name):
    state = pyspiel.load_game(name).new_initial_state()
    seats = range(state.num_players())
    assert len({tuple(state.observation_tensor(seat)) for seat in seats}) == len(seats)


def test_the_information_state_tensor_is_refused():
    state, _ = before("roll")
    game = state.get_game()
    for ask in (state.information_state_tensor, game.information_state_tensor_size):
        with pytest.raises(NotImplementedError, match="observation_tensor"):
            ask()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # Its reach probabilities underflow.
def test_outcome_sampling_plays_a_game_that_is_longer_than_the_stack(monkeypatch):
    monkeypatch.setattr(np.random, "choice", np.random.default_rng(1).choice)
    game, limit = (
        pyspiel.load_game("pharaoh_cheops(players=2,max_turns=100)"),
        sys.getrecursionlimit(),
    )
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(game)
    try:
        sys.setrecursionlimit(600)
        solver.iteration()
        assert sys.getrecursionlimit() > 600
    finally:
        sys.setrecursionlimit(limit)
    first = solver.average_policy().action_probabilities(game.new_initial_state())
    assert sum(first.values()) == pytest.approx(1)


def facts(state):
    seats = range(state.num_players())
    return str(state), state.history(), [state.information_state_string(seat) for seat in seats]


@pytest.mark.parametrize("name", GAMES)
def test_a_serialised_state_comes_back_whole(name):
    game = pyspiel.load_game(name)
    for state in random_states(game, 1):
        twins = [state] if state.is_chance_node() or state.move_number() % 10 == 0 else []
        if twins and not state.is_chance_node():
            others = to_spiel(state.to_state()), state.resample_from_infostate(1, lambda: 0.5)
            twins += [*others, *(each.child(each.legal_actions()[0]) for each in others)]
        for twin in twins:
            assert facts(game.deserialize_state(twin.serialize())) == facts(twin)


def test_a_serialised_state_is_read_only_if_it_is_sound_and_holds_no_pickle():
    state, _ = before("roll")
    game, text = state.get_game(), state.serialize()
    pickled = pyspiel.State.serialize(state)
    assert facts(pyspiel.Game.deserialize_state(game, pickled)) == facts(state)
    for wrong, reason in {
        pickled: "holds a pickle",
        text[:-9]: "no serialised state",
        text.replace('"actions":[', '"actions":[0,'): "does not replay",
        text.replace('"version":1', '"version":2', 1): "version",
        before("roll", "players=3,discard_limit=9")[0].serialize(): "not of the game",
        to_spiel(pharaoh_gym.load("catan")).new_initial_state().serialize(): "not of the game",
    }.items():
        with pytest.raises(FormatError, match=reason):
            game.deserialize_state(wrong)


def test_the_sample_state_opens():
    game = pyspiel.load_game("pharaoh_cheops(players=3)")
    text = (Path(__file__).parents[1] / "samples" / "openspiel-state-v1.json").read_text("utf-8")
    assert facts(game.deserialize_state(text)) == facts(before("buy")[0])


def test_a_wrong_action_or_outcome_changes_nothing():
    state, roll = before("roll")
    buy = state.get_game().game.action_layout["buy"].start
    for node, wrong in [(state, buy), (state, 10**6), (state.child(roll), 36)]:
        stored = node.serialize()
        with pytest.raises(IllegalMoveError):
            node.apply_action(wrong)
        assert node.serialize() == stored
    with pytest.raises(ArgumentError, match="players"):
        pyspiel.load_game("pharaoh_cheops", {"players": 7})
    with pytest.raises(ArgumentError, match="damaged"):
        pyspiel.load_game("pharaoh_cheops", {"packed": "zz"})
    with pytest.raises(ArgumentError, match="resample"):
        to_spiel(state.to_state().view(0))


def test_any_map_survives_a_games_string_and_copies():
    dealt = pharaoh_gym.load("cheops", shuffle=True).new_state(7).map
    ours = pharaoh_gym.load("cheops", players=3, map=dealt, max_turns=2**40)
    game = to_spiel(ours)
    for twin in (pyspiel.load_game(str(game)), copy.deepcopy(game)):
        assert twin.game == ours


@pytest.mark.parametrize("name", ["cheops", "catan"])
def test_rule_options_are_parameters_and_survive_a_games_string(name):
    costs = {"city": {"grain": 1, "ore": 2}, "road": {}}
    options = {"costs": costs, "points": {"army": 1}, "deck": {}, "discard_limit": 9}
    ours, usual = pharaoh_gym.load(name, **options), pyspiel.load_game(f"pharaoh_{name}")
    typed = f"pharaoh_{name}(costs=(city=(grain=1,ore=2),road=()),points=(army=1),discard_limit=9)"
    games = pyspiel.load_game(f"pharaoh_{name}", options), pyspiel.load_game(typed), to_spiel(ours)
    for game in games:
        twins = game, pyspiel.load_game(str(game)), copy.deepcopy(game)
        assert [twin.game for twin in twins] == [ours] * 3
        assert str(game) != str(usual)
    assert pyspiel.load_game(str(usual)).game == pharaoh_gym.load(name)
    with pytest.raises(ArgumentError, match="army"):
        pyspiel.load_game(f"pharaoh_{name}", {"points": {"armee": 1}})


def test_a_pickle_opens_in_a_new_process_that_ends_well():
    state, roll = before("roll")
    program = "import pickle, sys; game, state = pickle.load(sys.stdin.buffer); "
    program += "print(game.num_players(), state.child(7).to_state().history[-1], end='')"
    stored = pickle.dumps((state.get_game(), state.child(roll)))
    assert subprocess.check_output([sys.executable, "-c", program], input=stored) == b"3 roll 2 2"


def test_its_learning_environment_plays_a_game():
    env = rl_environment.Environment("pharaoh_cheops", players=2, max_turns=3)
    step = env.reset()
    while not step.last():
        step = env.step(step.observations["legal_actions"][step.current_player()][:1])
    assert step.rewards == [0, 0]


def test_its_searches_run_with_their_own_defaults():
    state, _ = before("buy", "players=2,max_turns=40")
    game, evaluator = state.get_game(), mcts.RandomRolloutEvaluator(max_length=5)
    for bot in (ismcts.ISMCTSBot(game, evaluator, 1, 30), mcts.MCTSBot(game, 1, 30, evaluator)):
        assert bot.step(state) in state.legal_actions()


def test_the_examples_searches_play_whole_games_and_take_a_win():
    faraon = pyspiel.load_game("pharaoh_faraon(stones=4,max_plies=200)")
    cheops = pyspiel.load_game("pharaoh_cheops(players=2,target=4,max_offers=0)")
    for game, searcher in ((faraon, BOTS.Mcts), (cheops, BOTS.IsMcts)):
        ends = (BOTS.play(game, searcher(5, seed), seed).to_state() for seed in range(4, 40))
        # A point card that is bought wins only by luck.
        end = next(each for each in ends if each.winners and each.history[-1] != "buy point")
        state = end.record().states(1)[-2]
        seat = state.to_move
        state.play(searcher(300, seed=1).act(state.view(seat)))
        assert state.winners == [seat]


@pytest.mark.slow
def test_the_examples_searches_beat_random_players():
    faraon = pyspiel.load_game("pharaoh_faraon(stones=4,max_plies=200)")
    assert [BOTS.play(faraon, BOTS.Mcts(60), seed).returns()[0] for seed in range(4)] == [1] * 4
    cheops = pyspiel.load_game("pharaoh_cheops(target=4,max_offers=0)")
    wins = sum(BOTS.play(cheops, BOTS.IsMcts(), seed).returns()[0] > 0 for seed in range(12))
    assert wins >= 8  # A random player gets there less than once in a hundred tries.


@pytest.mark.parametrize(
    ("bot", "name", "options"),
    [("Mcts", "faraon", {"stones": 4}), ("IsMcts", "cheops", {"players": 2, "max_turns": 6})],
)
def test_a_bot_enters_the_arena_and_repeats_its_games(bot, name, options, tmp_path):
    game, entrants = pharaoh_gym.load(name, **options), [f"{EXAMPLE}:{bot}:simulations=8", "random"]
    settings = {"games": 2, "workers": 1, "progress": False, "blunders": False, "records": True}
    played = []
    for folder in (tmp_path / "first", tmp_path / "second"):
        report = arena.match(game, entrants, folder=folder, **settings)
        assert [player.forfeits for player in report.players] == [0, 0]
        played.append([pharaoh_gym.Record.load(f).moves for f in sorted(folder.glob("records/*"))])
    assert played[0] == played[1] != []


def test_a_bot_is_an_opponent_and_sees_no_hidden_card():
    agent = BotAgent(lambda game, seat, rng: pyspiel.make_uniform_random_bot(seat, 1), seed=1)
    env = gymnasium.make("cheops_env:Cheops-v0", opponents=agent, seat=3)
    assert env.reset(seed=1)[1]["action_mask"].any()

    state, seen = before("buy")[0].to_state(), set()
    spy = SimpleNamespace(step=lambda world: seen.add(world.to_state().key()) or 0)
    for seed in range(5):
        view = state.resample(state.to_move, seed).view(state.to_move)
        BotAgent(lambda *_: spy, seed=1).act(view)
    assert len(seen) == 1
    with pytest.raises(ArgumentError, match="seat to move"):
        agent.act(state.view((state.to_move + 1) % 3))
