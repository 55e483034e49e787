"""The selected attacker, target and part of one browser tab, and its command dispatch."""

import asyncio
import math
import secrets
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import msgspec

from wreckoner.encounter import InputOptions, Result, Status, approach_offers, map_models
from wreckoner.encounter.storage.snapshot import Snapshot
from wreckoner.engine.commands import Command
from wreckoner.engine.sight import has_sight
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import UnitStatus
from wreckoner.engine.unit import Unit
from wreckoner.geometry.hexes import get_distance
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.web.components.unit_card import group_units_by_side

SIDE_COLOUR_COUNT = 6


class SelectionState:
    """One tab's selection. The attacker defaults to the acting unit.

    Each attacker's target is retained until the target is out of the fight. The selection is stored by unit
    id, so a rename does not affect it. `attacker` and `target` are the current unit names.
    """

    def __init__(self, session: EncounterSession) -> None:
        self.session = session
        self.attacker = self.target = self.aimed_part = ""
        self._attacker_id = self._target_id = ""
        self._turn: tuple[int, str] | None = None
        self._targets: dict[str, str] = {}  # attacker's group or id to target id
        self._was_target_in_fight = False
        self._lost_target_id = ""  # the target that left the fight, reselected if an undo brings it back
        self.is_summary_dismissed = False
        self._scope: object = None
        self.scope_number = 0  # increments when the turn, attacker or target changes; options reset with it
        self._repeat_lock = asyncio.Lock()
        self._repeat_versions = range(0)  # the versions covered by the latest run of repeated key presses
        self._is_aimed_at_destroyed_part = False
        self.blast_victims: list[str] | None = None  # the GM's list, which replaces the map's
        self._tab_id = secrets.token_hex(8)

    @property
    def status(self) -> Status:
        return self.session.status

    def get_state(self) -> EncounterState:
        """Return the encounter state. Other tabs share the object, so do not modify it."""
        return self.session.get_cached("world", self.session.encounter.world)

    async def read_snapshot(self) -> Snapshot:
        return await self.session.read_cached("pieces", lambda encounter: encounter.get_snapshot())

    def get_unit(self, name: str) -> UnitStatus | None:
        return self.status.units.get(name)

    def has_turn(self, unit: UnitStatus) -> bool:
        return unit.name == self.status.turn or unit.name in self.status.acting

    def get_side_colours(self) -> dict[str, int]:
        """Return each side's colour index, which is 0 for the party and independent of the turn order."""
        return {
            side: index % SIDE_COLOUR_COUNT for index, side in enumerate(group_units_by_side(self.session))
        }

    def list_enemies(self) -> list[str]:
        units = self.status.units
        side = units[self.attacker].side if self.attacker else None
        return [name for name, unit in units.items() if unit.side != side and unit.in_fight]

    # The map's read models. Every tab shares them until the encounter changes.

    @property
    def has_map(self) -> bool:
        return self.session.get_cached(
            "has_map", lambda: self.session.encounter.world(()).battle_map is not None
        )

    def _is_placed(self, name: str) -> bool:
        """Return whether the unit `name` has a position in both `status` and the latest encounter state."""
        unit = self.get_unit(name)
        if unit is None or not unit.position:
            return False
        return any(other.name == name and other.position for other in self.get_state().units)

    def get_reach(self) -> map_models.ReachView:
        if not self._is_placed(self.attacker):
            return map_models.ReachView()
        state = self.get_state()
        return self.session.get_cached(
            ("reach", self.attacker),
            lambda: map_models.build_reach_view(state, state.find_unit(self.attacker, Unit)),
        )

    def measure_attack(self) -> map_models.Measurement | None:
        """Return the attacker-to-target measurement, or None unless both are distinct units on the map."""
        if self.attacker == self.target or not (
            self._is_placed(self.attacker) and self._is_placed(self.target)
        ):
            return None
        return self.session.get_cached(
            ("line", self.attacker, self.target),
            lambda: map_models.measure_line(self.get_state(), self.attacker, self.target),
        )

    def get_blast(self, center: str, radius: int) -> map_models.BlastView:
        if not self._is_placed(center):
            return map_models.BlastView("", [], [])
        return self.session.get_cached(
            ("blast", center, radius), lambda: map_models.build_blast_view(self.get_state(), center, radius)
        )

    def list_approach_offers(self) -> list[approach_offers.ApproachOffer]:
        if self.measure_attack() is None:
            return []
        state = self.get_state()
        return self.session.get_cached(
            ("approaches", self.attacker, self.target),
            lambda: approach_offers.list_approach_offers(
                state, state.find_unit(self.attacker, Unit), state.find_unit(self.target, Unit)
            ),
        )

    # Changes to the selection.

    def sync_with_status(self) -> None:
        status = self.status
        names = {unit.id: name for name, unit in status.units.items()}
        self.attacker, self.target = names.get(self._attacker_id, ""), names.get(self._target_id, "")
        acting_name = self._get_acting_name()
        turn = (status.round, self._get_unit_id(acting_name))
        if not status.is_over:
            self.is_summary_dismissed = False
        if turn != self._turn or not self.attacker:
            self._turn = turn
            self.select_attacker(acting_name)
        elif not self.target or self._is_fallback_target():
            self.select_attacker(self.attacker)
        else:
            self._update_target(names.get(self._lost_target_id, ""))
        if (
            self.aimed_part
            and not self._is_aimed_at_destroyed_part
            and self._is_part_destroyed(self.aimed_part)
        ):
            self.aimed_part = ""

    def _get_acting_name(self) -> str:
        """Return the acting unit's name. For a group, return the first member that can still attack."""
        status = self.status
        members = (
            name
            for name in status.acting
            if any(action.command == "attack" for action in status.units[name].legal_actions)
        )
        return next(members, status.acting[-1] if status.acting else status.turn or "")

    def _update_target(self, lost_target: str) -> None:
        """Select `lost_target` if it is back in the fight, or else replace a target that just exited."""
        units = self.status.units
        if lost_target and units[lost_target].in_fight:
            self.select_target(lost_target)
        elif self._was_target_in_fight and not units[self.target].in_fight and self.list_enemies():
            lost_target_id = self._target_id
            self.select_attacker(self.attacker)
            self._lost_target_id = lost_target_id
        self._was_target_in_fight = units[self.target].in_fight

    def _get_attacker_key(self) -> str:
        """Return the attacker's key in `_targets`. The members of a group share one target."""
        return (unit.group or unit.id) if (unit := self.get_unit(self.attacker)) else ""

    def _get_unit_id(self, name: str) -> str:
        return unit.id if (unit := self.get_unit(name)) else ""

    def _is_fallback_target(self) -> bool:
        """Return whether the target is an ally that was selected only because there was no enemy."""
        units = self.status.units
        is_explicit = self._targets.get(self._get_attacker_key()) == self._target_id
        return not is_explicit and units[self.target].side == units[self.attacker].side

    def select_attacker(self, attacker: str) -> None:
        self.attacker, self._attacker_id = attacker, self._get_unit_id(attacker)
        enemies, previous_id = self.list_enemies(), self._targets.get(self._get_attacker_key())
        previous = [name for name in enemies if self._get_unit_id(name) == previous_id]
        visible_enemies = [name for name in enemies if not self.status.units[name].hidden]
        units = self.status.units
        others = sorted(
            (name for name in units if name != attacker),
            key=lambda name: units[name].side == units[attacker].side,
        )
        if self._is_placed(attacker):
            visible_enemies.sort(key=self._rank_target)
        self._set_target(next(iter(previous or visible_enemies or enemies or others), attacker))

    def _rank_target(self, name: str) -> tuple[bool, float]:
        """Return a sort key that orders enemies by line of sight from the attacker, and then by distance."""
        if not self._is_placed(name):
            return True, math.inf
        state = self.get_state()
        attacker, target = (
            next(unit for unit in state.units if unit.name == key) for key in (self.attacker, name)
        )
        return not has_sight(state, attacker, target), get_distance(attacker.position, target.position)

    def select_target(self, target: str) -> None:
        self._targets[self._get_attacker_key()] = self._get_unit_id(target)
        self._set_target(target)

    def _set_target(self, target: str) -> None:
        self.target, self._target_id, self._lost_target_id = target, self._get_unit_id(target), ""
        self._was_target_in_fight = bool(target) and self.status.units[target].in_fight
        if (scope := (self._turn, self._attacker_id, self._target_id)) != self._scope:
            self._scope, self.aimed_part = scope, ""
            self.scope_number += 1

    def toggle_aim(self, part: str) -> None:
        """Toggle `aimed_part` to `part`. It is cleared when `part` is destroyed or `scope_number` changes."""
        self.aimed_part = "" if part == self.aimed_part else part
        self._is_aimed_at_destroyed_part = self._is_part_destroyed(part)

    def _is_part_destroyed(self, name: str) -> bool:
        unit = self.get_unit(self.target)
        return unit is not None and any(part.name == name and not part.left for part in unit.parts)

    def restore_from_command(self, command: Mapping[str, Any]) -> None:
        """Select the attacker and target of `command`, as after a page reload."""
        if command.get("attacker") in self.status.units:
            self.select_attacker(command["attacker"])
        if (target := self.get_unit(command.get("target", ""))) and (target.in_fight or self.status.question):
            self.select_target(target.name)

    async def run_command(self, command: Command | Mapping[str, Any], displayed_version: int) -> Result:
        """Run `command` against `displayed_version`. A duplicate from the same version is ignored."""
        id = f"{self._tab_id}-{displayed_version}-{sha256(msgspec.json.encode(command)).hexdigest()[:16]}"
        return await self.session.run_command(
            command, InputOptions(ask="table"), id=id, based_on=displayed_version
        )

    async def run_repeated(self, command: Mapping[str, Any], displayed_version: int) -> None:
        """Run `command` once per key press, including presses made before the page has re-rendered.

        The command is still rejected as stale if any other source has modified the encounter.
        """
        async with self._repeat_lock:
            versions = self._repeat_versions
            if displayed_version not in versions or self.status.version != versions[-1]:
                versions = range(displayed_version, displayed_version + 1)
            await self.run_command(command, versions[-1])
            self._repeat_versions = range(versions.start, versions.stop + 1)
