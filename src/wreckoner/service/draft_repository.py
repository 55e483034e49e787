"""Unsaved edits, stored in the data directory so that they persist across reloads and server restarts."""

from pathlib import Path

import msgspec

from wreckoner.filesystem import replace_private_file, translate_data_directory_errors


class DraftRepository[D]:
    """Stores each draft of `draft_type` as `drafts/CATEGORY/KEY.json`. Keys are ids, never user input."""

    def __init__(self, data_directory: Path, category: str, draft_type: type[D]) -> None:
        self._directory = data_directory / "drafts" / category
        self._decoder = msgspec.json.Decoder(draft_type)

    def _get_path(self, key: str) -> Path:
        return self._directory / f"{key}.json"

    def load_draft(self, key: str) -> D | None:
        """Return the draft for `key`, or None if its file is missing or unreadable."""
        try:
            return self._decoder.decode(self._get_path(key).read_bytes())
        except OSError, ValueError:
            return None

    def load_drafts(self) -> dict[str, D]:
        """Return the readable drafts, sorted by key."""
        keys = sorted(path.stem for path in self._directory.glob("*.json"))
        return {key: draft for key in keys if (draft := self.load_draft(key)) is not None}

    def save_draft(self, key: str, draft: D) -> None:
        replace_private_file(self._get_path(key), msgspec.json.encode(draft))

    def delete_draft(self, key: str) -> None:
        with translate_data_directory_errors(path := self._get_path(key)):
            path.unlink(missing_ok=True)
