"""The heuristic's records: its tastes, what it knows of the map, and its plan.

Worth is counted in points, time in rolls, and income in pips: cards in 36 rolls.
"""

import numpy as np

from cheops_env.components import KINDS
from cheops_env.state import CORNER_WORDS, MAX_CORNERS, MAX_HEXES
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.structs import Array, Struct, field

PIPS = 36
LONGEST_ROUTE = 5
SITE_SPACING = 2
MAX_GOALS = LONGEST_ROUTE + 6
FAR = 15
"""Distances on the map stop here."""


class Plan(Struct):
    """A seat's economy, and the goals that it could save for. No resource in hand changes it."""

    stamp: int = field(np.int64)  # Tells whether the plan is still of this position.
    seat: int = field(np.int64)
    rolls_left: float = field(np.float64)
    youth: float = field(np.float64)  # From 1, when new income has long to pay, down to 0.
    rim_worth: float = field(np.float64)
    harbour_worth: float = field(np.float64)
    standing: Array = field(np.float64, MAX_SEATS)  # The points that each seat seems to have.

    income: Array = field(np.float64, KINDS)
    exchange: Array = field(np.float64, KINDS)  # What one card buys at the bank.
    need: Array = field(np.float64, KINDS)  # What a first pip is worth, beyond selling it.
    price: Array = field(np.float64, KINDS)  # What a card is worth, with 1 for an average one.

    goals: int = field(np.int64)
    worth: Array = field(np.float64, MAX_GOALS)
    cost: Array = field(np.float64, MAX_GOALS, KINDS)
    effort: Array = field(np.float64, MAX_GOALS)  # The rolls that it counts for, even if in hand.
    steps: Array = field(np.int64, MAX_GOALS)  # How many things it takes building.
    item: Array = field(np.int64, MAX_GOALS)  # The first of those, and its corner or side.
    place: Array = field(np.int64, MAX_GOALS)


class Tastes(Memory):
    """The weights that make a style. `styles.py` gives their values."""

    # Income.
    founding_need: Array = field(np.float64, KINDS)
    early_need: Array = field(np.float64, KINDS)
    late_need: Array = field(np.float64, KINDS)
    enough_pips: float = field(np.float64)  # Where more of one kind starts to be surplus.
    surplus: float = field(np.float64)
    founding_harbour: float = field(np.float64)
    harbour: float = field(np.float64)
    growth: float = field(np.float64)  # The points that income is worth in a young game.
    rolls_a_point: float = field(np.float64)  # How fast the leader is expected to finish.
    long_game: float = field(np.float64)

    # Sites.
    prospects: float = field(np.float64)  # In founding: the sites in reach, against the corner.
    nearness: float = field(np.float64)  # In founding: what each side on the way leaves of a site.
    settlement: float = field(np.float64)
    last_settlement: float = field(np.float64)  # What it loses if it empties the supply.
    outlook: float = field(np.float64)  # The hexes beyond a site, against its own.
    route_risk: float = field(np.float64)
    contest_risk: float = field(np.float64)
    city: float = field(np.float64)
    city_income: float = field(np.float64)
    freed_settlement: float = field(np.float64)

    # The pyramid.
    rim: float = field(np.float64)
    rim_when_cursed: float = field(np.float64)
    rim_when_linked: float = field(np.float64)
    clock: float = field(np.float64)  # For each point ahead: starting the pharaoh's clock.
    link: float = field(np.float64)
    first_block: float = field(np.float64)
    late_first_block: float = field(np.float64)  # What it gains as the time to answer it runs out.
    blessing: float = field(np.float64)
    curse: float = field(np.float64)
    keep_blessing: float = field(np.float64)
    keep_off_curse: float = field(np.float64)
    blocks_can_wait: float = field(np.float64)

    # Development cards.
    card: float = field(np.float64)
    early_card: float = field(np.float64)
    army: float = field(np.float64)
    monopoly_haul: float = field(np.float64)

    # Saving and spending.
    patience: float = field(np.float64)
    thrift: float = field(np.float64)
    missing_card: float = field(np.float64)
    next_turn: float = field(np.float64)  # The least wait for what cannot be had this turn.
    haste: float = field(np.float64)
    focus: float = field(np.float64)  # How much a delay to the goal counts against a purchase.

    # Opponents.
    offers: float = field(np.float64)  # How many a turn. With none, it also rejects all.
    appeal: float = field(np.float64)  # The sign of interest that an even offer needs.
    glut: float = field(np.float64)  # How fast further cards of one kind lose their worth.
    progress: float = field(np.float64)  # In judging a hand: the goal, against the cards.
    margin: float = field(np.float64)
    envy: float = field(np.float64)  # The further margin, for each point that a partner leads by.
    spite: float = field(np.float64)  # How much the robber prefers a seat, for each point.
    blockade: Array = field(np.float64, KINDS)  # What it is worth to block a pip of each kind.
    loot: float = field(np.float64)
    whim: float = field(np.float64)  # The noise that parts near-equal corners and hexes.


class HeuristicMind(Tastes):
    # What `atlas.py` has worked out of the board that it last saw.
    has_studied: bool = field(np.bool_)
    studied: Array = field(np.int8, 2 * MAX_HEXES)  # A shuffled board's terrain and numbers.
    sources: Array = field(np.int16, KINDS, MAX_CORNERS)  # The corners that earn each kind.
    source_count: Array = field(np.int64, KINDS)
    looked_beyond: Array = field(np.int64, CORNER_WORDS)  # Where `pips_beyond` is filled in.
    hex_pips: Array = field(np.float64, MAX_HEXES)
    corner_pips: Array = field(np.float64, MAX_CORNERS, KINDS)
    pips_beyond: Array = field(np.float64, MAX_CORNERS, KINDS)  # At the next sites along.
    distance: Array = field(np.int8, MAX_CORNERS, MAX_CORNERS)  # In sides, on an empty board.
    plans: Array = field(np.int64, MAX_SEATS, Plan.dtype.itemsize // 8)
