"""How ready for an index the chunks of 50 shop pages are: `python -m benchmarks.chunks CORPUS`."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from pathlib import Path

import smallprint
from benchmarks.corpus import pages

_PAGES = 50
_SMALL = 200  # characters


def measure(result: smallprint.Result) -> Counter[str]:
    records = [json.loads(line) for line in result.render("chunks").split("\n")[:-1]]
    counts = Counter(chunks=len(records))
    for record in records:
        counts["text"] += len(record["text"])
        counts["small"] += len(record["text"]) < _SMALL
        for field in ("notices", "caveats"):
            counts[field] += sum(len(entry["text"]) for entry in record.get(field, ()))
    carried = {caveat["text"] for record in records for caveat in record.get("caveats", ())}
    for caveat in getattr(result, "caveats", ()):
        place = "notice" if caveat.place == "notice" else "content"
        group = f"{place}, {'tied' if caveat.claims else 'untied'}"
        counts.update([group, *([f"{group}, carried"] if caveat.text in carried else [])])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    shops = [sample for sample in pages(parser.parse_args().corpus) if sample.kind == "product"]
    chosen = shops[:: max(len(shops) // _PAGES, 1)][:_PAGES]
    total = sum((measure(smallprint.extract(s.marked, s.url)) for s in chosen), Counter[str]())
    print(f"{len(chosen)} pages, {total['chunks']} chunks")
    print(f"under {_SMALL} characters: {total['small'] / total['chunks']:.1%}")
    for field in ("notices", "caveats"):
        print(f"characters of {field} for each of text: {total[field] / total['text']:.2f}")
    for group in ("content, tied", "content, untied", "notice, tied", "notice, untied"):
        print(f"caveats ({group}) in `caveats`: {total[f'{group}, carried']} of {total[group]}")


if __name__ == "__main__":
    main()
