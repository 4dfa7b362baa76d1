"""Which of the content's blocks is the page's headline."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

import attrs

from smallprint import Page, collapse, lazy_pattern
from smallprint.document import (
    HIDDEN_MARK,
    Block,
    Figure,
    Heading,
    Label,
    Paragraph,
    inline_text,
    own_inlines,
    walk,
)
from smallprint.markup import Headline, Headlines

_MOST_CANDIDATES = 20
_OPENING = 250  # characters that may stand before a headline
_LONGEST_SUBTITLE = 400  # characters
_LONGEST_SECTION = 20  # characters in the name of a part of a site
_LONGEST_TRAIL = 4  # steps from there to the page
_ALIKE = 0.55  # how much of the title a top heading must match
_SAME = 0.8  # and how much any other line must
_SEPARATORS = tuple("-–—|｜_·•:»")
_SUBTITLE = lazy_pattern(r"sub[-_]?(?:title|head)|standfirst|tagline|(?<![a-z])dec?k(?![a-z])")

_Worded = Heading | Paragraph


@attrs.frozen
class HeadlineReader:
    """Opens the content with its headline as the one top heading, and then its subtitle."""

    def read(self, page: Page) -> Iterator[Headlines]:
        # The headings of a fragment of a page stand as they are written.
        if page.rows("title") or page.rows("meta"):
            yield Headlines(partial(_find_headline, page))


def _find_headline(
    page: Page, blocks: Sequence[Block], title: Callable[[], str | None]
) -> Headline | None:
    """`title` is slow, so it is called only when the content's own headings leave a doubt."""
    tops = [block for block in walk(blocks) if type(block) is Heading and block.level == 1]
    opening = _opening(blocks)
    first = tops[0] if tops and any(tops[0] is block for block in opening) else None
    if first and first.inlines[0] == Label(f"{HIDDEN_MARK} "):
        first = None
    headline: _Worded | None = first
    may_be_site = first is not None and _names_site(first, opening, page)
    if (first is None or len(tops) > 1 or may_be_site) and (text := title()):
        if may_be_site and first and _folded(first) not in text.casefold():
            first = None
        # An item or a cell that shows the title cannot leave its list or table.
        loose = [x for x in opening if isinstance(x, Heading) or any(x is y for y in blocks)]
        lesser = [x for x in opening if isinstance(x, Heading) and x is not tops[0]] if tops else []
        rivals = [*tops[1:], *lesser] if may_be_site and first is None else tops
        headline = _closest(text, rivals, _ALIKE) or _closest(text, loose, _SAME) or first
        if headline is None:
            return Headline(text)
    if headline is None or (headline is first is blocks[0] and len(tops) == 1):
        return None
    return Headline(headline, _has_subtitle(blocks, headline, page))


def _opening(blocks: Sequence[Block]) -> list[_Worded]:
    """The headings and paragraphs that have no more before them than a label or a caption."""
    found, length = list[_Worded](), 0
    for block in islice(walk(blocks), _MOST_CANDIDATES):
        if isinstance(block, _Worded):
            found.append(block)
        if not isinstance(block, Figure):
            length += len(inline_text(own_inlines(block)))
        if length > _OPENING:
            break
    return found


def _folded(block: _Worded) -> str:
    return inline_text(block.inlines).strip().casefold()


def _names_site(top: Heading, opening: Sequence[_Worded], page: Page) -> bool:
    """A site's name ends the `title`, or stands there beside another heading.

    A section of a site counts as one.
    """
    own = _folded(top)
    for row in page.rows("title")[:1]:
        before, found, after = collapse(page.node(row).raw_text).casefold().partition(own or "\0")
        if not found:
            return len(own) <= _LONGEST_SECTION and _is_in_trail(own, before, page)
        if not after:
            return before.rstrip().endswith(_SEPARATORS)
        others = (_folded(x) for x in opening if isinstance(x, Heading) and x is not top)
        return any(text and text in after for text in others)
    return False


def _is_in_trail(name: str, title: str, page: Page) -> bool:
    """A section's name is a link in the trail that leads to the page's own title."""
    texts = (
        (text.strip().casefold(), page.nodes.tags[owner])
        for text, owner in zip(page.atoms.prose, page.atoms.owners, strict=True)
        if len(text.strip()) > 1
    )
    steps = 0
    for text, tag in texts:
        if steps > 0 and len(text) > len(name) and title.startswith(text):
            return True
        steps = _LONGEST_TRAIL if (text, tag) == (name, "a") else steps - 1
    return False


def _closest(title: str, candidates: Sequence[_Worded], least: float) -> _Worded | None:
    whole = title.casefold()
    texts = [_folded(block) for block in candidates[:_MOST_CANDIDATES]]
    for block, text in zip(candidates, texts, strict=False):
        if text in (whole, whole.partition(" | ")[0]):
            return block
    if not texts:
        return None
    from difflib import SequenceMatcher  # slow to import, and seldom needed

    matcher, best = SequenceMatcher(b=whole, autojunk=False), None
    for block, text in zip(candidates, texts, strict=False):
        matcher.set_seq1(text)
        if matcher.real_quick_ratio() > least and (ratio := matcher.ratio()) > least:
            best, least = block, ratio
    return best


def _has_subtitle(blocks: Sequence[Block], headline: _Worded, page: Page) -> bool:
    """Whether the next block shares the headline's box, or is named as a subtitle."""
    place = next((index for index, block in enumerate(blocks) if block is headline), 0)
    if not place or place + 1 == len(blocks) or not isinstance(blocks[place + 1], _Worded):
        return False
    header = headline.xpath.rpartition("/")[0] + "/"
    is_inside, *others = (block.xpath.startswith(header) for block in blocks[place + 1 :])
    text = inline_text(own_inlines(blocks[place + 1]))
    classes = (page.nodes.classes[line.block].lower() for line in page.lines if line.text == text)
    is_subtitle = (is_inside and not all(others)) or any(map(_SUBTITLE.search, classes))
    return is_subtitle and len(text) <= _LONGEST_SUBTITLE
