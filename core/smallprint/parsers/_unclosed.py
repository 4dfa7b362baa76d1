"""Finds a quotation mark, comment or script that never ends, and so takes the rest of the page.

Parsers say nothing of it. Every page is checked, so the markup is only tokenised once a look at its
end gives a reason.
"""

from __future__ import annotations

import html
from typing import NamedTuple

from smallprint.page import Page
from smallprint.parsers._markup import RAW_TEXT, last_token, split_attributes

_ENDING, _COMPARED = 2048, 100  # characters


class Unclosed(NamedTuple):
    what: str
    rest: str
    """The markup that it takes."""
    row: int | None = None


def find_unclosed(text: str, page: Page) -> Unclosed | None:
    if found := _unclosed_element(text, page):
        return found
    if not _may_end_in_a_token(text) or (token := last_token(text)) is None:
        return None
    if token.end() < len(text) or token["raw"]:
        return None
    source = token[0]
    if source.startswith("<!--"):
        return None if source.endswith(("-->", "--!>")) else Unclosed("comment", source[4:])
    last = "".join(split_attributes(token["attributes"] or "")[-1:])
    value = last.partition("=")[2].lstrip()
    if value.startswith(('"', "'")) and value.count(value[0]) == 1:
        return Unclosed("quotation mark", value[1:])
    return None if source.endswith(">") else Unclosed("tag", source)


def _unclosed_element(text: str, page: Page) -> Unclosed | None:
    """An element whose content is not markup is unclosed if the page ends with that content."""
    nodes, texts = page.nodes, page.atoms.texts
    last = text[-_ENDING:].rstrip()[-1:]
    for row in (row for tag in RAW_TEXT for row in page.rows(tag)[-1:]):
        content = texts[nodes.ends[row] - 1] if nodes.ends[row] > nodes.starts[row] else ""
        if not last or content[-_ENDING:].rstrip()[-1:] != last:
            continue
        # The start tag's bracket counts, or a short content could end like the page by chance.
        written, read = _ending(text), _ending(f">{content}")[-_COMPARED:]
        if written.endswith(read) or html.unescape(written).endswith(read):
            return Unclosed(f"{nodes.tags[row]} element", content, row)
    return None


def _ending(text: str) -> str:
    return "".join(text[-_ENDING:].split())


def _may_end_in_a_token(text: str) -> bool:
    if text.rfind("<") > text.rfind(">"):
        return True
    if (comment := text.rfind("<!--")) >= 0 and text.find("-->", comment + 2) < 0:
        return True
    quotes = (text.rfind('"'), text.rfind("'"))
    return any(at > 0 and text[max(at - 20, 0) : at].rstrip().endswith("=") for at in quotes)
