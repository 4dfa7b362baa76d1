"""What is shown for an icon, which depends on the icons that came before it in the page."""

from __future__ import annotations

from smallprint import Structure
from smallprint.document import Label
from smallprint_markup._greyed import is_disabled, is_greyed
from smallprint_markup._icon_names import CROSS, TICK
from smallprint_markup._icon_signs import drawing_of, is_ligature

CELLS = ("td", "th")
LARGEST_ITEM = 40  # atoms
FARTHEST_ITEM = 5  # ancestors of its icon
UNREAD = (
    "unread-icon",
    "Icons here could not be read. Each drawing is shown as [icon] with its own number.",
)


class IconMarks:
    def __init__(self, tree: Structure) -> None:
        self._tree, self._page = tree, tree.page
        self._numbers: dict[str, int] = {}
        self._first_ticks: dict[int, tuple[int, int]] = {}

    def unless_off(self, sign: str, icon: int, item: int) -> str:
        """A tick is a cross if it is disabled, or greyed out beside the first of its list."""
        if sign != TICK:
            return sign
        tree = self._tree
        is_cell = tree.tags[item] in CELLS
        group = tree.ancestors(item, 2)[-1] if is_cell else tree.parents[item]
        first_item, first_icon = self._first_ticks.setdefault(group, (item, icon))
        pairs = [(icon, first_icon), (self.first_word(item), self.first_word(first_item))]
        for part, usual in pairs:
            if is_disabled(tree, item, part):
                return CROSS
            if item != first_item and is_greyed(tree, (item, part), (first_item, usual)):
                return CROSS
        return TICK

    def unread_sign(self, icon: int) -> Label:
        drawing = drawing_of(self._page, icon)
        return Label(f"[icon {self._numbers.setdefault(drawing, len(self._numbers) + 1)}]")

    def worded(self, item: int) -> list[int]:
        """The atoms of an item that have words, other than an icon font's."""
        tree = self._tree
        return [
            atom
            for atom in range(tree.starts[item], tree.ends[item])[:LARGEST_ITEM]
            if tree.prose[atom].strip() and not is_ligature(self._page, tree.owners[atom])
        ]

    def first_word(self, item: int) -> int:
        """The element that holds an item's first word."""
        return next((self._tree.owners[atom] for atom in self.worded(item)), item)
