"""The trained weights, and the file that holds them."""

from __future__ import annotations

from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from smallprint import ConfigError, ModelLoader
from smallprint_scope.learned._arrays import Array, sigmoid
from smallprint_scope.learned._context import FirstScores
from smallprint_scope.learned._features import FEATURES, Features
from smallprint_scope.learned._inputs import KINDS, TEXT_ROLES, Inputs
from smallprint_scope.learned._lexicon import Lexicon
from smallprint_scope.learned._markup import MARKUP_ROLES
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


class Model(NamedTuple):
    lexicons: Lexicons
    features: Features
    network: Network

    def predict(self, inputs: Inputs) -> Prediction:
        first = self.lexicons.score(inputs)
        logits = np.concatenate([*map(self.network.logits, self.features.tables(inputs, first))])
        chances = _smooth(sigmoid(logits), inputs)
        return Prediction(chances, dict(zip(KINDS, first.genre, strict=True)))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": FORMAT_VERSION, "layers": len(self.network.weights)}
        arrays["features"] = np.array(self.features.names)
        for name, lexicon in self.lexicons._asdict().items():
            arrays[f"{name}_slots"] = np.asarray(lexicon.slots, np.int32)
            arrays |= {f"{name}_weights": lexicon.weights, f"{name}_bias": lexicon.bias}
        arrays |= {f"weights_{layer}": table for layer, table in enumerate(self.network.weights)}
        arrays |= {f"bias_{layer}": bias for layer, bias in enumerate(self.network.biases)}
        # Compression would save a quarter of the size, and every run would pay for it.
        with path.open("wb") as file:
            np.savez(file, **arrays)


def _smooth(chances: Array, inputs: Inputs) -> Array:
    """Lines that are marked up alike tend to be kept together, so each moves towards their mean."""
    sizes, smoothed = inputs.words + 2, chances * (1 - _PEER_WEIGHT * len(inputs.peers))
    for peers in inputs.peers:
        count = peers.max() + 1
        means = np.bincount(peers, chances * sizes, count) / np.bincount(peers, sizes, count)
        smoothed += _PEER_WEIGHT * means[peers]
    return smoothed


def _read(file: BinaryIO) -> Model:
    with np.load(file, allow_pickle=False) as archive:
        arrays = dict(archive)
    names = _feature_names(arrays)
    if unknown := sorted(set(names) - set(FEATURES)):
        raise ConfigError(f"{file.name} needs a feature that this release lacks: {unknown[0]!r}")
    return _from_arrays(arrays, Features(names))


def _feature_names(arrays: dict[str, Array]) -> list[str]:
    version = arrays["version"].item()
    if version == 1:
        return _VERSION_1_FEATURES.read_text("ascii").split()
    if version != FORMAT_VERSION or arrays["features"].dtype.kind != "U":
        raise ValueError("unknown version")
    return list(map(str, arrays["features"]))


def _from_arrays(arrays: dict[str, Array], features: Features) -> Model:
    lexicons = [
        Lexicon(arrays[f"{name}_slots"], arrays[f"{name}_weights"], arrays[f"{name}_bias"])
        for name in Lexicons._fields
    ]
    if [x.width for x in lexicons] != [len(MARKUP_ROLES), len(TEXT_ROLES), len(KINDS)]:
        raise ValueError("a lexicon does not fit its roles")
    layers = arrays["layers"].item()
    network = Network(
        (arrays[f"weights_{layer}"] for layer in range(layers)),
        (arrays[f"bias_{layer}"] for layer in range(layers)),
    )
    if network.weights[0].shape[0] != len(features.names):
        raise ValueError("the first layer does not fit the features")
    return Model(Lexicons(*lexicons), features, network)


load_model = ModelLoader(_read, built_in=BUILT_IN, name="content model", versions="1 or 2")
