"""Builds the details of a machine that only its printed record sheet shows."""

from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.event_formatting import format_signed
from wreckoner.engine.record_sheet import RecordDetails, RecordEntry, WeaponDetails, create_bonus_entries
from wreckoner.engine.state import EncounterState
from wreckoner.rules.ddp import attack, damage, rulings, senses
from wreckoner.rules.ddp.unit import Machine


def build_record_details(state: EncounterState, machine: Machine) -> RecordDetails:
    sheet, pilot, best_parry = machine.sheet, machine.sheet.pilot, machine.stats.best_parry
    saves = {"DX (falling)": pilot.dx, "ME (disorientation)": pilot.me}
    if sheet.feels_pain:
        saves["PE (pain)"] = pilot.pe
    sight_modifiers = senses.list_sight_modifiers(state, machine)
    save_bonus = sum_modifiers(machine.stats.list_modifiers(machine, "saves"))
    return RecordDetails(
        sections={
            "Combat": [
                RecordEntry("Critical on a natural", f"{machine.stats.critical_threshold}+"),
                RecordEntry(
                    "Best parry",
                    "cannot parry"
                    if best_parry is None
                    else format_signed(sum_modifiers(best_parry + sight_modifiers)),
                ),
            ],
            "Saves": create_bonus_entries({name: bonus + save_bonus for name, bonus in saves.items()}),
            "Forms": [
                RecordEntry(form, "", form not in machine.get_available_forms())
                for form in machine.get_part_names("form")
            ],
            "Attached": [
                RecordEntry(section.name, f"on {section.part_of}")
                for section in sheet.sections
                if section.part_of
            ],
            "External": [RecordEntry(section.name) for section in sheet.sections if section.external],
            "Drive": [RecordEntry(section.name) for section in sheet.sections if section.drive],
        },
        # The status shows scaled dice, and the bonus is added before the scaling.
        weapons={
            weapon_stats.name: WeaponDetails(
                0, [f"{format_signed(weapon_stats.bonus)} to the damage roll"] if weapon_stats.bonus else []
            )
            for weapon_stats in machine.stats.weapons
        },
        rule_summaries=_summarize_rules(state),
    )


def _summarize_rules(state: EncounterState) -> dict[str, str]:
    critical_text = (
        " A critical doubles the damage." if state.get_ruling(rulings.CRITICAL_DAMAGE) == "double" else ""
    )
    return {
        "Attack": f"1d20 + to hit must reach {attack.TO_HIT_GOAL}, "
        f"or {attack.CALLED_SHOT_GOAL} for a called shot.{critical_text}",
        "Defence": "Match the attack's total with 1d20 + parry (melee only, free) or dodge (one action).",
        "Saves": f"1d20 + bonus must reach {damage.SAVE_GOAL}, modified by the damage to the head.",
        "Scale": f"1 DDP is {state.get_ruling(rulings.RATIO)} DAP. People's hit points are DAP.",
    }
