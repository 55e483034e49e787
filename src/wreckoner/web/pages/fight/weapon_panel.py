"""The attacker's weapon buttons with their odds, and the form of attack options."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from nicegui import background_tasks, ui

from wreckoner.analysis import Odds
from wreckoner.encounter.approach_offers import ApproachOffer
from wreckoner.encounter.executor import get_command_type
from wreckoner.engine.blast import NO_VICTIM_WORDS
from wreckoner.engine.commands import Command
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import DESTROYED, OPERATIONAL
from wreckoner.errors import Refusal
from wreckoner.service.odds_worker import OddsWorker
from wreckoner.validation.fields import get_fields
from wreckoner.web.forms.form import Form
from wreckoner.web.pages.fight import odds_dialog
from wreckoner.web.pages.fight.map_annotations import format_measurement
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import HtmlRegion, UiEvent, format_error, render_template

# Letters, so that a dice total typed after the last question does not fire a weapon.
WEAPON_SHORTCUT_KEYS = "qwert"
DEBOUNCE_SECONDS = 0.2
MAX_BLAST_CANDIDATE_COUNT = 60
SUMMARY_BUDGET, CHART_BUDGET = 20_000, 300_000
_SELECTION_ROLES = ("actor", "target", "weapon", "section", "unit")  # filled from `SelectionState`

Volley = tuple[str, ...]


def build_aim_fields(command: type[Command], aimed_part: str) -> dict[str, str]:
    """Return `{key: aimed_part}` for the field of `command` that takes a section, if it has one."""
    return {field.key: aimed_part for field in get_fields(command) if field.role == "section" and aimed_part}


class WeaponPanel:
    def __init__(
        self,
        selection: SelectionState,
        odds_worker: OddsWorker,
        send_command: Callable[[dict[str, Any], UiEvent], Awaitable[bool]],
        refresh_map: Callable[[], None],
    ) -> None:
        self._selection, self._odds_worker, self._send_command = selection, odds_worker, send_command
        self._attack_type = get_command_type(selection.session.game, "attack")
        self._refresh_map = refresh_map
        self._scope_number = 0
        self._positions: tuple[str | None, ...] = ()
        self._attacker_id = ""
        self._manual_weapon_names: list[str] | None = None  # None selects the game's best weapons
        self._checked_weapons: Volley = ()
        # By volley, or by the title of an approach. A string is the command's refusal.
        self._odds: dict[Volley | str, Odds | str] = {}
        self._odds_request_key: object = None
        self._task: asyncio.Task[None] | None = None
        self._weapons_region = HtmlRegion(on_event=self._handle_ui_event).classes("weapons")
        selection_keys = [
            field.key for field in get_fields(self._attack_type) if field.role in _SELECTION_ROLES
        ]
        self._placeholders = {"attacker": "attacker", "target": "target"}
        self.options_form = Form(
            self._attack_type,
            self._placeholders,
            omit=selection_keys,
            is_compact=True,
            on_change=lambda _: self.refresh_panel(),
        ).classes("attack-options")
        ui.context.client.on_delete(self._cancel_odds_task)

    def _build_command(self, weapons: Volley) -> dict[str, Any]:
        selection = self._selection
        weapon_statuses = selection.status.units[selection.attacker].weapons
        has_blast = any(weapon_statuses[name].blast for name in weapons if name in weapon_statuses)
        victims = selection.blast_victims
        return {
            **self.options_form.data,
            "also": (victims or [NO_VICTIM_WORDS[0]]) if has_blast and victims is not None else [],
            **build_aim_fields(self._attack_type, selection.aimed_part),
            "command": "attack",
            "attacker": selection.attacker,
            "target": selection.target,
            "weapon": list(weapons),
        }

    def _build_approach_command(self, offer: ApproachOffer) -> dict[str, Any]:
        is_attack = offer.command["command"] == "attack"
        return (self._build_command(()) if is_attack else {}) | offer.command

    def _reset_stale_options(self, attacker_id: str) -> None:
        """Reset the options if the turn, attacker or target changed, and the weapons if the attacker changed.

        Overrides of map-derived values are reset when the attacker or the target moves.
        """
        if attacker_id != self._attacker_id:
            self._attacker_id, self._manual_weapon_names = attacker_id, None
        if self._selection.scope_number != self._scope_number:
            self._scope_number = self._selection.scope_number
            self._selection.blast_victims = None
            self._reset_options()
        selection = self._selection
        positions = tuple(
            selection.status.units[name].position for name in (selection.attacker, selection.target)
        )
        if positions != self._positions:
            self._positions, selection.blast_victims = positions, None
            self._reset_options(
                [field.key for field in get_fields(self._attack_type) if not field.persistent]
            )

    def _reset_options(self, retained_keys: Collection[str] = ()) -> None:
        current = self.options_form.data
        retained = self._placeholders | {key: value for key, value in current.items() if key in retained_keys}
        if retained != current:
            self.options_form.load_data(retained)

    def _get_best_weapons(self) -> list[str]:
        selection, session = self._selection, self._selection.session
        participant_names = (selection.attacker, selection.target)
        state = session.get_cached(
            ("world", participant_names), lambda: session.encounter.world(participant_names)
        )
        units = {unit.name: unit for unit in state.units}
        if (
            selection.attacker == selection.target
            or not {selection.attacker, selection.target} <= units.keys()
        ):
            return []
        line = selection.measure_attack()
        best_weapons = state.game.select_best_weapons(
            state, units[selection.attacker], units[selection.target], line.distance if line else None
        )
        return best_weapons if len(best_weapons) > 1 else []

    def _list_mapped_victims(self, attacker: UnitStatus) -> list[str]:
        """Return the names of the units within the largest blast area of `attacker` on the map."""
        radius = max((weapon.blast for weapon in attacker.weapons.values() if weapon.usable), default=0)
        return self._selection.get_blast(self._selection.target, radius).victims if radius else []

    def _list_blast_victims(self, attacker: UnitStatus) -> list[str]:
        victims = self._selection.blast_victims
        return self._list_mapped_victims(attacker) if victims is None else victims

    def _list_blast_candidates(self, attacker: UnitStatus) -> list[str]:
        """Return the names of blast candidates: units in the blast area first, then the target's side."""
        if not any(weapon.blast for weapon in attacker.weapons.values()):
            return []
        units = self._selection.status.units
        target = units[self._selection.target]
        mapped_names = set(self._list_mapped_victims(attacker))
        candidates = [
            unit
            for unit in units.values()
            if unit.name in mapped_names
            or (unit is not target and not unit.withdrawn and unit.state != DESTROYED)
        ]
        candidates.sort(
            key=lambda unit: (unit.name not in mapped_names, unit is attacker, unit.side != target.side)
        )
        return [unit.name for unit in candidates[:MAX_BLAST_CANDIDATE_COUNT]]

    def refresh_panel(self) -> None:
        selection = self._selection
        if (unit := selection.get_unit(selection.attacker)) is None:
            return
        self._reset_stale_options(unit.id)
        blast_candidates = self._list_blast_candidates(unit)
        if selection.blast_victims is not None:
            selection.blast_victims = [name for name in blast_candidates if name in selection.blast_victims]
        is_forced = self.options_form.data.get("force")
        usable = [
            name for name, weapon in unit.weapons.items() if is_forced or (weapon.usable and unit.can_act)
        ]
        selected_names = (
            self._get_best_weapons() if self._manual_weapon_names is None else self._manual_weapon_names
        )
        checked_weapons = tuple(name for name in usable if name in selected_names)
        volleys = [*((name,) for name in usable), *([checked_weapons] if len(checked_weapons) > 1 else [])]
        offers, line = selection.list_approach_offers(), selection.measure_attack()
        commands: dict[Volley | str, dict[str, Any]] = {
            volley: self._build_command(volley) for volley in volleys
        }
        commands |= {offer.title: self._build_approach_command(offer) for offer in offers}
        request_key = (selection.status.version, commands)
        if request_key != self._odds_request_key and not selection.status.question:
            self._cancel_odds_task()
            self._odds_request_key, self._odds = request_key, {}
            self._task = background_tasks.create(self._load_odds(commands), name="odds")
        self._checked_weapons = checked_weapons
        self._weapons_region.set_html(
            render_template(
                "pages/fight/weapon_panel.html",
                unit=unit,
                usable=usable,
                blast_weapons=[name for name in usable if unit.weapons[name].blast],
                blast_candidates=blast_candidates,
                blast_victims=self._list_blast_victims(unit),
                offers=offers,
                line=line,
                map_values=format_measurement(line) if line else "",
                checked_weapons=checked_weapons,
                odds=self._odds,
                keys=WEAPON_SHORTCUT_KEYS,
                is_target_operational=selection.status.units[selection.target].state == OPERATIONAL,
                is_pending=selection.status.question,
                format_percent=odds_dialog.format_whole_percent,
            )
        )

    def _cancel_odds_task(self) -> None:
        if self._task is not None:
            self._task.cancel()

    async def _compute_odds(self, command: dict[str, Any], budget: int) -> Odds | str:
        try:
            snapshot = await self._selection.read_snapshot()
            return await self._odds_worker.compute_odds(snapshot, command, budget)
        except Refusal as refusal:
            return format_error(refusal)

    async def _load_odds(self, commands: dict[Volley | str, dict[str, Any]]) -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS)
        for key, command in commands.items():
            self._odds[key] = await self._compute_odds(command, SUMMARY_BUDGET)
            self.refresh_panel()

    async def _handle_ui_event(self, event: UiEvent) -> None:
        selection, weapons = self._selection, tuple(json.loads(event.weapons))
        if event.action == "fire":
            if await self._send_command(self._build_command(weapons), event):
                self._reset_options(
                    [field.key for field in get_fields(self._attack_type) if field.persistent]
                )
                self.refresh_panel()
        elif event.action == "approach":
            for offer in selection.list_approach_offers():
                if offer.title == event.value:
                    await self._send_command(self._build_approach_command(offer), event)
        elif event.action == "victim":
            victims = self._list_blast_victims(selection.status.units[selection.attacker])
            others = [name for name in victims if name != event.unit]
            selection.blast_victims = others if event.unit in victims else [*others, event.unit]
            self.refresh_panel()
            self._refresh_map()
        elif event.action == "odds":
            target_label = (
                f"{selection.target}'s {selection.aimed_part}" if selection.aimed_part else selection.target
            )
            title = f"{' + '.join(weapons)} against {target_label}"
            await odds_dialog.open_odds_dialog(
                title, self._odds.get(weapons), self._compute_odds(self._build_command(weapons), CHART_BUDGET)
            )
        else:
            self._manual_weapon_names = [name for name in self._checked_weapons if name != event.value]
            self._manual_weapon_names += [event.value] * event.checked
            self.refresh_panel()
