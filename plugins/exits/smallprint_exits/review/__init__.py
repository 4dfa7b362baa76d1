"""The `review` exit: one self-contained page on which a person decides."""

from __future__ import annotations

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import ClassVar

import attrs

from smallprint import Result, dump_json
from smallprint_exits._language import Language, is_chinese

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
        from smallprint_exits.prompt.reply import read_reply
        from smallprint_exits.review._data import page_data

        answer = self.suggestions
        data = page_data(
            result, None if answer is None else read_reply(answer, result.source.sha256)
        )
        data["language"] = "zh" if self.language == "auto" and is_chinese(result) else self.language
        data["words"] = {name: json.loads(_asset(f"{name}.json")) for name in ("en", "zh")}
        style, script = _asset("page.css"), "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
        return Template(_asset("page.html")).substitute(
            style=style,
            style_hash=_hash(style),
            script=script,
            script_hash=_hash(script),
            # The page's text enters only here. Without `<`, nothing can end the element.
            data=dump_json(data, indent=None).replace("<", "\\u003c"),
        )


def _asset(name: str) -> str:
    return files(__name__).joinpath("assets", name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
