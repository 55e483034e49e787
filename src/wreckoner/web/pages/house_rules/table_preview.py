"""Rolls and exports the draft's tables and uploaded Foundry tables, without applying any effect."""

from markupsafe import Markup

from wreckoner.errors import format_name_list
from wreckoner.formats.foundry_conversion import build_table_specs
from wreckoner.formats.foundry_tables import FoundryTables, read_foundry_tables
from wreckoner.formats.rolltables import RollTableSet, find_reachable_tables
from wreckoner.formats.table_export import write_table
from wreckoner.formats.table_rolls import roll_table
from wreckoner.web.components.prompt import parse_dice_totals
from wreckoner.web.pages.house_rules.table_editor import TableEditor
from wreckoner.web.ui import BasePage, Files, UiEvent, download_file, render_template


class RollPreview:
    """Holds the rendered result of the last roll."""

    def __init__(self) -> None:
        self.key, self.roll_count = "", 0
        self._html = Markup()

    def roll_table(self, roll_tables: RollTableSet, key: str, input_text: str = "") -> None:
        steps = roll_table(roll_tables, key, parse_dice_totals(input_text)).steps
        self.key, self.roll_count = key, self.roll_count + 1
        self._html = render_template("pages/house_rules/roll_result.html", steps=steps, count=self.roll_count)

    def get_html(self, key: str) -> Markup:
        return self._html if key == self.key else Markup()


def export_table(page: BasePage, roll_tables: RollTableSet, key: str, format: str) -> None:
    download_file(
        write_table(roll_tables, key, format), roll_tables[key].name, "json" if format == "foundry" else "txt"
    )
    if format == "roll20":
        page.notice.show_message(
            "Paste the file's lines into Roll20's chat. They need the TableExport script."
        )
    elif linked_names := [
        roll_tables[linked_key].name for linked_key in find_reachable_tables(roll_tables, key)[1:]
    ]:
        names = format_name_list(linked_names)
        page.notice.show_message(f"A Foundry file holds one table. Also export the linked tables: {names}.")


class FoundryPanel:
    """Holds uploaded Foundry tables in memory until the page closes."""

    def __init__(self, editor: TableEditor) -> None:
        self.editor, self.tables, self.roller = editor, FoundryTables({}, []), RollPreview()

    def load_files(self, files: Files) -> None:
        self.tables, self.roller = read_foundry_tables(files), RollPreview()

    def render_html(self) -> Markup:
        return render_template(
            "pages/house_rules/foundry.html", foundry=self, view_model=self.editor.build_view_model()
        )

    def roll_table(self, event: UiEvent) -> None:
        self.roller.roll_table(self.tables.roll_tables, event.table, event.fields["dice"])

    def import_table(self, event: UiEvent) -> list[str]:
        """Add `event.table` and its linked tables to the draft. Return notes on what was omitted."""
        editor, notes = self.editor, list[str]()
        key, view_model = event.fields["as"] or event.table, editor.build_view_model()
        name = view_model.names.get(key, key)
        specs = build_table_specs(self.tables.roll_tables, event.table, name, [], notes)
        tables = editor.get_house_tables()
        editor.draft.push_undo_state()
        tables.update(
            {
                spec_key: spec
                for spec_key, spec in specs.items()
                if spec_key == name or spec_key not in view_model.names
            }
        )
        editor.draft.regenerate_text()
        editor.draft.set_text(editor.draft.text)
        editor.select_table(editor.unit, key)
        return notes
