"""Shows a product's sizes, colours and other variants, and which of them cannot be had."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Line, Node, Page, lazy_pattern
from smallprint.document import Label
from smallprint.markup import (
    Answer,
    Availability,
    Dormant,
    Extent,
    ReadAs,
    Replace,
    Requires,
    Span,
    Unit,
)
from smallprint_markup._choices import label_row
from smallprint_markup._remarks import after
from smallprint_markup.offer._buy_box import BuyBox
from smallprint_markup.offer._phrases import find_phrase
from smallprint_markup.offer._stock import NEAREST_ELEMENTS, PICKER, Sign, is_disabled, read_caption

# Reading one of these as another tag would take it out of its table or its list.
PARTS = frozenset({"tr", "td", "th", "li", "dt", "dd", "option"})
_FARTHEST_PICKER = 20  # lines after the price
_MOST_CHOICES = 40  # more are countries or years
_LONGEST_LABEL = 30  # characters
_OTHER_PICKER = lazy_pattern(
    r"qty|quantity|sort|country|currency|locali[sz]|language|review|guide|chart|alert|notif|"
    r"(?<![a-z])tabs?\b"
)
_LONGEST_VARIANT = 80  # characters, with a label that says that it is sold out
_LONGEST_CHOICES = 400  # characters, in a list of variants that is kept whole
_GONE = (
    "unavailable",
    "sold-out",
    "soldout",
    "sold_out",
    "out-of-stock",
    "outofstock",
    "no-stock",
    "nostock",
    "disabled",
)
_GONE_NAME = lazy_pattern(rf"(?i)(?:^|\s)(?![^\s]*:)\S*(?:{'|'.join(_GONE)})(?:\s|$|--|__)")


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
    pickers = list(_pickers(box, price))
    items = {row for _, choices in pickers for row in choices}
    marked = set(_marked_unavailable(box, items, worded, doubtful))
    for row in sorted(doubtful - marked):
        if (atom := labels[row].atom) >= 0:
            yield Dormant(Span(atom, atom + 1))
    for node in map(page.node, sorted(worded | marked)):
        label = labels.get(node.index)
        is_said = label is not None and not label.hidden
        yield Requires(node, node, "offer") if is_said else remark(node, "(unavailable)")

    rows = (*items, *{page.nodes.parents[row] for row in worded})
    kept: list[Extent] = [*map(page.node, rows), *(label for label, _ in pickers if label)]
    hidden = page.hidden_atoms
    is_all_hidden = hidden[box.lines[box.headlines[0]].start]  # until the page has loaded
    for part in kept:
        if len(page.text(part.start, part.end)) <= _LONGEST_CHOICES:
            shown = (at for at in range(part.start, part.end) if hidden[at] <= is_all_hidden)
            yield from (Requires(page.root, Span(at, at + 1), "offer") for at in shown)
    for menu in {page.nodes.parents[row] for row in items if page.nodes.tags[row] == "option"}:
        yield Unit("variants", page.node(menu))
    for first in {series[row] for row in (*worded, *marked)}:
        siblings = page.node(page.nodes.parents[first]).children
        items.update(node.index for node in siblings if series[node.index] == first)
    for row in sorted(items):
        tags = [page.nodes.tags[outer] for outer in box.around(row, 2)]
        if tags[0] == "option" or PARTS.isdisjoint(tags):
            yield ReadAs(page.node(row), "li")


def remark(element: Node, words: str) -> Replace:
    """Words of ours after the element's own, which all stay."""
    prose = element.page.atoms.prose
    last = max(atom for atom in range(element.start, element.end) if prose[atom].strip())
    return after(last, Label(words))


def _pickers(box: BuyBox, price: int) -> Iterator[tuple[Line | None, list[int]]]:
    """The label and the choices of each menu, set of radio buttons or row of buttons for a variant.

    They stand between the name and the cart button, or else just after the price.
    """
    page, lines, top = box.page, box.lines, min(box.headlines[0], price)
    last = min(price + _FARTHEST_PICKER, len(lines) - 1)
    last = box.cart if box.cart and box.cart > price else last
    first_row, last_row = (page.atoms.owners[lines[at].start] for at in (top, last))
    groups: dict[object, list[int]] = {}
    for tag in ("option", "input", "button"):
        for row in (row for row in page.rows(tag) if first_row < row < last_row):
            series = page.siblings.series[row]
            if tag != "input":
                groups.setdefault(series, []).append(row)
            elif page.attribute(row, "type") == "radio":
                name = page.attribute(row, "name")
                groups.setdefault(name or series, []).append(label_row(page, row))
    seen = set()
    for rows in groups.values():
        if 1 < len(rows) <= _MOST_CHOICES and (choices := _choices(box, rows)):
            # A page for two screens has each picker twice.
            label = _picker_label(box, choices[0])
            if (texts := (label and label.text, *(page.node(x).text for x in choices))) not in seen:
                seen.add(texts)
                yield label, choices


def _choices(box: BuyBox, rows: list[int]) -> list[int]:
    """These controls less a prompt, if they choose a variant and not a quantity or a picture."""
    page, tags, around = box.page, box.page.nodes.tags, box.around(rows[0], NEAREST_ELEMENTS + 1)
    names = " ".join(f"{box.names(r)} {page.attribute(r, 'name') or ''}".lower() for r in around)
    is_picker = PICKER.search(names) or any(tags[row] == "fieldset" for row in around)
    label = None if is_picker else _picker_label(box, rows[0])
    is_labelled = label and find_phrase("variant", label.text.lower())
    if not (is_picker or is_labelled) or _OTHER_PICKER.search(names):
        return []
    choices = [row for row in rows if not _is_prompt(page, row)]
    texts = [page.node(row).text for row in choices]
    are_names = all(len(x) <= _LONGEST_VARIANT and any(map(str.isalnum, x)) for x in texts)
    if not are_names or len(set(texts)) < max(len(texts), 1) or texts[:3] == ["1", "2", "3"]:
        return []
    is_action = any(read_caption(text)[0] in ("cart", "buy", "notify") for text in texts)
    return [] if is_action or box.is_hidden(choices[0]) or box.is_foreign(choices[0]) else choices


def _is_prompt(page: Page, row: int) -> bool:
    """Such as "Choose a size"."""
    return page.nodes.tags[row] == "option" and page.attribute(row, "value") == ""


def _picker_label(box: BuyBox, choice: int) -> Line | None:
    """The short line before the choices, such as "Colour", if it shares an element with them."""
    starts, at = box.page.nodes.starts, box.line_at(box.page.nodes.starts[choice])
    picker = starts[box.around(choice, NEAREST_ELEMENTS + 1)[-1]]
    for line in reversed(box.lines[max(at - NEAREST_ELEMENTS, 0) : at]):
        # A link to a size guide often stands between them.
        around = box.around(box.page.atoms.owners[line.start], 2)
        if not any(box.page.nodes.tags[row] in ("a", "button") for row in around):
            return line if picker <= line.start and len(line.text) <= _LONGEST_LABEL else None
    return None


def _marked_unavailable(
    box: BuyBox, choices: set[int], worded: set[int], doubtful: set[int]
) -> Iterator[int]:
    """The choices that only a class or an attribute marks as not to be had."""
    page, nodes = box.page, box.page.nodes
    rows = {*page.rows_by_class(*_GONE, where=_GONE_NAME.search), *page.rows_with("disabled")}
    rows.update(row for row in page.rows_with("aria-disabled") if is_disabled(box, row))
    rows = {label_row(page, row) if nodes.tags[row] == "input" else row for row in rows}
    # If every choice is marked, the picker only waits for its script.
    marked, reached = rows | {nodes.parents[row] for row in rows}, 0
    for row in sorted(rows):
        if row < reached or box.line_at(nodes.starts[row]) not in box.reach:
            continue
        around, text = box.around(row, NEAREST_ELEMENTS), page.node(row).text
        if not 0 < len(text) <= _LONGEST_VARIANT or text.endswith((":", "：")):
            continue
        names = (f"{box.names(r)} {page.attribute(r, 'name') or ''}".lower() for r in around)
        # A disabled option with no value is a prompt, unless other options precede it.
        is_first = nodes.tags[row - 1] != "option"
        is_prompt = nodes.tags[row] == "option" and is_first and not page.attribute(row, "value")
        if row in doubtful or (
            (row in choices or nodes.tags[row] == "option" or any(map(PICKER.search, names)))
            and not (
                is_prompt or read_caption(text)[0] or find_phrase("out-of-stock", text.lower())
            )
            and worded.isdisjoint(around)
            and any(
                x not in marked for r in around[:2] for x in box.like_siblings(r, _MOST_CHOICES)
            )
            and not box.is_foreign(row)
        ):
            reached = nodes.stops[row]
            yield row
