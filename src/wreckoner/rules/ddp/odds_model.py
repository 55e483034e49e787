"""The `PointPool` that represents a section's points as a distribution in the exact odds calculation."""

from typing import Final

from wreckoner.engine.commands import Command
from wreckoner.engine.context import RuleContext
from wreckoner.engine.point_pool import PointPool, build_effects_key
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import attack, effect_types
from wreckoner.rules.ddp.commands import AttackCommand
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.stats import WeaponStats
from wreckoner.rules.ddp.unit import Machine

# Only a defence reads these effects, and a row that falls through if the unit has them already.
DEFENCE_EFFECT_IDS: Final = (effect_types.IMMOBILIZED.id, effect_types.SHUT_DOWN.id)


class SectionPool(PointPool):
    def __init__(self, machine: Machine, section: SectionNode, has_fall_through: bool) -> None:
        super().__init__(machine, (0,), True)
        self.machine = machine
        self.section = section
        self.has_fall_through = has_fall_through

    def get_points(self) -> int:
        return self.machine.section_points[self.section.index]

    def set_points(self, points: int) -> None:
        self.machine.section_points[self.section.index] = points

    def get_unread_effect_type_ids(self) -> tuple[str, ...]:
        return () if self.applies_lesser_rows or self.has_fall_through else DEFENCE_EFFECT_IDS

    def build_state_key(self) -> object:
        machine = self.machine
        other_points = machine.section_points.copy()
        other_points[self.section.index] = 0
        return (
            tuple(other_points),
            machine.pilot_hp,
            machine.actions_left,
            tuple(machine.ammo),
            build_effects_key(machine),
        )


def create_point_pool(state: EncounterState, target: Machine, command: Command) -> PointPool | None:
    """Return the point pool of the section that `command` attacks, or None if a rule reads its exact points.

    Shock reads the exact points (P19, P20), and a person's body points are also reported as the pilot's HP.
    """
    if not isinstance(command, AttackCommand):
        return None
    section = target.find_section(command.at)
    can_cause_shock = section.kind == "cockpit" or (section.kind == "head" and target.sheet.self_controlled)
    if can_cause_shock or target.is_person:
        return None
    has_fall_through = any(
        row.effect in DEFENCE_EFFECT_IDS
        for table in state.get_tables(target).values()
        if table.falls_through
        for row in table.rows
    )
    return SectionPool(target, section, has_fall_through)


def is_pooled(context: RuleContext, section: SectionNode) -> bool:
    pool = context.pool
    return isinstance(pool, SectionPool) and pool.section is section


def roll_pooled_damage(
    context: RuleContext, weapon_stats: WeaponStats, target: Machine, section: SectionNode, critical: bool
) -> int:
    """Roll the damage dice of a hit on `section`, whose points are `context.pool`."""
    is_doubled = critical and attack.is_critical_doubled(context.state)
    return context.roll_loss(
        weapon_stats.dice,
        lambda total: attack.compute_hit_damage(context, weapon_stats, total, is_doubled, target.scale),
        (1,) if critical else (1, (section.max_points + 3) // 4),  # a harmful hit (P22) and a heavy one (P10)
    )
