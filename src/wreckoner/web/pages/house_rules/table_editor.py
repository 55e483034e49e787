"""The row editor for a draft's tables. One row is open at a time."""

from collections.abc import Mapping
from typing import Any

import msgspec
from markupsafe import Markup

from wreckoner.engine.table_merging import normalize_table_name
from wreckoner.engine.table_specs import ROW_ARGUMENTS
from wreckoner.engine.tables import Row
from wreckoner.errors import Refusal
from wreckoner.service.campaign_session import CampaignSession
from wreckoner.service.encounter_session import EncounterSession
from wreckoner.validation import scalars
from wreckoner.web.pages.house_rules.draft import HouseRulesDraft
from wreckoner.web.pages.house_rules.table_view_model import LAST_SORT_KEY, TableViewModel
from wreckoner.web.ui import UiEvent, render_template
from wreckoner.web.ui.base_page import Handler


class TableEditor:
    def __init__(self, session: EncounterSession | CampaignSession, draft: HouseRulesDraft) -> None:
        self.session, self.draft = session, draft
        self.unit, self.key = "", ""
        # The draft's revision and text just after an inherited row was opened.
        self._unedited_snapshot: tuple[int, str] | None = None
        # The draft's revision, and the open row's index and sort key.
        self.open_row_position: tuple[int, int, int] | None = None

    def get_handlers(self) -> Mapping[str, Handler]:
        return {
            "scope": lambda event: self.select_table(event.value, self.key),
            "table": lambda event: self.select_table(self.unit, event.key),
            "new-table": self.create_table,
            "restore": self.restore_table,
            "replace": self.replace_table,
            "set-table-field": self.set_table_field,
            "open": self.open_row,
            "override-row": self.override_row,
            "add-row": lambda _: self._append_row({}, LAST_SORT_KEY),
            "set-cell": self.set_cell,
            "delete-row": self.delete_row,
            "remove-inherited-row": self.remove_inherited_row,
            "done": lambda _: self.select_table(self.unit, self.key),
        }

    def build_view_model(self) -> TableViewModel:
        view_model = TableViewModel(self.draft, self.session.status.rulings, self.unit)
        self.key = self.key if self.key in view_model.keys else view_model.keys[0]
        return view_model

    def render_html(self, sheet_names: list[str]) -> Markup:
        view_model = self.build_view_model()
        table, spec = view_model.build_table(self.key), view_model.get_spec(self.key)
        index, sort_key = (
            self.open_row_position[1:]
            if self.open_row_position and self.open_row_position[0] == self.draft.revision
            else (-1, 0)
        )
        # The open row keeps its position while its roll is typed, so that it keeps the focus.
        table.rows.sort(
            key=lambda editor_row: sort_key if editor_row.house_index == index else editor_row.low
        )
        row = spec["rows"][index] if 0 <= index < len(spec.get("rows", [])) else {}
        return render_template(
            "pages/house_rules/tables.html",
            editor=self,
            view_model=view_model,
            table=table,
            spec=spec,
            open_index=index,
            row=row,
            is_override=table.override_status == "changed" and bool(row.get("roll")),
            argument_names=self._get_argument_names(row),
            units=list(dict.fromkeys([*self.draft.raw.get("units", {}), *sheet_names])),
        )

    def select_table(self, unit: str, key: str) -> None:
        self._close_row()
        self.unit, self.key = unit, key

    def is_open_row_unedited(self) -> bool:
        """Return whether the draft's latest change only opened an inherited or blank row."""
        return self._unedited_snapshot == (self.draft.revision, self.draft.text)

    def _close_row(self) -> None:
        """Close the open row. An inherited row that was not edited does not become a house rule."""
        if self.is_open_row_unedited():
            self.draft.undo_change()
        self.open_row_position = self._unedited_snapshot = None

    def get_house_tables(self) -> dict[str, Any]:
        """Return the draft's mutable tables for the selected unit, or the shared tables by default."""
        self.draft.require_synchronized()
        raw = self.draft.raw
        container, key = (raw.setdefault("units", {}), self.unit) if self.unit else (raw, "tables")
        house_tables: dict[str, Any] = container.setdefault(key, {})
        return house_tables

    def _get_spec(self) -> dict[str, Any]:
        spec: dict[str, Any] = self.get_house_tables().setdefault(
            self.build_view_model().names.get(self.key, self.key), {}
        )
        return spec

    def _get_rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = self._get_spec().setdefault("rows", [])
        return rows

    def _is_current(self, event: UiEvent) -> bool:
        """Return whether `event` refers to the draft's current revision."""
        return event.revision == self.draft.revision

    def _get_argument_names(self, row: Mapping[str, Any]) -> tuple[str, ...]:
        effect = row.get("effect") or ("condition" if row.get("mods") or row.get("lasts") else "")
        outcome = self.draft.game.table_effects.get(normalize_table_name(effect))
        return outcome.required_arguments + outcome.optional_arguments if outcome else ()

    def create_table(self, event: UiEvent) -> None:
        name = scalars.parse_text(event.fields["name"], 1, 80)
        if normalize_table_name(name) in self.build_view_model().keys:
            raise Refusal(
                "duplicate_table", "There is a table {name:quote} already. Choose another name.", name=name
            )
        tables = self.get_house_tables()
        self.draft.push_undo_state()
        tables[normalize_table_name(name)] = {
            "title": name,
            "die": "1d6",
            "rows": [{"roll": "1-6", "label": "Nothing"}],
        }
        self.key, self.open_row_position = normalize_table_name(name), (self.draft.revision, 0, 1)
        self.draft.regenerate_text()

    def restore_table(self, _: UiEvent) -> None:
        tables, name = self.get_house_tables(), self.build_view_model().names.get(self.key, "")
        self.draft.push_undo_state()
        tables.pop(name, None)
        self.draft.regenerate_text()

    def replace_table(self, _: UiEvent) -> None:
        """Copy every inherited row into the draft, so that the table's die can change."""
        self.draft.require_synchronized()
        view_model = self.build_view_model()
        table, rows = view_model.tables[self.key], view_model.get_inherited_rows(self.key)
        self.draft.push_undo_state()
        self._get_spec().update(die=table.ruling or table.dice.text, moves_on=table.falls_through)
        self._get_rows().extend(map(_copy_row_spec, rows))
        self.draft.regenerate_text()

    def set_table_field(self, event: UiEvent) -> None:
        self._get_spec()[event.name] = event.checked if event.name == "moves_on" else event.value
        self.draft.regenerate_text()

    def open_row(self, event: UiEvent) -> None:
        if self._is_current(event):
            self._close_row()
            self.draft.require_synchronized()
            self.draft.push_undo_state()
            self.open_row_position = (self.draft.revision, event.index, event.low)

    def override_row(self, event: UiEvent) -> None:
        for row in self.build_view_model().get_inherited_rows(self.key):
            if row.low == event.low:
                self._append_row(_copy_row_spec(row), row.low)

    def _append_row(self, row: dict[str, Any], sort_key: int) -> None:
        self._close_row()
        self.draft.require_synchronized()
        self.draft.push_undo_state()
        self._get_rows().append(row)
        self.open_row_position = (self.draft.revision, len(self._get_rows()) - 1, sort_key)
        self.draft.regenerate_text()
        self._unedited_snapshot = (self.draft.revision, self.draft.text)

    def set_cell(self, event: UiEvent) -> None:
        if not self._is_current(event):
            return
        row, name, value = self._get_rows()[event.index], event.name, event.value
        if name == "does":
            action_type, _, action_id = value.partition(":")
            row.update(
                effect=action_id * (action_type == "effect"), table=action_id * (action_type == "table")
            )
            for key in set(ROW_ARGUMENTS) - set(self._get_argument_names({"effect": row["effect"]})):
                row.pop(key, None)
        elif name == "mods":
            row["mods"] = {
                stat: amount
                for stat, amount in {**row.get("mods", {}), event.stat: value.strip()}.items()
                if amount
            }
        else:
            row[name] = value
        self.draft.regenerate_text()

    def remove_inherited_row(self, event: UiEvent) -> None:
        """Override the open row with a reroll. Deleting the override would restore the inherited row."""
        if self._is_current(event):
            rows = self._get_rows()
            self.draft.push_undo_state()
            rows[event.index] = {"roll": rows[event.index]["roll"], "label": "Roll again", "table": self.key}
            self.draft.regenerate_text()

    def delete_row(self, event: UiEvent) -> None:
        if self._is_current(event):
            rows = self._get_rows()
            self.draft.push_undo_state()
            del rows[event.index]

            if not any(self._get_spec().values()):
                del self.get_house_tables()[self.build_view_model().names[self.key]]
            self.draft.regenerate_text()


def _copy_row_spec(row: Row) -> dict[str, Any]:
    return {**msgspec.to_builtins(row.spec), "roll": row.range_text, "when": {}}
