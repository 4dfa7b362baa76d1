"""A corpus page as the model sees it, with a label and a weight for each line."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
import numpy as np

from benchmarks import corpus
from benchmarks.content.labels import label, label_by_snippets
from benchmarks.content.shortening import shorten
from smallprint import Limits
from smallprint.parsers._lxml import LxmlParser
from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._inputs import KINDS, Inputs, read_inputs
from smallprint_scope.learned._outline import Outline

# With more, the model begins to take a forum's replies and a listing's cards for teasers.
_SHORTENED_SHARE = 1 / 3
# magic-html is small and has the Chinese pages. The last two have partial labels or plain pages.
_REPEATS = {corpus.WCXB: 2, corpus.MAGIC_HTML: 4, corpus.SNIPPETS: 1, corpus.CLIPS: 1}


@attrs.frozen(eq=False)
class Example:
    site: str
    fold: int
    kind: int | None
    inputs: Inputs
    labels: Array
    labelled: Array
    """Whether each line has a label. The others count for nothing."""
    repeats: int = 1
    """How often an epoch shows the page."""
    is_original: bool = True

    @property
    def weights(self) -> Array:
        """What a mistake on each line costs the page's F1, roughly.

        Headings and other short lines count for a little more than their words, and a page with
        almost no content cannot outweigh the rest.
        """
        worth = np.minimum(self.inputs.words, 400) + 1.5
        if not self.labelled.all():
            # A few labelled lines stand for the whole page, so their length matters less.
            worth = np.clip(worth, 15, 60) * self.labelled
        weights: Array = worth / ((worth * self.labels).sum() + 0.1 * worth.sum() + 20)
        return weights


def read_examples(sample: corpus.Sample, random: np.random.Generator) -> Iterator[Example]:
    """The page, if its reference text is in it, and for some articles a shortened copy."""
    page = LxmlParser().parse(sample.html, sample.url, Limits())
    if not any(line.text for line in page.lines):
        return
    outline = Outline(page)
    inputs, labelled = read_inputs(outline), np.ones(outline.size, bool)
    if sample.wanted:
        labels, labelled = label_by_snippets(outline, inputs, sample.wanted, sample.unwanted)
    else:
        labels = label(outline.texts, sample.content)
    if not labels.any():
        return
    kind = KINDS.index(sample.kind) if sample.kind else None
    origin = corpus.site(sample.url), corpus.fold(sample.url), kind
    repeats = _REPEATS[sample.corpus]
    yield Example(*origin, inputs, labels, labelled, repeats)
    chosen = sample.kind == "article" and random.random() < _SHORTENED_SHARE
    if chosen and (brief := shorten(outline, inputs.words, labels, random)):
        every = np.ones(brief[0].size, bool)
        yield Example(*origin, read_inputs(brief[0]), brief[1], every, repeats, is_original=False)
