"""Small elements that are read whole, in place of the walk."""

from __future__ import annotations

from collections.abc import Callable

from smallprint.building._code import is_gutter
from smallprint.building._context import BuildContext
from smallprint.building._masked import unmask
from smallprint.building._math import Formula, read_formula
from smallprint.document import Media


def _attachment(context: BuildContext, row: int) -> Media | None:
    if label := " ".join(context.kept_prose(row).split()):
        return Media("file", context.address(row), label, xpath=context.page.locator(row))
    return None


def _image_meta(context: BuildContext, row: int) -> str | None:
    """Discourse captions each picture with its file name and size."""
    classes = context.page.nodes.classes
    is_meta = any("lightbox" in classes[node] for node in context.ancestors(row, 3))
    is_meta = is_meta and context.atom_count(row) < 16
    return "" if is_meta and context.set_aside(row, "image-meta") else None


def _gutter(context: BuildContext, row: int) -> str | None:
    return "" if is_gutter(context, row) and context.set_aside(row, "line-numbers") else None


def _ruby_bracket(context: BuildContext, row: int) -> str | None:
    """Readings get brackets of ours, whether or not the page supplied any."""
    bracket = not any(map(str.isalnum, context.raw_prose(row)))
    return "" if bracket and context.set_aside(row, "ruby-bracket", "()") else None


# Each gives what the element shows, which may be "", or `None` to have it walked after all.
CAPTURES: dict[str, Callable[[BuildContext, int], str | Formula | Media | None]] = {
    "math": read_formula,
    "masked": unmask,
    "attachment": _attachment,
    "image_meta": _image_meta,
    "gutter": _gutter,
    "ruby_bracket": _ruby_bracket,
}
