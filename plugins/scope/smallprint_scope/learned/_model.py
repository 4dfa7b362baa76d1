"""The trained weights, and the file that holds them."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import attrs
import numpy as np

from smallprint import ConfigError
from smallprint_scope.learned._arrays import Array, sigmoid
from smallprint_scope.learned._context import FirstScores, describe
from smallprint_scope.learned._evidence import Evidence
from smallprint_scope.learned._lexicon import Lexicon
from smallprint_scope.learned._network import Network

FORMAT_VERSION = 1
"""Weights fit one set of features, so a change to the features is a new version."""
KINDS = ("article", "documentation", "forum", "product", "listing", "collection", "service")
BUILT_IN = Path(__file__).with_name("weights.npz")
_PEERS_SAY = 0.17


class Lexicons(NamedTuple):
    markup: Lexicon
    text: Lexicon
    genre: Lexicon

    def score(self, evidence: Evidence) -> FirstScores:
        size = len(evidence.words)
        return FirstScores(
            self.markup.score_lines(evidence.markup, size),
            self.text.score_lines(evidence.text, size),
            self.genre.classify(evidence.genre),
        )


class Opinion(NamedTuple):
    chances: Array
    """How likely each line is to be content."""
    kinds: dict[str, float]
    """How likely the page is to be of each kind."""


@attrs.frozen(eq=False)
class Model:
    lexicons: Lexicons
    network: Network

    def judge(self, evidence: Evidence) -> Opinion:
        first = self.lexicons.score(evidence)
        tables = describe(evidence, first)
        logits = np.concatenate(list(map(self.network.logits, tables))).astype(np.float64)
        chances = _smooth(sigmoid(logits), evidence)
        return Opinion(chances, dict(zip(KINDS, first.genre.tolist(), strict=True)))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"version": FORMAT_VERSION, "layers": len(self.network.weights)}
        for name, lexicon in self.lexicons._asdict().items():
            arrays |= {f"{name}_{key}": value for key, value in attrs.asdict(lexicon).items()}
        arrays |= {f"weights_{layer}": table for layer, table in enumerate(self.network.weights)}
        arrays |= {f"bias_{layer}": bias for layer, bias in enumerate(self.network.biases)}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)


def _smooth(chances: Array, evidence: Evidence) -> Array:
    """Lines that are marked up alike tend to share a fate, so each leans towards its peers."""
    sizes, smoothed = evidence.words + 2, chances * (1 - _PEERS_SAY * len(evidence.peers))
    for peers in evidence.peers:
        means = np.bincount(peers, chances * sizes) / np.bincount(peers, sizes)
        smoothed += _PEERS_SAY * means[peers]
    return smoothed


@lru_cache(maxsize=8)
def load_model(path: str | None) -> Model:
    file = Path(path).expanduser() if path else BUILT_IN
    try:
        with file.open("rb") as stream:
            arrays = dict(np.lib.npyio.NpzFile(stream, allow_pickle=False))
        if arrays["version"] == FORMAT_VERSION:
            return _from_arrays(arrays)
    except OSError as error:
        raise ConfigError(f"cannot read the content model {file}: {error.strerror}") from None
    except (BadZipFile, KeyError, ValueError):
        pass
    raise ConfigError(f"{file} is not a content model of format version {FORMAT_VERSION}")


def _from_arrays(arrays: dict[str, Array]) -> Model:
    lexicons = (
        Lexicon(*(arrays[f"{name}_{key}"] for key in attrs.fields_dict(Lexicon)))
        for name in Lexicons._fields
    )
    layers = range(int(arrays["layers"]))
    weights = tuple(arrays[f"weights_{layer}"] for layer in layers)
    biases = tuple(arrays[f"bias_{layer}"] for layer in layers)
    return Model(Lexicons(*lexicons), Network(weights, biases))
