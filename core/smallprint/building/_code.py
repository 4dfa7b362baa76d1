"""Code blocks, with their exact whitespace."""

from __future__ import annotations

from collections import Counter

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._inlines import is_blank
from smallprint.document import CodeBlock, Label
from smallprint.markup import ChangeRole
from smallprint.page import BLOCKS

# Exits write the name into a fence or an attribute, so it must be one plain word.
_LANGUAGE = lazy_pattern(r"[\w+#.-]{1,40}")
_SIGNS = {"del": "-", "s": "-", "strike": "-", "ins": "+"}
# In these languages a line of live code often starts with a dash.
_DASHED = frozenset({"yaml", "yml", "markdown", "md"})
_Piece = tuple[str, str]  # some text, and the sign of the change that it is part of, if any


def read_code(context: BuildContext, row: int, language: str | None) -> CodeBlock | None:
    changes = _changes(context, row)
    parts, atoms = _read_parts(context, row)
    text = "".join(parts)
    if "-" in changes.values():
        pieces = [(part, changes.get(atoms.get(at, -1), "")) for at, part in enumerate(parts)]
        if diff := _as_diff(pieces, may_have_signs=language not in _DASHED):
            text, language = diff, "diff"
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    # HTML drops a newline straight after the start tag; lxml does not.
    if context.atom_count(row) and context.owners[context.starts[row]] == row:
        text = text.removeprefix("\n")
    text = text.removesuffix("\n")
    if context.page.nodes.tags[row] == "code":
        from textwrap import dedent  # slow to import, and seldom needed

        text = dedent(text).strip("\n")
    if is_blank(text):
        return None
    is_name = language is not None and _LANGUAGE.fullmatch(language)
    return CodeBlock(text, language if is_name else None, context.page.locator(row))


def _changes(context: BuildContext, row: int) -> dict[int, str]:
    """The sign of each atom that a change removes or adds."""
    signs: dict[int, str] = {}
    for node in range(row + 1, context.stops[row]):
        if isinstance(role := context.roles.get(node), ChangeRole):
            sign = "-" if role.removed else "+"
        elif node in context.styled_rows and context.page.appearance(node).struck:
            sign = "-"
        else:
            sign = _SIGNS.get(context.tags[node], "")
        if sign and context.starts[node] not in signs:
            signs.update(dict.fromkeys(range(context.starts[node], context.ends[node]), sign))
    return signs


def _as_diff(pieces: list[_Piece], *, may_have_signs: bool) -> str | None:
    """The code with a sign before each line, or `None` if the page wrote the signs itself."""
    lines: list[list[_Piece]] = [[]]
    for text, sign in pieces:
        first, *rest = text.split("\n")
        lines[-1].append((first, sign))
        lines += ([(part, sign)] for part in rest)
    written, has_signs = [], may_have_signs
    for line in lines:
        old = "".join([text for text, sign in line if sign != "+"])
        new = "".join([text for text, sign in line if sign != "-"])
        if old.split() == new.split():
            written.append(old and f" {old}")
            continue
        has_signs = has_signs and (old.strip() or new.strip()).startswith(("-", "+", "< ", "> "))
        written += (sign + text for sign, text in (("-", old), ("+", new)) if text.strip())
    return None if has_signs else "\n".join(written)


def _read_parts(context: BuildContext, row: int) -> tuple[list[str], dict[int, int]]:
    """The code's texts and line ends, and the atom of each text by its place among them."""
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
    atoms: dict[int, int] = {}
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
        atoms[len(parts)] = atom
        parts.append(text)
    return parts, atoms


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
