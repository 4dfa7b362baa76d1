"""`smallprint [extract] PAGE`."""

import argparse

from smallprint.cli._fetching import add_fetch_arguments, as_files
from smallprint.cli._input import add_page_arguments, config_file, extract_file, load_pipeline
from smallprint.cli._options import option_files, parse_with_exit_flags
from smallprint.cli._output import DONE, HELD, counted, refuse_overwriting, say, write_result
from smallprint.result import Result

# These put the whole output in doubt, so a count would not be enough.
_GRAVE = (
    "truncated",
    "unclosed-markup",
    "replacement-characters",
    "guessed-encoding",
    "little-content",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="PAGE", help="a URL, a saved page, or - for standard input")
    parser.add_argument("--to", metavar="FORMAT", help="the output format (default: the profile's)")
    parser.add_argument("-o", "--output", metavar="F", help="write here, not to standard output")
    add_page_arguments(parser)
    add_fetch_arguments(parser)


parse_arguments = parse_with_exit_flags


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.file, arguments.decisions, *option_files(arguments), config_file(arguments)]
    refuse_overwriting(arguments.output, inputs)
    pipeline = load_pipeline(arguments)
    exit_name = arguments.to or pipeline.config.exits[0]
    pipeline.exit(exit_name)
    (file,) = as_files([arguments.file], arguments, pipeline)
    result = extract_file(file, arguments, pipeline)
    write_result(result.render(exit_name), arguments.output)
    say(summarise(result))
    return HELD if result.held else DONE


def summarise(result: Result) -> str:
    if result.held:
        return f"held for review: {result.review[0].message}"
    summary = (
        f"kept {counted(len(result.text), 'character')}"
        f" and {counted(len(result.notices), 'notice')},"
        f" left out {counted(len(result.omitted), 'piece')},"
        f" flagged {len(result.review):,} for review"
    )
    grave = " ".join(item.message for item in result.review if item.code in _GRAVE)
    return f"{summary}. {grave}" if grave else summary
