"""The `chunks` exit: JSON Lines for retrieval."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise, takewhile
from typing import Any, ClassVar, NamedTuple

import attrs
from attrs.validators import ge, le

from smallprint import Result, dump_json
from smallprint.document import (
    Block,
    Footnote,
    Heading,
    NoteReference,
    Paragraph,
    Reading,
    Rule,
    block_text,
    inline_text,
    own_inlines,
    reading,
    walk,
)
from smallprint_exits._chunk_splitter import Blocks, Splitter, longest
from smallprint_exits.markdown import MarkdownWriter

SCHEMA_VERSION = 1
_LONGEST_HEADING = 200
_USUAL_BLOCKS = 12


@attrs.frozen
class ChunksExit:
    """JSON Lines for retrieval: the content as Markdown, split on its structure."""

    suffix: ClassVar[str] = ".jsonl"

    max_bytes: int = attrs.field(
        default=2000, validator=ge(200), metadata={"help": "the size of a chunk"}
    )
    """The most UTF-8 in a chunk's text. Bytes track tokens across languages; characters do not."""
    heading_level: int = attrs.field(
        default=6,
        validator=[ge(0), le(6)],
        metadata={"help": "the deepest heading that opens a chunk"},
    )
    """Headings down to this level start a new chunk. With 0, only the budget does."""

    def render(self, result: Result) -> str:
        parts = reading(result)
        chunks = list(_Chunker(parts, self.max_bytes, self.heading_level).chunks())
        notes = {
            note.number: {
                "number": note.number,
                "text": block_text(note.blocks),
                "xpath": note.xpath,
            }
            for note in parts.footnotes
        }
        notices = [{"kind": n.kind, "text": n.text, "xpath": n.xpath} for n in result.notices]
        records = (
            {
                "schema_version": SCHEMA_VERSION,
                "index": index,
                "count": len(chunks),
                "text": chunk.text,
                "headings": chunk.headings,
                "locators": _locators(chunk.blocks),
                "footnotes": [notes[number] for number in _references(chunk.blocks)],
                "notices": notices,
                "title": result.metadata.title,
                "url": result.source.url,
                "sha256": result.source.sha256,
                "parser": result.parser,
                "status": result.status,
                "held": result.held,
            }
            for index, chunk in enumerate(chunks)
        )
        return "".join(dump_json(record, indent=None) for record in records)


class _Chunk(NamedTuple):
    text: str
    headings: tuple[str, ...]
    blocks: Blocks


class _Chunker:
    def __init__(self, parts: Reading, max_bytes: int, heading_level: int) -> None:
        self._blocks, self._max_bytes, self._level = parts.blocks, max_bytes, heading_level
        self._writer = MarkdownWriter()
        self._splitter = Splitter(self._write, max_bytes)
        self._notes = {note.number: note for note in parts.footnotes}
        self._definitions = {note.number: self._writer.footnote(note) for note in parts.footnotes}
        self._carried = {number: self._carried_by(number) for number in self._notes}
        self._unwritten = dict(self._notes)

    def chunks(self) -> Iterator[_Chunk]:
        paths = list(_heading_paths(self._blocks))
        for start, stop in pairwise((*self._section_starts(), len(self._blocks))):
            for index, blocks in self._section(start, stop):
                yield from self._with_long_notes(_Chunk(self._write(blocks), paths[index], blocks))
        for note in list(self._unwritten.values()):
            yield from self._note_chunks(note, ())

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
            return splitter.size(blocks[at : at + size]) <= self._max_bytes

        count = min(stop - at, _USUAL_BLOCKS)
        while at < stop:
            count = longest(stop - at, fits, count)
            end = at + count
            body = at + sum(1 for _ in takewhile(_is_opening, blocks[at:end]))
            if body < end or end == stop:
                while end < stop and _is_opening(blocks[end - 1]):
                    end -= 1
                yield min(body, end - 1), blocks[at:end]
            elif body > at and 4 * splitter.size(blocks[at:body]) > self._max_bytes:
                yield body - 1, blocks[at:body]
            else:
                end = body + 1
                yield from (
                    (body, part) for part in splitter.split(blocks[body:end], blocks[at:body])
                )
            at = end

    def _write(self, blocks: Blocks, note: int | None = None) -> str:
        """The blocks, or a part of a note, and then the short notes that they refer to."""
        text = (
            self._writer.footnote(Footnote(note, blocks)) if note else self._writer.blocks(blocks)
        )
        numbers = self._short_notes(blocks) if self._notes else ()
        return "\n\n".join((text, *(self._definitions[number] for number in numbers)))

    def _short_notes(self, blocks: Blocks) -> list[int]:
        return sorted({short for n in _references(blocks) for short in self._carried[n]})

    def _carried_by(self, number: int) -> list[int]:
        """A note and those it refers to in turn, or none if they would take half a chunk."""
        carried, size = [number], 0
        for current in carried:
            size += len(self._definitions[current].encode("utf-8", "replace")) + 2
            if 2 * size > self._max_bytes:
                return []
            carried += (n for n in _references(self._notes[current].blocks) if n not in carried)
        return carried

    def _with_long_notes(self, first: _Chunk) -> Iterator[_Chunk]:
        """A note too long to stand in the chunk follows the first chunk that refers to it."""
        waiting = deque([first])
        while waiting:
            chunk = waiting.popleft()
            if chunk.text.strip():
                yield chunk
            for number in self._short_notes(chunk.blocks):
                self._unwritten.pop(number, None)
            for number in _references(chunk.blocks):
                if note := self._unwritten.pop(number, None):
                    waiting += self._note_chunks(note, chunk.headings)

    def _note_chunks(self, note: Footnote, headings: tuple[str, ...]) -> Iterator[_Chunk]:
        write = partial(self._write, note=note.number)
        for blocks in Splitter(write, self._max_bytes).split(note.blocks):
            yield _Chunk(write(blocks), headings, blocks)


def _is_opening(block: Block) -> bool:
    return isinstance(block, Heading | Rule)


def _heading_paths(blocks: Iterable[Block]) -> Iterator[tuple[str, ...]]:
    titles: dict[int, str] = {}
    for block in blocks:
        if isinstance(block, Heading):
            titles = {level: title for level, title in titles.items() if level < block.level}
            titles[block.level] = inline_text(block.inlines).strip()[:_LONGEST_HEADING]
        yield tuple(titles.values())


def _references(blocks: Blocks) -> list[int]:
    inlines = (inline for block in walk(blocks) for inline in own_inlines(block))
    return sorted({inline.number for inline in inlines if isinstance(inline, NoteReference)})


def _locators(blocks: Blocks) -> list[dict[str, Any]]:
    places = ((b.xpath, b.tail_of if isinstance(b, Paragraph) else None) for b in blocks)
    return [{"xpath": xpath, "tail_of": tail} for xpath, tail in dict.fromkeys(places) if xpath]
