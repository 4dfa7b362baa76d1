"""A snapshot's content in pages, each with as much of its small print as there is room for."""

from __future__ import annotations

import attrs

from smallprint.caveats import Caveat
from smallprint.document import Footnote, block_text, has_hidden_text, mark_hidden
from smallprint.locating import Qualifier
from smallprint.result import Chunk, Offer, Result
from smallprint.server._paging import (
    Answer,
    fitting,
    item_size,
    paginate,
    position,
    room_beside,
    size,
    truncated,
)

_MOST_REVIEW_ITEMS = 20
# Each of these may take one part in so many of a page. The content has the rest.
_METADATA_SHARE, _NOTICES_SHARE, _REVIEW_SHARE, _CONTEXT_SHARE = 5, 3, 5, 8
_OFFER_SHARE = 6


class ContentPages:
    """Notices that are too many for every page follow the content, in pages of their own."""

    def __init__(self, result: Result, identity: Answer, budget: int) -> None:
        metadata = attrs.asdict(result.metadata, filter=lambda field, _: field.name != "sources")
        notices = [_notice(notice) for notice in result.evidence.small_print]
        fixed: Answer = identity | {
            "metadata": truncated(metadata, budget // _METADATA_SHARE),
            "offer": result.offer and truncated(_offer(result.offer), budget // _OFFER_SHARE),
            "partial": result.partial,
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
        self._context_room = room // _CONTEXT_SHARE
        self._notices_room = min(sum(map(item_size, notices)), room // _NOTICES_SHARE)
        reserved = sum(map(item_size, review)) + self._context_room + self._notices_room
        self._chunks = result.chunks(
            max_tokens=room - reserved,
            count_tokens=size,
            link_addresses=True,
            by_heading=False,
            notices=False,
        )
        self._fixed, self._review = fixed, review
        self._is_whole = fitting(notices, self._notices_room) == notices
        self._notices = notices
        self._appendix = [] if self._is_whole else paginate((("notices", n) for n in notices), room)

    def page(self, number: int) -> Answer:
        answer = self._fixed | position(number, len(self._chunks) + len(self._appendix))
        if number > len(self._chunks):
            return answer | self._appendix[number - len(self._chunks) - 1]
        chunk = self._chunks[number - 1]
        return answer | {
            **self._context(chunk),
            "markdown": chunk.text,
            "notices": self._notices if self._is_whole else self._own_notices(chunk),
            "all_notices": self._is_whole,
            "review": self._review,
        }

    def _own_notices(self, chunk: Chunk) -> list[Answer]:
        return fitting(map(_notice, chunk.caveats), self._notices_room)

    def _context(self, chunk: Chunk) -> Answer:
        """A footnote that has no room here is still in the content, with or after its reference."""
        headings = fitting(chunk.headings[::-1], self._context_room)[::-1]
        notes = map(_footnote, chunk.footnotes)
        room = self._context_room - sum(map(item_size, headings))
        return {"headings": headings, "footnotes": fitting(notes, room)}


def _footnote(note: Footnote) -> Answer:
    text = mark_hidden(block_text(note.blocks), has_hidden_text(note.blocks))
    return {"number": note.number, "text": text, "xpath": note.xpath}


def _notice(words: Qualifier | Caveat) -> Answer:
    return {"kind": words.kind, "text": mark_hidden(words.text, words.hidden), "xpath": words.xpath}


def _offer(offer: Offer) -> Answer:
    prices = {"price": offer.price, "old_price": offer.old_price}
    return (
        attrs.asdict(offer)
        | {name: None if price is None else f"{price:f}" for name, price in prices.items()}
        | {"caveats": [_notice(caveat) for caveat in offer.caveats]}
    )


def _review(result: Result, room: int) -> list[Answer]:
    """The first item is always there, since it says why a page is held."""
    items = [attrs.asdict(item) for item in result.review[:_MOST_REVIEW_ITEMS]]
    return fitting([truncated(item, room) for item in items[:1]] + items[1:], room)
