"""Threads: each post with its author and date, and each reply inside what it answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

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
from smallprint_markup.units._bodies import find_bodies, read_body, written_lines
from smallprint_markup.units._bylines import Name, is_filler
from smallprint_markup.units._dates import Date, unwritten_date
from smallprint_markup.units._series import Repeats
from smallprint_markup.units._threads import HIGHEST_POST, Signs, Thread

_DEPTH_ATTRIBUTES = ("indent", "depth", "data-depth", "data-indent", "data-level", "aria-level")
_DEPTH_CLASS = lazy_pattern(r"(?:depth|level|indent)[-_]?(\d{1,2})\b")
# These only lay the posts out, and are no heading, list or table in the Document.
_LAYOUT_TAGS = HEADINGS | {"ul", "ol", "li", "table", "dl", "dd"}
_SUBJECT = lazy_pattern(r"(?i)(?:\d+\. )?(?:re|回复|回覆) ?[:：]")
_REVIEW_CLASS = lazy_pattern(r"(?i)rev(?:iew|\b)")
_BODY_CLASS = lazy_pattern(r"(?:post|message)-?(?:content|text|body)", re.IGNORECASE)
_USER_TURN = lazy_pattern(r"user[-_]?(?:message|query)(?![-_\w])|human[-_]turn", re.IGNORECASE)
# Discuz puts these beside a post's date. The last four are the names of a thread's first posts.
_CONTROLS = frozenset(
    """| 只看该作者 只看大图 显示全部楼层 倒序浏览 正序浏览 阅读模式 电梯直达
    楼主 沙发 板凳 地板""".split()
)
_SHORTEST_ANSWER = 80  # characters; what follows a question and is shorter is its buttons
_LONGEST_FILLER = 60  # characters
_CARD_LINES = 3  # at least, in an author's card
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
    first, *later = rows = sorted(thread.posts)
    holds_all = all(x < tree.stops[first] and tree.classes[x] != tree.classes[first] for x in later)
    stops = {row: min(tree.stops[row], x) for row, x in pairwise([*rows, len(tree.tags)])}
    # A post is kept whole, with its replies and with what it answers.
    wholes, outermost = {first: first}, 0 if holds_all else first
    for row in later:
        wholes[row] = outermost = outermost if outermost and row < tree.stops[outermost] else row
    for posts in thread.series:
        siblings, dates = [page.node(row) for row in posts], thread.choose_dates(posts)
        bodies = find_bodies(repeats, posts, stops)
        for row, lines in written_lines(tree, bodies).items():
            if not (holds_all and row == first):
                yield from (Requires(page.node(wholes[row]), x, "post-body") for x in lines)
        for node, (row, author) in zip(siblings, posts.items(), strict=True):
            repeats.taken.update((row, *tree.ancestors(row, _WRAPPERS)))
            yield Unit("post", node, Span(author.start, author.end), siblings)
            yield from _read_post(
                tree, thread, row, dates[row], bodies[row], holds_all and row == first
            )
    yield from read_turns(repeats, thread.anonymous)
    # An editor's bare name would pass for the signature of the words above it.
    for name, role in thread.others:
        yield from (
            Requires(name, line, "post-byline") for line in page.lines_in(*role) if line.text
        )
    for row in page.rows("blockquote"):
        if first < row < stops[rows[-1]] and _BODY_CLASS.search(tree.classes[row]):
            yield ReadAs(page.node(row), "div")  # Some forums put each post's own words in one.


def _read_post(
    tree: Structure,
    thread: Thread,
    row: int,
    dates: list[Date],
    body: list[int],
    holds_thread: bool,
) -> Iterator[Answer]:
    page, name = tree.page, thread.posts[row]
    author, date = Span(name.start, name.end), Span(*dates[0][:2]) if dates else None
    words, depth = _own_words(tree, row, name, date), _depth(tree, row)
    if not words:
        return  # It is only a byline, whose words stand in the next element.
    role = PostRole(author, date or unwritten_date(tree, name.row, row), depth, holds_thread)
    yield ReadAs(page.node(row), role, words)
    # A bare day away from the name may be the day on which the author joined.
    is_sure = dates and (dates[0].score or thread.declared_around(name.row))
    for part in (author, date) if date and is_sure else (author,):
        yield from (Requires(kept, part, "post-byline") for kept in words)
    # A page can give the date again for machines.
    furniture = [Span(x.start, x.end) for x in dates[1:] if page.hidden_atoms[x.start]]
    furniture += _filler(page, author, date)
    if body and date:
        furniture += _head(tree, row, body[0], name, dates)
    yield from (Replace(part, "post-furniture", if_kept=words) for part in furniture)
    yield from read_body(tree, name, body) if body else ()
    inside = [up for up in tree.ancestors(name.row, HIGHEST_POST) if up > row]
    for up in (*tree.ancestors(row, _WRAPPERS), *inside):
        if page.nodes.tags[up] in _LAYOUT_TAGS or (up == tree.parents[row] and depth):
            yield ReadAs(page.node(up), ThreadRole(), words)


def _head(tree: Structure, post: int, body: int, name: Name, dates: list[Date]) -> Iterator[Span]:
    """What stands above a post's body and would read as its words.

    That is the author's card, a subject that only answers the topic's, and the byline over again.
    """
    page, card, date = tree.page, name.row, dates[0]
    for up in tree.ancestors(name.row, HIGHEST_POST):
        if up <= post or tree.stops[up] > body or tree.starts[up] <= date.start < tree.ends[up]:
            break
        card = up
    texts = [line.text for line in page.lines_in(tree.starts[card], tree.ends[card]) if line.text]
    # What a review says of its author, such as the size that they bought, belongs to it.
    is_review = _REVIEW_CLASS.search(f"{tree.classes[post]} {tree.classes[card]}")
    if len(texts) >= _CARD_LINES and max(map(len, texts)) <= _LONGEST_FILLER and not is_review:
        yield from (Span(tree.starts[card], name.start), Span(name.end, tree.ends[card]))
    byline = [page.text(*part[:2]) for part in (name, *dates)]
    for start, end, _, text in page.lines_in(tree.starts[post], tree.starts[body]):
        if not text or start <= name.start < end or start <= date.start < end:
            continue
        rest = text
        for part in byline:
            rest = rest.replace(part, "")
        is_number = "#" in text or (text.isdigit() and not is_review)
        is_byline = (rest != text or is_number) and is_filler(rest)
        if is_byline or text in _CONTROLS or _SUBJECT.match(text):
            yield Span(start, end)


def _own_words(tree: Structure, row: int, name: Name, date: Span | None) -> list[Span]:
    """A post without its date and its author's line or, if it has no other line, the name."""
    page, start, end = tree.page, tree.starts[row], tree.ends[row]
    is_one_line = len(page.lines_in(start, end)) == 1
    byline = name if is_one_line else page.lines[page.line_index(name.start)]
    sides = []
    for first, stop in sorted([byline[:2], date or (end, end), (end, end)]):
        if start < first:
            sides.append(Span(start, first))
        start = max(start, stop)
    return sides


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
            continue
        for atom in shown if len(text) < _LONGEST_FILLER or not text.isascii() else ():
            part = page.atoms.prose[atom].strip()
            if part in _CONTROLS or (part.endswith("by") and is_filler(part)):
                yield Span(atom, atom + 1)


def _depth(tree: Structure, row: int) -> int:
    for part in range(row, tree.stops[row])[:8]:
        for name in tree.page.attribute_names(part):
            if name in _DEPTH_ATTRIBUTES and (depth := tree.number(part, name)) is not None:
                return max(depth, 0)
    match = _DEPTH_CLASS.search(tree.classes[row])
    return int(match[1]) if match else 0
