"""Chunks as JSON Lines."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from smallprint import Chunk, Result, dump_json
from smallprint.document import block_text, has_hidden_text
from smallprint_exits._chunks._repeats import RepeatCounter

SCHEMA_VERSION = 1


def json_lines(result: Result, chunks: Sequence[Chunk], *, with_notices: bool) -> str:
    notices = [
        {"kind": n.kind, "text": n.text, "xpath": n.xpath, "hidden": n.hidden}
        for n in result.notices
    ]
    page = {
        **({"notices": notices} if with_notices else {}),
        "title": result.metadata.title,
        "date": result.metadata.date,
        "url": result.source.url,
        "sha256": result.source.sha256,
        "parser": result.parser,
        "status": result.status,
        "held": result.held,
        "partial": result.partial,
    }
    RepeatCounter(result).add(
        (len(chunks) - 1) * len(dump_json(page, indent=None)),
        "leave the notices out with --no-notices, or ask for larger chunks",
    )
    records = (
        {
            "schema_version": SCHEMA_VERSION,
            "id": chunk.id,
            "index": index,
            "count": len(chunks),
            "text": chunk.text,
            "headings": chunk.headings,
            "locators": [locator._asdict() for locator in chunk.locators],
            "footnotes": [
                {
                    "number": note.number,
                    "text": block_text(note.blocks),
                    "xpath": note.xpath,
                    "hidden": has_hidden_text(note.blocks),
                }
                for note in chunk.footnotes
            ],
            "caveats": [attrs.asdict(caveat) for caveat in chunk.caveats],
            **page,
        }
        for index, chunk in enumerate(chunks)
    )
    return "".join(dump_json(record, indent=None) for record in records)
