"""The trained weights, and the file that holds them."""

from __future__ import annotations

from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from smallprint import ConfigError, ModelLoader
from smallprint_scope.learned._arrays import Array, range_sums, sigmoid
from smallprint_scope.learned._context import EXPERTS, FirstScores
from smallprint_scope.learned._features import FEATURES, Features
from smallprint_scope.learned._inputs import KINDS, TEXT_ROLES, Inputs
from smallprint_scope.learned._lexicon import Lexicon
from smallprint_scope.learned._markup import MARKUP_ROLES
from smallprint_scope.learned._network import Layer, Network, Round

FORMAT_VERSION = 3
"""Version 3 added rounds and experts. A file of its own lists the features of version 1."""
BUILT_IN = Path(__file__).with_name("weights.npz")
_VERSION_1_FEATURES = Path(__file__).with_name("version_1_features.txt")
_PEER_WEIGHT = 0.17
_FIELD_WEIGHT = 0.6
# The names of more elements than this around a line add up to a score that no page has taught.
_DEEPEST = 100


class Lexicons(NamedTuple):
    markup: Lexicon
    text: Lexicon
    genre: Lexicon

    def score(self, inputs: Inputs) -> FirstScores:
        size = len(inputs.words)
        markup = self.markup.score_lines(inputs.markup, size, len(MARKUP_ROLES))
        depths = range_sums(inputs.markup.firsts, inputs.markup.stops, size)
        markup *= (_DEEPEST / np.maximum(depths, _DEEPEST)) ** 2
        text = self.text.score_lines(inputs.text, size, len(TEXT_ROLES))
        experts = dict(zip(EXPERTS, np.concatenate([markup[1:], text[1:]], axis=1), strict=False))
        return FirstScores(markup[0], text[0], self.genre.classify(inputs.genre), experts)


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
        chances = sigmoid(self.network.logits(self.features.tables(inputs, first), inputs.around))
        chances = _by_field(chances, inputs) if self.network.rounds else _smooth(chances, inputs)
        return Prediction(chances, dict(zip(KINDS, first.genre, strict=True)))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": FORMAT_VERSION, "layers": len(self.network.layers)}
        arrays["rounds"] = len(self.network.rounds)
        arrays["features"] = np.array(self.features.names)
        for name, lexicon in self.lexicons._asdict().items():
            arrays[f"{name}_slots"] = np.asarray(lexicon.slots, np.int32)
            arrays |= {f"{name}_weights": lexicon.weights, f"{name}_bias": lexicon.bias}
        layers = {str(number): layer for number, layer in enumerate(self.network.layers)}
        for number, each in enumerate(self.network.rounds):
            layers |= {f"{part}_{number}": layer for part, layer in each._asdict().items()}
        for name, layer in layers.items():
            arrays |= {f"weights_{name}": layer.weights, f"bias_{name}": layer.bias}
        # Compression would save a quarter of the size, and every run would pay for it.
        with path.open("wb") as file:
            np.savez(file, **arrays)


def _by_field(chances: Array, inputs: Inputs) -> Array:
    """A field of like units, such as the price or the author, is decided once for all of them.

    The mean has the larger say, so only a line about which the model is sure can differ.
    """
    fields, facts = inputs.around.fields, inputs.facts
    means = np.bincount(fields, chances)[fields] / np.bincount(fields)[fields]
    is_field = (facts["field.units"] > 1) & (facts["field.share"] > 0.5)
    return np.where(is_field, chances + _FIELD_WEIGHT * (means - chances), chances)


def _smooth(chances: Array, inputs: Inputs) -> Array:
    """For weights with no rounds, each line moves towards the mean of those marked up like it."""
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
    if version not in (2, FORMAT_VERSION) or arrays["features"].dtype.kind != "U":
        raise ValueError("unknown version")
    return list(map(str, arrays["features"]))


def _from_arrays(arrays: dict[str, Array], features: Features) -> Model:
    lexicons = [
        Lexicon(arrays[f"{name}_slots"], arrays[f"{name}_weights"], arrays[f"{name}_bias"])
        for name in Lexicons._fields
    ]
    has_experts = any(name.startswith(f"{x}_score.") for name in features.names for x in EXPERTS)
    sets = 1 + len(EXPERTS) * has_experts
    if [x.width for x in lexicons] != [
        sets * len(MARKUP_ROLES),
        sets * len(TEXT_ROLES),
        len(KINDS),
    ]:
        raise ValueError("a lexicon does not fit its roles")

    def layer(name: object) -> Layer:
        return Layer(arrays[f"weights_{name}"], arrays[f"bias_{name}"])

    rounds = range(arrays["rounds"].item() if "rounds" in arrays else 0)
    network = Network(
        [layer(number) for number in range(arrays["layers"].item())],
        [Round(*(layer(f"{part}_{number}") for part in Round._fields)) for number in rounds],
    )
    if network.layers[0].inputs != len(features.names):
        raise ValueError("the first layer does not fit the features")
    return Model(Lexicons(*lexicons), features, network)


load_model = ModelLoader(_read, built_in=BUILT_IN, name="content model", versions="1 to 3")
