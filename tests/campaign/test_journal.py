"""Command ids, versions, files, and the invariants of random campaigns."""

import os
from contextlib import suppress
from random import Random

import msgspec
import pytest
from campaign.helpers import assert_refused
from support.random_commands import run_random_commands

from wreckoner import Campaign, Encounter, Refusal, rules
from wreckoner.campaign import stores
from wreckoner.campaign.demo import create_demo_campaign
from wreckoner.engine.resources import load_samples

SEED_COUNT = int(os.environ.get("WRECKONER_CAMPAIGN_SEEDS", "1"))
EARN = {"command": "earn", "amount": 5}


def test_a_repeated_id_is_ignored_and_a_stale_version_is_refused(campaign):
    version = campaign.version
    campaign.run(EARN, id="first", based_on=version)
    assert campaign.run(EARN, id="first", based_on=version).repeated and campaign.status().credits == 100_005
    with assert_refused(campaign, "version_conflict"):
        campaign.run(EARN, based_on=version)


def test_each_kind_of_file_is_refused_as_the_other():
    Campaign.new("swn", "a.wreckamp").close()
    Encounter.new("swn", "a.wreck").close()
    for file_type, path, code in (
        (Campaign, "a.wreck", "not_a_campaign"),
        (Encounter, "a.wreckamp", "not_an_encounter"),
        (Campaign, "missing", "campaign_not_found"),
    ):
        with pytest.raises(Refusal) as error:
            file_type.open(path)
        assert error.value.code == code


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_the_demo_has_work_to_finish_and_a_party_to_deploy(game_id):
    with create_demo_campaign(game_id, "demo.wreckamp") as campaign:
        assert campaign.status().jobs
        campaign.advance()
        assert not campaign.status().jobs and campaign.deploy().status().units


def generate_command(campaign, rng):
    state = campaign.get_roster_state()
    unit, other = rng.choice(state.units), rng.choice(state.units)
    part = rng.choice([part.name for part in stores.iterate_parts(state.game, unit)] or ["none"])
    commands = {
        "repair": {},
        "advance": {"time": f"{rng.randint(1, 40)} hours"},
        "plan": {"deadline": "9 hours", "apply": True},
        "assign": {"person": unit.get_part_names("person")[0], "target": other.name},
        "refit": {"target": unit.name}
        | rng.choice([{"remove": part}, {"add": part}, {"move": part, "to": other.name}]),
        rng.choice(["strip", "remove", "escape"]): {"target": unit.name},
        "rearm": {},
        "hire": {"name": rng.choice("XYZ"), "wage": rng.randint(0, 900)},
    }
    name = rng.choice(list(commands))
    return {"command": name, **commands[name]}


def get_contents(campaign):
    return msgspec.structs.replace(campaign.status(), version=0, undo=None, redo=None)


def check_invariants(status):
    units = [*status.units.values(), *status.enemies.values()]
    person_ids = [id for unit in units for id in unit.occupant_ids]
    assert len(set(person_ids)) == len(person_ids)
    assert all(gauge.value <= gauge.full for unit in units for gauge in unit.gauges)
    assert not any(unit.withdrawn or unit.actions_spent or unit.position for unit in units)
    assert status.credits == status.ledger[-1].balance == sum(row.amount for row in status.ledger)
    assert min(status.stores.values(), default=1) > 0


@pytest.mark.parametrize("seed", range(SEED_COUNT))
@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_random_campaigns_keep_the_invariants_and_undo_exactly(game_id, seed):
    rng, campaign = Random(seed), Campaign.new(game_id, "random.wreckamp", credits=150_000, seed=seed)
    samples = list(load_samples(campaign.game))
    campaign.add(*rng.sample(samples, 6))
    history = [get_contents(campaign)]

    def run_command(command, encounter=None):
        try:
            result = campaign.run(command, encounter=encounter)
        except Refusal:
            assert get_contents(campaign) == history[-1]
            return None
        if result.changed:
            history.append(get_contents(campaign))
            check_invariants(history[-1])
        return result

    for _ in range(3):
        if not (deployment := run_command({"command": "deploy"})):
            break
        with Encounter.open(campaign.get_fight_path(deployment.fight)) as fight:
            fight.add(*rng.sample(samples, 2), side="Foes")
            for is_first_debrief in (True, False):
                list(run_random_commands(fight, rng, 20))
                with suppress(Refusal):
                    fight.undo()
                result = run_command({"command": "debrief"}, fight)
                assert result or not is_first_debrief
                if result:
                    options = {"salvage": result.debrief.salvage_options, "keep": result.debrief.keep_options}
                    run_command({"command": "debrief", **options}, fight)
                    assert not campaign.debrief(fight).changed
                for _ in range(5):
                    run_command(generate_command(campaign, rng))
    assert len(history) > 10
    for expected in reversed(history[:-1]):
        campaign.undo()
        assert get_contents(campaign) == expected
    for _ in history[1:]:
        campaign.redo()
    assert get_contents(campaign) == history[-1]
    with campaign._database.transaction() as connection:
        campaign.file_format.verify(connection)
