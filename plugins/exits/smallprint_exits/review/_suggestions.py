"""Reads a model's answer to the prompt, and checks it against the snapshot. It decides nothing."""

import json
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from smallprint import ConfigError, InputError, Match, Piece, Result, Span, lazy_pattern
from smallprint_exits.prompt.records import piece_records
from smallprint_exits.review._index import PieceIndex

_MEDIA_LOCATOR = lazy_pattern(r"/(?:img|picture|video|audio|iframe)(?:\[\d+\])?$")
_OBJECT_START = lazy_pattern(r'\{\s*"')
_MAX_ATTEMPTS = 50
_VERSION = 1
_ACTIONS = ("keep", "remove", "uncertain")


class Suggestion(NamedTuple):
    """As the model wrote it."""

    action: str
    quote: str
    state: str
    xpath: str
    reason: str
    question: str


def checked_reply(text: str, result: Result, index: PieceIndex) -> dict[str, Any]:
    """The reply's JSON may have words and a code fence around it."""
    data, sha256 = _find_object(text), result.source.sha256
    if (version := data.get("version", _VERSION)) != _VERSION:
        raise ConfigError(
            f"this smallprint reads suggestions of version {_VERSION}, not {version!r}"
        )
    if str(data.get("sha256") or sha256).lower() != sha256:
        raise InputError("the suggestions are about another snapshot: their sha256 differs")
    checker, unread = _Checker(result, index), data.get("unread") or []
    return {
        "suggestions": [checker.check(_suggestion(item)) for item in data["suggestions"]],
        "unread": list(map(str, unread if isinstance(unread, list) else [unread])),
    }


def _find_object(text: str) -> dict[str, Any]:
    problem = None
    for opening in islice(_OBJECT_START.finditer(text), _MAX_ATTEMPTS):
        try:
            data, _ = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            problem = problem or f"their JSON is damaged or cut short ({error})"
            continue
        if isinstance(data.get("suggestions"), list):
            return dict(data)
    problem = problem or 'they hold no JSON object with a "suggestions" list'
    raise ConfigError(f"cannot read the suggestions: {problem}")


def _suggestion(item: object) -> Suggestion:
    """A malformed item is shown with its faults, and spoils no other."""
    given = item if isinstance(item, dict) else {"reason": item}
    fields = {name: str(given.get(name) or "").strip() for name in Suggestion._fields}
    fields |= {name: fields[name].lower() for name in ("action", "state")}
    return Suggestion(**fields)


class _Checker:
    def __init__(self, result: Result, index: PieceIndex) -> None:
        self._result, self._index = result, index

    def check(self, suggestion: Suggestion) -> dict[str, Any]:
        """The suggestion, the piece that it is really about, and what is wrong with it."""
        piece, faults = self._place(suggestion)
        if suggestion.action not in _ACTIONS:
            faults.insert(0, "action")
        return suggestion._asdict() | {"piece": piece, "faults": faults}

    def _place(self, suggestion: Suggestion) -> tuple[int | None, list[str]]:
        place = self._result.evidence.extent(suggestion.xpath)
        covered, quote = self._index.covered(place), suggestion.quote
        if place and (match := self._find(quote, place)):
            return self._index.at(match.start), _state_faults(suggestion, match.fate)
        if covered and self._was_prompted(suggestion):
            return covered[0], []
        if covered and (picture := self._picture(suggestion, range(*covered))) is not None:
            piece = self._index.pieces[picture]
            faults = [] if not quote or _describes(quote, piece) else ["picture"]
            return picture, faults + _state_faults(suggestion, piece.fate)
        faults = ["elsewhere" if place else "locator"]
        if match := self._find(quote, None):
            return self._index.at(match.start), faults + _state_faults(suggestion, match.fate)
        for index, piece in enumerate(self._index.pieces):
            if quote and piece.media and _describes(quote, piece):
                return index, faults + _state_faults(suggestion, piece.fate)
        faults = [] if place else ["locator"]
        if quote:
            return None, [*faults, "quote"]
        return covered[0] if covered else None, [*faults, "no-quote"]

    def _picture(self, suggestion: Suggestion, inside: range) -> int | None:
        """A picture has no words to quote, so its locator is enough."""
        pieces = self._index.pieces
        shown = [index for index in inside if not pieces[index].inert]
        pictures = [index for index in shown if pieces[index].media]
        for index in pictures:
            if _describes(suggestion.quote, pieces[index]):
                return index
        if shown and (pictures == shown or _MEDIA_LOCATOR.search(suggestion.xpath)):
            return shown[0]
        return None

    def _was_prompted(self, suggestion: Suggestion) -> bool:
        """The prompt adds marks of its own, so a faithful quote of it may not be in the page."""
        quote = _without_spaces(suggestion.quote)
        return any(
            (quote in text if quote else not text) and suggestion.state in ("", state)
            for state, text in self._prompted.get(suggestion.xpath, ())
        )

    @cached_property
    def _prompted(self) -> dict[object, list[tuple[object, str]]]:
        by_xpath = defaultdict(list)
        for record in piece_records(self._result):
            by_xpath[record["xpath"]].append(
                (record["state"], _without_spaces(str(record["text"])))
            )
        return by_xpath

    def _find(self, quote: str, within: Span | None) -> Match | None:
        with suppress(ConfigError):  # an empty quote
            location = self._result.evidence.locate(quote, within=within, nearest=False)
            return location.matches[0] if location else None
        return None


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _describes(quote: str, picture: Piece) -> bool:
    wanted = _without_spaces(quote).casefold()
    return any(
        wanted in _without_spaces(text).casefold() for text in (picture.text, *picture.addresses)
    )


def _state_faults(suggestion: Suggestion, fate: str) -> list[str]:
    return ["state"] if suggestion.state and fate not in (suggestion.state, "mixed") else []
