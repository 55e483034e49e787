"""Formats a campaign's status, ledger and log for a terminal."""

from collections.abc import Iterator, Sequence

from wreckoner.campaign.formatting import format_credits
from wreckoner.campaign.records import ServiceRecord
from wreckoner.campaign.reports import CampaignResult, CampaignStatus, JobStatus, LedgerRow
from wreckoner.cli import output
from wreckoner.cli.commands.status import format_unit
from wreckoner.cli.output import style_text
from wreckoner.engine.clock import format_count


def _format_service(service: ServiceRecord) -> str:
    return f"{format_count(service.fights, 'fight')}, {format_count(service.kills, 'kill')}"


def _format_job(job: JobStatus) -> str:
    return style_text(
        f"    #{job.number} {job.unit}: {job.label}: {job.text}", "bad" if job.waiting else "plain"
    )


def _format_roster(status: CampaignStatus, names: Sequence[str]) -> Iterator[str]:
    width = max(map(len, names))
    for name in names:
        entry, unit = status.roster[name], status.units.get(name) or status.enemies[name]
        availability = f"in {entry.fight}" if entry.fight else entry.availability
        tone = "good" if entry.availability == "ready" else "critical"
        details = [unit.summary, entry.pilot, _format_service(entry.service)]
        yield (
            f"  {style_text(name.ljust(width), bold=True)}  {style_text(availability.ljust(9), tone)}  "
            + style_text(" · ".join(filter(None, details)), "quiet")
        )
        if entry.damage:
            yield style_text(f"  {'':{width}}  {', '.join(entry.damage)}", "bad")


def _format_workshop(status: CampaignStatus) -> Iterator[str]:
    for technician in status.technicians:
        details = [
            f"skill {technician.skill}",
            f"{format_credits(technician.wage)} a day" * bool(technician.wage),
            f"owed {format_credits(technician.owed)}" * bool(technician.owed),
            "idle" * (not technician.job_numbers),
        ]
        yield f"  {style_text(technician.name)}  {style_text(' · '.join(filter(None, details)), 'quiet')}"
        yield from (_format_job(job) for job in status.jobs if job.technician == technician.name)


def format_status(status: CampaignStatus) -> Iterator[str]:
    funds_text = "" if status.credits is None else f" · {format_credits(status.credits)}"
    yield style_text(status.time_label + funds_text, bold=True) + style_text(
        f" · {status.name} · {status.rules}", "quiet"
    )
    if not status.units:
        yield "No units yet. Add some with `wreckoner campaign add`."
    sections = {
        "Party": _format_roster(status, list(status.units)) if status.units else (),
        "Enemies kept for a return": _format_roster(status, list(status.enemies)) if status.enemies else (),
        "Losses": (
            style_text(f"  {c.name}: {c.fate} ({_format_service(c.service)})") for c in status.casualties
        ),
        "Workshop" + (status.facility and f" ({status.facility})"): _format_workshop(status),
        "Stores": (style_text(f"  {count:,} × {name}") for name, count in status.stores.items()),
        "Prices": (style_text(f"  {name}: {price:,}") for name, price in status.prices.items()),
    }
    for title, line_iterator in sections.items():
        if lines := list(line_iterator):
            yield from ("", style_text(title, bold=True), *lines)


def format_unit_status(status: CampaignStatus, name: str) -> Iterator[str]:
    entry = status.roster[name]
    yield from format_unit(status.units.get(name) or status.enemies[name], has_turn=False)
    yield f"  Service: {_format_service(entry.service)}"
    if entry.pilot_service:
        yield style_text(f"  {entry.pilot}'s service: {_format_service(entry.pilot_service)}")
    yield from (_format_job(job) for job in status.jobs if job.unit == name)


def format_ledger(ledger: Sequence[LedgerRow]) -> Iterator[str]:
    if not ledger:
        yield "The ledger is empty."
    for row in ledger:
        yield style_text(
            f"{row.time_label:<15} {row.amount:>+12,} {row.balance:>12,}  {row.category:<9} {row.description}"
        )


def format_log(entries: Sequence[CampaignResult]) -> Iterator[str]:
    if not entries:
        yield "Nothing has happened yet."
    for entry in entries:
        yield style_text(f"#{entry.number} · {entry.time_label}", "quiet")
        yield from output.format_tree(entry.lines)
