"""Gives each part of a result its identity, its notes and its caveats."""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable, Iterator, Sequence

import attrs

from smallprint import Caveat, Chunk, Claim, Locator, Result
from smallprint.document import Footnote, Paragraph, PassageFinder, Text, block_text, read_passages
from smallprint_exits._addresses import AddressOptions
from smallprint_exits._chunks._chunker import Part, references
from smallprint_exits._chunks._repeats import RepeatCounter
from smallprint_exits._chunks._self_contained import self_contained
from smallprint_exits._chunks._splitter import Blocks

_NAMESPACE = uuid.UUID("6f1c2a7e-53b4-4d0a-9c86-0e7d41b9a3f5")
_PAGE_WIDE_KINDS = ("disclosure", "correction")


def assemble(
    result: Result,
    divide: Callable[[Blocks, Sequence[Footnote]], Iterator[Part]],
    *,
    with_addresses: bool,
    with_notices: bool,
) -> Iterator[Chunk]:
    whole = AddressOptions(link_addresses=with_addresses, images=with_addresses).reading(result)
    blocks, footnotes = whole.blocks, whole.footnotes
    notices = whole.notices if with_notices else ()
    closing = blocks[-1:] if result.partial else ()
    content = list(divide(blocks, footnotes))
    parts = [*content, *(divide(notices, ()) if notices else ())]
    notes = {note.number: note for note in footnotes}
    note_sizes = {note.number: len(block_text(note.blocks)) for note in footnotes}
    repeats = RepeatCounter(result)
    tied, page_wide = _place_caveats(result.caveats, content, notes, repeats)
    repeats.add(len(content) * sum(map(_length, page_wide)))
    for index, part in enumerate(parts):
        numbers = references(part.blocks) if index < len(content) else []
        repeats.add(sum(note_sizes[number] for number in numbers))
        caveats = (*tied[index], *page_wide) if index < len(content) else ()
        identity = json.dumps([result.source.sha256, result.source.url, index, part.text])
        yield Chunk(
            id=str(uuid.uuid5(_NAMESPACE, identity)),
            text=part.text,
            headings=tuple(title.text for title in part.titles),
            locators=_locators(part.blocks),
            footnotes=tuple(notes[number] for number in numbers),
            caveats=caveats,
            text_with_caveats=self_contained(part, caveats, notes, closing),
        )


def _place_caveats(
    caveats: Sequence[Caveat],
    parts: Sequence[Part],
    notes: dict[int, Footnote],
    repeats: RepeatCounter,
) -> tuple[list[list[Caveat]], list[Caveat]]:
    """Each part's own caveats, and those that go with every part."""
    tied: list[list[Caveat]] = [[] for _ in parts]
    page_wide: dict[str, Caveat] = {}
    has_claims = any(caveat.claims for caveat in caveats)
    shown = [read_passages(_shown(part, notes)) for part in parts] if has_claims else []
    owners = [index for index, passages in enumerate(shown) for _ in passages]
    finder = PassageFinder([passage for passages in shown for passage in passages])
    for caveat in caveats:
        claims: dict[int, list[Claim]] = {}
        for claim in dict.fromkeys(caveat.claims):
            indexes = {owners[found] for found in finder.find(claim.text, claim.xpath)}
            repeats.add(len(indexes) * (len(claim.text) + len(claim.context) + len(claim.xpath)))
            for index in indexes:
                claims.setdefault(index, []).append(claim)
        repeats.add(len(claims) * _length(caveat))
        for index, own in claims.items():
            tied[index].append(attrs.evolve(caveat, claims=tuple(own)))
        if not claims and caveat.kind in _PAGE_WIDE_KINDS:
            page_wide.setdefault(caveat.text, attrs.evolve(caveat, claims=()))
    return tied, list(page_wide.values())


def _shown(part: Part, notes: dict[int, Footnote]) -> Blocks:
    """A claim in a heading is made by every chunk under it."""
    short_notes = (block for number in part.notes for block in notes[number].blocks)
    titles = (Paragraph((Text(title.text),), title.heading.xpath) for title in part.titles)
    return (*titles, *part.blocks, *short_notes)


def _length(caveat: Caveat) -> int:
    return len(caveat.text) + len(caveat.xpath)


def _locators(blocks: Blocks) -> tuple[Locator, ...]:
    places = (Locator(b.xpath, b.tail_of if isinstance(b, Paragraph) else None) for b in blocks)
    return tuple(place for place in dict.fromkeys(places) if place.xpath)
