"""Traversal that every exit shares, so that none needs to know every kind of block."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import attrs

from smallprint.document._model import (
    Block,
    Callout,
    CodeBlock,
    Definition,
    DefinitionList,
    Details,
    Figure,
    Heading,
    Inline,
    Label,
    LineBreak,
    ListBlock,
    ListItem,
    Math,
    MathBlock,
    Media,
    Paragraph,
    Post,
    Quote,
    Rule,
    Style,
    Table,
    Text,
)

_LEAVES = frozenset({Paragraph, Heading, CodeBlock, MathBlock, Rule, Media})
_CODE = Style(code=True)
_LONGEST_LABEL, _LONGEST_VALUE = 40, 40


def children(block: Block) -> tuple[Block, ...]:
    """The blocks directly inside a block, in reading order."""
    if type(block) in _LEAVES:
        return ()
    match block:
        case ListBlock() | DefinitionList():
            return tuple([child for item in block.items for child in item.blocks])
        case Table():
            return tuple([child for row in block.rows for cell in row for child in cell.blocks])
        case Quote() | Callout() | Details() | Figure() | Post():
            return block.blocks
    return ()


def own_inlines(block: Block) -> tuple[Inline, ...]:
    """The inlines that a block holds itself, apart from those of its children."""
    match block:
        case Paragraph() | Heading():
            return block.inlines
        case Callout(title=inlines) | Details(summary=inlines):
            return inlines
        case Figure() | Table():
            return block.caption
        case Post():
            return block.author + block.date
        case DefinitionList(items):
            return tuple(inline for item in items for term in item.terms for inline in term)
    return ()


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, each before its children."""
    for block in blocks:
        yield block
        if type(block) not in _LEAVES:
            yield from walk(children(block))


_changed = lru_cache(maxsize=64)(attrs.evolve)


def restyle(inlines: Iterable[Inline], **changes: Any) -> tuple[Inline, ...]:
    """The same inlines with fields of their `Style` changed."""
    restyled: list[Inline] = []
    for inline in inlines:
        if isinstance(inline, Text):
            if changes:
                inline = Text(inline.text, _changed(inline.style, **changes))
            if restyled and isinstance(last := restyled[-1], Text) and last.style == inline.style:
                inline = Text(last.text + inline.text, inline.style)
                restyled.pop()
        restyled.append(inline)
    return tuple(restyled)


def simplify(block: Block) -> tuple[Block, ...]:
    """Say the same with simpler blocks. Call it for any block that an exit has no form for.

    Repeating it always ends in paragraphs, which it returns unchanged. That holds for kinds of
    block added in later versions too.
    """
    match block:
        case Paragraph():
            return (block,)
        case Callout():
            return (
                Quote(_line(restyle(block.title, bold=True), block) + block.blocks, block.xpath),
            )
        case Details():
            return _line(restyle(block.summary, bold=True), block) + block.blocks
        case Figure():
            return block.blocks + _line(restyle(block.caption, italic=True), block)
        case Post():
            return (Rule(block.xpath), *_post_blocks(block))
        case DefinitionList():
            return tuple(part for item in block.items for part in _defined(item, block))
        case Quote():
            return block.blocks
        case ListBlock():
            return tuple(part for item in block.items for part in _marked(item, block))
        case Table():
            rows = (_line(_row(cell.blocks for cell in row), block) for row in block.rows)
            return _line(block.caption, block) + tuple(line for row in rows for line in row)
    return _line(_leaf_inlines(block), block)


def fold(blocks: Iterable[Block]) -> tuple[Inline, ...]:
    """Blocks as one run of inlines with a line break at each boundary, as a table cell needs."""
    folded: list[Inline] = []
    for block in blocks:
        inlines = block.inlines if isinstance(block, Paragraph) else fold(simplify(block))
        if folded and inlines:
            folded.append(LineBreak())
        folded += inlines
    return tuple(folded)


def one_line(inlines: Iterable[Inline]) -> tuple[Inline, ...]:
    """The same inlines with each run of line breaks as one space, as a heading needs."""
    line: list[Inline] = []
    space = Text(" ")
    for inline in inlines:
        if not isinstance(inline, LineBreak):
            line.append(inline)
        elif line and line[-1] is not space:
            line.append(space)
    return restyle(line)


def list_marker(item: ListItem) -> str:
    """What stands before an item where a format has no lists of its own."""
    marker = "• " if item.number is None else f"{item.number}. "
    return marker + {None: "", True: "☑ ", False: "☐ "}[item.checked]


def _line(inlines: tuple[Inline, ...], source: Block) -> tuple[Block, ...]:
    return (Paragraph(inlines, source.xpath),) if inlines else ()


def _post_blocks(post: Post) -> tuple[Block, ...]:
    """The byline, the words, and each reply as a quotation."""
    gap = (Label(" · "),) if post.author and post.date else ()
    byline = restyle(post.author, bold=True) + gap + post.date
    return _line(byline, post) + tuple(
        Quote(_post_blocks(block), block.xpath) if isinstance(block, Post) else block
        for block in post.blocks
    )


def _defined(item: Definition, source: Block) -> tuple[Block, ...]:
    """A short term shares a line with its short description, as a label does with its value."""
    terms = [restyle(term, bold=True) for term in item.terms]
    if len(terms) == len(item.blocks) == 1 and isinstance(value := item.blocks[0], Paragraph):
        label, words = _words(terms[0]), _words(value.inlines)
        if label and words and len(label) <= _LONGEST_LABEL and len(words) <= _LONGEST_VALUE:
            colon = () if label[-1] in ":：?？." else (Label(":", bold=True),)
            inlines = (*terms[0], *colon, Text(" "), *value.inlines)
            return (Paragraph(inlines, source.xpath),)
    return (*(line for term in terms for line in _line(term, source)), *item.blocks)


def _words(inlines: tuple[Inline, ...]) -> str:
    """The text of inlines that are nothing but text."""
    runs = [inline.text for inline in inlines if isinstance(inline, Text)]
    return "".join(runs) if len(runs) == len(inlines) else ""


def _marked(item: ListItem, source: Block) -> tuple[Block, ...]:
    marker = Label(list_marker(item))
    if item.blocks and isinstance(first := item.blocks[0], Paragraph):
        return (attrs.evolve(first, inlines=(marker, *first.inlines)), *item.blocks[1:])
    return (Paragraph((marker,), source.xpath), *item.blocks)


def _row(cells: Iterable[tuple[Block, ...]]) -> tuple[Inline, ...]:
    inlines: list[Inline] = []
    for blocks in cells:
        inlines += (Label(" | "), *one_line(fold(blocks)))
    return tuple(inlines[1:])


def _leaf_inlines(block: Heading | CodeBlock | MathBlock | Rule | Media) -> tuple[Inline, ...]:
    match block:
        case Heading():
            return restyle(block.inlines, bold=True)
        case CodeBlock():
            inlines: list[Inline] = []
            for line in block.text.strip("\n").split("\n"):
                inlines += (LineBreak(), Text(line, _CODE)) if line.strip() else (LineBreak(),)
            return tuple(inlines[1:])
        case MathBlock():
            return (Math(" ".join(block.tex.split())),)
        case Rule():
            return (Label("---"),)
        case Media():
            return (block,)
