"""What several policies need to know of a page's lines and elements."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate

from smallprint import Line, Node, Page, Scope, lazy_pattern
from smallprint.text import utf8_length

_QUOTATION = lazy_pattern(r'"[^"]*"|[“„][^“”]*[“”]|«[^»]*»|「[^」]*」|(?<!\w)[‘\'].*?[’\'](?!\w)')
_QUOTING_TAGS = frozenset({"blockquote", "q", "code", "samp", "kbd"})
# Where a manual names a control or a message.
_NAMING_BLOCKS = frozenset({"pre", "td", "th", "dt", "h1", "h2", "h3", "h4", "h5", "h6"})
# How many elements above a line's text are searched for a link or a quotation.
_NEAR_ANCESTORS = 4


def fits(lines: Sequence[Line], most: int) -> bool:
    """Whether the lines come to at most so many bytes."""
    return all(size <= most for size in accumulate(utf8_length(line.text) for line in lines))


def in_scope(page: Page, scope: Scope, attribute: str, values: Container[str | None]) -> list[Node]:
    """The scope's elements that have text or a picture, and one of these values of an attribute."""
    nodes, root = page.nodes, scope.root.index
    found = [
        page.node(row)
        for row in page.rows_with(attribute)
        if root < row < nodes.stops[root] and nodes.tags[row] != "svg"
        if nodes.starts[row] < nodes.ends[row] and page.attribute(row, attribute) in values
    ]
    return list(filter(scope.overlaps, found))


def outermost(nodes: Iterable[Node]) -> Iterator[Node]:
    reached = 0
    for node in sorted(nodes, key=lambda node: node.index):
        if node.end > max(reached, node.start):
            reached = node.end
            yield node


def names(node: Node) -> str:
    return f"{node.get('id') or ''} {node.page.nodes.classes[node.index]}".lower()


def main_atom(page: Page, start: int, end: int) -> int:
    """The longest piece of text among these atoms."""
    prose = page.atoms.prose
    return (
        max(range(start, end), key=lambda atom: len(prose[atom].strip()))
        if end - start > 1
        else start
    )


def is_hidden(page: Page, line: Line) -> bool:
    return page.hidden_atoms[main_atom(page, line.start, line.end)] == 1


def rows_around(page: Page, line: Line) -> list[int]:
    """The nearest elements that hold the line's longest piece of text."""
    rows = [page.atoms.owners[main_atom(page, line.start, line.end)]]
    while len(rows) < _NEAR_ANCESTORS and rows[-1] > 0:
        rows.append(page.nodes.parents[rows[-1]])
    return rows


def is_quoted(page: Page, line: Line) -> bool:
    """Whether an author may have meant a widget's words: in code, a heading, a cell or a quote."""
    return page.nodes.tags[line.block] in _NAMING_BLOCKS or not own_words(page, line).strip()


def own_words(page: Page, line: Line) -> str:
    """The line less what it quotes, since an article about paywalls or errors quotes them."""
    is_quotation = any(page.nodes.tags[row] in _QUOTING_TAGS for row in rows_around(page, line))
    return "" if is_quotation else _QUOTATION.sub(" ", line.text)
