"""Scores a page's title, author and date against its labels."""

from __future__ import annotations

from benchmarks.corpus import Sample, same_field

FIELDS = ("title", "author", "date")


def score(
    sample: Sample, *, title: str | None, author: str | None, date: str | None
) -> dict[str, bool]:
    """Whether each field is right. A field that has no label is left out."""
    found = {"title": title, "author": author, "date": date}
    return {
        field: same_field(field, found[field], expected)
        for field in FIELDS
        if (expected := getattr(sample, field))
    }


def trafilatura_fields(sample: Sample) -> dict[str, str | None]:
    """trafilatura's answers, with its extensive search for the original date."""
    from trafilatura.metadata import extract_metadata

    found = extract_metadata(sample.html, default_url=sample.url, extensive=True)
    return {field: getattr(found, field) for field in FIELDS}
