"""The details of a unit that only its printed record sheet shows."""

from msgspec.structs import asdict

from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.event_formatting import format_signed, format_stat_changes
from wreckoner.engine.record_sheet import RecordDetails, RecordEntry, WeaponDetails, create_bonus_entries
from wreckoner.engine.state import EncounterState
from wreckoner.rules.swn import attack, damage, effect_types, rulings
from wreckoner.rules.swn.sheet import Equipment, System
from wreckoner.rules.swn.stats import WeaponStats
from wreckoner.rules.swn.status import build_status
from wreckoner.rules.swn.unit import Mech


def build_record_details(state: EncounterState, mech: Mech) -> RecordDetails:
    sheet, pilot, mech_status = mech.sheet, mech.sheet.pilot, build_status(state, mech)
    save_bonus = sum_modifiers(mech.list_stat_modifiers("saves"))
    bonuses = {
        "Attack": pilot.attack,
        "Str": pilot.str_mod,
        "Dex": pilot.dex_mod,
        "Con": pilot.con_mod,
        "Int": pilot.int_mod,
        "Wis": pilot.wis_mod,
    }
    return RecordDetails(
        sections={
            "Pilot": [*create_bonus_entries(bonuses), RecordEntry("Wears", pilot.wears)],
            "Saves": [
                *[RecordEntry(name.capitalize(), f"{goal}+") for name, goal in asdict(pilot.saves).items()],
                *create_bonus_entries({"Modifier": save_bonus} if save_bonus else {}),
            ],
            "Skills": create_bonus_entries(pilot.skills),
            "Frame": []
            if mech.is_person
            else [
                RecordEntry("Power", f"{mech_status.power:,}"),
                RecordEntry("Free mass", f"{mech_status.mass:,}"),
                RecordEntry("As cargo", f"{mech_status.cargo_tons} tons"),
            ],
            "Systems": [
                RecordEntry(
                    system.name,
                    _describe_system(state, system),
                    system not in mech.stats.systems,
                )
                for system in sheet.systems
            ],
            "Equipment": [
                RecordEntry(
                    item.name,
                    _describe_equipment(state, item),
                    mech.has_effect(effect_types.EQUIPMENT_DESTROYED, item.name),
                )
                for item in sheet.equipment
            ],
            "Cargo": [RecordEntry(item.name, "", item.name not in mech.stats.cargo) for item in sheet.cargo],
        },
        weapons={
            weapon_stats.name: _build_weapon_details(weapon_stats) for weapon_stats in mech.stats.weapons
        },
        rule_summaries=_summarize_rules(state, mech),
    )


def _describe_system(state: EncounterState, system: System) -> str:
    traits = [
        f"power {system.power:,}",
        f"mass {system.mass:,}" if system.mass else "",
        "sensor" if system.sensor else "",
        "ECM" if system.ecm else "",
        format_stat_changes(state.game, system.mods),
    ]
    return ", ".join(filter(None, traits))


def _describe_equipment(state: EncounterState, item: Equipment) -> str:
    traits = [
        f"encumbrance {item.encumbrance}",
        "armour" if item.armor else "",
        format_stat_changes(state.game, item.mods),
    ]
    return ", ".join(filter(None, traits))


def _build_weapon_details(weapon_stats: WeaponStats) -> WeaponDetails:
    cooling_goal = attack.COOLING_GOAL - weapon_stats.skill[1]
    traits = {
        f"critical {weapon_stats.critical_threshold}+": weapon_stats.critical_threshold < 20,
        f"cools on 2d6 + Int of {cooling_goal}+": weapon_stats.has_cooldown and weapon_stats.is_slow,
        "needs targeting": weapon_stats.weapon.needs_targeting,
    }
    return WeaponDetails(
        weapon_stats.damage_spec.bonus, [trait for trait, applies in traits.items() if applies]
    )


def _summarize_rules(state: EncounterState, mech: Mech) -> dict[str, str]:
    saves = ", ".join(
        [f"{save} against {damage_type}" for damage_type, save in damage.SAVE_BY_DAMAGE_TYPE.items()]
    )
    armor_rule = "Armour less AP comes off the damage; psitech ignores it."
    if state.get_ruling(rulings.ARMOR) == "by-class" and not mech.is_person:
        armor_rule += " It works only against small arms." if mech.is_suit else " Small arms do no damage."
    attack_rule = (
        f"1d20 + to hit + the target's AC must reach {attack.TO_HIT_GOAL}; "
        f"{format_signed(attack.LONG_RANGE_PENALTY)} beyond normal range. A natural 20 is critical."
    )
    if mech.is_person:
        return {"Attack": attack_rule, "Damage": f"{armor_rule} A person takes no critical hits."}
    return {
        "Attack": attack_rule,
        "Cooling": f"A mounted gun is ready {attack.COOLDOWN_ROUNDS} rounds after it fires, "
        "or a round later if it is slow and fails to cool.",
        "Damage": armor_rule,
        "Critical": f"If damage gets through, save on 1d20: {saves}.",
    }
