"""`wreckoner status`."""

from collections.abc import Iterator

import click

from wreckoner.cli import context, output
from wreckoner.cli.output import style_text
from wreckoner.encounter import Status
from wreckoner.engine.clock import format_count
from wreckoner.engine.event_formatting import format_signed, format_value
from wreckoner.engine.status import Gauge, UnitStatus, WeaponStatus
from wreckoner.validation.name_matching import resolve_name

BAR_WIDTH = 20


@context.define_command("wreckoner status", "wreckoner status Vesper", name="status")
@click.argument("unit", required=False)
def show_status(ctx: click.Context, unit: str | None, as_json: bool) -> None:
    """Show the state of every unit, or of one. Each penalty has its cause and its duration."""
    encounter = context.open_encounter(ctx)
    status = encounter.status()
    if unit is not None:
        name = resolve_name(
            unit, status.units, "unit", reserved_names=encounter.world(unit_names=()).departed_names
        )
        status.units = {name: status.units[name]}
    output.print_output(as_json, status, lambda: format_status(status))


def format_status(status: Status) -> Iterator[str]:
    scene = "".join(f" · {name} {format_value(value)}" for name, value in status.scene.items() if value)
    turn = f" · {status.turn}'s turn" if status.turn and not status.is_over else ""
    clock = "" if status.clock in status.time_label else f" · {status.clock}"
    details = style_text(f"{clock} · {status.rules}{scene}", "quiet")
    yield style_text(f"{status.time_label}{turn}", bold=True) + details
    if not status.units:
        yield "No units yet. Add some with `wreckoner add`."
    for unit in status.units.values():
        yield ""
        yield from format_unit(unit, unit.name in status.acting and not status.is_over)
    if status.is_over:
        yield ""
        yield format_outcome(status)
    if status.question:
        yield ""
        yield "A command waits for `wreckoner answer VALUE` or `wreckoner cancel`:"
        yield from output.format_question(status.question)


def format_outcome(status: Status) -> str:
    text = f"The fight goes to {status.winner}." if status.winner else "Nobody wins."
    return style_text(text, "good", bold=True)


def format_unit(unit: UnitStatus, has_turn: bool) -> Iterator[str]:
    details = [unit.summary, f"side {unit.side}" * (unit.side != unit.name), "hidden" * unit.hidden]
    details += [
        f"initiative {unit.initiative}" * (unit.initiative is not None),
        f"{format_count(unit.actions_spent, 'action')} spent" * bool(unit.actions_spent),
        f"moved {unit.movement_spent}" * bool(unit.movement_spent),
    ]
    blocker = f"cannot act: {unit.why_not}" if unit.why_not else ""
    if unit.withdrawn:
        blocker = "surrendered" if unit.surrendered else "withdrawn"
    blocker_text = style_text(blocker and f"  {blocker}", "critical", bold=True)
    name = style_text(f"{'▶' if has_turn else ' '} {unit.name}", bold=True)
    yield name + style_text("  " + " · ".join(filter(None, details)), "quiet") + blocker_text
    width = max(len(gauge.label) for gauge in unit.gauges)
    yield from (_format_gauge(gauge, width) for gauge in unit.list_visible_gauges())
    yield "  " + style_text(" · ".join(f"{stat.label} {stat.value}" for stat in unit.figures))
    width = max(map(len, unit.weapons), default=0)
    yield from (_format_weapon(name.ljust(width), weapon) for name, weapon in unit.weapons.items())
    for effect in unit.effects:
        changes = f" ({effect.changes})" if effect.changes else ""
        cause_text = style_text(f"  from {effect.cause}; {effect.ends}", "quiet")
        id_text = style_text(f"#{effect.id}", "quiet")
        yield f"  {id_text} {style_text(effect.label + changes, 'bad')}{cause_text}"
    yield from (style_text(f"  → {forecast}", "critical") for forecast in unit.forecasts)


def _format_gauge(gauge: Gauge, width: int) -> str:
    fraction = max(0, gauge.value) / gauge.full if gauge.full else 0
    filled_width = min(BAR_WIDTH, max(round(fraction * BAR_WIDTH), fraction > 0))
    tone = "good" if fraction > 0.5 else "critical" if fraction > 0.25 else "bad"
    bar = style_text("█" * filled_width, tone) + style_text("░" * (BAR_WIDTH - filled_width), "quiet")
    return f"  {style_text(gauge.label.ljust(width))} {bar} {gauge.value:,}/{gauge.full:,}"


def _format_weapon(name: str, weapon: WeaponStatus) -> str:
    details = [*weapon.traits, *([] if weapon.ammo is None else [f"ammo {weapon.ammo}"])]
    line = (
        f"{'●' if weapon.usable else '○'} {name}  {weapon.damage:<7} {format_signed(weapon.to_hit):>3} to hit"
    )
    state = weapon.why_not or weapon.condition * (weapon.condition != "intact")
    return (
        f"  {style_text(line, 'plain' if weapon.usable else 'quiet')}"
        + style_text(f"  {', '.join(details)}".rstrip(), "quiet")
        + style_text(f"  {state}".rstrip(), "critical")
    )
