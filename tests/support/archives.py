"""Builds pages and WARC records for the tests of sources and batches."""

import gzip
import random


def page(marker, filler=0):
    """An article that says `marker`. Filler is a comment that does not compress."""
    noise = random.Random(str(marker)).randbytes(filler).hex()
    return (
        f"<!doctype html><html><head><title>Report</title></head><body><article>"
        f"<p>The harbour report says {marker} today, and the ferry runs as usual.</p>"
        f"<!-- {noise} --><p>It ends here.</p></article></body></html>"
    ).encode()


def record(number, block, kind="response", *headers):
    lines = [
        "WARC/1.1",
        f"WARC-Type: {kind}",
        f"WARC-Record-ID: <urn:test:{kind}:{number}>",
        f"WARC-Target-URI: <https://example.org/{number}>",
        *(headers or [f"Content-Type: application/http; msgtype={kind}"]),
        f"Content-Length: {len(block)}",
    ]
    return "\r\n".join(lines).encode() + b"\r\n\r\n" + block + b"\r\n\r\n"


def http(body, *headers, status="200 OK", content_type="text/html"):
    lines = [f"HTTP/1.1 {status}", *([f"Content-Type: {content_type}"] * bool(content_type))]
    return "\r\n".join([*lines, *headers]).encode() + b"\r\n\r\n" + body


def response(number, body=None, *headers, **options):
    body = page(f"page-{number}", 500) if body is None else body
    return record(number, http(body, *headers, **options))


def request(number):
    return record(number, b"GET / HTTP/1.1\r\n\r\n", "request")


def by_record(records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)


def as_a_whole(records):
    return gzip.compress(b"".join(records), mtime=0)


def uncompressed(records):
    return b"".join(records)
