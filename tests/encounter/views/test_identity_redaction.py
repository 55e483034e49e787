"""Views and the players' log identify units by id, and read no entry that is hidden from the viewer."""

from contextlib import suppress
from random import Random

import pytest
from support.random_commands import create_all_samples_encounter, generate_random_command
from viewers import get_viewer

from wreckoner import Encounter, Refusal, rules
from wreckoner.encounter.storage import database
from wreckoner.encounter.views import (
    ForbiddenError,
    RedactedUnit,
    Viewer,
    build_player_log,
    build_player_view,
    run_player_command,
)
from wreckoner.encounter.views.event_redaction import EventRedactor
from wreckoner.encounter.views.player_log import redact_entry
from wreckoner.encounter.views.visibility import Visibility, get_unit_visibilities


@pytest.fixture
def encounter():
    encounter = Encounter.new("swn", seed=1)
    encounter.add("Halberd", side="Players")
    encounter.add("Raider", side="Raiders")
    encounter.add("Seer", side="Raiders", hidden=True)
    return encounter


def get_summaries(encounter, viewer):
    return [entry.summary for entry in build_player_log(encounter, viewer)]


def test_a_viewer_retains_a_renamed_unit_and_an_enemy_with_its_old_name_is_redacted(encounter):
    viewer = get_viewer(encounter, "Halberd")
    encounter.hit("Halberd", 30)
    encounter.hit("Raider", 30)
    before = build_player_log(encounter, viewer)
    encounter.rename("Halberd", "Vesper")
    encounter.rename("Raider", "Halberd")
    status = build_player_view(encounter, viewer).status
    assert status.you == "Vesper" and isinstance(status.units["Halberd"], RedactedUnit)
    assert build_player_log(encounter, viewer)[:-2] == before
    assert get_summaries(encounter, viewer)[-1] == "Raider is now called Halberd"


def test_a_viewer_of_a_removed_unit_gets_no_access_to_a_unit_with_its_name(encounter):
    viewer = get_viewer(encounter, "Halberd")
    encounter.do("remove", target="Halberd")
    encounter.add("Halberd", side="Raiders")
    status = build_player_view(encounter, viewer).status
    assert status.you is None and all(isinstance(unit, RedactedUnit) for unit in status.units.values())


def test_hiding_a_renamed_unit_hides_the_entries_under_its_old_name(encounter):
    viewer = get_viewer(encounter, "Halberd")
    encounter.hit("Raider", 30)
    encounter.rename("Raider", "Baron")
    encounter.do("set", target="Baron", values={"hidden": "yes"})
    encounter.rename("Seer", "Secret")
    assert get_summaries(encounter, viewer) == ["Halberd joins the fight"]


def test_a_rename_does_not_give_a_second_attack(encounter):
    viewer, attack = get_viewer(encounter, "Halberd"), {"command": "attack", "target": "Raider"}
    run_player_command(encounter, viewer, attack)
    encounter.rename("Halberd", "Vesper")
    with pytest.raises(ForbiddenError, match="used its action"):
        run_player_command(encounter, viewer, attack)


def test_the_starting_damage_of_an_enemy_is_not_shown(encounter):
    encounter.add({"sheet": "Wasp", "count": 2, "values": {"hp": 13}})
    entry = build_player_log(encounter, get_viewer(encounter, "Halberd"))[-1]
    assert entry.summary == "Joining the fight: Wasp 1, Wasp 2" and len(entry.lines) == 2


def test_a_player_who_names_a_departed_unit_does_not_attack_one_with_a_longer_name(encounter):
    encounter.add("Raider", name="Raider Chief")
    encounter.add("Raider", name="Seer Hunter")
    for name in ("Raider", "Seer"):
        encounter.do("remove", target=name)
    viewer = get_viewer(encounter, "Halberd")
    with pytest.raises(Refusal, match="no unit 'raider'"):
        run_player_command(encounter, viewer, {"command": "attack", "target": "raider"})
    # A refusal here would show that a hidden unit had this name.
    assert (
        "Seer Hunter"
        in run_player_command(encounter, viewer, {"command": "attack", "target": "seer"}).summary
    )


def redact_every_entry(encounter, viewer):
    """Return the expected result of `build_player_log`, computed without the index."""
    units = encounter.status().units.values()
    viewer = viewer.bind_to_unit(viewer.find_own_unit(units))
    lowest_by_id = {
        role.id: viewer.get_visibility(role) for role in get_unit_visibilities(encounter.status()).values()
    }
    redacted = []
    for entry in reversed(encounter.get_entries()):
        for role in entry.cast.values():
            lowest_by_id[role.id] = min(
                viewer.get_visibility(role), lowest_by_id.get(role.id, Visibility.FULL)
            )
        visibilities = {name: lowest_by_id[role.id] for name, role in entry.cast.items()}
        redacted.insert(0, redact_entry(EventRedactor(encounter.game, visibilities, {}), entry))
    return list(filter(None, redacted))


@pytest.mark.parametrize("game_id", rules.list_game_ids())
@pytest.mark.parametrize("seed", range(2))
def test_the_index_omits_no_entry_that_redaction_shows(game_id, seed):
    encounter, rng = create_all_samples_encounter(game_id), Random(seed)
    viewers = [Viewer(), *(Viewer(unit_id=unit.id) for unit in encounter.world().units[:3])]
    for step in range(1, 121):
        state = encounter.world()
        name, fields = generate_random_command(state, rng)
        if rng.random() < 0.3:
            flag = {rng.choice(["hidden", "revealed"]): rng.choice(["yes", "no"])}
            values = rng.choice([flag, flag, {"side": rng.choice(state.units).side}])
            name, fields = "set", {"target": rng.choice(state.units).name, "values": values}
        elif rng.random() < 0.1:
            name, fields = rng.choice([("undo", {}), ("amend", {"roll": 1, "value": "roll"})])
        with suppress(Refusal):
            encounter.do(name, **fields)
        for viewer in viewers if step % 40 == 0 else ():
            expected = redact_every_entry(encounter, viewer)
            assert expected and build_player_log(encounter, viewer) == expected
            assert build_player_log(encounter, viewer, last=3) == expected[-3:]


HIDDEN_COMMANDS = {
    "hidden unit": {"command": "hit", "target": "Seer", "damage": "0"},
    "enemy's figures": {"command": "set", "target": "Raider", "values": {"hp": "30"}},
    "settings": {"command": "real-dice", "who": []},
    "hidden later": {"command": "hit", "target": "Wasp", "damage": "0"},
    "visible": {"command": "hit", "target": "Halberd", "damage": "0"},
}


@pytest.mark.parametrize("command", HIDDEN_COMMANDS.values(), ids=HIDDEN_COMMANDS)
def test_the_work_for_the_last_entry_does_not_grow_with_the_log(command, monkeypatch):
    connect, instructions = database._open_connection, []

    def connect_with_counter(uri):
        connection = connect(uri)
        connection.set_progress_handler(lambda: instructions.append(1), 1)
        return connection

    def count_instructions(entry_count):
        encounter = Encounter.new("swn", seed=1)
        encounter.add("Halberd", "Raider", "Wasp", {"sheet": "Seer", "hidden": True})
        for _ in range(entry_count):
            encounter.run(command)
        encounter.do("set", target="Wasp", values={"hidden": "yes"})
        viewer = get_viewer(encounter, "Halberd")
        instructions.clear()
        assert len(build_player_log(encounter, viewer, last=1)) == 1
        return len(instructions)

    monkeypatch.setattr(database, "_open_connection", connect_with_counter)
    assert 0 < count_instructions(200) == count_instructions(100)
