"""Gathers the claims about each field and chooses the best."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from smallprint.accounting import ReviewItem, Scope
from smallprint.metadata._authors import read_authors
from smallprint.metadata._claims import Claim, first
from smallprint.metadata._conflicts import find_conflicts
from smallprint.metadata._dates import read_days
from smallprint.metadata._declared import Declared
from smallprint.metadata._model import Metadata, Source
from smallprint.metadata._rights import read_licences
from smallprint.metadata._site import SiteNames
from smallprint.metadata._title import read_titles
from smallprint.metadata._vicinity import Vicinity
from smallprint.page import Page

_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?(?![a-z0-9])")


def read_metadata(page: Page, scope: Scope | None) -> tuple[Metadata, list[ReviewItem]]:
    """The page's metadata, and a review item for each field on which its sources disagree."""
    declared = Declared(page)
    languages = first(_languages(page, declared))
    addresses = list(declared.addresses("canonical", page.rows("link"))) or first(
        declared.meta_addresses("og:url")
    )
    url = page.url or (addresses[0].value if addresses else None)
    sites = [claim for claim in _sites(declared) if "://" not in claim.value]
    site = SiteNames([claim.value for claim in sites], url)
    titles = read_titles(page, scope, declared, site)
    is_shop = not declared.json_ld.has_work and bool(first(declared.json_ld.names("Product")))
    near = Vicinity(page, scope, titles.headline, is_shop=is_shop)
    days = read_days(declared, near, languages[0].value if languages else None, url)
    fields = {
        "title": titles.claims,
        "author": read_authors(declared, near, site),
        "date": days.published,
        "modified": days.modified,
        "site": sites or titles.sites,
        "language": languages,
        "canonical_url": addresses,
        "licence": first(read_licences(page, declared)),
    }
    chosen = {field: claims[0] for field, claims in fields.items() if claims}
    sources = tuple(
        Source(field, claim.origin, page.locator(claim.row) if claim.row else None)
        for field, claim in chosen.items()
    )
    metadata = Metadata(sources=sources, **{field: claim.value for field, claim in chosen.items()})
    return metadata, list(find_conflicts(page, fields, site))


def _sites(declared: Declared) -> Iterator[Claim]:
    yield from declared.meta("og:site_name")
    yield from declared.json_ld.names("WebSite")
    yield from declared.json_ld.claims("publisher")
    yield from declared.meta("application-name", "sitename")


def _languages(page: Page, declared: Declared) -> Iterator[Claim]:
    written = (
        Claim(page.attribute(row, name) or "", "html", row)
        for row in page.rows("html")[:1]
        for name in ("lang", "xml:lang")
    )
    others = declared.meta("content-language", "og:locale", "dc.language", "language")
    for claim in chain(written, others, declared.json_ld.claims("inLanguage")):
        if tag := _LANGUAGE.match(claim.value.strip().lower()):
            parts = tag[1], (tag[2] or "").title(), (tag[3] or "").upper()
            yield claim._replace(value="-".join(filter(None, parts)))
