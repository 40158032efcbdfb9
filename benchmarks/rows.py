"""What is timed beside what."""

import platform
from collections.abc import Sequence
from typing import Any, NamedTuple

from benchmarks import peers
from benchmarks.timing import Case

GAMES = ("cheops", "faraon", "catan")
SCALING_SIZES = (256, 1024, 4096, 16_384, 65_536)
THREAD_SIZES = (1024, 16_384)
VECTOR_OPPONENTS = ("random", "heuristic", "ppo-v1", "ppo")


class Comparison(NamedTuple):
    work: str
    ours: Case
    beside: str
    theirs: Case


def ours(loop: str, **options: Any) -> Case:
    return Case(f"pharaoh_gym.{loop}", tuple(sorted(options.items())))


def theirs(peer: peers.Peer, loop: str, **options: Any) -> Case:
    return Case(f"{peer.package}.{loop}", tuple(sorted(options.items())), peer)


def batch(game: str, size: int = 1024, **options: Any) -> Case:
    return ours("batch", game=game, size=size, **options)


def on_cores(game: str, size: int) -> tuple[Case, Case, Case]:
    """The same games on one thread, on two, and shared between two processes."""
    halves = batch(game, size // 2)._replace(processes=2)
    return batch(game, size), batch(game, size, threads=2), halves


_OBSERVING = "fastcatan 1.0.2", theirs(peers.FASTCATAN_1, "batch", observations=True)
_PACKED = "fastcatan 2.0.0", theirs(peers.FASTCATAN_2, "batch")
_PLAYING = "catanatron 3.2.1", theirs(peers.CATANATRON, "playouts")
_ONE_SEAT = "catanatron_gym 4.0.0", theirs(peers.CATANATRON_GYM, "one_seat")
_COPYING = "catanatron 3.2.1 `copy`", theirs(peers.CATANATRON, "clones")
_PGX = "pgx 2.6.0 `connect_four`", theirs(peers.PGX, "batch")
_WRAPPED = "PettingZoo 1.28 `connect_four`", theirs(peers.PETTINGZOO, "connect_four")
_BOOLS = "the same, likewise", theirs(peers.PETTINGZOO, "connect_four", as_bools=True)
_RAW = "its `raw_env`", theirs(peers.PETTINGZOO, "connect_four", wrapped=False)
_TRADE = "... with player trade"
_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
_FOR_AVX2 = batch("catan")._replace(avx2_only=True)


def _pettingzoo(game: str) -> list[Comparison]:
    plain, as_bools = ours("pettingzoo", game=game), ours("pettingzoo", game=game, as_bools=True)
    return [
        Comparison(f"{game.title()}, PettingZoo loop", plain, *_WRAPPED),
        Comparison("... beside no wrappers", plain, *_RAW),
        Comparison("... searching `mask.view(bool)`", as_bools, *_BOOLS),
    ]


def _collecting(game: str) -> list[Comparison]:
    collected, played = ours("collect", game=game), ours("unrecorded", game=game)
    work = f"{game.title()}, `collect`: games of `heuristic`"
    return [
        Comparison(work, collected, "our arena", ours("unrecorded", game=game, in_arena=True)),
        Comparison("... beside a bare playout", collected, "our `playout`", played),
    ]


def _searching(game: str, method: str, simulations: int) -> Comparison:
    search = {"method": method, "simulations": simulations}
    return Comparison(
        f"{game.title()}, `TreeSearch`: {simulations} simulations by `{method}`",
        Case("tree.search", (("game", game), *search.items())),
        f"mctx {peers.MCTX.version} on pgx's `connect_four`",
        theirs(peers.MCTX, "search", **search),
    )


COMPARISONS = {
    "observations": [
        Comparison("Catan batch, observations and masks", batch("catan"), *_OBSERVING),
        Comparison("... turned into `float32`", batch("catan", floats=True), *_OBSERVING),
        Comparison(_TRADE, batch("catan", trade=True), *_OBSERVING),
        *([Comparison("... compiled for AVX2", _FOR_AVX2, *_OBSERVING)] if _IS_X86 else []),
        Comparison("... beside our other game", batch("catan"), "Cheops", batch("cheops")),
        Comparison("Cheops batch, observations and masks", batch("cheops"), *_OBSERVING),
        Comparison("... turned into `float32`", batch("cheops", floats=True), *_OBSERVING),
        Comparison(_TRADE, batch("cheops", trade=True), *_OBSERVING),
    ],
    "masks": [
        Comparison("Catan batch, masks", batch("catan", observations=False), *_PACKED),
        Comparison("Cheops batch, masks", batch("cheops", observations=False), *_PACKED),
    ],
    "playouts": [
        Comparison("Catan playouts", ours("playouts", game="catan"), *_PLAYING),
        Comparison("Cheops playouts", ours("playouts", game="cheops"), *_PLAYING),
    ],
    "gymnasium": [
        Comparison(
            f"{game.title()}, Gymnasium, one seat's choices",
            ours("one_seat", game=game),
            *_ONE_SEAT,
        )
        for game in ("catan", "cheops")
    ],
    "clone": [Comparison("Catan `clone`", ours("clones", game="catan"), *_COPYING)],
    "faraon": [
        Comparison("Faraon batch, observations and masks", batch("faraon"), *_PGX),
    ],
    "pettingzoo": [
        *_pettingzoo("cheops"),
        Comparison(_TRADE, ours("pettingzoo", game="cheops", trade=True), *_WRAPPED),
        *_pettingzoo("faraon"),
    ],
    "collect": [row for game in GAMES[:2] for row in _collecting(game)],
    "tree": [
        _searching("faraon", "puct", 200),
        _searching("faraon", "gumbel", 200),
        _searching("faraon", "gumbel", 32),
        _searching("cheops", "puct", 200),
    ],
}

_HEURISTIC = {"game": "cheops", "trade": True, "agent": "heuristic"}
_ON_BOTH_BOARDS: list[tuple[str, str, dict[str, Any]]] = [
    ("Batch, observations and masks", "batch", {"game": "cheops", "size": 1024}),
    ("Playouts", "playouts", {"game": "cheops"}),
    ("Playouts by `heuristic`", "playouts", _HEURISTIC),
]

SHUFFLE = [
    (work, ours(loop, **options, shuffle=True), ours(loop, **options))
    for work, loop, options in _ON_BOTH_BOARDS
]
"""The work, and its case on shuffled boards and on the fixed one."""


class Part(NamedTuple):
    """A row of the profile. One run of its work is `steps` of its case."""

    work: str
    case: Case
    steps: int = 1


def profile(game: str) -> list[Part]:
    return [
        Part("A game in a batch: only choosing its action", ours("bare_choices", game=game)),
        Part("... choosing and playing it", ours("bare_steps", game=game)),
        Part("... and its mask", batch(game, observations=False)),
        Part("... and its observation", batch(game)),
        Part("**The limit**: only filling both arrays", ours("bare_outputs", game=game)),
        Part("A whole batch of 2 games, on 1 thread", batch(game, 2), 2),
        Part("... on 2 threads", batch(game, 2, threads=2), 2),
        Part("A move in the PettingZoo loop", ours("pettingzoo", game=game)),
        Part("... only its `flatnonzero`", ours("bare_search", game=game)),
    ]


VECTOR = [ours("vector", opponents=name) for name in VECTOR_OPPONENTS]

GROUPS: dict[str, Sequence[Sequence[Case]]] = {
    **{name: [(row.ours, row.theirs) for row in rows] for name, rows in COMPARISONS.items()},
    "shuffle": [pair for _, *pair in SHUFFLE],
    "vector": [VECTOR],
    "threads": [on_cores(game, size) for game in GAMES for size in THREAD_SIZES],
    "scaling": [[batch(game, size) for size in SCALING_SIZES] for game in GAMES],
    "profile": [[part.case for part in profile(game)] for game in GAMES],
}
"""The cases that are timed together, by the name that chooses them on the command line."""
