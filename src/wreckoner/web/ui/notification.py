"""A region for error and success messages. Showing one leaves the page's inputs unchanged."""

from collections.abc import Iterator
from contextlib import contextmanager

from wreckoner.errors import Message, Refusal
from wreckoner.web.ui.html_region import HtmlRegion
from wreckoner.web.ui.labels import format_error
from wreckoner.web.ui.templates import render_template


class Notification(HtmlRegion):
    """`with notice.catch_refusals(): ...` clears the previous message, and shows any `Refusal` raised."""

    def __init__(self) -> None:
        super().__init__(on_event=lambda _: self.clear_message())
        self.classes("notices").props("role=alert")

    def show_error(self, reason: Message | Refusal | str) -> None:
        self.set_html(render_template("ui/notification.html", text=format_error(reason), tone="bad"))

    def show_message(self, text: str, tone: str = "good") -> None:
        self.set_html(render_template("ui/notification.html", text=text, tone=tone))

    def clear_message(self) -> None:
        self.set_html("")

    @contextmanager
    def catch_refusals(self) -> Iterator[None]:
        self.clear_message()
        try:
            yield
        except Refusal as refusal:
            self.show_error(refusal)
