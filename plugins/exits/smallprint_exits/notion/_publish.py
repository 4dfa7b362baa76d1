"""`smallprint publish notion`: checks what the user gave, and starts or continues the upload."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from uuid import UUID

import ada_url
from platformdirs import user_state_path

from smallprint import ConfigError, Result, lazy_pattern
from smallprint.document import reading
from smallprint_exits.notion._api import Api
from smallprint_exits.notion._blocks import page_blocks
from smallprint_exits.notion._plan import Step, plan
from smallprint_exits.notion._record import RecordFile
from smallprint_exits.notion._upload import Upload

_ID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
# A page opened beside a database is `?p=`. Otherwise the ID ends the path: `?v=` is only a view.
_ID_IN_LINK = lazy_pattern(rf"[?&]p=({_ID})|^(?![^#]*[?&]p={_ID})[^?#]*({_ID})/?(?:[?#]|$)", re.I)
_LOOPBACK = lazy_pattern(r"localhost|127(?:\.\d+){3}|\[::1\]")


def check(parent: str | None, base_url: str, *, dry_run: bool) -> None:
    """Refuse what is wrong whatever the page is."""
    _api_root(base_url)
    if parent is not None or not dry_run:
        _parent_id(parent)
    if not dry_run:
        _token()


def publish(
    result: Result,
    progress: Callable[[str], None],
    *,
    parent: str | None,
    base_url: str,
    dry_run: bool,
    restart: bool,
    timeout: float,
    state_dir: str | None,
) -> str:
    title, steps = result.metadata.title or "Untitled", plan(page_blocks(reading(result)))
    if dry_run:
        return _dry_run(steps, progress)
    parent, root = _parent_id(parent), _api_root(base_url)
    given = state_dir or user_state_path("smallprint") / "notion"
    folder = Path(os.path.expanduser(given))  # noqa: PTH111 (Path's can raise)
    file = RecordFile(folder / _record_name(root, parent, title, steps), progress)
    with closing(Api(_token(), root, timeout, progress)) as api, file.opened(restart=restart):
        return Upload(api, file, steps, progress).run(parent, title)


def _parent_id(pasted: str | None) -> str:
    """The ID in a link. A bare one stays as it is, for Notion to judge."""
    if pasted is None:
        raise ConfigError("say where the page goes with --parent ID")
    text = pasted.strip().strip("<>{}\"'")
    if (match := _ID_IN_LINK.search(text)) and (found := match[1] or match[2]) != text:
        return str(UUID(found))
    if re.fullmatch(r"[\w-]+", text, re.ASCII) and not text.startswith(("ntn_", "secret_")):
        return text
    raise ConfigError("--parent needs the ID or the link of a Notion page or data source")


def _api_root(base_url: str) -> str:
    """The address without `/v1`, which `Api` adds."""
    try:
        url = ada_url.URL(base_url)
    except ValueError:
        raise ConfigError("--base-url needs a whole address, starting with https://") from None
    if url.protocol != "https:" and not (
        url.protocol == "http:" and _LOOPBACK.fullmatch(url.hostname)
    ):
        raise ConfigError("--base-url must use https, or http on this machine, to guard the token")
    return url.origin + url.pathname.rstrip("/").removesuffix("/v1")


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
