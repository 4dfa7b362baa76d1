"""The shops' phrases, compiled when a page first needs them."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def phrases(kind: str) -> re.Pattern[str]:
    """A pattern for any phrase under this key of `phrases.toml`. It is for text in lower case."""
    return re.compile("|".join(_lists()[kind]))


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
