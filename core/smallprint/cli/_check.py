"""`smallprint check PAGE... --summary FILE`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from smallprint.base import ConfigError, InputError, LimitError, dump_json
from smallprint.checking import LONGEST_SUMMARY, CheckReport, Finding, check_summary
from smallprint.cli._fetching import add_fetch_arguments, as_files
from smallprint.cli._input import add_page_arguments, extract_file, load_pipeline
from smallprint.cli._output import DONE, FAILED, HELD, printable, say, write_result
from smallprint.cli._stored import load_result

_TIES = {"mark": "tied by a mark", "wording": "tie inferred from wording"}
_UNRELIABLE = {"struck": "struck through", "hidden": "hidden on the page"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", metavar="PAGE", nargs="+", help="a URL, a saved page, or a result stored as .json")
    add(
        "--summary",
        metavar="FILE",
        required=True,
        help="the summary, plain or in Markdown, or - for standard input",
    )
    add("--json", action="store_true", help="print the findings and sources as JSON")
    add_page_arguments(parser)
    add_fetch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    names = list(dict.fromkeys(arguments.pages))
    if arguments.summary == "-" and "-" in names:
        raise ConfigError("standard input can give the page or the summary, not both")
    for flag in ("url", "decisions"):
        if len(names) > 1 and getattr(arguments, flag):
            raise ConfigError(f"--{flag} describes one page, and there are {len(names)}")
    summary = _read_summary(arguments.summary)
    pipeline = load_pipeline(arguments)
    names, results = as_files(names, arguments, pipeline), []
    for name in names:
        stored = name.lower().endswith(".json")
        result = (
            load_result(name, needs_caveats=True)
            if stored
            else extract_file(name, arguments, pipeline)
        )
        if result.held:
            say(f"{name} is held for review, so nothing was checked: {result.review[0].message}")
            return HELD
        results.append(result)
    report = check_summary(results, summary)
    if arguments.json:
        write_result(dump_json(report.to_dict() | {"pages": names}))
    else:
        write_result("".join(f"{text}\n\n" for text in _paragraphs(report, names)) + _total(report))
    return FAILED if report else DONE


def _read_summary(name: str) -> str:
    most = 4 * LONGEST_SUMMARY + 4
    if name == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            raw = stream.read(most + 1)
    except OSError as error:
        hint = "; --summary takes a file, or - for standard input" if " " in name else ""
        raise InputError(f"cannot read the summary {name}: {error.strerror}{hint}") from None
    if len(raw) > most:
        raise LimitError(f"the summary has over {LONGEST_SUMMARY:,} characters; check it in parts")
    try:
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the summary is not UTF-8 text; save it in that encoding") from None


def _paragraphs(report: CheckReport, names: Sequence[str]) -> Iterator[str]:
    """Findings of one kind on one sentence and source share a paragraph."""
    for _, group in groupby(report.findings, lambda f: (f.code, f.sentence, f.source, f.page)):
        first, *others = group
        fields = [("summary", first.sentence)]
        if first.source is not None:
            place = " › ".join(first.context.split(" › ")[-2:])
            fields.append(("source", f"{first.source}  ({place})" if place else first.source))
        fields += map(_detail, (first, *others))
        if first.page is not None and len(names) > 1:
            fields.append(("page", names[first.page]))
        fields.append(("xpath", first.xpath or ""))
        lines = (f"  {name + ':':<10}{' '.join(text.split())}" for name, text in fields if text)
        yield printable("\n".join((first.code, *lines)))


def _detail(finding: Finding) -> tuple[str, str]:
    match finding.code:
        case "dropped-caveat":
            tie = _TIES.get(finding.reason)
            return "dropped", f"{finding.text}  ({tie})" if tie else finding.text
        case "wrong-figure":
            return "gives", finding.text or "no such figure"
        case "unreliable-source":
            why = _UNRELIABLE.get(finding.reason, f"left out of the content ({finding.reason})")
            return "why", why if finding.text == finding.source else f"{finding.text} is {why}"
        case "undisclosed":
            return "notice", finding.text
        case "no-source":
            return "source", "nothing resembles it"


def _total(report: CheckReport) -> str:
    findings, sentences = len(report.findings), report.sentences
    return (
        f"{findings:,} finding{'' if findings == 1 else 's'} in"
        f" {sentences:,} sentence{'' if sentences == 1 else 's'}. {report.note}\n"
    )
