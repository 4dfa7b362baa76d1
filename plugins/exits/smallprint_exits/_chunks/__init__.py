"""The `chunks` exit. Every run loads this module, so the others are imported late."""

from collections.abc import Iterator
from typing import ClassVar

import attrs
from attrs.validators import ge, le

from smallprint import Chunk, ChunkOptions, Result


@attrs.frozen
class ChunksExit:
    """JSON Lines for retrieval: the content as Markdown, split on its structure."""

    suffix: ClassVar[str] = ".jsonl"

    max_bytes: int = attrs.field(
        default=2000, validator=ge(200), metadata={"help": "the size of a chunk"}
    )
    """The most UTF-8 in a chunk's text. Bytes track tokens across languages; characters do not."""
    heading_level: int = attrs.field(
        default=6,
        validator=[ge(0), le(6)],
        metadata={"help": "the deepest heading that opens a chunk"},
    )
    """Headings down to this level start a new chunk. With 0, only the budget does."""
    min_bytes: int = attrs.field(
        default=250, validator=ge(0), metadata={"help": "a smaller chunk joins its neighbour"}
    )
    link_addresses: bool = attrs.field(
        default=True, metadata={"help": "write the addresses of links and pictures"}
    )
    notices: bool = attrs.field(
        default=True, metadata={"help": "repeat all the page's notices in every record"}
    )

    def render(self, result: Result) -> str:
        from smallprint_exits._chunks._assembly import json_lines

        chunks = list(self.split(result, ChunkOptions(notices=False)))
        return json_lines(result, chunks, with_notices=self.notices)

    def split(self, result: Result, options: ChunkOptions) -> Iterator[Chunk]:
        from smallprint_exits._chunks._assembly import assemble

        size = options.max_tokens or options.max_bytes or self.max_bytes
        level = self.heading_level if options.by_heading else 0
        if options.link_addresses is None:
            options = attrs.evolve(options, link_addresses=self.link_addresses)
        return assemble(result, options, size, level, self.min_bytes)
