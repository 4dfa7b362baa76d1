"""Lists as editors write them: with markers in the text, or flat with a level on each item."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial

import attrs

from smallprint import Page, Span, Structure, lazy_pattern
from smallprint.markup import Answer, Deferred, ItemRole, ReadAs, Replace, Seams
from smallprint_markup._clauses import (
    drawn_marker,
    marker_lines,
    read_clause_table,
    read_marker_line,
    read_marker_seam,
    read_numbered_list,
)

_LISTS = frozenset({"ul", "ol", "menu", "dir"})
_LEVEL_CLASS = lazy_pattern(r"(?:lst-kix_\w+|ql-indent)-([0-9])")  # Google Docs' and Quill's
_COUNTER_CLASS = lazy_pattern(r"(?:(lower|upper)[-_]?|(?<![a-z]))(alpha|latin|roman)(?![a-z])")
_TYPED_BULLETS = frozenset("•●▪◦∙")
_MARKER_OPENINGS = _TYPED_BULLETS.union("#0123456789")
_SHORTEST_STEP = 40  # characters after a number on a line of its own; a quantity has fewer
_LEVEL = lazy_pattern(r"mso-list:\s*l\d+\s+level(\d)")
_INDENT = lazy_pattern(r"margin-left:\s*(\d{0,4}\.?\d{1,4})(pt|in|cm)")
_POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35}
_LEVEL_POINTS = 36
# The Symbol, Courier and Wingdings fonts draw these letters as bullets.
_BULLET = lazy_pattern(r"[·•o§Øüvnlqu\-–\uf000-\uf0ff]")
_NUMBER = lazy_pattern(r"([0-9]{1,6})[.)、．]")
_OTHER_MARKER = lazy_pattern(r"[(（]?\w{1,4}(?:\.\d+)*[.)）、]?")


@attrs.frozen
class Lists:
    """Reads the lists of word processors, and steps and clauses that spell out their markers."""

    def read(self, page: Page) -> Iterator[Deferred | Seams]:
        tree = Structure(page)
        numbers = cache(partial(_numbers, tree))
        yield Deferred(page.rows("li"), partial(_read_written_marker, tree, numbers))
        named = page.rows_by_class("lst-kix", "ql-indent", "alpha", "latin", "roman")
        drawn = {*page.rows_with("data-aria-level"), *page.rows_with("data-list-text"), *named}
        drawn.update(x for row in named if tree.tags[row] in _LISTS for x in numbers(row))
        yield Deferred(sorted(x for x in drawn if tree.tags[x] == "li"), partial(_read_item, tree))
        paragraphs = page.rows_by_class("mso", "listparagraph", where=_names_word_style)
        yield Deferred(paragraphs, partial(_read_word_item, tree))
        yield Deferred(page.rows("ol"), partial(read_numbered_list, tree))
        yield Deferred(page.rows("table"), partial(read_clause_table, tree))
        yield Deferred(marker_lines(tree), partial(read_marker_line, tree))
        yield Seams(partial(read_marker_seam, tree))


def _numbers(tree: Structure, holder: int) -> dict[int, int]:
    """The number of each item, or in a bulleted list its place."""
    if tree.tags[holder] == "ol":
        return tree.item_numbers(holder)
    return {row: place for place, row in enumerate(tree.outermost(holder, {"li"}, _LISTS), 1)}


def _read_written_marker(
    tree: Structure, numbers: Callable[[int], dict[int, int]], item: int
) -> Iterator[ReadAs | Replace]:
    """An item's number or bullet, in an element of its own, repeats the one that exits write."""
    atom, last = tree.starts[item], min(tree.ends[item], tree.starts[item] + 6)
    while atom < last and not tree.prose[atom].strip():
        atom += 1
    if atom == last or (text := tree.prose[atom].strip())[0] not in _MARKER_OPENINGS:
        return
    marker = Replace(Span(atom, atom + 1), "list-marker", says=text)
    if text in _TYPED_BULLETS:
        yield marker
    elif (holder := _list_of(tree, item)) and _is_step_number(tree, item, atom):
        number = numbers(holder).get(item)
        if text.lstrip("#0").rstrip(".)") == str(number):
            role = ItemRole(number, _level(tree, item, holder))
            yield ReadAs(tree.page.node(item), role, replacing=marker)


def _list_of(tree: Structure, item: int) -> int:
    return next((up for up in tree.ancestors(item, 4) if tree.tags[up] in _LISTS), 0)


def _read_item(tree: Structure, item: int) -> Iterator[ReadAs]:
    """An item's level and marker, where a class or an attribute gives them."""
    page, holder = tree.page, _list_of(tree, item)
    level = _level(tree, item, holder)
    counter = _counter(tree, holder) if tree.tags[holder] == "ol" else None
    drawn = drawn_marker(tree, item)
    if holder and (level is not None or counter or drawn):
        yield ReadAs(page.node(item), ItemRole(level=level, counter=counter, marker=drawn))


def _counter(tree: Structure, holder: int) -> str | None:
    """With its style sheet missing, a list's class may still say how it counts."""
    match = _COUNTER_CLASS.search(tree.classes[holder].lower())
    return match and f"{match[1] or 'lower'}-{match[2]}"


def _level(tree: Structure, item: int, holder: int) -> int | None:
    if level := tree.number(item, "data-aria-level"):  # Word for the web
        return level - 1
    classes = tree.classes[holder] + tree.classes[item]
    match = classes and _LEVEL_CLASS.search(classes)
    return int(match[1]) if match else None


def _is_step_number(tree: Structure, item: int, atom: int) -> bool:
    """It has a point after it, or stands on its own line above more than a quantity would."""
    text, end = tree.prose[atom].strip(), tree.ends[item]
    if tree.owners[atom] == item or atom + 1 == end or not text.strip("#.)").isdigit():
        return False
    lines = tree.page.lines_in(atom, end)
    is_alone = lines[0].text == text and sum(len(x.text) for x in lines[1:4]) > _SHORTEST_STEP
    return is_alone or (not text.isdigit() and not tree.prose[atom + 1][:1].isdigit())


def _names_word_style(classes: str) -> bool:
    return any(name.startswith(("Mso", "ListParagraph")) for name in classes.split())


def _read_word_item(tree: Structure, row: int) -> Iterator[Answer]:
    """Word's items are paragraphs that start with a marker."""
    page, prose = tree.page, tree.prose
    style = page.attribute(row, "style") or ""
    listed = _LEVEL.search(style)
    atoms = range(tree.starts[row], tree.ends[row])[:8]
    first = next((atom for atom in atoms if prose[atom].strip()), None)
    if tree.tags[row] != "p" or first is None or not (listed or "MsoList" in tree.classes[row]):
        return
    marker = prose[first].strip()
    padded = first + 1 < tree.ends[row] and prose[first + 1].isspace()
    ignored = "mso-list:Ignore" in (page.attribute(tree.owners[first], "style") or "")
    marked = (padded or ignored) and (_BULLET.fullmatch(marker) or _OTHER_MARKER.fullmatch(marker))
    if not marked and not listed:
        return
    level = int(listed[1]) - 1 if listed else _level_of_indent(style)
    number = _NUMBER.fullmatch(marker)
    if marked and (number or _BULLET.fullmatch(marker)):
        role = ItemRole(int(number[1]) if number else None, level)
        replacing = Replace(Span(first, first + 1), "list-marker", says=marker)
        yield ReadAs(page.node(row), role, replacing=replacing)
    elif marked and padded:
        # A marker such as `(b)` or `2.1` stays, since the text may refer to it.
        yield Replace(Span(first + 1, first + 2), "list-marker", " ")
    yield ReadAs(page.node(row), ItemRole(level=level))


def _level_of_indent(style: str) -> int:
    """Saved as a filtered page, an item has only its margin to show its level."""
    indent = _INDENT.search(style)
    return round(float(indent[1]) * _POINTS[indent[2]] / _LEVEL_POINTS) - 1 if indent else 0
