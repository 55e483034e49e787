"""An index of who may see each journal entry, so that a player's log skips hidden entries unread.

The index only selects candidates: it lists at least every entry that redaction shows, and redaction
(`views.event_redaction`) still decides what is shown.
"""

from collections.abc import Iterator

import msgspec

from wreckoner.encounter.storage.records import JournalEntry, UnitVisibility
from wreckoner.engine import events as ev
from wreckoner.engine import message_templates
from wreckoner.engine.game import Game


class Audience(msgspec.Struct, frozen=True, array_like=True):
    """An index key: the viewers to whom a unit with `role` is visible, or all if `role` is None."""

    role: UnitVisibility | None = None
    requires_full_visibility: bool = False


def get_audiences(game: Game, entry: JournalEntry) -> list[Audience]:
    requires_full: dict[str, bool] = {}
    for name, is_private in _iterate_subjects(game, entry):
        requires_full[name] = is_private and requires_full.get(name, True)
    audiences = [
        Audience(entry.cast[name], is_full_required)
        for name, is_full_required in requires_full.items()
        if name in entry.cast
    ]
    # An event that names no unit is shown if it is public, or if every unit in the entry is fully visible.
    if "" in requires_full and not (requires_full[""] and audiences):
        audiences.append(Audience())
    return audiences


def _iterate_subjects(game: Game, entry: JournalEntry) -> Iterator[tuple[str, bool]]:
    """Yield the name of each unit that can make an event visible, and whether the event is private."""
    yield from ((name, False) for name, role in entry.cast.items() if role.previous_observers)
    attack_depth: int | None = None
    for event in entry.events:
        if attack_depth is not None and event.depth <= attack_depth:
            attack_depth = None
        match event:
            case ev.AttackDeclared():
                attack_depth = event.depth
                yield event.target, False
            case ev.DiceRolled() | ev.MessageLogged() if attack_depth is not None:
                pass  # shown only if the target, or a victim of the blast, is visible
            case ev.RoundEnded() | ev.FightResumed() | ev.FieldChanged(unit=""):
                pass
            case ev.MessageLogged() if event.key in (
                message_templates.ROUND_SUMMARY.key,
                message_templates.HOUSE_RULES.key,
            ):
                pass
            case ev.MessageLogged():
                template = game.message_templates.get(event.key)
                for name in [name for name in (event.unit, event.other) if name] or [""]:
                    yield name, not (template and template.public_text)
            case _:
                yield event.unit, _is_private(game, event)


def _is_private(game: Game, event: ev.Event) -> bool:
    """Return whether `event` is shown only to viewers who see its unit in full."""
    match event:
        case ev.FieldChanged():
            return event.field not in ("hidden", "revealed")
        case ev.EffectApplied() | ev.EffectRemoved():
            effect_type = game.effect_types.get(event.effect.kind)
            return effect_type is None or not effect_type.is_visible
        case ev.DamageTaken():
            return event.person
    return isinstance(event, ev.DiceRolled | ev.ChoiceResolved | ev.RepairBilled)
