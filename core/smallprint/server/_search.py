"""Finds the chunks of some pages that best answer a question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import attrs

from smallprint.base import InputError
from smallprint.result import Result

RESULTS = 3
_CHUNK_BYTES = 1_200  # so that three chunks are a tenth of a long page


class SearchedChunk(NamedTuple):
    path: str
    section: str
    """The headings that it stands under, joined by ` › `."""
    xpath: str
    text: str
    """Markdown, with its headings and caveats."""
    own_text: str
    """What is ranked. A disclosure that every chunk carries would make them all match."""
    title: str
    language: str | None


def chunks_of(path: str, result: Result) -> list[SearchedChunk]:
    # A notice that is tied to a claim is found with that claim. The others get chunks of their own.
    result = attrs.evolve(result, notices=tuple(n for n in result.notices if not n.claims))
    return [
        SearchedChunk(
            path,
            " › ".join(chunk.headings),
            next((locator.xpath for locator in chunk.locators), ""),
            chunk.text_with_caveats,
            " ".join(
                [chunk.text, *(c.text for c in chunk.caveats if c.claims and c.place == "notice")]
            ),
            result.metadata.title or "",
            result.metadata.language,
        )
        for chunk in result.chunks(max_bytes=_CHUNK_BYTES, link_addresses=False)
    ]


class Index:
    def __init__(self, chunks: Iterable[SearchedChunk]) -> None:
        from smallprint.text.ranking import Ranking  # slow to import

        self._chunks = list(chunks)
        languages = Counter(chunk.language for chunk in self._chunks).most_common(1)
        self._ranking = Ranking(
            (chunk.own_text for chunk in self._chunks),
            (f"{chunk.title} {chunk.section}" for chunk in self._chunks),
            languages[0][0] if languages else None,
        )

    def search(self, query: str, limit: int) -> list[dict[str, object]]:
        """The best first. Each shares a word with the query."""
        if limit < 1 or not query.strip():
            raise InputError("give a query, and a limit of at least 1")
        found = ((self._chunks[at], score) for at, score in self._ranking.rank(query, limit))
        return [
            {"path": c.path, "section": c.section, "xpath": c.xpath}
            | {"score": round(score, 2), "text": c.text}
            for c, score in found
        ]
