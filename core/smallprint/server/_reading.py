"""A snapshot's content in pages, each with as much of its small print as there is room for."""

from __future__ import annotations

import re
from collections.abc import Callable

import attrs

from smallprint.caveats import Caveat
from smallprint.document import Footnote, block_text, has_hidden_text, mark_hidden
from smallprint.result import Chunk, Notice, Offer, Result
from smallprint.server._paging import (
    Answer,
    fitting,
    item_size,
    paginate,
    room_beside,
    room_left,
    size,
    truncated,
)
from smallprint.server._sections import only_section, outline
from smallprint.text import letters

_ADDRESS = re.compile(r"\]\([^)\s]*\)")
_MOST_REVIEW_ITEMS = 20
# Each of these may take one part in so many of a page. The content has the rest.
_METADATA_SHARE = 5
_NOTICES_SHARE = 3
_REVIEW_SHARE = 5
_CONTEXT_SHARE = 8
_OFFER_SHARE = 6


def content_pages(
    result: Result, identity: Answer, budget: int, section: str | None, *, addresses: bool
) -> list[Answer]:
    """Notices that are too many for every page follow the content, in pages of their own."""
    metadata = attrs.asdict(result.metadata, filter=lambda field, _: field.name != "sources")
    notices = [_notice(notice) for notice in result.notices]
    fixed: Answer = identity | {
        "metadata": truncated(metadata, budget // _METADATA_SHARE),
        "offer": result.offer and truncated(_offer(result.offer), budget // _OFFER_SHARE),
        "partial": result.partial,
        "outline": [],
        "headings": [],
        "markdown": "",
        "footnotes": [],
        "notices": [],
        "notice_count": len(notices),
        "all_notices": False,
        "review": [],
        "review_count": len(result.review),
        "omission_count": len(result.omitted),
    }
    room = room_beside(fixed, budget)
    review = _review(result, room // _REVIEW_SHARE)
    context_room = room // _CONTEXT_SHARE
    # Small print in the content is a notice only for a page that needs it and lacks it.
    inner = sum(item_size(_notice(c)) for c in result.caveats if c.place != "notice")
    wanted = sum(map(item_size, notices)) + min(inner, context_room)
    notices_room = min(wanted, room // _NOTICES_SHARE)
    is_whole = fitting(notices, notices_room) == notices
    part = result if section is None or result.held else only_section(result, section)
    chunks = part.chunks(
        max_tokens=room - sum(map(item_size, review)) - context_room - notices_room,
        count_tokens=size,
        link_addresses=addresses,
        by_heading=False,
        notices=False,
    )
    pages = []
    for chunk in chunks:
        is_new = _lacks(chunk)
        own = (
            c for c in chunk.caveats if (not is_whole if c.place == "notice" else is_new(c.text))
        )
        listed = [*(notices if is_whole else ()), *map(_notice, own)]
        above = [heading for heading in chunk.headings if f"# {heading}\n" not in chunk.text]
        headings = fitting(above[::-1], context_room)[::-1]
        # A footnote that has no room here is still in the content, on a later page.
        notes = (note for note in map(_footnote, chunk.footnotes) if is_new(note["text"]))
        page = {
            "headings": headings,
            "markdown": chunk.text,
            "footnotes": fitting(notes, context_room - sum(map(item_size, headings))),
            "notices": fitting(listed, notices_room),
        }
        pages.append(fixed | page | {"all_notices": is_whole, "review": review})
    if len(pages) > 1 and section is None:
        # No heading stands above the first page, so the outline has the room kept for those.
        pages[0]["outline"] = outline(result, room_left(pages[0], budget))
    appendix = [] if is_whole else paginate((("notices", notice) for notice in notices), room)
    return pages + [fixed | page for page in appendix]


def _lacks(chunk: Chunk) -> Callable[[str], bool]:
    """Tells whether the chunk's Markdown lacks some words, whatever their markup."""
    shown = letters(_ADDRESS.sub("", chunk.text))
    return lambda text: letters(text) not in shown


def _footnote(note: Footnote) -> Answer:
    text = mark_hidden(block_text(note.blocks), has_hidden_text(note.blocks))
    return {"number": note.number, "text": text, "xpath": note.xpath}


def _notice(words: Notice | Caveat) -> Answer:
    return {"kind": words.kind, "text": mark_hidden(words.text, words.hidden), "xpath": words.xpath}


def _offer(offer: Offer) -> Answer:
    prices = {"price": offer.price, "old_price": offer.old_price}
    return (
        attrs.asdict(offer)
        | {name: None if price is None else f"{price:f}" for name, price in prices.items()}
        | {"caveats": [_notice(caveat) for caveat in offer.caveats]}
    )


def _review(result: Result, room: int) -> list[Answer]:
    """The first item is always there, since it says why a page is held.

    Items about small print only quote what the answer already has.
    """
    news = [item for item in result.review if item.code != "small-print"]
    items = [attrs.asdict(item) for item in news[:_MOST_REVIEW_ITEMS]]
    return fitting([truncated(item, room) for item in items[:1]] + items[1:], room)
