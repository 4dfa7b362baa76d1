"""`smallprint publish NAME FILE`. Each option of a publisher is one of its flags."""

from __future__ import annotations

import argparse
import inspect
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from smallprint._registry import Offer, Registry
from smallprint.cli._extract import summarise
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._output import DONE, HELD, printable, say, write_result

_OPTION = "option:"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="publisher", metavar="PUBLISHER", required=True)
    for offer in Registry().offers:
        if offer.kind == "publisher":
            name = f"{offer.package}:{offer.name}" if offer.name in commands.choices else offer.name
            summary = inspect.cleandoc(offer.cls.__doc__ or "").partition("\n")[0]
            command = commands.add_parser(name, help=_literal(summary), description=summary)
            command.add_argument(
                "file", metavar="FILE", help="a saved page, or - for standard input"
            )
            add_page_arguments(command)
            _add_options(command, offer)


def run(arguments: argparse.Namespace) -> int:
    result = extract_file(arguments.file, arguments, load_pipeline(arguments))
    say(summarise(result))
    if result.held:
        say("nothing was published")
        return HELD
    options = {
        key.removeprefix(_OPTION): value
        for key, value in vars(arguments).items()
        if key.startswith(_OPTION)
    }
    place = result.publish(arguments.publisher, progress=say, **options)
    write_result(f"{printable(place)}\n")
    return DONE


def _add_options(parser: argparse.ArgumentParser, offer: Offer) -> None:
    group = parser.add_argument_group(f"options, which override [options.{offer.name}]")
    # Annotations that do not resolve are reported if this publisher is the one chosen.
    with suppress(NameError):
        attrs.resolve_types(offer.cls)
    for field in attrs.fields(offer.cls):
        if not field.init or (form := _form(field.type)) is None:
            continue
        if "type" in form and "choices" not in form:
            form["metavar"] = field.name.rpartition("_")[2].upper()
        # A shared flag keeps its meaning. An option of the same name is set in the configuration.
        with suppress(argparse.ArgumentError):
            group.add_argument(
                f"--{field.name.replace('_', '-')}",
                dest=_OPTION + field.name,
                default=argparse.SUPPRESS,
                help=_help(field),
                **form,
            )


def _form(kind: Any) -> dict[str, Any] | None:
    """How argparse reads a value of this type, or `None` if only the configuration can give it."""
    origin, parts = get_origin(kind), [part for part in get_args(kind) if part is not NoneType]
    if origin in (Union, UnionType):
        return _form(parts[0])
    if origin is Literal:
        return {"type": type(parts[0]), "choices": parts}
    if origin in (tuple, list):
        item = _form(parts[0]) or {}
        return item | {"action": "append"} if "type" in item else None
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if dict in (kind, origin) or attrs.has(kind):
        return None
    return {"type": kind if kind in (int, float) else str}


def _help(field: attrs.Attribute[Any]) -> str:
    shown = field.repr and field.default and type(field.default) in (str, int, float)
    default = f" (default: {field.default})" if shown else ""
    return _literal(f"{field.metadata.get('help', '')}{default}".strip())


def _literal(text: str) -> str:
    """argparse reads help as a format string."""
    return text.replace("%", "%%")
