"""Everything that the model reads from a page, before any weight is applied."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint import Page
from smallprint_scope.learned import _tokens
from smallprint_scope.learned._arrays import (
    Array,
    first_alike,
    nearest_ancestor,
    prefix_sums,
    range_sums,
)
from smallprint_scope.learned._cues import MARKUP_CUES, TEXT_CUES
from smallprint_scope.learned._outline import HEADINGS, Outline, tag_table
from smallprint_scope.learned._similarity import find_originals, read_declared, similarities
from smallprint_scope.learned._tokens import Tokens, digests, hash32, slots, tokenize

KINDS = ("article", "documentation", "forum", "product", "listing", "collection", "service")
MARKUP_ROLES = ("line", "small", "medium", "large")
"""A name's weight depends on how much of the page its element holds."""
TEXT_ROLES = ("short", "long", "heading")
PEERS = ("same_path", "same_classes")

_MOST_CHARACTERS = 2_000_000
_LONGEST_NAME = 200
_SHORT_LINE = 8  # words
_SECTION_REACH = 40  # lines
_NAMING_ATTRIBUTES = frozenset(
    """id role itemprop itemtype aria-label aria-hidden data-testid data-test data-test-id
    data-component data-module data-section-type data-widget_type data-elementor-type data-role
    data-type""".split()
)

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
_RARELY_NAMED = tag_table("p li a td th tr span option b strong i em code dt dd h2 h3 h4 h5 h6")


def _tag_names(groups: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(group.split()[0] for group in groups)


FACTS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("words", "length", "capitals", "digits", "ideographs"), ()),
    "marks": ("stop", "comma", "colon", "question", "currency", "divider"),
    "opening": ("lower", "digit", "other"),
    "sentence": (),
    "ending": ("colon", "question", "divider"),
    **dict.fromkeys(("cut_short", "copies", "copy", "near_copies", "from_title", "is_title"), ()),
    **dict.fromkeys(("from_summary", "is_summary", "from_body", "is_body"), ()),
    "block": _tag_names(_BLOCK_GROUPS),
    "linked": (),
    "styles": _tag_names(_INLINE_GROUPS[1:]),
    "jump": (),
    "landmarks": _tag_names(_AROUND_GROUPS),
    "hidden": (),
    "objects": _tag_names(_OBJECT_GROUPS),
    **dict.fromkeys(("siblings", "first_sibling", "item_lines", "item_place"), ()),
    "text_cue": TEXT_CUES.names,
    "markup_cue": MARKUP_CUES.names,
}
"""The keys of `Inputs.facts`, with the names of the columns of those that have several."""


class Bags(NamedTuple):
    """Bags of hashed words, and the ranges of lines that each bag applies to."""

    slots: Array
    owners: Array
    """The bag that each word is in."""
    scales: Array
    """For each bag, what one of its words counts for."""
    used: Array
    """For each use, the bag. The columns that follow also have a row for each use."""
    roles: Array
    firsts: Array
    stops: Array
    strengths: Array


class Inputs(NamedTuple):
    words: Array
    """The number of words in each line."""
    facts: dict[str, Array]
    """The `FACTS`, each with one row or one number for each line."""
    markup: Bags
    text: Bags
    genre: Array
    """The slots of the words that tell what kind of page this is."""
    topics: Array
    """A bucket for each word that is long enough to tell a topic."""
    topic_owners: Array
    originals: Array
    ranks: Array
    """Each line's heading level, or 0."""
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
    """The costly inputs, which read as zero for a model with no feature that depends on them."""

    jumps: bool = True
    body: bool = True
    topics: bool = True


_EVERYTHING = Needs()


def read_inputs(outline: Outline, needs: Needs = _EVERYTHING) -> Inputs:
    texts, size = outline.texts, outline.size
    lengths = np.fromiter(map(len, texts), np.float64, size)
    if lengths.sum() > _MOST_CHARACTERS:
        texts = tuple(text[: _MOST_CHARACTERS // size] for text in texts)
    tokens = tokenize(texts)
    words = tokens.counts * lengths / (np.diff(tokens.bounds) - 1)
    text_slots = slots(tokens.hashes)
    originals = find_originals(outline.texts)
    declared = read_declared(outline.page, with_body=needs.body)
    ranks = _HEADING[outline.tags[outline.blocks]]

    atom_lengths = np.fromiter(map(len, map(str.strip, outline.page.atoms.prose)), np.float64)
    offsets = prefix_sums(atom_lengths)
    node_lengths = offsets[outline.node_ends] - offsets[outline.node_starts]
    line_lengths = np.maximum(offsets[outline.ends] - offsets[outline.starts], 1)
    spans = outline.stops - outline.firsts
    # How much of its line a node holds, or 1 for a node with several lines.
    fills = np.minimum(node_lengths / line_lengths.take(outline.firsts, mode="clip"), 1)
    fills = np.where(spans > 1, 1, fills) * (spans > 0) * ~outline.implied
    shares = node_lengths / max(node_lengths[0], 1)

    markup, cues, signatures = _read_markup(outline, fills, shares)
    is_container = (spans > 1) & (spans < spans[outline.parents])
    is_container[0] = True
    containers = np.flatnonzero(is_container)
    holders = _holders(outline, is_container)
    facts = {
        **_spelling(tokens, lengths, words),
        **similarities(originals, tokens, declared),
        **_surroundings(outline, fills, shares),
        "jump": _jumps(outline, fills) if needs.jumps else np.zeros(size),
        **_objects(outline),
        **_repeats(outline, signatures),
        "text_cue": np.sqrt(
            TEXT_CUES.count(text_slots, tokens.owners, size) / (tokens.counts[:, None] + 1)
        ),
        "markup_cue": cues,
    }
    # The flipped bit keeps a word of a label apart from the same word in a class.
    labels = text_slots[(tokens.counts <= _SHORT_LINE)[tokens.owners]] ^ 1
    topical = tokens.topical if needs.topics else slice(0)
    return Inputs(
        words,
        facts,
        markup,
        _text_bags(tokens, text_slots, ranks),
        _distinct(markup.slots, slots(hash32(declared.genre)), labels),
        (tokens.hashes[topical] >> 16).astype(np.intp),
        tokens.owners[topical],
        originals,
        ranks,
        _peers(outline, signatures, fills),
        holders[outline.blocks],
        holders[outline.parents[containers]],
        outline.firsts[containers],
        outline.stops[containers],
        _articles(outline, holders, len(containers)),
    )


def _distinct(*parts: Array) -> Array:
    """As `np.unique`, in a third of its time."""
    ordered = np.sort(np.concatenate(parts))
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _articles(outline: Outline, holders: Array, count: int) -> Array:
    rows = outline.having(_ARTICLE)
    return (
        np.bincount(holders[rows[outline.stops[rows] - outline.firsts[rows] > 1]], None, count) > 0
    )


def _holders(outline: Outline, is_container: Array) -> Array:
    """For each node, the number of the nearest container among itself and its ancestors."""
    numbers: Array = is_container.cumsum()[nearest_ancestor(outline.parents, is_container)] - 1
    return numbers


def _spelling(tokens: Tokens, lengths: Array, words: Array) -> dict[str, Array]:
    size, width, sizes = len(words), _tokens.CHARACTER_KINDS, np.diff(tokens.bounds)
    cells = np.arange(0, size * width, width).repeat(sizes) + tokens.kinds
    counts = np.bincount(cells, minlength=size * width).reshape(size, width)
    first, last = tokens.kinds[tokens.bounds[:-1] + 1], tokens.kinds[tokens.bounds[1:] - 1]
    return {
        "words": np.log1p(words),
        "length": np.log(lengths),
        "capitals": counts[:, _tokens.UPPER] / sizes,
        "digits": counts[:, _tokens.DIGIT] / sizes,
        "ideographs": counts[:, _tokens.IDEOGRAPH] / sizes,
        "marks": np.log1p(counts[:, _tokens.STOP :]),
        "opening": first[:, None] == (_tokens.LOWER, _tokens.DIGIT, _tokens.OTHER),
        "sentence": last == _tokens.STOP,
        "ending": last[:, None] == (_tokens.COLON, _tokens.QUESTION, _tokens.DIVIDER),
        "cut_short": (last == _tokens.STOP) & (tokens.kinds[tokens.bounds[1:] - 2] == _tokens.STOP),
    }


def _sum_by_line(outline: Outline, rows: Array, columns: Array, values: Array, width: int) -> Array:
    """For each line and column, the sum of the values of the nodes that touch the line."""
    cells = (outline.size + 1) * width
    steps = np.bincount(outline.firsts[rows] * width + columns, values, cells)
    steps -= np.bincount(outline.stops[rows] * width + columns, values, cells)
    return steps.reshape(-1, width)[:-1].cumsum(axis=0, dtype=np.float64)


def _surroundings(outline: Outline, fills: Array, shares: Array) -> dict[str, Array]:
    page, tags = outline.page, outline.tags
    inline, around = outline.having(_INLINE), outline.having(_AROUND)
    styles = _sum_by_line(
        outline, inline, _INLINE[tags[inline]] - 1, fills[inline], len(_INLINE_GROUPS)
    )
    # An element around the whole page tells less than one around a part of it.
    landmarks = _sum_by_line(
        outline, around, _AROUND[tags[around]] - 1, 1 - shares[around] / 2, len(_AROUND_GROUPS)
    )
    return {
        "block": _BLOCK[tags[outline.blocks], None] == np.arange(1, len(_BLOCK_GROUPS) + 1),
        "linked": np.minimum(styles[:, 0], 1),
        "styles": np.minimum(styles[:, 1:], 1),
        "landmarks": np.minimum(landmarks, 2),
        "hidden": np.frombuffer(page.hidden_atoms, np.uint8)[outline.starts],
    }


def _jumps(outline: Outline, fills: Array) -> Array:
    """How much of each line is links within the page."""
    rows = np.flatnonzero(_ANCHOR[outline.tags] * fills)
    targets = [outline.page.attribute(row, "href") or "#" for row in rows.tolist()]
    local = np.fromiter((target[0] == "#" for target in targets), bool, len(targets))
    shares = range_sums(
        outline.firsts[rows], outline.stops[rows], outline.size, fills[rows] * local
    )
    return np.minimum(shares, 1)


def _objects(outline: Outline) -> dict[str, Array]:
    """The images, links and controls in each line, or between it and the line before."""
    rows, width = outline.having(_OBJECT), len(_OBJECT_GROUPS)
    cells = outline.firsts[rows] * width + _OBJECT[outline.tags[rows]] - 1
    counts = np.bincount(cells, minlength=(outline.size + 1) * width).reshape(-1, width)
    return {"objects": np.log1p(counts[:-1])}


def _read_markup(outline: Outline, fills: Array, shares: Array) -> tuple[Bags, Array, Array]:
    """The nodes' names as bags, each line's cues, and a hash of each node's tag and classes."""
    page, spans = outline.page, outline.stops - outline.firsts
    rows = np.flatnonzero(fills > 0.2)
    tags, classes = page.nodes.tags, page.nodes.classes
    named = (spans[rows] > 1) | (_RARELY_NAMED[outline.tags[rows]] == 0)
    known: dict[str, int] = {}
    kinds = [known.setdefault(f"{tags[row]} {classes[row]}", len(known)) for row in rows.tolist()]
    extra_rows, extras = [], []
    for row in rows[named].tolist():
        if not _NAMING_ATTRIBUTES.isdisjoint(page.attribute_names(row)):
            extra_rows.append(row)
            extras.append(known.setdefault(_names(page, row), len(known)))
    tokens = tokenize([name[:_LONGEST_NAME] for name in known], names=True)
    places = slots(tokens.hashes)
    signatures = np.zeros(len(spans), np.uint32)
    signatures[rows] = digests(tokens)[kinds]

    used = np.array(kinds + extras, np.intp)
    rows = np.concatenate([rows, np.array(extra_rows, np.intp)])
    roles = (spans[rows] > 1) * (1 + (shares[rows] > 0.1) + (shares[rows] > 0.6))
    bags = Bags(
        places,
        tokens.owners,
        np.maximum(tokens.counts, 1) ** -0.5,
        used,
        roles,
        outline.firsts[rows],
        outline.stops[rows],
        fills[rows],
    )
    uses, groups = np.nonzero((MARKUP_CUES.count(places, tokens.owners, len(known)) > 0)[used])
    cued = rows[uses]
    cues = _sum_by_line(
        outline, cued, groups, fills[cued] * (1 - shares[cued]), len(MARKUP_CUES.names)
    )
    return bags, np.log1p(np.maximum(cues, 0)), signatures


def _names(page: Page, row: int) -> str:
    """What an element is called, besides its tag and classes."""
    names = []
    for name in filter(_NAMING_ATTRIBUTES.__contains__, page.attribute_names(row)):
        value = page.attribute(row, name) or ""
        if name == "aria-hidden":
            value = "hidden" if value == "true" else ""
        names.append(value)
    return " ".join(names)


def _text_bags(tokens: Tokens, places: Array, ranks: Array) -> Bags:
    """A line's words apply to it, and a heading's also to the lines that follow."""
    size = len(ranks)
    lines, headings = np.arange(size), np.flatnonzero(ranks)
    section_stops = np.minimum(np.append(headings, size)[1:], headings + _SECTION_REACH)
    worded = np.flatnonzero(tokens.counts)
    openers = tokens.hashes[(tokens.counts.cumsum() - tokens.counts)[worded]]
    return Bags(
        np.concatenate([places, slots(hash32(openers)), slots(digests(tokens))]),
        np.concatenate([tokens.owners, worded, lines]),
        (tokens.counts + 2) ** -0.5,
        np.concatenate([lines, headings]),
        np.concatenate([tokens.counts > _SHORT_LINE, np.full(len(headings), 2)]),
        np.concatenate([lines, headings + 1]),
        np.concatenate([lines + 1, section_stops]),
        np.ones(size + len(headings)),
    )


def _repeats(outline: Outline, signatures: Array) -> dict[str, Array]:
    """The nearest post, card or row around each line: one of several siblings that look alike."""
    spans = outline.stops - outline.firsts
    rows = np.flatnonzero((spans > 1) & ~outline.implied)
    keys = (outline.parents[rows] << 32) + signatures[rows]
    first = first_alike(keys)
    siblings, is_first = np.ones(len(spans)), np.zeros(len(spans), bool)
    siblings[rows], is_first[rows[first]] = np.bincount(first)[first], True
    item = nearest_ancestor(outline.parents, siblings > 2)[outline.blocks]
    repeated = item > 0
    return {
        "siblings": np.log(siblings[item]),
        "first_sibling": is_first[item] & repeated,
        "item_lines": np.log(spans[item]) * repeated,
        "item_place": (np.arange(outline.size) - outline.firsts[item]) / spans[item] * repeated,
    }


def _peers(outline: Outline, signatures: Array, fills: Array) -> tuple[Array, ...]:
    rows = np.flatnonzero(fills > 0.99)
    codes = hash32(outline.tags[rows] + 1).astype(np.float64)
    paths = range_sums(outline.firsts[rows], outline.stops[rows], outline.size, codes)
    blocks = outline.blocks
    classes = hash32(signatures[blocks]) + signatures[outline.parents[blocks]]
    return tuple(np.unique(keys, return_inverse=True)[1] for keys in (paths, classes))
