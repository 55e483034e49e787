"""The summary that replaces the attacker and target panels when the fight is over."""

from markupsafe import Markup

from wreckoner.encounter import Status
from wreckoner.formats.diagram import diagram_svg
from wreckoner.web.components.unit_card import get_out_of_fight_reason, group_units_by_side
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import render_template

MAX_UNIT_COUNT = 60


def format_outcome(status: Status) -> str:
    return f"Winner: {status.winner}" if status.winner else "No winner"


def render_summary(selection: SelectionState, campaign_id: str) -> Markup:
    status = selection.status
    units = [unit for side_units in group_units_by_side(selection.session).values() for unit in side_units]
    units.sort(key=lambda unit: unit.side != status.winner)
    return render_template(
        "pages/fight/summary.html",
        status=status,
        id=selection.session.id,
        campaign_id=campaign_id,
        outcome_text=format_outcome(status),
        colours=selection.get_side_colours(),
        rows=[
            (unit, get_out_of_fight_reason(unit), Markup(diagram_svg(unit)))
            for unit in units[:MAX_UNIT_COUNT]
        ],
        omitted_count=len(units) - MAX_UNIT_COUNT,
    )
