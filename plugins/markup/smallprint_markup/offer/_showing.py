"""Says which of the buy box's words must be shown, and which must not pass for current ones."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Node
from smallprint.document import Label
from smallprint.markup import Answer, Availability, Offered, ReadAs, Replace, Requires, Span
from smallprint.text import find_amounts
from smallprint_markup.offer._buy_box import BuyBox
from smallprint_markup.offer._phrases import phrases
from smallprint_markup.offer._prices import Choice
from smallprint_markup.offer._stock import Sign, unavailable_variants

_LONGEST_STRUCK = 24  # characters, enough for an amount and a label such as "List price"
_LONGEST_CHOICES = 400  # characters, in a list of variants that is kept whole
# Reading one of these as `s` would take it out of its table or its list.
_PARTS = frozenset({"td", "th", "li", "dt", "dd"})
# The labels that a page holds ready, and that are untrue while it is in each state.
_DORMANT: dict[Availability | None, tuple[str, ...]] = {
    "in-stock": ("out-of-stock", "preorder", "notify"),
    "preorder": ("out-of-stock", "in-stock"),
    "out-of-stock": ("in-stock", "preorder"),
}


def show_price(box: BuyBox, choice: Choice) -> Iterator[Answer]:
    page = box.page
    for old in (old for old in choice.old if not old.struck):
        element = page.node(page.enclosing(*old.atoms))
        is_alone = len(element.text) <= _LONGEST_STRUCK and len([*find_amounts(element.text)]) == 1
        if is_alone and element.tag not in _PARTS:
            yield ReadAs(element, "s")
        elif is_alone and not phrases("old").search(old.before):
            yield _remark(element, "(old price)")
    if not choice.price.hidden:
        for price in (choice.price, *choice.old[:1]):
            yield Requires(page.root, box.lines[price.line], "offer")


def show_stock(box: BuyBox, signs: list[Sign], offer: Offered) -> Iterator[Answer]:
    page, dormant = box.page, _DORMANT.get(offer.availability, ())
    if label := offer.stock_at:
        yield Requires(page.root, page.lines_in(label.start, label.end)[0], "offer")
    listed: set[int] = set()
    for sign in signs:
        if sign.variant is None:
            if sign.atom >= 0 and sign.meaning in dormant:
                yield Replace(Span(sign.atom, sign.atom + 1), "dormant-state")
        elif sign.meaning == "out-of-stock" and not sign.hidden:
            variant = page.node(sign.variant)
            yield Requires(variant, variant, "offer")
            if (choices := variant.parent) and choices.index not in listed:
                listed.add(choices.index)
                yield from _list_choices(choices, variant)
    for row in unavailable_variants(box, signs):
        yield _remark(page.node(row), "(unavailable)")


def _list_choices(choices: Node, variant: Node) -> Iterator[Answer]:
    """Keep the variants, each on a line of its own so that a label cannot pass to the next."""
    page, series = choices.page, choices.page.siblings.series
    if len(choices.text) <= _LONGEST_CHOICES:
        yield Requires(page.root, choices, "offer")
    if variant.tag not in _PARTS and variant.tag != "tr":
        alike = (x for x in choices.children if series[x.index] == series[variant.index])
        yield from (ReadAs(choice, "li") for choice in alike)


def _remark(element: Node, words: str) -> Replace:
    """Words of ours after the element's own, which all stay."""
    prose = element.page.atoms.prose
    last = max(atom for atom in range(element.start, element.end) if prose[atom].strip())
    return Replace(Span(element.end, element.end), "offer", Label(words), beside=last)
