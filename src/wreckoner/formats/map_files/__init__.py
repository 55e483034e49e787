"""Reads maps from YAML, JSON and MegaMek boards, and writes them as YAML."""

from wreckoner.formats.map_files.documents import (
    MAX_MAP_FILE_BYTES,
    MapFile,
    is_map_file,
    load_map,
    load_map_file,
    read_map,
    write_map_yaml,
)
from wreckoner.formats.map_files.images import MAX_IMAGE_BYTES, MapImage, fit_background, read_image

__all__ = [
    "MAX_IMAGE_BYTES",
    "MAX_MAP_FILE_BYTES",
    "MapFile",
    "MapImage",
    "fit_background",
    "is_map_file",
    "load_map",
    "load_map_file",
    "read_image",
    "read_map",
    "write_map_yaml",
]
