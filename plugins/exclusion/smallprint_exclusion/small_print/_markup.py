"""What the elements around a passage say about it."""

from __future__ import annotations

import re
from enum import IntFlag
from functools import lru_cache
from typing import NamedTuple

from smallprint import NoticeKind, Page, lazy_pattern
from smallprint_exclusion.small_print._passages import PagePassage


class Setting(IntFlag):
    NONE = 0
    SMALL = 1
    FOOTER = 2
    CONSENT = 4
    """A cookie banner or a form that signs the reader up."""
    DISCUSSION = 8
    TEASER = 16
    MENU = 32
    CODE = 64
    CAPTION = 128


_TAGS = {
    "small": Setting.SMALL,
    "footer": Setting.FOOTER,
    "figcaption": Setting.CAPTION,
    "nav": Setting.MENU,
    "select": Setting.CODE,
    "button": Setting.MENU,
    "pre": Setting.CODE,
    "textarea": Setting.CODE,
}
_NAMES = {
    Setting.SMALL: "small xs tiny fine footnote footnotes muted",
    Setting.FOOTER: "footer foot colophon copyright",
    Setting.CONSENT: """cookie cookies consent gdpr onetrust ot cmp cmplz cky cookiebot cybot didomi
        osano usercentrics iubenda cli""",
    Setting.DISCUSSION: """comment comments commentlist reply replies review reviews testimonial
        testimonials disqus signature yotpo jdgm bv""",
    Setting.TEASER: """related teaser teasers excerpt recommended recommend recommendations trending
        popular outbrain taboola recirc card cards""",
    Setting.CAPTION: "caption",
    Setting.MENU: "menu megamenu submenu nav navbar navigation dropdown",
}
_FLAG_OF_TAG = {tag: int(flag) for tag, flag in _TAGS.items()}
_FLAG_OF_NAME = {name: int(flag) for flag, names in _NAMES.items() for name in names.split()}
_KIND_NAMES: dict[NoticeKind, str] = {
    "disclosure": "disclosure|affiliate|sponsor",
    "correction": "correction|erratum",
    "licence": "licen[cs]e|banquan",
    "limitation": "disclaim|(?:fine|small)[-_]?print|caveat|limitation|mianze|legal|footnote|terms"
    "|shengming|statement|deprecat|outdated|paywall",
}
_ANY_KIND = lazy_pattern("|".join(_KIND_NAMES.values()))
# The other names also label footers, advertisements and forms.
_UNMISTAKABLE = lazy_pattern(
    "disclosure|disclaim|correction|erratum|print|caveat|limitation|mianze"
)
_NAME_PART = lazy_pattern(r"[A-Z]?[a-z]+")
_NAMING_ANCESTORS = 4
_LONGEST_NAMES = 300


class Name(NamedTuple):
    """A class or id that announces small print."""

    kind: NoticeKind
    unmistakable: bool


@lru_cache(maxsize=4096)
def _read_names(names: str) -> tuple[int, Name | None]:
    flags = 0
    for part in _NAME_PART.findall(names):
        flags |= _FLAG_OF_NAME.get(part.lower(), 0)
    if not (found := " ".join(_ANY_KIND.findall(names.lower()))):
        return flags, None
    kind = next(kind for kind, names in _KIND_NAMES.items() if re.search(names, found))
    return flags, Name(kind, bool(_UNMISTAKABLE.search(found)))


class Markup:
    """Reads each element's tag, class and id once, and only when a passage needs them.

    An element that holds the whole content as well says nothing about any one passage.
    """

    def __init__(self, page: Page, content_start: int, content_end: int) -> None:
        self._page = page
        self._content = content_start, content_end
        self._settings = {0: 0}
        self._names: dict[int, Name | None] = {}

    def read(self, passage: PagePassage) -> tuple[int, Name | None]:
        """The `Setting` flags of the elements that hold the passage, and the closest name."""
        row, parents = self._holder(passage), self._page.nodes.parents
        flags = self._inherit(row)
        for _ in range(_NAMING_ANCESTORS):
            if row not in self._names:
                break
            if name := self._names[row]:
                return flags, name
            row = parents[row]
        return flags, None

    def _own(self, row: int) -> tuple[int, Name | None]:
        page = self._page
        names = page.nodes.classes[row]
        if identifier := page.attribute(row, "id"):
            names = f"{identifier} {names}"
        return _read_names(names[:_LONGEST_NAMES])

    def _holder(self, passage: PagePassage) -> int:
        """The innermost element around the passage's longest piece of text."""
        atoms = self._page.atoms
        if passage.end - passage.start == 1:
            return atoms.owners[passage.start]
        longest = max(
            range(passage.start, passage.end), key=lambda atom: len(atoms.prose[atom].strip())
        )
        return atoms.owners[longest]

    def _inherit(self, row: int) -> int:
        nodes, settings, (start, end) = self._page.nodes, self._settings, self._content
        unread = []
        while row not in settings:
            if nodes.starts[row] <= start and end <= nodes.ends[row]:
                settings[row] = 0
                break
            unread.append(row)
            row = nodes.parents[row]
        flags = settings[row]
        for row in reversed(unread):
            own, self._names[row] = self._own(row)
            flags = settings[row] = flags | own | _FLAG_OF_TAG.get(nodes.tags[row], 0)
        return flags
