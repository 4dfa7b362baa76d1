"""The JSON Schema of a stored result. `python -m tools.result_schema` prints it for the docs."""

from __future__ import annotations

import types
from decimal import Decimal
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from smallprint.base import dump_json
from smallprint.document import Block, Inline
from smallprint.result import Result
from smallprint.result.stored import SCHEMA_VERSION, type_tag

Schema = dict[str, Any]

_SIMPLE: dict[Any, Schema] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    Decimal: {"type": "string", "pattern": r"^[0-9]+(\.[0-9]+)?$"},
    bytes: {"type": "string", "contentEncoding": "base64"},
    type(None): {"type": "null"},
    Any: {},
}
_UNIONS = {Block: "Block", Inline: "Inline"}
_DERIVED: dict[str, Schema] = {
    "schema_version": {"const": SCHEMA_VERSION},
    "status": {"const": "needs_review"},
    "fetch_verified": {"const": False},
    "parser": {"type": "string"},
    "text": {"type": "string"},
}


def result_schema() -> Schema:
    definitions: dict[str, Schema] = {}
    own = _object(Result, definitions)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A smallprint result",
        "type": "object",
        "properties": _DERIVED | own["properties"],
        "required": [*_DERIVED, *own["required"]],
        "$defs": dict(sorted(definitions.items())),
    }


def _schema(kind: Any, definitions: dict[str, Schema]) -> Schema:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if kind in _UNIONS or attrs.has(kind):
        name = _UNIONS.get(kind) or kind.__name__
        if name not in definitions:
            definitions[name] = {}  # the model is recursive
            definitions[name] = (_tagged if kind in _UNIONS else _object)(kind, definitions)
        return {"$ref": f"#/$defs/{name}"}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, types.UnionType):
        return {"anyOf": [_schema(member, definitions) for member in arguments]}
    if origin is tuple:
        return {"type": "array", "items": _schema(arguments[0], definitions)}
    return {"type": "object", "additionalProperties": _schema(arguments[1], definitions)}


def _tagged(union: Any, definitions: dict[str, Schema]) -> Schema:
    members = [
        {"properties": {"type": {"const": type_tag(cls)}}} | _schema(cls, definitions)
        for cls in get_args(union)
    ]
    return {"required": ["type"], "oneOf": members}


def _object(cls: Any, definitions: dict[str, Schema]) -> Schema:
    fields = [f for f in attrs.fields(attrs.resolve_types(cls)) if not f.name.startswith("_")]
    return {
        "type": "object",
        "properties": {field.name: _schema(field.type, definitions) for field in fields},
        "required": [field.name for field in fields if field.default is attrs.NOTHING],
    }


if __name__ == "__main__":
    print(dump_json(result_schema()), end="")
