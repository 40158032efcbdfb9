"""The solver's kernels. Sweep `n` finds the positions that end in exactly `n` plies.

An odd sweep finds wins: some move leads to a lost position. An even one finds losses: none leads
to a position that is not won. So each reads one of `won` and `lost` and writes the other, and its
rows can be taken in any order, by any number of threads.

`won`, `lost` and `due` have an entry for every set, by rank, so that following a move needs no
mirroring. `sets`, `distances` and `changed` have a row for each leading set.
"""

from faraon_env import rules
from faraon_env.board import UNDERWORLD
from faraon_env.tables import Tables
from pharaoh_agents.faraon.judgement import MIRROR, can_reach_throne, mirrored
from pharaoh_agents.faraon.solver import patterns
from pharaoh_agents.faraon.solver.patterns import POSSIBLE, SIDE, slot_of
from pharaoh_agents.faraon.solver.sets import ALL_SQUARES, Ranking, rank
from pharaoh_gym.engine import Choices
from pharaoh_gym.native import bits
from pharaoh_gym.native.kernels import entry, inline, kernel
from pharaoh_gym.native.structs import Array, scratch


@entry
def sweep(
    game_tables: Array,
    rankings: Array,
    sets: Array,
    distances: Array,
    won: Array,
    lost: Array,
    due: Array,
    changed: Array,
    plies: int,
    low: int,
    high: int,
) -> int:
    """Decide what ends in `plies` plies in the sets that are due. Return how many positions."""
    tables, ranking, total = game_tables[0], rankings[0], 0
    finds_wins = plies % 2 == 1
    decided, replies, inversion = (won, lost, 0) if finds_wins else (lost, won, -1)
    for row in range(low, high):
        occupied = sets[row]
        index = rank(ranking, occupied)
        changed[row] = False
        if not due[index]:
            continue
        due[index] = False
        found = POSSIBLE[bits.count(occupied)] & ~won[index] & ~lost[index]
        if plies == 1:
            found &= _wins_in_one(tables, occupied)
        else:
            found &= _with_move_to(tables, ranking, occupied, replies, inversion, found) ^ inversion
        if found:
            changed[row] = True
            total += _add(ranking, occupied, found, decided)
            while found:
                pattern, found = bits.pop_lowest(found)
                distances[row, pattern // SIDE, pattern % SIDE] = plies
    return total


@inline
def _wins_in_one(tables: Tables, occupied: int) -> int:
    wins, stones = 0, occupied
    while stones:
        square, stones = bits.pop_lowest(stones)
        if can_reach_throne(tables, occupied, square):
            wins |= patterns.row(slot_of(occupied, square))
    return wins


@inline
def _with_move_to(
    tables: Tables, ranking: Ranking, occupied: int, targets: Array, inversion: int, wanted: int
) -> int:
    """Which of the patterns `wanted` have a move to one in `targets ^ inversion`.

    Every stone moves as a neutral one. An owned stone differs only where it can reach a throne,
    and those patterns were decided by the first sweep.
    """
    wanted, moves = patterns.transposed(wanted), scratch(Choices)
    moves.count = 0
    rules.list_exits(tables, occupied, moves)
    found = _lifted(tables, ranking, occupied, UNDERWORLD, moves, targets, inversion)

    stones = occupied
    while stones and wanted & ~found:
        square, stones = bits.pop_lowest(stones)
        slot, moves.count = slot_of(occupied, square), 0
        rules.list_stone_moves(tables, occupied, square, False, moves)
        lifted = _lifted(tables, ranking, occupied, square, moves, targets, inversion)
        found |= patterns.put_down(lifted, slot)
        if rules.COURT_SQUARES >> square & 1:
            found |= patterns.unclaim(targets[rank(ranking, occupied)] ^ inversion, slot)
    return patterns.transposed(found)


@inline
def _lifted(
    tables: Tables,
    ranking: Ranking,
    occupied: int,
    origin: int,
    moves: Choices,
    targets: Array,
    inversion: int,
) -> int:
    """The union of the target patterns after each of one stone's moves, with that stone lifted."""
    union = 0
    for index in range(moves.count):
        end = tables.end[moves.actions[index]]
        after = rules.after_move(occupied, origin, end)
        word = targets[rank(ranking, after)] ^ inversion
        if end == UNDERWORLD:
            union |= patterns.lift_from_underworld(word)
        else:
            union |= patterns.lift(word, slot_of(after, end))
    return union


@kernel
def _add(ranking: Ranking, occupied: int, found: int, decided: Array) -> int:
    """Add patterns to a set and to its mirror image. Return how many positions that is."""
    image, slots, stones = mirrored(occupied), 0, occupied
    while stones:  # Byte `n` of `slots` is the slot that slot `n` has in the image.
        square, stones = bits.pop_lowest(stones)
        slots |= slot_of(image, MIRROR[square]) << 8 * slot_of(occupied, square)
    found_in_image, left = 0, found
    while left:
        pattern, left = bits.pop_lowest(left)
        mover, waiter = slots >> 8 * (pattern // SIDE) & 0xFF, slots >> 8 * (pattern % SIDE) & 0xFF
        found_in_image |= 1 << mover * SIDE + waiter
    decided[rank(ranking, occupied)] |= found
    decided[rank(ranking, image)] |= found_in_image
    return bits.count(found) * (1 if image == occupied else 2)


@entry
def mark_due(
    game_tables: Array,
    rankings: Array,
    sets: Array,
    due: Array,
    changed: Array,
    low: int,
    high: int,
) -> None:
    """Mark every set with a move to one that changed, and a few more."""
    tables, ranking, moves = game_tables[0], rankings[0], scratch(Choices)
    for row in range(low, high):
        if not changed[row]:
            continue
        occupied, image = sets[row], mirrored(sets[row])
        due[rank(ranking, occupied)] = True  # By a claim.

        stones = occupied
        while stones:
            square, stones = bits.pop_lowest(stones)
            _mark(ranking, occupied, image, square, UNDERWORLD, due)  # By an exit.
            # A path between two squares can be walked either way, by the same count.
            moves.count = 0
            rules.list_stone_moves(tables, occupied, square, False, moves)
            for index in range(moves.count):
                _mark(ranking, occupied, image, square, tables.end[moves.actions[index]], due)

        free = ALL_SQUARES & ~occupied if bits.count(occupied) < tables.stones else 0
        while free:
            square, free = bits.pop_lowest(free)
            if _can_return(tables, occupied | 1 << square, square):
                _mark(ranking, occupied, image, UNDERWORLD, square, due)


@inline
def _mark(ranking: Ranking, occupied: int, image: int, origin: int, end: int, due: Array) -> None:
    """Mark the leading form of the set in which the stone on `origin` is back on `end`."""
    earlier = rules.after_move(occupied, origin, end)
    earlier_image = rules.after_move(image, MIRROR[origin], MIRROR[end])
    due[rank(ranking, min(earlier, earlier_image))] = True


@inline
def _can_return(tables: Tables, occupied: int, square: int) -> bool:
    moves = scratch(Choices)
    moves.count = 0
    rules.list_stone_moves(tables, occupied, square, False, moves)
    for index in range(moves.count):
        if tables.end[moves.actions[index]] == UNDERWORLD:
            return True
    return False


@entry
def restore(
    rankings: Array,
    sets: Array,
    distances: Array,
    won: Array,
    lost: Array,
    plies: int,
    low: int,
    high: int,
) -> tuple[int, int]:
    """Rebuild `won` and `lost` as they were after sweep `plies`. Return the count of each."""
    all_wins = all_losses = 0
    for row in range(low, high):
        wins = losses = 0
        for mover in range(distances.shape[1]):
            for waiter in range(distances.shape[2]):
                distance = distances[row, mover, waiter]
                pattern = int(0 < distance <= plies) << mover * SIDE + waiter
                wins |= pattern if distance % 2 else 0
                losses |= 0 if distance % 2 else pattern
        all_wins += _add(rankings[0], sets[row], wins, won)
        all_losses += _add(rankings[0], sets[row], losses, lost)
    return all_wins, all_losses
