from pathlib import Path

import pytest
from campaign.helpers import ENEMY, LIGHT, add_effect, assert_refused, get_unit, set_fields

from wreckoner import Campaign, Encounter
from wreckoner.campaign.records import ServiceRecord


@pytest.fixture
def fight(campaign):
    with campaign.deploy("ambush.wreck") as encounter:
        encounter.add(ENEMY, side="Foes")
        yield encounter


def test_deploy_preserves_ids_and_applies_the_campaigns_rulings():
    campaign = Campaign.new("ddp", rulings={"ddp.ratio": 100})
    campaign.add("Rampart")
    status = campaign.deploy().status()
    assert (status.rulings["ddp.ratio"], status.party) == ("100", "Players")
    assert status.units["Rampart"].id == get_unit(campaign, "Rampart").id


def test_deploy_excludes_units_that_cannot_fight(campaign):
    set_fields(campaign, "B", hp=0)
    assert list(campaign.deploy().status().units) == ["A"]


def test_a_deployed_unit_cannot_enter_another_fight_or_be_changed(campaign, fight):
    with assert_refused(campaign, "unit_deployed"):
        campaign.deploy("second.wreck", "A")
    with assert_refused(campaign, "unit_deployed"):
        set_fields(campaign, "A", hp=1)
    assert not Path("second.wreck").exists()
    campaign.do("recall")
    assert list(campaign.deploy("second.wreck", "A").status().units) == ["A"]


def test_deploy_replaces_only_an_unplayed_file_whose_deployment_was_undone(campaign):
    campaign.deploy("next.wreck").close()
    campaign.undo()
    with campaign.deploy("next.wreck", "B") as encounter:
        assert list(encounter.status().units) == ["B"]
        encounter.hit("B", 5)
    campaign.undo()
    with assert_refused(campaign, "file_exists"):
        campaign.deploy("next.wreck")
    campaign.debrief("next.wreck")
    assert get_unit(campaign, "B").hp == 55


def test_a_preview_reports_the_debrief_and_changes_nothing(campaign, fight):
    fight.hit("A", 10)
    status, preview = campaign.status(), campaign.debrief(preview=True)
    assert campaign.status() == status and "A: HP 60 → 50" in str(preview)
    assert campaign.debrief().lines == preview.lines


def test_debrief_takes_damage_ammunition_and_names_once(campaign, fight):
    fight.hit("A", 10)
    fight.attack("A", "Foe", weapon=["rockets"], dice=[1])
    fight.rename("A", "Ace")
    campaign.debrief()
    status = campaign.status()
    assert not campaign.debrief().changed and campaign.status() == status
    assert list(status.units) == ["Ace", "B"]
    assert (status.units["Ace"].hp, status.units["Ace"].weapons["rockets"].ammo) == (50, 3)


def test_debrief_discards_position_spending_and_withdrawal(campaign, fight):
    fight.do("map-new", columns=8, rows=8)
    fight.do("place", target="A", hex="2,2")
    fight.do("initiative")
    fight.attack("A", "Foe", dice=[1], force=True)
    fight.do("withdraw", target="A")
    campaign.debrief()
    unit = campaign.deploy().status().units["A"]
    assert (unit.position, unit.initiative, unit.actions_spent, unit.withdrawn) == (None, None, 0, False)
    assert unit.weapons["laser"].usable


def test_further_play_adds_only_its_difference_to_a_repaired_unit(campaign, fight):
    fight.hit("A", 20)
    add_effect(fight, "A", "sensors-damaged")
    campaign.debrief()
    campaign.repair()
    campaign.advance()
    fight.hit("A", 5)
    add_effect(fight, "A", "comms-down")
    campaign.debrief()
    unit = get_unit(campaign, "A")
    assert (unit.hp, [effect.kind for effect in unit.effects]) == (55, ["comms-down"])
    assert campaign.status().roster["A"].service.fights == 1


def test_debrief_reverts_undone_damage_up_to_full_hit_points(campaign, fight):
    fight.hit("A", 20)
    fight.do("escape", target="B")
    campaign.debrief()
    assert "Bo" in campaign.status().units
    set_fields(campaign, "A", hp=50)
    fight.undo()
    fight.undo()
    campaign.debrief()
    status = campaign.status()
    assert (
        list(status.units) == ["A", "B"] and status.units["A"].hp == 60 and status.roster["B"].pilot == "Bo"
    )


def test_a_repeated_debrief_tracks_a_weapon_across_a_refit(campaign, fight):
    campaign.debrief()
    campaign.do("refit", target="A", remove="laser")
    campaign.advance()
    set_fields(fight, "A", rockets_ammo=1)
    add_effect(fight, "A", "weapon-damaged", "laser")
    campaign.debrief()
    unit = get_unit(campaign, "A")
    assert ({name: weapon.ammo for name, weapon in unit.weapons.items()}, unit.effects) == (
        {"rockets": 1},
        [],
    )


def test_a_repeated_debrief_is_refused_while_the_unit_is_in_another_fight(campaign, fight):
    campaign.debrief()
    second_fight = campaign.deploy("second.wreck", "A")
    second_fight.hit("A", 7)
    fight.hit("A", 5)
    with assert_refused(campaign, "unit_deployed"):
        campaign.debrief(fight)
    campaign.debrief(second_fight)
    campaign.debrief(fight)
    assert get_unit(campaign, "A").hp == 48


def test_a_later_wound_applies_to_a_person_who_changed_machines(campaign, fight):
    fight.do("escape", target="A")
    campaign.debrief()
    campaign.do("assign", person="Ash", target="B")
    fight.hit("Ash", 4)
    campaign.debrief()
    assert (get_unit(campaign, "B").pilot.name, get_unit(campaign, "B").pilot.hp) == ("Ash", 16)


def test_a_person_who_moved_on_both_sides_is_never_duplicated(campaign, fight):
    campaign.debrief()
    campaign.do("assign", person="Ash", target="B")
    fight.do("escape", target="A")
    with assert_refused(campaign, "crew_conflict"):
        campaign.debrief()


def test_a_unit_removed_from_the_encounter_returns_as_it_was_last(campaign, fight):
    fight.hit("A", 25)
    fight.do("remove", target="A")
    campaign.debrief()
    assert get_unit(campaign, "A").hp == 35


def test_salvage_requires_a_defeated_machine_and_excludes_its_pilot(campaign, fight):
    with assert_refused(campaign, "not_salvageable"):
        campaign.debrief(salvage=["Foe"])
    fight.hit("Foe", 60)
    assert campaign.debrief().debrief.salvage_options == ["Foe"]
    campaign.debrief(salvage=["Foe"])
    assert not campaign.debrief().changed
    unit = get_unit(campaign, "Foe")
    assert (unit.side, unit.hp, unit.occupant_ids) == ("Players", 0, [])


def test_a_withdrawn_enemy_keeps_its_damage_until_it_is_defeated(campaign, fight):
    fight.hit("Foe", 15)
    fight.do("withdraw", target="Foe")
    campaign.debrief(keep=["Foe"])
    assert list(campaign.status().enemies) == ["Foe"] and "Foe" not in campaign.status().units
    rematch = campaign.deploy("rematch.wreck", "Foe")
    enemy = rematch.status().units["Foe"]
    assert (enemy.hp, enemy.side, enemy.withdrawn, len(rematch.status().units)) == (45, "Foes", False, 3)
    rematch.hit("Foe", 45)
    campaign.debrief()
    assert not campaign.status().enemies


def test_a_hijacked_machine_joins_the_party_and_a_captured_one_leaves_it(campaign, fight):
    for machine in ("A", "Foe"):
        fight.do("escape", target=machine)
    fight.do("board", person="Ash", target="Foe")
    fight.do("board", person="Rook", target="A")
    campaign.debrief()
    status = campaign.status()
    assert (list(status.units), list(status.enemies), status.roster["Foe"].pilot) == (
        ["B", "Foe"],
        ["A"],
        "Ash",
    )


def test_dead_people_are_listed_until_healed(campaign, fight):
    set_fields(fight, "A", pilot_hp=0)
    assert "Ash is dead" in str(campaign.debrief())
    campaign.advance("30 days")
    assert [(casualty.name, casualty.fate) for casualty in campaign.status().casualties] == [("Ash", "dead")]
    campaign.do("heal", target="Ash", amount="1")
    assert not campaign.status().casualties


@pytest.mark.parametrize(("game_id", "sample"), [("d20", "Bastion"), ("ddp", "Rampart")])
def test_the_living_pilot_of_a_wreck_returns_on_foot(game_id, sample):
    campaign = Campaign.new(game_id)
    campaign.add(sample)
    fight, pilot_id = campaign.deploy(), get_unit(campaign, sample).pilot_id
    set_fields(fight, sample, **({"hp": -90} if game_id == "d20" else {"body": 0}))
    campaign.debrief()
    status = campaign.status()
    assert status.roster[sample].availability == "destroyed"
    assert pilot_id in [unit.id for unit in status.units.values() if unit.is_person]
    assert not campaign.debrief().changed
    next_encounter = Encounter.new(game_id)
    next_encounter.bring(fight)
    assert pilot_id in [unit.id for unit in next_encounter.status().units.values()]


def test_debrief_removes_fires():
    campaign = Campaign.new("d20")
    campaign.add("Bastion")
    add_effect(campaign.deploy(), "Bastion", "fire")
    campaign.debrief()
    campaign.advance("1 day")
    assert (get_unit(campaign, "Bastion").hp, get_unit(campaign, "Bastion").fires) == (90, 0)


def test_a_kill_counts_for_the_machine_and_its_pilot_until_it_is_undone(campaign, fight):
    set_fields(fight, "Foe", hp=1)
    fight.attack("A", "Foe", weapon=["laser"], dice=[19, 10])
    campaign.debrief()
    roster = campaign.status().roster
    assert (roster["A"].service, roster["A"].pilot_service) == (ServiceRecord(1, 1), ServiceRecord(1, 1))
    assert roster["B"].service == ServiceRecord(1, 0)
    fight.undo()
    campaign.debrief()
    assert campaign.status().roster["A"].service == ServiceRecord(1, 0)


def test_a_repair_inside_the_encounter_is_billed_once(campaign, fight):
    fight.hit("A", 10)
    fight.do("repair", target="A", skill=1)
    campaign.debrief()
    campaign.debrief()
    assert campaign.status().credits == 90_000


def test_an_unrelated_encounter_is_adopted_but_not_debriefed():
    encounter = Encounter.new("swn", rulings={"swn.rest": 25})
    encounter.add(LIGHT | {"name": "A"}, side="Mercs")
    encounter.add(ENEMY, side="Foes")
    encounter.hit("A", 12)
    campaign = Campaign.new("swn")
    with assert_refused(campaign, "no_campaign_units"):
        campaign.debrief(encounter)
    campaign.adopt(encounter)
    status = campaign.status()
    assert ({name: unit.hp for name, unit in status.units.items()}, status.rulings["swn.rest"]) == (
        {"A": 48},
        "25",
    )


@pytest.mark.parametrize("order", [1, -1])
def test_linked_encounters_adopted_in_either_order_count_their_damage_once(order):
    first, second, campaign = Encounter.new("swn"), Encounter.new("swn"), Campaign.new("swn")
    first.add(LIGHT | {"name": "A"})
    first.hit("A", 10)
    second.bring(first)
    second.hit("A", 5)
    for encounter in [first, second][::order]:
        campaign.adopt(encounter)
    assert (get_unit(campaign, "A").hp, campaign.status().roster["A"].service.fights) == (45, 2)


def test_bring_takes_the_rulings_that_are_at_their_defaults_and_reports_the_others():
    earlier = Encounter.new("ddp", rulings={"ratio": 100, "rest": 25})
    earlier.add("Rampart")
    next_encounter, separate = Encounter.new("ddp", rulings={"rest": 0}), Encounter.new("ddp")
    assert next_encounter.bring(earlier).notes == ["The ruling ddp.rest is 0 here, and 25 in that encounter."]
    assert next_encounter.status().rulings["ddp.ratio"] == "100"
    assert len(separate.bring(earlier, with_rules=False).notes) == 2


def test_a_player_view_includes_their_machine_and_the_funds_but_no_enemy(campaign, fight):
    fight.add(ENEMY, name="Lurker", side="Shadows", hidden=True)
    fight.attack("Lurker", "A", weapon=["laser"], dice=[19, 10])
    fight.do("effect-add", target="A", name="sensors-damaged")
    campaign.debrief(keep=["Lurker"])
    campaign.repair()
    view = campaign.get_player_status(get_unit(campaign, "A").id)
    assert (view.unit.name, view.credits, [job.unit for job in view.jobs]) == ("A", 100_000, ["A"])
    assert not [word for word in ("Lurker", "Shadows", "ambush") if word in repr(view)]
    assert campaign.get_player_status(campaign.status().enemies["Lurker"].id).unit is None


def test_a_player_view_updates_when_the_pilot_changes_machines(campaign):
    unit_id = get_unit(campaign, "A").id
    campaign.do("assign", person="Ash", target="B")
    assert campaign.get_player_status(unit_id).unit.name == "B"
    assert campaign.status().roster["A"].availability == "no pilot" and get_unit(campaign, "Bo").is_person


@pytest.mark.parametrize("command_name", ["debrief", "adopt"])
def test_a_previewed_debrief_is_refused_if_the_encounter_has_changed(campaign, fight, command_name):
    command = {"command": command_name, "file": "ambush.wreck"}
    stale_revision = campaign.run(command, preview=True).revision
    fight.hit("A", 10)
    with assert_refused(campaign, "encounter_changed"):
        campaign.run(command, based_on=stale_revision)
    campaign.run(command, based_on=campaign.run(command, preview=True).revision)
    assert get_unit(campaign, "A").hp == 50


def test_a_previewed_debrief_is_refused_if_the_campaign_has_changed(campaign, fight):
    stale_revision = campaign.debrief(preview=True).revision
    campaign.hire("First", skill=1)
    with assert_refused(campaign, "version_conflict"):
        campaign.run({"command": "debrief"}, based_on=stale_revision)


@pytest.mark.parametrize("pilot_hp", [0, 3])
def test_a_salvaged_d20_machine_does_not_list_its_former_occupants_wounds(pilot_hp):
    with Campaign.new("d20") as campaign:
        campaign.add("Bastion")
        with campaign.deploy() as encounter:
            encounter.add("Jackal", side="Foes")
            set_fields(encounter, "Jackal", hp=0, pilot_hp=pilot_hp, Loader_hp=1)
        result = campaign.debrief(salvage=["Jackal"])
        expected_damage = ["HP 0/52"]
        assert campaign.status().roster["Jackal"].damage == expected_damage
        assert f"Jackal is salvaged: {expected_damage[0]}" in [line.text for line in result.lines]
