"""Words for why an action is illegal. The kernels decide; this only explains."""

from typing import Any

from faraon_env.actions import FIRST_CLAIM, PASS
from faraon_env.board import THRONES, UNDERWORLD, build_board
from faraon_env.options import Options
from faraon_env.state import NO_STONE
from pharaoh_gym.native import bits


def why_illegal(record: Any, action: int, options: Options) -> str:
    if action == PASS:
        return "a player passes only when they can neither move nor claim (F15)"
    board, owned, occupied = (
        build_board(),
        record["owned"].tolist(),
        bits.unpack(record["occupied"]),
    )
    own = owned[record["to_move"]]
    is_claim = action >= FIRST_CLAIM
    start, end = [board.claims[action - FIRST_CLAIM]] * 2 if is_claim else board.moves[action]

    if is_claim and own != NO_STONE:
        return f"they already own the stone on {own} (F11)"
    if start == UNDERWORLD:
        count = options.stones - len(occupied)
        if count == 0:
            return "the underworld is empty"
        return f"no free path of exactly {count} steps leads from the underworld to {end} (F6, F8)"
    if start not in occupied:
        return f"there is no stone on {start}"
    if start in owned and start != own:
        return f"the stone on {start} belongs to seat {owned.index(start)} (F10)"
    if end in THRONES and start != own:
        return "only an owned stone may enter a throne (F14)"
    no_path = f"no free path of exactly {len(occupied)} steps leads from {start} to {end} (F7, F8)"
    if end == UNDERWORLD:
        return f"{no_path}, and the stone can complete its count elsewhere (F13)"
    return no_path
