"""Validation of attack, hit, collide and ram commands, and their executable plans."""

from collections.abc import Callable
from functools import partial

from wreckoner.dice import Dice, parse
from wreckoner.engine import approach, blast, people
from wreckoner.engine.actions import (
    create_hit_plan,
    find_default_weapon,
    get_reach_blocker,
    log_overrides,
    require_force,
    roll_damage,
    select_weapons,
)
from wreckoner.engine.context import RuleContext
from wreckoner.engine.game import Plan, create_collision_plan, create_sequence_plan
from wreckoner.engine.state import EncounterState
from wreckoner.engine.targeting import AttackGeometry, resolve_attack_geometry
from wreckoner.errors import Refusal
from wreckoner.rules.d20 import (
    attack,
    categories,
    collision,
    damage,
    movement,
    occupants,
    odds_model,
    rulings,
)
from wreckoner.rules.d20.commands import AttackCommand, CollideCommand, HitCommand, RamCommand
from wreckoner.rules.d20.stats import DamageSpec, PreparedAttack, WeaponStats
from wreckoner.rules.d20.unit import Mecha


def plan_attack(state: EncounterState, command: AttackCommand) -> Plan[RuleContext]:
    attacker, target = state.find_unit(command.attacker, Mecha), state.find_unit(command.target, Mecha)
    geometry = resolve_attack_geometry(state, attacker, target, command.range, command.cover)
    get_range_blocker = partial(_get_range_blocker, state, attacker, geometry)
    names = command.weapon
    if geometry.is_mapped and not names:
        names = find_default_weapon(attacker, attacker.get_weapon_blocker, get_range_blocker)
    selected_indexes, overridden_blockers = select_weapons(
        attacker, target, names, attacker.get_weapon_blocker, command.force
    )
    for index in selected_indexes:
        overridden_blockers += require_force(get_range_blocker(index), command.force)
    weapons = [attacker.stats.weapons[index] for index in selected_indexes]
    radii = [weapon_stats.weapon.blast for weapon_stats in weapons]
    victims, victims_by_weapon = blast.resolve_volley_victims(state, target, radii, command.also)
    attacks: dict[tuple[WeaponStats, int, int], PreparedAttack] = {}

    def declare_attack(context: RuleContext) -> None:
        log_overrides(attacker, list(dict.fromkeys(overridden_blockers)), context)
        geometry.log_values(context)
        for weapon_stats in weapons:
            attacker.spend_action(weapon_stats.operator_index)

    def fire_weapon(weapon_stats: WeaponStats, weapon_victims: list[Mecha], context: RuleContext) -> None:
        # An earlier weapon can change the target's defence and, with a blast, the attacker's speed.
        is_melee = weapon_stats.is_melee
        key = (weapon_stats, target.get_defence(is_melee), attacker.speed)
        if key not in attacks:
            distance_ft, cover = geometry.get_distance(is_melee), geometry.get_cover(is_melee)
            attacks[key] = attack.prepare_attack(
                state, attacker, weapon_stats, target, distance_ft, cover, command.mod
            )
        attack.resolve_attack(context, attacker, attacks[key], target, weapon_victims)

    steps: list[Callable[[RuleContext], object]] = [declare_attack]
    steps += [partial(fire_weapon, weapons[index], victims_by_weapon[index]) for index in range(len(weapons))]
    return create_sequence_plan(steps, target, victims)


def _get_range_blocker(state: EncounterState, attacker: Mecha, geometry: AttackGeometry, index: int) -> str:
    """Return why the weapon at `index` cannot reach the target of `geometry`, or an empty string."""
    weapon_stats = attacker.stats.weapons[index]
    distance_ft = geometry.get_distance(weapon_stats.is_melee)
    if attack.can_reach(state, attacker, weapon_stats, distance_ft):
        return geometry.get_blocker(weapon_stats.is_melee)
    if weapon_stats.is_melee:
        return get_reach_blocker(
            attacker, weapon_stats.name, distance_ft, attacker.get_reach(state.rulings), "ft"
        )
    max_range = attack.MAX_RANGE_INCREMENTS * (weapon_stats.weapon.range or 0)
    return f"{attacker.name}'s {weapon_stats.name} reaches only {max_range:,} ft"


def plan_hit(state: EncounterState, command: HitCommand) -> Plan[RuleContext]:
    target = state.find_unit(command.target, Mecha)
    dice, damage_spec = parse(command.damage), DamageSpec(command.type, command.ap, command.transfer)
    occupant_index = target.get_occupant_index(command.who) if command.who else None
    if occupant_index is not None:
        people.require_aboard(target, occupant_index)
    if command.transfer:
        _require_transfer(state, target, dice, damage_spec, command.transfer)

    def apply_hit(context: RuleContext) -> None:
        if occupant_index is None:
            total = (
                roll_damage(context, dice)
                if context.pool is None
                else odds_model.roll_pooled_damage(context, target, dice, 0, 1, damage_spec, command.critical)
            )
            damage.apply_damage(context, target, total, damage_spec, command.critical)
        else:
            occupants.damage_occupant(context, target, occupant_index, roll_damage(context, dice))

    return create_hit_plan(target, command, apply_hit, command.type)


def _require_transfer(
    state: EncounterState, mecha: Mecha, dice: Dice, damage_spec: DamageSpec, requested: int
) -> None:
    """Refuse a `requested` transfer that exceeds the D7 limit or the maximum damage of `dice`."""
    pilot, max_transfer = mecha.sheet.pilot, damage.get_max_transfer(state, mecha)
    penetrating_damage = damage.compute_penetrating_damage(mecha, dice.high, damage_spec)
    if state.get_ruling(rulings.TRANSFERENCE) == "off":
        raise Refusal(
            "transference_off",
            "This encounter has {ruling}=off. Omit {transfer:field}.",
            ruling=rulings.TRANSFERENCE.id,
        )
    if mecha.is_person:
        raise Refusal("transfer_on_person", "{unit} is a person. Omit {transfer:field}.", unit=mecha.name)
    if mecha.is_suit:
        raise Refusal(
            "transfer_in_suit",
            "{unit} is a suit, whose wearer always takes the loss. Omit {transfer:field}.",
            unit=mecha.name,
        )
    if requested > max_transfer:
        limit_text = f"Constitution {pilot.con}" if pilot.vitality is None else "0 vitality"
        raise Refusal(
            "transfer_over_limit",
            "{pilot} cannot go below {limit}. Transfer {maximum:,} at most.",
            pilot=pilot.name,
            limit=limit_text,
            maximum=min(max_transfer, penetrating_damage),
        )
    if requested > penetrating_damage:
        raise Refusal(
            "transfer_over_damage",
            "No more than {maximum:,} damage penetrates {unit}. Transfer that at most.",
            maximum=penetrating_damage,
            unit=mecha.name,
        )


def plan_collide(state: EncounterState, command: CollideCommand) -> Plan[RuleContext]:
    parties = [state.find_unit(name, Mecha) for name in (command.first, command.target) if name]
    first, last = parties[0], parties[-1]
    if first is last and not command.wall:
        raise Refusal(
            "self_collision",
            "{unit} cannot collide with itself. Name another unit, or use {wall:field}.",
            unit=first.name,
        )
    speeds = (
        [categories.get_speed_category(mph) for mph in command.mph]
        if command.mph
        else [party.speed for party in parties]
    )
    return create_collision_plan(partial(collision.run_collision, parties, speeds, command.angle), parties)


def plan_ram(state: EncounterState, command: RamCommand) -> Plan[RuleContext]:
    rammer, target = state.find_unit(command.attacker, Mecha), state.find_unit(command.target, Mecha)

    def plan_collision(speed: int, arc: str) -> Plan[RuleContext]:
        parties, angle = [rammer, target], command.angle or collision.ANGLE_BY_ARC[arc]
        run = partial(collision.run_collision, parties, [speed, target.speed], angle)
        return create_collision_plan(run, parties)

    get_speed = partial(movement.get_speed_for_steps, state, rammer)
    return approach.plan_ram(state, rammer, target, command.force, rammer.speed, get_speed, plan_collision)
