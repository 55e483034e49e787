"""Latency from the GM's click to an update on eight phones, against the GM's screen alone.

It needs Chromium on PATH. A real phone draws with its own processor, so the first figure has one phone in a
browser and seven that only listen on their sockets, and waits for all eight. In the second, all eight
browsers share this computer with the server and the GM's.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from threading import Thread

from playwright.sync_api import Page, sync_playwright
from timing import report_comparison
from websockets.sync.client import connect

from wreckoner import Encounter
from wreckoner.web.pages.player import RECONNECT_TIMEOUT_SECONDS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.server_process import ServerProcess, fetch_client_id

PHONE_COUNT, ENEMY_COUNT, ENTRY_COUNT, HIT_COUNT = 8, 32, 2000, 15
# Records the time at which the log first contains the given text.
OBSERVE_LOG_SCRIPT = """words => { window.arrival = new Promise(arrive => {
    const observer = new MutationObserver(() => {
        if (!document.querySelector('.log').textContent.includes(words)) return;
        observer.disconnect();
        arrive(performance.timeOrigin + performance.now());
    });
    observer.observe(document.querySelector('.log'), {subtree: true, childList: true, characterData: true});
}); }"""
SUBMIT_HIT_SCRIPT = """() => {
    const now = performance.timeOrigin + performance.now();
    document.querySelector('form.damage-form').requestSubmit();
    return now;
}"""


class SocketPhoneClient(Thread):
    """A browserless player client that requests the player page and receives its socket messages."""

    def __init__(self, server: ServerProcess, seat: dict[str, str]) -> None:
        super().__init__(daemon=True)
        with server.create_client(seat["secret"]) as client:
            page = fetch_client_id(client, f"/play/{seat['id']}")
        query = f"EIO=4&transport=websocket&implicit_handshake=true&client_id={page}&tab_id=t&document_id=d"
        address = f"{server.url.replace('http', 'ws')}/_nicegui_ws/socket.io/?{query}&secret={seat['secret']}"
        self.socket = connect(address, proxy=None).__enter__()
        self.messages: list[tuple[float, str]] = []
        self.start()

    def run(self) -> None:
        for message in map(str, self.socket):
            self.messages.append((time.time() * 1000, message))
            if reply := {"0": "40", "2": "3"}.get(message[0]):  # Socket.IO's handshake and ping
                self.socket.send(reply)

    def wait_for_message(self, expected_text: str) -> float:
        while not (times := [timestamp for timestamp, message in self.messages if expected_text in message]):
            time.sleep(0.05)
        return times[0]


def write_long_encounter(path: Path) -> None:
    with Encounter.new("swn", seed=1) as encounter:
        encounter.add("Halberd", count=PHONE_COUNT, side="Players")
        encounter.add("Raider", count=ENEMY_COUNT, side="Raiders")
        for n in range(ENTRY_COUNT):
            encounter.hit(f"Raider {n % ENEMY_COUNT + 1}", 1)
        path.write_bytes(encounter.to_bytes())


def measure_hit_latency(
    server: ServerProcess, gm_page: Page, pages: list[Page], listeners: Sequence[SocketPhoneClient] = ()
) -> float:
    """Return the median seconds until every screen shows a hit on a player's unit."""
    times = []
    for n in range(HIT_COUNT):
        gm_page.get_by_title(f"Target Halberd {n % PHONE_COUNT + 1} ").click()
        gm_page.locator("form.damage-form [name=damage]").fill(str(20 + n))
        expected_text = f"is hit for {20 + n}:"
        for page in pages:
            page.evaluate(OBSERVE_LOG_SCRIPT, expected_text)
        gm_page.wait_for_timeout(600)
        start = gm_page.evaluate(SUBMIT_HIT_SCRIPT)
        gm_page.wait_for_timeout(400)  # polling sooner would take CPU time from the browsers
        render_times = [page.evaluate("window.arrival") for page in pages]
        times.append(
            max([*render_times, *(listener.wait_for_message(expected_text) for listener in listeners)])
            - start
        )
        server.send_command("undo")
        gm_page.wait_for_timeout(300)
    return median(times) / 1000


def main() -> bool:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        write_long_encounter(path := Path(directory, "long.wreck"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page(link: str, width: int, height: int) -> Page:
            page = browser.new_page(viewport={"width": width, "height": height})
            page.goto(link)
            page.wait_for_function("() => window.did_handshake")
            return page

        with ServerProcess(Path(directory), "-e", str(path)) as server:
            gm_page = open_page(server.link, 1366, 768)
            gm_latency = measure_hit_latency(server, gm_page, [gm_page])
            seats = [server.create_seat(f"Halberd {n + 1}") for n in range(PHONE_COUNT)]
            phones, listeners = (
                [open_page(seats[0]["link"], 360, 740)],
                [SocketPhoneClient(server, s) for s in seats[1:]],
            )
            delivery_latency = measure_hit_latency(server, gm_page, phones, listeners)
            for listener in listeners:
                listener.socket.close()
            phones += [open_page(seat["link"], 360, 740) for seat in seats[1:]]
            time.sleep(RECONNECT_TIMEOUT_SECONDS + 1)  # until the server has deleted the listeners' clients
            render_latency = measure_hit_latency(server, gm_page, phones)
    is_target_met = report_comparison(
        f"A hit reaches {PHONE_COUNT} phones, and one draws it",
        delivery_latency,
        "the GM alone",
        gm_latency,
        1 / 2,
    )
    report_comparison(
        f"A hit is drawn by {PHONE_COUNT} browsers on this computer",
        render_latency,
        "the GM alone",
        gm_latency,
    )
    return is_target_met


if __name__ == "__main__":
    sys.exit(not main())
