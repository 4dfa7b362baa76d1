"""Chooses, among the amounts near the headline, the product's price and its old price."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from decimal import Decimal
from math import log1p
from typing import NamedTuple

from smallprint import Line, lazy_pattern
from smallprint.markup import Answer, Dormant, ReadAs, Requires, Span
from smallprint.text import CURRENCY_SIGNS, Amount, find_amounts
from smallprint_markup.offer._buy_box import BuyBox, may_have_amount
from smallprint_markup.offer._phrases import find_phrase
from smallprint_markup.offer._variants import PARTS, remark

_LONGEST_LINE = 200  # characters, with a unit price and the terms of delivery
_LONGEST_LABEL = 30  # characters
_LONGEST_WORD = 8  # characters, in a label that says only "Price:"
_LONGEST_STRUCK = 32  # characters, enough for an amount and "Original price was:"
_CART_DISTANCE = 12  # lines; a price at the cart button is as likely as one this far from the name
_OPENING = 24  # lines under the name
_SAME_BOX = 4  # lines between a price and its old price
_NEAREST_ELEMENTS = 4  # around an amount, whose names describe it
_MOST_AMOUNTS = 200  # each is compared with the others
_LEAST = -0.5  # the score of an amount that is taken for the price
_OVERRULING = 0.5  # the score of one that differs from the declared price
_HIGHEST_TAX = Decimal("1.28")  # no country's VAT is above 27%
_LABEL_ENDS = (":", "：", "价", "價", "价格", "價格")
_DIGIT = lazy_pattern(r"\d")
_NOT_ZERO = lazy_pattern(r"[1-9]")
_NUMBER = lazy_pattern(r"\d+(?:[.,]\d+)*")
_WHOLE = lazy_pattern(r"(?<![\d.,])\d+(?:[.,]\d{3})*$")
_RANGE = lazy_pattern(r"\s*(?:[-–—~～〜至]|to|bis|à)\s*")
_PER_UNIT = lazy_pattern(r"\s*(?:/|(?:per|pro|par|each|je)\b)")
_PERCENT = lazy_pattern(r"(\d\d?) ?%")
_PRICE_NAME = lazy_pattern(r"price|preis|prix|precio|prezzo|pre[cç]o|prijs|cena|[价價]|価格|가격")
_OLD_NAME = lazy_pattern(
    r"rrp|msrp|uvp|compare|strike|streich|previous|origin|regular|retail|market|before"
    r"|(?<![a-z])(?:old|was|list)(?:price|amount|(?![a-z]))"
)
_SELECTED = lazy_pattern(r"(?<![a-z])(?<!not-)selected(?![a-z:])")
_OTHER_NAME = lazy_pattern(r"saving|shipping|instal+ment|financ|per-?unit|unit-?price")


class Price(NamedTuple):
    """An amount that the page shows, and what speaks for or against its being the product's."""

    amount: Amount
    atoms: Span
    line: int
    before: str
    """The words since the last amount, or the label in the line above, in lower case."""
    after: str
    struck: bool
    looks_old: bool
    named: bool
    """Whether its markup calls it a price, or the selected choice."""
    hidden: bool
    linked: bool
    """Whether it stands in a link or a choice that is not the selected one."""

    @property
    def value(self) -> Decimal:
        return self.amount.value

    @property
    def is_bare(self) -> bool:
        return not any(map(str.isalpha, self.before + self.after))


class Choice(NamedTuple):
    price: Price
    old: list[Price]
    """Each place near the price that shows a former or recommended one."""
    is_lowest: bool


def choose_price(box: BuyBox, declared: Collection[Decimal], *, may_be_far: bool) -> Choice | None:
    """Most prices stand just under the name, so the rest is read only if that leaves a doubt."""
    top, stop = box.headlines[0], box.reach.stop
    near = _choose(box, range(max(top - _SAME_BOX, 0), min(top + _OPENING, stop)), declared, None)
    is_inside = near is not None and top <= near.price.line < top + _OPENING - _SAME_BOX
    if near and is_inside and not near.price.hidden:
        is_plain = near.price.value in declared if declared else near.price.named
        may_be_far = may_be_far and not is_plain
    if may_be_far and (declared or box.cart is not None):
        return _choose(box, box.reach, declared, box.cart)
    return near


def choose_under(box: BuyBox, names: list[int], declared: Collection[Decimal]) -> Choice | None:
    """The first price that stands just under one of these lines."""
    ranges = (range(at + 1, min(at + 1 + _SAME_BOX, len(box.lines))) for at in names)
    return next(filter(None, (_choose(box, lines, declared, None) for lines in ranges)), None)


def _choose(
    box: BuyBox, lines: range, declared: Collection[Decimal], cart: int | None
) -> Choice | None:
    # Templates say `en` or `en-US` in any country, so those leave the dollar open.
    locale = next((box.page.attribute(row, "lang") or "" for row in box.page.rows("html")), "")
    locale = "" if locale.lower() in ("en", "en-us", "en_us") else locale
    prices: list[Price] = []
    for index in lines:
        _, _, block, text = box.lines[index]
        is_wanted = len(text) <= _LONGEST_LINE and len(prices) < _MOST_AMOUNTS
        if is_wanted and may_have_amount(text) and not box.is_foreign(block):
            prices += _read_line(box, index, declared, locale)
    old = [price for price in prices if _is_old(price, prices, declared)]
    current = [price for price in prices if price not in old]
    # What follows the first price in another currency is a conversion, even if it is declared.
    first = next(
        (x for x in current if x.named and not x.hidden and x.line >= box.headlines[0]), None
    )
    if first and first.is_bare and first.amount.currency:
        current = [x for x in current if x.amount.currency in (None, first.amount.currency)]
    showings = Counter(price.value for price in current)
    reduced = {x.atoms for x in current if any(_are_close(x, former) for former in old)}

    def score(price: Price) -> float:
        distance = box.distance(price.line)
        if cart is not None and price.line <= cart:
            distance = min(distance, _CART_DISTANCE + cart - price.line)
        return (
            3 * (price.value in declared)
            + 1.5 * price.named
            + 0.5 * (showings[price.value] > 1)
            + (price.atoms in reduced)
            - 0.3 * min(len(price.before.split()), 6) * (not price.before.endswith(("价", "價")))
            - 3 * price.hidden
            - 1.5 * price.linked
            - log1p(distance / 8)
        )

    # The lowest of other sellers' prices counts only if the shop has none of its own.
    resold = [price for price in current if find_phrase("other-sellers", price.before)]
    best = max((price for price in current if price not in resold), key=score, default=None)
    if best is None or not _is_convincing(best, score(best), declared):
        near = (x for x in resold if box.distance(x.line) <= 2 * _SAME_BOX and not x.hidden)
        return None if declared else next((Choice(price, [], True) for price in near), None)
    best = next((x for x in current if _is_with_tax(x, best)), best)
    beside = sorted((x for x in old if _are_close(best, x)), key=lambda x: abs(x.line - best.line))
    values = {x.value for x in beside if x.value > best.value}
    former = list(dict.fromkeys(x for x in (*beside, *old) if x.value in values))
    is_lowest = bool(find_phrase("lowest", best.before)) or "起" in best.after[:2]
    return Choice(best, former, is_lowest or bool(_RANGE.fullmatch(best.after)))


def show_price(box: BuyBox, choice: Choice) -> Iterator[Answer]:
    """Keep the price, and see that no old one passes for it."""
    page = box.page
    for old in (old for old in choice.old if not old.struck):
        element = page.node(page.enclosing(*old.atoms))
        is_alone = len(element.text) <= _LONGEST_STRUCK and len([*find_amounts(element.text)]) == 1
        if is_alone and element.tag not in PARTS:
            yield ReadAs(element, "s")
        elif is_alone and not find_phrase("old", old.before):
            yield remark(element, "(old price)")
    for price in () if choice.price.hidden else (choice.price, *choice.old[:1]):
        yield Requires(page.root, box.lines[price.line], "offer")
    if condition := find_condition(box, choice.price):
        yield Requires(box.lines[choice.price.line], condition[0], "offer")
    for line in box.lines[choice.price.line : choice.price.line + _OPENING]:
        if "0" in line.text and len(line.text) <= _LONGEST_LABEL:
            is_sum = find_phrase("sum", line.text.lower()) and not _NOT_ZERO.search(line.text)
            yield from [Dormant(line)] if is_sum else ()


def find_condition(box: BuyBox, price: Price) -> tuple[Line, str] | None:
    """Words such as "excl. VAT" in the price's line or the next, with that line.

    They could be about any other amount that stands there, or just after them.
    """
    own, *below = box.lines[price.line : price.line + 3]
    for line in (own, *below[:1]):
        match = find_phrase("net conditional", line.text[:_LONGEST_LINE].lower())
        if match and (line is own or not (match.start() or box.is_hidden(line.block))):
            is_sentence = line.text[match.end() :].startswith((".", "。"))
            near = [own] if line is own else [] if is_sentence else below
            if all(x.value == price.value for at in near for x in find_amounts(at.text)):
                return line, line.text[match.start() : match.end()]
    return None


def _is_convincing(price: Price, score: float, declared: Collection[Decimal]) -> bool:
    """It takes more to overrule a declared price, unless tax would explain the difference."""
    if price.value in declared:
        return True
    is_taxed = any(1 < price.value / value <= _HIGHEST_TAX for value in declared)
    return not price.hidden and score >= (_OVERRULING if declared and not is_taxed else _LEAST)


def _is_with_tax(price: Price, net: Price) -> bool:
    """A shop may declare its price without the tax that a buyer pays."""
    if not (_are_close(price, net) and 1 < price.value / net.value <= _HIGHEST_TAX):
        return False
    return all(
        find_phrase(kind, x.before + x.after) for kind, x in (("gross", price), ("net", net))
    )


def _are_close(one: Price, other: Price) -> bool:
    return abs(one.line - other.line) <= _SAME_BOX and one.hidden == other.hidden


def _are_comparable(one: Price, other: Price) -> bool:
    """A price per unit, or in another currency, is no reduction."""
    per_unit = [
        bool(_PER_UNIT.match(x.after)) or x.before.rstrip().endswith("(") for x in (one, other)
    ]
    return one.amount.currencies == other.amount.currencies and per_unit[0] == per_unit[1]


def _is_old(price: Price, prices: list[Price], declared: Collection[Decimal]) -> bool:
    """A "regular price" is an old one only if a lower one stands beside it."""
    if price.struck:
        return True
    near = [x for x in prices if _are_close(price, x) and x.value != price.value]
    lower = [
        x for x in near if x.value < price.value and not x.struck and _are_comparable(x, price)
    ]
    if not lower or _RANGE.fullmatch(price.before):
        return False
    is_sale = lower[0].line >= price.line and find_phrase("reduced", lower[0].before)
    looks_old = price.looks_old or (is_sale and price.named and len(price.before) <= _LONGEST_WORD)
    if looks_old and (price.value not in declared or any(x.value in declared for x in lower)):
        return True
    # A style sheet that was not saved may strike the higher of two prices that have no labels.
    other = lower[0]
    if len({x.value for x in near}) > 1 or abs(other.line - price.line) > 1:
        return False
    reduction = 100 * (1 - other.value / price.value)
    stated = _PERCENT.findall(price.before + price.after + other.before + other.after)
    is_reduced = any(abs(int(percent) - reduction) <= 1 for percent in stated)
    if is_reduced and (price.is_bare or price.looks_old):
        return True
    return price.is_bare and other.is_bare and price.value not in declared


def _read_line(
    box: BuyBox, index: int, declared: Collection[Decimal], locale: str
) -> Iterator[Price]:
    page = box.page
    above = box.lines[index - 1].text if index and index - 1 not in box.headlines else ""
    text, offsets, atoms = _spell(box, box.lines[index], above if above in CURRENCY_SIGNS else "")
    amounts = list(find_amounts(text, locale)) or list(_without_sign(text, declared))
    is_label = len(above) <= _LONGEST_LABEL and above.endswith(_LABEL_ENDS)
    ends, starts = [0, *(x.end for x in amounts)], [*(x.start for x in amounts), len(text)]
    for place, amount in enumerate(amounts):
        if amount.value.as_tuple().exponent == -3 and amount.value * 1000 in declared:
            amount = amount._replace(value=amount.value.scaleb(3))  # "$3.340" in pesos
        first, last = (bisect_right(offsets, at) - 1 for at in (amount.start, amount.end - 1))
        span = Span(atoms[max(first, 0)], atoms[last] + 1)
        digits = next(at for at in range(*span) if _DIGIT.search(page.atoms.prose[at]))
        if not amount.value or box.is_foreign(owner := page.atoms.owners[digits]):
            continue
        before = text[ends[place] : amount.start] or (above if is_label and not place else "")
        before, after = before.lower(), text[amount.end : starts[place + 1]].lower()
        rows = box.around(owner, 2 * _NEAREST_ELEMENTS)
        names = [box.names(row) for row in rows]
        is_selected = _SELECTED.search(" ".join(names)) or _is_checked(box, rows)
        del names[_NEAREST_ELEMENTS:]
        if amount.value not in declared and (
            find_phrase("other-before", before[-_LONGEST_LABEL:])
            or find_phrase("other-after", after.lstrip(" (（"))
            or _OTHER_NAME.search(names[0])
            or ("swatch" in " ".join(names) and not is_selected)
        ):
            continue
        tags = {page.nodes.tags[row] for row in rows}
        # The figure, its cents and its sign can each have an element inside the price's own.
        own = names[: 2 + (page.enclosing(*span) != owner)]
        is_struck = not tags.isdisjoint(("s", "del", "strike")) or any(
            page.appearance(row).struck for row in rows[:_NEAREST_ELEMENTS]
        )
        yield Price(
            amount,
            span,
            index,
            before,
            after,
            struck=is_struck,
            looks_old=bool(find_phrase("old", before) or _OLD_NAME.search(" ".join(own))),
            named=bool(is_selected or _PRICE_NAME.search(" ".join([*names, before]))),
            hidden=box.is_hidden(owner),
            linked=not (is_selected or tags.isdisjoint(("a", "option", "label"))),
        )


def _is_checked(box: BuyBox, rows: list[int]) -> bool:
    """Whether one of these is the label of the chosen radio button, which opens or precedes it."""
    page, (tags, _, _, _, _, _, stops) = box.page, box.page.nodes
    for label in (row for row in rows if tags[row] == "label"):
        field = label + 1 if tags[label + 1 : stops[label]][:1] == ("input",) else label - 1
        is_radio = page.attribute(field, "type") == "radio"
        return is_radio and page.attribute(field, "checked") is not None
    return False


def _spell(box: BuyBox, line: Line, sign: str) -> tuple[str, list[int], list[int]]:
    """A line with its amounts in one piece each, and the offset and the number of each atom."""
    prose, offsets, atoms, text = box.page.atoms.prose, list[int](), list[int](), sign
    for atom in range(line.start, line.end):
        if not (part := " ".join(prose[atom].split())):
            continue
        if text[-1:].isdigit() and part[0].isdigit():
            # Cents are often set apart by their style alone. Two spaces keep other numbers apart.
            are_cents = len(part.rstrip(f"{CURRENCY_SIGNS} *")) == 2 and _WHOLE.search(text)
            text += ("," if "." in text[-4:] else ".") if are_cents else "  "
        elif text and part[0] not in ".," and not (text[-1] in ".," and text[-2:-1].isdigit()):
            text += " "
        offsets.append(len(text))
        atoms.append(atom)
        text += part
    return text, offsets, atoms


def _without_sign(text: str, declared: Collection[Decimal]) -> Iterator[Amount]:
    """A declared price whose currency a style sheet draws, or that we cannot read."""
    if declared and len(text) <= _LONGEST_LABEL and (number := _NUMBER.match(text)):
        amount = next(find_amounts(f"{number[0]} €"), None)
        is_alone = number[0] == text or not number[0].isdecimal()
        if amount and amount.value in declared and is_alone:
            yield Amount(amount.value, (), *number.span())
