"""The built-in exits and publishers. All load at each start, so they import their parts late."""

import smallprint
from smallprint_exits._chunks import ChunksExit
from smallprint_exits._reports import AuditExit, JsonExit, LinksExit
from smallprint_exits._text import TextExit
from smallprint_exits.markdown import MarkdownExit
from smallprint_exits.notion import NotionExit, NotionPublisher
from smallprint_exits.obsidian import ObsidianExit, ObsidianPublisher
from smallprint_exits.prompt import PromptExit
from smallprint_exits.review import ReviewExit


@smallprint.hookimpl
def smallprint_exits() -> dict[str, type]:
    return {
        "markdown": MarkdownExit,
        "obsidian": ObsidianExit,
        "notion": NotionExit,
        "text": TextExit,
        "json": JsonExit,
        "audit": AuditExit,
        "links": LinksExit,
        "chunks": ChunksExit,
        "review": ReviewExit,
        "prompt": PromptExit,
    }


@smallprint.hookimpl
def smallprint_publishers() -> dict[str, type]:
    return {"notion": NotionPublisher, "obsidian": ObsidianPublisher}
