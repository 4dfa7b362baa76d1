"""A reviewer's decisions: a versioned file, bound to one snapshot and parser."""

from __future__ import annotations

import json
import os
from typing import Literal, get_args

import attrs
from attrs.validators import in_, optional

from smallprint.accounting._answers import NoticeKind
from smallprint.base import ConfigError, InputError, dump_json
from smallprint.config import read_text, structure

FORMAT, VERSION = "smallprint-decisions", 1

Choice = Literal["keep", "remove", "uncertain"]
KeptAs = Literal["content", NoticeKind]

_SUGGESTIONS_REFUSED = (
    "it holds a model's suggestions, and only a person decides. Show them in the review page"
    " with --to review --suggestions FILE, and save decisions from there"
)


@attrs.frozen(kw_only=True)
class Verdict:
    """One decision, on an element or on a part of one."""

    action: Choice = attrs.field(validator=in_(get_args(Choice)))
    """`uncertain` keeps the text and flags it."""
    xpath: str
    text: str
    """What the reviewer saw. The page must still show it there, whitespace aside."""
    first: str | None = None
    """For a part of the element: its first text node, as in `/html/body/p/text()[2]`, or its
    first picture."""
    last: str | None = None
    kind: KeptAs | None = attrs.field(default=None, validator=optional(in_(get_args(KeptAs))))
    """What kept text becomes. By default it is content inside the scope and a notice outside."""
    note: str = ""
    reviewer: str | None = None
    """Who decided, if not the person who saved the file."""


def _require_name(_: object, __: object, reviewer: str) -> None:
    if not reviewer.strip():
        raise ValueError("reviewer: give the name of the person who decided")


@attrs.frozen(kw_only=True)
class Decisions:
    """What the review page saves, and `--decisions` applies."""

    format: Literal["smallprint-decisions"] = "smallprint-decisions"
    version: Literal[1] = 1
    sha256: str
    """Of the snapshot."""
    parser: str
    reviewer: str = attrs.field(validator=_require_name)
    scope: str | None = None
    """The XPath of the element that holds the content, if the reviewer chose one."""
    decisions: tuple[Verdict, ...] = attrs.field(default=(), converter=tuple[Verdict, ...])

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Decisions:
        """Read a decisions file. Raises `ConfigError` if it is anything else."""
        text = read_text(path)
        try:
            return cls.from_json(text)
        except ConfigError as error:
            raise ConfigError(f"{path}: {error}") from None

    @classmethod
    def from_json(cls, text: str) -> Decisions:
        try:
            data = json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            # A model's reply often has words or a code fence around its JSON.
            problem = (
                _SUGGESTIONS_REFUSED if '"suggestions"' in text else f"it is not JSON ({error})"
            )
            raise ConfigError(f"not a decisions file: {problem}") from None
        table = data if isinstance(data, dict) else {}
        if "suggestions" in table:
            raise ConfigError(f"not a decisions file: {_SUGGESTIONS_REFUSED}")
        if table.get("format") != FORMAT:
            raise ConfigError(f'not a decisions file: it lacks "format": "{FORMAT}"')
        if (version := table.get("version")) != VERSION:
            raise ConfigError(
                f"this smallprint reads decisions of version {VERSION}, not {version!r}"
            )
        return structure(table, cls)

    def to_json(self) -> str:
        return dump_json(attrs.asdict(self, filter=lambda _, value: value is not None))

    def check(self, sha256: str, parser: str) -> None:
        """Raise `InputError` unless these decisions were made on this snapshot and parser."""
        if self.sha256.lower() != sha256:
            raise InputError(
                f"the decisions were made on another snapshot (SHA-256 {self.sha256[:12]}…, and"
                f" this one is {sha256[:12]}…); review this snapshot, or give the original"
            )
        if self.parser != parser:
            raise InputError(
                f"the decisions were made with the parser {self.parser!r}, whose locators differ"
                f" from those of {parser!r}; give --parser {self.parser}"
            )
