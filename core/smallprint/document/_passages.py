"""The Document as a flat list of passages, each with its styles and what it stands in."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

import attrs

from smallprint.document._hidden import HIDDEN_MARK, mark_hidden
from smallprint.document._model import (
    Block,
    Callout,
    Cell,
    CodeBlock,
    DefinitionList,
    Details,
    Figure,
    Heading,
    Inline,
    Label,
    LineBreak,
    ListBlock,
    MathBlock,
    Media,
    Paragraph,
    Post,
    Table,
    Text,
)
from smallprint.document._splitting import LINE_END, Inlines, split_at_sentences, split_inlines
from smallprint.document._text import inline_text
from smallprint.document._walk import children, fold, own_inlines, restyle, simplify
from smallprint.text import is_price, without_marks

Kind = Literal["section", "row", "column", "term", "details", "callout", "post", "item", "card"]
Role = Literal["text", "heading", "label", "code", "media"]
_LONGEST_NAME = 200  # characters; more is a paragraph in a heading's tag or in a first cell
_LONGEST_LABEL = 40  # characters
_LONGEST_SENTENCE = 1_000  # characters; comparing two sentences takes quadratic time


@attrs.define(eq=False)
class Enclosure:
    """A part of the Document that passages stand in. Two of one name are still two."""

    kind: Kind
    title: Inlines = ()
    number: int | None = None
    """An item's number in an ordered list, or the position of a column that has no header."""
    checked: bool | None = None
    """Whether the box of an item in a task list is ticked."""
    xpath: str = ""
    """For an item, a row or a column, where its list or table stands."""
    _marks: Container[str] = attrs.field(default=(), repr=False)
    _name: str | None = attrs.field(default=None, init=False, repr=False)

    @property
    def name(self) -> str:
        """The title on one line without its marks, or nothing if it is too long for a name."""
        if self._name is None:
            name = without_marks(inline_text(self.title), self._marks) if self.title else ""
            is_usable = 0 < len(name) <= _LONGEST_NAME
            self._name = mark_hidden(name, _is_hidden(self.title)) if is_usable else ""
        return self._name


@attrs.define(eq=False)
class ContentPassage:
    """A paragraph, a heading, a label or a block of code, or one line or sentence of it."""

    inlines: Inlines
    xpath: str
    role: Role = "text"
    """A `label` is a caption, a term, a summary, a callout's title or a part of a byline."""
    within: tuple[Enclosure, ...] = ()
    """The outermost first."""
    opens: Enclosure | None = None
    """What it is the title of, as a heading is of its section and a first cell of its row."""
    _text: str | None = attrs.field(default=None, init=False, repr=False)

    @property
    def text(self) -> str:
        """As `result.text` spells it, on one line. Code keeps its spacing."""
        if self._text is None:
            text = inline_text(self.inlines)
            self._text = text if self.role == "code" else " ".join(text.split())
        return self._text

    @property
    def context(self) -> tuple[str, ...]:
        """What a reader needs to place it: its headings, row, column, question or card."""
        return tuple(dict.fromkeys(part.name for part in self.within if part.name))

    @property
    def hidden(self) -> bool:
        """Whether the page hides any of it."""
        return _is_hidden(self.inlines)

    @property
    def struck(self) -> tuple[str, ...]:
        """Each run of words that is struck through."""
        runs = groupby(self.inlines, _is_struck)
        texts = (inline_text(restyle(run, struck=False)) for is_struck, run in runs if is_struck)
        return tuple(" ".join(text.split()) for text in texts if text.strip())

    @property
    def standing(self) -> str:
        """The text without the words that are struck through."""
        kept = (Text(" ") if _is_struck(inline) else inline for inline in self.inlines)
        return " ".join(inline_text(kept).split())

    def lines(self) -> list[ContentPassage]:
        return self._parts(split_inlines(self.inlines, LINE_END))

    def sentences(self) -> list[ContentPassage]:
        """The end of a line ends a sentence too, and a very long one is cut into pieces."""
        return self._parts(split_at_sentences(self.inlines, _LONGEST_SENTENCE))

    def _parts(self, parts: Iterable[Inlines]) -> list[ContentPassage]:
        found = [ContentPassage(p, self.xpath, self.role, self.within, self.opens) for p in parts]
        return [passage for passage in found if passage.text.strip()]


def plain_passage(text: str, xpath: str) -> ContentPassage:
    """For text that has no styles, such as the ledger's."""
    lines = (inline for line in text.split("\n") if line for inline in (LineBreak(), Text(line)))
    return ContentPassage(tuple(lines)[1:], xpath)


def read_passages(blocks: Sequence[Block], marks: Container[str] = ()) -> list[ContentPassage]:
    """In reading order. `marks` holds those that lead to a note, to be left out of names."""
    return [passage for passage in _Reader(marks).blocks(blocks, ()) if passage.inlines]


def title_paths(blocks: Iterable[Block]) -> Iterator[tuple[Heading | Paragraph, ...]]:
    """For each block, the headings and the names of units over it, ending with itself if it is one.

    A unit's name stands over what lies in the unit, whatever the rank of the headings there. A
    heading that only gives a price opens no section.
    """
    path: tuple[Heading | Paragraph, ...] = ()
    for block in blocks:
        for depth, title in enumerate(path):
            if title.unit and not f"{block.xpath}/".startswith(f"{title.unit}/"):
                path = path[:depth]
                break
        if isinstance(block, Heading) and not _gives_price(block):
            while path and isinstance(last := path[-1], Heading) and not last.unit:
                if last.level < block.level:
                    break
                path = path[:-1]
            path = (*path, block)
        elif isinstance(block, Paragraph) and block.unit:
            path = (*path, block)
        yield path


_Within = tuple[Enclosure, ...]


class _Reader:
    def __init__(self, marks: Container[str]) -> None:
        self._marks = marks

    def blocks(self, blocks: Sequence[Block], outer: _Within) -> Iterator[ContentPassage]:
        """A heading inside a cell, an item or a box says nothing about what follows that."""
        named: _Within = ()
        priced: _Within = ()
        for index, (block, path) in enumerate(zip(blocks, title_paths(blocks), strict=True)):
            if path and (title := path[-1]) is block:
                above = named[: len(path) - 1]
                named = (*above, self._named("card" if title.unit else "section", title.inlines))
                role: Role = "heading" if isinstance(title, Heading) else "text"
                yield ContentPassage(title.inlines, title.xpath, role, outer + above, named[-1])
                continue
            within = outer + named[: len(path)]
            is_in_card = any(part.kind == "card" for part in within)
            if not is_in_card and _names_price(block, blocks[index + 1 : index + 2]):
                priced = (self._named("card", own_inlines(block)),)
                yield ContentPassage(priced[0].title, block.xpath, "text", within, priced[0])
            else:
                yield from self._block(block, within + priced)
                priced = ()

    def _named(self, kind: Kind, title: Inlines) -> Enclosure:
        return Enclosure(kind, title, marks=self._marks)

    def _block(self, block: Block, within: _Within) -> Iterator[ContentPassage]:
        match block:
            case Paragraph(inlines=(Label(text=line),)) if line != HIDDEN_MARK:
                # A whole line of ours gives what the page declares, such as its price.
                yield ContentPassage((Text(line),), block.xpath, "text", within)
            case Paragraph() | Heading():
                yield ContentPassage(block.inlines, block.xpath, "text", within)
            case CodeBlock() | MathBlock():
                lines = fold(simplify(block))
                is_hidden = isinstance(block, CodeBlock) and block.hidden
                yield ContentPassage(restyle(lines, hidden=is_hidden), block.xpath, "code", within)
            case Media(label=label) if label:
                yield ContentPassage((Text(label),), block.xpath, "media", within)
            case Table():
                yield from self._table(block, within)
            case ListBlock():
                for item in block.items:
                    listed = Enclosure(
                        "item", number=item.number, checked=item.checked, xpath=block.xpath
                    )
                    yield from self.blocks(item.blocks, (*within, listed))
            case DefinitionList():
                for entry in block.items:
                    yield from self._titled("term", entry.terms, entry.blocks, block.xpath, within)
            case Details(summary=title):
                yield from self._titled("details", [title], block.blocks, block.xpath, within)
            case Callout(title=title):
                yield from self._titled("callout", [title], block.blocks, block.xpath, within)
            case Post():
                post = self._named("post", block.author)
                yield ContentPassage(block.author, block.xpath, "label", within, post)
                yield ContentPassage(block.date, block.xpath, "label", (*within, post))
                yield from self.blocks(block.blocks, (*within, post))
            case Figure():
                yield from self.blocks(block.blocks, within)
                yield ContentPassage(block.caption, block.xpath, "label", within)
            case _:
                yield from self.blocks(children(block), within)

    def _titled(
        self,
        kind: Kind,
        titles: Sequence[Inlines],
        blocks: Sequence[Block],
        xpath: str,
        within: _Within,
    ) -> Iterator[ContentPassage]:
        joined = tuple(inline for title in titles for inline in (Text(", "), *title))[1:]
        named = self._named(kind, joined)
        yield from (ContentPassage(title, xpath, "label", within, named) for title in titles)
        yield from self.blocks(blocks, (*within, named))

    def _table(self, table: Table, within: _Within) -> Iterator[ContentPassage]:
        """A row's first cell names the others, and a cell that spans names all that it covers."""
        yield ContentPassage(table.caption, table.xpath, "label", within)
        columns: dict[int, _Within] = {}
        title: Inlines = ()
        spanned_to = 0
        group = within
        for number, cells in enumerate(table.rows):
            is_header = table.has_header and number == 0
            if cells and number >= spanned_to and not is_header:
                title, spanned_to = fold(cells[0].blocks), number + cells[0].rowspan
            if not is_header and len(cells) > 1 and _names_group(cells):
                group = (*within, self._named("section", title))
                yield from self._title(cells[0].blocks, within, group[-1])
                continue
            row = Enclosure("row", title, xpath=table.xpath, marks=self._marks)
            for index, cell in enumerate(cells):
                column = columns.setdefault(
                    index, (Enclosure("column", number=index, xpath=table.xpath),)
                )
                if is_header and cell.blocks:
                    column = (
                        Enclosure(
                            "column", fold(cell.blocks), xpath=table.xpath, marks=self._marks
                        ),
                    )
                    columns |= dict.fromkeys(range(index, index + cell.colspan), column)
                    yield from self._title(cell.blocks, (*within, row), column[0])
                elif index == 0:
                    yield from self._title(cell.blocks, group + column, row)
                else:
                    yield from self.blocks(cell.blocks, (*group, row, *column))

    def _title(
        self, blocks: Sequence[Block], within: _Within, named: Enclosure
    ) -> Iterator[ContentPassage]:
        return (attrs.evolve(passage, opens=named) for passage in self.blocks(blocks, within))


def _names_group(cells: Sequence[Cell]) -> bool:
    """A short cell that spans its whole row is a heading over the rows below."""
    first = cells[0]
    spans = first.colspan >= len(cells) or all(cell.blocks == first.blocks for cell in cells)
    return spans and 0 < len(inline_text(fold(first.blocks))) <= _LONGEST_LABEL


def _gives_price(block: Block) -> bool:
    return is_price(inline_text(own_inlines(block)).strip())


def _names_price(block: Block, following: Sequence[Block]) -> bool:
    """Outside any unit, a price goes by the short line just before it."""
    text = inline_text(block.inlines).strip() if isinstance(block, Paragraph) else ""
    if not 0 < len(text) <= _LONGEST_LABEL or "\n" in text or text[-1] in ".!。！":
        return False
    return text[0].isalpha() and any(map(_gives_price, following)) and not is_price(text)


def _is_struck(inline: Inline) -> bool:
    return isinstance(inline, Text) and inline.style.struck


def _is_hidden(inlines: Inlines) -> bool:
    return any(
        (isinstance(inline, Text) and inline.style.hidden and not inline.text.isspace())
        or (isinstance(inline, Label) and inline.text.startswith(HIDDEN_MARK))
        for inline in inlines
    )
