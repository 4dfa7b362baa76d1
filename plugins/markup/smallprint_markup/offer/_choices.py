"""The colours, sizes and other variants that a buy box offers as radio buttons."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Line, Span, Structure
from smallprint.markup import Answer, ReadAs, Requires
from smallprint_markup.offer._buy_box import BuyBox

_FARTHEST_GROUP = 20  # lines after the price
_LONGEST_CHOICE = 40  # characters


def show_choices(box: BuyBox, price: Line) -> Iterator[Answer]:
    """Keep each group under its legend, as a list. Side by side, its words would run together."""
    page, tree = box.page, Structure(box.page)
    for group in page.find("fieldset"):
        is_near = price.end <= group.start and (
            len(page.lines_in(price.end, group.start)) <= _FARTHEST_GROUP
        )
        is_shown = 0 in page.hidden_atoms[group.start : group.end]
        if not (is_near and is_shown) or box.is_foreign(group.index):
            continue
        legends, labels = list(group.descendants("legend")), list(group.descendants("label"))
        kinds = {field.get("type") for field in group.descendants("input")}
        are_short = all(0 < len(label.text) <= _LONGEST_CHOICE for label in labels)
        if legends and len(labels) > 1 and are_short and kinds == {"radio"}:
            atoms = (atom for part in (legends[0], *labels) for atom in range(part.start, part.end))
            shown = (Span(atom, atom + 1) for atom in atoms if not page.hidden_atoms[atom])
            yield from (Requires(price, span, "offer") for span in shown)
            loose = (label for label in labels if tree.tags[tree.parents[label.index]] != "li")
            yield from (ReadAs(label, "li") for label in loose)
