"""Tells sources that contradict each other from those that merely differ in form."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from smallprint.accounting import ReviewItem
from smallprint.metadata._calendar import days_apart
from smallprint.metadata._candidates import Candidate, coverage, words
from smallprint.metadata._site import SiteNames
from smallprint.page import Page

_RELATED_TITLES = 0.25
_SHORTEST_NAME_PART = 4


def find_conflicts(
    page: Page, fields: Mapping[str, list[Candidate]], site: SiteNames
) -> Iterator[ReviewItem]:
    """At most one item for each field, located at the candidate that was not chosen."""

    def titles_conflict(chosen: Candidate, other: Candidate) -> bool:
        # The `title` element is written for search engines, and often says something else.
        if other.origin == "title" or site.is_name(other.value):
            return False
        return coverage(words(chosen.value), words(other.value)) < _RELATED_TITLES

    def authors_conflict(chosen: Candidate, other: Candidate) -> bool:
        return not site.is_owner(other.value) and not _share_a_name(chosen.value, other.value)

    def dates_conflict(chosen: Candidate, other: Candidate) -> bool:
        # A day's gap is a time zone, and a byline often shows the day of the last change.
        shown = other.origin in ("byline", "time")
        explained = [chosen, *(fields["modified"] if shown else ())]
        return all(days_apart(candidate.value, other.value) > 1 for candidate in explained)

    tests: dict[str, Callable[[Candidate, Candidate], bool]] = {
        "title": titles_conflict,
        "author": authors_conflict,
        "date": dates_conflict,
        "canonical_url": lambda chosen, other: _place(chosen.value) != _place(other.value),
    }
    for field, conflicts in tests.items():
        candidates = fields[field]
        if other := next(
            (candidate for candidate in candidates[1:] if conflicts(candidates[0], candidate)), None
        ):
            message = (
                f"Sources disagree on the {field.replace('_url', ' address')}: "
                f"“{candidates[0].value}” ({candidates[0].origin}) was chosen over "
                f"“{other.value}” ({other.origin})."
            )
            yield ReviewItem("metadata-conflict", message, page.locator(other.row))


def _share_a_name(first: str, second: str) -> bool:
    """Also true of a name and an account, such as `Jane Doe` and `janedoe`."""
    ours, theirs = words(first), words(second)
    if first.isascii() and ours & theirs:
        return True
    within = any(
        len(word) >= _SHORTEST_NAME_PART and word in text.casefold()
        for parts, text in ((ours, second), (theirs, first))
        for word in parts
    )
    return within or coverage(ours, theirs) > 0.5


def _place(url: str) -> str:
    return (
        url.partition("://")[2].removeprefix("www.").partition("#")[0].partition("?")[0].rstrip("/")
    )
