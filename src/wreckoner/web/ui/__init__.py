"""Shared page code: the base class, layout, HTML regions, dialogs, notifications and file transfer."""

from wreckoner.web.ui.base_page import BasePage, open_page, register_encounter_page
from wreckoner.web.ui.events import UiEvent
from wreckoner.web.ui.file_transfer import Dropzone, Files, download_file
from wreckoner.web.ui.html_region import HtmlRegion
from wreckoner.web.ui.labels import format_error
from wreckoner.web.ui.layout import apply_theme, create_page_layout, register_gm_page
from wreckoner.web.ui.modal import Modal
from wreckoner.web.ui.notification import Notification
from wreckoner.web.ui.templates import read_asset, render_template

__all__ = [
    "BasePage",
    "Dropzone",
    "Files",
    "HtmlRegion",
    "Modal",
    "Notification",
    "UiEvent",
    "apply_theme",
    "create_page_layout",
    "download_file",
    "format_error",
    "open_page",
    "read_asset",
    "register_encounter_page",
    "register_gm_page",
    "render_template",
]
