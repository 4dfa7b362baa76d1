"""The one traversal. It opens a frame for each container, and hands inline content to the writer.

It visits only kept atoms, entering and leaving their ancestors as it goes, and never recurses.
"""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from smallprint.accounting import Run
from smallprint.base import parse_address, web_address
from smallprint.building._code import read_code
from smallprint.building._containers import FRAMED, open_frame
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, HeadingFrame
from smallprint.building._math import read_formula
from smallprint.building._notes import Notes
from smallprint.building._posts import Thread
from smallprint.building._spacing import has_own_line
from smallprint.building._styles import TAG_STYLES, with_appearance, with_style
from smallprint.building._units import open_unit
from smallprint.building._writer import LineWriter
from smallprint.document import HIDDEN_MARK, Block, Label, Media, Paragraph, Rule, Text
from smallprint.markup import (
    CodeRole,
    FormulaRole,
    LinkRole,
    MediaRole,
    PostRole,
    Role,
    Shown,
    ThreadRole,
    Unit,
)
from smallprint.page import BLOCKS, PREFORMATTED, UNSTYLED, AtomKind

# Containers nested deeper than this add no structure, which lets every exit recurse safely.
_DEEPEST_FRAME = 48
_BRACKETS = {"rt": ("(", ")"), "q": ("“", "”")}
# Browsers draw these as boxes, so their words never join a neighbour's.
_BOXES = frozenset({"button", "label", "select", "time", "text", "tspan"})
# CSS can take the line off these. `del` means deleted even where a page draws its line otherwise.
_STRUCK_BY_CSS = frozenset({"s", "strike"})
_LARGEST_STYLED = 16  # atoms; a larger element's classes neither emphasise it nor give it a line
_TEXT, _INERT = AtomKind.TEXT.value, AtomKind.INERT.value
_BREAK, _MEDIA = AtomKind.BREAK.value, AtomKind.MEDIA.value

# What stood before an element was entered: the innermost open row, the style and the link. Then
# whether the element has a frame, and whether CSS gives it a line.
_Outer = tuple[int, int, str | None, bool, bool]


class Walker:
    def __init__(self, context: BuildContext, runs: Sequence[Run], *, mark_hidden: bool) -> None:
        page, meanings = context.page, context.meanings
        self._context, self._page, self._runs = context, page, runs
        self._written_tags, self._appearance = page.nodes.tags, page.appearance
        self._replaced_rows, self._replaced_atoms = meanings.replaced_rows, meanings.replaced_atoms
        self._notes: Notes | None = None
        self._thread: Thread | None = None
        self._titles: dict[int, Block] = {}
        self._moved: set[int] = set()
        self._units: dict[int, Unit] = {}
        self._alone: list[tuple[int, Shown]] = []  # in reverse order
        self._frame = Frame(context, 0)
        self._writer = LineWriter(context, self._frame.parts, mark_hidden=mark_hidden)
        self._outer_frames: list[Frame] = []
        self._open: list[_Outer] = []
        self._row = 0  # the innermost open element
        self._resume_at = self._resume_row = 0  # after the last element that was read whole

    def rearrange(
        self, notes: Notes, thread: Thread, titles: dict[int, Block], moved: set[int]
    ) -> None:
        """Only the content has its footnotes, bylines and titles moved. Titles are taken out."""
        self._notes, self._thread, self._titles, self._moved = notes, thread, titles, moved
        self._units = self._context.meanings.units
        self._alone = sorted(self._context.meanings.alone.items(), reverse=True)

    def walk(self, root: int) -> tuple[Block, ...]:
        return self.walk_inside(self._context.parents[root] if root else 0)

    def walk_inside(self, outer: int) -> tuple[Block, ...]:
        """The element `outer` is itself never entered or left."""
        self._row, writer = outer, self._writer
        _, prose, kinds, owners, _ = self._page.atoms
        fates, fate, reached = self._context.fates.of, self._context.fate, 0
        for run in self._runs:
            start, end, line = run[0], run[1], run[4]
            if line != writer.line:
                self._end_line(start)
                writer.line = line
            elif start != reached:
                writer.buffer.keep_apart()
            reached = end
            for atom in range(start, end):
                kind, owner = kinds[atom], owners[atom]
                if atom < self._resume_at or kind == _INERT:
                    continue
                writer.atom = atom
                if owner != self._row:
                    self._move_to(owner)
                if atom < self._resume_at:
                    continue
                if fates[atom] != fate:
                    writer.show(self._replaced_atoms.get(atom))
                elif kind == _TEXT:
                    writer.write(prose[atom], owner)
                elif kind == _BREAK:
                    writer.add_break()
                elif kind == _MEDIA:
                    self._read_media(owner)
                elif self._written_tags[owner] == "hr":
                    writer.add_block(Rule(self._page.locator(owner)))
                else:
                    writer.buffer.keep_apart()
        self._end_line(len(fates))
        return self._frame.blocks()

    def _end_line(self, next_atom: int) -> None:
        """What ends with the line is left first, since it may have a bracket to close."""
        while self._alone and self._context.starts[self._alone[-1][0]] <= next_atom:
            self._show_alone(*self._alone.pop())
        while self._open and self._context.ends[self._row] <= next_atom:
            self._leave()
        self._writer.flush()

    def _show_alone(self, row: int, shown: Shown) -> None:
        """What stands for an empty element that has no words in its line, as in a cell."""
        if row >= self._resume_row:
            self._move_to(row)
        if self._row == row:
            inline = Text(shown) if isinstance(shown, str) else shown
            self._writer.add_block(Paragraph((inline,), self._page.locator(row)))

    def _move_to(self, row: int) -> None:
        stops, parents = self._context.stops, self._context.parents
        while self._open and not self._row <= row < stops[self._row]:
            self._leave()
        path = []
        while row > self._row:
            path.append(row)
            row = parents[row]
        for row in reversed(path):
            if not self._enter(row):
                self._resume_at, self._resume_row = self._context.ends[row], stops[row]
                return

    def _enter(self, row: int) -> bool:
        """Open an element. False means that it has been dealt with whole."""
        context, writer = self._context, self._writer
        tag, role = context.tags[row], context.roles.get(row)
        if self._titles and row in self._titles:
            writer.add_block(self._titles.pop(row))
        if row in self._replaced_rows or row in self._moved:
            writer.show(self._replaced_rows.get(row))
            return False
        if self._notes is not None and row in self._notes.marks:
            for inline in self._notes.refer(row):
                writer.add_inline(inline)
            return False
        if (role is not None or tag in PREFORMATTED) and self._read_whole(row, role):
            return False
        is_block = tag in BLOCKS
        may_frame = is_block or role is not None or row in self._units
        frame = self._frame_for(row, tag, role) if may_frame else None
        if frame is not None:
            writer.flush()
            self._outer_frames.append(self._frame)
            self._frame, writer.parts = frame, frame.parts
        is_small = context.classes[row] != "" and context.atom_count(row) <= _LARGEST_STYLED
        appearance = self._appearance(row) if is_small or row in context.styled_rows else UNSTYLED
        is_inline = not is_block and frame is None
        own_line = is_inline and appearance.block and has_own_line(self._page, row, writer.line)
        if own_line:
            writer.buffer.end_line()
        self._open.append((self._row, writer.bits, writer.link, frame is not None, own_line))
        self._row = row
        if not is_block or role is not None:
            self._enter_inline(row, tag, role)
        if appearance is not UNSTYLED:
            writer.bits = with_appearance(writer.bits, appearance)
        return True

    def _enter_inline(self, row: int, tag: str, role: Role | None) -> None:
        writer, start = self._writer, self._context.starts[row]
        if tag in TAG_STYLES and self._written_tags[row] not in _STRUCK_BY_CSS:
            writer.bits = with_style(writer.bits, TAG_STYLES[tag])
        elif tag == "a" or (role is not None and isinstance(role, LinkRole)):
            # Links that touch, as tags and menus do, are parted by a style sheet.
            if start > 0 and self._written_tags[self._context.owners[start - 1]] == "a":
                writer.buffer.keep_apart()
            writer.link = self._link(row, role)
        elif tag in _BRACKETS:
            writer.add_text(_BRACKETS[tag][0])
        elif tag in _BOXES:
            writer.buffer.keep_apart()

    def _leave(self) -> None:
        writer, tag = self._writer, self._written_tags[self._row]
        if writer.first_atom >= 0 and tag in _BRACKETS:
            writer.add_text(_BRACKETS[tag][1])
        elif tag in _BOXES:
            writer.buffer.keep_apart()
        self._row, writer.bits, writer.link, framed, own_line = self._open.pop()
        if own_line:
            writer.buffer.end_line()
        if framed:
            writer.flush()
            finished, self._frame = self._frame.finish(), self._outer_frames.pop()
            writer.parts = self._frame.parts
            writer.parts.extend(finished)

    def _frame_for(self, row: int, tag: str, role: Role | None) -> Frame | None:
        if len(self._outer_frames) >= _DEEPEST_FRAME:
            return None
        if role is not None and self._thread and isinstance(role, PostRole | ThreadRole):
            return self._thread.frame(row)
        frame = self._frame.child(row, tag)
        if frame is None and (role is not None or tag in FRAMED):
            frame = open_frame(self._context, row, tag, role)
        return open_unit(self._context, row, frame) if row in self._units else frame

    def _link(self, row: int, role: Role | None) -> str | None:
        if isinstance(role, LinkRole):
            url = parse_address(role.address or "") or ""
            return url if url.startswith("mailto:") else web_address(url)
        # A heading's link to itself is a permalink, and leads nowhere new.
        is_in_heading = isinstance(self._frame, HeadingFrame)
        if is_in_heading and (self._page.attribute(row, "href") or "").startswith("#"):
            return None
        return self._context.address(row)

    def _read_media(self, row: int) -> None:
        writer = self._writer
        self._context.count_repeat(writer.link)
        shown = self._context.media.read(row, writer.link)
        if isinstance(shown, Text):
            writer.add_text(shown.text)
        elif isinstance(shown, Media) and shown.kind != "image":
            writer.add_block(shown)
        elif isinstance(shown, Media) and shown.url is None:
            writer.add_apart([shown])
        else:
            writer.add_inline(shown)

    def _read_whole(self, row: int, role: Role | None) -> bool:
        """Read an element in place of the walk. False means that it is to be walked after all."""
        context, writer = self._context, self._writer
        if isinstance(role, FormulaRole):
            if formula := read_formula(context, row, role):
                writer.add_formula(formula, row)
            return formula is not None
        if isinstance(role, MediaRole) and role.kind == "file":
            if label := " ".join(context.kept_prose(row).split()):
                xpath = self._page.locator(row)
                writer.add_block(Media("file", context.address(row), label, xpath=xpath))
            return label != ""
        if not isinstance(role, CodeRole) and context.tags[row] not in PREFORMATTED:
            return False
        if code := read_code(context, row, role.language if isinstance(role, CodeRole) else None):
            writer.flush()
            if writer.starts_hidden_run(code.text):
                writer.add_block(Paragraph((Label(HIDDEN_MARK),), code.xpath))
            writer.add_block(attrs.evolve(code, hidden=True) if writer.in_hidden else code)
        kinds, atom = self._page.atoms.kinds, context.starts[row] - 1
        while (atom := kinds.find(_MEDIA, atom + 1, context.ends[row])) >= 0:
            if context.fates.of[atom] == context.fate:
                self._read_media(context.owners[atom])
        return True
