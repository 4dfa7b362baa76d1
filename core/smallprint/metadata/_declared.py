"""What a page declares for machines: JSON-LD, meta tags and link relations."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from smallprint.base import clean_address, web_address
from smallprint.metadata._candidates import Candidate, clean
from smallprint.metadata._json_ld import JsonLd
from smallprint.page import Page

_MOST_REPEATS, _CLOSING_LINKS = 20, 60
_LONGEST_ADDRESS = 2000


class Declared:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.json_ld = JsonLd(page)
        self._meta = page.meta_rows

    def meta(self, *names: str) -> Iterator[Candidate]:
        """The values of the meta tags with these names, in the order of the names."""
        for name in filter(self._meta.__contains__, names):
            origin = "microdata" if name.startswith("itemprop:") else "meta"
            for row in self._meta[name][:_MOST_REPEATS]:
                # Templates often escape a value twice.
                content = clean(self._page.attribute(row, "content") or "")
                if value := clean(html.unescape(content)) if ";" in content else content:
                    yield Candidate(value, origin, row)

    def meta_list(self, *names: str) -> Iterator[Candidate]:
        """Like `meta`, but the tags of one name make one value, as a paper's authors do."""
        for name in filter(self._meta.__contains__, names):
            if candidates := list(self.meta(name)):
                values = dict.fromkeys(
                    candidate.value for candidate in candidates if "://" not in candidate.value
                )
                yield candidates[0]._replace(value=clean("; ".join(values)))

    def addresses(self, relation: str) -> Iterator[Candidate]:
        """The web address of each `link`, or `a` near the page's end, that has this relation."""
        rows = (row for row, rel in self._relations if relation in rel and relation in rel.split())
        return self._resolve(islice(rows, _MOST_REPEATS), "href", "link")

    @cached_property
    def _relations(self) -> list[tuple[int, str]]:
        """A page's own licence closes it, while a picture's stands further up."""
        page, attribute = self._page, self._page.attribute
        rows = page.rows("link") + page.rows("a")[-_CLOSING_LINKS:]
        return [(row, rel.lower()) for row in rows if (rel := attribute(row, "rel"))]

    def meta_addresses(self, name: str) -> Iterator[Candidate]:
        return self._resolve(self._meta.get(name, ())[:_MOST_REPEATS], "content", "meta")

    def _resolve(self, rows: Iterable[int], attribute: str, origin: str) -> Iterator[Candidate]:
        for row in rows:
            written = clean_address(self._page.attribute(row, attribute) or "")
            url = web_address(written, self._page.base.url) if written.strip() else None
            if url and len(url) <= _LONGEST_ADDRESS:
                yield Candidate(url, origin, row)
