"""The trained weights, and the file that holds them."""

from __future__ import annotations

import os
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import attrs
import numpy as np

from smallprint import ConfigError
from smallprint_scope.learned._arrays import Array, sigmoid
from smallprint_scope.learned._context import FirstScores
from smallprint_scope.learned._features import FEATURES, Features
from smallprint_scope.learned._inputs import KINDS, Inputs
from smallprint_scope.learned._lexicon import Lexicon
from smallprint_scope.learned._network import Network

FORMAT_VERSION = 2
"""Version 2 names its features. Those of version 1 are listed in a file of their own."""
BUILT_IN = Path(__file__).with_name("weights.npz")
_VERSION_1_FEATURES = Path(__file__).with_name("version_1_features.txt")
_PEER_WEIGHT = 0.17


class Lexicons(NamedTuple):
    markup: Lexicon
    text: Lexicon
    genre: Lexicon

    def score(self, inputs: Inputs) -> FirstScores:
        size = len(inputs.words)
        return FirstScores(
            self.markup.score_lines(inputs.markup, size),
            self.text.score_lines(inputs.text, size),
            self.genre.classify(inputs.genre),
        )


class Prediction(NamedTuple):
    chances: Array
    """How likely each line is to be content."""
    kinds: dict[str, float]
    """How likely the page is to be of each kind."""


@attrs.frozen(eq=False)
class Model:
    lexicons: Lexicons
    features: Features
    network: Network

    def predict(self, inputs: Inputs) -> Prediction:
        first = self.lexicons.score(inputs)
        tables = self.features.tables(inputs, first)
        logits = np.concatenate(list(map(self.network.logits, tables))).astype(np.float64)
        chances = _smooth(sigmoid(logits), inputs)
        return Prediction(chances, dict(zip(KINDS, first.genre.tolist(), strict=True)))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": FORMAT_VERSION, "layers": len(self.network.weights)}
        arrays["features"] = np.array(self.features.names)
        for name, lexicon in self.lexicons._asdict().items():
            arrays |= {f"{name}_{key}": value for key, value in attrs.asdict(lexicon).items()}
        arrays |= {f"weights_{layer}": table for layer, table in enumerate(self.network.weights)}
        arrays |= {f"bias_{layer}": bias for layer, bias in enumerate(self.network.biases)}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)


def _smooth(chances: Array, inputs: Inputs) -> Array:
    """Lines that are marked up alike tend to be kept together, so each moves towards their mean."""
    sizes, smoothed = inputs.words + 2, chances * (1 - _PEER_WEIGHT * len(inputs.peers))
    for peers in inputs.peers:
        means = np.bincount(peers, chances * sizes) / np.bincount(peers, sizes)
        smoothed += _PEER_WEIGHT * means[peers]
    return smoothed


def load_model(path: str | None) -> Model:
    """The model in the file as it is now, or else the built-in one."""
    # `Path.expanduser` raises for an unknown user.
    file = Path(os.path.expanduser(path)) if path else BUILT_IN  # noqa: PTH111
    try:
        status = file.stat()
        return _read(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        raise ConfigError(f"cannot read the content model {file}: {error.strerror}") from None


@lru_cache(maxsize=8)
def _read(file: Path, _revision: tuple[int, ...]) -> Model:
    try:
        with file.open("rb") as stream:
            arrays = dict(np.lib.npyio.NpzFile(stream, allow_pickle=False))
        names = _feature_names(arrays)
        if unknown := sorted(set(names) - set(FEATURES)):
            raise ConfigError(f"{file} needs a feature that this release lacks: {unknown[0]!r}")
        return _from_arrays(arrays, Features(names))
    except (BadZipFile, EOFError, IndexError, KeyError, TypeError, ValueError, zlib.error):
        message = f"{file} is not a content model of format version 1 or {FORMAT_VERSION}"
        raise ConfigError(message) from None


def _feature_names(arrays: dict[str, Array]) -> list[str]:
    if arrays["version"] == 1:
        return _VERSION_1_FEATURES.read_text("ascii").split()
    if arrays["version"] != FORMAT_VERSION:
        raise ValueError("unknown version")
    return list(map(str, arrays["features"]))


def _from_arrays(arrays: dict[str, Array], features: Features) -> Model:
    lexicons = (
        Lexicon(*(arrays[f"{name}_{key}"] for key in attrs.fields_dict(Lexicon)))
        for name in Lexicons._fields
    )
    layers = range(int(arrays["layers"]))
    weights = tuple(arrays[f"weights_{layer}"] for layer in layers)
    biases = tuple(arrays[f"bias_{layer}"] for layer in layers)
    if len(weights[0]) != len(features.names):
        raise ValueError("the first layer does not fit the features")
    return Model(Lexicons(*lexicons), features, Network(weights, biases))
