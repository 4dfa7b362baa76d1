"""The Document as plain text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from smallprint.base import lazy_pattern
from smallprint.document._model import (
    Block,
    CodeBlock,
    Inline,
    Label,
    LineBreak,
    ListBlock,
    Math,
    MathBlock,
    Media,
    NoteReference,
    Paragraph,
    Post,
    Table,
    Text,
)
from smallprint.document._walk import simplify

_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_HAS_GLYPHS = lazy_pattern(r"[-−+=()0-9]+")
# Ordinal endings, trade marks and bracketed marks read correctly on the line.
_READS_LEVEL = lazy_pattern(r"\W*|st|nd|rd|th|er|ère|ème|TM|SM|\[[^]]*\]|\([^)]*\)")
_MEDIA_NAMES = {
    "image": "Image",
    "video": "Video",
    "audio": "Audio",
    "embed": "Embedded content",
    "file": "Attachment",
}


def level_text(run: Text) -> str:
    """A run for a format with no raised or lowered text: `10⁴`, `CO₂`, `x^(n+1)`, `a₍max₎`."""
    script, words = run.style.script, run.text.strip()
    if script is None:
        return run.text
    if _HAS_GLYPHS.fullmatch(words):
        return run.text.translate(_RAISED if script == "sup" else _LOWERED)
    if _READS_LEVEL.fullmatch(words):
        return run.text
    return run.text.replace(words, f"^({words})" if script == "sup" else f"₍{words}₎", 1)


def media_name(media: Media) -> str:
    """The words that stand for media in a format that can only link to it.

    With nothing to link to, they say what they describe, or they would pass for the page's prose.
    """
    if media.url or media.link or media.kind == "file":
        return media.label or _MEDIA_NAMES[media.kind]
    return _plain(media, labels=True)


def inline_text(inlines: Iterable[Inline], *, labels: bool = False) -> str:
    """Inlines as plain text. With `labels`, our own words and the names of media are shown."""
    text = struck = ""
    for inline in inlines:
        if not isinstance(inline, Text):
            words = _plain(inline, labels)
        elif inline.style.struck:
            struck += level_text(inline)
            continue
        else:
            words = level_text(inline) if inline.style.script else inline.text
        text += _marked_struck(struck) + words if struck else words
        struck = ""
    return text + _marked_struck(struck) if struck else text


def _marked_struck(text: str) -> str:
    """Unmarked, a struck price would read as the price."""
    words = text.strip()
    return text.replace(words, f"~~{words}~~", 1) if words else text


def _plain(inline: Inline, labels: bool) -> str:
    match inline:
        case Text():
            return level_text(inline)
        case LineBreak():
            return "\n"
        case Math():
            return f"${inline.tex}$" if labels else inline.tex
        case NoteReference():
            return f"[{inline.number}]"
        case Label():
            return inline.text if labels else " " * inline.text.startswith(" ")
        case Media(kind="file"):
            return inline.label
        case Media():
            name = _MEDIA_NAMES[inline.kind] + (f": {inline.label}" if inline.label else "")
            return f"[{name}]" if labels else " "


def block_text(blocks: Iterable[Block]) -> str:
    """The page's own words in these blocks, with no labels or markup."""
    return "\n\n".join(filter(None, _block_texts(blocks)))


def _block_texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph():
                yield inline_text(block.inlines).strip()
            case CodeBlock(text) | MathBlock(text):
                yield text
            case ListBlock():
                lines = (text for item in block.items for text in _block_texts(item.blocks))
                yield "\n".join(filter(None, lines))
            case Table():
                yield inline_text(block.caption).strip()
                rows = (
                    "\t".join(" ".join(block_text(cell.blocks).split()) for cell in row).rstrip()
                    for row in block.rows
                )
                yield "\n".join(filter(None, rows))
            case Post():
                yield "\n".join(filter(None, map(inline_text, (block.author, block.date))))
                yield from _block_texts(block.blocks)
            case _:
                yield from _block_texts(simplify(block))
