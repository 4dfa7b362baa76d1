"""Refuses what is not a web page. An HTML parser would accept anything."""

from __future__ import annotations

import json
import re

from smallprint._errors import InputError

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"RIFF": "a WebP image or a recording",
    b"PK\x03\x04": "a ZIP archive or an office document",
    b"bplist00": "a Safari web archive (save the page as HTML source instead)",
}
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_TAG = re.compile(r"<[A-Za-z!]")
_SVG = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE svg[^>]*>\s*)?<svg\s[^>]*xmlns")
_SAMPLE = 2048


def refuse_other_formats(raw: bytes, text: str) -> None:
    if not text or text.isspace():
        raise InputError("the input is empty")
    if name := _other_format(raw, text):
        raise InputError(f"the input is {name}, not HTML")


def _other_format(raw: bytes, text: str) -> str | None:
    for signature, name in _SIGNATURES.items():
        if raw.startswith(signature):
            return name
    sample = text[:_SAMPLE]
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
