"""The one traversal. Inline content gathers in a buffer, and a line's end flushes it.

It visits only kept atoms, entering and leaving their ancestors as it goes, and never recurses.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from smallprint.accounting import Run
from smallprint.building._code import is_gutter, read_code, stands_as_block, wraps_editor
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, HeadingFrame
from smallprint.building._inlines import InlineBuffer, is_blank
from smallprint.building._masked import MASKED_PATH, unmask, unmask_link
from smallprint.building._math import (
    TEX_ATTRIBUTES,
    Formula,
    has_typesetter,
    read_formula,
    split_prose,
)
from smallprint.building._media import MediaReader
from smallprint.building._notes import Notes
from smallprint.building._pairs import Paragraphs
from smallprint.building._posts import Thread
from smallprint.building._roles import Role, role_of
from smallprint.building._spacing import (
    decimal_point,
    has_own_line,
    is_note_mark,
    is_part_of_price,
    separator,
)
from smallprint.building._styles import TAG_STYLES, with_appearance, with_field
from smallprint.document import (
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
_HIDDEN = "[hidden]"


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
        self._context, self._runs, self._notes = context, runs, notes
        self._page, self._nodes = context.page, context.page.nodes
        self._atoms, self._hidden = self._page.atoms, self._page.hidden_atoms
        self._media = MediaReader(context)
        self._buffer = InlineBuffer()
        self._frames = [Frame(context, 0)]
        self._open: list[_Open] = []
        self._style = PLAIN
        self._line = -1
        self._first_atom: int | None = None
        self._atom = self._resume_at = 0
        self._previous = -1  # the last text atom in the buffer
        self._paragraphs = Paragraphs(context.page)
        self._marks = notes.marks if notes else {}
        self._thread_frames = thread.frames if thread else {}
        self._mark_hidden, self._in_hidden = mark_hidden, False

    def walk(self, root: int) -> tuple[Block, ...]:
        return self.walk_inside(self._nodes.parents[root] if root else 0)

    def walk_inside(self, outer: int) -> tuple[Block, ...]:
        # The outermost entry is never entered or left.
        opened = self._open
        opened.append((outer, PLAIN, False, False))
        _, prose, kinds, owners, _ = self._atoms
        fates, fate, reached = self._context.fates.of, self._context.fate.value, 0
        for start, end, _, _, line in self._runs:
            if line != self._line:
                self._end_line(start)
                self._line = line
            elif start != reached:
                self._buffer.keep_apart()
            reached = end
            for atom in range(start, end):
                if atom < self._resume_at or (kind := kinds[atom]) == _INERT:
                    continue
                self._atom = atom
                if owners[atom] != opened[-1][0]:
                    self._move_to(owners[atom])
                if atom < self._resume_at or fates[atom] != fate:
                    continue
                if kind == _TEXT:
                    self._read_text(prose[atom])
                else:
                    self._read_element(kind, owners[atom])
        self._end_line(len(fates))
        return self._frames[0].blocks()

    def _end_line(self, next_atom: int) -> None:
        """What ends with the line is left first, since it may have a bracket to close."""
        opened, ends = self._open, self._nodes.ends
        while len(opened) > 1 and ends[opened[-1][0]] <= next_atom:
            self._leave()
        self._flush()

    def _move_to(self, row: int) -> None:
        opened, parents, stops = self._open, self._nodes.parents, self._nodes.stops
        while not (outer := opened[-1][0]) <= row < stops[outer] and len(opened) > 1:
            self._leave()
        path = []
        while row > outer:
            path.append(row)
            row = parents[row]
        for row in reversed(path):
            if not self._enter(row):
                self._resume_at = self._nodes.ends[row]
                return

    def _enter(self, row: int) -> bool:
        """Open an element. False means that it has been dealt with whole."""
        tag, names = self._context.tags[row], self._page.attribute_names(row)
        nodes, classes = self._nodes, self._nodes.classes[row]
        role = role_of(tag, classes)
        capture = role.capture if TEX_ATTRIBUTES.isdisjoint(names) else "math"
        if row in self._marks:
            capture = "reference"
        if row in self._context.titles:
            self._add_block(self._context.titles.pop(row))
        if row in self._context.moved:
            self._buffer.keep_apart()
            return False
        if capture and _CAPTURES[capture](self, row):
            return False
        framed = tag in BLOCKS or row in self._thread_frames
        frame = self._frame_for(row, tag, role) if framed else None
        if frame:
            self._flush()
            self._frames.append(frame)
        # A large container's classes neither emphasise its text nor give it a line.
        styled = "style" in names or (
            classes and nodes.ends[row] - nodes.starts[row] <= _LARGEST_STYLED
        )
        appearance = self._page.appearance(row) if styled else UNSTYLED
        own_line = appearance.block and not framed and has_own_line(self._page, row, self._line)
        if own_line:
            self._buffer.end_line()
        self._open.append((row, self._style, frame is not None, own_line))
        if tag in TAG_STYLES:
            self._style = with_field(self._style, *TAG_STYLES[tag])
        elif tag == "a":
            if self._follows_link(row):
                self._buffer.keep_apart()
            self._style = with_field(self._style, "link", self._link(row))
        elif tag in _BRACKETS:
            self._add_text(_BRACKETS[tag][0])
        elif tag in _BOXES:
            self._buffer.keep_apart()
        if appearance is not UNSTYLED:
            self._style = with_appearance(self._style, appearance)
        return True

    def _leave(self) -> None:
        row, outer_style, framed, own_line = self._open.pop()
        tag = self._nodes.tags[row]
        if tag in _BRACKETS and self._first_atom is not None:
            self._add_text(_BRACKETS[tag][1])
        elif tag in _BOXES:
            self._buffer.keep_apart()
        self._style = outer_style
        if own_line:
            self._buffer.end_line()
        if framed:
            self._flush()
            finished = self._frames.pop().finish()
            self._frames[-1].parts += finished

    def _frame_for(self, row: int, tag: str, role: Role) -> Frame | None:
        if len(self._frames) > _DEEPEST_FRAME:
            return None
        if row in self._thread_frames:
            return self._thread_frames[row]()
        frame = self._frames[-1].child(row, tag)
        if frame is None and role.frame:
            frame = role.frame(self._context, row)
        return frame

    def _follows_link(self, row: int) -> bool:
        """Links that touch, as tags and menus do, are parted by a style sheet."""
        atom = self._nodes.starts[row] - 1
        return atom >= 0 and self._nodes.tags[self._atoms.owners[atom]] == "a"

    def _link(self, row: int) -> str | None:
        """A heading's link to itself is a permalink, and leads nowhere new."""
        href = self._page.attribute(row, "href") or ""
        if href.startswith("#") and isinstance(self._frames[-1], HeadingFrame):
            return None
        if MASKED_PATH in href:
            return unmask_link(href)
        return self._context.address(row)

    def _read_element(self, kind: int, row: int) -> None:
        if kind == AtomKind.BREAK:
            self._previous = -1
            if self._buffer.ends_with_break():
                self._flush()
            else:
                self._buffer.add(LineBreak())
        elif kind == AtomKind.MEDIA:
            self._read_media(row)
        elif self._nodes.tags[row] == "hr":
            self._add_block(Rule(self._page.locator(row)))
        else:
            self._buffer.keep_apart()

    def _read_text(self, text: str) -> None:
        atom, style = self._atom, self._style
        if text.isspace() or not text:
            self._add_text(text)
            return
        if self._hidden[atom] != self._in_hidden and self._starts_hidden_run(text):
            self._buffer.add_text(" ", PLAIN)
            self._add_inline(Label(f"{_HIDDEN} "))
        if atom in self._context.before:
            self._add_signs(self._context.before[atom])
            text = text.lstrip()
        if not style.code and (self._previous >= 0 or style.script):
            text = self._join(text)
        if ("\\" in text or "$$" in text) and not style.code and self._typeset:
            for part in split_prose(text):
                if isinstance(part, str):
                    self._add_text(part)
                else:
                    self._add_formula(part, self._open[-1][0])
        else:
            self._add_text(text)
        self._style, self._previous = style, atom
        if atom in self._context.after:
            self._add_signs(self._context.after[atom])

    def _join(self, text: str) -> str:
        """Set a text beside the one before it as the page shows them, and give it its style."""
        page, before, atom, style = self._page, self._previous, self._atom, self._style
        if style.script and is_part_of_price(text):
            self._style = with_field(style, "script", None)
        if before < 0:
            return text
        if text[0] < "A" and (point := decimal_point(page, before, atom)) is not None:
            self._buffer.remove_space()
            self._style = with_field(style, "script", None)
            return point + text.lstrip()
        if style.script or text[0].isspace() or self._buffer.ends_with_space():
            return text
        if text[0].isdigit() and is_note_mark(page, before, atom):
            self._style = with_field(style, "script", "sup")
        elif separator(page, before, atom):
            self._buffer.add_space(style)
        return text

    def _add_signs(self, signs: Sequence[Inline]) -> None:
        for sign in signs:
            self._buffer.add_text(" ", PLAIN)
            if isinstance(sign, Text):
                self._buffer.add_text(sign.text, PLAIN)
            else:
                self._add_inline(sign)
        self._buffer.add_text(" ", PLAIN)

    def _starts_hidden_run(self, text: str) -> bool:
        hidden = self._mark_hidden and bool(self._hidden[self._atom])
        if hidden == self._in_hidden or is_blank(text):
            return False
        self._in_hidden = hidden
        return hidden

    @cached_property
    def _typeset(self) -> bool:
        return has_typesetter(self._page)

    def _read_media(self, row: int) -> None:
        self._context.count_repeat(self._style.link)
        shown = self._media.read(row, self._style.link)
        if isinstance(shown, Text):
            self._add_text(shown.text)
        elif isinstance(shown, Media) and shown.kind != "image":
            self._add_block(shown)
        elif shown:
            # A picture with no address shows as its description, which is no part of a word.
            space = " " * (isinstance(shown, Media) and shown.url is None)
            self._buffer.add_text(space, PLAIN)
            self._add_inline(shown)
            self._buffer.add_text(space, PLAIN)

    def _add_text(self, text: str) -> None:
        if self._first_atom is None and text and not text.isspace():
            self._first_atom = self._atom
        if self._style.link:
            self._context.count_repeat(self._style.link)
        self._buffer.add_text(text, self._style)

    def _add_inline(self, inline: Inline) -> None:
        if self._first_atom is None:
            self._first_atom = self._atom
        self._previous = -1
        self._buffer.add(inline)

    def _add_formula(self, formula: Formula, row: int) -> None:
        if formula.display:
            self._add_block(MathBlock(formula.tex, self._page.locator(row)))
        elif formula.tex:
            self._add_inline(Math(formula.tex))

    def _add_block(self, block: Block) -> None:
        self._flush()
        self._frames[-1].parts.append(block)

    def _flush(self) -> None:
        first, self._first_atom, self._previous = self._first_atom, None, -1
        inlines = self._buffer.take()
        if first is None or not inlines:
            return
        if Media in map(type, inlines) and all(map(_shows_no_words, inlines)):
            self._frames[-1].parts += [inline for inline in inlines if isinstance(inline, Media)]
            return
        self._paragraphs.add(self._frames[-1].parts, inlines, self._line, first)

    def _capture_code(self, row: int) -> bool:
        if wraps_editor(self._context, row):
            return False
        if code := read_code(self._context, row):
            if self._starts_hidden_run(code.text):
                self._add_block(Paragraph((Label(_HIDDEN),), code.xpath))
            self._add_block(code)
        fates, atoms = self._context.fates.of, self._atoms
        for atom in range(self._nodes.starts[row], self._nodes.ends[row]):
            if atoms.kinds[atom] == AtomKind.MEDIA and fates[atom] == self._context.fate:
                self._read_media(atoms.owners[atom])
        return True

    def _capture_loose_code(self, row: int) -> bool:
        return stands_as_block(self._context, row) and self._capture_code(row)

    def _capture_math(self, row: int) -> bool:
        formula = read_formula(self._context, row)
        if formula is not None:
            self._add_formula(formula, row)
        return formula is not None

    def _capture_reference(self, row: int) -> bool:
        for inline in self._notes.refer(row) if self._notes else ():
            self._add_inline(inline)
        return True

    def _capture_masked(self, row: int) -> bool:
        if text := unmask(self._context, row):
            self._add_text(text)
        return bool(text)

    def _capture_attachment(self, row: int) -> bool:
        label = " ".join(self._context.kept_prose(row).split())
        if label:
            url = self._context.address(row)
            self._add_block(Media("file", url, label, xpath=self._page.locator(row)))
        return bool(label)

    def _capture_image_meta(self, row: int) -> bool:
        """Discourse captions each picture with its file name and size."""
        above = self._context.ancestors(row, 3)
        is_meta = any("lightbox" in self._nodes.classes[node] for node in above)
        is_meta = is_meta and self._context.atom_count(row) < 16
        return is_meta and self._context.set_aside(row, "image-meta")

    def _capture_gutter(self, row: int) -> bool:
        return is_gutter(self._context, row) and self._context.set_aside(row, "line-numbers")

    def _capture_ruby_bracket(self, row: int) -> bool:
        """Readings get brackets of ours, whether or not the page supplied any."""
        bracket = not any(map(str.isalnum, self._context.raw_prose(row)))
        return bracket and self._context.set_aside(row, "ruby-bracket", "()")


def _shows_no_words(inline: Inline) -> bool:
    return isinstance(inline, Media | LineBreak) or (
        isinstance(inline, Text) and is_blank(inline.text)
    )


_TEXT, _INERT = AtomKind.TEXT.value, AtomKind.INERT.value
_CAPTURES: dict[str, Callable[[Walker, int], bool]] = {
    "code": Walker._capture_code,
    "loose_code": Walker._capture_loose_code,
    "math": Walker._capture_math,
    "reference": Walker._capture_reference,
    "masked": Walker._capture_masked,
    "attachment": Walker._capture_attachment,
    "image_meta": Walker._capture_image_meta,
    "gutter": Walker._capture_gutter,
    "ruby_bracket": Walker._capture_ruby_bracket,
}
