"""Tests that `balance` measures the party's win rate and adds unit copies to the enemy side."""

import pytest
from support.encounter_factories import create_encounter_with_sides

from wreckoner import Refusal, balance, compare

FAST_OPTIONS = {"fights": 40, "seed": 1, "workers": 1}


@pytest.mark.parametrize("enemy", ["Wasp", "Halberd"])
def test_a_new_enemy_or_a_copy_of_a_party_sheet_joins_the_enemies(enemy):
    result = balance(create_encounter_with_sides("swn", ["Halberd"] * 2, ["Raider"]), enemy, **FAST_OPTIONS)
    assert (result.party, result.side) == ("A", "B")
    for trial in result.trials:
        sides = [unit.side for unit in trial.result.units.values()]
        assert sides == ["A", "A"] + ["B"] * (1 + int(trial.value))


def test_a_third_side_does_not_count_as_the_party():
    result = balance(
        create_encounter_with_sides("swn", ["Seer"], ["Raider"], ["Anvil"]), "Raider", **FAST_OPTIONS
    )
    wins = next(trial.result.wins for trial in result.trials if trial.value == str(result.count))
    assert wins["C"] > 0
    assert result.share == wins["A"] / sum(wins.values())


def test_balance_uses_the_current_party():
    encounter = create_encounter_with_sides("swn", ["Raider"], ["Halberd"])
    encounter.do("party", side="B")
    result = balance(encounter, "Wasp", **FAST_OPTIONS)
    assert (result.party, result.side) == ("B", "A")


def test_a_party_with_no_enemies_faces_a_new_side_even_of_its_own_sheet():
    encounter = create_encounter_with_sides("swn")
    encounter.add("Halberd", side="Halberd")
    assert balance(encounter, "Halberd", **FAST_OPTIONS).side == "Enemies"


def test_a_party_with_no_units_is_refused():
    encounter = create_encounter_with_sides("swn", ["Halberd"], ["Raider"], ["Wasp"])
    encounter.do("party", side="C")
    encounter.do("remove", target="Wasp")
    with pytest.raises(Refusal, match="The party has no unit"):
        balance(encounter, "Raider")


def test_the_enemy_cannot_join_the_party():
    with pytest.raises(Refusal, match="A is the party's side"):
        balance(create_encounter_with_sides("swn", ["Halberd"], ["Raider"]), "Raider", side="a")


@pytest.mark.parametrize(("sheet", "expected"), [("Wasp", "ABBB"), ("Halberd", "AAB")])
def test_compare_varies_a_party_sheet_in_the_party_and_a_new_one_among_the_enemies(sheet, expected):
    (trial,) = compare(
        create_encounter_with_sides("swn", ["Halberd"], ["Raider"]), "count", sheet, [2], **FAST_OPTIONS
    ).trials
    assert "".join(sorted(unit.side for unit in trial.result.units.values())) == expected
