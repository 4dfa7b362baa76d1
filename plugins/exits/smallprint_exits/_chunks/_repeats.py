"""What every chunk repeats can make the output grow with the square of the page."""

from __future__ import annotations

from smallprint import LimitError, Result


class RepeatCounter:
    def __init__(self, result: Result) -> None:
        self._limit, self._total = result.config.limits.repeated_characters, 0

    def add(self, characters: int, remedy: str = "ask for larger chunks") -> None:
        self._total += characters
        if self._total > self._limit:
            raise LimitError(
                f"the page's chunks would repeat over {self._limit:,} characters of its notes and"
                f" small print (limits.repeated_characters); {remedy}"
            )
