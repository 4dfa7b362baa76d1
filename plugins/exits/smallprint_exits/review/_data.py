"""A result as the values that the page's script shows. Pieces are named by their index."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any

import attrs

from smallprint import ConfigError, Match, Piece, Result, Span
from smallprint_exits.prompt import Reply, Suggestion, piece_records

Data = dict[str, Any]

_SHORTEST_FOLD, _MOST_CELLS = 3, 6
# In bytes of UTF-8, so that each means about as many words in Chinese as in English.
_SHORT_LINE, _LONG_PASSAGE, _LONGEST_ADDRESS = 24, 240, 300


def page_data(result: Result, reply: Reply | None) -> Data:
    view = _View(result)
    suggestions = [view.suggestion(item) for item in reply.suggestions] if reply else []
    return {
        "title": result.metadata.title,
        "url": result.source.url,
        "pageLanguage": result.metadata.language,
        "sha256": result.source.sha256,
        "parser": result.parser,
        "held": result.held,
        "scope": result.scope,
        "scopeRange": view.located(result.scope),
        "pieces": [_piece(piece) for piece in view.pieces],
        "folds": list(view.folds()),
        "tableRows": list(view.table_rows()),
        "scopes": [
            attrs.asdict(scope) | {"range": view.covered(Span(scope.start, scope.end))}
            for scope in result.evidence.scopes
        ],
        "doubts": [
            {"code": item.code, "message": item.message, "range": view.located(item.xpath)}
            for item in result.review
        ],
        "passages": list(view.long_passages()),
        "reply": reply and {"suggestions": suggestions, "unread": reply.unread},
        "earlier": view.earlier(),
    }


def _piece(piece: Piece) -> Data:
    data = attrs.asdict(piece, filter=attrs.filters.exclude("start", "end", "table_row"))
    data["fixed"] = not piece.decidable
    data["addresses"] = [_shortened(address) for address in piece.addresses]
    return {key: value for key, value in data.items() if value or key == "text"}


def _shortened(address: str) -> str:
    return address if len(address) <= _LONGEST_ADDRESS else address[:_LONGEST_ADDRESS] + "…"


def _size(piece: Piece) -> int:
    return len(piece.text.encode("utf-8", "replace"))


class _View:
    def __init__(self, result: Result) -> None:
        self._result, self._evidence = result, result.evidence
        self.pieces = result.evidence.pieces
        self._starts = [piece.start for piece in self.pieces]
        prose = (0 if piece.inert else index for index, piece in enumerate(self.pieces))
        self._last_prose = list(accumulate(prose, max))

    def covered(self, span: Span | None) -> tuple[int, int] | None:
        """The pieces that overlap these positions."""
        if span is None:
            return None
        first, stop = (bisect_left(self._starts, position) for position in span)
        if (opening := self._piece_at(span.start)) is not None:
            first = min(first, opening)
        return (first, stop) if first < stop else None

    def located(self, xpath: str | None) -> tuple[int, int] | None:
        return self.covered(self._evidence.extent(xpath)) if xpath else None

    def folds(self) -> Iterator[tuple[int, int]]:
        """Runs of left-out navigation and code, with the short labels that stand among them."""
        start = 0
        for foldable, group in groupby(self.pieces, _is_foldable):
            run = list(group)
            plain = sum(piece.decidable and not (piece.navigation or piece.media) for piece in run)
            if foldable and len(run) >= _SHORTEST_FOLD and 2 * plain <= len(run):
                yield start, start + len(run)
            start += len(run)

    def table_rows(self) -> Iterator[tuple[int, int]]:
        """Runs of a row's cells that are few and short enough to stand side by side."""
        start = 0
        for row, group in groupby(self.pieces, lambda piece: piece.table_row):
            sizes = list(map(_size, group))
            if row and 1 < len(sizes) <= _MOST_CELLS and max(sizes) < _LONG_PASSAGE:
                yield start, start + len(sizes)
            start += len(sizes)

    def long_passages(self) -> Iterator[int]:
        """Prose that a component left out, where a mistake would cost most."""
        for index, piece in enumerate(self.pieces):
            proposed = piece.fate == "omitted" and piece.decidable and piece.reason != "held"
            plain = not (piece.navigation or piece.media or _is_decided(piece))
            if proposed and plain and _size(piece) >= _LONG_PASSAGE:
                yield index

    def earlier(self) -> Data | None:
        """The decisions that made this result, for the next file to carry forward."""
        if (decisions := self._result.decisions) is None:
            return None
        verdicts = []
        for verdict in decisions.decisions:
            span = self._evidence.extent(verdict)
            saved = attrs.asdict(verdict, filter=lambda _, value: value is not None)
            saved["reviewer"] = verdict.reviewer or decisions.reviewer
            verdicts.append((span.end - span.start if span else 0, self.covered(span), saved))
        # The narrower decision wins, so it is laid down last.
        verdicts.sort(key=lambda entry: -entry[0])
        return {
            "reviewer": decisions.reviewer,
            "scope": decisions.scope,
            "decisions": [{"range": pieces, "saved": saved} for _, pieces, saved in verdicts],
        }

    def suggestion(self, suggestion: Suggestion) -> Data:
        """A suggestion, the piece that its quote is really in, and what is wrong with it."""
        place = self._evidence.extent(suggestion.xpath)
        match = self._find(suggestion.quote, place) if place else None
        if match is None and (covered := self.covered(place)) and self._was_shown(suggestion):
            return attrs.asdict(suggestion) | {"piece": covered[0], "faults": []}
        faults = [] if place else ["locator"]
        if match is None:
            match = self._find(suggestion.quote, None)
            faults += ["quote"] if match is None else ["elsewhere"] if place else []
        if match and suggestion.state and match.fate not in (suggestion.state, "mixed"):
            faults.append("state")
        index = None if match is None else self._piece_at(match.start)
        return attrs.asdict(suggestion) | {"piece": index, "faults": faults}

    def _was_shown(self, suggestion: Suggestion) -> bool:
        """The prompt adds marks of its own, so a faithful quote of it may not be in the page."""
        quote = "".join(suggestion.quote.split())
        return bool(quote) and any(
            quote in text and suggestion.state in ("", state)
            for state, text in self._prompted.get(suggestion.xpath, ())
        )

    @cached_property
    def _prompted(self) -> dict[object, list[tuple[object, str]]]:
        by_xpath = defaultdict(list)
        for record in piece_records(self._result):
            text = "".join(str(record["text"]).split())
            by_xpath[record["xpath"]].append((record["state"], text))
        return by_xpath

    def _find(self, quote: str, within: Span | None) -> Match | None:
        with suppress(ConfigError):  # an empty quote
            location = self._evidence.locate(quote, within=within, nearest=False)
            return location.matches[0] if location else None
        return None

    def _piece_at(self, position: int) -> int | None:
        """A script in mid-line is a piece inside the line's own, so two pieces may be the one."""
        last = bisect_right(self._starts, position) - 1
        near = (last, self._last_prose[last]) if last >= 0 else ()
        return next((index for index in near if self.pieces[index].end > position), None)


def _is_decided(piece: Piece) -> bool:
    return piece.reason.startswith("reviewer-") or piece.reason == "confirmed-xpath"


def _is_foldable(piece: Piece) -> bool:
    slight = piece.navigation or piece.media or not piece.decidable or _size(piece) <= _SHORT_LINE
    return slight and piece.fate == "omitted" and not _is_decided(piece)
