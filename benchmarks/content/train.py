"""Train the content model.

python -m benchmarks.content.train CORPUS [--out FILE] [--seed N]
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import corpus
from benchmarks.content.examples import Example, read_examples
from benchmarks.content.first_stage import fit_lexicons
from benchmarks.content.second_stage import Rows, fit_network
from smallprint_scope.learned._features import FEATURES, Features
from smallprint_scope.learned._model import BUILT_IN, Lexicons, Model

SEED = 0
# Cross-validation scores the same without these, and every page is faster.
_UNUSED_GROUPS = frozenset(
    """jump from_body is_body topic same_classes parent grandparent medium_region large_region
    best_by_prose article densest""".split()
)
_UNUSED_PARTS = frozenset(
    "from_body content_topic opening_topic has_summary share_of_likely before_30 after_30".split()
)
USED_FEATURES = tuple(
    name
    for name in FEATURES
    if name.split(".")[0] not in _UNUSED_GROUPS and _UNUSED_PARTS.isdisjoint(name.split("."))
)


def training_pages(folder: Path) -> Iterator[corpus.Sample]:
    return chain(corpus.pages(folder), corpus.snippet_pages(folder), corpus.clips(folder))


class Trainer:
    """Trains on all the folds, or on all but one."""

    def __init__(self, samples: Iterable[corpus.Sample], seed: int = SEED) -> None:
        self._seed, random = seed, np.random.default_rng(seed)
        self.examples = [each for sample in samples for each in read_examples(sample, random)]
        self.features = Features(USED_FEATURES)
        self._lexicons: dict[frozenset[int], Lexicons] = {}

    def train(self, *, without: int | None = None) -> Model:
        unseen = frozenset(() if without is None else (without,))
        # Sums that are split among threads round differently from machine to machine.
        with threadpool_limits(1):
            pages = []
            for example in self.examples:
                if example.fold not in unseen:
                    pages += [self._rows(example, unseen)] * example.repeats
            return Model(self._first_stage(unseen), self.features, fit_network(pages, self._seed))

    def _rows(self, example: Example, unseen: frozenset[int]) -> Rows:
        """The second stage learns from scores of sites that the first has not seen, as in use."""
        scores = self._first_stage(unseen | {example.fold}).score(example.inputs)
        features = np.hstack([*self.features.tables(example.inputs, scores)]).T
        labelled = example.labelled
        return Rows(features[labelled], example.labels[labelled], example.weights[labelled])

    def _first_stage(self, unseen: frozenset[int]) -> Lexicons:
        if unseen not in self._lexicons:
            seen = [each for each in self.examples if each.is_original and each.fold not in unseen]
            self._lexicons[unseen] = fit_lexicons(seen)
        return self._lexicons[unseen]


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the content model.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=BUILT_IN)
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    trainer = Trainer(training_pages(arguments.corpus), arguments.seed)
    trainer.train().save(arguments.out)
    size = arguments.out.stat().st_size
    print(f"Trained on {len(trainer.examples):,} examples. Wrote {size:,} bytes to {arguments.out}")


if __name__ == "__main__":
    main()
