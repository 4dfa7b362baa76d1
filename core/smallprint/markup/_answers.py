"""What a markup reader can say about a page. An answer changes nothing until fates are settled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from smallprint.document import Label
from smallprint.markup._extents import Element, Extent
from smallprint.markup._roles import Role

Shown = str | Label
Availability = Literal["in-stock", "out-of-stock", "preorder"]


class Unit(NamedTuple):
    """These atoms are one thing, such as a plan, a post or a tab's panel."""

    kind: str
    target: Extent
    name: Extent | None = None
    siblings: Sequence[Extent] = ()
    """The targets of all the units of its series, its own included."""


class Replace(NamedTuple):
    """The target goes to the ledger with this reason, and `shown` stands in its place.

    Nothing happens if a policy or a reviewer keeps the target. For an empty target, `shown` is
    given if the text beside it is content.
    """

    target: Extent
    reason: str
    shown: Shown | None = None
    says: str | None = None
    """The words of the target that the Document still gives in some form, by default `shown`.

    A keep of a whole paragraph does not stop the replacement of a part that has no other words.
    """
    if_kept: Sequence[Extent] = ()
    """If given, it applies to content alone, and only if the scope keeps one of these."""
    sparing: Extent | None = None
    """A part of the target that stays."""
    beside: int | None = None
    """A text atom of the content. If given, `shown` stands before or after that text instead."""
    unless_kept: Sequence[Extent] = ()
    """It does not apply if the scope keeps one of these."""


class ReadAs(NamedTuple):
    """Read this element as if it had another tag, such as `h3`, or in a role that has no tag."""

    element: Element
    role: str | Role
    if_kept: Sequence[Extent] = ()
    """If given, the role applies only if one of these is content."""
    replacing: Replace | None = None
    """Text that the role makes needless. If it is kept all the same, the role does not apply."""


class Move(NamedTuple):
    """Show the words of this element as the title of another, if both are content."""

    element: Element
    before: Element
    level: int | None = None
    """The level of the heading. With `None` the title is a bold line."""


class Requires(NamedTuple):
    """If anything in `kept` is content, so is whatever only the scope left out of `needs`."""

    kept: Extent
    needs: Extent
    reason: str


class Join(NamedTuple):
    """These neighbouring lines are one paragraph, as a label and its value are."""

    first: Extent
    """The first line."""
    joints: Sequence[str | Label]
    """What stands before each of the following lines. A space follows a `Label`."""


class Note(NamedTuple):
    """The element `mark` shows this label, and refers to a footnote."""

    mark: Element
    label: str
    element: Element
    """The element that is or opens the note. For a sidenote with no mark, it is also the mark."""
    target: Extent
    body: int
    """The atom at which the note's text starts, after its own label."""


class Doubt(NamedTuple):
    """Add a review item if any of this element is content."""

    element: Element
    code: str
    message: str


class Dormant(NamedTuple):
    """The page holds this ready for a state that it is not in, and so does not say it."""

    target: Extent


class Offered(NamedTuple):
    """The page sells one product on these terms. It becomes `result.offer` unless deferred."""

    name: str
    element: Element
    """The element that shows the price, or else the one that declares it."""
    price: Decimal | None = None
    old_price: Decimal | None = None
    currency: str | None = None
    availability: Availability | None = None
    is_lowest: bool = False
    """Whether the price is the lowest of several, none of which is the default."""
    price_at: Extent | None = None
    """Where the page shows the price. `None` if it only declares it."""
    stock_at: Extent | None = None
    """The label that shows the availability, if there is one."""
    doubts: Sequence[Doubt] = ()
    condition: str = ""
    """The page's words that qualify the price, such as "excl. VAT"."""


class Deferred(NamedTuple):
    """Answers that are worked out only if they can matter, since most of a page is left out.

    `read(target)` gives the answers about one target. It is called at most once, in the order of
    the targets, and only if some atom in the target or just beside it is kept.
    """

    targets: Sequence[int] | Sequence[Extent]
    """Rows of the page, or lines or spans."""
    read: Callable[[Any], Iterable[Answer]]


Answer = Unit | Replace | ReadAs | Move | Requires | Join | Note | Doubt | Dormant | Offered
