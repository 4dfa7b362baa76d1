"""What a summary leaves behind or gets wrong."""

from collections.abc import Iterable

from smallprint.checking._model import (
    LONGEST_SUMMARY,
    CheckedPage,
    CheckReport,
    Finding,
    SentenceSources,
    SourcePassage,
)

__all__ = [
    "LONGEST_SUMMARY",
    "CheckReport",
    "Finding",
    "SentenceSources",
    "SourcePassage",
    "check_summary",
]


def check_summary(results: Iterable[CheckedPage], summary: str) -> CheckReport:
    """What a summary, plain or in Markdown, drops or gets wrong of any of these pages.

    Raises `InputError` for an empty summary, one in another language, or a held page, and
    `LimitError` for a summary of over 50,000 characters.
    """
    from smallprint.checking._checker import check  # slow to import

    return check(list(results), summary)
