"""The one traversal. Inline content gathers in a buffer, and a line's end flushes it.

It visits only kept atoms, entering and leaving their ancestors as it goes, and never recurses.
"""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from smallprint.accounting import Run
from smallprint.base import parse_address, web_address
from smallprint.building._code import read_code
from smallprint.building._containers import open_frame
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, HeadingFrame
from smallprint.building._inlines import InlineBuffer, is_blank, pictures_alone
from smallprint.building._math import Formula, read_formula, split_prose
from smallprint.building._notes import Notes
from smallprint.building._posts import Thread
from smallprint.building._spacing import (
    decimal_point,
    has_own_line,
    is_note_mark,
    is_part_of_price,
    separator,
)
from smallprint.building._styles import TAG_STYLES, with_appearance, with_field, with_link
from smallprint.building._units import open_unit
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
    restyle,
)
from smallprint.markup import (
    CodeRole,
    FormulaRole,
    LinkRole,
    MediaRole,
    PostRole,
    PrefixRole,
    Role,
    Shown,
    TexRole,
    ThreadRole,
    Unit,
)
from smallprint.page import BLOCKS, PREFORMATTED, UNSTYLED, AtomKind, visible_text

# Containers nested deeper than this add no structure, which lets every exit recurse safely.
_DEEPEST_FRAME = 48
_BRACKETS = {"rt": ("(", ")"), "q": ("“", "”")}
# Browsers draw these as boxes, so their words never join a neighbour's.
_BOXES = frozenset({"button", "label", "select", "time", "text", "tspan"})
# CSS can take the line off these. `del` means deleted even where a page draws its line otherwise.
_STRUCK_BY_CSS = frozenset({"s", "strike"})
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
        *,
        mark_hidden: bool,
    ) -> None:
        page, nodes = context.page, context.page.nodes
        self._context, self._page, self._runs = context, page, runs
        self._tags, self._written_tags, self._classes = context.tags, nodes.tags, nodes.classes
        self._parents, self._stops = nodes.parents, nodes.stops
        self._starts, self._ends = nodes.starts, nodes.ends
        self._owners, self._tail_of = page.atoms.owners, page.atoms.tail_of
        self._lines, self._hidden = page.lines, page.hidden_atoms
        self._appearance, self._locator = page.appearance, page.locator
        meanings = context.meanings
        self._roles, self._joins = meanings.roles, meanings.joins
        self._replaced_rows, self._replaced_atoms = meanings.replaced_rows, meanings.replaced_atoms
        self._before, self._after = meanings.before, meanings.after
        self._notes: Notes | None = None
        self._thread: Thread | None = None
        self._titles: dict[int, Block] = {}
        self._moved: set[int] = set()
        self._units: dict[int, Unit] = {}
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
        self._tex_spans: list[range] | None = None

    def rearrange(
        self, notes: Notes, thread: Thread, titles: dict[int, Block], moved: set[int]
    ) -> None:
        """Only the content has its footnotes, bylines and titles moved. Titles are taken out."""
        self._notes, self._thread, self._titles, self._moved = notes, thread, titles, moved
        self._units = self._context.meanings.units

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
                if atom < self._resume_at:
                    continue
                if fates[atom] != fate:
                    self._show(self._replaced_atoms.get(atom))
                elif kind == _TEXT:
                    self._read_lines(prose[atom])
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
        role = self._roles.get(row)
        if self._titles and row in self._titles:
            self._add_block(self._titles.pop(row))
        if row in self._replaced_rows or row in self._moved:
            self._show(self._replaced_rows.get(row))
            return False
        if self._notes is not None and row in self._notes.marks:
            for inline in self._notes.refer(row):
                self._add_inline(inline)
            return False
        if (role is not None or tag in PREFORMATTED) and self._read_whole(row, role):
            return False
        is_block = tag in BLOCKS
        may_frame = is_block or role is not None or row in self._units
        frame = self._frame_for(row, tag, role) if may_frame else None
        if frame is not None:
            self._flush()
            self._outer_frames.append(self._frame)
            self._frame = frame
        # A large container's classes neither emphasise its text nor give it a line.
        start, end = self._starts[row], self._ends[row]
        styled = (classes != "" and end - start <= _LARGEST_STYLED) or row in context.styled_rows
        appearance = self._appearance(row) if styled else UNSTYLED
        is_inline = not is_block and frame is None
        own_line = is_inline and appearance.block and has_own_line(self._page, row, self._line)
        if own_line:
            self._buffer.end_line()
        self._open.append((row, self._style, frame is not None, own_line))
        self._row = row
        if tag in TAG_STYLES and self._written_tags[row] not in _STRUCK_BY_CSS:
            self._style = with_field(self._style, *TAG_STYLES[tag])
        elif tag == "a" or isinstance(role, LinkRole):
            # Links that touch, as tags and menus do, are parted by a style sheet.
            if start > 0 and self._written_tags[self._owners[start - 1]] == "a":
                self._buffer.keep_apart()
            self._style = with_link(self._style, self._link(row, role))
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

    def _frame_for(self, row: int, tag: str, role: Role | None) -> Frame | None:
        if len(self._outer_frames) >= _DEEPEST_FRAME:
            return None
        if role is not None and self._thread and isinstance(role, PostRole | ThreadRole):
            return self._thread.frame(row)
        frame = self._frame.child(row, tag) or open_frame(self._context, row, tag, role)
        return open_unit(self._context, row, frame) if row in self._units else frame

    def _link(self, row: int, role: Role | None) -> str | None:
        if isinstance(role, LinkRole):
            url = parse_address(role.address or "") or ""
            return url if url.startswith("mailto:") else web_address(url)
        # A heading's link to itself is a permalink, and leads nowhere new.
        href = self._page.attribute(row, "href") or ""
        if href.startswith("#") and isinstance(self._frame, HeadingFrame):
            return None
        return self._context.address(row)

    def _show(self, shown: Shown | None) -> None:
        """Add what stands in the place of text that was replaced or moved."""
        if not shown:
            self._buffer.keep_apart()
        elif isinstance(shown, Label):
            self._add_inline(shown)
        else:
            self._note_if_hidden(shown)
            self._add_text(shown)

    def _note_if_hidden(self, text: str) -> None:
        if self._hidden[self._atom] != self._in_hidden and self._starts_hidden_run(text):
            self._buffer.add_text(" ", PLAIN)
            self._add_inline(Label(f"{HIDDEN_MARK} "))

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

    def _read_lines(self, text: str) -> None:
        """Where CSS keeps a text's line breaks, a blank line also ends a paragraph."""
        if "\n" not in text or not self._page.computed_style(self._row, "white-space"):
            self._read_text(text, True, True)
            return
        lines = text.split("\n")
        worded = [index for index in range(len(lines)) if lines[index].strip()] or [0]
        for index in range(len(lines)):
            if index > 1 and not lines[index - 1].strip():
                self._flush()
            elif index > 0:
                self._buffer.end_line()
                self._previous = -1
            self._read_text(lines[index], index == worded[0], index == worded[-1])

    def _read_text(self, text: str, is_first: bool, is_last: bool) -> None:
        """Read an atom's text, or one of its lines."""
        atom, style = self._atom, self._style
        if text.isspace() or not text:
            self._add_text(text)
            return
        self._note_if_hidden(text)
        if is_first and self._before and atom in self._before:
            self._add_signs(self._before[atom])
            text = text.lstrip()
        if not style.code and (self._previous >= 0 or style.script):
            text = self._join(text)
        if ("\\" in text or ("$" in text and "$$" in text)) and not style.code:
            self._add_text_with_tex(text)
        else:
            self._add_text(text)
        self._style, self._previous = style, atom
        if is_last and self._after and atom in self._after:
            self._add_signs(self._after[atom])

    def _join(self, text: str) -> str:
        """Set a text beside the one before it as the page shows them, and give it its style."""
        page, before, atom, style = self._page, self._previous, self._atom, self._style
        if style.script and is_part_of_price(text):
            self._style = with_field(style, "script", None)
        if before < 0:
            return text
        first = text[0]
        may_be_cents = (first.isdigit() or first.isspace()) and len(text.strip()) == 2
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
        if self._tex_spans is None:
            rows = [row for row, role in self._roles.items() if isinstance(role, TexRole)]
            self._tex_spans = [range(self._starts[row], self._ends[row]) for row in rows]
        is_typeset = any([self._atom in span for span in self._tex_spans])  # noqa: C419 (a generator cannot be compiled here)
        for part in split_prose(text) if is_typeset else [text]:
            if isinstance(part, str):
                self._add_text(part)
            else:
                self._add_formula(part, self._row)

    def _add_signs(self, signs: Sequence[Shown]) -> None:
        for sign in signs:
            self._buffer.add_text(" ", PLAIN)
            if isinstance(sign, str):
                self._buffer.add_text(sign, PLAIN)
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
        shown = self._context.media.read(row, self._style.link)
        if isinstance(shown, Text):
            self._add_text(shown.text)
        elif isinstance(shown, Media) and shown.kind != "image":
            self._add_block(shown)
        else:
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
        else:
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
        if follows and last and self._joins and (joined := self._joined(last, inlines)):
            parts[-1] = self._paragraph = joined
            return
        before, xpath = self._tail_of[first_atom], self._locator(self._lines[line].block)
        self._paragraph = Paragraph(inlines, xpath, None if before < 0 else self._locator(before))
        self._first_line = line
        parts.append(self._paragraph)

    def _joined(self, last: Paragraph, inlines: tuple[Inline, ...]) -> Paragraph | None:
        """The last paragraph with this line added, if a reader joined the two."""
        first, place = self._lines[self._first_line], self._line - self._first_line - 1
        join, left, right = self._joins.get(first.start), last.inlines[-1], inlines[0]
        if (
            join is None
            or place >= len(join.joints)
            or LineBreak in map(type, last.inlines + inlines)
        ):
            return None
        if not isinstance(left, Text) or not isinstance(right, Text):
            return None
        if left.style.link not in (None, right.style.link) and left.text.isdigit():
            return None  # a number that is a link of its own leads to a page or a note
        joint = join.joints[place]
        between = (
            (joint, Text(" ")) if isinstance(joint, Label) else (Text(joint),) if joint else ()
        )
        container = self._page.enclosing(first.start, self._lines[self._line].end)
        return Paragraph(restyle(last.inlines + between + inlines), self._locator(container))

    def _read_whole(self, row: int, role: Role | None) -> bool:
        """Read an element in place of the walk. False means that it is to be walked after all."""
        context = self._context
        if isinstance(role, PrefixRole) and self._previous >= 0:
            self._add_text(visible_text(role.text))
        if isinstance(role, FormulaRole):
            if formula := read_formula(context, row, role):
                self._add_formula(formula, row)
            return formula is not None
        if isinstance(role, MediaRole) and role.kind == "file":
            if label := " ".join(context.kept_prose(row).split()):
                self._add_block(
                    Media("file", context.address(row), label, xpath=self._locator(row))
                )
            return label != ""
        if not isinstance(role, CodeRole) and self._tags[row] not in PREFORMATTED:
            return False
        if code := read_code(context, row, role.language if isinstance(role, CodeRole) else None):
            if self._starts_hidden_run(code.text):
                self._add_block(Paragraph((Label(HIDDEN_MARK),), code.xpath))
            self._add_block(attrs.evolve(code, hidden=True) if self._in_hidden else code)
        kinds = self._page.atoms.kinds
        for atom in range(self._starts[row], self._ends[row]):
            if kinds[atom] == _MEDIA and context.fates.of[atom] == context.fate:
                self._read_media(self._owners[atom])
        return True
