"""The trained weights: how likely a text is to be small print, and of which kind."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from smallprint import ModelLoader, NoticeKind
from smallprint_exclusion.small_print._ngrams import Batch, Floats, damping, encode, sum_weights

if TYPE_CHECKING:
    from smallprint_exclusion.small_print._vocabulary import Vocabulary

FORMAT_VERSION = 2
BUILT_IN = Path(__file__).with_name("weights.npz")
KINDS: tuple[NoticeKind, ...] = get_args(NoticeKind)
ALPHABET_SIZE = 1 << 16
_MOST_WEIGHTS = 1 << 30
_ZIP_SIGNATURE = b"PK"  # Version 2 is an `.npz` archive, and version 1 is JSON.


@attrs.frozen(eq=False)
class Regression:
    """A logistic regression over hashed n-grams."""

    weights: NDArray[np.int8] = attrs.field(repr=False)
    """A power of two in number."""
    unit: float
    """The worth of a weight of 1."""
    bias: float

    def log_odds(self, batch: Batch) -> tuple[Floats, Floats]:
        """For each text, and for each sentence."""
        codes, starts, firsts = batch
        sums, lengths = sum_weights(codes, starts, self.weights), np.diff(starts, append=len(codes))
        text_sums, text_lengths = np.add.reduceat(sums, firsts), np.add.reduceat(lengths, firsts)
        return (
            self.bias + self.unit * text_sums / damping(text_lengths),
            self.bias + self.unit * sums / damping(lengths),
        )


class Scores(NamedTuple):
    """Log odds of being small print."""

    whole: list[float]
    """For each text."""
    best: list[float]
    """For each text or its likeliest sentence, whichever is higher."""
    sentences: list[float]
    firsts: list[int]
    """Where each text's sentences start in `sentences`."""


@attrs.frozen(eq=False)
class Model:
    alphabet: NDArray[np.uint16] = attrs.field(repr=False)
    """What each UTF-16 unit is read as. It folds case, digits and variants."""
    detector: Regression
    classifiers: tuple[Regression, ...]
    """One for each of `KINDS`."""
    sign_weights: Mapping[str, float] = attrs.field(repr=False)
    """The weight of each sign in `_evidence.py`, by name, and the `bias`."""
    vocabulary: Vocabulary | None = None
    """A user's word weights of version 1, which can only add to what is found."""

    def score(self, texts: Sequence[str]) -> Scores:
        """Score texts whose whitespace is collapsed."""
        if not texts:
            return Scores([], [], [], [])
        batch = encode(texts, self.alphabet)
        whole, sentences = self.detector.log_odds(batch)
        best = np.maximum(whole, np.maximum.reduceat(sentences, batch.firsts))
        scores = Scores(whole.tolist(), best.tolist(), sentences.tolist(), batch.firsts.tolist())
        if self.vocabulary:
            by_words = self.vocabulary.score(texts)
            scores.whole[:] = map(max, scores.whole, by_words)
            scores.best[:] = map(max, scores.best, by_words)
        return scores

    def weigh(self, signs: Mapping[str, float]) -> float:
        """The log odds that a passage with these signs is the page's own small print."""
        weights = self.sign_weights
        return weights["bias"] + sum(weights.get(name, 0) * value for name, value in signs.items())

    def kinds(self, texts: Sequence[str]) -> list[NoticeKind]:
        """The likeliest kind of each text, given that it is small print."""
        if not texts:
            return []
        batch = encode(texts, self.alphabet)
        odds = np.array([classifier.log_odds(batch)[0] for classifier in self.classifiers])
        return [KINDS[number] for number in odds.argmax(axis=0)]

    def save(self, path: Path) -> None:
        regressions = (self.detector, *self.classifiers)
        # Uncompressed, because inflating would take most of the time to load.
        with path.open("wb") as file:
            np.savez(
                file,
                version=np.array(FORMAT_VERSION, "<i8"),
                alphabet=self.alphabet.astype("<u2"),
                detector=self.detector.weights,
                classifiers=np.stack([one.weights for one in self.classifiers]),
                scales=np.array([(one.unit, one.bias) for one in regressions], "<f8"),
                sign_names=np.array(list(self.sign_weights)),
                sign_weights=np.array(list(self.sign_weights.values()), "<f8"),
            )


def _read(file: BinaryIO) -> Model:
    is_archive = file.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE
    file.seek(0)
    if is_archive:
        with np.load(file, allow_pickle=False) as archive:
            return _from_arrays(dict(archive))
    from smallprint_exclusion.small_print._vocabulary import read_vocabulary

    return attrs.evolve(load_model(None), vocabulary=read_vocabulary(file.read()))


def _from_arrays(arrays: dict[str, NDArray[Any]]) -> Model:
    alphabet, scales = arrays["alphabet"], arrays["scales"]
    tables = [arrays["detector"], *arrays["classifiers"]]
    is_sound = (
        arrays["version"].item() == FORMAT_VERSION
        and (alphabet.dtype.str, alphabet.shape) == ("<u2", (ALPHABET_SIZE,))
        and (scales.dtype.str, scales.shape) == ("<f8", (len(KINDS) + 1, 2))
        and np.isfinite(scales).all()
        and all(table.dtype == np.int8 and table.ndim == 1 for table in tables)
        and all(1 < table.size <= _MOST_WEIGHTS and table.size.bit_count() == 1 for table in tables)
    )
    if not is_sound:
        raise ValueError("the arrays do not make a model")
    detector, *classifiers = (
        Regression(table, *scale) for table, scale in zip(tables, scales.tolist(), strict=True)
    )
    return Model(alphabet, detector, tuple(classifiers), _sign_weights(arrays))


def _sign_weights(arrays: dict[str, NDArray[Any]]) -> Mapping[str, float]:
    """A file that has none takes the built-in ones."""
    if "sign_names" not in arrays:
        return load_model(None).sign_weights
    weights = dict(zip(arrays["sign_names"].tolist(), arrays["sign_weights"].tolist(), strict=True))
    if "bias" not in weights or not np.isfinite(arrays["sign_weights"]).all():
        raise ValueError("the weights of the signs are damaged")
    return weights


load_model: ModelLoader[Model] = ModelLoader(
    _read, built_in=BUILT_IN, name="small-print model", versions="1 or 2"
)
