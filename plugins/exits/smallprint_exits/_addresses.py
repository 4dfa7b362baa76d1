"""A reading without its addresses or its pictures, for a reader who pays for every token."""

from typing import Any

import attrs

from smallprint import Result
from smallprint.document import Cell, Footnote, LineBreak, Media, Reading, Text, reading

_CONTENTS = ("inlines", "blocks", "items", "rows", "title", "summary", "caption", "terms")
_BYLINE = ("author", "date")


@attrs.frozen(kw_only=True)
class AddressOptions:
    """The options of an exit that can leave out addresses."""

    link_addresses: bool = attrs.field(
        default=True, metadata={"help": "keep the addresses of links, videos and attachments"}
    )
    images: bool = attrs.field(
        default=True, metadata={"help": "keep pictures, and not only their descriptions"}
    )

    def reading(self, result: Result) -> Reading:
        whole = reading(result)
        if self.link_addresses and self.images:
            return whole
        return Reading(*map(self._kept, (whole.blocks, whole.footnotes, whole.notices)))

    def _kept(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(kept for value in values if (kept := self._stripped(value)) is not None)

    def _stripped(self, value: Any) -> Any:
        match value:
            case tuple():
                return self._kept(value)
            case Text(text, style) if style.link and not self.link_addresses:
                return Text(text, attrs.evolve(style, link=None))
            case Media():
                return self._stripped_media(value)
        names = (name for name in (*_CONTENTS, *_BYLINE) if hasattr(value, name))
        changes = {name: self._kept(getattr(value, name)) for name in names}
        if not changes:
            return value
        has_content = any(not _is_blank(item) for items in changes.values() for item in items)
        # A cell holds its column open, and a note has references.
        is_kept = has_content or isinstance(value, Cell | Footnote)
        return attrs.evolve(value, **changes) if is_kept else None

    def _stripped_media(self, media: Media) -> Media | None:
        """Media with neither an address nor a label go, with whatever held only them."""
        link = media.link if self.link_addresses else None
        if self.images if media.kind == "image" else self.link_addresses:
            return attrs.evolve(media, link=link)
        return attrs.evolve(media, url=None, link=link, data=None) if media.label else None


def _is_blank(item: object) -> bool:
    return isinstance(item, LineBreak) or (isinstance(item, Text) and item.text.isspace())
