"""mctx's searches on pgx's `connect_four`, with a network that costs nothing.

The whole search is one compiled call. Its logits and values are constants.
"""

from typing import Any

import jax
import jax.numpy as jnp
import mctx
import pgx

from benchmarks.loops import SEARCHED_GAMES, Loop

OPENING_MOVES = 6  # Too few for a game to end.


def search(method: str, simulations: int) -> Loop:
    env = pgx.make("connect_four")
    step, games = jax.jit(jax.vmap(env.step)), jnp.arange(SEARCHED_GAMES)
    roots = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(1), SEARCHED_GAMES))
    for key in jax.random.split(jax.random.key(2), OPENING_MOVES):
        roots = step(roots, jax.random.randint(key, games.shape, 0, env.num_actions))

    def evaluate(states: Any) -> dict[str, Any]:
        logits = jnp.where(states.legal_action_mask, 0.0, -1e9)
        return {"prior_logits": logits, "value": jnp.zeros(SEARCHED_GAMES)}

    def expand(_weights: None, _key: Any, actions: Any, states: Any) -> tuple[Any, Any]:
        after = step(states, actions)
        output = mctx.RecurrentFnOutput(
            reward=after.rewards[games, states.current_player],
            discount=jnp.where(after.terminated, 0.0, -1.0),
            **evaluate(after),
        )
        return output, after

    def run(key: Any, states: Any) -> tuple[Any, Any]:
        policy = {"puct": mctx.muzero_policy, "gumbel": mctx.gumbel_muzero_policy}[method]
        root = mctx.RootFnOutput(embedding=states, **evaluate(states))
        found = policy(None, key, root, expand, simulations, ~states.legal_action_mask)
        return found.action, found.action_weights

    compiled = jax.jit(run)

    def advance() -> int:
        jax.block_until_ready(compiled(jax.random.key(3), roots))
        return SEARCHED_GAMES * simulations

    return Loop(advance)
