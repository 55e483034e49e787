"""Renders the OpenAPI document as one self-contained HTML page."""

import json
from typing import NamedTuple

from wreckoner.web.api.models import CommandOptions
from wreckoner.web.api.openapi import ERROR_DESCRIPTIONS, Json
from wreckoner.web.ui import read_asset, render_template


class FieldRow(NamedTuple):
    name: str
    type: list[str]  # tokens, any of which may be the name of a schema
    required: bool
    help: str


class Operation(NamedTuple):
    method: str
    path: str
    description: str
    tables: dict[str, list[FieldRow]]
    response_type: list[str]


def _format_type(schema: Json) -> list[str]:
    if "$ref" in schema:
        return [schema["$ref"].rpartition("/")[2]]
    if "enum" in schema:
        return [" | ".join(map(json.dumps, schema["enum"]))]
    if members := schema.get("anyOf"):
        return [token for member in members for token in ("|", *_format_type(member))][1:]
    if item_schema := schema.get("items") or schema.get("additionalProperties"):
        return ["list of" if "items" in schema else "map of", *_format_type(item_schema)]
    return [schema.get("type", "any")]


def _build_row(name: str, schema: Json, required: bool) -> FieldRow:
    default = f" Default: {json.dumps(schema['default'])}." if schema.get("default") else ""
    return FieldRow(name, _format_type(schema), required, schema.get("description", "") + default)


def _build_rows(schema: Json) -> list[FieldRow]:
    return [
        _build_row(name, field_schema, name in schema.get("required", ()))
        for name, field_schema in schema.get("properties", {}).items()
    ]


def _get_content_schema(container: Json) -> Json:
    schema: Json = container.get("content", {}).get("application/json", {}).get("schema", {})
    return schema


def _build_operation(method: str, path: str, operation: Json, schemas: Json) -> Operation:
    parameters = [
        parameter for parameter in operation.get("parameters", []) if parameter["name"] != "encounter"
    ]
    tables = {
        "Parameters": [
            _build_row(parameter["name"], parameter["schema"], parameter["required"])
            for parameter in parameters
        ]
    }
    body = _get_content_schema(operation.get("requestBody", {}))
    for variant in body.get("anyOf", [body]):
        rows = _build_rows(schemas[_format_type(variant)[0]] if "$ref" in variant else variant)
        title = f"Body ({', '.join(variant['x-rules'])})" if "x-rules" in variant else "Body"
        command_rows = [
            row
            for row in rows
            if "x-rules" not in variant or row.required or row.name not in CommandOptions.__struct_fields__
        ]
        tables[title] = command_rows
    response_schema = _get_content_schema(operation["responses"]["200"])
    return Operation(
        method.upper(),
        f"/api{path}",
        operation["description"],
        {title: rows for title, rows in tables.items() if rows},
        _format_type(response_schema) if response_schema else [],
    )


def render_docs_page(document: Json) -> str:
    schemas = document["components"]["schemas"]
    groups: dict[str, list[Operation]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            groups.setdefault(operation["tags"][0], []).append(
                _build_operation(method, path, operation, schemas)
            )
    return render_template(
        "api/docs_page.html",
        description=document["info"]["description"],
        groups=groups,
        schemas={name: _build_rows(schema) for name, schema in sorted(schemas.items())},
        error_descriptions=ERROR_DESCRIPTIONS,
        css=read_asset("ui/theme.css") + read_asset("ui/controls.css"),
        script=read_asset("ui/theme.js"),
    )
