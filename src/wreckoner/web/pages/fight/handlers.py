"""The fight page's event handlers. A control with `data-action=NAME` calls the method `on_NAME`."""

from collections.abc import Callable
from inspect import isawaitable
from typing import Any

from nicegui import ui

from wreckoner.encounter import Encounter, demo
from wreckoner.encounter.executor import get_command_type
from wreckoner.encounter.recording_context import GM
from wreckoner.web.pages.fight import command_menu
from wreckoner.web.pages.fight.auto_play import AutoPlayPanel
from wreckoner.web.pages.fight.initiative_dialog import InitiativeDialog
from wreckoner.web.pages.fight.map_dialog import MapDialog
from wreckoner.web.pages.fight.repair_dialog import RepairDialog
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.pages.fight.weapon_panel import build_aim_fields
from wreckoner.web.ui import HtmlRegion, Modal, Notification, UiEvent, render_template


class FightHandlers:
    def __init__(
        self, selection: SelectionState, notice: Notification, refresh_page: Callable[[], None]
    ) -> None:
        self._selection, self._notice, self._refresh_page = selection, notice, refresh_page
        self.auto_play = AutoPlayPanel(selection, refresh_page)
        self.damage_submit_count = 0  # part of the damage form's key, so each submission empties it

    async def dispatch_event(self, event: UiEvent) -> None:
        with self._notice.catch_refusals():
            if isawaitable(result := getattr(self, f"on_{event.action}")(event)):
                await result

    async def send_command(self, command: dict[str, Any], event: UiEvent) -> bool:
        """Run `command` and return whether it was accepted. A refusal is shown in the notification."""
        with self._notice.catch_refusals():
            await self._selection.run_command(command, event.version)
            return True
        return False

    # Selection.

    def on_target(self, event: UiEvent) -> None:
        if self._selection.get_unit(event.unit):
            self._selection.select_target(event.unit)
            self._selection.is_summary_dismissed = True
        self._refresh_page()

    def on_attacker(self, event: UiEvent) -> None:
        if self._selection.get_unit(event.unit):
            self._selection.select_attacker(event.unit)
            self._selection.is_summary_dismissed = True
        self._refresh_page()

    def on_swap(self, event: UiEvent) -> None:
        selection, attacker = self._selection, self._selection.attacker
        selection.select_attacker(selection.target)
        selection.select_target(attacker)
        self._refresh_page()

    def on_cycle(self, event: UiEvent) -> None:
        selection, offset = self._selection, event.by
        if enemies := selection.list_enemies():
            index = enemies.index(selection.target) + offset if selection.target in enemies else 0
            selection.select_target(enemies[index % len(enemies)])
            self._refresh_page()

    def on_aim(self, event: UiEvent) -> None:
        self._selection.toggle_aim(event.part)
        self._refresh_page()

    def on_summary(self, event: UiEvent) -> None:
        self._selection.is_summary_dismissed = not self._selection.is_summary_dismissed
        self._refresh_page()

    # Commands.

    async def on_step(self, event: UiEvent) -> None:
        """Handle Next turn, Undo and Redo, allowing rapid repeated presses."""
        run_command = self._selection.run_repeated if event.is_keyboard else self._selection.run_command
        await run_command({"command": event.command}, event.version)

    async def on_auto(self, event: UiEvent) -> None:
        await self.auto_play.handle_event(event)

    async def on_hit(self, event: UiEvent) -> None:
        selection, fields = self._selection, event.fields
        damage_fields = {"damage": fields["damage"], "critical": "critical" in fields}
        if "more" in fields:
            command_menu.open_form(selection, "hit", damage_fields)
        elif fields["damage"].strip():
            aim_fields = build_aim_fields(
                get_command_type(selection.session.game, "hit"), selection.aimed_part
            )
            if not await self.send_command(
                {"command": "hit", "target": selection.target, **damage_fields, **aim_fields}, event
            ):
                return
        self.damage_submit_count += 1
        self._refresh_page()

    async def on_clear(self, event: UiEvent) -> None:
        await self.send_command(
            {"command": "effect-clear", "target": event.unit, "effect": event.effect}, event
        )

    async def on_toggle(self, event: UiEvent) -> None:
        if unit := self._selection.get_unit(self._selection.target):
            is_enabled = unit.hidden if event.name == "hidden" else unit.revealed
            await self.send_command(
                {"command": "set", "target": unit.name, "values": {event.name: str(not is_enabled)}}, event
            )

    async def on_dice(self, event: UiEvent) -> None:
        status = self._selection.status
        real_dice_names = set(status.real_dice) ^ {event.side}
        valid_names = {GM, *status.units, *self._selection.get_side_colours()}
        await self.send_command({"command": "real-dice", "who": sorted(real_dice_names & valid_names)}, event)

    async def on_amend(self, event: UiEvent) -> None:
        await self.send_command(
            {"command": "amend", "roll": event.roll, "value": event.fields["value"]}, event
        )

    async def on_deploy(self, event: UiEvent) -> None:
        await self.send_command({"command": "deploy", "side": event.side, "edge": event.value}, event)

    async def on_add_samples(self, event: UiEvent) -> None:
        def populate_encounter(encounter: Encounter) -> None:
            if not encounter.world().units:
                demo.add_demo_units(encounter)

        await self._selection.session.run_in_thread(populate_encounter)

    # Dialogs.

    def on_commands(self, event: UiEvent) -> None:
        command_menu.open_menu(self._selection, self._selection.get_unit(event.unit))

    def on_form(self, event: UiEvent) -> None:
        command_menu.open_form(self._selection, event.command, unit=self._selection.get_unit(event.unit))

    async def on_initiative(self, event: UiEvent) -> None:
        """Roll initiative if no turn order exists; otherwise open the initiative dialog."""
        if any(unit.initiative is not None for unit in self._selection.status.units.values()):
            InitiativeDialog(self._selection)
        else:
            await self.send_command({"command": "initiative"}, event)

    def on_map(self, event: UiEvent) -> None:
        MapDialog(self._selection)

    def on_repair(self, event: UiEvent) -> None:
        RepairDialog(self._selection)

    def on_help(self, event: UiEvent) -> None:
        with ui.context.client.content, Modal("Keyboard shortcuts"):
            HtmlRegion(render_template("pages/fight/help.html"))
