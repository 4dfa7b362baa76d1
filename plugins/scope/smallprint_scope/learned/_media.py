"""Chooses among the lines that have no text: pictures, players and rules."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from smallprint import Line, Node, lazy_pattern
from smallprint_scope.learned._arrays import (
    Array,
    append,
    indices,
    integers,
    nearest_ancestor,
    prefix_sums,
)
from smallprint_scope.learned._cues import MARKUP_CUES
from smallprint_scope.learned._markup import LONGEST_NAME
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._tokens import Tokens, slots

_CLUTTER = "navigation related sharing offer advert overlay byline".split()
_IS_CLUTTER = np.array([name in _CLUTTER for name in MARKUP_CUES.names])
_ARTICLE = tag_table("article")
# These are matched in lower case, which is several times faster than ignoring case.
_DECORATION = lazy_pattern(r"statusicon|/buttons?/|avatar|pin[-_]?it")
_EMBLEM = lazy_pattern(r"logo|icon|banner|badge|sprite|author|profile|\.svg|\.gif")
_PICTURE_FILE = lazy_pattern(r"\.(?:jpe?g|png|webp|avif)\b")
_PARAGRAPH = 15  # words
_LEAD_BEFORE, _LEAD_AFTER, _CAPTION = 4, 20, 3  # lines
_NARROWEST = 200  # pixels
_LONGEST_ADDRESS = 300
_MOST_LEADS, _MOST_WRAPPERS = 10, 4


def media_with(
    outline: Outline, words: Array, kept: Array, headline: int | None
) -> Iterator[Line | Node]:
    """Those beside kept text in an element whose text is mostly kept, and the lead picture."""
    every = outline.every_line
    open_to_choice = ~every.worded
    open_to_choice[outline.places[_before_body(words, kept)]] = True
    places = indices(open_to_choice)
    if not len(places):
        return
    starts, worded = every.starts[places], every.worded[places]
    holders = nearest_ancestor(outline.parents, outline.spans > 0)[every.blocks[places]]
    after = outline.lines_before[starts]
    beside = _beside_kept(outline, words, kept, holders, after)
    leads = np.zeros(len(places), bool)
    if headline is not None:
        start, end = _lead_range(outline, words, kept, headline)
        leads[indices((starts >= start) & (starts < end))[:_MOST_LEADS]] = True
    # A picture can share its line with its caption.
    beside &= ~worded
    in_flow = (_in_flow(outline, words, kept, holders) | worded) & ~beside
    wanted = indices(beside | leads | in_flow)
    if not len(wanted):
        return
    # Where the element's own text was left out, its name can tell why.
    outer = np.where(in_flow, outline.parents[holders], holders)
    lines = {index: outline.page.lines[places[index]] for index in wanted.tolist()}
    names = [_wrapper_names(outline, line, outer[index]) for index, line in lines.items()]
    tokens = Tokens(names, names=True)
    cues, groups = MARKUP_CUES.find(slots(tokens.hashes))
    clutter = np.bincount(tokens.owners[cues], _IS_CLUTTER[groups], len(names))
    page, has_lead = outline.page, False
    owners, tags = page.atoms.owners, page.nodes.tags
    for index in wanted[clutter == 0].tolist():
        line, optional = lines[index], in_flow[index] or (leads[index] and not has_lead)
        if not (optional or beside[index]):
            continue
        images = [page.node(x) for x in owners[line.start : line.end] if tags[x] == "img"]
        if images and all(_DECORATION.search(_address(x)) for x in images):
            continue
        is_photograph = optional and any(map(_is_photograph, images))
        if is_photograph or beside[index]:
            yield line
        if is_photograph:
            has_lead |= leads[index]
            if tags[holder := holders[index]] == "figure":
                yield from islice(page.node(int(holder)).descendants("figcaption"), 1)


def _before_body(words: Array, kept: Array) -> Array:
    """The two lines before the first kept paragraph, unless they are kept."""
    first = int((kept & (words >= _PARAGRAPH)).argmax())
    return integers([line for line in range(max(first - 2, 0), first) if not kept[line]])


def _beside_kept(
    outline: Outline, words: Array, kept: Array, holders: Array, after: Array
) -> Array:
    """For each, `holders` has the nearest element with text, and `after` the next line of text."""
    firsts, stops = outline.firsts[holders], outline.stops[holders]
    chosen, total = prefix_sums(kept * (words + 1)), prefix_sums(words + 1)
    mostly = 2 * (chosen[stops] - chosen[firsts]) >= total[stops] - total[firsts]
    padded = append(kept, False)
    before_kept, after_kept = padded[after - 1] & (after > firsts), padded[after] & (after < stops)
    beside: Array = (before_kept & after_kept) | (mostly & (before_kept | after_kept))
    return beside


def _in_flow(outline: Outline, words: Array, kept: Array, holders: Array) -> Array:
    """Whether each element is a few lines, such as a caption, just before a kept paragraph."""
    spans, is_paragraph = outline.spans, kept & (words >= _PARAGRAPH)
    around = nearest_ancestor(outline.parents, spans > _CAPTION)
    paragraphs = indices(is_paragraph)
    if not len(paragraphs):
        return np.zeros(len(holders), bool)
    stops = outline.stops[holders]
    following = paragraphs.take(prefix_sums(is_paragraph)[stops], mode="clip")
    # A byline can stand between them, and the paragraphs can have an element of their own.
    found: Array = (spans[holders] <= _CAPTION) & (following >= stops) & (following <= stops + 1)
    parents = outline.parents[outline.blocks[following]]
    found &= (around[holders] == parents) | (around[holders] == outline.parents[parents])
    return found


def _lead_range(outline: Outline, words: Array, kept: Array, headline: int) -> tuple[int, int]:
    """The atoms from the headline, or the start of its `article`, to the body's first paragraph."""
    following = slice(headline + 1, headline + 1 + _LEAD_AFTER)
    paragraphs = headline + 1 + indices(kept[following] & (words[following] >= _PARAGRAPH))
    if not len(paragraphs):
        return 0, 0
    # The first may be a subtitle, which stands apart from the body.
    apart = len(paragraphs) > 1 and (
        outline.parents[outline.blocks[paragraphs[0]]]
        != outline.parents[outline.blocks[paragraphs[1]]]
    )
    articles = outline.having(_ARTICLE)
    firsts = outline.firsts[articles]
    around = articles[(firsts <= headline) & (outline.stops[articles] > paragraphs[0])]
    opens = len(around) and headline - outline.firsts[around[-1]] <= _LEAD_BEFORE
    start = outline.node_starts[around[-1]] if opens else outline.ends[headline]
    return int(start), int(outline.starts[paragraphs[int(apart)]])


def _is_photograph(image: Node) -> bool:
    """Whether a picture is large, is no emblem, and is no link to another page."""
    width = (image.get("width") or "").removesuffix("px")
    if width.isdecimal() and len(width) < 5 and int(width) < _NARROWEST:
        return False
    if _EMBLEM.search(" ".join([*image.classes, _address(image)]).lower()):
        return False
    links = (node for node in islice(image.ancestors(), _MOST_WRAPPERS) if node.tag == "a")
    return all(_PICTURE_FILE.search(href.lower()) for link in links if (href := link.get("href")))


def _address(image: Node) -> str:
    return (image.get("data-src") or image.get("src") or "")[:_LONGEST_ADDRESS].lower()


def _wrapper_names(outline: Outline, line: Line, holder: int) -> str:
    """The tags and classes of the nearest few elements that hold the line and no text."""
    nodes, row, names = outline.page.nodes, line.block, list[str]()
    while row > holder and len(names) < _MOST_WRAPPERS:
        names.append(f"{nodes.tags[row]} {nodes.classes[row][:LONGEST_NAME]}")
        row = nodes.parents[row]
    return " ".join(names)
