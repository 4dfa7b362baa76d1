"""Answers that depend on what is kept, and so are asked for while the Document is built.

Each holds a function, whose first reply other than `None` counts. A reply only judges what the
function was given, so none can lose text.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from smallprint.document import Block, Heading, Paragraph


class Seam(NamedTuple):
    """The second text stands apart from the first, holds its cents, or is a raised mark on it."""

    kind: Literal["apart", "cents", "mark"]
    point: Literal["", ".", ","] = ""
    """Before cents, the decimal point that the page only implies."""


class Seams(NamedTuple):
    """`read(before, after)` is asked where two text atoms would fuse, and before a number."""

    read: Callable[[int, int], Seam | None]


class Layouts(NamedTuple):
    """`read(table, rows, has_header)` says whether a table only lays out the page.

    It is given the table's row in the page, and the blocks of each cell that has any.
    """

    read: Callable[[int, Sequence[Sequence[Sequence[Block]]], bool], bool | None]


class GridCell(NamedTuple):
    """A cell of this row that covers the columns `left:right`. Its text has no raised marks."""

    text: str
    row: int
    left: int
    right: int


class Figures(NamedTuple):
    """`read(rows)` pairs each cell that is only a part of a figure with the cell that it joins."""

    read: Callable[[Sequence[Sequence[GridCell]]], Sequence[tuple[GridCell, GridCell]] | None]


class Headline(NamedTuple):
    """One of the content's headings or outermost paragraphs, or else words to show as a label."""

    block: Heading | Paragraph | str
    has_subtitle: bool = False
    """Whether the block after it moves to the top with it."""


class Headlines(NamedTuple):
    """`read(blocks, title)` finds the content's headline. `title()` reads the page's title."""

    read: Callable[[Sequence[Block], Callable[[], str | None]], Headline | None]


Question = Seams | Layouts | Figures | Headlines
