"""Scores `Result.check` on labelled summaries: `python -m benchmarks.check CORPUS`."""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import smallprint
from benchmarks import corpus
from benchmarks.check.labels import Row, is_held_back, is_same, labelled_pages

_FINDINGS_READ = 3  # so that listing every caveat gains nothing


def _outcomes(row: Row, result: smallprint.Result) -> Iterator[tuple[str, bool]]:
    def findings(key: str) -> list[smallprint.Finding]:
        report = result.check(row[key])
        return [finding for finding in report.findings if finding.code != "undisclosed"]

    if row["type"] == "qualified":
        named = [f.text for f in findings("dropped") if f.code == "dropped-caveat"][:_FINDINGS_READ]
        caught = any(is_same(caveat, text) for caveat in row["caveats"] for text in named)
        yield "dropped caveats caught", caught
        yield f"dropped caveats caught, by {row['tie']}", caught
        yield "false alarms, caveat kept", bool(findings("kept"))
    elif row["type"] == "wrong":
        yield "wrong figures caught", any(f.code == "wrong-figure" for f in findings("summary"))
    else:
        yield "false alarms, plain", bool(findings("summary"))


def _whole_outcomes(row: Row, result: smallprint.Result) -> Iterator[tuple[str, bool]]:
    """A spoiled sentence is caught by a finding of its kind that the faithful summary lacks."""
    alarms = result.check(row["faithful"]).findings
    yield "whole summaries: faithful, with a finding", bool(alarms)
    code = "wrong-figure" if row["kind"] == "figure" else "dropped-caveat"
    known, spoiled = {(f.code, f.text) for f in alarms}, corpus.squeeze(row["sloppy_sentence"])
    report = result.check(row["faithful"].replace(row["sentence"], row["sloppy_sentence"]))
    new = (f for f in report.findings if f.code == code and (code, f.text) not in known)
    doubted = (corpus.squeeze(finding.sentence) for finding in new)
    yield (
        f"whole summaries: {row['kind']} caught",
        any(s in spoiled or spoiled in s for s in doubted),
    )


def _doubts_stranger(result: smallprint.Result, summary: str) -> bool:
    try:
        return any(finding.code == "no-source" for finding in result.check(summary).findings)
    except smallprint.InputError:
        return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    folder = parser.parse_args().corpus
    files = [folder / "claims.jsonl", folder / "summaries.jsonl"]
    scores: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {False: [], True: []})
    strangers: list[str] = []
    for name, result, rows in labelled_pages(folder, files):
        part = is_held_back(name)
        for row in rows:
            found = _whole_outcomes(row, result) if "faithful" in row else _outcomes(row, result)
            for measure, outcome in found:
                scores[measure][part].append(outcome)
        doubted = [_doubts_stranger(result, summary) for summary in strangers]
        scores["another page's sentence doubted"][part] += doubted
        strangers = [row["summary"] for row in rows if row.get("type") == "plain"]
    print(f"{'':44}{'tuned on':>12}{'held back':>12}{'all':>12}")
    for measure, parts in sorted(scores.items()):
        columns = (parts[False], parts[True], parts[False] + parts[True])
        print(f"{measure:44}" + "".join(f"{mean(c or [0]):6.2f} ({len(c):3})" for c in columns))


if __name__ == "__main__":
    main()
