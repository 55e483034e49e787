"""Area attacks (A1): selects the units in a blast radius other than the target, and applies their damage."""

from collections.abc import Callable, Sequence
from typing import cast

from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import CaughtInBlast
from wreckoner.engine.rulings import get_blast_ruling
from wreckoner.engine.state import EncounterState
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.geometry.hexes import get_distance, get_slant_distance
from wreckoner.geometry.line_of_sight import has_line_of_sight
from wreckoner.validation.name_matching import normalize_name

NO_VICTIM_WORDS = ("none", "nobody")


def list_units_in_radius(
    state: EncounterState, center: int, source: Unit | None, radius: float, requires_sight: bool = True
) -> list[Unit]:
    """Return the units within `radius` of the hex `center` (M15), except `source`, the unit in that hex."""
    return [
        unit
        for unit in state.units
        if unit.position
        and unit is not source
        and not unit.withdrawn
        and is_within_radius(state, center, source, radius, unit, requires_sight)
    ]


def is_within_radius(
    state: EncounterState,
    center: int,
    source: Unit | None,
    radius: float,
    unit: Unit,
    requires_sight: bool = True,
) -> bool:
    """Return whether `list_units_in_radius` would include `unit`, which must be on the map."""
    battle_map, rules = state.require_map(), state.game.map_rules
    hex_radius, hex_count = battle_map.round_to_hexes(radius), get_distance(center, unit.position)
    if hex_count > hex_radius:
        return False
    height = rules.get_altitude(unit) - (0 if source is None else rules.get_altitude(source))
    if get_slant_distance(hex_count, height / battle_map.scale) > hex_radius:
        return False
    is_airborne = rules.is_airborne(unit) or (source is not None and rules.is_airborne(source))
    return not requires_sight or has_line_of_sight(battle_map.grid, center, unit.position, is_airborne)


def get_default_bystanders(
    state: EncounterState, source: Unit, radius: float, options: Sequence[str], requires_sight: bool = True
) -> str:
    """Return the default of a `bystanders` choice: the `options` that name a unit within `radius`."""
    if not source.position:
        return ""
    names = {
        unit.name for unit in list_units_in_radius(state, source.position, source, radius, requires_sight)
    }
    return ",".join(name for name in options if name in names)


def list_chain_victims(state: EncounterState, sources: Sequence[Unit]) -> list[Unit]:
    """Return the other units within range of an explosion of `sources` or of a resulting chain reaction."""
    units = list(sources)
    known_units = set(units)
    for unit in units:
        if unit.position and (radius := state.game.map_rules.get_explosion_radius(state, unit)):
            victims = list_units_in_radius(state, unit.position, unit, radius, requires_sight=False)
            units += [victim for victim in victims if victim not in known_units]
            known_units.update(victims)
    return units[len(sources) :]


def _is_empty_selection(state: EncounterState, names: Sequence[str]) -> bool:
    word = normalize_name(names[0]) if len(names) == 1 else ""
    return word in NO_VICTIM_WORDS and all(normalize_name(unit.name) != word for unit in state.units)


def resolve_victims[U: Unit](
    state: EncounterState, target: U, radius: int, requested_names: Sequence[str]
) -> list[U]:
    """Return the units other than `target` within the blast `radius`, given in the game's length unit.

    `radius` is 0 for a weapon without a blast. `requested_names` override the victims derived from the
    map (M15). Call this function once, when the attack is planned.
    """
    if not requested_names:
        if not radius or not target.position:
            return []
        return cast("list[U]", list_units_in_radius(state, target.position, target, radius))
    if _is_empty_selection(state, requested_names):
        return []
    if not radius:
        raise Refusal(
            "no_blast",
            "Only a weapon with a blast radius reaches other units. "
            "Name one with {weapon:field}, or leave out {also:field}.",
        )
    victims = dict.fromkeys(state.find_unit(name, type(target)) for name in requested_names)
    if target in victims:
        raise Refusal(
            "target_in_blast",
            "{target} is the target. Name only other units in {also:field}.",
            target=target.name,
        )
    if withdrawn_names := [victim.name for victim in victims if victim.withdrawn]:
        raise Refusal(
            "victim_withdrawn",
            "A blast cannot reach a withdrawn unit: {units:list}. Leave it out of {also:field}.",
            units=withdrawn_names,
        )
    return list(victims)


def resolve_volley_victims[U: Unit](
    state: EncounterState, target: U, radii: Sequence[int], requested_names: Sequence[str]
) -> tuple[list[U], list[list[U]]]:
    """Return the combined victims of all weapons in one attack, and the victims for each blast radius."""
    all_victims = resolve_victims(state, target, max(radii), requested_names)
    return all_victims, [
        resolve_victims(state, target, radius, requested_names) if radius else [] for radius in radii
    ]


def apply_blast[U: Unit](
    context: RuleContext,
    victims: Sequence[U],
    damage: int,
    roll_save: Callable[[RuleContext, U, int], int],
    apply_damage: Callable[[RuleContext, U, int], object],
) -> None:
    """Apply a fraction of `damage`, the attack's total before armour, to each unit in `victims`.

    `roll_save(context, victim, amount)` returns the damage remaining after the save. If the result is
    positive, `apply_damage(context, victim, amount)` applies it as a non-critical hit, subject to armour.
    """
    ruling = get_blast_ruling(context.state.game.id)
    share = max(0, damage) * int(context.state.get_ruling(ruling)) // 100
    hit, critical = context.hit, context.critical  # these describe the attack on the target
    for victim in victims:
        context.cite_ruling(ruling)
        context.emit_event(CaughtInBlast(unit=victim.name))
        context.begin_event_group()
        if amount := share and roll_save(context, victim, share):
            apply_damage(context, victim, amount)
        context.end_event_group()
    context.hit, context.critical = hit, critical
