"""Guesses at a layout: texts that only the markup joins or parts, and tables that hold no data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import attrs

from smallprint import Line, Page, Span, Structure, lazy_pattern
from smallprint.document import Block, CodeBlock, Heading, Paragraph, Post, Quote, Table, block_text
from smallprint.markup import Deferred, Join, Layouts, Replace, Seam, Seams
from smallprint.text import CURRENCY_SIGNS

# Editors start a run anywhere, even inside a word, and highlighters mark part of one.
_RUN_CLASS = lazy_pattern(
    r"[a-zA-Z]\d+(?: [a-z]\d+)*$|font\d|Apple-|Mso|SpellE|GramE|ql-|ne-|bjh-|wixui-|hljs|token"
    r"|.*(?:TextRun|[Dd]rop-?[Cc]ap|[Hh]ighlight|small-?caps|has-inline-color)"
)
_FIELD_CLASS = lazy_pattern(
    r"(?i)amount|quantity|qty|unit|name|ingredient|label|value|type|badge|required|optional"
    r"|[-_](?:title|text)$"
)
_CHOICE_CLASS = lazy_pattern(r"(?i)(?<![\w-])(?:size|swatch|variant|option|chip)(?![a-z]|-\d)")
_EMPHASIS_TAGS = frozenset({"em", "mark", "u", "font", "wbr", "sup", "sub", "abbr"})
_FIRST_CJK = "\u2e80"
_APART = Seam("apart")
# No line of its own starts in this way.
_CONTINUATION = lazy_pattern(r"[,;.](?:$|\s(?!\.))|[，。；、]")
_FRACTION = lazy_pattern(r"[1-7][/⁄][2-8]")
_DIGIT = lazy_pattern(rb"\d")
_PLAIN_BLOCKS = ("div", "p")
_MOST_PIECES = 6  # lines of a sentence whose parts are blocks
_LONGEST_LABEL = 32  # bytes; a longer heading may state something by itself
_LONGEST_CELL = 600  # characters; a longer cell holds an article
_LONGEST_HEADED_CELL = 3000  # the same, below a header


@attrs.frozen
class Layout:
    """Parts texts that touch, joins a sentence's pieces, and unwraps layout tables."""

    def read(self, page: Page) -> Iterator[Seams | Layouts | Deferred]:
        tree = Structure(page)
        yield Seams(partial(_read_seam, tree))
        yield Layouts(partial(_is_layout, tree))
        openings = [line for line in page.lines if line.text and line.text[0] in ",;.，。；、"]
        yield Deferred(openings, partial(_join_sentence, tree))
        yield _bare_headings(tree)


def _is_layout(
    tree: Structure, table: int, rows: Sequence[Sequence[Sequence[Block]]], has_header: bool
) -> bool:
    cells = [cell for row in rows for cell in row]
    kinds = {type(block) for cell in cells for block in cell}
    if Post in kinds:
        return True
    if has_header:
        return any(_is_long(cell, _LONGEST_HEADED_CELL) for cell in cells)
    if len(rows) < 2 or max(map(len, rows)) < 2 or kinds & {Heading, CodeBlock, Quote, Table}:
        return True
    return any(tree.outermost(table, {"table"})) or any(_is_long(x, _LONGEST_CELL) for x in cells)


def _is_long(blocks: Sequence[Block], most: int) -> bool:
    """A single paragraph fits in a cell however long it is, unless it has lines of its own."""
    if len(blocks) == 1 and isinstance(first := blocks[0], Paragraph) and len(first.inlines) < 3:
        return False
    text = block_text(blocks)
    return len(text) > most and "\n" in text


def _join_sentence(tree: Structure, line: Line) -> Iterator[Join]:
    """A line that opens with a comma goes on from the one before, as a style sheet would show."""
    page, index = tree.page, tree.page.line_index(line.start)
    if not index or not _CONTINUATION.match(line.text):
        return
    box = page.enclosing(page.lines[index - 1].start, line.end)
    start, end = tree.starts[box], tree.ends[box]
    is_small = page.line_index(end) - page.line_index(start) <= _MOST_PIECES
    pieces = page.lines_in(start, end) if is_small else ()
    if not pieces or any(piece.text.endswith((".", "。")) for piece in pieces[:-1]):
        pieces = page.lines[index - 1 : index + 1]
    if all(x.text and (x.block <= box or tree.tags[x.block] in _PLAIN_BLOCKS) for x in pieces):
        yield Join(pieces[0], ["" if _CONTINUATION.match(x.text) else " " for x in pieces[1:]])


def _bare_headings(tree: Structure) -> Deferred:
    """A short heading goes with its section, if the scope left out all that the page has there."""
    page, ends = tree.page, dict[int, int]()
    following = [len(tree.prose)] * 7  # where the next heading of each rank or a higher one starts
    headings = sorted((row, rank) for rank in range(1, 7) for row in page.rows(f"h{rank}"))
    for row, rank in reversed(headings):
        ends[row], following[rank:] = following[rank], [tree.starts[row]] * (7 - rank)

    def read(row: int) -> Iterator[Replace]:
        first, stop = page.line_index(tree.starts[row]), page.line_index(tree.ends[row])
        if stop - first != 1 or len(text := page.lines[first].text.encode()) > _LONGEST_LABEL:
            return
        is_link = "a" in (tree.tags[tree.parents[row]], *tree.tags[row : tree.stops[row]])
        if page.line_index(ends[row]) > stop and not is_link and not _DIGIT.search(text):
            heading, section = page.node(row), Span(tree.ends[row], ends[row])
            yield Replace(heading, "empty-section", if_kept=[heading], unless_kept=[section])

    return Deferred([row for row, rank in headings if rank > 1], read)


def is_named(tree: Structure, rows: list[int]) -> bool:
    """Whether an element has a class that says more than an editor's run of text does."""
    return any(tree.classes[row] and not _RUN_CLASS.match(tree.classes[row]) for row in rows)


def _read_seam(tree: Structure, before: int, after: int) -> Seam | None:
    return _APART if _are_separate_items(tree, before, after) else None


def _are_separate_items(tree: Structure, before: int, after: int) -> bool:
    """Whether the markup and the texts themselves show that they are two things."""
    tags, left, right = tree.tags, tree.prose[before], tree.prose[after]
    if left[-1].isspace() or right[0].isspace():
        return False
    closed, opened, parent = tree.between(before, after)
    if not closed and not opened:
        # An empty element between them, unlike a comment, draws an icon or a divider.
        return tree.classes[max(tree.page.atoms.tail_of[after], 0)] != ""
    last, first = left[-1], right[0]
    if any(tags[row] in _EMPHASIS_TAGS for row in (*closed[-1:], *opened[-1:])) or first == "(":
        return False
    if last.isdigit() and (first in CURRENCY_SIGNS or _FRACTION.fullmatch(right.rstrip())):
        return True
    siblings = bool(closed and opened)
    in_prose = tags[parent] == "p"
    if siblings and first.isalpha() and _are_fields(tree, closed[-1], opened[-1], parent):
        return not (last.isdigit() and len(right.strip()) <= 2)
    if siblings and all(_CHOICE_CLASS.search(tree.classes[x[-1]]) for x in (closed, opened)):
        return True
    named = is_named(tree, closed + opened)
    if not named and not (siblings and not in_prose and is_named(tree, [parent])):
        return False
    if max(last, first) >= _FIRST_CJK:
        return siblings and not in_prose and _are_chinese_items(left, right)
    if last in ".!?":
        # A sentence has ended. A dotted name, as in `os.path`, has not.
        is_marker = siblings and in_prose and len(left) == 2
        return is_marker or (" " in left.strip() and (siblings or first.isupper()))
    if not last.isalnum():
        return siblings or first.isupper() or last == ":"
    if last.isdigit():
        # A unit, as in `9.5x`, stays with its number.
        unit = first.isalpha() and len(right.strip()) <= 2
        return siblings and not unit and (named or first.isalpha()) and len(left + right) > 2
    if first.isdigit() or first in CURRENCY_SIGNS:
        ends_in_unit = siblings and left[-2:].isalpha() and left[-2:].islower() and len(left) > 1
        is_word = left[-3:].isalpha() and len(left) > 2
        return ends_in_unit or (is_word and (siblings or last.islower()))
    if first.isupper():
        return len(left) > 1 and (last.islower() or siblings)
    # The lines of a headline, each in its own element.
    return named and siblings and not in_prose and " " in left[:-2] and " " in right[2:]


def _are_fields(tree: Structure, one: int, other: int, parent: int) -> bool:
    """Elements that are named as fields, or that follow a quantity in an element of its own."""
    classes, start = (tree.classes[one], tree.classes[other]), tree.starts[parent]
    if classes[0] != classes[1] and all(map(_FIELD_CLASS.search, classes)):
        return tree.prose[tree.ends[one] - 1][-1:].isalnum()
    has_quantity = tree.owners[start] != parent and tree.prose[start].isdigit()
    return tree.tags[parent] == "li" and has_quantity and not tree.page.attribute_names(other)


def _are_chinese_items(left: str, right: str) -> bool:
    """Short phrases in elements of their own. A number keeps its measure word, as in 第3章."""
    is_date = right[:4].isdecimal() and right[4:5] in ("-", "/", "年") and len(right) <= 20
    return 1 < len(left) <= 12 and (1 < len(right) <= 12 or is_date) and left[-1].isalnum()
