"""Keeps an answer within a size in bytes, by paging its lists and dividing their long entries."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from smallprint.base import InputError

T = TypeVar("T")
Answer = dict[str, Any]
Entry = tuple[str, Any]
"""The name of a list in an answer, and an item for it."""

_LARGEST_POSITION = {"page": 999_999, "pages": 999_999}
_LEAST_ROOM = 300
_SHORTEST_STRING = 24  # characters; codes and kinds stay whole


def size(value: object) -> int:
    """As the SDK writes it for a model, which is larger than its structured form."""
    return len(json.dumps(value, ensure_ascii=False, indent=2).encode("utf-8", "replace"))


def item_size(item: object) -> int:
    """What an item adds at most to a list in an answer."""
    return size({"": [item]})


def room_left(answer: Answer, budget: int) -> int:
    return budget - size(answer | _LARGEST_POSITION)


def room_beside(fixed: Answer, budget: int) -> int:
    if (room := room_left(fixed, budget)) < _LEAST_ROOM:
        raise InputError("the path is too long for answers of this size; raise --page-bytes")
    return room


def one_page(pages: Sequence[Answer], page: int) -> Answer:
    if not 1 <= page <= len(pages):
        raise InputError(f"there is no page {page}; the pages run from 1 to {len(pages)}")
    return pages[page - 1] | {"page": page, "pages": len(pages)}


def paged(fixed: Answer, entries: Iterable[Entry], budget: int) -> list[Answer]:
    """The pages of an answer. `fixed` is what every page has, with each list empty."""
    return [fixed | page for page in paginate(entries, room_beside(fixed, budget)) or [{}]]


def paginate(entries: Iterable[Entry], room: int) -> list[dict[str, list[Any]]]:
    pages: list[dict[str, list[Any]]] = []
    used = room
    for name, whole in entries:
        for item in _parts(whole, room):
            if used + (needed := item_size(item)) > room:
                pages.append({})
                used = 0
            pages[-1].setdefault(name, []).append(item)
            used += needed
    return pages


def fitting(items: Iterable[T], room: int) -> list[T]:
    """Each item for which those before it have left room."""
    taken = []
    for item in items:
        if (needed := item_size(item)) <= room:
            taken.append(item)
            room -= needed
    return taken


def truncated(item: Answer, room: int) -> Answer:
    """The item, with its longest strings and lists cut short if it does not fit."""
    if item_size(item) <= room:
        return item

    def cut(length: int) -> Answer:
        return {**_cut(item, length), "truncated": True}

    too_long = bisect_left(range(room), True, key=lambda length: item_size(cut(length)) > room)
    shortest = cut(max(too_long - 1, 0))
    while item_size(shortest) > room and len(shortest) > 1:
        del shortest[list(shortest)[-2]]  # the last fields matter least
    return shortest


def _cut(value: Any, length: int) -> Any:
    match value:
        case str():
            length = max(length, _SHORTEST_STRING)
            return value if len(value) <= length else value[:length] + "…"
        case dict():
            return {key: _cut(item, length) for key, item in value.items()}
        case list() | tuple():
            return [_cut(item, length) for item in value[: length // _SHORTEST_STRING]]
    return value


def _parts(item: Any, room: int) -> Iterator[Any]:
    """An entry that no page can hold comes in parts: its text in slices, then its claims."""
    if item_size(item) <= room:
        yield item
    elif isinstance(item, str):
        yield item[: room // 8] + "…"
    elif not item.get("text") or "sentence" in item:  # a match or a finding is read as one
        yield truncated(item, room)
    else:
        claims = item.get("claims", ())
        blank: Answer = {"text": "", "continued": True} | ({"claims": []} if claims else {})
        others = {key: value for key, value in item.items() if key not in blank}
        frame = truncated(others, room // 2) | blank
        for index, text in enumerate(_slices(item["text"], room - item_size(frame) - 1)):
            yield frame | {"text": text, "continued": index > 0}
        yield from _claim_parts(frame, claims, room)


def _slices(text: str, room: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        window = text[start : start + room]
        lengths = range(1, len(window) + 1)
        count = max(1, bisect_left(lengths, True, key=lambda n: size(window[:n]) > room))
        yield window[:count]
        start += count


def _claim_parts(frame: Answer, claims: Sequence[Answer], room: int) -> Iterator[Answer]:
    free = room - item_size(frame)
    batch: list[Answer] = []
    used = 0
    for claim in claims:
        needed = item_size({"": [claim]})
        if batch and used + needed > free:
            yield truncated(frame | {"claims": batch}, room)
            batch, used = [], 0
        batch.append(claim)
        used += needed
    if batch:
        yield truncated(frame | {"claims": batch}, room)
