from pathlib import Path

import click


def test_the_map_is_drawn_with_staggered_columns_and_the_same_text_in_color(encounter_shell):
    Path("a.yaml").write_text("name: Ford\nterrain: |\n  . t #\n  ~ . r\nelevation: |\n  0 1 0\n  -1 0 0\n")
    encounter_shell("map load a.yaml")
    encounter_shell("place Halberd 2,2 --facing ne")
    lines = [line.rstrip() for line in encounter_shell("map").splitlines()]
    assert lines[:7] == [
        "Ford · 3 by 2 hexes of 2 m",
        "    1     3",
        "       2",
        "  1 .     #",
        "       t1",
        "  2 ~-1   r",
        "       A↗",
    ]
    colored_text = encounter_shell("map", color=True)
    assert "\x1b[48;5;" in colored_text
    assert [line.rstrip() for line in click.unstyle(colored_text).splitlines()] == lines
    assert "\x1b" not in encounter_shell("map", color=True, env={"NO_COLOR": "1"})


def test_a_wide_map_is_split_to_fit_the_terminal(encounter_shell):
    encounter_shell("map new 200 2")
    text = encounter_shell("map", env={"COLUMNS": "80"})
    assert max(map(len, text.splitlines())) <= 80
    assert text.count(" .") == 400 + 1  # the legend has one more
    assert encounter_shell("map --around 100,1").count(" .") == 42 + 1


def test_only_the_gms_view_has_hidden_units(encounter_shell):
    for line in ("map new 5 5", "place Heron 2,2", "set Heron hidden=yes", "print map -o a.html"):
        encounter_shell(line)
    assert "Heron" in encounter_shell("map")
    assert encounter_shell.run_json("map --view players")["tokens"] == []
    assert "Heron" not in Path("a.html").read_text() + encounter_shell("map export --format svg")
