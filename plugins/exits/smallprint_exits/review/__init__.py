"""The `review` exit: one self-contained page on which a person decides."""

from __future__ import annotations

import base64
import hashlib
import json
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, ClassVar

import attrs

from smallprint import Result, dump_json
from smallprint_exits.prompt import Language, is_chinese

_SCRIPTS = "dom marks fates ties text attention scopes inspector saving main".split()


@attrs.frozen
class ReviewExit:
    """A page for a person: all the text with its fate, and a way to save decisions."""

    suffix: ClassVar[str] = ".review.html"

    language: Language = attrs.field(default="auto", metadata={"help": "its language"})
    """Of the interface. `auto` is Chinese if the page or the reviewer's browser is."""
    suggestions: str | None = attrs.field(
        default=None,
        repr=False,
        metadata={"help": "a model's answer to the prompt, to show", "from_file": True},
    )
    """The text of a model's answer to the `prompt` exit, to show beside the page."""

    def render(self, result: Result) -> str:
        from smallprint_exits.review._data import page_data

        data = page_data(result, self.suggestions)
        data["language"] = "zh" if self.language == "auto" and is_chinese(result) else self.language
        page, parts, data["words"] = _assets()
        # The page's text enters only here. Without `<`, nothing can end the element.
        return page.substitute(parts, data=dump_json(data, indent=None).replace("<", "\\u003c"))


@cache
def _assets() -> tuple[Template, dict[str, str], dict[str, Any]]:
    """The page's template, its style and script with their hashes, and its words by language."""

    def read(name: str) -> str:
        return Path(__file__).with_name("assets").joinpath(name).read_text("utf-8")

    parts = {"style": read("page.css"), "script": "\n".join(read(f"{n}.js") for n in _SCRIPTS)}
    for name, source in list(parts.items()):
        digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        parts[f"{name}_hash"] = f"sha256-{digest}"
    words = {language: json.loads(read(f"{language}.json")) for language in ("en", "zh")}
    return Template(read("page.html")), parts, words
