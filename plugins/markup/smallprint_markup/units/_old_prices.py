"""Strikes the old price of a card, where only a style sheet that was not saved would."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from smallprint import Structure, lazy_pattern
from smallprint.markup import Answer, ReadAs, Requires
from smallprint.text import find_amounts
from smallprint_markup.offer._phrases import find_phrase
from smallprint_markup.units._series import AMOUNT, Card

_OLD_NAME = lazy_pattern(
    r"rrp|msrp|uvp|compare|strike|streich|previous|origin|regular|retail|market|before|crossed"
    r"|(?<![a-z])(?:old|was|list)(?:price|amount|(?![a-z]))|price(?:old|was)"
)
_SAVING = lazy_pattern(r"\b(?:save|off|spar\w*|rabatt)\b|(?:^|\n|\()[-−–] ?\W?\d|[省降减]")
_PERCENT = lazy_pattern(r"(\d\d?) ?%")
# With these, others pay the higher price, or it is the price of something else.
_CONDITION = lazy_pattern(r"member|subscri|coupon|[会會][员員]|券")
_LONGEST_PRICE = 30  # characters


def strike_old_prices(tree: Structure, cards: list[Card], *, are_plans: bool) -> Iterator[Answer]:
    """Strike the highest of a card's prices, if its markup or the stated saving shows it is old.

    Without that evidence it could be the price of another size, or the price with tax. A plan's
    saving is no evidence, since it compares two ways of paying.
    """
    page = tree.page
    for card in cards:
        lines = [field.line for field in card.fields if field.is_price]
        if len(AMOUNT.findall("\n".join([line.text for line in lines]))) < 2:
            continue
        owners = {row for line in lines for row in tree.owners[line.start : line.end]}
        prices = {row: value for row in sorted(owners) if (value := _bare_amount(tree, row))}
        if len(values := sorted(set(prices.values()))) not in (2, 3):
            continue  # The third is the saving.
        olds = [row for row, value in prices.items() if value == values[-1]]
        others = [row for row in prices if row not in olds]
        text = "\n".join([field.text for field in card.fields]).lower()
        is_struck = any(page.appearance(row).struck for row in prices)
        if not is_struck:
            is_named = any(_is_called_old(tree, row) for row in olds) and not any(
                _is_called_old(tree, row) for row in others
            )
            is_reduced = is_named or (not are_plans and _states_saving(text, values))
            if not is_reduced or _CONDITION.search(text):
                continue
            inline = [row for row in olds if tree.tags[row] not in ("li", "td", "dd")]
            yield from (ReadAs(page.node(row), "s") for row in inline)
        # Alone, the old price would pass for the price, or leave the card without one.
        farthest_first = sorted(others, key=lambda row: -abs(row - olds[0]))
        for row in {prices[row]: row for row in farthest_first}.values():
            yield Requires(page.node(olds[0]), page.node(row), "current-price")


def _bare_amount(tree: Structure, row: int) -> Decimal | None:
    """The amount that is all of an element's text. One after a minus is a saving."""
    if tree.atom_count(row) > _LONGEST_PRICE or tree.page.hidden_atoms[tree.starts[row]]:
        return None
    text = tree.page.text(tree.starts[row], tree.ends[row])
    if len(text) > _LONGEST_PRICE or not AMOUNT.search(text):
        return None
    amount = next(find_amounts(text), None)
    is_bare = amount and not (text[: amount.start] + text[amount.end :]).strip(" *+()")
    return amount.value if amount and is_bare else None


def _is_called_old(tree: Structure, row: int) -> bool:
    """By a class, a label for screen readers, or the words just before it."""
    page, start, parent = tree.page, tree.starts[row], tree.parents[row]
    is_wrapped = len(AMOUNT.findall(page.text(tree.starts[parent], tree.ends[parent])[:99])) == 1
    names = [
        page.attribute(part, name) or ""
        for part in ((row, parent) if is_wrapped else (row,))
        for name in ("class", "aria-label", "title", "data-testid")
    ]
    before = "".join(tree.prose[max(start - 4, 0) : start]).strip().rpartition("\n")[2]
    label = "" if any(map(str.isdigit, before)) or len(before) > _LONGEST_PRICE else before
    text = " ".join(names).lower()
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
