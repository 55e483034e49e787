"""Finds the raw sheets in YAML and JSON documents, including Foundry actors."""

from collections.abc import Iterator

from wreckoner.engine.game import Game
from wreckoner.engine.input_fields import PLACEMENT_ALIASES, SIDE_NAMES
from wreckoner.errors import Message, Refusal, quote_input
from wreckoner.formats.foundry_tables import is_foundry_table, unpack_records
from wreckoner.formats.parsing.game_detection import GameNotSpecifiedError, resolve_game
from wreckoner.formats.parsing.text_input import locate_error
from wreckoner.formats.parsing.yaml_documents import Document, find_key
from wreckoner.formats.roster_import.raw_sheet import RawSheet
from wreckoner.formats.roster_import.report import SheetImportResult
from wreckoner.validation.scalars import normalize_key
from wreckoner.validation.structs import FieldPath

_METADATA_KEYS = ("rules", "$schema")


def read_document(document: Document, rules: str | None, report: SheetImportResult) -> Iterator[RawSheet]:
    for entry, inherited in _iterate_entries(document, report):
        own_rules = entry.get_node("rules").data
        try:
            game = resolve_game(own_rules or document.get_node("rules").data, rules)
        except GameNotSpecifiedError:
            raise
        except Refusal as refusal:
            location = (entry if own_rules else document).format_location(("rules",))
            report.errors.append(locate_error(location, refusal))
            continue
        if is_foundry_table(entry):
            report.errors.append(
                Message(
                    "unexpected_foundry_table",
                    "{location}: this is a Foundry table, not a sheet. Roll it with {table:command}.",
                    location=entry.format_location(),
                )
            )
        elif is_foundry_actor(entry):
            yield from _convert_actor(entry, game, report)
        elif isinstance(entry.data, dict):
            data = {
                key: value for key, value in entry.data.items() if normalize_key(key) not in _METADATA_KEYS
            }
            data |= {
                key: value for key, value in inherited.items() if key != "side" and not find_key(data, key)
            }
            yield RawSheet(game, data, entry.format_location, str(inherited.get("side", "")))
        else:
            yield RawSheet(game, entry.data, entry.format_location)


def _iterate_entries(
    document: Document, report: SheetImportResult
) -> Iterator[tuple[Document, dict[str, object]]]:
    """Yield each unit's entry, with the placement keys of the group that lists it."""
    for group in unpack_records(document.list_items(), "actors"):
        data = group.data if isinstance(group.data, dict) else {}
        has_units = find_key(data, "units") is not None
        side_keys = [key for key in data if normalize_key(key) in SIDE_NAMES and isinstance(data[key], list)]
        if not has_units and (not side_keys or find_key(data, "name")):
            yield group, {}
            continue
        shared = {
            normalize_key(key): data[key]
            for key in data
            if normalize_key(key) in PLACEMENT_ALIASES and data[key]
        }
        used_keys = {*_METADATA_KEYS, "units", *shared, *map(normalize_key, side_keys)}
        report.add_ignored(
            group.name, "beside 'units'", (quote_input(k) for k in data if normalize_key(k) not in used_keys)
        )
        yield from ((entry, shared) for entry in group.get_node("units").list_items())
        for key in side_keys:
            yield from ((entry, shared | {"side": key}) for entry in group.get_node(key).list_items())


def is_foundry_actor(entry: Document) -> bool:
    """Return whether `entry` has a `type` and a `system` mapping (`data` in old Foundry versions)."""
    return bool(entry.get_node("type").data) and any(
        isinstance(entry.get_node(key).data, dict) for key in ("system", "data")
    )


def _convert_actor(entry: Document, game: Game, report: SheetImportResult) -> Iterator[RawSheet]:
    if game.convert_foundry_actor is None:
        report.errors.append(
            Message(
                "unsupported_foundry_actor",
                "{location}: this is a Foundry actor, and none can be read as a {game_id} sheet. Enter it"
                " as a sheet or a roster.",
                location=entry.format_location(),
                game_id=game.id,
            )
        )
        return
    actor = game.convert_foundry_actor(entry.data)
    report.warning_lines += [f"{entry.name}: {note}" for note in actor.notes]
    report.errors += [entry.locate_error(error) for error in actor.errors]

    def format_location(path: FieldPath) -> str:
        return entry.format_location(
            next((actor.origins[path[:n]] for n in (3, 2, 1) if path[:n] in actor.origins), ())
        )

    if actor.raw:
        yield RawSheet(game, actor.raw, format_location)
