"""The visible units, in turn order. Each unit has its own region, so only changed units are resent."""

import msgspec
from markupsafe import Markup
from nicegui import ui

from wreckoner.encounter.views import PlayerStatus, RedactedUnit
from wreckoner.encounter.views.unit_redaction import get_approximate_condition
from wreckoner.engine.status import UnitStatus
from wreckoner.formats.diagram import diagram_svg
from wreckoner.web.components.unit_card import get_out_of_fight_reason
from wreckoner.web.ui import HtmlRegion, render_template

SIDE_COLOR_COUNT = 6
MAX_CACHED_TILE_COUNT = 500
_tile_cache: dict[bytes, Markup] = {}  # shared by all pages, since most show the same tiles


def get_side_indexes(status: PlayerStatus, own_side: str) -> dict[str, int]:
    """Return each side's color index, independent of the turn order. `own_side` has the first index."""
    sides = {unit.side for unit in status.units.values()} | {marker.side for marker in status.last_seen}
    ordered_sides = sorted(sides, key=lambda side: (side != own_side, side))
    return {side: index % SIDE_COLOR_COUNT for index, side in enumerate(ordered_sides)}


def _format_condition(unit: UnitStatus | RedactedUnit) -> str:
    if unit.withdrawn:
        return "surrendered" if unit.surrendered else "withdrawn"
    if not isinstance(unit, UnitStatus):
        return unit.condition
    return get_approximate_condition(unit)[1] if unit.in_fight else get_out_of_fight_reason(unit)


def _render_tile(unit: UnitStatus | RedactedUnit, color_index: int, has_turn: bool) -> Markup:
    is_fully_visible = isinstance(unit, UnitStatus)
    return render_template(
        "pages/player/tile.html",
        unit=unit,
        is_fully_visible=is_fully_visible,
        condition=_format_condition(unit),
        diagram=Markup(diagram_svg(unit)),
        color_index=color_index,
        has_turn=has_turn,
    )


class Roster(ui.element):
    def __init__(self) -> None:
        super().__init__("section")
        self.classes("turn-order").props('aria-label="Turn order"')
        self._regions: list[HtmlRegion] = []

    def refresh_tiles(self, status: PlayerStatus, own_side: str) -> None:
        while len(self._regions) > len(status.units):
            self._regions.pop().delete()
        with self:
            self._regions += [HtmlRegion() for _ in range(len(status.units) - len(self._regions))]
        side_indexes = get_side_indexes(status, own_side)
        for region, unit in zip(self._regions, status.units.values(), strict=True):
            tile_arguments = unit, side_indexes[unit.side], unit.name in status.acting
            key = msgspec.json.encode(tile_arguments)
            if key not in _tile_cache:
                if len(_tile_cache) >= MAX_CACHED_TILE_COUNT:
                    _tile_cache.clear()
                _tile_cache[key] = _render_tile(*tile_arguments)
            region.set_html(_tile_cache[key])
