"""Stores images in an encounter's file, deduplicated and keyed by SHA-256 digest."""

import sqlite3
from hashlib import sha256

from wreckoner.errors import Refusal


def store_image(connection: sqlite3.Connection, data: bytes, media_type: str) -> str:
    id = sha256(data).hexdigest()
    connection.execute("INSERT OR IGNORE INTO images VALUES (?, ?, ?)", [id, media_type, data])
    return id


def read_image(connection: sqlite3.Connection, id: str) -> tuple[bytes, str]:
    row = connection.execute("SELECT data, media_type FROM images WHERE id = ?", [id]).fetchone()
    if row is None:
        raise Refusal(
            "unknown_image",
            "The encounter holds no picture {id:quote}. Upload the picture, or leave out the background.",
            id=id,
        )
    return row[0], row[1]
