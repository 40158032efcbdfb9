"""A live game: what it tells, what it keeps back, and what it saves."""

import json
import re

import pytest

import pharaoh_gym
from cheops_env.summary import summarise
from pharaoh_app.sessions.live import AgentError
from pharaoh_app.sessions.players import page_names, saved_players
from pharaoh_app.sessions.replay import Replay
from pharaoh_app.web.api import play_api, replay_api
from pharaoh_gym import ArgumentError, IllegalMoveError, Record
from tests.app.games import AGREEABLE, SEARCHING, about_to_roll_seven, cheops, play_out, seat

CARD = {"wool": 1, "grain": 1, "ore": 1}


def run(live):
    while live.runs_by_itself:
        live.step()


def twins():
    """Two games that seat 0 cannot tell apart: a card bought and a card stolen differ."""
    for card, loot, other in (("knight", "wood", "brick"), ("point", "brick", "wood")):
        hands = {"wood": 1}, CARD | {other: 1}, {loot: 1}
        state = cheops(*hands, cards=[{}, {"knight": 1}], seed=len(card))
        board, corner = state.game.board, state.to_dict()["players"][2]["settlements"][0]
        place = next(each for each in board.corner_hexes[corner] if board.hex_is_land[each])
        theft = ["play knight", f"robber {board.hex_names[place]}", f"steal 2 {loot}"]
        for move in ("end", "roll 1 1", f"buy {card}", *theft, "end", "roll 1 1", "end"):
            state.play(move)
        yield state.record()


def test_the_page_gets_the_same_whatever_is_hidden(tmp_path):
    sent = []
    for record in twins():
        players = ["you", "random", "random"]
        live = seat(record.states(1), *players, save_path=tmp_path / "game.json")
        api = play_api(live).calls
        sent.append(json.dumps([api[name]({}) for name in ("about", "show", "hint", "save")]))
        (tmp_path / "game.json").unlink()
    assert sent[0] == sent[1]
    assert "stole a card from White random." in sent[0]


@pytest.mark.parametrize(("viewer", "is_same"), [(0, True), (1, False), (2, False), (None, False)])
def test_a_replay_shows_a_seat_only_what_it_saw(viewer, is_same):
    sent = []
    for record in twins():
        api = replay_api(Replay(record, ["a", "b", "c"], SEARCHING)).calls
        asked = [{"seat": viewer, "index": index} for index in range(len(record.moves) + 1)]
        sent.append([api[name](each) for name in ("log", "show", "advise") for each in asked])
        sent[-1].append(api["curve"]({"seat": viewer, "subject": viewer or 0}))
    assert (sent[0] == sent[1]) == is_same


def test_undo_goes_back_past_the_agents_and_keeps_the_dice():
    live = seat(cheops({}, {}, phase="roll"), "you", "random")
    live.play("roll")
    live.play("end")
    run(live)
    first = live.position.history
    live.undo()
    live.undo()
    assert live.position.history == []
    assert live.why_no_undo == "There is nothing to undo."
    live.play("roll 6 6")
    assert live.position.history == first[:1] != ["roll 6 6"]


@pytest.mark.parametrize("moves", [["buy"], ["monopoly ore"], ["give wool", "want ore", "offer"]])
def test_a_move_that_showed_a_card_stands(moves):
    live = seat(cheops(CARD, {"ore": 1}, cards=[{"monopoly": 1}]), "you", "random")
    for move in moves:
        live.play(move)
    with pytest.raises(IllegalMoveError, match="learned of hidden cards"):
        live.undo()


class Robbing:
    """Plays its knight on seat 0."""

    def act(self, view):
        board, moves = view.board, view.legal_moves()
        corner = summarise(view).players[0].settlements[0]
        hexes = [f"robber {board.hex_names[each]}" for each in board.corner_hexes[corner]]
        return next(m for m in ("play knight", *hexes, "steal 0", "roll", "end") if m in moves)


def test_undo_stops_at_an_agents_theft():
    state = cheops({"wood": 1, "ore": 1}, {}, cards=[{}, {"knight": 1}])
    live = seat(state, "you", f"{__name__}:Robbing")
    live.play("end")
    assert live.why_no_undo is None
    live.step()
    assert "learned of hidden cards" in live.why_no_undo  # The knight was one.
    live.step()
    views = [live.position]
    live.step()
    assert live.position.history[-1] in ("steal 0 wood", "steal 0 ore")
    assert live.presenter.reveals(views[0], live.position, live.position.history[-1])


def test_among_people_undo_takes_back_no_agents_turn():
    live = seat(cheops({}, {}, {}), "you", "random", "you")
    live.play("end")
    run(live)
    assert live.awaited == 2
    assert live.why_no_undo == "Another player has moved since your last move."


def test_several_moves_are_made_and_undone_as_one():
    live = seat(about_to_roll_seven({"wood": 5, "wool": 3}, {}), "you", "random")
    live.play("roll")
    with pytest.raises(IllegalMoveError):
        live.play("discard wood", "discard ore")
    assert len(live.position.history) == 1
    live.play(*["discard wood"] * 4)
    live.undo()
    assert len(live.position.history) == 1


def test_a_refused_list_of_moves_cannot_tell_a_card():
    live = seat(cheops(CARD, {}), "you", "random")
    with pytest.raises(IllegalMoveError, match="See what comes of 'buy'"):
        live.play("buy", "play knight")
    assert live.position.history == []


def test_the_end_shows_the_winners_point_cards_to_everyone():
    position = cheops({"grain": 2, "ore": 3}, {}, cards=[{"point": 2}]).to_dict()
    state = pharaoh_gym.load("cheops", players=2, target=6).state_from_dict(position)
    live = seat(state, "you", "you")
    live.play(next(move for move in state.legal_moves() if move.startswith("city")))
    assert live.log[-1].text.endswith("Red player showed 2 victory point cards.")
    assert [card["count"] for card in live.scene(False)["players"][0]["cards"]] == [2]


def test_a_road_is_named_by_where_it_leads():
    state = pharaoh_gym.load("cheops", players=2).new_state()
    state.play("settle 41")
    live = seat(state, "you", "random")
    choices = live.presenter.choices(live.decision, state.legal_actions())
    labels = [choice["label"] for choice in choices]
    assert len(set(labels)) == len(labels)
    assert labels[state.legal_moves().index("road 41 50")].startswith("Road south-east, towards w")
    assert not any("41" in label for label in labels)


def test_an_offer_that_a_person_cannot_meet_is_declined_for_them():
    state = cheops({"wood": 1}, {})
    for move in ("give wood", "want ore", "offer"):
        state.play(move)
    live = seat(state, AGREEABLE, "you")
    assert live.decision is None
    live.step()
    assert live.log[-1].text == "You declined. Nobody accepted."
    assert seat(state, "you", "you").awaited == 1


def test_a_second_person_cannot_undo_the_first_ones_move():
    live = seat(cheops({}, {}), "you", "you")
    live.play("end")
    with pytest.raises(IllegalMoveError, match="Not your move"):
        live.hint()
    live.hand_over()
    assert live.position.seat == 1
    assert live.why_no_undo == "Another player has moved since your last move."


def test_an_agents_failure_does_not_name_its_moves():
    live = seat(cheops({"ore": 4}, {}), f"{__name__}:Broken", "you")
    with pytest.raises(AgentError, match=r"failed to move\.$") as failure:
        live.step()
    assert "trade ore" in str(failure.value.__cause__)


class Broken:
    def act(self, view):
        return "roll"


def test_the_log_tells_what_came_of_a_move():
    state = about_to_roll_seven({"wood": 9}, {})
    live = seat(state, "you", "random")
    live.play("roll")
    assert live.log[0].text.startswith("You rolled 7.")
    assert live.log[0].text.endswith("You must discard 4.")


def test_every_move_of_a_game_has_words():
    game = pharaoh_gym.load("cheops", ship_moves=True, max_turns=150)
    record = play_out(game.new_state(2)).record()
    log = Replay(record, list("abcd")).story.log(None)
    assert {"lift", "trade", "steal", "buy"} <= {line.verb for line in log}
    assert all(line.text.startswith(f"{'abcd'[line.seat]} ") for line in log)


def test_trade_through_a_harbour_shows_its_rate_and_toll():
    game = pharaoh_gym.load("cheops", players=2)
    players = [
        {"settlements": [57], "ships": [[57, 64]], "hand": {"ore": 3, "gold": 1}},
        {"settlements": [71], "ships": [[64, 71]]},
    ]
    live = seat(game.state_from_dict({"phase": "main", "players": players}), "you", "random")
    (choice,) = live.presenter.choices(
        live.decision, [live.decision.action("trade ore wood via 1")]
    )
    assert choice["label"] == "Trade 3 ore for wood through random (toll: 1 gold)"
    live.play(choice["action"])
    assert live.log[0].text == (
        "You traded 3 ore for 1 wood through random. random got a toll of 1 gold."
    )


def test_saving_never_takes_an_existing_files_name():
    state = pharaoh_gym.load("faraon").new_state()
    first, second = seat(state, "you", "random"), seat(state, "you", "random")
    assert first.save() == first.save() != second.save()


@pytest.mark.parametrize(
    "player",
    [
        "os:abort",
        "agent.py:Agent",
        "model.zip",
        "ppo:weights=x",
        "search:Agent:a=1",
        "llm:model=a,url=b",
    ],
)
def test_a_saved_game_cannot_name_code_to_run(player):
    game = pharaoh_gym.load("faraon")
    with pytest.raises(ArgumentError, match="not a plain registered agent"):
        saved_players(Record(game, (), notes={"players": ["you", player]}))


def test_a_saved_game_names_its_players():
    players = ["you", "search-v1:nodes=100"]
    record = Record(pharaoh_gym.load("faraon"), (), notes={"players": players})
    assert saved_players(record) == players
    assert page_names(["you", "a", "a"]) == ["You", "Blue a", "White a"]


def test_every_refusal_is_a_plain_sentence_to_the_player():
    game = pharaoh_gym.load("cheops", ship_moves=True, max_turns=40, max_offers=1)
    states = play_out(game.new_state(2)).record().states()[:-1]
    presenter = seat(states[0], "you", *["random"] * 3).presenter
    reasons = {
        reason
        for state in states
        for reason in presenter.refusals(state.view(state.to_move)).values()
    }
    assert "This game allows 1 offer a turn." in reasons
    assert not [reason for reason in reasons if re.search(r"(?i)\bthe(y|ir|m)\b|`|\bC\d", reason)]


def test_the_log_tells_a_blocks_price_and_toll():
    game = pharaoh_gym.load("cheops", players=2)
    sides = game.board.side_corners.tolist()
    is_rim, is_land = game.board.corner_is_rim, game.board.side_fits_road
    ways = [
        (a, b) for side, ends in enumerate(sides) if is_land[side] for a, b in (ends, ends[::-1])
    ]
    rim, between, own = next(
        (a, b, d)
        for a, b in ways
        for c, d in ways
        if b == c and is_rim[a] and not is_rim[[b, d]].any()
    )
    hand = {"brick": 1, "ore": 1, "gold": 1}
    players = [
        {"settlements": [own], "roads": [sorted([own, between])], "hand": hand},
        {"settlements": [rim], "roads": [sorted([rim, between])]},
    ]
    live = seat(game.state_from_dict({"phase": "main", "players": players}), "you", "random")
    live.play("block via 1")
    assert "and paid 1 brick, 1 ore. random got a toll of 1 gold." in live.log[0].text


def test_a_shuffled_games_words_name_its_own_hexes():
    state = pharaoh_gym.load("cheops", players=2, shuffle=True).new_state(5)
    fixed = pharaoh_gym.load("cheops", players=2, map=state.map).new_state()
    told = []
    for start in (state, fixed):
        live = seat(start, "you", "random")
        choices = play_api(live).calls["show"]({})["choices"]
        live.play(choices[0]["action"])
        told.append([live.log[0].text, *(choice["label"] for choice in choices)])
    assert told[0] == told[1]


def test_a_new_game_that_is_refused_leaves_the_old_one_in_play():
    live = seat(cheops({"ore": 1}, {}), "you", "random")
    with pytest.raises(ArgumentError, match="Unknown setting 'target'"):
        live.start_again({"target": True})
    with pytest.raises(ArgumentError, match=r"Unknown map 'private\.toml'"):
        live.start_again({"map": "private.toml"})
    assert live.position.fields["hands"][0].sum() == 1


def test_a_game_goes_on_when_it_cannot_be_saved(tmp_path):
    path = tmp_path / "folder" / "game.json"
    live = seat(pharaoh_gym.load("faraon").new_state(), "you", "you", save_path=path, autosave=True)
    path.parent.write_text("In the way.")
    live.play("move 0 13")
    assert "could not be saved" in live.why_not_saved
    with pytest.raises(OSError, match="could not be saved"):
        live.start_again({})
    path.parent.unlink()
    live.autosave()
    assert Record.load(path).moves == ("move 0 13",)


def test_a_seats_view_has_no_other_seats_curve():
    replay = Replay(next(twins()), list("abc"), SEARCHING)
    with pytest.raises(ArgumentError, match="only its own curve"):
        replay.curve(subject=1, seat=0)
    assert replay.curve(0, 0) == replay.curve(0, None)
