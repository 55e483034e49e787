"""Tests that sockets stay connected in a throttled browser, and `--lan` serves another network namespace."""

import json
import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.browser import click_button, get_button

from wreckoner.web.access.sockets import PING_INTERVAL_SECONDS

CPU_THROTTLING_RATE = 6
# Longer than NiceGUI's default ping interval plus its default timeout of 2 seconds.
BLOCKED_MILLISECONDS = (PING_INTERVAL_SECONDS + 3) * 1000
# Runs in the namespace with a player's link, and prints what that link can reach.
PHONE_SCRIPT = """
import json, sys
from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=sys.argv[2]).new_page()
    page.goto(sys.argv[1])
    page.wait_for_function("() => window.did_handshake")
    page.get_by_role("button", name="End turn").click()
    page.get_by_role("heading", name="Wasp's turn").wait_for()
    transport = page.evaluate("socket.io.engine.transport.name")
    gm_status = page.evaluate("fetch('/api/seats').then((response) => response.status)")
    anonymous_status = page.evaluate("fetch('/api/status', {credentials: 'omit'}).then((r) => r.status)")
    print(json.dumps([transport, gm_status, anonymous_status]))
"""


def test_a_throttled_browser_keeps_its_socket_typing_and_cancel_during_a_simulation(start_server, open_page):
    server = start_server("--demo")
    page = open_page(server.get_link(f"/lab/{server.id}"))
    fight_count, seed = (
        page.get_by_label(name, exact=True).filter(visible=True) for name in ("Fights", "Seed")
    )
    fight_count.fill("10000000")
    page.evaluate("window.disconnectCount = 0; socket.on('disconnect', () => disconnectCount++); null")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": CPU_THROTTLING_RATE})
    click_button(page, "Fight it out")
    expect(get_button(page, "Cancel")).to_be_visible()
    page.evaluate("(ms) => { for (const end = Date.now() + ms; Date.now() < end; ); }", BLOCKED_MILLISECONDS)
    seed.press_sequentially("1234")
    get_button(page, "Cancel").dispatch_event("click")
    expect(get_button(page, "Fight it out")).to_be_visible(timeout=60_000)
    expect(seed).to_have_value("1234")
    assert page.evaluate("window.disconnectCount") == 0


def test_a_revoked_page_closes_without_reconnecting_and_explains_why(start_server, open_page):
    server = start_server("--demo")
    seat = server.create_seat("Halberd")
    phone = open_page(seat["link"], width=360, height=740)
    phone.evaluate("socket.io.reconnection(false); null")
    server.api.delete(f"/api/seats/{seat['id']}")
    expect(phone.locator("main p")).to_have_text("This link no longer works. Ask the GM for a new one.")


@pytest.fixture
def network_namespace():
    """Yield a new network namespace's name, and the host address on the veth pair that is its only route."""
    name, host_interface = f"wreckoner-{os.getpid()}", f"vethw{os.getpid()}"
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
        pytest.skip("`ip netns add` is not permitted here.")
    subnet = f"198.18.{os.getpid() % 256}"  # in the range that RFC 2544 reserves for tests
    try:
        for arguments in (
            f"link add {host_interface} type veth peer name phone netns {name}",
            f"address add {subnet}.1/30 dev {host_interface}",
            f"link set {host_interface} up",
            f"-n {name} address add {subnet}.2/30 dev phone",
            f"-n {name} link set phone up",
        ):
            if (process := subprocess.run(["ip", *arguments.split()], capture_output=True)).returncode:
                pytest.skip(f"`ip {arguments}` is not permitted here: {process.stderr.decode()}")
        yield name, f"{subnet}.1"
    finally:
        subprocess.run(["ip", "link", "delete", host_interface], capture_output=True)
        subprocess.run(["ip", "netns", "delete", name], check=True)


def test_lan_serves_a_phone_in_another_network_namespace(network_namespace, start_server, browser_path):
    name, host_address = network_namespace

    def run_phone(server):
        link = urlsplit(server.create_seat("Halberd")["link"])
        link = link._replace(netloc=f"{host_address}:{link.port}").geturl()
        command = ["ip", "netns", "exec", name, sys.executable, "-c", PHONE_SCRIPT, link, browser_path]
        environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
        return subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment)

    loopback_server = start_server("--demo")
    assert "ERR_CONNECTION_REFUSED" in run_phone(loopback_server).stderr
    loopback_server.stop()

    server = start_server("--demo", "--lan")
    process = run_phone(server)
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout) == ["websocket", 403, 401]
    assert server.get_status()["turn"] == "Wasp"
