"""Divides lines into runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from smallprint.page import Line


class Run(NamedTuple):
    """Neighbouring atoms of one line that share their fate and its cause."""

    start: int
    end: int
    fate: int
    cause: int
    line: int


# A named tuple's own constructor is a Python function, and takes twice as long.
_new = tuple.__new__


def list_runs(
    lines: Sequence[Line], fates: bytes, causes: Sequence[int], wanted: bytes
) -> list[Run]:
    """`fates` and `causes` have an entry for each atom. Only the `wanted` fates are listed."""
    runs = []
    for index, line in enumerate(lines):
        start, stop = line[0], line[1]
        while start < stop:
            fate, cause, end = fates[start], causes[start], start + 1
            while end < stop and fates[end] == fate:
                other = causes[end]
                if other != cause:
                    break
                end += 1
            if fate in wanted:
                runs.append(_new(Run, (start, end, fate, cause, index)))
            start = end
    return runs
