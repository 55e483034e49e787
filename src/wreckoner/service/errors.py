"""The service layer's errors, their JSON form, and the filter on every error that is sent to a player."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from string import Formatter
from typing import Any

import msgspec

from wreckoner.encounter.storage.database import EncounterNotFoundError, StorageError
from wreckoner.errors import LIBRARY_FORMATTER, MAX_LISTED_NAME_COUNT, Message, Refusal, quote_input

ENCOUNTER_GONE_MESSAGE = "This encounter is gone from the server. Wait for the GM, or ask for a new link."
ENCOUNTER_UNUSABLE_MESSAGE = "The encounter cannot be read or saved, so nothing was changed. Tell the GM."
LINK_REVOKED_MESSAGE = "This link no longer works. Ask the GM for a new one."
INTERNAL_ERROR_MESSAGE = "The server could not do that. Tell the GM."


class NotFoundError(Refusal):
    """No encounter or seat has the requested id."""


class SeatUnassignedError(NotFoundError):
    """The seat was created before the GM opened an encounter."""


class RateLimitError(Refusal):
    """A client exceeded a limit on concurrent work."""


class ErrorResponse(msgspec.Struct):
    """A refusal: its message, its stable code, and the values that the message contains."""

    error: str
    code: str
    parameters: dict[str, Any]


def build_error_response(source: Message | Refusal) -> ErrorResponse:
    """Return `source` as an `ErrorResponse`. `parameters` has only the values that the message includes."""
    message = source.message if isinstance(source, Refusal) else source
    parameters = {
        name: _convert_parameter(message.parameters[name], spec or "")
        for _, name, spec, _ in Formatter().parse(message.template)
        if name is not None and name in message.parameters
    }
    return ErrorResponse(LIBRARY_FORMATTER.format_message(message), message.code, parameters)


def _convert_parameter(value: Any, spec: str) -> object:
    """Return `value` as JSON data, truncated or rounded as the format `spec` prints it."""
    if spec == "quote":
        return quote_input(value)[1:-1]
    if spec == "list":
        return list(value)[:MAX_LISTED_NAME_COUNT]
    if spec == "lines":
        return [_convert_parameter(item, "") for item in value]
    if isinstance(value, Message | Refusal):
        return build_error_response(value)
    if spec in ("field", "command") or (isinstance(value, int) and spec in ("", ",")):
        return value
    return format(value, spec)


def redact_error(error: Exception) -> Refusal:
    """Return `error` if it is safe to send to a player, or else an error with no path or exception text."""
    if isinstance(error, EncounterNotFoundError):
        return NotFoundError("encounter_gone", ENCOUNTER_GONE_MESSAGE)
    if isinstance(error, StorageError):
        return NotFoundError("encounter_unusable", ENCOUNTER_UNUSABLE_MESSAGE)
    # The message of a refusal that wraps another exception may quote it.
    if isinstance(error, Refusal) and error.__cause__ is None:
        return error
    logging.getLogger(__name__).error("A player's request failed", exc_info=error)
    return Refusal("internal_error", INTERNAL_ERROR_MESSAGE)


@contextmanager
def redact_errors() -> Iterator[None]:
    """Apply `redact_error` to any exception that the block raises."""
    try:
        yield
    except Exception as error:
        raise redact_error(error) from None
