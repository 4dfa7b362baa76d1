"""Everything that the model reads from a page, before any weight is applied."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smallprint import lazy_pattern
from smallprint_scope.learned import _tokens
from smallprint_scope.learned._arrays import (
    Array,
    append,
    count_alike,
    first_alike,
    first_texts,
    indices,
    integers,
    log_counts,
)
from smallprint_scope.learned._cues import LABEL_CUES, MARKUP_CUES, TEXT_CUES
from smallprint_scope.learned._declared import (
    DECLARED_FACTS,
    declared_facts,
    overlap,
    read_declared,
)
from smallprint_scope.learned._markup import Bags, read_markup
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._tokens import Words, hash32, hash_pairs, slots, split_words
from smallprint_scope.learned._units import UNIT_FACTS, Neighbourhoods, Units

KINDS = ("article", "documentation", "forum", "product", "listing", "collection", "service")
TEXT_ROLES = ("short", "long", "heading")

_MOST_CHARACTERS = 2_000_000
_SHORT_LINE = 8  # words
_SECTION_REACH = 40  # lines
# A phone number, opening hours or a postcode. Only short lines with several digits are searched.
_CONTACT = lazy_pattern(
    r"(?=[\d+:A-Z])(?:"  # `re` passes over any other character at once.
    r"\d\d[ .)-]{1,2}\d{3,4}[ .-]\d{3,4}\b|(?:\+\d|\b0\d)[\d ()/-]{8}\d|\b[A-Z]{2},? \d{5}\b"
    r"|(?::[03]0|\d ?[apAP]\.?[mM]\.?) ?(?:[-–~至]|to) ?\d)"
)
_FEWEST_DIGITS = 5
_LONGEST_CONTACT = 200  # characters

_BLOCK_GROUPS = ("h1", "h2", "h3", "h4 h5 h6", "p", "li", "td th", "dt dd", "pre", "div")
_INLINE_GROUPS = ("a", "b strong", "i em", "code", "small sup", "time", "label button", "span")
_AROUND_GROUPS = (
    *("nav", "header", "footer", "aside", "article", "main", "section", "form", "select"),
    *("ul ol", "table", "figure", "blockquote", "details"),
)
_OBJECT_GROUPS = ("img", "svg", "a", "br", "input button", "hr")
_BLOCK, _INLINE = tag_table(*_BLOCK_GROUPS), tag_table(*_INLINE_GROUPS)
_AROUND, _OBJECT = tag_table(*_AROUND_GROUPS), tag_table(*_OBJECT_GROUPS)
_RANK = tag_table("h1", "h2", "h3", "h4", "h5", "h6")
_KIND = {name: number for number, name in enumerate(_tokens.KINDS)}
_OPENINGS = np.array([[_KIND[name]] for name in ("lower", "digit", "other")])
_ENDINGS = np.array([[_KIND[name]] for name in ("stop", "colon", "question", "divider")])


def _named(family: str, members: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{family}.{member.split()[0]}" for member in members)


_SPELLING = (
    *("capitals", "digits", "ideographs"),
    *_named("marks", _tokens.KINDS[_KIND["stop"] :]),
    *("opening.lower", "opening.digit", "opening.other", "sentence"),
    *("ending.colon", "ending.question", "ending.divider", "cut_short", "contact"),
)
_SURROUNDINGS = (
    *(*_named("block", _BLOCK_GROUPS), "linked", *_named("styles", _INLINE_GROUPS[1:])),
    *(*_named("landmarks", _AROUND_GROUPS), *_named("objects", _OBJECT_GROUPS), "hidden", "struck"),
)
FACTS = (
    *("words", "length", "copies", "copy", "near_copies"),
    *("from_title", "is_title", "from_summary", "is_summary", "from_names"),
    *(*UNIT_FACTS, *_SPELLING, *_SURROUNDINGS, *DECLARED_FACTS),
    *_named("text_cue", TEXT_CUES.names),
    *_named("label_cue", LABEL_CUES.names),
    *_named("markup_cue", MARKUP_CUES.names),
)
"""The rows of `Inputs.facts`. Weights name them, so never change what a name means."""
FACT_ROWS = {name: row for row, name in enumerate(FACTS)}


class Inputs(NamedTuple):
    words: Array
    """The number of words in each line."""
    facts: Array
    """A row for each of the `FACTS`, and a column for each line."""
    markup: Bags
    text: Bags
    genre: Array
    """The slots of the words that tell what kind of page this is."""
    originals: Array
    """For each line, the first line with the same text."""
    fields: Array
    """For each line, the first line of its field."""
    ranks: Array
    """Each line's heading level, or 0."""
    around: Neighbourhoods

    def fact(self, name: str) -> Array:
        values: Array = self.facts[FACT_ROWS[name]]
        return values


def read_inputs(outline: Outline) -> Inputs:
    size, declared = outline.size, read_declared(outline.page)
    texts, lengths = bounded_texts(outline), integers(tuple(map(len, outline.texts)))
    read_lengths = lengths if texts is outline.texts else integers(tuple(map(len, texts)))
    lines = split_words(texts)
    stated = split_words(declared[:4])
    title, summary, names, genre = (stated.hashes[stated.owners == at] for at in range(4))
    words = lines.counts * lengths / read_lengths
    places, digests = slots(lines.hashes), lines.digests()
    originals, near_originals = first_texts(outline.texts), first_alike(digests)
    ranks, units = _RANK[outline.tags[outline.blocks]], Units(outline)
    from_title, of_title = overlap(lines, lines.hashes, title)
    markup, markup_cues = read_markup(outline)
    rows = [
        np.log1p(words),
        np.log(lengths),
        np.log(count_alike(originals)),
        originals != np.arange(size),
        np.log(count_alike(near_originals)),
        from_title,
        from_title * of_title,
        *overlap(lines, hash_pairs(lines.hashes), hash_pairs(summary)),
        overlap(lines, lines.hashes, names)[0],
        *units.facts(originals, near_originals),
    ]
    sizes = lines.counts.astype(np.float32) + 1
    tables = [
        np.array(rows, np.float32),
        *_spelling(lines, texts, read_lengths),
        *_surroundings(outline),
        declared_facts(outline, declared),
        *(
            np.sqrt(cues.count(lines).astype(np.float32) / sizes)
            for cues in (TEXT_CUES, LABEL_CUES)
        ),
        markup_cues,
    ]
    # The flipped bit keeps a word of a label apart from the same word in a class.
    labels = places[(lines.counts <= _SHORT_LINE)[lines.owners]] ^ 1
    genre = np.sort(np.concatenate([markup.slots, slots(hash32(genre)), labels]))
    return Inputs(
        words,
        np.concatenate(tables, dtype=np.float32),
        markup,
        _text_bags(lines, places, digests, ranks),
        genre[genre != append(genre[1:], -1)],
        originals,
        units.fields,
        ranks,
        units.neighbourhoods(ranks, originals),
    )


def bounded_texts(outline: Outline) -> Sequence[str]:
    """The lines' texts, or on a huge page the start of each."""
    if sum(map(len, outline.texts)) <= _MOST_CHARACTERS:
        return outline.texts
    return [text[: max(_MOST_CHARACTERS // outline.size, 1)] for text in outline.texts]


def _spelling(lines: Words, texts: Sequence[str], lengths: Array) -> list[Array]:
    """Tables with the rows of `_SPELLING`."""
    counts, (first, before_last, last), stop = lines.spelling, lines.edges, _KIND["stop"]
    contact = (counts[_KIND["digit"]] >= _FEWEST_DIGITS) & (lengths <= _LONGEST_CONTACT)
    contact[contact] = [bool(_CONTACT.search(texts[line])) for line in indices(contact).tolist()]
    return [
        counts[_KIND["upper"] : stop] / (lengths + 1),
        log_counts(counts[stop:]),
        first == _OPENINGS,
        last == _ENDINGS,
        np.array([(last == stop) & (before_last == stop), contact]),
    ]


def _surroundings(outline: Outline) -> list[Array]:
    """Tables with the rows of `_SURROUNDINGS`."""
    page, tags, size = outline.page, outline.tags, outline.size
    blocks = _BLOCK[tags[outline.blocks]] == np.arange(1, len(_BLOCK_GROUPS) + 1)[:, None]
    rows, count = outline.having(_INLINE), len(_INLINE_GROUPS)
    styles = outline.sums_by_line(rows, outline.fills[rows], _INLINE[tags[rows]] - 1, count)
    rows, count = outline.having(_AROUND), len(_AROUND_GROUPS)
    # An element around the whole page tells less than one around a part of it.
    strengths = 1 - outline.shares[rows] / 2
    landmarks = outline.sums_by_line(rows, strengths, _AROUND[tags[rows]] - 1, count)
    # The images, links and controls in each line, or between it and the line before.
    rows, count = outline.having(_OBJECT), len(_OBJECT_GROUPS)
    cells = (_OBJECT[tags[rows]] - 1) * (size + 1) + outline.firsts[rows]
    objects = np.bincount(cells, None, count * (size + 1)).reshape(count, -1)
    rows = integers([row for tag in ("del", "s", "strike") for row in page.rows(tag)])
    struck = np.minimum(outline.sum_by_line(rows, outline.fills[rows]), 1)
    hidden = np.frombuffer(page.hidden_atoms, bool)[outline.starts]
    return [
        blocks,
        np.minimum(styles, 1),
        np.minimum(landmarks, 2),
        log_counts(objects[:, :size]),
        np.array([hidden, struck]),
    ]


def _text_bags(words: Words, places: Array, digests: Array, ranks: Array) -> Bags:
    """A line's words apply to it, and a heading's also to the lines that follow."""
    size = len(ranks)
    lines, headings, worded = np.arange(size), indices(ranks), indices(words.counts)
    section_stops = np.minimum(append(headings, size)[1:], headings + _SECTION_REACH)
    openers = words.hashes[(words.counts.cumsum() - words.counts)[worded]]
    return Bags(
        np.concatenate([places, slots(hash32(openers)), slots(digests)]),
        np.concatenate([words.owners, worded, lines]),
        1 / np.sqrt(words.counts + 2),
        np.concatenate([lines, headings]),
        np.concatenate([words.counts > _SHORT_LINE, np.full(len(headings), 2)]),
        np.concatenate([lines, headings + 1]),
        np.concatenate([lines + 1, section_stops]),
        np.ones(size + len(headings)),
    )
