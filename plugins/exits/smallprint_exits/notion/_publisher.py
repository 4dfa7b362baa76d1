"""`smallprint publish notion`."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from smallprint import ConfigError, Result, SmallprintError
from smallprint.document import reading

if TYPE_CHECKING:
    from smallprint_exits.notion._plan import Step

_A_DAY = 86_400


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

    def publish(self, result: Result, progress: Callable[[str], None]) -> str:
        from platformdirs import user_state_path

        from smallprint_exits.notion._addresses import api_root, parent_id
        from smallprint_exits.notion._blocks import page_blocks
        from smallprint_exits.notion._plan import plan

        parent = None if self.parent is None else parent_id(self.parent)
        root = api_root(self.base_url)
        title = result.metadata.title or "Untitled"
        steps = plan(page_blocks(reading(result)))
        if self.dry_run:
            return _dry_run(steps, progress)
        if parent is None:
            raise ConfigError("say where the page goes with --parent ID")
        try:
            from smallprint_exits.notion._api import Api
            from smallprint_exits.notion._record import Record, RecordFile
            from smallprint_exits.notion._upload import Upload
        except ModuleNotFoundError as error:
            raise SmallprintError(
                f"publishing to Notion needs {error.name};"
                " in smallprint's folder run: pip install '.[notion]'"
            ) from None
        given = self.state_dir or user_state_path("smallprint") / "notion"
        folder = Path(os.path.expanduser(given))  # noqa: PTH111 (Path's can raise)
        file = RecordFile(folder / _record_name(root, parent, title, steps), progress)
        with closing(Api(_token(), root, self.timeout, progress)) as api, file.locked():
            record = Record() if self.restart else file.load()
            return Upload(api, file, record, progress).run(parent, title, steps)


def _token() -> str:
    token = os.environ.get("NOTION_TOKEN", "").strip().strip("\"'")
    if not token:
        raise ConfigError("set NOTION_TOKEN to the token of a Notion connection")
    if not re.fullmatch("[!-~]+", token):
        raise ConfigError("NOTION_TOKEN holds a space or another character that no token has")
    return token


def _record_name(root: str, parent: str, title: str, steps: list[Step]) -> str:
    """Only the very same requests, to the same place, continue an upload."""
    requests = [(step.target, step.blocks) for step in steps]
    identity = json.dumps([root, parent.replace("-", "").lower(), title, requests])
    return f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"


def _dry_run(steps: list[Step], progress: Callable[[str], None]) -> str:
    progress("request 1: create the page")
    for number, step in enumerate(steps, 2):
        progress(f"request {number}: append {step.count:,} block(s), at most {step.size:,} bytes")
    total = sum(step.count for step in steps)
    return f"dry run: would send {total:,} block(s) in {len(steps) + 1:,} requests"
