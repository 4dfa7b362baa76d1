"""What both policies need to know of a page's lines and of what it declares."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Line, Page, Scope, lazy_pattern
from smallprint.text import utf8_length

_QUOTATION = lazy_pattern(r'"[^"]*"|[“„][^“”]*[“”]|«[^»]*»|「[^」]*」|(?<!\w)[‘\'].*?[’\'](?!\w)')
_QUOTING_TAGS = frozenset({"blockquote", "q", "code", "samp", "kbd"})
# How many elements above a line's text are searched for a link or a quotation.
_NEAR_ANCESTORS = 4


def content_lines(page: Page, scope: Scope, *, backwards: bool = False) -> Iterator[Line]:
    """The lines of the scope that have words."""
    step = -1 if backwards else 1
    for start, end in scope.ranges[::step]:
        yield from (line for line in page.lines_in(start, end)[::step] if line.text)


def few_lines(page: Page, scope: Scope, most: int) -> list[Line] | None:
    """The lines of the content, or `None` if they come to more than `most` bytes."""
    lines = []
    for line in content_lines(page, scope):
        lines.append(line)
        if (most := most - utf8_length(line.text)) < 0:
            return None
    return lines


def is_hidden(page: Page, line: Line) -> bool:
    return page.hidden_atoms[_main_atom(page, line)] == 1


def tags_around(page: Page, line: Line) -> set[str]:
    """The tags of the nearest elements that hold the line's longest piece of text."""
    row, found = page.atoms.owners[_main_atom(page, line)], set()
    for _ in range(_NEAR_ANCESTORS):
        found.add(page.nodes.tags[row])
        row = max(page.nodes.parents[row], 0)
    return found


def own_words(page: Page, line: Line) -> str:
    """The line less what it quotes, since an article about paywalls or errors quotes them."""
    return "" if tags_around(page, line) & _QUOTING_TAGS else _QUOTATION.sub(" ", line.text)


def json_ld(page: Page) -> str:
    """The source of all the page's JSON-LD."""
    rows = (row for row in page.rows("script") if "ld+json" in (page.attribute(row, "type") or ""))
    return "\n".join(page.node(row).raw_text for row in rows)


def meta(page: Page, name: str) -> str:
    """The lower-case content of the first `meta` element with this name or property."""
    for row in page.rows("meta"):
        if name == (page.attribute(row, "name") or page.attribute(row, "property") or "").lower():
            return (page.attribute(row, "content") or "").lower()
    return ""


def _main_atom(page: Page, line: Line) -> int:
    prose = page.atoms.prose
    return max(range(line.start, line.end), key=lambda atom: len(prose[atom].strip()))
