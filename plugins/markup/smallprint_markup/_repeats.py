"""Which pictures only repeat an earlier one."""

from __future__ import annotations

import re

from smallprint import AtomKind, Span, Structure, lazy_pattern
from smallprint.markup import MediaRole

_SIZE_SUFFIX = lazy_pattern(r"(?:[-_]\d{2,4}x\d{0,4}|@[23]x|-scaled)(?=\.\w{3,4}$)")
_SIZE_PARAMETERS = frozenset({"w", "h", "width", "height", "dpr"})
_FILE_PARAMETERS = _SIZE_PARAMETERS | {"resize", "fit", "crop", "size", "q", "quality", "v"}
_FILE = lazy_pattern(r"\.(?:jpe?g|png|webp|avif|gif)$", re.IGNORECASE)
_COUNTED = lazy_pattern(r"star(?!t)|rating|tick|check", re.IGNORECASE)
_PHOTOGRAPH = (".jpg", ".jpeg", ".webp", ".avif")
_NARROWEST_PICTURE = 200  # pixels; a narrower one may be an icon, which means something each time
_FARTHEST_NEIGHBOUR = 400  # atoms
_MOST_COMPARED = 8  # earlier copies of a picture, which keeps the time linear


def picture_key(address: str) -> str:
    """The same for every size of one picture."""
    path, _, query = address.partition("?")
    if query:
        parts = query.split("&")
        # With no file's name in the path, any other parameter may say which picture it is.
        sizes = _FILE_PARAMETERS if _FILE.search(path) else _SIZE_PARAMETERS
        query = "&".join(part for part in parts if part.partition("=")[0] not in sizes)
    return f"{_SIZE_SUFFIX.sub('', path)}?{query}"


class Repeats:
    def __init__(self, tree: Structure) -> None:
        self._tree, self._page = tree, tree.page
        self._seen: dict[str, list[tuple[int, str]]] = {}
        self._last = 0

    def earlier(self, row: int, picture: MediaRole) -> list[Span]:
        """The pictures before it to which it adds nothing. It is then remembered."""
        if not picture.addresses or picture.addresses[0].startswith("data:"):
            return []
        key = picture_key(picture.addresses[0].removeprefix("https:"))
        copies = self._seen.setdefault(key, [])[-_MOST_COMPARED:]
        self._seen[key].append((row, picture.label))
        previous, self._last = self._last, row
        if not copies or not self._stands_alone(row, key, follows_itself=copies[-1][0] == previous):
            return []
        is_large = (self._tree.number(row, "width") or 0) >= _NARROWEST_PICTURE
        is_picture = is_large or key.partition("?")[0].lower().endswith(_PHOTOGRAPH)
        return [
            Span(self._tree.starts[copy], self._tree.starts[copy] + 1)
            for copy, label in copies
            if (is_picture and picture.label in ("", label)) or self._are_neighbours(copy, row)
        ]

    def _stands_alone(self, row: int, key: str, *, follows_itself: bool) -> bool:
        """In a sentence, a cell or a row of stars, each picture counts."""
        page = self._page
        line = page.lines[page.line_index(page.nodes.starts[row])]
        if line.text or any(page.nodes.tags[up] == "td" for up in self._tree.ancestors(row, 3)):
            return False
        is_small = (self._tree.number(row, "width") or _NARROWEST_PICTURE) < 50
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
