"""fastcatan's batch, in versions 1 and 2.

It has no random action of its own, and choosing one in NumPy would take longer than its step. So it
gets a compiled chooser that reads its packed masks as they are.
"""

from typing import Any

import fastcatan
import numba
import numpy as np
from numba.core import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from benchmarks.loops import BATCH_SIZE, Loop, repeated

WORDS = fastcatan.MASK_WORDS
# Trade between players has the highest actions, all in the mask's last word.
WITHOUT_TRADE = (1 << fastcatan.action.TRADE_ADD_GIVE_BASE % 64) - 1
WARM_UP_STEPS = 6000


@intrinsic  # type: ignore[untyped-decorator]
def _count(_typing: Any, word: Any) -> Any:
    return types.int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@numba.njit  # type: ignore[untyped-decorator]
def _choose(masks: Any, draws: Any, actions: Any) -> None:
    """A uniform choice among each row's set bits. `draws` holds a congruential generator a game."""
    for game in range(len(actions)):
        masks[game, WORDS - 1] &= WITHOUT_TRADE
        total = 0
        for word in range(WORDS):
            total += _count(masks[game, word])
        draws[game] = draws[game] * 6364136223846793005 + 1442695040888963407
        rank = ((draws[game] >> 32 & 0xFFFFFFFF) * total) >> 32
        chosen = seen = before = 0
        for word in range(WORDS - 1):
            seen += _count(masks[game, word])
            chosen += seen <= rank
            before = seen if seen <= rank else before
        bits = masks[game, chosen]
        for _ in range(rank - before):
            bits &= bits - 1
        actions[game] = 64 * chosen + trailing_zeros(bits)


def batch(observations: bool = False) -> Loop:
    games = fastcatan.BatchedEnv(BATCH_SIZE, seed=1)
    games.reset()
    masks = np.zeros((BATCH_SIZE, WORDS), np.uint64)
    words = masks.view(np.int64)
    draws = np.random.default_rng(1).integers(2**63, size=BATCH_SIZE)
    actions, dones = np.zeros(BATCH_SIZE, np.uint32), np.zeros(BATCH_SIZE, np.uint8)
    seen = np.zeros((BATCH_SIZE, fastcatan.OBS_SIZE if observations else 0), np.float32)
    if hasattr(games, "step_autoreset"):
        play, results = games.step_autoreset, [dones]
    else:
        play, results = games.step, [np.zeros(BATCH_SIZE, np.float32), dones]

    def bare_step() -> None:
        games.write_masks(masks)
        _choose(words, draws, actions)
        play(actions, *results)

    def step() -> None:
        bare_step()
        games.write_obs(seen)

    finished = 0
    for _ in range(WARM_UP_STEPS):
        bare_step()
        finished += int(dones.sum())
    if finished < BATCH_SIZE // 2:  # It ignores an illegal action, which would look like speed.
        raise RuntimeError(f"Only {finished} of fastcatan's games ended: the moves do not count.")
    return Loop(
        repeated(step if observations else bare_step, 8, BATCH_SIZE),
        f"{seen.shape[1]:,} `float32`" if observations else "",
        f"{fastcatan.NUM_ACTIONS}",
    )
