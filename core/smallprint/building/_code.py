"""Code blocks: exact whitespace, the language, and no line numbers."""

from __future__ import annotations

import re
from collections import Counter

from smallprint.building._context import BuildContext
from smallprint.building._inlines import is_blank
from smallprint.document import CodeBlock
from smallprint.page import BLOCKS

# Highlighters that draw code with tables or `div`s, and no `pre` around them.
CODE_CLASSES = frozenset(
    {"syntaxhighlighter", "crayon-table", "js-file-line-container", "cm-content", "CodeMirror-code"}
)
GUTTER = re.compile(
    r"(?=[glnbc])(?:gutter|line-?(?:no|num)|line_num|numbering|ln-numbers|blob-num|crayon-nums"
    r"|line-index|(?<!\S)(?:ln|lnt|gl)(?!\S))",
    re.IGNORECASE,
)
_ONLY_NUMBERS = re.compile(r"[\d\s.:|]*")
_LINE_CLASS = re.compile(r"(?:^|\s)(?:line|code-line|token-line|ec-line|cm-line)(?:\s|$)")
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-source-|highlight-text-|highlight-|brush:\s*"
    r"|sourceCode\s+(?!sourceCode)|hljs\s+(?!lang)|(?:syntax)?highlight(?:er)?\s+(?!highlight|lang|no))"
    r"([A-Za-z][\w+#.-]{0,19})(?=[\s;]|$)"
)
_LANGUAGE_NAME = re.compile(r"[a-z][a-z0-9+#._-]{0,19}")
_NO_LANGUAGE = frozenset({"none", "default", "plain", "plaintext", "text", "auto", "undefined"})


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
    """Whether a `code` outside `pre` has several lines, and nothing else beside it."""
    nodes, text = context.page.nodes, context.raw_prose(row).strip()
    parent = nodes.parents[row]
    if "\n" not in text or context.atom_count(parent) > context.atom_count(row) + 2:
        return False
    return nodes.tags[parent] in BLOCKS and context.raw_prose(parent).strip() == text


def read_code(context: BuildContext, row: int) -> CodeBlock | None:
    text = _read_text(context, row)
    if is_blank(text):
        return None
    if _counts_lines_of_next_cell(context, row, text) and context.set_aside(row, "line-numbers"):
        return None
    return CodeBlock(text, _language(context, row), context.page.locator(row))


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
    parts: list[str] = []
    line_ended = False
    for atom in range(nodes.starts[row], nodes.ends[row]):
        line_ended |= atom in closes
        if (atom in opens or atom in blank_lines) and parts and not parts[-1].endswith("\n"):
            parts.append("\n")
        if atom in blank_lines:
            parts.append("\n" * blank_lines[atom])
        text = prose[atom]
        if (
            not text
            or fates[atom] != context.fate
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


def _line_elements(context: BuildContext, row: int) -> list[int]:
    """The elements that each show one line. Gutters and buttons go to the ledger on the way."""
    nodes, lines, codes = context.page.nodes, [], []
    node = row + 1
    while node < nodes.stops[row]:
        tag, classes = nodes.tags[node], nodes.classes[node]
        gutter = (
            classes and GUTTER.search(classes) and _ONLY_NUMBERS.fullmatch(context.raw_prose(node))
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


def _language(context: BuildContext, row: int) -> str | None:
    page = context.page
    inner = next(context.outermost(row, {"code"}), row)
    for distance, node in enumerate((inner, row, *context.ancestors(row, 6))):
        classes = page.nodes.classes[node]
        # Far above the code, `lang-en` is more likely the language of the page.
        if distance > 3 and "highlight" not in classes:
            continue
        names = [page.attribute(node, name) for name in ("data-language", "data-lang")]
        names += _LANGUAGE_CLASS.findall(classes)
        names += [page.attribute(node, "lang")] if distance < 2 else []
        for name in filter(None, names):
            if _LANGUAGE_NAME.fullmatch(name := name.lower()) and name not in _NO_LANGUAGE:
                return name
    return None
