"""Prepares the initial state of simulated fights, and lists the simulator's assumptions."""

from msgspec.structs import replace

from wreckoner.analysis.simulation.options import TACTICS, FightOptions
from wreckoner.encounter import fog
from wreckoner.engine.clock import format_count
from wreckoner.engine.sides import BEHAVIORS, SidePolicy
from wreckoner.engine.sight import has_fog
from wreckoner.engine.state import EncounterState
from wreckoner.engine.turns import has_turn_order
from wreckoner.errors import Refusal, format_name_list
from wreckoner.validation.name_matching import resolve_name


def _has_placed_units(state: EncounterState) -> bool:
    return any(unit.position and not unit.is_incapacitated() for unit in state.units)


def _get_map_override(options: FightOptions) -> str:
    """Return the reason that `options` exclude the map, or an empty string."""
    if options.range is not None:
        return "a range is set"
    if options.tactic != "focus":
        return f"the tactic is {options.tactic}"
    return "that was requested" if options.ignore_map else ""


def prepare_state(state: EncounterState, options: FightOptions) -> list[str]:
    """Apply `options` to `state`, and return the assumptions.

    Afterwards either every side has an entry in `state.sides.policies` and is played by `auto`, or none has.
    """
    notes = []
    if has_map := _has_placed_units(state):
        if override := _get_map_override(options):
            notes.append(f"The map is ignored, because {override}.")
            has_map = False
    elif state.battle_map is not None:
        notes.append("The map is ignored, because no unit is on it.")
    if not has_map:
        state.battle_map = None
        for unit in state.units:
            unit.position = 0
    if hidden_names := [unit.name for unit in state.units if unit.hidden and not unit.is_incapacitated()]:
        notes.append(f"Not hidden in these fights: {format_name_list(hidden_names)}.")
    for unit in state.units:
        unit.hidden = False
    side_names = tuple(dict.fromkeys([*state.sides.names, *(unit.side for unit in state.units)]))
    state.sides = replace(state.sides, names=side_names, has_fought=True)
    state.sides = replace(state.sides, policies=_resolve_policies(state, options))
    fog.update_sightings(state, fog.create_markers(state))
    return [
        *(_describe_policies(state, options) if state.sides.policies else _describe_tactic(options)),
        *notes,
        "The turn order is as it stands."
        if has_turn_order(state)
        else "Initiative is rolled for each fight.",
        f"The last side standing wins. After {format_count(options.max_rounds, 'round')} it is unresolved.",
    ]


def _resolve_policies(state: EncounterState, options: FightOptions) -> dict[str, SidePolicy]:
    sides = state.sides
    if options.tactic != "focus":
        if options.behavior:
            raise Refusal(
                "conflicting_tactic",
                "A behaviour chooses its own targets, so it cannot have the tactic {name}. "
                "Give either {behavior:field} or {tactic:field}.",
                name=options.tactic,
            )
        return {}
    if state.battle_map is None and not options.behavior and not sides.policies:
        return {}
    policies = {side: replace(sides.get_policy(side), automatic=False) for side in sides.names}
    for input_text, behavior in options.behavior.items():
        side = resolve_name(input_text, sides.names, "side")
        policies[side] = replace(policies[side], behavior=behavior)
    return policies


def _decapitalize(text: str) -> str:
    return text[0].lower() + text[1:]


def _describe_distance(options: FightOptions) -> str:
    return "close enough for every weapon" if options.range is None else f"at range {options.range:,}"


def _describe_tactic(options: FightOptions) -> list[str]:
    return [
        f"Tactic {options.tactic}: {_decapitalize(TACTICS[options.tactic])}",
        f"Units stay {_describe_distance(options)}, with no cover, "
        "and use the weapons that should do the most damage.",
        "Nobody flees, repairs or fights a fire, and every choice takes its default.",
    ]


def _describe_policies(state: EncounterState, options: FightOptions) -> list[str]:
    sides_by_policy: dict[SidePolicy, list[str]] = {}
    for side in dict.fromkeys(unit.side for unit in state.units):
        sides_by_policy.setdefault(state.sides.policies[side], []).append(side)
    lines = []
    for policy, sides in sides_by_policy.items():
        behavior = policy.behavior
        line = f"Behaviour {behavior} for {format_name_list(sides)}: {_decapitalize(BEHAVIORS[behavior])}"
        if policy.withdraw_at and behavior == "skirmish":
            line += f" A unit withdraws at {policy.withdraw_at}% of its points."
        lines.append(line)
    if state.battle_map is None:
        return [*lines, f"Units stay {_describe_distance(options)}, with no cover."]
    lines.append(f"Units start where they stand on the map{', in fog' if has_fog(state) else ''}.")
    if names := [unit.name for unit in state.units if not unit.position and not unit.is_incapacitated()]:
        lines.append(f"Not on the map, and so in range of everyone: {format_name_list(names)}.")
    return lines
