"""Ids, names, sides and the party."""

import shutil

import pytest
from click.testing import CliRunner

from wreckoner import Encounter, Refusal, rules
from wreckoner.cli.app import app
from wreckoner.encounter import demo

HOUSE_TABLES = {"critical": {"rows": [{"roll": "1", "label": "Paint scratched"}]}}


@pytest.fixture
def encounter():
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", "Wasp", side="Heroes")
    encounter.add("Raider", count=2)
    return encounter


def get_ids(encounter):
    return {name: unit.id for name, unit in encounter.status().units.items()}


def get_sides(encounter):
    return {name: unit.side for name, unit in encounter.status().units.items()}


def get_causes(encounter, name):
    return {effect.cause.by for effect in encounter.status().units[name].effects}


def has_house_tables(encounter, name):
    state = encounter.world()
    unit = next(unit for unit in state.units if unit.name == name)
    return state.get_tables(unit)["critical"].get_row(1).label == "Paint scratched"


def score_armor(encounter, attacker, target):
    """Attack `target` with `attacker` until `target` has an effect with a recorded cause."""
    while not get_causes(encounter, target):
        encounter.attack(attacker, target, dice=[20], force=True)
        if not get_causes(encounter, target):
            encounter.undo()


def test_a_copy_keeps_the_encounter_id_and_a_new_encounter_has_another(tmp_path):
    first = Encounter.new("swn", tmp_path / "first.wreck", seed=1)
    copy = Encounter.open(shutil.copy(first.path, tmp_path / "copy.wreck"))
    assert copy.id == first.id != Encounter.new("swn", seed=1).id


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_equal_seeds_give_equal_rolls_and_different_unit_ids(game_id):
    first, second = (Encounter.new(game_id, seed=5) for _ in range(2))
    for target_encounter in (first, second):
        demo.add_demo_units(target_encounter)
    assert first.do("initiative").rolls == second.do("initiative").rolls
    assert not set(get_ids(first).values()) & set(get_ids(second).values())


def test_ids_survive_undo_redo_amend_and_rename(encounter):
    ids = get_ids(encounter)
    encounter.undo()
    encounter.redo()
    encounter.do("initiative")
    encounter.do("amend", roll=1, value="1")
    encounter.rename("Wasp", "Hornet")
    assert get_ids(encounter) == {name.replace("Wasp", "Hornet"): id for name, id in ids.items()}


def test_an_id_is_not_reused_after_undo_or_removal(encounter):
    ids = set(get_ids(encounter).values())
    encounter.undo()
    encounter.do("remove", target="Wasp")
    encounter.add("Wasp", "Raider", "Raider")
    assert ids & set(get_ids(encounter).values()) == {get_ids(encounter)["Halberd"]}


def test_rename_keeps_the_turn_the_damage_and_the_real_dice_and_can_be_undone(encounter):
    encounter.do("real-dice", who=["Halberd"])
    encounter.hit("Halberd", 25)
    before = encounter.status()
    assert encounter.rename("halb", "Vesper").summary == "Halberd is now called Vesper"
    after = encounter.status()
    assert (after.turn, after.real_dice) == ("Vesper", ["Vesper"])
    assert after.units["Vesper"].gauges == before.units["Halberd"].gauges
    encounter.undo()
    assert encounter.status().units == before.units


@pytest.mark.parametrize("name", ["Wasp", "wasp", "Halberd", "", " ", "x" * 81])
def test_rename_refuses_a_taken_or_invalid_name(encounter, name):
    with pytest.raises(Refusal, match="name"):
        encounter.rename("Halberd", name)


def test_rename_can_change_only_the_letter_case(encounter):
    encounter.rename("Halberd", "HALBERD")
    assert "HALBERD" in get_ids(encounter)


def test_rename_updates_the_cause_of_an_effect(encounter):
    score_armor(encounter, "Raider 1", "Halberd")
    encounter.rename("Raider 1", "Baron")
    encounter.rename("Raider 2", "Raider 1")
    assert get_causes(encounter, "Halberd") == {"Baron"}


@pytest.mark.parametrize("command", ["add", "rename"])
def test_a_unit_that_takes_a_removed_units_name_is_not_the_cause_of_its_effects(encounter, command):
    score_armor(encounter, "Raider 1", "Halberd")
    encounter.do("remove", target="Raider 1")
    encounter.do(command, name="Raider 1", **{"sheets": ["Wasp"]} if command == "add" else {"target": "Wasp"})
    assert get_causes(encounter, "Halberd") == {"the former Raider 1"}


def test_unit_house_rules_apply_after_a_rename(encounter):
    encounter.do("house", house={"units": {"Raider 1": HOUSE_TABLES}})
    encounter.rename("Raider 1", "Baron")
    encounter.rename("Raider 2", "Raider 1")
    assert has_house_tables(encounter, "Baron") and not has_house_tables(encounter, "Raider 1")


def test_sheet_house_rules_remain_bound_to_the_sheet(encounter):
    encounter.do("house", house={"units": {"Halberd": HOUSE_TABLES}})
    encounter.rename("Halberd", "Vesper")
    encounter.add("Halberd", name="Second")
    assert has_house_tables(encounter, "Vesper") and has_house_tables(encounter, "Second")


def test_the_name_of_a_removed_or_renamed_unit_is_not_taken_as_a_prefix(encounter):
    encounter.add("Wasp", name="Wasp Queen")
    encounter.rename("Wasp", "Hornet")
    with pytest.raises(Refusal, match="no unit 'Wasp'"):
        encounter.hit("Wasp", 5)


def test_add_names_a_unit_or_its_numbered_copies(encounter):
    encounter.add("Raider", name="Baron")
    encounter.add("Raider", name="Guard", count=2)
    assert list(get_sides(encounter).items())[4:] == [
        ("Baron", "Baron"),
        ("Guard 1", "Guard"),
        ("Guard 2", "Guard"),
    ]


@pytest.mark.parametrize("sheets", [["Raider"], ["Raider", "Seer"]])
def test_add_refuses_a_taken_name_and_one_name_for_several_sheets(encounter, sheets):
    with pytest.raises(Refusal, match="name"):
        encounter.add(*sheets, name="wasp" if len(sheets) == 1 else "Baron")


def test_each_item_of_add_has_its_own_options():
    encounter = Encounter.new("swn")
    raiders = {"sheet": "Raider", "count": 2, "hidden": True, "side": "Foes", "values": {"hp": 12}}
    encounter.add("Halberd", raiders, side="Players")
    units = encounter.status().units.values()
    assert [(unit.side, unit.hidden) for unit in units] == [("Players", False), *[("Foes", True)] * 2]
    assert [unit.hp for unit in units][1:] == [12, 12] and len(encounter.log()) == 1


def test_an_invalid_item_of_add_adds_nothing():
    encounter = Encounter.new("swn")
    with pytest.raises(Refusal, match="hp"):
        encounter.add("Halberd", {"sheet": "Raider", "values": {"hp": "many"}})
    assert not encounter.status().units


def test_lone_units_of_one_sheet_never_share_a_side():
    encounter = Encounter.new("swn")
    encounter.add("Halberd")
    encounter.rename("Halberd", "Vesper")
    encounter.add("Halberd")
    encounter.add("Halberd", "Halberd")
    assert len(set(get_sides(encounter).values())) == 4


def test_copies_share_a_side_with_earlier_copies_and_not_with_a_lone_unit(encounter):
    encounter.add("Raider", count=2)
    encounter.add("Seer")
    encounter.add("Seer", count=2)
    sides = get_sides(encounter)
    assert sides["Raider 1"] == sides["Raider 4"] and sides["Seer"] != sides["Seer 2"] == sides["Seer 3"]


def test_the_party_is_the_first_side_added_whatever_the_turn_order(encounter):
    encounter.do("initiative", scores={"Raider 1": 50})
    assert encounter.status().party == encounter.world().party == "Heroes"


def test_a_side_named_players_is_the_party_even_after_its_last_unit_is_removed(encounter):
    encounter.add("Seer", side="PLAYERS")
    assert encounter.status().party == "PLAYERS"
    encounter.do("remove", target="Seer")
    assert encounter.status().party == "PLAYERS"


def test_the_party_side_updates_when_its_last_unit_changes_sides():
    encounter = Encounter.new("swn")
    assert encounter.status().party == ""
    encounter.add("Halberd", "Raider")
    encounter.do("set", target="Halberd", values={"side": "Heroes"})
    assert encounter.status().party == "Heroes"


def test_the_party_command_is_logged_overrides_the_default_and_can_be_undone(encounter):
    assert "Heroes → Raider" in encounter.do("party", side="raid").summary
    encounter.add("Seer", side="Players")
    assert encounter.status().party == "Raider"
    encounter.undo()
    encounter.undo()
    assert encounter.status().party == "Heroes"
    with pytest.raises(Refusal, match="Did you mean 'Heroes'"):
        encounter.do("party", side="Heros")


def test_bring_defaults_to_party_survivors_and_preserves_ids_and_party_membership(encounter):
    next_encounter = Encounter.new("swn")
    next_encounter.add("Seer")
    next_encounter.bring(encounter)
    assert (
        list(get_ids(next_encounter)) == ["Seer", "Halberd", "Wasp"]
        and next_encounter.status().party == "Heroes"
    )
    assert get_ids(next_encounter)["Halberd"] == get_ids(encounter)["Halberd"]


def test_bring_skips_a_destroyed_unit_and_takes_its_living_crew_on_foot():
    previous_encounter, next_encounter = Encounter.new("d20"), Encounter.new("d20")
    previous_encounter.add("Mule", count=2)
    previous_encounter.hit("Mule 1", 5000)
    next_encounter.bring(previous_encounter)
    units = next_encounter.status().units.values()
    assert [unit.name for unit in units if not unit.is_person] == ["Mule 2"]
    assert {unit.id for unit in units if unit.is_person} == set(
        previous_encounter.status().units["Mule 1"].occupant_ids
    )


def test_bring_preserves_an_existing_party_named_players(encounter):
    encounter.do("party", side="Heroes")
    next_encounter = Encounter.new("swn")
    next_encounter.add("Seer", side="Players")
    next_encounter.bring(encounter)
    assert next_encounter.status().party == "Players"


def test_bringing_a_survivor_twice_does_not_clone_it(encounter):
    next_encounter = Encounter.new("swn")
    next_encounter.bring(encounter, ["Halberd"])
    next_encounter.rename("Halberd", "Vesper")
    with pytest.raises(Refusal, match="here already, as Vesper"):
        next_encounter.bring(encounter, ["Halberd"])
    next_encounter.bring(encounter)
    with pytest.raises(Refusal, match="here already"):
        next_encounter.bring(encounter)
    assert list(get_ids(next_encounter)) == ["Vesper", "Wasp"]


def test_a_brought_lone_unit_does_not_join_the_side_of_a_unit_with_its_name():
    previous_encounter, next_encounter = Encounter.new("swn"), Encounter.new("swn")
    for target_encounter in (previous_encounter, next_encounter):
        target_encounter.add("Halberd")
    next_encounter.bring(previous_encounter)
    assert get_sides(next_encounter) == {"Halberd": "Halberd", "Halberd 2": "Halberd 2"}
    assert next_encounter.status().party == "Halberd 2"


def test_the_command_line_names_renames_and_sets_the_party(tmp_path):
    path = tmp_path / "fight.wreck"
    for arguments in (
        "new --rules swn",
        "add Raider",
        "add Halberd --name Ash",
        "rename Ash Oak",
        "party Ash",
    ):
        result = CliRunner().invoke(app, [*arguments.split(), "-e", str(path)])
        assert result.exit_code == 0, result.output
    status = Encounter.open(path).status()
    assert (list(status.units), status.party) == (["Raider", "Oak"], "Ash")
