"""Validates attack, hit, collision and drop commands, and converts them to plans."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from wreckoner.dice import parse, split_scale
from wreckoner.engine import approach, blast, people
from wreckoner.engine.actions import (
    create_hit_plan,
    find_default_weapon,
    log_overrides,
    require_force,
    roll_damage,
    select_weapons,
)
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Cause
from wreckoner.engine.game import IMPACT_ALL, Plan, create_collision_plan, create_sequence_plan
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import AttackGeometry, resolve_attack_geometry
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import BEHIND
from wreckoner.rules.ddp import (
    attack,
    collision,
    damage,
    message_templates,
    movement,
    policy,
    rulings,
    scales,
)
from wreckoner.rules.ddp.collision import CollisionParty, ImpactDamage
from wreckoner.rules.ddp.commands import (
    AttackCommand,
    BaseCollision,
    CalculateCollisionCommand,
    CalculateDropCommand,
    CollideCommand,
    DropCommand,
    HitCommand,
    RamCommand,
)
from wreckoner.rules.ddp.section_tree import SectionNode
from wreckoner.rules.ddp.sheet import POUNDS_PER_TON
from wreckoner.rules.ddp.stats import PreparedAttack, WeaponStats
from wreckoner.rules.ddp.unit import Machine


def plan_attack(state: EncounterState, command: AttackCommand) -> Plan[RuleContext]:
    attacker, target = state.find_unit(command.attacker, Machine), state.find_unit(command.target, Machine)
    section = target.find_section(command.at)
    geometry = resolve_attack_geometry(state, attacker, target, command.range, command.cover)
    names = command.weapon
    if geometry.is_mapped and not names:
        get_range_blocker = partial(_get_range_blocker, state, attacker, geometry)
        names = find_default_weapon(attacker, attacker.get_weapon_blocker, get_range_blocker)
    selected_indexes, overridden_blockers = select_weapons(
        attacker, target, names, attacker.get_weapon_blocker, command.force
    )
    weapons = [attacker.stats.weapons[index] for index in selected_indexes]
    overridden_blockers += require_force(
        _get_attack_blocker(state, attacker, weapons, target, geometry, command), command.force
    )
    if command.defend is None and policy.should_dodge(state, attacker, weapons[0], target):
        command = replace(command, defend="dodge")
    radii = [weapon_stats.blast_radius for weapon_stats in weapons]
    victims, victims_by_weapon = blast.resolve_volley_victims(state, target, radii, command.also)
    attacks = [
        attack.prepare_attack(
            state, attacker, weapon_stats, section.kind != "body", command.mod, geometry.cover
        )
        for weapon_stats in weapons
    ]

    def declare_attack(context: RuleContext) -> None:
        log_overrides(attacker, overridden_blockers, context)
        geometry.log_values(context)
        attacker.spend_turn_budget(actions=len(attacks))  # T4: each weapon is an action

    def fire_weapon(
        prepared_attack: PreparedAttack, weapon_victims: list[Machine], context: RuleContext
    ) -> None:
        # An earlier weapon of this command may have left the target unable to defend.
        weapon_stats = prepared_attack.weapon_stats
        can_defend = command.force or not _get_defence_blocker(state, target, weapon_stats, command)
        defence = (command.defend or "") if can_defend else "none"
        attack.resolve_attack(context, attacker, prepared_attack, target, section, defence, weapon_victims)

    steps: list[Callable[[RuleContext], object]] = [declare_attack]
    steps += [partial(fire_weapon, attacks[index], victims_by_weapon[index]) for index in range(len(attacks))]
    plan = create_sequence_plan(steps, target, victims)
    # Lesser table effects change a later attack only through a defence roll.
    can_parry = command.defend is None and any(weapon_stats.is_melee for weapon_stats in weapons[1:])
    if can_parry or command.defend in ("parry", "dodge") or victims:
        return plan
    return replace(plan, min_impact_scope=IMPACT_ALL)


def _get_defence_blocker(
    state: EncounterState, target: Machine, weapon_stats: WeaponStats, command: AttackCommand
) -> str:
    if command.defend == "parry":
        return attack.get_parry_blocker(target, weapon_stats)
    return attack.get_dodge_blocker(state, target) if command.defend == "dodge" else ""


def _get_range_blocker(state: EncounterState, attacker: Machine, geometry: AttackGeometry, index: int) -> str:
    """Return why the weapon at `index` cannot reach the target of `geometry`, or an empty string."""
    weapon_stats = attacker.stats.weapons[index]
    feet = geometry.get_distance(weapon_stats.is_melee)
    blocker = attack.get_range_blocker(state, attacker, weapon_stats, feet)
    return blocker or geometry.get_blocker(weapon_stats.is_melee)


def _get_attack_blocker(
    state: EncounterState,
    attacker: Machine,
    weapons: list[WeaponStats],
    target: Machine,
    geometry: AttackGeometry,
    command: AttackCommand,
) -> str:
    for weapon_stats in weapons:
        if blocker := _get_range_blocker(state, attacker, geometry, weapon_stats.index):
            return blocker
        if blocker := _get_defence_blocker(state, target, weapon_stats, command):
            return f"{target.name} cannot {command.defend}: {blocker}"
    return ""


def plan_hit(state: EncounterState, command: HitCommand) -> Plan[RuleContext]:
    target = state.find_unit(command.target, Machine)
    section, dice = target.find_section(command.at), parse(command.damage)
    scale = command.scale or ("dap" if command.who else target.scale)
    if command.who:
        people.require_aboard(target, target.get_occupant_index(command.who))

    def apply_hit(context: RuleContext) -> None:
        damage_roll = roll_damage(context, dice)
        if command.who:
            damage.damage_pilot(
                context, target, scales.convert_fraction(context, damage_roll, 1, scale, "dap")
            )
        else:
            if (
                scales.convert_fraction(context, damage_roll, 1, scale, target.get_section_scale(section))
                == 0
            ):
                context.critical = False  # `damage.apply_damage` applies P22
            damage.apply_scaled_damage(context, target, section, damage_roll, scale, command.critical)

    return create_hit_plan(target, command, apply_hit, scale=scale.upper())


def _resolve_speeds(command: BaseCollision, current_speeds: list[float]) -> tuple[float, list[bool]]:
    """Return the closing speed, and whether each party is moving."""
    speeds = command.mph or current_speeds
    if command.wall and speeds[1]:
        raise Refusal("moving_wall", "A wall does not move. Give 0 as the second speed.")
    if command.closing is not None:
        return command.closing, [mph > 0 or not any(speeds) for mph in speeds]
    if not command.mph and not any(speeds):
        raise Refusal(
            "speed_required",
            "Nothing is moving. Give the two speeds ({mph:field}) or a closing speed ({closing:field}).",
        )
    return sum(speeds), [mph > 0 for mph in speeds]


def _create_party(state: EncounterState, machine: Machine, is_moving: bool, dice: str) -> CollisionParty:
    pounds = machine.sheet.pounds
    if pounds is None and (not dice or state.get_ruling(rulings.RAMMING) == "realistic"):
        if dice:
            raise Refusal(
                "ramming_weight_required",
                "{unit} has no weight, which realistic ramming requires. Add tons or lbs to its sheet.",
                unit=machine.name,
            )
        raise Refusal(
            "weight_required",
            "{unit} has no weight. Add tons or lbs to its sheet, "
            "or give its dice with {first_dice:field} or {second_dice:field}.",
            unit=machine.name,
        )
    damage_dice = parse(dice) if dice else collision.get_collision_dice(pounds or 0)
    body_points = machine.section_points[machine.section_tree.body.index]
    return CollisionParty(
        machine.name,
        pounds or 0,
        machine.scale,
        is_moving,
        damage_dice,
        machine,
        body_points,
        split_scale(dice)[1],
    )


def _apply_impact(
    context: RuleContext, machine: Machine, section: SectionNode, impact: ImpactDamage, cause: Cause
) -> None:
    context.hit = True
    context.cause = cause
    impact.log_calculation(context)
    damage.apply_damage(context, machine, section, impact.damage, False)


def plan_collide(state: EncounterState, command: CollideCommand) -> Plan[RuleContext]:
    first = state.find_unit(command.first, Machine)
    if command.wall:
        return _plan_wall_collision(state, first, command)
    second = state.find_unit(command.target, Machine)
    if first is second:
        raise Refusal(
            "self_collision",
            "{unit} cannot collide with itself. Name another unit, or a wall ({wall:field}).",
            unit=first.name,
        )
    mph, moving_flags = _resolve_speeds(command, [first.speed, second.speed])
    first_party = _create_party(state, first, moving_flags[0], command.first_dice)
    second_party = _create_party(state, second, moving_flags[1], command.second_dice)

    def resolve_collision(affected_units: list[Machine], context: RuleContext) -> None:
        context.log_message(message_templates.COLLIDES, first, second, mph=f"{mph:,g}")
        context.begin_event_group()
        if command.angle in ("behind", "sideswipe") and command.closing is None:
            context.log_message(message_templates.ANY_ANGLE, None)
        dealt_impact, returned_impact = collision.roll_collision_impacts(
            context, first_party, second_party, mph
        )
        for target_unit, impact, source_unit in (
            (second, dealt_impact, first),
            (first, returned_impact, second),
        ):
            if target_unit in affected_units:
                _apply_impact(
                    context,
                    target_unit,
                    target_unit.section_tree.body,
                    impact,
                    Cause("collision", source_unit.name),
                )
        context.end_event_group()

    return create_collision_plan(resolve_collision, [first, second])


def plan_ram(state: EncounterState, command: RamCommand) -> Plan[RuleContext]:
    rammer, target = state.find_unit(command.attacker, Machine), state.find_unit(command.target, Machine)

    def plan_collision(mph: int, arc: str) -> Plan[RuleContext]:
        collide_command = CollideCommand(
            first=rammer.name,
            target=target.name,
            mph=[mph, target.speed],
            closing=command.closing,
            first_dice=command.first_dice,
            second_dice=command.second_dice,
            angle="behind" if arc == BEHIND and target.speed else "side",
        )
        return plan_collide(state, collide_command)

    get_speed = partial(movement.get_speed_for_steps, state, rammer)
    return approach.plan_ram(state, rammer, target, command.force, rammer.speed, get_speed, plan_collision)


def _plan_wall_collision(
    state: EncounterState, machine: Machine, command: CollideCommand
) -> Plan[RuleContext]:
    mph, _ = _resolve_speeds(command, [machine.speed, 0])
    party = _create_party(state, machine, True, command.second_dice or command.first_dice)

    def resolve_crash(context: RuleContext) -> None:
        context.log_message(message_templates.CRASHES, machine, mph=f"{mph:,g}")
        context.begin_event_group()
        _apply_impact(
            context,
            machine,
            machine.section_tree.body,
            collision.roll_wall_impact(context, party, mph),
            Cause("a crash"),
        )
        context.end_event_group()

    return Plan(resolve_crash, machine)


def plan_drop(state: EncounterState, command: DropCommand) -> Plan[RuleContext]:
    target = state.find_unit(command.target, Machine)
    section = target.find_section(command.at)

    def resolve_drop(context: RuleContext) -> None:
        context.log_message(
            message_templates.FALLS_ON,
            target,
            lbs=f"{command.lbs:,}",
            feet=f"{command.feet:,}",
            section=section.name,
        )
        context.begin_event_group()
        damage_roll = collision.roll_drop_damage(context, command.lbs)
        impact = collision.compute_drop_impact(
            damage_roll, command.feet, command.scale, target.get_section_scale(section)
        )
        _apply_impact(context, target, section, impact, Cause("a falling weight"))
        context.end_event_group()

    return Plan(resolve_drop, target)


def _log_calculated_impact(context: RuleContext, subject: str, impact: ImpactDamage, scale: str) -> None:
    context.log_message(
        message_templates.CALCULATED_DAMAGE,
        None,
        who=subject,
        damage=f"{impact.damage:,}",
        scale=scale.upper(),
    )
    context.begin_event_group()
    impact.log_calculation(context)
    context.end_event_group()


def calculate_collision(context: RuleContext, command: CalculateCollisionCommand) -> None:
    mph, moving_flags = _resolve_speeds(command, [0, 0])
    weights = (
        [tons * POUNDS_PER_TON for tons in command.tons]
        if command.tons
        else list(map(float, command.lbs or []))
    )
    provided_dice = [command.first_dice, command.second_dice]
    if command.wall:
        provided_dice[0] = command.second_dice or command.first_dice
    parties = []
    for index, ordinal in enumerate(("first", "second")):
        pounds = weights[index]
        weight = format_count(pounds / POUNDS_PER_TON, "ton") if command.tons else f"{pounds:,.0f} lb"
        dice = parse(provided_dice[index]) if provided_dice[index] else collision.get_collision_dice(pounds)
        scale = command.scale[index] if command.scale else "dap"
        _, dice_scale = split_scale(provided_dice[index])
        parties.append(
            CollisionParty(
                f"{ordinal} ({weight})", pounds, scale, moving_flags[index], dice, dice_scale=dice_scale
            )
        )
    first, second = parties
    if command.wall:
        _log_calculated_impact(
            context, f"The {first.name}", collision.roll_wall_impact(context, first, mph), first.scale
        )
        return
    dealt_impact, returned_impact = collision.roll_collision_impacts(context, first, second, mph)
    _log_calculated_impact(context, f"The {second.name}", dealt_impact, second.scale)
    _log_calculated_impact(context, f"The {first.name}", returned_impact, first.scale)
    if dealt_impact.ruling is rulings.RAMMING and not all(moving_flags):
        context.log_message(message_templates.RAMMER_CAP, None)


def calculate_drop(context: RuleContext, command: CalculateDropCommand) -> None:
    damage_roll = collision.roll_drop_damage(context, command.lbs)
    for scale, subject in (("dap", "An ordinary target"), ("ddp", "An armoured target")):
        _log_calculated_impact(
            context,
            subject,
            collision.compute_drop_impact(damage_roll, command.feet, command.scale, scale),
            scale,
        )
