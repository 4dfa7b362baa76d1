"""A component's options as flags."""

from __future__ import annotations

import argparse
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import attrs

from smallprint.config import read_text
from smallprint.hooks import Offer

_OPTION = "option:"


class _File(NamedTuple):
    """The value of a flag that names a file, whose text is the option."""

    path: str


def add_option_flags(parser: argparse.ArgumentParser, offer: Offer) -> None:
    group = parser.add_argument_group(f"options, which override [options.{offer.name}]")
    # Annotations that do not resolve are reported if this component is the one chosen.
    with suppress(NameError):
        attrs.resolve_types(offer.cls)
    for field in attrs.fields(offer.cls):
        if not field.init or (form := _form(field.type)) is None:
            continue
        if "type" in form and "choices" not in form:
            form["metavar"] = field.name.rpartition("_")[2].upper()
        if field.metadata.get("from_file"):
            form |= {"metavar": "FILE", "type": _File}
        # A shared flag keeps its meaning. An option of the same name is set in the configuration.
        with suppress(argparse.ArgumentError):
            group.add_argument(
                flag_of(field.name),
                dest=_OPTION + field.name,
                default=argparse.SUPPRESS,
                help=_help(field),
                **form,
            )


def flag_of(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def option_values(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that flags gave. A component reads no file, so the command does."""
    return {
        key.removeprefix(_OPTION): read_text(value.path) if isinstance(value, _File) else value
        for key, value in vars(arguments).items()
        if key.startswith(_OPTION)
    }


def option_files(arguments: argparse.Namespace) -> list[str]:
    return [value.path for value in vars(arguments).values() if isinstance(value, _File)]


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
    return literal_help(f"{field.metadata.get('help', '')}{default}".strip())


def literal_help(text: str) -> str:
    """argparse reads help as a format string."""
    return text.replace("%", "%%")
