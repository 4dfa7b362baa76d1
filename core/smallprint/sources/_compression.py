"""Decompression that stops at the limit, and says when the data ended too soon."""

import io
import zlib
from collections.abc import Callable

from smallprint.base import Limits

GZIP = b"\x1f\x8b\x08"
# A decoder that fails loses the piece it was working on, so pieces are small.
_PIECE = 4096


def drain(read: Callable[[int], bytes], limits: Limits) -> tuple[bytes, bool]:
    """All that a decoder gives, and whether it reached its proper end."""
    output = io.BytesIO()
    try:
        while piece := read(_PIECE):
            limits.check("decompressed_bytes", output.tell() + len(piece))
            output.write(piece)
    except (EOFError, OSError, zlib.error):
        return output.getvalue(), False
    return output.getvalue(), True


def gunzip(data: bytes, limits: Limits) -> tuple[bytes, bool]:
    from gzip import GzipFile  # Few pages are compressed.

    return drain(GzipFile(fileobj=io.BytesIO(data)).read1, limits)


def inflate(data: bytes, limits: Limits) -> tuple[bytes, bool]:
    """HTTP's `deflate`, which servers send both with and without the zlib wrapper."""
    wrapped = len(data) > 1 and data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0
    decoder = zlib.decompressobj(zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)
    source = io.BytesIO(data)

    def read(size: int) -> bytes:
        while not decoder.eof:
            compressed = decoder.unconsumed_tail or source.read(size)
            if piece := decoder.decompress(compressed, size):
                return piece
            if not compressed:
                raise EOFError
        return b""

    return drain(read, limits)


def peek(head: bytes) -> bytes:
    """The first bytes of a file as they read once any gzip is undone."""
    if not head.startswith(GZIP):
        return head
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head, _PIECE)
    except zlib.error:
        return b""
