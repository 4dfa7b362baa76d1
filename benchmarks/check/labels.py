"""Reads labelled summaries, with the results of their pages.

Each row of `claims.jsonl` names a page and a claim. A `qualified` row has the claim's `caveats`,
their `tie`, and a summary that `dropped` them and one that `kept` them. A `plain` row has a true
`summary`, and a `wrong` one has a changed figure.

Each row of `summaries.jsonl` has a whole `faithful` summary, and a `sloppy_sentence` that spoils
one `sentence` of it, by a `figure` or a `condition`.
"""

from __future__ import annotations

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import smallprint
from benchmarks import corpus

Row = dict[str, Any]


def labelled_pages(
    folder: Path, files: Iterable[Path]
) -> Iterator[tuple[str, smallprint.Result, list[Row]]]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for file in files:
        for row in map(json.loads, file.read_bytes().splitlines()):
            rows[row["page"]].append(row)
    for sample in corpus.everything(folder):
        if sample.name in rows:
            yield sample.name, smallprint.extract(sample.marked, url=sample.url), rows[sample.name]


def is_held_back(page: str) -> bool:
    """Nothing was tuned on this third of the pages, and their misses stay unread."""
    kind, _, file = page.partition("/")
    name = page if kind in (corpus.WCXB, corpus.MAGIC_HTML) else file
    return zlib.crc32(name.encode()) % 3 == 0


def is_same(label: str, text: str) -> bool:
    """The label lies in the text, or the text is a third or more of the label."""
    wanted, found = corpus.squeeze(label), corpus.squeeze(text)
    return corpus.kept(label, found) or (
        3 * len(found) >= len(wanted) and corpus.kept(text, wanted)
    )
