"""The stats that only the printed record sheet shows."""

from wreckoner.engine.checks import sum_modifiers
from wreckoner.engine.event_formatting import format_signed
from wreckoner.engine.record_sheet import RecordDetails, RecordEntry, WeaponDetails, create_bonus_entries
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import Gauge
from wreckoner.rules.d20 import attack, collision, damage, rulings, stats
from wreckoner.rules.d20.categories import SPEED_MODIFIER, SPEEDS
from wreckoner.rules.d20.sheet import Person
from wreckoner.rules.d20.unit import Mecha

# The status lists the hit points of every person and cargo item, including those without a track.
MAX_EXTRA_GAUGE_COUNT = 10


def build_record_details(state: EncounterState, mecha: Mecha) -> RecordDetails:
    sheet = mecha.sheet
    sections = {"Person" if mecha.is_person else "Pilot": _build_person_entries(mecha, sheet.pilot)}
    for role, people in (("Crew", sheet.crew), ("Passenger", sheet.passengers)):
        for title, entries in _group_people(mecha, role, people).items():
            sections[title] = entries
    frame = {
        "Length": f"{sheet.length_ft:,} ft" if sheet.length_ft else "",
        "Stall speed": sheet.stall_speed if sheet.stall_speed != SPEEDS[0] else "",
        "Crush depth": f"{mecha.crush_depth_ft:,} ft" if mecha.crush_depth_ft else "",
        "Cover for occupants": sheet.cover,
        "Vulnerable to": ", ".join(sheet.vulnerable),
        "Forms": ", ".join(form.name for form in sheet.get_forms()),
        "Disabled at": "0 HP",
        "Destroyed at": f"{format_signed(-mecha.max_hp)} HP",
    }
    if not mecha.is_person:
        sections["Frame"] = [RecordEntry(label, value) for label, value in frame.items() if value]
    sections["Defence by speed"] = [
        RecordEntry(speed, str(mecha.stats.defence + modifier))
        for speed, modifier in zip(SPEEDS, SPEED_MODIFIER, strict=True)
    ]
    gauges = [
        Gauge(person.name, hp, person.hp)
        for person, hp in zip(mecha.occupants[1:], mecha.occupant_hp[1:], strict=True)
    ]
    gauges += [
        Gauge(item.name, hp, item.hp)
        for item, hp in zip(sheet.cargo, mecha.cargo_hp, strict=True)
        if not item.bulk
    ]
    if mecha.hp <= 0 and not mecha.is_person:
        gauges.insert(0, Gauge("Until destroyed", max(0, mecha.max_hp + mecha.hp), mecha.max_hp))
    return RecordDetails(
        sections=sections,
        weapons={
            weapon_stats.name: WeaponDetails(weapon_stats.bonus) for weapon_stats in mecha.stats.weapons
        },
        rule_summaries=_summarize_rules(state, mecha),
        gauges=gauges[:MAX_EXTRA_GAUGE_COUNT],
    )


def _build_person_entries(mecha: Mecha, person: Person) -> list[RecordEntry]:
    bonuses = {
        "Attack": person.attack,
        "Reflex": person.reflex
        + sum_modifiers(mecha.stats.part_save_modifiers + mecha.get_modifiers("saves", person.name)),
        "Piloting": person.piloting,
        "Swim": person.swim,
        "Str": person.str_mod,
    }
    return [*create_bonus_entries(bonuses), RecordEntry("Con", str(person.con))]


def _group_people(mecha: Mecha, role: str, people: list[Person]) -> dict[str, list[RecordEntry]]:
    """Return one section for each group of `people` with equal stats."""
    groups: dict[str, list[Person]] = {}
    for person in people:
        groups.setdefault(repr(_build_person_entries(mecha, person)), []).append(person)
    return {
        f"{role}: {', '.join([person.name for person in group])}": _build_person_entries(mecha, group[0])
        for group in groups.values()
    }


def _summarize_rules(state: EncounterState, mecha: Mecha) -> dict[str, str]:
    die = rulings.get_check_dice(state).text
    penalties = ", ".join(
        [
            f"{speed} {format_signed(-modifier)}"
            for speed, modifier in zip(SPEEDS, SPEED_MODIFIER, strict=True)
            if modifier
        ]
    )
    resistances = [
        f"{damage_type} is {damage.RESISTANCE_LABELS[quarters]}"
        for damage_type, quarters in stats.QUARTERS_BY_DAMAGE_TYPE.items()
        if damage_type not in mecha.vulnerable and not mecha.is_person
    ]
    summaries = {
        "Attack": f"{die} + to hit must reach the target's defence; "
        f"{format_signed(attack.RANGE_INCREMENT_PENALTY)} for each range increment. "
        "A threat that hits on a second roll doubles the damage.",
        "Speed": f"On attacks and checks: {penalties}. To hit includes the current speed.",
        "Control": f"{die} + piloting must reach {collision.CONTROL_DC}.",
        "Damage": f"{'; '.join(['Armour comes off', *resistances])}.",
    }
    if mecha.is_person:
        del summaries["Control"]
    if max_transfer := damage.get_max_transfer(state, mecha):
        summaries["Transference"] = (
            f"The pilot may take up to {max_transfer:,} more points in place of the mecha."
        )
    return summaries
