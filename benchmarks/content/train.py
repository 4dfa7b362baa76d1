"""Train the content model.

python -m benchmarks.content.train CORPUS [--out FILE] [--seed N]
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable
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


class Trainer:
    """Trains on all the folds, or on all but one."""

    def __init__(self, samples: Iterable[corpus.Sample], seed: int = SEED) -> None:
        self._seed, random = seed, np.random.default_rng(seed)
        self.examples = [each for sample in samples for each in read_examples(sample, random)]
        self.features = Features(FEATURES)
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
        features = np.concatenate(list(self.features.tables(example.inputs, scores)))
        return Rows(features, example.labels, example.weights)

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
    trainer = Trainer(corpus.pages(arguments.corpus), arguments.seed)
    trainer.train().save(arguments.out)
    size = arguments.out.stat().st_size
    print(f"Trained on {len(trainer.examples):,} examples. Wrote {size:,} bytes to {arguments.out}")


if __name__ == "__main__":
    main()
