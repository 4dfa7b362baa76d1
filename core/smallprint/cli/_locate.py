"""`smallprint locate FILE QUOTE`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from smallprint.base import dump_json
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._output import DONE, FAILED, HELD, printable, say, write_result
from smallprint.locating import Location, Match


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved page, or - for standard input")
    parser.add_argument(
        "quote", metavar="QUOTE", help="the words; spacing, case and quotation marks may differ"
    )
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    add_page_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    result = extract_file(arguments.file, arguments, load_pipeline(arguments))
    location = result.evidence.locate(arguments.quote)
    if arguments.json:
        write_result(dump_json(location.to_dict()))
    elif paragraphs := list(_paragraphs(location)):
        write_result(printable("\n\n".join(paragraphs)) + "\n")
    if result.held:
        say(f"held for review: {result.review[0].message}")
    if not location:
        say("the quote is not in this snapshot")
        return FAILED
    if not location.whole_words:
        say("the quote stands only inside longer words")
    if location.count > len(location.matches):
        say(
            f"showing {len(location.matches)} of {location.count:,} places; quote more to narrow it"
        )
    return HELD if result.held else DONE


def _paragraphs(location: Location) -> Iterator[str]:
    for match in location.matches:
        yield _describe("found", match)
    if location.nearest:
        yield _describe("nearest", location.nearest)
    if location and location.notices:
        yield "\n".join(_field(notice.kind, notice.text) for notice in location.notices)


def _describe(heading: str, match: Match) -> str:
    fate = match.fate if match.reason == "in-scope" else f"{match.fate} ({match.reason})"
    fields = [
        (heading, match.sentence),
        ("fate", fate + ", hidden" * match.hidden + ", struck through" * match.struck),
        ("xpath", match.xpath),
        *([("tail of", match.tail_of)] if match.tail_of else []),
        *((note.kind, note.text) for note in match.notes),
    ]
    return "\n".join(_field(*field) for field in fields)


def _field(name: str, value: str) -> str:
    return f"{name + ':':<13}{value}"
