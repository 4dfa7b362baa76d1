"""A page's outline, and one section of it."""

from __future__ import annotations

from typing import NamedTuple

import attrs

from smallprint.base import InputError
from smallprint.document import block_text, has_hidden_text, mark_hidden, title_paths
from smallprint.result import Result
from smallprint.server._paging import fitting
from smallprint.text import letters

_LONGEST_TITLE = 80  # characters


class _Section(NamedTuple):
    title: str
    depth: int
    blocks: list[int]


def outline(result: Result, room: int) -> list[str]:
    """A line for each section, such as `[4] ## Fees`. The deepest go first if room is short."""
    lines = [
        (section.depth, f"[{number}] {'#' * section.depth} {section.title[:_LONGEST_TITLE]}")
        for number, section in enumerate(_sections(result), 1)
    ]
    # Sections are chosen by depth, and then shown in the page's order.
    chosen = set(fitting((line for _, line in sorted(lines, key=lambda line: line[0])), room))
    return [line for _, line in lines if line in chosen]


def only_section(result: Result, wanted: str) -> Result:
    """The result cut down to the section with this number in the outline, or this heading."""
    sections = _sections(result)
    numbers = [str(number) for number in range(1, len(sections) + 1)]
    names = [
        n for n, s in zip(numbers, sections, strict=True) if letters(s.title) == letters(wanted)
    ]
    found = [number] if (number := wanted.strip("[] ")) in numbers else names
    if len(found) != 1:
        cause = f"several sections ({', '.join(found[:20])}) have" if found else "no section has"
        raise InputError(
            f"{cause} that heading; give a number from the outline, up to {len(numbers)}"
        )
    blocks = result.document.blocks
    own = sections[int(found[0]) - 1].blocks
    # The headings above it stay, since they can carry its meaning and its caveats.
    above = [s.blocks[0] for s in sections if s.blocks[0] < own[0] <= s.blocks[-1]]
    document = attrs.evolve(result.document, blocks=tuple(blocks[at] for at in above + own))
    return attrs.evolve(result, document=document)


def _sections(result: Result) -> list[_Section]:
    blocks, found = result.document.blocks, dict[int, _Section]()
    for at, (block, path) in enumerate(zip(blocks, title_paths(blocks), strict=True)):
        if path and path[-1] is block:
            title = mark_hidden(" ".join(block_text([block]).split()), has_hidden_text([block]))
            found[id(block)] = _Section(title, len(path), [])
        for heading in path:
            found[id(heading)].blocks.append(at)
    return list(found.values())
