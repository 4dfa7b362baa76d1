"""Threads: each post with its author and date, and each reply inside what it answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from smallprint import HEADINGS, Page, Span, Structure, lazy_pattern
from smallprint.markup import (
    Answer,
    PostRole,
    ReadAs,
    Replace,
    Requires,
    ThreadRole,
    Unit,
)
from smallprint_markup.units._bylines import Name, is_filler
from smallprint_markup.units._dates import Date, unwritten_date
from smallprint_markup.units._series import Repeats
from smallprint_markup.units._threads import HIGHEST_POST, Signs, Thread

_DEPTH_ATTRIBUTES = ("indent", "depth", "data-depth", "data-indent", "data-level", "aria-level")
_DEPTH_CLASS = lazy_pattern(r"(?:depth|level|indent)[-_]?(\d{1,2})\b")
# These only lay the posts out, and are no heading, list or table in the Document.
_LAYOUT_TAGS = HEADINGS | {"ul", "ol", "li", "table", "dl", "dd"}
_BODY_CLASS = lazy_pattern(r"(?:post|message)-?(?:content|text|body)", re.IGNORECASE)
_QUOTE_TAGS = ("blockquote", "aside")
_QUOTE_CLASS = lazy_pattern("quote|onebox")
_USER_TURN = lazy_pattern(r"user[-_]?(?:message|query)(?![-_\w])|human[-_]turn", re.IGNORECASE)
# Discuz puts these in the line of a post's date.
_CONTROLS = frozenset(
    "| 只看该作者 只看大图 显示全部楼层 倒序浏览 正序浏览 阅读模式 电梯直达".split()
)
_SHORTEST_ANSWER = 80  # characters; what follows a question and is shorter is its buttons
_LONGEST_CONTROL = 25  # bytes, as in "Click to expand..."
_LONGEST_FILLER = 60  # characters
_WRAPPERS = 4  # ancestors of a post, which repeat with it


def find_turns(tree: Structure) -> dict[int, list[int]]:
    """The turns of a chat that names no speakers and marks only its user's, by their holder."""
    asked = tree.page.rows_by_class("user", "human", where=_USER_TURN.search)
    for holder in tree.ancestors(asked[0], HIGHEST_POST) if asked else ():
        answers = tree.page.text(tree.ends[asked[0]], tree.ends[holder])
        if asked[-1] < tree.stops[holder] and len(answers) >= _SHORTEST_ANSWER:
            turns = [row for row in tree.children(holder) if tree.raw_prose(row).strip()]
            return {holder: turns} if len(turns) > len(asked) > 1 else {}
    return {}


def read_turns(repeats: Repeats, turns: list[int]) -> Iterator[Answer]:
    """Without a frame of its own, a post with no name would read as part of the one before it."""
    for row in turns:
        if row not in repeats.taken:
            yield ReadAs(repeats.page.node(row), PostRole())


def read_posts(repeats: Repeats, signs: Signs) -> Iterator[Answer]:
    tree, page, thread = repeats.tree, repeats.page, Thread(repeats, signs)
    if not thread.posts:
        return
    # A page can mark its whole thread as one post, by whoever began it.
    first, *later = sorted(thread.posts)
    end = max(tree.stops[row] for row in thread.posts)
    holds_all = all(x < tree.stops[first] and tree.classes[x] != tree.classes[first] for x in later)
    for posts in thread.series:
        siblings, dates = [page.node(row) for row in posts], thread.choose_dates(posts)
        for node, (row, author) in zip(siblings, posts.items(), strict=True):
            repeats.taken.update((row, *tree.ancestors(row, _WRAPPERS)))
            yield Unit("post", node, Span(author.start, author.end), siblings)
            yield from _read_post(tree, thread, row, dates[row], holds_all and row == first)
    yield from read_turns(repeats, thread.anonymous)
    # An editor's bare name would pass for the signature of the words above it.
    for name, role in thread.others:
        yield from (
            Requires(name, line, "post-byline") for line in page.lines_in(*role) if line.text
        )
    for quote in [page.node(x) for x in range(first, end) if tree.tags[x] in _QUOTE_TAGS]:
        classes, around = tree.classes[quote.index], tree.ancestors(quote.index, HIGHEST_POST)
        is_quotation = quote.tag != "aside" or _QUOTE_CLASS.search(classes)
        is_signature = any("signature" in tree.classes[up] for up in (quote.index, *around[:3]))
        if _BODY_CLASS.search(classes):
            yield ReadAs(quote, "div")  # some forums put each post's own words in a `blockquote`
        elif is_quotation and not is_signature and not thread.posts.keys().isdisjoint(around):
            for line in repeats.lines(quote.index):
                is_titled = tree.tags[line.block] in HEADINGS or line.text.endswith((":", "："))
                if is_titled or len(line.text.encode()) > _LONGEST_CONTROL:
                    yield Requires(page.node(around[0]), line, "post-quotation")


def _read_post(
    tree: Structure, thread: Thread, row: int, dates: list[Date], holds_thread: bool
) -> Iterator[Answer]:
    page, name = tree.page, thread.posts[row]
    author, date = Span(name.start, name.end), Span(*dates[0][:2]) if dates else None
    words, depth = _own_words(tree, row, name), _depth(tree, row)
    role = PostRole(author, date or unwritten_date(tree, name.row, row), depth, holds_thread)
    yield ReadAs(page.node(row), role, words)
    # A bare day away from the name may be the day on which the author joined.
    is_sure = dates and (dates[0].score or thread.declared_around(name.row))
    for part in (author, date) if date and is_sure else (author,):
        yield from (Requires(kept, part, "post-byline") for kept in words)
    # A page can give the date again for machines.
    copies = [Span(x.start, x.end) for x in dates[1:] if page.hidden_atoms[x.start]]
    for furniture in (*copies, *_filler(page, author, date)):
        yield Replace(furniture, "post-furniture", if_kept=words)
    inside = [up for up in tree.ancestors(name.row, HIGHEST_POST) if up > row]
    for up in (*tree.ancestors(row, _WRAPPERS), *inside):
        if page.nodes.tags[up] in _LAYOUT_TAGS or (up == tree.parents[row] and depth):
            yield ReadAs(page.node(up), ThreadRole(), words)


def _own_words(tree: Structure, row: int, name: Name) -> list[Span]:
    """A post without its author's line or, if it has no other line, without the name."""
    page, whole = tree.page, Span(tree.starts[row], tree.ends[row])
    byline = name if len(page.lines_in(*whole)) == 1 else page.lines[page.line_index(name.start)]
    sides = Span(whole.start, byline.start), Span(byline.end, whole.end)
    return [side for side in sides if side.start < side.end] or [whole]


def _filler(page: Page, author: Span, date: Span | None) -> Iterator[Span]:
    """The rest of a byline's line, if it says nothing or only repeats the name."""
    name, byline = page.text(*author).lower(), {*range(*author), *range(*date or (0, 0))}
    for index in sorted({page.line_index(part.start) for part in (author, date) if part}):
        groups = groupby(range(*page.lines[index][:2]), byline.__contains__)
        rest = [list(atoms) for is_byline, atoms in groups if not is_byline]
        shown = [atom for atoms in rest for atom in atoms if not page.hidden_atoms[atom]]
        text = " ".join([page.atoms.prose[atom] for atom in shown])
        if len(text.strip()) < _LONGEST_FILLER and is_filler(text.lower().replace(name, "")):
            yield from (Span(atoms[0], atoms[-1] + 1) for atoms in rest)
        elif not text.isascii():
            yield from (Span(x, x + 1) for x in shown if page.atoms.prose[x].strip() in _CONTROLS)


def _depth(tree: Structure, row: int) -> int:
    for part in range(row, tree.stops[row])[:8]:
        for name in tree.page.attribute_names(part):
            if name in _DEPTH_ATTRIBUTES and (depth := tree.number(part, name)) is not None:
                return max(depth, 0)
    match = _DEPTH_CLASS.search(tree.classes[row])
    return int(match[1]) if match else 0
