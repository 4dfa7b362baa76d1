"""Saved pages as the documents that retrieval libraries take: an ID, a text and flat metadata."""

import logging
import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from smallprint.base import InputError, LimitError
from smallprint.batch import snapshots
from smallprint.config import Config
from smallprint.pipeline import Pipeline
from smallprint.result import Chunk, ChunkOptions, Result
from smallprint.sources import Snapshot

Input = str | os.PathLike[str] | Snapshot
Inputs = Input | Iterable[Input]

_LONGEST_VALUE = 200  # characters

_log = logging.getLogger("smallprint")


class FlatDocument(NamedTuple):
    id: str
    text: str
    metadata: dict[str, str | int]


class DocumentSource:
    def __init__(self, config: Config | None, skip_failed: bool, options: dict[str, Any]) -> None:
        self._options: dict[str, Any] = {"link_addresses": False} | options
        ChunkOptions(**self._options)  # refuses a wrong option before any page is read
        self._pipeline, self._skip_failed = Pipeline(config), skip_failed

    def documents(self, inputs: Inputs, fs: Any = None) -> Iterator[FlatDocument]:
        """A snapshot that comes twice is given once, since stores refuse a repeated ID.

        With `fs`, an fsspec file system, the paths are its own.
        """
        seen: set[tuple[str, str | None]] = set()
        for source, snapshot in self._snapshots(inputs, fs):
            if (snapshot.sha256, snapshot.url) not in seen:
                seen.add((snapshot.sha256, snapshot.url))
                yield from self._of_page(source, snapshot)

    def _snapshots(self, inputs: Inputs, fs: Any) -> Iterator[tuple[str | None, Snapshot]]:
        several = [inputs] if isinstance(inputs, str | os.PathLike | Snapshot) else inputs
        for entry, snapshot in snapshots(several, self._pipeline.config.limits, fs):
            if snapshot is not None:
                yield entry.input or entry.url, snapshot
            elif entry.status == "failed":
                self._fail(entry.input, InputError(entry.reason))
            else:
                _log.info("%s was skipped: %s", entry.input, entry.reason)

    def _of_page(self, source: str | None, snapshot: Snapshot) -> Iterator[FlatDocument]:
        name = source or snapshot.sha256
        try:
            result = self._pipeline.run(snapshot)
            chunks = [] if result.held else result.chunks(**self._options)
        except (InputError, LimitError) as error:
            self._fail(name, error)
            return
        if result.held:
            _log.warning("%s is held for review: %s", name, result.review[0].message)
        for index, chunk in enumerate(chunks):
            metadata = _metadata(source, result, chunk) | {"index": index}
            yield FlatDocument(chunk.id, chunk.text_with_caveats, metadata)

    def _fail(self, name: str, error: InputError | LimitError) -> None:
        if not self._skip_failed:
            raise type(error)(f"{name}: {error} (skip_failed=True passes over it)") from None
        _log.warning("%s failed: %s", name, error)


def _metadata(source: str | None, result: Result, chunk: Chunk) -> dict[str, str | int]:
    """Stores take no lists and no `None`."""
    values = {
        # A page keeps this when it is saved again, so that a store can replace its chunks.
        "page_id": result.source.url or source or result.source.sha256,
        "source": source,
        "url": result.source.url,
        "title": (result.metadata.title or "")[:_LONGEST_VALUE],
        "date": result.metadata.date,
        "section": " › ".join(chunk.headings)[-_LONGEST_VALUE:],
        "xpath": chunk.locators[0].xpath if chunk.locators else None,
        "sha256": result.source.sha256,
        "status": result.status,
    }
    return {key: value for key, value in values.items() if value}
