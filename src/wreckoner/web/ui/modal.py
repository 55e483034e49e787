"""A modal dialog."""

from nicegui.element import Element

from wreckoner.web.ui.html_region import HtmlRegion
from wreckoner.web.ui.templates import render_template


class Modal(Element):
    """Opens when created, and is deleted when closed: `with Modal("Refit") as modal: Form(...)`."""

    def __init__(self, title: str, help: str = "") -> None:
        super().__init__("dialog")
        self.classes("sheet").props(f"aria-labelledby=title-{self.id}")
        self.on("close", self.close, args=[])
        with self:
            HtmlRegion(
                render_template("ui/modal.html", id=self.id, title=title, help=help), lambda _: self.close()
            )

    def close(self) -> None:
        if not self.is_deleted:
            self.delete()
