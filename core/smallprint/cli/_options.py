"""A component's options as flags."""

from __future__ import annotations

import argparse
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

import attrs

from smallprint.base import ConfigError
from smallprint.cli._input import load_config
from smallprint.config import read_text
from smallprint.hooks import Offer, Registry

_OPTION = "option:"


class _File(NamedTuple):
    """The value of a flag that names a file, whose text is the option."""

    path: str


def parse_with_exit_flags(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Only the chosen exits add flags, so that installing another changes no command.

    If any of those is given, the answer's `options` are the configured ones under the flags'.
    """
    wants_help = not {"-h", "--help"}.isdisjoint(words)
    if not wants_help:
        arguments, unknown = parser.parse_known_args(words)
        if not unknown:
            return arguments
    registry = Registry()
    exits = [offer for offer in registry.offers if offer.kind == "exit"]
    if wants_help:
        parser.add_argument_group("output formats", ", ".join(offer.name for offer in exits))
        for offer in exits:
            add_option_flags(parser, offer)
        return parser.parse_args(words)
    config = load_config(arguments)
    names = [arguments.to] if isinstance(arguments.to, str) else arguments.to or config.exits
    chosen = {name: registry.find("exit", name) for name in names}
    for offer in chosen.values():
        add_option_flags(parser, offer)
    for word in parser.parse_known_args(words)[1]:
        flag = word.partition("=")[0]
        if takers := [offer.name for offer in exits if flag in map(_flag_of, offer.options)]:
            raise ConfigError(f"{flag} goes with --to {' or --to '.join(takers)}")
    arguments = parser.parse_args(words)
    given, arguments.options = option_values(arguments), dict(config.options)
    for name, offer in chosen.items():
        if own := {key: value for key, value in given.items() if key in offer.options}:
            arguments.options[name] = config.options.get(name, {}) | own
    return arguments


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
                _flag_of(field.name),
                dest=_OPTION + field.name,
                default=argparse.SUPPRESS,
                help=_help(field),
                **form,
            )


def _flag_of(option: str) -> str:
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
