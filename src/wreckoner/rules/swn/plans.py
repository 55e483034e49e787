"""Validates an `attack` or `hit` command, and builds its plan."""

from collections.abc import Callable
from functools import partial

from wreckoner.dice import parse
from wreckoner.engine import blast, people
from wreckoner.engine.actions import (
    create_hit_plan,
    get_reach_blocker,
    log_overrides,
    require_force,
    roll_damage,
    select_weapons,
)
from wreckoner.engine.approach import Approach, resolve_approach
from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import Plan, create_sequence_plan
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import AttackGeometry, resolve_attack_geometry
from wreckoner.rules.swn import attack, damage, message_templates, movement, rulings
from wreckoner.rules.swn.commands import AttackCommand, HitCommand
from wreckoner.rules.swn.stats import DamageSpec, PreparedAttack, WeaponStats
from wreckoner.rules.swn.unit import Mech


def plan_attack(state: EncounterState, command: AttackCommand) -> Plan[RuleContext]:
    attacker, target = state.find_unit(command.attacker, Mech), state.find_unit(command.target, Mech)
    charge: Approach | None = None
    if command.charge and attacker.position and target.position and attacker is not target:
        charge = resolve_approach(state, attacker, target, True, command.force)
    is_interrupted = charge is not None and charge.move.obstacle is not None
    # An interrupted charge is validated without the map, so that no refusal depends on the unseen unit (M16).
    geometry = (
        AttackGeometry(attacker, target, None, command.range, command.cover, command.approach)
        if is_interrupted
        else resolve_attack_geometry(
            state,
            attacker,
            target,
            command.range,
            command.cover,
            command.approach,
            0 if charge is None else charge.move.hexes[-1],
        )
    )
    weapons, overridden_blockers = _select_weapons(state, attacker, target, geometry, command)
    radii = [weapon_stats.weapon.blast for weapon_stats in weapons]
    victims, victims_by_weapon = blast.resolve_volley_victims(state, target, radii, command.also)
    if charge is not None and is_interrupted:
        return charge.create_interrupted_plan()

    def declare_attack(context: RuleContext) -> None:
        log_overrides(attacker, overridden_blockers, context)
        if command.charge:
            _apply_charge(context, attacker, charge)
        else:
            attacker.spend_turn_budget(actions=1)
        geometry.log_values(context)

    attacks: dict[tuple[WeaponStats, str], PreparedAttack] = {}

    def fire_weapon(weapon_stats: WeaponStats, weapon_victims: list[Mech], context: RuleContext) -> None:
        key = (weapon_stats, target.stats.profile)  # an earlier weapon may have changed the profile
        if key not in attacks:
            is_melee = weapon_stats.weapon.melee
            attacks[key] = attack.prepare_attack(
                state,
                attacker,
                weapon_stats,
                target,
                geometry.get_distance(is_melee),
                geometry.get_cover(is_melee),
                geometry.arc,
                command.mod,
            )
        attack.resolve_attack(context, attacker, attacks[key], target, weapon_victims)

    steps: list[Callable[[RuleContext], object]] = [declare_attack]
    steps += [partial(fire_weapon, weapons[index], victims_by_weapon[index]) for index in range(len(weapons))]
    return create_sequence_plan(steps, target, victims)


def _apply_charge(context: RuleContext, attacker: Mech, charge: Approach | None) -> None:
    """Spend the action and the run of `attacker` (S28). `charge` is its move, if it is on a map (M10)."""
    if attacker.is_hardened:
        context.cite_ruling(rulings.STRIDE)
    run_hexes = movement.get_move_hexes(context.state, attacker, attacker.stats.speed, 2)
    if charge is None:
        context.log_message(message_templates.CHARGES, attacker, hexes=run_hexes)
        attacker.spend_turn_budget(actions=1, movement=run_hexes)
    else:
        context.log_message(message_templates.CHARGES_AT, attacker, charge.target)
        charge.apply_move(context)


def _select_weapons(
    state: EncounterState, attacker: Mech, target: Mech, geometry: AttackGeometry, command: AttackCommand
) -> tuple[list[WeaponStats], list[str]]:
    """Return the weapons that `command` selects, and the blocker messages that `command` overrides."""
    melee_reach = movement.get_melee_reach(state, attacker, 2 if command.charge else 0)
    get_blocker = partial(attacker.get_weapon_blocker, state.round)
    suitable_names = [
        candidate.name
        for candidate in ([] if command.weapon else attacker.stats.weapons)
        if (candidate.weapon.melee or not command.charge)
        and (candidate.has_blast or not command.also)
        and not get_blocker(candidate.index)
        and not _get_range_blocker(attacker, candidate, geometry, melee_reach)
    ]
    selected_indexes, overridden_blockers = select_weapons(
        attacker, target, command.weapon or suitable_names[:1], get_blocker, command.force
    )
    weapons = [attacker.stats.weapons[index] for index in selected_indexes]
    blocker = _get_attack_blocker(attacker, weapons, geometry, command.charge, melee_reach)
    return weapons, overridden_blockers + require_force(blocker, command.force)


def _get_range_blocker(
    attacker: Mech, weapon_stats: WeaponStats, geometry: AttackGeometry, melee_reach: int
) -> str:
    is_melee = weapon_stats.weapon.melee
    metres = geometry.get_distance(is_melee)
    if attack.is_within_range(weapon_stats, metres, melee_reach):
        return geometry.get_blocker(is_melee)
    if is_melee:
        return get_reach_blocker(attacker, weapon_stats.name, metres, melee_reach, "m")
    return f"{attacker.name}'s {weapon_stats.name} reaches only {weapon_stats.weapon.max_range:,} m"


def _get_attack_blocker(
    attacker: Mech, weapons: list[WeaponStats], geometry: AttackGeometry, is_charge: bool, melee_reach: int
) -> str:
    if len(weapons) > 1 and not all(weapon_stats.is_gun for weapon_stats in weapons):
        return "One action fires any number of guns, or makes one melee or sidearm attack"
    for weapon_stats in weapons:
        if blocker := _get_range_blocker(attacker, weapon_stats, geometry, melee_reach):
            return blocker
    if is_charge and not weapons[0].weapon.melee:
        return f"A charge ends in a melee attack, and {weapons[0].name} is not a melee weapon"
    if is_charge and not movement.can_charge(attacker):
        return f"{attacker.name}'s pilot needs the melee skill to charge"
    return ""


def plan_hit(state: EncounterState, command: HitCommand) -> Plan[RuleContext]:
    target = state.find_unit(command.target, Mech)
    damage_spec = DamageSpec(parse(command.damage), [], command.type, command.ap, command.small_arms)
    if command.who:
        people.require_aboard(target, target.get_occupant_index(command.who))

    def apply_hit(context: RuleContext) -> None:
        if command.who:
            damage.damage_pilot(context, target, roll_damage(context, damage_spec.dice))
        else:
            damage_roll = damage.roll_damage_dice(context, damage_spec, None)
            damage.apply_damage(context, target, damage_spec, damage_roll, command.critical)

    return create_hit_plan(target, command, apply_hit, command.type)
