"""What the elements around a passage say about it."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from smallprint import Extent, NoticeKind, Page, lazy_pattern
from smallprint_exclusion._reading import main_atom
from smallprint_exclusion.small_print._passages import PagePassage

# The places that a passage can stand in, by tag or role, and by a word of a class or id.
_TAGS = {
    "small": "small",
    "footer": "footer contentinfo",
    "caption": "figcaption",
    "menu": "nav button navigation menu",
    "dialog": "dialog alertdialog",
    "form": "form label",
    "promotion": "marquee",
}
_NAMES = {
    "small": "small xs tiny fine footnote footnotes muted",
    "footer": "footer foot colophon copyright",
    "consent": """cookie cookies consent gdpr onetrust ot cmp cmplz cky cookiebot cybot didomi
        osano usercentrics iubenda cli""",
    "discussion": """comment comments commentlist reply replies review reviews testimonial
        testimonials disqus signature yotpo jdgm bv kommentar kommentare""",
    "teaser": """related teaser teasers excerpt recommended recommend recommendations trending
        popular outbrain taboola recirc card cards carousel""",
    "caption": "caption credit",
    "menu": "menu megamenu submenu nav navbar navigation dropdown",
    "dialog": "modal dialog popup popover lightbox overlay drawer minicart interstitial",
    "sign-up": "newsletter subscribe subscription signup optin register login paywall",
    "promotion": "promo promotion banner announcement ad ads advert advertisement anzeige werbung",
}
_PLACE_OF_TAG = {tag: place for place, tags in _TAGS.items() for tag in tags.split()}
_PLACE_OF_NAME = {name: place for place, names in _NAMES.items() for name in names.split()}
_KIND_NAMES: dict[NoticeKind, str] = {
    "disclosure": "disclosure|affiliate|sponsor",
    "correction": "correction|erratum",
    "licence": "licen[cs]e|banquan",
    "limitation": "disclaim|(?:fine|small)[-_]?print|caveat|limitation|mianze|legal|footnote|terms"
    "|shengming|statement|deprecat|outdated",
}
_ANY_KIND = lazy_pattern("|".join(_KIND_NAMES.values()))
# The other names also label footers, advertisements and forms.
_UNMISTAKABLE = lazy_pattern(
    "disclosure|disclaim|correction|erratum|print|caveat|limitation|mianze"
)
# Letters that follow a digit are a piece of a generated name, as in `col6k2bv`.
_NAME_PART = lazy_pattern(r"(?:[A-Z]|(?<![A-Za-z0-9]))[a-z]+")
_NAMING_ANCESTORS = 4
_LONGEST_NAMES = 300
_SIGN_UP_FIELDS = ("email", "password", "tel")
# A box of more lines around such a field holds other things too.
_LARGEST_SIGN_UP = 6
_MOST_FIELDS = 50  # of such a box, hidden ones included

Places = frozenset[str]


class Name(NamedTuple):
    """A class or id that announces small print."""

    kind: NoticeKind
    unmistakable: bool


@lru_cache(maxsize=4096)
def _read_names(names: str) -> tuple[Places, Name | None]:
    parts = map(str.lower, _NAME_PART.findall(names))
    places = frozenset(filter(None, map(_PLACE_OF_NAME.get, parts)))
    if not (found := " ".join(_ANY_KIND.findall(names.lower()))):
        return places, None
    kind = next(kind for kind, names in _KIND_NAMES.items() if re.search(names, found))
    return places, Name(kind, bool(_UNMISTAKABLE.search(found)))


class Markup:
    """Reads each element's tag, role, class and id once, and only when a passage needs them.

    An element that holds the whole content as well says nothing about any one passage.
    """

    def __init__(self, page: Page, content_start: int, content_end: int) -> None:
        self._page, self._fields = page, page.rows("input")
        self._content = content_start, content_end
        self._places: dict[int, Places] = {0: frozenset()}
        self._names: dict[int, Name | None] = {}

    def places(self, passage: Extent) -> Places:
        """The places that the passage stands in, such as `footer` and `dialog`."""
        return self._inherit(self._holder(passage))

    def name(self, passage: PagePassage) -> Name | None:
        """The closest class or id that announces small print."""
        row = self._holder(passage)
        self._inherit(row)
        for _ in range(_NAMING_ANCESTORS):
            if row not in self._names:
                break
            if name := self._names[row]:
                return name
            row = self._page.nodes.parents[row]
        return None

    def outermost(self, passage: PagePassage, place: str) -> int:
        """The row of the outermost element that puts the passage in one of its places."""
        row, parents = self._holder(passage), self._page.nodes.parents
        while place in self._inherit(parents[row]):
            row = parents[row]
        return row

    def _own(self, row: int) -> Places:
        page = self._page
        names = page.nodes.classes[row]
        if identifier := page.attribute(row, "id"):
            names = f"{identifier} {names}"
        places, self._names[row] = _read_names(names[:_LONGEST_NAMES])
        role = "dialog" if page.attribute(row, "aria-modal") else page.attribute(row, "role")
        if place := _PLACE_OF_TAG.get(role or page.nodes.tags[row]):
            places |= {place}
        return places | {"sign-up"} if self._is_sign_up(row) else places

    def _is_sign_up(self, row: int) -> bool:
        """Whether it is a small box around a field for an address, a password or a number."""
        page, nodes, fields = self._page, self._page.nodes, self._fields
        first, stop = bisect_left(fields, row), nodes.stops[row]
        if first == len(fields) or fields[first] >= stop:
            return False
        lines = page.line_index(nodes.ends[row]) - page.line_index(nodes.starts[row])
        footers = page.rows("footer")
        if lines > _LARGEST_SIGN_UP or bisect_left(footers, row) < bisect_left(footers, stop):
            return False
        inside = (one for one in fields[first : first + _MOST_FIELDS] if one < stop)
        return any(page.attribute(one, "type") in _SIGN_UP_FIELDS for one in inside)

    def _holder(self, passage: Extent) -> int:
        """The innermost element around the passage's longest piece of text."""
        return self._page.atoms.owners[main_atom(self._page, passage.start, passage.end)]

    def _inherit(self, row: int) -> Places:
        nodes, known, (start, end) = self._page.nodes, self._places, self._content
        unread = []
        while row not in known:
            if nodes.starts[row] <= start and end <= nodes.ends[row]:
                known[row] = frozenset()
                break
            unread.append(row)
            row = nodes.parents[row]
        places = known[row]
        for row in reversed(unread):
            places = known[row] = places | self._own(row)
        return places
