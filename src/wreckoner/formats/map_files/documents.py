"""Reads a map file of any format, and writes a map as YAML."""

import json
import re
from base64 import b64decode
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgspec
import yaml
from msgspec.structs import replace

from wreckoner.encounter import Encounter
from wreckoner.engine.map_spec import MapSpec
from wreckoner.errors import Message, Refusal
from wreckoner.formats.map_files import megamek
from wreckoner.formats.map_files.images import MAX_IMAGE_BYTES, MapImage, fit_background, read_image
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.yaml_documents import Document, find_key, parse_documents
from wreckoner.validation.fields import MAX_NAME_LENGTH
from wreckoner.validation.structs import FieldError, parse_struct

MAX_MAP_FILE_BYTES: Final = 32 * 2**20  # holds the largest picture in Base64
_EMBEDDED_IMAGE_NAME: Final = "the embedded picture"
_DATA_URL_PATTERN: Final = re.compile(rb"data:image/[a-z]+;base64,([A-Za-z0-9+/]+)=*")
_TERRAIN_KEY_PATTERN: Final = re.compile(r"""(?im)^(?:- )?terrain *:|"terrain"\s*:[\s\[]*\x22""")
# A top-level `terrain` or `elevation`: its key, the rest of its line, and the lines under it.
_ROWS_PATTERN: Final = re.compile(r"(?im)^(terrain|elevation) *:(.*)((?:\n(?:[ \t].*|- .*|$))*+)")


class MapFile(NamedTuple):
    spec: MapSpec
    image: MapImage | None = None  # the picture that `spec.background` names

    def store_image(self, encounter: Encounter) -> None:
        if self.image:
            encounter.store_image(*self.image)


def is_map_file(name: str, data: bytes) -> bool:
    """Return whether the leading bytes of `data` identify a map file. The map is not validated."""
    text = (
        data[:1_000_000]
        .replace(b"\0", b"")
        .replace(b"\r", b"\n")
        .lstrip(b"\xef\xbb\xbf\xfe\xff")
        .decode("latin-1")
    )
    return _is_board(name, text) or _TERRAIN_KEY_PATTERN.search(text) is not None


def _is_board(name: str, text: str) -> bool:
    return name.casefold().endswith(".board") or bool(
        megamek.SIZE_LINE_PATTERN.search(text) and re.search(r"(?im)^[ \t]*hex\s+[0-9]", text)
    )


def load_map(path: str | Path, encounter: Encounter | None = None) -> MapSpec:
    """Read a YAML, JSON or MegaMek map for `map-load`, and store its background image in `encounter`."""
    map_file = load_map_file(path, [])
    if encounter is not None:
        map_file.store_image(encounter)
    elif map_file.image:
        raise Refusal(
            "encounter_required",
            "{name} has a picture, which is stored in an encounter. Call load_map(path, encounter).",
            name=text_input.sanitize_name(path),
        )
    return map_file.spec


def load_map_file(path: str | Path, notes: list[str]) -> MapFile:
    data = text_input.read_bytes(path, MAX_MAP_FILE_BYTES)
    return read_map(text_input.sanitize_name(path), data, notes, Path(path).parent)


def read_map(name: str, data: bytes, notes: list[str], image_directory: Path | None = None) -> MapFile:
    """Parse the map in `data`. A reference to an image file requires `image_directory`."""
    if len(data) > MAX_MAP_FILE_BYTES:
        raise Refusal(
            "map_file_too_large",
            "{name}: the file is over {megabytes} MB, which no map needs. Check that it is a map.",
            name=name,
            megabytes=MAX_MAP_FILE_BYTES >> 20,
        )
    embedded_image = b""
    if match := _DATA_URL_PATTERN.search(data):
        embedded_image = b64decode(match[1][: len(match[1]) - (len(match[1]) % 4 == 1)] + b"==")
        data = data[: match.start()] + _EMBEDDED_IMAGE_NAME.encode() + data[match.end() :]
    text = text_input.read_text(name, data, notes)
    if _is_board(name, text):
        map_name = " ".join(Path(name).stem.replace("_", " ").split())[:MAX_NAME_LENGTH].strip()
        return MapFile(replace(megamek.read_board(name, text), name=map_name))
    document = _parse_document(name, text, notes)

    def format_error(error: FieldError) -> Message:
        return (
            document.locate_error(error) if error.field_path else text_input.locate_error(name, error.message)
        )

    fields: dict[str, Any] = {key: value for key, value in document.data.items() if key != "$schema"}
    background_key = find_key(fields, "background") or "background"
    # A picture given by its name alone is fitted to the grid.
    image_name = fields.pop(background_key) if isinstance(fields.get(background_key), str) else ""
    for key in filter(None, (find_key(fields, "terrain"), find_key(fields, "elevation"))):
        fields[key] = _normalize_rows(fields[key])
    spec = parse_struct(MapSpec, fields, format_error)
    if not (image_name := spec.background.image if spec.background else image_name):
        return MapFile(spec)
    image_data = (
        embedded_image
        if image_name == _EMBEDDED_IMAGE_NAME
        else _read_image_file(name, image_name, image_directory)
    )
    image, aspect_ratio = read_image(f"{name}, {text_input.sanitize_name(image_name)}", image_data)
    background = spec.background or fit_background(image.id, aspect_ratio, spec.create_grid())
    return MapFile(replace(spec, background=replace(background, image=image.id)), image)


def _read_image_file(map_name: str, image_name: str, image_directory: Path | None) -> bytes:
    if image_directory is None or Path(image_name).is_absolute() or ".." in Path(image_name).parts:
        raise Refusal(
            "image_unavailable",
            "{name}: the picture {image:quote} cannot be read from here. Keep it beside the map file and use "
            "the command line, or remove `background` and upload the picture on the Map page.",
            name=map_name,
            image=image_name,
        )
    return text_input.read_bytes(image_directory / image_name, MAX_IMAGE_BYTES)


def _parse_document(name: str, text: str, notes: list[str]) -> Document:
    documents = parse_documents(name, _ROWS_PATTERN.sub(_quote_rows, text.replace("\xa0", " ")), notes)
    items = [item for document in documents for item in document.list_items()]
    if not all(isinstance(item.data, dict) and find_key(item.data, "terrain") for item in items) or not items:
        raise Refusal(
            "not_a_map",
            "{name}: this is not a map. Write 'terrain: |', and under it an indented line for each row.",
            name=name,
        )
    if len(items) > 1:
        raise Refusal(
            "several_maps",
            "{name}: it holds {count} maps. Keep one in each file.",
            name=name,
            count=len(items),
        )
    return items[0]


def _quote_rows(match: re.Match[str]) -> str:
    """Quote the rows in `match`, so that YAML does not fold lines or parse terrain as comments or null."""
    key, value, block = match[1], match[2].strip(), re.sub(r"(?m)^\t", " ", match[3])
    if value.startswith(('"', "'", "&", "*", "{")):
        return match[0]
    if value.startswith("[") or re.search(r"""(?m)^ *(?:- |[\["'])""", block):
        rows = re.sub(
            r"""(?m)^( *- +)([^\s"'\[-].*|-[0-9].*)""",
            lambda item: item[1] + json.dumps(item[2], ensure_ascii=False),
            f"{match[2]}{block}",
        )
        return f"{key}:" + re.sub(r"(?<=[\[,])( *)([~#])(?= *[,\]])", r'\1"\2"', rows)
    if re.fullmatch(r"(?:[|>][-+0-9]*)?\s*(?:#.*)?", value) and block.strip():
        return f"{key}: |1{block}"
    if not value.strip("|>"):
        return match[0]
    return f"{key}: {json.dumps(value + block, ensure_ascii=False)}" + "\n" * block.count("\n")


def _normalize_rows(value: Any) -> Any:
    """Normalize comma separators and typographic minus signs in the map rows."""
    if isinstance(value, list):
        return list(map(_normalize_rows, value))
    return value.replace(",", " ").replace("\N{MINUS SIGN}", "-") if isinstance(value, str) else value


def write_map_yaml(map_file: MapFile) -> str:
    """Return YAML that round-trips through `read_map`. A background image is embedded as a data URL."""
    spec, grid = map_file.spec, map_file.spec.create_grid()
    header = {key: value for key in ("name", "description", "scale") if (value := getattr(spec, key))}
    lines = [f"{key}: {_format_text(value)}" for key, value in header.items()]
    lines += ["terrain: |", *(f"  {' '.join(row)}" for row in grid.terrain_rows)]
    if levels := [row.split() for row in grid.elevation_rows]:
        width = max(len(level) for row in levels for level in row)
        lines.append("elevation: |")
        lines += [f"  {' '.join(level.ljust(width) for level in row)}".rstrip() for row in levels]
    if spec.background and map_file.image:
        fields = msgspec.structs.asdict(spec.background)
        del fields["image"]
        lines += ["background:", *(f"  {key}: {value!r}" for key, value in fields.items())]
        lines.append(f"  image: {map_file.image.format_data_url()}")
    return "\n".join([*lines, ""])


def _format_text(text: str) -> str:
    return yaml.safe_dump([text], allow_unicode=True, width=10_000).removeprefix("- ").rstrip("\n")
