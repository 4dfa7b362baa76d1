"""The `prompt` exit. The review page shows what a model answers to it."""

import hashlib
from pathlib import Path
from string import Template
from typing import ClassVar, Literal

import attrs

from smallprint import Result
from smallprint.document import is_chinese as reads_as_chinese

Language = Literal["auto", "en", "zh"]


def is_chinese(result: Result) -> bool:
    """Whether to speak Chinese about this page, even if it is held."""
    text = result.text or "".join(entry.text for entry in result.omitted if entry.reason == "held")
    return reads_as_chinese(text)


@attrs.frozen
class PromptExit:
    """A request for a language model's suggestions, with the page fenced as untrusted material."""

    suffix: ClassVar[str] = ".prompt.txt"

    language: Language = attrs.field(default="auto", metadata={"help": "its language"})
    """Of the instructions. `auto` is Chinese for a Chinese page, and otherwise English."""

    def render(self, result: Result) -> str:
        from smallprint_exits.prompt.records import json_lines

        chinese = is_chinese(result) if self.language == "auto" else self.language == "zh"
        template = Path(__file__).with_name("zh.txt" if chinese else "en.txt").read_text("utf-8")
        text = json_lines(result)
        # No text can hold its own hash, so a page cannot even name its fence.
        fence = f"untrusted-page-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
        return Template(template).substitute(
            fence=fence, material=text, sha256=result.source.sha256
        )
