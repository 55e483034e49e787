"""The event that an `HtmlRegion` receives from the browser."""

from typing import Annotated

import msgspec

Index = Annotated[int, msgspec.Meta(ge=0)]


class UiEvent(msgspec.Struct, frozen=True, kw_only=True):
    """A click, an input change or a form submission. `HtmlRegion` validates it before any handler runs."""

    action: str
    version: int = -1  # the page's `data-version`; the default matches no version of an encounter
    is_keyboard: bool = False  # a key, not a pointer, activated the control

    # The input that changed, or the form that was submitted.
    name: str = ""
    value: str = ""
    checked: bool = False
    fields: dict[str, str] = {}

    # The control's `data-` attributes. An attribute that is not declared here is discarded.
    # Positions in a list, a form or the log:
    question: int = -1  # the version at which a question was shown
    by: int = 0
    revision: int = -1
    entry: str = ""
    index: Index = 0
    key: str = ""
    low: int = 0
    number: int = 0
    roll: Index = 0
    # Parts of a command:
    command: str = ""
    effect: str = ""
    options: str = "{}"  # JSON
    part: str = ""
    side: str = ""
    stat: str = ""
    unit: str = ""
    weapons: str = "[]"  # JSON
    # Stored objects, and what to do with them:
    add: bool = False
    format: str = ""
    id: str = ""
    origin: str = ""
    rules: str = ""
    seat: str = ""
    source: str = ""
    table: str = ""
