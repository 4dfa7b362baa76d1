"""What one element draws, if it is an icon: a tick, a cross, a dash or something unknown."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Page, Structure, lazy_pattern
from smallprint.markup import Replace
from smallprint_markup._generated import PARTS
from smallprint_markup._icon_names import (
    CROSS,
    GLYPHS,
    LIGATURE_CLASSES,
    LIGATURES,
    TICK,
    sign_of_label,
    sign_of_name,
)
from smallprint_markup._icon_shapes import sign_of_shape
from smallprint_markup._remarks import before

_NAMING_ATTRIBUTES = ("data-icon", "data-lucide", "data-testid", "icon", "name")
_SOURCES = ("data-src", "src", "href", "xlink:href")
_ARROW = lazy_pattern(r"(?:arrow|caret|trend(?:ing)?|triangle)[-_]*(up|down)(?![a-z]|-right)")
_CHANGE = lazy_pattern(r"\s*\d[\d.,]*\s?%")
_LARGEST_ICON = 8  # nodes that are read
_LONGEST_NAME = 40  # characters; a longer alternative text describes a picture


def first_rows(page: Page, row: int) -> range:
    """An element and the first few nodes in it, among which its icon is sought."""
    return range(row, min(page.nodes.stops[row], row + _LARGEST_ICON))


def is_drawn(tree: Structure, row: int) -> bool:
    tag, classes = tree.tags[row], tree.page.nodes.classes[row]
    if tag == "svg":
        return True
    named = "icon" in tag or "ico" in classes.lower() or (tag == "i" and classes != "")
    return named and tag != "img" and tree.atom_count(row) < 2 and not tree.raw_prose(row).strip()


def drawing_of(page: Page, icon: int) -> str:
    """What tells one icon from another."""
    rows = first_rows(page, icon)
    names = ("d", "points", "href", "xlink:href")
    drawn = "".join((page.attribute(row, name) or "")[:80] for row in rows for name in names)
    return drawn or page.nodes.classes[icon]


def is_ligature(page: Page, row: int) -> bool:
    classes = page.nodes.classes[row]
    if "material-" not in classes or not any(name in classes for name in LIGATURE_CLASSES):
        return False
    word = page.node(row).text
    return word.isidentifier() and word.islower()


def label_of(page: Page, row: int) -> str:
    if page.nodes.tags[row] == "title":
        return page.node(row).raw_text
    return page.attribute(row, "aria-label") or page.attribute(row, "title") or ""


def sign_of(page: Page, row: int, *, in_cell: bool) -> str | None:
    """By the icon's label, else by its name, else by what a style sheet writes in it."""
    tag, classes = page.nodes.tags[row], page.nodes.classes[row]
    if is_ligature(page, row):
        word = page.node(row).text
        return LIGATURES.get(word) or sign_of_name(word, True)
    if tag == "img":
        return _sign_of_picture(page, row)
    if tag == "input" and in_cell and page.attribute(row, "type") == "checkbox":
        # A box that nobody can change only shows a fact.
        is_fixed, is_ticked = (page.attribute(row, x) is not None for x in ("disabled", "checked"))
        return (TICK if is_ticked else CROSS) if is_fixed else None
    is_icon = in_cell or tag == "svg" or "icon" in tag
    names = page.attribute_names(row)
    if ("aria-label" in names or "title" in names) and (sign := sign_of_label(label_of(page, row))):
        return sign
    named = [page.attribute(row, name) or "" for name in _NAMING_ATTRIBUTES if name in names]
    inside = first_rows(page, row)[1:] if tag == "svg" else ()
    for node in inside:
        if page.nodes.tags[node] == "title" and (sign := sign_of_label(label_of(page, node))):
            return sign
        if page.nodes.tags[node] == "use":
            named.append(_stem(page, node))
    for name in (*named, classes):
        if name and (sign := sign_of_name(name, is_icon)):
            return sign
    return sign_of_style(page, row)


def sign_of_drawing(page: Page, row: int) -> str | None:
    """By the shape of an SVG's lines."""
    paths = []
    for part in first_rows(page, row)[1:] if page.nodes.tags[row] == "svg" else ():
        ends = (page.attribute(part, name) or "" for name in ("x1", "y1", "x2", "y2"))
        points = (
            " ".join(ends) if page.nodes.tags[part] == "line" else page.attribute(part, "points")
        )
        if path := page.attribute(part, "d") or (points and f"M{points}"):
            paths.append(path)
    return sign_of_shape(tuple(paths))


def sign_of_style(page: Page, row: int) -> str | None:
    if row not in page.generating_rows:
        return None
    signs = (GLYPHS.get(page.computed_style(row, part) or "") for part in PARTS)
    return next(filter(None, signs), None)


def read_arrow(tree: Structure, row: int) -> Iterator[Replace]:
    """Before a percentage with no sign, only an arrow tells a fall from a rise."""
    if arrow := _ARROW.search(tree.classes[row]):
        end = min(tree.ends[tree.ancestors(row, 2)[-1]], tree.ends[row] + _LARGEST_ICON)
        for atom in tree.worded(tree.ends[row], end)[:1]:
            if _CHANGE.match(tree.prose[atom]):
                yield before(atom, "▲" if arrow[1] == "up" else "▼")


def _sign_of_picture(page: Page, row: int) -> str | None:
    """A photograph of a tick or of a church's cross is no icon, so only small files count."""
    width, alt = page.attribute(row, "width") or "", page.attribute(row, "alt") or ""
    if len(alt) > _LONGEST_NAME or (width.isdecimal() and (len(width) > 3 or int(width) > 64)):
        return None
    if len(alt) == 1 and not alt.isalnum():
        return sign_of_label(alt)
    source = next(filter(None, (page.attribute(row, name) for name in _SOURCES)), "")[-200:]
    named = "icon" in f"{source} {page.nodes.classes[row]} {alt}".lower()
    if not (named or width.isdecimal() or ".svg" in source or ".gif" in source or ".png" in source):
        return None
    if alt.lower() != "x" and (sign := sign_of_label(alt)):
        return sign
    stem = _stem(page, row)
    if stem == "clear":
        return None  # the transparent picture in front of a sprite
    drawn = named or width.isdecimal() or ".svg" in source or len(stem) <= len("green-check")
    # `x.svg` is as likely the logo of the social network.
    return sign_of_name(stem, True) if drawn and stem.lower() != "x" else None


def _stem(page: Page, row: int) -> str:
    """A symbol's id, or a file's name without its ending."""
    source = next(filter(None, (page.attribute(row, name) for name in _SOURCES)), "")
    if source.startswith("data:"):
        return ""
    if "#" in source:
        return source.rpartition("#")[2]
    return source.partition("?")[0].rpartition("/")[2].partition(".")[0].replace("%20", "-")
