"""The Document: a small, closed, immutable model of blocks and inlines."""

from __future__ import annotations

from typing import Literal

import attrs

from smallprint.document._value import Value

MediaKind = Literal["image", "video", "audio", "embed", "file"]


@attrs.frozen(kw_only=True, cache_hash=True)
class Style:
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    script: Literal["sup", "sub"] | None = None
    link: str | None = None
    """An http(s) address without credentials, a `mailto:`, or, with no base, a relative one."""
    hidden: bool = False
    """The page hides these words. A `[hidden]` label stands before the first of a run."""


PLAIN = Style()


@attrs.frozen
class Text:
    """A run of the page's words in one style. It is never empty and holds no newline."""

    text: str
    style: Style = PLAIN


@attrs.frozen(eq=False, repr=False)
class Label(Value):
    """Words of ours, such as `[hidden] `. Reading exits show them; `result.text` does not."""

    text: str
    bold: bool = False


@attrs.frozen(eq=False, repr=False)
class LineBreak(Value):
    pass


@attrs.frozen(eq=False, repr=False)
class Math(Value):
    tex: str


@attrs.frozen(eq=False, repr=False)
class NoteReference(Value):
    number: int


@attrs.frozen(eq=False, repr=False)
class Media(Value):
    """A picture, recording, frame or attachment. It stands as a block, or within a line."""

    kind: MediaKind
    url: str | None = None
    """`None` when the page gives no address that is safe to show; the label then stands alone."""
    label: str = ""
    """The alternative text or title, or an attachment's link text."""
    link: str | None = None
    data: bytes | None = attrs.field(default=None, repr=False)
    """The image itself, when the snapshot holds it."""
    media_type: str | None = None
    xpath: str = ""


Inline = Text | Label | LineBreak | Math | NoteReference | Media


@attrs.frozen(eq=False, repr=False)
class Paragraph(Value):
    inlines: tuple[Inline, ...]
    xpath: str = ""
    tail_of: str | None = None
    """The node that this text followed, when it stood loose in the element at `xpath`."""
    unit: str | None = None
    """The element that it names, such as a card. The blocks that follow in it are its facts."""


@attrs.frozen(eq=False, repr=False)
class Heading(Value):
    level: int
    inlines: tuple[Inline, ...]
    """Always one line."""
    xpath: str = ""
    anchors: tuple[str, ...] = ()
    """The fragments, without `#`, that lead to this heading in the page."""
    unit: str | None = None
    """The element that it names, such as a plan. Its section ends where that element does."""


@attrs.frozen(eq=False, repr=False)
class CodeBlock(Value):
    text: str
    language: str | None = None
    xpath: str = ""
    hidden: bool = False


@attrs.frozen(eq=False, repr=False)
class MathBlock(Value):
    tex: str
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Rule(Value):
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Quote(Value):
    blocks: tuple[Block, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Callout(Value):
    kind: str
    """`note`, `tip`, `important`, `warning` or `danger`; for notices, the notice's kind."""
    title: tuple[Inline, ...]
    blocks: tuple[Block, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Details(Value):
    summary: tuple[Inline, ...]
    blocks: tuple[Block, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Figure(Value):
    blocks: tuple[Block, ...]
    caption: tuple[Inline, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Post(Value):
    """One post of a thread, with its author and date as the page shows them.

    A post among its blocks is a reply to it.
    """

    author: tuple[Inline, ...]
    date: tuple[Inline, ...]
    blocks: tuple[Block, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class ListItem(Value):
    blocks: tuple[Block, ...]
    number: int | None = None
    """As the page numbers it, so a partly kept list has gaps. `None` in a bulleted list."""
    checked: bool | None = None


@attrs.frozen(eq=False, repr=False)
class ListBlock(Value):
    items: tuple[ListItem, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Definition(Value):
    terms: tuple[tuple[Inline, ...], ...]
    blocks: tuple[Block, ...]


@attrs.frozen(eq=False, repr=False)
class DefinitionList(Value):
    items: tuple[Definition, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Cell(Value):
    blocks: tuple[Block, ...] = ()
    header: bool = False
    colspan: int = 1
    rowspan: int = 1


@attrs.frozen(eq=False, repr=False)
class Table(Value):
    rows: tuple[tuple[Cell, ...], ...]
    """All of one width. A short cell stands in every position that it spans; any other leaves
    those positions empty."""
    has_header: bool = False
    """Whether the first row names the columns."""
    caption: tuple[Inline, ...] = ()
    xpath: str = ""


Block = (
    Paragraph
    | Heading
    | CodeBlock
    | MathBlock
    | Rule
    | Media
    | Quote
    | ListBlock
    | Table
    | Callout
    | Details
    | Figure
    | Post
    | DefinitionList
)


@attrs.frozen(eq=False, repr=False)
class Footnote(Value):
    number: int
    blocks: tuple[Block, ...]
    xpath: str = ""


@attrs.frozen(eq=False, repr=False)
class Document(Value):
    """The main content. Blocks nest to a small bounded depth, so code may recurse over them."""

    blocks: tuple[Block, ...] = ()
    footnotes: tuple[Footnote, ...] = ()
    """The referenced notes, by rising number. Each has the page's own number if that is free, so
    there can be gaps. A note with no reference stays among the blocks."""
