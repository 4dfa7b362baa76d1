"""The values that components return. They never change the page or each other."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, partial
from operator import attrgetter
from typing import Literal, get_args

import attrs
from attrs.validators import deep_iterable, in_, instance_of, optional

from smallprint.markup import Extent, Span
from smallprint.page import Line, Node

NoticeKind = Literal["disclosure", "limitation", "correction", "licence", "attribution"]
Action = Literal["keep", "set_aside", "flag"]


@attrs.frozen
class ReviewItem:
    """A doubt for a person to settle."""

    code: str = attrs.field(validator=instance_of(str))
    message: str = attrs.field(validator=instance_of(str))
    xpath: str | None = attrs.field(default=None, validator=optional(instance_of(str)))


_EDGES = attrgetter("start", "end")
_new_span = partial(tuple.__new__, Span)  # three times as quick as calling `Span`


def _merge(extents: Iterable[Extent]) -> tuple[Span, ...]:
    starts: list[int] = []
    ends: list[int] = []
    for start, end in sorted(map(_EDGES, extents)):
        if not ends or start > ends[-1]:
            starts.append(start)
            ends.append(end)
        elif end > ends[-1]:
            ends[-1] = end
    return tuple(map(_new_span, zip(starts, ends, strict=True)))


@attrs.frozen
class Scope:
    """The main content: a root element and ranges of atoms in it, by default all of them."""

    root: Node = attrs.field(validator=instance_of(Node))
    ranges: tuple[Span, ...] = attrs.field(
        default=attrs.Factory(lambda self: [self.root], takes_self=True), converter=_merge
    )
    review: tuple[ReviewItem, ...] = attrs.field(default=(), kw_only=True)
    """The selector's doubts, such as another region that could be the content."""
    reason: str = attrs.field(default="outside-scope", kw_only=True, validator=instance_of(str))
    """The ledger's reason for whatever lies outside the ranges."""
    reviewed: bool = attrs.field(default=False, kw_only=True, validator=instance_of(bool))
    """A decisions file names it, so a person has seen the page: a policy may flag, and not hold."""

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The lines that have words and any atom in the scope."""
        lines_in = self.root.page.lines_in
        return tuple(
            [line for start, end in self.ranges for line in lines_in(start, end) if line.text]
        )

    def overlaps(self, extent: Extent) -> bool:
        """Whether any of these atoms is in the scope. An empty extent counts by its position."""
        start, end = extent.start, extent.end
        index = bisect_left(self._ends, start + (start != end))
        return index < len(self.ranges) and self.ranges[index].start < end + (start == end)

    @cached_property
    def _ends(self) -> list[int]:
        return [end for _, end in self.ranges]


@attrs.frozen
class Hold:
    """Stops the whole page: there is no content to give until a person has looked."""

    code: str = attrs.field(validator=instance_of(str))
    message: str = attrs.field(validator=instance_of(str))
    xpath: str | None = attrs.field(default=None, validator=optional(instance_of(str)))


@attrs.frozen
class Decision:
    """Keep, set aside or flag the atoms `start:end`. Build one with the class methods."""

    action: Action = attrs.field(validator=in_(get_args(Action)))
    start: int = attrs.field(validator=instance_of(int))
    end: int = attrs.field(validator=instance_of(int))
    reason: str = attrs.field(validator=instance_of(str))
    """A stable code, such as `navigation`."""
    message: str = attrs.field(default="", kw_only=True, validator=instance_of(str))
    kind: NoticeKind | None = attrs.field(
        default=None, kw_only=True, validator=optional(in_(get_args(NoticeKind)))
    )
    node: int | None = attrs.field(default=None, kw_only=True, validator=optional(instance_of(int)))
    """The row of the element that the decision is about, if it is about one."""
    component: str = attrs.field(default="", kw_only=True)
    """Filled in by the core."""
    words: tuple[str, ...] = attrs.field(
        default=(), kw_only=True, validator=deep_iterable(instance_of(str), instance_of(tuple))
    )
    """The sentences of the target that are small print, if not all of it is."""
    as_content: bool = attrs.field(default=False, kw_only=True, validator=instance_of(bool))
    """Whether a keep outside the scope makes content, and not a notice."""

    @classmethod
    def keep(
        cls,
        target: Extent,
        reason: str,
        *,
        kind: NoticeKind | None = None,
        words: Iterable[str] = (),
        as_content: bool = False,
    ) -> Decision:
        """Keep the target. Outside the scope it becomes a notice, by default a `limitation`.

        Inside the scope it stays in place, and a `kind` lists it for review as small print.
        `words` then names the sentences that are meant, if not all are. With `as_content`, the
        target is content wherever it stands.
        """
        return cls(
            "keep",
            target.start,
            target.end,
            reason,
            kind=kind,
            node=_row(target),
            words=tuple(words),
            as_content=as_content,
        )

    @classmethod
    def set_aside(cls, target: Extent, reason: str) -> Decision:
        """Move the target to the ledger, unless another decision keeps it."""
        return cls("set_aside", target.start, target.end, reason, node=_row(target))

    @classmethod
    def flag(cls, target: Extent, reason: str, message: str) -> Decision:
        """Add a review item with `reason` as its code. The target's fate does not change."""
        return cls("flag", target.start, target.end, reason, message=message, node=_row(target))


def _row(target: Extent) -> int | None:
    return target.index if isinstance(target, Node) else None


@attrs.frozen
class Resolution:
    """A resolver's answer. Only a `candidate` has a `url`, and it is never verified."""

    status: str = attrs.field(validator=instance_of(str))
    url: str | None = attrs.field(default=None, validator=optional(instance_of(str)))
    same_origin: bool | None = attrs.field(default=None, validator=optional(instance_of(bool)))


@attrs.frozen
class Link:
    """An `a` element as the page wrote it, and beside that what a resolver made of it."""

    xpath: str
    href: str | None
    """As parsed. `None` means that the attribute is missing, which an empty one is not."""
    text: str
    id: str | None = None
    resolution: Resolution | None = None

    @property
    def url(self) -> str | None:
        """The candidate address, if there is one."""
        return self.resolution.url if self.resolution else None
