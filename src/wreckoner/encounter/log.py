"""Convert an entry's events to lines of plain text, which each front end styles."""

from collections.abc import Hashable, Sequence
from itertools import groupby

import msgspec
from msgspec.structs import replace

from wreckoner.engine import event_formatting, message_templates
from wreckoner.engine import events as ev
from wreckoner.engine.game import Game

MAX_DETAILED_ROUNDS = 3


class LogLine(msgspec.Struct):
    depth: int
    text: str
    detail: str = ""  # such as a roll's modifiers
    tone: ev.Tone = "plain"
    ruling: str = ""  # the ruling that decided it, as id=value


def build_log_line(game: Game, event: ev.Event, heading_unit: str = "") -> LogLine:
    """Return the `LogLine` for `event`. A roll's label includes its unit unless that is `heading_unit`."""
    if isinstance(event, ev.DiceRolled) and event.unit != heading_unit and event.unit not in event.label:
        event = replace(event, label=f"{event.label} ({event.unit})")
    return LogLine(event.depth, *event_formatting.format_event(game, event), event.ruling)


def build_log_lines(game: Game, events: Sequence[ev.Event]) -> list[LogLine]:
    lines: list[LogLine] = []
    heading_unit = ""
    for event in events:
        if event.depth == 0:
            heading_unit = event.unit
        lines.append(build_log_line(game, event, heading_unit))
    return lines


def build_tree_prefixes(lines: Sequence[LogLine]) -> list[str]:
    """Return the box-drawing prefix of each of `lines`."""
    prefixes: list[str] = []
    open_depths: set[int] = set()  # the depths that have a later line under the same parent
    for line in reversed(lines):
        indent = "".join("│  " if depth in open_depths else "   " for depth in range(1, line.depth))
        prefixes.append(indent + ("├─ " if line.depth in open_depths else "└─ ") if line.depth else "")
        open_depths = {depth for depth in open_depths if depth < line.depth} | {line.depth}
    return prefixes[::-1]


def format_line_suffix(line: LogLine) -> str:
    """Return `line.detail` and `line.ruling` formatted as a suffix for `line.text`."""
    return (f"  ({line.detail})" if line.detail else "") + (
        f"  [ruling {line.ruling}]" if line.ruling else ""
    )


def format_log_lines(lines: Sequence[LogLine]) -> str:
    return "\n".join(
        f"{prefix}{line.text}{format_line_suffix(line)}"
        for prefix, line in zip(build_tree_prefixes(lines), lines, strict=True)
    )


def condense_events(events: list[ev.Event]) -> list[ev.Event]:
    """Omit empty rounds from `events`, and aggregate each run of more than `MAX_DETAILED_ROUNDS` rounds."""
    blocks: list[list[ev.Event]] = []
    for event in events:
        if blocks and isinstance(blocks[-1][0], ev.RoundEnded) and event.depth > blocks[-1][0].depth:
            blocks[-1].append(event)
        else:
            blocks.append([event])
    nonempty_blocks = [block for block in blocks if len(block) > 1 or not isinstance(block[0], ev.RoundEnded)]
    condensed_events: list[ev.Event] = []
    for is_round_group, group in groupby(nonempty_blocks, lambda block: len(block) > 1):
        group_blocks = list(group)
        if is_round_group and len(group_blocks) > MAX_DETAILED_ROUNDS:
            condensed_events += _aggregate_rounds(group_blocks)
        else:
            condensed_events += [event for block in group_blocks for event in block]
    return condensed_events


def _aggregate_rounds(rounds: list[list[ev.Event]]) -> list[ev.Event]:
    first, last = rounds[0][0], rounds[-1][0]
    assert isinstance(first, ev.RoundEnded) and isinstance(last, ev.RoundEnded)
    # A repeated event appears once, with its latest values, at the position of its last occurrence.
    latest_events: dict[Hashable, ev.Event] = {}
    for event in (event for block in rounds for event in block[1:] if not isinstance(event, ev.DiceRolled)):
        previous_event = latest_events.pop(_get_aggregation_key(event), None)
        if isinstance(event, ev.DamageTaken) and isinstance(previous_event, ev.DamageTaken):
            event = replace(event, amount=event.amount + previous_event.amount, terms=[])
        elif isinstance(event, ev.FieldChanged) and isinstance(previous_event, ev.FieldChanged):
            event = replace(event, before=previous_event.before)
        latest_events[_get_aggregation_key(event)] = replace(event, depth=first.depth + 1)
    heading = ev.MessageLogged(
        message_templates.ROUND_SUMMARY.key,
        values={"first": first.round, "last": last.round},
        depth=first.depth,
    )
    return [heading, *latest_events.values()]


def _get_aggregation_key(event: ev.Event) -> Hashable:
    match event:
        case ev.DamageTaken():
            return ev.DamageTaken, event.unit, event.part
        case ev.FieldChanged():
            return ev.FieldChanged, event.unit, event.field
        case ev.MessageLogged():
            return ev.MessageLogged, event.unit, event.key, event.other
        case ev.EffectApplied() | ev.EffectRemoved():
            return type(event), event.unit, event.effect.id
    return type(event), event.unit, repr(event)
