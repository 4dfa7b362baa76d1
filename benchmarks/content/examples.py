"""A corpus page as the model sees it, with a label and a weight for each line."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import attrs
import numpy as np

from benchmarks import corpus
from benchmarks.content import variants
from benchmarks.content.corrections import Corrected
from benchmarks.content.labels import label, read_outline, span_of
from smallprint import Limits
from smallprint.parsers._lxml import LxmlParser
from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._inputs import Inputs, read_inputs

# With more, the model begins to take a forum's replies and a listing's cards for teasers.
_BRIEF_SHARE = 1 / 3
_BARE_SHARE = 0.5  # of the briefs, and of the pages that are labelled by our policy
_FEED_SHARE = 0.3  # of the articles
_SCRAMBLED_SHARE = 0.5  # of the pages that are labelled by our policy
_LINE_WORDS = 3  # What a line is worth besides its words.
_DETAIL_MARGIN = 10  # lines


@attrs.frozen(eq=False)
class Example:
    name: str
    site: str
    fold: int
    kind: str
    """One of the model's `KINDS`, or empty if the page's set does not say."""
    is_corrected: bool
    inputs: Inputs
    labels: Array
    labelled: Array
    """Whether each line has a label. The others count for nothing."""
    is_original: bool = True
    """Only the second stage learns from the others."""

    @property
    def weights(self) -> Array:
        """The `costs`, but the paragraphs of a reference text all count in full."""
        return self._without_repeats(self.costs) if self.is_corrected else self.costs

    @property
    def costs(self) -> Array:
        """What a mistake on each line costs, as a share of the page.

        In an article that is roughly the line's words. Where the labels follow our policy, a price
        or a name counts for nearly as much as a sentence. A page with almost no content cannot
        outweigh the rest.
        """
        words = np.minimum(self.inputs.words, 400)
        if self.is_corrected:
            # Hidden furniture is often a state that does not apply, so it would mislead.
            misleads = (self.inputs.fact("hidden") > 0) & (self.labels < 0.5)
            # A business's address and phone are a few lines in all, but a reader came for them.
            is_contact = (self.inputs.fact("contact") > 0) & (self.labels > 0.5)
            worth = 3 * np.sqrt(words + _LINE_WORDS) * (1 + misleads + 2 * is_contact)
        elif self.labelled.mean() < 0.5:
            # A few labelled lines stand for the whole page, so their length matters less.
            worth = np.clip(words, 15, 60)
        else:
            worth = words + 3
        worth = worth * self.labelled
        weights: Array = worth / ((worth * self.labels).sum() + 0.1 * worth.sum() + 20)
        return weights

    @property
    def wording_weights(self) -> Array:
        """Where a line's place says little, as amid a shop's content, its words must say more."""
        amid = span_of(self.labels > 0.5, _DETAIL_MARGIN) & self.labelled & self.is_corrected
        return self._without_repeats(self.costs + 4 * amid / (amid.sum() + 20))

    def _without_repeats(self, weights: Array) -> Array:
        """The same button in sixty cards teaches less than sixty different lines would."""
        groups = 2 * self.inputs.fields + (self.labels > 0.5)
        lessened = weights / np.sqrt(np.bincount(groups)[groups])
        scaled: Array = lessened * (weights.sum() / lessened.sum())
        return scaled


def read_examples(
    sample: corpus.Sample, corrected: Corrected | None, seed: int, feeds: list[str]
) -> Iterator[Example]:
    """The page, if some of its lines are labelled as content, and perhaps variants of it.

    A listing adds its entries to `feeds`, and an article may gain one of those below it.
    """
    page = LxmlParser().parse(sample.html, sample.url, Limits())
    if not any(line.text for line in page.lines):
        return
    outline = read_outline(page)
    inputs = read_inputs(outline)
    labels = label(sample, corrected, outline, inputs)
    if not labels.shares.any():
        return
    kind = corrected.kind if corrected else sample.kind
    by_policy = bool(corrected) or sample.corpus == corpus.WRITTEN
    origin = sample.name, corpus.site(sample.url), corpus.fold(sample.url), kind, by_policy
    # Real articles teach the first stage more than our few sentences could.
    is_original = sample.corpus != corpus.WRITTEN or kind != "article"
    yield Example(*origin, inputs, *labels, is_original)
    removed = np.zeros(outline.size, bool)
    if labels.known.mean() < 0.5 or not kind or sample.corpus == corpus.WRITTEN:
        return
    random = np.random.default_rng([seed, *sample.name.encode()])
    if corrected and kind == "listing":
        feeds += variants.feed(outline, labels)
    is_brief = random.random() < _BRIEF_SHARE
    if is_brief:
        removed |= variants.brief(inputs.words, labels, random)
    if random.random() < (_BARE_SHARE if by_policy else _BARE_SHARE * is_brief):
        removed |= variants.bare(outline, labels, random)
    elif is_brief and random.random() < _BARE_SHARE:
        removed |= variants.unlinked(inputs, labels, random)
    additions: list[variants.Addition] = []
    if kind == "article" and is_brief:
        additions.append(partial(variants.add_prose, random))
    if kind == "article" and feeds and random.random() < _FEED_SHARE:
        additions.append(partial(variants.add_feed, feeds[random.integers(len(feeds))], random))
    if by_policy and random.random() < _SCRAMBLED_SHARE:
        additions.append(variants.scramble_names)
    if variant := variants.vary(outline, labels, removed, additions):
        yield Example(*origin, read_inputs(variant[0]), *variant[1], is_original=False)
