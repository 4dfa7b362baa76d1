"""Score the small print of the unread folds, with weights that saw none of a page's fold.

    python -m benchmarks.notices.measure CORPUS MODELS

`MODELS` is a folder in which the weights of each fold are kept, and trained if they are missing.
The content is chosen by the built-in model; `benchmarks.accuracy` cross-validates that too.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path

import attrs

import smallprint
from benchmarks import corpus, small_print
from benchmarks.notices.examples import corpus_examples, listed_pages, written_examples
from benchmarks.notices.train import fit

_FEWEST_WORDS = 4


def _pipelines(folder: Path, models: Path) -> list[smallprint.Pipeline]:
    files = [models / f"{fold}.small-print.npz" for fold in range(corpus.FOLDS)]
    if not all(file.exists() for file in files):
        models.mkdir(parents=True, exist_ok=True)
        examples = [*corpus_examples(folder), *written_examples()]
        for fold, file in enumerate(files):
            fit([example for example in examples if example.fold != fold]).save(file)
    base = smallprint.Config.load("auto")
    options = ({"small-print": {"model": str(file)}} for file in files)
    return [smallprint.Pipeline(attrs.evolve(base, options=one)) for one in options]


def main() -> None:
    parser = argparse.ArgumentParser(description="Score small print on pages unseen in training.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("models", type=Path)
    arguments = parser.parse_args()
    pipelines = _pipelines(arguments.corpus, arguments.models)
    labels, tally = corpus.small_print(arguments.corpus), small_print.Tally()
    for sample in corpus.pages(arguments.corpus):
        lines, fold = labels.get((sample.corpus, sample.id)), corpus.fold(sample.url)
        if lines is not None and fold in small_print.UNREAD_FOLDS:
            result = pipelines[fold].run(smallprint.Snapshot.from_bytes(sample.marked, sample.url))
            notices = "\n".join(notice.text for notice in result.notices)
            tally += small_print.score(sample, lines, result.text, notices)
    print(f"unread folds: {tally.recall:.3f} of {tally.lines} lines, at {tally.precision:.3f}")

    # This set's precision counts notices, not words, since it has no reference text.
    scores: dict[str, list[bool]] = defaultdict(list)
    for snapshot, labelled in listed_pages(arguments.corpus, corpus.SNIPPETS):
        if labelled is None:
            continue
        fold = corpus.fold(snapshot.url)
        result = pipelines[fold].run(snapshot)
        texts = [notice.text for notice in result.notices]
        output = corpus.squeeze(result.text + "".join(texts))
        welcome = corpus.squeeze("".join(line["text"] for line in labelled))
        required = [line["text"] for line in labelled if line["kind"] != "neutral"]
        judged = [text for text in texts if len(corpus.words(text)) >= _FEWEST_WORDS]
        unread = ["snippets, unread folds"] if fold in small_print.UNREAD_FOLDS else []
        for name in ("snippets", *unread):
            scores[f"{name}: lines kept"] += [corpus.kept(text, output) for text in required]
            scores[f"{name}: notices right"] += [corpus.kept(text, welcome) for text in judged]
    for name, values in sorted(scores.items()):
        print(f"{name}: {sum(values)} of {len(values)}")


if __name__ == "__main__":
    main()
