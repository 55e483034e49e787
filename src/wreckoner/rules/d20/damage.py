"""Damage resolution, in rule order (D5 to D9, D17, D18)."""

from functools import lru_cache
from typing import Final

from wreckoner.engine import blast
from wreckoner.engine.checks import Choice
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Modifier
from wreckoner.engine.events import DamageTaken
from wreckoner.engine.state import EncounterState
from wreckoner.rules.d20 import fire, message_templates, occupants, odds_model, rulings, state_transitions
from wreckoner.rules.d20.stats import DamageSpec
from wreckoner.rules.d20.unit import PILOT, Mecha

DEFAULT_DAMAGE_SPEC: Final = DamageSpec()
RESISTANCE_LABELS: Final = ("ignored", "quartered", "halved")  # by unresisted quarters
WAIVE_CHOICE: Final = Choice("waive", "Waive the system damage", "no", ("no", "yes"), is_minor=True)


def get_effective_armor(target: Mecha, damage_spec: DamageSpec) -> int:
    armor = target.stats.armor - damage_spec.ap
    return armor if armor > 0 else 0


def get_unresisted_quarters(target: Mecha, damage_spec: DamageSpec) -> int:
    return 4 if target.is_person or damage_spec.type in target.vulnerable else damage_spec.quarters


def compute_penetrating_damage(target: Mecha, damage: int, damage_spec: DamageSpec) -> int:
    """Return `damage` after armour (D5) and then the resistance to its type (D6)."""
    remaining = damage - get_effective_armor(target, damage_spec)
    if remaining <= 0:
        return 0
    if damage_spec.quarters == 4:
        return remaining
    return remaining * get_unresisted_quarters(target, damage_spec) // 4


def get_max_transfer(state: EncounterState, mecha: Mecha) -> int:
    """Return the maximum damage that can be transferred from `mecha` to its pilot (D7)."""
    if (
        mecha.is_suit
        or mecha.is_person
        or mecha.stats.is_abandoned
        or state.get_ruling(rulings.TRANSFERENCE) == "off"
    ):
        return 0
    pilot = mecha.sheet.pilot
    if pilot.vitality is not None:
        return mecha.vitality if mecha.occupant_hp[PILOT] else 0
    return max(0, mecha.occupant_hp[PILOT] - pilot.con)


def apply_damage(
    context: RuleContext,
    target: Mecha,
    damage: int,
    damage_spec: DamageSpec = DEFAULT_DAMAGE_SPEC,
    critical: bool = False,
) -> int:
    """Apply `damage`, before armour, to `target`, resolve the resulting effects, and return the HP loss."""
    if target.is_person:
        return _damage_person(context, target, damage, damage_spec)
    hp_before = target.hp
    penetrating_damage = compute_penetrating_damage(target, damage, damage_spec)
    transferred = (
        _choose_transfer(context, target, penetrating_damage, damage_spec)
        if penetrating_damage and (context.accepts_choices or damage_spec.transfer)
        else 0
    )
    loss = penetrating_damage - transferred
    hp_after = target.hp = hp_before - loss
    if context.records_events:
        context.emit_event(
            DamageTaken(
                loss,
                hp_after,
                terms=_list_damage_modifiers(target, damage, damage_spec, transferred),
                unit=target.name,
            )
        )
    if transferred:
        _apply_transfer(context, target, transferred)
    if loss == 0:
        return 0
    if target.is_suit and not target.stats.is_abandoned:
        _damage_suit_wearer(context, target, loss)
    if (critical or 2 * loss > target.max_hp) and not target.is_destroyed():
        context.count_critical(target)
        if context.accepts_choices and context.resolve_choice(WAIVE_CHOICE, target) == "yes":
            context.log_message(message_templates.WAIVED, target)
        else:
            context.roll_on_table("system", target, loss)
    if damage_spec.can_ignite and not target.is_destroyed():
        fire.roll_ignition(context, target, loss)
    if hp_after <= 0:
        state_transitions.update_operational_state(context, target, hp_before, hp_after)
    return loss


def _damage_person(context: RuleContext, person: Mecha, damage: int, damage_spec: DamageSpec) -> int:
    """Apply `damage` minus armour to a person unit, skipping the other rules for machines (H1)."""
    hp_before, loss = person.hp, compute_penetrating_damage(person, damage, damage_spec)
    person.set_occupant_hp(PILOT, max(0, hp_before - loss))
    if context.records_events:
        terms = _list_damage_modifiers(person, damage, damage_spec, 0)
        context.emit_event(DamageTaken(loss, person.hp, terms=terms, unit=person.name))
        if hp_before > 0 and person.hp == 0:
            context.emit_state_change(person)
    return loss


def apply_blast_damage(
    context: RuleContext, victims: list[Mecha], damage: int, damage_spec: DamageSpec
) -> None:
    """Apply the splash fraction of `damage` to each of `victims`, halved on a Reflex save (A1, D37)."""

    def apply_to_victim(context: RuleContext, victim: Mecha, amount: int) -> int:
        return apply_damage(context, victim, amount, damage_spec)

    blast.apply_blast(context, victims, damage, _roll_blast_save, apply_to_victim)


def _roll_blast_save(context: RuleContext, victim: Mecha, amount: int) -> int:
    """Return `amount`, halved if the pilot of `victim` saves. A unit without a pilot has no save."""
    dc = rulings.get_save_dc(context.state)
    return (
        amount // 2
        if victim.has_pilot() and occupants.roll_reflex_save(context, victim, PILOT, dc)
        else amount
    )


def _choose_transfer(
    context: RuleContext, mecha: Mecha, penetrating_damage: int, damage_spec: DamageSpec
) -> int:
    maximum = min(penetrating_damage, get_max_transfer(context.state, mecha))
    if damage_spec.transfer is not None:
        return min(damage_spec.transfer, maximum)
    if maximum == 0:
        return 0
    answer = context.resolve_choice(_create_transfer_choice(maximum), mecha)
    return 0 if answer == "0" else int(answer)


@lru_cache(maxsize=256)
def _create_transfer_choice(maximum: int) -> Choice:
    return Choice(
        "transfer",
        "Damage that the pilot takes instead",
        "0",
        maximum=maximum,
        is_minor=True,
        is_pilot_choice=True,
    )


def _apply_transfer(context: RuleContext, mecha: Mecha, amount: int) -> None:
    pilot = mecha.sheet.pilot
    context.cite_ruling(rulings.TRANSFERENCE)
    if pilot.vitality is None:
        occupants.damage_occupant(context, mecha, PILOT, amount)
    else:
        mecha.vitality -= amount
        context.log_message(
            message_templates.VITALITY, mecha, person=pilot.name, amount=amount, left=mecha.vitality
        )


def _damage_suit_wearer(context: RuleContext, suit: Mecha, loss: int) -> None:
    """Apply `loss` to the wearer of `suit` (D8)."""
    if suit.occupant_hp[PILOT] > 0:
        if context.pool is not None:
            loss = odds_model.resolve_wearer_loss(context, suit, loss)
        occupants.damage_occupant(context, suit, PILOT, loss)
        if suit.occupant_hp[PILOT] == 0 and not suit.is_destroyed():
            context.log_message(message_templates.SALVAGE, suit)


def _list_damage_modifiers(
    target: Mecha, damage: int, damage_spec: DamageSpec, transferred: int
) -> list[Modifier]:
    armor, quarters = get_effective_armor(target, damage_spec), get_unresisted_quarters(target, damage_spec)
    modifiers = [
        ("damage", damage),
        (f"armour less AP {damage_spec.ap}" if damage_spec.ap else "armour", -armor),
    ]
    if quarters < 4:
        resisted = max(0, damage - armor) - compute_penetrating_damage(target, damage, damage_spec)
        modifiers.append((f"{damage_spec.type} {RESISTANCE_LABELS[quarters]}", -resisted))
    return [*modifiers, ("transferred", -transferred)] if transferred else modifiers
