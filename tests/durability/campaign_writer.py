"""A process that deploys, damages and debriefs until it is killed: `campaign_writer.py FILE`.

Fight N is the file `N.wreck`, and costs the unit Target one hit point. Each command prints a line when done.
"""

import sys
from pathlib import Path

from wreckoner import Campaign, Encounter


def run_next_command(campaign):
    """Run the next command for the stored state, resuming after any crash, and return its output line."""
    fights = campaign.status().fights
    if not fights or fights[-1].is_debriefed:
        campaign.do("deploy", file=str(campaign.path.with_name(f"{len(fights) + 1}.wreck")))
        return f"deploy {len(fights) + 1}"
    path = campaign.get_fight_path(fights[-1])
    with Encounter.open(path) as encounter:
        encounter.run({"command": "hit", "target": "Target", "damage": 1}, id="hit")
    campaign.debrief(path)
    return f"debrief {len(fights)}"


if __name__ == "__main__":
    with Campaign.open(Path(sys.argv[1])) as campaign:
        while True:
            print(run_next_command(campaign), flush=True)
