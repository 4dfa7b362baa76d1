"""The stored form of a result: versioned JSON that loads back equal."""

import base64
import json
import re
from decimal import Decimal
from functools import cache
from typing import Any, get_args

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from smallprint.base import InputError, dump_json
from smallprint.document import Block, Document, Inline

SCHEMA_VERSION = 1


def type_tag(cls: type) -> str:
    """The `type` of a block or inline: `code_block` for `CodeBlock`."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()


def dump_result(result: Any) -> str:
    derived = {
        "schema_version": SCHEMA_VERSION,
        "status": result.status,
        "fetch_verified": result.source.fetch_verified,
        "parser": result.parser,
        "text": result.text,
    }
    return dump_json(derived | _converter(result.__class__).unstructure(result), indent=None)


def load_result(text: str | bytes, cls: Any) -> Any:
    try:
        data = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a stored result: {error}") from None
    version = data.get("schema_version") if isinstance(data, dict) else None
    if version is None:
        raise InputError("not a stored result: it has no schema_version")
    if version != SCHEMA_VERSION:
        raise InputError(f"this smallprint reads schema_version {SCHEMA_VERSION}, not {version!r}")
    try:
        return _converter(cls).structure(data, cls)
    except cattrs.BaseValidationError as error:
        first_fault = cattrs.transform_error(error)[0]
        raise InputError(f"the stored result is damaged: {first_fault}") from None


@cache
def _converter(result: Any) -> cattrs.Converter:
    converter = cattrs.Converter()
    converter.register_unstructure_hook(bytes, lambda data: base64.b64encode(data).decode())
    converter.register_structure_hook(bytes, lambda text, _: base64.b64decode(text))
    # A price is a string, since JSON's numbers are read as floats.
    converter.register_unstructure_hook(Decimal, "{:f}".format)
    converter.register_structure_hook(Decimal, lambda text, _: Decimal(text))
    converter.register_structure_hook_func(lambda kind: kind == str | int, lambda value, _: value)
    # The Document leaves out its defaults, which would be most of its size.
    converter.register_unstructure_hook_factory(
        lambda cls: attrs.has(cls) and cls.__module__ == Document.__module__,
        lambda cls: make_dict_unstructure_fn(cls, converter, _cattrs_omit_if_default=True),
    )
    for union in (Block, Inline):
        _tag_members(converter, union)
    attrs.resolve_types(result)
    omitted: dict[str, Any] = {"_live": override(omit=True)}
    dump = make_dict_unstructure_fn(result, converter, **omitted)
    converter.register_unstructure_hook(result, dump)
    converter.register_structure_hook(result, make_dict_structure_fn(result, converter, **omitted))
    return converter


def _tag_members(converter: cattrs.Converter, union: Any) -> None:
    """cattrs' own tagged unions build their members at once, which a recursive union forbids."""
    tags = {cls: type_tag(cls) for cls in get_args(union)}
    classes = {tag: cls for cls, tag in tags.items()}
    converter.register_unstructure_hook_func(
        lambda kind: kind == union,
        lambda value: {"type": tags[type(value)], **converter.unstructure(value)},
    )
    converter.register_structure_hook_func(
        lambda kind: kind == union, lambda data, _: converter.structure(data, classes[data["type"]])
    )
