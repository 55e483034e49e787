"""The demo campaign of each game: a party after its first fight, with repairs in the queues."""

from os import PathLike
from pathlib import Path

from wreckoner.campaign.campaign import Campaign
from wreckoner.encounter import Encounter, demo
from wreckoner.filesystem import create_file

DEMO_CREDITS = 250_000
DEMO_PRICES = {"parts": 8000, "ammo": 50, "labor": 100}
DEMO_GROUP_COUNT = 3  # of the demo fight's groups: the party's two, and the first enemy
MAX_DEMO_SEED = 100


def _play_first_fight(rules: str) -> Encounter:
    """Return the first seeded demo fight that the party wins with damage to repair."""
    for seed in range(MAX_DEMO_SEED):
        encounter = Encounter.new(rules, seed=seed)
        for group in encounter.game.demo_units[:DEMO_GROUP_COUNT]:
            encounter.add(group.sample, side=group.side, count=group.count)
        list(demo.run_demo_fight(encounter))
        status = encounter.status()
        party = [unit for unit in status.units.values() if unit.side == status.party]
        is_intact = all(unit.pilot.hp and unit.state != "destroyed" for unit in party)
        if status.winner == status.party and is_intact and any(unit.repairs for unit in party):
            break
    return encounter


def create_demo_campaign(rules: str = "swn", path: str | PathLike[str] | None = None) -> Campaign:
    """Create the demo campaign in a new file at `path`, or in memory if `path` is None."""
    campaign = Campaign.new(rules, credits=DEMO_CREDITS, name="Demo campaign")
    for item, price in DEMO_PRICES.items():
        campaign.do("price", item=item, price=price)
    default_skill = campaign.game.workshop.default_skill
    campaign.hire("Chief", skill=default_skill + max(1, default_skill // 5), wage=400)
    campaign.hire("Apprentice", wage=120)
    with _play_first_fight(rules) as encounter:
        units = encounter.status().units.values()
        disabled_enemy_names = [
            unit.name for unit in units if unit.state == "disabled" and unit.side != encounter.world().party
        ]
        wrecks = [unit.name for unit in units if unit.state == "destroyed"]
        campaign.adopt(encounter, salvage=(disabled_enemy_names + wrecks)[:1])
    campaign.do("earn", amount=DEMO_CREDITS // 5, reason="First contract")
    campaign.repair()
    if path is None:
        return campaign
    with campaign:
        create_file(Path(path), campaign.to_bytes())
    return Campaign.open(path)
