"""Keeps what a reader wants first, and the model's references often lack: headline and price."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from math import log1p

import numpy as np

from smallprint import Page, lazy_pattern
from smallprint.text import find_amounts
from smallprint_scope.learned._arrays import Array, indices
from smallprint_scope.learned._context import find_headline
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._outline import Outline

_NOT_SUBTITLE = (
    "navigation trail comment related sharing offer advert overlay caption unseen".split()
)
_SUBTITLE = lazy_pattern(
    r"sub[-_]?(?:title|head|line)|standfirst|excerpt|summary|teaser|intro|abstract|chap(?:o|eau)"
    r"|vorspann|bajada|(?<![a-z])(?:dec?k|lead|lede)(?![a-z])"
)
_PRICE_LABEL = lazy_pattern(
    r"(?i)price|preis|prix|precio|prezzo|[价價]|\b(?:was|now|from|rrp|msrp)\b"
)
_DECLARED_PRICE = lazy_pattern(r'"(?:price|lowPrice)"\s*:\s*"?([0-9]{1,9})')
_WHOLE_UNITS = lazy_pattern(r"[.,][0-9]{1,2}[.,]?$|[.,]")

_LIKELY_PRODUCT, _LIKELY_SUBTITLE, _MOST_OFFERS = 0.35, 0.2, 50
_SUBTITLE_REACH, _HEADLINE_REACH, _PRICE_REACH, _PRICE_BOX = 5, 25, 200, 12  # lines
_SHORTEST_SUBTITLE, _LONGEST_SUBTITLE, _LONGEST_PRICE, _LONGEST_LABEL = 4, 90, 16, 4  # words
_PARAGRAPH = 15  # words
_LONGEST_SCHEMA = 100_000  # characters


def choose_headline(inputs: Inputs, chances: Array, kept: Array) -> int | None:
    """The line that is the page's headline, if it shows one."""
    line = find_headline(inputs, chances)
    ranks, facts, likeness = inputs.ranks, inputs.facts, inputs.facts["is_title"]
    outdone = (kept & (likeness >= max(likeness[line], 0.4))).any() and not kept[line]
    if (ranks[line] and likeness[line] > 0.4) or (ranks[line] == 1 and not outdone):
        copies = (inputs.originals == inputs.originals[line]) & (ranks == ranks[line])
        shown = indices(copies & ~facts["hidden"])
        return int(shown[kept[shown].argmax()]) if len(shown) else line
    # Older templates set the headline in a plain block, a little above the content.
    start = int(kept.argmax())
    near = np.arange(len(kept))[max(start - _HEADLINE_REACH, 0) : start + _SUBTITLE_REACH]
    near = near[(likeness[near] > 0.5) & (facts["from_title"][near] > 0.9)]
    near = near[(facts["linked"][near] < 0.5) & ~facts["hidden"][near]]
    return int(near[-1]) if len(near) else None


def subtitle_lines(
    outline: Outline, inputs: Inputs, chances: Array, headline: int
) -> Iterator[int]:
    """The subtitle and the standfirst, known by their markup or by the page's description."""
    facts, nodes = inputs.facts, outline.page.nodes

    def gained(cue: str, line: int) -> float:
        strengths = facts[f"markup_cue.{cue}"]
        return float(strengths[line] - strengths[headline])

    for line in range(headline + 1, min(headline + 1 + _SUBTITLE_REACH, outline.size)):
        if (
            not _SHORTEST_SUBTITLE <= inputs.words[line] <= _LONGEST_SUBTITLE
            or facts["linked"][line] > 0.5
            or facts["hidden"][line]
        ):
            continue
        block = outline.blocks[line]
        rows = [block, nodes.parents[block]]
        names = " ".join(nodes.classes[row] for row in rows if outline.firsts[row] > headline)
        described = facts["is_summary"][line] * facts["from_summary"][line] > 0.4
        in_header = (
            nodes.tags[rows[1]] in ("header", "hgroup") and outline.firsts[rows[1]] <= headline
        )
        worded = facts["digits"][line] < 0.05 and (facts["sentence"][line] or inputs.ranks[line])
        likely = chances[line] > _LIKELY_SUBTITLE and inputs.words[line] > _PARAGRAPH
        marked = _SUBTITLE.search(names.lower()) or (worded and (in_header or likely))
        chosen = described or (marked and gained("byline", line) < 0.3)
        if chosen and not any(gained(cue, line) > 0.3 for cue in _NOT_SUBTITLE):
            yield line


def price_lines(
    outline: Outline, inputs: Inputs, headline: int, product_chance: float
) -> list[int]:
    """A product's price, with the old price and the labels that stand in the same box."""
    is_product = product_chance >= _LIKELY_PRODUCT
    before, after = (_PRICE_REACH, _PRICE_REACH) if is_product else (0, _PRICE_BOX)
    facts = inputs.facts
    lines = np.arange(outline.size)[max(headline - before, 0) : headline + after]
    lines = lines[(facts["digits"][lines] > 0) & (inputs.words[lines] <= _LONGEST_PRICE)]
    amounts = {x: found for x in lines.tolist() if (found := _amounts(outline.texts[x]))}
    if not amounts:
        return []
    declared = _declared_prices(outline.page)

    def score(line: int) -> float:
        distance = line - headline if line > headline else 4 * (headline - line)
        return float(
            3 * bool(amounts[line] & set(declared))
            + bool(amounts[line] & set(declared[:1]))
            + ("price" in _classes_around(outline, line))
            + (inputs.words[line] <= _LONGEST_LABEL)
            - 2 * facts["linked"][line]
            - 2 * facts["hidden"][line]
            - log1p(distance / 8)
        )

    best = max(amounts, key=score)
    if score(best) < (0 if is_product else 1.5):
        return []
    return _price_box(outline, inputs, headline, best, amounts)


def _amounts(text: str) -> set[str]:
    """The whole units of each sum of money, but for zero, which is an empty basket."""
    found = (str(int(amount.value)) for amount in find_amounts(text))
    return {units for units in found if units != "0" or re.search("[1-9]", text)}


def _declared_prices(page: Page) -> list[str]:
    """The whole units of the prices in the JSON-LD and the meta tags, the main offer's first."""
    written = []
    for row in islice(page.rows("script"), 300):
        if page.attribute(row, "type") == "application/ld+json":
            written += _DECLARED_PRICE.findall(page.node(row).raw_text[:_LONGEST_SCHEMA])
    for row in islice(page.rows("meta"), 300):
        name = page.attribute(row, "property") or page.attribute(row, "itemprop") or ""
        if name.endswith(("price", "price:amount")):
            written.append(
                _WHOLE_UNITS.sub("", page.attribute(row, "content") or "0").strip("$€£ ")
            )
    return [units for units in written[:_MOST_OFFERS] if units != "0"]


def _classes_around(outline: Outline, line: int) -> str:
    nodes, block = outline.page.nodes, outline.blocks[line]
    rows = range(block, min(nodes.stops[block], block + 4))
    return " ".join(nodes.classes[row] for row in (nodes.parents[block], *rows)).lower()


def _price_box(
    outline: Outline, inputs: Inputs, headline: int, price: int, amounts: dict[int, set[str]]
) -> list[int]:
    """The run of prices around one, each once and each with a short label that precedes it."""
    box = inputs.containers[price]
    for _ in range(2):
        if inputs.stops[parent := inputs.parents[box]] - inputs.firsts[parent] <= _PRICE_BOX:
            box = parent
    first, stop = price, price + 1
    while near := [x for x in (first - 2, first - 1) if x in amounts and x >= inputs.firsts[box]]:
        first = near[0]
    while near := [x for x in (stop + 1, stop) if x in amounts and x < inputs.stops[box]]:
        stop = near[0] + 1
    chosen, seen = [], set[str]()
    for line in range(max(first, price - _PRICE_BOX // 2), min(stop, price + _PRICE_BOX // 2)):
        if line not in amounts or outline.texts[line] in seen:
            continue
        if line != price and (inputs.facts["hidden"][line] or inputs.facts["linked"][line] > 0.5):
            continue
        seen.add(outline.texts[line])
        label = line - 1
        is_label = label >= 0 and label not in amounts and inputs.words[label] <= _LONGEST_LABEL
        if is_label and label != headline and _PRICE_LABEL.search(outline.texts[label]):
            chosen.append(label)
        chosen.append(line)
    return chosen
