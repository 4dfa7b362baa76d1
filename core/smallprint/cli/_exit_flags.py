"""The flags that the chosen exits add to a command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from smallprint.base import ConfigError
from smallprint.cli._input import load_config
from smallprint.cli._options import add_option_flags, flag_of, option_values
from smallprint.config import Config
from smallprint.hooks import Offer, Registry


def parse_with_exit_flags(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Only the chosen exits add flags, so that installing another changes no command."""
    if {"-h", "--help"} & set(words):
        _describe_exits(parser)
    arguments, unknown = parser.parse_known_args(words)
    if not unknown:
        return arguments
    registry = Registry()
    names = _given_exits(arguments) or load_config(arguments).exits
    for name in names:
        add_option_flags(parser, registry.find("exit", name))
    for word in parser.parse_known_args(words)[1]:
        flag = word.partition("=")[0]
        if takers := [o.name for o in _exits(registry) if flag in map(flag_of, o.options)]:
            raise ConfigError(f"{flag} goes with --to {' or --to '.join(takers)}")
    return parser.parse_args(words)


def exit_options(config: Config, arguments: argparse.Namespace) -> dict[str, dict[str, Any]] | None:
    """The configured options under those that flags give the chosen exits, if flags give any."""
    if not (given := option_values(arguments)):
        return None
    options, registry = dict(config.options), Registry()
    for name in _given_exits(arguments) or config.exits:
        known = registry.find("exit", name).options
        if own := {key: value for key, value in given.items() if key in known}:
            options[name] = options.get(name, {}) | own
    return options


def _given_exits(arguments: argparse.Namespace) -> Sequence[str]:
    return [arguments.to] if isinstance(arguments.to, str) else arguments.to or ()


def _exits(registry: Registry) -> list[Offer]:
    return [offer for offer in registry.offers if offer.kind == "exit"]


def _describe_exits(parser: argparse.ArgumentParser) -> None:
    exits = _exits(Registry())
    parser.add_argument_group("exits", ", ".join(offer.name for offer in exits))
    for offer in exits:
        add_option_flags(parser, offer)
