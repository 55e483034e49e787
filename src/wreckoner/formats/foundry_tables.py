"""Reads Foundry VTT RollTables of any schema version."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from wreckoner.dice import Dice, create_dice, parse
from wreckoner.engine.table_merging import MAX_DICE_SPAN, normalize_table_name
from wreckoner.errors import Message, Refusal, ValidationError, format_name_list, quote_input
from wreckoner.formats.foundry_markup import MAX_HTML_LENGTH, convert_html_to_text, strip_unprintable
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.text_input import locate_error
from wreckoner.formats.parsing.yaml_documents import Document, read_documents
from wreckoner.formats.rolltables import RollTable, TableResult, find_nonterminating_tables, format_range
from wreckoner.validation import scalars
from wreckoner.validation.structs import MAX_LIST_LENGTH, FieldError

_DOCUMENT_CLASSES = frozenset(
    ("Actor", "Adventure", "Cards", "Item", "JournalEntry", "Macro", "Playlist", "RollTable", "Scene")
)


class FoundryTables(NamedTuple):
    roll_tables: dict[str, RollTable]  # by key, in the order of the files
    notes: list[str]


def is_foundry_table(document: Document) -> bool:
    return isinstance(document.data, dict) and "results" in document.data


def is_foundry_container(document: Document) -> bool:
    """Return whether `document` is a pack's folder record or an Adventure, which only group other records."""
    return _is_folder_record(document) or _is_adventure(document)


def _is_folder_record(document: Document) -> bool:
    # A folder's `type` names the document class that it holds. An actor's or an item's names a subtype.
    return _get_text(document, "_key").startswith("!folders!") or (
        _get_text(document, "type") in _DOCUMENT_CLASSES and not is_foundry_table(document)
    )


def _is_adventure(document: Document) -> bool:
    if _get_text(document, "_key").startswith("!adventures!"):
        return True
    # In a sheet or a house file, `tables` is a mapping.
    tables = document.get_node("tables")
    return (isinstance(tables.data, list) and any(map(is_foundry_table, tables.list_items()))) or (
        isinstance(document.get_node("actors").data, list)
    )


def unpack_records(documents: Iterable[Document], collection: Literal["tables", "actors"]) -> list[Document]:
    """Drop the folder records in `documents`, and replace each Adventure by its tables or its mech actors."""
    records = []
    for document in documents:
        if _is_adventure(document):
            members = document.get_node(collection).list_items()
            records += [
                member for member in members if collection == "tables" or _get_text(member, "type") == "mech"
            ]
        elif not _is_folder_record(document):
            records.append(document)
    return records


def read_foundry_tables(files: Iterable[tuple[str, bytes]]) -> FoundryTables:
    """Return the tables in `files`, which are (name, bytes) pairs, with their links resolved."""
    notes: list[str] = []
    documents: list[Document] = []
    file_names = []
    for name, data in files:
        name = text_input.sanitize_name(name)
        file_names.append(name)
        records = [document for root in read_documents(name, data, notes) for document in root.list_items()]
        tables = unpack_records(records, "tables")
        if not records or not all(map(is_foundry_table, tables)):
            raise Refusal(
                "not_a_foundry_table",
                "{name}: this is not a Foundry table: it has no 'results'. In Foundry, right-click the "
                "table and choose Export Data.",
                name=name,
            )
        documents += tables
    if not documents:
        raise Refusal(
            "no_foundry_tables",
            "{file_names:list}: no table, only a folder record or an Adventure without tables. In "
            "Foundry, right-click the table and choose Export Data.",
            file_names=file_names,
        )
    return link_tables(documents, notes)


def link_tables(documents: list[Document], notes: list[str]) -> FoundryTables:
    if len(documents) > text_input.MAX_TABLE_COUNT:
        raise Refusal(
            "too_many_tables",
            "{name}: over {max_table_count:,} tables at once. Give fewer.",
            name=documents[-1].name,
            max_table_count=text_input.MAX_TABLE_COUNT,
        )
    reader = _TableReader(documents, notes)
    roll_tables = {
        key: table for key, document in reader.documents.items() if (table := reader.read_table(document))
    }
    if not reader.errors:
        looping_keys = find_nonterminating_tables(roll_tables)
        names = [quote_input(roll_tables[key].name) for key in looping_keys]
        message = Message(
            "table_cycle",
            "an endless loop: every row leads back to {names:list}. Give one row plain text.",
            names=names,
        )
        reader.errors += [
            locate_error(reader.documents[key].format_location(), message) for key in looping_keys
        ]
    if reader.errors:
        raise ValidationError(reader.errors)
    return FoundryTables(roll_tables, notes)


def _get_text(document: Document, *keys: str) -> str:
    """Return the first non-empty string value of `keys`, or ""."""
    return next(
        (value for key in keys if isinstance(value := document.get_node(key).data, str) and value), ""
    )


def _get_table_name(document: Document) -> str:
    return strip_unprintable(_get_text(document, "name"))[:70] or "Table"


def _parse_formula(text: str) -> Dice:
    text = re.sub(r"\[[^][]*\]", "", text)  # remove flavor labels, which do not affect the roll
    if re.search("[xX]", text):
        raise Refusal(
            "exploding_dice",
            "in Foundry, the x of {text:quote} explodes the dice. That is not supported; * multiplies.",
            text=text,
        )
    if text.count("/") > text.count("floor"):
        raise Refusal(
            "unrounded_division", "Foundry does not round {text:quote}. Write it as floor(a/b).", text=text
        )
    dice = parse(text)
    if dice.high - dice.low >= MAX_DICE_SPAN:
        raise Refusal(
            "dice_span_too_large",
            "{text} has too many totals. A table's dice span at most {max_dice_span:,}.",
            text=dice.text,
            max_dice_span=MAX_DICE_SPAN,
        )
    return dice


class _TableReader:
    def __init__(self, documents: list[Document], notes: list[str]) -> None:
        self.notes = notes
        self.errors: list[Message] = []
        self.documents: dict[str, Document] = {}
        self.keys_by_id: dict[str, str] = {}
        self.keys_by_name: dict[str, str] = {}
        for position, document in enumerate(documents, 1):
            name = normalize_table_name(_get_table_name(document)) or "table"
            key = normalize_table_name(_get_text(document.get_node("flags", "wreckoner"), "key")[:70]) or name
            if key in self.documents:
                notes.append(
                    f"{document.format_location()}: a second table named "
                    f"{quote_input(_get_table_name(document))}. "
                    "Links go to the first."
                )
                key = f"{key}-{position}"
            self.documents[key] = document
            self.keys_by_name.setdefault(name, key)
            # An exported table has no `_id`, but records its source id in one of these fields.
            sources = (
                ("_stats", "exportSource", "uuid"),
                ("_stats", "compendiumSource"),
                ("flags", "core", "sourceId"),
            )
            for field_path in (("_id",), *sources):
                if isinstance(source_id := document.get_node(*field_path).data, str) and source_id:
                    self.keys_by_id.setdefault(source_id.rpartition(".")[2], key)

    def read_table(self, document: Document) -> RollTable | None:
        rows, formula = document.get_node("results").list_items(), _get_text(document, "formula").strip()
        if not 0 < len(rows) <= MAX_LIST_LENGTH:
            self.errors.append(
                Message(
                    "wrong_result_count",
                    "{location}: it has {count:,} results. Give 1 to {max_list_length:,}.",
                    location=document.format_location(("results",)),
                    count=len(rows),
                    max_list_length=MAX_LIST_LENGTH,
                )
            )
            return None
        initial_error_count = len(self.errors)
        results = list(self.read_results(rows, uses_weights=not formula))
        try:
            if document.get_node("formula").data and not isinstance(document.get_node("formula").data, str):
                raise Refusal("invalid_formula", "expected dice, such as 1d6.")
            dice = _parse_formula(
                formula or create_dice(1, max((result.high for result in results), default=1)).text
            )
            table = RollTable(
                _get_table_name(document),
                dice,
                results,
                document.get_node("flags", "wreckoner", "moves_on").data == "true",
            )
            if len(self.errors) == initial_error_count:
                self.validate_table(document, table)
        except Refusal as refusal:
            self.errors.append(document.locate_error(FieldError(("formula",), refusal.message)))
            return None
        return table

    def read_results(self, rows: list[Document], uses_weights: bool) -> Iterator[TableResult]:
        high = 0
        for row in rows:
            try:
                if uses_weights:
                    low, high = (
                        high + 1,
                        high + scalars.parse_integer(row.get_node("weight").data or 1, 0, MAX_DICE_SPAN),
                    )
                else:
                    low, high = _parse_range(row.get_node("range").data)
                text = _get_result_text(row)
            except Refusal as refusal:
                location = row.format_location(("weight" if uses_weights else "range",))
                self.errors.append(locate_error(location, refusal))
                continue
            row_fields = row.get_node("flags", "wreckoner").data
            # The exported effect flags are valid only if the row's text has not been edited since.
            has_current_flags = isinstance(row_fields, dict) and row_fields.get("written") == text
            row_fields = (
                {key: value for key, value in row_fields.items() if key != "written"}
                if has_current_flags
                else {}
            )
            link = self.resolve_link(row, text, str(row_fields.get("table", "")))
            if low <= high:
                name = _get_table_name(self.documents[link]) if link else "(blank)"
                yield TableResult(low, high, text or name, link, row_fields, row.format_location(("range",)))
            else:
                self.notes.append(
                    f"{row.format_location()}: {quote_input(text)} has no weight, so it never comes up."
                )

    def resolve_link(self, row: Document, text: str, stored_key: str) -> str:
        """Return the key of the table that `row` links to, or "". Match by id, then by name."""
        if stored_key:
            return (
                normalize_table_name(stored_key) if normalize_table_name(stored_key) in self.documents else ""
            )
        if _get_text(row, "type") in ("", "0", "text"):
            return ""
        address = _get_text(row, "documentUuid") or _get_text(row, "documentCollection", "collection")
        is_table = "table" in address.casefold()
        is_pack = _get_text(row, "type") in ("2", "pack") or re.fullmatch(r"Compendium(\.[^.]*){3}", address)
        if not is_table and not is_pack:
            return ""
        target = _get_text(row, "documentUuid", "documentId", "resultId").rpartition(".")[2]
        name = strip_unprintable(_get_text(row, "name")) or text
        key = self.keys_by_id.get(target) or (
            self.keys_by_name.get(normalize_table_name(name[:70]), "") if is_table else ""
        )
        if is_table and not key:
            self.notes.append(
                f"{row.format_location()}: the linked table {quote_input(name or target)} is missing. "
                "Give its file too."
            )
        return key

    def validate_table(self, document: Document, table: RollTable) -> None:
        segments = list(table.iter_segments())
        if not any(segment.results for segment in segments):
            raise Refusal(
                "unreachable_rows",
                "{text} reaches none of the rows. Correct the formula or the ranges.",
                text=table.dice.text,
            )
        for low, high, text, *_, location in table.results:
            if not table.can_roll(low, high):
                self.notes.append(
                    f"{location}: {table.dice.text} never rolls {format_range(low, high)} "
                    f"({quote_input(text)})."
                )
        gaps = format_name_list(format_range(low, high) for low, high, results in segments if not results)
        overlaps = format_name_list(
            format_range(low, high) for low, high, results in segments if len(results) > 1
        )
        if gaps:
            self.notes.append(
                f"{document.format_location(('formula',))}: a gap at {gaps}, which is rolled again."
            )
        if overlaps:
            self.notes.append(
                f"{document.format_location(('results',))}: rows overlap at {overlaps}, "
                "and all of them come up."
            )
        if document.get_node("replacement").data == "false":
            self.notes.append(
                f"{document.format_location(('replacement',))}: Foundry draws each row once; "
                "here any can recur."
            )


def _parse_range(bounds: Any) -> tuple[int, int]:
    if not isinstance(bounds, list) or len(bounds) != 2:
        raise Refusal(
            "invalid_range",
            "a result needs a range of two numbers, such as [3, 5]. In Foundry, normalize the table.",
        )
    low, high = map(scalars.parse_integer, bounds)
    if low > high:
        raise Refusal(
            "reversed_range",
            "the range {low} to {high} is in descending order. Put the lower number first.",
            low=low,
            high=high,
        )
    return low, high


def _get_result_text(row: Document) -> str:
    markup = _get_text(row, "description", "text")
    if len(markup) + len(_get_text(row, "name")) > MAX_HTML_LENGTH:
        raise Refusal(
            "result_too_long",
            "the result's text is over {max_html_length:,} characters. Shorten it.",
            max_html_length=MAX_HTML_LENGTH,
        )
    fragments = dict.fromkeys((strip_unprintable(_get_text(row, "name")), convert_html_to_text(markup)))
    return ": ".join(filter(None, fragments))
