"""Makes the page that components read, and says what is doubtful in its source."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from typing import Protocol

import attrs
from frostwork.encoding import codec_name, declared_encoding

from smallprint.accounting import Hold, ReviewItem
from smallprint.base import lazy_pattern, outdated_libxml2
from smallprint.config import Config
from smallprint.page import (
    FindSheet,
    Page,
    PageEdit,
    attach_style_sheets,
    collapse,
    with_claimed_base,
)
from smallprint.parsers import (
    Unclosed,
    fill_slots,
    find_unclosed,
    place_parts,
    shadow_roots,
    streamed_parts,
)
from smallprint.pipeline._empty import EMPTINESS
from smallprint.pipeline._recovery import find_recoverable, insert_recovered
from smallprint.sources import Snapshot

_TAG = lazy_pattern(r"<[^<>]*>|^[^<>]*>")
_EXCERPT_LENGTH = 120


class _Parse(Protocol):
    def __call__(self, text: str, url: str | None, utf8: bytes | None = None, /) -> Page: ...


@attrs.frozen
class PreparedPage:
    page: Page
    encoding: str
    cuts: tuple[ReviewItem, ...]
    """Why the page may not be whole."""
    doubts: tuple[ReviewItem, ...]

    def explain(self, holds: list[Hold]) -> list[Hold]:
        """A page that is cut short before its text is no script shell, however it looks."""
        if not (self.cuts and holds and holds[0].code in EMPTINESS):
            return holds
        cut = self.cuts[0]
        return [Hold(cut.code, cut.message, cut.xpath), *holds[1:]]

    def review(self, others: tuple[ReviewItem, ...]) -> tuple[ReviewItem, ...]:
        """The other items, then the source's. A cut that holds the page is among the others."""
        cuts = (cut for cut in self.cuts if cut not in others[:1])
        return (*others, *cuts, *self.doubts, *_invisible_doubt(self.page))


def prepare(snapshot: Snapshot, parse: _Parse, config: Config) -> PreparedPage:
    encoding, text = snapshot.decode()
    uses_lxml = config.parser.removeprefix("smallprint:") == "lxml"
    damaged = text.count("\ufffd") if "\ufffd" in text else 0
    is_utf8 = encoding == "utf-8" and not (damaged or snapshot.secrets or 0 in snapshot.raw)
    page = parse(text, snapshot.url, snapshot.raw.removeprefix(BOM_UTF8) if is_utf8 else None)
    attach_style_sheets(page, _sheet_finder(snapshot, page, encoding), config.limits)
    cuts = [ReviewItem("truncated", defect) for defect in snapshot.defects]
    if unclosed := find_unclosed(text, page):
        cuts.append(_unclosed_item(unclosed, page))
    doubts = list(_reading_doubts(encoding, damaged, uses_lxml=uses_lxml))
    doubts += _guessed_encoding(snapshot, encoding)
    doubts += (
        ReviewItem("missing-resource", f"The page may read differently without this: {resource}")
        for resource in snapshot.missing
    )

    roots, parts = shadow_roots(page), streamed_parts(page)
    recovered, unread = find_recoverable(page, parse) if config.recover_text else ([], [])
    doubts += unread
    if (roots or parts or recovered) and not page.fault:
        edit = PageEdit(page)
        fill_slots(edit, roots)
        place_parts(edit, parts)
        doubts += insert_recovered(edit, recovered)
        page = edit.finish(config.limits)
    if config.canonical_base and not snapshot.url:
        page = with_claimed_base(page)
    return PreparedPage(page, encoding, tuple(cuts), tuple(doubts))


def _sheet_finder(snapshot: Snapshot, page: Page, encoding: str) -> FindSheet | None:
    if not snapshot.style_sheets.by_key:
        return None
    base = next(filter(None, (page.attribute(row, "href") for row in page.rows("base"))), "")
    return partial(snapshot.style_sheets.find, base=base, encoding=encoding)


def _invisible_doubt(page: Page) -> Iterator[ReviewItem]:
    for _, row, _ in page.invisible[:1]:
        message = "Invisible characters that can carry a message were moved to the ledger."
        yield ReviewItem("invisible-characters", message, page.locator(row))


def _unclosed_item(unclosed: Unclosed, page: Page) -> ReviewItem:
    words = collapse(_TAG.sub(" ", unclosed.rest[: 20 * _EXCERPT_LENGTH]))
    message = (
        f"The page ends inside an unclosed {unclosed.what}, so it is truncated or its markup is"
        f" broken. Its last {len(unclosed.rest):,} characters were not read as markup"
    )
    excerpt = words[:_EXCERPT_LENGTH] + ("…" if len(words) > _EXCERPT_LENGTH else "")
    xpath = None if unclosed.row is None else page.locator(unclosed.row)
    return ReviewItem("unclosed-markup", f"{message}: {excerpt}" if words else f"{message}.", xpath)


def _guessed_encoding(snapshot: Snapshot, encoding: str) -> Iterator[ReviewItem]:
    """Valid UTF-8 is beyond doubt. Any other guess should agree with the page's declaration."""
    declared = (
        None if snapshot.content_type or "utf" in encoding else declared_encoding(snapshot.raw)
    )
    if declared and codec_name(declared) != encoding:
        yield ReviewItem(
            "guessed-encoding",
            f"The page declares {declared}, but its bytes look like {encoding} and were read so."
            f" If its text is garbled, give --encoding {declared}.",
        )


def _reading_doubts(encoding: str, damaged: int, *, uses_lxml: bool) -> Iterator[ReviewItem]:
    if damaged:
        yield ReviewItem(
            "replacement-characters",
            f"Read as {encoding}, the page has {damaged:,} replacement character(s), U+FFFD."
            " If that is the wrong encoding, name the right one with --encoding.",
        )
    if uses_lxml and (version := outdated_libxml2()):
        yield ReviewItem(
            "outdated-parser",
            f"This lxml has libxml2 {version}, which can drop or change characters such as € and ’"
            " without an error. Use --parser selectolax, or an lxml with libxml2 2.14 or later.",
        )
