"""A snapshot as the sentences, headings and cells that are compared."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import Generic, Literal, TypeVar

import attrs

from smallprint.accounting import NoticeKind
from smallprint.caveats import Caveat, Claim
from smallprint.changes._marks import guarded_text, without_marks, without_number
from smallprint.changes._model import Version
from smallprint.changes._words import ledger_form, words_of
from smallprint.document import (
    Block,
    CodeBlock,
    DefinitionList,
    Heading,
    Inline,
    MathBlock,
    Post,
    Table,
    block_text,
    children,
    inline_text,
    own_inlines,
)
from smallprint.text import split_sentences

Role = Literal["text", "heading", "cell", "code", "notice", "ledger"]
T = TypeVar("T")

_LONGEST_PASSAGE = 2_000  # characters, like the next three
_LONGEST_HEADER = 200
_LONGEST_LABEL = 40
_LONGEST_NUMBERING = 5
_MOST_NEIGHBOURS = 20
_MOST_ANCESTORS = 8
_WRAPPED = re.compile(r"\n(?=[a-z])")
_PRICE = re.compile(r"~{0,2}[$€£¥￥]")


@attrs.define(eq=False)
class ComparedText:
    text: str
    """Without its marks."""
    words: tuple[str, ...]
    written: str
    """With its marks."""
    line: int
    """A hash of its whole line, as a ledger would have it."""
    xpath: str
    role: Role
    context: tuple[str, ...]
    group: int
    """Shared by the passages of one block or one table row."""
    row: ComparedText | None = None
    """A cell's row header."""
    column: str = ""
    kind: NoticeKind | None = None
    """Set if it is small print."""
    claims: tuple[Claim, ...] = ()
    notes: list[tuple[Claim, ComparedText]] = attrs.Factory(list)
    """The notes to which its marks lead."""
    index: int = 0
    partner: ComparedText | None = None
    """What it is in the other snapshot."""
    is_settled: bool = False
    """Whether it has a partner, or needs none."""


def read_passages(version: Version, marks: frozenset[str]) -> list[ComparedText]:
    reader = _Reader(version.caveats, marks)
    reader.read(version.document.blocks)
    reader.leave_sections()
    for note in version.document.footnotes:
        reader.read(note.blocks)
    for notice in version.notices:
        for passage in reader.add(notice.text, notice.xpath, "notice"):
            passage.kind = passage.kind or notice.kind
    for index, passage in enumerate(reader.passages):
        passage.index = index
    _attach_notes(reader.passages)
    return reader.passages


def read_ledger(lines: Iterable[tuple[str, str]], marks: frozenset[str]) -> list[ComparedText]:
    reader = _Reader((), marks)
    for line, xpath in lines:
        reader.add(line, xpath, "ledger")
    return reader.passages


class _Places(Generic[T]):
    """Finds what has some words in, or around, an element."""

    def __init__(self, items: Iterable[tuple[str, str, T]]) -> None:
        self._at: dict[str, list[tuple[str, T]]] = defaultdict(list)
        self._within: dict[str, list[tuple[str, T]]] = defaultdict(list)
        self._exactly: dict[tuple[str, str], T] = {}
        for text, xpath, item in items:
            if form := ledger_form(text):
                self._at[xpath].append((form, item))
                for path in _upwards(xpath):
                    self._within[path].append((form, item))
                    self._exactly.setdefault((path, form), item)

    def find(self, text: str, xpath: str) -> T | None:
        around = [self._at[path] for path in _upwards(xpath)[1:] if path in self._at]
        if not around and xpath not in self._within:
            return None
        wanted = ledger_form(text)
        if (xpath, wanted) in self._exactly:
            return self._exactly[xpath, wanted]
        near = islice(chain(self._within.get(xpath, ()), *around), _MOST_NEIGHBOURS)
        return next((item for form, item in near if form in wanted or wanted in form), None)


def _upwards(xpath: str) -> list[str]:
    paths = [xpath]
    while len(paths) < _MOST_ANCESTORS and (parent := paths[-1].rpartition("/")[0]):
        paths.append(parent)
    return paths


class _Reader:
    def __init__(self, caveats: Iterable[Caveat], marks: frozenset[str]) -> None:
        self.passages: list[ComparedText] = []
        self._marks = marks
        self._caveats = _Places(
            (sentence, caveat.xpath, caveat)
            for caveat in caveats
            for sentence in _sentences(without_marks(caveat.text, marks))
        )
        self._headings: list[tuple[int, str]] = []
        self._label = ""

    def leave_sections(self) -> None:
        self._headings, self._label = [], ""

    def read(self, blocks: Iterable[Block], headers: tuple[str, ...] = ()) -> None:
        for block in blocks:
            match block:
                case Heading() if not _PRICE.match(text := guarded_text(block.inlines).strip()):
                    self._headings = [above for above in self._headings if above[0] < block.level]
                    self.add(text, block.xpath, "heading", headers)
                    self._headings.append((block.level, self._header(text)))
                case Table():
                    self._inlines(block.caption, block.xpath, headers)
                    self._table(block)
                case DefinitionList():
                    for item in block.items:
                        for term in item.terms:
                            self._inlines(term, block.xpath, headers)
                        name = self._header(", ".join(map(inline_text, item.terms)))
                        self.read(item.blocks, (name,))
                case Post():
                    self._inlines(block.author, block.xpath, headers)
                    self._inlines(block.date, block.xpath, headers)
                    self.read(block.blocks, headers)
                case CodeBlock(text) | MathBlock(text):
                    self._code(text, block.xpath)
                case _:
                    self._inlines(own_inlines(block), block.xpath, headers)
                    self.read(children(block), headers)

    def add(
        self, text: str, xpath: str, role: Role, headers: tuple[str, ...] = ()
    ) -> list[ComparedText]:
        group = len(self.passages)
        for line in _WRAPPED.sub(" ", text).split("\n"):
            whole = hash(ledger_form(line))
            for number, written in enumerate(_sentences(line)):
                said = without_marks(written, self._marks)
                caveat = self._caveats.find(said, xpath) if said else None
                if number == 0:
                    said = self._unnumbered(said, caveat, role)
                if words := words_of(said):
                    context = self._context(said, role, headers)
                    passage = ComparedText(said, words, written, whole, xpath, role, context, group)
                    if caveat:
                        passage.kind, passage.claims = caveat.kind, caveat.claims
                    if caveat and caveat.claims and (caveat.mark or role == "notice"):
                        passage.context = tuple(caveat.claims[0].context.split(" › "))
                    self.passages.append(passage)
        return self.passages[group:]

    def _unnumbered(self, text: str, caveat: Caveat | None, role: Role) -> str:
        if caveat is None or caveat.mark is None:
            return without_number(text, self._marks) if role == "notice" else text
        # A tied caveat's own text says where its number ends.
        rest = without_number(text, {caveat.mark})
        return text if caveat.text.startswith(text[:_LONGEST_NUMBERING]) else rest

    def _context(self, text: str, role: Role, headers: tuple[str, ...]) -> tuple[str, ...]:
        """A short figure, such as a card's price, goes by the short line before it."""
        is_short = role == "text" and len(text) <= _LONGEST_LABEL and not any(headers)
        if is_short and (_PRICE.match(text) or text[0].isdigit()):
            headers = (self._label,)
        else:
            self._label = text if is_short and text[-1] not in ".。" else ""
        above = (heading for _, heading in self._headings)
        return tuple(filter(None, (*above, *headers)))

    def _header(self, text: str) -> str:
        return without_marks(text, self._marks) if len(text) <= _LONGEST_HEADER else ""

    def _inlines(self, inlines: Iterable[Inline], xpath: str, headers: tuple[str, ...]) -> None:
        self.add(guarded_text(inlines), xpath, "text", headers)

    def _code(self, text: str, xpath: str) -> None:
        """Quotes, stars and indentation all count in code."""
        group, context = len(self.passages), self._context("", "code", ())
        whole = hash(ledger_form(text))
        for line in map(str.rstrip, text.split("\n")):
            for piece in _pieces(line):
                words = tuple(re.findall(r"^\s+|\w+|\S", piece))
                self.passages.append(
                    ComparedText(piece, words, piece, whole, xpath, "code", context, group)
                )

    def _table(self, table: Table) -> None:
        columns: dict[int, str] = {}
        for number, row in enumerate(table.rows):
            group = len(self.passages)
            name, first = "", None
            for index, cell in enumerate(row):
                start, column = len(self.passages), columns.get(index, "") if number else ""
                self.read(cell.blocks, (name, column))
                for passage in self.passages[start:]:
                    if passage.role == "text":
                        passage.role, passage.group = "cell", group
                        passage.row, passage.column = first, column
                if number == 0 and table.has_header:
                    if words := self._header(block_text(cell.blocks)):
                        columns |= dict.fromkeys(range(index, index + cell.colspan), words)
                elif first is None and len(self.passages) > start:
                    first = self.passages[start]
                    name = self._header(first.text)


def _sentences(line: str) -> Iterator[str]:
    for start, end in split_sentences(line):
        yield from _pieces(line[start:end])


def _pieces(text: str) -> Iterator[str]:
    """Very long text is cut where its own words say, so that an edit moves no later cut."""
    start = 0
    if len(text) > _LONGEST_PASSAGE:
        for word in re.finditer(r"[!-~]{1,100}\s*|\S\s*", text):
            end = word.end()
            is_cut = zlib.crc32(ascii(text[max(0, end - 16) : end]).encode()) % 64 == 0
            if is_cut or end - start >= _LONGEST_PASSAGE:
                yield text[start:end]
                start = end
    if text[start:]:
        yield text[start:]


def _attach_notes(passages: list[ComparedText]) -> None:
    caveats = (
        islice(run, _MOST_NEIGHBOURS) for _, run in groupby(passages, lambda p: id(p.claims))
    )
    notes = [(c, note) for run in caveats for note in run for c in note.claims if c.tie == "mark"]
    if notes:
        places = _Places((passage.text, passage.xpath, passage) for passage in passages)
        for claim, note in notes:
            if passage := places.find(claim.text, claim.xpath):
                passage.notes.append((claim, note))
