"""The part of a summary that depends on the board alone, which is most of the encoder's work.

Most decisions find the board as the one before left it, so a caller's memo keeps these findings.
"""

from typing import Any

import numpy as np

from cheops_env.actions import Verb
from cheops_env.components import KINDS
from cheops_env.state import MAX_CORNERS, MAX_HARBOURS, MAX_HEXES, MAX_SIDES
from cheops_env.tables import Tables
from pharaoh_agents.cheops.encoder.geometry import Geometry
from pharaoh_agents.cheops.encoder.seats import ROOM, describe_rooms
from pharaoh_agents.cheops.encoder.sites import MERITS, Sites, best_prospects, rate_corners
from pharaoh_agents.cheops.encoder.survey import Survey, take_survey
from pharaoh_agents.cheops.observed import table_start
from pharaoh_gym.engine import MAX_SEATS, Choices
from pharaoh_gym.native.kernels import inline, kernel
from pharaoh_gym.native.structs import (
    Array,
    Bytes,
    address_of,
    copy_bytes,
    field,
    same_bytes,
    struct_at,
)


class Findings(Survey):
    rooms: Array = field(np.float32, MAX_SEATS, ROOM)
    prospects: Array = field(np.float32, MERITS)


class Memo(Findings):
    """With all that they were worked out from. A blank one fits nothing, as no rate is 0."""

    rates: Array = field(np.uint8, MAX_SEATS, KINDS)
    tiles: Array = field(np.uint8, 2 * MAX_HEXES + MAX_HARBOURS)
    pieces: Array = field(np.uint8, (MAX_CORNERS + MAX_SIDES) * MAX_SEATS + MAX_HEXES)


@inline
def survey_of(findings: Findings) -> Survey:
    return struct_at(Survey, address_of(findings))


@inline
def _note(kept: Array, seen: Array, size: int) -> bool:
    """Bring `size` kept bytes up to date. Return whether they had to change."""
    if same_bytes(kept.ctypes.data, seen.ctypes.data, size):
        return False
    copy_bytes(kept.ctypes.data, seen.ctypes.data, size)
    return True


@inline
def _is_news(
    geometry: Geometry, tables: Tables, observation: Bytes, table: Any, memo: Memo
) -> bool:
    return (
        _note(memo.rates, table.rates, memo.rates.size)
        | _note(memo.tiles, observation[geometry.tiles_start :], tables.dealt_size)
        | _note(memo.pieces, observation, table_start(tables))
    )


@inline
def _builds(tables: Tables, legal: Choices) -> bool:
    builds = False
    for action in legal.actions[: legal.count]:
        builds |= Verb.SETTLE <= tables.verb[action] <= Verb.LIFT
    return builds


@kernel
def read_board(
    geometry: Geometry,
    observation: Bytes,
    table: Any,
    legal: Choices,
    memo: int,
    room: Findings,
    sites: Sites,
) -> Findings:
    """The findings, in the `Memo` at that address, or with none in `room`.

    `sites` are too large to keep. They are rated at least if a `legal` action builds on the board.
    """
    tables = struct_at(Tables, geometry.tables)
    findings = struct_at(Findings, memo or address_of(room))
    survey = survey_of(findings)
    if not memo or _is_news(geometry, tables, observation, table, struct_at(Memo, memo)):
        take_survey(geometry, tables, observation, survey)
        rate_corners(tables, table, survey, sites)
        describe_rooms(tables, survey, sites, findings.rooms)
        best_prospects(survey, sites, findings.prospects)
    elif _builds(tables, legal):
        rate_corners(tables, table, survey, sites)
    return findings
