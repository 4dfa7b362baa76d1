"""`smallprint caveats INPUT...`."""

import argparse
import codecs
import csv
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import attrs

from smallprint import batch
from smallprint.base import InputError, LimitError, SmallprintError, dump_json, is_url, lazy_pattern
from smallprint.caveats import Claim
from smallprint.cli._fetching import add_fetch_arguments, save_each
from smallprint.cli._input import add_config_arguments, load_config, read_standard_input
from smallprint.cli._output import DONE, FAILED, HELD, counted, printable, say, write_result
from smallprint.cli._stored import is_stored_result, load_result
from smallprint.document import mark_hidden
from smallprint.pipeline import Pipeline
from smallprint.result import Result

# In many countries a spreadsheet splits at semicolons, and our quotes then hold nothing together.
# So a cell may also start after one, or after a tab or line end. Blanks and quotes may be skipped.
_BEFORE_A_FORMULA = lazy_pattern(
    r'(?:^|(?<=[;\t\r\n]))(?=(?:[^\S\t\r\n]|["\xad\u200b-\u200f\u2060\ufeff])*[=+\-@＝＋－＠])'
)
_NO_CLAIM = Claim("", "")
_KIND_WIDTH, _TIE_WIDTH = 12, 8
_NARROWEST = 60


class _Row(NamedTuple):
    page: str
    url: str | None
    context: str | None
    claim: str | None
    caveat: str
    kind: str
    tie: str | None
    mark: str | None
    place: str
    claim_xpath: str | None
    caveat_xpath: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        metavar="INPUT",
        nargs="+",
        help="a URL, whatever `batch` takes, a result stored as .json, or - for standard input",
    )
    add("--format", choices=("table", "csv", "jsonl"), default="table", help="(default: table)")
    add("--jobs", metavar="N", type=int, help="worker processes (default: one for each core)")
    add_config_arguments(parser)
    add_fetch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    write = {"table": _write_table, "csv": _write_csv, "jsonl": _write_jsonl}[arguments.format]
    read = held = failed = rows = 0
    for name, result in _results(arguments):
        if isinstance(result, str):
            failed += 1
            say(f"failed: {result}")
        elif result.held:
            held += 1
            say(f"held: {name}: {result.review[0].message}")
        else:
            found = list(_rows(name, result))
            if read == 0 and arguments.format == "csv":
                # Without a byte-order mark, Excel reads the file in the system's legacy encoding.
                write_result("\ufeff" + ",".join(_Row._fields) + "\r\n")
            write(found)
            read, rows = read + 1, rows + len(found)
    if not (read or held or failed):
        raise InputError("the inputs hold no page and no stored result")
    problems = f"; {held:,} held and {failed:,} failed" if held or failed else ""
    say(f"{counted(rows, 'row')} from {counted(read, 'page')}{problems}")
    return FAILED if failed else HELD if held and not read else DONE


def _results(arguments: argparse.Namespace) -> Iterator[tuple[str, Result | str]]:
    """Each page's name, and its result or why it has none."""
    pipeline = Pipeline(load_config(arguments))
    inputs = {name: name for name in arguments.inputs}
    for url, saved in save_each(list(filter(is_url, inputs)), arguments, pipeline):
        if isinstance(saved, Path):
            inputs[url] = str(saved)
        else:
            yield inputs.pop(url), str(saved)
    groups = groupby(inputs.values(), lambda name: name == "-" or is_stored_result(name))
    for is_stored, group in groups:
        if is_stored:
            yield from (_piped(pipeline) if name == "-" else _loaded(name) for name in group)
            continue
        for outcome in _outcomes(list(group), pipeline, arguments.jobs):
            entry = outcome.entry
            name = entry.input.removeprefix(f"{Path.cwd()}/")
            if outcome.result is not None:
                yield name, outcome.result
            elif entry.status == "failed":
                yield name, f"{name}{f' ({entry.url})' if entry.url else ''}: {entry.reason}"
            elif is_stored_result(name):
                yield _loaded(name)


def _outcomes(names: list[str], pipeline: Pipeline, jobs: int | None) -> Iterator[batch.Outcome]:
    """Starting a worker takes longer than a page does, so a lone page is extracted here."""
    match list(islice(batch.snapshots(names, pipeline.config.limits), 2)):
        case [(entry, snapshot)]:
            try:
                yield batch.Outcome(entry, pipeline.run(snapshot) if snapshot else None)
            except SmallprintError as error:
                yield batch.Outcome(attrs.evolve(entry, status="failed", reason=str(error)))
        case _:
            yield from batch.stream(names, config=pipeline.config, jobs=jobs)


def _piped(pipeline: Pipeline) -> tuple[str, Result | str]:
    """A page or a stored result on standard input."""
    name = "standard input"
    try:
        data = read_standard_input(pipeline.config)
        if data.lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"{"):
            return name, Result.from_json(data)
        return name, pipeline.run(data)
    except (InputError, LimitError) as error:
        return name, f"{name}: {error}"


def _loaded(name: str) -> tuple[str, Result | str]:
    try:
        return name, load_result(name, needs_caveats=True)
    except InputError as error:
        return name, str(error)


def _rows(name: str, result: Result) -> Iterator[_Row]:
    url = result.source.url or result.metadata.canonical_url
    for caveat in result.caveats:
        for claim in caveat.claims or [_NO_CLAIM]:
            yield _Row(
                page=name,
                url=url,
                context=claim.context or None,
                claim=mark_hidden(claim.text, claim.hidden) or None,
                caveat=mark_hidden(caveat.text, caveat.hidden),
                kind=caveat.kind,
                tie=claim.tie if caveat.claims else None,
                mark=caveat.mark,
                place=caveat.place,
                claim_xpath=claim.xpath or None,
                caveat_xpath=caveat.xpath,
            )


def _write_jsonl(rows: Iterable[_Row]) -> None:
    write_result("".join(dump_json({"version": 1} | row._asdict(), indent=None) for row in rows))


def _write_csv(rows: Iterable[_Row]) -> None:
    csv.writer(sys.stdout).writerows([_inert(cell or "") for cell in row] for row in rows)


def _inert(cell: str) -> str:
    """A spreadsheet reads a cell that opens with an apostrophe as text."""
    return _BEFORE_A_FORMULA.sub("'", printable(cell))


def _write_table(rows: Sequence[_Row]) -> None:
    if not rows:
        return
    free = (
        max(shutil.get_terminal_size((100, 0)).columns, _NARROWEST) - _KIND_WIDTH - _TIE_WIDTH - 6
    )
    widths = (_KIND_WIDTH, _TIE_WIDTH, free * 2 // 5, free - free * 2 // 5)
    title = f"{rows[0].page}  {rows[0].url or ''}"
    lines = [printable(" ".join(title.split()))]
    lines += _table_row(("kind", "tie", "claim", "caveat"), widths)
    lines += _table_row(["-" * (width - 1) for width in widths], widths)
    for row in rows:
        place = (row.context or "").split(" › ")[-2:]
        claim = " › ".join(filter(None, (*place, row.claim))) or "-"
        caveat = f"{row.mark or ''} {row.caveat}"
        lines += _table_row((row.kind, row.tie or "-", claim, caveat), widths)
    write_result("\n".join(lines) + "\n\n")


def _table_row(cells: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
    wrapped = (_wrap(printable(cell), width) for cell, width in zip(cells, widths, strict=True))
    for line in zip_longest(*wrapped, fillvalue=""):
        pairs = zip(line, widths, strict=True)
        yield "  ".join(part + " " * (width - _width(part)) for part, width in pairs).rstrip()


def _wrap(text: str, width: int) -> list[str]:
    """`textwrap` counts characters, so each wide one is given a second while it works."""
    padded = "".join(sign + "\0" * (_width(sign) - 1) for sign in " ".join(text.split()))
    return [line.replace("\0", "") for line in textwrap.wrap(padded, width - 1)]


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(sign) else 1 + (unicodedata.east_asian_width(sign) in "WF")
        for sign in text
    )
