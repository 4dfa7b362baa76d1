"""Pictures and players: the real address behind a lazy loader, and what is no picture at all."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache

import attrs

from smallprint import AtomKind, Page, Span, Structure, lazy_pattern
from smallprint.document import MediaKind
from smallprint.markup import Deferred, MediaRole, ReadAs, Replace
from smallprint_markup._logos import read_logos
from smallprint_markup._repeats import Repeats
from smallprint_markup._videos import video_of_player, video_of_thumbnail

_KINDS: dict[str, MediaKind] = {
    "img": "image",
    "amp-img": "image",
    "video": "video",
    "audio": "audio",
    "iframe": "embed",
}
# Where a lazy loader keeps the real address until it is scrolled to.
_LAZY_SOURCES = """data-src data-lazy-src data-original data-actualsrc data-lazy data-orig-src
    data-echo data-lazyload data-original-src nitro-lazy-src zoomfile file""".split()
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PLACEHOLDER = lazy_pattern(
    r"(?:placeholder|blank|spacer|transparent|pixel|1x1|lazy|loading|loader|gr[ae]y|none)"
    r"[\w-]{0,20}\.\w+$"
)
_PICTURE_ENDINGS = (".gif", ".png", ".svg", ".jpg", ".jpeg", ".webp")
_LONGEST_PLACEHOLDER = 36  # characters that the pattern can match
_EMOJI_CLASS = lazy_pattern(r"(?i)(?:^|\s)(?:emoji|wp-smiley|smilie|smiley|emoticon|twemoji)")
_EMOJI_PATH = lazy_pattern(r"(?i)/(?:emojis?|twemoji|smilies|smiley|emoticons?)/")
_MATH_CLASS = lazy_pattern(r"(?:^|\s)(?:latex|tex|math|equation|mwe-math-fallback\S*)(?:\s|$)")
# SingleFile moves a picture that is used twice into a variable of its style sheet.
_SAVED_VARIABLE = lazy_pattern(r"var\((--sf-img-\d+)\)")
_SAVED_DEFINITION = lazy_pattern(r"""(--sf-img-\d+): ?url\(["']?(data:[^"')]+)""")
_EMPTY_PICTURES = frozenset({"blank", "spacer", "clear", "transparent", "dummy", "pixel", "1x1"})
_MEDIA = AtomKind.MEDIA.value
_PIXEL_SIZES = ("0", "1", "0px", "1px")
_LARGEST_PLACEHOLDER = 200  # characters of a `data:` address


@attrs.frozen
class Pictures:
    """Finds the real address of each picture and player, and reads emoji and formulas as text."""

    drop_repeats: bool = True
    """Whether a picture that seems only to repeat an earlier one goes to the ledger."""

    def read(self, page: Page) -> Iterator[Deferred]:
        kinds, rows, atom = page.atoms.kinds, [], -1
        while (atom := kinds.find(_MEDIA, atom + 1)) >= 0:
            rows.append(page.atoms.owners[atom])
        yield Deferred(rows, _Pictures(page, self.drop_repeats).read)
        yield read_logos(Structure(page))


class _Pictures:
    def __init__(self, page: Page, drop_repeats: bool) -> None:
        self._page, self._tree = page, Structure(page)
        self._repeats = Repeats(self._tree) if drop_repeats else None
        self._copies: set[int] = set()

    def read(self, row: int) -> Iterator[ReadAs | Replace]:
        page, element = self._page, self._page.node(row)
        # Only the element's own atom, since lxml lets a `video` swallow the text after it.
        start = self._tree.starts[row]
        own = Span(start, start + 1)
        if self._is_pixel(row):
            yield Replace(own, "tracking-pixel", says="")
        kind = _KINDS.get(page.nodes.tags[row])
        copy = self._noscript_copy(row) if kind == "image" else None
        if (role := self._role(row, kind, copy) if kind else self._unfilled(row)) is None:
            return
        yield ReadAs(element, role)
        if copy:
            self._copies.add(copy)
            yield Replace(page.node(copy), "duplicate-image", says="", if_kept=[own])
        if (
            self._repeats
            and row not in self._copies
            and (earlier := self._repeats.earlier(row, role))
        ):
            yield Replace(own, "duplicate-image", says="", if_kept=earlier)

    def _unfilled(self, row: int) -> MediaRole | None:
        """A link card or a player that a script would have filled."""
        page, tree = self._page, self._tree
        names = ("data-text", "title", "aria-label", "playlabel", "data-title")
        label = next(filter(None, (page.attribute(row, name) for name in names)), "")
        if page.atoms.kinds.count(_MEDIA, tree.starts[row], tree.ends[row]) > 1:
            return None
        if video := video_of_player(page, row):
            return MediaRole("embed", (video,), label)
        is_card = page.nodes.tags[row] == "a" and not tree.raw_prose(row).strip()
        return MediaRole("link", label=label) if is_card else None

    def _role(self, row: int, kind: MediaKind, copy: int | None) -> MediaRole:
        page, smaller = self._page, list[str]()
        written = list(self._addresses(row, smaller))
        if kind != "image":
            label = page.attribute(row, "title") or page.attribute(row, "aria-label") or ""
            return MediaRole(kind, _best_first(written), label)
        label, named = (
            (page.attribute(row, "alt") or "").strip(),
            _kind_named(page.nodes.classes[row]),
        )
        if named == "emoji" or (written and _EMOJI_PATH.search(written[0])):
            return MediaRole("emoji", label=label or page.attribute(row, "title") or "")
        if label and (named or page.attribute(row, "eeimg")):
            return MediaRole("formula", label=label)
        if copy:
            written += self._addresses(copy, smaller)
            label = label or page.attribute(copy, "alt") or ""
        # A browser saves the candidate that it chose, whatever its size.
        addresses = (*_best_first(written), *smaller)
        if not addresses and label.lower().endswith(_PICTURE_ENDINGS):
            label = ""  # a file's name describes nothing
        return MediaRole(kind, addresses, label, video_of_thumbnail(page, row, written))

    def _addresses(self, row: int, smaller: list[str]) -> Iterator[str]:
        """Of a source set only the largest is given. The others are added to `smaller`."""
        page = self._page
        style = page.attribute(row, "style")
        variable = style and _SAVED_VARIABLE.search(style)
        if variable and (saved := self._saved_variables.get(variable[1])):
            yield saved
        parent = page.nodes.parents[row]
        while page.nodes.tags[parent] == "source":  # lxml lets `source` adopt its siblings
            parent = page.nodes.parents[parent]
        holder = parent if page.nodes.tags[parent] == "picture" else row
        inside = range(holder + 1, min(page.nodes.stops[holder], holder + 21))
        sources = [node for node in inside if page.nodes.tags[node] == "source"] if inside else ()
        for node in (row, *sources):
            for name in _sources_among(page.attribute_names(node)):
                if value := (page.attribute(node, name) or "").strip():
                    if name in _SOURCE_SETS:
                        candidates = _by_size(value)
                        smaller += candidates[1:]
                        yield from candidates[:1]
                    elif name == "src" or "/" in value or "." in value:
                        yield value

    @cached_property
    def _saved_variables(self) -> dict[str, str]:
        page = self._page
        sheets = (page.node(row).raw_text for row in page.rows("style"))
        return {name: url for sheet in sheets for name, url in _SAVED_DEFINITION.findall(sheet)}

    def _noscript_copy(self, row: int) -> int | None:
        """The copy in `noscript` that directly follows a lazy image."""
        page, atoms = self._page, self._page.atoms
        end = page.nodes.ends[row]
        for atom in range(end, min(end + 6, len(atoms.prose))):
            if atoms.prose[atom].strip():
                return None
            if atoms.kinds[atom] == _MEDIA:
                other = atoms.owners[atom]
                above = self._tree.ancestors(other, 4)
                inert = any(page.nodes.tags[node] == "noscript" and node > row for node in above)
                return other if inert and page.nodes.tags[other] == "img" else None
        return None

    def _is_pixel(self, row: int) -> bool:
        page = self._page
        return (
            page.attribute(row, "width") in _PIXEL_SIZES
            and page.attribute(row, "height") in _PIXEL_SIZES
            and not any(name in _LAZY_SOURCES for name in page.attribute_names(row))
        )


@lru_cache(maxsize=256)
def _sources_among(names: tuple[str, ...]) -> tuple[str, ...]:
    """The attributes that can hold an address, the likeliest to be real first."""
    known = tuple(name for name in (*_LAZY_SOURCES, "src", *_SOURCE_SETS) if name in names)
    # Some loaders have an attribute for each width of screen, such as `data-src-desktop`.
    return known + tuple(name for name in names if name.startswith(("data-src-", "data-lazy-src-")))


@lru_cache(maxsize=256)
def _kind_named(classes: str) -> str | None:
    return "emoji" if _EMOJI_CLASS.search(classes) else _MATH_CLASS.search(classes) and "formula"


def _best_first(written: list[str]) -> tuple[str, ...]:
    """The addresses that are worth showing, with the real ones before the placeholders."""
    useful = [address for address in written if not _is_empty_canvas(address)]
    if len(useful) < 2:
        return tuple(useful)
    if real := [address for address in useful if not _is_placeholder(address)]:
        # Beside a real address, an embedded picture is only its blurred preview.
        return (*real, *[x for x in useful if x not in real and not x.startswith("data:")])
    return tuple([address for address in useful if address.startswith("data:image/")] or useful)


def _is_placeholder(address: str) -> bool:
    for part in address[-200:].lower().split("?"):
        if part.endswith(_PICTURE_ENDINGS) and _PLACEHOLDER.search(part[-_LONGEST_PLACEHOLDER:]):
            return True
    return address.startswith("data:")


def _is_empty_canvas(address: str) -> bool:
    """Lazy loaders hold an image's place with a one-pixel GIF or an SVG that draws nothing."""
    if address.startswith("data:image/svg"):
        return len(address) < 2 * _LARGEST_PLACEHOLDER
    if address.endswith((".gif", ".png")):
        return address[address.rfind("/") + 1 : -4] in _EMPTY_PICTURES
    return address.startswith("data:image/gif") and len(address) < _LARGEST_PLACEHOLDER


def _by_size(source_set: str) -> list[str]:
    """The addresses, largest first. One ends at whitespace: image services put commas in theirs."""
    sizes: dict[str, float] = {}
    address = None  # the one whose size may follow
    for word in source_set.split():
        if address:
            size, comma, word = word.partition(",")
            if size.endswith(("w", "x")) and size[:-1].replace(".", "", 1).isdecimal():
                sizes[address] = float(size[:-1])
            address = None if comma else address
        if found := word.strip(","):
            sizes.setdefault(found, 1)
            address = None if word.endswith(",") else found
    return sorted(sizes, key=sizes.__getitem__, reverse=True)
