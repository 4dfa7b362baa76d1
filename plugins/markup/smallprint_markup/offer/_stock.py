"""Reads the controls and labels that say whether a product can be bought."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from smallprint import lazy_pattern
from smallprint.markup import Answer, Availability, Dormant, Requires, Span
from smallprint.text import CURRENCY_SIGNS, find_amounts, is_unspaced, normalize
from smallprint_markup.offer._buy_box import BuyBox
from smallprint_markup.offer._phrases import find_phrase

# In the order in which they are tried, since "back in stock" and "not in stock" hold "in stock".
Worded = Literal["cart", "buy", "notify", "on-order", "out-of-stock", "preorder", "in-stock"]
Meaning = Worded | Literal["unworded-cart", "refusal"]

PICKER = lazy_pattern(r"size|swatch|variant|variation|colou?r|option|sku|choose")
NEAREST_ELEMENTS = 4  # around a caption, one of which may be its control
_ANY_MEANING = " ".join(("refusal", "closed", *get_args(Worded)))
_LONGEST_LINE = 160  # characters
_PAST_THE_CART = 20  # lines, with room for a form that asks to be told of new stock
_LONGEST_SPLIT = 40  # characters, in a label whose words lie in several elements
_LONGEST_CLAUSE = 7  # words
_LONGEST_UNSPACED_CLAUSE = 12  # characters
_STATES: tuple[Availability, ...] = ("out-of-stock", "preorder", "in-stock")
_CHOICES = frozenset({"button", "label", "li", "a", "tr"})
_CONTROLS = frozenset({"button", "input", "a"})
_BUTTON_TYPES = ("submit", "button", "image")
_OPENING_AMOUNT = lazy_pattern(rf"^[\d., ]*[{CURRENCY_SIGNS}][\d., ]*(?:- )?")
_CLAUSE_END = lazy_pattern(r"[.,!:;|(。、]| - ")
_DISABLED = lazy_pattern(r"(?i)(?:^|[\s_-])disabled?(?:\s|$)")
_CART_NAME = lazy_pattern(r"add[-_]?(?:to|2)?[-_]?(?:cart|basket|bag)|(?:button|btn)[-_]?cart")
_BUY_NAME = lazy_pattern(r"buy[-_]?(?:button|btn|now)|(?:button|btn)[-_]?buy")
# The labels that a page holds ready, and that are untrue while it is in each state.
_DORMANT: dict[Availability | None, tuple[Meaning, ...]] = {
    "in-stock": ("out-of-stock", "preorder", "notify"),
    "preorder": ("out-of-stock", "in-stock"),
    "out-of-stock": ("in-stock", "preorder"),
}


class Sign(NamedTuple):
    """A stock label or a buying control."""

    meaning: Meaning
    atom: int
    """Its words, or -1 if they are in an attribute or in several atoms."""
    line: int
    hidden: bool
    disabled: bool
    button: int | None
    """The row of the button that it is a caption of."""
    variant: int | None
    """The row of the size, colour or other choice that it is about, if not the whole product."""

    @property
    def is_shown_for_product(self) -> bool:
        return not self.hidden and self.variant is None

    @property
    def is_label(self) -> bool:
        return self.is_shown_for_product and self.atom >= 0


def read_signs(box: BuyBox, price: int, reach: int) -> list[Sign]:
    """Those within so many lines of the name or the price, the nearest to the name first.

    They stand around the cart button. What is above the name is mostly menus, so it is read last.
    """
    anchors, pictured = (*box.headlines, price), _captions_in_attributes(box)
    near = {at for x in anchors for at in range(x - reach, x + reach) if at in box.reach}
    top = min(box.headlines[0], price) - NEAREST_ELEMENTS
    prose, owners = box.page.atoms.prose, box.page.atoms.owners
    signs, cart = list[Sign](), None
    for index in sorted(near, key=lambda at: (at < top, at)):
        if cart is not None and not top <= index <= max(cart, price) + _PAST_THE_CART:
            break
        start, end, _, text = box.lines[index]
        atoms = range(start, end) if len(text) <= _LONGEST_LINE else ()
        captions = [(prose[at], owners[at], at) for at in atoms if len(prose[at].strip()) > 1]
        if len(captions) > 1 and len(text) <= _LONGEST_SPLIT:
            # As in "Only <b>3</b> left", no part of which says anything alone.
            is_split = not any(read_caption(caption)[0] for caption, _, _ in captions)
            captions += [(text, captions[0][1], -1)] if is_split else []
        for caption, row, atom in (*captions, *pictured.get(index, ())):
            if sign := _read_sign(box, caption, row, atom, index):
                signs.append(sign)
                if cart is None and sign.meaning == "cart" and not sign.hidden and index >= top:
                    cart = index
    signs.sort(key=lambda sign: box.distance(sign.line))
    # A cart button often holds a caption for each state, and shows "Sold out" only if disabled.
    carts = {x.button for x in signs if x.meaning == "cart" and not (x.hidden or x.disabled)}
    carts.discard(None)
    return [
        sign._replace(hidden=True) if sign.button in carts and sign.meaning in _STATES else sign
        for sign in signs
    ]


def _captions_in_attributes(box: BuyBox) -> dict[int, list[tuple[str, int, int]]]:
    """By line, the controls that have no words in the page: each one's caption, its row, and -1."""
    page, (tags, _, parents, _, starts, ends, _) = box.page, box.page.nodes
    rows = {row for row in page.rows("input") if page.attribute(row, "type") in _BUTTON_TYPES}
    rows.update(row for row in page.rows("img") if tags[parents[row]] in _CONTROLS)
    rows.update(row for row in page.rows_by_class("cart", "buy") if starts[row] == ends[row])
    captions: dict[int, list[tuple[str, int, int]]] = {}
    for row in sorted(rows):
        caption = (page.attribute(row, "value") or page.attribute(row, "alt") or "")[:_LONGEST_LINE]
        captions.setdefault(box.line_at(starts[row]), []).append((caption, row, -1))
    return captions


def _read_sign(box: BuyBox, caption: str, row: int, atom: int, line: int) -> Sign | None:
    page, tags = box.page, box.page.nodes.tags
    meaning, clause = read_caption(caption)
    if not meaning and clause and _stands_alone(box, caption, line):
        meaning = "out-of-stock" if find_phrase("closed", clause) else None
    if not (meaning := meaning or _named_control(box, row)) or box.is_foreign(row):
        return None
    rows, variant = box.around(row, NEAREST_ELEMENTS), None
    # A link to another page says nothing of whether the product can be had there.
    links = (page.attribute(outer, "href") or "" for outer in rows)
    leads_away = meaning != "cart" and any(x.startswith(("http", "/")) for x in links)
    if meaning in _STATES:
        # A label under a word such as "Pickup" is about that alone.
        is_service = line and find_phrase("service", box.lines[line - 1].text.lower())
        if tags[row] == "img" or is_service:
            return None
        variant = _variant(box, rows, caption)
        if variant is None and (leads_away or find_phrase("condition", clause)):
            return None
    elif leads_away or (meaning == "unworded-cart" and line < box.headlines[0]):
        return None  # Above the name, it is the site's own button, which opens the cart.
    disabled = any(is_disabled(box, outer) for outer in rows[:3])
    button = next((outer for outer in rows if tags[outer] in _CONTROLS), None)
    return Sign(meaning, atom, line, box.is_hidden(row), disabled, button, variant)


def _stands_alone(box: BuyBox, caption: str, line: int) -> bool:
    """Beside a count, "sold" says how many were."""
    is_count = any(x.text.strip("+kK").isdigit() for x in box.lines[max(line - 1, 0) : line + 2])
    return not is_count and box.lines[line].text == caption.strip()


@lru_cache(maxsize=4096)  # A page repeats many captions, and the pages of a site most.
def read_caption(caption: str) -> tuple[Meaning | None, str]:
    """What a caption means, and the clause that says so."""
    text = " ".join((caption if caption.isascii() else normalize(caption)).lower().split())
    clauses = [x.strip(" *✓✔•") for x in _CLAUSE_END.split(_OPENING_AMOUNT.sub("", text))]
    if not find_phrase(_ANY_MEANING, text := "\n".join(clauses)):
        return None, ""
    if find_phrase("refusal", text):
        return "refusal", text
    clause = next((x for x in clauses if x and not find_phrase("opening", x)), "")
    is_long = is_unspaced(clause) and len(clause) > _LONGEST_UNSPACED_CLAUSE
    if is_long or clause.count(" ") >= _LONGEST_CLAUSE or "?" in clause:
        return None, ""
    return next((kind for kind in get_args(Worded) if find_phrase(kind, clause)), None), clause


def _named_control(box: BuyBox, owner: int) -> Meaning | None:
    """What the markup calls it. Its caption could say anything, even that it is sold out."""
    nodes = box.page.nodes
    for row in (owner, nodes.parents[owner]):
        if nodes.tags[row] not in _CONTROLS:
            continue
        script = box.page.attribute(row, "onclick") or box.page.attribute(row, "href") or ""
        if _CART_NAME.search(names := f"{box.names(row)} {script[:_LONGEST_LINE].lower()}"):
            return "unworded-cart"
        if _BUY_NAME.search(names) and not box.page.node(row).text:
            return "buy"
    return None


def _variant(box: BuyBox, rows: list[int], caption: str) -> int | None:
    """The choice that a label stands in: one of several like elements, with a name of its own."""
    for node in map(box.page.node, rows):
        if len(box.page.lines_in(node.start, node.end)) > NEAREST_ELEMENTS:
            break
        name = node.text.replace(" ".join(caption.split()), "").lower().strip(" :：")
        is_choice = node.tag in _CHOICES or bool(PICKER.search(box.names(node.index)))
        is_choice = is_choice or _is_priced_row(box, node.index)
        is_named = (
            is_choice and name and not (find_phrase("opening", name) or read_caption(name)[0])
        )
        if is_named and (node.tag == "label" or box.like_siblings(node.index)):
            return node.index
    return None


def _is_priced_row(box: BuyBox, row: int) -> bool:
    """Whether it is one of several like elements that each give a name and a price."""
    rows = [row, *box.like_siblings(row)]
    prices = (next(find_amounts(box.page.node(x).text[:_LONGEST_LINE]), None) for x in rows)
    return len(rows) > 1 and all(price and price.start > 0 for price in prices)


def is_disabled(box: BuyBox, row: int) -> bool:
    return (
        box.page.attribute(row, "disabled") is not None
        or box.page.attribute(row, "aria-disabled") == "true"
        or _DISABLED.search(box.page.nodes.classes[row]) is not None
    )


def current_state(signs: list[Sign], declared: Availability | None) -> Availability | None:
    """What the page shows decides. Where it shows several states, its declaration does."""
    shown = [sign for sign in signs if sign.is_shown_for_product]
    labels = {state for state in _STATES if any(sign.meaning == state for sign in shown)}
    controls = {sign.meaning for sign in shown if not sign.disabled}
    if declared == "out-of-stock" or "notify" in controls:
        controls.discard("unworded-cart")
    can_buy = not controls.isdisjoint(("cart", "unworded-cart", "buy"))
    if "refusal" in controls:
        is_gone = declared == "out-of-stock" or ("out-of-stock" in labels and not can_buy)
        return "out-of-stock" if is_gone else None
    is_dormant = "in-stock" in labels or (can_buy and declared == "in-stock")
    if "preorder" in labels and not is_dormant:
        return "preorder" if len(labels) == 1 or declared != "out-of-stock" else declared
    if "on-order" in controls and not labels:
        return None if declared == "in-stock" else declared
    if can_buy and not labels and declared == "out-of-stock":
        return None  # The button may be dormant, or the declaration stale.
    if can_buy and (labels or not declared):
        labels.add("in-stock")
    return labels.pop() if len(labels) == 1 else declared


def show_stock(box: BuyBox, signs: list[Sign], state: Availability | None) -> Iterator[Answer]:
    """Keep the words that give the state, and leave out those that would contradict it."""
    current = (state,) if state else ("refusal", "on-order")
    for sign in [x for x in signs if x.meaning in current and x.is_label][:1]:
        yield Requires(box.page.root, box.lines[sign.line], "offer")
    for sign in signs:
        if sign.variant is None and sign.atom >= 0 and sign.meaning in _DORMANT.get(state, ()):
            yield Dormant(Span(sign.atom, sign.atom + 1))
