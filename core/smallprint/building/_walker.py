"""The one traversal. Inline content gathers in a buffer, and a line's end flushes it.

It visits only kept atoms, entering and leaving their ancestors as it goes, and never recurses.
"""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from smallprint.accounting import Run
from smallprint.building._captures import CAPTURES
from smallprint.building._code import read_code, stands_as_block, wraps_editor
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, HeadingFrame
from smallprint.building._inlines import InlineBuffer, is_blank, pictures_alone
from smallprint.building._masked import MASKED_PATH, unmask_link
from smallprint.building._math import Formula, has_typesetter, split_prose
from smallprint.building._media import MediaReader
from smallprint.building._notes import Notes
from smallprint.building._pairs import join_pair
from smallprint.building._posts import Thread
from smallprint.building._roles import FrameMaker, role_of
from smallprint.building._spacing import (
    decimal_point,
    has_own_line,
    is_note_mark,
    is_part_of_price,
    separator,
)
from smallprint.building._styles import TAG_STYLES, with_appearance, with_field, with_link
from smallprint.document import (
    HIDDEN_MARK,
    PLAIN,
    Block,
    Inline,
    Label,
    LineBreak,
    Math,
    MathBlock,
    Media,
    Paragraph,
    Rule,
    Style,
    Text,
)
from smallprint.page import BLOCKS, UNSTYLED, AtomKind

# Containers nested deeper than this add no structure, which lets every exit recurse safely.
_DEEPEST_FRAME = 48
_BRACKETS = {"rt": ("(", ")"), "q": ("“", "”")}
# Browsers draw these as boxes, so their words never join a neighbour's.
_BOXES = frozenset({"button", "label", "select", "time", "text", "tspan"})
_LARGEST_STYLED = 16  # atoms
_TEXT, _INERT = AtomKind.TEXT.value, AtomKind.INERT.value
_BREAK, _MEDIA = AtomKind.BREAK.value, AtomKind.MEDIA.value

# An open element's row, the style around it, whether it has a frame, and a line by CSS.
_Open = tuple[int, Style, bool, bool]


class Walker:
    def __init__(
        self,
        context: BuildContext,
        runs: Sequence[Run],
        notes: Notes | None = None,
        thread: Thread | None = None,
        *,
        mark_hidden: bool,
    ) -> None:
        page, nodes = context.page, context.page.nodes
        self._context, self._page, self._runs, self._notes = context, page, runs, notes
        self._tags, self._written_tags, self._classes = context.tags, nodes.tags, nodes.classes
        self._parents, self._stops = nodes.parents, nodes.stops
        self._starts, self._ends = nodes.starts, nodes.ends
        self._owners, self._tail_of = page.atoms.owners, page.atoms.tail_of
        self._lines, self._hidden = page.lines, page.hidden_atoms
        self._appearance, self._locator = page.appearance, page.locator
        self._titles, self._moved = context.titles, context.moved
        self._before, self._after = context.before, context.after
        self._marks = notes.marks if notes else {}
        self._thread_frames = thread.frames if thread else {}
        self._media = MediaReader(context)
        self._buffer = InlineBuffer()
        self._frame = Frame(context, 0)
        self._outer_frames: list[Frame] = []
        self._open: list[_Open] = []
        self._row = 0  # the innermost open element
        self._style = PLAIN
        self._line = -1
        self._atom = self._resume_at = 0
        self._first_atom = -1  # the first that shows in the buffer
        self._previous = -1  # the last text atom in the buffer
        self._paragraph: Paragraph | None = None  # the last one, and the lines that it shows
        self._first_line = self._last_line = -1
        self._mark_hidden, self._in_hidden = mark_hidden, False
        self._typeset: bool | None = None

    def walk(self, root: int) -> tuple[Block, ...]:
        return self.walk_inside(self._parents[root] if root else 0)

    def walk_inside(self, outer: int) -> tuple[Block, ...]:
        # The outermost entry is never entered or left.
        self._open.append((outer, PLAIN, False, False))
        self._row = outer
        _, prose, kinds, owners, _ = self._page.atoms
        fates, fate, reached = self._context.fates.of, self._context.fate, 0
        for start, end, _, _, line in self._runs:
            if line != self._line:
                self._end_line(start)
                self._line = line
            elif start != reached:
                self._buffer.keep_apart()
            reached = end
            for atom in range(start, end):
                kind, owner = kinds[atom], owners[atom]
                if atom < self._resume_at or kind == _INERT:
                    continue
                self._atom = atom
                if owner != self._row:
                    self._move_to(owner)
                if atom < self._resume_at or fates[atom] != fate:
                    continue
                if kind == _TEXT:
                    self._read_text(prose[atom])
                else:
                    self._read_element(kind, owner)
        self._end_line(len(fates))
        return self._frame.blocks()

    def _end_line(self, next_atom: int) -> None:
        """What ends with the line is left first, since it may have a bracket to close."""
        while len(self._open) > 1 and self._ends[self._row] <= next_atom:
            self._leave()
        self._flush()

    def _move_to(self, row: int) -> None:
        while len(self._open) > 1 and not self._row <= row < self._stops[self._row]:
            self._leave()
        if row == self._row:
            return
        path = []
        while row > self._row:
            path.append(row)
            row = self._parents[row]
        for row in reversed(path):
            if not self._enter(row):
                self._resume_at = self._ends[row]
                return

    def _enter(self, row: int) -> bool:
        """Open an element. False means that it has been dealt with whole."""
        context, tag, classes = self._context, self._tags[row], self._classes[row]
        role = role_of(tag, classes)
        capture = "math" if context.tex_rows and row in context.tex_rows else role.capture
        if self._marks and row in self._marks:
            capture = "reference"
        if self._titles and row in self._titles:
            self._add_block(self._titles.pop(row))
        if self._moved and row in self._moved:
            self._buffer.keep_apart()
            return False
        if capture and self._capture(capture, row):
            return False
        is_block = tag in BLOCKS or row in self._thread_frames
        frame = self._frame_for(row, tag, role.frame) if is_block else None
        if frame is not None:
            self._flush()
            self._outer_frames.append(self._frame)
            self._frame = frame
        # A large container's classes neither emphasise its text nor give it a line.
        start, end = self._starts[row], self._ends[row]
        styled = (classes != "" and end - start <= _LARGEST_STYLED) or row in context.styled_rows
        appearance = self._appearance(row) if styled else UNSTYLED
        own_line = not is_block and appearance.block and has_own_line(self._page, row, self._line)
        if own_line:
            self._buffer.end_line()
        self._open.append((row, self._style, frame is not None, own_line))
        self._row = row
        if tag in TAG_STYLES:
            self._style = with_field(self._style, *TAG_STYLES[tag])
        elif tag == "a":
            # Links that touch, as tags and menus do, are parted by a style sheet.
            if start > 0 and self._written_tags[self._owners[start - 1]] == "a":
                self._buffer.keep_apart()
            self._style = with_link(self._style, self._link(row))
        elif tag in _BRACKETS:
            self._add_text(_BRACKETS[tag][0])
        elif tag in _BOXES:
            self._buffer.keep_apart()
        if appearance is not UNSTYLED:
            self._style = with_appearance(self._style, appearance)
        return True

    def _leave(self) -> None:
        row, outer_style, framed, own_line = self._open.pop()
        self._row = self._open[-1][0]
        tag = self._written_tags[row]
        if self._first_atom >= 0 and tag in _BRACKETS:
            self._add_text(_BRACKETS[tag][1])
        elif tag in _BOXES:
            self._buffer.keep_apart()
        self._style = outer_style
        if own_line:
            self._buffer.end_line()
        if framed:
            self._flush()
            finished, self._frame = self._frame.finish(), self._outer_frames.pop()
            self._frame.parts += finished

    def _frame_for(self, row: int, tag: str, make: FrameMaker | None) -> Frame | None:
        if len(self._outer_frames) >= _DEEPEST_FRAME:
            return None
        if row in self._thread_frames:
            return self._thread_frames[row]()
        frame = self._frame.child(row, tag)
        return make(self._context, row) if frame is None and make else frame

    def _link(self, row: int) -> str | None:
        """A heading's link to itself is a permalink, and leads nowhere new."""
        href = self._page.attribute(row, "href") or ""
        if href.startswith("#") and isinstance(self._frame, HeadingFrame):
            return None
        if MASKED_PATH in href:
            return unmask_link(href)
        return self._context.address(row)

    def _read_element(self, kind: int, row: int) -> None:
        if kind == _BREAK:
            self._previous = -1
            if self._buffer.ends_with_break():
                self._flush()
            else:
                self._buffer.add(LineBreak())
        elif kind == _MEDIA:
            self._read_media(row)
        elif self._written_tags[row] == "hr":
            self._add_block(Rule(self._locator(row)))
        else:
            self._buffer.keep_apart()

    def _read_text(self, text: str) -> None:
        atom, style = self._atom, self._style
        if text.isspace() or not text:
            self._add_text(text)
            return
        if self._hidden[atom] != self._in_hidden and self._starts_hidden_run(text):
            self._buffer.add_text(" ", PLAIN)
            self._add_inline(Label(f"{HIDDEN_MARK} "))
        if self._before and atom in self._before:
            self._add_signs(self._before[atom])
            text = text.lstrip()
        if not style.code and (self._previous >= 0 or style.script):
            text = self._join(text)
        if ("\\" in text or ("$" in text and "$$" in text)) and not style.code:
            self._add_text_with_tex(text)
        else:
            self._add_text(text)
        self._style, self._previous = style, atom
        if self._after and atom in self._after:
            self._add_signs(self._after[atom])

    def _join(self, text: str) -> str:
        """Set a text beside the one before it as the page shows them, and give it its style."""
        page, before, atom, style = self._page, self._previous, self._atom, self._style
        if style.script and is_part_of_price(text):
            self._style = with_field(style, "script", None)
        if before < 0:
            return text
        first = text[0]
        may_be_cents = first < "A" and len(text.strip()) == 2
        if may_be_cents and (point := decimal_point(page, before, atom)) is not None:
            self._buffer.remove_space()
            self._style = with_field(style, "script", None)
            return point + text.lstrip()
        if style.script or first.isspace() or self._buffer.ends_with_space():
            return text
        if first.isdigit() and is_note_mark(page, before, atom):
            self._style = with_field(style, "script", "sup")
        elif separator(page, before, atom):
            self._buffer.add_space(style)
        return text

    def _add_text_with_tex(self, text: str) -> None:
        if self._typeset is None:
            self._typeset = has_typesetter(self._page)
        for part in split_prose(text) if self._typeset else [text]:
            if isinstance(part, str):
                self._add_text(part)
            else:
                self._add_formula(part, self._row)

    def _add_signs(self, signs: Sequence[Inline]) -> None:
        for sign in signs:
            self._buffer.add_text(" ", PLAIN)
            if isinstance(sign, Text):
                self._buffer.add_text(sign.text, PLAIN)
            else:
                self._add_inline(sign)
        self._buffer.add_text(" ", PLAIN)

    def _starts_hidden_run(self, text: str) -> bool:
        hidden = self._mark_hidden and self._hidden[self._atom] != 0
        if hidden == self._in_hidden or is_blank(text):
            return False
        self._in_hidden = hidden
        return hidden

    def _read_media(self, row: int) -> None:
        self._context.count_repeat(self._style.link)
        shown = self._media.read(row, self._style.link)
        if isinstance(shown, Text):
            self._add_text(shown.text)
        elif isinstance(shown, Media) and shown.kind != "image":
            self._add_block(shown)
        elif shown:
            # A picture with no address shows as its description, which is no part of a word.
            space = " " if isinstance(shown, Media) and shown.url is None else ""
            self._buffer.add_text(space, PLAIN)
            self._add_inline(shown)
            self._buffer.add_text(space, PLAIN)

    def _add_text(self, text: str) -> None:
        if self._first_atom < 0 and text and not text.isspace():
            self._first_atom = self._atom
        if self._style.link:
            self._context.count_repeat(self._style.link)
        style = with_field(self._style, "hidden", True) if self._in_hidden else self._style
        self._buffer.add_text(text, style)

    def _add_inline(self, inline: Inline) -> None:
        if self._first_atom < 0:
            self._first_atom = self._atom
        self._previous = -1
        self._buffer.add(inline)

    def _add_formula(self, formula: Formula, row: int) -> None:
        if formula.display:
            self._add_block(MathBlock(formula.tex, self._locator(row)))
        elif formula.tex:
            self._add_inline(Math(formula.tex))

    def _add_block(self, block: Block) -> None:
        self._flush()
        self._frame.parts.append(block)

    def _flush(self) -> None:
        first, self._first_atom, self._previous = self._first_atom, -1, -1
        inlines = self._buffer.take()
        if first < 0 or not inlines:
            return
        if pictures := pictures_alone(inlines):
            self._frame.parts += pictures
        else:
            self._add_paragraph(inlines, first)

    def _add_paragraph(self, inlines: tuple[Inline, ...], first_atom: int) -> None:
        """Each line is a paragraph, or the rest of the one before if the two are a pair."""
        parts, last, line = self._frame.parts, self._paragraph, self._line
        follows = line == self._last_line + 1 and parts and parts[-1] is last
        self._last_line = line
        if (
            follows
            and last
            and (pair := join_pair(self._page, last, inlines, self._first_line, line))
        ):
            parts[-1] = self._paragraph = pair
            return
        before, xpath = self._tail_of[first_atom], self._locator(self._lines[line].block)
        self._paragraph = Paragraph(inlines, xpath, None if before < 0 else self._locator(before))
        self._first_line = line
        parts.append(self._paragraph)

    def _capture(self, kind: str, row: int) -> bool:
        """Read an element whole. False means that it is to be walked after all."""
        if kind == "code":
            return self._capture_code(row)
        if kind == "loose_code":
            return stands_as_block(self._context, row) and self._capture_code(row)
        if kind == "reference":
            for inline in self._notes.refer(row) if self._notes else ():
                self._add_inline(inline)
            return True
        shown = CAPTURES[kind](self._context, row)
        if isinstance(shown, Formula):
            self._add_formula(shown, row)
        elif isinstance(shown, Media):
            self._add_block(shown)
        elif shown:
            self._add_text(shown)
        return shown is not None

    def _capture_code(self, row: int) -> bool:
        context = self._context
        if wraps_editor(context, row):
            return False
        if code := read_code(context, row):
            if self._starts_hidden_run(code.text):
                self._add_block(Paragraph((Label(HIDDEN_MARK),), code.xpath))
            self._add_block(attrs.evolve(code, hidden=True) if self._in_hidden else code)
        kinds = self._page.atoms.kinds
        for atom in range(self._starts[row], self._ends[row]):
            if kinds[atom] == _MEDIA and context.fates.of[atom] == context.fate:
                self._read_media(self._owners[atom])
        return True
