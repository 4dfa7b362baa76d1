"""A whole note: front matter, then the reading."""

from __future__ import annotations

from collections.abc import Mapping

from smallprint import Result, dump_json, lazy_pattern
from smallprint.document import Reading
from smallprint_exits.obsidian._writer import ObsidianWriter

_FORMAT_VERSION = 1
# YAML refuses the last three. The others would be a tag or a link to whatever reads the raw file.
_ESCAPED = lazy_pattern(r"<|\[(?=\[)|(?<=\])\(|%(?=%)|[\ufeff\ufffe\uffff]")


def note(result: Result, parts: Reading, attachments: Mapping[bytes, str]) -> str:
    properties = {
        "title": result.metadata.title,
        "author": result.metadata.author,
        "date": result.metadata.date,
        "url": result.source.url or result.base.claimed,
        "url_claimed_by_page": not result.source.url and bool(result.base.claimed),
        "snapshot_sha256": result.source.sha256,
        "status": result.status,
        "held": result.held or None,
        "smallprint_format": _FORMAT_VERSION,
    }
    lines = "".join(f"{key}: {_scalar(value)}\n" for key, value in properties.items() if value)
    writer = ObsidianWriter(attachments, result.base.declared or result.base.claimed)
    return f"---\n{lines}---\n\n{writer.document(parts)}"


def _scalar(value: object) -> str:
    """A JSON string is a double-quoted YAML scalar on one line."""
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", dump_json(value).rstrip("\n"))
