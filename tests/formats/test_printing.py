import pytest
from bs4 import BeautifulSoup

from wreckoner import rules
from wreckoner.encounter import Encounter
from wreckoner.engine.state import EncounterState
from wreckoner.engine.status import Gauge
from wreckoner.formats.printing import screen_html, sheets_html
from wreckoner.formats.printing.record_sheet import build_track


def get_row_texts(html):
    return [" ".join(row.get_text(" ").split()) for row in BeautifulSoup(html, "html.parser").select("tr")]


@pytest.mark.parametrize(
    ("value", "full", "step", "boxes"),
    [
        (3, 5, 1, "lost lost kept kept kept"),
        (-9, 3, 1, "lost lost lost"),
        (25, 40, 10, "lost part kept kept"),
        (1, 11, 5, "lost lost kept"),
        (0, 11, 5, "lost lost lost"),
    ],
)
def test_boxes_show_the_damage_taken(value, full, step, boxes):
    assert build_track(Gauge("HP", value, full), 5)[1:] == (step, boxes.split())


def test_a_sheet_shows_present_damage_and_effects():
    encounter = Encounter.new("swn")
    encounter.add("Halberd")
    encounter.do("set", target="Halberd", values={"hp": "50"})
    encounter.run({"command": "effect-add", "target": "Halberd", "name": "Mud", "mod": {"speed": -1}})
    html = sheets_html(encounter)
    assert len(BeautifulSoup(html, "html.parser").select(".track .lost")) == 64 - 50
    assert "Mud Speed −1 the GM until cleared" in get_row_texts(html)


def test_the_screen_shows_the_odds_under_the_active_rulings():
    game = rules.load_game("d20")
    default_rows, d20_rows = (
        get_row_texts(screen_html(EncounterState(game, {"d20.die": die}))) for die in ("2d10", "1d20")
    )
    assert next(row for row in default_rows if row.startswith("13–16 Weapon")).endswith(" 26%")
    assert next(row for row in d20_rows if row.startswith("13–16 Weapon")).endswith(" 20%")
    assert any(row.startswith("d20.die ◆ 1d20 usually 2d10") for row in d20_rows)


@pytest.mark.parametrize("game", rules.list_game_ids())
def test_the_default_screen_lists_every_row_without_markup_or_override_marks(game):
    state = EncounterState(rules.load_game(game))
    html = screen_html(state)
    row_texts = get_row_texts(html)
    assert len(row_texts) == sum(len(table.rows) for table in state.get_tables().values())
    for ruling_id, value in state.rulings.items():
        assert f"<small>{ruling_id}</small> <strong>{value}</strong>" in html
    assert not [row for row in row_texts if "`" in row or "◆" in row]


def test_user_text_is_escaped_and_pages_are_self_contained():
    name = "<img src=x onerror=alert(1)>"
    sections = [{"name": "<i>body", "kind": "body", "points": 9}]
    unit_tables = {"body": {"rows": [{"roll": "3-4", "label": "<script>x</script>", "effect": "fall"}]}}
    encounter = Encounter.new("ddp")
    encounter.add({"name": name, "sections": sections, "tables": unit_tables}, side="<a href=x>")
    for html in (sheets_html(encounter), screen_html(encounter.world())):
        page = BeautifulSoup(html, "html.parser")
        assert name in page.get_text()
        assert not page.select("img, script, a, link, [src], [href]")
        assert "url(" not in html
