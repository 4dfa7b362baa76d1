"""The trained weights: how likely a text is to be small print, and of which kind."""

from __future__ import annotations

import math
import os
import struct
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

import attrs

from smallprint import ConfigError, NoticeKind
from smallprint_exclusion.small_print._scan import scan
from smallprint_exclusion.small_print._stored import read_array

if TYPE_CHECKING:
    from smallprint_exclusion.small_print._vocabulary import Vocabulary

FORMAT_VERSION = 2
BUILT_IN = Path(__file__).with_name("weights.npz")
KINDS: tuple[NoticeKind, ...] = get_args(NoticeKind)
ALPHABET_SIZE = 1 << 16
_MOST_WEIGHTS = 1 << 30


@attrs.frozen(eq=False)
class Regression:
    """A logistic regression over hashed n-grams."""

    weights: bytes = attrs.field(repr=False)
    """Signed, and a power of two in number."""
    unit: float
    """The worth of a weight of 1."""
    bias: float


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
    alphabet: bytes = attrs.field(repr=False)
    """What each UTF-16 unit is read as, little-endian. It folds case, digits and variants."""
    detector: Regression
    classifiers: tuple[Regression, ...]
    """One for each of `KINDS`."""
    vocabulary: Vocabulary | None = None
    """A user's word weights of version 1, which can only add to what is found."""

    def score(self, texts: Sequence[str]) -> Scores:
        scores = self._scan(texts, self.detector)
        if self.vocabulary:
            by_words = self.vocabulary.score(texts)
            scores.whole[:] = map(max, scores.whole, by_words)
            scores.best[:] = map(max, scores.best, by_words)
        return scores

    def kinds(self, texts: Sequence[str]) -> list[NoticeKind]:
        """The likeliest kind of each text, given that it is small print."""
        if not texts:
            return []
        by_text = zip(*(self._scan(texts, one).whole for one in self.classifiers), strict=True)
        return [KINDS[odds.index(max(odds))] for odds in by_text]

    def _scan(self, texts: Sequence[str], one: Regression) -> Scores:
        return Scores(*scan(texts, self.alphabet, one.weights, one.unit, one.bias))

    def save(self, path: Path) -> None:
        import numpy as np

        regressions = (self.detector, *self.classifiers)
        detector, *classifiers = (np.frombuffer(one.weights, np.int8) for one in regressions)
        # Uncompressed, because inflating would take most of the time to load.
        with path.open("wb") as file:
            np.savez(
                file,
                version=np.array(FORMAT_VERSION, "<i8"),
                alphabet=np.frombuffer(self.alphabet, "<u2"),
                detector=detector,
                classifiers=np.stack(classifiers),
                scales=np.array([(one.unit, one.bias) for one in regressions], "<f8"),
            )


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
    if model := _read_arrays(file) if zipfile.is_zipfile(file) else _read_words(file):
        return model
    raise ConfigError(f"{file} is not a small-print model of format version 1 or {FORMAT_VERSION}")


def _read_words(file: Path) -> Model | None:
    from smallprint_exclusion.small_print._vocabulary import read_vocabulary

    vocabulary = read_vocabulary(file)
    return attrs.evolve(_built_in(), vocabulary=vocabulary) if vocabulary else None


def _read_arrays(file: Path) -> Model | None:
    try:
        with zipfile.ZipFile(file) as archive:
            version = read_array(archive, "version", "<i8")
            letters, alphabet = read_array(archive, "alphabet", "<u2")
            (size,), detector = read_array(archive, "detector", "|i1")
            (kinds, width), rows = read_array(archive, "classifiers", "|i1")
            shape, numbers = read_array(archive, "scales", "<f8")
    except (KeyError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return None
    is_sound = (
        version == ((), struct.pack("<q", FORMAT_VERSION))
        and (letters, kinds, shape) == ((ALPHABET_SIZE,), len(KINDS), (len(KINDS) + 1, 2))
        and all(1 < count <= _MOST_WEIGHTS and count.bit_count() == 1 for count in (size, width))
        and all(math.isfinite(number) for (number,) in struct.iter_unpack("<d", numbers))
    )
    if not is_sound:
        return None
    tables = [detector, *(rows[at : at + width] for at in range(0, len(rows), width))]
    scales = struct.iter_unpack("<2d", numbers)
    first, *others = (Regression(one, *scale) for one, scale in zip(tables, scales, strict=True))
    return Model(alphabet, first, tuple(others))
