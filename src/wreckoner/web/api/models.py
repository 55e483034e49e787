"""The API's request and response bodies, other than commands and their results."""

from typing import Annotated, Any

import msgspec
from fastapi import Request, Response

from wreckoner.encounter.result import Result
from wreckoner.encounter.storage.records import PromptMode
from wreckoner.encounter.views import PlayerLogEntry
from wreckoner.errors import Refusal
from wreckoner.service.encounter_repository import EncounterSummary
from wreckoner.validation.fields import describe_field

ShortString = Annotated[str, msgspec.Meta(max_length=200)]
RollTotal = Annotated[int, msgspec.Meta(ge=-(10**9), le=10**9)]


class MalformedRequestError(Refusal):
    """A request whose body is not a JSON object."""


class BaseCommandOptions(msgspec.Struct):
    """The fields that the commands of both encounters and campaigns accept in addition to their own."""

    id: Annotated[
        ShortString | None,
        describe_field("Any text of your own. A command whose id has been seen is not run again."),
    ] = None
    dice: Annotated[
        list[RollTotal], describe_field("GM only: real dice, in the order rolled.", max_length=1000)
    ] = []


class CommandOptions(BaseCommandOptions):
    """The fields that any command of an encounter accepts in addition to its own."""

    based_on: Annotated[
        int | None,
        describe_field("The `version` that you last saw. If that is stale, nothing is run. Answers need it."),
    ] = None
    choose: Annotated[
        dict[ShortString, ShortString],
        describe_field("GM only: choices answered in advance.", max_length=100),
    ] = {}
    ask: Annotated[
        PromptMode,
        describe_field("GM only: `table` waits for real dice, players and choices; `all` for everything."),
    ] = "none"


class LogResponse(msgspec.Struct):
    entries: list[Result]


class PlayerLogResponse(msgspec.Struct):
    entries: list[PlayerLogEntry]


class EncounterList(msgspec.Struct):
    current: str | None
    encounters: list[EncounterSummary]


class EncounterSelection(msgspec.Struct, forbid_unknown_fields=True):
    encounter: Annotated[ShortString, describe_field("An encounter's id.")]


class SeatRequest(msgspec.Struct, forbid_unknown_fields=True):
    unit: Annotated[
        ShortString, describe_field("The unit that the link plays. With none, it is a spectator's.")
    ] = ""
    side: Annotated[ShortString, describe_field("For a spectator: a side to show in full.")] = ""


class SeatLink(msgspec.Struct):
    id: str
    unit: str
    side: str
    secret: str
    link: str


class SeatLinks(msgspec.Struct):
    seats: list[SeatLink]


async def read_json_body(request: Request) -> dict[str, Any]:
    try:
        return msgspec.json.decode((await request.body()).strip() or b"{}", type=dict[str, Any])
    except msgspec.DecodeError, UnicodeError, RecursionError:
        raise MalformedRequestError(
            "body_malformed", "The body is not a JSON object. Send one, in UTF-8."
        ) from None


def pop_command_options[T: BaseCommandOptions](body: dict[str, Any], options_type: type[T]) -> T:
    """Remove the fields of `options_type` from `body`, and return them."""
    options = {key: body.pop(key) for key in options_type.__struct_fields__ if key in body}
    for key, value in options.items():
        try:
            msgspec.convert({key: value}, options_type)
        except msgspec.ValidationError:
            raise Refusal(
                "option_invalid",
                "{name:field} has the wrong type or size. See /api/docs for its schema.",
                name=key,
            ) from None
    return msgspec.convert(options, options_type)


def convert_body[T](raw: dict[str, Any], struct_type: type[T]) -> T:
    try:
        return msgspec.convert(raw, struct_type)
    except msgspec.ValidationError as error:
        raise Refusal("body_invalid", "{reason}. See /api/docs for the schema.", reason=str(error)) from error


def create_json_response(data: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(data), status, media_type="application/json")
