"""The campaign commands that a server accepts. They refer to an encounter by id, never by path."""

from collections.abc import Mapping
from typing import Annotated, Any

from wreckoner.campaign import executor
from wreckoner.campaign.commands import Keep, Salvage, UnitNames
from wreckoner.engine.commands import Command, get_command_name
from wreckoner.service.file_repository import MAX_NAME_LENGTH
from wreckoner.validation.fields import describe_field
from wreckoner.validation.structs import parse_struct


class DeployRequest(Command, frozen=True, kw_only=True, tag="deploy"):
    """Make an encounter with the party's units and the campaign's rules."""

    name: Annotated[
        str, describe_field("The encounter's name. The players do not see it.", max_length=MAX_NAME_LENGTH)
    ] = ""
    units: Annotated[
        UnitNames,
        describe_field(
            "The units, and any kept enemies; by default all of the party that can fight.", role="unit"
        ),
    ] = []


class DebriefRequest(Command, frozen=True, kw_only=True, tag="debrief"):
    """Apply the results of a fight. A repeat applies only what has changed in the encounter since."""

    encounter: Annotated[
        str, describe_field("The encounter's id; by default the one deployed last.", max_length=200)
    ] = ""
    salvage: Salvage = []
    keep: Keep = []


class AdoptRequest(Command, frozen=True, kw_only=True, tag="adopt"):
    """Add the party of an existing encounter, with its damage and kills. The first also gives its rules."""

    encounter: Annotated[str, describe_field("The encounter's id.", role="encounter", max_length=200)]
    salvage: Salvage = []
    keep: Keep = []


_REQUEST_TYPES: dict[str, type[Command]] = {
    get_command_name(request_type): request_type
    for request_type in (DeployRequest, DebriefRequest, AdoptRequest)
}
COMMAND_TYPES = executor.COMMAND_TYPES | _REQUEST_TYPES


def parse_command(raw: Mapping[str, Any]) -> Command:
    request_type = _REQUEST_TYPES.get(str(raw.get("command")))
    return parse_struct(request_type, raw) if request_type else executor.parse_command(raw)
