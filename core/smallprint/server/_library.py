"""What the tools answer: the snapshots under one root, a page at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import attrs

from smallprint.base import ConfigError, InputError, LimitError
from smallprint.changes import Diff
from smallprint.checking import CheckReport, check_summary
from smallprint.config import Config
from smallprint.locating import Location
from smallprint.pipeline import Pipeline
from smallprint.result import Result
from smallprint.server._paging import Answer, Entry, paged, truncated
from smallprint.server._reading import ContentPages
from smallprint.server._root import Root
from smallprint.sources import Snapshot

if TYPE_CHECKING:
    from smallprint.fetching import Fetcher

PAGE_BYTES = 24_000
_SMALLEST_PAGE = 1_000
_CACHED_SNAPSHOTS = 4
_MOST_CHECKED_PAGES = 50
_LONGEST_ECHO = 40  # characters of the quote, for each thousand bytes of an answer


class _File(NamedTuple):
    """Changes when the page is saved again."""

    name: str
    modified: int
    size: int


class _Named(NamedTuple):
    path: str
    snapshot: Snapshot


class Library:
    def __init__(self, root: Path, config: Config, page_bytes: int = PAGE_BYTES) -> None:
        if page_bytes < _SMALLEST_PAGE:
            raise ConfigError(f"--page-bytes must be at least {_SMALLEST_PAGE}")
        self._pipeline, self._root, self._page_bytes = Pipeline(config), Root(root), page_bytes
        self._extract = lru_cache(_CACHED_SNAPSHOTS)(self._pipeline.run)
        self._content = lru_cache(_CACHED_SNAPSHOTS)(self._paged_content)
        # An agent asks for an answer's pages one after another.
        self._search = lru_cache(1)(self._search_files)
        self._check = lru_cache(1)(self._check_snapshots)
        self._diff = lru_cache(1)(self._diff_snapshots)
        # The SDK calls tools from several threads, and a result's tree is not made for that.
        self._lock = Lock()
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
        return paged({"snapshots": []}, names, page, self._page_bytes)

    def read(self, path: str, page: int, url: str | None) -> Answer:
        with self._lock:
            return self._content(path, self._snapshot(path, url)).page(page)

    def omissions(self, path: str, page: int) -> Answer:
        with self._lock:
            result = self._open(path)
            omitted = result.omitted
        entries = (
            ("omissions", attrs.asdict(omission, filter=lambda _, value: value is not None))
            for omission in omitted
        )
        return paged(_identity(path, result) | {"omissions": []}, entries, page, self._page_bytes)

    def caveats(self, path: str, page: int) -> Answer:
        with self._lock:
            result = self._unless_held(self._named(path))
            caveats = result.caveats
        fixed = _identity(path, result) | {"caveat_count": len(caveats), "caveats": []}
        entries = (("caveats", attrs.asdict(caveat)) for caveat in caveats)
        return paged(fixed, entries, page, self._page_bytes)

    def locate(self, path: str, quote: str, page: int = 1) -> Answer:
        if self._root.is_folder(path):
            return self._locate_in_folder(path, quote, page)
        with self._lock:
            result = self._open(path)
            location = result.evidence.locate(quote)
        fields: Answer = location.to_dict()
        fixed = _identity(path, result) | fields | self._location_frame(quote)
        if location.nearest:
            fixed["nearest"] = truncated(fields["nearest"], self._page_bytes // 4)
        return paged(fixed, _location_entries(location), page, self._page_bytes)

    def check(self, paths: Sequence[str], summary: str, page: int) -> Answer:
        paths = list(dict.fromkeys(paths))
        if not 1 <= len(paths) <= _MOST_CHECKED_PAGES:
            raise InputError(f"give from 1 to {_MOST_CHECKED_PAGES} pages to check against")
        with self._lock:
            report = self._check(tuple(map(self._named, paths)), summary)
        fields = report.to_dict()
        passages = (passage for found in fields["sources"] for passage in found["passages"])
        for item in (*fields["findings"], *passages):
            index = item.pop("page")
            item["path"] = None if index is None else paths[index]
        fixed = fields | {"finding_count": len(report.findings), "findings": [], "sources": []}
        entries = ((name, item) for name in ("findings", "sources") for item in fields[name])
        return paged(fixed, entries, page, self._page_bytes)

    def compare(
        self, old: str, new: str, page: int, *, caveats_only: bool = False, same_page: bool = False
    ) -> Answer:
        with self._lock:
            diff = self._diff(self._named(old), self._named(new), same_page)
        changes = (diff.caveats_only() if caveats_only else diff).changes
        fixed = {"old": old, "new": new, "change_count": len(changes), "changes": []}
        entries = (("changes", change.to_dict()) for change in changes)
        return paged(fixed, entries, page, self._page_bytes)

    def _locate_in_folder(self, folder: str, quote: str, page: int) -> Answer:
        files = tuple(map(self._file, self._root.snapshots(folder)))
        if not files:
            raise InputError(f"the folder {folder!r} holds no saved page")
        with self._lock:
            totals, entries = self._search(files, quote)
        fixed: Answer = {"path": folder, **totals, **self._location_frame(quote), "failed": []}
        return paged(fixed, entries, page, self._page_bytes)

    def _search_files(self, files: tuple[_File, ...], quote: str) -> tuple[Answer, list[Entry]]:
        """Every match comes before any notice, so the first pages say where the quote is."""
        entries: list[Entry] = []
        count = searched = 0
        for file in files:
            try:
                result = self._pipeline.run(self._snapshot(file.name, None))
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
        totals = {"found": count > 0, "count": count, "searched": searched}
        return totals | {"failed_count": len(files) - searched}, entries

    def _location_frame(self, quote: str) -> Answer:
        most = _LONGEST_ECHO * self._page_bytes // _SMALLEST_PAGE
        echo = quote if len(quote) <= most else quote[:most] + "…"
        return {"quote": echo, "matches": [], "notices": []}

    def _file(self, name: str) -> _File:
        status = self._root.resolve(name).stat()
        return _File(name, status.st_mtime_ns, status.st_size)

    def _snapshot(self, path: str, url: str | None) -> Snapshot:
        """The file is read each time, so a page that was saved again is never served stale."""
        limits = self._pipeline.config.limits
        return Snapshot.from_file(self._root.resolve(path), url, limits=limits)

    def _open(self, path: str) -> Result:
        return self._extract(self._snapshot(path, None))

    def _named(self, path: str) -> _Named:
        return _Named(path, self._snapshot(path, None))

    def _unless_held(self, page: _Named) -> Result:
        result = self._extract(page.snapshot)
        if result.held:
            raise InputError(f"{page.path} is held for review: {result.review[0].message}")
        return result

    def _check_snapshots(self, pages: tuple[_Named, ...], summary: str) -> CheckReport:
        return check_summary(map(self._unless_held, pages), summary)

    def _diff_snapshots(self, old: _Named, new: _Named, same_page: bool) -> Diff:
        return self._unless_held(old).diff(self._unless_held(new), same_page=same_page)

    def _paged_content(self, path: str, snapshot: Snapshot) -> ContentPages:
        result = self._extract(snapshot)
        return ContentPages(result, _identity(path, result), self._page_bytes)


def _identity(path: str, result: Result) -> Answer:
    return {
        "path": path,
        "sha256": result.source.sha256,
        "status": result.status,
        "held": result.held,
        "fetch_verified": result.source.fetch_verified,
    }


def _location_entries(location: Location) -> Iterator[Entry]:
    fields: Answer = location.to_dict()
    return ((name, item) for name in ("matches", "notices") for item in fields[name])
