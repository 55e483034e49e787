"""Latency on a map, against a weapon click with no map: `python benchmarks/map.py [GAME]...`."""

import os
import random
import shutil
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright
from timing import report_comparison
from web import CLICK_INTERVAL_MS, ServerProcess, open_page, write_encounter

from wreckoner import rules
from wreckoner.encounter import Encounter
from wreckoner.engine.resources import load_demo_layout

UNIT_COUNT, AUTO_UNIT_COUNT, STORED_MOVE_COUNT = 40, 10, 80
SAMPLE_COUNT = int(os.environ.get("SAMPLES", 9))
SIZES = (60, 200)
MAX_BYTES_PER_MOVE = 2_000

# The timer starts at a real input event, and stops after the first frame that shows a change in `watched`.
START_TIMER_SCRIPT = """(watched) => {
    const read = () => document.querySelector(watched)?.outerHTML;
    const before = read();
    let start;
    const startTimer = () => (start ??= performance.now());
    for (const type of ["pointerup", "keydown"]) addEventListener(type, startTimer, true);
    window.elapsed = new Promise((done) => new MutationObserver((_, observer) => {
        if (!start || read() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true }));
}"""


def write_map_encounter(path: Path, game_id: str, size: int) -> None:
    """Write `UNIT_COUNT` units, scattered over the same 60 by 60 hexes of a random map of `size`."""
    write_encounter(path, game_id, UNIT_COUNT, 0)
    terrain = ["".join(random.Random(row).choices(".rtT#", (84, 5, 5, 3, 3), k=size)) for row in range(size)]
    hexes = [
        f"{column + 1},{row + 1}"
        for row in range(2, 58)
        for column in range(2, 58)
        if {terrain[row + offset][column] for offset in (-1, 0, 1)} == {"."}
    ]
    with Encounter.open(path) as encounter:
        encounter.do("map-load", map={"terrain": terrain})
        names = list(encounter.status().units)
        for name, hex_name in zip(names, random.Random(1).sample(hexes, len(names)), strict=True):
            encounter.do("place", target=name, hex=hex_name, facing="s")


def write_auto_encounter(path: Path, game_id: str) -> None:
    """Write an encounter on the demo map with `AUTO_UNIT_COUNT` units per side and all enemy turns next."""
    write_encounter(path, game_id, 2 * AUTO_UNIT_COUNT, 0)
    with Encounter.open(path) as encounter:
        encounter.do("map-load", map=load_demo_layout(encounter.game).map)
        status = encounter.status()
        for side, edge in zip(status.behaviors, ("west", "east"), strict=True):
            encounter.do("deploy", side=side, edge=edge)
        scores = {
            name: str(index + 100 * (unit.side != status.party))
            for index, (name, unit) in enumerate(status.units.items())
        }
        encounter.do("initiative", scores=scores)
        # The party waits while the enemies close, until at least half of them have a shot.
        while (
            2 * sum(bool(turn.target) for turn in encounter.preview_auto(enemies=True).turns)
            < AUTO_UNIT_COUNT
        ):
            encounter.do("auto", enemies=True, behavior="advance")
            while (status := encounter.status()).units[status.turn].side == status.party:
                encounter.do("next")


def measure_bytes_per_move(path: Path) -> float:
    with Encounter.open(path) as encounter:
        initial_size = len(encounter.to_bytes())
        for _ in range(STORED_MOVE_COUNT):
            name = encounter.status().turn
            moves = encounter.list_moves(name).hexes
            encounter.do("move", target=name, to=[max(moves, key=moves.get)])
            encounter.do("next")
        return (len(encounter.to_bytes()) - initial_size) / STORED_MOVE_COUNT


def wait_until_idle(page: Page) -> None:
    """Wait for the weapons' odds, so that their computation does not overlap a measurement."""
    page.wait_for_timeout(CLICK_INTERVAL_MS)
    page.wait_for_function("() => !document.querySelector('.weapon-button:enabled .weapon-odds:empty')")


def time_input(page: Page, watched: str, *, key: str = "", selector: str = "") -> float:
    wait_until_idle(page)
    page.evaluate(START_TIMER_SCRIPT, watched)
    if key:
        page.keyboard.press(key)
    else:
        page.locator(selector).first.click()
    seconds = page.evaluate("window.elapsed")
    wait_until_idle(page)
    return seconds


def time_command(page: Page, selector: str) -> float:
    """Return the seconds from a click on `selector` to the log update, then cancel or undo the command."""
    seconds = time_input(page, ".area-log", selector=selector)
    time_input(page, ".area-log", key="Escape" if page.locator(".prompt").count() else "z")
    return seconds


def count_hover_messages(page: Page) -> int:
    """Return the number of events that the page sends during a hover, a pan and a zoom."""
    page.evaluate(
        "() => { window.sentCount = 0; socket.onAnyOutgoing((name) => (sentCount += name === 'event')); }"
    )
    frame = page.locator(".map-frame").bounding_box()
    page.mouse.move(frame["x"] + 20, frame["y"] + 20)
    page.mouse.move(frame["x"] + 400, frame["y"] + 300, steps=20)
    page.mouse.down(button="middle")
    page.mouse.move(frame["x"] + 300, frame["y"] + 200, steps=5)
    page.mouse.up(button="middle")
    page.mouse.wheel(0, -120)
    return page.evaluate("sentCount")


def sample_map_page(page: Page, index: int, has_overlay_samples: bool) -> dict[str, float]:
    """Time a selection, each overlay and a move. Each `index` selects a new unit, to avoid cache hits."""
    selector = f".select-attacker >> nth={index + 1}"
    times = {"select": time_input(page, ".map-scene", selector=selector)}
    for name, key in (("damage dealt", "o"), ("damage taken", "p")) if has_overlay_samples else ():
        times[name] = time_input(page, ".map-heat", key=key)
        page.keyboard.press(key)
        page.locator(".map-heat").wait_for(state="detached")
    for _ in range(8):  # a fast vehicle has a least distance
        page.keyboard.press("ArrowDown")
        if page.locator(".map-route").count():
            times["move"] = time_input(page, ".map-tokens", key="Enter")
            break
    return times


def benchmark_game(game_id: str, browser: Browser) -> list[bool]:
    with TemporaryDirectory() as name, ExitStack() as stack:
        pages, directory = {}, Path(name)
        for size in (0, *SIZES, "auto"):
            path = directory / f"{size}.wreck"
            if size == "auto":
                write_auto_encounter(path, game_id)
            elif size:
                write_map_encounter(path, game_id, size)
            else:
                write_encounter(path, game_id, UNIT_COUNT, 0)
            server_process = stack.enter_context(ServerProcess(directory / str(size), "-e", str(path)))
            pages[size] = stack.enter_context(open_page(browser, server_process.link))
        times = defaultdict(list)
        for index in range(SAMPLE_COUNT):  # interleaved, so that machine load affects all pages equally
            times["attack"].append(time_command(pages[0], ".weapon-button:enabled"))
            times["auto"].append(time_command(pages["auto"], "[data-value=enemies]"))
            for size in SIZES:
                for step, seconds in sample_map_page(pages[size], index, size == SIZES[0]).items():
                    times[size, step].append(seconds)
        message_count = count_hover_messages(pages[SIZES[0]])
        write_map_encounter(path := directory / "growth.wreck", game_id, SIZES[1])
        bytes_per_move = measure_bytes_per_move(path)
    medians = {key: median(values) for key, values in times.items()}
    target_results = [
        report_comparison(
            f"{game_id}, {step}, {UNIT_COUNT} units on 60 by 60",
            medians[60, step],
            "a weapon click with no map",
            medians["attack"],
            1 / max_ratio,
        )
        for step, max_ratio in (("select", 1.5), ("move", 1.5), ("damage dealt", 5), ("damage taken", 5))
    ]
    target_results.append(
        report_comparison(
            f"{game_id}, move on 200 by 200", medians[200, "move"], "60 by 60", medians[60, "move"], 1 / 2
        )
    )
    target_results.append(
        report_comparison(
            f"{game_id}, auto for {AUTO_UNIT_COUNT} units",
            medians["auto"],
            "a weapon click with no map",
            medians["attack"],
            1 / 5,
        )
    )
    for text, is_target_met in (
        (f"hover, pan and zoom: {message_count} events sent, target 0", not message_count),
        (
            f"file growth on 200 by 200: {bytes_per_move:.0f} bytes a move, target {MAX_BYTES_PER_MOVE}",
            bytes_per_move < MAX_BYTES_PER_MOVE,
        ),
    ):
        print(f"{game_id}, {text}: {'met' if is_target_met else 'MISSED'}")
        target_results.append(is_target_met)
    return target_results


def main() -> int:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        target_results = [
            is_target_met
            for game_id in sys.argv[1:] or rules.list_game_ids()
            for is_target_met in benchmark_game(game_id, browser)
        ]
    return 0 if all(target_results) else 1


if __name__ == "__main__":
    sys.exit(main())
