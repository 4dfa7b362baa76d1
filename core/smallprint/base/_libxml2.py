"""Tells a libxml2 that predates its HTML5 tokenizer. lxml's wheel for Windows has one."""

from __future__ import annotations

from lxml import etree

_FIRST_WITH_HTML5 = (2, 14)


def outdated_libxml2() -> str | None:
    """Its version, if it is one that drops or misreads character references without an error."""
    version = etree.LIBXML_VERSION
    return ".".join(map(str, version)) if version < _FIRST_WITH_HTML5 else None
