"""How often two parsers give the same content on a corpus, and why not on the other pages.

python -m benchmarks.parsers CORPUS [--every 10] [--list]
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from statistics import mean

from benchmarks import corpus
from smallprint import Config, LimitError, Pipeline, Result, Snapshot
from smallprint.comparison import Comparison, compare

SAME = "the same"
WHITESPACE = "the same but for whitespace"
# The first kind of difference that a page shows is taken as the cause.
CAUSES = {
    "refusal": "one parser held or refused the page",
    "lost": "one tree lacks visible text",
    "moved": "text stands elsewhere in one tree",
    "scope": "same text, but the trees led to different scopes",
    "fate": "same text and scope root, but lines were judged differently",
}
OTHER = "same text and fates, but list marks, tables or order differ"


def classify(comparison: Comparison) -> str:
    kinds = {difference.kind for difference in comparison.differences}
    if "refusal" not in kinds:
        first, second = ("".join(result.text.split()) for result in comparison.results)
        if first == second:
            return WHITESPACE
    return next((cause for kind, cause in CAUSES.items() if kind in kinds), OTHER)


def run(pipeline: Pipeline, snapshot: Snapshot) -> Result | None:
    try:
        return pipeline.run(snapshot)
    except LimitError:
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--parsers", nargs=2, default=["lxml", "selectolax"], metavar="P")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    parser.add_argument("--list", action="store_true", help="name each page that differs")
    arguments = parser.parse_args()
    pipelines = [Pipeline(Config.load().override(parser=name)) for name in arguments.parsers]

    outcomes = Counter[str]()
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for sample in islice(corpus.pages(arguments.corpus), 0, None, arguments.every):
        snapshot = Snapshot.from_bytes(sample.marked, sample.url)
        results = [run(pipeline, snapshot) for pipeline in pipelines]
        texts = [result.text if result else "" for result in results]
        for name, text in zip(arguments.parsers, texts, strict=True):
            scores[sample.corpus, name].append(corpus.content_score(text, sample).f1)
        if not any(results):
            outcome = "both parsers refused the page"
        elif all(results) and texts[0] == texts[1]:
            outcome = SAME
        else:
            outcome = classify(compare(snapshot, *pipelines))
        outcomes[outcome] += 1
        if arguments.list and outcome != SAME:
            overlap = corpus.f1(*texts, split_cjk=True).f1
            print(f"{sample.corpus}/{sample.id}: {outcome} (overlap {overlap:.3f})", flush=True)

    print(f"Content text of {outcomes.total():,} pages")
    for outcome, count in outcomes.most_common():
        print(f"{count:>7,} {count / outcomes.total():>7.1%}  {outcome}")
    for (source, name), values in sorted(scores.items()):
        print(f"F1 on {source} with {name}: {mean(values):.4f}")


if __name__ == "__main__":
    main()
