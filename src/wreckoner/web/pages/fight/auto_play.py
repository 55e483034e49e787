"""The automatic play controls, and the preview of planned turns."""

from collections.abc import Callable
from typing import Any, NamedTuple

from markupsafe import Markup

from wreckoner.encounter.handlers.auto import PlannedTurn
from wreckoner.web.components.map_scene import MapArea, MapLine, MapScene
from wreckoner.web.pages.fight.behavior_dialog import BehaviorDialog
from wreckoner.web.pages.fight.selection import SelectionState
from wreckoner.web.ui import UiEvent, render_template

MAX_PLANNED_TURN_COUNT = 100  # the number of turns that the list and the map show


class Plan(NamedTuple):
    is_for_enemies: bool
    version: int  # of the session's status
    turns: list[PlannedTurn]


class AutoPlayPanel:
    def __init__(self, selection: SelectionState, refresh_page: Callable[[], None]) -> None:
        self._selection, self._refresh_page = selection, refresh_page
        self.is_preview_enabled = False
        self._plan: Plan | None = None

    def get_plan(self) -> Plan | None:
        """Return the previewed plan, or None if there is none for the current `status.version`."""
        return self._plan if self._plan and self._plan.version == self._selection.status.version else None

    async def handle_event(self, event: UiEvent) -> None:
        if event.value == "settings":
            BehaviorDialog(self._selection)
        elif event.value == "preview":
            self.is_preview_enabled, self._plan = not self.is_preview_enabled, None
            self._refresh_page()
        elif event.value == "discard":
            self._plan = None
            self._refresh_page()
        else:
            await self._play_or_preview(event.value == "enemies", event)

    async def _play_or_preview(self, is_for_enemies: bool, event: UiEvent) -> None:
        selection, plan = self._selection, self.get_plan()
        command: dict[str, Any] = {"command": "auto", "enemies": is_for_enemies}
        if not self.is_preview_enabled and event.is_keyboard:
            await selection.run_repeated(command, event.version)
        elif not self.is_preview_enabled or (plan and plan.is_for_enemies == is_for_enemies):
            await selection.run_command(command, event.version)
        else:
            version = selection.status.version
            preview = await selection.session.read_cached(
                ("plan", is_for_enemies), lambda encounter: encounter.preview_auto(enemies=is_for_enemies)
            )
            self._plan = Plan(is_for_enemies, version, preview.turns)
            self._refresh_page()

    def render_plan(self) -> Markup | str:
        if (plan := self.get_plan()) is None:
            return ""
        return render_template(
            "pages/fight/auto_plan.html",
            plan=plan,
            turns=plan.turns[:MAX_PLANNED_TURN_COUNT],
            units=self._selection.status.units,
            colours=self._selection.get_side_colours(),
        )

    def build_scene(self) -> MapScene | None:
        """Return the read-only scene of the plan's moves and attacks, or None if there is no plan."""
        if (plan := self.get_plan()) is None:
            return None
        scene = MapScene()
        positions = {name: unit.position for name, unit in self._selection.status.units.items()}
        for index, turn in enumerate(plan.turns[:MAX_PLANNED_TURN_COUNT]):
            if not (start_hex := positions.get(turn.unit)):
                continue
            scene.origin = scene.origin or start_hex
            attack_hex, target_hex = (turn.path or [start_hex])[-1], positions.get(turn.target or "")
            positions[turn.unit] = (turn.path_after or [attack_hex])[-1]
            scene.lines += [MapLine("route", path) for path in (turn.path, turn.path_after) if path]
            if target_hex:
                scene.lines.append(MapLine("shot", [attack_hex, target_hex]))
            scene.areas.append(
                MapArea(
                    style="plan",
                    hexes=list(dict.fromkeys([start_hex, *turn.path, *turn.path_after])),
                    marked_hexes=[target_hex] if target_hex else [],
                    is_shown=False,
                    triggers=[f"plan:{index}", f"unit:{turn.unit}"],
                )
            )
        return scene
