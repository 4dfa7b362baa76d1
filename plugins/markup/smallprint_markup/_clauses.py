"""Clauses whose markers, such as `(b)` or `第三条`, the page writes as text."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Line, Span, Structure, lazy_pattern
from smallprint.markup import Answer, ItemRole, Join, ReadAs, Replace, Requires, Seam

_CHINESE = "[一二三四五六七八九十百零]{1,5}"
_COUNT = rf"(?:\d{{1,3}}[A-Za-z]{{0,2}}|[a-z]{{1,2}}|[A-Z]|[ivxl]{{1,6}}|[IVXL]{{1,6}}|{_CHINESE})"
_MARKER = (
    rf"[‘“]?(?:[(（]{_COUNT}[)）])+|{_COUNT}[.)）、．]|(?:§ ?)?\d{{1,3}}(?:\.\d{{1,3}}){{1,4}}\.?"
    rf"|第{_CHINESE}[条條款项項]"
)
_ONLY_MARKER = lazy_pattern(_MARKER)
_OPENING_MARKER = lazy_pattern(rf"(?:{_MARKER})(?:\s|(?=[\u2e80-\u9fff]))")
_BULLET = lazy_pattern(r"[·•●▪■◦○—–\uf0a7\uf0b7]")
_NUMBER = lazy_pattern(r"([0-9]{1,3})\.")
_ROOM = lazy_pattern(r"(?:width|(?:padding|margin)-(?:left|right)): ?[0.]*[1-9]")
_LONGEST_MARKER = 12  # characters
_CLAUSE_ENDINGS = (*".;:,—。；：", " or", " and")
_MARKER_ENDINGS = tuple(")）、.")
_REASON = "clause-marker"


def read_clause_table(tree: Structure, table: int) -> Iterator[Answer]:
    """A table in which each row is a marker and its text is a list. Empty cells indent an item."""
    node, items = tree.page.node, list[tuple[int, list[int], int]]()
    for row in tree.table_rows(table):
        filled = [cell for cell in row.cells if _opening(tree, cell)]
        if not filled:
            continue
        *markers, body = filled
        is_marked = markers and all(_is_marker(tree, cell) for cell in markers)
        if not is_marked or tree.names_columns(row) or not _is_worded(tree, body, markers[0]):
            return
        before = row.cells[: row.cells.index(markers[0])]
        items.append(
            (tree.parents[body], filled, sum(tree.number(x, "colspan") or 1 for x in before))
        )
    if items:
        yield ReadAs(node(table), "div")
    for item, (marker, *rest), level in items:
        yield Requires(node(item), node(marker), _REASON)
        text = _opening(tree, marker)
        number = _NUMBER.fullmatch(text)
        if number or _BULLET.fullmatch(text):
            role = ItemRole(int(number[1]) if number else None, level)
            yield ReadAs(
                node(item), role, replacing=Replace(node(marker), "list-marker", says=text)
            )
        yield ReadAs(node(item), ItemRole(level=level))
        first = _first_line(tree, marker)
        yield Join(Span(first.start, first.end), [" "] * len(rest))


def read_marker_line(tree: Structure, line: Line) -> Iterator[Answer]:
    """A marker in a box of its own stands beside the text in the next box."""
    page, index = tree.page, tree.page.line_index(line.start)
    following = page.lines[min(index + 1, len(page.lines) - 1)]
    # A number in brackets is more often a count, unless a sentence follows it.
    term = next((x for x in (line.block, tree.parents[line.block]) if tree.tags[x] == "dt"), 0)
    is_count = any(map(str.isdigit, line.text)) and not following.text.endswith(_CLAUSE_ENDINGS)
    if following == line or (is_count and not term) or not any(map(str.isalpha, following.text)):
        return
    clause = page.enclosing(line.start, following.end)
    is_own_box = page.line_index(tree.starts[clause]) == index
    if term and tree.stops[term] < tree.stops[clause] and tree.tags[tree.stops[term]] == "dd":
        yield from (ReadAs(page.node(row), "div") for row in (term, tree.stops[term]))
    if (is_own_box or term) and tree.tags[clause] not in ("tr", "tbody", "table"):
        yield Requires(following, line, _REASON)
        yield Join(line, [" "])


def read_marker_seam(tree: Structure, before: int, after: int) -> Seam | None:
    """A marker that opens a line in a box of its own stands apart from its text."""
    text, box = tree.prose[before].lstrip(), tree.owners[before]
    if len(text) > _LONGEST_MARKER or tree.ends[box] > after or not _ONLY_MARKER.fullmatch(text):
        return None
    if not tree.page.lines[tree.page.line_index(before)].text.startswith(text):
        return None
    # An editor can also cut a number in two, but leaves no room between the halves.
    styles = (tree.page.attribute(row, "style") or "" for row in (box, tree.owners[after]))
    return Seam("apart") if text[-1] == ")" or any(map(_ROOM.search, styles)) else None


def drawn_marker(tree: Structure, item: int) -> str | None:
    """The marker that a style sheet takes from an attribute, as in pages converted from PDF."""
    text = tree.page.attribute(item, "data-list-text") or ""
    return text if _ONLY_MARKER.fullmatch(text) and not _NUMBER.fullmatch(text) else None


def marker_lines(tree: Structure) -> list[Line]:
    ended = [line for line in tree.page.lines if line.text.endswith(_MARKER_ENDINGS)]
    return [x for x in ended if len(x.text) <= _LONGEST_MARKER and _ONLY_MARKER.fullmatch(x.text)]


def read_numbered_list(tree: Structure, holder: int) -> Iterator[ReadAs]:
    """If every item opens with a marker of its own, the page has turned the numbers off."""
    has_items = False
    for item in tree.outermost(holder, {"li"}, {"ul", "ol"}):
        text = f"{_opening(tree, item)} "
        # An initial or an amount, as in `J. Smith` and `1.5 cups`, opens some lists too.
        is_doubtful = text[0].isupper() or (text[0].isdigit() and "." in text[:3])
        if not _OPENING_MARKER.match(text) or (is_doubtful and not _is_decimal_clause(text)):
            return
        has_items = True
    if has_items:
        yield ReadAs(tree.page.node(holder), "ul")


def _is_decimal_clause(text: str) -> bool:
    number, _, rest = text.partition(" ")
    return number[0].isdigit() and "." in number.rstrip(".") and not rest[:1].islower()


def _first_line(tree: Structure, row: int) -> Line:
    return tree.page.lines[tree.page.line_index(tree.starts[row])]


def _opening(tree: Structure, row: int) -> str:
    """The text of an element's first line."""
    lines, index = tree.page.lines, tree.page.line_index(tree.starts[row])
    if not tree.atom_count(row) or index == len(lines) or lines[index].start >= tree.ends[row]:
        return ""
    return lines[index].text or "[picture]"


def _is_marker(tree: Structure, cell: int) -> bool:
    text = _opening(tree, cell)
    is_marker = len(text) <= _LONGEST_MARKER and (
        _ONLY_MARKER.fullmatch(text) or _BULLET.fullmatch(text)
    )
    return bool(is_marker) and tree.raw_prose(cell).split() == text.split()


def _is_worded(tree: Structure, body: int, marker: int) -> bool:
    """Beside `1.5`, only a capital shows that the number is no amount."""
    text = _opening(tree, body)
    is_amount = _opening(tree, marker)[-1].isdigit() and (text[0].islower() or text[0].isdigit())
    has_formula = any(tree.outermost(body, {"math"})) and " " not in text
    return any(map(str.isalpha, text)) and not is_amount and not has_formula
