"""Code blocks: exact whitespace, the language, and no line numbers."""

from __future__ import annotations

from collections import Counter

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._inlines import is_blank
from smallprint.building._languages import language_of_label, read_language
from smallprint.building._masked import MASK_CLASS, unmask
from smallprint.document import CodeBlock
from smallprint.page import BLOCKS

# Highlighters that draw code with tables or `div`s, and no `pre` around them.
CODE_CLASSES = frozenset(
    {"syntaxhighlighter", "crayon-table", "js-file-line-container", "cm-content", "CodeMirror-code"}
)
_GUTTER = lazy_pattern(
    r"gutter|line-?(?:no|num)|line_num|numbering|ln-numbers|blob-num|crayon-nums|line-index"
)
_SHORT_GUTTERS = frozenset({"ln", "lnt", "gl"})
_ONLY_NUMBERS = lazy_pattern(r"[\d\s.:|]*")
_LINE_CLASS = lazy_pattern(r"(?:^|\s)(?:line|code-line|token-line|ec-line|cm-line)(?:\s|$)")
_NUMBER_TOKEN = lazy_pattern(r"number|literal|constant|token|^m[fhio]?$")
_FARTHEST_CODE = 60  # elements into a `pre`
_LONGEST_TOOLBAR = 40  # characters


def names_gutter(classes: str) -> bool:
    names = classes.lower()
    if ("gutter" in names or "line" in names or "num" in names) and _GUTTER.search(names):
        return True
    return not _SHORT_GUTTERS.isdisjoint(names.split())


def is_gutter(context: BuildContext, row: int) -> bool:
    """Whether an element with a gutter's class holds line numbers, and has code beside it."""
    nodes = context.page.nodes
    parent = nodes.parents[row]
    if not _ONLY_NUMBERS.fullmatch(context.raw_prose(row)):
        return False
    after = range(nodes.stops[row], nodes.stops[parent])[:8]
    # lxml ends a `pre` at a list, so numbers listed inside one come straight after it.
    before = context.page.atoms.owners[max(nodes.starts[row] - 2, 0) : nodes.starts[row]]
    ended = (node for owner in before for node in (owner, *context.ancestors(owner, 3)))
    return any(nodes.tags[node] in ("pre", "code") for node in (*after, *ended))


def stands_as_block(context: BuildContext, row: int) -> bool:
    """Whether a `code` outside `pre` is called a block, or has several lines to itself."""
    nodes, text = context.page.nodes, context.raw_prose(row).strip()
    parent = nodes.parents[row]
    if "block" in nodes.classes[row].split():
        return True
    if "\n" not in text or context.atom_count(parent) > context.atom_count(row) + 2:
        return False
    return nodes.tags[parent] in BLOCKS and context.raw_prose(parent).strip() == text


def wraps_editor(context: BuildContext, row: int) -> bool:
    """Whether a `pre` is only the frame of an editor, which holds the code."""
    nodes = context.page.nodes
    if nodes.tags[row] != "pre" or nodes.stops[row] == row + 1 or nodes.tags[row + 1] != "div":
        return False
    inside = range(row + 1, nodes.stops[row])[:_FARTHEST_CODE]
    divs = (node for node in inside if nodes.tags[node] == "div")
    if not any(CODE_CLASSES.intersection(nodes.classes[node].split()) for node in divs):
        return False
    _drop_toolbar(context, row)
    return True


def read_code(context: BuildContext, row: int) -> CodeBlock | None:
    label = _drop_toolbar(context, row)
    _drop_unnamed_numbers(context, row)
    text = _read_text(context, row)
    if context.page.nodes.tags[row] == "code":
        from textwrap import dedent  # slow to import, and seldom needed

        text = dedent(text).strip("\n")
    if is_blank(text):
        return None
    if _counts_lines_of_next_cell(context, row, text) and context.set_aside(row, "line-numbers"):
        return None
    return CodeBlock(text, label or read_language(context, row), context.page.locator(row))


def _drop_toolbar(context: BuildContext, row: int) -> str | None:
    """The language in a bar of buttons that a chat's `pre` holds before the code."""
    nodes = context.page.nodes
    if nodes.tags[row] != "pre" or nodes.stops[row] == row + 1 or nodes.tags[row + 1] != "div":
        return None
    for node in range(row + 2, nodes.stops[row])[:_FARTHEST_CODE]:
        if nodes.tags[node] == "code" or not CODE_CLASSES.isdisjoint(nodes.classes[node].split()):
            bar = range(nodes.starts[row], nodes.starts[node])
            words = [text for atom in bar if (text := context.page.atoms.prose[atom].strip())]
            if words and sum(map(len, words)) <= _LONGEST_TOOLBAR:
                language = language_of_label(words[0])
                if language:
                    context.set_aside_ranges([(bar.start, bar.stop)], "control")
                return language
            break
    return None


def _drop_unnamed_numbers(context: BuildContext, row: int) -> None:
    """Numbers that count up, each in a box that stands beside the box of its line."""
    nodes, (_, prose, _, owners, _) = context.page.nodes, context.page.atoms
    atoms = range(nodes.starts[row], nodes.ends[row])
    first = next((atom for atom in atoms if prose[atom].strip()), None)
    if first is None or not prose[first].strip().isdecimal() or owners[first] == row:
        return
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
        return
    # A highlighter also boxes a number that is part of the code, but then a space or sign follows.
    after = ["".join(prose[atom + 1 : min(atom + 6, atoms.stop)])[:1] for atom in boxes]
    if any(map(str.isalpha, after)) and not _NUMBER_TOKEN.search(shape[1]):
        context.set_aside_ranges([(atom, atom + 1) for atom in boxes], "line-numbers")


def _read_text(context: BuildContext, row: int) -> str:
    page, fates = context.page, context.fates.of
    nodes, prose = page.nodes, page.atoms.prose
    lines = _line_elements(context, row)
    opens, closes = {nodes.starts[line] for line in lines}, {nodes.ends[line] for line in lines}
    blank_lines = Counter[int]()
    if lines and "\n" not in context.raw_prose(row):
        blank_lines.update(nodes.starts[line] for line in lines if not context.atom_count(line))
    # Outside `pre`, whitespace between the elements that draw the lines is only markup.
    drawn = nodes.tags[row] in ("div", "table")
    unmasked = _unmasked(context, row)
    parts: list[str] = []
    line_ended = False
    for atom in range(nodes.starts[row], nodes.ends[row]):
        line_ended |= atom in closes
        if (atom in opens or atom in blank_lines) and parts and not parts[-1].endswith("\n"):
            parts.append("\n")
        if atom in blank_lines:
            parts.append("\n" * blank_lines[atom])
        text = unmasked.get(atom) or prose[atom]
        if (
            not text
            or (fates[atom] != context.fate and atom not in unmasked)
            or (drawn and "\n" in text and text.isspace() and atom not in opens)
        ):
            continue
        if line_ended and parts and not parts[-1].endswith("\n") and not text.startswith("\n"):
            parts.append("\n")
        line_ended = False
        parts.append(text)
    text = "".join(parts).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    # HTML drops a newline straight after the start tag; lxml does not.
    if context.atom_count(row) and page.atoms.owners[nodes.starts[row]] == row:
        text = text.removeprefix("\n")
    return text.removesuffix("\n")


def _unmasked(context: BuildContext, row: int) -> dict[int, str]:
    """The words behind each masked address, by the mask's first atom."""
    nodes = context.page.nodes
    if MASK_CLASS not in nodes.classes[row : nodes.stops[row]]:
        return {}
    masks = (node for node in range(row, nodes.stops[row]) if nodes.classes[node] == MASK_CLASS)
    return {nodes.starts[node]: text for node in masks if (text := unmask(context, node))}


def _line_elements(context: BuildContext, row: int) -> list[int]:
    """The elements that each show one line. Gutters and buttons go to the ledger on the way."""
    nodes, lines, codes = context.page.nodes, [], []
    node = row + 1
    while node < nodes.stops[row]:
        tag, classes = nodes.tags[node], nodes.classes[node]
        gutter = (
            classes and names_gutter(classes) and _ONLY_NUMBERS.fullmatch(context.raw_prose(node))
        )
        if (gutter or tag == "button") and context.set_aside(
            node, "line-numbers" if gutter else "control"
        ):
            node = nodes.stops[node]
            continue
        if (tag in BLOCKS and tag != "td") or (classes and _LINE_CLASS.search(classes)):
            lines.append(node)
        elif tag == "code" and nodes.parents[node] == row:
            codes.append(node)
        node += 1
    one_per_line = len(codes) > 1 and sum(map(context.atom_count, codes)) == context.atom_count(row)
    return lines + codes if one_per_line else lines


def _counts_lines_of_next_cell(context: BuildContext, row: int, text: str) -> bool:
    nodes = context.page.nodes
    cell = next((up for up in context.ancestors(row, 3) if nodes.tags[up] == "td"), None)
    if cell is None or nodes.stops[cell] >= nodes.stops[nodes.parents[cell]]:
        return False
    numbers, beside = text.split(), nodes.stops[cell]
    counts = numbers == [str(number + 1) for number in range(len(numbers))]
    return counts and any(context.outermost(beside, {"pre"}))
