"""Gathers the candidates about each field and chooses the best."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from smallprint.accounting import ReviewItem, Scope
from smallprint.base import lazy_pattern
from smallprint.metadata._authors import read_authors
from smallprint.metadata._candidates import Candidate, first
from smallprint.metadata._conflicts import find_conflicts
from smallprint.metadata._dates import read_days
from smallprint.metadata._declared import Declared
from smallprint.metadata._model import Metadata, Source
from smallprint.metadata._nearby_lines import NearbyLines
from smallprint.metadata._rights import read_licences
from smallprint.metadata._site import SiteNames
from smallprint.metadata._title import read_titles
from smallprint.page import Page

_LANGUAGE = lazy_pattern(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?(?![a-z0-9])")


def read_title(page: Page, scope: Scope | None) -> str | None:
    """`Metadata.title`, without the cost of the other fields."""
    declared = Declared(page)
    titles = read_titles(page, scope, declared, _identify(page, declared).site)
    return titles.candidates[0].value if titles.candidates else None


def read_metadata(page: Page, scope: Scope | None) -> tuple[Metadata, list[ReviewItem]]:
    """The page's metadata, and a review item for each field on which its sources disagree."""
    declared = Declared(page)
    languages = first(_languages(page, declared))
    addresses, url, sites, site = _identify(page, declared)
    titles = read_titles(page, scope, declared, site)
    is_shop = not declared.json_ld.has_work and bool(first(declared.json_ld.names("Product")))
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
        "licence": first(read_licences(page, declared)),
    }
    chosen = {field: candidates[0] for field, candidates in fields.items() if candidates}
    sources = tuple(
        Source(field, candidate.origin, page.locator(candidate.row) if candidate.row else None)
        for field, candidate in chosen.items()
    )
    metadata = Metadata(
        sources=sources, **{field: candidate.value for field, candidate in chosen.items()}
    )
    return metadata, list(find_conflicts(page, fields, site))


class _Identity(NamedTuple):
    addresses: list[Candidate]
    url: str | None
    sites: list[Candidate]
    site: SiteNames


def _identify(page: Page, declared: Declared) -> _Identity:
    addresses = [
        found for found in declared.addresses("canonical") if page.nodes.tags[found.row] == "link"
    ] or first(declared.meta_addresses("og:url"))
    url = page.url or (addresses[0].value if addresses else None)
    sites = [candidate for candidate in _sites(declared) if "://" not in candidate.value]
    return _Identity(addresses, url, sites, SiteNames([name.value for name in sites], url))


def _sites(declared: Declared) -> Iterator[Candidate]:
    yield from declared.meta("og:site_name")
    yield from declared.json_ld.names("WebSite")
    yield from declared.json_ld.candidates("publisher")
    yield from declared.meta("application-name", "sitename")


def _languages(page: Page, declared: Declared) -> Iterator[Candidate]:
    written = (
        Candidate(page.attribute(row, name) or "", "html", row)
        for row in page.rows("html")[:1]
        for name in ("lang", "xml:lang")
    )
    others = declared.meta("content-language", "og:locale", "dc.language", "language")
    for candidate in chain(written, others, declared.json_ld.candidates("inLanguage")):
        if tag := _LANGUAGE.match(candidate.value.strip().lower()):
            parts = tag[1], (tag[2] or "").title(), (tag[3] or "").upper()
            yield candidate._replace(value="-".join(filter(None, parts)))
