"""The flat view of a scope that the `audit` exit prints: raw text, whitespace untouched."""

import attrs

from smallprint.page import COMMENT, SOURCE_CODE, Node


@attrs.frozen
class Removed:
    xpath: str
    text: str
    confirmed: bool
    """Named by the reviewer. Otherwise it is a script or a style."""


@attrs.frozen
class Doubt:
    xpath: str
    comment: str | None = None
    """A comment's text. Without one, the node is an element with a `hidden` attribute."""


@attrs.frozen
class FlatBlock:
    xpath: str
    tag: str
    text: str
    source_field: str | None = None
    tail_text: str | None = None
    rows: tuple[tuple[str, ...], ...] | None = None
    image_alt: tuple[str, ...] | None = None


@attrs.frozen
class Audit:
    removed: tuple[Removed, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    blocks: tuple[FlatBlock, ...] = ()


def audit_scope(root: Node, excluded: list[Node]) -> Audit:
    confirmed = set(excluded)
    inside = list(root.descendants())
    removed = [node for node in inside if node in confirmed or node.tag in SOURCE_CODE]
    pruned = _PrunedScope(root, removed)
    doubts = [
        Doubt(node.xpath, node.raw_text if node.tag == COMMENT else None)
        for node in (root, *inside)
        if node.tag == COMMENT or (node.get("hidden") is not None and node not in pruned.removed)
    ]
    return Audit(
        tuple(Removed(node.xpath, node.raw_text, node in confirmed) for node in removed),
        tuple(doubts),
        tuple(pruned.blocks()),
    )


class _PrunedScope:
    """The scope as it would stand after the removals, worked out without making them."""

    def __init__(self, root: Node, removed: list[Node]) -> None:
        self.root, self.removed = root, set(removed)
        self._texts = list(root.page.atoms.texts)
        self._is_removed = bytearray(len(root.page.nodes.tags))
        for node in removed:
            stop = root.page.nodes.stops[node.index]
            self._texts[node.start : node.end] = [""] * (node.end - node.start)
            self._is_removed[node.index : stop] = b"\1" * (stop - node.index)

    def blocks(self) -> list[FlatBlock]:
        children = [child for child in self.root.children if child not in self.removed]
        gap_ends = [*(child.start for child in children), self.root.end]
        blocks = []
        if (leading := self._text(self.root.start, gap_ends[0])).strip():
            blocks.append(FlatBlock(self.root.xpath, "#text", leading, "text"))
        for child, gap_end in zip(children, gap_ends[1:], strict=True):
            tail = self._text(child.end, gap_end)
            if child.tag != COMMENT:
                blocks.append(self._element(child, tail if tail.strip() else None))
            elif tail.strip():
                blocks.append(FlatBlock(child.xpath, "#text", tail, "tail"))
        return blocks

    def _element(self, node: Node, tail: str | None) -> FlatBlock:
        block = FlatBlock(node.xpath, node.tag, self._text(node.start, node.end), tail_text=tail)
        if node.tag == "table":
            return attrs.evolve(block, rows=tuple(map(self._cells, self._find(node, "tr"))))
        if node.tag == "figure":
            alts = tuple(image.get("alt") or "" for image in self._find(node, "img"))
            return attrs.evolve(block, image_alt=alts)
        return block

    def _cells(self, row: Node) -> tuple[str, ...]:
        cells = (c for c in row.children if c.tag in ("td", "th") and not self._is_removed[c.index])
        return tuple(self._text(cell.start, cell.end) for cell in cells)

    def _find(self, node: Node, tag: str) -> list[Node]:
        return [found for found in node.descendants(tag) if not self._is_removed[found.index]]

    def _text(self, start: int, end: int) -> str:
        return "".join(self._texts[start:end])
