"""Splits a block that passes the budget into blocks of the same kind that do not."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple, TypeVar

import attrs

from smallprint import lazy_pattern
from smallprint.document import (
    Block,
    Callout,
    Cell,
    CodeBlock,
    DefinitionList,
    Details,
    Figure,
    Inline,
    Label,
    LineBreak,
    ListBlock,
    Math,
    MathBlock,
    Media,
    Paragraph,
    Post,
    Quote,
    Style,
    Table,
    Text,
    fold,
    inline_text,
    simplify,
    split_inlines,
)

T = TypeVar("T")
Blocks = tuple[Block, ...]
Inlines = tuple[Inline, ...]
Row = tuple[Cell, ...]
# Puts blocks back inside what held them, such as their list item or their table with its header.
Wrap = Callable[[Blocks], Blocks]

_CODE_SLICE = 16  # characters
# A word too long for a part is cut into slices, of which about this many fill one.
_SLICES_IN_A_PART = 16
_WORD_END = lazy_pattern(r"\s+|[，、：；\ufffc]")


class Budget(NamedTuple):
    size: int
    measure: Callable[[str], int]


def longest(most: int, fits: Callable[[int], bool], guess: int) -> int:
    """The largest count up to `most` that fits, sought outwards from a guess such as the last."""
    low, high, probe, step = 0, most + 1, max(1, min(guess, most)), 1
    while low < probe < high:
        if fits(probe):
            low, probe = probe, probe + step
        else:
            high, probe = probe, probe - step
        step *= 2
    return low + bisect_left(range(low + 1, high), True, key=lambda count: not fits(count))


class Splitter:
    """Every part is measured as it will be written, so escaping and notes cannot break a budget."""

    def __init__(self, write: Callable[[Blocks], str], budget: Budget) -> None:
        self._write, self._budget = write, budget
        self._lead: Blocks = ()

    def size(self, blocks: Blocks) -> int:
        return self._budget.measure(self._write(blocks))

    def split(self, blocks: Blocks, lead: Blocks = ()) -> Iterator[Blocks]:
        """`lead` opens the first part, as a heading does."""
        self._lead = lead
        for part in self._blocks(blocks, _bare):
            opening, self._lead = self._lead, ()
            yield opening + part

    def _fits(self, blocks: Blocks) -> bool:
        return self.size(self._lead + blocks) <= self._budget.size

    def _is_small(self, blocks: Blocks, share: int) -> bool:
        return share * self.size(blocks) <= self._budget.size

    def _pack(
        self,
        items: Sequence[T],
        build: Callable[[Sequence[T]], Blocks],
        smaller: Callable[[T], Iterator[Blocks]],
    ) -> Iterator[Blocks]:
        """As many items to a part as fit. One that does not fit alone goes to `smaller`."""
        at = count = 0

        def fits(count: int) -> bool:
            return self._fits(build(items[at : at + count]))

        while at < len(items):
            if count := longest(len(items) - at, fits, count):
                yield build(items[at : at + count])
            else:
                yield from smaller(items[at])
            at += count or 1

    def _blocks(self, blocks: Blocks, wrap: Wrap) -> Iterator[Blocks]:
        return self._pack(blocks, lambda some: wrap(tuple(some)), partial(self._block, wrap=wrap))

    def _block(self, block: Block, wrap: Wrap) -> Iterator[Blocks]:
        match block:
            case Paragraph():
                return self._paragraph(block, wrap)
            case CodeBlock():
                return self._code(block, wrap)
            case MathBlock():
                return self._code(CodeBlock(block.tex, "latex", block.xpath), wrap)
            case Table():
                return self._table(block, wrap)
            case ListBlock() | DefinitionList():
                return self._list(block, wrap)
            case Quote() | Callout() | Details() | Figure() | Post():
                return self._inside(block.blocks, partial(_holding, block), wrap)
        return self._blocks(simplify(block), wrap)

    def _inside(
        self, blocks: Blocks, hold: Callable[[Blocks], Block], wrap: Wrap
    ) -> Iterator[Blocks]:
        """Each part repeats its container, unless that would crowd out the content."""
        if blocks and self._is_small(wrap((hold((Paragraph((Text("x"),)),)),)), 4):
            return self._blocks(blocks, lambda some: wrap((hold(some),)))
        return self._blocks(simplify(hold(blocks)), wrap)

    def _list(self, block: Any, wrap: Wrap) -> Iterator[Blocks]:
        def with_items(items: Sequence[Any]) -> Any:
            return attrs.evolve(block, items=tuple(items))

        def smaller(item: Any) -> Iterator[Blocks]:
            return self._inside(item.blocks, lambda some: with_items([_holding(item, some)]), wrap)

        return self._pack(block.items, lambda some: wrap((with_items(some),)), smaller)

    def _paragraph(self, block: Paragraph, wrap: Wrap) -> Iterator[Blocks]:
        """It is cut between sentences, or else between words, or else between characters."""
        length = max(self._budget.size // _SLICES_IN_A_PART, 1)
        cuts = None, _WORD_END, re.compile(rf"(?s).{{1,{length}}}[\u0300-\u036f\ufe0f]?")

        def build(units: Sequence[Inlines]) -> Blocks:
            return wrap((attrs.evolve(block, inlines=_joined(units)),))

        def divide(inlines: Inlines, level: int) -> Iterator[Blocks]:
            if level < len(cuts):
                units = split_inlines(inlines, cuts[level])
                yield from self._pack(units, build, lambda unit: divide(unit, level + 1))
            elif wrap is not _bare or self._lead:
                yield from self._unwrapped(attrs.evolve(block, inlines=inlines), wrap)
            else:
                yield from (build([(inline,)]) for inline in inlines)

        inlines = (part for inline in block.inlines for part in self._divisible(inline))
        return divide(tuple(inlines), 0)

    def _unwrapped(self, block: Block, wrap: Wrap) -> Iterator[Blocks]:
        """The last resort: what surrounds a block goes in a part of its own."""
        if self._lead:
            yield ()
        if wrap is not _bare and self._fits(surroundings := wrap((Paragraph((Label("…"),)),))):
            yield surroundings
        yield from self._blocks((block,), _bare)

    def _divisible(self, inline: Inline) -> Inlines:
        """An address or a formula cannot be cut, so one that is too long becomes text."""
        if isinstance(inline, Text) and inline.style.link is None:
            return (inline,)
        least = Text("x", inline.style) if isinstance(inline, Text) else inline
        return (inline,) if self._is_small((Paragraph((least,)),), 2) else _spelt_out(inline)

    def _code(self, block: CodeBlock, wrap: Wrap) -> Iterator[Blocks]:
        def build(texts: Sequence[str]) -> Blocks:
            return wrap((attrs.evolve(block, text="".join(texts).removesuffix("\n")),))

        def as_prose(text: str) -> Iterator[Blocks]:
            return self._blocks(simplify(attrs.evolve(block, text=text)), wrap)

        def slices(line: str) -> Iterator[Blocks]:
            starts = range(0, len(line), _CODE_SLICE)
            return self._pack([line[at : at + _CODE_SLICE] for at in starts], build, as_prose)

        return self._pack([f"{line}\n" for line in block.text.split("\n")], build, slices)

    def _table(self, table: Table, wrap: Wrap) -> Iterator[Blocks]:
        caption = self._repeatable(table.caption)
        if caption is not table.caption:
            yield from self._blocks((Paragraph(table.caption, table.xpath),), wrap)
        rows = table.rows
        header: tuple[Row, ...] = ()
        if table.has_header and len(rows) > 1:
            names = [fold(cell.blocks) for cell in rows[0]]
            short = list(map(self._repeatable, names))
            if short != names:
                yield from self._blocks((Table(rows[:1], xpath=table.xpath),), wrap)
            header, rows = (tuple(Cell((Paragraph(name),), True) for name in short),), rows[1:]

        def build(some: Sequence[Row], columns: Sequence[int] = range(len(rows[0]))) -> Blocks:
            grid = tuple(tuple(row[column] for column in columns) for row in (*header, *some))
            return wrap((Table(grid, bool(header), caption, table.xpath),))

        yield from self._pack(rows, build, lambda row: self._row(row, build))

    def _row(
        self, row: Row, build: Callable[[Sequence[Row], Sequence[int]], Blocks]
    ) -> Iterator[Blocks]:
        """A row goes by columns, each part with the first cell, which usually names the row."""
        key = [0] if len(row) > 1 and self._is_small(build([row], [0]), 3) else []

        def cell(column: int) -> Iterator[Blocks]:
            def hold(blocks: Blocks) -> Blocks:
                return build([(*row[:column], Cell(blocks))], [*key, column])

            return self._blocks(row[column].blocks, hold) if row[column].blocks else iter(())

        return self._pack(range(len(key), len(row)), lambda some: build([row], [*key, *some]), cell)

    def _repeatable(self, inlines: Inlines) -> Inlines:
        """A caption or a column's name, shortened if it would take too much of every part."""
        if self._is_small((Paragraph(inlines),), 4):
            return inlines
        return (Label(" ".join(inline_text(inlines).split())[: self._budget.size // 16] + "…"),)


def _bare(blocks: Blocks) -> Blocks:
    return blocks


def _holding(container: Any, blocks: Blocks) -> Any:
    return attrs.evolve(container, blocks=blocks)


def _joined(units: Sequence[Inlines]) -> Inlines:
    """Units as one run again, with no line break at an edge."""
    joined: list[Inline] = []
    inlines = chain.from_iterable(units)
    for style, group in groupby(inlines, lambda run: run.style if isinstance(run, Text) else None):
        if style is None:
            joined += group
        else:
            joined.append(Text("".join(run.text for run in group if isinstance(run, Text)), style))
    shown = [index for index, inline in enumerate(joined) if not isinstance(inline, LineBreak)]
    return tuple(joined[shown[0] : shown[-1] + 1]) if shown else ()


def _spelt_out(inline: Inline) -> Inlines:
    """An inline as text that can be cut anywhere, its address written out after it."""
    match inline:
        case Text(text, Style(link=str(link)) as style):
            return Text(text, attrs.evolve(style, link=None)), Text(f" ({link})")
        case Label(text):
            return (Text(text),)
        case Math(tex):
            return (Text(tex, Style(code=True)),)
        case Media():
            words = " ".join(filter(None, (inline.label, inline.url, inline.link)))
            return (Text(words),) if words else ()
    return (inline,)
