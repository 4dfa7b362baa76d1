"""Reads Markdown back with GitHub's own parser."""

from __future__ import annotations

from collections.abc import Iterator
from html.parser import HTMLParser

from smallprint import ConfigError
from smallprint.document import (
    Inline,
    Media,
    NoteReference,
    Passage,
    Reading,
    Text,
    inline_text,
    media_name,
    passages,
)

_EXTENSIONS = ["table", "autolink", "strikethrough", "tasklist"]
# What Markdown itself produces, and the few tags that the exit writes. No other may appear.
_OWN_TAGS = frozenset(
    """a blockquote br code del em h1 h2 h3 h4 h5 h6 hr img input li ol p pre section strong sub sup
    table tbody td th thead tr ul""".split()
)
_INLINE_TAGS = frozenset("a code del em img input strong sub sup".split())
_REFERENCE = "[note]"


def expected(parts: Reading) -> Iterator[Passage]:
    """A GFM parser moves footnotes to the very end, in the order of their references."""
    referenced: dict[int, None] = {}

    def show(inline: Inline) -> str:
        match inline:
            case NoteReference():
                referenced[inline.number] = None
                return _REFERENCE
            case Media():
                return inline.label if inline.kind == "image" and inline.url else media_name(inline)
        return inline.text if isinstance(inline, Text) else inline_text((inline,), labels=True)

    yield from passages((*parts.blocks, *parts.notices), show, tasks=True)
    notes = {note.number: note for note in parts.footnotes}
    for number in (*referenced, *(number for number in notes if number not in referenced)):
        yield from passages(notes[number].blocks, show, tasks=True)


def shown(markdown: str) -> str:
    try:
        import cmarkgfm
        from cmarkgfm.cmark import Options
    except ImportError:
        raise ConfigError(
            "reading Markdown back needs cmarkgfm, which has no wheel for this platform; install"
            " it with a C compiler (pip install cmarkgfm), or name another exit with --to"
        ) from None

    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    reader = _VisibleText()
    reader.feed(cmarkgfm.markdown_to_html_with_extensions(markdown, options, _EXTENSIONS))
    reader.close()
    return "".join(reader.parts)


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._in_note_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag not in _OWN_TAGS:
            self.parts.append(f"(a live <{tag}> element)")
        elif tag == "img":
            self.parts.append(attributes.get("alt") or "")
        elif tag == "input":
            # Inside a quote, the parser leaves these same characters as text.
            self.parts.append("[x] " if "checked" in attributes else "[ ] ")
        elif tag not in _INLINE_TAGS:
            self.parts.append(" ")
        elif "data-footnote-ref" in attributes or "data-footnote-backref" in attributes:
            self._in_note_link = True
            self.parts.append(_REFERENCE if "data-footnote-ref" in attributes else "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._in_note_link = False
        elif tag in _OWN_TAGS - _INLINE_TAGS:
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._in_note_link:
            self.parts.append(data)
