"""Writes blocks as GFM. A dialect subclasses the writer and changes the forms that differ."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from smallprint import lazy_pattern
from smallprint.document import (
    Block,
    Cell,
    CodeBlock,
    Footnote,
    Heading,
    Inline,
    ListBlock,
    ListItem,
    MathBlock,
    Media,
    Paragraph,
    Quote,
    Reading,
    Rule,
    Table,
    fold,
    simplify,
)
from smallprint_exits.markdown._escaping import backticks, escape_line_start
from smallprint_exits.markdown._inlines import InlineWriter

_BASIC = (Paragraph, Heading, CodeBlock, MathBlock, Rule, Media, Quote, ListBlock, Table)
_CHECKBOXES = {None: "", True: "[x] ", False: "[ ] "}
# The hash comes before the lookbehind, so that `re` can skip to it.
_CLOSING_HASHES = lazy_pattern(r"#(?<![^ ]#)(?=#*$)")


def indent(text: str, first: str, rest: str) -> str:
    """Put `first` before the first line, and `rest` before the others."""
    if "\n" not in text:
        return first + text
    head, *lines = text.split("\n")
    blank = rest.rstrip()
    return "\n".join((first + head, *(rest + line if line else blank for line in lines)))


class MarkdownWriter(InlineWriter):
    forms: tuple[type, ...] = _BASIC
    """The kinds of block that it writes. Any other is simplified until it is one of them."""

    def document(self, parts: Reading) -> str:
        notes = map(self.footnote, parts.footnotes)
        sections = (self.blocks(parts.blocks), *notes, self.blocks(parts.notices))
        return "\n\n".join(filter(None, sections)) + "\n"

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(self._written(self._expanded(blocks)))

    def footnote(self, note: Footnote) -> str:
        first = f"[^{note.number}]:" + (" " if _starts_with_text(note.blocks) else "\n    ")
        return indent(self.blocks(note.blocks), first, "    ").rstrip()

    def block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            return self.paragraph(block.inlines)
        match block:
            case Heading():
                text = self.line(block.inlines).strip()
                text = _CLOSING_HASHES.sub(r"\\#", text) if text.endswith("#") else text
                return f"{'#' * block.level} {text}"
            case CodeBlock():
                language = "latex" if block.language == "math" else block.language
                return self.code(block.text, language)
            case MathBlock():
                return self.display_math(block.tex)
            case Media():
                return self.paragraph((block,))
            case Quote():
                return indent(self.blocks(block.blocks), "> ", "> ")
            case Table():
                return self.table(block)
        # Dashes would open front matter at the top, and join a bullet's own dash in a list.
        return "***"

    def paragraph(self, inlines: Sequence[Inline]) -> str:
        lines = self.inlines(inlines, "\n").split("\n")
        if len(lines) == 1:
            return escape_line_start(lines[0].strip(" \t"))
        *broken, last = (escape_line_start(line.strip(" \t")) for line in lines)
        return "".join(f"{line}  \n" if line else "\\\n" for line in broken) + last

    def line(self, inlines: Sequence[Inline]) -> str:
        """Inlines where only one line of source is possible."""
        return self.inlines(inlines, "<br>")

    def code(self, text: str, language: str | None) -> str:
        fence = backticks(text, 3)
        return f"{fence}{language or ''}\n{text}\n{fence}"

    def display_math(self, tex: str) -> str:
        return self.code(tex, "math")

    def table(self, table: Table) -> str:
        # A few ragged rows can make a million empty cells.
        rows = [[self._cell(cell) if cell.blocks else "" for cell in row] for row in table.rows]
        width = len(rows[0])
        header = rows.pop(0) if table.has_header else [""] * width
        lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * width, *rows))
        return f"{self.paragraph(table.caption)}\n\n{lines}" if table.caption else lines

    def _cell(self, cell: Cell) -> str:
        return self.inlines(fold(cell.blocks), "<br>", in_cell=True).strip(" \t")

    def _expanded(self, blocks: Iterable[Block]) -> list[Block]:
        expanded = []
        for block in blocks:
            expanded += [block] if type(block) in self.forms else self._expanded(simplify(block))
        return expanded

    def _written(self, blocks: list[Block]) -> list[str]:
        # Lists that touch would join, unless their markers differ.
        written, alternate = [], False
        for block in blocks:
            if not isinstance(block, ListBlock):
                alternate = False
                written.append(self.block(block))
                continue
            for items in _countable_runs(block.items):
                written.append(self._list(items, alternate))
                alternate = not alternate
        return written

    def _list(self, items: list[ListItem], alternate: bool) -> str:
        written, tight = [], True
        for item in items:
            number, blocks = item.number, self._expanded(item.blocks)
            if number is None:
                marker = "+ " if alternate else "- "
            else:
                marker = f"{number}{')' if alternate else '.'} "
            lead = _CHECKBOXES[item.checked]
            parts = self._written(blocks)
            if lead and not _starts_with_text(blocks):
                parts.insert(0, "")
            compact = len(parts) == 1 or (len(parts) == 2 and _may_interrupt(blocks))
            tight &= compact
            body = lead + ("\n" if compact else "\n\n").join(parts)
            written.append(indent(body, marker, " " * len(marker)))
        return ("\n" if tight else "\n\n").join(written)


def _starts_with_text(blocks: Sequence[Block]) -> bool:
    return bool(blocks) and isinstance(blocks[0], Paragraph | Media)


def _may_interrupt(blocks: list[Block]) -> bool:
    """Whether a nested list can follow its item's text with no blank line."""
    last = blocks[-1]
    return (
        _starts_with_text(blocks)
        and isinstance(last, ListBlock)
        and last.items[0].number in (None, 1)
    )


def _countable_runs(items: Sequence[ListItem]) -> Iterator[list[ListItem]]:
    """Markdown counts up from a list's first number, so a gap has to start another list."""
    numbered = enumerate(items)
    for _, run in groupby(numbered, lambda p: None if p[1].number is None else p[1].number - p[0]):
        yield [item for _, item in run]
