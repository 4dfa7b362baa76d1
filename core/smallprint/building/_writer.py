"""Sets a line's texts beside each other, and makes a paragraph of each line or joined pair."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._inlines import InlineBuffer, is_blank, pictures_alone
from smallprint.building._math import split_prose
from smallprint.building._spacing import find_seam
from smallprint.building._styles import CODE, HIDDEN, RAISED, SCRIPT, new_style, unlinked_style
from smallprint.document import (
    HIDDEN_MARK,
    PLAIN,
    Block,
    Inline,
    Label,
    LineBreak,
    Math,
    MathBlock,
    Paragraph,
    Style,
    Text,
    restyle,
)
from smallprint.markup import FormulaRole, Shown, TexRole
from smallprint.text import CURRENCY_SIGNS

# A currency's sign, or cents with their point, are raised only for show.
_RAISED_FOR_SHOW = lazy_pattern(rf"\s*(?:[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|[.,]\d\d)\s*")


class LineWriter:
    """The walker sets where it stands, the style there, and the list that takes the blocks."""

    def __init__(self, context: BuildContext, parts: list[Any], *, mark_hidden: bool) -> None:
        page, meanings = context.page, context.meanings
        self._context, self._page, self._locator = context, page, page.locator
        self._lines, self._hidden, self._tail_of = page.lines, page.hidden_atoms, page.atoms.tail_of
        self._before, self._after, self._joins = meanings.before, meanings.after, meanings.joins
        self.parts, self.buffer = parts, InlineBuffer()
        self.line, self.atom, self.bits = -1, 0, 0
        self.link: str | None = None
        self._linked, self._linked_bits = PLAIN, 0  # the last link's style, which its texts share
        self.first_atom = -1  # the first that shows in the buffer
        self.previous = -1  # the last text atom in the buffer
        self._mark_hidden = mark_hidden
        self.in_hidden = False  # whether the last words of the last block are hidden
        # A paragraph's shown and hidden words are gathered apart. `buffer` is the one in use.
        self._other_buffer, self._gathers_hidden = InlineBuffer(), False
        self._paragraph: Paragraph | None = None  # the last one, and the lines that it shows
        self._first_line = self._last_line = -1
        self._tex_spans: list[range] | None = None

    def write(self, text: str, row: int) -> None:
        """Add an atom's text. Where CSS keeps its line breaks, a blank line ends a paragraph."""
        if self.first_atom < 0 and not self.bits & CODE and text.isspace():
            return  # no line starts with a space
        if "\n" not in text or not self._page.computed_style(row, "white-space"):
            self._write(text, True, True)
            return
        lines = text.split("\n")
        worded = [index for index in range(len(lines)) if lines[index].strip()] or [0]
        for index in range(len(lines)):
            if index > 1 and not lines[index - 1].strip():
                self.flush()
            elif index > 0:
                self.buffer.end_line()
                self.previous = -1
            self._write(lines[index], index == worded[0], index == worded[-1])

    def show(self, shown: Shown | None) -> None:
        """Add what stands in the place of text that was replaced or moved."""
        if not shown:
            self.buffer.keep_apart()
        elif isinstance(shown, Label):
            self.add_inline(shown)
        else:
            self.add_text(shown)

    def add_text(self, text: str) -> None:
        self._choose_buffer()
        if self.first_atom < 0 and text and not text.isspace():
            self.first_atom = self.atom
        if self.link:
            self._context.count_repeat(self.link)
        bits = self.bits | HIDDEN if self._gathers_hidden else self.bits
        self.buffer.add_text(text, self._style(bits))

    def add_inline(self, inline: Inline) -> None:
        self._choose_buffer()
        if self.first_atom < 0:
            self.first_atom = self.atom
        self.previous = -1
        self.buffer.add(inline)

    def add_apart(self, inlines: Sequence[Inline | str]) -> None:
        """Add signs or descriptions, which are no part of the words beside them, as a colon is."""
        for inline in inlines:
            if isinstance(inline, str):
                self.buffer.add_text(inline if inline.startswith(":") else f" {inline}", PLAIN)
            else:
                if inline != Label(")"):
                    self.buffer.add_text(" ", PLAIN)
                self.add_inline(inline)
        self.buffer.add_text(" ", PLAIN)

    def add_formula(self, formula: FormulaRole, row: int) -> None:
        if formula.display:
            self.add_block(MathBlock(formula.tex, self._locator(row)))
        else:
            self.add_inline(Math(formula.tex))

    def add_break(self) -> None:
        """The second line break in a row ends the paragraph."""
        self._choose_buffer()
        self.previous = -1
        if self.buffer.ends_with_break():
            self.flush()
        else:
            self.buffer.add(LineBreak())

    def add_block(self, block: Block) -> None:
        self.flush()
        self.parts.append(block)

    def starts_hidden_run(self, text: str) -> bool:
        hidden = self._mark_hidden and self._hidden[self.atom] != 0
        if hidden == self.in_hidden or is_blank(text):
            return False
        self.in_hidden = hidden
        return hidden

    def flush(self) -> None:
        """Each line is a paragraph, or the rest of the one before if a reader joined the two."""
        first, self.first_atom, self.previous = self.first_atom, -1, -1
        inlines = self._take()
        if first < 0 or not inlines:
            return
        if pictures := pictures_alone(inlines):
            self.parts += pictures
            return
        parts, last, line = self.parts, self._paragraph, self.line
        follows = line == self._last_line + 1 and len(parts) > 0 and parts[-1] is last
        self._last_line = line
        if follows and last and self._joins and (joined := self._joined(last, inlines)):
            parts[-1] = self._paragraph = joined
            return
        before, xpath = self._tail_of[first], self._locator(self._lines[line].block)
        self._paragraph = Paragraph(inlines, xpath, None if before < 0 else self._locator(before))
        self._first_line = line
        parts.append(self._paragraph)

    def _joined(self, last: Paragraph, inlines: tuple[Inline, ...]) -> Paragraph | None:
        first, place = self._lines[self._first_line], self.line - self._first_line - 1
        join = self._joins.get(first.start)
        if join is None or place >= len(join.joints):
            return None
        left, right = last.inlines[-1], inlines[0]
        has_breaks = LineBreak in map(type, last.inlines + inlines)
        if has_breaks or not isinstance(left, Text) or not isinstance(right, Text):
            return None
        if left.style.link not in (None, right.style.link) and left.text.isdigit():
            return None  # a number that is a link of its own leads to a page or a note
        joint = join.joints[place]
        between = (
            (joint, Text(" ")) if isinstance(joint, Label) else (Text(joint),) if joint else ()
        )
        container = self._page.enclosing(first.start, self._lines[self.line].end)
        return Paragraph(restyle(last.inlines + between + inlines), self._locator(container))

    def _write(self, text: str, is_first: bool, is_last: bool) -> None:
        """Add an atom's text, or one of its lines."""
        atom, bits = self.atom, self.bits
        if text.isspace() or not text:
            self.add_text(text)
            return
        self._choose_buffer()
        if is_first and self._before and atom in self._before:
            self.add_apart(self._before[atom])
            text = text.lstrip()
        is_code = bits & CODE != 0
        if not is_code and (self.previous >= 0 or bits & SCRIPT):
            text = self._join(text)
        if not is_code and ("\\" in text or ("$" in text and "$$" in text)):
            self._add_text_with_tex(text)
        else:
            self.add_text(text)
        self.bits, self.previous = bits, atom
        if is_last and self._after and atom in self._after:
            self.add_apart(self._after[atom])

    def _join(self, text: str) -> str:
        """Set a text beside the one before it as the page shows them, and give it its style."""
        bits, first = self.bits, text[0]
        if bits & SCRIPT and _RAISED_FOR_SHOW.fullmatch(text):
            self.bits &= ~SCRIPT
        touches = not (bits & SCRIPT or first.isspace() or self.buffer.ends_with_space())
        if self.previous < 0 or not (touches or text.strip().isdecimal()):
            return text
        if (seam := find_seam(self._page, self.previous, self.atom)) is None:
            return text
        if seam.kind == "cents":
            self.buffer.remove_space()
            self.bits &= ~SCRIPT
            return seam.point + text.lstrip()
        if touches and seam.kind == "mark":
            self.bits |= RAISED
        elif touches:
            self.buffer.add_space(self._style(bits))
        return text

    def _add_text_with_tex(self, text: str) -> None:
        context = self._context
        if self._tex_spans is None:
            rows = [row for row, role in context.roles.items() if isinstance(role, TexRole)]
            self._tex_spans = [range(context.starts[row], context.ends[row]) for row in rows]
        is_typeset = any([self.atom in span for span in self._tex_spans])  # noqa: C419 (a generator cannot be compiled here)
        for part in split_prose(text) if is_typeset else [text]:
            if isinstance(part, str):
                self.add_text(part)
            else:
                self.add_formula(part, context.owners[self.atom])

    def _choose_buffer(self) -> None:
        if self._mark_hidden and self._hidden[self.atom] != self._gathers_hidden:
            self._swap_buffers()

    def _swap_buffers(self) -> None:
        if self._gathers_hidden:
            self.buffer.add_text(" ", PLAIN)
        self.buffer, self._other_buffer = self._other_buffer, self.buffer
        self._gathers_hidden, self.previous = not self._gathers_hidden, -1
        self.buffer.keep_apart()

    def _take(self) -> tuple[Inline, ...]:
        """Hidden words come last, or their mark would seem to cover the shown ones after them."""
        if self._gathers_hidden:
            self._swap_buffers()
        shown, hidden = self.buffer.take(), self._other_buffer.take()
        if self.in_hidden and Text in map(type, shown):
            self.in_hidden = False
        if not hidden:
            return shown
        if not self.in_hidden and Text in map(type, hidden):
            hidden, self.in_hidden = (Label(f"{HIDDEN_MARK} "), *hidden), True
        return restyle((*shown, Text(" "), *hidden)) if shown else hidden

    def _style(self, bits: int) -> Style:
        if self.link is None:
            return unlinked_style(bits) if bits else PLAIN
        if self._linked.link is not self.link or self._linked_bits != bits:
            self._linked, self._linked_bits = new_style(bits, self.link), bits
        return self._linked
