"""What the builder works from."""

from __future__ import annotations

from collections.abc import Callable

from smallprint.accounting import Fate, Fates, Meanings, ReviewItem
from smallprint.building._media import MediaReader
from smallprint.page.structure import Structure


class BuildContext(Structure):
    """Its `tags` are those that the markup readers had the elements read as."""

    def __init__(
        self,
        fates: Fates,
        meanings: Meanings,
        media: MediaReader,
        address: Callable[[int], str | None],
    ) -> None:
        """`address` says where the `a` in a row leads."""
        tags = list(fates.page.role_tags)
        for row, tag in meanings.tags.items():
            tags[row] = tag
        Structure.__init__(self, fates.page, tags)
        self.fates, self.meanings, self.media, self.address = fates, meanings, media, address
        self.roles, self.limits = meanings.roles, media.limits
        self.styled_rows = self.page.styled_rows
        self.fate = Fate.CONTENT  # of the atoms that are being built
        self.review: list[ReviewItem] = []
        self.heading_level = 1  # of the last heading that was built
        self.table_cells = self.repeated_characters = 0
        self._numbers: dict[int, dict[int, int]] = {}

    def numbers_of(self, holder: int) -> dict[int, int]:
        """`item_numbers`, worked out once for each list."""
        if holder not in self._numbers:
            self._numbers[holder] = self.item_numbers(holder)
        return self._numbers[holder]

    def count_repeat(self, address: str | None) -> None:
        """Count an address or a cell that the page wrote once, and the exits will write again."""
        if address:
            self.repeated_characters += len(address)
            if self.repeated_characters > self.limits.repeated_characters:
                self.limits.check("repeated_characters", self.repeated_characters)

    def kept_prose(self, row: int) -> str:
        return "".join(self.kept_texts(self.starts[row], self.ends[row]))

    def kept_texts(self, start: int, end: int) -> list[str]:
        fates = self.fates.of
        return [self.prose[atom] for atom in range(start, end) if fates[atom] == self.fate]
