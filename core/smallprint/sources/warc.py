"""WARC archives, through fastwarc. Importing this module needs the `warc` extra."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

import attrs

from smallprint.base import InputError, LimitError, Limits, missing_extra
from smallprint.sources._compression import GZIP, peek
from smallprint.sources._contents import Contents, too_large_for_a_page
from smallprint.sources._sniff import HEAD, HTML_TYPES, starts_like_html

try:
    from fastwarc.warc import ArchiveIterator, WarcRecord

    from smallprint.sources._http import ResponseHead, decode_body, read_head
except ImportError:
    raise missing_extra("reading a WARC", "warc") from None

_CAPTURES = ("response", "resource", "revisit", "continuation")
_VAGUE_TYPES = ("", "application/octet-stream")
_FOLLOWED_BY_DAMAGE = "The WARC is damaged right after this record, which may not be whole."
_BLOCK = 1 << 16
_HEADER_BYTES = 1 << 20


@attrs.frozen(kw_only=True)
class Record:
    """A captured resource, or a stretch of the archive that could not be read."""

    offset: int | None = None
    """Where the record starts in the file. An archive compressed as a whole has no such place."""
    id: str | None = None
    url: str | None = None
    skipped: str | None = None
    """Why this is not a page."""
    damage: str | None = None
    """Why this could not be read."""
    body: bytes = attrs.field(default=b"", repr=False)
    """As stored, and empty when `size` passes the limit."""
    size: int = 0
    compressed: bool = False
    content_type: str | None = None
    codings: tuple[str, ...] = ()
    defects: tuple[str, ...] = ()

    def open(self, limits: Limits) -> Contents:
        if self.damage:
            raise InputError(self.damage)
        limits.check("input_bytes", self.size)
        limits.check("decompressed_bytes", self.size if self.compressed else 0)
        raw, defects = decode_body(self.body, self.codings, limits)
        if self.defects and not raw:
            raise InputError("the record is cut short before its page begins")
        origin = {"warc_record_id": self.id, "warc_offset": self.offset}
        known = {key: value for key, value in origin.items() if value is not None}
        return Contents(raw, self.url, self.content_type, known, (*self.defects, *defects))


def only_page(file: BinaryIO, limits: Limits) -> Contents:
    """The page of an archive that holds just one."""
    page, damage = None, None
    for record in read_records(file, limits, as_one_input=True):
        if record.damage:
            damage = damage or record.damage
        elif not record.skipped:
            if page:
                raise InputError("the WARC holds more than one page; use `smallprint batch`")
            page = record
    if page is None:
        raise InputError(damage or "the WARC holds no HTML page")
    contents = page.open(limits)
    others = (f"Apart from this page, {damage}.",) if damage else ()
    return contents._replace(defects=contents.defects + others)


def read_records(
    file: BinaryIO, limits: Limits, start: int = 0, *, as_one_input: bool = False
) -> Iterator[Record]:
    """Each capture from the offset `start`. After damage, reading goes on at the next record.

    The limits are each record's, or with `as_one_input` the whole archive's.
    """
    file.seek(start)
    compressed = file.read(len(GZIP)) == GZIP
    has_offsets = not compressed or start > 0 or _is_compressed_by_record(file)
    position: int | None = start
    unpacked = 0
    while position is not None:
        reached, short, latest = position, False, None
        try:
            for stored in _stored_records(file, position):
                # Only the start of the next record shows that the last one's length was right.
                if latest:
                    yield latest
                    latest = None
                unpacked += stored.content_length
                if as_one_input and compressed and unpacked > limits.decompressed_bytes:
                    raise too_large_for_a_page("decompressed_bytes")
                reached = stored.stream_pos if has_offsets else 0
                found = Record(offset=reached if has_offsets else None, compressed=compressed)
                latest, short = _read(stored, found, limits)
        except OSError as error:
            if error.errno:  # the storage failed, and the archive may be sound
                raise
            if latest:
                doubt = () if compressed else (_FOLLOWED_BY_DAMAGE,)
                yield attrs.evolve(latest, defects=latest.defects + doubt)
            position = _next_record(file, reached + 1, compressed) if has_offsets else None
            rest = f"reading went on at byte {position:,}" if position else "the rest is unreadable"
            where = f" after byte {reached:,}" if has_offsets else ""
            yield Record(damage=f"the WARC is damaged{where} ({error}); {rest}")
        else:
            if latest:
                yield latest
            if compressed and not short and _ends_early(file, reached):
                yield Record(damage="the WARC is cut short after its last whole record")
            return


def record_starts_at(file: BinaryIO, offset: int, record_id: str | None = None) -> bool:
    """Whether reading can begin at `offset`, and with this record if one is named."""
    with suppress(OSError):
        for stored in _stored_records(file, offset):
            return bool(stored.record_id) and record_id in (None, stored.record_id)
    return False


def _stored_records(file: BinaryIO, offset: int) -> Iterator[WarcRecord]:
    file.seek(offset)
    return iter(ArchiveIterator(file, parse_http=False, max_header_len=_HEADER_BYTES))


def _is_compressed_by_record(file: BinaryIO) -> bool:
    try:
        first = [(r.stream_pos, r.record_id) for r in islice(_stored_records(file, 0), 2)]
    except OSError:
        return True  # searching for the next record is then the only way to read anything
    return len(first) < 2 or (first[1][0] > 0 and record_starts_at(file, *first[1]))


def _read(stored: WarcRecord, record: Record, limits: Limits) -> tuple[Record | None, bool]:
    """The record if it is worth reporting, and whether the file ended inside it."""
    headers = stored.headers
    url = (headers.get("WARC-Target-URI") or "").strip("<> ") or None
    record = attrs.evolve(record, id=stored.record_id, url=url)
    if not (headers.get("Content-Length") or "").strip().isdigit():
        return attrs.evolve(record, damage="a record's headers are cut short or damaged"), True
    kind = (headers.get("WARC-Type") or "").lower()
    head = _head(stored, kind)
    size = stored.content_length - head.size
    if kind in _CAPTURES:
        record = _describe(record, stored, kind, head)
    fits = size <= limits.input_bytes and not (
        record.compressed and size > limits.decompressed_bytes
    )
    if kind in _CAPTURES and not record.skipped and fits:
        unread = size - len(head.body_start)
        body = head.body_start + (stored.reader.read(unread) if unread else b"")
        missing = size - len(body)
    else:
        body, missing = b"", size - len(head.body_start) - stored.consume()
    if missing and not body:
        return attrs.evolve(record, skipped=None, damage="the WARC ends inside a record"), True
    if kind not in _CAPTURES:
        return None, False
    record = attrs.evolve(record, body=body, size=size)
    if missing:
        defect = f"The WARC ends {missing:,} bytes before the end of this record."
        return attrs.evolve(record, defects=(*record.defects, defect)), True
    if not record.skipped and not _is_page(record, limits):
        record = attrs.evolve(record, body=b"", skipped="the content is not HTML")
    return record, False


def _head(stored: WarcRecord, kind: str) -> ResponseHead:
    """The HTTP head, or for a record without one, its own type. The reader is left at the body."""
    content_type = stored.headers.get("Content-Type") or ""
    is_http = _media_type(content_type) == "application/http" or (
        kind == "response" and _media_type(content_type) in _VAGUE_TYPES
    )
    if is_http and kind in ("response", "resource"):
        return read_head(stored.reader.readline)
    return ResponseHead(200, {"content-type": content_type}, 0)


def _describe(record: Record, stored: WarcRecord, kind: str, head: ResponseHead) -> Record:
    """Add what the headers say."""
    if kind in ("revisit", "continuation"):
        return attrs.evolve(record, skipped=f"a {kind} record holds no page of its own")
    headers, status, defects = stored.headers, head.status, []
    if cause := headers.get("WARC-Truncated"):
        defects.append(f"The crawler cut this record short (WARC-Truncated: {cause}).")
    if headers.get("WARC-Segment-Number"):
        defects.append("This record is only the first segment of the response.")
    named = (head.headers.get(name, "") for name in ("content-encoding", "transfer-encoding"))
    codings = " ".join(named).lower().replace(",", " ").split()
    promised = head.headers.get("content-length", "").partition(",")[0][:18]
    cut = promised.isdecimal() and int(promised) > stored.content_length - head.size
    if status == 206 or (cut and "chunked" not in codings and not defects):
        defects.append("The record holds only part of the HTTP response.")
    content_type = head.headers.get("content-type") or None
    skipped = None
    if not 200 <= status < 300 or status in (204, 205):
        skipped = f"HTTP status {status}"
    elif _media_type(content_type) not in (*HTML_TYPES, *_VAGUE_TYPES):
        skipped = f"the content is {_media_type(content_type)}"
    return attrs.evolve(
        record,
        skipped=skipped,
        content_type=content_type,
        codings=tuple(coding for coding in codings if coding not in ("identity", "none")),
        defects=tuple(defects),
    )


def _media_type(content_type: str | None) -> str:
    return (content_type or "").replace(",", ";").partition(";")[0].strip().lower()


def _is_page(record: Record, limits: Limits) -> bool:
    if _media_type(record.content_type) in HTML_TYPES:
        return True
    head = record.body[:HEAD]
    with suppress(InputError, LimitError):
        head = decode_body(head, record.codings, limits)[0]
    return starts_like_html(head)


def _next_record(file: BinaryIO, position: int, compressed: bool) -> int | None:
    marker = GZIP if compressed else b"WARC/1."
    while True:
        file.seek(position)
        block = file.read(_BLOCK + len(marker) - 1)
        found = -1
        while (found := block.find(marker, found + 1)) >= 0:
            file.seek(position + found)
            if peek(file.read(HEAD)).startswith(b"WARC/") and record_starts_at(
                file, position + found
            ):
                return position + found
        if len(block) < _BLOCK:
            return None
        position += _BLOCK


def _ends_early(file: BinaryIO, offset: int) -> bool:
    """fastwarc takes a gzip stream that stops anywhere for a finished one."""
    file.seek(offset)
    if file.read(len(GZIP)) != GZIP:  # the last record shares a gzip member, so this cannot tell
        return False
    file.seek(offset)
    stream = gzip.GzipFile(fileobj=file, mode="rb")
    try:
        while stream.read(_BLOCK):
            pass
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return True
    return False
