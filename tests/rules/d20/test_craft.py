"""D36: launching a carried craft."""

import pytest
from rules.d20.factories import apply_system_hit, create_single_unit, disable_unit

from wreckoner import Refusal, rules
from wreckoner.engine.resources import load_samples

POD = {"name": "pod", "sheet": {"hp": 12, "armor": 2}}


def launch_craft(scenario, name="pod"):
    return scenario.do("launch", target="B", craft=name)


def test_d36_a_craft_launches_with_the_damage_that_it_took_as_cargo():
    scenario = create_single_unit(cargo=[POD])
    apply_system_hit(scenario, 5)
    launch_craft(scenario)
    unit = scenario["pod"]
    assert (unit.hp, unit.max_hp, unit.armor, unit.side) == (5, 12, 2, "B")


@pytest.mark.parametrize(("sheet_name", "max_hp"), [("kestrel", 44), ("B", 60)])
def test_d36_an_entry_can_name_a_sample_or_a_unit(sheet_name, max_hp):
    scenario = create_single_unit(cargo=[{"name": "pod", "sheet": sheet_name}])
    launch_craft(scenario)
    assert scenario["pod"].hp == max_hp


def test_d36_a_launched_craft_is_no_longer_cargo():
    scenario = create_single_unit(cargo=[POD])
    launch_craft(scenario)
    assert "No effect" in str(apply_system_hit(scenario, 5))
    disable_unit(scenario)
    with pytest.raises(Refusal, match="has launched already"):
        launch_craft(scenario)


def test_d36_d22_only_a_craft_that_survived_launches_from_a_wreck():
    scenario = create_single_unit(cargo=[POD, POD | {"name": "skiff"}])
    disable_unit(scenario, [4, 5], 120)
    launch_craft(scenario)
    with pytest.raises(Refusal, match="skiff does not work"):
        launch_craft(scenario, "skiff")


def test_d36_a_craft_without_a_sheet_cannot_launch():
    with pytest.raises(Refusal, match="no sheet to launch with"):
        launch_craft(create_single_unit(cargo=[{"name": "pod", "craft": True}]))


@pytest.mark.parametrize(
    ("sheet", "expected_message"), [({"hp": 0}, r"cargo\[1\].sheet.hp: .*too low"), ("{hp", "not valid JSON")]
)
def test_d36_an_invalid_nested_sheet_is_refused(sheet, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        create_single_unit(cargo=[{"name": "pod", "sheet": sheet}])


def test_d36_every_craft_of_every_sample_launches():
    scenario = create_single_unit()
    crafts = [
        (name, item)
        for name, sheet in load_samples(rules.load_game("d20")).items()
        for item in sheet.cargo
        if item.craft
    ]
    scenario.encounter.add(*{name for name, _ in crafts})
    for name, item in crafts:
        scenario.do("launch", target=name, craft=item.name)
        assert scenario[item.name].hp == item.hp
    assert len(crafts) == 4
