"""Links to the page's own headings. Obsidian finds a heading by its words, and knows no `id`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from smallprint import lazy_pattern
from smallprint.document import Block, Heading, Inline

# These would end or divide a link. Obsidian compares headings as if they were spaces.
_NOT_IN_A_LINK = lazy_pattern(r"[#|^:%\[\]\\]")
_WORD = lazy_pattern(r"\w+")


def heading_links(
    blocks: Iterable[Block], write: Callable[[Sequence[Inline]], str]
) -> dict[str, str]:
    """The link for each anchor. Where a heading is repeated, those above it tell it apart."""
    links: dict[str, str] = {}
    names: set[tuple[str, ...]] = set()
    paths: set[tuple[str, ...]] = set()
    above: list[tuple[int, str]] = []
    for heading in (block for block in blocks if isinstance(block, Heading)):
        name = " ".join(_NOT_IN_A_LINK.sub(" ", write(heading.inlines)).split())
        above = [*(outer for outer in above if outer[0] < heading.level), (heading.level, name)]
        words = tuple(_WORD.findall(name.casefold()))
        path = tuple(title for _, title in above if title)
        # Obsidian takes the first heading that fits.
        if name and path not in paths:
            link = "#" + ("#".join(path) if words in names else name)
            for anchor in heading.anchors:
                links.setdefault(anchor, link)
        names.add(words)
        paths.add(path)
    return links
