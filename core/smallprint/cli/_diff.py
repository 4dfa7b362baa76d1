"""`smallprint diff OLD NEW`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from smallprint.base import ConfigError, dump_json
from smallprint.changes import Change
from smallprint.cli._fetching import add_fetch_arguments, as_files
from smallprint.cli._input import add_page_arguments, config_file, extract_file, load_pipeline
from smallprint.cli._output import (
    DONE,
    FAILED,
    HELD,
    printable,
    refuse_overwriting,
    say,
    write_result,
)
from smallprint.cli._stored import load_result

_MOST_CLAIMS = 3
_TIES = {"mark": "about", "wording": "probably about"}
# As `git diff --word-diff` spells them. `~~` already means that the page strikes the words.
_SEGMENTS = {"same": "%s", "removed": "[-%s-]", "added": "{+%s+}"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a URL, a saved page, or a .json result")
    parser.add_argument("new", metavar="NEW", help="a later one of the same page")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the changes as JSON")
    form.add_argument("--html", action="store_true", help="print the changes as one HTML page")
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--caveats-only", action="store_true", help="leave out the other changes")
    shown.add_argument("--all", action="store_true", help="also show changes outside the content")
    parser.add_argument("-o", "--output", metavar="F", help="write here, not to standard output")
    add_page_arguments(parser)
    add_fetch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    names = [arguments.old, arguments.new]
    if names == ["-", "-"]:
        raise ConfigError("standard input can give one of the pages, not both")
    if arguments.decisions:
        raise ConfigError(
            "--decisions belong to one snapshot; extract each with its own and --to json,"
            " then compare the results"
        )
    refuse_overwriting(arguments.output, [*names, config_file(arguments)])
    pipeline = load_pipeline(arguments)
    names = as_files(names, arguments, pipeline)
    old, new = (
        load_result(name)
        if name.lower().endswith(".json")
        else extract_file(name, arguments, pipeline)
        for name in names
    )
    for name, result in zip(names, (old, new), strict=True):
        if result.held:
            say(f"{name} is held for review, so nothing was compared: {result.review[0].message}")
            return HELD
    diff = old.diff(new, same_page=arguments.url is not None)
    if arguments.caveats_only:
        diff = diff.caveats_only()
    elif arguments.all:
        diff = diff.with_outside()
    if arguments.json:
        report = dump_json(diff.to_dict() | {"old": names[0], "new": names[1]})
    elif arguments.html:
        report = diff.to_html(names[0], names[1], language=new.metadata.language)
    else:
        paragraphs = ("\n".join(_lines(change)) + "\n\n" for change in diff.changes)
        hint = " Give --all to see that too." if diff.outside else ""
        report = f"{printable(''.join(paragraphs))}{diff.summary}{hint}\n"
    write_result(report, arguments.output)
    return FAILED if diff.changes else DONE


def _lines(change: Change) -> Iterator[str]:
    yield f"{change.action} {change.place}" + (f": {change.context}" if change.context else "")
    for claim in change.claims[:_MOST_CLAIMS]:
        where = f" in {claim.context}" if claim.context not in ("", change.context) else ""
        yield f"  {_TIES[claim.tie]} “{claim.text}”{where}"
    if len(change.claims) > _MOST_CLAIMS:
        yield f"  and {len(change.claims) - _MOST_CLAIMS:,} more"
    words = "".join(_SEGMENTS[how] % text for how, text in change.segments())
    yield from (f"  {line}" for line in words.splitlines())
    yield f"  at {change.new_xpath or change.old_xpath}"
