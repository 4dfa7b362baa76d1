"""One parser's view of a page, laid out for comparing."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from smallprint.comparison._difference import Excerpt
from smallprint.page import Page
from smallprint.result import Result
from smallprint.result.pieces import Piece


class View:
    """The visible text, whatever its fate. Positions count its `letters`: all but whitespace."""

    def __init__(self, page: Page, result: Result) -> None:
        self.page, self.result, self.parser = page, result, result.parser
        self.words: list[str] = []
        self._pieces: list[Piece] = []
        for piece in result.evidence.pieces:
            words = [] if piece.inert else self._words_in(piece.start, piece.end)
            self.words += words
            self._pieces += [piece] * len(words)
        self.letters = "".join(self.words)
        self.starts = [0, *accumulate(map(len, self.words))]
        """The position of each word, and of the end."""
        self.fates = "".join(
            piece.fate[0] * len(word) for piece, word in zip(self._pieces, self.words, strict=True)
        )
        """The initial of each letter's fate."""
        self._spaced = " ".join(self.words)

    def piece_at(self, position: int) -> Piece:
        return self._pieces[self._word_at(position)]

    def words_at(self, span: range) -> list[str]:
        return self._spaced[slice(*self._spaced_span(span))].split()

    def excerpt(self, span: range) -> Excerpt:
        xpath = self.piece_at(span.start).xpath if span else None
        return Excerpt.cut(self.parser, self._spaced, *self._spaced_span(span), xpath)

    def scope_words(self) -> list[str]:
        """The words inside the scope's root, kept or not."""
        if (scope := self.result.scope) is None:
            return []
        return (self.page.root if scope == "/" else self.page.xpath(scope)[0]).text.split()

    def _words_in(self, start: int, end: int) -> list[str]:
        return "".join(self.page.atoms.prose[start:end]).split()

    def _word_at(self, position: int) -> int:
        return max(min(bisect_right(self.starts, position), len(self.words)) - 1, 0)

    def _spaced_span(self, span: range) -> tuple[int, int]:
        start = span.start + self._word_at(span.start)
        return start, span.stop + self._word_at(span.stop - 1) if span else start
