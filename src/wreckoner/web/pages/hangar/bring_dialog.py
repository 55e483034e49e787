"""The dialog that copies surviving units from another encounter."""

import asyncio

from markupsafe import Markup

from wreckoner.engine.unit import DESTROYED
from wreckoner.errors import Refusal, format_name_list
from wreckoner.formats.diagram import diagram_svg
from wreckoner.service.application import Application
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.components.unit_card import group_units_by_side
from wreckoner.web.ui import BasePage, UiEvent, render_template

MAX_DIAGRAM_COUNT = 48


async def open_bring_dialog(page: BasePage, application: Application, session: EncounterSession) -> None:
    summaries = await asyncio.to_thread(application.encounters.list_summaries)
    other_encounters = [
        summary
        for summary in summaries
        if summary.rules == session.game.id and summary.units and summary.id != session.id
    ]
    if not other_encounters:
        raise Refusal(
            "no_origin_encounter",
            "No other {game} encounter has units. Upload one on the start page.",
            game=session.game.id,
        )

    def build_survivor_values(id: str) -> dict[str, object]:
        origin = application.encounters.open_session(id)
        sides = group_units_by_side(origin)
        units = [unit for side in sides.values() for unit in side if unit.state != DESTROYED]
        party = origin.status.party
        diagrams = {unit.name: Markup(diagram_svg(unit)) for unit in units[:MAX_DIAGRAM_COUNT]}
        return {
            "other_encounters": other_encounters,
            "origin": id,
            "units": units,
            "party": party,
            "diagrams": diagrams,
        }

    def select_origin(event: UiEvent) -> None:
        body.set_html(render_template("pages/hangar/bring.html", **build_survivor_values(event.value)))

    async def bring_units(event: UiEvent) -> None:
        names, origin = list(event.fields.values()), application.encounters.open_session(event.origin)
        if not names:
            raise Refusal("no_selection", "No unit is selected. Select the units to bring.")
        result = await session.run_in_thread(lambda encounter: encounter.bring(origin.encounter, names))
        links_hint = (
            " Their links can follow: see Players." if application.find_transferable_seats(session) else ""
        )
        summary = f"Brought from {origin.name}: {format_name_list(names)}.{links_hint}"
        page.notice.show_message("\n".join([summary, *result.notes]))
        modal.close()

    help = "Units keep their damage, effects and side. The other encounter does not change."
    handlers = {"choose": select_origin, "bring-units": bring_units}
    modal, body = page.open_dialog(
        "Bring survivors",
        handlers,
        "pages/hangar/bring.html",
        help,
        **build_survivor_values(other_encounters[0].id),
    )
