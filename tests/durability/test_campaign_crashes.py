"""Tests of process kills during deploy and debrief. WRECKONER_KILLS sets the kill count."""

import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from durability import campaign_writer
from durability.test_crashes import KILL_COUNT, get_journal_path, wait_for_kill_point

from wreckoner import Campaign, Encounter
from wreckoner.campaign import deployment

FULL_HP = 100_000


@pytest.fixture
def path(tmp_path):
    with Campaign.new("swn", tmp_path / "campaign.wreckamp") as campaign:
        campaign.add({"name": "Target", "class": "heavy", "hp": FULL_HP, "ac": 5})
    return campaign.path


def assert_consistent(path, acknowledged_lines):
    with Campaign.open(path) as campaign:
        status = campaign.status()
        for fight in status.fights:
            with Encounter.open(campaign.get_fight_path(fight)) as encounter:
                assert encounter.id == fight.id
    debriefed_count = sum(fight.is_debriefed for fight in status.fights)
    stored_counts, entry = {"deploy": len(status.fights), "debrief": debriefed_count}, status.roster["Target"]
    assert all(int(number) <= stored_counts[name] for name, number in map(str.split, acknowledged_lines))
    assert (status.units["Target"].hp, entry.service.fights) == (FULL_HP - debriefed_count, debriefed_count)
    assert (entry.availability == "deployed") == (len(status.fights) == debriefed_count + 1)


def test_a_kill_leaves_each_deploy_and_debrief_applied_once_or_not_at_all(path):
    rng, mid_write_count = Random(1), 0
    for _ in range(KILL_COUNT // 2):
        arguments = [sys.executable, campaign_writer.__file__, str(path)]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as writer:
            first_line = writer.stdout.readline()
            wait_for_kill_point(path, rng)
            writer.kill()
            lines = (first_line + writer.stdout.read()).split("\n")[:-1]
        mid_write_count += get_journal_path(path).exists()
        assert lines
        assert_consistent(path, lines)
    print(f"{KILL_COUNT // 2} kills, {mid_write_count} inside a write")


@pytest.mark.parametrize("write_file", [deployment.create_file, lambda path, data: Path(path).touch()])
def test_a_deploy_interrupted_after_its_file_write_can_be_repeated(path, monkeypatch, write_file):
    def write_and_interrupt(*arguments):
        write_file(*arguments)
        raise KeyboardInterrupt

    with Campaign.open(path) as campaign:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(deployment, "create_file", write_and_interrupt)
            campaign_writer.run_next_command(campaign)
        assert path.with_name("1.wreck").exists() and not campaign.status().fights
        assert_consistent(path, [campaign_writer.run_next_command(campaign) for _ in range(2)])
