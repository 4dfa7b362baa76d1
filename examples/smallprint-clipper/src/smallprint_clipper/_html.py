"""One clean HTML file, for an e-reader or for print."""

from collections.abc import Iterable
from html import escape
from typing import ClassVar

import attrs

from smallprint import Result
from smallprint import document as doc

_STYLE = (
    "body{max-width:38em;margin:2em auto;padding:0 1em;font:1.1em/1.5 serif}"
    "img{max-width:100%}pre{white-space:pre-wrap}td,th{padding:0 .5em;text-align:left}"
)


@attrs.frozen
class HtmlExit:
    """A standalone HTML page with no scripts, and the notices at the end."""

    suffix: ClassVar[str] = ".clean.html"

    images: bool = True
    """Show pictures, which a browser will load from their site, or else only link to them."""

    def render(self, result: Result) -> str:
        parts, metadata = doc.reading(result), result.metadata
        notes = "".join(
            f'<li id="note-{note.number}">{self._blocks(note.blocks)}</li>'
            for note in parts.footnotes
        )
        return (
            f'<!doctype html>\n<html lang="{escape(metadata.language or "")}">\n'
            f'<meta charset="utf-8">\n<title>{escape(metadata.title or "Clipping")}</title>\n'
            f"<style>{_STYLE}</style>\n<article>\n{self._blocks(parts.blocks)}"
            + (f"<ol>{notes}</ol>\n" if notes else "")
            + f"{self._blocks(parts.notices)}</article>\n</html>\n"
        )

    def _blocks(self, blocks: Iterable[doc.Block]) -> str:
        return "".join(map(self._block, blocks))

    def _block(self, block: doc.Block) -> str:
        match block:
            case doc.Paragraph():
                return f"<p>{self._inlines(block.inlines)}</p>\n"
            case doc.Heading():
                return f"<h{block.level}>{self._inlines(block.inlines)}</h{block.level}>\n"
            case doc.CodeBlock():
                return f"<pre><code>{escape(block.text)}</code></pre>\n"
            case doc.Rule():
                return "<hr>\n"
            case doc.Quote():
                return f"<blockquote>{self._blocks(block.blocks)}</blockquote>\n"
            case doc.ListBlock() if all(item.checked is None for item in block.items):
                tag = "ul" if block.items[0].number is None else "ol"
                return f"<{tag}>{''.join(map(self._item, block.items))}</{tag}>\n"
            case doc.Table():
                rows = "".join(f"<tr>{''.join(map(self._cell, row))}</tr>" for row in block.rows)
                caption = f"<caption>{self._inlines(block.caption)}</caption>"
                return f"<table>{caption if block.caption else ''}{rows}</table>\n"
            case _:
                # Figures, callouts, posts, and any kind of block that smallprint gains later.
                return self._blocks(doc.simplify(block))

    def _item(self, item: doc.ListItem) -> str:
        value = "" if item.number is None else f' value="{item.number}"'
        return f"<li{value}>{self._blocks(item.blocks)}</li>"

    def _cell(self, cell: doc.Cell) -> str:
        tag = "th" if cell.header else "td"
        return f"<{tag}>{self._inlines(doc.fold(cell.blocks))}</{tag}>"

    def _inlines(self, inlines: Iterable[doc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, inline: doc.Inline) -> str:
        match inline:
            case doc.Text():
                return _styled(escape(inline.text), inline.style)
            case doc.LineBreak():
                return "<br>"
            case doc.NoteReference(number):
                return f'<sup><a href="#note-{number}">{number}</a></sup>'
            case doc.Media(kind="image", url=str(url)) if self.images:
                return f'<img src="{escape(url)}" alt="{escape(inline.label)}">'
            case doc.Media(url=str(url)):
                return f'<a href="{escape(url)}">{escape(doc.media_name(inline))}</a>'
            case _:
                return escape(doc.inline_text([inline], labels=True))


def _styled(html: str, style: doc.Style) -> str:
    tags = {"code": style.code, "i": style.italic, "b": style.bold, "s": style.struck}
    for tag in filter(None, [style.script, *(tag for tag, wanted in tags.items() if wanted)]):
        html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(style.link)}">{html}</a>' if style.link else html
