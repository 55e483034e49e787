"""Tests of the charge and ram options that are listed for the fight screen."""

import pytest

from wreckoner.encounter import Encounter
from wreckoner.encounter.approach_offers import list_approach_offers


def create_encounter(game_id, names, target_hex):
    encounter = Encounter.new(game_id, seed=1)
    encounter.do("map-new", columns=60, rows=3)
    for name, hex_name in zip(names, ("1,2", target_hex), strict=True):
        encounter.add(name, side=name)
        encounter.do("place", target=name, hex=hex_name, facing="se")
    return encounter


def list_offers(encounter):
    state = encounter.world()
    return list_approach_offers(state, *state.units)


@pytest.mark.parametrize(
    ("game_id", "names", "title"),
    [
        ("swn", ("Halberd", "Raider"), "Charge with glaive"),
        ("d20", ("Bastion", "Jackal"), "Ram"),
        ("ddp", ("Rampart", "Strider"), "Ram"),
    ],
)
def test_an_approach_is_listed_only_in_reach_and_ends_at_its_paths_last_hex(game_id, names, title):
    assert list_offers(create_encounter(game_id, names, "60,2")) == []
    encounter = create_encounter(game_id, names, "5,2")
    (offer,) = list_offers(encounter)
    assert offer.title == title
    encounter.run(offer.command)
    assert encounter.status().units[names[0]].position == offer.path[-1] != "1,2"
