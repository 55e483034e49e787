"""Builds the OpenAPI document from the structs that validate each command."""

from typing import Any

import msgspec

from wreckoner import rules
from wreckoner.encounter import executor
from wreckoner.encounter.views import PlayerStatus, RedactedUnit
from wreckoner.engine.commands import Command
from wreckoner.engine.status import UnitStatus
from wreckoner.service.errors import ErrorResponse
from wreckoner.web.api.models import CommandOptions

Json = dict[str, Any]
REFERENCE_TEMPLATE = "#/components/schemas/{name}"
ERROR_DESCRIPTIONS = {
    400: "The body is not a JSON object.",
    401: "The secret is missing or wrong.",
    403: "This secret does not have that permission.",
    404: "There is no such encounter, campaign or seat.",
    409: "`based_on` is stale. Nothing was changed.",
    411: "The request has no Content-Length.",
    413: "The request is too large.",
    422: "It was refused, and nothing was changed. The message says why.",
    429: "Too many requests.",
}


class PlayerStatusSchema(PlayerStatus, kw_only=True):
    """The state of the encounter that a seat may see."""

    units: dict[str, Any]  # `resolve_schemas` adds the union of untagged structs, which msgspec cannot


def collect_command_variants() -> dict[str, dict[type[Command], list[str]]]:
    """Return, for each command name, its struct types and the ids of the games that use each type."""
    variants_by_name: dict[str, dict[type[Command], list[str]]] = {}
    for game_id in rules.list_game_ids():
        for name, command in executor.get_command_types(rules.load_game(game_id)).items():
            variants_by_name.setdefault(name, {}).setdefault(command, []).append(game_id)
    return variants_by_name


def _build_json_content(schemas: list[Json]) -> Json:
    return {"application/json": {"schema": schemas[0] if len(schemas) == 1 else {"anyOf": schemas}}}


class OpenApiBuilder:
    """Collects each route's request and response types, whose schemas `resolve_schemas` generates."""

    def __init__(self) -> None:
        self._placeholders: list[tuple[type, Json]] = []
        self._commands: list[tuple[type, Json, type | None]] = []

    def _create_placeholder(self, struct_type: type) -> Json:
        placeholder: Json = {}
        self._placeholders.append((struct_type, placeholder))
        return placeholder

    def describe_route(self, *response_types: type, request_type: type | None = None) -> Json:
        error_content = _build_json_content([self._create_placeholder(ErrorResponse)])
        responses = {
            str(status): {"description": description, "content": error_content}
            for status, description in ERROR_DESCRIPTIONS.items()
        }
        success_response: Json = {"description": "Done."}
        if response_types:
            success_response["content"] = _build_json_content(
                [self._create_placeholder(struct_type) for struct_type in response_types]
            )
        operation: Json = {"responses": {"200": success_response, **responses}}
        if request_type is not None:
            operation["requestBody"] = {
                "required": True,
                "content": _build_json_content([self._create_placeholder(request_type)]),
            }
        return operation

    def describe_command(
        self,
        variants: dict[type[Command], list[str]],
        *response_types: type,
        options_type: type | None = CommandOptions,
    ) -> Json:
        schemas = [{"x-rules": games} for games in variants.values()]
        self._commands += [
            (command_type, schema, options_type)
            for command_type, schema in zip(variants, schemas, strict=True)
        ]
        return {
            **self.describe_route(*response_types),
            "requestBody": {"content": _build_json_content(schemas)},
        }

    def resolve_schemas(self) -> Json:
        """Fill each route's placeholder schemas, and return the components that they reference."""
        options_types = [options_type for _, _, options_type in self._commands if options_type]
        extra_types = [*options_types, PlayerStatusSchema, UnitStatus, RedactedUnit]
        struct_types = list(
            dict.fromkeys([*(entry[0] for entry in (*self._placeholders, *self._commands)), *extra_types])
        )
        references, components = msgspec.json.schema_components(struct_types, ref_template=REFERENCE_TEMPLATE)
        references_by_type = dict(zip(struct_types, references, strict=True))
        names_by_type = {
            struct_type: references_by_type[struct_type]["$ref"].rpartition("/")[2]
            for struct_type in struct_types
        }
        for struct_type, placeholder in self._placeholders:
            placeholder.update(references_by_type[struct_type])
        for struct_type, placeholder, options_type in self._commands:
            component = components[names_by_type[struct_type]]
            fields = {
                **component["properties"],
                **(components[names_by_type[options_type]]["properties"] if options_type else {}),
            }
            del fields["command"]
            required_keys = [key for key in component.get("required", []) if key != "command"]
            required_keys += ["based_on"] * (struct_type.__name__ == "AnswerCommand")
            placeholder.update(type="object", properties=fields, required=required_keys)
        unit_schema = {"anyOf": [references_by_type[UnitStatus], references_by_type[RedactedUnit]]}
        components[names_by_type[PlayerStatusSchema]]["properties"]["units"]["additionalProperties"] = (
            unit_schema
        )
        for struct_type, _, _ in self._commands:
            components.pop(names_by_type[struct_type], None)
        return components
