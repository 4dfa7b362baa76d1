"""What a page declares about itself in JSON-LD, meta tags and link relations."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator
from itertools import islice

from smallprint.base import clean_address, web_address
from smallprint.metadata._candidates import Candidate, clean
from smallprint.page import Page

_MOST_ENTITIES = 200
_MOST_REPEATS = 20  # of one tag or value
_LONGEST_ADDRESS = 2000
_WORKS = ("Article", "Posting", "Report", "Recipe", "Question", "HowTo", "Episode", "Dataset")
# The endings of the types that may be a page's subject, the likeliest first.
_SUBJECTS = (_WORKS, ("Page",), ("Review", "CreativeWork", "Blog"))


def declares_work(page: Page) -> bool:
    """Whether the page calls itself an article, a post or the like."""
    return any(kind.endswith(_WORKS) for x in page.json_ld if not x.is_part for kind in x.types)


class Declared:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._entities = [entity for entity in page.json_ld if not entity.is_part][:_MOST_ENTITIES]
        typed = [(kind, entity) for entity in self._entities for kind in entity.types]
        self._subjects = [x for ends in _SUBJECTS for kind, x in typed if kind.endswith(ends)]

    def json_ld(self, key: str) -> Iterator[Candidate]:
        """What each entity about the page says, the likeliest first. A list is joined."""
        for entity in self._subjects:
            texts = filter(None, map(self._text, entity.listed(key)[:_MOST_REPEATS]))
            if value := ", ".join(dict.fromkeys(texts)):
                yield Candidate(clean(value), "json-ld", entity.row)

    def organisations(self, key: str) -> Iterator[str]:
        """Those values of a key that are organisations."""
        for value in (value for entity in self._subjects for value in entity.listed(key)[:1]):
            kind = value.get("@type") if isinstance(value, dict) else None
            if isinstance(kind, str) and kind.endswith("Organization"):
                yield self._text(value)

    def names(self, kind: str) -> Iterator[Candidate]:
        """The names of the entities of this type."""
        for entity in self._entities:
            if kind in entity.types and (name := self._text(entity.facts)):
                yield Candidate(name, "json-ld", entity.row)

    def _text(self, value: object) -> str:
        if isinstance(value, dict):
            if "name" not in value and isinstance(key := value.get("@id"), str):
                same = (x.facts for x in self._entities if x.facts.get("@id") == key)
                value = next((facts for facts in reversed([*same]) if "name" in facts), value)
            value = value.get("name") or value.get("@value") or value.get("url")
            value = value[0] if isinstance(value, list) and value else value
        return unescaped(value)

    def meta(self, *names: str) -> Iterator[Candidate]:
        """The values of the meta tags with these names, in the order of the names."""
        rows = self.page.meta_rows
        for name in filter(rows.__contains__, names):
            origin = "microdata" if name.startswith("itemprop:") else "meta"
            for row in rows[name][:_MOST_REPEATS]:
                if value := unescaped(self.page.attribute(row, "content")):
                    yield Candidate(value, origin, row)

    def meta_list(self, *names: str) -> Iterator[Candidate]:
        """Like `meta`, but the tags of one name make one value, as a paper's authors do."""
        for name in filter(self.page.meta_rows.__contains__, names):
            if candidates := list(self.meta(name)):
                values = dict.fromkeys(x.value for x in candidates if "://" not in x.value)
                yield candidates[0]._replace(value=clean("; ".join(values)))

    def links(self, relation: str, rows: Iterable[int]) -> Iterator[Candidate]:
        """The web address of each of these elements that has this relation."""
        attribute = self.page.attribute
        related = (
            r for r in rows if (rel := attribute(r, "rel")) and relation in rel.lower().split()
        )
        return self.addresses(related, "href", "link")

    def addresses(self, rows: Iterable[int], attribute: str, origin: str) -> Iterator[Candidate]:
        for row in islice(rows, _MOST_REPEATS):
            written = clean_address(self.page.attribute(row, attribute) or "")
            url = web_address(written, self.page.base.url) if written.strip() else None
            if url and len(url) <= _LONGEST_ADDRESS:
                yield Candidate(url, origin, row)


def unescaped(value: object) -> str:
    """Templates escape JSON's strings as if they were HTML, and often an attribute twice."""
    text = clean(value) if isinstance(value, str) else ""
    return clean(html.unescape(text)) if "&" in text and ";" in text else text
