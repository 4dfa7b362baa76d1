"""The trained weights: how likely a text is to be small print, and of which kind."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, cast, get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from smallprint import ConfigError, NoticeKind
from smallprint_exclusion.small_print._ngrams import sum_weights
from smallprint_exclusion.small_print._sentences import encode
from smallprint_exclusion.small_print._vocabulary import Vocabulary, read_vocabulary

FORMAT_VERSION = 2
BUILT_IN = Path(__file__).with_name("weights.npz")
KINDS: tuple[NoticeKind, ...] = get_args(NoticeKind)
ALPHABET_SIZE = 1 << 16

Floats = NDArray[np.float64]


def damping(lengths: NDArray[np.intp]) -> Floats:
    """What a text's summed weights are divided by. A few characters are weak evidence."""
    return (lengths + 60) / 10


@attrs.frozen(eq=False)
class Regression:
    """A logistic regression over hashed n-grams."""

    weights: NDArray[np.int8]
    unit: float
    """The worth of a weight of 1."""
    bias: float

    def log_odds(self, sums: NDArray[np.int64], lengths: NDArray[np.intp]) -> Floats:
        return self.bias + self.unit * sums / damping(lengths)


class Scores(NamedTuple):
    """Log odds of being small print."""

    whole: Floats
    """For each text."""
    best: Floats
    """For each text's likeliest sentence."""
    sentences: Floats
    firsts: NDArray[np.intp]
    """Where each text's sentences start in `sentences`."""


@attrs.frozen(eq=False)
class Model:
    alphabet: NDArray[np.uint16]
    """What each UTF-16 unit is read as, which folds case, digits and variant characters."""
    detector: Regression
    classifiers: tuple[Regression, ...]
    """One for each of `KINDS`."""
    vocabulary: Vocabulary | None = None
    """A user's word weights of version 1, which can only add to what is found."""

    def score(self, texts: Sequence[str]) -> Scores:
        codes, starts, firsts = encode(texts, self.alphabet)
        sums = sum_weights(codes, starts, self.detector.weights)
        lengths = np.diff(starts, append=len(codes))
        each = self.detector.log_odds(sums, lengths)
        whole = self.detector.log_odds(
            np.add.reduceat(sums, firsts), np.add.reduceat(lengths, firsts)
        )
        if self.vocabulary:
            whole = np.maximum(whole, self.vocabulary.score(texts))
        return Scores(whole, np.maximum.reduceat(each, firsts), each, firsts)

    def kinds(self, texts: Sequence[str]) -> list[NoticeKind]:
        """The likeliest kind of each text, given that it is small print."""
        if not texts:
            return []
        codes, starts, firsts = encode(texts, self.alphabet)
        starts = starts[firsts]
        lengths = np.diff(starts, append=len(codes))
        odds = [
            one.log_odds(sum_weights(codes, starts, one.weights), lengths)
            for one in self.classifiers
        ]
        return [KINDS[index] for index in np.argmax(odds, axis=0)]

    def save(self, path: Path) -> None:
        regressions = (self.detector, *self.classifiers)
        # Uncompressed, because inflating would take most of the time to load.
        with path.open("wb") as file:
            np.savez(
                file,
                version=FORMAT_VERSION,
                alphabet=self.alphabet,
                detector=self.detector.weights,
                classifiers=np.stack([one.weights for one in self.classifiers]),
                scales=np.array([(one.unit, one.bias) for one in regressions]),
            )


def condition_scores(texts: Sequence[str]) -> list[float]:
    """The chance that each text is small print, by its wording and the built-in model alone."""
    if not texts:
        return []
    odds = _built_in().score([" ".join(text.split()) for text in texts]).whole
    return cast("list[float]", (0.5 + 0.5 * np.tanh(odds / 2)).tolist())


def likely_kinds(texts: Sequence[str]) -> list[NoticeKind]:
    """Each text's kind by the built-in model, given that it is small print."""
    return _built_in().kinds([" ".join(text.split()) for text in texts])


def load_model(path: str | None) -> Model:
    """The model in this file as it now stands, or the built-in one."""
    if not path:
        return _built_in()
    # Unlike Path.expanduser, this leaves the home of an unknown user as written.
    file = Path(os.path.expanduser(path))  # noqa: PTH111
    try:
        status = file.stat()
        return _read(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        raise ConfigError(f"cannot read the small-print model {file}: {error.strerror}") from None


@cache
def _built_in() -> Model:
    return _read(BUILT_IN, ())


@lru_cache(maxsize=8)
def _read(file: Path, _revision: tuple[int, ...]) -> Model:
    if zipfile.is_zipfile(file):
        if model := _read_arrays(file):
            return model
    elif vocabulary := read_vocabulary(file):
        return attrs.evolve(_built_in(), vocabulary=vocabulary)
    raise ConfigError(f"{file} is not a small-print model of format version 1 or {FORMAT_VERSION}")


def _read_arrays(file: Path) -> Model | None:
    try:
        with np.load(file) as stored:
            if stored["version"].tolist() != FORMAT_VERSION:
                return None
            alphabet, scales = stored["alphabet"], stored["scales"].astype(float)
            tables = [stored["detector"], *stored["classifiers"]]
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        return None
    is_sound = (
        (alphabet.dtype, alphabet.shape) == (np.uint16, (ALPHABET_SIZE,))
        and scales.shape == (len(tables), 2) == (len(KINDS) + 1, 2)
        and np.isfinite(scales).all()
        and all(map(_is_table, tables))
    )
    if not is_sound:
        return None
    detector, *classifiers = (
        Regression(np.ascontiguousarray(table), unit, bias)
        for table, (unit, bias) in zip(tables, scales.tolist(), strict=True)
    )
    return Model(alphabet, detector, tuple(classifiers))


def _is_table(table: NDArray[np.generic]) -> bool:
    size = table.size
    return table.dtype == np.int8 and table.ndim == 1 and size > 1 and size.bit_count() == 1
