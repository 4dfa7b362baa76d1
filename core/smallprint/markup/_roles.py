"""The roles that `ReadAs` can give an element, for the cases in which HTML has no tag."""

from __future__ import annotations

from typing import Literal, NamedTuple

from smallprint.document import Label, MediaKind
from smallprint.markup._extents import Element, Extent


class CalloutRole(NamedTuple):
    """A box that sets a remark apart from the text around it."""

    kind: Literal["note", "tip", "important", "warning", "danger"] = "note"
    label: str = ""
    """The title to show if the box has none and does not open with this word."""
    title: Element | None = None


class CellRole(NamedTuple):
    """What a table's cell shows if none of its own text is kept, but some of its row's is."""

    shown: str | Label
    icon: Element
    """The element that `shown` stands for. If a decision removes it, the cell stays empty."""
    doubt: tuple[str, str] | None = None
    """The code and message of a review item for the table, which is added if `shown` is used."""


class ChangeRole(NamedTuple):
    """A part of a code block that a change removes, or else adds."""

    removed: bool


class CodeRole(NamedTuple):
    """A code block. Each element inside it that is read as a block is one line."""

    language: str | None = None


class FormulaRole(NamedTuple):
    """A formula. Unless all its text outside `source` is replaced, it is read as ordinary text."""

    tex: str
    display: bool = False
    source: Extent | None = None
    """The part of the element that the TeX was read from, if it is not from an attribute."""


class GridRole(NamedTuple):
    """A table whose markup lacks its rows or its header."""

    columns: int = 0
    """If it has no element for a row, the number of columns into which CSS puts its cells."""
    names: tuple[str, ...] = ()
    """If its header stands elsewhere, the names of its columns from the second on."""


class ItemRole(NamedTuple):
    """A list's item."""

    number: int | None = None
    """`None` keeps the number that the list gives it, if any."""
    level: int | None = None
    """How deep it lies, counting from 0, in a list that an editor wrote flat."""
    counter: str | None = None
    """How its list counts, by the name that CSS has for it, such as `lower-roman`."""
    marker: str | None = None
    """What the page draws before it, such as `(b)`, if that is not in its text."""


class LinkRole(NamedTuple):
    """A link that leads somewhere other than its `href`."""

    address: str | None


class MediaRole(NamedTuple):
    """A picture, a recording or an attachment, or a media element that stands for words.

    An `emoji` shows its label as text, a `formula` shows it as TeX, and a `link` as a link's text.
    """

    kind: MediaKind | Literal["emoji", "formula", "link"]
    addresses: tuple[str, ...] = ()
    """As the page wrote them, the best first. The core takes the first that is safe to show."""
    label: str = ""
    link: str | None = None
    """Where a click leads, unless a link around the element leads to another page."""


class PostRole(NamedTuple):
    """One post of a thread. Its author and date are shown at its head."""

    author: Extent | None = None
    date: Extent | str | None = None
    """Where the page shows it, or its words if the page only declares it."""
    depth: int = 0
    """How far the page indents it. Inside a `ThreadRole`, it answers the last shallower post."""
    holds_thread: bool = False
    """Whether the posts inside it only follow it, and are not replies to it."""


class TexRole(NamedTuple):
    """An element in whose text `\\(…\\)`, `\\[…\\]` and `$$…$$` enclose formulas."""


class ThreadRole(NamedTuple):
    """An element that only lays out posts, although its tag may be a list's or a table's."""


Role = (
    CalloutRole
    | CellRole
    | ChangeRole
    | CodeRole
    | FormulaRole
    | GridRole
    | ItemRole
    | LinkRole
    | MediaRole
    | PostRole
    | TexRole
    | ThreadRole
)
