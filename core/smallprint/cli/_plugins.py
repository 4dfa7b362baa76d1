"""`smallprint plugins`."""

from __future__ import annotations

import argparse
import inspect
import textwrap
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

import attrs

from smallprint.base import dump_json
from smallprint.cli._output import DONE, printable, say, write_result
from smallprint.hooks import KINDS, Offer, Registry

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the list as JSON")


def run(arguments: argparse.Namespace) -> int:
    registry = Registry()
    offers = [offer for kind in KINDS for offer in registry.offers if offer.kind == kind]
    components = [_describe(offer) for offer in offers]
    if arguments.json:
        report = {"schema_version": 1, "components": components, "problems": registry.problems}
        write_result(dump_json(report))
    else:
        write_result(printable("\n".join(_lines(components)).lstrip("\n")) + "\n")
    for problem in registry.problems:
        say(f"warning: {problem}")
    return DONE


def _describe(offer: Offer) -> dict[str, Any]:
    return {
        "kind": offer.kind,
        "name": offer.name,
        "package": offer.package,
        "version": offer.version,
        "summary": " ".join(inspect.cleandoc(offer.cls.__doc__ or "").split("\n\n")[0].split()),
        "options": [_describe_option(field) for field in offer.options.values()],
    }


def _describe_option(field: attrs.Attribute[Any]) -> dict[str, Any]:
    option = {"name": field.name, "type": _type_name(field.type)}
    if field.default is attrs.NOTHING:
        return option | {"required": True}
    # Listing runs none of a plugin's code, so a default that is computed goes unshown.
    if isinstance(field.default, attrs.Factory):  # type: ignore[arg-type]
        return option | {"required": False}
    return option | {"required": False, "default": field.default}


def _type_name(kind: object) -> str:
    if get_origin(kind) is Literal:
        return " | ".join(map(repr, get_args(kind)))
    if isinstance(kind, str):
        return kind
    return "Any" if kind is None else inspect.formatannotation(kind)


def _lines(components: list[dict[str, Any]]) -> Iterator[str]:
    width = max((len(component["name"]) for component in components), default=0)
    indent, kind = " " * (width + 4), None
    for component in components:
        if kind != (kind := component["kind"]):
            yield f"\n{kind}"
        yield f"  {component['name']:<{width}}  {component['package']} {component['version']}"
        yield from textwrap.wrap(
            component["summary"], _WIDTH, initial_indent=indent, subsequent_indent=indent
        )
        for option in component["options"]:
            yield f"{indent}  {option['name']}: {option['type']}{_default(option)}"


def _default(option: dict[str, Any]) -> str:
    if option.get("default") is None:
        return " (required)" if option["required"] else ""
    return f" = {dump_json(option['default'], indent=None).strip()}"
