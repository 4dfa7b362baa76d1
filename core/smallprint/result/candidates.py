"""Elements that a reviewer might choose as the scope."""

from __future__ import annotations

from collections import Counter
from itertools import accumulate

import attrs

from smallprint.page import Node, Page
from smallprint.result.pieces import link_mask, mask_of

_MAX_PER_SOURCE = 4
_PREVIEW_LENGTH = 200
_FURNITURE_ROLES = ("contentinfo", "complementary", "dialog", "alertdialog")


@attrs.frozen(kw_only=True)
class ScopeCandidate:
    xpath: str
    label: str
    """The element as CSS would name it, such as `div#story`."""
    characters: int
    preview: str
    row: int
    """Like `start` and `end`, it holds for this run only."""
    start: int
    end: int


def _furniture_mask(page: Page) -> bytes:
    """1 for each atom in a footer, an aside, a dialog or a hidden element, otherwise 0."""
    # An element around the headline is no furniture, even if its end tag is missing.
    headline = page.find("main")[:1] or page.find("h1")[:1]
    nodes = [*page.find("footer", "aside"), *page.hidden, *_with(page, "role", *_FURNITURE_ROLES)]
    nodes += (*_with(page, "id", "footer"), *_with(page, "class", "footer"))
    nodes.sort(key=lambda node: node.index)
    return mask_of(page, (node for node in nodes if not any(map(node.contains, headline))))


def _with(page: Page, name: str, *values: str) -> list[Node]:
    """The elements whose attribute of this name has one of these values."""
    return [page.node(row) for row in page.rows_with(name) if page.attribute(row, name) in values]


def scope_candidates(page: Page, current: Node | None) -> tuple[ScopeCandidate, ...]:
    """The page's landmarks and the elements that hold most prose, the likeliest first."""
    sizes = [len(text.strip()) for text in page.atoms.prose]
    masks = zip(sizes, link_mask(page), _furniture_mask(page), strict=True)
    unlinked = (0 if is_linked or is_furniture else size for size, is_linked, is_furniture in masks)
    totals, prose = [0, *accumulate(sizes)], [0, *accumulate(unlinked)]
    prose_by_parent: Counter[int] = Counter()
    for line in page.lines:
        is_whole_block = page.nodes.ends[line.block] - page.nodes.starts[line.block] == (
            line.end - line.start
        )
        parent = page.nodes.parents[line.block] if is_whole_block else line.block
        prose_by_parent[parent] += prose[line.end] - prose[line.start]
    landmarks = list({*page.find("article", "main"), *_with(page, "role", "main")})
    landmarks.sort(key=lambda node: (prose[node.start] - prose[node.end], node.index))
    most = max(prose_by_parent.values(), default=0)
    largest = [
        row for row, size in prose_by_parent.most_common(_MAX_PER_SOURCE) if 10 * size > most
    ]
    distinct: dict[tuple[int, int], Node] = {}
    for node in (
        *([current] if current else []),
        *landmarks[:_MAX_PER_SOURCE],
        *(page.node(row) for row in largest if row > 0),
        *_smallest_containers(page, prose),
        *page.find("body")[:1],
    ):
        if totals[node.start] < totals[node.end]:
            distinct.setdefault((totals[node.start], totals[node.end]), node)

    def likelihood(node: Node) -> float:
        """How much prose an element has, times the share of its text that is prose."""
        plain = prose[node.end] - prose[node.start]
        return plain * plain / (totals[node.end] - totals[node.start])

    texts = {node: node.text for node in sorted(distinct.values(), key=likelihood, reverse=True)}
    return tuple(
        ScopeCandidate(
            xpath=node.xpath,
            label=_label(node),
            characters=len(text),
            preview=text[:_PREVIEW_LENGTH],
            row=node.index,
            start=node.start,
            end=node.end,
        )
        for node, text in texts.items()
    )


def _smallest_containers(page: Page, prose: list[int]) -> list[Node]:
    """The smallest elements with over half and over four fifths of the prose, as a thread's is."""
    spans = zip(page.nodes.starts, page.nodes.ends, strict=True)
    amounts = [prose[end] - prose[start] for start, end in spans]
    rows = (
        max((row for row, amount in enumerate(amounts) if amount > share * prose[-1]), default=0)
        for share in (0.5, 0.8)
    )
    return [page.node(row) for row in rows if row]


def _label(node: Node) -> str:
    if name := node.get("id"):
        return f"{node.tag}#{name}"
    return ".".join((node.tag, *node.classes[:2]))
