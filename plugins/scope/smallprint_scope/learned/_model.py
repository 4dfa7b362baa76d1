"""The trained weights, and the file that holds them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

import numpy as np

from smallprint import ConfigError, ModelLoader
from smallprint_scope.learned._arrays import Array, sigmoid
from smallprint_scope.learned._features import FEATURES, feature_tables
from smallprint_scope.learned._inputs import KINDS, Inputs
from smallprint_scope.learned._lexicon import Lexicon, Lexicons
from smallprint_scope.learned._network import Layer, Network, Round
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._selection import Prediction

FORMAT_VERSION = 3
BUILT_IN = Path(__file__).with_name("weights.npz")
# Version 1 has all of these features, and version 2 names some of them.
_VERSION_1_FEATURES = Path(__file__).with_name("version_1_features.txt")
_FIELD_WEIGHT = 0.6


class Predictor(Protocol):
    def predict(self, outline: Outline, inputs: Inputs) -> Prediction: ...


class Model(NamedTuple):
    lexicons: Lexicons
    network: Network
    """Its inputs are the `FEATURES`."""

    def predict(self, outline: Outline, inputs: Inputs) -> Prediction:
        scores = self.lexicons.score(inputs)
        chances = sigmoid(self.network.logits(feature_tables(inputs, scores), inputs.around))
        return Prediction(_by_field(chances, inputs), scores.kinds[KINDS.index("article")])

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": FORMAT_VERSION, "features": np.array(FEATURES)}
        arrays |= {"layers": len(self.network.layers), "rounds": len(self.network.rounds)}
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
    fields = inputs.fields
    means = np.bincount(fields, chances)[fields] / np.bincount(fields)[fields]
    is_field = (inputs.fact("field.units") > 1) & (inputs.fact("field.share") > 0.5)
    return np.where(is_field, chances + _FIELD_WEIGHT * (means - chances), chances)


def _read(file: BinaryIO) -> Predictor:
    with np.load(file, allow_pickle=False) as archive:
        arrays = dict(archive)
    version = arrays["version"].item()
    if version not in (1, 2, FORMAT_VERSION):
        raise ValueError("unknown version")
    is_older = version < FORMAT_VERSION
    known = _VERSION_1_FEATURES.read_text("ascii").split() if is_older else FEATURES
    names: Sequence[str] = known if version == 1 else list(map(str, arrays["features"]))
    if unknown := sorted(set(names) - set(known)):
        raise ConfigError(f"{file.name} needs a feature that this release lacks: {unknown[0]!r}")

    def lexicon(name: str) -> Lexicon:
        return Lexicon(arrays[f"{name}_slots"], arrays[f"{name}_weights"], arrays[f"{name}_bias"])

    def layer(name: object) -> Layer:
        return Layer(arrays[f"weights_{name}"], arrays[f"bias_{name}"])

    lexicons = Lexicons(*map(lexicon, Lexicons._fields))
    first, *others = map(layer, range(arrays["layers"].item()))
    if not lexicons.fit_roles or first.inputs != len(set(names)):
        raise ValueError("the weights do not fit their roles and features")
    if is_older:
        from smallprint_scope.learned._older_model import OlderModel

        return OlderModel(lexicons, names, Network([first, *others]))
    # A feature that the file does not name has no weight.
    weights, rows = np.zeros((len(known), first.outputs)), {x: row for row, x in enumerate(known)}
    weights[[rows[name] for name in names]] = first.weights
    numbers = range(arrays["rounds"].item())
    rounds = [Round(*(layer(f"{part}_{number}") for part in Round._fields)) for number in numbers]
    return Model(lexicons, Network([Layer(weights, first.bias), *others], rounds))


load_model = ModelLoader(_read, built_in=BUILT_IN, name="content model", versions="1 to 3")
