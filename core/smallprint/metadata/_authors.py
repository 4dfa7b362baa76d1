"""Reads the author from a page's declarations and its byline."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, filterfalse, islice

from smallprint.base import lazy_pattern
from smallprint.metadata._calendar import find_day
from smallprint.metadata._candidates import Candidate, clean, first
from smallprint.metadata._declared import Declared
from smallprint.metadata._names import after_label, declared_names, is_label, shown_names
from smallprint.metadata._nearby_lines import LONGEST_LINE, NearbyLines
from smallprint.metadata._site import SiteNames

_TAGS = """citation_author author article:author og:article:author dc.creator dcterms.creator
    parsely-author sailthru.author byl""".split()
_AUTHOR_CLASS = lazy_pattern(
    r"author(?!i[tz])|autor(?![a-hj-z]|i[zts])|auteur|byline|writer|user-?name|nickname"
)
_OTHER_PART = lazy_pattern(
    r"date|time|avatar|image|img|photo|bio\b|desc|role|job|position|label|social|badge|flair"
)
_PROFILE = lazy_pattern(r"/(?:authors?|users?|members?|u|profile|people|contributors?)[/.][^/]")
_CREDIT = lazy_pattern(
    r"(?:Written|Posted|Article|Story|Words) [Bb]y|Author\b|By |.{0,20}(?:作者|记者|撰文)"
    r"|(?:Autor|Auteur|Автор|Verfasser)|Texte?(?::| von)"
    r"|(?:Von|Par|Por) [A-ZÀ-Þ]\S+ [A-ZÀ-Þ]\S+(?: \S+)?$"
    r"|(?:[Ee]rstellt|Eingestellt|Geschrieben|Verfasst|Veröffentlicht|Publié|Publicado|Escrito) "
    r"|Dieser (?:Beitrag|Eintrag) wurde|This entry was"
)
_PERSON = lazy_pattern(r"[A-ZÀ-Þ][\w'’-]+(?: [A-ZÀ-Þ][\w'’.-]*){1,2}")
_MOST_ELEMENTS, _MOST_ATOMS, _MOST_TRIES = 40, 60, 12


def read_authors(declared: Declared, near: NearbyLines, site: SiteNames) -> list[Candidate]:
    """The candidates, best first. A person comes before the site itself."""
    byline = _Byline(near)
    credited = first(byline.credited())
    # A meta tag often names whoever uploaded the page, so a byline outranks it.
    candidates = [
        *first(_named(declared.json_ld.candidates("author"))),
        *credited,
        *first(_named(declared.meta_list(*_TAGS))),
        *(() if credited else first(byline.marked(near.closest))),
    ]
    organisations = {name.value for name in declared.json_ld.organisations("author")}

    def is_owner(candidate: Candidate) -> bool:
        return candidate.value in organisations or site.is_owner(candidate.value)

    if all(map(is_owner, candidates)):
        found = chain(_named(_from_card(declared)), byline.implied())
        candidates += first(filterfalse(is_owner, found) if candidates else found)
    candidates.sort(key=is_owner)
    if candidates and not is_owner(candidates[0]):
        return [*byline.full_name(candidates[0].value), *candidates]
    return candidates


def _named(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    return (c._replace(value=names) for c in candidates if (names := declared_names(c.value)))


def _from_card(declared: Declared) -> Iterator[Candidate]:
    """Twitter cards pair a free label with a value."""
    for label, value in zip(
        declared.meta("twitter:label1"), declared.meta("twitter:data1"), strict=False
    ):
        if is_label(label.value):
            yield value


@lru_cache(maxsize=2048)
def _is_author_class(classes: str) -> bool:
    names = classes.lower()
    return bool(_AUTHOR_CLASS.search(names)) and any(
        _AUTHOR_CLASS.search(name) and not _OTHER_PART.search(name) for name in names.split()
    )


class _Byline:
    def __init__(self, near: NearbyLines) -> None:
        self._near, self._page = near, near.page

    def credited(self) -> Iterator[Candidate]:
        """Names near the headline that follow "By" or its like."""
        return self._labelled(self._near.opening)

    def marked(self, places: list[int]) -> Iterator[Candidate]:
        """Names whose markup calls them the author's."""
        return self._marked(self._elements(places))

    def full_name(self, name: str) -> list[Candidate]:
        """Where only a first name is declared, a line of the byline may be the whole name."""
        for place in () if " " in name else self._near.opening:
            line = self._page.lines[place]
            is_longer = line.text.startswith(f"{name} ") and _PERSON.fullmatch(line.text)
            if (
                is_longer
                and name.istitle()
                and (names := shown_names(line.text))
                and shown_names(names[len(name) :].strip())
            ):
                return [Candidate(names, "byline", line.block)]
        return []

    def implied(self) -> Iterator[Candidate]:
        """Names that a profile link or a portrait suggests, and those in an author's box."""
        near, lines, nodes = self._near, self._page.lines, self._page.nodes
        yield from self.marked([place for place in near.opening if place not in near.closest])
        yield from self._linked(self._elements(near.opening))
        yield from self._beside_portrait()
        if not near.rest:
            return
        yield from self._labelled(
            [place for place in near.rest if _CREDIT.match(lines[place].text)]
        )
        start, end = lines[near.rest[0]].start, lines[near.rest[-1]].end
        rows = range(bisect_left(nodes.starts, start), bisect_left(nodes.starts, end))
        classes = nodes.classes
        yield from self._marked([r for r in rows if "uthor" in classes[r] or "user" in classes[r]])

    def _elements(self, places: list[int]) -> list[int]:
        nodes, rows = self._page.nodes, list[int]()
        for place in places:
            line = self._page.lines[place]
            inner = range(
                bisect_left(nodes.starts, line.start), bisect_left(nodes.starts, line.end)
            )
            rows += nodes.parents[line.block], line.block, *inner[:_MOST_ELEMENTS]
        return [row for row in dict.fromkeys(rows) if row > 0]

    def _labelled(self, places: list[int]) -> Iterator[Candidate]:
        near, lines = self._near, self._page.lines
        for place in places:
            rest = after_label(near.spaced_text(place))
            if rest == "" and place + 1 < len(lines) and len(lines[place + 1].text) <= LONGEST_LINE:
                place += 1
                rest = near.spaced_text(place)
            names = rest and shown_names(clean(rest))
            # "By default, ..." is prose, but "by jdoe on 3 May 2024" names an account.
            if names and names[0].islower() and not find_day(lines[place].text, "de"):
                continue
            if names and not near.is_elsewhere(lines[place].block):
                yield Candidate(names, "byline", lines[place].block)

    def _is_author(self, row: int) -> bool:
        page = self._page
        classes = page.nodes.classes[row]
        return (
            (bool(classes) and _is_author_class(classes[:200]))
            or page.attribute(row, "itemprop") == "author"
            or (page.nodes.tags[row] == "a" and page.attribute(row, "rel") == "author")
        )

    def _marked(self, rows: list[int]) -> Iterator[Candidate]:
        """The innermost elements that are marked as the author's."""
        page, nodes = self._page, self._page.nodes
        marked = list(islice(filter(self._is_author, rows), _MOST_TRIES))
        for row in marked:
            inner = (other for other in marked if row < other < nodes.stops[row])
            if any(map(self._names_in, inner)) or not (names := self._names_in(row)):
                continue
            if not self._near.is_elsewhere(row):
                yield Candidate(
                    names, "microdata" if page.attribute(row, "itemprop") else "byline", row
                )

    def _names_in(self, row: int) -> str | None:
        """Names are set off by elements as often as by punctuation."""
        start, end = self._page.nodes.starts[row], self._page.nodes.ends[row]
        for piece in self._page.atoms.prose[start:end] if end - start <= _MOST_ATOMS else ():
            if len(text := clean(piece)) > LONGEST_LINE:
                break
            is_initials = len(text) == 2 and text.isupper()
            if text and not is_initials and (names := shown_names(text)):
                return names
        return None

    def _linked(self, rows: list[int]) -> Iterator[Candidate]:
        page = self._page
        for row in rows:
            if page.nodes.tags[row] == "a" and _PROFILE.search(page.attribute(row, "href") or ""):
                names = self._names_in(row)
                if names and not self._near.is_elsewhere(row):
                    yield Candidate(names, "byline", row)

    def _beside_portrait(self) -> Iterator[Candidate]:
        """A name that follows a picture which has the same name as its alternative text."""
        page, images = self._page, self._page.rows("img")
        for place in self._near.opening:
            line = page.lines[place]
            before = bisect_left(images, line.end, key=page.nodes.starts.__getitem__) - 1
            if before < 0 or not _PERSON.fullmatch(line.text):
                continue
            is_close = self._near.place(page.nodes.starts[images[before]]) >= place - 1
            is_portrait = is_close and line.text in (page.attribute(images[before], "alt") or "")
            names = is_portrait and self._is_dated(place) and shown_names(line.text)
            if names and not self._near.is_elsewhere(line.block):
                yield Candidate(names, "byline", line.block)

    def _is_dated(self, place: int) -> bool:
        """A product also stands under its picture, but not beside a date."""
        beside = self._page.lines[max(place - 3, 0) : place + 4]
        return any(find_day(line.text[:LONGEST_LINE], "en") for line in beside)
