"""Obsidian's dialect: callouts and dollar math, and no way for page text to use its extensions."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from urllib.parse import unquote

import attrs

from smallprint import Result, dump_json, lazy_pattern
from smallprint.document import (
    Block,
    Callout,
    CodeBlock,
    Details,
    Heading,
    Inline,
    Math,
    Media,
    Paragraph,
    Reading,
    Style,
    Text,
    media_name,
    restyle,
)
from smallprint_exits.markdown import MarkdownWriter, indent
from smallprint_exits.obsidian._plugins import (
    HIGHLIGHTED,
    has_command,
    has_field,
    inert_block,
    inert_span,
    is_query,
    without_commands,
    without_fields,
)

_CALLOUT_TYPES = {
    "tip": "tip",
    "important": "important",
    "warning": "warning",
    "danger": "danger",
    "disclosure": "info",
    "limitation": "warning",
    "correction": "important",
    "licence": "info",
    "attribution": "quote",
}
_IMAGE_SIZE = lazy_pattern(r"\d+(?:\s*x\s*\d+)?")
_LINK_LIKE_CALLOUT = lazy_pattern(r"^\[!(?!\[)")
# TeX ignores a space in these places. With one, no reader of the note finds a tag, a link, a
# comment or a fence there.
_TEX_SPACE_POINTS = lazy_pattern(
    r"(?<=<)(?=[A-Za-z/!?%])|(?<=\])(?=[(:])|(?<=\[)(?=[\[^!])|(?<=%)(?=%)|(?<=~)(?=~)"
    r"|(?<=:)(?=:)"
)
_TEX_ESCAPE = lazy_pattern(r"\\.", re.DOTALL)
_UNSAFE_TEX = lazy_pattern(r"`|\\(?:href|url|require|style|class|cssId)(?![A-Za-z])")
_TEX_BAR = lazy_pattern(r"\\.|\|", re.DOTALL)
_BAR_NAMES = {"|": r"\vert ", r"\|": r"\Vert "}
# A bar has no other name in text, or in an array's list of columns.
_LITERAL_BAR = lazy_pattern(r"\\(?:text\w{0,6}|mbox|begin\{array\}) ?\{[^{}|]*\|")
# Obsidian shows only these as pictures. It would embed any other file, such as a note.
_PICTURE = lazy_pattern(r"\.(?:avif|bmp|gif|jpe?g|png|svg|webp)(?:[?#]|\Z)", re.IGNORECASE)
# A format that it cannot draw, or a site whose player or post it would load in a frame.
_REMOTE_NON_PICTURE = lazy_pattern(
    r"\.(?:hei[cf]|jxl|tiff?)\Z|^https?://(?:www\.|m\.)?(?:(?:youtube|twitter|x)\.com|youtu\.be)/",
    re.IGNORECASE,
)
# These would end or divide a link. Obsidian compares headings as if they were spaces.
_NOT_IN_A_LINK = lazy_pattern(r"[#|^:%\[\]\\]")
_WORD = lazy_pattern(r"\w+")
_FORMAT_VERSION = 1
# YAML refuses the last three. The others would be a tag or a link to whatever reads the raw file.
_ESCAPED_IN_YAML = lazy_pattern(r"<|\[(?=\[)|(?<=\])\(|%(?=%)|[\ufeff\ufffe\uffff]")


def note(result: Result, parts: Reading, attachments: Mapping[bytes, str]) -> str:
    """A whole note: front matter, then the reading."""
    properties = {
        "title": result.metadata.title,
        "author": result.metadata.author,
        "date": result.metadata.date,
        "url": result.source.url or result.base.claimed,
        "url_claimed_by_page": not result.source.url and bool(result.base.claimed),
        "snapshot_sha256": result.source.sha256,
        "status": result.status,
        "held": result.held or None,
        "smallprint_format": _FORMAT_VERSION,
    }
    lines = "".join(f"{key}: {_scalar(value)}\n" for key, value in properties.items() if value)
    writer = ObsidianWriter(attachments, result.base.declared or result.base.claimed)
    return f"---\n{lines}---\n\n{writer.document(parts)}"


def _scalar(value: object) -> str:
    """A JSON string is a double-quoted YAML scalar on one line."""
    return _ESCAPED_IN_YAML.sub(
        lambda match: f"\\u{ord(match[0]):04x}", dump_json(value).rstrip("\n")
    )


class ObsidianWriter(MarkdownWriter):
    forms = (*MarkdownWriter.forms, Callout, Details)

    def __init__(self, attachments: Mapping[bytes, str], page_url: str | None) -> None:
        """`attachments` gives the address of each embedded image that has been saved."""
        self._attachments = attachments
        self._page_url = (page_url or "").partition("#")[0]
        self._heading_links: Mapping[str, str] = {}

    def document(self, parts: Reading) -> str:
        self._heading_links = _heading_links(parts.blocks, self.line)
        return super().document(parts)

    def block(self, block: Block) -> str:
        match block:
            case Callout():
                marker = f"[!{_CALLOUT_TYPES.get(block.kind, 'note')}]"
                return self._callout(marker, block.title, block.blocks)
            case Details():
                return self._callout("[!note]-", block.summary, block.blocks)
        return super().block(block)

    def paragraph(self, inlines: Sequence[Inline]) -> str:
        return _LINK_LIKE_CALLOUT.sub(r"[\\!", super().paragraph(inlines))

    def text(self, text: str, is_code: bool, dollars: bool) -> str:
        if not is_code:
            return without_fields(super().text(text, False, dollars))
        # Dataview finds a query in any `code` element, however its characters are spelt.
        if is_query(text):
            return self.text(text, False, True)
        if has_command(text) or has_field(text):
            return inert_span(text)
        return super().text(text, True, dollars)

    def code(self, text: str, language: str | None) -> str:
        if is_query(text) or has_command(text):
            return inert_block(text)
        return super().code(text, language if language in HIGHLIGHTED else None)

    def display_math(self, tex: str) -> str:
        if "$$" in tex or _UNSAFE_TEX.search(tex):
            return self.blocks((CodeBlock(tex, "latex"),))
        lines = filter(None, map(str.strip, tex.splitlines()))
        return "\n".join(("$$", *(_TEX_SPACE_POINTS.sub(" ", line) for line in lines), "$$"))

    def inline_math(self, tex: str, before: str, after: str) -> str:
        # A dollar sign closes math only if neither a digit nor another dollar sign follows.
        gap = " " if after == "$" or after.isdigit() else ""
        return f"${_TEX_SPACE_POINTS.sub(' ', ' '.join(tex.split()))}${gap}"

    def media(self, media: Media, dollars: bool) -> str:
        if media.data and media.data in self._attachments:
            media = attrs.evolve(media, url=self._attachments[media.data])
        if media.kind == "image" and media.url and not _shows_as_picture(media.url):
            media = attrs.evolve(media, kind="file", label=media_name(media))
        ending = media.label.rpartition("|")[2].strip()
        if media.kind == "image" and media.url and _IMAGE_SIZE.fullmatch(ending):
            # Obsidian takes such an ending for a size even when the pipe is escaped.
            media = attrs.evolve(media, label=f"{media.label}.")
        return super().media(media, dollars)

    def inlines(self, inlines: Sequence[Inline], line_break: str, *, in_cell: bool = False) -> str:
        changed = map(_unsafe_math_as_code, map(self._link_within_note, inlines))
        if in_cell:
            changed = map(_math_without_bars, changed)
        return without_commands(super().inlines(restyle(changed), line_break, in_cell=in_cell))

    def _link_within_note(self, inline: Inline) -> Inline:
        """Any other place in the page stays a link only if the page's address is known."""
        if not (isinstance(inline, Text) and inline.style.link):
            return inline
        address, sign, fragment = inline.style.link.partition("#")
        if not sign or address not in ("", self._page_url):
            return inline
        link = self._heading_links.get(unquote(fragment), inline.style.link if address else None)
        return Text(inline.text, attrs.evolve(inline.style, link=link))

    def _callout(self, marker: str, title: Sequence[Inline], blocks: Sequence[Block]) -> str:
        head = f"{marker} {self.line(title).strip()}".rstrip()
        gap = "\n" if blocks and isinstance(blocks[0], Paragraph) else "\n\n"
        return indent(gap.join(filter(None, (head, self.blocks(blocks)))), "> ", "> ")


def _unsafe_math_as_code(inline: Inline) -> Inline:
    """TeX that could end its own dollars, or act beyond them, is shown as code."""
    if not isinstance(inline, Math):
        return inline
    tex = " ".join(inline.tex.split())
    unescaped = _TEX_ESCAPE.sub("", tex)
    if "$" in unescaped or "\\" in unescaped or _UNSAFE_TEX.search(tex):
        return Text(tex, Style(code=True))
    return inline


def _math_without_bars(inline: Inline) -> Inline:
    """A bar would end the cell, and TeX reads an escaped one as a double bar."""
    if not isinstance(inline, Math):
        return inline
    if _LITERAL_BAR.search(inline.tex):
        return Text(" ".join(inline.tex.split()), Style(code=True))
    tex = _TEX_BAR.sub(lambda match: _BAR_NAMES.get(match[0], match[0]), inline.tex)
    return attrs.evolve(inline, tex=tex)


def _shows_as_picture(url: str) -> bool:
    if url.startswith(("http://", "https://", "//")):
        return not _REMOTE_NON_PICTURE.search(url)
    return bool(_PICTURE.search(url))


def _heading_links(
    blocks: Iterable[Block], write: Callable[[Sequence[Inline]], str]
) -> dict[str, str]:
    """The link for each anchor. Obsidian finds a heading by its words, and knows no `id`.

    Where a heading is repeated, those above it tell it apart.
    """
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
