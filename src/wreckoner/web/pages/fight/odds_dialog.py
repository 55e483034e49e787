"""The dialog with the detailed odds of one attack."""

from collections.abc import Awaitable
from math import ceil
from typing import NamedTuple

from markupsafe import Markup
from nicegui import ui

from wreckoner.analysis import Odds
from wreckoner.analysis.reports import format_percent
from wreckoner.web.ui import HtmlRegion, Modal, render_template

MAX_BIN_COUNT = 36


class HistogramBin(NamedTuple):
    label: str
    probability: float
    tail_probability: float


def format_whole_percent(probability: float) -> str:
    """Format `probability` as an integer percentage. Only exactly 0 and 1 are formatted as 0% and 100%."""
    return "<1%" if 0 < probability < 0.01 else ">99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def build_histogram(damage: dict[int, float]) -> list[HistogramBin]:
    """Group the `damage` distribution into equal bins. Zero is omitted, since it would dominate the scale."""
    positive_damage = {points: probability for points, probability in damage.items() if points > 0}
    if not positive_damage:
        return []
    bin_size = ceil((max(positive_damage) - min(positive_damage) + 1) / MAX_BIN_COUNT)
    return [
        HistogramBin(
            f"{low}" if bin_size == 1 else f"{low}–{low + bin_size - 1}",
            sum(
                probability
                for points, probability in positive_damage.items()
                if low <= points < low + bin_size
            ),
            min(1, sum(probability for points, probability in positive_damage.items() if low <= points)),
        )
        for low in range(min(positive_damage), max(positive_damage) + 1, bin_size)
    ]


def _render_odds(odds: Odds | str | None) -> Markup | str:
    if not isinstance(odds, Odds):
        return odds or "Working out the odds…"
    return render_template(
        "pages/fight/odds_dialog.html",
        odds=odds,
        bins=build_histogram(odds.damage),
        format_percent=format_percent,
    )


async def open_odds_dialog(
    title: str, initial_odds: Odds | str | None, refined_odds: Awaitable[Odds | str]
) -> None:
    """Open the dialog with `initial_odds`, and replace them when `refined_odds` resolves."""
    with ui.context.client.content, Modal(title):
        region = HtmlRegion(_render_odds(initial_odds))
    odds = await refined_odds
    if not region.is_deleted:
        region.set_html(_render_odds(odds))
