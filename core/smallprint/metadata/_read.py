"""Gathers the candidates about each field and chooses the best."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from smallprint.accounting import ReviewItem, Scope
from smallprint.base import lazy_pattern
from smallprint.metadata._calendar import days_apart
from smallprint.metadata._candidates import Candidate, clean, coverage, first, words
from smallprint.metadata._declared import Declared, declares_work
from smallprint.metadata._model import Metadata, Source
from smallprint.metadata._site import SiteNames
from smallprint.metadata._title import read_titles
from smallprint.page import Page

_LANGUAGE = lazy_pattern(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?(?![a-z0-9])")
_NOT_THE_PLACE = lazy_pattern(r"^\w+://(?:www\.)?|/*(?:[#?].*)?$")
_CREATIVE_COMMONS = lazy_pattern(
    r"CC[ -](?:\d\.\d )?BY(?:[ -](?:NC|SA|ND)){0,2}(?:[ -]\d\.\d)?|CC0(?: 1\.0)?"
    r"|Creative Commons Attribution"
    r"(?:[ -]{1,2}(?:Non-? ?Commercial|Share-? ?Alike|No ?Deriv\w{0,6})){0,2}(?: \d\.\d)?",
    re.IGNORECASE,
)
_GRANT = lazy_pattern(
    r"(?:licen[sc]ed|available|released|published) under|^licen[sc]e|遵循|采用|採用", re.I
)
_PICTURE = lazy_pattern(r"photo|image|picture|图|圖", re.IGNORECASE)
_LONGEST_STATEMENT = 400  # characters
_CLOSING_LINKS = 60  # among which a page's own licence is sought
_RELATED_TITLES = 0.25  # the share of words below which two titles conflict
_SHORTEST_NAME_PART = 4  # letters, which are not in an account's name by chance


def read_title(page: Page, scope: Scope | None) -> str | None:
    """`Metadata.title`, without the cost of the other fields."""
    declared = Declared(page)
    url = page.url or next((address.value for address in _addresses(declared)), None)
    titles = read_titles(page, scope, declared, SiteNames(_sites(declared), url))
    return titles.candidates[0].value if titles.candidates else None


def read_metadata(page: Page, scope: Scope | None) -> tuple[Metadata, list[ReviewItem]]:
    """The page's metadata, and a review item for each field on which its sources disagree."""
    # Markdown needs only the title.
    from smallprint.metadata._authors import read_authors
    from smallprint.metadata._dates import read_days
    from smallprint.metadata._nearby_lines import NearbyLines

    declared = Declared(page)
    languages, addresses, sites = (
        first(_languages(declared)),
        _addresses(declared),
        _sites(declared),
    )
    url = page.url or (addresses[0].value if addresses else None)
    titles = read_titles(page, scope, declared, site := SiteNames(sites, url))
    is_shop = not declares_work(page) and any(declared.names("Product"))
    near = NearbyLines(page, scope, titles.headline, is_shop=is_shop)
    days = read_days(declared, near, languages[0].value if languages else None, url)
    fields = {
        "title": titles.candidates,
        "author": read_authors(declared, near, site),
        "date": days.published,
        "modified": days.modified,
        "site": sites or titles.sites,
        "language": languages,
        "canonical_url": addresses,
        "licence": first(_licences(declared)),
    }
    chosen = {field: candidates[0] for field, candidates in fields.items() if candidates}
    sources = tuple(
        Source(field, candidate.origin, page.locator(candidate.row) if candidate.row else None)
        for field, candidate in chosen.items()
    )
    values = {field: candidate.value for field, candidate in chosen.items()}
    review = []
    for field, best in chosen.items():
        others = (x for x in fields[field][1:] if _conflict(field, best, x, site, days.modified))
        for other in first(others):
            message = (
                f"Sources disagree on the {field.replace('_url', ' address')}: "
                f"“{best.value}” ({best.origin}) was chosen over “{other.value}” ({other.origin})."
            )
            review.append(ReviewItem("metadata-conflict", message, page.locator(other.row)))
    return Metadata(sources=sources, **values), review


def _conflict(
    field: str, best: Candidate, other: Candidate, site: SiteNames, changes: list[Candidate]
) -> bool:
    """Whether two sources contradict each other, and do not merely differ in form."""
    ours, theirs = best.value, other.value
    if field == "title":
        # The `title` element is written for search engines, and often says something else.
        is_title = other.origin != "title" and not site.is_name(theirs)
        return is_title and coverage(words(ours), words(theirs)) < _RELATED_TITLES
    if field == "author":
        return not site.is_owner(theirs) and not _share_a_name(ours, theirs)
    if field == "date":
        # A day's gap is a time zone, and a byline often shows the day of the last change.
        explained = [best, *(changes if other.origin in ("byline", "time") else ())]
        return all(days_apart(day.value, theirs) > 1 for day in explained)
    is_address = field == "canonical_url"
    return is_address and _NOT_THE_PLACE.sub("", ours) != _NOT_THE_PLACE.sub("", theirs)


def _share_a_name(one: str, other: str) -> bool:
    """Also true of a name and an account, such as `Jane Doe` and `janedoe`."""
    ours, theirs = words(one), words(other)
    if one.isascii() and ours & theirs:
        return True
    within = any(
        len(word) >= _SHORTEST_NAME_PART and word in text.casefold()
        for parts, text in ((ours, other), (theirs, one))
        for word in parts
    )
    return within or coverage(ours, theirs) > 0.5


def _addresses(declared: Declared) -> list[Candidate]:
    shared = declared.addresses(declared.page.meta_rows.get("og:url", ()), "content", "meta")
    return list(declared.links("canonical", declared.page.rows("link"))) or first(shared)


def _sites(declared: Declared) -> list[Candidate]:
    names = chain(
        declared.meta("og:site_name"),
        declared.names("WebSite"),
        declared.json_ld("publisher"),
        declared.meta("application-name", "sitename"),
    )
    return [name for name in names if "://" not in name.value]


def _languages(declared: Declared) -> Iterator[Candidate]:
    page = declared.page
    written = (
        Candidate(page.attribute(row, name) or "", "html", row)
        for row in page.rows("html")[:1]
        for name in ("lang", "xml:lang")
    )
    others = declared.meta("content-language", "og:locale", "dc.language", "language")
    for candidate in chain(written, others, declared.json_ld("inLanguage")):
        if tag := _LANGUAGE.match(candidate.value.strip().lower()):
            parts = tag[1], (tag[2] or "").title(), (tag[3] or "").upper()
            yield candidate._replace(value="-".join(filter(None, parts)))


def _licences(declared: Declared) -> Iterator[Candidate]:
    """The candidates, best first. A page's own licence closes it; a picture's stands further up."""
    page = declared.page
    yield from declared.json_ld("license")
    yield from declared.links("license", page.rows("link") + page.rows("a")[-_CLOSING_LINKS:])
    yield from declared.meta("dcterms.license", "dc.rights.license", "license")
    naming = [line for line in page.lines if "CC" in line.text or "Commons" in line.text]
    for _, _, block, text in reversed(naming):
        name = _CREATIVE_COMMONS.search(text) if len(text) <= _LONGEST_STATEMENT else None
        if name and _GRANT.search(text) and not _PICTURE.search(text, 0, name.start()):
            yield Candidate(clean(name[0]), "text", block)
