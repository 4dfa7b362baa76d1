"""Tells formats by their content, and refuses what is no page: a parser would accept anything."""

import json
import re

from smallprint.base import InputError, lazy_pattern
from smallprint.sources._compression import GZIP, peek

HEAD = 4096
"""How many of a file's first bytes are enough to tell its format."""
HTML_TYPES = ("text/html", "application/xhtml+xml")

_WEB_ARCHIVE = "a Safari web archive (save the page as HTML source instead)"
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"RIFF": "a WebP image or a recording",
    b"PK\x03\x04": "a ZIP archive or an office document",
    b"bplist00": _WEB_ARCHIVE,
    b"filedesc://": "an ARC archive (convert it to WARC first, as `warcio recompress` does)",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"{\\rtf": "an RTF document",
    GZIP: "gzip compressed many times over",
    b"BZh9": "compressed with bzip2 (decompress it first)",
    b"\xfd7zXZ\0": "compressed with xz (decompress it first)",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard (decompress it first)",
    b"\x5d\x2a\x4d\x18": "a WARC compressed with Zstandard (decompress it first)",
    b"\x04\x22\x4d\x18": "compressed with LZ4 (decompress it first)",
    b"7z\xbc\xaf": "a 7-Zip archive (unpack it first)",
    b"Rar!\x1a": "a RAR archive (unpack it first)",
}
_IMAGE_START = lazy_pattern(
    rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBP)"
    rb"|(?P<avif>.{4}ftypavi[fs])|(?P<bmp>BM.{4}\0{4})",
    re.DOTALL,
)
_PREAMBLE = lazy_pattern(rb"(?:\xef\xbb\xbf)?\s*")
_HTML_START = lazy_pattern(
    rb"<(?:!doctype\s+html|html|head|body|meta|title|h[1-6]|div|p|table|article|main"
    rb"|script|style|link|base|iframe|font|center|section|header|nav|span|a|b|br)[\s>]",
    re.IGNORECASE,
)
_MIME_HEADERS = lazy_pattern(rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*+)++")
_MHTML_TYPE = lazy_pattern(rb"^(?:mime-version:|content-type:\s*multipart/)", re.I | re.M)
_SELF_EXTRACTING = lazy_pattern(r"\s*(?:<!doctype[^>]*>\s*)?<html data-sfz", re.I)
_BINARY = lazy_pattern(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_TAG = lazy_pattern(r"<[A-Za-z!]")
_SVG = lazy_pattern(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE svg[^>]*>\s*)?<svg\s[^>]*xmlns")
_PROPERTY_LIST = lazy_pattern(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE plist[^>]*>\s*)?<plist[\s>]")
_SAMPLE = 2048


def without_preamble(data: bytes) -> bytes:
    """Without the byte-order mark and blank lines that an editor may have put first."""
    preamble = _PREAMBLE.match(data)
    return data[preamble.end() :] if preamble else data


def image_type(data: bytes) -> str | None:
    """The media type that a browser would find in these bytes, if they are an image."""
    found = _IMAGE_START.match(data)
    return f"image/{found.lastgroup}" if found else None


def is_warc(data: bytes) -> bool:
    return peek(data[:HEAD]).startswith((b"WARC/1.", b"WARC/0."))


def is_mhtml(data: bytes) -> bool:
    head = without_preamble(data[: 16 * HEAD])
    if head.startswith(b"<"):
        return False
    headers = _MIME_HEADERS.match(head if b"\n" in head else head.replace(b"\r", b"\n"))
    return bool(headers and _MHTML_TYPE.search(headers[0]))


def starts_like_html(head: bytes) -> bool:
    """A stricter test than `refuse_other_formats`, for what nobody has said is a page."""
    head = without_preamble(head[:HEAD].lstrip(b"\xff\xfe").replace(b"\0", b""))
    opening = _HTML_START.search(head)
    # Feeds and drawings have titles too, so after anything else only a root element will do.
    rooted = head.startswith((b"<!--", b"<?xml")) and b"<html" in head.lower()
    return bool(opening and (opening.start() == 0 or rooted))


def refuse_other_formats(raw: bytes, text: str) -> None:
    if not text or text.isspace():
        raise InputError("the input is empty")
    if name := _other_format(raw, text):
        raise InputError(f"the input is {name}, not HTML")


def _other_format(raw: bytes, text: str) -> str | None:
    if raw.startswith(b"PK") and b"datapackage.json" in raw[-HEAD:] and b".warc" in raw[-HEAD:]:
        return "a WACZ (unzip it and give the WARC files in its archive folder)"
    for signature, name in _SIGNATURES.items():
        if raw.startswith(signature):
            return name
    if raw[257:262] == b"ustar" and b"\0" in raw[:257]:
        return "a tar archive (unpack it first)"
    sample = text[:_SAMPLE]
    if _SELF_EXTRACTING.match(sample):
        return "a self-extracting SingleFile archive (unzip it and give its index.html)"
    if _PROPERTY_LIST.match(sample):
        return _WEB_ARCHIVE if "<key>WebMainResource</key>" in text else "a property list"
    if not sample.lstrip().startswith("<") and len(_BINARY.findall(sample)) > len(sample) / 25:
        return "binary data, or UTF-16 without a byte-order mark"
    if _SVG.match(sample) and text.rstrip().endswith("</svg>"):
        return "an SVG image"
    if sample.lstrip().startswith(("{", "[")) and _is_json(text):
        return "JSON"
    return None if _TAG.search(text) else "text without any tag"


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
