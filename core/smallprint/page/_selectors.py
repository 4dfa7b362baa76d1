"""Selectors. The names in one rule out nearly every element, and cssselect2 tests the rest.

cssselect2 takes some 200 µs to compile a selector, so it is not asked about one that has nothing
but names and ancestors, such as `.prices > li.old`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from smallprint.base import lazy_pattern
from smallprint.page._elements import ANY, ATTRIBUTE, ID, TAG
from smallprint.page._syntax import ESCAPE, closing_bracket, split, unescape
from smallprint.page._views import AT_REST, EVERY_VIEW, OPENED

Specificity = tuple[int, int, int]

# cssselect2 writes a selector as one Python expression, which cannot be very long.
_LONGEST_SELECTOR = 2000
_ONE_NAME = lazy_pattern(r"[.#]?(?:[\w-]|\\\W)+")
_VALUE = lazy_pattern(r"""\s*[~|^$*]?=\s*["']?([^"'\\\s\]]*)""")
# These style a part of an element, or the host of a shadow root, and never the element itself.
_NO_ELEMENT = frozenset({"", "before", "after", "first-line", "first-letter", "host"})
# No element is in these states while the page is at rest.
_USED = frozenset("hover active focus focus-within focus-visible target visited".split())
_KNOWN_STATE = lazy_pattern(
    """(?:-webkit|nth|first|last|only|focus|user|read|host|any|in|out|placeholder|popover|target
    |has|active|picture)(?:-.*)?|after|autofill|before|checked|default|defined|dir|disabled|empty
    |enabled|fullscreen|hover|indeterminate|invalid|is|lang|link|modal|not|open|optional|required
    |root|scope|state|valid|visited|where|""",
    re.VERBOSE,
)
# What a reader can bring about. Nobody can point at the hidden element itself, so such a state
# counts only before a combinator.
_STATE = lazy_pattern(
    r":(?<!\\:)(?:(?:hover|active|focus(?:-within|-visible)?)(?![\w-])(?=[^\s>+~]*[\s>+~])"
    r"|(?:target|checked|open)(?![\w-]))"
    r"""|\[(?:open|aria-(?:expanded|selected)=["']?(?:true|(false))["']?)\]"""
)
# These match every element and none, with the specificity of the state that they replace.
_ALWAYS = ":is(*,:root)"
_NEVER = ":visited"


class Selector:
    def __init__(self, text: str, views: int, page_names: set[str] | None) -> None:
        """Most of a sheet is for other pages, so reading stops at a name that this page lacks."""
        self.text, self.views, self._page_names = text, views, page_names
        self.names: list[str] = []
        """The names that its subject must have."""
        self.ancestors: list[tuple[list[str], bool]] = []
        """From the outermost, the names of each ancestor, and whether a `>` follows it."""
        self.is_plain = True
        """Whether those names alone decide if it matches."""
        self.is_valid = bool(text)
        self.may_match = True
        """False if it styles only a part of an element, or the page lacks one of its names."""
        self.is_dormant = False
        """Whether it needs a state that no element has at rest."""
        self._ids = self._classes = self._tags = 0
        self._read(text)

    def specificity(self) -> Specificity:
        """Right only if it is plain."""
        return self._ids, self._classes, self._tags

    def key(self) -> str:
        """The one of its subject's names that the fewest elements are likely to have."""
        key = ANY
        for name in self.names:
            if key is ANY or not name.startswith((TAG, ATTRIBUTE)):
                key = name
        return key

    def _read(self, text: str) -> None:
        at, size, combinator = 0, len(text), " "
        is_between = False
        while at < size and (self.may_match or self._page_names is None):
            sign = text[at]
            if sign in " \t\r\n\f":
                is_between, at = True, at + 1
            elif sign in ">+~":
                self.is_plain &= at > 0 and combinator == " " and sign == ">"
                combinator, is_between, at = sign, True, at + 1
            else:
                if is_between:
                    if combinator in " >":
                        self.ancestors.append((self.names, combinator == ">"))
                    self.names, combinator, is_between = [], " ", False
                at = self._read_part(text, at)
        self.is_valid &= not is_between

    def _read_part(self, text: str, at: int) -> int:
        """Read the name or the pseudo-class that begins here, and give its end."""
        sign = text[at]
        start = at + 1 if sign in ".#[:*" else at
        end = _name_end(text, start)
        name = text[start:end]
        if sign != "*" and sign != ":" and (not name or text[start] in "0123456789"):
            self.is_plain, self.is_valid = False, self.is_valid and sign in "[|&"
            return closing_bracket(text, at) + 1 if sign == "[" else max(end, at + 1)
        if "\\" in name:
            name = unescape(name)
        if sign == ".":
            self._need(name)
            self._classes += 1
        elif sign == "#":
            self._need(ID + name)
            self._ids += 1
        elif sign == "[":
            return self._read_attribute(text, at, name.lower(), end)
        elif sign == ":" and text.startswith(_ALWAYS, at):
            self._classes += 1
            return at + len(_ALWAYS)
        elif sign == ":":
            return self._read_pseudo_class(text, name.lower(), end)
        elif sign != "*":
            self._need(TAG + name.lower())
            self._tags += 1
        return end

    def _need(self, name: str) -> None:
        self.names.append(name)
        self.may_match &= self._page_names is None or name in self._page_names

    def _read_attribute(self, text: str, at: int, name: str, end: int) -> int:
        """Whatever the test of a value, the attribute must at least contain its first word."""
        value = _VALUE.match(text, end)
        self.names.append(f"{ATTRIBUTE}{name}={value[1].lower() if value else ''}")
        self._classes += 1
        self.is_plain &= text.startswith("]", end)
        return closing_bracket(text, at) + 1

    def _read_pseudo_class(self, text: str, name: str, end: int) -> int:
        is_other_browsers = name.startswith(("-moz-", "-ms-"))
        if is_other_browsers or (self.may_match and not _KNOWN_STATE.fullmatch(name)):
            self.is_valid = False
        self.is_plain = False
        self.may_match &= name not in _NO_ELEMENT
        self.is_dormant |= name in _USED
        if name == "root":
            self.names.append(TAG + "html")
        if not text.startswith("(", end):
            return end
        close = closing_bracket(text, end)
        # WordPress and Tailwind wrap most names, as in `:where(.price)`.
        if name in ("is", "where") and _ONE_NAME.fullmatch(text, end + 1, close):
            self._read_part(text, end + 1)
        return close + 1


def _name_end(text: str, at: int) -> int:
    size = len(text)
    while at < size:
        sign = text[at]
        if sign == "\\" and (escape := ESCAPE.match(text, at)):
            at = escape.end()
        elif sign.isalnum() or sign in "-_" or sign > "\x7f":
            at += 1
        else:
            break
    return at


def read_selectors(selectors: str, page_names: set[str]) -> list[Selector]:
    """Those of a rule's selectors that may match on a page.

    A selector with a state is given twice: at rest, and opened.
    """
    found = []
    for text in split(selectors, ","):
        if _opens_with_absent_class(stripped := text.strip(), page_names):
            continue
        selector = Selector(stripped, EVERY_VIEW, page_names)
        if selector.may_match and selector.is_valid and len(text) <= _LONGEST_SELECTOR:
            if not selector.is_dormant:
                found.append(selector)
            if not selector.is_plain and (opened := _STATE.sub(_opened, text)) != text:
                selector.views = AT_REST
                found.append(Selector(opened.strip(), OPENED, page_names))
    return found


def owners_of(selectors: str, part: str) -> str:
    """The selectors of the elements whose part, such as `::before`, a rule styles."""
    ending, owners = part[1:], []  # One colon is enough.
    for text in split(selectors, ","):
        if (text := text.strip()).endswith(ending):
            owner = text.removesuffix(ending).removesuffix(":")
            owners.append(owner if owner[-1:] not in " >+~" else f"{owner}*")
    return ",".join(owners)


def _opens_with_absent_class(text: str, page_names: set[str]) -> bool:
    """This rules out most selectors before any object is made for them."""
    if not text or text[0] != ".":
        return False
    name = text[1 : _name_end(text, 1)]
    return name not in page_names and "\\" not in name


@lru_cache(maxsize=1024)
def are_valid(selectors: str) -> bool:
    """A browser drops a whole rule for one selector that it cannot read."""
    return all(Selector(text.strip(), EVERY_VIEW, None).is_valid for text in split(selectors, ","))


def _opened(state: re.Match[str]) -> str:
    return _NEVER if state[1] else _ALWAYS


@lru_cache(maxsize=4096)
def compile_selector(text: str) -> tuple[Callable[[Any], bool], Specificity] | None:
    """A test of an `Element`, and its specificity. `None` if it matches nothing."""
    import cssselect2

    try:
        (compiled,) = cssselect2.compile_selector_list(text)
    except Exception:  # besides its own errors, it lets those of Python's compiler through
        return None
    return None if compiled.never_matches else (compiled.test, compiled.specificity)
