"""What the tools answer: the snapshots under one root, a page at a time."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeVar

import attrs

from smallprint.base import ConfigError, InputError
from smallprint.config import Config
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.server._root import Root
from smallprint.sources import Snapshot

T = TypeVar("T")
Answer = dict[str, Any]

PAGE_BYTES = 24_000
_SMALLEST_PAGE = 1_000
_MOST_REVIEW_ITEMS = 20
_CACHED_SNAPSHOTS = 4


class _Extracted(NamedTuple):
    result: Result
    pages: list[Answer]


class Library:
    def __init__(self, root: Path, config: Config, page_bytes: int = PAGE_BYTES) -> None:
        if page_bytes < _SMALLEST_PAGE:
            raise ConfigError(f"--page-bytes must be at least {_SMALLEST_PAGE}")
        paging = {"chunks": {"max_bytes": page_bytes, "heading_level": 0}}
        self._pipeline = Pipeline(attrs.evolve(config, options=config.options | paging))
        self._root, self._page_bytes = Root(root), page_bytes
        self._extract = lru_cache(_CACHED_SNAPSHOTS)(self._extract_anew)
        # The SDK calls tools from several threads, and a result's tree is not made for that.
        self._lock = Lock()

    @property
    def problems(self) -> tuple[str, ...]:
        return self._pipeline.problems

    def snapshots(self, page: int) -> Answer:
        pages = self._paged(self._root.snapshots())
        return _position(page, pages) | {"snapshots": pages[page - 1]}

    def read(self, path: str, page: int, url: str | None) -> Answer:
        with self._lock:
            result, pages = self._open(path, url)
            small_print = result.evidence.small_print
        metadata = attrs.asdict(result.metadata, filter=lambda field, _: field.name != "sources")
        return {
            **_identity(path, result),
            **_position(page, pages),
            "metadata": metadata,
            "headings": pages[page - 1]["headings"],
            "markdown": pages[page - 1]["text"],
            "footnotes": pages[page - 1]["footnotes"],
            "notices": [attrs.asdict(notice) for notice in small_print],
            "review": [attrs.asdict(item) for item in result.review[:_MOST_REVIEW_ITEMS]],
            "review_count": len(result.review),
            "omission_count": len(result.omitted),
        }

    def omissions(self, path: str, page: int) -> Answer:
        with self._lock:
            result = self._open(path, None).result
        pages = self._paged(self._entries(result))
        return _identity(path, result) | _position(page, pages) | {"omissions": pages[page - 1]}

    def locate(self, path: str, quote: str) -> Answer:
        with self._lock:
            result = self._open(path, None).result
            return _identity(path, result) | result.evidence.locate(quote).to_dict()

    def _open(self, path: str, url: str | None) -> _Extracted:
        """The file is read each time, so a page that was saved again is never served stale."""
        limits = self._pipeline.config.limits
        return self._extract(Snapshot.from_file(self._root.resolve(path), url, limits=limits))

    def _extract_anew(self, snapshot: Snapshot) -> _Extracted:
        result = self._pipeline.run(snapshot)
        lines = result.render("chunks").removesuffix("\n").split("\n")
        return _Extracted(result, [json.loads(line) for line in lines])

    def _entries(self, result: Result) -> Iterator[Answer]:
        """An entry too long for a page comes in parts, each with the same locator."""
        step = self._page_bytes // 5
        for omission in result.omitted:
            for at in range(0, len(omission.text) or 1, step):
                entry = attrs.asdict(omission, filter=lambda _, value: value is not None)
                yield entry | {"text": omission.text[at : at + step]}

    def _paged(self, items: Iterable[T]) -> list[list[T]]:
        pages: list[list[T]] = [[]]
        used = 0
        for item in items:
            size = len(json.dumps(item, ensure_ascii=False).encode())
            if pages[-1] and used + size > self._page_bytes:
                pages.append([])
                used = 0
            pages[-1].append(item)
            used += size
        return pages


def _identity(path: str, result: Result) -> Answer:
    return {
        "path": path,
        "sha256": result.source.sha256,
        "status": result.status,
        "held": result.held,
        "fetch_verified": result.source.fetch_verified,
    }


def _position(page: int, pages: Sequence[object]) -> Answer:
    if not 1 <= page <= len(pages):
        raise InputError(f"there is no page {page}; the pages run from 1 to {len(pages)}")
    return {"page": page, "pages": len(pages)}
