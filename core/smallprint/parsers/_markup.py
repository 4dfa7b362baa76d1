"""The limits that are checked on markup, because a parser would run out of time or memory first.

A tree takes up to a hundred times the memory of its markup, and both parsers take quadratic time
over the attributes of one element. The patterns follow the HTML tokenizer and never backtrack.
"""

from __future__ import annotations

import re
from collections import deque
from functools import lru_cache
from itertools import islice

from smallprint.base import Limits, lazy_pattern

FLAGS = re.ASCII | re.DOTALL | re.IGNORECASE
RAW_TEXT = ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")

NAME = r"[a-zA-Z][^\s/>]*+"
NAME_END = r"(?![^\s/>])"
COMMENT = r"!--(?:-?>|.*?(?:--!?>|\Z))|(?:[!?]|/(?![a-zA-Z]))[^>]*+"
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?>\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)|)"""
# A possessive repeat of a group is faulty before Python 3.11.5. An atomic group does the same,
# but takes memory for each turn, hence the bound.
_MANY = "{0,100000}"
ATTRIBUTES = rf"(?>(?:{_ATTRIBUTE}){_MANY})[\s/]*+>?"

# Most tags are this plain, and are passed quicker. No raw text element begins with these letters.
_PLAIN_TAG = r"""(?:[a-hj-mo-ruv][a-z1-6]*+|span|img|t[dhr])(?: [a-z-]++="[^"]*+"){0,MOST}>"""

_ONE_ATTRIBUTE = lazy_pattern(_ATTRIBUTE, FLAGS)
_TAG_START = lazy_pattern(r"</?[a-zA-Z]")
_ANY_TAG = lazy_pattern(r"<[a-z!?/]", FLAGS)


def check_markup(text: str, limits: Limits) -> None:
    """Raise `LimitError` for too many tags or attributes."""
    # A node has at most two tags, and a tag or an attribute at least two characters.
    most_tags = 2 * limits.nodes
    if len(text) > 2 * most_tags and text.count("<") > most_tags:
        tags = sum(1 for _ in islice(_ANY_TAG.finditer(text), most_tags + 1))
        limits.check("nodes", (tags + 1) // 2)
    if _may_have_too_many(text, limits.element_attributes):
        _check_each_element(text, limits)
    # An attribute follows a space, a slash or a quotation mark.
    if len(text) > 2 * limits.attributes and _count(text, " \t\n\r\f\v/\"'") > limits.attributes:
        _check_all_attributes(text, limits)


def split_attributes(attributes: str) -> list[str]:
    """Each attribute's source, given a tag's source after its name."""
    return _ONE_ATTRIBUTE.findall(attributes)


def last_token(text: str) -> re.Match[str] | None:
    """The last tag or comment. Its group `attributes` is `None` for a comment or raw text."""
    token = rf"<(?:{_raw_text(ATTRIBUTES)}|/?{NAME}(?P<attributes>{ATTRIBUTES})|{COMMENT})"
    return next(iter(deque(re.finditer(token, text, FLAGS), maxlen=1)), None)


def _count(text: str, characters: str) -> int:
    data = text.encode("ascii", "ignore")
    return len(data) - len(data.translate(None, characters.encode()))


def _raw_text(rest_of_tag: str) -> str:
    """A whole element whose content is not markup, up to its end tag."""
    names = "|".join(RAW_TEXT)
    content = rf"[^<]*+(?>(?:<(?!/(?i:(?P=raw)){NAME_END})[^<]*+){_MANY})"
    return rf"(?P<raw>(?i:{names})){NAME_END}{rest_of_tag}{content}"


def _rest_of_tag(most_attributes: int) -> str:
    return rf"(?>(?:{_ATTRIBUTE}){{0,{min(most_attributes, 2**30)}}})[\s/]*+(?:>|\Z)"


@lru_cache(maxsize=4)
def _tag_within_limit(most_attributes: int) -> re.Pattern[str]:
    return re.compile(rf"</?{NAME}{_rest_of_tag(most_attributes)}", FLAGS & ~re.IGNORECASE)


def _may_have_too_many(text: str, most_attributes: int) -> bool:
    """False only if no tag has more attributes. It spares nearly every page the tokenising.

    Such a tag is longer than a window, so a window is passed over up to a `>` that would end any
    tag. In one without, whatever looks like a tag is matched, even in a script.
    """
    window, start, budget = 2 * most_attributes, 0, len(text)
    while len(text) - start > window:
        end = text.rfind(">", start, start + window)
        if end >= 0 and not _may_be_quoted(text, start, end):
            start = end + 1
            continue
        # `find` passes over a script or a picture's data far faster than a pattern does.
        first = text.find("<", start, start + window + 2)
        for opening in _TAG_START.finditer(text, first, start + window + 2) if first >= 0 else ():
            tag = _tag_within_limit(most_attributes).match(text, opening.start())
            if tag is None or (budget := budget - (tag.end() - tag.start())) < 0:
                return True
        start += window
    return False


def _may_be_quoted(text: str, start: int, position: int) -> bool:
    """Inside a quoted value, the last quotation mark of its kind follows an equals sign."""
    for mark in "\"'":
        if (at := text.rfind(mark, start, position)) > 0 and (
            text[max(at - 8, 0) : at].rstrip()[-1:] in ("=", "")
        ):
            return True
    return False


@lru_cache(maxsize=4)
def _markup_within_limit(most_attributes: int) -> re.Pattern[str]:
    """Matches a stretch of markup, and stops short of a tag with too many attributes."""
    rest = _rest_of_tag(most_attributes)
    plain = _PLAIN_TAG.replace("MOST", str(min(most_attributes, 8)))
    token = rf"/[a-z]++>|{plain}|{_raw_text(rest)}|/?{NAME}{rest}|{COMMENT}"
    stretch = rf"(?:(?>[^<]*+(?:<++(?:{token}|(?![a-zA-Z/]))|\Z))){{0,256}}"
    return re.compile(stretch, FLAGS & ~re.IGNORECASE)  # which would slow every character


def _check_each_element(text: str, limits: Limits) -> None:
    allowed, position = _markup_within_limit(limits.element_attributes), 0
    while (match := allowed.match(text, position)) and match.end() > position:
        position = match.end()
    if position < len(text):
        limits.check("element_attributes", limits.element_attributes + 1)


def _check_all_attributes(text: str, limits: Limits) -> None:
    count = 0
    for tag in re.finditer(
        rf"<(?:{_raw_text(ATTRIBUTES)}|{NAME}(?P<rest>{ATTRIBUTES})|{COMMENT})", text, FLAGS
    ):
        count += len(split_attributes(tag["rest"] or ""))
        limits.check("attributes", count)
