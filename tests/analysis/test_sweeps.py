import pytest
from support.encounter_factories import GAME_IDS, SAMPLE_NAME_BY_GAME, create_encounter_with_sides

from wreckoner import Refusal, balance, compare, simulate
from wreckoner.analysis.simulation import variants
from wreckoner.analysis.source import restore_source_state

FAST_OPTIONS = {"fights": 300, "seed": 1, "workers": 1}


@pytest.fixture
def encounter():
    return create_encounter_with_sides("swn", ["Halberd", "Wasp"], ["Raider"] * 3)


def get_win_rates(comparison):
    return [trial.result.wins["A"] for trial in comparison.trials]


def test_a_ruling_sweep_runs_one_simulation_per_value(encounter):
    result = compare(encounter, "ruling", "armor", **FAST_OPTIONS)
    assert (result.varied, result.values) == ("swn.armor", ["by-class", "always"])
    encounter.do("rule", values={"armor": "always"})
    assert result.trials[1].result == simulate(encounter, paired=True, **FAST_OPTIONS)


def test_more_enemy_armor_and_more_enemies_both_lower_the_win_rate(encounter):
    for category, subject, values in (("field", "raid.armour", [6, 9, 14]), ("count", "Raider", [2, 3, 4])):
        low_value_rate, baseline_rate, high_value_rate = get_win_rates(
            compare(encounter, category, subject, values, **FAST_OPTIONS)
        )
        assert low_value_rate > baseline_rate + 0.1 > high_value_rate + 0.2


@pytest.mark.parametrize(
    ("path", "value", "get_field"),
    [
        ("Halberd.weapons.las.damage", "9d6", lambda sheet: sheet.weapons[0].damage),
        ("Halberd.pilot.skills.gunnery", 4, lambda sheet: sheet.pilot.skills["gunnery"]),
        ("Halberd.pilot.saves.luck", 4, lambda sheet: sheet.pilot.saves.luck),
        ("Halberd.noble", True, lambda sheet: sheet.noble),
    ],
)
def test_any_sheet_field_can_be_varied(encounter, path, value, get_field):
    assert (
        get_field(
            restore_source_state(variants.create_field_variant(encounter.get_snapshot(), path, value))
            .units[0]
            .base_sheet
        )
        == value
    )


def test_a_changed_sheet_keeps_the_damage_taken(encounter):
    encounter.hit("Raider 2", 16)
    units = restore_source_state(
        variants.create_field_variant(encounter.get_snapshot(), "Raider.base_hp", 50)
    ).units
    assert [(unit.side, unit.get_hit_points()) for unit in units[2:]] == [("B", 100), ("B", 90), ("B", 100)]
    units = restore_source_state(
        variants.create_field_variant(encounter.get_snapshot(), "Raider 3.base_hp", 50)
    ).units
    assert [unit.get_hit_points() for unit in units[2:]] == [46, 36, 100]


def test_a_changed_sheet_does_not_restore_a_disabled_unit(encounter):
    encounter.do("set", target="Raider 2", values={"hp": 0})
    assert (
        restore_source_state(variants.create_field_variant(encounter.get_snapshot(), "Raider.base_hp", 50))
        .units[3]
        .is_incapacitated()
    )


@pytest.mark.parametrize("game", GAME_IDS)
def test_balance_matches_three_units_with_three_identical_enemies(game):
    result = balance(
        create_encounter_with_sides(game, [SAMPLE_NAME_BY_GAME[game]] * 3),
        SAMPLE_NAME_BY_GAME[game],
        side="Foes",
        **FAST_OPTIONS,
    )
    assert (result.count, result.side, result.values) == (3, "Foes", ["1", "2", "3", "4"])
    assert result.verdict.startswith("Field 3")


def test_a_higher_goal_gives_fewer_enemies(encounter):
    assert balance(encounter, "Raider", goal=0.98, **FAST_OPTIONS).count == 2


def test_balance_reports_a_goal_unreachable_with_one_enemy():
    assert balance(create_encounter_with_sides("swn", ["Seer"]), "Anvil", **FAST_OPTIONS).verdict.startswith(
        "Even one is too many"
    )


@pytest.mark.parametrize(
    ("category", "subject", "values", "message"),
    [
        ("field", "Raider", [1], "UNIT.FIELD"),
        ("field", "Raider.armr", [1], "Did you mean 'armor'"),
        ("field", "Raider.armor", [1, "thick"], "whole number"),
        ("field", "Raider.armor.x", [1], "plain value"),
        ("field", "Raider.weapons.bow.ap", [1], "no part 'bow'"),
        ("field", "Raider.armor", [], "0 values"),
        ("ruling", "armor", ["never"], "not known"),
        ("count", "Raider", [0], "two sides"),
        ("count", "Raider", [101], "too high"),
        ("count", "Nobody", [1], "no unit or sample"),
    ],
)
def test_a_comparison_is_checked_before_any_fight(encounter, category, subject, values, message):
    with pytest.raises(Refusal, match=message):
        compare(encounter, category, subject, values, fights=10**9)


def test_a_sheet_on_two_sides_requires_a_side_argument():
    with pytest.raises(Refusal, match="several sides"):
        balance(create_encounter_with_sides("swn", ["Halberd"], ["Raider"], ["Raider"]), "Raider")
