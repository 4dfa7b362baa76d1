"""The one folder that the server may read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from smallprint.base import ConfigError, InputError

_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")


class Root:
    def __init__(self, folder: Path) -> None:
        # A client starts the server without a shell, so nothing else expands the tilde.
        expanded = os.path.expanduser(folder)  # noqa: PTH111 (Path's raises for an unknown user)
        self._folder = Path(os.path.realpath(expanded))
        if not self._folder.is_dir():
            raise ConfigError(f"the root {folder} is not a folder")

    def resolve(self, name: str) -> Path:
        """The file that a name leads to, once every link is followed. Raises `InputError`."""
        if name.startswith(("http://", "https://")):
            raise InputError("smallprint fetches nothing; give the path of a saved page")
        try:
            path = Path(os.path.realpath(self._folder / name, strict=True))
            if path.is_relative_to(self._folder) and path.is_file():
                return path
        except (OSError, ValueError):
            pass
        # One message for all, so that it tells nothing of what lies outside.
        raise InputError(f"{name!r} is not a file under the root; list_snapshots shows what is")

    def snapshots(self) -> Iterator[str]:
        """The relative paths of the saved pages, in a fixed order."""
        for folder, subfolders, files in os.walk(self._folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for file in sorted(files):
                name = Path(folder, file).relative_to(self._folder).as_posix()
                if file.lower().removesuffix(".gz").endswith(_SUFFIXES) and self._admits(name):
                    yield name

    def _admits(self, name: str) -> bool:
        try:
            name.encode()  # a name that is not Unicode cannot travel in JSON
            self.resolve(name)
        except (InputError, UnicodeError):
            return False
        return True
