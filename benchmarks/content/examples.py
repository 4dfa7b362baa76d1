"""A corpus page as the model sees it, with a label and a weight for each line."""

from __future__ import annotations

import attrs
import numpy as np

from benchmarks import corpus
from benchmarks.content.labels import label
from smallprint import Limits
from smallprint.parsers._lxml import LxmlParser
from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._evidence import Evidence, read_evidence
from smallprint_scope.learned._outline import Outline

KINDS = ("article", "documentation", "forum", "product", "listing", "collection", "service")


@attrs.frozen(eq=False)
class Example:
    site: str
    fold: int
    kind: int
    evidence: Evidence
    labels: Array
    weights: Array
    repeats: int
    """How often an epoch shows the page. The smaller corpus has all the Chinese pages."""


def weigh(words: Array, labels: Array) -> Array:
    """What a mistake on each line costs the page's F1, roughly.

    Headings and other short lines count for a little more than their words, and a page with
    almost no content cannot outweigh the rest.
    """
    worth = np.minimum(words, 400) + 1.5
    weights: Array = worth / ((worth * labels).sum() + 0.1 * worth.sum() + 20)
    return weights


def read_example(sample: corpus.Sample) -> Example | None:
    page = LxmlParser().parse(sample.html, sample.url, Limits())
    if not (lines := [line for line in page.lines if line.text]):
        return None
    outline = Outline(page, lines)
    evidence, labels = read_evidence(outline), label(outline.texts, sample.content)
    if not labels.any():
        return None
    kind = KINDS.index(sample.kind) if sample.kind in KINDS else 0
    weights = weigh(evidence.words, labels)
    site, fold = corpus.site(sample.url), corpus.fold(sample.url)
    repeats = 2 if sample.corpus == corpus.MAGIC_HTML else 1
    return Example(site, fold, kind, evidence, labels, weights, repeats)
