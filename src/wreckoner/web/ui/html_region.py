"""An element whose content is server-rendered HTML, which is much faster than many NiceGUI elements."""

import logging
from collections.abc import Callable
from functools import partial

import msgspec
from markupsafe import Markup, escape
from nicegui.element import Element
from nicegui.events import GenericEventArguments

from wreckoner.web.ui.events import UiEvent


def dispatch_event[E](
    event_type: type[E], handler: Callable[[E], object], message: GenericEventArguments
) -> object:
    """Call `handler` with `message` as an `event_type`. A malformed message is logged and ignored."""
    try:
        event = msgspec.convert(message.args, event_type, strict=False)
    except msgspec.ValidationError as error:
        logging.getLogger(__name__).warning("Ignored a malformed browser event: %s", error)
        return None
    return handler(event)


class HtmlRegion(Element, component="html_region.js"):
    """An update patches only changed nodes, which preserves focus, input, scrolling and open `<details>`.

    `on_event` receives each click on, or submission of, an element with `data-action`, and each change to any
    such input (`name`, `value`, `checked`). A click includes the nearest `data-part`, and every event
    includes the page's `data-version`. Other attributes:

    - `data-key`: the node's identity. A new key creates a new node, which empties an input.
    - `data-resets`: a form is reset to its initial values when it is submitted.
    - When a node is inserted, `data-focus` focuses it, `data-enter` focuses its first input,
      `data-reveal` scrolls it into view, and `data-scrolltop` scrolls its panel to the top.

    A `<dialog>` opens as a modal, and sends an event when it closes. A double click emits one event.
    """

    def __init__(self, html: Markup | str = "", on_event: Callable[[UiEvent], object] | None = None) -> None:
        super().__init__()
        self._props["html"] = str(escape(html))
        if on_event is not None:
            self.on("action", partial(dispatch_event, UiEvent, on_event))

    def set_html(self, html: Markup | str) -> None:
        """Replace the content. `html` is escaped unless it is `Markup`, as from `render_template`."""
        escaped_html = str(escape(html))
        if escaped_html != self._props["html"]:
            self._props["html"] = escaped_html
            self.update()
