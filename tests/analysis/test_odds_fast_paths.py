"""The exact odds, with every shortcut, equal a naive enumeration on seeded random units and house tables."""

import os
from random import Random

import pytest
from analysis.test_odds_differential import flatten_odds
from support.encounter_factories import create_attack_command, create_encounter_with_sides, create_hit_command
from support.naive_odds import compute_naive_odds

from wreckoner import odds
from wreckoner.dice import parse
from wreckoner.encounter import executor
from wreckoner.engine import context
from wreckoner.engine.enumeration import branches
from wreckoner.engine.unit import Unit

pytestmark = pytest.mark.skipif(
    not context.__file__.endswith(".py"), reason="an interpreted class cannot subclass a compiled one"
)
SEEDS = range(int(os.environ.get("WRECKONER_ODDS_SEEDS", "12")))


@pytest.fixture(autouse=True)
def coarse_dice(monkeypatch):
    """Patch 2d4, 2d6 and 1d100 to three outcomes each, to speed up the naive enumeration."""
    for text in ("2d4", "2d6", "1d100"):
        dice = parse(text)
        outcomes = ((dice.low, 0.25), ((dice.low + dice.high) // 2, 0.45), (dice.high, 0.3))
        monkeypatch.setattr(dice, "_outcomes", outcomes)
    branches.build_band_branches.cache_clear()
    yield
    branches.build_band_branches.cache_clear()


def create_table(rng, rows, row_count, fall_through_probability=0.2, first_row=None):
    selected = [first_row or rng.choice(rows), *rng.sample(rows, row_count - 1)]
    return {
        "die": f"1d{row_count}",
        "moves_on": rng.random() < fall_through_probability,
        "rows": [{"roll": index, "label": f"Row {index}", **row} for index, row in enumerate(selected, 1)],
    }


def create_weapons(rng, count, damages, **field_options):
    return [
        {
            "name": f"gun {index}",
            "damage": rng.choice(damages),
            **{field: rng.choice(options) for field, options in field_options.items()},
        }
        for index in range(count)
    ]


def create_swn_case(rng):
    rows = [
        {"effect": "armor", "dice": "1d2"},
        {"effect": "suit-tear", "dice": "1d3"},
        {"mods": {"ac": 3, "armor": -1, "saves": -2}},
        *[
            {"effect": name}
            for name in ("ammunition", "power-severed", "ecm", "weapon", "comms", "equipment")
        ],
    ]
    guns = create_weapons(rng, rng.randint(1, 3), ["1d4", "1d3+3", "7"], needs_targeting=[False, True])
    target = {
        "name": "B",
        "class": rng.choice(["light", "suit"]),
        "hp": rng.randint(2, 14),
        "ac": 8,
        "armor": rng.randint(0, 4),
        "pilot": {"hp": rng.randint(1, 5)},
        "weapons": create_weapons(rng, 1, ["1d3+2"], type=["explosive"], ammo=[1, 3]),
        "systems": [{"name": "field", "power": 3, **rng.choice([{}, {"ecm": True}, {"mods": {"armor": 2}}])}],
        "tables": {"critical": create_table(rng, rows, 4, first_row={"effect": "ammunition"})},
    }
    attacker = {"name": "A", "class": "light", "hp": 9, "ac": 5, "weapons": guns}
    return attacker, target, create_attack_command("A", "B", *[gun["name"] for gun in guns])


def create_d20_case(rng):
    rows = [{"effect": name} for name in ("crew", "crew", "passenger", "engine", "special", "cargo")]
    rows.append({"mods": {"armor": -2, "defence": -2}})
    guns = create_weapons(
        rng, rng.choice([1, 2, 2, 2]), ["1d3x4", "1d2x7", "1d2+9"], type=["fire", "explosion"]
    )
    is_moving, is_suit = rng.random() < 0.6, rng.random() < 0.25
    if not is_moving:
        guns.append({"name": "last", "damage": "1d2x5"})
    target = {
        "name": "B",
        "kind": "suit" if is_suit else "vehicle",
        "hp": rng.randint(6, 22),
        "armor": rng.randint(0, 2),
        "defence": 9,
        "speed": rng.choice(["alley", "street"]) if is_moving else "stationary",
        "terrain": rng.choice(["ground", "water"]),
        "abilities": [{"name": "field", "mods": rng.choice([{}, {"armor": 1, "saves": 4}])}],
        "pilot": {"hp": rng.randint(2, 24), "piloting": rng.choice([0, 2, 4, 7, 8])},
        "crew": [] if is_suit else [{"name": "Bo", "hp": rng.randint(2, 9)}][: rng.randint(0, 3)],
        "passengers": [] if is_suit or is_moving else [{"name": "Cy", "hp": 4}],
        "tables": {
            "system": create_table(rng, rows, 3, 0.1, {"effect": "propulsion" if is_moving else "crew"})
        },
    }
    attacker = {"name": "A", "hp": 9, "weapons": guns}
    command = rng.choice(
        [
            *[create_attack_command("A", "B", *[gun["name"] for gun in guns])] * 4,
            create_hit_command("B", "1d3x5", critical=True, type="fire"),
            {"command": "collide", "first": "B", "wall": True},
        ]
    )
    if command["command"] == "collide":
        target |= {"size": "tiny", "speed": "highway", "hp": rng.randint(3, 9), "cover": "half"}
    return attacker, target, command


def create_ddp_case(rng):
    rows = [
        {"effect": "explode", "dice": "1d2"},
        {"effect": "output-lost", "dice": "1d2+1"},
        {"effect": "pilot-percent", "amount": 1},
        {"effect": "controls-damaged", "dice": "1d2"},
        {"effect": "section", "part": "arm"},
        *[{"effect": name} for name in ("severed", "fall", "shut-down", "immobilized", "halved", "offline")],
    ]
    guns = create_weapons(rng, rng.randint(1, 3), ["1d3x3", "1d2x8", "1d3"], melee=[False, False, True])
    sections = [
        {"name": "body", "kind": "body", "points": rng.randint(8, 30)},
        {"name": "arm", "kind": "arm", "points": rng.randint(4, 20)},
        {"name": "pod", "kind": "equipment", "points": 12, "mods": rng.choice([{}, {"power_output": 30}])},
    ]
    body_table = create_table(rng, rows, 3, first_row=rows[0])
    arm_rows = [row for row in rows if row["effect"] != "section"]
    target = {
        "name": "B",
        "power_output": rng.choice([40, 90]),
        "pilot": {"hp": rng.randint(3, 14), "actions": 2},
        "sections": sections,
        "tables": {
            "body": body_table,
            "arm": create_table(rng, arm_rows, 2),
            "equipment": create_table(rng, arm_rows, 3, first_row={"effect": "halved"}),
        },
    }
    attacker = {"name": "A", "pilot": {"critical": 18}, "sections": sections[:1], "weapons": guns}
    options = {
        "at": rng.choice(["body", "body", "arm", "pod"]),
        "defend": rng.choice([None, "none", "dodge"]),
    }
    if options["defend"] != "none":
        del guns[2:]
    return attacker, target, create_attack_command("A", "B", *[gun["name"] for gun in guns], **options)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("game", "create_case"), [("swn", create_swn_case), ("d20", create_d20_case), ("ddp", create_ddp_case)]
)
def test_the_odds_equal_a_naive_enumeration(game, create_case, seed):
    attacker, target, command = create_case(Random(seed))
    encounter = create_encounter_with_sides(game, [attacker], [target])
    actual, state = odds(encounter, command), encounter.world()
    expected = compute_naive_odds(
        state, executor.parse_command(state.game, command), state.find_unit("B", Unit)
    )
    assert actual.method == "exact"
    assert flatten_odds(actual) == pytest.approx(expected, abs=1e-11)
