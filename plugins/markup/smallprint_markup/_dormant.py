"""States that a template holds ready, and that only a missing script or style sheet lets us see."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Line, Page, Structure, lazy_pattern
from smallprint.markup import Deferred, Dormant
from smallprint.text import find_amounts
from smallprint_markup._billing import read_billing

# Vue removes its directives when it runs. Alpine and AngularJS leave theirs, with other traces.
_VUE = ("v-if", "v-else-if", "v-show")
_ALPINE = ("x-show",)
_ANGULAR = ("ng-if", "ng-show", "data-ng-if", "data-ng-show")
_NEVER = lazy_pattern(r"\s*(?:false|0|(?:false\s*===?\s*true|true\s*===?\s*false))\s*")
_STATE = lazy_pattern(
    r"(?i)success|error|fail|invalid|submitted|subscribed|(?<![a-z])(?:is)?(?:sent|added)|loading"
    r"|sold_?-?out|out_?-?of_?-?stock|unavailable|empty|no_?results|!\s*[\w.$]*(?:available|in_?stock)"
)
# The condition holds while the state does not.
_OTHERWISE = lazy_pattern(r"!=|==\s*(?:false|null|0)|!(?!\s*[\w.$]*(?i:available|in_?stock))")
# The classes of labels that themes write for every price, post or field. The group names a state.
_LABEL = lazy_pattern(
    r"price__badge-+(sale|sold-out)(?!\S)|\b(spam|private|deleted)-flag(?!\S)"
    r"|(?<!\S)(?:(invalid)-feedback|(?:form|field|input)-(error)-(?:message|msg|text))(?!\S)"
)
_LABEL_HINTS = ("price__badge", "-flag", "invalid-feedback", "-error-")
_STICKERS = ("outofstock", "out-of-stock", "soldout", "sold-out", "ribbon")
_EXPRESSION = lazy_pattern(r"\{\{[^{}]+\}\}")
_FIGURE_SLOT = lazy_pattern(
    r"(?i)[\[{] ?\w*(?:num|number|count|qty|quantity|amount|price|stock) ?[\]}]"
)
_FIGURE_NAME = lazy_pattern(r"(?i)stock|inventory|price|shipping|cart|saving|discount")
_REVIEW_COUNT = lazy_pattern(r'"reviewCount"\s*:\s*"?(\d+)')
_NO_REVIEWS = lazy_pattern(
    r"(?i)(?:there are )?no reviews(?: yet| for this \w+)?\W*$|be the first to (?:write a )?review"
    r"|(?:es gibt )?noch keine bewertungen|暂无(?:商品)?评价"
)
_CODE = frozenset({"pre", "code", "kbd", "samp", "tt", "var"})
_LONGEST_STATE = 1_000  # characters; more than that is the page's content
_LONGEST_LABEL = 120  # characters
_SMALLEST_CARD = 10  # elements
_WRAPPERS = 4  # ancestors of a label, one of which names the current state


@attrs.frozen
class DormantStates:
    """Finds the messages, badges and unfilled placeholders that a visitor would not see.

    Of a monthly and a yearly price either can be the current one, so both stay, with labels.
    """

    def read(self, page: Page) -> Iterator[Dormant | Deferred]:
        tree = Structure(page)
        yield from (Dormant(page.node(row)) for row in dormant_rows(tree))
        yield from map(Dormant, _unfilled_lines(tree))
        yield from map(Dormant, _denials_of_reviews(page))
        yield read_billing(tree)


def dormant_rows(tree: Structure) -> list[int]:
    """The elements that are shown only in a state that the page is not in."""
    guessed = (*_labels_of_other_states(tree), *_price_twins(tree))
    # With all of its CSS, a page shows what it seems to show.
    page = tree.page
    unseen = [row for row in guessed if not page.has_all_styles or page.appearance(row).hidden]
    return [*_waiting_for_a_script(tree), *unseen, *_stencils(tree), *_hidden_stickers(tree)]


def _waiting_for_a_script(tree: Structure) -> Iterator[int]:
    """The outermost elements that are shown only after a success or an error, or never."""
    reached = 0
    for row, condition in sorted(_conditions(tree.page)):
        parts = (part for part in condition.split("&&") if "||" not in condition)
        waits = any(
            _NEVER.fullmatch(p) or (_STATE.search(p) and not _OTHERWISE.search(p)) for p in parts
        )
        if waits and row >= reached:
            reached = tree.stops[row]
            if 0 < len(tree.page.node(row).text) <= _LONGEST_STATE:
                yield row


def _conditions(page: Page) -> Iterator[tuple[int, str]]:
    """Each element that has a condition which no script has evaluated."""
    names = list(_VUE)
    # Alpine hides what is false in just this spelling, and takes away `x-cloak`.
    hidden = (
        "display: none;" in (page.attribute(row, "style") or "") for row in page.rows_with("x-show")
    )
    if page.rows_with("x-cloak") or not any(hidden):
        names += _ALPINE
    if any(map(page.rows_with, _ANGULAR)) and not page.rows_by_class("ng-scope"):
        names += _ANGULAR
    return (
        (row, page.attribute(row, name) or "") for name in names for row in page.rows_with(name)
    )


def _labels_of_other_states(tree: Structure) -> Iterator[int]:
    """A style sheet shows such a label only inside an element whose class names its state."""
    for row in tree.page.rows_by_class(*_LABEL_HINTS):
        match = _LABEL.search(tree.classes[row])
        if match and 0 < len(tree.page.node(row).text) <= _LONGEST_LABEL:
            state = "".join(filter(None, match.groups()))
            around = " ".join([tree.classes[up] for up in tree.ancestors(row, _WRAPPERS)])
            if not any(name.endswith(state) for name in around.split()):
                yield row


def _price_twins(tree: Structure) -> Iterator[int]:
    """Shopify's themes write the current price twice, as a regular one and as a sale's."""
    node = tree.page.node
    regulars = {tree.parents[row]: row for row in tree.page.rows_with_class({"price__regular"})}
    for sale in tree.page.rows_with_class({"price__sale"}) if regulars else ():
        if not (regular := regulars.get(tree.parents[sale])):
            continue
        plain, reduced = (
            {x.value for x in find_amounts(node(row).text)} for row in (regular, sale)
        )
        if plain and plain <= reduced:
            if any("on-sale" in tree.classes[up] for up in tree.ancestors(sale, _WRAPPERS)):
                yield regular
            elif max(reduced) == max(plain):
                yield sale


def _stencils(tree: Structure) -> Iterator[int]:
    """A sample card that a script copies is kept both out of sight and from screen readers."""
    page = tree.page
    for row in page.rows_with("aria-hidden"):
        if tree.stops[row] - row >= _SMALLEST_CARD and page.appearance(row).offscreen:
            is_unread = page.attribute(row, "aria-hidden") == "true"
            if is_unread and len(page.node(row).text) <= _LONGEST_LABEL:
                yield row


def _hidden_stickers(tree: Structure) -> Iterator[int]:
    """A hidden picture gets no mark, so one that says "Sold out" would seem to be shown."""
    for row in tree.page.rows_by_class(*_STICKERS):
        if tree.page.appearance(row).hidden and not tree.raw_prose(row).strip():
            yield row


def _unfilled_lines(tree: Structure) -> Iterator[Line]:
    """Short lines with a placeholder, as in "Only [num] left". A manual quotes these as code."""
    page = tree.page
    lines = [x for x in page.lines if "{" in x.text or "[" in x.text]
    is_unrendered = bool(lines) and any(_conditions(page))
    for line in (line for line in lines if len(line.text) <= _LONGEST_LABEL):
        expression = _EXPRESSION.search(line.text) if is_unrendered else None
        if not (slot := expression or _FIGURE_SLOT.search(line.text)):
            continue
        atom = next((x for x in range(line.start, line.end) if slot[0] in tree.prose[x]), None)
        if atom is None or page.hidden_atoms[atom] > page.hidden_atoms[line.start]:
            continue  # The rest of the line is shown.
        rows = [tree.owners[atom], *tree.ancestors(tree.owners[atom], _WRAPPERS - 1)]
        is_figure = any(_FIGURE_NAME.search(tree.classes[row]) for row in rows)
        if (expression or is_figure) and _CODE.isdisjoint([tree.tags[row] for row in rows]):
            yield line


def _denials_of_reviews(page: Page) -> list[Line]:
    """A list of reviews says "No reviews yet" until a script has loaded them."""
    counts = _REVIEW_COUNT.findall("".join(page.json_ld_sources.values()))
    # With several counts the page has several products, and one of them may have no reviews.
    if len(set(counts)) != 1 or not counts[0].strip("0"):
        return []
    lines = [x for x in page.lines if len(x.text) <= _LONGEST_LABEL and _NO_REVIEWS.match(x.text)]
    return lines if len({line.text for line in lines}) == len(lines) else []
