"""Strikes the old price of a card, where only a style sheet that was not saved would."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from smallprint import Structure, lazy_pattern
from smallprint.markup import Answer, ReadAs, Requires
from smallprint.text import CURRENCY_SIGNS, find_amounts
from smallprint_markup.offer._phrases import find_phrase
from smallprint_markup.units._series import AMOUNT, PERIOD, Card, Repeats

_OLD_NAME = lazy_pattern(
    r"rrp|msrp|uvp|compare|strike|streich|previous|origin|regular|retail|market|before|crossed"
    r"|(?<![a-z])(?:old|was|list)(?:price|amount|(?![a-z]))|price(?:old|was)|disabled"
)
# A typeface can be regular too, and Tailwind has `before:` and `origin-top`.
_STYLE_NAME = lazy_pattern(r"(?<!\S)(?:\S*(?:font|family|weight|:\w)|origin-[tblrc])\S*")
_SAVING = lazy_pattern(r"\b(?:save|off|spar\w*|rabatt)\b|(?:^|\n|\()[-−–] ?\W?\d|[省降减]")
_PERCENT = lazy_pattern(r"(\d\d?) ?%")
# With these, others pay the higher price, or it is the price of something else.
_CONDITION = lazy_pattern(
    r"member|subscri|coupon|[会會][员員]|券"
    r"|\b(?:ex(?:cl)?\.?|without|brez|bez|ohne|sin) (?:vat|tax|ddv|dph|mwst|iva)\b"
)
_SIGNS = frozenset(CURRENCY_SIGNS)
_LONGEST_PRICE = 30  # characters
_LONGEST_NAMES = 500  # characters, in the classes and labels of a price
_LARGEST_BOX = 4  # lines
# Reading one of these as `s` would take it out of its table or its list.
_PARTS = ("li", "td", "th", "dd")


def read_price_box(repeats: Repeats, holder: int) -> Iterator[Answer]:
    """A few lines with two prices, which need not be in a card."""
    page, rows = repeats.page, (repeats.tree.parents[holder], holder)
    for box in repeats.cards([row for row in rows if len(repeats.lines(row)) <= _LARGEST_BOX][:1]):
        places = [page.line_index(field.atom) for field in box.fields if field.is_price]
        # With a name between them, they are the prices of two things.
        if places and places[-1] - places[0] < len(places):
            near = [line.text for line in page.lines[max(places[0] - 2, 0) : places[-1] + 3]]
            if not _CONDITION.search(" ".join(near).lower()):
                is_plan = any(PERIOD.search(text) for text in near if len(text) <= _LONGEST_PRICE)
                yield from strike_old_price(repeats.tree, box, is_plan=is_plan)


def strike_old_price(tree: Structure, card: Card, *, is_plan: bool) -> Iterator[Answer]:
    """Strike the highest of a card's prices, if its markup or the stated saving shows it is old.

    Without that evidence it could be the price of another size, or the price with tax. A plan's
    saving is no evidence, since it compares two ways of paying.
    """
    page, lines = tree.page, [field.line for field in card.fields if field.is_price]
    if len(AMOUNT.findall("\n".join([line.text for line in lines]))) < 2:
        return
    owners = sorted({row for line in lines for row in tree.owners[line.start : line.end]})
    prices = {row: price for row in owners if (price := _read_price(tree, row))}
    # The sign and the figure may stand in elements of their own.
    wholes = {tree.parents[row] for row in owners if tree.raw_prose(row).strip() in _SIGNS}
    prices |= {row: price for row in sorted(wholes) if (price := _read_price(tree, row))}
    if len(values := sorted({value for value, _ in prices.values()})) not in (2, 3):
        return  # The third is the saving.
    olds = [row for row in prices if prices[row][0] == values[-1]]
    others = sorted(prices.keys() - olds, key=lambda row: abs(row - olds[0]))
    if prices[olds[0]][1] not in ("", prices[others[0]][1]):
        return  # They are for different periods.
    if not any(page.appearance(row).struck for row in prices):
        text = "\n".join([field.text for field in card.fields]).lower()
        called_old = {row for row in prices if _is_called_old(tree, row)}
        is_named = called_old and called_old.isdisjoint(others)
        if _CONDITION.search(text) or not (
            is_named or (not is_plan and _states_saving(text, values))
        ):
            return
        yield from (ReadAs(page.node(row), "s") for row in olds if tree.tags[row] not in _PARTS)
    # Alone, the old price would pass for the price, or leave the card without one.
    for row in {prices[row]: row for row in reversed(others)}.values():
        yield Requires(page.node(olds[0]), page.node(row), "current-price")


def _read_price(tree: Structure, row: int) -> tuple[Decimal, str] | None:
    """An amount and its period, if they are all of an element's text. A minus marks a saving."""
    if tree.atom_count(row) > _LONGEST_PRICE or tree.page.hidden_atoms[tree.starts[row]]:
        return None
    text = tree.page.text(tree.starts[row], tree.ends[row]).strip(" *+()")
    if len(text) > _LONGEST_PRICE or len(AMOUNT.findall(text)) != 1:
        return None
    for value, _, start, end in find_amounts(text):
        period = text[end:].strip()
        if value and not start and (not period or PERIOD.match(period)):
            return value, period
    return None


def _is_called_old(tree: Structure, row: int) -> bool:
    """By a class, a label for screen readers, or the words just before it."""
    page, start, parent = tree.page, tree.starts[row], tree.parents[row]
    is_wrapped = len(AMOUNT.findall(page.text(tree.starts[parent], tree.ends[parent])[:99])) == 1
    names = [
        page.attribute(part, name) or ""
        for part in ((row, parent) if is_wrapped else (row,))
        for name in ("class", "aria-label", "title", "data-testid")
    ]
    before = next(filter(None, map(str.strip, tree.prose[max(start - 4, 0) : start][::-1])), "")
    label = "" if any(map(str.isdigit, before)) or len(before) > _LONGEST_PRICE else before
    text = _STYLE_NAME.sub("", " ".join(names).lower()[:_LONGEST_NAMES])
    return bool(_OLD_NAME.search(text) or find_phrase("old", f"{text} {label.lower()}"))


def _states_saving(text: str, values: list[Decimal]) -> bool:
    """Whether the card gives the difference of its prices, as an amount or in per cent."""
    if not _SAVING.search(text):
        return False
    *lower, high = values
    stated = [amount.value for amount in find_amounts(text)]
    if any(one + other == high for one, other in combinations(set(stated), 2)):
        return True
    percents = [int(percent) for percent in _PERCENT.findall(text)]
    return any(abs(percent - 100 * (1 - low / high)) < 1 for percent in percents for low in lower)
