"""Pictures, recordings and frames: which of their addresses is safe to show, if any is."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from smallprint.accounting import CORE, Cause, Fate, ReviewItem, Settlement
from smallprint.base import Limits, is_private, relative_address, web_address
from smallprint.document import Math, Media, MediaKind, Text
from smallprint.markup import MediaRole, Role
from smallprint.page import AtomKind, Page, collapse, embedded_kind

_KINDS: dict[str, MediaKind] = {
    "img": "image",
    "video": "video",
    "audio": "audio",
    "iframe": "embed",
}
_Saved = tuple[str, bytes]  # a media type and the picture itself


class MediaReader:
    def __init__(
        self,
        page: Page,
        address: Callable[[int], str | None],
        images: Mapping[str, _Saved],
        limits: Limits,
        roles: Mapping[int, Role],
    ) -> None:
        self._page, self._address, self._images, self._roles = page, address, images, roles
        self.limits, self._repeated = limits, 0
        self._found: dict[int, tuple[MediaRole, str | None, _Saved | None]] = {}
        self.review: list[ReviewItem] = []

    def omit_unshowable(self, settlement: Settlement) -> None:
        """A kept element with no address and no words goes to the ledger, even against a keep."""
        atoms, atom = self._page.atoms, -1
        while (atom := atoms.kinds.find(AtomKind.MEDIA, atom + 1)) >= 0:
            if settlement.of[atom] and (reason := self._look_up(atoms.owners[atom])):
                settlement.assign(atom, atom + 1, Fate.OMITTED, Cause(reason, CORE, by_markup=True))

    def read(self, row: int, link: str | None) -> Media | Text | Math:
        """What a kept element shows, inside a link that leads to `link`."""
        role, url, saved = self._found[row]
        if role.kind == "formula":
            return Math(role.label)
        if role.kind == "emoji" or role.kind == "link":
            return Text(role.label or url or "")
        if role.link and (not link or "#" in link):
            link = self._resolve(role.link) or link
        media_type, data = saved or (None, None)
        link, xpath = None if link == url else link, self._page.locator(row)
        return Media(role.kind, url, role.label, link, data, media_type, xpath)

    def _look_up(self, row: int) -> str | None:
        """The reason that the element shows nothing, or `None` if it shows something."""
        role = self._roles.get(row)
        if not isinstance(role, MediaRole) and not (role := self._standard_role(row)):
            return "no-address"
        if (label := collapse(role.label)) != role.label:
            role = role._replace(label=label)
        kind, written = role.kind, role.addresses
        if kind == "link":
            url = self._address(row)
        else:
            url = next(filter(None, map(self._resolve, written)), None)
        saved = self._saved(row, [*written, url] if url else written) if kind == "image" else None
        self._found[row] = role, url, saved
        if url is None and (saved or not all(x.startswith(("data:", "about:")) for x in written)):
            where = "is embedded in the page" if saved else "has a private or unusable address"
            message = f"This {kind} {where}, so only its description is shown."
            self.review.append(ReviewItem("media-withheld", message, self._page.locator(row)))
        if url or saved or (label and kind != "link"):
            return None
        return "decoration" if kind == "emoji" else "no-address"

    def _standard_role(self, row: int) -> MediaRole | None:
        node = self._page.node(row)
        if node.tag in ("object", "embed"):
            address = (node.get("data") or node.get("src") or "").strip()
            name = node.get("aria-label") or node.get("title") or ""
            shown = embedded_kind(address, node.get("type")) or "embed"
            return MediaRole(shown, (address,) if address else (), name)
        if (kind := _KINDS.get(node.tag)) is None:
            return None
        sources = ((part.get("src") or "").strip() for part in (node, *node.descendants("source")))
        label = node.get("alt") if kind == "image" else node.get("title") or node.get("aria-label")
        return MediaRole(kind, tuple(filter(None, sources)), label or "")

    def _resolve(self, written: str) -> str | None:
        if written.startswith("data:"):
            return None
        base = self._page.base.url
        self._count_repeat(base or "")
        if url := web_address(written, base):
            return None if is_private(url) else url
        if base or not (relative := relative_address(written)):
            return None
        # Without a base an address stays as written, but `//host/` names a host all the same.
        return (
            None if is_private(web_address(relative, "https://base.invalid/") or "") else relative
        )

    def _saved(self, row: int, addresses: Sequence[str]) -> _Saved | None:
        page, images, base = self._page, self._images, self._page.base.url
        for address in addresses if images else ():
            # Chromium leaves a `source` relative, and names the saved picture in full.
            if saved := images.get(address) or images.get(web_address(address, base) or address):
                return saved
        for address in addresses:
            if address.startswith("data:image/"):
                from w3lib.url import parse_data_uri  # brings in urllib, http and ssl

                # A picture that is not in the element itself may be shared by any number of them.
                own = (page.attribute(row, name) or "" for name in page.attribute_names(row))
                self._count_repeat("" if any(address in value for value in own) else address)
                try:
                    # Given a str, w3lib first escapes it, at many times its size in memory.
                    parsed = parse_data_uri(address.encode().translate(None, b"\t\n\r"))
                except ValueError:
                    continue
                return parsed.media_type, parsed.data
        return None

    def _count_repeat(self, address: str) -> None:
        self._repeated += len(address)
        if self._repeated > self.limits.repeated_characters:
            self.limits.check("repeated_characters", self._repeated)
