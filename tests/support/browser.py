"""Helper functions for browser tests."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from wreckoner.encounter import Encounter, demo

HTML_INJECTION_TEXT = "<img src=x onerror=alert(1)>"
DOUBLE_CLICK_MS = 520

expect.set_options(timeout=20_000)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def click_button(page, name):
    get_button(page, name).click()


def click_button_after_delay(page, name):
    """Click the button `name` after the double-click interval, so that the click is not filtered."""
    page.wait_for_timeout(DOUBLE_CLICK_MS)
    click_button(page, name)


def upload_files(page, **files):
    """Upload `files`. Each keyword is a file name with `_` in place of the dot."""
    payloads = [
        {"name": name.replace("_", "."), "mimeType": "application/octet-stream", "buffer": data}
        for name, data in files.items()
    ]
    page.locator("input[type=file]").set_input_files(payloads)


def download_file(page, name):
    """Click the button `name`, and return the downloaded file's name and content."""
    with page.expect_download() as download_info:
        click_button(page, name)
    return download_info.value.suggested_filename, Path(download_info.value.path()).read_bytes()


def get_notification(page):
    return page.locator(".toast, .dialog-notice").locator(".notice")


def wait_for_page(page, path):
    page.wait_for_url(f"**{path}")
    page.wait_for_function("() => window.did_handshake")


@contextmanager
def disconnect_socket(page):
    """Disconnect the page's socket for 4 seconds, and wait for the reconnection on exit."""
    page.evaluate("""() => {
        socket.io.reconnectionDelay(4000).randomizationFactor(0).engine.close();
        window.reconnected = new Promise((resolve) => socket.once("connect", resolve));
    }""")
    yield
    page.evaluate("window.reconnected")


def assert_no_injected_html(page):
    assert page.locator("img").count() == 0


def create_demo_encounter(game_id, path=None):
    encounter = Encounter.new(game_id, path, seed=1)
    demo.add_demo_units(encounter)
    return encounter
