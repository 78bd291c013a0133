"""The OpenAPI document, from the endpoints' types and docstrings."""

import inspect
import re
from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin

import msgspec

from accounts.api import Error
from accounts.endpoints import Endpoint, Endpoints
from visionq_site.templating import VERSION

ABOUT = """Send a [personal token](/tokens/) as `Authorization: Bearer TOKEN`; on this page your login is enough.
Slow work answers 202 with a `job` to ask about. Lists are paged: follow `next` until it is null."""
PART = re.compile(r"<(\w+):(\w+)>")
PART_SCHEMAS = {
    "int": {"type": "integer", "minimum": 0},
    "slug": {"type": "string", "pattern": "^[-a-zA-Z0-9_]+$"},
    "str": {"type": "string", "pattern": "^[^/]+$"},
}
BYTES = {"schema": {"type": "string", "format": "binary"}}
FAILURE = "400 invalid or refused, 401 no valid token, 403 a missing role, 404, 409 stale, 413 too large, 429 too fast."


def document(groups: Sequence[Endpoints]) -> dict[str, Any]:
    endpoints = [(group.heading, endpoint) for group in groups for endpoint in group.members]
    used = (endpoint.types.get(name) for _, endpoint in endpoints for name in ("query", "body", "return"))
    types = [Error, *(each for each in used if each and not _media_type(each))]
    listed, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, listed, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for heading, endpoint in endpoints:
        operations = paths.setdefault("/api/v1/" + PART.sub(r"{\2}", endpoint.route), {})
        operations[endpoint.method.lower()] = {"tags": [heading], **_operation(endpoint, schemas, components)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "VisionQ Workbench API", "version": VERSION, "description": ABOUT},
        "tags": [{"name": heading} for heading in dict.fromkeys(group.heading for group in groups)],
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "schemas": _portable(components),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _portable(schema: Any) -> Any:
    """Patterns as JavaScript writes them, and boxes as plain arrays, which more tools understand than tuples."""
    if isinstance(schema, list):
        return list(map(_portable, schema))
    if not isinstance(schema, dict):
        return schema
    plain = {name: _portable(value) for name, value in schema.items()}
    if isinstance(plain.get("pattern"), str):
        plain["pattern"] = plain["pattern"].replace(r"\Z", "$")
    if (parts := plain.get("prefixItems")) and parts.count(parts[0]) == len(parts):
        plain["items"] = plain.pop("prefixItems")[0]
    return plain


def _operation(endpoint: Endpoint, schemas: dict[Any, Any], components: dict[str, Any]) -> dict[str, Any]:
    def as_json(shape: object) -> dict[str, Any]:
        return {"application/json": {"schema": schemas[shape]}}

    types = endpoint.types
    summary, _, description = (inspect.getdoc(endpoint.function) or "").partition("\n\n")
    needs = f"Needs the {endpoint.role.label.lower()} role." if endpoint.role else ""
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": PART_SCHEMAS[kind]}
        for kind, name in PART.findall(endpoint.route)
    ]
    if "query" in types:
        parameters += _filters(components[schemas[types["query"]]["$ref"].rpartition("/")[2]])
    media_type = _media_type(types["return"])
    content = {media_type: BYTES} if media_type else as_json(types["return"])
    operation = {
        "operationId": endpoint.function.__name__,
        "summary": summary,
        "description": f"{description} {needs}".strip(),
        "parameters": parameters,
        "responses": {
            str(endpoint.status): {"description": "Success.", "content": content},
            "default": {"description": FAILURE, "content": as_json(Error)},
        },
    }
    if "body" in types:
        operation["requestBody"] = {"required": True, "content": as_json(types["body"])}
    if "upload" in types:
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": BYTES}}
    return operation


def _filters(query: dict[str, Any]) -> list[dict[str, Any]]:
    parameters = []
    for name, schema in query["properties"].items():
        given = next(each for each in schema.get("anyOf", [schema]) if each.get("type") != "null")
        parameters.append({"name": name, "in": "query", "description": given.get("description", ""), "schema": given})
    return parameters


def _media_type(shape: object) -> str | None:
    """Of an endpoint that answers with a file."""
    return get_args(shape)[1] if get_origin(shape) is Annotated else None
