"""Reads a model's answer to the prompt. It is shown to a reviewer, and decides nothing."""

from __future__ import annotations

import json
from itertools import islice
from typing import Any

import attrs

from smallprint import ConfigError, InputError, lazy_pattern

VERSION = 1
ACTIONS = ("keep", "remove", "uncertain")
_OBJECT_START = lazy_pattern(r'\{\s*"')
_MAX_ATTEMPTS = 50


@attrs.frozen(kw_only=True)
class Suggestion:
    """As the model wrote it. Nothing here has been checked against the snapshot."""

    action: str
    quote: str
    state: str = ""
    xpath: str = ""
    reason: str = ""
    question: str = ""


@attrs.frozen
class Reply:
    suggestions: tuple[Suggestion, ...]
    unread: tuple[str, ...]
    """What the model says that it could not read."""


def read_reply(text: str, sha256: str) -> Reply:
    """The reply's JSON, with or without words and a code fence around it."""
    data = _find_object(text)
    if (version := data.get("version", VERSION)) != VERSION:
        raise ConfigError(
            f"this smallprint reads suggestions of version {VERSION}, not {version!r}"
        )
    if str(data.get("sha256") or sha256).lower() != sha256:
        raise InputError("the suggestions are about another snapshot: their sha256 differs")
    unread = data.get("unread") or []
    return Reply(
        tuple(map(_suggestion, data["suggestions"])),
        tuple(map(str, unread if isinstance(unread, list) else [unread])),
    )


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
    fields = {name: str(given.get(name) or "").strip() for name in attrs.fields_dict(Suggestion)}
    fields |= {name: fields[name].lower() for name in ("action", "state")}
    return Suggestion(**fields)
