"""Tells a page that has nothing to read, and why."""

from __future__ import annotations

import re

from smallprint.accounting import Hold
from smallprint.page import Page

# What a page shows while its scripts have not run.
_PLACEHOLDER = re.compile(
    r"""\W*(?:loading|please\ wait|redirecting|just\ a\ moment
        |(?:页面|正在)?加载中?|请稍[候后等])\W*
    | .{0,120}(?:enable|turn\ on|requires?|needs?|without|启用|开启|打开).{0,20}javascript.{0,120}
    | .{0,60}javascript\ (?:is|must\ be)\ (?:required|disabled|enabled|not).{0,120}""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_PLACEHOLDER_LINES = 3


def explain_emptiness(page: Page) -> Hold | None:
    """The reason to hold a page with no words of its own, or `None` if it has some."""
    worded = (line for line in page.lines if line.text)
    lines = [line for line, _ in zip(worded, range(_MOST_PLACEHOLDER_LINES + 1), strict=False)]
    if len(lines) > _MOST_PLACEHOLDER_LINES:
        return None
    title = next((node.raw_text.strip() for node in page.find("title")), "")
    scripted = bool(page.rows("script"))
    if any(
        line.text != title and not (scripted and _PLACEHOLDER.fullmatch(line.text))
        for line in lines
    ):
        return None
    if scripted:
        return Hold(
            "script-shell",
            "The page is only a script shell: its content appears when JavaScript runs, and"
            " smallprint runs none. Save it from a browser once it has loaded.",
        )
    if any(page.rows(tag) for tag in ("img", "video", "audio", "iframe")):
        return None
    if title:
        return Hold("title-only", "The page has only a title, and no body text.")
    return Hold("no-text", "The page has no text.")
