"""Redact a unit's status for the players."""

from collections.abc import Container

import msgspec
from msgspec.structs import replace

from wreckoner.engine.effects import Cause, Effect
from wreckoner.engine.game import Game
from wreckoner.engine.status import Condition, EffectStatus, Part, Shape, UnitStatus
from wreckoner.engine.unit import OPERATIONAL

# For each band: its minimum fraction, the fraction that is reported for it, and its name.
CONDITION_BANDS = (
    (1, 1.0, "unscathed"),
    (0.5, 0.75, "damaged"),
    (0.25, 0.4, "badly damaged"),
    (0, 0.15, "crippled"),
)
# Unless they can be targeted, these parts are reported as intact: they would disclose internal damage.
INTERNAL_PART_TYPES = ("cockpit", "head", "equipment")
REDACTED_CAUSE = Cause("an attack")


class RedactedWeapon(msgspec.Struct):
    condition: Condition
    at: str = ""


class RedactedEffect(msgspec.Struct):
    kind: str
    label: str
    part: str = ""


class RedactedUnit(msgspec.Struct, kw_only=True):
    """A unit whose stats are secret. Each fraction is quantized to one of `CONDITION_BANDS`."""

    id: str
    name: str
    side: str
    shape: Shape
    state: str
    condition: str  # such as "badly damaged"
    left: float
    parts: list[Part]
    weapons: dict[str, RedactedWeapon]  # only those that are visibly out of action
    effects: list[RedactedEffect]
    hazards: dict[str, float]
    is_person: bool = False
    withdrawn: bool = False
    surrendered: bool = False
    in_fight: bool = True
    position: str | None = None
    facing: str | None = None


def _get_condition_band(fraction: float) -> tuple[float, str]:
    if fraction <= 0:
        return 0.0, CONDITION_BANDS[-1][2]
    return next(
        (band_fraction, name) for minimum, band_fraction, name in CONDITION_BANDS if fraction >= minimum
    )


def get_approximate_condition(unit: UnitStatus) -> tuple[float, str]:
    """Return the quantized fraction of `unit`'s main gauge, and the name of its condition."""
    main_gauge = unit.gauges[0]
    remaining_fraction, condition_name = _get_condition_band(
        main_gauge.value / main_gauge.full if main_gauge.full else 0
    )
    if remaining_fraction == 1 and any(part.aim and part.left < 1 for part in unit.parts):
        condition_name = CONDITION_BANDS[1][2]
    return remaining_fraction, condition_name if unit.state == OPERATIONAL else unit.state


def redact_effect(game: Game, effect: Effect | EffectStatus) -> RedactedEffect | None:
    """Return the externally visible form of `effect`, or None if it has none."""
    effect_type = game.effect_types.get(effect.kind)
    if effect_type is None or not effect_type.is_visible:
        return None
    if effect_type.part_type == "person":
        return RedactedEffect(
            effect_type.id, effect_type.label.format(part="someone aboard", amount="").capitalize()
        )
    return RedactedEffect(effect_type.id, effect.label, effect.part)


def redact_unit(game: Game, unit: UnitStatus) -> RedactedUnit:
    remaining_fraction, condition = get_approximate_condition(unit)
    effects = [redacted_effect for effect in unit.effects if (redacted_effect := redact_effect(game, effect))]
    affected_parts = {effect.part for effect in effects}
    parts = [_redact_part(part) for part in unit.parts if part.aim or part.kind != "equipment"]
    return RedactedUnit(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        shape=unit.shape,
        state=unit.state,
        condition=condition,
        left=remaining_fraction,
        parts=parts,
        weapons={
            name: RedactedWeapon(weapon.condition, weapon.at)
            for name, weapon in unit.weapons.items()
            if weapon.condition in ("disabled", "destroyed") and affected_parts & {name, weapon.at} - {""}
        },
        effects=effects,
        hazards={name: _get_condition_band(level)[0] for name, level in unit.hazards.items()},
        is_person=unit.is_person,
        withdrawn=unit.withdrawn,
        surrendered=unit.surrendered,
        in_fight=unit.in_fight,
        position=unit.position,
        facing=unit.facing,
    )


def _redact_part(part: Part) -> Part:
    if part.kind in INTERNAL_PART_TYPES and not part.aim:
        return Part(part.name, part.kind, 1.0, part_of=part.part_of)
    remaining_fraction = _get_condition_band(part.left)[0]
    lost_condition: Condition = "destroyed" if part.condition == "destroyed" else "disabled"
    condition: Condition = (
        "intact" if remaining_fraction == 1 else "damaged" if remaining_fraction else lost_condition
    )
    return Part(part.name, part.kind, remaining_fraction, condition, part.aim, part.part_of, part.severed)


def redact_effect_causes(unit: UnitStatus, visible_names: Container[str]) -> UnitStatus:
    """Return `unit` with `REDACTED_CAUSE` on each effect caused by a unit not in `visible_names`."""
    effects = [
        effect
        if not effect.cause.by or effect.cause.by in visible_names
        else replace(effect, cause=REDACTED_CAUSE)
        for effect in unit.effects
    ]
    return replace(unit, effects=effects)
