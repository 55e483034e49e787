"""Click-to-render latency with many units and log entries: `python benchmarks/web.py [GAME]...`.

UNITS and ENTRIES in the environment change its size. The targets are meant for the default size.
"""

import os
import shutil
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page, sync_playwright
from timing import report_comparison

from wreckoner import rules
from wreckoner.encounter import Encounter

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.server_process import ServerProcess

UNIT_COUNT, ENTRY_COUNT = int(os.environ.get("UNITS", 40)), int(os.environ.get("ENTRIES", 2_000))
CLICK_COUNT, MAX_MEMORY_MB = 15, 250
CLICK_INTERVAL_MS = 350

# The timer stops after the first frame that shows a change in the watched element.
TIME_CLICK_SCRIPT = """([control, watched]) => new Promise((done) => {
    const read = () => document.querySelector(watched).textContent;
    const before = read(), start = performance.now();
    new MutationObserver((_, observer) => {
        if (read() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    document.querySelector(control).click();
})"""
STEPS = {
    "attack": (".weapon-button:enabled", ".log"),
    "undo": ("[data-command=undo]", ".log"),
    "next turn": ("[data-command=next]", ".area-attacker h2"),
    "back": ("[data-command=undo]", ".log"),
    "pick a target": ("[data-hotkey=j]", ".area-target h2"),
}
BASELINE_STEPS = {"redrawn": (".redraws", ".q-card"), "touched": (".touches", ".q-card")}


def write_encounter(path: Path, game_id: str, unit_count: int, entry_count: int) -> None:
    """Write an encounter with two sides of one sample type each. Temporary units generate the log entries."""
    with Encounter.new(game_id, seed=1) as encounter:
        for demo_unit in (encounter.game.demo_units[0], encounter.game.demo_units[-1]):
            encounter.add(demo_unit.sample, side=demo_unit.side, count=unit_count // 2)
        while entry_count and encounter.get_entries(last=1)[0].number < entry_count:
            encounter.add(
                encounter.game.demo_units[0].sample, encounter.game.demo_units[-1].sample, side="Spare"
            )
            attacker, target = list(encounter.status().units)[-2:]
            encounter.attack(attacker, target)
            encounter.attack(target, attacker, force=True)
            for name in (attacker, target):
                encounter.do("remove", target=name)
        path.write_bytes(encounter.to_bytes())


def open_page(browser: Browser, link: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(link)
    page.wait_for_function("() => window.did_handshake")
    return page


def open_baseline_page(stack: ExitStack, browser: Browser) -> Page:
    with socket.create_server(("127.0.0.1", 0)) as probe_socket:
        port = probe_socket.getsockname()[1]
    script = Path(__file__).parent / "peers" / "cards.py"
    peer = stack.enter_context(
        subprocess.Popen([sys.executable, "-u", script, str(port)], stdout=subprocess.PIPE)
    )
    stack.callback(peer.terminate)
    peer.stdout.readline()
    browser.new_page().wait_for_timeout(1000)
    return open_page(browser, f"http://127.0.0.1:{port}")


def benchmark_game(game_id: str, browser: Browser, baseline_page: Page) -> list[bool]:
    with TemporaryDirectory() as name, ExitStack() as stack:
        pages, directory = {}, Path(name)
        for size, unit_count, entry_count in (("small", 4, 0), ("large", UNIT_COUNT, ENTRY_COUNT)):
            write_encounter(path := directory / f"{size}.wreck", game_id, unit_count, entry_count)
            server_process = stack.enter_context(ServerProcess(directory / size, "-e", str(path)))
            pages[size] = stack.enter_context(open_page(browser, server_process.link))
            pages[size].wait_for_selector(".weapon-odds b")
        times = defaultdict(list)
        for _ in range(CLICK_COUNT):  # interleaved, so that machine load affects all three equally
            for baseline_step, selectors in BASELINE_STEPS.items():
                baseline_page.wait_for_timeout(CLICK_INTERVAL_MS)
                times[baseline_step].append(baseline_page.evaluate(TIME_CLICK_SCRIPT, selectors))
            for step, selectors in STEPS.items():
                for size, page in pages.items():
                    page.wait_for_timeout(CLICK_INTERVAL_MS)
                    times[size, step].append(page.evaluate(TIME_CLICK_SCRIPT, selectors))
                    if page.locator(".prompt").count():
                        page.get_by_role("button", name="Let the app finish").click()
                        page.locator(".prompt").wait_for(state="detached")
        server = psutil.Process(server_process.process.pid)
        sizes = [process.memory_info().rss / 1e6 for process in (server, *server.children(recursive=True))]
    target_results = []
    for step in ("attack", "next turn", "pick a target"):
        name, median_seconds = (
            f"{game_id}, {step}, {UNIT_COUNT} units, {ENTRY_COUNT:,} entries",
            median(times["large", step]),
        )
        target_results.append(
            report_comparison(name, median_seconds, "40 bare cards redrawn", median(times["redrawn"]), 1)
        )
        report_comparison(name, median_seconds, "one figure on them", median(times["touched"]))
        target_results.append(
            report_comparison(name, median_seconds, "4 units", median(times["small", step]), 1 / 1.5)
        )
    target_results.append(sum(sizes) < MAX_MEMORY_MB)
    verdict = f"target {MAX_MEMORY_MB} MB: {'met' if target_results[-1] else 'MISSED'}"
    print(f"{game_id}, memory: server {sizes[0]:.0f} MB, {sum(sizes):.0f} MB with its odds worker, {verdict}")
    return target_results


def main() -> int:
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        baseline_page = open_baseline_page(stack, browser)
        target_results = [
            is_target_met
            for game_id in sys.argv[1:] or rules.list_game_ids()
            for is_target_met in benchmark_game(game_id, browser, baseline_page)
        ]
    return 0 if all(target_results) else 1


if __name__ == "__main__":
    sys.exit(main())
