"""The language in which the review page and the prompt speak."""

from __future__ import annotations

from typing import Literal

from smallprint import Result
from smallprint.document import is_chinese as reads_as_chinese

Language = Literal["auto", "en", "zh"]


def is_chinese(result: Result) -> bool:
    text = result.text or "".join(entry.text for entry in result.omitted if entry.reason == "held")
    return reads_as_chinese(text)
