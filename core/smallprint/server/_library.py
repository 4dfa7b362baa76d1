"""What the tools answer: the snapshots under one root, a page at a time."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import attrs

from smallprint.base import ConfigError, InputError, LimitError
from smallprint.checking import check_summary
from smallprint.config import Config
from smallprint.locating import Location
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.server._paging import Answer, Entry, one_page, paged, truncated
from smallprint.server._reading import content_pages
from smallprint.server._root import Root
from smallprint.server._search import RESULTS, Index, SearchedChunk, chunks_of
from smallprint.sources import Snapshot

if TYPE_CHECKING:
    from smallprint.fetching import Fetcher

PAGE_BYTES = 24_000
_SMALLEST_PAGE = 1_000
_CACHED = 4  # results, indexes and answers, of each
_CACHED_CHUNKS = 10_000  # pages, so that one new page does not have a whole folder read again
_MOST_CHECKED_PAGES = 50
_LONGEST_ECHO = 40  # characters of the quote, for each thousand bytes of an answer


class _File(NamedTuple):
    """Changes when the page is saved again, so that nothing stale is served."""

    name: str
    stamp: tuple[int, ...]


class Library:
    def __init__(self, root: Path, config: Config, page_bytes: int = PAGE_BYTES) -> None:
        if page_bytes < _SMALLEST_PAGE:
            raise ConfigError(f"--page-bytes must be at least {_SMALLEST_PAGE}")
        self._pipeline, self._root, self._page_bytes = Pipeline(config), Root(root), page_bytes
        self._open = lru_cache(_CACHED)(self._extract)
        self._chunks = lru_cache(_CACHED_CHUNKS)(self._read_chunks)
        self._index = lru_cache(_CACHED)(self._build_index)
        # An agent asks for an answer's pages one after another.
        self._pages = lru_cache(_CACHED)(lambda build, *arguments: build(*arguments))
        # The SDK calls tools from several threads, and a result's tree is not made for that.
        self._lock = Lock()
        self._progress: Callable[[int, int], None] | None = None
        self._fetcher: Fetcher | None = None

    @property
    def problems(self) -> tuple[str, ...]:
        return self._pipeline.problems

    @property
    def can_fetch(self) -> bool:
        return self._fetcher is not None

    def allow_fetching(self, *, allow_private: bool) -> None:
        from smallprint.fetching import Fetcher  # A server that only reads loads no HTTP client.

        self._fetcher = Fetcher(self._pipeline, allow_private=allow_private, polite=True)

    def fetch(self, url: str) -> str:
        """Save a page in the root, and give its path from there."""
        assert self._fetcher
        saved = self._fetcher.save(url, folder=self._root.folder).path
        assert saved
        return saved.name

    def snapshots(self, page: int) -> Answer:
        names = (("snapshots", name) for name in self._root.snapshots())
        return one_page(paged({"snapshots": []}, names, self._page_bytes), page)

    def read(
        self,
        path: str,
        page: int,
        url: str | None,
        section: str | None = None,
        *,
        addresses: bool = True,
    ) -> Answer:
        return self._answer(page, self._content, self._file(path), url, section, addresses)

    def omissions(self, path: str, page: int) -> Answer:
        return self._answer(page, self._omissions, self._file(path))

    def caveats(self, path: str, page: int) -> Answer:
        return self._answer(page, self._caveats, self._file(path))

    def locate(self, path: str, quote: str, page: int = 1) -> Answer:
        if self._root.is_folder(path):
            return self._answer(page, self._locations, path, self._files(path), quote)
        return self._answer(page, self._location, self._file(path), quote)

    def search(
        self,
        query: str,
        path: str,
        page: int = 1,
        limit: int = RESULTS,
        progress: Callable[[int, int], None] | None = None,
    ) -> Answer:
        """`progress` is told how many of the pages have been read."""
        is_folder = self._root.is_folder(path)
        files = self._files(path) if is_folder else (self._file(path),)
        with self._lock:
            self._progress = progress
            index, failed = self._index(files)
        if failed and not is_folder:
            raise InputError(failed[0])
        entries = [("results", hit) for hit in index.search(query, limit)]
        fixed = {"searched": len(files) - len(failed), "failed_count": len(failed), "results": []}
        return one_page(paged(fixed, entries, self._page_bytes), page)

    def check(self, paths: Sequence[str], summary: str, page: int) -> Answer:
        paths = list(dict.fromkeys(paths))
        if not 1 <= len(paths) <= _MOST_CHECKED_PAGES:
            raise InputError(f"give from 1 to {_MOST_CHECKED_PAGES} pages to check against")
        return self._answer(page, self._findings, tuple(map(self._file, paths)), summary)

    def compare(
        self, old: str, new: str, page: int, *, caveats_only: bool = False, same_page: bool = False
    ) -> Answer:
        files = self._file(old), self._file(new)
        return self._answer(page, self._changes, *files, caveats_only, same_page)

    def _answer(self, page: int, build: Callable[..., list[Answer]], *given: Hashable) -> Answer:
        with self._lock:
            return one_page(self._pages(build, *given), page)

    def _content(
        self, file: _File, url: str | None, section: str | None, addresses: bool
    ) -> list[Answer]:
        result = self._open(file, url)
        identity = _identity(file, result)
        return content_pages(result, identity, self._page_bytes, section, addresses=addresses)

    def _omissions(self, file: _File) -> list[Answer]:
        result = self._open(file, None)
        entries = (
            ("omissions", attrs.asdict(omission, filter=lambda _, value: value is not None))
            for omission in result.omitted
        )
        return paged(_identity(file, result) | {"omissions": []}, entries, self._page_bytes)

    def _caveats(self, file: _File) -> list[Answer]:
        result = self._unless_held(file)
        fixed = _identity(file, result) | {"caveat_count": len(result.caveats), "caveats": []}
        entries = (("caveats", attrs.asdict(caveat)) for caveat in result.caveats)
        return paged(fixed, entries, self._page_bytes)

    def _location(self, file: _File, quote: str) -> list[Answer]:
        result = self._open(file, None)
        location = result.evidence.locate(quote)
        fields: Answer = location.to_dict()
        fixed = _identity(file, result) | fields | self._location_frame(quote)
        if location.nearest:
            fixed["nearest"] = truncated(fields["nearest"], self._page_bytes // 4)
        return paged(fixed, _location_entries(location), self._page_bytes)

    def _locations(self, folder: str, files: tuple[_File, ...], quote: str) -> list[Answer]:
        """Every match comes before any notice, so the first pages say where the quote is."""
        entries: list[Entry] = []
        count = searched = 0
        for file in files:
            try:
                result = self._extract(file, None)
            except (InputError, LimitError) as error:
                entries.append(("failed", {"path": file.name, "reason": str(error)}))
                continue
            location = result.evidence.locate(quote, nearest=False)
            count, searched = count + location.count, searched + 1
            about = {"held": result.held, "whole_words": location.whole_words}
            about["shortened"] = location.shortened
            for name, item in _location_entries(location) if location else ():
                extra = about if name == "matches" else {}
                entries.append((name, {"path": file.name} | item | extra))
        entries.sort(key=lambda entry: entry[0] != "matches")
        fixed: Answer = {"path": folder, "found": count > 0, "count": count, "searched": searched}
        fixed |= {"failed_count": len(files) - searched, **self._location_frame(quote)}
        return paged(fixed | {"failed": []}, entries, self._page_bytes)

    def _location_frame(self, quote: str) -> Answer:
        most = _LONGEST_ECHO * self._page_bytes // _SMALLEST_PAGE
        echo = quote if len(quote) <= most else quote[:most] + "…"
        return {"quote": echo, "matches": [], "notices": []}

    def _findings(self, files: tuple[_File, ...], summary: str) -> list[Answer]:
        fields = check_summary(map(self._unless_held, files), summary).to_dict()
        passages = (passage for found in fields["sources"] for passage in found["passages"])
        for item in (*fields["findings"], *passages):
            index = item.pop("page")
            item["path"] = None if index is None else files[index].name
        fixed = fields | {"finding_count": len(fields["findings"]), "findings": [], "sources": []}
        entries = ((name, item) for name in ("findings", "sources") for item in fields[name])
        return paged(fixed, entries, self._page_bytes)

    def _changes(self, old: _File, new: _File, caveats_only: bool, same_page: bool) -> list[Answer]:
        diff = self._unless_held(old).diff(self._unless_held(new), same_page=same_page)
        diff = diff.caveats_only() if caveats_only else diff
        fixed: Answer = {"old": old.name, "new": new.name, "summary": diff.summary}
        fixed |= {"change_count": len(diff.changes), "changes": []}
        return paged(fixed, (("changes", c.to_dict()) for c in diff.changes), self._page_bytes)

    def _build_index(self, files: tuple[_File, ...]) -> tuple[Index, list[str]]:
        """The index, and why each page that it lacks could not be read."""
        chunks, failed = [], []
        for done, file in enumerate(files, 1):
            try:
                chunks += self._chunks(file)
            except (InputError, LimitError) as error:
                failed.append(str(error))
            if self._progress:
                self._progress(done, len(files))
        return Index(chunks), failed

    def _read_chunks(self, file: _File) -> list[SearchedChunk]:
        return chunks_of(file.name, self._unless_held(file))

    def _file(self, name: str) -> _File:
        status = self._root.resolve(name).stat()
        return _File(name, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))

    def _files(self, folder: str) -> tuple[_File, ...]:
        if files := tuple(map(self._file, self._root.snapshots(folder))):
            return files
        raise InputError(f"the folder {folder!r} holds no saved page")

    def _extract(self, file: _File, url: str | None) -> Result:
        path, limits = self._root.resolve(file.name), self._pipeline.config.limits
        return self._pipeline.run(Snapshot.from_file(path, url, limits=limits))

    def _unless_held(self, file: _File) -> Result:
        result = self._open(file, None)
        if result.held:
            raise InputError(f"{file.name} is held for review: {result.review[0].message}")
        return result


def _identity(file: _File, result: Result) -> Answer:
    return {
        "path": file.name,
        "sha256": result.source.sha256,
        "status": result.status,
        "held": result.held,
        "fetch_verified": result.source.fetch_verified,
    }


def _location_entries(location: Location) -> Iterator[Entry]:
    fields: Answer = location.to_dict()
    return ((name, item) for name in ("matches", "notices") for item in fields[name])
