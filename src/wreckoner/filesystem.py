"""Atomic file writes: the target holds either all of the new data or none of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wreckoner.errors import Refusal

DATA_DIRECTORY_VARIABLE = "WRECKONER_DATA"


@contextmanager
def translate_data_directory_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError` on `path`, which is in the data directory, to a `Refusal`."""
    try:
        yield
    except OSError as error:
        raise Refusal(
            "data_directory_unusable",
            "{path} cannot be used: {reason}. Fix that, or set {variable} to another directory.",
            path=path,
            reason=error.strerror,
            variable=DATA_DIRECTORY_VARIABLE,
        ) from None


@contextmanager
def _write_temporary_file(directory: Path, data: bytes, mode: int) -> Iterator[Path]:
    """Yield a file in `directory` that holds `data` on disk. It is deleted on exit unless it was renamed."""
    path = directory / f".{os.urandom(6).hex()}.tmp"
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        try:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.close()  # Windows cannot rename an open file.
            yield path
        finally:
            path.unlink(missing_ok=True)


def create_file(path: Path, data: bytes) -> None:
    """Write `data` to `path` atomically. Raise `Refusal` if `path` exists."""
    try:
        with _write_temporary_file(path.parent, data, 0o666) as temporary_path:
            path.touch(exist_ok=False)
            temporary_path.replace(path)
    except FileExistsError:
        raise Refusal(
            "file_exists", "{path} exists already, and is never overwritten. Choose another name.", path=path
        ) from None
    except OSError as error:
        raise Refusal(
            "file_unwritable",
            "{path} cannot be written: {reason}. Choose another path.",
            path=path,
            reason=error.strerror,
        ) from None


def replace_private_file(path: Path, data: bytes) -> None:
    """Create or replace `path` in the data directory atomically, readable by its owner only."""
    with translate_data_directory_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with _write_temporary_file(path.parent, data, 0o600) as temporary_path:
            temporary_path.replace(path)
