"""Objects that programs pickle, each with a way to use it. This file uses only the released API."""

import functools

import pharaoh_agents
from pharaoh_agents import arena
from pharaoh_gym.shaping import ShapeReward, VectorShapeReward
from tests.released import seeded


def _state(game):
    state = game.new_state(1)
    seeded.play_state(state, 55)
    return state


def _use_view(view):
    world = view.resample(1)
    assert (world.observe(view.seat) == view.observation).all()
    return [seeded.checksum(*view.history, *view.legal_moves(), view.observation, view.seat)]


def _under_way(make, play, **settings):
    """A pair: what makes an object and plays a little, and what plays on."""

    def started(game):
        made = make(game, **settings)
        play(made, 12)
        return made

    return started, functools.partial(play, steps=70)


def _agent(name):
    def used(game):
        agent = pharaoh_agents.load(name, game, seed=1)
        agent.act(game.new_state(1).view(0))
        return agent

    return used, lambda agent: seeded.play_agent(agent, agent.game)


def _shaped_vec_env(game):
    from pharaoh_gym.sb3 import VecShapeReward

    env = VecShapeReward(seeded.vec_env(game), weight=0.5, gamma=0.5)
    env.reset()
    return env


def _shaped(make, wrapper):
    def shaped(game):
        env = wrapper(make(game), weight=0.5, gamma=0.5)
        env.reset(seed=1)
        return env

    return shaped


def _report(game):
    entrants = ["weighted", "random", "random"][: game.num_players]
    return arena.match(game, entrants, games=2, workers=1, progress=False, blunders=False)


def _use_report(report):
    assert report.players[0].name in str(report)
    return [f"{each['name']} {each['wins']}" for each in report.to_dict()["players"]]


_ANY_GAME = {
    "game": (lambda game: game, seeded.in_states),
    "layout": (lambda game: game.observation_layout, lambda layout: [seeded.checksum(layout.high)]),
    "state": (_state, seeded.play_state),
    "clone": (lambda game: game.state_from_dict(_state(game).to_dict(), 1), seeded.play_state),
    "view": (lambda game: _state(game).view(1), _use_view),
    "record": (lambda game: _state(game).record(), lambda it: [seeded.summary(it.final_state())]),
    "report": (_report, _use_report),
    "batch": _under_way(lambda game: game.new_batch(3, 1), seeded.play_batch),
    "batch-threads": _under_way(
        lambda game: game.new_batch(3, 1, threads=2, autoreset=False, copy=False), seeded.play_batch
    ),
    "pettingzoo": _under_way(seeded.aec_env, seeded.play_aec),
    "gymnasium": _under_way(seeded.single_env, seeded.play_single, opponents="heuristic"),
    "gymnasium-python": _under_way(
        seeded.single_env, seeded.play_single, opponents=seeded.Viewer(), render_mode="ansi"
    ),
    "vector": _under_way(seeded.vector_env, seeded.play_vector, opponents=seeded.Batcher()),
    "vector-disabled": _under_way(
        seeded.vector_env, seeded.play_vector, autoreset_mode="Disabled", threads=2
    ),
    "sb3": _under_way(seeded.vec_env, seeded.play_vec_env, opponents="weighted"),
    "random": _agent("random"),
    "weighted": _agent("weighted"),
    "heuristic": _agent("heuristic"),
    "search": _agent("search:nodes=200"),
}
_ONE_GAME = {
    "faraon-4-stones": {"perfect": _agent("perfect"), "ppo-search": _agent("ppo-search:nodes=20")},
    "cheops-short": {
        "ppo": _agent("ppo:temperature=1"),
        "shaped": _under_way(_shaped(seeded.single_env, ShapeReward), seeded.play_single),
        "shaped-vector": _under_way(
            _shaped(seeded.vector_env, VectorShapeReward), seeded.play_vector
        ),
        "shaped-sb3": _under_way(_shaped_vec_env, seeded.play_vec_env),
    },
}

CASES = {
    f"{label} {kind}": (functools.partial(make, seeded.game_of(label)), use)
    for label, own in _ONE_GAME.items()
    for kind, (make, use) in (_ANY_GAME | own).items()
}
"""For each case: what makes the object, and what uses it and returns lines to compare."""
