"""Streams an encounter's changes as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from msgspec.json import encode

from wreckoner.errors import Refusal
from wreckoner.service.errors import build_error_response
from wreckoner.web.api.principals import GmAccess, PlayerAccess

KEEPALIVE_INTERVAL_SECONDS = 15  # proxies close an idle stream
RECOVERY_TIMEOUT_SECONDS = 5  # long enough for a backup to be copied over the file


def find_new_entries(previous: Sequence[bytes], current: Sequence[bytes]) -> Sequence[bytes]:
    """Return the suffix of `current` that is not in `previous`. Both lists are windows of the same log."""
    edits = SequenceMatcher(None, previous, current, autojunk=False).get_opcodes()
    return current[edits[-1][3] :] if edits and edits[-1][0] in ("insert", "replace") else []


async def _wait_for_event(event: asyncio.Event, timeout_seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), timeout_seconds)
    return event.is_set()


async def iter_events(access: GmAccess | PlayerAccess) -> AsyncIterator[bytes]:
    """Yield the server-sent events for `access`.

    If the file becomes unavailable, yield `error`, and stop unless it is readable again within the timeout.
    """
    change_event = asyncio.Event()
    unsubscribe = access.session.subscribe(change_event.set)
    version: int | None = None
    sent_entries: list[bytes] | None = None
    try:
        while not access.session.is_closed:
            change_event.clear()
            try:
                status, log = await access.get_latest_state()
            except Refusal as refusal:
                if not access.is_valid:
                    break
                yield b"event: error\ndata: %b\n\n" % encode(build_error_response(refusal))
                version = None
                if await _wait_for_event(change_event, RECOVERY_TIMEOUT_SECONDS):
                    continue
                break
            if not access.is_valid:
                break
            if status.version != version:
                entries = [encode(entry) for entry in log]
                for entry in [] if sent_entries is None else find_new_entries(sent_entries, entries):
                    yield b"event: entry\ndata: %b\n\n" % entry
                yield b"event: status\ndata: %b\n\n" % encode(status)
                version, sent_entries = status.version, entries
            while not await _wait_for_event(change_event, KEEPALIVE_INTERVAL_SECONDS):
                yield b": keepalive\n\n"
    finally:
        unsubscribe()
