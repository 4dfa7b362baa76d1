"""`smallprint verify FILE...`."""

import argparse
from collections import Counter

from smallprint.base import InputError, LimitError, PluginError
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._output import DONE, FAILED, printable, say, write_result
from smallprint.verification import verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="saved pages")
    parser.add_argument(
        "--to", metavar="FORMAT", action="append", help="default: all that can be read; repeatable"
    )
    add_page_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    pipeline = load_pipeline(arguments)
    counts = Counter[str]()
    for file in arguments.files:
        try:
            result = extract_file(file, arguments, pipeline)
            differences = [] if result.held else verify(result, arguments.to)
        except (InputError, LimitError, PluginError) as error:
            say(f"error: {error}")
            counts["failed"] += 1
            continue
        for difference in differences:
            write_result(printable(f"{file}: {difference}") + "\n")
        counts["skipped" if result.held else "different" if differences else "same"] += 1
    say(
        f"{counts['same']:,} the same in every format, {counts['different']:,} different,"
        f" {counts['skipped']:,} held and skipped, {counts['failed']:,} failed"
    )
    return FAILED if counts["different"] or counts["failed"] else DONE
