"""What a highlighter adds to code: tooltips, the lines of a diff, and the types of parameters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from smallprint import BLOCKS, Span, Structure, lazy_pattern
from smallprint.markup import ChangeRole, ReadAs, Replace

_TOOLTIP = lazy_pattern(
    r"(?i)pop-?(?:up|over)|tool-?tip|hover-?(?:info|card|content)|__popper|annottext|error-behind"
)
# Any other name may also be that of the word which the tooltip explains.
_TOOLTIP_BODY = lazy_pattern(
    r"(?i)(?:tip|up|over)[-_]*(?:text|cont|body|box|code)|hover-?info|annott"
)
_CHANGE = lazy_pattern(
    r"(?<!\S)(?!has-|keyword)(?:\S*[-_]|diff|line)?"
    r"(?:(?P<removed>del|deleted|deletion|remove|removed|minus|content-\[.-.\])"
    r"|ins|inserted|insertion|add|added|addition|plus|content-\[.\+.\])"
    r"(?:[-_]?line)?(?:__\S*)?(?!\S)"
)
_CHANGE_ATTRIBUTES = (
    *("data-diff", "data-diff-type", "data-diff-symbol"),
    *("data-line-type", "data-code-marker"),
)
# Signs, and GitLab's classes.
_CHANGE_NAMES = {
    **dict.fromkeys(("-", "line_holder old"), "removed"),
    **dict.fromkeys(("+", "line_holder new"), "added"),
}
_TYPE = lazy_pattern(
    r"(?:(?:^|[\s_-])(?:classifier|type|annotation)|[a-z]Type)(?:[-_](?:badge|name|hint))?(?:\s|$)"
)
_NAME = lazy_pattern(r"name|param|arg|prop|field")


@lru_cache(maxsize=1024)
def names_tooltip(classes: str) -> bool:
    return _TOOLTIP.search(classes) is not None


def is_tooltip(tree: Structure, row: int) -> bool:
    """Whether an element that is named after a tooltip is one, and not the word that opens it."""
    classes, text = tree.classes[row], tree.raw_prose(row)
    inside = range(row + 1, tree.stops[row])[:40]
    if inner := next((node for node in inside if names_tooltip(tree.classes[node])), 0):
        rest = text.replace(tree.raw_prose(inner), "", 1)
        if len(rest.split()) == 1:
            return False
    return len(text.split()) > 1 or _TOOLTIP_BODY.search(classes) is not None


@lru_cache(maxsize=1024)
def change_named(names: str) -> ChangeRole | None:
    match = _CHANGE.search(_CHANGE_NAMES.get(names, names).lower().replace(":", " "))
    return ChangeRole(removed=match["removed"] is not None) if match else None


def changes_by_attribute(tree: Structure) -> Iterator[ReadAs]:
    for name in _CHANGE_ATTRIBUTES:
        for row in tree.page.rows_with(name):
            if role := change_named(tree.page.attribute(row, name) or ""):
                yield ReadAs(tree.page.node(row), role)


def fills_lines(tree: Structure, row: int, block: int) -> bool:
    """A token may have a class such as `add` too, but it has the rest of its line beside it."""
    start, end = tree.starts[row], tree.ends[row]
    before = "".join(tree.prose[max(tree.starts[block], start - 3) : start])
    after = "".join(tree.prose[end - 1 : min(tree.ends[block], end + 3)])
    is_closed = "\n" in after or end == tree.ends[block]
    return tree.tags[row] in BLOCKS or (is_closed and not before.rpartition("\n")[2].strip())


def names_type(classes: str) -> bool:
    return _TYPE.search(classes) is not None


def read_type(tree: Structure, row: int) -> Iterator[Replace]:
    """An API's style sheet draws the colon between a name and the type that touches it."""
    start, tags = tree.starts[row], tree.tags
    if tags[row] in BLOCKS or not start or not tree.prose[start - 1][-1:].isalnum():
        return
    owner = tree.owners[start - 1]
    closed = [up for up in (owner, *tree.ancestors(owner, 2)) if tree.ends[up] == start]
    is_name = any(tags[up] == "code" or _NAME.search(tree.classes[up]) for up in closed)
    is_in_term = any(tags[up] == "dt" for up in tree.ancestors(row, 2))
    is_apart = any(tags[up] in BLOCKS for up in closed)
    if (is_name or is_in_term) and not is_apart and tree.raw_prose(row)[:1].isalpha():
        end = tree.ends[row]
        yield Replace(Span(start, start), "drawn", ":", if_kept=[Span(start, end)])
        # A badge such as "optional" stands apart from the type.
        if "".join(tree.prose[end : end + 1])[:1].isalpha():
            yield Replace(Span(end, end), "drawn", " ")
