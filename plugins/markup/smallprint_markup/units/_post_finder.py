"""Finds posts: the elements that repeat around an author's name and words of their own."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter

from smallprint import HEADINGS, Page, Structure, lazy_pattern
from smallprint_markup.units._bylines import (
    Author,
    Date,
    author_rows,
    names_beside_dates,
    read_authors,
    read_dates,
)

# These are posts even alone: Discourse (without and with scripts), XenForo, phpBB, vBulletin,
# Invision, Flarum, WordPress, Discuz.
POST_CLASSES = frozenset(
    """crawler-post topic-post message--post has-profile postcontainer cPost CommentPost
    comment-body plhin""".split()
)
POST_TYPES = ("/Comment", "/Answer")
_POST_NAME = lazy_pattern(r"comment|reply|message|answer|review|comtr|floor|status", re.IGNORECASE)
_CONVERSATION = lazy_pattern(r"comment|reply|post-?(?:body|msg)|message|回复|回覆", re.IGNORECASE)
_SHORTEST_BODY = 30  # characters
HIGHEST_POST = 14  # ancestors above the name


class FoundPost:
    def __init__(self, row: int, author: Author) -> None:
        self.row, self.author = row, author
        self.date: Date | None = None


class PostFinder:
    def __init__(self, page: Page) -> None:
        tree = self._tree = Structure(page)
        self._page, self._nodes = page, page.nodes
        rows = author_rows(page)
        self._known = self._known_posts(rows) if rows else {}
        self._authors = read_authors(tree, rows) if len(rows) > 1 or self._known else []
        self._shapes = page.siblings.shapes
        self._words: list[int] = []
        self._posts: dict[int, FoundPost] = {}
        self._used: set[int] = set()
        self._series_of: dict[int, list[FoundPost]] = {}
        self._dated: set[int] = set()
        self.anonymous: list[int] = []

    def posts(self) -> list[FoundPost]:
        self._find_series(self._authors, guessed=False)
        alone = {self._known.get(author.row): author for author in reversed(self._authors)}
        for row, author in alone.items():
            if row and self._has_words(post := FoundPost(row, author)):
                self._accept([] if self._repeats_found([post]) else [post])
        if len(self._posts) < 2:
            self._find_series(names_beside_dates(self._tree), guessed=True)
        return list(self._posts.values())

    def is_declared(self, post: FoundPost) -> bool:
        """Whether the markup calls it a post, so that it is not known by its structure alone."""
        return post.author.row in self._known

    def _find_series(self, authors: list[Author], *, guessed: bool) -> None:
        groups: dict[tuple[object, ...], list[Author]] = {}
        for author in authors if len(authors) > 1 else ():
            groups.setdefault(self._shape(author.row), []).append(author)
        repeated = sorted((group for group in groups.values() if len(group) > 1), key=len)[-12:]
        series = [posts for group in repeated if (posts := self._series(group))]
        # A menu beside each name repeats one label, where the names differ.
        varied = [posts for posts in series if len(posts) < 3 or len(self._names(posts)) > 1]
        for posts in sorted(varied or series, key=self._rank):
            if not self._repeats_found(posts) and (not guessed or self._is_conversation(posts)):
                self._accept(self._with_alike(posts))

    def _is_conversation(self, posts: list[FoundPost]) -> bool:
        """A timetable has names beside times too, but nothing in it is called a post or a reply."""
        page, row = self._page, posts[-1].row
        classes = " ".join(self._nodes.classes[row : self._nodes.stops[row]][:100])
        texts = (page.lines[index].text for index in self._lines(row)[-6:])
        is_named = _CONVERSATION.search(" ".join([classes, *(t for t in texts if len(t) < 20)]))
        return len(self._names(posts)) > 1 and is_named is not None

    def _names(self, posts: list[FoundPost]) -> set[str]:
        return {self._page.text(post.author.start, post.author.end) for post in posts[:30]}

    def _known_posts(self, rows: list[int]) -> dict[int, int]:
        """For each name in one, the nearest element that its platform calls a post."""
        page = self._page
        typed = page.rows_with("itemtype")
        declared = {r for r in typed if (page.attribute(r, "itemtype") or "").endswith(POST_TYPES)}
        named = page.rows_with_class(POST_CLASSES)
        declared.update(row for row in named if self._nodes.tags[row] != "section")
        known: dict[int, int] = {}
        for row in rows if declared else ():
            for node in self._tree.ancestors(row, HIGHEST_POST):
                if node in declared:
                    known[row] = node
                    break
        return known

    def _shape(self, row: int) -> tuple[object, ...]:
        """What elements made by one template share."""
        *path, outer = (row, *self._tree.ancestors(row, 3))
        return (*map(self._shapes.__getitem__, path), self._nodes.tags[outer])

    def _series(self, group: list[Author]) -> list[FoundPost]:
        """The posts around names of one shape: the ancestors in which each is the first."""
        chains, previous = [], 0
        for author in group:
            chains.append(
                [up for up in self._tree.ancestors(author.row, HIGHEST_POST) if up > previous]
            )
            previous = author.row
        found: list[FoundPost] = []
        for height in sorted({len(chain) for chain in chains[1:]} - {0})[:4]:
            posts = [
                FoundPost(chain[height - 1], author)
                for author, chain in zip(group, chains, strict=True)
                if len(chain) >= height
            ]
            worded = list(filter(self._has_words, posts))
            if len(posts) < 2 or 3 * len(worded) < len(posts):
                continue
            if self._is_frame(posts[1]) or not self._is_thread(posts):
                break
            # An author's card has a few words too, such as a rank, so longer posts are preferred.
            if 3 * sum(self._has_words(post, _SHORTEST_BODY) for post in worded) >= len(posts):
                return worded
            found = found or worded
        return found

    def _is_frame(self, reply: FoundPost) -> bool:
        """Whether it only holds most of the declared posts, as a page's frame does."""
        row, stop = reply.row, self._nodes.stops[reply.row]
        inside = sum(row < declared < stop for declared in self._known.values())
        return not self.is_declared(reply) and 2 * inside > len(self._known)

    def _lines(self, row: int) -> range:
        page, nodes = self._page, self._nodes
        first = page.line_index(nodes.starts[row])
        return range(first, bisect_left(page.lines, nodes.ends[row], key=itemgetter(0)))

    def _size(self, start: int, end: int) -> int:
        """How many characters of visible text stand outside links."""
        if not self._words:
            page, tags = self._page, self._nodes.tags
            atoms = zip(page.atoms.prose, page.atoms.owners, page.hidden_atoms, strict=True)
            sizes = [
                0 if hidden or tags[owner] == "a" else len(text.strip())
                for text, owner, hidden in atoms
            ]
            self._words = list(accumulate(sizes, initial=0))
        return self._words[end] - self._words[start]

    def _has_words(self, post: FoundPost, least: int = 0) -> bool:
        """Whether it says anything besides the name's own short line."""
        start, end = self._nodes.starts[post.row], self._nodes.ends[post.row]
        line = self._page.lines[post.author.line]
        beside = self._size(max(start, line.start), min(end, line.end))
        name = self._size(post.author.start, post.author.end)
        is_one_line = len(self._lines(post.row)) == 1
        return self._size(start, end) > (name + 20 if is_one_line else beside + least)

    def _is_thread(self, posts: list[FoundPost]) -> bool:
        """Posts are two of these: dated, called so, by several people. A listing has titles."""
        page, sample = self._page, posts[:8]
        names = " ".join(
            f"{self._nodes.classes[row]} {page.attribute(row, 'id')} {self._nodes.tags[row]}"
            for row in (posts[-1].row, self._nodes.parents[posts[-1].row])
        )
        inside = " ".join(
            self._nodes.classes[posts[-1].row : self._nodes.stops[posts[-1].row]][:20]
        )
        is_named = _POST_NAME.search(names) or "post-body" in inside.lower()
        if all(post.author.row in self._known for post in sample):
            return True
        titles = {self._linked_title(post) for post in sample} - {""}
        if 3 * len(titles) > 2 * len(sample):
            return False
        dated = sum(any(read_dates(self._tree, self._lines(p.row), p.author)) for p in sample)
        signs = 2 * dated > len(sample), is_named, len(self._names(posts)) > 1
        return sum(map(bool, signs)) > 1

    def _linked_title(self, post: FoundPost) -> str:
        page, nodes = self._page, self._nodes
        for index in self._lines(post.row)[:8]:
            line = page.lines[index]
            tag, classes = nodes.tags[line.block], nodes.classes[line.block]
            is_title = tag in HEADINGS or tag == "header" or "title" in classes
            if is_title and index != post.author.line:
                rows = (*range(line.block, nodes.stops[line.block])[:4], nodes.parents[line.block])
                hrefs = filter(None, (page.attribute(row, "href") for row in rows))
                if any("#" not in href for href in hrefs):
                    return line.text
        return ""

    def _rank(self, posts: list[FoundPost]) -> tuple[int, int, int]:
        """The series with the most words comes first, and a whole box is the less likely name."""
        starts, ends = self._nodes.starts, self._nodes.ends
        words = sum(self._size(starts[post.row], ends[post.row]) for post in posts)
        author = posts[0].author.row
        is_box = self._nodes.tags[author] in ("div", "td")
        return -words * (2 if is_box else 3), -len(posts), author - posts[0].row

    def _repeats_found(self, posts: list[FoundPost]) -> bool:
        """Another name in the same posts, such as an editor's, makes no second series."""
        nodes, repeats = self._nodes, 0
        for post in posts:
            around = (post.row, *self._tree.ancestors(post.row, HIGHEST_POST))
            outer = next((self._posts[row] for row in around if row in self._posts), None)
            if outer:
                size = self._size(nodes.starts[post.row], nodes.ends[post.row])
                whole = self._size(nodes.starts[outer.row], nodes.ends[outer.row])
                holds_name = post.row <= outer.author.row < nodes.stops[post.row]
                name = self._page.text(post.author.start, post.author.end)
                is_same = name == self._page.text(outer.author.start, outer.author.end)
                repeats += holds_name or size == whole or (is_same and len(posts) > 1)
        return 2 * repeats > len(posts)

    def _with_alike(self, posts: list[FoundPost]) -> Iterator[FoundPost]:
        """The series, and the posts of the same shape that it missed.

        A moderator's name has another shape, and the first post or a lone reply another depth.
        """
        yield from posts
        tree, rows = self._tree, {post.row for post in posts}
        shapes = {self._shapes[row] for row in rows}
        parents, model = {tree.parents[row] for row in rows}, posts[0]
        depths = self._nodes.depths
        height = depths[model.author.row] - depths[model.row]
        alike = {self._shapes[post.author.row] for post in posts}
        previous = 0
        for author in self._authors:
            for up, row in enumerate(tree.ancestors(author.row, HIGHEST_POST), 1):
                if row <= previous or row in rows:
                    break
                is_near = tree.parents[row] in parents or (
                    up == height
                    and self._shapes[author.row] in alike
                    and self._nests(row, rows, model.row)
                )
                if is_near and self._shapes[row] in shapes:
                    rows.add(row)
                    yield from filter(self._has_words, [FoundPost(row, author)])
                    break
            previous = author.row
        for row in (row for parent in parents for row in tree.children(parent)):
            is_alike = row not in rows and tree.classes[row] and self._shapes[row] in shapes
            if is_alike and self._size(tree.starts[row], tree.ends[row]):
                self.anonymous.append(row)

    def _nests(self, row: int, posts: set[int], first: int) -> bool:
        """Whether it lies in one of the posts, or holds the first."""
        holds_first = row < first < self._tree.stops[row]
        return holds_first or not posts.isdisjoint(self._tree.ancestors(row, HIGHEST_POST))

    def _accept(self, found: Iterable[FoundPost]) -> None:
        posts = []
        for post in found:
            is_new = post.row not in self._posts and post.author.start not in self._used
            if is_new:
                self._posts[post.row] = post
                self._used.update(range(post.author.start, post.author.end))
                posts.append(post)
        posts.sort(key=lambda post: post.row)
        self._series_of.update(dict.fromkeys((post.row for post in posts), posts))

    def series_of(self, post: FoundPost) -> list[FoundPost]:
        return self._series_of[post.row]

    def date_of(self, post: FoundPost) -> Date | None:
        """Dates are slow to find, so a series has them read when the first is asked for."""
        series = self._series_of[post.row]
        if series[0].row not in self._dated:
            self._dated.add(series[0].row)
            self._choose_dates(series)
        return post.date

    def _header(self, row: int, line: int) -> int:
        """The element before a post that holds its date and number, or else the post."""
        tree, block = self._tree, self._page.lines[max(line - 1, 0)].block
        for node in (block, *tree.ancestors(block, 3)):
            is_before = tree.parents[node] == tree.parents[row] and node < row
            if is_before and tree.atom_count(node) < 32 and "head" in tree.classes[node]:
                return node
        return row

    def _is_in_reply(self, date: Date, post: FoundPost) -> bool:
        """A comment under a post has a date of its own, even if its words are not kept."""
        for row in self._tree.ancestors(self._page.atoms.owners[date.start], HIGHEST_POST):
            if row <= post.row or row <= post.author.row < self._nodes.stops[row]:
                break
            if (self._page.attribute(row, "itemtype") or "").endswith(POST_TYPES):
                return True
        return False

    def _choose_dates(self, posts: Sequence[FoundPost]) -> None:
        """A post's date stands where the others' do, unlike a date in its words."""
        page, options, firsts = self._page, [], []
        for index, post in enumerate(posts):
            lines = self._lines(post.row)
            if index + 1 < len(posts):
                lines = lines[: max(self._lines(posts[index + 1].row).start - lines.start, 1)]
            firsts.append(self._nodes.starts[self._header(post.row, lines.start)])
            lines = range(page.line_index(firsts[-1]), lines.stop)
            near = read_dates(self._tree, lines, post.author)
            found = (date for date in near if not self._is_in_reply(date, post))
            options.append([(date, self._shape(page.atoms.owners[date.start])) for date in found])
        counts = Counter(shape for dates in options for shape in {shape for _, shape in dates})
        for post, dates, first in zip(posts, options, firsts, strict=True):
            best = 0.0
            for date, shape in dates:
                score = date.score + 2 * counts[shape] / len(posts) - 1
                atoms = range(date.start, date.end)
                inside = first <= date.start < self._nodes.ends[post.row]
                if score > best and inside and self._used.isdisjoint(atoms):
                    best, post.date = score, date
            if post.date:
                self._used.update(range(post.date.start, post.date.end))
