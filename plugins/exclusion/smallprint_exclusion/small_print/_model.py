"""The trained weights: how likely a text is to be small print, and of which kind."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from smallprint import ModelLoader, NoticeKind
from smallprint.text import split_sentences
from smallprint_exclusion._phrases import DECISIVE
from smallprint_exclusion.small_print._ngrams import FRAME, damping, weigh

if TYPE_CHECKING:
    from smallprint_exclusion.small_print._vocabulary import Vocabulary

FORMAT_VERSION = 2
BUILT_IN = Path(__file__).with_name("weights.npz")
KINDS: tuple[NoticeKind, ...] = get_args(NoticeKind)
ALPHABET_SIZE = 1 << 16
_MOST_WEIGHTS = 1 << 30
_ZIP_SIGNATURE = b"PK"  # Version 2 is an `.npz` archive, and version 1 is JSON.
_SIGN_BIT = np.uint8(128)
# In log odds, what a sentence may gain from its first and last n-grams when it is read alone.
_SLACK = 0.25


class Regression(NamedTuple):
    """A logistic regression over hashed n-grams."""

    weights: bytes
    """A power of two in number, each 128 too high."""
    unit: float
    """The worth of a weight of 1."""
    bias: float

    @classmethod
    def of(cls, table: NDArray[np.int8], unit: float, bias: float) -> Regression:
        return cls((table.view(np.uint8) ^ _SIGN_BIT).tobytes(), unit, bias)

    @property
    def table(self) -> NDArray[np.int8]:
        return (np.frombuffer(self.weights, np.uint8) ^ _SIGN_BIT).view(np.int8)

    def log_odds(self, total: int, length: int) -> float:
        return self.bias + self.unit * total / damping(length)


class Score(NamedTuple):
    """A text's log odds of being small print."""

    whole: float
    best: float
    """Those of the text or of its likeliest sentence, whichever are higher."""
    sentences: list[tuple[str, float]]


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)] or [text]


@attrs.frozen(eq=False, repr=False)
class Model:
    alphabet: str
    """What each character is read as. It folds case, digits and variants."""
    detector: Regression
    classifiers: tuple[Regression, ...]
    """One for each of `KINDS`."""
    sign_weights: Mapping[str, float]
    """The weight of each sign in `_evidence.py`, by name, and the `bias`."""
    vocabulary: Vocabulary | None = None
    """A user's word weights of version 1, which can only add to what is found."""

    def suspects(self, texts: Sequence[str], floor: float) -> list[int]:
        """The places of the texts in which a sentence may score above a floor. None is split."""
        alphabet, (weights, unit, bias) = self.alphabet, self.detector
        # To reach the floor, a sentence needs a weight for being one and more for each character.
        needed = (floor - _SLACK - bias) / unit
        least, toll = needed * damping(0), needed * (damping(1) - damping(0))
        return [
            place
            for place, text in enumerate(texts)
            if self.vocabulary or weigh(text, alphabet, weights, toll)[1] > least
        ]

    def score(self, text: str) -> Score:
        """Score a text whose whitespace is collapsed."""
        detector, sentences = self.detector, []
        total = length = 0
        for sentence in sentences_of(text):
            own, size = weigh(sentence, self.alphabet, detector.weights)[0], len(sentence) + FRAME
            sentences.append((sentence, detector.log_odds(own, size)))
            total, length = total + own, length + size
        whole = detector.log_odds(total, length)
        if self.vocabulary:
            whole = max(whole, self.vocabulary.score(text))
        return Score(whole, max(whole, *(odds for _, odds in sentences)), sentences)

    def weigh(self, signs: Mapping[str, float]) -> float:
        """The log odds that a passage with these signs is the page's own small print."""
        if signs["noise"] >= DECISIVE:
            return -inf
        weights = self.sign_weights
        return weights["bias"] + sum(weights.get(name, 0) * value for name, value in signs.items())

    def kind(self, text: str) -> NoticeKind:
        """The likeliest kind of a text, given that it is small print."""
        sentences = sentences_of(text)
        length = sum(len(sentence) + FRAME for sentence in sentences)

        def log_odds(kind: NoticeKind) -> float:
            classifier = self.classifiers[KINDS.index(kind)]
            sums = (weigh(one, self.alphabet, classifier.weights)[0] for one in sentences)
            return classifier.log_odds(sum(sums), length)

        return max(KINDS, key=log_odds)

    def save(self, path: Path) -> None:
        regressions = (self.detector, *self.classifiers)
        # Uncompressed, because inflating would take most of the time to load.
        with path.open("wb") as file:
            np.savez(
                file,
                version=np.array(FORMAT_VERSION, "<i8"),
                alphabet=np.array(list(map(ord, self.alphabet)), "<u2"),
                detector=self.detector.table,
                classifiers=np.stack([one.table for one in self.classifiers]),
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
        Regression.of(table, *scale) for table, scale in zip(tables, scales.tolist(), strict=True)
    )
    letters = alphabet.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    return Model(letters, detector, tuple(classifiers), _sign_weights(arrays))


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
