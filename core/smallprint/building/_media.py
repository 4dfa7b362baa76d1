"""Pictures, recordings and frames, and the one chain that chooses their address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from smallprint.accounting import ReviewItem
from smallprint.base import is_private, lazy_pattern, relative_address, web_address
from smallprint.building._context import BuildContext
from smallprint.building._repeats import Repeats
from smallprint.building._videos import video_of_player, video_of_thumbnail
from smallprint.document import Math, Media, MediaKind, Text
from smallprint.page import AtomKind, collapse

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
# An address ends at whitespace, not at a comma: image services put commas in theirs.
_CANDIDATE = lazy_pattern(r"([^\s,](?:\S*[^\s,])?)(?:\s+(?:(\d{1,9}(?:\.\d+)?)[wx])?[^,]*)?")
_EMOJI_CLASS = lazy_pattern(
    r"(?:^|\s)(?:emoji|wp-smiley|smilie|smiley|emoticon|twemoji)", re.IGNORECASE
)
_EMOJI_PATH = lazy_pattern(r"/(?:emojis?|twemoji|smilies|smiley|emoticons?)/")
_MATH_CLASS = lazy_pattern(r"(?:^|\s)(?:latex|tex|math|equation|mwe-math-fallback\S*)(?:\s|$)")
# SingleFile moves a picture that is used twice into a variable of its style sheet.
_SAVED_VARIABLE = lazy_pattern(r"var\((--sf-img-\d+)\)")
_SAVED_DEFINITION = lazy_pattern(r"""(--sf-img-\d+): ?url\(["']?(data:[^"')]+)""")
_EMPTY_PICTURES = frozenset({"blank", "spacer", "clear", "transparent", "dummy", "pixel", "1x1"})
_MEDIA = AtomKind.MEDIA.value
_PIXEL_SIZES = ("0", "1", "0px", "1px")
_LARGEST_PLACEHOLDER = 200  # characters of a `data:` address


class MediaReader:
    def __init__(self, context: BuildContext) -> None:
        self._context, self._page = context, context.page
        self._noscript_copies: set[int] = set()
        self._repeats = Repeats(context)

    def read(self, row: int, link: str | None) -> Media | Text | Math | None:
        """What a media element shows. Whatever shows nothing goes to the ledger."""
        context, repeats = self._context, self._repeats
        while repeats.removed and repeats.removed[-1] < row:
            self._note_removed(repeats.removed.pop())
        if row in self._noscript_copies and context.set_aside_media(row, "duplicate-image"):
            return None
        if self._is_pixel(row) and context.set_aside_media(row, "tracking-pixel"):
            return None
        shown = self._read(row, link)
        if isinstance(shown, str):
            context.set_aside_unshowable(row, shown)
            return None
        is_repeat = isinstance(shown, Media) and repeats.repeats(row, shown)
        return None if is_repeat and context.set_aside_media(row, "duplicate-image") else shown

    def _note_removed(self, row: int) -> None:
        written = list(self._addresses(row))
        if copy := self._noscript_copy(row):
            self._noscript_copies.add(copy)
            written += self._addresses(copy)
        self._repeats.repeats(row, Media("image", self._best_address(written)))

    def _read_unfilled(self, row: int) -> Media | Text | str:
        """A link card or a player that a script would have filled."""
        context, page = self._context, self._page
        nodes = page.nodes
        names = ("data-text", "title", "aria-label", "playlabel", "data-title")
        label = collapse(next(filter(None, (page.attribute(row, name) for name in names)), ""))
        if page.atoms.kinds.count(_MEDIA, nodes.starts[row], nodes.ends[row]) > 1:
            return "no-address"
        if video := video_of_player(page, row):
            return self._choose(row, "embed", label, None, [video])
        is_card = nodes.tags[row] == "a" and not context.raw_prose(row).strip()
        if is_card and (address := context.address(row)):
            return Text(label or address)
        return "no-address"

    def _read(self, row: int, link: str | None) -> Media | Text | Math | str:
        """A string is the reason that there is nothing to show."""
        page = self._page
        if (kind := _KINDS.get(page.nodes.tags[row])) is None:
            return self._read_unfilled(row)
        classes = page.nodes.classes[row]
        if kind == "image":
            label = collapse(page.attribute(row, "alt") or "")
        else:
            label = collapse(
                page.attribute(row, "title") or page.attribute(row, "aria-label") or ""
            )
        written = list(self._addresses(row))
        if kind == "image":
            if _names_emoji(classes) or (written and _EMOJI_PATH.search(written[0].lower())):
                label = label or collapse(page.attribute(row, "title") or "")
                return Text(label) if label else "decoration"
            if label and (_names_math(classes) or page.attribute(row, "eeimg")):
                return Math(label)
            if copy := self._noscript_copy(row):
                self._noscript_copies.add(copy)
                written += self._addresses(copy)
                label = label or collapse(page.attribute(copy, "alt") or "")
            link = self._video_behind(row, written, link) or link
        return self._choose(row, kind, label, link, written)

    def _video_behind(self, row: int, written: list[str], link: str | None) -> str | None:
        """What a click on a thumbnail would play, unless a link already leads somewhere."""
        if link and "#" not in link:
            return None
        video = video_of_thumbnail(self._page, row, written)
        return video and self._resolve(video)

    def _best_address(self, written: list[str]) -> str | None:
        if len(written) > 1:
            written.sort(key=_is_placeholder)
        return next(filter(None, map(self._resolve, written)), None)

    def _choose(
        self, row: int, kind: MediaKind, label: str, link: str | None, written: list[str]
    ) -> Media | str:
        xpath = self._page.locator(row)
        url = self._best_address(written)
        saved = self._saved([*written, url] if url else written) if kind == "image" else None
        if url and url[-4:] in (".gif", ".png") and url[url.rfind("/") + 1 : -4] in _EMPTY_PICTURES:
            url, written = None, []
        elif saved and url and _names_placeholder(url):
            url = None
        if url is None and (
            saved or any(not address.startswith(("data:", "about:")) for address in written)
        ):
            where = "is embedded in the page" if saved else "has a private or unusable address"
            message = f"This {kind} {where}, so only its description is shown."
            self._context.review.append(ReviewItem("media-withheld", message, xpath))
        if not (url or saved or label):
            return "no-address"
        media_type, data = saved or (None, None)
        return Media(kind, url, label, None if link == url else link, data, media_type, xpath)

    def _addresses(self, row: int) -> Iterator[str]:
        page = self._page
        style = page.attribute(row, "style")
        variable = style and _SAVED_VARIABLE.search(style)
        if variable and (saved := self._saved_variables.get(variable[1])):
            self._context.count_repeat(saved)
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
                        yield from _by_size(value)[: None if self._context.images else 1]
                    elif name == "src" or "/" in value or "." in value:
                        yield value

    @cached_property
    def _saved_variables(self) -> dict[str, str]:
        page = self._page
        sheets = (page.node(row).raw_text for row in page.rows("style"))
        return {name: url for sheet in sheets for name, url in _SAVED_DEFINITION.findall(sheet)}

    def _resolve(self, written: str) -> str | None:
        if written.startswith("data:"):
            return None
        base = self._page.base.url
        self._context.count_repeat(base)
        if url := web_address(written, base):
            return None if is_private(url) else url
        if base or not (relative := relative_address(written)):
            return None
        # Without a base an address stays as written, but `//host/` names a host all the same.
        return (
            None if is_private(web_address(relative, "https://base.invalid/") or "") else relative
        )

    def _saved(self, addresses: list[str]) -> tuple[str, bytes] | None:
        images, base = self._context.images, self._page.base.url
        for address in addresses if images else ():
            # Chromium leaves a `source` relative, and names the saved picture in full.
            if saved := images.get(address) or images.get(web_address(address, base) or address):
                return saved
        # Beside a real address, an embedded image is only its blurred preview.
        embedded = [address for address in addresses if address.startswith("data:image/")]
        for address in embedded if embedded and _is_placeholder(addresses[0]) else ():
            if not _is_empty_canvas(address):
                from w3lib.url import parse_data_uri  # brings in urllib, http and ssl

                try:
                    # Given a str, w3lib first escapes it, at many times its size in memory.
                    parsed = parse_data_uri(address.encode().translate(None, b"\t\n\r"))
                except ValueError:
                    continue
                return parsed.media_type, parsed.data
        return None

    def _noscript_copy(self, row: int) -> int | None:
        """The copy in `noscript` that directly follows a lazy image."""
        page, atoms = self._page, self._page.atoms
        end = page.nodes.ends[row]
        for atom in range(end, min(end + 6, len(atoms.prose))):
            if atoms.prose[atom].strip():
                return None
            if atoms.kinds[atom] == _MEDIA:
                other = atoms.owners[atom]
                above = self._context.ancestors(other, 4)
                inert = any(page.nodes.tags[node] == "noscript" and node > row for node in above)
                return other if inert else None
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
def _names_emoji(classes: str) -> bool:
    return _EMOJI_CLASS.search(classes) is not None


@lru_cache(maxsize=256)
def _names_math(classes: str) -> bool:
    return _MATH_CLASS.search(classes) is not None


def _names_placeholder(address: str) -> bool:
    for part in address.lower().split("?"):
        if part.endswith(_PICTURE_ENDINGS) and _PLACEHOLDER.search(part[-_LONGEST_PLACEHOLDER:]):
            return True
    return False


def _is_placeholder(address: str) -> bool:
    """A real picture beats a placeholder or an embedded preview."""
    return address.startswith("data:") or _names_placeholder(address[-200:])


def _is_empty_canvas(address: str) -> bool:
    """Lazy loaders hold an image's place with a one-pixel GIF or an SVG that draws nothing."""
    if address.startswith("data:image/svg"):
        return len(address) < 2 * _LARGEST_PLACEHOLDER
    return address.startswith("data:image/gif") and len(address) < _LARGEST_PLACEHOLDER


def _by_size(source_set: str) -> list[str]:
    """The addresses, largest first. A browser saves the one that it chose, whatever its size."""
    candidates = sorted(_CANDIDATE.findall(source_set), key=lambda found: -float(found[1] or 1))
    return [address for address, _ in candidates]
