"""The automatic play policy for d20: weapon selection, speed and firefighting (D2, D21, D34)."""

from typing import Final

from wreckoner.engine.blast import resolve_victims
from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.policy.rules import THIS_TURN, PolicyRules, WeaponTraits, WeaponUse
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import attack, movement, tactics
from wreckoner.rules.d20.categories import SPEED_MODIFIER
from wreckoner.rules.d20.commands import ExtinguishCommand, StandCommand, TakeoverCommand
from wreckoner.rules.d20.stats import PreparedAttack
from wreckoner.rules.d20.unit import PILOT, Mecha

URGENT_FIRE_COUNT: Final = 2  # from this many fires, an operator fights a fire instead of attacking


def _prepare_attack(state: EncounterState, mecha: Mecha, use: WeaponUse, target: Mecha) -> PreparedAttack:
    return attack.prepare_attack(
        state, mecha, mecha.stats.weapons[use.index], target, use.distance, use.cover
    )


def _find_firefighter_index(mecha: Mecha, is_idle: bool) -> int | None:
    """Return the index of an active occupant with an unspent action and no weapon, or None.

    Fall back to a weapon operator if `is_idle` or there are at least `URGENT_FIRE_COUNT` fires.
    """
    indexes = [index for index in mecha.get_active_occupants() if mecha.has_unspent_action(index)]
    operator_indexes = [weapon_stats.operator_index for weapon_stats in mecha.stats.weapons]
    for index in indexes:
        if index not in operator_indexes:
            return index
    return indexes[0] if indexes and (is_idle or mecha.stats.fire_count >= URGENT_FIRE_COUNT) else None


class Policy(PolicyRules[EncounterState, RuleContext, Mecha]):
    def list_weapons(self, unit: Mecha) -> list[WeaponTraits]:
        weapons = []
        for stats in unit.stats.weapons:
            increment_ft = 0 if stats.is_melee else stats.weapon.range or 0
            limits = [count * increment_ft - 1 for count in range(1, attack.MAX_RANGE_INCREMENTS + 1)]
            limits = [*limits, limits[-1] + 1] if increment_ft else []
            weapons.append(WeaponTraits(stats.name, stats.is_melee, stats.weapon.blast, limits, 1.0))
        return weapons

    def get_weapon_mask(self, state: EncounterState, unit: Mecha, horizon: int) -> int:
        mask = 0
        for stats in unit.stats.weapons:
            if not unit.get_weapon_blocker(stats.index) and (
                horizon != THIS_TURN or unit.has_unspent_action(stats.operator_index)
            ):
                mask |= 1 << stats.index
        return mask

    def get_attacker_key(self, unit: Mecha) -> object:
        return unit.stats, unit.speed

    def get_target_key(self, unit: Mecha) -> str:
        return unit.stats.profiles[unit.speed]

    def estimate_damage(self, state: EncounterState, unit: Mecha, use: WeaponUse, target: Mecha) -> float:
        if not attack.can_reach(state, unit, unit.stats.weapons[use.index], use.distance):
            return 0.0
        return tactics.estimate_damage(_prepare_attack(state, unit, use, target), target)

    def combine_weapons(self, unit: Mecha, damages: list[float]) -> list[int]:
        indexes_by_operator: dict[int, int] = {}
        for index, damage in enumerate(damages):
            operator_index = unit.stats.weapons[index].operator_index
            best_index = indexes_by_operator.get(operator_index, -1)
            if damage > (0.0 if best_index < 0 else damages[best_index]):
                indexes_by_operator[operator_index] = index
        return [indexes_by_operator[operator_index] for operator_index in sorted(indexes_by_operator)]

    def get_health_fraction(self, unit: Mecha) -> float:
        return unit.hp / unit.max_hp

    def resolve_attacks(
        self, context: RuleContext, unit: Mecha, uses: list[WeaponUse], target: Mecha, section: str
    ) -> int:
        state, attack_count = context.state, 0
        for use in uses:
            if target.is_incapacitated() or unit.get_weapon_blocker(use.index):
                break
            weapon_stats = unit.stats.weapons[use.index]
            unit.spend_action(weapon_stats.operator_index)
            victims = resolve_victims(state, target, weapon_stats.weapon.blast, ())
            attack.resolve_attack(context, unit, _prepare_attack(state, unit, use, target), target, victims)
            attack_count += 1
        return attack_count

    def get_speed_cover(self, state: EncounterState, unit: Mecha, step_count: int) -> int:
        speed = movement.get_speed_for_steps(state, unit, unit.turn_state.step_count + step_count)
        return SPEED_MODIFIER[speed] - SPEED_MODIFIER[unit.speed]

    def can_hover(self, unit: Mecha) -> bool:
        return unit.terrain != "air" or unit.sheet.stall_speed == "stationary"

    def find_support_command(self, unit: Mecha, is_skirmish: bool, is_idle: bool) -> Command | None:
        if unit.is_incapacitated() or unit.is_stalled:
            return None
        if unit.stats.is_prone and "stand" in unit.list_movement_actions():
            return StandCommand(target=unit.name)
        if not is_skirmish:
            return None
        if not unit.has_pilot() and unit.get_active_crew() and is_idle and unit.has_unspent_action(PILOT):
            crew_index = unit.get_active_crew()[0]
            if unit.has_unspent_action(crew_index):
                return TakeoverCommand(target=unit.name)
        index = _find_firefighter_index(unit, is_idle) if unit.stats.fire_count else None
        if index is None:
            return None
        return ExtinguishCommand(target=unit.name, by=unit.occupants[index].name if index else "")
