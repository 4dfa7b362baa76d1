"""Words grouped by what they hint at. The model learns each group's worth, so none is a rule.

A group gives a rare word, or a word of another language, the weight of the common ones beside it.
"""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._tokens import Words, WordTable, slots, split_words


class Cues:
    def __init__(self, groups: Mapping[str, str]) -> None:
        self.words = {name: words.split() for name, words in groups.items()}
        self.names = tuple(groups)
        cues = split_words([word for words in self.words.values() for word in words])
        rows = np.eye(len(groups)).repeat(list(map(len, self.words.values())), 0)
        self._table = WordTable(slots(cues.hashes[cues.counts.cumsum() - 1]), rows)

    def count(self, words: Words) -> Array:
        """A row for each string, with how many words of each group it has."""
        return self._table.sums(slots(words.hashes), words.owners, len(words.counts))


_TABLES = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
MARKUP_CUES, TEXT_CUES, LABEL_CUES = (Cues(_TABLES[name]) for name in ("markup", "text", "label"))
