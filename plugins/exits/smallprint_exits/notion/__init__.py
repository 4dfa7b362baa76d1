"""The `notion` exit and publisher."""

from __future__ import annotations

from typing import ClassVar

import attrs

from smallprint import Result, dump_json
from smallprint.document import ReadBack, reading
from smallprint_exits.notion._publisher import NotionPublisher

__all__ = ["NotionExit", "NotionPublisher"]


@attrs.frozen
class NotionExit:
    """The whole tree of Notion blocks, in the form that the API takes."""

    suffix: ClassVar[str] = ".json"

    def render(self, result: Result) -> str:
        from smallprint_exits.notion._blocks import page_blocks

        return dump_json({"children": page_blocks(reading(result))})

    def read_back(self, result: Result, output: str) -> ReadBack:
        from smallprint_exits.notion._read_back import expected, shown

        # Notion's limits can split a word between two blocks.
        return ReadBack(shown(output), tuple(expected(reading(result))), ignore_spaces=True)
