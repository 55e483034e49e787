"""Converts an entry's events to redacted log lines. An event with no matching case is omitted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from wreckoner.encounter import log, summaries
from wreckoner.encounter.log import LogLine
from wreckoner.encounter.summaries import SummaryPart
from wreckoner.encounter.views.unit_redaction import redact_effect
from wreckoner.encounter.views.visibility import Visibility
from wreckoner.engine import event_formatting, message_templates
from wreckoner.engine import events as ev
from wreckoner.engine.game import Game

HIDDEN_UNIT_NAME = "something"
VISIBILITY_FIELDS = ("hidden", "revealed")
ATTACK_MESSAGES: dict[ev.Verdict | None, tuple[str, ev.Tone]] = {
    ev.Verdict.MISS: ("It misses", "quiet"),
    ev.Verdict.HIT: ("It is on target", "plain"),
    ev.Verdict.THREAT: ("It is on target", "plain"),
    ev.Verdict.CRITICAL_HIT: ("A critical hit", "critical"),
    ev.Verdict.CONFIRMED: ("A critical hit", "critical"),
}
DEFENCE_NAMES = {ev.RollCategory.PARRY: "a parry", ev.RollCategory.DODGE: "a dodge"}
GM_ONLY_MESSAGE_KEYS = (
    message_templates.AUTO_TURN.key,
    message_templates.FORCED.key,
    message_templates.UNUSED_CHOICE.key,
    message_templates.HOUSE_RULES.key,
    message_templates.MAP_SET.key,
    message_templates.MAP_EDITED.key,
    message_templates.MAP_REMOVED.key,
    message_templates.DEPLOYED.key,
    message_templates.MOVE_INTERRUPTED.key,
)


class RedactedLine(NamedTuple):
    line: LogLine
    summary_part: SummaryPart | None = None
    subject: str = ""  # the summary's subject, if this is the entry's first line
    starts_turn: bool = False


class _AttackScope:
    """The events nested under an attack, or under one victim of its blast."""

    def __init__(self, attacker: str, target: str, section: str, depth: int) -> None:
        self.attacker = attacker
        self.target = target
        self.section = section
        self.depth = depth
        self.has_hit = False


class EventRedactor:
    """Redacts the events of one entry for one viewer.

    `sight_changes` maps a unit name to True if the unit became visible in the entry, or False if it went out
    of sight.
    """

    def __init__(
        self, game: Game, visibilities: Mapping[str, Visibility], sight_changes: Mapping[str, bool]
    ) -> None:
        self.game = game
        self.visibilities = visibilities
        self.is_fully_visible = False  # whether every unit that takes part in the events is FULL
        self._sight_changes = sight_changes
        self._attack_scopes: list[_AttackScope] = []
        self._initiative_count = 0
        self._newly_visible_names: set[str] = set()

    @property
    def _attack(self) -> _AttackScope | None:
        return self._attack_scopes[-1] if self._attack_scopes else None

    def get_visibility(self, name: str) -> Visibility:
        """Return the visibility of the unit `name`. An empty name is FULL only if every unit is."""
        if not name:
            return Visibility.FULL if self.is_fully_visible else Visibility.PARTIAL
        return self.visibilities.get(name, Visibility.HIDDEN)

    def redact_events(self, events: Sequence[ev.Event]) -> list[RedactedLine]:
        self._newly_visible_names = {event.unit for event in events if _increases_visibility(event)}
        self.is_fully_visible = all(
            self.visibilities[name] == Visibility.FULL for name in self._find_participants(events)
        )
        lines: list[RedactedLine] = []
        ancestor_depths: list[int] = []  # of the shown events that the current event is nested under
        heading: RedactedLine | None = None  # shown only if an event nested under it is
        for event in events:
            self._update_attack_scopes(event)
            ancestor_depths = [depth for depth in ancestor_depths if depth < event.depth]
            heading = heading if ancestor_depths else None
            if (redacted := self._redact_event(event)) is None:
                continue
            redacted.line.depth = len(ancestor_depths)
            if _is_heading(event):
                heading = redacted
            elif lines and lines[-1] == redacted and not isinstance(event, ev.AttackDeclared | ev.DiceRolled):
                continue
            else:
                lines += [heading, redacted] if heading else [redacted]
                heading = None
            ancestor_depths.append(event.depth)
        return lines + self._format_sight_changes()

    def _find_participants(self, events: Sequence[ev.Event]) -> set[str]:
        """Return the unit names in `events`, except hidden units that are involved only by position."""
        bystanders = {
            event.unit
            for event in events
            if isinstance(event, ev.CaughtInBlast)
            or (isinstance(event, ev.MessageLogged) and event.key == message_templates.MOVE_INTERRUPTED.key)
        } - {event.unit for event in events if isinstance(event, ev.AttackDeclared)}
        return {
            name
            for event in events
            for name in ev.iterate_unit_names(event)
            if name in self.visibilities and (self.visibilities[name] or name not in bystanders)
        }

    def _format_sight_changes(self) -> list[RedactedLine]:
        texts = [
            f"{name} {'comes into view' if is_seen else 'goes out of sight'}"
            for name, is_seen in sorted(self._sight_changes.items())
            if name not in self._newly_visible_names
        ]
        return [_create_line(text, SummaryPart(text, is_essential=True)) for text in texts]

    def _update_attack_scopes(self, event: ev.Event) -> None:
        while self._attack and event.depth <= self._attack.depth:
            self._attack_scopes.pop()
        match event:
            case ev.AttackDeclared():
                self._attack_scopes.append(_AttackScope(event.unit, event.target, event.at, event.depth))
            case ev.CaughtInBlast() if self._attack:
                self._attack_scopes.append(_AttackScope(self._attack.attacker, event.unit, "", event.depth))
            case ev.DamageTaken() if self._attack:
                self._attack.has_hit = True

    def has_secret_opponent(self, unit_name: str) -> bool:
        """Return whether a roll by `unit_name` now depends on an attacker or target that is not FULL."""
        attack = self._attack
        if attack is None:
            return False
        if min(self.get_visibility(attack.attacker), self.get_visibility(attack.target)) == Visibility.FULL:
            return False
        return unit_name != attack.target or not attack.has_hit

    def _has_hidden_target(self) -> bool:
        return self._attack is not None and self.get_visibility(self._attack.target) == Visibility.HIDDEN

    def _format_unredacted(self, event: ev.Event) -> RedactedLine:
        return RedactedLine(
            log.build_log_line(self.game, event),
            summaries.summarize_event(self.game, event),
            summaries.get_subject(event),
            isinstance(event, ev.TurnBegan),
        )

    def _redact_event(self, event: ev.Event) -> RedactedLine | None:
        match event:
            case ev.AttackDeclared():
                return self._redact_attack(event)
            case ev.MessageLogged():
                return self._redact_message(event)
            case ev.DiceRolled():
                return self._redact_roll(event)
            case ev.FightEnded():
                return self._redact_fight_end(event)
            case ev.RoundEnded() | ev.ClockAdvanced():
                return self._format_unredacted(event)
            case ev.FightResumed():
                return None  # the unit that caused it may be hidden
        visibility = self.get_visibility(event.unit)
        return None if visibility == Visibility.HIDDEN else self._redact_unit_event(event, visibility)

    def _redact_unit_event(self, event: ev.Event, visibility: Visibility) -> RedactedLine | None:
        """Redact an event whose unit is not hidden."""
        unit, is_full = event.unit, visibility == Visibility.FULL
        match event:
            case ev.DamageTaken():
                return self._redact_damage(event)
            case ev.InitiativeAssigned():
                return self._redact_initiative(event, is_full)
            case (
                ev.StateChanged() | ev.TurnBegan() | ev.UnitRemoved() | ev.UnitWithdrew() | ev.UnitRejoined()
            ):
                return self._format_unredacted(event)
            case ev.TurnDelayed() | ev.OccupantEscaped() | ev.OccupantBoarded() if self.get_visibility(
                event.other
            ):
                return self._format_unredacted(event)
            case ev.TurnDelayed():
                return _create_line(f"{unit} delays")
            case ev.OccupantEscaped():
                return _create_line(f"{unit} comes into view")
            case ev.CaughtInBlast():
                redacted = self._format_unredacted(event)
                return redacted._replace(
                    summary_part=SummaryPart(unit=unit, damage=0, is_redacted=not is_full)
                )
            case ev.UnitMoved() | ev.UnitPositioned() if unit in self._sight_changes:
                return None  # one end of its path is out of sight
            case ev.UnitMoved() | ev.UnitPositioned() if is_full:
                return self._format_unredacted(event)
            case ev.UnitMoved():
                # It names no hex, so that turning fog on leaves no enemy's position in the log.
                return _create_line(
                    f"{unit} {'turns' if len(event.path) == 1 else 'runs' if event.is_run else 'moves'}"
                )
            case ev.UnitJoined():
                return _create_line(f"{unit} joins the fight", None if event.depth else SummaryPart(unit))
            case ev.FieldChanged() if event.field in VISIBILITY_FIELDS:
                return _format_reveal(event) if _increases_visibility(event) else None
            case ev.FieldChanged() if is_full and unit and unit not in self._newly_visible_names:
                return self._format_unredacted(event)
            case ev.ChoiceResolved() if is_full and event.table:
                return _create_line(f"{event.label}: {event.value}", tone="critical")
            case ev.RepairBilled() if is_full:
                return self._format_unredacted(event)
            case ev.PointsRestored() | ev.EffectApplied() | ev.EffectRemoved() | ev.Blast() if (
                is_full and unit
            ):
                return self._format_unredacted(event)
            case ev.PointsRestored():
                return _create_line(f"{unit} is patched up", tone="good")
            case ev.EffectApplied() if effect := redact_effect(self.game, event.effect):
                summary_part = summaries.summarize_event(self.game, event) and SummaryPart(effect.label, unit)
                return _create_line(f"{unit}: {effect.label}", summary_part, "bad", unit)
            case ev.EffectRemoved() if effect := redact_effect(self.game, event.effect):
                return _create_line(f"{unit}: {effect.label} ({event.why})", tone="good")
            case ev.Blast():
                return _create_line(
                    "The blast tears through everything near it", SummaryPart("a blast"), "critical"
                )
        return None

    def _redact_initiative(self, event: ev.InitiativeAssigned, is_full: bool) -> RedactedLine:
        """Return the line for `event` without `event.place`, which counts hidden units."""
        score_text = f" ({event.initiative})" if is_full else ""
        if event.individual:
            return _create_line(f"{event.unit} has a new position in the turn order{score_text}")
        self._initiative_count += 1
        return _create_line(f"{self._initiative_count}. {event.unit}{score_text}")

    def _redact_fight_end(self, event: ev.FightEnded) -> RedactedLine:
        if not event.winner or any(map(self.get_visibility, event.survivors)):
            return self._format_unredacted(event)
        text = "The fight is over"
        return _create_line(text, SummaryPart(text, is_essential=True), "critical")

    def _redact_attack(self, event: ev.AttackDeclared) -> RedactedLine | None:
        if self._has_hidden_target():
            return None
        if self.get_visibility(event.unit):
            return self._format_unredacted(event)
        summary_part = SummaryPart("then again", starts_attack=True, combatants=("", event.target))
        return _create_line(f"{event.target} comes under attack", summary_part, subject=event.target)

    def _redact_message(self, event: ev.MessageLogged) -> RedactedLine | None:
        template = self.game.message_templates.get(event.key)
        names = [name for name in (event.unit, event.other) if name] or [""]
        visibilities = [self.get_visibility(name) for name in names]
        if template is None or max(visibilities) == Visibility.HIDDEN or self._has_hidden_target():
            return None
        if event.key == message_templates.MAP_VALUES.key:
            return self._format_unredacted(event) if min(visibilities) else None
        if min(visibilities) == Visibility.FULL and self._can_show_full_message(event):
            return self._format_unredacted(event)
        if not template.public_text:
            return None
        unit, other = (
            name if self.get_visibility(name) else HIDDEN_UNIT_NAME for name in (event.unit, event.other)
        )
        event = replace(event, unit=unit, other=other)
        text = event_formatting.render_template(self.game, template.public_text, event)
        if visibilities[0] == Visibility.HIDDEN:
            text = text[0].upper() + text[1:]
        return _create_line(text, tone=template.tone, subject=summaries.get_subject(event))

    def _can_show_full_message(self, event: ev.MessageLogged) -> bool:
        if event.key in GM_ONLY_MESSAGE_KEYS:
            return False
        is_attacker_message = self._attack is not None and event.unit == self._attack.attacker
        return is_attacker_message or not self.has_secret_opponent(event.unit)

    def _redact_roll(self, event: ev.DiceRolled) -> RedactedLine | None:
        # Scores are shown with the order, and a tie-break would disclose that another unit had the same one.
        is_initiative = event.category in (ev.RollCategory.INITIATIVE, ev.RollCategory.TIE_BREAK)
        if is_initiative or self._has_hidden_target():
            return None
        if self.get_visibility(event.unit) == Visibility.FULL:
            is_secret = self.has_secret_opponent(event.unit)
            return self._format_unredacted(replace(event, needs="", terms=[]) if is_secret else event)
        attack, summary_part = self._attack, summaries.summarize_event(self.game, event)
        if attack is None or attack.has_hit:
            return None
        if event.unit == attack.attacker and event.verdict_id in ATTACK_MESSAGES:
            text, tone = ATTACK_MESSAGES[event.verdict_id]
            return _create_line(text, summary_part, tone)
        if event.unit == attack.target and event.category in DEFENCE_NAMES:
            outcome = "succeeds" if event.verdict_id is ev.Verdict.SUCCESS else "fails"
            return _create_line(
                f"{event.unit} tries {DEFENCE_NAMES[event.category]}, and {outcome}", summary_part
            )
        return None

    def _redact_damage(self, event: ev.DamageTaken) -> RedactedLine | None:
        if self.get_visibility(event.unit) == Visibility.FULL:
            return self._format_unredacted(event if self.is_fully_visible else replace(event, terms=[]))
        if event.person:
            return None
        is_called_shot = event.part and self._attack and event.part == self._attack.section
        recipient = f"{event.unit}'s {event.part}" if is_called_shot else event.unit
        summary_part = SummaryPart(unit=event.unit, damage=int(event.amount > 0), is_redacted=True)
        if not event.amount:
            return _create_line(f"{recipient} shrugs it off", summary_part, "quiet", event.unit)
        return _create_line(f"{recipient} is damaged", summary_part, "bad", event.unit)


def _create_line(
    text: str, summary_part: SummaryPart | None = None, tone: ev.Tone = "plain", subject: str = ""
) -> RedactedLine:
    return RedactedLine(LogLine(0, text, tone=tone), summary_part, subject)


def _is_heading(event: ev.Event) -> bool:
    if isinstance(event, ev.MessageLogged):
        return event.key in (message_templates.ROUND_SUMMARY.key, message_templates.INITIATIVE.key)
    return isinstance(event, ev.RoundEnded)


def _increases_visibility(event: ev.Event) -> bool:
    return (
        isinstance(event, ev.FieldChanged)
        and event.field in VISIBILITY_FIELDS
        and event.before != event.after == event_formatting.format_value(event.field == "revealed")
    )


def _format_reveal(event: ev.FieldChanged) -> RedactedLine:
    return _create_line(
        event.unit + (" comes into view" if event.field == "hidden" else "'s figures are revealed")
    )
