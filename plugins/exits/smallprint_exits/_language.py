"""The language in which the review page and the prompt speak."""

from __future__ import annotations

import re
from typing import Literal

from smallprint import Result

Language = Literal["auto", "en", "zh"]

_HAN, _KANA, _LATIN = (
    re.compile("[\u3400-\u9fff]"),
    re.compile("[\u3040-\u30ff]"),
    re.compile("[a-z]"),
)
_SAMPLE = 4000


def is_chinese(result: Result) -> bool:
    """Goes by the words, since many Chinese pages keep their template's `lang="en"`."""
    text = result.text or "".join(entry.text for entry in result.omitted if entry.reason == "held")
    han, kana, latin = (len(letter.findall(text, 0, _SAMPLE)) for letter in (_HAN, _KANA, _LATIN))
    return 6 * han > latin and han > 10 * kana
