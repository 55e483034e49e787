"""Renders a record sheet for each unit, with its current state and boxes for marking damage."""

from collections.abc import Sequence
from itertools import count
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from wreckoner.encounter import Encounter, Status
from wreckoner.encounter.views.unit_redaction import redact_effect_causes
from wreckoner.encounter.views.visibility import Viewer, get_unit_visibilities
from wreckoner.engine import event_formatting
from wreckoner.engine.record_sheet import RecordDetails, RecordEntry
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import Gauge, UnitStatus
from wreckoner.engine.unit import Unit
from wreckoner.errors import Refusal
from wreckoner.formats.diagram import diagram_svg
from wreckoner.formats.printing.templates import render_template
from wreckoner.validation.name_matching import resolve_name

# The printable area common to A4 and Letter, and the diagram's side length at `MAX_FONT_SIZE`.
PAGE_WIDTH_POINTS, PAGE_HEIGHT_POINTS, DIAGRAM_SIZE_POINTS = 527, 715, 230
MAX_FONT_SIZE, MIN_FONT_SIZE = 9.5, 3.0
ROW_BORDER_POINTS = 0.75  # a browser draws each border at least one pixel thick, whatever the type size
MAX_AMMO_BOX_COUNT = 20


class DamageTrack(NamedTuple):
    gauge: Gauge
    points_per_box: int
    boxes: list[str]  # the CSS class of each box: lost, part or kept


class Page(NamedTuple):
    unit: UnitStatus
    diagram: Markup
    tracks: list[DamageTrack]
    column_count: int
    font_size: float
    details: RecordDetails
    sections: dict[str, list[RecordEntry]]  # those of `details` that have entries, and the sheet's notes
    initiative_roll: str


def sheets_html(
    encounter: Encounter, names: Sequence[str] = (), side: str = "", view: str = "players"
) -> str:
    """Return one page for each unit in `names` and on `side`; with neither, for each unit of the party.

    Hidden units are omitted unless they are in `names`. With `view="gm"` they are included, and the
    default is every unit.
    """
    if view not in ("players", "gm"):
        raise Refusal(
            "unknown_view", "Record sheets have no view {view:quote}. Choose from: players, gm.", view=view
        )
    with encounter.read_transaction():
        status, state = encounter.status(), encounter.world()
    names = [resolve_name(name, status.units, "unit", reserved_names=state.departed_names) for name in names]
    selected = _select_units(status, names, side, is_gm=view == "gm")
    visible_names = {
        name
        for name, unit in get_unit_visibilities(status).items()
        if view == "gm"
        or (
            not unit.hidden
            and (unit.side == status.party or Viewer().is_observer(unit.observers, status.party))
        )
    }
    units = {unit.name: unit for unit in state.units}
    pages = [
        _build_page(state, units[name], redact_effect_causes(status.units[name], visible_names))
        for name in selected
    ]
    return render_template(
        "record.html", game=encounter.game, status=status, pages=pages, max_ammo_box_count=MAX_AMMO_BOX_COUNT
    )


def _select_units(status: Status, names: Sequence[str], side: str, is_gm: bool) -> list[str]:
    if not status.units:
        raise Refusal("no_units", "The encounter has no units to print. Add some first.")
    selected = list(names)
    if side:
        side = resolve_name(side, dict.fromkeys(unit.side for unit in status.units.values()), "side")
    elif not names:
        if is_gm:
            return list(status.units)
        side = status.party
    selected += [
        name for name, unit in status.units.items() if unit.side == side and (is_gm or not unit.hidden)
    ]
    if not selected:
        raise Refusal(
            "no_visible_units",
            "The side {side:quote} has no unit that the players can see. Choose the GM's view.",
            side=side,
        )
    return list(dict.fromkeys(selected))


def build_track(gauge: Gauge, max_box_count: int) -> DamageTrack:
    """Return at most `max_box_count` boxes of 1, 2 or 5 times a power of ten points, filled by damage."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if gauge.full <= step * max_box_count)
    points_lost = gauge.full - gauge.value
    boxes = [
        "lost" if points_lost >= min(start + step, gauge.full) else "part" if points_lost > start else "kept"
        for start in range(0, gauge.full, step)
    ]
    return DamageTrack(gauge, step, boxes)


def _build_page(state: EncounterState, unit: Unit, status: UnitStatus) -> Page:
    details = state.game.build_record_details(state, unit)
    sections = {title: entries for title, entries in details.sections.items() if entries}
    if unit.base_sheet.notes:
        sections["Notes"] = [RecordEntry(unit.base_sheet.notes)]
    dice, bonus = unit.get_initiative_roll(state.rulings)
    initiative_roll = dice.text + (event_formatting.format_signed(bonus) if bonus else "")
    gauges = [*status.list_visible_gauges(), *details.gauges]
    gauge_count = len(gauges)
    column_count, max_box_count = (
        (1, 120) if gauge_count <= 4 else (1, 40) if gauge_count <= 14 else (2 + gauge_count // 50, 10)
    )
    tracks = [build_track(gauge, max_box_count) for gauge in gauges]
    diagram = Markup(diagram_svg(status))
    page = Page(status, diagram, tracks, column_count, MAX_FONT_SIZE, details, sections, initiative_roll)
    while page.font_size > MIN_FONT_SIZE and _estimate_height(page) > PAGE_HEIGHT_POINTS:
        page = page._replace(font_size=page.font_size - 0.25)
    return page


def _estimate_height(page: Page) -> float:
    """Return an upper estimate of the page's height in points, following the em sizes in record.css."""
    unit, em = page.unit, page.font_size
    page_width = PAGE_WIDTH_POINTS / em

    def estimate_line_count(text: str, width_ems: float) -> int:
        return max(1, ceil(sum(0.58 if character < "\u2e80" else 1.1 for character in text) / width_ems))

    diagram_size = DIAGRAM_SIZE_POINTS / MAX_FONT_SIZE
    stats_width = page_width - diagram_size - 2
    stats_height = 7 + sum(
        0.6
        + 1.3
        * estimate_line_count(
            f"{stat.label} {stat.value} {event_formatting.format_modifiers(stat.terms)}", stats_width * 0.62
        )
        for stat in unit.figures
    )
    stats_height += sum(1.3 * estimate_line_count(forecast, stats_width) for forecast in unit.forecasts)
    label_width = 11 if page.column_count == 1 else page_width / page.column_count - 21
    track_heights = [
        0.5 + 1.3 * max(ceil(len(track.boxes) / 40), estimate_line_count(track.gauge.label, label_width))
        for track in page.tracks
    ]
    weapons_height = sum(
        0.6
        + 1.3
        * max(
            estimate_line_count(f"{name} {weapon.at}", page_width * 0.23),
            estimate_line_count(f"{weapon.damage}+0", page_width * 0.1),
            estimate_line_count(
                ", ".join([*weapon.traits, *page.details.weapons[name].traits, weapon.why_not]),
                page_width * 0.3,
            ),
            ceil(min(weapon.ammo or 0, MAX_AMMO_BOX_COUNT) / 10),
        )
        for name, weapon in unit.weapons.items()
    )
    effects_height = sum(
        0.6
        + 1.3
        * max(
            estimate_line_count(text, page_width * 0.24)
            for text in (effect.label, effect.changes, str(effect.cause), effect.ends)
        )
        for effect in unit.effects
    )
    sections_height = 2.6 + sum(
        0.6
        + 1.3
        * max(
            estimate_line_count(title, page_width * 0.17),
            estimate_line_count(
                "   ".join(f"{entry.label} {entry.value}" for entry in entries), page_width * 0.8
            ),
        )
        for title, entries in page.sections.items()
    )
    summaries = " ".join(f"{title}: {text}" for title, text in page.details.rule_summaries.items())
    footer_height = 1.1 * estimate_line_count(summaries, page_width / 0.78)
    headings_height = (
        footer_height
        + sections_height
        + 19
        + 2.6 * estimate_line_count(unit.name, (page_width - 14) / 2.4)
        + 1.3 * estimate_line_count(unit.side, page_width / 2)
    )
    rows_height = (
        max(diagram_size, stats_height)
        + sum(track_heights) / page.column_count
        + max(track_heights, default=0)
        + weapons_height
        + effects_height
    )
    row_count = (
        len(unit.weapons) + len(unit.effects) + len(page.sections) + len(track_heights) / page.column_count
    )
    return (headings_height + rows_height) * em + row_count * ROW_BORDER_POINTS
