"""The flags that choose a configuration and read a page, shared by the commands."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from smallprint.accounting import Decisions
from smallprint.base import ConfigError, InputError, LimitError, clean_address, is_url, lazy_pattern
from smallprint.cli._output import say
from smallprint.config import DEFAULT_PROFILE, Config, is_profile, nearest
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.sources import Snapshot, is_encoding, read_within

_FOUND_CONFIG = Path("smallprint.toml")
# This is a URL of any scheme, or a host's name that was typed without one.
_ADDRESS = lazy_pattern(r"(?i)[a-z]+://|www\.|localhost[:/]|[\w.-]+\.(?:com|org|net|cn)(?:/|$)")
_COMMON_ENCODINGS = (
    *("utf-8", "utf-16", "gbk", "gb2312", "gb18030", "big5", "shift_jis", "euc-jp", "euc-kr"),
    *("windows-1250", "windows-1251", "windows-1252", "iso-8859-1", "koi8-r"),
)


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--profile", metavar="P", help="base settings: auto (default), reference or a TOML file")
    add("--config", metavar="F", help="a TOML file (default: smallprint.toml, if there is one)")
    add("--parser", metavar="P", help="lxml (default) or selectolax")
    add("--scope", metavar="XPATH", help="the one element that holds the content")
    add("--exclude", metavar="XPATH", action="append", help="an element to leave out; repeatable")


def add_page_arguments(parser: argparse.ArgumentParser) -> None:
    """The configuration's flags, and those that describe one page."""
    add = parser.add_argument
    add("--url", help="the address that a file was saved from; this one is not fetched")
    add_config_arguments(parser)
    add("--decisions", metavar="F", help="a reviewer's decisions, saved from the review page")
    add("--encoding", metavar="E", type=_encoding, help="the encoding, if the text is garbled")


def _encoding(name: str) -> str:
    if is_encoding(name):
        return name
    raise ConfigError(f"unknown encoding {name!r}; {nearest(name, _COMMON_ENCODINGS)}")


def config_file(arguments: argparse.Namespace) -> str | None:
    """The file that configures this run. One that a flag names beats the one that is found."""
    if arguments.config is not None:
        return str(arguments.config)
    if arguments.profile is not None and not is_profile(arguments.profile):
        return str(arguments.profile)
    return str(_FOUND_CONFIG) if _FOUND_CONFIG.is_file() else None


def load_config(arguments: argparse.Namespace, **changes: Any) -> Config:
    """The profile, under the configuration file, under the flags."""
    file, profile = config_file(arguments), arguments.profile
    if file is None:
        config = Config.load(profile or DEFAULT_PROFILE)
    elif arguments.config is None and file == profile:
        config = Config.load(profile)
    elif not file or (is_profile(file) and not Path(file).is_file()):
        raise ConfigError(f"--config takes a TOML file, not {file!r}; --profile takes a profile")
    else:
        config = Config.load(Path(file), profile=profile)
    changes |= {"exclude": arguments.exclude, "options": getattr(arguments, "options", None)}
    return config.override(parser=arguments.parser, scope=arguments.scope, **changes)


def load_pipeline(arguments: argparse.Namespace, **changes: Any) -> Pipeline:
    pipeline = Pipeline(load_config(arguments, **changes))
    for problem in pipeline.problems:
        say(f"warning: {problem}")
    return pipeline


def read_standard_input(config: Config) -> bytes:
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return read_within(sys.stdin.buffer, 0, config.limits)


def read_snapshot(file: str, arguments: argparse.Namespace, config: Config) -> Snapshot:
    """The page in a file, or for `-` on standard input."""
    options = {"url": arguments.url, "encoding": arguments.encoding, "limits": config.limits}
    if file == "-":
        return Snapshot.from_bytes(read_standard_input(config), **options)
    if not os.path.lexists(file) and _ADDRESS.match(file):
        raise InputError(_not_a_file(file))
    return Snapshot.from_file(file, **options)


def _not_a_file(name: str) -> str:
    if is_url(name):
        return "this command reads saved pages; `smallprint save URL` saves one"
    return f"cannot read {clean_address(name)}: no such file; a URL starts with http:// or https://"


def extract_file(file: str, arguments: argparse.Namespace, pipeline: Pipeline) -> Result:
    """Run the pipeline on one file, naming the file in any error about it."""
    decisions = Decisions.load(arguments.decisions) if arguments.decisions else None
    try:
        return pipeline.run(read_snapshot(file, arguments, pipeline.config), decisions=decisions)
    except (InputError, LimitError) as error:
        if file in str(error) or file == "-":
            raise
        raise type(error)(f"{file}: {error}") from None
