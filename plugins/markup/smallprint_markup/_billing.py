"""Monthly and yearly prices that stand side by side, where a script would show only one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from smallprint import Line, Page, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Replace
from smallprint.text import find_amounts
from smallprint_markup._remarks import after

_SWITCHES = (
    "pricing",
    *(f"data-{name}" for name in "billing period interval cycle term plan price pricing".split()),
)
_YEARLY = lazy_pattern(r"(?i)annual|yearly|^year$")
_MONTHLY = lazy_pattern(r"(?i)monthly|^month$")
_BILLING = lazy_pattern(r"(?i)bill|paid|annual|year|monthly|jährlich|monatlich|annuel|年|月付")
_LONGEST_PRICE = 24  # characters, with a period


def read_billing(tree: Structure) -> Deferred:
    page = tree.page
    switched = (row for name in _SWITCHES for row in page.rows_with(name))
    rows = {*page.rows_by_class("annual", "yearly"), *switched}
    holders = {tree.parents[row] for row in rows if _period(page, row) == "yearly"}
    return Deferred(sorted(holders), partial(_label_prices, tree))


def _period(page: Page, row: int) -> str | None:
    """The one period that an element's classes or attributes name."""
    names = [page.attribute(row, name) or "" for name in ("class", *_SWITCHES)]
    is_yearly, is_monthly = (any(map(period.search, names)) for period in (_YEARLY, _MONTHLY))
    return None if is_yearly == is_monthly else "yearly" if is_yearly else "monthly"


def _label_prices(tree: Structure, holder: int) -> Iterator[Replace]:
    """Say which is which, unless the page does. Each may be one price or a panel of plans."""
    page = tree.page
    rows = {_period(page, row): row for row in reversed(tree.children(holder))}
    if "monthly" not in rows or "yearly" not in rows:
        return
    prices = {period: list(_prices(tree, rows[period])) for period in ("monthly", "yearly")}
    monthly, yearly = (
        min((x.value for line in lines for x in find_amounts(line.text) if x.value), default=0)
        for lines in prices.values()
    )
    said = {period for period in prices if _BILLING.search(page.node(rows[period]).text)}
    # A higher yearly price may be the total of the monthly one, and not another way to pay.
    if not (monthly and yearly) or monthly == yearly or (yearly > monthly and said):
        return
    for period in sorted(prices.keys() - said):
        words = Label(f"(billed {period})" if yearly < monthly else f"({period})")
        for line in prices[period]:
            yield after(tree.worded(line.start, line.end)[-1], words)


def _prices(tree: Structure, row: int) -> Iterator[Line]:
    """The element's own part of each line, if that is a price."""
    for line in tree.page.lines_in(tree.starts[row], tree.ends[row]):
        start, end = max(line.start, tree.starts[row]), min(line.end, tree.ends[row])
        text = tree.page.text(start, end)
        if len(text) <= _LONGEST_PRICE and any(x.value and not x.start for x in find_amounts(text)):
            yield Line(start, end, line.block, text)
