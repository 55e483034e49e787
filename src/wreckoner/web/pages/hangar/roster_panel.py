"""The panel that lists the encounter's units and holds the options for adding more."""

from collections.abc import Sequence

from wreckoner.encounter.commands import UnitSpec
from wreckoner.engine.clock import format_count
from wreckoner.engine.sheet import Sheet
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import format_name_list
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.validation.name_matching import resolve_name
from wreckoner.web.components.unit_card import group_units_by_side
from wreckoner.web.ui import BasePage, UiEvent

DEFAULT_SIDES = ("Players", "Enemies")


class RosterPanel:
    """`side`, `count` and `hidden` hold unvalidated input, which the `add` command validates."""

    def __init__(self, page: BasePage, session: EncounterSession, is_campaign_fight: bool) -> None:
        self.page, self.session = page, session
        # A campaign has deployed the party already, so the next side is selected.
        self.side = self.get_side_options()[1 if is_campaign_fight else 0]
        self.count, self.hidden = "1", False
        self.revision = 0

    def get_sides(self) -> dict[str, list[UnitStatus]]:
        return group_units_by_side(self.session)

    def get_side_options(self) -> list[str]:
        existing_sides = list(self.get_sides())
        unused_sides = [side for side in DEFAULT_SIDES if side not in existing_sides]
        return existing_sides + unused_sides[: max(0, 2 - len(existing_sides))]

    @property
    def add_label(self) -> str:
        count_text = "" if self.count.strip() in ("", "1") else f" {self.count}"
        return f"Add{count_text}{' hidden' * self.hidden}" + (f" to {self.side}" if self.side.strip() else "")

    def select_side(self, event: UiEvent) -> None:
        self.side = event.value
        self.revision += 1

    def handle_input(self, event: UiEvent) -> None:
        match event.name:
            case "side":
                self.side = event.value
            case "count":
                self.count = event.value
            case "hidden":
                self.hidden = event.checked

    async def add_units(self, sheets: Sequence[Sheet]) -> None:
        await self.add_specs(sheets, side=self.side, count=self.count, hidden=self.hidden)

    async def add_specs(self, specs: Sequence[Sheet | UnitSpec], **options: object) -> None:
        previous_units = self.session.status.units
        await self.session.run_command({"command": "add", "sheets": list(specs), **options})
        added_names = [name for name in self.session.status.units if name not in previous_units]
        self.page.notice.show_message(
            f"Added {format_count(len(added_names), 'unit')}: {format_name_list(added_names)}."
        )

    def open_move_dialog(self, event: UiEvent) -> None:
        unit = self.session.status.units[resolve_name(event.name, self.session.status.units, "unit")]

        async def move_unit(choice: UiEvent) -> None:
            side = choice.side or choice.fields.get("side", "")
            await self.session.run_command({"command": "set", "target": unit.name, "values": {"side": side}})
            self.page.notice.show_message(f"Moved {unit.name} to {side}.")
            modal.close()

        sides = [side for side in self.get_side_options() if side != unit.side][:20]
        title = f"Move {unit.name} to another side"
        modal, _ = self.page.open_dialog(
            title, {"move": move_unit}, "pages/hangar/move_unit.html", sides=sides
        )

    async def remove_unit(self, event: UiEvent) -> None:
        await self.session.run_command({"command": "remove", "target": event.name}, based_on=event.version)
        self.page.notice.show_message(f"Removed {event.name}. Undo, on the fight screen, brings it back.")
