"""Rulings and the editor of house rules."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support.browser import (
    HTML_INJECTION_TEXT,
    assert_no_injected_html,
    click_button,
    download_file,
    get_button,
    get_notification,
    upload_files,
)

from wreckoner import rules
from wreckoner.engine.state import EncounterState
from wreckoner.formats.houses import read_house
from wreckoner.web.pages.house_rules.draft import HouseRulesDraft
from wreckoner.web.pages.house_rules.table_editor import TableEditor
from wreckoner.web.ui import UiEvent

FOUNDRY_TABLE = {
    "name": "Mishaps",
    "formula": "1d4",
    "results": [
        {"type": 0, "text": "Smoke", "range": [1, 3]},
        {"type": 0, "text": "Sparks", "range": [4, 4]},
    ],
}


def create_editor(game_id):
    state, draft = EncounterState(rules.load_game(game_id)), HouseRulesDraft(rules.load_game(game_id))
    draft.reset_from_state(state)
    return state, draft, TableEditor(SimpleNamespace(status=state), draft)


def get_row_values(tables):
    return {
        key: [
            (row.range_text, row.label, row.effect, row.table, row.dice.text, row.duration_text, p)
            for row, p in t.compute_row_probabilities()
        ]
        for key, t in tables.items()
    }


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_overriding_every_table_changes_no_row_or_probability(game_id):
    state, draft, editor = create_editor(game_id)
    for key in state.get_tables():
        editor.select_table("", key)
        editor.replace_table(UiEvent(action="replace"))
    assert draft.house.tables.keys() == state.get_tables().keys()
    assert get_row_values(EncounterState(state.game, house=draft.house).get_tables()) == get_row_values(
        state.get_tables()
    )


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_opening_a_row_creates_no_house_rule(game_id):
    state, draft, editor = create_editor(game_id)
    before = draft.text
    for key, table in state.get_tables().items():
        editor.select_table("", key)
        for row in table.rows:
            editor.override_row(UiEvent(action="override-row", low=row.low))
            assert "row-form" in editor.render_html([])
    editor.select_table("", "")
    assert (draft.text, draft.undo_stack) == (before, [])


def test_removing_a_games_row_makes_its_roll_a_reroll_and_can_be_restored():
    state, draft, editor = create_editor("swn")
    editor.select_table("", "critical")
    editor.override_row(UiEvent(action="override-row", low=1))
    assert 'data-action="remove-inherited-row"' in editor.render_html([])
    editor.remove_inherited_row(UiEvent(action="remove-inherited-row", revision=draft.revision))
    row = EncounterState(state.game, house=draft.house).get_tables()["critical"].get_row(1)
    assert (row.label, row.table, row.effect) == ("Roll again", "critical", "")
    editor.delete_row(UiEvent(action="delete-row", revision=draft.revision))
    assert not draft.house.tables


@pytest.mark.parametrize(
    "text", ["", "[", "- 1", "tables: 3", "tables: {x: {die: zz}}", "rulings: {armor: no}"]
)
def test_tables_render_for_any_yaml_input(text):
    _, draft, editor = create_editor("swn")
    draft.set_text(text)
    assert draft.house is None
    for key in editor.build_view_model().keys:
        editor.select_table("", key)
        assert "Critical hit" in editor.render_html([])


def test_rows_show_odds_and_errors_on_input_and_apply_in_play(start_server, open_page, check_accessibility):
    server = start_server("--demo", "--rules", "swn")
    page = open_page(server.get_link(f"/house/{server.id}"))
    click_button(page, "Pilot")
    click_button(page, "Change the die")
    page.get_by_label("Die", exact=True).fill("2d4")
    expect(page.locator(".messages").first).to_contain_text("a gap: 2d4 can roll 5, 6, 7, 8")
    expect(get_button(page, "Apply to this encounter")).to_be_disabled()

    click_button(page, "Add a row")
    page.get_by_label("Roll", exact=True).press_sequentially("4-8")
    page.get_by_label("Result").fill(HTML_INJECTION_TEXT)
    expect(page.locator(".has-errors")).to_contain_text("overlaps")
    check_accessibility(page)
    page.get_by_label("Roll", exact=True).fill("5-8")
    page.get_by_label("What happens").select_option("effect:condition")
    page.get_by_label("Speed", exact=True).fill("-2")
    expect(page.locator(".row-line", has_text=HTML_INJECTION_TEXT)).to_contain_text("62.5%")
    expect(page.locator(".messages").first).to_contain_text("2d4 never rolls 1")
    click_button(page, "Apply to this encounter")
    expect(get_notification(page)).to_contain_text("in force")
    assert_no_injected_html(page)

    with server.open_encounter() as encounter:
        row = encounter.world().get_tables()["pilot"].get_row(7)
        assert (row.label, row.mods) == (HTML_INJECTION_TEXT, {"speed": -2})
        assert read_house(*download_file(page, "Download")) == encounter.world().house
        assert json.loads(download_file(page, "For Foundry")[1])["formula"] == "2d4"
        assert b" --10 --" in download_file(page, "For Roll20")[1]
        encounter.undo()
    expect(page.locator(".table-editor .die")).to_have_text("1d4")


def test_the_editor_accepts_yaml_rulings_the_example_and_foundry_tables(
    start_server, open_page, check_accessibility
):
    server = start_server("--demo", "--rules", "d20")
    page = open_page(server.get_link(f"/house/{server.id}"))
    click_button(page, "Rulings")
    click_button(page, "flat")
    expect(get_button(page, "flat")).to_have_attribute("aria-pressed", "true")
    check_accessibility(page)

    click_button(page, "YAML")
    input_text = "tables:\n  system:\n    rows:\n      - {roll: 11, label: Boom, effect: engin}\n"
    page.get_by_label("House rules as YAML").fill(input_text)
    expect(page.locator(".messages")).to_contain_text("line 4")
    expect(page.locator(".gutter .is-error-line")).to_have_text("4")
    expect(page.locator(".small-table li", has_text="Boom")).to_contain_text("10%")
    check_accessibility(page)
    click_button(page, "Worked example")
    expect(page.locator(".messages li")).to_have_count(0)
    click_button(page, "Step back")
    expect(page.get_by_label("House rules as YAML")).to_have_value(input_text)

    upload_files(page, ours_yaml=b"rules: d20\nname: Ours\n")
    expect(get_notification(page)).to_contain_text("ours.yaml is in the editor")
    upload_files(page, mishaps_json=json.dumps(FOUNDRY_TABLE).encode())
    page.get_by_label("Real dice for Mishaps").fill("4")
    click_button(page, "Roll Mishaps")
    expect(page.locator("ol.roll-steps")).to_contain_text("Sparks")
    check_accessibility(page)
    page.get_by_label("Which table Mishaps becomes").select_option("system")
    click_button(page, "Use in house rules")
    expect(page.locator(".row-line", has_text="Smoke")).to_contain_text("75%")
    click_button(page, "Apply to this encounter")
    expect(get_notification(page)).to_contain_text("in force")
    with server.open_encounter() as encounter:
        state = encounter.world()
    assert [row.label for row in state.get_tables()["system"].rows] == ["Smoke", "Sparks"]
    assert (state.house.name, state.rulings["d20.amounts"]) == ("Ours", "flat")
