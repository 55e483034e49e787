"""Servers and a browser. A test fails if its server prints a traceback or its page throws an error."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from support.fight_page import FightPage
from support.server_process import ServerProcess

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture
def start_server(tmp_path):
    """Start a server: `start_server("--demo", "--rules", "swn")`, or `start_server("-e", str(path))`."""
    servers = []

    def create_server(*args):
        servers.append(ServerProcess(tmp_path / "served", *args))
        return servers[-1]

    yield create_server
    for server in servers:
        server.stop()
    for server in servers:
        assert "Traceback" not in server.read_stderr(), server.read_stderr()


@pytest.fixture
def start_demo_without_map(start_server):
    """Start a server on a demo whose map has been removed: `start_demo_without_map("--rules", "d20")`."""

    def create_server(*args):
        server = start_server("--demo", *args)
        server.send_command("map-remove")
        return server

    return create_server


@pytest.fixture(scope="session")
def browser_path():
    executable_path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable_path is None:
        abort_test = pytest.fail if os.environ.get("WRECKONER_REQUIRE_BROWSER") else pytest.skip
        abort_test("No Chromium is on PATH, so the browser tests cannot run. Install chromium.")
    return executable_path


@pytest.fixture(scope="session")
def browser(browser_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_path)


@pytest.fixture
def open_page(browser):
    """Open a link in a new browser context: `open_page(link, width=360, height=740)`."""
    contexts, errors = [], []

    def create_page(link=None, width=1366, height=768, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        if link:
            page.goto(link)
            page.wait_for_function("() => window.did_handshake")
        return page

    yield create_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="session")
def check_accessibility():
    """Return a function that fails if axe-core finds a serious violation on a page, in either theme."""
    scanner = Axe()

    def scan_page(page):
        violations = []
        for _ in ("this theme", "the other"):
            page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
            theme = page.evaluate("document.documentElement.dataset.theme")
            violations += [
                f"{theme}: {rule['id']}: {node['html'][:200]}: {node['failureSummary']}"
                for rule in scanner.run(page).response["violations"]
                if rule["impact"] in ("serious", "critical")
                for node in rule["nodes"]
            ]
            page.locator("[data-theme-switch]").dispatch_event("click")
        assert not violations, "\n".join(violations)

    return scan_page


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("shared")) as server:
        yield server


@pytest.fixture
def open_fight_page(shared_server, open_page):
    """Open a seeded fight as the GM: `open_fight_page("swn")`. Options are passed to `FightPage`."""
    stderr_offset = len(shared_server.read_stderr())
    yield lambda game_id, **options: FightPage(shared_server, open_page, game_id, **options)
    assert "Traceback" not in (errors := shared_server.read_stderr()[stderr_offset:]), errors
