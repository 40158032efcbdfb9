"""The kernels' path tables against a plain search that shares no code with them."""

import random

import pytest

import pharaoh_gym

ROWS = [
    [1, 3, 5, 7, 9, 11, 13, 15, 19, 23, 27, 31, 35, 39, 43, 47],
    [*[None] * 7, 16, 20, 24, 28, 32, 36, 40, 44, 48],
    [*[None] * 7, 17, 21, 25, 29, 33, 37, 41, 45, 49],
    [2, 4, 6, 8, 10, 12, 14, 18, 22, 26, 30, 34, 38, 42, 46, 50],
]
THRONES = {44, 45}
PLAIN = {
    (x, y): square
    for y, row in enumerate(ROWS)
    for x, square in enumerate(row)
    if square and square not in THRONES
}
STEPS = {
    square: [PLAIN[at] for at in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] if at in PLAIN]
    for (x, y), square in PLAIN.items()
}
LAST_STEPS = {16: 0, 17: 0, 48: 44, 49: 45}


def walk(square, steps, closed):
    """Where `steps` more steps can end, for a stone that is entering `square`."""
    if square in closed:
        return set()
    if steps == 0:
        return {square}
    found = {LAST_STEPS[square]} if steps == 1 and square in LAST_STEPS else set()
    return found.union(*(walk(onward, steps - 1, closed | {square}) for onward in STEPS[square]))


def legal_moves(neutral, owned, seat, stones):
    occupied, own = {*neutral, *owned} - {None}, owned[seat]
    moves = set()
    if waiting := stones - len(occupied):
        ends = walk(1, waiting - 1, occupied) | walk(2, waiting - 1, occupied)
        moves |= {f"move 0 {end}" for end in ends}
    for start in {*neutral, own} - {None}:
        ends = walk(start, len(occupied), occupied - {start}) - (set() if start == own else THRONES)
        moves |= {f"move {start} {end}" for end in ends or [0]}
    if own is None:
        moves |= {f"claim {square}" for square in neutral if square >= 39}
    return moves or {"pass"}


@pytest.mark.parametrize(("players", "stones"), [(2, 7), (4, 7), (3, 4), (4, 2)])
def test_legal_moves_equal_a_plain_search(players, stones):
    game = pharaoh_gym.load("faraon", players=players, stones=stones)
    rng, squares = random.Random(stones), sorted(STEPS)
    for _ in range(500):
        first = rng.randrange(len(squares) - 12)  # Stones that stand close block each other.
        area = rng.choice([squares, squares[first : first + 13]])
        neutral = rng.sample(area, rng.randint(0, stones))
        owned = [neutral.pop() if neutral and rng.random() < 0.5 else None for _ in range(players)]
        seat = rng.randrange(players)
        state = game.state_from_dict({"neutral": neutral, "owned": owned, "to_move": seat})
        assert set(state.legal_moves()) == legal_moves(neutral, owned, seat, stones)
