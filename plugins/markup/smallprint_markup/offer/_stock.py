"""Reads the controls and labels that say whether a product and its variants can be bought."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from smallprint import lazy_pattern
from smallprint.markup import Availability
from smallprint.text import CURRENCY_SIGNS, is_unspaced, normalize
from smallprint_markup.offer._buy_box import BuyBox, line_at
from smallprint_markup.offer._phrases import phrases

Meaning = Availability | Literal["cart", "unworded-cart", "buy", "notify", "on-order"]

_LONGEST_LINE = 160  # characters
_LONGEST_CLAUSE = 7  # words
_LONGEST_UNSPACED_CLAUSE = 12  # characters
_LONGEST_VARIANT = 60  # characters
_NEAREST_ELEMENTS = 4  # around a caption, one of which may be its control
_STATES: tuple[Availability, ...] = ("out-of-stock", "preorder", "in-stock")
_CHOICES = frozenset({"button", "label", "li", "a", "tr"})
_CONTROLS = frozenset({"button", "input", "a"})
_BUTTON_TYPES = ("submit", "button", "image")
_OPENING_AMOUNT = lazy_pattern(rf"^[\d., ]*[{CURRENCY_SIGNS}][\d., ]*(?:- )?")
_CLAUSE_END = lazy_pattern(r"[.,!:;|(。、]| - ")
_DISABLED = lazy_pattern(r"(?i)(?:^|[\s_-])disabled?(?:\s|$)")
_GONE = ("unavailable", "sold-out", "soldout", "sold_out", "out-of-stock", "outofstock", "disabled")
_GONE_NAME = lazy_pattern(rf"(?i)(?:^|\s)(?![^\s]*:)\S*(?:{'|'.join(_GONE)})(?:\s|$)")
_CART_NAME = lazy_pattern(r"(?i)add[-_]?(?:to|2)?[-_]?(?:cart|basket|bag)|(?:button|btn)[-_]?cart")
_PICKER = lazy_pattern(r"(?i)size|swatch|variant|variation|colou?r|option|sku")


class Sign(NamedTuple):
    """A stock label or a buying control."""

    meaning: Meaning
    atom: int
    line: int
    hidden: bool
    disabled: bool
    variant: int | None = None
    """The row of the size, colour or other choice that it is about, if not the whole product."""

    @property
    def is_shown_for_product(self) -> bool:
        return not self.hidden and self.variant is None


def mentions_cart(box: BuyBox) -> bool:
    captions = "\n".join([line.text for _, line in box.short_lines(_LONGEST_VARIANT)])
    return phrases("cart").search(captions.lower()) is not None


def read_signs(box: BuyBox, anchors: list[int], reach: int) -> list[Sign]:
    """Those that stand within so many lines of one of the lines `anchors`."""
    page = box.page
    near = {index for at in anchors for index in range(at - reach, at + reach)}
    captions = [
        (page.atoms.prose[atom], page.atoms.owners[atom], atom, index)
        for index, line in box.short_lines(_LONGEST_LINE)
        if index in near
        for atom in range(line.start, line.end)
        if len(page.atoms.prose[atom].strip()) > 1
    ]
    buttons = [row for row in page.rows("input") if page.attribute(row, "type") in _BUTTON_TYPES]
    buttons += (
        row for row in page.rows("img") if page.nodes.tags[page.nodes.parents[row]] in _CONTROLS
    )
    buttons += (
        row for row in page.rows_by_class("cart") if page.nodes.starts[row] == page.nodes.ends[row]
    )
    for row in buttons:
        if (index := line_at(box.lines, page.nodes.starts[row])) in near and index in box.reach:
            caption = page.attribute(row, "value") or page.attribute(row, "alt") or ""
            captions.append((caption[:_LONGEST_LINE], row, -1, index))
    signs = []
    for caption, row, atom, index in captions:
        meaning = _meaning(caption) or ("unworded-cart" if _is_cart_button(box, row) else None)
        if meaning is None or (meaning in _STATES and page.nodes.tags[row] == "img"):
            continue
        rows = list(islice(box.around(row), _NEAREST_ELEMENTS))
        if meaning in _STATES and _is_about_service(box, index):
            continue
        if meaning in ("buy", "unworded-cart") and any(_leads_away(box, row) for row in rows):
            continue
        if meaning == "unworded-cart" and index < box.headlines[0]:
            continue  # The site's own button, which opens the cart.
        if not box.is_foreign(row):
            hidden = page.hidden_atoms[atom] if atom >= 0 else _is_hidden(box, row)
            disabled = any(_is_disabled(box, row) for row in rows[:3])
            variant = _variant(box, rows, caption) if meaning in _STATES else None
            signs.append(Sign(meaning, atom, index, bool(hidden), disabled, variant))
    return signs


def current_state(signs: list[Sign], declared: Availability | None) -> Availability | None:
    """What the page shows decides. Where it shows several states, its declaration does."""
    shown = [sign for sign in signs if sign.is_shown_for_product]
    labels = {state for state in _STATES if any(sign.meaning == state for sign in shown)}
    controls = {sign.meaning for sign in shown if not sign.disabled}
    if declared == "out-of-stock" or "notify" in controls:
        controls.discard("unworded-cart")
    can_buy = not controls.isdisjoint(("cart", "unworded-cart", "buy"))
    if (
        "preorder" in labels
        and "in-stock" not in labels
        and not (can_buy and declared == "in-stock")
    ):
        return "preorder" if len(labels) == 1 or declared != "out-of-stock" else declared
    if "on-order" in controls and not labels:
        return None if declared == "in-stock" else declared
    if can_buy and not labels and declared == "out-of-stock":
        return None  # The button may be dormant, or the declaration stale.
    if can_buy and (labels or not declared):
        labels.add("in-stock")
    if len(labels) == 1:
        return labels.pop()
    return declared


def unavailable_variants(box: BuyBox, signs: list[Sign]) -> Iterator[int]:
    """The choices that only a class or an attribute marks as not to be had."""
    page, nodes = box.page, box.page.nodes
    worded = {sign.variant for sign in signs if not sign.hidden}
    rows = {*page.rows_by_class(*_GONE, where=_GONE_NAME.search), *page.rows_with("disabled")}
    reached = 0
    for row in sorted(rows):
        if nodes.tags[row] == "input":  # A radio button's label follows it.
            row = row + 1 if nodes.tags[row + 1 : row + 2] == ("label",) else nodes.parents[row]
        if row < reached or line_at(box.lines, nodes.starts[row]) not in box.reach:
            continue
        around = list(islice(box.around(row), _NEAREST_ELEMENTS))
        names = (f"{nodes.classes[r]} {page.attribute(r, 'name') or ''}" for r in around)
        text = page.node(row).text
        is_prompt = nodes.tags[row] == "option" and not page.attribute(row, "value")
        if (
            0 < len(text) <= _LONGEST_VARIANT
            and not text.endswith((":", "："))
            and not (is_prompt or _meaning(text) or phrases("out-of-stock").search(text.lower()))
            and worded.isdisjoint(around)
            and any(map(_PICKER.search, names))
            and any(other not in rows for r in around[:2] for other in box.like_siblings(r))
            and not box.is_foreign(row)
        ):
            reached = nodes.stops[row]
            yield row


@lru_cache(maxsize=4096)  # The pages of a site repeat most of their captions.
def _meaning(caption: str) -> Meaning | None:
    text = _OPENING_AMOUNT.sub("", " ".join(normalize(caption).lower().split()))
    clauses = filter(None, (clause.strip(" *✓✔•") for clause in _CLAUSE_END.split(text)))
    clause = next((x for x in clauses if not phrases("opening").fullmatch(x)), "")
    if clause.count(" ") >= _LONGEST_CLAUSE or "?" in clause:
        return None
    if is_unspaced(clause) and len(clause) > _LONGEST_UNSPACED_CLAUSE:
        return None
    if phrases("cart").search(clause):
        return "cart"
    if phrases("buy").fullmatch(clause):
        return "buy"
    if phrases("notify").search(clause):
        return "notify"
    if phrases("on-order").search(clause):
        return "on-order"
    state = next((state for state in _STATES if phrases(state).search(clause)), None)
    return None if state and phrases("condition").search(clause) else state


def _is_cart_button(box: BuyBox, owner: int) -> bool:
    """Whether the markup names it so. Its caption could say anything, even that it is sold out."""
    page = box.page
    return any(
        _CART_NAME.search(f"{page.nodes.classes[row]} {page.attribute(row, 'id')}")
        for row in (owner, page.nodes.parents[owner])
        if page.nodes.tags[row] in _CONTROLS
    )


def _leads_away(box: BuyBox, row: int) -> bool:
    """A link to another page says nothing of whether the product can be had there."""
    return (box.page.attribute(row, "href") or "").startswith(("http", "/"))


def _is_about_service(box: BuyBox, line: int) -> bool:
    """Whether a label stands under a word such as "Pickup", and so is about that alone."""
    above = box.lines[line - 1].text.lower() if line else ""
    return phrases("service").fullmatch(above.rstrip(":：")) is not None


def _variant(box: BuyBox, rows: list[int], caption: str) -> int | None:
    """The choice that a label stands in: one of several like elements, with a name of its own."""
    page = box.page
    for row in rows:
        node = page.node(row)
        if len(page.lines_in(node.start, node.end)) > _NEAREST_ELEMENTS:
            break
        name = node.text.replace(" ".join(caption.split()), "").lower().strip(" :：")
        is_choice = node.tag in _CHOICES or _PICKER.search(page.nodes.classes[row])
        is_named = name and not phrases("opening").fullmatch(name) and not _meaning(name)
        if is_choice and is_named and any(box.like_siblings(row)):
            return row
    return None


def _is_disabled(box: BuyBox, row: int) -> bool:
    page = box.page
    return (
        page.attribute(row, "disabled") is not None
        or page.attribute(row, "aria-disabled") == "true"
        or _DISABLED.search(page.nodes.classes[row]) is not None
    )


def _is_hidden(box: BuyBox, row: int) -> bool:
    return any(box.page.appearance(outer).hidden for outer in box.around(row))
