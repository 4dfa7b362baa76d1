"""Code blocks, with their exact whitespace."""

from __future__ import annotations

from collections import Counter

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._inlines import is_blank
from smallprint.document import CodeBlock, Label
from smallprint.page import BLOCKS

# Exits write the name into a fence or an attribute, so it must be one plain word.
_LANGUAGE = lazy_pattern(r"[\w+#.-]{1,40}")


def read_code(context: BuildContext, row: int, language: str | None) -> CodeBlock | None:
    text = _read_text(context, row)
    if context.page.nodes.tags[row] == "code":
        from textwrap import dedent  # slow to import, and seldom needed

        text = dedent(text).strip("\n")
    if is_blank(text):
        return None
    is_name = language is not None and _LANGUAGE.fullmatch(language)
    return CodeBlock(text, language if is_name else None, context.page.locator(row))


def _read_text(context: BuildContext, row: int) -> str:
    page, fates, replaced = context.page, context.fates.of, context.meanings.replaced_atoms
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
        shown = prose[atom] if fates[atom] == context.fate else replaced.get(atom, "")
        text = shown.text if isinstance(shown, Label) else shown
        if not text or (drawn and "\n" in text and text.isspace() and atom not in opens):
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
    """The elements that each show one line: the blocks, or a series of `code` elements."""
    tags, lines, codes = context.tags, [], []
    node = row + 1
    while node < context.stops[row]:
        if node in context.meanings.replaced_rows:
            node = context.stops[node]
            continue
        if tags[node] in BLOCKS and tags[node] != "td":
            lines.append(node)
        elif tags[node] == "code" and context.parents[node] == row:
            codes.append(node)
        node += 1
    one_per_line = len(codes) > 1 and sum(map(context.atom_count, codes)) == context.atom_count(row)
    return lines + codes if one_per_line else lines
