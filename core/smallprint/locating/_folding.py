"""Reduces text to what a quote must share with the page."""

from __future__ import annotations

import html
import re
import unicodedata

from smallprint.base import lazy_pattern
from smallprint.text import normalize

# Quotation marks go, as do the signs with which the Document spells icons.
_ALIKE = {"。": ".", "、": ",", "〜": "-", "'": "", "✓": "", "✗": ""}
_INVISIBLE = frozenset({"Cc", "Cf", "Zs", "Zl", "Zp", "Pi", "Pf"})

# What a quote picks up when it is copied from our plain text.
_LABEL = lazy_pattern(
    r"\[(?:Image|Video|Audio|Attachment|Embedded content)(?:: ([^\[\]]{0,1000}))?\]"
)
_PLAIN_MARKS = lazy_pattern(
    r"""^[ >]{0,32}(?:(?:[-+•]|\d{1,9}[.)])[ ]){1,8}
    | \[\^?\d{1,4}\]:? | \[hidden\] | (?<!\S)\|(?:\ ---\ \|)*(?!\S) | (?<!\\)~~""",
    re.VERBOSE | re.MULTILINE,
)
# And when it is copied from Markdown or from HTML source.
_LINK = lazy_pattern(
    r"\[((?:\\.|[^\[\]\\]){0,500})\]\((?:\\.|[^()\s\\]|\([^()\s]{0,200}\)){0,2000}\)"
)
_IMAGE = lazy_pattern(f"!{_LINK.pattern}")
_MARKUP = lazy_pattern(
    r"""\\(?P<escaped>[^\w\s]|_)
    | <(?P<address>https?://[^\s<>]{1,2000})>
    | </?[A-Za-z][A-Za-z0-9]{0,20}(?:\s[^<>]{0,500})?/?>
    | (?<!\S)(?:\#{1,6}|>)(?!\S)
    | :[a-z][a-z_]{1,30}: | \\$ | \*+ | (?<![^\W_])_ | _(?![^\W_])""",
    re.VERBOSE | re.MULTILINE,
)
_ELLIPSIS = lazy_pattern(r"[\[(（]?(?:…+|⋯+|\.{3,}|\. \. \.(?: \.)?)[\])）]?")
_CLOSING_PUNCTUATION = ".,;:!?…。，；：！？、 \t\r\n\"'`“”„‘’«»「」『』"


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", normalize(chr(code))).casefold()
        shown = (part for part in parts if unicodedata.category(part) not in _INVISIBLE)
        folded = "".join(_ALIKE.get(part, part) for part in shown)
        self[code] = folded
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Without spacing, quotation marks, case or width. Each character folds on its own."""
    return text.translate(_FOLDS)


def spellings(quote: str) -> list[str]:
    """What to look for, in order: as typed, without markup, then without closing punctuation.

    Marks go in two steps, since a star or an underscore in plain text is the page's own.
    """
    bare = _bare(quote, "")
    if not fold(bare[-1]):
        bare = _bare(quote, r"\1")  # a picture alone goes by its description
    trimmed = (
        text.rstrip(_CLOSING_PUNCTUATION).lstrip().removeprefix("…").removeprefix("...")
        for text in bare
    )
    # Our output puts a colon after a label that the page sets apart by style.
    unlabelled = bare[-1].replace(": ", " ")
    return list(filter(None, dict.fromkeys(map(fold, (quote, *bare, *trimmed, unlabelled)))))


def shortened_parts(quote: str) -> list[list[str]]:
    """The spellings of each part of a quote that leaves words out with `…` or `...`."""
    parts = [found for part in _ELLIPSIS.split(quote) if (found := spellings(part))]
    return parts if len(parts) > 1 else []


def _bare(quote: str, picture: str) -> tuple[str, str]:
    """The quote without its links and our own marks, and then without any markup."""
    unlinked = _LINK.sub(r"\1", _IMAGE.sub(picture, quote))
    plain = _PLAIN_MARKS.sub("", _LABEL.sub(picture, unlinked))
    return plain, html.unescape(_MARKUP.sub(r"\g<escaped>\g<address>", plain))
