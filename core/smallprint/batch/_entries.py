"""What a batch says about each page, and about the whole."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

import attrs
from attrs.converters import optional

from smallprint.base import clean_address, dump_json
from smallprint.result import Result

SCHEMA_VERSION = 1
_ARC = "it is an ARC archive; convert it to WARC, as `warcio recompress` does"
PACKED_ARCHIVES = {
    ".wacz": "it is a WACZ; unzip it and batch the WARCs in its `archive` folder",
    ".warc.zst": "it is a WARC compressed with Zstandard; decompress it and batch the `.warc`",
    ".arc": _ARC,
    ".arc.gz": _ARC,
    ".webarchive": "it is a Safari web archive; save the page as HTML source instead",
}
_FAILURES_KEPT = 10

Status = Literal["done", "held", "failed", "skipped"]


@attrs.frozen(kw_only=True)
class Entry:
    """A line of the manifest: what became of one file, or of one record of a WARC."""

    input: str
    """The file's absolute path or URL."""
    name: str
    """Its path below the folder that holds all the inputs."""
    status: Status
    reason: str | None = None
    """Why the page is not done."""
    url: str | None = attrs.field(default=None, converter=optional(clean_address))
    sha256: str | None = None
    record_id: str | None = None
    offset: int | None = None
    review: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    """The codes of the page's review items, each once."""
    outputs: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    """The page's files, or its shard, relative to the output folder."""


@attrs.frozen
class Outcome:
    """One page of a stream. A failed or skipped page has only its entry."""

    entry: Entry
    result: Result | None = attrs.field(default=None, repr=False)
    rendered: Mapping[str, str] = attrs.field(factory=dict, repr=False, hash=False)
    """The page in each of the configuration's exits, by name."""


@attrs.frozen(kw_only=True)
class Summary:
    """The counts of a batch's entries, earlier runs included."""

    total: int = 0
    done: int = 0
    held: int = 0
    failed: int = 0
    skipped: int = 0
    truncated: int = 0
    """Pages, done or held, whose source was cut short."""
    reused: int = 0
    """Entries that an earlier run had finished."""
    failures: tuple[Entry, ...] = ()
    """The first ten that failed. The manifest has them all."""
    packed: tuple[Entry, ...] = ()
    """The first ten archives that were skipped because they have to be unpacked."""
    spared: Mapping[str, str | None] = attrs.field(factory=dict, hash=False)
    """The edited files that this run left alone, each with the file that it wrote instead."""

    @property
    def finished(self) -> int:
        return self.done + self.held + self.failed + self.skipped


def counted(
    summary: Summary, entries: Iterable[Entry], *, planned: int = 0, reused: bool = False
) -> Summary:
    counts = attrs.asdict(summary, recurse=False)
    counts["total"] += planned
    for entry in entries:
        counts[entry.status] += 1
        counts["truncated"] += "truncated" in entry.review
        counts["reused"] += reused
        if entry.status == "failed" and len(counts["failures"]) < _FAILURES_KEPT:
            counts["failures"] += (entry,)
        packed = entry.status == "skipped" and entry.reason in PACKED_ARCHIVES.values()
        if packed and len(counts["packed"]) < _FAILURES_KEPT:
            counts["packed"] += (entry,)
    return Summary(**counts)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


def content_key(record_id: str | None, sha256: str | None) -> str | None:
    """The same for a page wherever its file lies, and however its WARC is compressed."""
    return digest(record_id, sha256)[:16] if record_id and sha256 else sha256


def manifest_lines(entries: Iterable[Entry]) -> bytes:
    return b"".join(_line(attrs.asdict(entry, recurse=False)) for entry in entries)


def parse_manifest_lines(lines: bytes) -> Iterator[Entry]:
    for fields in map(json.loads, lines.splitlines()):
        del fields["schema_version"]
        yield Entry(**fields)


def shard_line(outcome: Outcome) -> bytes:
    """Holds no absolute path, so a shard's bytes are the same wherever it was made."""
    fields = attrs.asdict(outcome.entry, recurse=False)
    del fields["input"], fields["outputs"]
    return _line(fields | {"rendered": outcome.rendered})


def _line(fields: dict[str, object]) -> bytes:
    return dump_json({"schema_version": SCHEMA_VERSION} | fields, indent=None).encode()
