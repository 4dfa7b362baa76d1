"""Finds posts: the elements that repeat around an author's name and words of their own."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from smallprint import HEADINGS, Span, lazy_pattern
from smallprint_markup.units._bylines import (
    Name,
    name_beside_date,
    name_rows,
    other_role,
    read_names,
)
from smallprint_markup.units._dates import Date, has_date, read_dates, timed_blocks
from smallprint_markup.units._series import SHORTEST_PROSE, Repeats

# These are posts even alone: Discourse (without and with scripts), XenForo, phpBB, vBulletin,
# Invision, Flarum, WordPress, Discuz.
_POST_CLASSES = """crawler-post topic-post message--post has-profile postcontainer cPost CommentPost
    comment-body plhin""".split()
_POST_TYPES = ("/Comment", "/Answer")
_POST_NAME = lazy_pattern(r"(?i)comment|reply|message|answer|rev(?:iew|\b)|comtr|floor|status")
_REPLY_CLASS = lazy_pattern(r"(?:comment|reply|answer)(?!\S)")
_POST_AUTHOR = lazy_pattern(r"(?:question|answer|reply|comment)[-_]+(?:content-)?author(?!\S)")
_CONVERSATION = lazy_pattern(r"comment|reply|post-?(?:body|msg)|message|回复|回覆", re.IGNORECASE)
_SHORTEST_BODY = 30  # characters
_MOST_TEMPLATES = 12  # of names, around which posts are looked for
SAMPLE = 8  # posts, which are enough to tell what their series is like
_HIGHEST_LONE_POST = 5  # ancestors above the name
HIGHEST_POST = 20  # ancestors above the name

Posts = dict[int, Name]
"""The author of each post, by the post's row."""


class Signs(NamedTuple):
    """What points to posts, each by its row."""

    names: list[int]
    times: list[int]
    """The blocks of the short lines with a time of day or an age."""
    declared: list[int]
    """The elements that their platform calls posts."""


def find_signs(repeats: Repeats) -> dict[int, Signs]:
    """The signs in each outermost element that is a declared post, or repeats names or times."""
    tree, page = repeats.tree, repeats.page
    declared = [row for row in page.rows_with_class(_POST_CLASSES) if tree.tags[row] != "section"]
    for row in page.rows_with("itemtype"):
        if (page.attribute(row, "itemtype") or "").endswith(_POST_TYPES):
            declared.append(row)
    names, times = name_rows(page), timed_blocks(page)
    groups = repeats.groups(names)
    declared += _lone_posts(repeats, names, {row for group in groups for row in group})
    signs = names, times, sorted(declared)
    for first, *_, last in groups + repeats.groups(times):
        path = [first, *tree.ancestors(first, len(tree.tags))]
        height = sum(tree.stops[row] <= last for row in path)
        # The post that a series of replies answers has the shape of one of them.
        inner = {repeats.shapes[row] for row in path[: height + 1]}
        outer = [row for row in path[height : height + 3] if repeats.shapes[row] in inner]
        declared += outer[-1:]
    found, reached = {}, 0
    for holder in sorted(declared):
        if holder >= reached:
            reached = tree.stops[holder]
            found[holder] = Signs(
                *(x[bisect_left(x, holder) : bisect_left(x, reached)] for x in signs)
            )
    return found


def _lone_posts(repeats: Repeats, names: list[int], repeated: set[int]) -> Iterator[int]:
    """A question and its one answer have different shapes, but a class names the author of each."""
    tree = repeats.tree
    rows = [
        x for x in names if "author" in tree.classes[x] and _POST_AUTHOR.search(tree.classes[x])
    ]
    for place, row in enumerate(rows):
        others = rows[max(place - 1, 0) : place] + rows[place + 1 : place + 2]
        for up in () if row in repeated else tree.ancestors(row, _HIGHEST_LONE_POST):
            if any(up < other < tree.stops[up] for other in others):
                break
            lines = repeats.lines(up)
            dated = [x for x in lines if len(x.text) < SHORTEST_PROSE and has_date(x.text)]
            said = [x.text for x in lines if x not in dated and x not in repeats.lines(row)]
            if dated and any(len(text.encode()) > _SHORTEST_BODY for text in said):
                yield up
                break


class Thread:
    """The posts in one element."""

    def __init__(self, repeats: Repeats, signs: Signs) -> None:
        self._repeats, self._tree, self._page = repeats, repeats.tree, repeats.page
        self._declared, self._authors = set(signs.declared), list[Name]()
        self.series: list[Posts] = []
        self.posts: Posts = {}
        self.anonymous: list[int] = []
        self.others: list[tuple[Name, Span]] = []
        """The names of editors and the like, with the words that say so."""
        for name in read_names(self._tree, signs.names):
            if role := other_role(self._tree, name):
                self.others.append((name, role))
            else:
                self._authors.append(name)
        for posts in self._candidates(self._authors):
            self._accept(self._with_alike(posts))
        alone = {self.declared_around(name.row): name for name in reversed(self._authors)}
        for row, author in alone.items():
            if row and row not in self.posts and self._has_words(row, author):
                self._accept({row: author})
        if len(self.posts) < 2 < len(signs.times):
            guesses = {name_beside_date(self._tree, block) for block in signs.times}
            for posts in filter(
                self._is_conversation, self._candidates(sorted(filter(None, guesses)))
            ):
                self._accept(self._with_alike(posts))

    def declared_around(self, row: int) -> int:
        """The nearest element that its platform calls a post, or else 0."""
        ancestors = self._tree.ancestors(row, HIGHEST_POST) if self._declared else ()
        return next(filter(self._declared.__contains__, ancestors), 0)

    def _candidates(self, names: list[Name]) -> list[Posts]:
        """The posts around each template of names, the largest first."""
        tree, by_row = self._tree, {name.row: name for name in names}
        groups = sorted(self._repeats.groups(by_row), key=len)[-_MOST_TEMPLATES:]
        series = filter(None, (self._posts_around([by_row[row] for row in x]) for x in groups))
        return sorted(series, key=lambda x: (-sum(map(tree.atom_count, x)), min(x.values())))

    def _posts_around(self, authors: list[Name]) -> Posts:
        """The ancestors, at one height, in which each of these names is the first."""
        chains, previous = {}, 0
        for author in authors:
            ancestors = self._tree.ancestors(author.row, HIGHEST_POST)
            chains[author], previous = [up for up in ancestors if up > previous], author.row
        found: Posts = {}
        for height in sorted({len(chains[author]) for author in authors[1:]} - {0})[:4]:
            posts = {x[height - 1]: author for author, x in chains.items() if len(x) >= height}
            worded = {row: author for row, author in posts.items() if self._has_words(row, author)}
            if len(posts) < 2 or 3 * len(worded) < len(posts):
                continue
            if not self._is_thread(posts):
                break
            # An author's card has a few words too, such as a rank, so longer posts are preferred.
            long = sum(self._has_words(*post, _SHORTEST_BODY) for post in worded.items())
            if 3 * long >= len(posts):
                return worded
            found = found or worded
        return found

    def _has_words(self, row: int, author: Name, least: int = 0) -> bool:
        """Whether it shows more than this many characters, besides links and the name's line."""
        tree, hidden = self._tree, self._page.hidden_atoms
        start, end = self._page.lines[self._page.line_index(author.start)][:2]
        if len(self._repeats.lines(row)) == 1:
            start, end, least = author.start, author.end, 20
        for atom in range(tree.starts[row], tree.ends[row]):
            is_shown = hidden[atom] <= hidden[author.start]  # A closed tab hides whole reviews.
            if is_shown and not (start <= atom < end or tree.tags[tree.owners[atom]] == "a"):
                least -= len(tree.prose[atom].strip())
                if least < 0:
                    return True
        return False

    def _is_thread(self, posts: Posts) -> bool:
        """Posts are two of these: dated, called so, by several people. A listing has titles."""
        tree, sample, last = self._tree, list(posts.items())[:SAMPLE], max(posts)
        if all(self.declared_around(author.row) for _, author in sample):
            return True
        inside = [row for row in self._declared if last < row < tree.stops[last]]
        if 2 * len(inside) > len(self._declared) and not self.declared_around(posts[last].row):
            return False  # It is the frame around the posts.
        titles = {self._linked_title(*post) for post in sample} - {""}
        if 3 * len(titles) > 2 * len(sample) and not _REPLY_CLASS.match(tree.classes[last]):
            return False
        names = " ".join(
            f"{tree.classes[row]} {self._page.attribute(row, 'id')} {tree.tags[row]}"
            for row in (last, tree.parents[last])
        )
        is_named = _POST_NAME.search(names) or "post-body" in self._classes_in(last, 20).lower()
        signs = bool(is_named) + self._has_several_authors(posts)
        if signs == 1:
            return 2 * sum(bool(self._dates(*post)) for post in sample) > len(sample)
        return signs == 2

    def _is_conversation(self, posts: Posts) -> bool:
        """A timetable has names beside times too, but nothing in it is called a post or a reply."""
        labels = [x.text for x in self._repeats.lines(max(posts))[-6:] if len(x.text) < 20]
        is_named = _CONVERSATION.search(" ".join([self._classes_in(max(posts), 100), *labels]))
        return is_named is not None and self._has_several_authors(posts)

    def _classes_in(self, row: int, most: int) -> str:
        return " ".join(self._tree.classes[row : min(row + most, self._tree.stops[row])])

    def _has_several_authors(self, posts: Posts) -> bool:
        return len({self._page.text(name.start, name.end) for name in posts.values()}) > 1

    def _linked_title(self, row: int, author: Name) -> str:
        tree = self._tree
        for start, end, block, text in self._repeats.lines(row)[:8]:
            is_title = tree.tags[block] in (*HEADINGS, "header") or "title" in tree.classes[block]
            if is_title and not start <= author.start < end:
                rows = (*range(block, tree.stops[block])[:4], tree.parents[block])
                if any("#" not in (self._page.attribute(x, "href") or "#") for x in rows):
                    return text
        return ""

    def _with_alike(self, posts: Posts) -> Posts:
        """The posts and the others of their shape: a moderator's, or a reply at another depth."""
        tree, shapes, depths = self._tree, self._repeats.shapes, self._page.nodes.depths
        rows, (model, named) = set(posts), max(posts.items())
        found, used = dict(posts), set(posts.values())
        template, height = self._repeats.template, depths[named.row] - depths[model]
        for name in self._authors:
            ancestors = tree.ancestors(name.row, height + 1)
            if shapes[name.row] == shapes[named.row]:
                rows.update(x for x in ancestors[height - 1 : height] if shapes[x] == shapes[model])
            elif name not in used:
                rows.update(x for x in ancestors[-3:] if template(x) == template(model))
        for row in sorted(self._repeats.alike(rows) - posts.keys(), reverse=True):
            at = bisect_left(self._authors, (tree.starts[row],))
            names = [x for x in self._authors[at : at + 1] if x.end <= tree.ends[row]]
            if names and names[0] not in used:
                if self._has_words(row, names[0]) or self._dates(row, names[0]):
                    found[row] = names[0]
                    used.add(names[0])
            elif tree.classes[row] and tree.raw_prose(row).strip():
                self.anonymous.append(row)
        return dict(sorted(found.items()))

    def _accept(self, posts: Posts) -> None:
        """Another name in the same posts, such as a handle, makes no second series."""
        new = {row: name for row, name in posts.items() if not self._is_known(row, name)}
        if 2 * len(new) >= len(posts):
            self.series.append(new)
            self.posts.update(new)

    def _is_known(self, row: int, name: Name) -> bool:
        tree = self._tree
        for up in filter(self.posts.__contains__, (row, *tree.ancestors(row, HIGHEST_POST))):
            is_whole = tree.atom_count(up) == tree.atom_count(row)
            return is_whole or row <= self.posts[up].row < tree.stops[row]
        return False

    def _dates(self, row: int, author: Name) -> list[Date]:
        """Those near a post's start and its author. A comment under it has a date of its own."""
        tree, page = self._tree, self._page
        first, at = page.line_index(tree.starts[row]), page.line_index(author.start)
        stop = first + len(self._repeats.lines(row))
        # A header with the date and the number can stand before the post.
        above = page.lines[max(first - 1, 0)].block
        for up in (above, *tree.ancestors(above, 3)):
            is_before = up < row and tree.parents[up] == tree.parents[row]
            first -= is_before and "head" in tree.classes[up] and tree.atom_count(up) < 32
        lines = sorted({*range(first, stop)[:16], *range(max(at - 2, first), stop)[:34]})
        dates, own = [], max(row, self.declared_around(author.row))
        for date in read_dates(tree, lines, author):
            up = tree.parents[tree.owners[date.start]]
            while up > own and up not in self.posts and up not in self._declared:
                up = tree.parents[up]
            if up <= own:
                dates.append(date)
        return dates

    def choose_dates(self, posts: Posts) -> dict[int, list[Date]]:
        """Each post's dates, its own first. That stands where the others' do, and is shown."""
        owners, hidden = self._tree.owners, self._page.hidden_atoms
        found = {row: self._dates(row, author) for row, author in posts.items()}
        places = {x: self._repeats.template(owners[x.start]) for xs in found.values() for x in xs}
        counts = Counter(x for dates in found.values() for x in {places[date] for date in dates})
        scores = {x: x.score + 2 * counts[place] / len(posts) for x, place in places.items()}
        return {
            row: sorted(
                (x for x in dates if scores[x] > 1), key=lambda x: (hidden[x.start], -scores[x])
            )
            for row, dates in found.items()
        }
