"""The named signs for and against a passage, which the model weighs.

Training and extraction both read them here. Stored weights refer to the names, so never change
what a name means.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from smallprint import NoticeKind, Page, lazy_pattern
from smallprint.text import MARK_SIGNS, RAISED_DIGITS
from smallprint_exclusion._phrases import CERTAIN, NOISE, SURE, PhraseBook, PhraseMatch
from smallprint_exclusion._words import word_count
from smallprint_exclusion.small_print._labels import LONGEST_LABEL, label_kind
from smallprint_exclusion.small_print._markup import Markup
from smallprint_exclusion.small_print._passages import STOPS, PagePassage, PagePassages

_WORDING = PhraseBook(Path(__file__).with_name("wording"))
LONGEST_READ = 1200
"""The characters of a passage in which phrases are sought."""
FLOOR = -3.0
"""Wording with lower log odds is not looked at further, unless it has a mark or a label."""

# However sure the wording is, a link or a consent dialog can outweigh it.
_CEILING = 5.0
_FEWEST_WORDS = 3

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "th"})
_CUT_SHORT = ("…", "...", "…]", "...]", ":", "：", " by")
_ONLY_A_QUESTION = lazy_pattern(r"(?:[^.!。！]|(?<=[A-Z])\.)*[?？]")
_PADDING = lazy_pattern(r"[\u034f\u200b-\u200d][\s\xad\u034f\u200b-\u200d\ufeff]{8}")
_COPYRIGHT = lazy_pattern(r"©|\(c\) ?\d|copyright \d")
_SYMBOLS = MARK_SIGNS.replace("♦", "") + "∆Δ±^"  # A line that opens with ♦ is mostly a list's item.
_MARK = lazy_pattern(rf"[(（]?(?:[{_SYMBOLS}]{{1,4}}(?![{_SYMBOLS}])|[{RAISED_DIGITS}])")

Signs = dict[str, float]


def phrases_in(text: str) -> list[PhraseMatch]:
    return _WORDING.find(text[:LONGEST_READ])


def wording_signs(text: str, best: float, whole: float, matches: Sequence[PhraseMatch]) -> Signs:
    """The signs in a text, given its phrases and the log odds of its best sentence and of all."""
    support = sum(match.weight for match in matches if match.kind != NOISE)
    is_short = word_count(text) < _FEWEST_WORDS + (not text.endswith(STOPS))
    return {
        "best sentence": min(max(best, FLOOR), _CEILING),
        "whole text": min(max(whole, FLOOR), _CEILING),
        "phrases": min(support, CERTAIN),
        "noise": sum(match.weight for match in matches if match.kind == NOISE),
        "fragment": is_short and support < SURE,
        "copyright": _COPYRIGHT.search(text[:LONGEST_READ].lower()) is not None,
    }


def is_unfinished(text: str) -> bool:
    """Whether it cannot stand alone: it breaks off, leads up to something, or only asks.

    An e-mail's preview is padded with invisible characters, which the model cannot judge.
    """
    is_label = len(text) <= LONGEST_LABEL and label_kind(text) is not None
    if is_label or text.endswith(_CUT_SHORT):
        return True
    if text.endswith(("?", "？")) and _ONLY_A_QUESTION.fullmatch(text):
        return True
    return not text.isascii() and _PADDING.search(text) is not None


def has_mark(page: Page, passage: PagePassage) -> bool:
    """Whether it opens with a symbol or a raised number."""
    if not passage.text[0].isdecimal():
        return _MARK.match(passage.text) is not None
    atoms, nodes = page.atoms, page.nodes
    first = next(a for a in range(passage.start, passage.end) if atoms.prose[a].strip())
    owner = atoms.owners[first]
    return "sup" in (nodes.tags[owner], nodes.tags[nodes.parents[owner]])


class Surroundings:
    """The signs in a passage's markup, shape and place on the page."""

    def __init__(self, page: Page, passages: PagePassages) -> None:
        self._page, self._passages = page, passages
        content = passages.content
        self.markup = Markup(page, *((content[0].start, content[-1].end) if content else (0, 0)))

    def in_markup(self, passage: PagePassage) -> Signs:
        name = self.markup.name(passage)
        signs = dict.fromkeys(self.markup.places(passage), 1.0)
        return signs | {
            "named": name is not None,
            "named unmistakably": name is not None and name.unmistakable,
            "marked": has_mark(self._page, passage),
            "hidden": self._page.hidden_atoms[passage.start],
            "heading": self._page.nodes.tags[passage.block] in _HEADINGS,
        }

    def outside(self, passage: PagePassage) -> Signs:
        """All the signs of a passage outside the content, but for those in its wording."""
        return self.in_markup(passage) | {
            "labelled": passage in self.labels,
            "linked": passage.linked,
            "near the content": self._passages.near_content(passage),
        }

    @cached_property
    def labels(self) -> dict[PagePassage, NoticeKind]:
        """The kind of each outside passage that follows a label, such as "Disclaimer"."""
        return {
            passage: kind
            for label, passage in pairwise(self._passages.outside)
            if len(label.text) <= LONGEST_LABEL
            and not label.linked
            and passage.line - label.line <= 1
            and (kind := label_kind(label.text))
        }
