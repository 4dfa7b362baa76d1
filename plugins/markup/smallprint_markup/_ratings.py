"""Ratings that are drawn as stars, of which a style sheet fills only some."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import attrs

from smallprint import Page, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Replace
from smallprint_markup._icon_signs import label_of

_NAME = lazy_pattern(r"(?i:(?<![a-z])(?:all)?(?:stars?|ratings?))(?![a-z])|[a-z](?:Star|Rating)")
_GLYPHS = "★☆✩✭✮✰⭐\ufe0f"
# With one of these, the visitor gives the rating, or the stars are pictures, which are shown.
_OTHER_TAGS = frozenset({"input", "label", "select", "img"})
# Such stars count the votes for each score, filter a list, or give a forum member's rank.
_OTHER_NAME = lazy_pattern(r"(?i)histogram|distribution|progress|bar(?!e)|filter|facet|rank|author")
_SCORE = r"(?<![\d.,])(\d{1,2}(?:[.,]\d+)?)"
_STATED = lazy_pattern(
    rf"(?i){_SCORE}\s*(?:(?:stars?|sterne?|étoiles?)\s*)?"
    r"(?:/|out of|of|von|sur|de|su|van)\s*(5|10)(?:[.,]0)?(?!\d)"
)
_COUNTED = lazy_pattern(
    rf"(?i)^\D{{0,16}}{_SCORE}[ -]?(?:stars?\b|stern|étoile|颗?星)(?!\W*(?:&|and|or)\b)"
)
_SPOKEN = lazy_pattern(r"(?i)stars?\b|rat(?:ed|ing)|stern|étoile|estrella|星|评分")
_SCORE_ATTRIBUTES = ("data-rating", "data-rated", "data-score", "data-stars")
_DECLARED = lazy_pattern(r"\s*([0-5](?:\.\d+)?)\s*")
_FILL = lazy_pattern(r"(?<![\w-])(?:width|--rating|--percent):\s*(\d{1,3}(?:\.\d+)?)%")
_CLASS_SCORE = lazy_pattern(r"stars?(?:-[a-z]+)?[-_]?([1-5])(?:[-_.]?([05]))?(?![\w.-])")
_HALF = lazy_pattern(r"half")
_EMPTY = lazy_pattern(
    r"(?<![a-z])(?:off|empty|far|o|regular|outlined?|border|in?active|unfilled)\b"
)
_FULL = lazy_pattern(
    r"(?<![a-z])(?:on|full|fill|filled|fas|solid|active|checked|selected)(?![a-z])"
)
_STARS = 5
_LARGEST_WIDGET = 60  # elements
_LONGEST_LABEL = 60  # characters
_NEAR = 12  # atoms on each side, in which the page may write the score as well
_WRITTEN = lazy_pattern(r"(?i)(?<![\d.,$£€])[0-5](?:[.,]\d{1,2}(?!\d)| ?(?:/|out of|stars?\b|星))")


class _Widget(NamedTuple):
    """Stars have no words to keep, so the atoms reach to the lines on each side."""

    start: int
    end: int
    row: int


@attrs.frozen
class Ratings:
    """Shows a row of stars as its score, such as `★ 3.5/5`."""

    def read(self, page: Page) -> Iterator[Deferred]:
        rows = page.rows_by_class("star", "rating", where=_NAME.search)
        rows += (row for row in page.rows_with("aria-label") if _is_rating(label_of(page, row)))
        if rows and page.lines:
            tree = Structure(page)
            yield Deferred(list(_widgets(tree, sorted(rows))), partial(_read_widget, tree))


def _is_rating(label: str) -> bool:
    """A slide is numbered "2 of 5" too, so the label must speak of stars or of rating."""
    return (
        len(label) <= _LONGEST_LABEL
        and any(map(str.isdigit, label))
        and bool(_SPOKEN.search(label))
    )


def _widgets(tree: Structure, rows: list[int]) -> Iterator[_Widget]:
    """The outermost of these elements that have no text but stars."""
    page, reached = tree.page, 0
    for row in rows:
        is_small = tree.stops[row] - row <= _LARGEST_WIDGET
        if row >= reached and is_small and not "".join(tree.raw_prose(row).split()).strip(_GLYPHS):
            reached = tree.stops[row]
            first, last = page.line_index(tree.starts[row]) - 1, page.line_index(tree.ends[row]) + 1
            near = page.lines[max(first, 0) : last]
            yield _Widget(near[0].start, near[-1].end, row)


def _read_widget(tree: Structure, widget: _Widget) -> Iterator[Replace]:
    page, row, node = tree.page, widget.row, tree.page.node(widget.row)
    parts = range(row, tree.stops[row])
    names = " ".join([tree.classes[part] for part in (tree.parents[row], *parts)])
    if not _OTHER_TAGS.isdisjoint(tree.tags[row : parts.stop]) or _OTHER_NAME.search(names):
        return
    # A control for giving a rating has a label for each star.
    following = parts.stop if parts.stop < tree.stops[tree.parents[row]] else 0
    if any(_is_rating(label_of(page, other)) for other in (tree.previous(row), following)):
        return
    glyphs = "".join(node.text.split()).replace("\ufe0f", "")
    stars = _stars(tree, parts)
    score = _stated(page, parts) or _filled(page, parts, len(glyphs) or len(stars))
    score = score or _count(tree, stars) or _named(tree.classes[row])
    is_styled = len(glyphs) > _STARS or len({tree.classes[star] for star in stars}) > 1
    if glyphs and (len(set(glyphs)) > 1 or not (score or is_styled)):
        return  # They are typed as they are shown.
    is_news = score and not score.startswith(("0/", "0%")) and not _is_written(tree, row)
    if is_news or glyphs:
        yield Replace(node, "rating-stars", Label(f"★ {score}") if is_news else None, says="")


def _stated(page: Page, parts: range) -> str | None:
    """The score in a label or an attribute. Stars that each have their own are controls."""
    scores = set()
    for part in parts:
        label = label_of(page, part)
        if stated := _STATED.search(label):
            scores.add(f"{_short(stated[1])}/{stated[2]}")
        elif counted := _COUNTED.match(label):
            scores.add(_short(counted[1]))
    for name in () if scores else _SCORE_ATTRIBUTES:
        if declared := _DECLARED.fullmatch(page.attribute(parts[0], name) or ""):
            scores.add(_short(declared[1]))
    return scores.pop() if len(scores) == 1 else None


def _filled(page: Page, parts: range, drawn: int) -> str | None:
    """How far a layer of full stars covers one of empty ones."""
    styles = (page.attribute(part, "style") or "" for part in parts)
    shares = {float(fill[1]) for style in styles if (fill := _FILL.search(style))}
    # Each of five stars may be filled by itself.
    if len(shares) != 1 or not 0 <= (share := shares.pop()) <= 100:
        return None
    return f"{_short(share * _STARS / 100)}/5" if drawn in (_STARS, 2 * _STARS) else None


def _stars(tree: Structure, parts: range) -> list[int]:
    """The first set of five children."""
    groups = (tree.children(part) for part in parts)
    return next((group for group in groups if len(group) == _STARS), [])


def _count(tree: Structure, stars: list[int]) -> str | None:
    """By each star's classes. Five alike may be the background, unless they are called full."""
    names = [" ".join(tree.classes[star : tree.stops[star]]).lower() for star in stars]
    values = [
        0.5 if _HALF.search(x) else 0 if _EMPTY.search(x) else 1 if _FULL.search(x) else None
        for x in names
    ]
    if not values or set(values) == {None} or (set(values) == {1} and _has_layers(tree, stars[0])):
        return None
    # A page names only the full stars or only the others.
    unnamed = 0 if 1 in values else 1
    filled = [unnamed if value is None else value for value in values]
    return f"{_short(sum(filled))}/5" if filled == sorted(filled, reverse=True) else None


def _has_layers(tree: Structure, star: int) -> bool:
    """Whether something may cover the stars. In one drawing, a gradient or a mask does."""
    if tree.tags[tree.parents[star]] == "svg":
        return True
    layers = tree.children(tree.parents[tree.parents[star]])
    return sum(len(tree.children(layer)) == _STARS for layer in layers) > 1


def _named(classes: str) -> str | None:
    """As in `stars-4-5`."""
    named = _CLASS_SCORE.search(classes)
    return _short(f"{named[1]}.{named[2] or 0}") if named else None


def _is_written(tree: Structure, row: int) -> bool:
    """Whether the page also gives a score in words, in a small element around the stars."""
    holders = (up for up in tree.ancestors(row, 3) if tree.raw_prose(up).strip(_GLYPHS + " \t\r\n"))
    holder = next(holders, row)
    start = max(tree.starts[holder], tree.starts[row] - _NEAR)
    end = min(tree.ends[holder], tree.ends[row] + _NEAR)
    texts = (text.strip() for text in tree.prose[start:end])
    return any(len(text) <= _LONGEST_LABEL and _WRITTEN.search(text) for text in texts)


def _short(score: str | float) -> str:
    return f"{round(float(str(score).replace(',', '.')), 2):g}"
