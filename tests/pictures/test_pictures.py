import pickle
import re
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

import pharaoh_gym
from cheops_env.drawing.pyramid import block_colour
from pharaoh_gym import ArgumentError, IllegalMoveError, Record
from pharaoh_gym.drawing import SEAT_COLOURS, heat_colour
from pharaoh_gym.pictures import Window, save_gif, to_rgb, to_svg
from tests.pictures.maps import SHAPES

GAMES = ["catan", "cheops", "faraon"]


def played(game, moves):
    state, chance = game.new_state(1), np.random.default_rng(1)
    for _ in range(moves):
        if not state.is_over:
            state.play(chance.choice(state.legal_actions()))
    return state


def texts(document):
    elements = ElementTree.fromstring(document).iter("{http://www.w3.org/2000/svg}text")
    return [element.text for element in elements]


def cheops(*players, **position):
    game = pharaoh_gym.load("cheops", players=len(players))
    return game.state_from_dict({"phase": "main", "players": list(players), **position})


@pytest.mark.parametrize("name", GAMES)
def test_frames_keep_one_even_size(name):
    game = pharaoh_gym.load(name)
    start, end = game.new_state(1), played(game, 10**5)
    frames = [to_rgb(start, labels=True, heat=start.mask), to_rgb(end), to_rgb(end.view(1))]
    (shape,) = {frame.shape for frame in frames}
    assert (shape[0] % 2, shape[1] % 2, shape[2], frames[0].dtype) == (0, 0, 3, np.uint8)
    assert not np.array_equal(frames[0], frames[1])
    assert end._repr_svg_() == to_svg(end)
    assert end.view(1)._repr_svg_() == to_svg(end.view(1))


def test_text_is_rasterised_without_system_fonts():
    state = pharaoh_gym.load("faraon").new_state()
    assert not np.array_equal(to_rgb(state, names=["a", "b"]), to_rgb(state, names=["a", "w"]))


@pytest.mark.parametrize("draw", [to_svg, str])
def test_a_view_shows_nothing_hidden(draw):
    state = cheops({}, {"hand": {"ore": 3}, "cards": {"point": 1}}, {"hand": {"wood": 2}})
    others = [state.resample(0, seed) for seed in range(5)]
    assert {draw(other.view(0)) for other in others} == {draw(state.view(0))}
    assert len({draw(other) for other in others}) > 1


def test_scores_honours_and_the_pyramid():
    state = cheops(
        {"cities": [62], "blocks": 3, "cards": {"point": 1}},
        {"settlements": [57]},
        blessed=0,
        black_blocks=2,
    )
    assert {"blessed", "cursed", "Pyramid 5/30", "Pharaoh 2/16"} <= set(texts(to_svg(state)))
    assert "Seat 0: score 6, blocks 3, knights 0, blessed" in str(state)
    assert "Seat 0: score 5, blocks 3, knights 0, blessed" in str(state.view(1))
    assert "Seat 1: score -1, blocks 0, knights 0, cursed" in str(state.view(1))
    assert "cards: 1 unseen" in str(state.view(1))
    assert len(re.findall(f'<path[^>]*fill="{block_colour(None)}"', to_svg(state))) == 2


def test_the_text_board_has_the_numbers_that_moves_use():
    state = cheops(
        {"cities": [62], "roads": [[62, 69]]}, {"settlements": [57], "ships": [[57, 64]]}
    )
    drawn = str(state).partition("\n\n")[0]
    corners = re.findall(r"(?<![\w:])\d+", drawn)
    assert corners == [str(corner) for corner in range(state.game.board.num_corners)]
    assert {"62=C0", "57=S1", "s1", "G3*", "C4:6"} <= set(drawn.split())
    assert drawn.count("r0") == 1
    assert drawn.isascii()
    assert max(map(len, str(state).splitlines())) <= 80


def test_catan_shows_its_roads_and_offers_and_nothing_of_the_scenario():
    game = pharaoh_gym.load("catan", players=2, shuffle=False)
    ring = game.board.hex_corners[0].tolist()
    roads = [sorted(ring[at : at + 2]) for at in range(5)]
    first = {"settlements": ring[:1], "roads": roads, "hand": {"wood": 1}}
    state = game.state_from_dict({"phase": "main", "players": [first, {"hand": {"ore": 1}}]})
    for move in ("give wood", "want ore", "offer", "counter", "give ore", "want wool"):
        state.play(move)
    assert "Seat 1 to draft a counter-offer: 1 ore for 1 wool" in str(state)
    state.play("offer")
    state.play("cancel")
    words = texts(to_svg(state))
    assert {"CATAN", "longest 5", "road 0", "countered with 1 ore for 1 wool"} <= set(words)
    assert (words.count("3:1"), words.count("2:1")) == (4, 5)
    assert "Seat 0: score 3, knights 0, road length 5, longest road" in str(state)
    assert not re.findall("(?i)pyramid|pharaoh|block|ship|gold", " ".join([*words, str(state)]))


def test_faraon_as_text():
    game = pharaoh_gym.load("faraon")
    lines = str(game.state_from_dict({"neutral": [3], "owned": [None, 47]})).splitlines()
    assert lines[1].startswith("| 1 | 3 |")
    assert lines[2].startswith("|   |(*)|")
    assert lines[2].endswith("|(1)|")
    assert lines[7].count("(*)") == 5
    assert lines[-1].endswith("Steps: 2 on the board, 5 from the underworld.")


@pytest.mark.parametrize(("name", "label"), [("cheops", "142"), ("faraon", "50")])
def test_labels(name, label):
    state = pharaoh_gym.load(name).new_state()
    assert label in texts(to_svg(state, labels=True))
    assert label not in texts(to_svg(state))


@pytest.mark.parametrize("name", GAMES)
def test_a_heat_map_from_an_array_or_a_dict(name):
    state = pharaoh_gym.load(name).new_state()
    first, second = state.legal_moves()[:2]
    values = np.full(state.game.num_actions, -np.inf)
    values[[state.action(first), state.action(second)]] = 0.125, 0.875
    document = to_svg(state, heat=values)
    assert document == to_svg(state, heat={first: 0.125, state.action(second): 0.875})
    assert {".12", ".88"} <= set(texts(document))
    assert texts(document)[-1].startswith(f"{second}: 0.875")


@pytest.mark.parametrize("name", GAMES)
def test_any_values_for_every_action_can_be_drawn(name):
    state = played(pharaoh_gym.load(name), 30)
    values = np.linspace(-1, 1, state.game.num_actions) * 1e308
    assert "nan" not in to_svg(state, heat=values)
    assert to_svg(state, heat=values * np.nan) == to_svg(state)


def test_a_policys_zeros_show_only_for_legal_actions():
    state = pharaoh_gym.load("faraon").new_state()
    policy = np.zeros(state.game.num_actions)
    policy[state.action("move 0 13")] = 1
    assert to_svg(state, heat=policy) == to_svg(state, heat={"move 0 13": 1, "move 0 14": 0})


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"heat": [1, 2]}, ArgumentError, "one value an action"),
        ({"heat": "hot"}, ArgumentError, "must hold numbers"),
        ({"heat": {"mvoe 0 13": 1}}, IllegalMoveError, "Did you mean 'move 0 13'"),
        ({"names": "ab"}, ArgumentError, "a list of 2"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        to_svg(pharaoh_gym.load("faraon").new_state(), **options)


def test_names_stay_text():
    names = ['</text><g a="', "\x00\ud800&"]
    document = to_svg(pharaoh_gym.load("faraon").new_state(), names=names)
    assert {'</text><g a="', "??&"} <= set(texts(document))


@pytest.mark.parametrize("shape", SHAPES)
def test_any_map_fits_its_picture(shape):
    state = played(pharaoh_gym.load("cheops", players=2, map=SHAPES[shape]), 100)
    pixels = to_rgb(state)
    assert max(pixels.shape) < 2500
    edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]).astype(int)
    assert np.ptp(edges, axis=0).max() <= 2
    assert str(state.game.board.num_corners - 1) in str(state).partition("Seat 0's")[0]


def _lightness(colour):
    return Image.new("RGB", (1, 1), ImageColor.getrgb(colour)).convert("L").getpixel((0, 0))


def test_seats_and_heat_can_be_told_apart_in_grey():
    assert min(np.diff(sorted(map(_lightness, SEAT_COLOURS)))) >= 30
    assert max(np.diff([_lightness(heat_colour(share)) for share in np.linspace(0, 1, 9)])) < -10


def test_a_gif_has_evenly_spaced_frames(tmp_path):
    record = played(pharaoh_gym.load("faraon"), 20).record(players=["a", "b"])
    save_gif(record, tmp_path / "game.gif", seat=0, max_frames=4, width=300, frame_ms=100)
    with Image.open(tmp_path / "game.gif") as gif:
        assert (gif.n_frames, gif.width, gif.info["duration"]) == (4, 300, 100)


def test_a_failed_gif_leaves_no_file(tmp_path):
    with pytest.raises(ArgumentError, match="seat must be"):
        save_gif(Record(pharaoh_gym.load("faraon"), ()), tmp_path / "game.gif", seat=2)
    assert not list(tmp_path.iterdir())


def test_a_window_that_cannot_open_warns_once(monkeypatch):
    monkeypatch.setitem(sys.modules, "tkinter", None)
    window = pickle.loads(pickle.dumps(Window()))
    with pytest.warns(UserWarning, match="Cannot open a window") as warned:
        [window.show(np.zeros((2, 2, 3), np.uint8)) for _ in range(2)]
    assert len(warned) == 1
    window.close()


def test_in_a_notebook_a_window_updates_one_output(monkeypatch):
    shown = []

    def display(image, display_id):
        return SimpleNamespace(update=shown.append)

    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    window = Window()
    for width in (2, 4, 6):
        window.show(np.zeros((2, width, 3), np.uint8))
    assert [image.width for image in shown] == [4, 6]
