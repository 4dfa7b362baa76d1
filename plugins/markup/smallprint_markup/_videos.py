"""The video that a thumbnail or an empty player stands for until it is clicked."""

from __future__ import annotations

import re

from smallprint import Page, lazy_pattern

_YOUTUBE, _VIMEO = "https://www.youtube.com/watch?v={}", "https://vimeo.com/{}"
_YOUTUBE_ID, _VIMEO_ID = lazy_pattern(r"[\w-]{11}", re.ASCII), lazy_pattern(r"[0-9]{6,12}")
_THUMBNAIL = lazy_pattern(r"(?:ytimg|youtube)\.com/vi(?:_webp)?/([\w-]{11})/", re.ASCII)
_ID_ATTRIBUTES = ("videoid", "data-videoid", "data-video-id", "data-youtube-id", "data-vimeo-id")
_ADDRESS_ATTRIBUTES = ("data-video-url", "data-video-src", "data-embed-url")
_ATTRIBUTES = frozenset(_ID_ATTRIBUTES + _ADDRESS_ATTRIBUTES)


def video_of_thumbnail(page: Page, row: int, addresses: list[str]) -> str | None:
    """The video that a picture's own address names, or else a player just around it."""
    for address in addresses:
        if "/vi" in address and (match := _THUMBNAIL.search(address)):
            return _YOUTUBE.format(match[1])
    for _ in range(4):
        if not _ATTRIBUTES.isdisjoint(page.attribute_names(row)):
            return video_of_player(page, row)
        row = max(page.nodes.parents[row], 0)
    return None


def video_of_player(page: Page, row: int) -> str | None:
    """The address, as written or made from an id. Ids are told apart by their form."""
    for name in filter(_ATTRIBUTES.__contains__, page.attribute_names(row)):
        value = (page.attribute(row, name) or "").strip()
        if name in _ADDRESS_ATTRIBUTES and "/" in value:
            return value
        if _VIMEO_ID.fullmatch(value):
            if "vimeo" in f"{page.nodes.tags[row]} {name} {page.nodes.classes[row]}".lower():
                return _VIMEO.format(value)
        elif _YOUTUBE_ID.fullmatch(value):
            return _YOUTUBE.format(value)
    return None
