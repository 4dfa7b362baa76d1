"""Labels a page's lines by our own policy, as far as each set's own labels tell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks import corpus
from benchmarks.content.alignment import align
from benchmarks.content.corrections import CONTENT, UNKNOWN, Corrected
from benchmarks.content.written import MARK
from smallprint import Page
from smallprint.markup import Markup
from smallprint_markup.offer import OfferReader
from smallprint_scope.learned._arrays import Array, first_alike, indices, integers, prefix_sums
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._selection import choose_headline
from smallprint_scope.learned._tokens import hash32

PROSE_KINDS = ("article", "documentation", "")
_PARAGRAPH = 40  # words
_SHORTEST_SUBTITLE = 4  # words
_SUBTITLE_REACH = 4  # lines
_CAPTION, _STRUCTURE = tag_table("figcaption"), tag_table("table ul ol blockquote pre")


class Labels(NamedTuple):
    shares: Array
    """How much of each line is content."""
    known: Array
    """Whether each line has a label. The others count for nothing."""


def read_outline(page: Page) -> Outline:
    """The page as the model meets it, with the answers of the one reader that it asks."""
    answers = [("offer", answer) for answer in OfferReader().read(page)]
    return Outline(page.with_markup(Markup(answers, page.nodes.starts, page.nodes.ends)))


def label(
    sample: corpus.Sample, corrected: Corrected | None, outline: Outline, inputs: Inputs
) -> Labels:
    if corrected:
        signs = np.array(list(corrected.signs_of(outline.texts)))
        return Labels((signs == CONTENT).astype(float), signs != UNKNOWN)
    if sample.corpus == corpus.WRITTEN:
        return Labels(1.0 - marked_lines(outline), np.ones(outline.size, bool))
    if sample.wanted:
        labels = _by_snippets(outline, inputs, sample.wanted, sample.unwanted)
    else:
        shares = align(outline.texts, sample.content)
        labels = Labels(shares, (shares > 0.5) | ~_left_open(sample, outline, inputs, shares > 0.5))
    if labels.shares.any():
        opening = _opening(inputs, labels.shares)
        labels.shares[opening], labels.known[opening] = 1, True
    return labels


def marked_lines(outline: Outline) -> Array:
    """The furniture that we wrote ourselves."""
    return outline.inside(integers(outline.page.rows_with(MARK)))


def _left_open(sample: corpus.Sample, outline: Outline, inputs: Inputs, found: Array) -> Array:
    """The lines that may be content by our policy although the reference lacks them."""
    fact, amid = inputs.fact, span_of(found)
    left_open: Array
    if sample.corpus == corpus.RECIPES or sample.kind not in PROSE_KINDS:
        # Their references lack prices, authors and whole sections, such as a collection's cards.
        left_open = fact("landmarks.nav") + fact("landmarks.footer") < 0.1
    else:
        left_open = amid & outline.inside(outline.having(_CAPTION))
    if sample.corpus == corpus.NEWS:
        structured = outline.inside(outline.having(_STRUCTURE)) | (inputs.ranks > 0)
        left_open |= amid & structured & (fact("linked") < 0.5)
    return left_open


def span_of(marked: Array, margin: int = 0) -> Array:
    """The lines from the first marked one to the last, and so many more on each side."""
    lines, span = indices(marked), np.zeros(len(marked), bool)
    if len(lines):
        span[max(lines[0] - margin, 0) : lines[-1] + 1 + margin] = True
    return span


def _opening(inputs: Inputs, shares: Array) -> list[int]:
    """The headline, and a subtitle that the page's description or its markup bears out."""
    fact, headline = inputs.fact, choose_headline(inputs, shares, shares > 0.5)
    if headline is None:
        return []
    lines = np.arange(len(shares))[headline + 1 : headline + 1 + _SUBTITLE_REACH]
    described = fact("is_summary") * fact("from_summary") > 0.4
    marked = fact("markup_cue.hero") > fact("markup_cue.hero")[headline] + 0.3
    fits = (inputs.words >= _SHORTEST_SUBTITLE) & (fact("linked") < 0.5) & (fact("copy") == 0)
    return [headline, *lines[((described | marked) & fits & (fact("hidden") == 0))[lines]]]


def _captions(outline: Outline, inputs: Inputs) -> Array:
    return outline.inside(outline.having(_CAPTION)) | (inputs.fact("markup_cue.caption") > 0.3)


def _by_snippets(
    outline: Outline, inputs: Inputs, wanted: Sequence[str], unwanted: Sequence[str]
) -> Labels:
    """Labels from a few passages that are in the content or not, and which lines they reach."""
    inside, outside = (_sole_lines(outline.texts, passages) for passages in (wanted, unwanted))
    outside &= ~inside
    if not inside.any():
        return Labels(inside, inside)
    containers, firsts, stops = outline.containers[outline.blocks], outline.firsts, outline.stops
    whole = indices(outline.fills > 0.99)
    keys = (containers << 32) + first_alike(outline.sum_by_line(whole, hash32(outline.tags[whole])))
    alike = np.isin(keys, keys[inside])
    marked = np.flatnonzero(inside)
    lines = np.arange(outline.size)
    between = (lines >= marked[0]) & (lines <= marked[-1])
    unlinked = inputs.fact("linked") < 0.5
    inside |= alike & unlinked & ~outside & (between | (inputs.words > _PARAGRAPH))
    # An unwanted line beyond the content shows what the rest of its container is.
    found = prefix_sums(inside | between)
    beyond = found[stops] == found[firsts]
    for container in containers[outside & beyond[containers]]:
        outside[firsts[container] : stops[container]] = True
    # The set counts captions as unwanted, but we keep them with their pictures.
    return Labels(inside.astype(float), inside | (outside & ~_captions(outline, inputs)))


def _sole_lines(lines: Sequence[str], passages: Sequence[str]) -> Array:
    """Marks each line that is alone in having one of the passages."""
    marked = np.zeros(len(lines), bool)
    for passage in passages:
        having = [index for index, line in enumerate(lines) if passage in line]
        marked[having] |= len(having) == 1
    return marked
