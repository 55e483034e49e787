"""The automatic play policy for swn: volleys, cool-downs and charges (S9, S12, S28)."""

from wreckoner.engine.blast import resolve_victims
from wreckoner.engine.context import RuleContext
from wreckoner.engine.policy.rules import ANY_TURN, THIS_TURN, PolicyRules, WeaponTraits, WeaponUse
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import attack, message_templates, movement, tactics
from wreckoner.rules.swn.stats import PreparedAttack
from wreckoner.rules.swn.unit import Mech


def _prepare_attack(state: EncounterState, mech: Mech, use: WeaponUse, target: Mech) -> PreparedAttack:
    weapon_stats = mech.stats.weapons[use.index]
    return attack.prepare_attack(state, mech, weapon_stats, target, use.distance, use.cover, use.arc)


class Policy(PolicyRules[EncounterState, RuleContext, Mech]):
    def list_weapons(self, unit: Mech) -> list[WeaponTraits]:
        return [
            WeaponTraits(
                stats.name,
                stats.weapon.melee,
                stats.weapon.blast,
                [limit for limit in (stats.weapon.range, stats.weapon.max_range) if limit is not None],
                1 / attack.COOLDOWN_ROUNDS if stats.has_cooldown else 1.0,
            )
            for stats in unit.stats.weapons
        ]

    def get_weapon_mask(self, state: EncounterState, unit: Mech, horizon: int) -> int:
        if horizon == THIS_TURN and unit.turn_state.actions_spent:
            return 0
        round_number = state.round
        if horizon == ANY_TURN:
            round_number += attack.COOLDOWN_ROUNDS + 1
        elif horizon != THIS_TURN and not unit.actions_left:
            round_number += 1
        mask = 0
        for weapon_stats in unit.stats.weapons:
            if unit.is_ready(weapon_stats, round_number):
                mask |= 1 << weapon_stats.index
        return mask

    def get_attacker_key(self, unit: Mech) -> object:
        return unit.stats

    def get_target_key(self, unit: Mech) -> str:
        return unit.stats.profile

    def estimate_damage(self, state: EncounterState, unit: Mech, use: WeaponUse, target: Mech) -> float:
        if not tactics.is_usable(state, unit, unit.stats.weapons[use.index], target, use.distance):
            return 0.0
        return tactics.estimate_damage(state, _prepare_attack(state, unit, use, target), target)

    def combine_weapons(self, unit: Mech, damages: list[float]) -> list[int]:
        gun_indexes: list[int] = []
        other_indexes: list[int] = []
        volley_damage = other_damage = 0.0
        for index, damage in enumerate(damages):
            if damage > 0 and unit.stats.weapons[index].is_gun:
                gun_indexes.append(index)
                volley_damage += damage
            elif damage > other_damage:
                other_indexes, other_damage = [index], damage
        return other_indexes if other_damage > volley_damage else gun_indexes

    def get_health_fraction(self, unit: Mech) -> float:
        return unit.hp / unit.max_hp

    def resolve_attacks(
        self, context: RuleContext, unit: Mech, uses: list[WeaponUse], target: Mech, section: str
    ) -> int:
        state = context.state
        if not unit.turn_state.has_run:
            unit.spend_turn_budget(actions=1)
        for use in uses:
            victims = resolve_victims(state, target, unit.stats.weapons[use.index].weapon.blast, ())
            attack.resolve_attack(context, unit, _prepare_attack(state, unit, use, target), target, victims)
        return len(uses)

    def can_charge(self, unit: Mech) -> bool:
        return movement.can_charge(unit)

    def declare_charge(self, context: RuleContext, unit: Mech, target: Mech) -> None:
        context.log_message(message_templates.CHARGES_AT, unit, target)
