"""The heuristic's habits, each in a position that shows one."""

import numpy as np
import pytest

import pharaoh_gym
from cheops_env.components import SUPPLY, Card, Item, Kind
from cheops_env.rules import turn
from cheops_env.state import Phase, Position
from pharaoh_agents.cheops.heuristic import Heuristic, HeuristicV2
from pharaoh_agents.cheops.heuristic.board_facts import (
    IN_REACH,
    distances,
    look_beyond,
    study_board,
)
from pharaoh_agents.cheops.heuristic.decisions import decide_next
from pharaoh_agents.cheops.heuristic.memory import Plan
from pharaoh_agents.cheops.heuristic.planning import (
    forget_plan_unless_same,
    forget_plans,
    plan_address,
)
from pharaoh_agents.cheops.pips import corner_pips, hex_pips
from pharaoh_gym.engine import BY_CHANCE, PLAYING, Choices
from pharaoh_gym.native.kernels import entry
from pharaoh_gym.native.structs import scratch, struct_at
from tests.cheops.setups import chain, cheops, play, position, seat


def choices(state, name="heuristic"):
    batch = state.game.new_batch(20, 0)
    batch[:] = state
    return {state.move_text(action) for action in batch.agent_actions(name)}


def test_it_robs_the_leader():
    seats = seat(41), seat(63, hand="wool"), seat(cities=[82, 20], hand="wool")
    state = position(*seats, phase="robber")
    for move in choices(state):
        assert play(state.clone(), move).legal_moves() == ["steal 2"]


def test_a_knight_drives_the_robber_off_before_the_roll():
    player = seat(63, holds="knight")
    assert choices(position(player, phase="roll", robber="C4")) == {"play knight"}
    assert choices(position(player, phase="roll", robber="G3")) == {"roll"}


def test_it_sells_at_its_harbour_to_finish_a_city():
    assert choices(position(seat(15, 82, hand="4 grain, 2 ore"))) == {"trade grain ore"}


def test_it_discards_what_its_goal_can_spare():
    player = seat(82, hand="2 grain, 3 ore, 3 wool", discards=4)
    assert choices(position(player, phase="discard")) == {"discard wool"}


def test_it_heads_for_the_ore():
    assert choices(position(seat(96, hand="wood, wool"))) == {"ship 89 96"}


def test_it_lifts_the_curse_through_a_link():
    player = seat(70, roads=chain(70, 77, 69), hand="brick, ore, gold")
    state = position(player, seat(69, blocks=3), black_blocks=13)
    assert choices(state) == {"block via 1"}


@pytest.mark.parametrize(("cities", "lays_it"), [([], False), ([20, 82, 63, 86], True)])
def test_only_a_leader_lays_the_last_block(cities, lays_it):
    player = seat(69, cities=cities, hand="brick, ore", blocks=3)
    state = position(player, seat(41, blocks=11), black_blocks=15)
    assert (choices(state) == {"block"}) == lays_it


@pytest.mark.parametrize(
    ("draft", "cities", "name", "answer"),
    [
        ("give grain, want wool", [], "heuristic", "accept"),
        ("give grain, want wool", [], "heuristic:style=no-trade", "reject"),
        ("give grain, want wool", [20, 63, 86, 116], "heuristic", "reject"),
        ("give grain, want wool, want wool", [], "heuristic", "reject"),
        ("give wool, want ore", [], "heuristic", "reject"),
    ],
)
def test_it_takes_a_good_offer_but_not_from_a_seat_about_to_win(draft, cities, name, answer):
    maker = seat(41, 15, cities=cities, hand="grain, wool")
    state = position(maker, seat(82, hand="grain, 3 ore, 3 wool"))
    assert choices(play(state, f"{draft}, offer"), name) == {answer}


def test_it_asks_only_for_a_card_that_someone_is_known_to_hold():
    player = seat(82, hand="grain, 3 ore, brick")
    assert choices(position(player, seat(63, hand="3 grain"))) == {"end"}
    state = position(player, seat(63, hand="3 grain", known={"grain": 3}))
    for move in ("give brick", "want grain", "offer"):
        assert choices(state) == {move}
        state.play(move)


def final_states(style):
    batch = cheops().new_batch(200, 0, autoreset=False)
    batch.playout([f"heuristic:style={style}"] + ["heuristic"] * 3)
    return batch.states


def test_the_styles_play_as_they_are_named():
    balanced, pyramid, ore = map(final_states, ["balanced", "pyramid", "ore"])

    def blocks(states):
        return (SUPPLY[Item.BLOCK] - states["supply"][:, 0, Item.BLOCK]).sum()

    def ore_income(states):
        return states["income"][:, :, 0, Kind.ORE].sum()

    assert blocks(pyramid) > 1.3 * blocks(balanced)
    assert ore_income(ore) > 1.3 * ore_income(balanced)


@entry
def play_as_rollouts_do(games, tables, memories, streams):
    legal, memory = scratch(Choices), memories[0]
    for index in range(len(games)):
        game, memory.stream[0] = struct_at(Position, games[index].ctypes.data), streams[index]
        forget_plans(memory)
        while game.status == PLAYING:
            legal.count = 0
            turn.list_legal(game, tables[0], legal)
            action = legal.actions[0]
            if legal.count > 1:
                action = decide_next(game, tables[0], legal, memory)
            turn.play(game, tables[0], action, BY_CHANCE)


@pytest.mark.parametrize("name", ["cheops", "catan"])
def test_a_rollout_plays_as_the_agent_does_though_it_keeps_plans_and_conceals_nothing(name):
    game = pharaoh_gym.load(name)
    batch = game.new_batch(100, 0, autoreset=False)
    games, streams = batch.states.copy(), np.array(batch.arrays.metadata["choice_stream"][:, 0])
    rows = games[:, None].view(np.uint8)
    play_as_rollouts_do(rows, game.definition.tables, HeuristicV2(game).new_memory(), streams)
    batch.playout("heuristic")
    assert (games == batch.states).all()


@entry
def make_plan(raw, tables, memories):
    game = struct_at(Position, raw.ctypes.data)
    forget_plan_unless_same(game, tables[0], memories[0])
    plan_address(game, tables[0], memories[0])


def planned(game, record, memory):
    """The plan of seat 0, and what the memory then knows of the board."""
    make_plan(record.view(np.uint8), game.definition.tables, memory)
    plan = memory["plans"][0, 0].view(Plan.dtype)[0]
    facts = plan["standing"], plan["price"], plan["worth"][: plan["goals"]], memory["corner_pips"]
    return [each.tolist() for each in facts]


def in_mid_game(game):
    batch = game.new_batch(1, 0)
    for _ in range(200):
        batch.step(batch.agent_actions("heuristic"))
    record = batch.states.copy()
    record["to_move"], record["phase"], record["cards"][0, 0] = 0, Phase.MAIN, [1, 0, 0, 0, 0]
    return record


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("cards", lambda cards: np.roll(cards, Card.POINT, axis=-1)),
        ("army", lambda army: 2 if army == 1 else 1),
        ("buildings", lambda buildings: np.roll(buildings, 1, axis=1)),
        ("numbers", lambda numbers: np.where(numbers, 8, 0)),
        ("phase", lambda _: Phase.FOUND_PIECE),
    ],
)
def test_a_plan_is_not_kept_once_what_it_depends_on_has_changed(field, change):
    game = cheops(shuffle=True)
    before, agent = in_mid_game(game), Heuristic(game)
    after = before.view(np.uint8).copy().view(before.dtype)  # A record's copy skips its padding.
    memory = agent.new_memory()
    after[field] = change(before[field])
    first, anew = planned(game, before, memory), planned(game, after, agent.new_memory())
    assert planned(game, after, memory) == anew != first


def test_a_plan_is_kept_while_only_hands_change_though_another_board_comes_between():
    game = cheops(shuffle=True)
    record, memory = in_mid_game(game), Heuristic(game).new_memory()
    planned(game, record, memory)
    memory["plans"][0, 0].view(Plan.dtype)["price"] = 7  # No plan that is made anew has this.
    kept, other = planned(game, record, memory), game.new_batch(1, 1).states.copy()
    other["to_move"] = 1
    planned(game, other, memory)
    record["hands"] += 1
    record["hidden_resources"] += 1
    assert planned(game, record, memory) == kept
    assert set(kept[1]) == {7}


@entry
def study_every_corner(games, tables, memories):
    study_board(struct_at(Position, games.ctypes.data), tables[0], memories[0])
    for corner in range(tables[0].corners):
        look_beyond(memories[0], corner // 64, 1 << corner % 64)


def test_it_knows_each_board_that_it_meets_as_numpy_counts_it():
    game = cheops(shuffle=True, map="nubia")
    memory = Heuristic(game).new_memory()
    for state in game.new_batch(3, seed=0):
        study_every_corner(np.frombuffer(state.fields, np.uint8), game.definition.tables, memory)
        pips, distance = corner_pips(state.board), distances(state.board)
        for name, facts in {
            "hex_pips": hex_pips(state.board),
            "corner_pips": pips,
            "pips_beyond": (IN_REACH[distance][..., None] * pips).max(axis=1),
            "distance": distance,
        }.items():
            assert np.array_equal(memory[name][0][tuple(map(slice, facts.shape))], facts), name
