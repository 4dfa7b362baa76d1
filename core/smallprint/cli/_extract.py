"""`smallprint [extract] FILE`."""

from __future__ import annotations

import argparse

from smallprint._result import Result
from smallprint.cli._input import add_page_arguments, config_file, extract_file, load_pipeline
from smallprint.cli._output import DONE, HELD, refuse_overwriting, say, write_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved page, or - for standard input")
    parser.add_argument(
        "--to",
        metavar="EXIT",
        help="markdown (default), obsidian, notion, text, json, chunks, review, prompt, audit, links",
    )
    parser.add_argument("-o", "--output", metavar="F", help="write here, not to standard output")
    add_page_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.file, arguments.decisions, config_file(arguments)]
    refuse_overwriting(arguments.output, inputs)
    pipeline = load_pipeline(arguments)
    exit_name = arguments.to or pipeline.config.exits[0]
    pipeline.exit(exit_name)
    result = extract_file(arguments.file, arguments, pipeline)
    write_result(result.render(exit_name), arguments.output)
    say(summarise(result))
    return HELD if result.held else DONE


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
