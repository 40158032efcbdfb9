"""Finding a win in one move."""

from cheops_env.actions import Verb
from cheops_env.rules import turn
from cheops_env.rules.hands import card_count
from cheops_env.rules.scoring import fewest_blocks, open_score, score
from cheops_env.rules.shuffling import copy_position, position_in
from cheops_env.state import Position, PositionRoom
from cheops_env.tables import Tables
from pharaoh_gym.engine import BY_CHANCE, FINISHED, Choices
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import scratch

NO_ACTION = -1


@kernel
def winning_action(game: Position, tables: Tables, legal: Choices) -> int:
    """An action that wins whatever cards the opponents hold, or `NO_ACTION`."""
    for action in legal.actions[: legal.count]:
        if _may_score(game, tables, tables.verb[action]) and _wins(game, tables, action):
            return action
    return NO_ACTION


@inline
def _may_score(game: Position, tables: Tables, verb: int) -> bool:
    if verb == Verb.ROAD or verb == Verb.SHIP:
        return tables.road_points > 0 and (
            score(game, tables, game.to_move) + tables.road_points >= tables.target
        )
    return verb == Verb.SETTLE or verb == Verb.CITY or verb == Verb.BLOCK or verb == Verb.KNIGHT


@kernel
def _wins(game: Position, tables: Tables, action: int) -> bool:
    after = position_in(scratch(PositionRoom))
    copy_position(after, game, tables)
    turn.play(after, tables, action, BY_CHANCE)
    if after.status != FINISHED:
        return False
    # The pyramid's last block ends the game below the target, where any unseen card may be a point.
    own, fewest = score(after, tables, game.to_move), fewest_blocks(after, tables)
    for steps in range(1, tables.players):
        other = tables.seats_from[game.to_move, steps]
        at_most = open_score(after, tables, other, fewest) + card_count(after, other)
        if own < tables.target and at_most >= own:
            return False
    return True
