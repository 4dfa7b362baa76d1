"""Takes ranges of atoms out of the runs that the walker reads."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.accounting import Run


def split_runs(
    runs: Sequence[Run], ranges: Sequence[tuple[int, int]]
) -> tuple[list[Run], list[list[Run]]]:
    """What lies outside the ranges, and what lies in each. They are in order and never overlap."""
    rest: list[Run] = []
    taken: list[list[Run]] = [[] for _ in ranges]
    index = 0
    for run in runs:
        start = run.start
        while index < len(ranges) and ranges[index][0] < run.end:
            first, last = max(ranges[index][0], start), min(ranges[index][1], run.end)
            if first < last:
                if start < first:
                    rest.append(run._replace(start=start, end=first))
                taken[index].append(run._replace(start=first, end=last))
                start = last
            if ranges[index][1] > run.end:
                break
            index += 1
        if start < run.end:
            rest.append(run if start == run.start else run._replace(start=start))
    return rest, taken
