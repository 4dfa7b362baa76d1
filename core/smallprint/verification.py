"""The read-back: parses what the exits wrote, and compares its visible text with the Document's."""

from collections.abc import Iterable
from typing import NamedTuple

from smallprint.document import Inline, Passage, Text, passages, reading
from smallprint.result import Result, exits_of

_CONTEXT = 30


class Difference(NamedTuple):
    exit: str
    xpath: str | None
    """The block in which the texts first part."""
    expected: str
    found: str

    def __str__(self) -> str:
        where = self.xpath or "the end"
        return f"{self.exit} differs at {where}: expected {self.expected!r}, found {self.found!r}"


def verify(result: Result, exits: Iterable[str] | None = None) -> list[Difference]:
    """The first difference in each exit, by default all with a read-back. None is a pass."""
    available, differences = exits_of(result), []
    for name in available.verifiable() if exits is None else exits:
        back = available.read_back(result, name)
        if back.expected is None:
            differences.append(_first_loss(name, result, back.shown))
        else:
            space = "" if back.ignore_spaces else " "
            differences.append(_first_difference(name, back.expected, back.shown, space=space))
    return [difference for difference in differences if difference]


def _first_loss(exit: str, result: Result, shown: str) -> Difference | None:
    """The first of the page's runs that the output lacks. Footnotes may stand anywhere."""
    parts, found = reading(result), "".join(shown.split())
    for blocks in ((*parts.blocks, *parts.notices), *(note.blocks for note in parts.footnotes)):
        position = 0
        expected = passages(blocks, _level_words)
        for text, xpath in ((run, p.xpath) for p in expected for run in p.text.split("\0")):
            if (at := found.find(wanted := "".join(text.split()), position)) < 0:
                seen = found[position : position + 2 * _CONTEXT]
                return Difference(exit, xpath or None, text.strip()[: 2 * _CONTEXT], seen)
            position = at + len(wanted)
    return None


def _level_words(inline: Inline) -> str:
    """Raised and lowered text is left out, since a format may spell it with other characters."""
    return f"{inline.text}\0" if isinstance(inline, Text) and not inline.style.script else "\0"


def _first_difference(
    exit: str, expected: Iterable[Passage], shown: str, *, space: str
) -> Difference | None:
    """Each run of whitespace counts as `space`."""
    found, position = space.join(shown.split()) + space, 0
    for text, xpath in expected:
        if not (words := text.split()):
            continue
        wanted = space.join(words) + space
        if not found.startswith(wanted, position):
            same = next(
                i for i, char in enumerate(wanted) if not found.startswith(char, position + i)
            )
            start, end = max(same - _CONTEXT, 0), same + _CONTEXT
            seen = found[position + start : position + end]
            return Difference(exit, xpath or None, wanted[start:end].strip(), seen.strip())
        position += len(wanted)
    surplus = found[position : position + 2 * _CONTEXT].strip()
    return Difference(exit, None, "", surplus) if surplus else None
