"""The render modes."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import render_test

import cheops_env
import faraon_env
from pharaoh_gym import pictures
from tests.adapters.helpers import KINDS, first_legal, make, masks_of, reset, step, trace


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    """The windows that a test opens, none of them on a real screen."""
    opened = []

    class Window:
        def __init__(self):
            self.shown, self.is_open = [], True
            opened.append(self)

        def show(self, rgb):
            self.shown.append(rgb)

        def close(self):
            self.is_open = False

    monkeypatch.setattr(pictures, "Window", Window)
    return opened


@pytest.mark.parametrize("package", [faraon_env, cheops_env])
def test_pettingzoo_accepts_every_mode(package, windows):
    render_test(package.env)
    assert [window.is_open for window in windows] == [False]


@pytest.mark.filterwarnings("ignore:An illegal action")
def test_gymnasium_accepts_every_mode(windows):
    check_env(make("single", "faraon"))
    assert [window.is_open for window in windows] == [False]


def test_text_and_pixels_show_the_game_in_play():
    for mode, draw in (("ansi", str), ("rgb_array", pictures.to_rgb)):
        cycle, single = faraon_env.env(render_mode=mode), make("single", "faraon", render_mode=mode)
        cycle.reset()
        cycle.step("move 0 13")
        single.reset()
        for env in (cycle, single):
            np.testing.assert_equal(env.render(), draw(env.game_state))


def test_a_vector_gives_a_frame_a_game_and_sb3_tiles_them():
    vector, tiled = (make(kind, "faraon", 2, render_mode="rgb_array") for kind in KINDS[1:])
    reset(vector, 1)
    reset(tiled, 1)
    np.testing.assert_equal(tiled.render(), np.concatenate(vector.render()))


@pytest.mark.parametrize("kind", KINDS)
def test_human_shows_each_step_unasked_and_a_copy_has_its_own_window(kind, windows):
    env = make(kind, "faraon", render_mode="human")
    reset(env, 1)
    step(env, first_legal(None, masks_of(env)))
    twin = copy.deepcopy(env)
    twin.render()
    env.close()
    assert [(len(window.shown), window.is_open) for window in windows] == [(2, False), (1, True)]


def test_rendering_without_a_mode_warns():
    env = make("single", "faraon")
    env.reset()
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None


def test_gymnasium_records_a_video(tmp_path):
    pytest.importorskip("moviepy")
    plain = make("single", "faraon", render_mode="rgb_array", max_plies=20)
    env = gymnasium.wrappers.RecordVideo(plain, str(tmp_path / "videos"))
    env.reset(seed=1)
    trace(env, 3)
    env.close()
    (video,) = (tmp_path / "videos").glob("*.mp4")
    assert video.stat().st_size > 1000
