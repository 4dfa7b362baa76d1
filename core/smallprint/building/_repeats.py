"""Which pictures only repeat an earlier one."""

from __future__ import annotations

import re
from functools import cached_property

from smallprint.accounting import REVIEWER
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.document import Media
from smallprint.page import AtomKind, line_index

_SIZE_SUFFIX = lazy_pattern(r"(?:[-_]\d{2,4}x\d{0,4}|@[23]x|-scaled)(?=\.\w{3,4}$)")
_SIZE_PARAMETERS = frozenset({"w", "h", "width", "height", "dpr"})
_FILE_PARAMETERS = _SIZE_PARAMETERS | {"resize", "fit", "crop", "size", "q", "quality", "v"}
_FILE = lazy_pattern(r"\.(?:jpe?g|png|webp|avif|gif)$", re.IGNORECASE)
_COUNTED = lazy_pattern(r"star(?!t)|rating|tick|check", re.IGNORECASE)
_PHOTOGRAPH = (".jpg", ".jpeg", ".webp", ".avif")
_NARROWEST_PICTURE = 200  # pixels; a narrower one may be an icon, which means something each time
_FARTHEST_NEIGHBOUR = 400  # atoms


def picture_key(address: str) -> str:
    """The same for every size of one picture."""
    path, _, query = address.partition("?")
    if query:
        parts = query.split("&")
        # With no file's name in the path, any other parameter may say which picture it is.
        sizes = _FILE_PARAMETERS if _FILE.search(path[-5:]) else _SIZE_PARAMETERS
        query = "&".join(part for part in parts if part.partition("=")[0] not in sizes)
    folder, _, name = path.rpartition("/")
    return f"{folder}/{_SIZE_SUFFIX.sub('', name)}?{query}"


class Repeats:
    def __init__(self, context: BuildContext) -> None:
        self._context, self._page = context, context.page
        self._seen: dict[str, tuple[int, str]] = {}
        self._last = 0

    @cached_property
    def removed(self) -> list[int]:
        """The pictures that a reviewer removed, last first. A repeat must not take their place."""
        fates, starts = self._context.fates, self._page.nodes.starts
        if not any(cause.component == REVIEWER for cause in fates.causes):
            return []
        left_out = (
            row for row in reversed(self._page.rows("img")) if fates.is_removed(starts[row])
        )
        return [row for row in left_out if fates.cause(starts[row]).component == REVIEWER]

    def repeats(self, row: int, picture: Media) -> bool:
        """Whether it adds nothing to an earlier picture. Otherwise it is remembered."""
        if picture.url is None:
            return False
        key = picture_key(picture.url)
        earlier, label = self._seen.get(key, (0, ""))
        previous, self._last = self._last, row
        if earlier and self._stands_alone(row, key, follows_itself=earlier == previous):
            is_large = (self._context.number(row, "width") or 0) >= _NARROWEST_PICTURE
            is_picture = is_large or key.partition("?")[0].lower().endswith(_PHOTOGRAPH)
            if self._are_neighbours(earlier, row) or (is_picture and picture.label in ("", label)):
                self._seen[key] = row, label
                return True
        self._seen[key] = row, picture.label
        return False

    def _stands_alone(self, row: int, key: str, *, follows_itself: bool) -> bool:
        """In a sentence, a cell or a row of stars, each picture counts."""
        page = self._page
        line = page.lines[line_index(page, page.nodes.starts[row])]
        if line.text or any(page.nodes.tags[up] == "td" for up in self._context.ancestors(row, 3)):
            return False
        is_small = (self._context.number(row, "width") or _NARROWEST_PICTURE) < 50
        is_row = (
            page.atoms.kinds.count(AtomKind.MEDIA, line.start, min(line.end, line.start + 40)) > 2
        )
        return not (
            is_small or (is_row and follows_itself) or _COUNTED.search(key.rpartition("/")[2])
        )

    def _are_neighbours(self, earlier: int, row: int) -> bool:
        start, end = self._page.nodes.starts[earlier], self._page.nodes.starts[row]
        is_near = end - start <= _FARTHEST_NEIGHBOUR
        return is_near and not "".join(self._page.atoms.prose[start:end]).strip()
