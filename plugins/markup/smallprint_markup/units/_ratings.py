"""Ratings that a page draws as stars, and gives in words only to screen readers."""

from __future__ import annotations

from smallprint import Structure, collapse, lazy_pattern
from smallprint.markup import Deferred, Replace

_FIGURE = r"(?<![\d.,])(\d\d?(?:[.,]\d\d?)?)\d*"
_RATING = lazy_pattern(
    rf"(?i){_FIGURE} ?(?:stars? |Sterne? |étoiles? )?(?:out of|of|von|sur|de|/) ?(?:5|10)\b"
    rf"|{_FIGURE}[ -]?(?:stars?\b|颗?星)"
)
_STARS = lazy_pattern(r"(?i)star|rat(?:ed|ing)|stern|étoile|estrella|星|评分")
_CONTROLS = frozenset({"input", "label", "option", "img"})
_LONGEST_LABEL = 60  # characters
_LARGEST_DRAWING = 24  # atoms
_NEAR = 2  # lines


def read_ratings(tree: Structure) -> Deferred:
    """Without its stars, a review loses its verdict, and a count of reviews is a bare number."""
    holders: dict[int, list[int]] = {}
    for row in tree.page.rows_with("aria-label"):
        holders.setdefault(tree.parents[row], []).append(row)
    return Deferred(sorted(holders), lambda holder: _read_rating(tree, holders[holder]))


def _read_rating(tree: Structure, labelled: list[int]) -> list[Replace]:
    page, rated = tree.page, [(row, x) for row in labelled if (x := _figure(tree, row))]
    # A control for giving a rating, or for filtering by one, has a label for each star.
    if len(rated) != 1:
        return []
    ((row, figure),) = rated
    if tree.raw_prose(row).strip() or any(_figure(tree, up) for up in tree.ancestors(row, 2)):
        return []
    at = page.line_index(tree.starts[row])
    for line in page.lines[max(at - _NEAR, 0) : at + _NEAR + 1]:
        is_written = figure in line.text if len(figure) > 2 else _RATING.search(line.text)
        if is_written or line.text in (figure, f"{figure}.0"):
            return []
    drawn = next((x for x in range(row, tree.stops[row]) if not tree.atom_count(x)), row)
    label = collapse(page.attribute(row, "aria-label") or "")
    return [Replace(page.node(drawn), "icon", label, says="")]


def _figure(tree: Structure, row: int) -> str:
    """The rating in a small element's label, or else nothing."""
    if tree.atom_count(row) > _LARGEST_DRAWING or tree.tags[row] in _CONTROLS:
        return ""
    label = tree.page.attribute(row, "aria-label") or ""
    found = len(label) <= _LONGEST_LABEL and _STARS.search(label) and _RATING.search(label)
    return found[1] or found[2] if found else ""
