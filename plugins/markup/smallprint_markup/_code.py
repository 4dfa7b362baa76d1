"""Code as highlighters and editors draw it: its lines, its language, and what is only around it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

import attrs

from smallprint import BLOCKS, PREFORMATTED, Page, Span, Structure, lazy_pattern
from smallprint.markup import Answer, CodeRole, Deferred, ReadAs, Replace
from smallprint_markup._code_notes import (
    change_named,
    changes_by_attribute,
    fills_lines,
    is_tooltip,
    names_tooltip,
    names_type,
    read_type,
)
from smallprint_markup._languages import label_beside, language_of_label, read_language

# Highlighters that draw code with tables or `div`s, and no `pre` around them.
_CODE_CLASSES = frozenset(
    """syntaxhighlighter crayon-table js-file-line-container diff-table cm-content
    CodeMirror-code d2h-diff-table diff-wrap-lines diff-contentalign-left ltx_listing""".split()
)
_GUTTER = lazy_pattern(
    r"gutter|line-?(?:no|num)|line_num|numbering|ln-numbers|blob-num|crayon-nums|line-index"
    r"|tag_listingline"
)
_SHORT_GUTTERS = frozenset({"ln", "lnt", "gl"})
_ONLY_NUMBERS = lazy_pattern(r"[\d\s.:|]*")
_LINE_CLASS = lazy_pattern(r"(?:^|\s)(?:line|code-line|token-line|ec-line|cm-line)(?:\s|$)")
_NUMBER_TOKEN = lazy_pattern(r"number|literal|constant|token|^m[fhio]?$")
_FARTHEST_CODE = 60  # elements into a `pre`
_LARGEST_LINE = 400  # elements in a row of a diff
_LONGEST_TOOLBAR = 40  # characters


@attrs.frozen
class Code:
    """Reads the code of highlighters and editors, with its language and without line numbers."""

    def read(self, page: Page) -> Iterator[ReadAs | Deferred]:
        tree = Structure(page)
        written = [row for tag in (*PREFORMATTED, "code") for row in page.rows(tag)]
        drawn = [r for r in page.rows_with_class(_CODE_CLASSES) if tree.tags[r] in ("div", "table")]
        if written:
            gutters = page.rows_by_class("gutter", "line", "num", "ln", "gl", where=_names_gutter)
            yield Deferred(gutters, partial(_read_gutter, tree))
            yield from changes_by_attribute(tree)
        written = [x for x in written if tree.tags[x] != "code" or _stands_as_block(tree, x)]
        yield Deferred(sorted(written + drawn), partial(_read_block, tree))
        types = page.rows_by_class("classifier", "type", "annotation", where=names_type)
        yield Deferred(types, partial(read_type, tree))


@lru_cache(maxsize=1024)
def _names_gutter(classes: str) -> bool:
    names = classes.lower()
    return _GUTTER.search(names) is not None or not _SHORT_GUTTERS.isdisjoint(names.split())


def _read_gutter(tree: Structure, row: int) -> Iterator[Replace]:
    """An element with a gutter's class that holds line numbers, and has code beside it."""
    if tree.tags[row] in ("code", "a", *PREFORMATTED) or not _holds_numbers(tree, row):
        return
    after = range(tree.stops[row], tree.stops[tree.parents[row]])[:8]
    # lxml ends a `pre` at a list, so numbers listed inside one come straight after it.
    before = tree.owners[max(tree.starts[row] - 2, 0) : tree.starts[row]]
    ended = (node for owner in before for node in (owner, *tree.ancestors(owner, 3)))
    if any(tree.tags[node] in ("pre", "code") for node in (*after, *ended)):
        yield Replace(tree.page.node(row), "line-numbers")


def _holds_numbers(tree: Structure, row: int) -> bool:
    return all(map(_ONLY_NUMBERS.fullmatch, tree.prose[tree.starts[row] : tree.ends[row]]))


def _read_block(tree: Structure, row: int) -> Iterator[Answer]:
    block = tree.page.node(row)
    label, toolbar = _toolbar(tree, row)
    if toolbar:
        yield Replace(toolbar, "control")
    if _wraps_editor(tree, row):
        yield ReadAs(block, "div")
        return
    yield from (
        Replace(Span(atom, atom + 1), "line-numbers") for atom in _unnamed_numbers(tree, row)
    )
    yield from _read_inside(tree, row)
    if _counts_lines_of_next_cell(tree, row):
        yield Replace(block, "line-numbers")
    frame = next((up for up in tree.ancestors(row, 16) if tree.tags[up] == "pre"), row)
    language = label or read_language(tree, row) or _toolbar(tree, frame)[0]
    if line := label_beside(tree, row, language):
        yield Replace(Span(line.start, line.end), "code-language", says=line.text, if_kept=[block])
    yield ReadAs(block, CodeRole(language))


def _read_inside(tree: Structure, row: int) -> Iterator[Answer]:
    """The gutters, buttons and tooltips, the elements that each show one line, and changes."""
    page, node, line_stop = tree.page, row + 1, 0
    while node < tree.stops[row]:
        classes, tag = tree.classes[node], tree.tags[node]
        if reason := _why_not_code(tree, node):
            yield Replace(page.node(node), reason)
            node = tree.stops[node]
            continue
        is_line = "line" in classes and tag not in BLOCKS and _LINE_CLASS.search(classes)
        if is_line:
            line_stop = tree.stops[node]
            yield ReadAs(page.node(node), "div")
        elif tag == "div" and node < line_stop:
            yield ReadAs(page.node(node), "span")
        change = change_named(classes) if classes and tag != "code" else None
        if change and (is_line or fills_lines(tree, node, row)):
            yield ReadAs(page.node(node), change)
        node += 1


def _repeats_cell(tree: Structure, cell: int) -> bool:
    """A diff that is set side by side shows each unchanged line twice."""
    others = range(tree.parents[cell] + 1, cell)
    if tree.stops[cell] - others.start > _LARGEST_LINE or change_named(tree.classes[cell]):
        return False
    text = tree.raw_prose(cell)
    is_repeat = any(tree.tags[other] == "td" and tree.raw_prose(other) == text for other in others)
    return is_repeat and not _ONLY_NUMBERS.fullmatch(text)


def _why_not_code(tree: Structure, row: int) -> str | None:
    classes = tree.classes[row]
    if classes and _names_gutter(classes) and _holds_numbers(tree, row):
        return "line-numbers"
    if (classes and names_tooltip(classes) and is_tooltip(tree, row)) or (
        tree.page.attribute(row, "role") == "tooltip"
    ):
        return "tooltip"
    if tree.tags[row] == "td" and _repeats_cell(tree, row):
        return "duplicate-line"
    return "control" if tree.tags[row] == "button" or "playground-link" in classes else None


def _stands_as_block(tree: Structure, row: int) -> bool:
    """Whether a `code` outside `pre` is called a block, or has several lines to itself."""
    parent = tree.parents[row]
    if tree.tags[parent] in PREFORMATTED:
        return False
    if "block" in tree.classes[row].split():
        return True
    if tree.tags[parent] not in BLOCKS or tree.atom_count(parent) > tree.atom_count(row) + 2:
        return False
    text = tree.raw_prose(row).strip()
    return "\n" in text and tree.raw_prose(parent).strip() == text


def _boxes_in(tree: Structure, row: int) -> range:
    """The first elements in a `pre` that opens with a bar, as those of chats and editors do."""
    inside = range(row + 1, tree.stops[row])[:_FARTHEST_CODE]
    if tree.tags[row] != "pre" or not inside:
        return range(0)
    return inside if tree.tags[row + 1] == "div" or "lang" in tree.classes[row + 1] else range(0)


def _is_editor(tree: Structure, row: int) -> bool:
    return not _CODE_CLASSES.isdisjoint(tree.classes[row].split())


def _wraps_editor(tree: Structure, row: int) -> bool:
    """Whether a `pre` is only the frame of an editor, which holds the code."""
    return any(tree.tags[box] == "div" and _is_editor(tree, box) for box in _boxes_in(tree, row))


def _toolbar(tree: Structure, row: int) -> tuple[str, Span] | tuple[None, None]:
    """The language in a bar of buttons that a chat's `pre` holds before the code, and that bar."""
    boxes = _boxes_in(tree, row)
    for node in boxes[1:] if boxes and tree.tags[row + 1] != "code" else ():
        if tree.tags[node] == "code" or _is_editor(tree, node):
            bar = Span(tree.starts[row], tree.starts[node])
            words = [text for atom in range(*bar) if (text := tree.prose[atom].strip())]
            is_short = words and sum(map(len, words)) <= _LONGEST_TOOLBAR
            if is_short and (language := language_of_label(words[0])):
                return language, bar
            break
    return None, None


def _unnamed_numbers(tree: Structure, row: int) -> list[int]:
    """Numbers that count up, each in a box that stands beside the box of its line."""
    nodes, (_, prose, _, owners, _) = tree.page.nodes, tree.page.atoms
    atoms = range(nodes.starts[row], nodes.ends[row])
    first = next((atom for atom in atoms if prose[atom].strip()), None)
    if first is None or not prose[first].strip().isdecimal() or owners[first] == row:
        return []
    shape = nodes.depths[owners[first]], nodes.classes[owners[first]]
    boxes = [
        atom
        for atom in atoms
        if (nodes.depths[owners[atom]], nodes.classes[owners[atom]]) == shape
        and prose[atom].strip().isdecimal()
        and len(prose[atom]) < 8
        and (opening := nodes.starts[nodes.parents[owners[atom]]]) > atom - 4
        and not any(prose[opening:atom])
    ]
    numbers = [int(prose[atom]) for atom in boxes]
    if len(boxes) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return []
    # A highlighter also boxes a number that is part of the code, but then a space or sign follows.
    after = ["".join(prose[atom + 1 : min(atom + 6, atoms.stop)])[:1] for atom in boxes]
    return boxes if any(map(str.isalpha, after)) and not _NUMBER_TOKEN.search(shape[1]) else []


def _counts_lines_of_next_cell(tree: Structure, row: int) -> bool:
    cell = next((up for up in tree.ancestors(row, 3) if tree.tags[up] == "td"), None)
    if cell is None or tree.stops[cell] >= tree.stops[tree.parents[cell]]:
        return False
    numbers = " ".join(tree.prose[tree.starts[row] : tree.ends[row]]).split()
    counts = numbers == [str(number + 1) for number in range(len(numbers))]
    return counts and any(tree.outermost(tree.stops[cell], {"pre"}))
