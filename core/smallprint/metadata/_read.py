"""Chooses each field's value among the page's claims."""

from __future__ import annotations

from smallprint._components import ReviewItem, Scope
from smallprint.metadata._model import Metadata, Source
from smallprint.page._page import Page


def read_metadata(page: Page, scope: Scope | None) -> tuple[Metadata, list[ReviewItem]]:
    for node in page.find("h1") + page.find("title"):
        if title := " ".join(node.raw_text.split())[:300]:
            return Metadata(title=title, sources=(Source("title", node.tag, node.xpath),)), []
    return Metadata(), []
