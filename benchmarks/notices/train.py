"""Train the small-print policy's model.

python -m benchmarks.notices.train CORPUS [--out FILE] [--without FOLD]...
"""

from __future__ import annotations

import argparse
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from opencc import OpenCC
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks.notices.examples import Example, corpus_examples, written_examples
from benchmarks.notices.signs import Floats, fit_signs, part_of
from smallprint_exclusion.small_print._model import (
    ALPHABET_SIZE,
    BUILT_IN,
    KINDS,
    Model,
    Regression,
    sentences_of,
)
from smallprint_exclusion.small_print._ngrams import FRAME, damping, weigh

__all__ = ["corpus_examples", "fit", "written_examples"]

SEED = 0
# A smaller table is quicker to read, but its collisions cost precision, most of all in Chinese.
_DETECTOR_BITS = 20
_CLASSIFIER_BITS = 16
_PENALTY_INVERSE = 18.0
# The weights of small print, of another written line, of a near miss, and of a page's other text.
_SMALL_PRINT_WEIGHT = 1.5
_WRITTEN_WEIGHT = 3.0
_NEAR_MISS_WEIGHT = 0.5
_PAGE_WEIGHT = 0.2
# Nearly all of a page's text is plainly not small print, so most of it is left out.
_SAMPLED = 0.1
# Text with higher log odds misled the first model, unless nobody read it and it is small print.
_HARD = -0.5
_BY_CATEGORY = {"Nd": "0", "Sc": "$", "Pd": "-", "Pi": '"', "Pf": '"'}
_QUOTES = {"‘": "'", "’": "'", "„": '"', "「": '"', "」": '"', "\r": "\n"}


@cache
def alphabet() -> str:
    """One spelling for case, width, digits, currencies, quotes and variant Han characters."""
    traditional, simplified = OpenCC("jp2t"), OpenCC("t2s")
    table = list(map(chr, range(ALPHABET_SIZE)))
    for code in range(ALPHABET_SIZE):
        letter = chr(code)
        if "\u3400" <= letter <= "\u9fff":
            folded = simplified.convert(traditional.convert(letter))
        else:
            folded = _QUOTES.get(letter) or _BY_CATEGORY.get(unicodedata.category(letter))
            folded = folded or unicodedata.normalize("NFKC", letter).lower()
        if len(folded) == 1 and ord(folded) < ALPHABET_SIZE:
            table[code] = folded
    return "".join(table)


@cache
def _buckets(text: str, bits: int) -> tuple[NDArray[np.uint32], float]:
    """The bucket of each of a text's n-grams, and what each of them counts for."""
    seen: list[int] = []
    sentences = sentences_of(text)
    for sentence in sentences:
        weigh(sentence, alphabet(), _blank(bits), 0, seen)
    return np.array(seen, np.uint32), 1 / damping(sum(len(one) + FRAME for one in sentences))


@cache
def _blank(bits: int) -> bytes:
    return bytes(1 << bits)


def _counts(texts: Sequence[str], bits: int) -> sparse.csr_matrix:
    """Each text's damped count of n-grams in each bucket."""
    columns, worths = zip(*(_buckets(text, bits) for text in texts), strict=True)
    sizes = np.array([len(found) for found in columns])
    rows = (np.repeat(worths, sizes), np.concatenate(columns), np.append(0, sizes.cumsum()))
    counts = sparse.csr_matrix(rows, (len(texts), 1 << bits))
    counts.sum_duplicates()
    return counts


def _regress(counts: sparse.csr_matrix, classes: NDArray[np.bool_], weights: Floats) -> Regression:
    """Scaling features by rarity and by their naive Bayes ratio learns from fewer lines."""
    present = counts.sign().T
    yes, no = present @ classes.astype(float), present @ (~classes).astype(float)
    used = yes + no > 0
    ratio = np.log((yes + 0.3) / (yes[used] + 0.3).sum() * (no[used] + 0.3).sum() / (no + 0.3))
    scale = np.log(len(classes) / np.maximum(yes + no, 1)) / 5 * np.sqrt(np.abs(ratio) + 0.3)
    regression = LogisticRegression(
        C=_PENALTY_INVERSE,
        solver="liblinear",
        dual=True,
        tol=0.3,
        max_iter=1000,
        intercept_scaling=2,
        random_state=SEED,
    )
    regression.fit(counts @ sparse.diags(scale), classes, sample_weight=weights)
    exact = regression.coef_[0] * scale
    unit = float(np.abs(exact).max() / np.iinfo(np.int8).max)
    table = np.rint(exact / unit).astype(np.int8)
    return Regression.of(table, unit, float(regression.intercept_[0]))


def _weight(example: Example) -> float:
    if example.kind:
        return _SMALL_PRINT_WEIGHT
    if example.fold is None:
        return _WRITTEN_WEIGHT
    return _NEAR_MISS_WEIGHT if example.is_labelled else _PAGE_WEIGHT


def _detector(examples: Sequence[Example]) -> Regression:
    weights = list(map(_weight, examples))
    counts = _counts([example.text for example in examples], _DETECTOR_BITS)
    return _regress(counts, np.array([bool(e.kind) for e in examples]), np.array(weights))


def _classifiers(examples: Sequence[Example]) -> tuple[Regression, ...]:
    # The corpus files a line such as "Source: the Post" under licences, so it teaches no licence.
    known = [e for e in examples if e.kind and (e.fold is None or e.kind != "licence")]
    counts = _counts([example.text for example in known], _CLASSIFIER_BITS)
    kinds = np.array([example.kind for example in known])
    # Limitations far outnumber the rest, and would otherwise win every doubt.
    sizes = Counter(kinds.tolist())
    weights = np.sqrt(max(sizes.values()) / np.array([sizes[example.kind] for example in known]))
    fitted = (_regress(counts, kinds == kind, weights) for kind in KINDS)
    return tuple(one._replace(bias=one.bias / 2) for one in fitted)


def fit(examples: Sequence[Example]) -> Model:
    """Train on a sample of the pages' other text, then again with the text that misled."""
    core = [one for one in examples if not one.place and _weight(one) > _PAGE_WEIGHT]
    others = [one for one in examples if not one.place and _weight(one) == _PAGE_WEIGHT]
    sampled = np.random.default_rng(SEED).random(len(others)) < _SAMPLED
    certain = np.array([example.is_certain for example in others], dtype=bool)

    def train(chosen: NDArray[np.bool_], without: int | None = None) -> Model:
        taught = [*core, *(others[index] for index in np.flatnonzero(chosen))]
        detector = _detector([example for example in taught if part_of(example) != without])
        return Model(alphabet(), detector, (), {})

    first = train(sampled & certain)
    odds = np.full(len(others), -np.inf)
    for index in first.suspects([example.text for example in others], _HARD):
        odds[index] = first.score(others[index].text).whole
    chosen = np.where(odds > _HARD, certain, sampled)
    sign_weights = fit_signs(examples, partial(train, chosen))
    return Model(alphabet(), train(chosen).detector, _classifiers(core), sign_weights)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the small-print policy's model.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=BUILT_IN)
    parser.add_argument("--without", type=int, action="append", default=[], metavar="FOLD")
    arguments = parser.parse_args()
    real = (e for e in corpus_examples(arguments.corpus) if e.fold not in arguments.without)
    examples = [*real, *written_examples()]
    fit(examples).save(arguments.out)
    print(dict(Counter(example.kind or "none" for example in examples if not example.place)))


if __name__ == "__main__":
    main()
