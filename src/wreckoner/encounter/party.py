"""Tracks the sides of an encounter and which side is the party (the players' side)."""

from collections.abc import Mapping

from msgspec.structs import replace

from wreckoner.encounter.commands import SetPartyCommand
from wreckoner.engine.context import RuleContext
from wreckoner.engine.events import FieldChanged
from wreckoner.engine.sides import Sides
from wreckoner.engine.state import EncounterState
from wreckoner.errors import Refusal
from wreckoner.validation.name_matching import normalize_name, resolve_name

DEFAULT_PARTY_NAME = "players"


def get_sides_by_unit_id(state: EncounterState) -> dict[str, str]:
    return {unit.id: unit.side for unit in state.units}


def update_sides(sides: Sides, before: Mapping[str, str], after: Mapping[str, str]) -> Sides:
    """Return `sides` after a command. `before` and `after` map each unit id to its side.

    A side whose last unit moves to another side is succeeded by that side. A party that the GM chose, or
    that is named Players, stays the party with no units, so that its enemies do not become the party.
    """
    occupied_sides = dict.fromkeys(after.values())
    successors = {
        side: after[id] for id, side in before.items() if side not in occupied_sides and id in after
    }
    names = dict.fromkeys([*(successors.get(side, side) for side in sides.names), *occupied_sides])
    ordered_sides = tuple(side for side in names if side in occupied_sides)
    party = successors.get(sides.party, sides.party)
    if not ordered_sides:
        return Sides()
    if not sides.is_party_chosen:
        default_party_sides = (
            side for side in (*ordered_sides, party) if normalize_name(side) == DEFAULT_PARTY_NAME
        )
        party = next(default_party_sides, party if party in occupied_sides else ordered_sides[0])
    # A side that is renamed keeps its policy. One that merges into another takes that side's.
    policies = {
        successors.get(side, side): policy
        for side, policy in sides.policies.items()
        if side in occupied_sides or (side in successors and successors[side] not in sides.names)
    }
    return replace(sides, names=ordered_sides, party=party, policies=policies)


def inherit_party(sides: Sides, origin: Sides, side: str) -> Sides:
    """Return `sides` with `side`, imported from `origin`, as the party, unless its party is explicit."""
    if sides.is_party_chosen or normalize_name(sides.party) == DEFAULT_PARTY_NAME:
        return sides
    return replace(sides, party=side, is_party_chosen=origin.is_party_chosen)


def set_party(context: RuleContext, command: SetPartyCommand) -> None:
    state = context.state
    if not state.units:
        raise Refusal("no_sides", "The encounter has no sides yet. Add units first.")
    side = resolve_name(command.side, state.sides.names, "side")
    context.emit_event(FieldChanged("party", state.party, side))
    state.sides = replace(state.sides, party=side, is_party_chosen=True)
