"""Everything that the model reads from a page, before any weight is applied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from smallprint_scope.learned import _characters
from smallprint_scope.learned._arrays import (
    Array,
    append,
    count_alike,
    distinct,
    first_alike,
    grouped_counts,
    indices,
    lengths,
    log_counts,
    nearest_ancestor,
    number_alike,
    prefix_sums,
)
from smallprint_scope.learned._cues import LABEL_CUES, MARKUP_CUES, TEXT_CUES, Cues
from smallprint_scope.learned._markup import Bags, read_markup
from smallprint_scope.learned._neighbours import Neighbourhoods, find_neighbourhoods
from smallprint_scope.learned._outline import HEADINGS, Outline, tag_table
from smallprint_scope.learned._similarity import (
    DECLARED_FACTS,
    declared_facts,
    read_declared,
    similarities,
)
from smallprint_scope.learned._tokens import HASH_MASK, Tokens, hash32, slots
from smallprint_scope.learned._units import UNIT_FACTS, Units

KINDS = ("article", "documentation", "forum", "product", "listing", "collection", "service")
TEXT_ROLES = ("short", "long", "heading")
PEERS = ("same_path", "same_classes")

_MOST_CHARACTERS = 2_000_000
_SHORT_LINE = 8  # words
_SECTION_REACH = 40  # lines

_BLOCK_GROUPS = ("h1", "h2", "h3", "h4 h5 h6", "p", "li", "td th", "dt dd", "pre", "div")
_INLINE_GROUPS = ("a", "b strong", "i em", "code", "small sup", "time", "label button", "span")
_AROUND_GROUPS = (
    *("nav", "header", "footer", "aside", "article", "main", "section", "form", "select"),
    *("ul ol", "table", "figure", "blockquote", "details"),
)
_OBJECT_GROUPS = ("img", "svg", "a", "br", "input button", "hr")
_BLOCK, _INLINE = tag_table(*_BLOCK_GROUPS), tag_table(*_INLINE_GROUPS)
_AROUND, _OBJECT = tag_table(*_AROUND_GROUPS), tag_table(*_OBJECT_GROUPS)
_HEADING, _ANCHOR, _ARTICLE = tag_table(*HEADINGS.split()), tag_table("a"), tag_table("article")


def _named(family: str, members: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{family}.{member.split()[0]}" for member in members)


_MARKS = _named("marks", ("stop", "comma", "colon", "question", "currency", "divider"))
_BLOCKS, _STYLES = _named("block", _BLOCK_GROUPS), ("linked", *_named("styles", _INLINE_GROUPS[1:]))
_LANDMARKS, _OBJECTS = _named("landmarks", _AROUND_GROUPS), _named("objects", _OBJECT_GROUPS)
_TEXT_CUES = _named("text_cue", TEXT_CUES.names)
_MARKUP_CUES = _named("markup_cue", MARKUP_CUES.names)
_LABEL_CUES = _named("label_cue", LABEL_CUES.names)
REPEATS = ("siblings", "first_sibling", "item_lines", "item_place")
"""What weights of versions 1 and 2 know of units."""
FACTS = (
    *("words", "length", "capitals", "digits", "ideographs", *_MARKS),
    *("opening.lower", "opening.digit", "opening.other", "sentence"),
    *("ending.colon", "ending.question", "ending.divider", "cut_short"),
    *("copies", "copy", "near_copies", "from_title", "is_title", "from_summary", "is_summary"),
    *("from_body", "is_body", *_BLOCKS, *_STYLES, "jump", *_LANDMARKS, "hidden", *_OBJECTS),
    *(*REPEATS, *_TEXT_CUES, *_MARKUP_CUES),
    *(*_LABEL_CUES, *UNIT_FACTS, *DECLARED_FACTS),
)
"""The keys of `Inputs.facts`."""

Facts = Iterator[tuple[str, Array]]


class Inputs(NamedTuple):
    words: Array
    """The number of words in each line."""
    facts: dict[str, Array]
    """The `FACTS`, each with a number or a flag for each line."""
    markup: Bags
    text: Bags
    genre: Array
    """The slots of the words that tell what kind of page this is."""
    topics: tuple[Array, Array] | None
    """A bucket for each word that is long enough to tell a topic, and its line."""
    originals: Array
    """For each line, the first line with the same text."""
    ranks: Array
    """Each line's heading level, or 0."""
    around: Neighbourhoods
    peers: tuple[Array, ...]
    """For each of the `PEERS`, a number for each line. Lines that are marked up alike share one."""
    containers: Array
    """The container that each line lies in. Containers are the nodes with several lines."""
    parents: Array
    firsts: Array
    stops: Array
    articles: Array
    """Whether each container is an `article` element."""


class Needs(NamedTuple):
    """The costly inputs, which are left out for a model with no feature that depends on them."""

    jumps: bool = True
    body: bool = True
    topics: bool = True
    repeats: bool = True


_EVERYTHING = Needs()


def read_inputs(outline: Outline, needs: Needs = _EVERYTHING) -> Inputs:
    texts, size = outline.texts, outline.size
    whole = lengths(texts)
    if whole.sum() > _MOST_CHARACTERS:
        texts = tuple(text[: max(_MOST_CHARACTERS // size, 1)] for text in texts)
    tokens = Tokens(texts)
    words = tokens.counts * whole / tokens.characters.lengths
    text_slots, digests = slots(tokens.hashes), tokens.digests()
    originals = first_alike(outline.texts)
    declared = read_declared(outline.page, with_body=needs.body)
    ranks = _HEADING[outline.tags[outline.blocks]]
    markup, cues, signatures = read_markup(outline)
    units, containers = Units(outline), _containers(outline)

    facts = {"words": np.log1p(words), "length": np.log(whole)}
    facts.update(_spelling(tokens.characters))
    facts.update(similarities(originals, tokens, digests, declared))
    facts.update(_surroundings(outline))
    facts.update(_objects(outline))
    facts.update(zip(_TEXT_CUES, _text_cues(TEXT_CUES, tokens, text_slots), strict=True))
    facts.update(zip(_LABEL_CUES, _text_cues(LABEL_CUES, tokens, text_slots), strict=True))
    facts.update(units.facts(originals, digests))
    facts.update(declared_facts(outline, declared))
    facts.update(zip(_MARKUP_CUES, cues, strict=True))
    if needs.repeats:
        facts.update(_repeats(outline, signatures))
    if needs.jumps:
        facts["jump"] = _jumps(outline)

    # The flipped bit keeps a word of a label apart from the same word in a class.
    labels = text_slots[(tokens.counts <= _SHORT_LINE)[tokens.owners]] ^ 1
    genre = np.concatenate([markup.slots, slots(hash32(declared.genre)), labels])
    return Inputs(
        words,
        facts,
        markup,
        _text_bags(tokens, text_slots, digests, ranks),
        distinct(genre),
        _topics(tokens) if needs.topics else None,
        originals,
        ranks,
        find_neighbourhoods(outline, units, ranks, originals, containers),
        _peers(outline, signatures),
        *containers,
    )


def _topics(tokens: Tokens) -> tuple[Array, Array]:
    topical = tokens.topical()
    return tokens.hashes[topical] >> 16, tokens.owners[topical]


def _containers(outline: Outline) -> tuple[Array, Array, Array, Array, Array]:
    """The last five of the `Inputs`."""
    spans, parents = outline.spans, outline.parents
    is_container = (spans > 1) & (spans < spans[parents])
    is_container[0] = True
    rows, articles = indices(is_container), outline.having(_ARTICLE)
    holders = prefix_sums(is_container)[nearest_ancestor(parents, is_container)]
    return (
        holders[outline.blocks],
        holders[parents[rows]],
        outline.firsts[rows],
        outline.stops[rows],
        np.bincount(holders[articles[spans[articles] > 1]], None, len(rows)) > 0,
    )


def _spelling(characters: _characters.Characters) -> Facts:
    counts, (first, before_last, last) = characters.count_kinds(), characters.kinds_at_edges()
    sizes, sentence = characters.lengths + 1, last == _characters.STOP
    yield "capitals", counts[_characters.UPPER] / sizes
    yield "digits", counts[_characters.DIGIT] / sizes
    yield "ideographs", counts[_characters.IDEOGRAPH] / sizes
    yield from zip(_MARKS, log_counts(counts[_characters.STOP :]), strict=True)
    yield "opening.lower", first == _characters.LOWER
    yield "opening.digit", first == _characters.DIGIT
    yield "opening.other", first == _characters.OTHER
    yield "sentence", sentence
    yield "ending.colon", last == _characters.COLON
    yield "ending.question", last == _characters.QUESTION
    yield "ending.divider", last == _characters.DIVIDER
    yield "cut_short", sentence & (before_last == _characters.STOP)


def _surroundings(outline: Outline) -> Facts:
    tags = outline.tags
    blocks = _BLOCK[tags[outline.blocks]]
    yield from zip(_BLOCKS, blocks == np.arange(1, len(_BLOCKS) + 1)[:, None], strict=True)
    rows = outline.having(_INLINE)
    styles = outline.sums_by_line(rows, outline.fills[rows], _INLINE[tags[rows]] - 1, len(_STYLES))
    yield from zip(_STYLES, np.minimum(styles, 1), strict=True)
    rows = outline.having(_AROUND)
    # An element around the whole page tells less than one around a part of it.
    strengths = 1 - outline.shares[rows] / 2
    landmarks = outline.sums_by_line(rows, strengths, _AROUND[tags[rows]] - 1, len(_LANDMARKS))
    yield from zip(_LANDMARKS, np.minimum(landmarks, 2), strict=True)
    yield "hidden", np.frombuffer(outline.page.hidden_atoms, bool)[outline.starts]


def _jumps(outline: Outline) -> Array:
    """How much of each line is links within the page."""
    rows = indices(_ANCHOR[outline.tags] * outline.fills)
    targets = (outline.page.attribute(row, "href") or "#" for row in rows.tolist())
    local = np.array([target[0] == "#" for target in targets])
    shares: Array = np.minimum(outline.sum_by_line(rows, outline.fills[rows] * local), 1)
    return shares


def _objects(outline: Outline) -> Facts:
    """The images, links and controls in each line, or between it and the line before."""
    rows = outline.having(_OBJECT)
    rows = rows[outline.firsts[rows] < outline.size]
    groups = _OBJECT[outline.tags[rows]] - 1
    counts = grouped_counts(outline.firsts[rows], outline.size, groups, len(_OBJECTS))
    return zip(_OBJECTS, log_counts(counts), strict=True)


def _text_cues(cues: Cues, tokens: Tokens, places: Array) -> Array:
    words, groups = cues.find(places)
    sizes = tokens.counts.astype(np.float32) + 1
    counts = grouped_counts(tokens.owners[words], len(sizes), groups, len(cues.names))
    strengths: Array = np.sqrt(counts.astype(np.float32) / sizes)
    return strengths


def _text_bags(tokens: Tokens, places: Array, digests: Array, ranks: Array) -> Bags:
    """A line's words apply to it, and a heading's also to the lines that follow."""
    size = len(ranks)
    lines, headings, worded = np.arange(size), indices(ranks), indices(tokens.counts)
    section_stops = np.minimum(append(headings, size)[1:], headings + _SECTION_REACH)
    openers = tokens.hashes[prefix_sums(tokens.counts)[worded]]
    return Bags(
        np.concatenate([places, slots(hash32(openers)), slots(digests)]),
        np.concatenate([tokens.owners, worded, lines]),
        1 / np.sqrt(tokens.counts + 2),
        np.concatenate([lines, headings]),
        np.concatenate([tokens.counts > _SHORT_LINE, np.full(len(headings), 2)]),
        np.concatenate([lines, headings + 1]),
        np.concatenate([lines + 1, section_stops]),
        np.ones(size + len(headings)),
    )


def _repeats(outline: Outline, signatures: Array) -> Facts:
    """The nearest post, card or row around each line: one of several siblings that look alike."""
    spans, size = outline.spans, len(outline.spans)
    rows = indices((spans > 1) & ~outline.implied)
    first = first_alike(outline.parents[rows] * size + first_alike(signatures[rows]))
    siblings, opens = np.ones(size, int), np.zeros(size, bool)
    siblings[rows], opens[rows[first]] = count_alike(first), True
    item = nearest_ancestor(outline.parents, siblings > 2)[outline.blocks]
    repeated, lines = item > 0, spans[item]
    yield "siblings", np.log(siblings[item])
    yield "first_sibling", opens[item] & repeated
    yield "item_lines", np.log(lines) * repeated
    yield "item_place", (np.arange(outline.size) - outline.firsts[item]) / lines * repeated


def _peers(outline: Outline, signatures: Array) -> tuple[Array, ...]:
    rows, blocks = indices(outline.fills > 0.99), outline.blocks
    paths = outline.sum_by_line(rows, hash32(outline.tags[rows] + 1))
    classes = (hash32(signatures[blocks]) + signatures[outline.parents[blocks]]) & HASH_MASK
    return number_alike(paths), number_alike(classes)
