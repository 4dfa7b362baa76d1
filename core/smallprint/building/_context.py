"""What the builder works from, and small queries on it."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import chain

from smallprint.accounting import CORE, Cause, Fate, Fates, ReviewItem
from smallprint.base import Limits, lazy_pattern
from smallprint.building._aria import read_roles
from smallprint.document import Block, Inline

TEX_ATTRIBUTES = frozenset({"data-math", "data-formula", "data-tex", "data-latex"})
_INTEGER = lazy_pattern(r"\s*([-+]?[0-9]{1,9})")


class BuildContext:
    def __init__(
        self,
        fates: Fates,
        address: Callable[[int], str | None],
        images: Mapping[str, tuple[str, bytes]],
        limits: Limits,
    ) -> None:
        """`address` says where the `a` in a row leads."""
        self.fates, self.address, self.images, self.limits = fates, address, images, limits
        self.page = fates.page
        # The page's columns that are read most.
        _, self.classes, self.parents, _, self.starts, self.ends, self.stops = self.page.nodes
        _, self.prose, _, self.owners, _ = self.page.atoms
        # The tag of each row, or the one that its ARIA role stands for.
        self.tags, tables_by_role = read_roles(self.page)
        self.tables = (*self.page.rows("table"), *tables_by_role)
        self.styled_rows = frozenset(self.page.rows_with("style"))
        self.tex_rows = frozenset(chain.from_iterable(map(self.page.rows_with, TEX_ATTRIBUTES)))
        self.fate = Fate.CONTENT  # of the atoms that are being built
        self.review: list[ReviewItem] = []
        self.table_cells = self.repeated_characters = 0
        # What to put before the element in a row, such as the label of a tab's panel.
        self.titles: dict[int, Block] = {}
        # The rows whose text is shown elsewhere.
        self.moved: set[int] = set()
        # The signs that stand before and after a text atom.
        self.before: dict[int, list[Inline]] = {}
        self.after: dict[int, list[Inline]] = {}
        # By the row of each list that has a notice in it, then by the row of the item.
        self.item_numbers: dict[int, dict[int, int]] = {}
        # A number for each drawing that could not be read.
        self.icon_numbers: dict[str, int] = {}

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
        return "".join(self.prose[self.starts[row] : self.ends[row]])

    def kept_prose(self, row: int) -> str:
        fates, atoms = self.fates.of, range(self.starts[row], self.ends[row])
        return "".join([self.prose[atom] for atom in atoms if fates[atom] == self.fate])

    def atom_count(self, row: int) -> int:
        start, end = self.starts[row], self.ends[row]
        return end - start

    def set_aside(self, row: int, reason: str, shown_as: str | None = None) -> bool:
        """Send an element to the ledger. False means that it is kept, and must be shown.

        `shown_as` is the text that the Document shows in its place.
        """
        return self.set_aside_ranges([(self.starts[row], self.ends[row])], reason, row, shown_as)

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
        start = self.starts[row]
        return self.set_aside_ranges([(start, start + 1)], reason, row, "")

    def set_aside_unshowable(self, row: int, reason: str) -> None:
        """A media element with no address and no words, which not even a keep can show."""
        start = self.starts[row]
        self.fates.assign(start, start + 1, Fate.OMITTED, Cause(reason, CORE, row))

    def is_removed(self, row: int) -> bool:
        """Whether a policy or a reviewer, and not just the scope, left out a wordless element."""
        start = self.starts[row]
        return self.atom_count(row) > 0 and self.fates.is_removed(start)

    def include(self, row: int, reason: str) -> None:
        """Take into the content an element that kept text cannot be understood without."""
        if self.fate == Fate.CONTENT:
            self.fates.include(self.starts[row], self.ends[row], Cause(reason, CORE))

    def outermost(
        self, row: int, wanted: Container[str], barriers: Container[str] = ()
    ) -> Iterator[int]:
        """The outermost descendants with a wanted tag, without looking inside the barriers."""
        tags, stops = self.tags, self.stops
        child = row + 1
        while child < stops[row]:
            tag = tags[child]
            if tag in wanted:
                yield child
            child = stops[child] if tag in wanted or tag in barriers else child + 1

    def ancestors(self, row: int, most: int) -> list[int]:
        """From the parent outwards, without the document."""
        rows: list[int] = []
        while len(rows) < most and (row := self.parents[row]) > 0:
            rows.append(row)
        return rows

    def number(self, row: int, name: str) -> int | None:
        """An attribute read as HTML reads integers: by its leading digits."""
        value = self.page.attribute(row, name)
        match = _INTEGER.match(value) if value else None
        return int(match[1]) if match else None
