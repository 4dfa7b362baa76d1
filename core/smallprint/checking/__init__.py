"""What a summary leaves behind or gets wrong."""

from smallprint.checking._model import (
    LONGEST_SUMMARY,
    CheckReport,
    Finding,
    SentenceSources,
    SourcePassage,
    check_summary,
)

__all__ = [
    "LONGEST_SUMMARY",
    "CheckReport",
    "Finding",
    "SentenceSources",
    "SourcePassage",
    "check_summary",
]
