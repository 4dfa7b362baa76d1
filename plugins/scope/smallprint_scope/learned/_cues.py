"""Words grouped by what they hint at. The model learns each group's worth, so none is a rule.

A group gives a rare word, or a word of another language, the weight of the common ones beside it.
"""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._tokens import Words, slot_table, slots, split_words


class Cues:
    def __init__(self, groups: Mapping[str, str]) -> None:
        self.words = {name: words.split() for name, words in groups.items()}
        self.names = tuple(groups)
        cues = split_words([word for words in self.words.values() for word in words])
        numbers = np.arange(1, len(groups) + 1).repeat(list(map(len, self.words.values())))
        self._numbers = slot_table(slots(cues.hashes[cues.counts.cumsum() - 1]), numbers)

    def count(self, words: Words) -> Array:
        """A row for each group, with how many of its words each string has."""
        numbers, size = self._numbers.take(slots(words.hashes)), len(words.counts)
        cells = numbers.astype(np.int64) * size + words.owners
        return np.bincount(cells, None, (len(self.names) + 1) * size).reshape(-1, size)[1:]


_TABLES = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
MARKUP_CUES, TEXT_CUES, LABEL_CUES = (Cues(_TABLES[name]) for name in ("markup", "text", "label"))
