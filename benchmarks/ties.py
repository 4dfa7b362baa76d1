"""Scores the ties between caveats and claims: `python -m benchmarks.ties CORPUS`.

The corpus folder holds `claims.jsonl`. A third of its pages, chosen by a hash of their name, were
never read while the tie finders were written.
"""

from __future__ import annotations

import argparse
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import smallprint
from benchmarks.corpus import kept, pages, squeeze

_LONGEST_CLAIM = 600


def is_unread(page: str) -> bool:
    return zlib.crc32(page.encode()) % 3 == 0


def matches(label: str, text: str) -> bool:
    """The text holds the label, or is at least a third of it."""
    if kept(label, squeeze(text)):
        return True
    return len(squeeze(label)) <= 3 * len(squeeze(text)) and kept(text, squeeze(label))


def tied_to(claim: str, caveats: Sequence[smallprint.Caveat]) -> list[smallprint.Caveat]:
    return [
        caveat
        for caveat in caveats
        if any(len(c.text) <= _LONGEST_CLAIM and matches(claim, c.text) for c in caveat.claims)
    ]


def outcomes(
    row: Mapping[str, Any], caveats: Sequence[smallprint.Caveat]
) -> Iterator[tuple[str, bool]]:
    """Whether each tie of a labelled claim is right, and whether its own tie was found."""
    right = [
        any(matches(label, caveat.text) for label in row.get("caveats", ()))
        for caveat in tied_to(row["claim"], caveats)
    ]
    yield from (("precision", each) for each in right)
    if row.get("tie") in ("mark", "wording"):
        yield row["tie"], any(right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    labelled = defaultdict(list)
    for row in map(json.loads, (corpus / "claims.jsonl").read_bytes().splitlines()):
        if row["type"] != "wrong":
            labelled[row["page"]].append(row)
    scores: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for sample in pages(corpus):
        if rows := labelled.get(name := f"{sample.corpus}/{sample.id}"):
            caveats = smallprint.extract(sample.marked, url=sample.url).caveats
            for figure, right in (found for row in rows for found in outcomes(row, caveats)):
                for part in ("unread" if is_unread(name) else "read", "all"):
                    scores[part][figure].append(right)
    for part, figures in sorted(scores.items()):
        shown = (
            f"{name} {sum(hits) / len(hits):.3f} ({sum(hits)}/{len(hits)})"
            for name, hits in sorted(figures.items())
        )
        print(f"{part:<8}", "   ".join(shown))


if __name__ == "__main__":
    main()
