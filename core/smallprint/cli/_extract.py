"""`smallprint [extract] FILE`."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from smallprint._config import Config
from smallprint._errors import ConfigError
from smallprint._result import Result
from smallprint._structure import decode_text
from smallprint.cli._input import (
    add_page_arguments,
    config_file,
    extract_file,
    load_config,
    load_pipeline,
)
from smallprint.cli._output import DONE, HELD, refuse_overwriting, say, write_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved page, or - for standard input")
    parser.add_argument(
        "--to",
        metavar="EXIT",
        help="markdown (default), obsidian, notion, text, json, chunks, review, prompt,"
        " audit, links",
    )
    parser.add_argument("-o", "--output", metavar="F", help="write here, not to standard output")
    add_page_arguments(parser)
    parser.add_argument(
        "--suggestions", metavar="F", help="for review: a model's answer to the prompt, to show"
    )
    parser.add_argument(
        "--language", choices=("en", "zh"), help="for review and prompt: the language they speak"
    )


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.file, arguments.decisions, arguments.suggestions, config_file(arguments)]
    refuse_overwriting(arguments.output, inputs)
    config = load_config(arguments)
    exit_name = arguments.to or config.exits[0]
    pipeline = load_pipeline(arguments, options=_with_exit_flags(config, exit_name, arguments))
    pipeline.exit(exit_name)
    result = extract_file(arguments.file, arguments, pipeline)
    write_result(result.render(exit_name), arguments.output)
    say(summarise(result))
    return HELD if result.held else DONE


def _with_exit_flags(
    config: Config, exit_name: str, arguments: argparse.Namespace
) -> dict[str, dict[str, Any]]:
    """The configured options under those that flags give. An exit reads no file, so we do."""
    given = {}
    if arguments.language:
        if exit_name not in ("review", "prompt"):
            raise ConfigError("--language goes with --to review or --to prompt")
        given["language"] = arguments.language
    if file := arguments.suggestions:
        if exit_name != "review":
            raise ConfigError("--suggestions goes with --to review; suggestions are never applied")
        try:
            given["suggestions"] = decode_text(Path(file).read_bytes(), file)
        except OSError as error:
            raise ConfigError(f"cannot read {file}: {error.strerror}") from None
    if not given:
        return config.options
    return config.options | {exit_name: config.options.get(exit_name, {}) | given}


def summarise(result: Result) -> str:
    if result.held:
        return f"held for review: {result.review[0].message}"
    summary = (
        f"kept {_count(len(result.text), 'character')} and {_count(len(result.notices), 'notice')},"
        f" left out {_count(len(result.omitted), 'piece')},"
        f" flagged {len(result.review):,} for review"
    )
    # These two put the whole output in doubt, so a count would not be enough.
    grave = (i.message for i in result.review if i.code in ("truncated", "replacement-characters"))
    return ". ".join((summary, *grave))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
