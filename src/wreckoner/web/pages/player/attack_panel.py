"""The attack panel: a target, weapons, and the game's other attack fields that a player can set."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from nicegui import background_tasks, ui

from wreckoner.encounter import executor, views
from wreckoner.encounter.map_models import BlastView, Measurement, build_blast_view
from wreckoner.encounter.views.player_actions import MAP_FIELD_KEYS, UNIT_ROLES
from wreckoner.engine.status import UnitStatus
from wreckoner.errors import Refusal
from wreckoner.service.player_session import PlayerOdds, PlayerSession
from wreckoner.validation.fields import Field, get_fields
from wreckoner.web.forms.controls import FieldOption, FieldOptions
from wreckoner.web.forms.form import Form
from wreckoner.web.pages.player.action_panel import list_other_unit_names
from wreckoner.web.pages.player.map_panel import format_measurement
from wreckoner.web.ui import HtmlRegion, Notification, UiEvent, render_template

# The form requires these fields, but never sends them.
PLACEHOLDERS = {"attacker": "-", "target": "-"}
DEBOUNCE_SECONDS = 0.15  # the delay after the last tap before odds are requested


class AttackPanel(ui.element):
    def __init__(
        self,
        player_session: PlayerSession,
        notice: Notification,
        show_target: Callable[[str, BlastView | None], None],
    ) -> None:
        """Create the panel. `show_target` receives the target name and, on a map, the weapons' blast."""
        super().__init__("section")
        self.classes("attack-panel panel").props('aria-label="Attack"')
        self.player_session, self.notice = player_session, notice
        self.status: views.PlayerStatus | None = None
        self.target = ""  # the current name of the unit with `_target_id`
        self._target_id = ""
        self._turn: tuple[int, str] | None = None  # the round and unit id that the options were entered for
        self._show_target = show_target
        self.measurements: Mapping[str, Measurement] = {}
        self.blast: BlastView | None = None
        self.weapons: list[str] = []
        self._action: views.PlayerAction | None = None
        self.odds: PlayerOdds | None = None
        self._odds_request_id = 0
        self._option_fields: dict[str, Field] = {}
        with self:
            self.selection_region = HtmlRegion(on_event=self._handle_selection)
            self._options_container = ui.element("details").classes("more-options")
            self.submit_region = HtmlRegion(on_event=self._submit_attack).classes("attack-submit")
        self._has_blast = self._is_mapped = False
        self._create_form(PLACEHOLDERS)

    def _create_form(self, data: Mapping[str, Any]) -> None:
        """Rebuild the form of optional attack fields, with the initial values `data`.

        Unit fields are included only for a blast weapon. `MAP_FIELD_KEYS` are excluded when a map supplies
        them.
        """
        attack_type = executor.get_command_type(self.player_session.session.game, "attack")
        fields = get_fields(attack_type)
        self._option_fields = {
            field.key: field
            for field in fields
            if not field.required
            and (self._has_blast if field.role in UNIT_ROLES else field.player_input)
            and not (self._is_mapped and field.key in MAP_FIELD_KEYS)
        }
        self._options_container.clear()
        self._options_container.set_visibility(bool(self._option_fields))
        with self._options_container:
            with ui.element("summary"):
                ui.label(f"More: {', '.join(field.caption for field in self._option_fields.values())}")
            self.form = Form(
                attack_type,
                data,
                omit=[field.key for field in fields if field.key not in self._option_fields],
                options_provider=self._get_field_options,
                on_change=lambda _: self._render_panel(),
            )

    def _get_field_options(self, field: Field, data: Mapping[str, Any]) -> FieldOptions | None:
        if field.role in UNIT_ROLES:
            names = list_other_unit_names(self.status) if self.status else []
            return FieldOptions([FieldOption(name) for name in names if name != self.target])
        if field.role != "section":
            return None
        parts = self.status.units[self.target].parts if self.status and self.target else []
        return FieldOptions([FieldOption(part.name) for part in parts if part.aim and part.left])

    def refresh_panel(self, status: views.PlayerStatus, measurements: Mapping[str, Measurement]) -> None:
        self.measurements = measurements
        own_unit = status.units.get(status.you or "")
        self.status = status
        self.set_visibility(status.can_attack)
        self._action = next((action for action in status.actions if action.command == "attack"), None)
        if self._action is None or not isinstance(own_unit, UnitStatus):
            self.selection_region.set_html("")
            self.submit_region.set_html("")
            self.status = None
            self._show_target("", None)
            if status.you not in status.acting:
                self._turn = None
            return
        self._update_target(status, own_unit)
        usable_names = self._action.weapons
        selected_names = [name for name in self.weapons if name in usable_names] or usable_names[:1]
        self.weapons = selected_names[: self._action.max_weapon_count]
        self.form.refresh_form()
        self._render_panel()

    def can_toggle_weapon(self, name: str) -> bool:
        """Return whether the weapon `name` can be added to, or removed from, the selected weapons."""
        if self._action is None or name not in self._action.weapons:
            return False
        if name in self.weapons:
            return len(self.weapons) > 1
        return len(self.weapons) < self._action.max_weapon_count

    def _update_target(self, status: views.PlayerStatus, own_unit: UnitStatus) -> None:
        """Select a default target if the turn has changed or no target is selected."""
        targets = self._list_targets(status)
        if (turn := (status.round, own_unit.id)) != self._turn or not self._target_id:
            self._turn = turn
            enemies = [unit for unit in targets if unit.side != own_unit.side and unit.in_fight]
            enemy_ids = [unit.id for unit in self._sort_by_exposure(enemies)]
            self._target_id = self._target_id if self._target_id in enemy_ids else next(iter(enemy_ids), "")
            self.form.load_data(PLACEHOLDERS)
        self.target = next((unit.name for unit in targets if unit.id == self._target_id), "")

    def _sort_by_exposure[U: (UnitStatus | views.RedactedUnit)](self, units: list[U]) -> list[U]:
        """Return the `units` with line of sight, sorted by distance, or all `units` if there are none."""
        lines = {name: line for name, line in self.measurements.items() if line.line_of_sight}
        sighted_units = [unit for unit in units if unit.name in lines]
        return sorted(sighted_units, key=lambda unit: lines[unit.name].distance) or units

    def _list_targets(self, status: views.PlayerStatus) -> list[UnitStatus | views.RedactedUnit]:
        """Return the enemies and the selected target, or every other unit if there is no enemy."""
        others = [status.units[name] for name in list_other_unit_names(status)]
        side = status.units[status.you or ""].side
        if all(unit.side == side for unit in others):
            return others
        return [unit for unit in others if unit.side != side or unit.id == self._target_id]

    def select_target(self, name: str) -> None:
        if self.status is None or name not in list_other_unit_names(self.status):
            return
        if (unit_id := self.status.units[name].id) != self._target_id:
            self.target, self._target_id = name, unit_id
            self.form.load_data(PLACEHOLDERS)
        self.notice.clear_message()
        self._render_panel()

    def _build_command(self) -> dict[str, Any]:
        options = {key: value for key, value in self.form.data.items() if key in self._option_fields}
        return {"command": "attack", "target": self.target, "weapon": self.weapons, **options}

    def _render_panel(self) -> None:
        if (status := self.status) is None:
            return
        own_unit = status.units[status.you or ""]
        assert isinstance(own_unit, UnitStatus)
        radius = max((own_unit.weapons[name].blast for name in self.weapons), default=0)
        is_mapped = self.target in self.measurements if self.target else bool(own_unit.position)
        if (self._has_blast, self._is_mapped) != (radius > 0, is_mapped):
            self._has_blast, self._is_mapped = radius > 0, is_mapped
            self._create_form(self.form.data)
        self.selection_region.set_html(
            render_template(
                "pages/player/attack_options.html",
                panel=self,
                targets=self._list_targets(status),
                own_unit=own_unit,
                format_measurement=format_measurement,
            )
        )
        self.odds = self.blast = None
        self._show_target(self.target, None)
        self._render_submit_button()
        self._odds_request_id += 1
        if radius and self.target in self.measurements:
            background_tasks.create(self._load_blast(self._odds_request_id, self.target, radius))
        if isinstance(status.units.get(self.target), UnitStatus) and self.weapons:
            background_tasks.create(self._load_odds(self._odds_request_id))

    def _render_submit_button(self) -> None:
        if self.status is not None:
            form_data = self.form.data
            options = [
                (field, form_data[key]) for key, field in self._option_fields.items() if form_data.get(key)
            ]
            self.submit_region.set_html(
                render_template("pages/player/attack_button.html", panel=self, options=options)
            )

    async def _load_blast(self, request_id: int, target: str, radius: int) -> None:
        with suppress(Refusal):  # the target has gone, and a refresh follows
            blast = await self.player_session.read_state(
                lambda state: build_blast_view(state, target, radius)
            )
            if request_id == self._odds_request_id and self.status and not self.is_deleted:
                self.blast = blast
                self._show_target(target, blast)
                self._render_submit_button()

    async def _load_odds(self, request_id: int) -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS)
        # An invalid attack has no odds. Its error is shown when it is submitted.
        with suppress(Refusal):
            if request_id == self._odds_request_id and not self.is_deleted:
                odds = await self.player_session.compute_odds(self._build_command())
                if request_id == self._odds_request_id and not self.is_deleted:
                    self.odds = odds
                    self._render_submit_button()

    def _handle_selection(self, event: UiEvent) -> None:
        name = event.name
        if self.status is None:
            return
        if event.action == "target":
            self.select_target(name)
            return
        if event.action == "weapon" and self._action and name in self._action.weapons:
            self.weapons = [name]
        elif event.action == "toggle-weapon" and self.can_toggle_weapon(name):
            self.weapons = (
                [weapon_name for weapon_name in self.weapons if weapon_name != name]
                if name in self.weapons
                else [*self.weapons, name]
            )
        self.notice.clear_message()
        self._render_panel()

    async def _submit_attack(self, event: UiEvent) -> None:
        with self.notice.catch_refusals():
            await self.player_session.run_command(self._build_command(), based_on=event.version)
            self.form.load_data(PLACEHOLDERS)
