"""P22: amounts with an explicit damage scale, and criticals that deal no damage."""

import pytest
from rules.ddp.factories import MECH, create_duel, create_truck_sheet, get_section_points
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, load_sheets, odds


@pytest.mark.parametrize("scale", ["DAP", "dap", "S.D.C.", "SDC", "s.d.c"])
def test_p22_dap_is_converted_against_ddp(scale):
    scenario = create_duel()
    scenario.hit("B", f"300 {scale}")
    scenario.hit("B", 300, scale=scale)
    assert get_section_points(scenario) == 370


@pytest.mark.parametrize("scale", ["DDP", "DD", "M.D.", "MD", "M.D.C.", "mdc"])
def test_p22_ddp_is_converted_against_dap(scale):
    scenario = ScriptedEncounter("ddp", B=create_truck_sheet())
    scenario.hit("B", f"1d6{scale}", [2])
    assert get_section_points(scenario) == 960


def test_p22_the_odds_read_the_written_scale():
    assert odds(create_duel().encounter, {"command": "hit", "target": "B", "damage": "300 DAP"}).damage == {
        15: 1
    }


def test_p22_a_weapon_keeps_its_written_scale():
    scenario = ScriptedEncounter(
        "ddp", A=MECH | {"weapons": [{"name": "gun", "damage": "4D6 S.D.C."}]}, B=MECH
    )
    scenario.attack("A", "B", [15, 24], defend="none")
    assert get_section_points(scenario) == 399


def test_p22_a_sheet_file_keeps_its_written_scales(tmp_path):
    path = tmp_path / "car.yaml"
    path.write_text(
        "rules: ddp\nname: Car\npilot: {hp: 30 SDC}\nweapons: [{name: gun, damage: 1D4 M.D.}]\n"
        "sections: [{name: body, kind: body, points: 300 S.D.C.}]"
    )
    (sheet,) = load_sheets(path)
    assert (sheet.scale, sheet.sections[0].points, sheet.pilot.hp) == ("dap", 300, 30)
    assert (sheet.weapons[0].damage, sheet.weapons[0].scale) == ("1d4", "ddp")


def test_p22_a_correction_converts_its_written_scale():
    scenario = create_duel()
    scenario.do("set", target="B", values={"body.points-": "300 DAP", "pilot.hp": "2 M.D."})
    assert (get_section_points(scenario), scenario["B"].pilot.hp) == (385, 40)


def test_p22_collision_dice_keep_their_written_scale():
    scenario = create_duel()
    scenario.do("collide", first="A", target="B", mph=[5, 5], first_dice="400 DAP", second_dice="400")
    assert (get_section_points(scenario, "B"), get_section_points(scenario, "A")) == (380, 360)


@pytest.mark.parametrize(
    "run_command",
    [
        lambda: create_duel().hit("B", "300 DAP", scale="ddp"),
        lambda: create_duel(weapons=[{"name": "gun", "damage": "4d6 SDC", "scale": "M.D."}]),
        lambda: create_duel(pilot={"hp": "20 MDC"}),
        lambda: ScriptedEncounter("ddp", B=create_truck_sheet(points="100 MDC")),
    ],
)
def test_p22_contradictory_scales_are_refused(run_command):
    with pytest.raises(Refusal, match="Make the two agree"):
        run_command()


def test_p22_a_table_rows_dice_take_no_scale():
    rows = [{"roll": 12, "label": "Explodes", "effect": "explode", "dice": "2d6 DAP"}]
    with pytest.raises(Refusal, match="has a damage scale"):
        create_duel().do("house", house={"tables": {"power": {"rows": rows}}})


def test_p22_a_hit_that_deals_no_damage_causes_no_critical():
    scenario = ScriptedEncounter(
        "ddp", A=MECH | {"weapons": [{"name": "pistol", "damage": "1d6 DAP"}]}, B=MECH
    )
    assert not scenario.hit("B", "19 DAP", critical=True).critical
    assert not scenario.attack("A", "B", [20, 6], defend="none").critical
    assert scenario.get_effect_kinds("B") == []
    assert odds(scenario.encounter, {"command": "attack", "attacker": "A", "target": "B"}).critical == 0


def test_p22_under_rolled_a_harmless_critical_rolls_on_its_table():
    scenario = create_duel({"ddp.harmless-critical": "rolled"})
    assert scenario.hit("B", "19 DAP", [8], at="leg", critical=True).critical
    assert scenario.get_effect_kinds("B") == ["leg-frozen"]
