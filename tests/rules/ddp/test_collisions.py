import pytest
from rules.ddp.factories import create_truck_sheet, get_section_points
from support.scripted_encounter import ScriptedEncounter

from wreckoner import Refusal, rules
from wreckoner.encounter.calculator import run_calculator
from wreckoner.encounter.storage.records import InputOptions
from wreckoner.rules.ddp.collision import get_collision_dice
from wreckoner.rules.ddp.commands import CalculateCollisionCommand, CalculateDropCommand
from wreckoner.validation.structs import parse_struct


def run_collision(first, second, dice, rulings=None, **fields):
    """Collide the sheets `first` and `second`, and return the body points that each loses."""
    scenario = ScriptedEncounter("ddp", rulings, A=first, B=second)
    scenario.do("collide", dice, first="A", target="B", **fields)
    return tuple(
        scenario[name].sections["body"].max_points - get_section_points(scenario, name) for name in "AB"
    )


@pytest.mark.parametrize(
    ("lbs", "dice"),
    [(399, "1d6"), (400, "1d8"), (2999, "1d8"), (3000, "1d10"), (26000, "1d10+1d3"), (47000, "2d12")],
)
def test_p3_weight_determines_the_dice(lbs, dice):
    assert get_collision_dice(lbs).text == dice


def test_p3_the_maximum_roll_of_a_heavy_unit_equals_its_tons():
    assert [get_collision_dice(2000 * tons).high for tons in range(10, 300)] == list(range(10, 300))


def test_p3_p4_a_collision_matches_the_rulebook_semi_and_car_example():
    assert run_collision(create_truck_sheet(), create_truck_sheet(1), [16, 8], mph=[80, 50]) == (
        8 * 13,
        16 * 13,
    )


@pytest.mark.parametrize(("mph", "expected_loss"), [(0.5, 10), (2.3, 23), (9.9, 99), (19.9, 100)])
def test_p4_closing_speed_is_at_least_one_mph(mph, expected_loss):
    assert (
        run_collision(create_truck_sheet(), create_truck_sheet(), [100, 2], closing=mph, first_dice="1d100")[
            1
        ]
        == expected_loss
    )


def test_p3_a_wall_returns_the_units_own_dice():
    scenario = ScriptedEncounter("ddp", B=create_truck_sheet())
    scenario.do("collide", [9], first="B", wall=True, mph=[59, 0])
    assert get_section_points(scenario) == 955


def test_p3_p4_the_gm_may_give_dice_and_a_closing_speed():
    assert run_collision(
        create_truck_sheet(), create_truck_sheet(), [100, 15], closing=5, first_dice="1d100"
    ) == (7, 50)


@pytest.mark.parametrize(("ruling", "expected_return_damage"), [("tenth", 1), ("summed", 60)])
def test_p4_a_standing_unit_deals_a_tenth(ruling, expected_return_damage):
    assert run_collision(
        create_truck_sheet(), create_truck_sheet(), [10, 12], {"ddp.stationary": ruling}, mph=[50, 0]
    ) == (expected_return_damage, 50)


@pytest.mark.parametrize(("other", "expected_loss"), [("dap", (3, 100)), ("ddp", (6, 5))])
def test_p5_a_collision_has_its_own_factors_between_scales(other, expected_loss):
    assert (
        run_collision(
            create_truck_sheet(scale="ddp"), create_truck_sheet(scale=other), [10, 12], mph=[30, 20]
        )
        == expected_loss
    )


@pytest.mark.parametrize(
    ("first", "second", "mph", "dice", "expected_loss"),
    [
        (create_truck_sheet(8), create_truck_sheet(), [30, 30], [15], (90, 90)),
        (create_truck_sheet(7), create_truck_sheet(), [30, 30], [5, 15], (90, 30)),
        (create_truck_sheet(), create_truck_sheet(8, 40), [60, 0], [15], (40, 40)),
        (create_truck_sheet(), create_truck_sheet(8), [0, 60], [10], (60, 60)),
    ],
)
def test_p6_units_of_similar_weight_share_a_roll(first, second, mph, dice, expected_loss):
    assert run_collision(first, second, dice, {"ddp.ramming": "realistic"}, mph=mph) == expected_loss


@pytest.mark.parametrize(
    ("lbs", "feet", "roll", "scale", "expected_loss"),
    [(399, 39, 30, "dap", 120), (5, 500, 7, "dap", 70), (100, 0, 7, "ddp", 14)],
)
def test_p7_drop_damage_increases_with_height_up_to_tenfold(lbs, feet, roll, scale, expected_loss):
    scenario = ScriptedEncounter("ddp", B=create_truck_sheet())
    scenario.do("drop", [roll], target="B", lbs=lbs, feet=feet, scale=scale)
    assert get_section_points(scenario) == 1000 - expected_loss


@pytest.mark.parametrize(
    ("command", "dice", "answers"),
    [
        (CalculateCollisionCommand(tons=[16, 1], mph=[80, 50]), [16, 8], ["takes 208 DAP", "takes 104 DAP"]),
        (CalculateDropCommand(lbs=300, feet=30), [20], ["takes 80 DAP", "takes 4 DDP"]),
    ],
)
def test_the_calculators_need_no_units(command, dice, answers):
    result_text = repr(run_calculator(rules.load_game("ddp"), command, InputOptions(dice=dice), {}))
    assert [answer for answer in answers if answer in result_text] == answers


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"target": "B"}, "Nothing is moving"),
        ({"target": "B", "mph": [-5, 0]}, "too low"),
        ({"target": "A", "mph": [5, 0]}, "itself"),
        ({"target": "B", "mph": [5, 0]}, "B has no weight"),
        ({"mph": [5, 0]}, "second unit or a wall"),
    ],
)
def test_an_invalid_collision_is_refused_with_its_cause(fields, cause):
    with pytest.raises(Refusal, match=cause):
        ScriptedEncounter("ddp", A=create_truck_sheet(), B=create_truck_sheet(None)).do(
            "collide", first="A", **fields
        )


def test_a_calculator_takes_one_weight_for_each_party():
    with pytest.raises(Refusal, match="Give 2"):
        parse_struct(CalculateCollisionCommand, {"tons": [16], "mph": [80, 50]})
