"""`TextEnv` and `TextAecEnv`."""

import copy
import functools
import pickle

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import pharaoh_gym
from pharaoh_agents import Reply, TextAecEnv, TextAgent, TextEnv
from pharaoh_agents.text import build_messages
from pharaoh_gym import ArgumentError
from tests.text.helpers import Script, chatty

GAMES = {
    "faraon": pharaoh_gym.load("faraon", stones=3, max_plies=60),
    "cheops": pharaoh_gym.load("cheops", players=3, max_turns=12),
    "catan": pharaoh_gym.load("catan", players=3, max_turns=12),
}
on_games = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
FARAON, CHEOPS = GAMES["faraon"], GAMES["cheops"]


def steps(env, seed, reply=chatty):
    """Each step of one episode, with the reset as the first."""
    prompt, info = env.reset(seed=seed)
    step = prompt, 0.0, False, False, info
    yield step
    while not (step[2] or step[3]):
        step = env.step(reply(step[4]["messages"]))
        yield step


@on_games
def test_it_passes_gymnasiums_checker(game):
    check_env(TextEnv(game), skip_render_check=True)


@on_games
def test_an_episode_has_the_prompts_of_a_text_agent_and_the_reward_of_its_game(game):
    env = TextEnv(game, instructions="Win.")
    for prompt, reward, terminated, truncated, info in steps(env, seed=1):
        state = env.game_state
        view = state.view(info["seat"])
        assert info["messages"] == build_messages(view, "Win.")
        assert (prompt, info["legal_moves"]) == (info["messages"][1]["content"], view.legal_moves())
        assert (reward, terminated or truncated) == (state.rewards[view.seat], state.is_over)
        if not state.is_over:
            script = Script(chatty(info["messages"]))
            TextAgent(script, instructions="Win.").act(view)
            assert script.asked == [info["messages"]]
    assert (info["scores"], info["illegal_action"]) == (state.scores, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("Move: end")


def test_a_win_and_a_loss_are_paid():
    env, ends = TextEnv("faraon", stones=3), []
    for seed in range(6):
        *_, (_, reward, terminated, _, info) = steps(env, seed)
        assert terminated
        assert info["is_success"] == (env.game_state.winners == [info["seat"]]) == (reward > 0)
        ends.append(reward)
    assert set(ends) == {-1, 1}


def test_a_prompt_holds_no_hidden_card():
    """A world dealt from the view has other hidden cards, and lacks only the moves so far."""

    def position(text):
        return [part for part in text.split("\n\n") if not part.startswith("Moves ")]

    env, differing = TextEnv("cheops", opponents="heuristic", max_turns=60), 0
    for number, (prompt, *_, info) in enumerate(steps(env, seed=3)):
        state, seat = env.game_state, info["seat"]
        world = state.resample(seat, seed=number)
        assert position(prompt) == position(build_messages(world.view(seat))[1]["content"])
        secrets = set(state.history) - set(state.view(seat).history)
        assert not any(secret in prompt for secret in secrets)
        differing += bool(secrets) and world.key() != state.key()
    assert differing > 10


def test_an_illegal_reply_gets_its_reason_and_too_many_lose():
    env = TextEnv(FARAON, seat=0)
    _, first = env.reset(seed=1)
    prompt, reward, terminated, _, info = env.step("<think>secret</think>Move: claim 20")
    assert "'claim 20'" in prompt
    assert (reward, terminated, info["played"]) == (0, False, [])
    said = {"role": "assistant", "content": "Move: claim 20"}
    assert info["messages"] == [*first["messages"], said, {"role": "user", "content": prompt}]
    assert "cut off" in env.step(Reply("Move: move 0 5", finish_reason="length"))[0]
    assert env.game_state.history == []
    _, reward, terminated, truncated, info = env.step("Pardon?")
    assert (reward, terminated, truncated) == (-1, True, False)
    assert (info["illegal_action"], info["legal_moves"]) == (True, [])


def test_a_legal_reply_renews_the_attempts():
    env = TextEnv("faraon", seat=0, attempts=2)
    _, info = env.reset(seed=1)
    for _ in range(3):
        assert env.step("Pardon?")[1:3] == (0, False)
        move = info["legal_moves"][0]
        *_, info = env.step(f"Move: {move}")
        assert info["played"] == [move]


def test_a_whole_offer_is_one_step():
    env = TextEnv(CHEOPS)
    info = next(info for *_, info in steps(env, seed=1) if "give gold" in info["legal_moves"])
    start = len(env.game_state.history)
    *_, info = env.step("Move: offer 2 gold for 1 ore")
    moves = ["give gold", "give gold", "want ore", "offer"]
    assert env.game_state.history[start : start + 4] == info["played"] == moves


def test_a_seed_fixes_an_episode_and_a_copy_goes_on_alike():
    env = TextEnv(CHEOPS)
    assert list(steps(env, 1)) == list(steps(TextEnv(CHEOPS), 1)) != list(steps(env, 2))
    reply = chatty(env.reset(seed=1)[1]["messages"])
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert [each.step(reply) for each in copies] == [env.step(reply)] * 2


def test_many_step_side_by_side():
    makers = [functools.partial(TextEnv, FARAON, seat=0, attempts=1)] * 3
    envs = gymnasium.vector.SyncVectorEnv(makers)
    prompts, infos = envs.reset(seed=1)
    assert list(prompts) == [messages[-1]["content"] for messages in infos["messages"]]
    _, rewards, _, _, infos = envs.step(["Move: move 0 5", "Pardon?", "Move: move 0 6"])
    assert rewards.tolist() == [0, -1, 0]
    assert infos["played"].tolist() == [["move 0 5"], [], ["move 0 6"]]
    with pytest.raises(ArgumentError, match="shared_memory=False"):
        gymnasium.vector.utils.create_shared_memory(envs.single_observation_space)


@pytest.mark.parametrize("kind", [TextEnv, TextAecEnv])
def test_a_mistake_gets_a_clear_error(kind):
    for settings, message in [({"attempts": 0}, "attempts"), ({"atempts": 1}, "'attempts'")]:
        with pytest.raises(ArgumentError, match=message):
            kind("faraon", **settings)
    env = kind(FARAON)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("Move: pass")
    env.reset(seed=1)
    with pytest.raises(ArgumentError, match="string or a Reply, not int"):
        env.step(3)


def play_every_seat(env, reply):
    env.reset(seed=1)
    rewards = {}
    for agent in env.agent_iter():
        prompt, reward, terminated, truncated, info = env.last()
        assert prompt == info["messages"][-1]["content"]
        if terminated or truncated:
            rewards[agent] = reward, info["illegal_action"]
        env.step(None if agent in rewards else reply(info))
    return dict(sorted(rewards.items()))


@on_games
def test_a_model_plays_every_seat(game):
    env = TextAecEnv(game)

    def reply(info):
        assert info["messages"] == build_messages(env.game_state.view(env.game_state.to_move))
        assert len(info["legal_moves"]) > 1
        return chatty(info["messages"])

    rewards = play_every_seat(env, reply)
    assert env.game_state.is_over
    assert list(rewards.values()) == [(reward, False) for reward in env.game_state.rewards]


def test_the_seat_that_uses_up_its_attempts_loses_to_the_others():
    asked = []

    def reply(info):
        asked.append(info["seat"])
        return "Pardon?" if info["seat"] == 1 else chatty(info["messages"])

    rewards = play_every_seat(TextAecEnv(CHEOPS, attempts=2), reply)
    assert asked == [0, 0, 1, 1]
    assert list(rewards.values()) == [(0.5, False), (-1, True), (0.5, False)]
