"""The `notion` exit and publisher."""

from collections.abc import Callable
from typing import ClassVar

import attrs

from smallprint import Result, dump_json
from smallprint.document import ReadBack, reading

_A_DAY = 86_400


@attrs.frozen
class NotionExit:
    """The whole tree of Notion blocks, in the form that the API takes."""

    suffix: ClassVar[str] = ".json"

    def render(self, result: Result) -> str:
        from smallprint_exits.notion._blocks import page_blocks

        return dump_json({"children": page_blocks(reading(result))})

    def read_back(self, result: Result, output: str) -> ReadBack:
        from smallprint_exits.notion._blocks import expected, shown

        # Notion's limits can split a word between two blocks.
        return ReadBack(shown(output), tuple(expected(reading(result))), ignore_spaces=True)


@attrs.frozen(kw_only=True)
class NotionPublisher:
    """Create a Notion page, with the token in NOTION_TOKEN."""

    parent: str | None = attrs.field(
        default=None,
        metadata={"help": "the ID or link of the page, data source or database to put it under"},
    )
    base_url: str = attrs.field(
        default="https://api.notion.com", metadata={"help": "the address of the API"}
    )
    dry_run: bool = attrs.field(
        default=False, metadata={"help": "list the requests; needs no token and sends nothing"}
    )
    restart: bool = attrs.field(
        default=False, metadata={"help": "begin a new page, even if an upload was interrupted"}
    )
    timeout: float = attrs.field(
        # Notion gives up after 60 seconds. Waiting longer leaves no request running unseen.
        default=70.0,
        validator=[attrs.validators.gt(0), attrs.validators.le(_A_DAY)],
        metadata={"help": "seconds to wait for each answer"},
    )
    state_dir: str | None = attrs.field(
        default=None, metadata={"help": "the folder for records of unfinished uploads"}
    )

    def check(self) -> None:
        from smallprint_exits.notion._publish import check

        check(self.parent, self.base_url, dry_run=self.dry_run)

    def publish(self, result: Result, progress: Callable[[str], None]) -> str:
        from smallprint_exits.notion._publish import publish

        return publish(result, progress, **attrs.asdict(self))
