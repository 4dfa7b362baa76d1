"""What the builder works from, and small queries on it."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence

import attrs

from smallprint.accounting import CORE, Cause, Fate, Fates, ReviewItem
from smallprint.base import Limits
from smallprint.building._aria import read_roles
from smallprint.document import Block, Inline
from smallprint.page import Page

_INTEGER = re.compile(r"\s*([-+]?[0-9]{1,9})")


@attrs.define
class BuildContext:
    fates: Fates
    address: Callable[[int], str | None]
    """Where the `a` in a row leads."""
    images: Mapping[str, tuple[str, bytes]]
    limits: Limits
    page: Page = attrs.field(default=attrs.Factory(lambda self: self.fates.page, takes_self=True))
    fate: Fate = Fate.CONTENT
    """The fate of the atoms that are being built."""
    review: list[ReviewItem] = attrs.Factory(list)
    table_cells: int = 0
    repeated_characters: int = 0
    titles: dict[int, Block] = attrs.Factory(dict)
    """What to put before the element in a row, such as the label of a tab's panel."""
    moved: set[int] = attrs.Factory(set)
    """The rows whose text is shown elsewhere."""
    before: dict[int, list[Inline]] = attrs.Factory(dict)
    after: dict[int, list[Inline]] = attrs.Factory(dict)
    """The signs that stand before and after a text atom."""
    item_numbers: dict[int, dict[int, int]] = attrs.Factory(dict)
    """By the row of each list that has a notice in it, then by the row of the item."""
    icon_numbers: dict[str, int] = attrs.Factory(dict)
    """A number for each drawing that could not be read."""
    tags: Sequence[str] = attrs.field(init=False)
    """The tag of each row, or the one that its ARIA role stands for."""
    tables: Sequence[int] = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.tags, by_role = read_roles(self.page)
        self.tables = (*self.page.rows("table"), *by_role)

    def retag(self, row: int, tag: str) -> None:
        """Have the element read as if it had this tag."""
        if not isinstance(self.tags, list):
            self.tags = list(self.tags)
        self.tags[row] = tag

    def count_repeat(self, address: str | None) -> None:
        """Count an address that the page wrote once, and that the exits will write again."""
        if address:
            self.repeated_characters += len(address)
            if self.repeated_characters > self.limits.repeated_characters:
                self.limits.check("repeated_characters", self.repeated_characters)

    def raw_prose(self, row: int) -> str:
        nodes = self.page.nodes
        return "".join(self.page.atoms.prose[nodes.starts[row] : nodes.ends[row]])

    def kept_prose(self, row: int) -> str:
        nodes, prose, fates = self.page.nodes, self.page.atoms.prose, self.fates.of
        atoms = range(nodes.starts[row], nodes.ends[row])
        return "".join([prose[atom] for atom in atoms if fates[atom] == self.fate])

    def atom_count(self, row: int) -> int:
        return self.page.nodes.ends[row] - self.page.nodes.starts[row]

    def set_aside(self, row: int, reason: str, shown_as: str | None = None) -> bool:
        """Send an element to the ledger. False means that it is kept, and must be shown.

        `shown_as` is the text that the Document shows in its place.
        """
        nodes = self.page.nodes
        return self.set_aside_ranges([(nodes.starts[row], nodes.ends[row])], reason, row, shown_as)

    def set_aside_ranges(
        self,
        ranges: Sequence[tuple[int, int]],
        reason: str,
        row: int | None = None,
        shown_as: str | None = None,
    ) -> bool:
        """The same for ranges of atoms: all of them go, or none."""
        return self.fates.omit(ranges, self.fate, Cause(reason, CORE, row), shown_as)

    def set_aside_media(self, row: int, reason: str) -> bool:
        """Only the element's own atom, since lxml lets a `video` swallow the text after it."""
        start = self.page.nodes.starts[row]
        return self.set_aside_ranges([(start, start + 1)], reason, row, "")

    def set_aside_unshowable(self, row: int, reason: str) -> None:
        """A media element with no address and no words, which not even a keep can show."""
        start = self.page.nodes.starts[row]
        self.fates.assign(start, start + 1, Fate.OMITTED, Cause(reason, CORE, row))

    def is_removed(self, row: int) -> bool:
        """Whether a policy or a reviewer, and not just the scope, left out a wordless element."""
        start = self.page.nodes.starts[row]
        return self.atom_count(row) > 0 and self.fates.is_removed(start)

    def include(self, row: int, reason: str) -> None:
        """Take into the content an element that kept text cannot be understood without."""
        if self.fate == Fate.CONTENT:
            nodes = self.page.nodes
            self.fates.include(nodes.starts[row], nodes.ends[row], Cause(reason, CORE))

    def outermost(
        self, row: int, wanted: Container[str], barriers: Container[str] = ()
    ) -> Iterator[int]:
        """The outermost descendants with a wanted tag, without looking inside the barriers."""
        tags, stops = self.tags, self.page.nodes.stops
        child = row + 1
        while child < stops[row]:
            tag = tags[child]
            if tag in wanted:
                yield child
            child = stops[child] if tag in wanted or tag in barriers else child + 1

    def ancestors(self, row: int, most: int) -> Iterator[int]:
        for _ in range(most):
            if (row := self.page.nodes.parents[row]) <= 0:
                return
            yield row

    def number(self, row: int, name: str) -> int | None:
        """An attribute read as HTML reads integers: by its leading digits."""
        match = _INTEGER.match(self.page.attribute(row, name) or "")
        return int(match[1]) if match else None
