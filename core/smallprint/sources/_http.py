"""Reads the head of an archived HTTP response, and undoes its transfer and content encodings."""

import io
import re
from collections.abc import Callable
from typing import NamedTuple

from fastwarc.stream_io import BrotliReader, ZstdReader

from smallprint.base import InputError, Limits, lazy_pattern
from smallprint.sources._compression import drain, gunzip, inflate
from smallprint.sources._sniff import HEAD, without_preamble

# The line end of the chunk before, the size, and any extensions.
_CHUNK_HEAD = lazy_pattern(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\n]*)?\r?(?:\n|\Z)")
_STATUS_LINE = lazy_pattern(rb"HTTP/\S+(?:\s+(\d{3}))?", re.IGNORECASE)
_LONGEST_HEAD = 1 << 20
# fastwarc's reader discards the piece in which the data ends too soon.
_BROTLI_PIECE = 256


class ResponseHead(NamedTuple):
    status: int
    headers: dict[str, str]
    """By their names in lower case. Repeated ones are joined by commas."""
    size: int
    """In bytes, with any interim responses."""
    body_start: bytes = b""
    """What was read of a body that has no head."""


def read_head(readline: Callable[[int], bytes]) -> ResponseHead:
    """The head of the final response. fastwarc would stop at a stored 100 or 103 before it."""
    head = ResponseHead(200, {}, 0)
    while status := _STATUS_LINE.match((line := readline(_LONGEST_HEAD)).lstrip()):
        size, fields, name = head.size + len(line), dict[str, list[str]](), ""
        while size < _LONGEST_HEAD:
            size += len(line := readline(_LONGEST_HEAD))
            if not (text := line.decode("latin-1").strip()):
                break
            if name and line.startswith((b" ", b"\t")):
                fields[name][-1] += f" {text}"
            else:
                name, _, value = text.partition(":")
                fields.setdefault(name := name.strip().lower(), []).append(value.strip())
        headers = {name: ", ".join(values) for name, values in fields.items()}
        head = ResponseHead(int(status[1] or 200), headers, size)
        if head.status >= 200 or size >= _LONGEST_HEAD:
            return head
    return head._replace(body_start=line)


def _unchunk(body: bytes, limits: Limits) -> tuple[bytes, bool]:
    """fastwarc's reader discards a chunk that is cut short, which may be the whole page."""
    data, position = bytearray(), 0
    while head := _CHUNK_HEAD.match(body, position):
        if not (size := int(head[1], 16)):
            return bytes(data), True
        position = min(head.end() + size, len(body))
        data += body[head.end() : position]
        limits.check("decompressed_bytes", len(data))
    return bytes(data), False


def _unbrotli(body: bytes, limits: Limits) -> tuple[bytes, bool]:
    reader = BrotliReader(io.BytesIO(body))
    return drain(lambda _: reader.read(_BROTLI_PIECE), limits)


def _unzstd(body: bytes, limits: Limits) -> tuple[bytes, bool]:
    return drain(ZstdReader(io.BytesIO(body)).read, limits)


_DECODERS = {
    "chunked": _unchunk,
    "gzip": gunzip,
    "x-gzip": gunzip,
    "deflate": inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}


def decode_body(body: bytes, codings: tuple[str, ...], limits: Limits) -> tuple[bytes, list[str]]:
    """The body with its codings undone, last first, and what was wrong with them."""
    defects = []
    for coding in reversed(codings):
        decoded, whole = _DECODERS[coding](body, limits) if coding in _DECODERS else (b"", False)
        # Some crawlers store the decoded body under the original headers.
        if not whole and without_preamble(body[:HEAD]).startswith(b"<"):
            continue
        if not decoded and not whole:
            if coding == "chunked" and not _CHUNK_HEAD.match(body):
                continue
            cause = "is cut short or damaged" if coding in _DECODERS else "is not supported"
            raise InputError(f"the response's {coding!r} encoding {cause}")
        if not whole:
            defects.append(f"The response's {coding} encoding is cut short or damaged.")
        body = decoded
    return body, defects
