"""Train the content model.

python -m benchmarks.content.train CORPUS [--out FILE] [--folds DIR] [--seed N]
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import corpus
from benchmarks.content import corrections, written
from benchmarks.content.examples import Example, read_examples
from benchmarks.content.first_stage import fit_lexicons, site_shares
from benchmarks.content.second_stage import Rows, Settings, fit_network
from smallprint_scope.learned._features import FEATURES, feature_tables
from smallprint_scope.learned._lexicon import Lexicons
from smallprint_scope.learned._model import BUILT_IN, Model

SEED = 0
# magic-html is small and has the Chinese pages. Snippets and recipes label few of their lines.
_SHOWINGS = {corpus.MAGIC_HTML: 2, corpus.SNIPPETS: 0.5, corpus.RECIPES: 0.5, corpus.NEWS: 1.5}
_CORRECTED_SHOWINGS = 2.5
_WRITTEN_SHOWINGS = 0.7
_BUDGET = 120  # lines
_CORRECTED_BUDGET = 400  # lines. Their fields are learned only from whole series of units.
_NOISE = 0.45  # References often lack a section, or keep a teaser.
_CORRECTED_NOISE = 0.15
_LONG_PAGE = 800  # lines. A longer page takes more time and teaches no more, so it is shown less.


class Trainer:
    """Trains on all the folds, or on all but one."""

    def __init__(self, samples: Iterable[corpus.Sample], seed: int = SEED) -> None:
        corrected = corrections.load()
        # Each fold has its own feeds, so that no site is met in another fold.
        feeds: dict[int, list[str]] = defaultdict(list)
        self.examples = [
            each
            for sample in chain(samples, written.pages())
            for each in read_examples(
                sample, corrected.get(sample.name), seed, feeds[corpus.fold(sample.url)]
            )
        ]
        self.settings = Settings(seed=seed)
        self._shares = site_shares(self.examples)
        self._lexicons: dict[int | None, Lexicons] = {}

    def train(self, *, without: int | None = None) -> Model:
        # Sums that are split among threads round differently from machine to machine.
        with threadpool_limits(1):
            pairs = zip(self.examples, self.rows, strict=True)
            pages = [rows for example, rows in pairs if example.fold != without]
            network = fit_network(pages, self.settings)
            return Model(self.first_stage(without), network)

    @cached_property
    def rows(self) -> list[Rows]:
        return list(map(self._rows, self.examples))

    def _rows(self, example: Example) -> Rows:
        """The second stage learns from scores of sites that the first has not seen, as in use."""
        inputs = example.inputs
        scores = self.first_stage(example.fold).score(inputs)
        features = np.hstack([*feature_tables(inputs, scores)]).T.astype(np.float16, order="C")
        showings = _SHOWINGS.get(example.name.partition("/")[0], 1)
        is_written = example.name.startswith(corpus.WRITTEN)
        if is_corrected := example.is_corrected and not is_written:
            showings = max(showings, _CORRECTED_SHOWINGS)
        showings *= _WRITTEN_SHOWINGS if is_written else self._shares[example.site]
        showings *= min(_LONG_PAGE / len(features), 1) * (1 if example.is_original else 0.7)
        doubts = abs(features[:, FEATURES.index("own.likely")] - example.labels)
        budget = _CORRECTED_BUDGET if is_corrected else _BUDGET
        noise = _CORRECTED_NOISE if example.is_corrected else _NOISE
        labels, weights = example.labels, example.weights
        return Rows(features, inputs.around, labels, weights, showings, doubts, budget, noise)

    def first_stage(self, without: int | None) -> Lexicons:
        if without not in self._lexicons:
            seen = [each for each in self.examples if each.is_original and each.fold != without]
            self._lexicons[without] = fit_lexicons(seen)
        return self._lexicons[without]


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the content model.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=BUILT_IN)
    parser.add_argument("--folds", type=Path, help="also write a model without each fold here")
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    trainer = Trainer(corpus.everything(arguments.corpus), arguments.seed)
    trainer.train().save(arguments.out)
    size = arguments.out.stat().st_size
    print(f"Trained on {len(trainer.examples):,} examples. Wrote {size:,} bytes to {arguments.out}")
    if arguments.folds:
        arguments.folds.mkdir(parents=True, exist_ok=True)
        for fold in range(corpus.FOLDS):
            trainer.train(without=fold).save(arguments.folds / f"{fold}.npz")


if __name__ == "__main__":
    main()
