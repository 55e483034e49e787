"""Repair (D30, D31)."""

import math
from typing import Final

from wreckoner.dice import Dice
from wreckoner.engine import actions, message_templates
from wreckoner.engine.actions import require_not_destroyed
from wreckoner.engine.checks import Check
from wreckoner.engine.clock import format_count
from wreckoner.engine.context import RuleContext
from wreckoner.engine.effects import Effect
from wreckoner.engine.events import PointsRestored, RepairBilled, RepairOutcome
from wreckoner.engine.game import Estimate, RepairCost, collect_effect_types
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import RepairJob
from wreckoner.errors import Refusal, format_name_list
from wreckoner.rules.d20 import effect_types, occupants, rulings, state_transitions
from wreckoner.rules.d20.categories import REPAIR_HOURS
from wreckoner.rules.d20.commands import MAX_ATTEMPTS, RepairCommand
from wreckoner.rules.d20.message_templates import REPAIR_INCOMPLETE
from wreckoner.rules.d20.unit import Mecha

REPAIR_DC: Final = 20
NO_TOOLS_PENALTY: Final = -4
REPAIRABLE_TYPE_IDS: Final = {
    type_id
    for type_id, effect_type in collect_effect_types(effect_types).items()
    if effect_type.end_condition == "repaired"
}
# For estimates: a technician of skill 10 makes DC 20 on 64% of 2d10.
ESTIMATED_SUCCESS_RATE: Final = 0.64


def get_attempt_hours(mecha: Mecha) -> int:
    return REPAIR_HOURS.get(mecha.size, 1)


def list_repairable_effects(mecha: Mecha) -> list[Effect]:
    return [effect for effect in mecha.effects if effect.kind in REPAIRABLE_TYPE_IDS]


def get_remaining_work(mecha: Mecha, command: RepairCommand) -> tuple[int, list[Effect]]:
    points = 0 if command.only == "criticals" or command.effect is not None else mecha.max_hp - mecha.hp
    systems = [
        effect
        for effect in list_repairable_effects(mecha)
        if command.only != "hp" and command.effect in (None, effect.id)
    ]
    return points, systems


def create_check(state: EncounterState, mecha: Mecha, command: RepairCommand) -> Check:
    """Return the repair check for `command`, or raise `Refusal` if the repair is not allowed."""
    modifiers = [("skill", command.skill), ("no tools", NO_TOOLS_PENALTY if command.no_tools else 0)]
    check = Check("Repair", rulings.get_check_dice(state), REPAIR_DC, modifiers)
    _require_repairable(mecha, command, check)
    return check


def compute_success_rate(check: Check) -> float:
    if check.required_roll <= check.dice.low:
        return 1.0
    outcomes = check.dice.get_outcomes()
    return math.fsum(probability for total, probability in outcomes if total >= check.required_roll)


def apply_successful_attempt(context: RuleContext, mecha: Mecha, command: RepairCommand) -> None:
    """Apply one successful repair attempt: restore HP if `command` has HP pending, else repair a system."""
    points, systems = get_remaining_work(mecha, command)
    if points:
        _restore_hit_points(context, mecha, points)
    else:
        context.remove_effect(mecha, systems[0], "repaired")


def repair_unit(context: RuleContext, command: RepairCommand) -> None:
    mecha = context.state.find_unit(command.target, Mecha)
    check = create_check(context.state, mecha, command)
    context.log_message(message_templates.REPAIRING, mecha)
    context.begin_event_group()
    actions.check_hazards(context, get_attempt_hours(mecha), command.force, mecha)
    hours = success_count = 0
    for _ in range(command.attempts or MAX_ATTEMPTS):
        if mecha.is_destroyed() or mecha.stats.is_sinking or not any(get_remaining_work(mecha, command)):
            break
        if context.roll_check(check, mecha):
            success_count += 1
            context.begin_event_group()
            apply_successful_attempt(context, mecha, command)
            context.end_event_group()
        hours += get_attempt_hours(mecha)
        actions.advance_repair_time(context, get_attempt_hours(mecha), command.force)
    outcome: RepairOutcome = "partial" if any(get_remaining_work(mecha, command)) else "success"
    context.emit_event(RepairBilled(hours, outcome=outcome if success_count else "failure", unit=mecha.name))
    if remaining_jobs := [job.label for job in list_repair_jobs(context.state, mecha) if job.possible]:
        context.log_message(REPAIR_INCOMPLETE, mecha, jobs=format_name_list(remaining_jobs))
    context.end_event_group()


def estimate_repair(state: EncounterState, command: RepairCommand) -> RepairCost:
    """Return the minimum, mean and maximum hours of `command`, without rolling."""
    context = RuleContext(state)
    mecha = state.find_unit(command.target, Mecha)
    check = create_check(state, mecha, command)
    hours = get_attempt_hours(mecha)
    actions.check_hazards(context, hours, command.force, mecha)
    points, systems = get_remaining_work(mecha, command)
    dice, max_attempts = rulings.REPAIR.get_dice(state), command.attempts or MAX_ATTEMPTS
    if check.required_roll > check.dice.high:
        total_hours = max_attempts * hours
        return RepairCost(Estimate(total_hours, total_hours, total_hours))
    min_attempts = min(max_attempts, math.ceil(points / dice.high) + len(systems))
    mean_attempts = _compute_mean_attempts(
        points, len(systems), dice, compute_success_rate(check), max_attempts
    )
    if check.required_roll <= check.dice.low:
        max_hours: int | None = hours * min(max_attempts, math.ceil(points / dice.low) + len(systems))
    else:
        max_hours = command.attempts and hours * command.attempts
    return RepairCost(Estimate(hours * min_attempts, hours * mean_attempts, max_hours))


def _compute_mean_attempts(
    points: int, system_count: int, dice: Dice, success_rate: float, max_attempts: int
) -> float:
    """Return the expected number of attempts to restore `points` with `dice` and repair the systems.

    It is the sum, over each success count k, of P(work remains after k successes) times the expected
    number of attempts made with exactly k successes so far.
    """
    import numpy as np  # not `lazy import`, which the compiled build runs eagerly

    roll_probabilities = np.zeros(dice.high + 1)
    for total, probability in dice.get_outcomes():
        roll_probabilities[total] = probability
    unfinished_probabilities = [1.0] * system_count
    restored_probabilities = np.ones(min(1, points))  # indexed by the points restored, below `points`
    while len(unfinished_probabilities) < max_attempts and restored_probabilities.any():
        unfinished_probabilities.append(float(restored_probabilities.sum()))
        restored_probabilities = np.convolve(restored_probabilities, roll_probabilities)[:points]
    mean_attempts, tail_probability = 0.0, 1.0  # the probability of over k successes in `max_attempts`
    for k, unfinished_probability in enumerate(unfinished_probabilities[:max_attempts]):
        tail_probability -= (
            math.comb(max_attempts, k) * success_rate**k * (1 - success_rate) ** (max_attempts - k)
        )
        mean_attempts += unfinished_probability * tail_probability / success_rate
    return mean_attempts


def _restore_hit_points(context: RuleContext, mecha: Mecha, maximum: int) -> None:
    points = min(maximum, rulings.REPAIR.roll(context, mecha))
    mecha.hp += points
    context.emit_event(PointsRestored(points, mecha.hp, unit=mecha.name))
    if 0 < mecha.hp <= points:
        context.emit_state_change(mecha)
        for effect in mecha.get_effects(effect_types.PRONE):
            context.remove_effect(mecha, effect, "no longer")
    state_transitions.reconcile_effects(context, mecha)


def require_facility(mecha: Mecha, facility: str | None) -> None:
    if facility == "toolkit":
        raise Refusal(
            "facility_inadequate",
            "A toolkit is not enough. Repair {unit} in a garage or a workshop.",
            unit=mecha.name,
        )


def _require_repairable(mecha: Mecha, command: RepairCommand, check: Check) -> None:
    occupants.require_machine(mecha, "repair")
    require_not_destroyed(mecha, "repaired")
    if mecha.stats.is_sinking:
        raise Refusal(
            "repair_sunken",
            "{unit} has sunk, and cannot be repaired under water. Use {raise:command} first.",
            unit=mecha.name,
        )
    require_facility(mecha, command.facility)
    if command.effect is not None:
        effect = actions.get_effect_by_id(mecha, command.effect)
        if effect.kind not in REPAIRABLE_TYPE_IDS:
            raise Refusal(
                "effect_not_repairable",
                "{effect:quote} is not a system to repair. Clear the effect instead.",
                effect=effect.label,
            )
    if mecha.stats.fire_count:
        raise Refusal(
            "repair_on_fire",
            "{unit} is on fire, and would burn during the repair. Extinguish it first.",
            unit=mecha.name,
        )
    if not any(get_remaining_work(mecha, command)):
        raise Refusal(
            "nothing_to_repair",
            "{unit} has no such damage to repair. Replace cargo with {refit:command}.",
            unit=mecha.name,
        )
    if command.attempts is None and check.required_roll > check.dice.high:
        raise Refusal(
            "repair_impossible",
            "At {bonus:+}, no roll reaches DC {dc}. Use a higher skill, or tools.",
            bonus=check.bonus,
            dc=REPAIR_DC,
        )


def estimate_repair_cost(mecha: Mecha) -> tuple[float, None]:
    """Return the expected hours for a full repair at skill 10, and None: d20 has no repair prices."""
    if mecha.is_person or mecha.is_destroyed():
        return 0.0, None
    successes = (mecha.max_hp - mecha.hp) / rulings.REPAIR.rolled_dice.mean() + len(
        list_repairable_effects(mecha)
    )
    return successes / ESTIMATED_SUCCESS_RATE * get_attempt_hours(mecha), None


def list_repair_jobs(state: EncounterState, mecha: Mecha) -> list[RepairJob]:
    if mecha.is_person:
        return []
    if mecha.is_destroyed():
        return [RepairJob("Destroyed", "past repair", possible=False)]
    attempt_text = f"{get_attempt_hours(mecha)} an attempt, at DC {REPAIR_DC}"
    jobs = []
    if points := mecha.max_hp - mecha.hp:
        hours_text = f"{attempt_text}, for {rulings.REPAIR.get_dice(state)}"
        jobs.append(RepairJob(format_count(points, "hit point"), hours_text, "", {"only": "hp"}))
    for effect in list_repairable_effects(mecha):
        jobs.append(RepairJob(effect.label, attempt_text, "", {"effect": effect.id}))
    for index, item in enumerate(mecha.sheet.cargo):
        if label := _describe_cargo_damage(mecha, index):
            jobs.append(RepairJob(label, "replace it in a refit", possible=False, replace=item.name))
    return jobs


def _describe_cargo_damage(mecha: Mecha, index: int) -> str:
    """Return the repair row label for cargo item `index`, or an empty string if it needs no replacement."""
    item, hp = mecha.sheet.cargo[index], mecha.cargo_hp[index]
    if mecha.has_effect(effect_types.CRAFT_LAUNCHED, item.name):
        return ""
    if hp == 0:
        return f"{item.name} wrecked"
    if craft_effects := mecha.get_effects(effect_types.CRAFT_DISABLED, item.name):
        return craft_effects[0].label
    return f"{item.name} damaged" if hp < item.hp else ""
