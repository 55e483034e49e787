"""Record sheets and the GM screen, as self-contained HTML for printing."""

from wreckoner.formats.printing.gm_screen import screen_html
from wreckoner.formats.printing.record_sheet import sheets_html

__all__ = ["screen_html", "sheets_html"]
