"""A page as the passages on which a sentence may rest, each with its caveats."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

import attrs

from smallprint.caveats import Caveat, Claim
from smallprint.checking._model import CheckedPage
from smallprint.checking._words import LONGEST_SENTENCE, fold, sentences_of
from smallprint.document import (
    Block,
    Cell,
    CodeBlock,
    DefinitionList,
    Heading,
    Inline,
    Label,
    MathBlock,
    Media,
    NoteReference,
    Table,
    Text,
    block_text,
    children,
    has_hidden_text,
    inline_text,
    own_inlines,
)

STRUCK = re.compile("~~(.*?)~~")
_NOT_PROSE = frozenset({"script", "style", "icon", "footnote-backlink", "duplicate-image"})
_HIDDEN = "\0"  # stands for the label while a block is split; no page text holds it
_IN_A_WORD = re.compile(r"(?<=[^\W\d]{4})(?=[^\W\d])")
_MARKS = "*＊†‡§¶⁰¹²³⁴⁵⁶⁷⁸⁹ "
_LONGEST_CONTEXT = 200
_LONGEST_BLOCK = 200  # sentences searched for a claim, so that time stays linear


@attrs.define(eq=False)
class SourcePassage:
    text: str
    xpath: str
    context: tuple[str, ...] = ()
    """Its headings, and last its row and column headers."""
    headers: tuple[str, ...] = ()
    """Those headers alone, without which a cell says nothing."""
    place: str = "content"
    """`content`, `heading`, `note` or `ledger`."""
    doubt: str = ""
    """`hidden`, or the ledger's reason."""
    ties: list[tuple[Claim, Caveat]] = attrs.Factory(list)

    def is_part_of(self, caveat: str) -> bool:
        """A note in the content opens with its mark, and its caveat's text may not."""
        return self.text.lstrip(_MARKS) in caveat


def read_passages(page: CheckedPage) -> list[SourcePassage]:
    reader = _Reader({item.xpath for item in page.review if item.code == "hidden" and item.xpath})
    reader.read(page.document.blocks)
    passages = reader.passages
    passages += _tie(passages, page.caveats)
    for note in page.document.footnotes:
        doubt = "hidden" if has_hidden_text(note.blocks) else ""
        passages += _split(block_text(note.blocks), note.xpath, (), "note", doubt)
    for caveat in page.caveats:
        if caveat.place == "notice":
            passages += _split(caveat.text, caveat.xpath, (), "note", "hidden" * caveat.hidden)
    seen = set()
    for entry in page.omitted:
        if entry.reason not in _NOT_PROSE and entry.text not in seen:
            seen.add(entry.text)
            place, doubt = ("heading", "") if entry.reason == "title" else ("ledger", entry.reason)
            doubt = "hidden" if entry.hidden else doubt
            passages += _split(entry.text, entry.xpath, (), place, doubt)
    return passages


def _split(
    text: str,
    xpath: str,
    context: tuple[str, ...],
    place: str,
    doubt: str = "",
    headers: tuple[str, ...] = (),
) -> Iterator[SourcePassage]:
    is_struck = False
    for line in text.split("\n"):
        for sentence in sentences_of(line):
            # A struck run may span sentences, and each gets marks of its own.
            words = f"~~{sentence}" if is_struck else sentence
            is_struck = words.count("~~") % 2 == 1
            why = "hidden" if _HIDDEN in words else doubt
            words = words.replace(_HIDDEN, "") + ("~~" if is_struck else "")
            yield SourcePassage(words, xpath, context, headers, place, why)


class _Reader:
    def __init__(self, hidden: set[str]) -> None:
        self.passages: list[SourcePassage] = []
        self._hidden, self._in_hidden = hidden, False
        self._headings: list[tuple[int, str]] = []

    def read(self, blocks: Iterable[Block], headers: tuple[str, ...] = ()) -> None:
        for block in blocks:
            match block:
                case Heading():
                    self._heading(block)
                case Table():
                    self._add(_words(block.caption), block.xpath, ())
                    self._table(block)
                case DefinitionList():
                    for item in block.items:
                        term = ", ".join(map(_words, item.terms))
                        self._add(term, block.xpath, headers)
                        self.read(item.blocks, (term,))
                case CodeBlock(text) | MathBlock(text) | Media(label=text):
                    self._add(text, block.xpath, headers)
                case _:
                    self._add(_words(own_inlines(block)), block.xpath, headers)
                    self.read(children(block), headers)

    def _heading(self, block: Heading) -> None:
        text = _words(block.inlines)
        # A card's price is often a heading, of the same rank as the plan's name.
        if text.lstrip("~")[:1] in "$€£¥￥":
            self._add(text, block.xpath, ())
            return
        while self._headings and self._headings[-1][0] >= block.level:
            self._headings.pop()
        self._add(text, block.xpath, (), "heading")
        self._headings.append((block.level, text))

    def _table(self, table: Table) -> None:
        columns = [
            block_text(cell.blocks)
            for row in table.rows[:1]
            if table.has_header
            for cell in _spread(row)
        ]
        for number, row in enumerate(table.rows):
            name = block_text(row[0].blocks) if row else ""
            for index, cell in enumerate(row):
                column = columns[index] if number and index < len(columns) else ""
                self.read(cell.blocks, (name if index else "", column))

    def _add(self, text: str, xpath: str, headers: tuple[str, ...], place: str = "content") -> None:
        if not text.strip():
            return
        # The label opens a run of hidden blocks, and only the review items say where it ends.
        self._in_hidden = (self._in_hidden or text.startswith(_HIDDEN)) and any(
            path in self._hidden for path in _lineage(xpath)
        )
        parts = (*(heading for _, heading in self._headings), *headers)
        context = tuple(
            " ".join(part.replace(_HIDDEN, "").split())
            for part in parts
            if 0 < len(part) <= _LONGEST_CONTEXT
        )
        headers = tuple(h.replace(_HIDDEN, "") for h in headers if len(h) <= _LONGEST_CONTEXT)
        doubt = "hidden" if self._in_hidden else ""
        self.passages += _split(text, xpath, context, place, doubt, headers)


def _spread(row: tuple[Cell, ...]) -> Iterator[Cell]:
    """Each position's cell, or the one that spans it."""
    spanning, left = Cell(), 0
    for cell in row:
        if left <= 0:
            spanning, left = cell, cell.colspan
        left -= 1
        yield spanning


def _words(inlines: Iterable[Inline]) -> str:
    return inline_text(
        _with_hidden_signs(inline) for inline in inlines if not isinstance(inline, NoteReference)
    ).strip()


def _with_hidden_signs(inline: Inline) -> Inline:
    """The sign goes inside each longer hidden word, where it cannot move a sentence's end."""
    if isinstance(inline, Label) and inline.text == "[hidden] ":
        return Text(_HIDDEN)
    if isinstance(inline, Text) and inline.style.hidden:
        return Text(_IN_A_WORD.sub(_HIDDEN, inline.text), inline.style)
    return inline


def _lineage(xpath: str) -> Iterator[str]:
    while xpath:
        yield xpath
        xpath = xpath.rpartition("/")[0]


def _squeeze(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _tie(passages: list[SourcePassage], caveats: Iterable[Caveat]) -> list[SourcePassage]:
    """Gives each passage the claims that stand in it, and returns those that stand in none."""
    blocks: dict[str, list[SourcePassage]] = {}
    for passage in passages:
        blocks.setdefault(passage.xpath, []).append(passage)
    squeezed = cache(_squeeze)
    others: dict[tuple[str, str], SourcePassage] = {}

    def block_of(xpath: str) -> list[SourcePassage]:
        return next((blocks[p] for p in _lineage(xpath) if p in blocks), [])[:_LONGEST_BLOCK]

    for caveat in caveats:
        if caveat.mark and caveat.claims and caveat.place == "content":
            for passage in block_of(caveat.xpath):
                if squeezed(passage.text) in squeezed(caveat.text):
                    passage.place = "note"
        for claim in caveat.claims:
            words = squeezed(claim.text)
            holders = [p for p in block_of(claim.xpath) if words in squeezed(p.text)]
            if not holders:
                context = tuple(filter(None, claim.context.split(" › ")))
                own = SourcePassage(claim.text[:LONGEST_SENTENCE], claim.xpath, context)
                holders = [others.setdefault((claim.text, claim.xpath), own)]
            for passage in holders:
                passage.ties.append((claim, caveat))
    return list(others.values())
