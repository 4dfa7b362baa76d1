"""Chooses the title: the visible headline where a declared title agrees, else the declared one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from smallprint.accounting import Scope
from smallprint.metadata._candidates import Candidate, clean, first, similarity, words
from smallprint.metadata._declared import Declared, declares_work
from smallprint.metadata._site import PLACEHOLDERS, SEPARATOR, SiteNames, without_site
from smallprint.page import Node, Page

_MOST_HEADINGS = 12  # of each rank
_MOST_PIECES = 60  # atoms in a heading
_ANCHOR_SIGNS = " ¶#§🔗\uf0c1"
# The shares of words by which a heading is related to a title, like it, and the same.
_RELATED = 0.3
_ALIKE = 0.5
_SAME = 0.8
_WORDS_IN_A_HEADLINE = 4
_SHORTEST_PIECE = 11  # characters


class Titles(NamedTuple):
    candidates: list[Candidate]
    """The chosen title, then the others that the page gives."""
    headline: int
    """The row of the element that heads the content, or 0."""
    sites: list[Candidate]
    """The site's name, if a title ends with it."""


class _Heading(NamedTuple):
    candidate: Candidate
    similarity: float
    """To the closest of the declared titles."""
    rank: float


def read_titles(page: Page, scope: Scope | None, declared: Declared, site: SiteNames) -> Titles:
    written = [
        *first(declared.json_ld("headline")),
        *first(declared.meta("citation_title", "og:title", "twitter:title", "articletitle")),
        *first(_title_elements(page)),
    ]
    stated = [_shorten(candidate, site) for candidate in written]
    stated.sort(key=lambda title: site.is_name(title.value) or title.value.lower() in PLACEHOLDERS)
    known = [candidate.value for candidate in stated if not site.is_name(candidate.value)]
    ending = _ending(written[-1]) if written else None
    headings = (
        heading
        for heading in _headings(page, scope, known, site)
        if not (ending and heading.candidate.value == ending.value and heading.similarity < _ALIKE)
    )
    best = max(headings, key=lambda heading: heading.rank, default=None)
    sites = [ending] if ending and site.resembles(ending.value) else []
    if best is None:
        return Titles(stated, _plain_headline(page, known), sites)

    # A shop's or a service's heading is often a slogan, while an article's is its title.
    is_work = declares_work(page)
    enough = _RELATED if is_work or page.meta("og:type") == "article" else _ALIKE
    is_only_title = [candidate.origin for candidate in written] == ["title"]
    own = words(best.candidate.value)
    # Pages repeat their heading for another width of screen, so only other words count.
    tops = page.rows("h1")[:_MOST_HEADINGS]
    is_sole = best.candidate.row in tops and len({page.node(row).text for row in tops}) == 1
    if (
        best.similarity >= enough
        or not known
        # A simple site gives all its pages one `title`.
        or (is_only_title and (not ending or (is_sole and len(own) >= _WORDS_IN_A_HEADLINE)))
        # A shop pads its product's name with words for search engines.
        or (is_sole and any(own <= words(title) for title in known))
    ):
        return Titles([best.candidate, *stated], best.candidate.row, sites)
    if is_work:
        stated.append(best.candidate)
    related = best.candidate.row if best.similarity >= _RELATED else 0
    return Titles(stated, _plain_headline(page, known) or related, sites)


def _title_elements(page: Page) -> Iterator[Candidate]:
    nodes = page.nodes
    for row in page.rows("title")[:_MOST_HEADINGS]:
        in_drawing = nodes.tags[nodes.parents[row]] in ("svg", "symbol", "g", "path")
        if not in_drawing and (text := clean(page.node(row).raw_text)):
            yield Candidate(text, "title", row)


def _shorten(candidate: Candidate, site: SiteNames) -> Candidate:
    """Only the `title` element is expected to name the site; elsewhere a dash is punctuation."""
    pieces = SEPARATOR.split(candidate.value)
    has_site = site.resembles(pieces[-1]) or site.is_name(pieces[0]) or "|" in candidate.value
    if candidate.origin == "title" or has_site:
        return candidate._replace(value=without_site(candidate.value, site))
    return candidate


def _ending(title: Candidate) -> Candidate | None:
    """The last of a title's several parts, which tends to name the site."""
    pieces = SEPARATOR.split(title.value)
    return title._replace(value=pieces[-1].strip()) if len(pieces) > 1 and pieces[-1] else None


def _headings(
    page: Page, scope: Scope | None, known: list[str], site: SiteNames
) -> Iterator[_Heading]:
    """Every `h1`; failing one that matches a declared title, lesser headings that they do."""
    wanted = [words(title) for title in known]
    first_parts = {SEPARATOR.split(title)[0].casefold() for title in known}
    for tag in ("h1", "h2", "h3"):
        best = 0.0
        for node in map(page.node, page.rows(tag)[:_MOST_HEADINGS]):
            text = _heading_text(node, first_parts)
            if not (own := words(text)) or (known and site.is_name(text)):
                continue
            alike = max((similarity(own, other) for other in wanted), default=0.0)
            alike = max(alike, _SAME * (text.casefold() in first_parts))
            inside = scope is not None and scope.overlaps(node)
            if tag == "h1" or alike >= _SAME or (inside and not known):
                rank = alike + 0.1 * inside + 0.1 * (tag == "h1") - site.is_name(text)
                yield _Heading(Candidate(text, "heading", node.index), alike, rank)
                best = max(best, alike if known else 1.0)
        if best >= _ALIKE:
            return


def _heading_text(node: Node, first_parts: set[str]) -> str:
    """A heading can also hold a badge, a date or a button, each in an element of its own."""
    pieces = node.page.atoms.prose[node.start : min(node.end, node.start + _MOST_PIECES)]
    text = clean("".join(pieces)).strip(_ANCHOR_SIGNS)
    if len(pieces) > 1 and text.casefold() not in first_parts:
        for piece in map(clean, pieces):
            if len(piece) >= _SHORTEST_PIECE and piece.casefold() in first_parts:
                return piece
    return text


def _plain_headline(page: Page, known: list[str]) -> int:
    """The row of a block that shows a declared title without being a heading, or 0."""
    nodes = page.nodes
    for line in page.lines:
        block = line.block
        if line.text in known and nodes.ends[block] == line.end and nodes.tags[block] != "li":
            return block
    return 0
