"""Stores the GM's saved maps, shared by all games, and the background images of maps and drafts."""

import re
import time
from hashlib import sha256
from pathlib import Path
from typing import Final

import msgspec

from wreckoner.engine.map_spec import MapSpec
from wreckoner.errors import Refusal
from wreckoner.filesystem import replace_private_file, translate_data_directory_errors
from wreckoner.formats.map_files import MapFile, MapImage
from wreckoner.service.draft_repository import DraftRepository
from wreckoner.validation.name_matching import normalize_name

# An unused picture is kept this long, because an open editor can restore it by undo.
UNUSED_IMAGE_RETENTION_SECONDS: Final = 7 * 24 * 3600
_IMAGE_EXTENSIONS: Final = ("png", "jpeg", "webp")


class MapRepository:
    """Stores maps as `maps/DIGEST.json`, by name digest, and images as `maps/images/ID.EXTENSION`."""

    def __init__(self, data_directory: Path) -> None:
        self._directory = data_directory / "maps"
        self._image_directory = self._directory / "images"
        self.drafts = DraftRepository(data_directory, "maps", MapSpec)  # by encounter id

    def _get_path(self, name: str) -> Path:
        return self._directory / f"{sha256(normalize_name(name).encode()).hexdigest()[:32]}.json"

    def _read_specs(self) -> list[MapSpec | None]:
        """Return the map in each file, or None for a file that cannot be read."""
        return [_read_spec(path) for path in self._directory.glob("*.json")]

    def load_maps(self) -> dict[str, MapSpec]:
        """Return the readable maps by name, in name order."""
        specs = sorted(filter(None, self._read_specs()), key=lambda spec: spec.name.casefold())
        return {spec.name: spec for spec in specs}

    def has_conflict(self, spec: MapSpec) -> bool:
        """Return whether saving `spec` would overwrite a different map."""
        path = self._get_path(spec.name)
        return path.exists() and _read_spec(path) != spec

    def save_map(self, map_file: MapFile, *, should_replace: bool = False) -> None:
        spec = map_file.spec
        if not spec.name:
            raise Refusal("map_name_required", "The map has no name. Enter one, and save it again.")
        if not should_replace and self.has_conflict(spec):
            raise Refusal(
                "saved_map_exists", "A saved map is named {name:quote}. Choose another name.", name=spec.name
            )
        if map_file.image:
            self.save_image(map_file.image)
        replace_private_file(self._get_path(spec.name), msgspec.json.encode(spec))

    def delete_map(self, name: str) -> None:
        with translate_data_directory_errors(path := self._get_path(name)):
            path.unlink(missing_ok=True)

    def save_image(self, image: MapImage) -> None:
        path = self._image_directory / f"{image.id}.{image.media_type.removeprefix('image/')}"
        with translate_data_directory_errors(path):
            if path.exists():
                path.touch()
            else:
                replace_private_file(path, image.data)

    def find_image_path(self, id: str) -> Path | None:
        if not re.fullmatch("[0-9a-f]{64}", id):
            return None
        paths = (self._image_directory / f"{id}.{extension}" for extension in _IMAGE_EXTENSIONS)
        return next(filter(Path.exists, paths), None)

    def attach_image(self, spec: MapSpec) -> MapFile:
        """Return `spec` with its background image, or with no background if the image file is missing."""
        if spec.background is None or (path := self.find_image_path(spec.background.image)) is None:
            return MapFile(msgspec.structs.replace(spec, background=None))
        with translate_data_directory_errors(path):
            return MapFile(spec, MapImage(path.read_bytes(), f"image/{path.suffix[1:]}"))

    def delete_unused_images(self) -> None:
        """Delete old images that no map or draft references. Delete none if any map is unreadable."""
        specs = [*self._read_specs(), *self.drafts.load_drafts().values()]
        if None in specs:
            return
        used_ids = {spec.background.image for spec in specs if spec and spec.background}
        with translate_data_directory_errors(self._image_directory):
            for path in self._image_directory.glob("*"):
                if (
                    path.stem not in used_ids
                    and time.time() - path.stat().st_mtime > UNUSED_IMAGE_RETENTION_SECONDS
                ):
                    path.unlink()


def _read_spec(path: Path) -> MapSpec | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=MapSpec)
    except OSError, ValueError:
        return None
