"""The sides and units of a simulated fight, with target selection and running totals."""

from heapq import heapify, heappop, heappush

from wreckoner.analysis.sampling_context import SamplingContext
from wreckoner.analysis.simulation.totals import UnitTotals
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import DESTROYED, OPERATIONAL, Unit


class Side:
    def __init__(self, name: str) -> None:
        self.name = name
        self.initial_count = 0  # units that can fight at the start
        self.active_count = 0
        self.volley_count = 0  # the turns of this fight in which one of its units attacked
        self.win_count = 0
        self.initial_hit_points = 0  # of the units that can fight at the start
        self.enemies = TargetPool(self, [], None)


class TargetPool:
    """The candidate targets of a subset of `side`. `fallback` is used when no member is active."""

    def __init__(self, side: Side, members: list[Combatant], fallback: TargetPool | None) -> None:
        self.side = side
        self.members = members
        self.fallback = fallback
        self.focus_target: Combatant | None = None  # under `focus`, the target until it is eliminated
        self._active_members: list[Combatant] = []  # under the other tactics
        # Under `focus`: a heap of (hit points, tie-break, index in `members`). Stale entries are skipped.
        self._queue: list[tuple[int, float, int]] = []
        self._indexes = {member: index for index, member in enumerate(members)}
        for member in members:
            member.enemy_pools.append(self)

    def reset_targets(self, tactic: str) -> None:
        if len(self.members) == 1 and self.members[0].is_active:
            self.focus_target = self.members[0]
        elif tactic == "focus":
            self.focus_target = None
            self._queue = [
                (member.hit_points, member.tie_break, index) for index, member in enumerate(self.members)
            ]
            heapify(self._queue)
        else:
            self._active_members = [member for member in self.members if member.is_active]

    def choose_target(self, context: SamplingContext, tactic: str) -> Combatant:
        """Choose a target by `tactic`, in time logarithmic in the number of `members`."""
        if tactic == "focus":
            while self._queue:
                hit_points, _, index = self._queue[0]
                target = self.members[index]
                if target.is_active and target.hit_points == hit_points:
                    if self.fallback is None:
                        self.focus_target = target
                    return target
                heappop(self._queue)
        elif targets := self._active_members:
            if tactic == "spread":
                return targets[self.side.volley_count % len(targets)]
            return targets[int(context.draw_uniform() * len(targets))]
        assert self.fallback is not None
        return self.fallback.focus_target or self.fallback.choose_target(context, tactic)

    def update_priority(self, member: Combatant) -> None:
        """Reinsert `member` in the priority queue after a change to its `hit_points`."""
        if self._queue:
            heappush(self._queue, (member.hit_points, member.tie_break, self._indexes[member]))

    def remove_target(self, member: Combatant) -> None:
        if self.focus_target is member:
            self.focus_target = None
        if self._active_members:
            self._active_members.remove(member)


class Combatant:
    """A unit with its initial state and its running totals."""

    def __init__(self, state: EncounterState, unit: Unit, side: Side) -> None:
        self.unit = unit
        self.side = side
        self.sheet_id = id(unit.base_sheet)  # the same for all copies of a sheet
        self.targets = side.enemies
        self.enemy_pools: list[TargetPool] = []  # the pools that contain it
        self.is_active = self._is_initially_active = not unit.is_incapacitated()
        self.hit_points = self._initial_hit_points = unit.get_hit_points()  # as queued in `enemy_pools`
        self.tie_break = 0.0  # random for each fight; orders targets with equal `hit_points`
        if not self.is_active and not state.sides.policies:
            self.eliminate()
        self._initial_state = unit.dump_state()
        self._actions_per_round = unit.actions_per_round
        self._compute_repair_bill = state.game.estimate_repair_cost
        self._incapacitated_count = self._disabled_count = self._destroyed_count = self._pilot_lost_count = 0
        self._withdrawn_count = 0
        self._repair_hours = self._repair_credits = 0.0

    def reset_unit(self) -> None:
        self.unit.actions_per_round = self._actions_per_round
        self.unit.load_state(self._initial_state)
        self.is_active = self._is_initially_active
        self.hit_points = self._initial_hit_points

    def update_priority(self) -> None:
        hit_points = self.unit.get_hit_points()
        if hit_points != self.hit_points:
            self.hit_points = hit_points
            for pool in self.enemy_pools:
                pool.update_priority(self)

    def eliminate(self) -> None:
        """Deactivate the combatant, set its action counts to 0, and remove it from the target pools."""
        self.is_active = False
        self.unit.actions_left = self.unit.actions_per_round = 0
        for pool in self.enemy_pools:
            pool.remove_target(self)

    def record_result(self) -> None:
        """Add the unit's state at the end of a fight to its totals."""
        unit = self.unit
        if not self.is_active:
            operational_state = unit.get_operational_state()
            self._incapacitated_count += 1
            self._disabled_count += operational_state != OPERATIONAL
            self._destroyed_count += operational_state == DESTROYED
            self._pilot_lost_count += unit.get_pilot_hit_points() <= 0
            if unit.withdrawn:
                self._withdrawn_count += 1
        hours, credits = self._compute_repair_bill(unit)
        self._repair_hours += hours
        if credits is not None:
            self._repair_credits += credits

    def flush_totals(self) -> UnitTotals:
        """Return the accumulated `UnitTotals`, and reset the counters."""
        credits = None if self._compute_repair_bill(self.unit)[1] is None else self._repair_credits
        counts = (
            self._incapacitated_count,
            self._disabled_count,
            self._destroyed_count,
            self._pilot_lost_count,
            self._withdrawn_count,
        )
        totals = UnitTotals(self.unit.name, self.side.name, *counts, self._repair_hours, credits)
        self._incapacitated_count = self._disabled_count = self._destroyed_count = self._pilot_lost_count = 0
        self._withdrawn_count = 0
        self._repair_hours = self._repair_credits = 0.0
        return totals


def create_combatants(state: EncounterState, distance: int | None) -> list[Combatant]:
    sides = {unit.side: Side(unit.side) for unit in state.units}
    combatants = [Combatant(state, unit, sides[unit.side]) for unit in state.units]
    prototypes: dict[int, Unit] = {}  # undamaged, so that a gun that is only cooling still counts
    for combatant in combatants:
        unit = combatant.unit
        if combatant.sheet_id not in prototypes:
            prototypes[combatant.sheet_id] = state.game.create_unit(unit.name, unit.base_sheet)
        unit.share_caches(prototypes[combatant.sheet_id])
        if combatant.is_active:
            combatant.side.initial_count += 1
            combatant.side.initial_hit_points += combatant.hit_points
    if state.sides.policies:  # a behaviour chooses its own targets
        return combatants
    for side in sides.values():
        side.enemies = TargetPool(side, [enemy for enemy in combatants if enemy.side is not side], None)
        members = [combatant for combatant in combatants if combatant.side is side]
        _assign_target_pools(state, side, members, prototypes, distance)
    return combatants


def _assign_target_pools(
    state: EncounterState,
    side: Side,
    members: list[Combatant],
    prototypes: dict[int, Unit],
    distance: int | None,
) -> None:
    """Assign to each of `members` the `TargetPool` of the enemies that its weapons can damage."""
    enemies = side.enemies.members
    enemy_ids = list(dict.fromkeys([enemy.sheet_id for enemy in enemies]))
    pools_by_immune_ids: dict[frozenset[int], TargetPool] = {frozenset(): side.enemies}
    pools_by_sheet_id: dict[int, TargetPool] = {}
    for member in members:
        if member.sheet_id not in pools_by_sheet_id:
            attacker = prototypes[member.sheet_id]
            immune_ids = frozenset(
                [
                    enemy_id
                    for enemy_id in enemy_ids
                    if not state.game.select_best_weapons(state, attacker, prototypes[enemy_id], distance)
                ]
            )
            if immune_ids not in pools_by_immune_ids:
                targets = [enemy for enemy in enemies if enemy.sheet_id not in immune_ids]
                pools_by_immune_ids[immune_ids] = TargetPool(side, targets, side.enemies)
            pools_by_sheet_id[member.sheet_id] = pools_by_immune_ids[immune_ids]
        member.targets = pools_by_sheet_id[member.sheet_id]
