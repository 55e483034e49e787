from random import Random

import pytest
from support.random_commands import generate_random_command
from support.sentinel_units import SENTINEL_NAME, SENTINEL_SIDE, create_sentinel_sheet, find_sentinels
from viewers import get_viewer

from wreckoner import Encounter, Refusal, rules
from wreckoner.encounter import InputOptions, demo, log
from wreckoner.encounter.views import (
    RedactedUnit,
    Viewer,
    build_player_log,
    build_player_view,
    run_player_command,
)
from wreckoner.engine.status import UnitStatus


@pytest.fixture
def encounter():
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", "Wasp", side="Players")
    encounter.add("Raider", side="Raiders")
    encounter.add(create_sentinel_sheet(encounter.game), side=SENTINEL_SIDE, hidden=True)
    return encounter


@pytest.fixture
def player_viewer(encounter):
    return get_viewer(encounter, "Halberd")


def get_last_player_lines(encounter):
    viewer = get_viewer(encounter, "Halberd")
    return [
        line.text + log.format_line_suffix(line) for line in build_player_log(encounter, viewer)[-1].lines
    ]


def collect_player_responses(encounter, viewer, rng):
    """Return the viewer's view, and the result or refusal of each of several random commands."""
    responses = [build_player_view(encounter, viewer)]
    for raw_command in (
        {"command": "attack", "target": rng.choice(["Z", "zq", "ghost", "Zqghost", "", "Masked"])},
        {"command": "answer", "value": rng.choice(["roll", "roll", "z", "999"])},
        {"command": "attack", "target": "Masked", "also": [rng.choice(["Z", "Masked", ""])]},
        {"command": "delay", "after": rng.choice(["Z", "Masked"])},
        {"command": "board", "target": rng.choice(["Z", "Masked"])},
        {"command": rng.choice(["next", "next", "undo", "cancel"])},
    ):
        try:
            responses.append(
                run_player_command(encounter, viewer, raw_command, player_units=[responses[0].status.you])
            )
        except Refusal as refusal:
            responses.append(str(refusal))
    return responses


@pytest.mark.parametrize("game_id", rules.list_game_ids())
@pytest.mark.parametrize("seed", range(3))
def test_random_play_leaks_no_hidden_unit_or_enemy_stats(game_id, seed):
    encounter, rng = Encounter.new(game_id, seed=seed), Random(seed)
    demo.add_demo_units(encounter)
    player_unit = encounter.world().units[0]
    encounter.add(create_sentinel_sheet(encounter.game), side=SENTINEL_SIDE, hidden=True)
    encounter.add(
        {**create_sentinel_sheet(encounter.game), "name": "Zqxally"}, side=player_unit.side, hidden=True
    )
    encounter.add(create_sentinel_sheet(encounter.game, "Masked", has_sentinel_weapons=False), side="Others")
    encounter.do("real-dice", who=[player_unit.name, SENTINEL_NAME])
    viewer, command_count = Viewer(unit_id=player_unit.id), 0
    for _ in range(120):
        name, fields = generate_random_command(encounter.world(), rng)
        if encounter.get_pending_command():
            options = encounter.get_pending_command().question.options
            is_many = encounter.get_pending_command().question.many
            name, fields = "answer", {"value": options[-1].value if is_many else rng.choice(["roll", "rest"])}
        elif name == "set" and set(fields["values"]) & {"hidden", "revealed", "side"}:
            continue
        elif name in ("escape", "board") and fields["target"] == "Masked":
            continue  # its pilot would become a visible unit, or another pilot would capture it
        elif name == "board" and "zqx" in fields["person"].lower():
            continue  # the hidden person would become the pilot of a visible machine
        try:
            encounter.run({**fields, "command": name}, InputOptions(ask="table", seated=[player_unit.name]))
        except Refusal:
            continue
        command_count += 1
        assert not find_sentinels(collect_player_responses(encounter, viewer, rng))
    assert command_count > 40 and find_sentinels(encounter.log())
    assert not find_sentinels([build_player_log(encounter, viewer), build_player_log(encounter, Viewer())])


def test_allies_are_visible_enemies_are_redacted_and_hidden_units_are_omitted(encounter, player_viewer):
    units = build_player_view(encounter, player_viewer).status.units
    assert list(units) == ["Halberd", "Wasp", "Raider"]
    assert isinstance(units["Wasp"], UnitStatus) and isinstance(units["Raider"], RedactedUnit)


@pytest.mark.parametrize(
    ("hp", "condition", "expected_fraction"),
    [
        (46, "unscathed", 1),
        (45, "damaged", 0.75),
        (23, "damaged", 0.75),
        (22, "badly damaged", 0.4),
        (1, "crippled", 0.15),
        (0, "disabled", 0),
    ],
)
def test_an_enemys_condition_is_quantized(encounter, player_viewer, hp, condition, expected_fraction):
    encounter.do("set", target="Raider", values={"hp": str(hp)})
    raider = build_player_view(encounter, player_viewer).status.units["Raider"]
    assert (raider.condition, raider.left, raider.parts[0].left) == (
        condition,
        expected_fraction,
        expected_fraction,
    )


def test_a_hidden_change_affects_neither_the_player_view_nor_its_version(encounter, player_viewer):
    before = build_player_view(encounter, player_viewer)
    encounter.hit(SENTINEL_NAME, "3d6", critical=True)
    encounter.do("effect-add", target=SENTINEL_NAME, name="Lurking", **{"for": "1d4 rounds"})
    encounter.do("effect-add", target="Raider", name="sensors-damaged")
    encounter.do("set", target="Raider", values={"pilot.hp": "1"})
    encounter.do("real-dice", who=[SENTINEL_NAME])
    encounter.add("Raider", hidden=True)
    encounter.do("remove", target=SENTINEL_NAME)
    assert build_player_view(encounter, player_viewer) == before


def test_externally_visible_damage_is_not_redacted(encounter, player_viewer):
    encounter.do("effect-add", target="Raider", name="weapon-destroyed", on="autocannon")
    raider = build_player_view(encounter, player_viewer).status.units["Raider"]
    assert {name: weapon.condition for name, weapon in raider.weapons.items()} == {"autocannon": "destroyed"}
    assert get_last_player_lines(encounter) == ["Raider: autocannon destroyed"]


def test_a_players_attack_shows_their_dice_and_redacts_the_targets_stats(encounter):
    encounter.attack("Halberd", "Raider", dice=[15, 20])
    assert get_last_player_lines(encounter) == [
        "Halberd attacks Raider with laser",
        "To hit (Halberd): 1d20 = 15 → hit",
        "Damage (Halberd): 3d10 = 20",
        "Raider is damaged",
        "laser is ready again in round 3",
    ]


def test_an_enemy_attack_shows_damage_and_redacts_its_dice(encounter):
    encounter.attack("Raider", "Halberd", dice=[2])
    assert get_last_player_lines(encounter) == ["Raider attacks Halberd with autocannon", "It misses"]


def test_a_hidden_attacker_is_absent_from_the_log_and_from_the_cause_of_an_effect(encounter, player_viewer):
    encounter.attack(SENTINEL_NAME, "Halberd", dice=[20, 3])
    assert get_last_player_lines(encounter)[0] == "Halberd comes under attack"
    (effect,) = build_player_view(encounter, player_viewer).status.units["Halberd"].effects
    assert str(effect.cause) == "an attack"


def test_the_turn_order_omits_a_hidden_unit_and_its_turn_names_no_unit(encounter, player_viewer):
    encounter.do("initiative", scores={SENTINEL_NAME: 9, "Raider": 8, "Wasp": 7, "Halberd": 6})
    assert get_last_player_lines(encounter) == ["Initiative", "1. Raider", "2. Wasp (7)", "3. Halberd (6)"]
    assert build_player_view(encounter, player_viewer).status.turn is None


def test_hiding_a_unit_redacts_its_earlier_entries_even_after_removal(encounter, player_viewer):
    encounter.hit("Raider", 20)
    encounter.do("set", target="Raider", values={"hidden": "yes"})
    encounter.do("remove", target="Raider")
    assert [entry.summary for entry in build_player_log(encounter, player_viewer)] == [
        "Joining the fight: Halberd, Wasp"
    ]


def test_unhiding_a_unit_does_not_reveal_its_earlier_entries(encounter, player_viewer):
    encounter.hit(SENTINEL_NAME, 20)
    encounter.do("set", target=SENTINEL_NAME, values={"hidden": "no"})
    assert [e.summary for e in build_player_log(encounter, player_viewer) if SENTINEL_NAME in e.summary] == [
        f"{SENTINEL_NAME} comes into view"
    ]


def test_a_revealed_unit_is_seen_in_full(encounter, player_viewer):
    encounter.do("set", target="Raider", values={"revealed": "yes"})
    encounter.attack("Halberd", "Raider", dice=[2])
    assert build_player_view(encounter, player_viewer).status.units["Raider"].hp == 46
    assert "target's AC" in get_last_player_lines(encounter)[1]


def test_a_hidden_player_still_sees_their_own_unit(encounter, player_viewer):
    encounter.do("set", target="Halberd", values={"hidden": "yes"})
    assert "Halberd" in build_player_view(encounter, player_viewer).status.units
    assert "Halberd" not in build_player_view(encounter, get_viewer(encounter, "Wasp")).status.units


def test_the_last_visible_entries_are_found_before_any_number_of_hidden_ones(encounter, player_viewer):
    for _ in range(20):
        encounter.hit(SENTINEL_NAME, 1)
    assert (
        build_player_log(encounter, player_viewer, last=2) == build_player_log(encounter, player_viewer)[-2:]
    )
    assert len(build_player_log(encounter, player_viewer, last=2)) == 2
