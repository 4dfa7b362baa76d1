"""A reviewer's decisions: a versioned file, bound to one snapshot and parser."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Literal

import attrs

from smallprint._components import NoticeKind, Span
from smallprint._errors import ConfigError, InputError
from smallprint._structure import decode_text, structure
from smallprint.page._page import Page, SelectorError


@attrs.frozen(kw_only=True)
class Verdict:
    action: Literal["keep", "remove", "uncertain"]
    xpath: str
    text: str
    kind: NoticeKind | None = None
    note: str = ""

    def target(self, page: Page) -> Span:
        """The atoms that this verdict is about. Raises `InputError` if the page has none such."""
        try:
            nodes = page.xpath(self.xpath)
        except SelectorError as error:
            raise InputError(f"a decision's locator is unusable: {error}") from None
        if len(nodes) != 1 or nodes[0].text != self.text:
            raise InputError(f"the text at {self.xpath} is not the text that was decided on")
        return Span(nodes[0].start, nodes[0].end)


@attrs.frozen(kw_only=True)
class Decisions:
    format: Literal["smallprint-decisions"]
    version: Literal[1]
    sha256: str
    parser: str
    reviewer: str
    scope: str | None = None
    decisions: tuple[Verdict, ...] = ()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Decisions:
        try:
            return structure(json.loads(decode_text(Path(path).read_bytes(), str(path))), cls)
        except (OSError, ValueError, ConfigError) as error:
            raise ConfigError(f"{path} is not a usable decisions file: {error}") from None

    def check(self, sha256: str, parser: str) -> None:
        """Raise `InputError` unless these decisions were made on this snapshot and parser."""
        if (self.sha256, self.parser) != (sha256, parser):
            raise InputError("the decisions were made on another snapshot or with another parser")
