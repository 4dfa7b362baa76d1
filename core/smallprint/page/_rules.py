"""What each tag is: a block, media or never prose. No exit has a table of its own."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import Literal

from smallprint.base import lazy_pattern
from smallprint.page._invisible import has_invisible, split_invisible

COMMENT = "#comment"
DOCUMENT = "#document"

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "menu", "dir"})
PREFORMATTED = frozenset({"pre", "listing", "xmp", "plaintext"})
BLOCKS = (
    HEADINGS
    | PREFORMATTED
    | frozenset(
        """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form head header hgroup hr html legend li main menu nav
        ol optgroup option p search section summary table tbody td textarea tfoot th thead tr
        ul""".split()
    )
)

# The ledger's reason for the text inside each element that is never prose.
NEVER_PROSE = {
    "script": "script",
    "style": "style",
    "title": "title",
    "desc": "fallback",
    "noscript": "noscript",
    "template": "template",
    "datalist": "template",
    "object": "fallback",
    "canvas": "fallback",
    "iframe": "fallback",
    "video": "fallback",
    "audio": "fallback",
    "noembed": "fallback",
    "noframes": "fallback",
    "single-file-infobar": "infobar",
    "ix:header": "machine-data",  # Inline XBRL's contexts, units and hidden facts
}
SOURCE_CODE = frozenset({"script", "style"})

# Control characters show nothing in a browser, and would steer a terminal.
CONTROLS = lazy_pattern("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
# A control, or else a whole character of UTF-8 that was read as Latin-1.
_MISREAD = lazy_pattern(
    f"[ÂÃÄÅÐÑ][\x80-\x9f]|[à-ï][\x80-\xbf]{{2}}|ð[\x80-\xbf]{{3}}|{CONTROLS.pattern}"
)


def _as_meant(found: re.Match[str]) -> str:
    """Windows-1252 that was once read as Latin-1 has its punctuation and € among the controls."""
    if "\x80" <= found[0] <= "\x9f":
        return found[0].encode("latin-1").decode("cp1252", "ignore")
    return CONTROLS.sub("", found[0])


def visible_text(text: str) -> str:
    """The text without control characters, or invisible characters that carry a message."""
    text = _MISREAD.sub(_as_meant, text) if CONTROLS.search(text) else text
    return split_invisible(text)[0] if has_invisible(text) else text


def collapse(text: str) -> str:
    """Text from an attribute or an inert element as one line without control characters."""
    return " ".join(visible_text(text).split())


def embedded_kind(address: str | None, media_type: str | None) -> Literal["image", "embed"] | None:
    """What an `object` or `embed` shows: a picture, a PDF document, or nothing that is read."""
    path = (address or "").lower().partition("#")[0].partition("?")[0].strip()
    media_type = (media_type or "").lower()
    if media_type.startswith("image/") or path.endswith((".svg", ".png", ".jpg", ".jpeg", ".gif")):
        return "image"
    return "embed" if media_type == "application/pdf" or path.endswith(".pdf") else None


class AtomKind(IntEnum):
    """What an atom is. Only `TEXT` and `INERT` atoms can hold text."""

    TEXT = 0
    MEDIA = 1
    """An `img`, `video`, `audio` or `iframe`, or a custom element that stands for one."""
    BREAK = 2
    SHAPE = 3
    """An `hr` or `svg`: seen, but with no words or address."""
    INERT = 4
    """Anything inside an element that is never prose, such as a script."""


ATOM_ELEMENTS = {
    "img": AtomKind.MEDIA,
    "video": AtomKind.MEDIA,
    "audio": AtomKind.MEDIA,
    "iframe": AtomKind.MEDIA,
    "amp-img": AtomKind.MEDIA,
    "amp-youtube": AtomKind.MEDIA,
    "amp-vimeo": AtomKind.MEDIA,
    "lite-youtube": AtomKind.MEDIA,
    "lite-vimeo": AtomKind.MEDIA,
    "br": AtomKind.BREAK,
    "hr": AtomKind.SHAPE,
    "svg": AtomKind.SHAPE,
}
