"""Divides blocks into parts that fit a budget, along their sections."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from smallprint.document import (
    Block,
    Footnote,
    Heading,
    NoteReference,
    Paragraph,
    Rule,
    has_hidden_text,
    inline_text,
    mark_hidden,
    own_inlines,
    title_paths,
    walk,
    with_hidden_marks,
)
from smallprint.text import utf8_length
from smallprint_exits._chunks._splitter import Blocks, Budget, Splitter, longest
from smallprint_exits.markdown import MarkdownWriter

_LONGEST_TITLE = 200
_USUAL_BLOCKS = 12
_BELOW_HEADINGS = 7
_WRITER = MarkdownWriter()


class Title(NamedTuple):
    """A heading or a unit's name, and its words as each part under it repeats them."""

    heading: Heading | Paragraph
    text: str


Titles = tuple[Title, ...]


class Part(NamedTuple):
    text: str
    titles: Titles
    blocks: Blocks
    notes: Blocks
    """The blocks of the footnotes with which `text` ends."""


class Chunker:
    def __init__(
        self,
        blocks: Blocks,
        notes: Sequence[Footnote],
        budget: Budget,
        heading_level: int,
        min_bytes: int,
    ) -> None:
        self._blocks, self._budget = blocks, budget
        self._level, self._min_bytes = heading_level, min_bytes
        self._has_hidden_text = has_hidden_text(chain(blocks, *(note.blocks for note in notes)))
        self._splitter = Splitter(self._write, budget)
        self._notes = {note.number: note for note in notes}
        self._definitions = {note.number: _WRITER.footnote(note) for note in notes}
        self._note_sizes = {n: budget.measure(text) + 2 for n, text in self._definitions.items()}
        self._carried = {number: self._carried_by(number) for number in self._notes}
        self._unwritten = dict(self._notes)

    def parts(self) -> Iterator[Part]:
        paths = list(_heading_paths(self._blocks))
        parts = (
            self._part(paths[index], blocks)
            for start, stop in pairwise((*self._section_starts(), len(self._blocks)))
            for index, blocks in self._section(start, stop)
        )
        # A small section takes the next, unless that one opens a higher section.
        merged = self._merged(parts, lambda a, b: self._is_small(a) and _level(b) >= _level(a))
        # What is still small joins the part before it or, failing that, the one after.
        for part in self._merged(merged, lambda a, b: self._is_small(a) or self._is_small(b)):
            yield from self._with_long_notes(part)
        for note in list(self._unwritten.values()):
            yield from self._note_parts(note, ())

    def _part(self, titles: Titles, blocks: Blocks, note: int | None = None) -> Part:
        notes = (block for n in self._short_notes(blocks) for block in self._notes[n].blocks)
        return Part(self._write(blocks, note), titles, blocks, tuple(notes))

    def _merged(self, parts: Iterable[Part], is_wanted: Callable[[Part, Part], bool]) -> list[Part]:
        merged: list[Part] = []
        for part in parts:
            if merged and is_wanted(merged[-1], part) and (both := self._joined(merged[-1], part)):
                merged[-1] = both
            else:
                merged.append(part)
        return merged

    def _is_small(self, part: Part) -> bool:
        return utf8_length(part.text) < self._min_bytes

    def _joined(self, first: Part, second: Part) -> Part | None:
        """It keeps the headings that both stand under, and any that its text would not show."""
        shared, shown = set(map(id, second.titles)), set(map(id, first.blocks))
        titles = tuple(t for t in first.titles if id(t) in shared or id(t.heading) not in shown)
        both = self._part(titles, first.blocks + second.blocks)
        return both if self._budget.measure(both.text) <= self._budget.size else None

    def _section_starts(self) -> Iterator[int]:
        """A heading that stands directly above a subheading stays with it."""
        yield 0
        for index, (before, block) in enumerate(pairwise(self._blocks), 1):
            if not isinstance(block, Heading) or block.level > self._level:
                continue
            if not isinstance(before, Heading) or before.level >= block.level:
                yield index

    def _section(self, at: int, stop: int) -> Iterator[tuple[int, Blocks]]:
        """Each part, with the index of the block whose heading path it takes."""
        blocks, splitter = self._blocks, self._splitter

        def fits(size: int) -> bool:
            return splitter.size(blocks[at : at + size]) <= self._budget.size

        count = min(stop - at, _USUAL_BLOCKS)
        while at < stop:
            count = longest(stop - at, fits, count)
            end = at + count
            body = at + sum(1 for _ in takewhile(_is_opening, blocks[at:end]))
            if body < end or end == stop:
                while end < stop and _is_opening(blocks[end - 1]):
                    end -= 1
                yield min(body, end - 1), blocks[at:end]
            elif body > at and 4 * splitter.size(blocks[at:body]) > self._budget.size:
                yield body - 1, blocks[at:body]
            else:
                end = body + 1
                for part in splitter.split(blocks[body:end], lead=blocks[at:body]):
                    yield body, part
            at = end

    def _write(self, blocks: Blocks, note: int | None = None) -> str:
        """The blocks, or a part of a note, and then the short notes that they refer to."""
        blocks = with_hidden_marks(blocks) if self._has_hidden_text else blocks
        text = _WRITER.footnote(Footnote(note, blocks)) if note else _WRITER.blocks(blocks)
        return "\n\n".join((text, *(self._definitions[n] for n in self._short_notes(blocks))))

    def _short_notes(self, blocks: Blocks) -> list[int]:
        numbers = references(blocks) if self._notes else ()
        return sorted({short for number in numbers for short in self._carried[number]})

    def _carried_by(self, number: int) -> list[int]:
        """A note and those it refers to in turn, or none if they would take half a chunk."""
        carried, size = [number], 0
        for current in carried:
            size += self._note_sizes[current]
            if 2 * size > self._budget.size:
                return []
            carried += (n for n in references(self._notes[current].blocks) if n not in carried)
        return carried

    def _with_long_notes(self, first: Part) -> Iterator[Part]:
        """A note too long to stand in the chunk follows the first chunk that refers to it."""
        waiting = deque([first])
        while waiting:
            part = waiting.popleft()
            if part.text.strip():
                yield part
            for number in self._short_notes(part.blocks):
                self._unwritten.pop(number, None)
            for number in references(part.blocks):
                if note := self._unwritten.pop(number, None):
                    waiting += self._note_parts(note, part.titles)

    def _note_parts(self, note: Footnote, titles: Titles) -> Iterator[Part]:
        splitter = Splitter(partial(self._write, note=note.number), self._budget)
        return (self._part(titles, blocks, note.number) for blocks in splitter.split(note.blocks))


def _is_opening(block: Block) -> bool:
    return isinstance(block, Heading | Rule) or (isinstance(block, Paragraph) and bool(block.unit))


def _level(part: Part) -> int:
    """That of the heading with which it opens. The rest of a section lies below them all."""
    openings = takewhile(_is_opening, part.blocks)
    return next((b.level for b in openings if isinstance(b, Heading)), _BELOW_HEADINGS)


def _heading_paths(blocks: Blocks) -> Iterator[Titles]:
    titles: dict[int, Title] = {}
    for path in title_paths(blocks):
        if path and id(path[-1]) not in titles:
            titles[id(path[-1])] = _title(path[-1])
        yield tuple(titles[id(title)] for title in path)


def _title(heading: Heading | Paragraph) -> Title:
    """A heading of ours, such as the one over the notices, has only a label."""
    text = inline_text(heading.inlines).strip() or inline_text(heading.inlines, labels=True)
    text = text if len(text) <= _LONGEST_TITLE else text[: _LONGEST_TITLE - 1] + "…"
    return Title(heading, mark_hidden(text, has_hidden_text((heading,))))


def references(blocks: Blocks) -> list[int]:
    inlines = (inline for block in walk(blocks) for inline in own_inlines(block))
    return sorted({inline.number for inline in inlines if isinstance(inline, NoteReference)})
