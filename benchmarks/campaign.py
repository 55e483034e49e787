"""Per-unit time of each campaign command and page: 200 units and 100 fights, against 20 and 10."""

import sys
import tempfile
import time
from pathlib import Path

from timing import report_comparison

from wreckoner import Campaign, rules

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.server_process import ServerProcess

SMALL_SIZE, LARGE_SIZE = (20, 10), (200, 100)  # units and fights
UNITS_PER_TECHNICIAN = 10
RUN_COUNT = 3
TARGET = 1 / 1.5


def damage_units(encounter, names):
    for name in names:
        encounter.hit(name, 25)


def create_campaign(game_id, directory, unit_count, fight_count):
    """Return a campaign in which every unit was deployed to every fight, and 25% of the units are damaged."""
    campaign = Campaign.new(game_id, directory / "campaign.wreckamp", credits=10**9, seed=1)
    campaign.add(campaign.game.demo_units[0].sample, count=unit_count)
    for number in range(unit_count // UNITS_PER_TECHNICIAN):
        campaign.hire(f"Technician {number}", wage=100)
    names = list(campaign.status().units)
    for number in range(fight_count):
        with campaign.deploy() as encounter:
            damage_units(encounter, names[::4] if number == fight_count - 1 else [names[number % unit_count]])
        campaign.debrief()
        campaign.do("earn", amount=1000)
    return campaign


def measure_command(campaign, action):
    """Return the minimum CPU time of `action`, which is undone after each run."""
    seconds = []
    for _ in range(RUN_COUNT):
        version, start = campaign.version, time.process_time()
        action()
        seconds.append(time.process_time() - start)
        if campaign.version != version:
            campaign.undo()
    return min(seconds)


def measure_commands(campaign):
    unit = next(iter(campaign.status().units.values()))
    weapon = next(iter(unit.weapons))
    seconds = {"repair": measure_command(campaign, campaign.repair)}
    campaign.repair()
    actions = {
        "status": campaign.status,
        "player status": lambda: campaign.get_player_status(unit.id),
        "add": lambda: campaign.add(campaign.game.demo_units[0].sample),
        "hire": lambda: campaign.hire("Extra"),
        "buy": lambda: campaign.do("buy", item=weapon),
        "refit": lambda: campaign.do("refit", target=unit.name, remove=weapon),
        "rename": lambda: campaign.do("rename", target=unit.name, name="Renamed"),
        "plan": lambda: campaign.do("plan", deadline="12 hours"),
        "ledger": campaign.export_ledger,
        "advance until idle": campaign.advance,
        "advance a year": lambda: campaign.advance("1 year"),
        "deploy": lambda: campaign.deploy().close(),
    }
    seconds |= {name: measure_command(campaign, action) for name, action in actions.items()}
    with campaign.deploy() as encounter:
        damage_units(encounter, list(campaign.status().units)[1::4])
    seconds["debrief"] = measure_command(campaign, campaign.debrief)
    seconds["redo"] = measure_command(campaign, campaign.redo)
    return seconds


def measure_pages(campaign):
    """Return the minimum response time of each page after a change has invalidated its caches."""
    unit_name, route = next(iter(campaign.status().units)), f"/api/campaigns/{campaign.id}"
    with ServerProcess(campaign.path.parent / "server", "-c", str(campaign.path)) as server:
        seat = server.api.post(f"{route}/seats", json={"unit": unit_name}).json()
        paths = {
            "campaign page": f"/campaign/{campaign.id}",
            "house rules page": f"/campaign-rules/{campaign.id}",
            "players page": f"/campaign-seats/{campaign.id}",
            "phone page": f"/play/{seat['id']}",
            "start page": "/",
        }

        def measure_page(path):
            server.api.post(f"{route}/commands/earn", json={"amount": 1}).raise_for_status()
            start = time.perf_counter()
            server.api.get(path).raise_for_status()
            return time.perf_counter() - start

        return {name: min(measure_page(path) for _ in range(RUN_COUNT)) for name, path in paths.items()}


def main():
    results = []
    for game_id in sys.argv[1:] or rules.list_game_ids():
        seconds = {}
        for size in (SMALL_SIZE, LARGE_SIZE):
            with (
                tempfile.TemporaryDirectory() as directory,
                create_campaign(game_id, Path(directory), *size) as campaign,
            ):
                seconds[size] = measure_pages(campaign) | measure_commands(campaign)
        small, large = seconds[SMALL_SIZE], seconds[LARGE_SIZE]
        results += [
            report_comparison(
                f"{game_id} {name}, per unit",
                large[name] / LARGE_SIZE[0],
                "20 units",
                small[name] / SMALL_SIZE[0],
                TARGET,
            )
            for name in large
        ]
        results.append(
            report_comparison(
                f"{game_id} a year",
                large["advance a year"],
                "its work alone",
                large["advance until idle"],
                TARGET,
            )
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
