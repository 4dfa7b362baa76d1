"""`smallprint publish obsidian`."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

import attrs

from smallprint import ConfigError, Result, SmallprintError
from smallprint.document import Media, Reading, own_inlines, walk
from smallprint_exits._addresses import AddressOptions

_SUFFIXES = {
    f"image/{subtype}": suffix
    for suffix, subtypes in {
        ".avif": ("avif",),
        ".bmp": ("bmp", "x-ms-bmp"),
        ".gif": ("gif",),
        ".heic": ("heic", "heif"),
        ".ico": ("x-icon", "vnd.microsoft.icon"),
        ".jpg": ("jpeg", "jpg", "pjpeg"),
        ".jxl": ("jxl",),
        ".png": ("png", "apng", "x-png"),
        ".svg": ("svg+xml",),
        ".tiff": ("tiff",),
        ".webp": ("webp",),
    }.items()
    for subtype in subtypes
}
# A page must not choose a suffix that something would run.
_UNKNOWN_SUFFIX = ".bin"


@attrs.frozen(kw_only=True)
class ObsidianPublisher(AddressOptions):
    """Write a note, and the pictures that the snapshot holds, into an Obsidian vault."""

    vault: str | None = attrs.field(default=None, metadata={"help": "the vault's folder"})
    folder: str = attrs.field(
        default="", metadata={"help": "the note's folder, from the top of the vault"}
    )
    attachments: str = attrs.field(
        default="attachments", metadata={"help": "the images' folder, from the top of the vault"}
    )
    name: str | None = attrs.field(
        default=None, metadata={"help": "the note's name, instead of the page's title"}
    )

    def publish(self, result: Result, progress: Callable[[str], None]) -> str:
        if not self.vault:
            raise ConfigError("say where the note goes with --vault DIR")
        vault = Path(os.path.expanduser(self.vault)).resolve()  # noqa: PTH111 (Path's can raise)
        if not vault.is_dir():
            raise ConfigError(f"the vault {self.vault} is not an existing folder")
        try:
            return str(self._write(result, vault, progress))
        except OSError as error:
            raise SmallprintError(f"cannot write in {vault}: {error}") from None

    def _write(self, result: Result, vault: Path, progress: Callable[[str], None]) -> Path:
        from smallprint_exits.obsidian._note import note
        from smallprint_exits.obsidian._vault import folder_in, safe_stem, store

        folder = folder_in(vault, Path(self.folder), "--folder")
        parts, addresses = self.reading(result), {}
        for data, suffix in dict(_embedded(parts)).items():
            images = folder_in(vault, Path(self.attachments), "--attachments")
            path, new = store(images, hashlib.sha256(data).hexdigest()[:16], suffix, data)
            addresses[data] = quote(Path(os.path.relpath(path, folder)).as_posix())
            if new:
                progress(f"saved {path.relative_to(vault)}")
        stem = safe_stem(
            self.name.removesuffix(".md") if self.name else result.metadata.title or ""
        )
        text = note(result, parts, addresses).encode("utf-8", "backslashreplace")
        path, new = store(folder, stem, ".md", text)
        progress(f"{'wrote' if new else 'the vault already has'} {path.relative_to(vault)}")
        return path


def _embedded(parts: Reading) -> Iterator[tuple[bytes, str]]:
    """The bytes and the suffix of each image that the snapshot holds."""
    notes = (block for footnote in parts.footnotes for block in footnote.blocks)
    for block in walk((*parts.blocks, *notes, *parts.notices)):
        for item in (block, *own_inlines(block)):
            if isinstance(item, Media) and item.data:
                yield item.data, _SUFFIXES.get((item.media_type or "").lower(), _UNKNOWN_SUFFIX)
