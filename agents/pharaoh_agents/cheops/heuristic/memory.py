"""The heuristic's memory: its style, what it knows of the board, and its plan.

Worth is counted in points, time in rolls, and income in pips: cards in 36 rolls.
"""

import numpy as np

from cheops_env.components import KINDS
from cheops_env.state import CORNER_WORDS, MAX_CORNERS, MAX_HEXES, PositionRoom
from pharaoh_gym.agent.policy import Memory
from pharaoh_gym.engine import MAX_SEATS
from pharaoh_gym.native.structs import Array, Struct, field

PIPS = 36
LONGEST_ROUTE = 5
SITE_SPACING = 2
MAX_GOALS = LONGEST_ROUTE + 7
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
    pace: float = field(np.float64)  # See `economy.pace_with`.
    discard_limit: int = field(np.int64)

    goals: int = field(np.int64)
    worth: Array = field(np.float64, MAX_GOALS)
    cost: Array = field(np.float64, MAX_GOALS, KINDS)
    effort: Array = field(np.float64, MAX_GOALS)  # The rolls that it counts for, even if in hand.
    steps: Array = field(np.int64, MAX_GOALS)  # How many things it takes building.
    item: Array = field(np.int64, MAX_GOALS)  # The first of those, and its corner or side.
    place: Array = field(np.int64, MAX_GOALS)


class StyleWeights(Memory):
    """The weights that make a style. `tuned.py` and `styles.py` give their values."""

    # Income.
    founding_need: Array = field(np.float64, KINDS)  # What a first pip is worth, by stage.
    early_need: Array = field(np.float64, KINDS)
    late_need: Array = field(np.float64, KINDS)
    enough_pips: float = field(np.float64)  # Where more of one kind starts to be surplus.
    surplus: float = field(np.float64)  # What a pip is worth for selling it.
    settlement_pace: float = field(np.float64)  # What it is worth to afford one more in 36 rolls.
    city_pace: float = field(np.float64)
    card_pace: float = field(np.float64)
    scarcity: float = field(np.float64)  # In founding: how much a kind gains by being rare.
    founding_harbour: float = field(np.float64)  # What a better rate is worth, by stage.
    harbour: float = field(np.float64)
    growth: float = field(np.float64)  # The points that income is worth in a young game.
    rolls_a_point: float = field(np.float64)  # How fast the leader is expected to finish.
    long_game: float = field(np.float64)  # The rolls left from which a game counts as young.

    # The end.
    win: float = field(np.float64)  # What a goal gains if it wins the game.
    last_points: float = field(np.float64)  # What a point gains as the seat nears the target.

    # Sites.
    prospects: float = field(np.float64)  # In founding: the sites in reach, against the corner.
    nearness: float = field(np.float64)  # In founding: what each side on the way leaves of a site.
    crowding: float = field(np.float64)  # In founding: the risk that a founder takes a rich site.
    rivalry: float = field(np.float64)  # In founding: the risk to a site near an opponent's piece.
    new_number: float = field(np.float64)  # In founding: each number that the seat lacks.
    first_cards: float = field(np.float64)  # In founding: each card that the last settlement pays.
    settlement: float = field(np.float64)  # A settlement's worth, beside its site's.
    last_settlement: float = field(np.float64)  # What it loses if it empties the supply.
    outlook: float = field(np.float64)  # The hexes beyond a site, against its own.
    route_risk: float = field(np.float64)  # For each piece on the way to a site.
    contest_risk: float = field(np.float64)  # If an opponent's piece is near the site.
    race: float = field(np.float64)  # What such a site gains once the seat has reached it.
    paving: float = field(np.float64)  # Each piece on the way, if it lengthens the seat's road.
    city: float = field(np.float64)  # A city's worth, beside its income.
    city_income: float = field(np.float64)  # How much that income counts.
    freed_settlement: float = field(np.float64)  # If it refills an empty supply.

    # The pyramid.
    rim: float = field(np.float64)  # A corner on the rim.
    rim_when_cursed: float = field(np.float64)
    rim_when_linked: float = field(np.float64)
    clock: float = field(np.float64)  # For each point ahead: starting the pharaoh's clock.
    link: float = field(np.float64)  # A link to the rim, as a share of that.
    first_block: float = field(np.float64)  # The game's first block.
    late_first_block: float = field(np.float64)  # What it gains as the time to answer it runs out.
    blessing: float = field(np.float64)  # Taking the blessing.
    curse: float = field(np.float64)  # Lifting a curse.
    keep_blessing: float = field(np.float64)  # One more block, for the holder.
    keep_off_curse: float = field(np.float64)  # One more, just above the fewest.
    blocks_can_wait: float = field(np.float64)  # How much less blocks count in a young game.

    # The longest road.
    longest_road: float = field(np.float64)  # Taking it.
    unseat: float = field(np.float64)  # What that gains as its holder nears the target.
    keep_road: float = field(np.float64)  # One more piece, for the holder.
    road_can_wait: float = field(np.float64)  # How much less all that counts in a young game.

    # Development cards.
    card: float = field(np.float64)  # Any card.
    early_card: float = field(np.float64)  # What it gains in a young game.
    army: float = field(np.float64)  # What it gains as the largest army nears.
    army_can_wait: float = field(np.float64)  # How much less that counts in a young game.
    winning_army: float = field(np.float64)  # How much more, if the army would win the game.
    rival_knights: float = field(np.float64)  # The knights that an opponent's card counts for.
    point_card: float = field(np.float64)  # What a card gains by the chance that it is a point.
    monopoly_haul: float = field(np.float64)  # The least to play it for, in a young game.
    late_haul: float = field(np.float64)  # What that is raised by at any time.

    # Saving and spending.
    patience: float = field(np.float64)  # The rolls that any goal counts for.
    thrift: float = field(np.float64)  # How much spending cards in hand counts as waiting.
    missing_card: float = field(np.float64)  # The rolls that a missing card adds.
    next_turn: float = field(np.float64)  # The least wait for what cannot be had this turn.
    hoarding: float = field(np.float64)  # The rolls that a hand over the limit adds to that.
    haste: float = field(np.float64)  # How much a wait counts against the time left.
    focus: float = field(np.float64)  # How much a delay to the goal counts against a purchase.
    panic: float = field(np.float64)  # How much less it counts with a hand over the limit.

    # Opponents.
    offers: float = field(np.float64)  # How many a turn. With none, it also rejects all.
    appeal: float = field(np.float64)  # The sign of interest that an even offer needs.
    glut: float = field(np.float64)  # How fast further cards of one kind lose their worth.
    progress: float = field(np.float64)  # In judging a hand: the goal, against the cards.
    margin: float = field(np.float64)  # The gain that an offer must bring.
    envy: float = field(np.float64)  # The further margin, for each point that a partner leads by.
    spite: float = field(np.float64)  # How much the robber prefers a seat, for each point.
    blockade: Array = field(np.float64, KINDS)  # What it is worth to block a pip of each kind.
    loot: float = field(np.float64)  # What a stolen card is worth.
    whim: float = field(np.float64)  # The noise that parts near-equal corners and hexes.


class HeuristicMemory(StyleWeights):
    """The style, what is known of the board, and the last plan of each seat."""

    haggles: bool = field(np.bool_)  # Whether it makes and weighs counter-offers.

    # What `board_facts.py` has worked out of the board that it last saw.
    has_studied: bool = field(np.bool_)
    studied: Array = field(np.int8, 2 * MAX_HEXES)  # A shuffled board's terrain and numbers.
    sources: Array = field(np.int16, KINDS, MAX_CORNERS)  # The corners that earn each kind.
    source_count: Array = field(np.int64, KINDS)
    looked_beyond: Array = field(np.int64, CORNER_WORDS)  # Where `pips_beyond` is filled in.
    rarity: Array = field(np.float64, KINDS)  # From 0 for a kind that abounds, up to 1.
    hex_pips: Array = field(np.float64, MAX_HEXES)
    corner_pips: Array = field(np.float64, MAX_CORNERS, KINDS)
    pips_beyond: Array = field(np.float64, MAX_CORNERS, KINDS)  # At the next sites along.
    distance: Array = field(np.int8, MAX_CORNERS, MAX_CORNERS)  # In sides, on an empty board.
    plans: Array = field(np.int64, MAX_SEATS, Plan.dtype.itemsize // 8)
    planned_for: Array = field(np.uint8, MAX_SEATS, PositionRoom.dtype.itemsize)  # See `basis.py`.
