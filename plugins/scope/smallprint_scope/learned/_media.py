"""Chooses among the lines that have no text: pictures, players and rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from smallprint import Line, Node, Page, lazy_pattern
from smallprint_scope.learned._arrays import (
    Array,
    append,
    earliest,
    indices,
    integers,
    nearest_ancestor,
    prefix_sums,
)
from smallprint_scope.learned._cues import MARKUP_CUES
from smallprint_scope.learned._markup import LONGEST_NAME
from smallprint_scope.learned._outline import Outline, tag_table

_CLUTTER_CUES = "navigation related sharing offer advert overlay byline".split()
_CLUTTER = frozenset(word for cue in _CLUTTER_CUES for word in MARKUP_CUES.words[cue])
_NAME_WORD = lazy_pattern(r"[A-Z]*[a-z]+|[A-Z]+")
# These are matched in lower case, which is several times faster than ignoring case.
_DECORATION = lazy_pattern(r"statusicon|/buttons?/|avatar|pin[-_]?it")
_EMBLEM = lazy_pattern(r"logo|icon|banner|badge|sprite|author|profile|\.svg|\.gif")
_PICTURE_FILE = lazy_pattern(r"\.(?:jpe?g|png|webp|avif)\b")
_BUTTON = tag_table("button")
_PARAGRAPH = 15  # words
_CAPTION = 3  # lines
_LEAD_BEFORE = 4  # Lines of its `article` above the headline.
_LEAD_AFTER = 20  # Lines from the headline to the body.
_NARROWEST = 200  # pixels
_LONGEST_ADDRESS = 300
_MOST_LEADS = 10
_MOST_WRAPPERS = 4


class Media:
    """The pictures that go with the kept lines of text."""

    def __init__(self, outline: Outline, words: Array, kept: Array) -> None:
        self._outline, self._kept = outline, append(kept, False)
        self._is_paragraph = kept & (words >= _PARAGRAPH)
        # It rises over a range of lines whose words are mostly kept.
        self._balance = prefix_sums((2 * kept - 1) * (words + 1))

    def choose(self, headline: int | None) -> Iterator[Line | Node]:
        """Those beside kept text, photographs just before a paragraph, and the lead picture."""
        outline, page = self._outline, self._outline.page
        owners, tags, is_clutter = page.atoms.owners, page.nodes.tags, cache(_is_clutter)
        first = int(self._is_paragraph.argmax())
        # A picture can share its line with its caption, just above the body.
        lines = [outline.lines[at] for at in range(max(first - 2, 0), first) if not self._kept[at]]
        lines += [line for line in page.lines if not line.text]
        lines.sort()
        lead_range = self._lead_range(headline) if headline is not None else range(0)
        leads = [line for line in lines if line.start in lead_range][:_MOST_LEADS]
        for line, holder, is_beside, in_flow in self._place(lines):
            may_be_photograph = in_flow or line in leads
            if not (is_beside or may_be_photograph):
                continue
            # Where the element's own text was left out, its name can tell why.
            outer = page.nodes.parents[holder] if in_flow else holder
            if is_clutter(_names(page, line.block, outer)):
                continue
            images = [page.node(x) for x in owners[line.start : line.end] if tags[x] == "img"]
            if images and all(_DECORATION.search(_address(x)) for x in images):
                continue
            is_photograph = may_be_photograph and any(map(_is_photograph, images))
            if is_photograph or is_beside:
                yield line
            if is_photograph and line in leads:
                leads.clear()
            if is_photograph and tags[holder] == "figure":
                yield from islice(page.node(holder).descendants("figcaption"), 1)

    def _place(self, lines: list[Line]) -> Iterator[tuple[Line, int, bool, bool]]:
        """Each line, the nearest element with text, and how it stands to the kept lines.

        It is *beside* them if it is between two, or next to one in an element that is mostly kept.
        It is *in the flow* if its element is a few lines, such as a caption, before a paragraph.
        """
        outline, kept, balance = self._outline, self._kept, self._balance
        parents, spans = outline.parents, outline.spans
        starts, blocks = integers([x.start for x in lines]), integers([x.block for x in lines])
        worded = np.array([bool(x.text) for x in lines], bool)
        # A button that enlarges a picture has a label, which is no text that the picture is about.
        labels = prefix_sums(outline.inside(outline.having(_BUTTON)) & ~kept[:-1])
        has_text = spans > labels[outline.stops] - labels[outline.firsts]
        holders, after = nearest_ancestor(parents, has_text)[blocks], outline.lines_before[starts]
        firsts, stops = outline.firsts[holders], outline.stops[holders]
        above, below = kept[after - 1] & (after > firsts), kept[after] & (after < stops)
        beside = np.where(balance[stops] >= balance[firsts], above | below, above & below) & ~worded
        # A byline can stand between them, and the paragraphs can have an element of their own.
        following = append(earliest(self._is_paragraph), outline.size)[stops]
        in_flow = (
            (following <= stops + 1) & (following < outline.size) & (spans[holders] <= _CAPTION)
        )
        around = nearest_ancestor(parents, spans > _CAPTION)[holders]
        parent = parents[outline.blocks.take(following, mode="clip")]
        in_flow &= (around == parent) | (around == parents[parent])
        in_flow = (in_flow | worded) & ~beside
        return zip(lines, holders.tolist(), beside.tolist(), in_flow.tolist(), strict=True)

    def _lead_range(self, headline: int) -> range:
        """The atoms from the headline, or the start of its `article`, to the body."""
        outline, page = self._outline, self._outline.page
        below = indices(self._is_paragraph[headline + 1 : headline + 1 + _LEAD_AFTER])
        if not len(below):
            return range(0)
        paragraphs = headline + 1 + below[:2]
        # The first may be a subtitle, which stands apart from the body.
        parents = outline.parents[outline.blocks[paragraphs]]
        end = outline.starts[paragraphs[int(parents[0] != parents[-1])]]
        for row in reversed(page.rows("article")):
            above = headline - outline.firsts[row]
            if 0 <= above <= _LEAD_BEFORE and outline.stops[row] > paragraphs[0]:
                return range(page.nodes.starts[row], end)
        return range(outline.ends[headline], end)


def _names(page: Page, row: int, outer: int) -> str:
    """The tags and classes of the nearest few elements from `row` outwards, short of `outer`."""
    nodes, names = page.nodes, list[str]()
    while row > outer and len(names) < _MOST_WRAPPERS:
        names.append(f"{nodes.tags[row]} {nodes.classes[row][:LONGEST_NAME]}")
        row = nodes.parents[row]
    return " ".join(names)


def _is_clutter(names: str) -> bool:
    return not _CLUTTER.isdisjoint(map(str.lower, _NAME_WORD.findall(names)))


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
