"""Opens the Document with the page's headline as its one top heading, and then its subtitle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import attrs

from smallprint.accounting import Fate, Fates
from smallprint.base import lazy_pattern
from smallprint.document import (
    Block,
    DefinitionList,
    Document,
    Figure,
    Heading,
    Label,
    ListBlock,
    Paragraph,
    Table,
    Text,
    children,
    inline_text,
    one_line,
    own_inlines,
    restyle,
    walk,
)
from smallprint.page import Page, collapse

_MOST_CANDIDATES = 20
_OPENING, _LONGEST = 250, 400  # characters
_ALIKE, _SAME = 0.55, 0.8
_SEPARATORS = tuple("-–—|｜_·•:»")
_SUBTITLE = lazy_pattern(r"sub[-_]?(?:title|head)|standfirst|tagline|(?<![a-z])dec?k(?![a-z])")

_Worded = Heading | Paragraph


def with_headline(document: Document, fates: Fates, title: Callable[[], str | None]) -> Document:
    """`title` is slow, so it is called only when the content's own headings leave a doubt."""
    if not fates.page.rows("title") and not fates.page.rows("meta"):
        return document  # a fragment of a page, whose headings stand as they are written
    blocks = document.blocks
    tops = [block for block in walk(blocks) if type(block) is Heading and block.level == 1]
    opening = _opening(blocks)
    first = tops[0] if tops and any(tops[0] is block for block in opening) else None
    if first and isinstance(first.inlines[0], Label):
        first = None  # hidden, so the page does not show it
    headline: _Worded | None = first
    may_be_site = first is not None and _is_part_of_title(first, opening, fates.page)
    if (first is None or len(tops) > 1 or may_be_site) and (text := title()):
        if may_be_site and first and _folded(first) not in text.casefold():
            first = None
        # An item or a cell that shows the title cannot leave its list or table.
        loose = [x for x in opening if isinstance(x, Heading) or any(x is y for y in blocks)]
        lesser = [x for x in opening if isinstance(x, Heading) and x is not tops[0]] if tops else []
        rivals = [*tops[1:], *lesser] if may_be_site and first is None else tops
        headline = _closest(text, rivals, _ALIKE) or _closest(text, loose, _SAME) or first
        if headline is None and not _was_removed(text, fates):
            return attrs.evolve(document, blocks=(Heading(1, (Label(text),)), *_demote(blocks)))
    if headline is None or (headline is first is blocks[0] and len(tops) == 1):
        return document
    rest = _subtitle_first(blocks, headline, fates.page)
    rest = _replace(rest, lambda block: None if block is headline else block)
    if any(top is not headline for top in tops):
        rest = _demote(rest)
    return attrs.evolve(document, blocks=(_as_top_heading(headline), *rest))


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


def _is_part_of_title(top: Heading, opening: Sequence[_Worded], page: Page) -> bool:
    """A site's name ends the page's `title`, or stands there beside another heading."""
    own = _folded(top)
    for row in page.rows("title")[:1]:
        before, found, after = collapse(page.node(row).raw_text).casefold().partition(own or "\0")
        if found and not after:
            return before.rstrip().endswith(_SEPARATORS)
        others = (_folded(x) for x in opening if isinstance(x, Heading) and x is not top)
        return bool(found) and any(text and text in after for text in others)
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


def _was_removed(title: str, fates: Fates) -> bool:
    """Whether a decision set the headline aside, which the title must not undo."""
    page = fates.page
    for line in page.lines:
        if line.text == title and page.nodes.tags[line.block] in ("h1", "h2", "h3"):
            atom = next(x for x in range(line.start, line.end) if page.atoms.prose[x].strip())
            if fates.of[atom] == Fate.OMITTED and fates.cause(atom) is not fates.causes[0]:
                return True
    return False


def _as_top_heading(block: _Worded) -> Heading:
    if isinstance(block, Heading):
        return attrs.evolve(block, level=1)
    inlines = one_line(block.inlines)
    if all(inline.style.bold for inline in inlines if isinstance(inline, Text)):
        inlines = restyle(inlines, bold=False)
    return Heading(1, inlines, block.xpath)


def _subtitle_first(blocks: Sequence[Block], headline: _Worded, page: Page) -> Sequence[Block]:
    """Put the subtitle before whatever preceded the headline, such as a picture or a date."""
    place = next((index for index, block in enumerate(blocks) if block is headline), 0)
    if not place or place + 1 == len(blocks):
        return blocks
    subtitle, after = blocks[place + 1], blocks[place + 2 :]
    if not isinstance(subtitle, _Worded) or len(text := inline_text(subtitle.inlines)) > _LONGEST:
        return blocks
    header = headline.xpath.rpartition("/")[0] + "/"
    shares_header = subtitle.xpath.startswith(header) and not all(
        block.xpath.startswith(header) for block in after
    )
    rows = (line.block for line in page.lines if line.text == text)
    if shares_header or any(_SUBTITLE.search(page.nodes.classes[row].lower()) for row in rows):
        return (subtitle, *blocks[: place + 1], *after)
    return blocks


def _demote(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """From the first top heading on, each heading goes down a level, so sections still nest."""
    reached = False

    def lower(block: _Worded) -> Block:
        nonlocal reached
        if isinstance(block, Heading) and (reached := reached or block.level == 1):
            return attrs.evolve(block, level=min(block.level + 1, 6))
        return block

    return _replace(blocks, lower)


def _replace(
    blocks: Iterable[Block], change: Callable[[_Worded], Block | None]
) -> tuple[Block, ...]:
    """The blocks with each heading and paragraph changed or, for `None`, removed."""
    changed = (
        change(block) if isinstance(block, _Worded) else _replace_inside(block, change)
        for block in blocks
    )
    return tuple(block for block in changed if block is not None)


def _replace_inside(block: Block, change: Callable[[_Worded], Block | None]) -> Block | None:
    if Heading not in map(type, walk(children(block))):
        return block

    def within(holder: Any) -> Any:
        return attrs.evolve(holder, blocks=_replace(holder.blocks, change))

    match block:
        case Table():
            return attrs.evolve(block, rows=tuple(tuple(map(within, row)) for row in block.rows))
        case ListBlock():
            items = tuple(item for item in map(within, block.items) if item.blocks)
            return attrs.evolve(block, items=items) if items else None
        case DefinitionList():
            return attrs.evolve(block, items=tuple(map(within, block.items)))
    changed: Block = within(block)
    return changed if children(changed) or own_inlines(changed) else None
