"""`smallprint locate FILE|FOLDER QUOTE`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from smallprint.base import ConfigError, InputError, LimitError, dump_json
from smallprint.cli._fetching import add_fetch_arguments, as_files
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._output import DONE, FAILED, HELD, printable, say, write_result
from smallprint.document import mark_hidden
from smallprint.locating import Location, Match
from smallprint.pipeline import Pipeline

_TIES = {"mark": "marked {mark}", "wording": "inferred from its wording"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="PAGE",
        help="a URL, a saved page, a folder, or - for standard input",
    )
    parser.add_argument(
        "quote",
        metavar="QUOTE",
        help="the words; spacing and case may differ, and … may shorten them",
    )
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    add_page_arguments(parser)
    add_fetch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    pipeline = load_pipeline(arguments)
    (file,) = as_files([arguments.file], arguments, pipeline)
    if Path(file).is_dir():
        return _search_folder(arguments, pipeline)
    result = extract_file(file, arguments, pipeline)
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
    for remark in _remarks(location):
        say(remark)
    return HELD if result.held else DONE


def _search_folder(arguments: argparse.Namespace, pipeline: Pipeline) -> int:
    for flag in ("url", "decisions", "encoding"):
        if getattr(arguments, flag):
            raise ConfigError(f"--{flag} describes one page, and {arguments.file} is a folder")
    found: list[dict[str, object]] = []
    failed, searched = [], 0
    for name, answer in _locations(arguments.file, arguments.quote, pipeline):
        if isinstance(answer, str):
            say(f"{name}: not searched: {answer}")
            failed.append({"page": name, "reason": answer})
            continue
        searched += 1
        location, url, held = answer
        if not location:
            continue
        if not arguments.json:
            text = _field("page", " ".join(name.split("\n")) + " (held for review)" * held)
            text += "\n" + "\n\n".join(_paragraphs(location))
            write_result("\n" * bool(found) + printable(text) + "\n")
        found.append({"page": name, "url": url, "held": held, **location.to_dict()})
        for remark in _remarks(location):
            say(f"{name}: {remark}")
    if not searched:
        raise InputError(f"{arguments.file} holds no page that can be read")
    if arguments.json:
        summary = {"found": bool(found), "quote": arguments.quote, "searched": searched}
        write_result(dump_json(summary | {"pages": found, "failed": failed}))
    say(f"the quote is in {len(found):,} of {searched:,} pages")
    if not found:
        return FAILED
    return HELD if all(page["held"] for page in found) else DONE


def _locations(
    folder: str, quote: str, pipeline: Pipeline
) -> Iterator[tuple[str, tuple[Location, str | None, bool] | str]]:
    """Each page's name, with the quote's location, its URL and whether it is held, or a fault."""
    from smallprint.batch import snapshots  # slow to import

    for entry, snapshot in snapshots([folder], pipeline.config.limits):
        name = f"{entry.name} {entry.url}" if entry.record_id else entry.name
        if snapshot is None:
            if entry.status == "failed":
                yield name, entry.reason or "it cannot be read"
            continue
        try:
            result = pipeline.run(snapshot)
        except (InputError, LimitError) as error:
            yield name, str(error)
        else:
            yield name, (result.evidence.locate(quote, nearest=False), snapshot.url, result.held)


def _remarks(location: Location) -> Iterator[str]:
    if location.shortened:
        yield "the quote is shortened; check that what it leaves out does not change its sense"
    if not location.whole_words:
        yield "the quote stands only inside longer words"
    if location.count > len(location.matches):
        shown = len(location.matches)
        yield f"showing {shown} of {location.count:,} places; quote more to narrow it"


def _paragraphs(location: Location) -> Iterator[str]:
    for match in location.matches:
        yield _describe("found", match)
    if location.nearest:
        yield _describe("nearest", location.nearest)
    if location and location.notices:
        yield "\n".join(_field(n.kind, mark_hidden(n.text, n.hidden)) for n in location.notices)


def _describe(heading: str, match: Match) -> str:
    fate = match.fate if match.reason == "in-scope" else f"{match.fate} ({match.reason})"
    fields = [
        (heading, match.sentence),
        ("fate", fate + ", hidden" * match.hidden + ", struck through" * match.struck),
        ("xpath", match.xpath),
        *([("tail of", match.tail_of)] if match.tail_of else []),
    ]
    for caveat in match.caveats:
        tie = _TIES[caveat.claims[0].tie].format(mark=caveat.mark)
        fields.append(("caveat", f"{mark_hidden(caveat.text, caveat.hidden)} ({tie})"))
    listed = tuple(caveat.text for caveat in match.caveats)
    notes = (note for note in match.notes if not note.text.endswith(listed))
    fields += ((note.kind, mark_hidden(note.text, note.hidden)) for note in notes)
    return "\n".join(_field(*field) for field in fields)


def _field(name: str, value: str) -> str:
    return f"{name + ':':<13}{value}"
