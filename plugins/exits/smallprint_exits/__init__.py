"""The built-in exits and publishers."""

import smallprint
from smallprint_exits._reports import AuditExit, JsonExit, LinksExit
from smallprint_exits._text import TextExit
from smallprint_exits.markdown import MarkdownExit


@smallprint.hookimpl
def smallprint_exits() -> dict[str, type]:
    return {
        "markdown": MarkdownExit,
        "text": TextExit,
        "json": JsonExit,
        "audit": AuditExit,
        "links": LinksExit,
    }
