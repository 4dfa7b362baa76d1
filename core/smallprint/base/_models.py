"""Loads a component's trained model from its file, once for each version of the file."""

import zlib
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

from smallprint.base._errors import ConfigError
from smallprint.base._files import expand_home

Model = TypeVar("Model")

_MOST_CACHED = 8  # A process seldom runs more configurations than this.


class ModelLoader(Generic[Model]):
    """Call it with the path of a user's model, or with `None` for the built-in one.

    `read` turns an open file into a model, and raises `ValueError` if the file holds none. The user
    then gets a `ConfigError` that names the file, the model's `name` and its format's `versions`.
    """

    def __init__(
        self, read: Callable[[BinaryIO], Model], *, built_in: Path, name: str, versions: str
    ) -> None:
        self._read, self._built_in_file = read, built_in
        self._name, self._versions = name, versions
        self._load_cached = lru_cache(_MOST_CACHED)(self._load)

    def __call__(self, path: str | None) -> Model:
        if not path:
            return self._built_in
        file = Path(expand_home(path))
        try:
            status = file.stat()
            revision = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            return self._load_cached(file, revision)
        except OSError as error:
            raise ConfigError(f"cannot read the {self._name} {file}: {error.strerror}") from None

    @cached_property
    def _built_in(self) -> Model:
        return self(str(self._built_in_file))

    def _load(self, file: Path, _revision: tuple[int, ...]) -> Model:
        """`_revision` is only part of the cache's key, so that retrained weights are read again."""
        from tokenize import TokenError
        from zipfile import BadZipFile

        # Besides `ValueError`, numpy and zipfile raise these for a damaged or foreign file.
        damaged = BadZipFile, EOFError, MemoryError, RuntimeError, TokenError, zlib.error
        with file.open("rb") as stream:
            try:
                return self._read(stream)
            except (ValueError, LookupError, TypeError, *damaged):
                message = f"{file} is not a {self._name} of format version {self._versions}"
                raise ConfigError(message) from None
