"""Reads the author from a page's declarations and its byline."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, filterfalse

from smallprint.base import lazy_pattern
from smallprint.metadata._calendar import find_day
from smallprint.metadata._candidates import Candidate, clean, first
from smallprint.metadata._declared import Declared
from smallprint.metadata._names import after_label, declared_names, shown_names
from smallprint.metadata._nearby_lines import LONGEST_LINE, NearbyLines
from smallprint.metadata._site import SiteNames

_TAGS = """citation_author author article:author og:article:author dc.creator dcterms.creator
    parsely-author sailthru.author byl""".split()
_AUTHOR_CLASS = lazy_pattern(
    r"author(?!i[tz])|autor(?![a-hj-z]|i[zts])|auteur|byline|writer|user-?name|nickname"
)
_AUTHOR_BOX = lazy_pattern(r"uthor|user")  # far from the headline, other words mislead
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
_CLASS_PARTS = ("author", "autor", "auteur", "byline", "writer", "user", "nickname")
_MOST_ELEMENTS = 40  # in one line
_MOST_ATOMS = 60  # in an author's element
_MOST_TRIES = 12  # marked elements


def read_authors(declared: Declared, near: NearbyLines, site: SiteNames) -> list[Candidate]:
    """The candidates, best first. A person comes before the site itself."""
    byline = _Byline(near)
    credited = first(byline.labelled(near.opening))
    # A meta tag often names whoever uploaded the page, so a byline outranks it.
    candidates = [
        *first(_named(declared.json_ld("author"))),
        *credited,
        *first(_named(declared.meta_list(*_TAGS))),
        *(() if credited else first(byline.marked(byline.elements(near.closest)))),
    ]
    organisations = set(declared.organisations("author"))

    def is_owner(candidate: Candidate) -> bool:
        return candidate.value in organisations or site.is_owner(candidate.value)

    if all(map(is_owner, candidates)):
        # Twitter cards pair a free label with a value.
        has_card = after_label(near.page.meta("twitter:label1")) == ""
        found = chain(_named(declared.meta("twitter:data1") if has_card else ()), byline.implied())
        candidates += first(filterfalse(is_owner, found) if candidates else found)
    candidates.sort(key=is_owner)
    if candidates and not is_owner(candidates[0]):
        return [*byline.full_name(candidates[0].value), *candidates]
    return candidates


def _named(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    return (c._replace(value=names) for c in candidates if (names := declared_names(c.value)))


def _is_author_class(classes: str) -> bool:
    names = classes[:200].lower().split()
    return any(_AUTHOR_CLASS.search(name) and not _OTHER_PART.search(name) for name in names)


class _Byline:
    def __init__(self, near: NearbyLines) -> None:
        self._near, self._page = near, near.page

    @cached_property
    def _authors(self) -> set[int]:
        """The elements whose markup calls them an author's."""
        page, keys = self._page, ("itemprop", "rel")
        rows = {
            r for key in keys for r in page.rows_with(key) if page.attribute(r, key) == "author"
        }
        return rows.union(page.rows_by_class(*_CLASS_PARTS, where=_is_author_class))

    def full_name(self, name: str) -> list[Candidate]:
        """Where only a first name is declared, a line of the byline may be the whole name."""
        for place in () if " " in name else self._near.opening:
            line = self._page.lines[place]
            is_longer = line.text.startswith(f"{name} ") and _PERSON.fullmatch(line.text)
            names = is_longer and name.istitle() and shown_names(line.text)
            if names and shown_names(names[len(name) :].strip()):
                return [Candidate(names, "byline", line.block)]
        return []

    def implied(self) -> Iterator[Candidate]:
        """Names in the wider byline, a profile's link, a portrait's caption or an author's box."""
        near, page, starts = self._near, self._page, self._page.nodes.starts
        yield from self.marked(self.elements([x for x in near.opening if x not in near.closest]))
        for row in self.elements(near.opening):
            is_link = page.nodes.tags[row] == "a" and _PROFILE.search(
                page.attribute(row, "href") or ""
            )
            if is_link and (names := self._names_in(row)) and not near.is_elsewhere(row):
                yield Candidate(names, "byline", row)
        yield from filter(None, map(self._under_portrait, near.opening))
        if rest := near.rest:
            yield from self.labelled([x for x in rest if _CREDIT.match(page.lines[x].text)])
            atoms = range(page.lines[rest[0]].start, page.lines[rest[-1]].end)
            boxes = (row for row in self._authors if _AUTHOR_BOX.search(page.nodes.classes[row]))
            yield from self.marked(sorted(row for row in boxes if starts[row] in atoms))

    def elements(self, places: list[int]) -> list[int]:
        nodes, rows = self._page.nodes, list[int]()
        for place in places:
            line = self._page.lines[place]
            start, stop = (bisect_left(nodes.starts, atom) for atom in (line.start, line.end))
            rows += nodes.parents[line.block], line.block, *range(start, stop)[:_MOST_ELEMENTS]
        return [row for row in dict.fromkeys(rows) if row > 0]

    def labelled(self, places: list[int]) -> Iterator[Candidate]:
        """Names that follow "By" or its like."""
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

    def marked(self, rows: list[int]) -> Iterator[Candidate]:
        """The innermost elements that are marked as the author's."""
        page, nodes = self._page, self._page.nodes
        marked = [row for row in rows if row in self._authors][:_MOST_TRIES]
        for row in marked:
            inner = (other for other in marked if row < other < nodes.stops[row])
            if any(map(self._names_in, inner)) or not (names := self._names_in(row)):
                continue
            if not self._near.is_elsewhere(row):
                origin = "microdata" if page.attribute(row, "itemprop") else "byline"
                yield Candidate(names, origin, row)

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

    def _under_portrait(self, place: int) -> Candidate | None:
        """A name after a picture of that name. Unlike a product's, it stands beside a date."""
        page, images, line = self._page, self._page.rows("img"), self._page.lines[place]
        if not _PERSON.fullmatch(line.text):
            return None
        starts = page.nodes.starts
        before = images[: bisect_left(images, line.end, key=starts.__getitem__)][-1:]
        alts = (page.attribute(r, "alt") for r in before if page.line_index(starts[r]) >= place - 1)
        days = (
            find_day(x.text[:LONGEST_LINE], "en") for x in page.lines[max(place - 3, 0) : place + 4]
        )
        names = (
            any(line.text in (alt or "") for alt in alts) and any(days) and shown_names(line.text)
        )
        is_own = names and not self._near.is_elsewhere(line.block)
        return Candidate(names, "byline", line.block) if names and is_own else None
