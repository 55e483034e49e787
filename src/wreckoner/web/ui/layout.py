"""The theme, top bar and route options that all pages share."""

from collections.abc import Iterator
from contextlib import contextmanager

from nicegui import ui

from wreckoner.formats import map_svg
from wreckoner.web.ui.html_region import HtmlRegion
from wreckoner.web.ui.templates import read_asset, render_template

SECTIONS = {
    "fight": "Fight",
    "map": "Map",
    "hangar": "Hangar",
    "lab": "Simulator",
    "house": "House rules",
    "seats": "Players",
    "share": "Share",
}
CAMPAIGN_SECTIONS = {"campaign": "Campaign", "campaign-rules": "House rules", "campaign-seats": "Players"}
BASE_STYLESHEETS = ("ui/theme.css", "ui/controls.css", "components/components.css", "components/hex_map.css")
RESPONSE_TIMEOUT_SECONDS = 30  # the maximum time to build a page
RECONNECT_TIMEOUT_SECONDS = 600  # how long a disconnected page keeps its unsubmitted input


def register_gm_page(path: str) -> ui.page:
    """Return a decorator that registers a function as the builder of the GM's page at `path`."""
    return ui.page(
        path, response_timeout=RESPONSE_TIMEOUT_SECONDS, reconnect_timeout=RECONNECT_TIMEOUT_SECONDS
    )


def apply_theme(title: str, *styles: str) -> None:
    """Set the page's theme and `title`. `styles` are paths of further CSS files under `web/`."""
    ui.page_title(f"{title} · Wreckoner" if title else "Wreckoner")
    css = "".join(read_asset(path) for path in (*BASE_STYLESHEETS, *styles)) + map_svg.THEME_CSS
    ui.add_head_html(f"<style>{css}</style><script>{read_asset('ui/theme.js')}</script>")


@contextmanager
def create_page_layout(
    section: str = "",
    id: str = "",
    name: str = "",
    *,
    styles: tuple[str, ...] = (),
    is_full_width: bool = False,
    has_home_link: bool = True,
    campaign_id: str = "",
) -> Iterator[ui.element]:
    """Render the top bar, and yield the container for the page's content.

    With the `id` of an encounter or a campaign, the bar links its sections, and marks `section` as current.
    `campaign_id` adds a link to an encounter's campaign. `is_full_width` removes the page's margins.
    Without `has_home_link` the logo is not a link, as on a player's phone.
    """
    sections = CAMPAIGN_SECTIONS if section in CAMPAIGN_SECTIONS else SECTIONS
    apply_theme(" · ".join(filter(None, (name, sections.get(section, section)))), *styles)
    links = sections if id else {}
    HtmlRegion(
        render_template(
            "ui/top_bar.html",
            section=section,
            id=id,
            name=name,
            links=links,
            campaign_id=campaign_id,
            has_home_link=has_home_link,
        )
    ).classes("top")
    with ui.element().classes("page-full" if is_full_width else "page") as page:
        yield page
