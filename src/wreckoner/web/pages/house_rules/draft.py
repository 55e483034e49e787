"""A draft of house rules, stored as synchronized YAML text and untyped data."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

import msgspec
import yaml

from wreckoner.engine.game import Game
from wreckoner.engine.state import EncounterState
from wreckoner.engine.table_specs import HouseRules, RowSpec, TableSpec
from wreckoner.errors import Message, Refusal
from wreckoner.formats.houses import review_house
from wreckoner.formats.parsing.yaml_documents import read_documents
from wreckoner.validation.structs import try_parse_struct

DRAFT_FILE_NAME = "house.yaml"
MAX_UNDO_COUNT = 50


class DraftState(NamedTuple):
    text: str
    raw: dict[str, Any]
    is_synchronized: bool


class HouseRulesDraft:
    """A house rules draft. `house` is None on any error. `raw` is unchanged if `text` fails to parse."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.text = ""
        self.raw: dict[str, Any] = {}
        self.is_synchronized = True
        self.house: HouseRules | None = None
        self.errors: list[Message] = []
        self.notes: list[str] = []
        self.revision = 0  # incremented when the page's inputs must be reloaded
        self.undo_stack: list[DraftState] = []

    def reset_from_state(self, state: EncounterState) -> None:
        """Replace the draft with the house rules and the non-default rulings of `state`."""
        changed_rulings = {
            ruling.id: state.get_ruling(ruling)
            for ruling in self.game.rulings
            if state.get_ruling(ruling) != ruling.default
        }
        self.raw = {**msgspec.to_builtins(state.house), "rules": self.game.id, "rulings": changed_rulings}
        self.revision += 1
        self.regenerate_text()

    def set_text(self, text: str) -> None:
        """Set and validate `text`, and update `raw` if it parses."""
        self.text = text
        self._validate_text()
        parsed_house = self.house or _try_parse_house(text)
        self.is_synchronized = parsed_house is not None
        if parsed_house is not None:
            self.raw = msgspec.to_builtins(parsed_house)

    def load_text(self, text: str, attached: Mapping[str, bytes] = {}) -> None:
        """Load a house file's `text`, inlining the Foundry tables in `attached`."""
        review = review_house(DRAFT_FILE_NAME, text.encode(), self.game.id, attached) if attached else None
        self.push_undo_state()
        self.set_text(_dump_yaml(msgspec.to_builtins(review.house)) if review else text)

    def regenerate_text(self) -> None:
        """Serialize `raw` to `text` and validate it. Call this after changing `raw`."""
        self.text, self.is_synchronized = _dump_yaml(self.raw), True
        self._validate_text()

    def require_synchronized(self) -> None:
        if not self.is_synchronized:
            raise Refusal(
                "unparsed_draft", "The YAML cannot be shown as rows. Correct its errors, or press Step back."
            )

    def push_undo_state(self) -> None:
        """Save the current state for `undo_change`."""
        self.undo_stack = [*self.undo_stack[1 - MAX_UNDO_COUNT :], self.copy_state()]
        self.revision += 1

    def undo_change(self) -> None:
        if self.undo_stack:
            self.restore_state(self.undo_stack.pop())

    def copy_state(self) -> DraftState:
        return DraftState(self.text, deepcopy(self.raw), self.is_synchronized)

    def restore_state(self, state: DraftState) -> None:
        self.text, self.raw, self.is_synchronized = state
        self.revision += 1
        self._validate_text()

    def get_error_lines(self) -> set[int]:
        return {error.parameters["line"] for error in self.errors if "line" in error.parameters}

    def get_field_errors(self) -> list[tuple[str, Message]]:
        """Return the path and the message of each error that belongs to a field."""
        messages = [error.parameters["error"] for error in self.errors if error.code == "line_error"]
        parameters = [message.parameters for message in messages if message.code == "invalid_field"]
        return [(values["path"], values["error"]) for values in parameters]

    def _validate_text(self) -> None:
        try:
            self.house, self.notes, _ = review_house(DRAFT_FILE_NAME, self.text.encode(), self.game.id)
            self.errors = []
        except Refusal as refusal:
            self.house, self.notes = None, []
            self.errors = refusal.errors


def _try_parse_house(text: str) -> HouseRules | None:
    """Return the rules in `text` if their fields parse. Table gaps and links are not checked."""
    try:
        documents = read_documents(DRAFT_FILE_NAME, text.encode(), [])
    except Refusal:
        return None
    errors: list[Any] = []
    house = try_parse_struct(HouseRules, documents[0].data, errors) if len(documents) == 1 else None
    return None if errors else house


def _drop_empty_fields(struct: type[msgspec.Struct], raw: Mapping[str, Any]) -> dict[str, Any]:
    return {key: raw[key] for key in struct.__struct_fields__ if raw.get(key)}


def _normalize_tables(tables: Mapping[str, Any]) -> dict[str, Any]:
    def normalize_row(raw: Mapping[str, Any]) -> dict[str, Any]:
        roll = str(raw.get("roll", ""))
        is_number = roll.isascii() and roll.isdigit() and len(roll) < 10 and not roll.startswith("0")
        return _drop_empty_fields(RowSpec, {**raw, "roll": int(roll) if is_number else roll})

    return {
        name: _drop_empty_fields(TableSpec, {**spec, "rows": list(map(normalize_row, spec.get("rows", [])))})
        for name, spec in tables.items()
    }


def _dump_yaml(raw: Mapping[str, Any]) -> str:
    units = {
        unit: _normalize_tables(unit_tables)
        for unit, unit_tables in raw.get("units", {}).items()
        if unit_tables
    }
    normalized = _drop_empty_fields(
        HouseRules, {**raw, "tables": _normalize_tables(raw.get("tables", {})), "units": units}
    )
    sections = [
        yaml.safe_dump(
            {key: value},
            sort_keys=False,
            allow_unicode=True,
            width=10_000,
            default_flow_style=None if key in ("tables", "units") else False,
        )
        for key, value in normalized.items()
    ]
    return "".join(sections)
