"""A plain solver that shares no code with the real one. It sees the game through a `Batch`.

It lists every position and every move, with no symmetry, and sweeps them all until none changes.
"""

from itertools import combinations

import numpy as np

SQUARES = [square for square in range(1, 51) if square not in (44, 45)]
CHUNK = 1000


def all_positions(game):
    """Every position, as records with seat 0 to move, sorted by `keys`."""
    rows = [
        (sum(1 << square for square in squares), mover, waiter)
        for count in range(game.options["stones"] + 1)
        for squares in combinations(SQUARES, count)
        for mover in (0, *squares)
        for waiter in (0, *squares)
        if mover != waiter or mover == 0
    ]
    records = np.zeros(len(rows), game.state_dtype)
    records["occupied"], records["owned"][:, 0], records["owned"][:, 1] = np.array(rows).T
    return records[np.argsort(keys(records))]


def keys(records):
    games, seats = np.arange(len(records)), records["to_move"]
    owned = records["owned"].astype(np.int64)
    return records["occupied"] << 12 | owned[games, seats] << 6 | owned[games, 1 - seats]


def batch_of(game, records):
    """No public call fills a batch from records, and one `State` each would take an hour."""
    batch = game.new_batch(len(records), 0, autoreset=False)
    batch.arrays.put(np.arange(len(records)), records.view(np.uint8).reshape(len(records), -1))
    return batch


def successors(game, records):
    """Each position's count of moves, and each move's next position, or -1 for a win."""
    known, counts, targets = keys(records), [], []
    for low in range(0, len(records), CHUNK):
        chunk = records[low : low + CHUNK]
        before = batch_of(game, chunk)
        sources, actions = np.nonzero(before.masks)
        after = batch_of(game, chunk[sources])
        after.step(actions)
        found = np.searchsorted(known, keys(after.states)).astype(np.int32)
        assert (known[found[~after.is_over]] == keys(after.states)[~after.is_over]).all()
        counts.append(before.num_legal)
        targets.append(np.where(after.is_over, -1, found))
    return np.concatenate(counts), np.concatenate(targets)


def solve(game):
    """Every position's record, value and distance."""
    records = all_positions(game)
    counts, targets = successors(game, records)
    firsts = np.cumsum(counts) - counts
    # The last entry stands for a game that the seat to move has already lost.
    values, distances = np.zeros(len(records) + 1, np.int8), np.zeros(len(records), np.uint8)
    values[-1] = -1
    for plies in range(1, 256):
        best = -np.minimum.reduceat(values[targets], firsts)
        fresh = np.flatnonzero(best != values[:-1])
        if not len(fresh):
            break
        values[fresh], distances[fresh] = best[fresh], plies
    return records, values[:-1], distances
