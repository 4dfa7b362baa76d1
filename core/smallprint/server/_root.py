"""The one folder that the server may read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from smallprint.base import ConfigError, InputError, is_url
from smallprint.sources import holds_resources

_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")


class Root:
    def __init__(self, folder: Path) -> None:
        # A client starts the server without a shell, so nothing else expands the tilde.
        expanded = os.path.expanduser(folder)  # noqa: PTH111 (Path's raises for an unknown user)
        self.folder = Path(os.path.realpath(expanded))
        if not self.folder.is_dir():
            raise ConfigError(f"the root {folder} is not a folder")

    def resolve(self, name: str) -> Path:
        """The file that a name leads to, once every link is followed. Raises `InputError`."""
        if is_url(name):
            raise InputError(
                "this tool fetches nothing; give the path of a saved page, as fetch_page does if"
                " the server was started with --allow-fetch"
            )
        if (path := self._inside(name)) and path.is_file():
            return path
        # One message for all, so that it tells nothing of what lies outside.
        raise InputError(f"{name!r} is not a file under the root; list_snapshots shows what is")

    def is_folder(self, name: str) -> bool:
        return (path := self._inside(name)) is not None and path.is_dir()

    def snapshots(self, below: str = "") -> Iterator[str]:
        """The paths from the root of the saved pages in one of its folders, in a fixed order."""
        top = self._inside(below)
        for folder, subfolders, files in os.walk(top) if top else ():
            subfolders[:] = sorted(
                name
                for name in subfolders
                if not name.startswith(".") and not holds_resources(f"{folder}/{name}")
            )
            for file in sorted(files):
                name = Path(folder, file).relative_to(self.folder).as_posix()
                if file.lower().removesuffix(".gz").endswith(_SUFFIXES) and self._admits(name):
                    yield name

    def _inside(self, name: str) -> Path | None:
        try:
            path = Path(os.path.realpath(self.folder / name, strict=True))
        except (OSError, ValueError):
            return None
        return path if path.is_relative_to(self.folder) else None

    def _admits(self, name: str) -> bool:
        try:
            name.encode()  # a name that is not Unicode cannot travel in JSON
            self.resolve(name)
        except (InputError, UnicodeError):
            return False
        return True
