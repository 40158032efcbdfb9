"""pgx's batch of `connect_four`.

The choice, the step and the reset are one compiled call that reuses its buffers. pgx's own
`act_randomly` and `auto_reset` need fresh JAX keys in every step. This spares it that work, with a
congruential generator and a stored start.
"""

from typing import Any

import jax
import jax.numpy as jnp
import pgx

from benchmarks.loops import BATCH_SIZE, Loop

STEPS_A_CALL = 16


def batch() -> Loop:
    env = pgx.make("connect_four")
    start = env.init(jax.random.key(0))

    def play(state: Any, draw: Any) -> tuple[Any, Any]:
        draw = draw * jnp.uint32(1664525) + jnp.uint32(1013904223)
        legal_so_far = jnp.cumsum(state.legal_action_mask, dtype=jnp.uint32)
        rank = (draw >> 16) * legal_so_far[-1] >> 16
        state = env.step(state, jnp.sum(legal_so_far <= rank))
        restarted = jax.tree.map(
            lambda new, old: jnp.where(state.terminated, new, old), start, state
        )
        return restarted.replace(rewards=state.rewards), draw

    step = jax.jit(jax.vmap(play), donate_argnums=(0, 1))
    states = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(1), BATCH_SIZE))
    draws = jax.random.bits(jax.random.key(2), (BATCH_SIZE,), jnp.uint32)

    def advance() -> int:
        nonlocal states, draws
        for _ in range(STEPS_A_CALL):
            states, draws = step(states, draws)
        states.observation.block_until_ready()
        return STEPS_A_CALL * BATCH_SIZE

    for _ in range(10):
        advance()
    if states.observation.sum() < 5 * BATCH_SIZE:  # An illegal action would end a game at once.
        raise RuntimeError("pgx's boards stay nearly empty: the moves do not count.")
    seen = start.observation
    return Loop(advance, f"{seen.size} `{seen.dtype}`", f"{env.num_actions}")
