"""The automatic play policy for ddp: weapon selection, called shots and dodges (P1, P8, P20)."""

from typing import Final

from wreckoner.engine.blast import resolve_victims
from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.context import RuleContext
from wreckoner.engine.policy.rules import THIS_TURN, PolicyRules, WeaponTraits, WeaponUse
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import attack, rulings, tactics
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.stats import WeaponStats
from wreckoner.rules.ddp.unit import Machine

CALLED_SHOT_COST: Final = 1.6  # the attacks that a called shot needs for each that an ordinary one does
WASTED_HIT_COUNT: Final = 0.5  # the mean part of the last hit that exceeds a section's points
EXPLOSION_PERCENTS: Final = (1, 2, 4, 10, 25, 50)  # P20


def _get_point_value(state: EncounterState, machine: Machine) -> float:
    """Return the value in DDP of one point in the damage scale of `machine`."""
    return 1.0 if machine.scale == "ddp" else 1 / float(state.get_ruling(rulings.RATIO))


def _is_vital(machine: Machine, section: SectionNode) -> bool:
    """Return whether hits on `section` can incapacitate `machine` without destroying its body."""
    if machine.is_person:
        return section.kind == "head"
    return section.kind == "cockpit" and not machine.sheet.self_controlled


def _estimate_durability(state: EncounterState, machine: Machine) -> float:
    points = float(machine.get_body_points())
    for section in machine.section_tree.sections:
        if _is_vital(machine, section):
            points = min(points, CALLED_SHOT_COST * (machine.section_points[section.index] + 20))
    return points * _get_point_value(state, machine)


def _estimate_hit_count(state: EncounterState, target: Machine, section: SectionNode, damage: float) -> float:
    """Return the estimated number of hits of `damage` points on `section` needed to incapacitate `target`."""
    points = target.section_points[section.index]
    hit_count = max(1.0, points / damage + WASTED_HIT_COUNT) if points else 0.0
    if section.kind != "cockpit":
        return hit_count
    pilot_damage = damage * (float(state.get_ruling(rulings.RATIO)) if target.scale == "ddp" else 1.0)
    fatal_count = len(
        [percent for percent in EXPLOSION_PERCENTS if pilot_damage * percent >= 100 * target.pilot_hp]
    )
    survival_probability = 1 - fatal_count / len(EXPLOSION_PERCENTS) if points else 1.0
    return hit_count + survival_probability * max(1.0, target.pilot_hp / pilot_damage)


def should_dodge(
    state: EncounterState, attacker: Machine, weapon_stats: WeaponStats, target: Machine
) -> bool:
    """Return whether the side of `target` has the `skirmish` policy and a dodge's benefit exceeds its cost.

    The spent action and the avoided hit are each weighted by the future damage of the affected unit, so the
    weapon damage terms cancel and the result depends only on the two units' actions and durability.
    """
    policy = state.sides.policies.get(target.side)
    if policy is None or policy.behavior != "skirmish":
        return False
    if attack.get_dodge_blocker(state, target) or not attack.get_parry_blocker(target, weapon_stats):
        return False
    margin = sum_modifiers(target.stats.dodge) - sum_modifiers(weapon_stats.strike)
    dodge_probability = min(0.9, max(0.05, 0.48 + 0.045 * margin))
    gain = dodge_probability * target.actions_per_round * _estimate_durability(state, attacker)
    return gain > attacker.actions_per_round * _estimate_durability(state, target)


class Policy(PolicyRules[EncounterState, RuleContext, Machine]):
    def list_weapons(self, unit: Machine) -> list[WeaponTraits]:
        return [
            WeaponTraits(
                stats.name,
                stats.is_melee,
                stats.blast_radius,
                [] if stats.range is None else [stats.range],
                float(unit.actions_per_round),
            )
            for stats in unit.stats.weapons
        ]

    def get_weapon_mask(self, state: EncounterState, unit: Machine, horizon: int) -> int:
        if horizon == THIS_TURN and unit.turn_state.actions_spent:
            return 0
        mask = 0
        for weapon_stats in unit.stats.weapons:
            if not weapon_stats.blocker and unit.has_ammo(weapon_stats.index):
                mask |= 1 << weapon_stats.index
        return mask

    def get_attacker_key(self, unit: Machine) -> object:
        return unit.stats

    def get_target_key(self, unit: Machine) -> str:
        return unit.scale

    def estimate_damage(self, state: EncounterState, unit: Machine, use: WeaponUse, target: Machine) -> float:
        weapon_stats = unit.stats.weapons[use.index]
        if not tactics.is_usable(state, unit, weapon_stats, use.distance):
            return 0.0
        prepared_attack = attack.prepare_attack(state, unit, weapon_stats, False, 0, use.cover)
        return tactics.estimate_damage(state, prepared_attack, target) * _get_point_value(state, target)

    def combine_weapons(self, unit: Machine, damages: list[float]) -> list[int]:
        best_damage = max(damages, default=0.0)
        return [damages.index(best_damage)] if best_damage > 0 else []

    def get_health_fraction(self, unit: Machine) -> float:
        return unit.get_body_points() / unit.section_tree.body.max_points

    def estimate_durability(self, state: EncounterState, unit: Machine) -> float:
        return _estimate_durability(state, unit)

    def choose_section(self, state: EncounterState, unit: Machine, use: WeaponUse, target: Machine) -> str:
        """Select a called-shot section if it incapacitates `target` in fewer attacks than the body."""
        weapon_stats = unit.stats.weapons[use.index]
        damage = tactics.estimate_hit_damage(state, weapon_stats, target)
        best_name, min_attack_count = "", float("inf")
        for section in target.section_tree.sections:
            is_called = section.kind != "body"
            if not is_called or _is_vital(target, section):
                check = attack.prepare_attack(state, unit, weapon_stats, is_called, 0, use.cover).check
                probability = tactics.get_hit_probability(check)
                hit_count = _estimate_hit_count(state, target, section, damage)
                if probability and hit_count and hit_count / probability < min_attack_count:
                    best_name, min_attack_count = section.name if is_called else "", hit_count / probability
        return best_name

    def resolve_attacks(
        self, context: RuleContext, unit: Machine, uses: list[WeaponUse], target: Machine, section: str
    ) -> int:
        state, use, tree = context.state, uses[0], target.section_tree
        weapon_stats = unit.stats.weapons[use.index]
        unit.spend_turn_budget(actions=1)
        attack.resolve_attack(
            context,
            unit,
            attack.prepare_attack(state, unit, weapon_stats, bool(section), 0, use.cover),
            target,
            tree.sections_by_name[section] if section else tree.body,
            "dodge" if should_dodge(state, unit, weapon_stats, target) else "",
            resolve_victims(state, target, weapon_stats.blast_radius, ()),
        )
        return 1
