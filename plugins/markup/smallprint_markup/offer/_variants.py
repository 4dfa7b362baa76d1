"""Shows a product's sizes, colours and other variants, and which of them cannot be had."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Node, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Answer, Availability, Dormant, ReadAs, Replace, Requires, Span
from smallprint_markup.offer._buy_box import BuyBox
from smallprint_markup.offer._phrases import find_phrase
from smallprint_markup.offer._stock import NEAREST_ELEMENTS, PICKER, Sign, read_caption

# Reading one of these as another tag would take it out of its table or its list.
PARTS = frozenset({"tr", "td", "th", "li", "dt", "dd", "option"})
_FARTHEST_GROUP = 20  # lines after the price
_LONGEST_VARIANT = 80  # characters, with a label that says that it is sold out
_LONGEST_CHOICES = 400  # characters, in a list of variants that is kept whole
_GONE = ("unavailable", "sold-out", "soldout", "sold_out", "out-of-stock", "outofstock", "disabled")
_GONE_NAME = lazy_pattern(rf"(?i)(?:^|\s)(?![^\s]*:)\S*(?:{'|'.join(_GONE)})(?:\s|$)")


def show_variants(
    box: BuyBox, signs: list[Sign], price: int, state: Availability | None
) -> Iterator[Answer]:
    """Each goes on a line of its own, so that a label cannot pass to the next."""
    page, series = box.page, box.page.siblings.series
    labels = {x.variant: x for x in signs if x.variant and x.meaning == "out-of-stock"}
    # A template gives every variant such a label, and a style sheet shows only the true ones.
    doubtful = {row for row in labels if all(x in labels for x in box.like_siblings(row))}
    doubtful = doubtful if state == "in-stock" else set()
    worded = {row for row, sign in labels.items() if not sign.hidden} - doubtful
    marked = set(_marked_unavailable(box, worded, doubtful))
    for row in sorted(doubtful - marked):
        if (atom := labels[row].atom) >= 0:
            yield Dormant(Span(atom, atom + 1))
    for node in map(page.node, sorted(worded | marked)):
        label = labels.get(node.index)
        is_said = label is not None and not label.hidden
        yield Requires(node, node, "offer") if is_said else remark(node, "(unavailable)")

    radios = list(_radio_groups(box, price))
    kept = [page.node(row) for group in radios for row in group]
    kept += (page.node(row) for row in {page.nodes.parents[row] for row in worded})
    for node in kept:
        if len(node.text) <= _LONGEST_CHOICES:
            shown = (at for at in range(node.start, node.end) if not page.hidden_atoms[at])
            yield from (Requires(page.root, Span(at, at + 1), "offer") for at in shown)
    items = {row for group in radios for row in group[1:]}
    for first in {series[row] for row in (*worded, *marked)}:
        siblings = page.node(page.nodes.parents[first]).children
        items.update(node.index for node in siblings if series[node.index] == first)
    for row in sorted(items):
        if PARTS.isdisjoint(page.nodes.tags[outer] for outer in box.around(row, 2)):
            yield ReadAs(page.node(row), "li")


def remark(element: Node, words: str) -> Replace:
    """Words of ours after the element's own, which all stay."""
    prose = element.page.atoms.prose
    last = max(atom for atom in range(element.start, element.end) if prose[atom].strip())
    return Replace(Span(element.end, element.end), "offer", Label(words), beside=last)


def _radio_groups(box: BuyBox, price: int) -> Iterator[list[int]]:
    """The legend and the labels of each set of radio buttons just after this line."""
    for group in box.page.find("fieldset"):
        is_near = 0 < box.line_at(group.start) - price <= _FARTHEST_GROUP
        if not is_near or box.is_hidden(group.index) or box.is_foreign(group.index):
            continue
        legends, labels = list(group.descendants("legend")), list(group.descendants("label"))
        kinds = {field.get("type") for field in group.descendants("input")}
        are_short = all(0 < len(label.text) <= _LONGEST_VARIANT for label in labels)
        if legends and len(labels) > 1 and are_short and kinds == {"radio"}:
            yield [node.index for node in (legends[0], *labels)]


def _marked_unavailable(box: BuyBox, worded: set[int], doubtful: set[int]) -> Iterator[int]:
    """The choices that only a class or an attribute marks as not to be had."""
    page, nodes = box.page, box.page.nodes
    rows = {*page.rows_by_class(*_GONE, where=_GONE_NAME.search), *page.rows_with("disabled")}
    reached = 0
    for row in sorted(rows):
        if nodes.tags[row] == "input":  # A radio button's label follows it.
            row = row + 1 if nodes.tags[row + 1 : row + 2] == ("label",) else nodes.parents[row]
        if row < reached or box.line_at(nodes.starts[row]) not in box.reach:
            continue
        around, text = box.around(row, NEAREST_ELEMENTS), page.node(row).text
        if not 0 < len(text) <= _LONGEST_VARIANT or text.endswith((":", "：")):
            continue
        names = (f"{box.names(r)} {page.attribute(r, 'name') or ''}".lower() for r in around)
        is_prompt = nodes.tags[row] == "option" and not page.attribute(row, "value")
        if row in doubtful or (
            any(map(PICKER.search, names))
            and not (
                is_prompt or read_caption(text)[0] or find_phrase("out-of-stock", text.lower())
            )
            and worded.isdisjoint(around)
            and any(other not in rows for r in around[:2] for other in box.like_siblings(r))
            and not box.is_foreign(row)
        ):
            reached = nodes.stops[row]
            yield row
