"""Migrates a format 1 data directory.

Format 1 identified an encounter by a hash of its absolute path, kept its name in `names/ID.txt`, and bound a
seat to a unit's name. Each migrated encounter keeps that id, so bookmarks and API clients keep working. Saved
sheets need no migration.
"""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from wreckoner.encounter import Encounter
from wreckoner.errors import Refusal
from wreckoner.service.file_catalog import CatalogEntry, FileCatalog, hash_path
from wreckoner.service.file_repository import slugify_name
from wreckoner.service.seats import SeatRepository

GENERATED_STEM_PATTERN = re.compile(r"(.+)-[0-9a-f]{8}")  # the slug of the original name, and a random suffix


def migrate_data_directory(catalog: FileCatalog[Encounter], seats: SeatRepository) -> None:
    """Create catalog entries and bind seats to unit ids. It is idempotent, and deletes nothing."""
    entries = catalog.load_entries()
    names = {}
    for path in catalog.data_directory.glob("names/*.txt"):
        with suppress(OSError):
            names[path.stem] = path.read_text(errors="replace")
    unbound_seats = [seat for seat in seats.list_all_seats() if seat.unit_id is None]
    legacy_ids = {*names, *(seat.encounter for seat in unbound_seats)} - entries.keys()
    if not legacy_ids and not unbound_seats:
        return

    cataloged_locations = {entry.location for entry in entries.values()}
    locations = [location for location in catalog.list_locations() if location not in cataloged_locations]
    locations_by_id = {
        legacy_id: location
        for location in locations
        for legacy_id in _get_legacy_ids(catalog, location)
        if legacy_id in legacy_ids
    }
    if not entries:  # Later, a file with no entry is new to this directory, and matches no old name.
        locations_by_id |= _infer_moved_locations(
            catalog,
            seats,
            {legacy_id: name for legacy_id, name in names.items() if legacy_id not in locations_by_id},
            [location for location in locations if location not in locations_by_id.values()],
        )
    for legacy_id, location in locations_by_id.items():
        stored_id, name = catalog.read_stored_id(location), names.get(legacy_id, "")
        catalog.save_entry(CatalogEntry(id=legacy_id, stored_id=stored_id, location=location, name=name))

    entries = catalog.scan_files()
    for seat in unbound_seats:
        entry = entries.get(seat.encounter)
        if entry and (unit_ids := _read_unit_ids(catalog.get_path(entry))) is not None:
            seats.bind_unit(seat, unit_ids.get(seat.unit, ""))


def _get_legacy_ids(catalog: FileCatalog[Encounter], location: str) -> list[str]:
    """Return the candidate format 1 ids of the file at `location`, assuming an unmoved data directory."""
    path = catalog.data_directory / location
    if path.parent.parent == catalog.data_directory:  # A file in the trash came from `encounters/`.
        return [hash_path(path), hash_path(catalog.data_directory / catalog.kind.directory / path.name)]
    return [hash_path(path)]


def _read_unit_ids(path: Path) -> dict[str, str] | None:
    """Return the id of each unit by name, or None if `path` cannot be read."""
    with suppress(Refusal), Encounter.open(path) as encounter:
        return {name: unit.id for name, unit in encounter.status().units.items()}
    return None


def _infer_moved_locations(
    catalog: FileCatalog[Encounter], seats: SeatRepository, names: dict[str, str], locations: list[str]
) -> dict[str, str]:
    """Match format 1 ids to files after a directory move has changed every path hash. Omit ambiguous ids.

    A file name starts with the slug of the encounter's original name. Equal slugs are disambiguated by the
    names of the seated units. A renamed encounter can be matched only by elimination.
    """
    slugs = {
        location: match[1]
        for location in locations
        if not Path(location).is_absolute()
        and (match := GENERATED_STEM_PATTERN.fullmatch(Path(location).stem))
    }
    pairs = {
        (legacy_id, location)
        for legacy_id, name in names.items()
        for location, slug in slugs.items()
        if slug == slugify_name(name)
    }

    def has_seated_units(legacy_id: str, location: str) -> bool:
        unit_ids = _read_unit_ids(catalog.data_directory / location) or {}
        return all(seat.unit in unit_ids for seat in seats.list_seats(legacy_id) if seat.unit)

    matches = _select_unique_pairs(pairs)
    matches |= _select_unique_pairs({pair for pair in pairs if has_seated_units(*pair)})
    remaining_ids, remaining_locations = names.keys() - matches.keys(), slugs.keys() - matches.values()
    if len(remaining_ids) == len(remaining_locations) == 1:
        matches[remaining_ids.pop()] = remaining_locations.pop()
    return matches


def _select_unique_pairs(pairs: set[tuple[str, str]]) -> dict[str, str]:
    """Return the ids with exactly one location in `pairs`, excluding those whose locations collide."""
    locations_by_id: dict[str, list[str]] = {}
    for legacy_id, location in pairs:
        locations_by_id.setdefault(legacy_id, []).append(location)
    candidates = {
        legacy_id: options[0] for legacy_id, options in locations_by_id.items() if len(options) == 1
    }
    claim_counts = Counter(candidates.values())
    return {legacy_id: location for legacy_id, location in candidates.items() if claim_counts[location] == 1}
