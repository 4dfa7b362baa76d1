"""Finds the element in which each post of a series has its own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from smallprint import HEADINGS, Line, Structure, lazy_pattern
from smallprint.markup import ReadAs
from smallprint_markup.units._bylines import Name
from smallprint_markup.units._dates import is_date
from smallprint_markup.units._series import Repeats
from smallprint_markup.units._threads import HIGHEST_POST, SAMPLE, Posts

_ASIDE_CLASS = lazy_pattern(
    r"(?i)signature|author|profile|meta\b|metadata|footer|share|\bsign?\b|\bbio\b"
)
# The author writes these, so they are parts of a body and not its element.
_WRITTEN_TAGS = HEADINGS | {"p", "pre", "ul", "ol", "li"}
_QUOTE_CLASS = lazy_pattern(r"(?i)quote(?:main|content)?(?!\S)|onebox")
# These open a quotation whose box has no such class.
_ATTRIBUTION = lazy_pattern(r"Originally Posted by |引用.{1,40}(?:发表|发言|說|说)")
_LONGEST_CONTROL = 25  # bytes, as in "Click to expand..."
_LONG_LINE = 100  # bytes; one long post must not outvote the others
_SHORTEST_LINE = 12  # bytes, in the mean post; anything shorter is a label or a count

_Place = tuple[int, int]
"""An element's depth in its post, and its shape."""


def find_bodies(repeats: Repeats, posts: Posts, stops: dict[int, int]) -> dict[int, list[int]]:
    """The rows of each post's body. `stops` has the row at which each post's replies begin."""
    tree, shapes, depths = repeats.tree, repeats.shapes, repeats.page.nodes.depths
    if (place := _elect(repeats, posts, stops)) is None:
        return {row: [] for row in posts}
    return {
        row: [
            part
            for part in range(row, stops[row])
            if shapes[part] == place[1] and depths[part] - depths[row] == place[0]
            if not part <= name.row < tree.stops[part]
        ]
        for row, name in posts.items()
    }


def written_lines(tree: Structure, bodies: dict[int, list[int]]) -> dict[int, list[Line]]:
    """What each author wrote or quoted. A short line that several posts have is a control."""
    lines = {
        row: [
            line
            for body in parts
            for line in _own_lines(tree, row, body, tree.stops[body])
            if line.text and _is_written(tree, body, line)
        ]
        for row, parts in bodies.items()
    }
    times = Counter(text for said in lines.values() for text in {line.text for line in said})
    return {row: [x for x in lines[row] if times[x.text] == 1 or _says_much(x)] for row in lines}


def read_body(tree: Structure, name: Name, body: list[int]) -> Iterator[ReadAs]:
    """Keeps an author's words from being a heading, and another's words from being theirs."""
    page = tree.page
    # This role lets a screen reader jump to each post.
    yield from (ReadAs(page.node(x), "div") for x in body if page.attribute(x, "role") == "heading")
    for line in page.lines_in(name.end, max(name.end, tree.ends[body[-1]])):
        if _ATTRIBUTION.match(line.text):
            box = tree.parents[line.block]
            is_apart = box > name.row and not box <= body[0] < tree.stops[box]
            if is_apart and not _is_quoted(tree, _path(tree, name.row, box)):
                yield ReadAs(page.node(box), "blockquote")


def _path(tree: Structure, body: int, row: int) -> list[int]:
    """The element and its ancestors below the body."""
    path: list[int] = []
    while row > body and len(path) < HIGHEST_POST:
        path.append(row)
        row = tree.parents[row]
    return path


def _is_quoted(tree: Structure, path: list[int]) -> bool:
    return any(tree.tags[x] == "blockquote" or _QUOTE_CLASS.search(tree.classes[x]) for x in path)


def _is_written(tree: Structure, body: int, line: Line) -> bool:
    """A box with a class of its own may be an advertisement or a control, unless it quotes."""
    path = _path(tree, body, line.block)
    if not [up for up in path if tree.classes[up] and tree.tags[up] not in _WRITTEN_TAGS]:
        return True
    return _is_quoted(tree, path) and (_says_much(line) or tree.tags[line.block] in _WRITTEN_TAGS)


def _says_much(line: Line) -> bool:
    return len(line.text.encode()) > _LONGEST_CONTROL or line.text.endswith((":", "："))


def _elect(repeats: Repeats, posts: Posts, stops: dict[int, int]) -> _Place | None:
    """The innermost place, apart from the author's name, where most posts say something new."""
    tree, depths = repeats.tree, repeats.page.nodes.depths
    sample = {row: list(_own_lines(tree, row, row, stops[row])) for row in list(posts)[:SAMPLE]}
    times = Counter(line.text for lines in sample.values() for line in lines)
    scores = Counter[_Place]()
    for row, lines in sample.items():
        longest: dict[_Place, int] = {}
        for line in lines:
            if times[line.text] > 1 or (len(line.text) < _LONG_LINE and is_date(line.text)):
                continue
            size = min(len(line.text[:_LONG_LINE].encode()), _LONG_LINE)
            for part in _path(tree, row, line.block):
                if part <= posts[row].row < tree.stops[part]:
                    break
                place = depths[part] - depths[row], repeats.shapes[part]
                longest[place] = max(longest.get(place, 0), size)
        scores.update(longest)
    most = max(scores.values(), default=0)
    best = [place for place, score in scores.items() if 5 * score >= 4 * most]
    is_worded = most >= _SHORTEST_LINE * len(sample)
    boxes = [place for place in best if tree.page.nodes.tags[place[1]] not in _WRITTEN_TAGS]
    return (max(boxes) if boxes else min(best)) if is_worded else None


def _own_lines(tree: Structure, post: int, row: int, stop: int) -> Iterator[Line]:
    """The lines of a post's rows `row:stop` that are shown, but for a signature and the like."""
    page, hidden = tree.page, tree.page.hidden_atoms
    end = tree.ends[row] if stop == tree.stops[row] else tree.starts[stop]
    for line in page.lines_in(tree.starts[row], end):
        if hidden.find(0, line.start, line.end) >= 0 or hidden[tree.starts[post]]:
            part = line.block
            while part > post and not _is_aside(tree.classes[part]):
                part = tree.parents[part]
            if part <= post:
                yield line


@lru_cache(maxsize=1024)
def _is_aside(classes: str) -> bool:
    return _ASIDE_CLASS.search(classes) is not None
