"""Subscribes NiceGUI pages to the sessions of encounters and campaigns."""

from collections.abc import Callable
from typing import Any

from nicegui import context

from wreckoner.service.file_session import FileSession
from wreckoner.web.ui.notification import Notification

# Players' pages show this too, so it names no path.
UNAVAILABLE_MESSAGE = (
    "This {noun}'s file has been deleted or cannot be read. The page will continue when the file is back."
)


def subscribe_to_changes(session: FileSession[Any, Any], callback: Callable[[], object]) -> None:
    """Call `callback` (sync or async) after each change to `session`, until the current page is deleted.

    While the page is disconnected, calls are suppressed. `callback` is called once on reconnection.
    """
    client, is_stale = context.client, False

    def on_change() -> None:
        nonlocal is_stale
        is_stale = not client.has_socket_connection
        if not is_stale and not session.is_closed:
            client.safe_invoke(callback)

    unsubscribe = session.subscribe(on_change)
    client.on_connect(lambda: on_change() if is_stale else None)
    client.on_delete(lambda: unsubscribe())


def subscribe_page(session: FileSession[Any, Any], refresh_page: Callable[[], object]) -> None:
    """Call `refresh_page` after each change to `session`, while its file is readable and not replaced.

    The page displays a notice while the file is unavailable, and reloads if another file replaces it.
    """
    client, file_id = context.client, session.id
    with client.content:
        notice = Notification().style("position: fixed; inset: 64px 16px auto; z-index: 50")

    def on_change() -> object:
        if session.id != file_id:
            # Ids are hexadecimal, so they need no escaping.
            client.run_javascript(f"location.replace(location.pathname.replace('{file_id}', '{session.id}'))")
            return None
        if session.storage_error:
            notice.show_error(UNAVAILABLE_MESSAGE.format(noun=session.file.file_format.noun))
            return None
        notice.clear_message()
        return refresh_page()

    subscribe_to_changes(session, on_change)
