"""Format events and effects as plain text for the GM. Renderers add colour and markup."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from string import Formatter

from wreckoner.engine import events as ev
from wreckoner.engine.clock import format_count, format_hours, format_round, format_round_phrase
from wreckoner.engine.effects import Effect, Modifier
from wreckoner.engine.game import Game
from wreckoner.engine.unit import OPERATIONAL

MAX_DISPLAYED_FACES = 12
_TONE_BY_VERDICT: dict[ev.Verdict | None, ev.Tone] = {
    ev.Verdict.CRITICAL_HIT: "critical",
    ev.Verdict.CONFIRMED: "critical",
    ev.Verdict.THREAT: "good",
    ev.Verdict.HIT: "good",
    ev.Verdict.SUCCESS: "good",
    ev.Verdict.MISS: "quiet",
}
_REPAIR_OUTCOME_FORMATS: dict[ev.RepairOutcome, tuple[str, ev.Tone]] = {
    "success": ("", "good"),
    "partial": (", and is not finished", "plain"),
    "failure": (", and fails", "bad"),
}


def format_signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−")


def format_value(value: int | str | bool) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def format_modifiers(modifiers: Sequence[Modifier]) -> str:
    return ", ".join(f"{label} {format_signed(value)}" for label, value in modifiers if value)


def format_stat_changes(game: Game, mods: Mapping[str, int]) -> str:
    return format_modifiers([(game.stat_labels.get(stat, stat), value) for stat, value in mods.items()])


def format_end_condition(game: Game, effect: Effect) -> str:
    """Return the text of the end condition of `effect`, which has no timer."""
    effect_type = game.effect_types.get(effect.kind)
    if effect_type is None:
        return "until cleared"
    return f"until {effect_type.end_condition}" if effect_type.end_condition else "for good"


class _TemplateFormatter(Formatter):
    """Adds the format spec `round`, for a value that is a round's number."""

    def __init__(self, round_seconds: int) -> None:
        self._round_seconds = round_seconds

    def format_field(self, value: object, format_spec: str) -> str:
        if format_spec == "round":
            return format_round_phrase(value, self._round_seconds) if isinstance(value, int) else str(value)
        return format(value, format_spec)


def render_template(game: Game, template: str, event: ev.MessageLogged) -> str:
    values = defaultdict(str, event.values, unit=event.unit, other=event.other)
    return _TemplateFormatter(game.round_seconds).vformat(template, (), values)


def format_event(game: Game, event: ev.Event) -> tuple[str, str, ev.Tone]:
    """Return the text of `event`, its detail (such as the modifiers), and its tone."""
    unit = event.unit
    match event:
        case ev.AttackDeclared():
            target_text = f"{event.target}'s {event.at}" if event.at else event.target
            return f"{unit} attacks {target_text} with {event.weapon}", "", "plain"
        case ev.DiceRolled():
            return _format_roll(event)
        case ev.ChoiceResolved():
            source_text = "by default" if event.default else "chosen"
            return (
                f"{event.label}: {event.value or 'nobody'}",
                source_text,
                "critical" if event.table else "plain",
            )
        case ev.DamageTaken():
            return _format_damage(event)
        case ev.PointsRestored():
            subject = f"{unit}'s {event.part}" if event.part else unit
            return f"{subject} regains {event.amount:,} (now {event.left:,})", "", "good"
        case ev.EffectApplied():
            effect = event.effect
            mods = f" ({format_stat_changes(game, effect.mods)})" if any(effect.mods.values()) else ""
            end_text = f"for {event.lasts}" if event.lasts else format_end_condition(game, effect)
            return f"{unit}: {effect.label}{mods}", end_text, "bad"
        case ev.EffectRemoved():
            return f"{unit}: {event.effect.label} ({event.why})", "", "good"
        case ev.StateChanged():
            is_operational = event.state == OPERATIONAL
            return (
                f"{unit} is {event.state}{' again' * is_operational}",
                "",
                "good" if is_operational else "critical",
            )
        case ev.FieldChanged():
            return f"{unit}{': ' * bool(unit)}{event.field} {event.before} → {event.after}", "", "plain"
        case ev.UnitJoined():
            return f"{unit} joins" + (f" on side {event.side}" if event.side != unit else ""), "", "plain"
        case ev.UnitRemoved():
            return f"{unit} leaves the encounter", "", "plain"
        case ev.InitiativeAssigned(individual=True):
            return (
                f"{unit} has initiative {event.initiative}, and is number {event.place} in the order",
                "",
                "plain",
            )
        case ev.InitiativeAssigned():
            return f"{event.place}. {unit} ({event.initiative})", "", "plain"
        case ev.UnitWithdrew():
            return f"{unit} {'surrenders' if event.surrendered else 'withdraws'}", "", "plain"
        case ev.UnitRejoined():
            return f"{unit} returns to the fight", "", "plain"
        case ev.TurnDelayed():
            return f"{unit} delays until after {event.other}", "", "plain"
        case ev.FightEnded():
            result_text = f"{event.winner} won the fight" if event.winner else "Nobody won the fight"
            return result_text, "", "critical"
        case ev.FightResumed():
            return "The fight resumes", "", "plain"
        case ev.OccupantEscaped():
            return f"{unit} gets out of {event.other}", "", "plain"
        case ev.OccupantBoarded():
            return f"{unit} boards {event.other}", "", "plain"
        case ev.CaughtInBlast():
            return f"{unit} is caught in the blast", "", "plain"
        case ev.UnitMoved(path=[start], is_interrupted=True):
            return f"{unit} is stopped at {start}", "", "plain"
        case ev.UnitMoved(path=[_]):
            return f"{unit} turns to face {event.facing}", "", "plain"
        case ev.UnitMoved():
            text = f"{unit} {'runs' if event.is_run else 'moves'} from {event.path[0]} to {event.path[-1]}"
            text += f", facing {event.facing}{', and is stopped there' * event.is_interrupted}"
            return text, f"cost {event.cost:,}" if event.cost else "", "plain"
        case ev.UnitPositioned(hex=""):
            return f"{unit} is taken off the map", "", "plain"
        case ev.UnitPositioned():
            return f"{unit} is placed at {event.hex}, facing {event.facing}", "", "plain"
        case ev.TurnBegan():
            return f"{format_round(event.round, game.round_seconds)}: {unit}'s turn", "", "plain"
        case ev.RoundEnded():
            return f"End of {format_round_phrase(event.round, game.round_seconds)}", "", "plain"
        case ev.ClockAdvanced():
            return f"Time passes: {event.time}", "", "plain"
        case ev.RepairBilled():
            cost = "" if event.credits is None else f" and costs {format_count(event.credits, 'credit')}"
            suffix, tone = _REPAIR_OUTCOME_FORMATS[event.outcome]
            return (
                f"The work takes {format_hours(event.hours) if event.hours else 'no time'}{cost}{suffix}",
                "",
                tone,
            )
        case ev.Blast():
            return f"The blast does {event.damage:,} to all within {event.radius_ft:,} ft", "", "critical"
    assert isinstance(event, ev.MessageLogged)
    # A stored event must stay readable after its template has been removed.
    fallback_text = " ".join(
        ["{unit}:", event.key.replace("-", " "), *(f"{key} {{{key}}}" for key in event.values)]
    )
    template = game.message_templates.get(event.key) or ev.MessageTemplate(event.key, fallback_text)
    return render_template(game, template.text, event), "", template.tone


def _format_roll(event: ev.DiceRolled) -> tuple[str, str, ev.Tone]:
    faces = [face for roll in event.rolls for face in roll.faces]
    faces_text = (
        f" [{' '.join(map(str, faces))}]"
        if len(faces) <= MAX_DISPLAYED_FACES and faces not in ([], [event.total])
        else ""
    )
    text = f"{event.label}: {event.dice}{faces_text} = {event.total:,}"
    text += f", needs {event.needs}" if event.needs else ""
    text += f" → {event.verdict}" if event.verdict else ""
    detail = f"{format_modifiers(event.terms)}, against {event.goal}" if format_modifiers(event.terms) else ""
    return text, detail, "critical" if event.table else _TONE_BY_VERDICT.get(event.verdict_id, "plain")


def _format_damage(event: ev.DamageTaken) -> tuple[str, str, ev.Tone]:
    subject = event.unit
    if event.part:
        subject = f"{event.part} in {subject}" if event.person else f"{subject}'s {event.part}"
    detail = (
        format_modifiers(event.terms)
        if len([modifier for modifier in event.terms if modifier[1]]) > 1
        else ""
    )
    if not event.amount:
        return f"{subject} takes no damage", detail, "quiet"
    remaining_text = f"{event.left:,}".replace("-", "−")
    return f"{subject} takes {event.amount:,} damage ({remaining_text} left)", detail, "bad"
