"""The merits of each corner for the observer, and its prospects: the best merits beyond it."""

from enum import IntEnum
from typing import Any

import numpy as np

from cheops_env.components import BANK_RATE, KINDS, RESOURCES, Kind
from cheops_env.state import ANY_HARBOUR, MAX_CORNERS, MAX_HEXES, RIM
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import FADE, FADES, FAR
from pharaoh_agents.cheops.encoder.survey import Survey
from pharaoh_gym.engine import MAX_SEATS, fill
from pharaoh_gym.native import floats
from pharaoh_gym.native.floats import Floats
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import Array, Struct, field, scratch


class Merit(IntEnum):
    """The columns that describe a corner. The first six are its pips of each kind."""

    PIPS = KINDS
    SCARCE_PIPS = 7  # Weighted by how little of the kind the observer earns.
    NEW_PIPS = 8
    RARE_PIPS = 9  # Weighted by how little of it the whole table can earn.
    PIPS_SQUARED = 10
    FIRST_RIM = 11
    ANY_HARBOUR = 12
    HARBOUR_PIPS = 13
    FREE = 14
    FIRST_RIM_LINK = 15
    HARBOUR_LINK = 16
    CONTESTED_PIPS = 17
    # These count only as far as no rival gets there first.
    SAFE_PIPS = 18
    SAFE_SCARCE_PIPS = 19
    SAFE_ORE = 20
    SAFE_BRICK = 21
    SAFE_RIM = 22
    SAFE_PIPS_SQUARED = 23


MERITS = 24
LANES = 32
"""The merits, padded to a vector."""


def _lanes(*merits: int) -> Array:
    return np.isin(np.arange(LANES), merits).astype(np.float32)


_NOTHING, _FREE, _CONTESTED = _lanes(), _lanes(Merit.FREE), _lanes(Merit.CONTESTED_PIPS)
_SQUARES = _lanes(Merit.PIPS_SQUARED, Merit.SAFE_PIPS_SQUARED) / 2
_RIM_LINK, _HARBOUR_LINK = _lanes(Merit.FIRST_RIM_LINK), _lanes(Merit.HARBOUR_LINK)
# By how many pieces one is ahead of the nearest rival, plus `FAR`.
_SAFETY = np.interp(range(-FAR, FAR + 1), [-2, -1, 1, 2, 3], [0.1, 0.25, 0.75, 0.9, 1])
_SAFETY = _SAFETY.astype(np.float32)
_STAKES = np.where(np.arange(LANES) >= Merit.SAFE_PIPS, _SAFETY[:, None], np.float32(1))


class Sites(Struct):
    hex_merits: Array = field(np.float32, MAX_HEXES + 1, LANES)
    merits: Array = field(np.float32, MAX_CORNERS, LANES)  # Only links, unless it is free.
    prospects: Array = field(np.float32, MAX_CORNERS, LANES)


class _Corners(Struct):
    values: Array = field(np.uint8, MAX_CORNERS)


class _Rows(Struct):
    values: Array = field(np.float32, KINDS, LANES)


@inline
def no_merits() -> Floats:
    return floats.load(_NOTHING, LANES)


@inline
def safety(distance: int, rival_distance: int) -> np.float32:
    """A guess at the chance of getting to a corner first."""
    return _SAFETY[np.uint64(FAR + rival_distance - distance)]


@inline
def merits_from(sites: Sites, corner: int, distance: int, rival_distance: int) -> Floats:
    """A corner's merits, with the safe ones cut to the chance of getting there first."""
    stakes = floats.load(_STAKES, LANES, (FAR + rival_distance - distance) * LANES)
    return floats.load(sites.merits, LANES, corner * LANES) * stakes


@inline
def write_merits(out: Array, merits: Floats) -> None:
    padded = scratch(_Rows).values
    floats.store(padded, merits)
    floats.store(out, floats.load(padded, MERITS))


@kernel
def _rate_hexes(tables: Tables, survey: Survey, out: Sites) -> None:
    per_pip = scratch(_Rows).values
    for kind in range(KINDS):
        row, own = per_pip[kind], survey.income[0, kind]
        anyones = survey.start_pips[kind] / 2
        for seat in range(MAX_SEATS):
            anyones += survey.income[seat, kind]
        fill(row, 0)
        row[kind], row[Merit.RARE_PIPS] = 1 / 4, 2 / (anyones + 6)
        row[Merit.PIPS] = row[Merit.SAFE_PIPS] = 1 / 6
        row[Merit.SCARCE_PIPS] = row[Merit.SAFE_SCARCE_PIPS] = 1 / (own + 3)
        row[Merit.NEW_PIPS] = (own == 0 and kind < RESOURCES) / 4
        row[Merit.SAFE_ORE], row[Merit.SAFE_BRICK] = row[Kind.ORE], row[Kind.BRICK]
    floats.store(out.hex_merits[MAX_HEXES], no_merits())
    for place in range(tables.hexes):
        merits = floats.load(per_pip[survey.hex_kind[place]], LANES) * survey.hex_pips[place]
        floats.store(out.hex_merits[place], merits)


@kernel
def _rate_perks(survey: Survey, perks: int, hexes: Array, out: Array) -> None:
    new = perks & ~survey.own_perks[0]
    fill(out, 0)
    out[Merit.FIRST_RIM], out[Merit.SAFE_RIM] = new >> RIM, perks >> RIM
    out[Merit.ANY_HARBOUR] = new >> ANY_HARBOUR & 1
    for kind in range(KINDS if new & ((1 << KINDS) - 1) else 0):
        if new >> kind & 1:
            out[Merit.HARBOUR_PIPS] += survey.income[0, kind] / 8
            for place in hexes:
                out[Merit.HARBOUR_PIPS] += (
                    (survey.hex_kind[place] == kind) * survey.hex_pips[place] / 8
                )


@inline
def rate_site(tables: Tables, survey: Survey, sites: Sites, corner: int) -> Floats:
    """The merits of one more building of the observer's on `corner`."""
    merits, hexes = floats.load(_FREE, LANES), tables.corner_hexes[corner]
    for way in range(3):
        merits = merits + floats.load(sites.hex_merits[hexes[way]], LANES)
    if survey.perks[corner]:
        extra = scratch(_Rows).values[0]
        _rate_perks(survey, survey.perks[corner], hexes, extra)
        merits = merits + floats.load(extra, LANES)
    pips = floats.get(merits, Merit.PIPS.value)
    return merits + floats.load(_SQUARES, LANES) * (pips * pips)


@kernel
def rate_corners(tables: Tables, table: Any, survey: Survey, out: Sites) -> None:
    _rate_hexes(tables, survey, out)
    lacked = 0
    for kind in range(KINDS):
        best = table.rates[0, kind]
        for seat in range(1, tables.players):
            best = min(best, table.rates[seat, kind])
        lacked |= (best == BANK_RATE) << ANY_HARBOUR | (best >= BANK_RATE - 1) << kind
    lacked *= tables.shares_routes
    lacks_rim = survey.linked_perks[0] >> RIM == 0
    free, count = scratch(_Corners).values, np.uint64(0)
    for corner in range(tables.corners):
        perks = survey.route_perks[survey.route[corner]]
        links = floats.load(_RIM_LINK, LANES) * (lacks_rim & (perks >> RIM != 0))
        links = links + floats.load(_HARBOUR_LINK, LANES) * (perks & lacked != 0)
        floats.store(out.merits, links, corner * LANES)
        free[count] = corner
        count += np.uint64(survey.is_free[corner])
    for corner in free[:count]:
        merits, distance = rate_site(tables, survey, out, corner), survey.distance[0, corner]
        ahead = np.int64(survey.rival_distance[0, corner]) - distance
        is_contested = (ahead >= 0) & (ahead <= 1) & (distance < FAR)
        contested = floats.get(merits, Merit.PIPS.value) * np.float32(is_contested)
        merits = merits + floats.load(_CONTESTED, LANES) * contested
        floats.store(out.merits[corner], merits + floats.load(out.merits[corner], LANES))


@kernel
def best_prospects(survey: Survey, sites: Sites, out: Array) -> None:
    """Write the best of each merit within the observer's horizon, faded by its distance."""
    best = no_merits()
    for corner in survey.by_distance[0, : survey.seen[0]]:
        distance = survey.distance[0, corner]
        merits = merits_from(sites, corner, distance, survey.rival_distance[0, corner])
        best = floats.maximum(best, merits * FADES[distance])
    write_merits(out, best)


@kernel
def follow_routes(tables: Tables, survey: Survey, out: Sites) -> None:
    """Carry each corner's merits back along the observer's shortest ways to it."""
    for corner in range(tables.corners):
        floats.store(out.prospects, no_merits(), corner * LANES)
    for index in range(survey.seen[0] - 1, -1, -1):
        corner = survey.by_distance[0, index]
        distance = survey.distance[0, corner]
        best = merits_from(out, corner, distance, survey.rival_distance[0, corner])
        for way in range(3):
            onward = survey.ways[corner, way]
            leads_on = (survey.distance[0, onward] > distance) & (survey.owner[corner] <= 0)
            beyond = floats.load(out.prospects[onward], LANES)
            best = floats.maximum(best, beyond * (FADE * np.float32(leads_on)))
        floats.store(out.prospects[corner], best)
