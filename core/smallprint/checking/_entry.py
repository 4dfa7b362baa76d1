"""The way in, which keeps the checker's libraries out of every other run."""

from __future__ import annotations

from collections.abc import Iterable

from smallprint.checking._model import CheckedPage, CheckReport


def check_summary(results: Iterable[CheckedPage], summary: str) -> CheckReport:
    """What a summary, plain or in Markdown, drops or gets wrong of any of these pages.

    Raises `InputError` for an empty summary, one in another language, or a held page, and
    `LimitError` for a summary of over 50,000 characters.
    """
    from smallprint.checking._checker import check  # slow to import

    return check(list(results), summary)
