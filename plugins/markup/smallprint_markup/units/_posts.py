"""Threads: each post with its author and date, and each reply inside what it answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from smallprint import HEADINGS, Node, Page, Span, Structure, lazy_pattern
from smallprint.markup import (
    Answer,
    Deferred,
    PostRole,
    ReadAs,
    Replace,
    Requires,
    ThreadRole,
    Unit,
)
from smallprint_markup.units._bylines import is_filler, unwritten_date
from smallprint_markup.units._post_finder import HIGHEST_POST, FoundPost, PostFinder

_DEPTH_ATTRIBUTES = ("indent", "depth", "data-depth", "data-indent", "data-level", "aria-level")
_DEPTH_CLASS = lazy_pattern(r"(?:depth|level|indent)[-_]?(\d{1,2})\b")
# These only lay the posts out, and are no heading, list or table in the Document.
_LAYOUT_TAGS = HEADINGS | {"ul", "ol", "li", "table", "dl", "dd"}
_BODY_CLASS = lazy_pattern(r"(?:post|message)-?(?:content|text|body)", re.IGNORECASE)
_QUOTE_CLASS = lazy_pattern("quote|onebox")
_USER_TURN = lazy_pattern(r"user[-_]?(?:message|query)(?![-_\w])|human[-_]turn", re.IGNORECASE)
_SHORTEST_ANSWER = 80  # characters; what follows a question and is shorter is its buttons
_LONGEST_CONTROL = 25  # bytes, as in "Click to expand..."
_LONGEST_FILLER = 60  # characters


def read_posts(page: Page) -> Iterator[Answer | Deferred]:
    """Finds the posts of a thread, and shows each under its author and date."""
    finder = PostFinder(page)
    if not (posts := {post.row: post for post in finder.posts()}):
        yield from (ReadAs(page.node(row), PostRole()) for row in _turns(Structure(page)))
        return
    siblings: dict[int, list[Node]] = {}
    for row, post in posts.items():
        series = finder.series_of(post)
        if series[0].row not in siblings:
            siblings[series[0].row] = [page.node(other.row) for other in series]
        name = Span(post.author.start, post.author.end)
        yield Unit("post", page.node(row), name, siblings[series[0].row])
    # Without a frame of its own, a post with no name would read as part of the one before it.
    yield from (ReadAs(page.node(row), PostRole()) for row in finder.anonymous if row not in posts)
    tree = Structure(page)
    for quote in page.find("blockquote", "aside"):
        classes, around = tree.classes[quote.index], tree.ancestors(quote.index, HIGHEST_POST)
        if _BODY_CLASS.search(classes):
            yield ReadAs(quote, "div")  # some forums put each post's own words in a `blockquote`
        elif posts.keys() & around and (quote.tag != "aside" or _QUOTE_CLASS.search(classes)):
            is_signature = any("signature" in tree.classes[up] for up in (quote.index, *around[:3]))
            for line in () if is_signature else page.lines_in(quote.start, quote.end):
                is_titled = tree.tags[line.block] in HEADINGS or line.text.endswith((":", "："))
                if is_titled or len(line.text.encode()) > _LONGEST_CONTROL:
                    yield Requires(page.node(around[0]), line, "post-quotation")
    read_post = partial(_read_post, tree, finder, _thread_holder(page, sorted(posts)))
    yield Deferred(sorted(posts), lambda row: read_post(posts[row]))


def _turns(tree: Structure) -> list[int]:
    """The turns of a chat that names no speakers, and marks only what its user wrote."""
    asked = tree.page.rows_by_class("user", "human", where=_USER_TURN.search)
    for holder in tree.ancestors(asked[0], HIGHEST_POST) if asked else ():
        answers = tree.page.text(tree.ends[asked[0]], tree.ends[holder])
        if asked[-1] < tree.stops[holder] and len(answers) >= _SHORTEST_ANSWER:
            turns = [row for row in tree.children(holder) if tree.raw_prose(row).strip()]
            return turns if len(turns) > len(asked) > 1 else []
    return []


def _thread_holder(page: Page, rows: list[int]) -> int | None:
    """A page can mark its whole thread as one post, by whoever began it."""
    (first, *others), classes = rows, page.nodes.classes
    holds_all = all(r < page.nodes.stops[first] and classes[r] != classes[first] for r in others)
    return first if holds_all else None


def _read_post(
    tree: Structure, finder: PostFinder, holder: int | None, post: FoundPost
) -> Iterator[Answer]:
    page, row, found_date = tree.page, post.row, finder.date_of(post)
    author = Span(post.author.start, post.author.end)
    date = Span(found_date.start, found_date.end) if found_date else None
    words, depth = _own_words(page, post), _depth(page, row)
    role = PostRole(author, date or unwritten_date(tree, post.author, row), depth, row == holder)
    yield ReadAs(page.node(row), role, words)
    # A bare day away from the name may be the day on which the author joined.
    is_sure = found_date and (found_date.score or finder.is_declared(post))
    for part in (author, date) if date and is_sure else (author,):
        yield from (Requires(kept, part, "post-byline") for kept in words)
    for filler in _filler(page, author, date):
        yield Replace(filler, "post-furniture", if_kept=words)
    inside = (up for up in tree.ancestors(post.author.row, HIGHEST_POST) if up > row)
    for node in (*tree.ancestors(row, 4), *inside):
        if page.nodes.tags[node] in _LAYOUT_TAGS or (node == tree.parents[row] and depth):
            yield ReadAs(page.node(node), ThreadRole(), words)


def _own_words(page: Page, post: FoundPost) -> list[Span]:
    """A post without its author's line or, if it has no other line, without the name."""
    element, line = page.node(post.row), page.lines[post.author.line]
    is_one_line = len(page.lines_in(element.start, element.end)) == 1
    start, end = (post.author.start, post.author.end) if is_one_line else (line.start, line.end)
    sides = Span(element.start, start), Span(end, element.end)
    return [side for side in sides if side.start < side.end] or [Span(element.start, element.end)]


def _filler(page: Page, author: Span, date: Span | None) -> Iterator[Span]:
    """The rest of a byline's line, if it says nothing or only repeats the name."""
    name, byline = page.text(*author).lower(), {*range(*author), *range(*date or (0, 0))}
    for line in sorted(
        {page.lines[page.line_index(part.start)] for part in (author, date) if part}
    ):
        groups = groupby(range(line.start, line.end), byline.__contains__)
        rest = [list(atoms) for is_byline, atoms in groups if not is_byline]
        shown = (atom for atoms in rest for atom in atoms if not page.hidden_atoms[atom])
        text = " ".join(page.atoms.prose[atom] for atom in shown)
        if is_filler(text.lower().replace(name, "")) and len(text.strip()) < _LONGEST_FILLER:
            yield from (Span(atoms[0], atoms[-1] + 1) for atoms in rest)


def _depth(page: Page, row: int) -> int:
    for node in range(row, page.nodes.stops[row])[:8]:
        for name in _DEPTH_ATTRIBUTES:
            if (value := page.attribute(node, name)) and value.isdecimal():
                return int(value[:3])
    match = _DEPTH_CLASS.search(page.nodes.classes[row])
    return int(match[1]) if match else 0
