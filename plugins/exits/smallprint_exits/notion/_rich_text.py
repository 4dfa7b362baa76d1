"""Inlines as Notion's rich text. Whatever only Notion needs added to the text is grey."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from smallprint.document import (
    Inline,
    Label,
    Math,
    Media,
    Style,
    Text,
    inline_text,
    level_text,
    media_name,
)
from smallprint_exits.notion._limits import (
    ARRAY_ITEMS,
    BLOCK_BYTES,
    EQUATION_UNITS,
    TEXT_UNITS,
    Json,
    accepts_address,
    size,
    units,
)


class _Format(NamedTuple):
    annotations: tuple[str, ...] = ()
    link: str | None = None
    added: bool = False


class _Run(NamedTuple):
    text: str
    form: _Format | None = _Format()
    """`None` for an equation."""


def rich_text(inlines: Iterable[Inline]) -> list[Json]:
    """Any number of items, each within the limits. `portions` shares them out among blocks."""
    items: list[Json] = []
    for form, runs in groupby(_runs(inlines), lambda run: run.form):
        if form is None:
            items += ({"type": "equation", "equation": {"expression": run.text}} for run in runs)
        else:
            items += _items("".join(run.text for run in runs), form)
    return items


def plain_text(text: str) -> list[Json]:
    return _items(text, _Format())


def added_text(text: str) -> list[Json]:
    return _items(text, _Format(added=True))


def portions(items: list[Json]) -> list[list[Json]]:
    """The items in as few lists as one block each can hold. There is always a first."""
    lists: list[list[Json]] = [[]]
    used = 0
    for item in items:
        needed = size(item)
        if len(lists[-1]) == ARRAY_ITEMS or used + needed > BLOCK_BYTES:
            lists.append([])
            used = 0
        lists[-1].append(item)
        used += needed
    return lists


def _runs(inlines: Iterable[Inline]) -> Iterator[_Run]:
    for link, group in groupby(inlines, _link):
        usable = link if link and accepts_address(link) else None
        runs = [_run(inline, usable) for inline in group]
        yield from runs
        if link and not usable and _adds_to_label(link, "".join(run.text for run in runs)):
            yield _Run(f" ({link})", _Format(added=True))


def _link(inline: Inline) -> str | None:
    if isinstance(inline, Media):
        return inline.url or inline.link
    return inline.style.link if isinstance(inline, Text) else None


def _adds_to_label(address: str, label: str) -> bool:
    """A place in the saved page means nothing in Notion, and a label may be the address."""
    bare = unquote(address.removeprefix("mailto:"))
    return not address.startswith("#") and label.strip() not in (address, bare)


def _run(inline: Inline, link: str | None) -> _Run:
    match inline:
        case Text():
            return _Run(level_text(inline), _Format(_annotations(inline.style), link))
        case Label():
            return _Run(inline.text, _Format(("bold",) if inline.bold else ()))
        case Math():
            return _Run(inline.tex, None if fits_equation(inline.tex) else _Format(("code",)))
        case Media():
            # Other exits show the picture itself here, and no word.
            added = inline.kind == "image" and bool(inline.url) and not inline.label
            return _Run(media_name(inline), _Format(link=link, added=added))
    return _Run(inline_text((inline,)))


def fits_equation(tex: str) -> bool:
    return 0 < units(tex) <= EQUATION_UNITS


def _annotations(style: Style) -> tuple[str, ...]:
    marks = {
        "bold": style.bold,
        "italic": style.italic,
        "strikethrough": style.struck,
        "code": style.code,
    }
    return tuple(name for name, marked in marks.items() if marked)


def _items(text: str, form: _Format) -> list[Json]:
    link = {"link": {"url": form.link}} if form.link else {}
    annotations: Json = dict.fromkeys(form.annotations, True)
    if form.added:
        annotations["color"] = "gray"
    styled = {"annotations": annotations} if annotations else {}
    return [{"type": "text", "text": {"content": part, **link}, **styled} for part in _split(text)]


def _split(text: str) -> Iterator[str]:
    """A block may end after any part, so parts end with a line or a word where they can."""
    start = 0
    while start < len(text):
        encoded = text[start : start + TEXT_UNITS].encode("utf-16-le", "replace")
        # Decoding drops half a surrogate pair at the end.
        part = encoded[: 2 * TEXT_UNITS].decode("utf-16-le", "ignore")
        if start + len(part) < len(text):
            middle = len(part) // 2
            part = part[: part.rfind("\n", middle) + 1 or part.rfind(" ", middle) + 1 or None]
        yield part
        start += len(part)
