"""A unit's card (diagram, gauges and stats), and previews of sheets as undamaged units."""

from functools import lru_cache
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from wreckoner.encounter.status import build_unit_status
from wreckoner.engine.game import Game
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import OPERATIONAL
from wreckoner.formats.diagram import diagram_svg
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.ui import render_template


class SheetPreview(NamedTuple):
    sheet: Sheet
    unit: UnitStatus
    diagram: Markup


def build_preview(game: Game, sheet: Sheet, rulings: dict[str, str] | None = None) -> SheetPreview:
    return _build_cached_preview(game, msgspec.json.encode(sheet), tuple((rulings or {}).items()))


@lru_cache(maxsize=256)
def _build_cached_preview(
    game: Game, sheet_json: bytes, rulings: tuple[tuple[str, str], ...]
) -> SheetPreview:
    sheet = msgspec.json.decode(sheet_json, type=game.sheet_type)
    state, unit = EncounterState(game, dict(rulings)), game.create_unit(sheet.name, sheet)
    unit.actions_left = unit.actions_per_round
    state.units.append(unit)
    status = build_unit_status(state, unit)
    return SheetPreview(sheet, status, Markup(diagram_svg(status)))


def render_unit_card(
    unit: UnitStatus, *, aimed_part: str | None = None, damage_badge: tuple[str, str] | None = None
) -> Markup:
    """Render the card of `unit`. Unless `aimed_part` is None, a click on a part sends the action `aim`.

    `damage_badge` is the (tone, text) of the last command's result for the unit.
    """
    return render_template(
        "components/unit_card.html",
        unit=unit,
        diagram=Markup(diagram_svg(unit, aimed_part or "")),
        aimed_part=aimed_part,
        aimable_parts={part.name for part in unit.parts if part.aim and aimed_part is not None},
        damage_badge=damage_badge,
    )


def get_out_of_fight_reason(unit: UnitStatus) -> str:
    """Return why `unit` cannot fight, in one or two words, or an empty string if it can."""
    if unit.in_fight:
        return ""
    if unit.state != OPERATIONAL:
        return unit.state
    if unit.withdrawn:
        return "surrendered" if unit.surrendered else "withdrawn"
    return "pilot down" if unit.pilot_id else "no pilot"


def group_units_by_side(session: EncounterSession) -> dict[str, list[UnitStatus]]:
    """Return the units of `session` by side, with the party first and the others in name order."""
    sides: dict[str, list[UnitStatus]] = {}
    for unit in session.status.units.values():
        sides.setdefault(unit.side, []).append(unit)
    return {
        side: sides[side] for side in sorted(sides, key=lambda side: (side != session.status.party, side))
    }
