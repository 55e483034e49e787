def test_a_unit_is_placed_moved_and_measured_from_the_command_line(shell):
    for line in ("new --rules swn", "add Halberd Raider", "map new 9 9", "map edit 1,4 2,3 --terrain wall"):
        shell(line)
    shell("place Halberd 1,1")
    shell("place Raider 1,6 --facing S")
    assert shell.run_json("moves Halberd")["hexes"]["1,3"] == 2
    assert "cost   1: 1,2 2,1" in shell("moves Halberd")
    assert "5 hexes (10 m), no line of sight (blocked at 1,4), arc behind" in shell("measure Halberd Raider")
    assert "moves from 1,1 to 3,1, facing se" in shell("move Halberd 1,2 3,1 --facing se")
    assert shell.run_json("measure Halberd 3,4")["distance"] == 6


def test_a_map_refusal_spells_its_remedy_as_a_command(encounter_shell):
    assert "`wreckoner map load`" in encounter_shell.run_command("moves Halberd").stderr
    encounter_shell("map new 9 9")
    assert "`wreckoner place`" in encounter_shell.run_command("move Halberd 2,2").stderr
