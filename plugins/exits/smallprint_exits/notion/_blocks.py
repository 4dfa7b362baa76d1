"""A reading as a tree of Notion blocks, each within the limits on a block, and its read-back."""

import json
from collections.abc import Iterable, Iterator, Sequence

from smallprint.document import (
    Block,
    Callout,
    Cell,
    CodeBlock,
    Details,
    Heading,
    Inline,
    ListBlock,
    ListItem,
    Math,
    MathBlock,
    Media,
    Paragraph,
    Passage,
    Quote,
    Reading,
    Rule,
    Style,
    Table,
    Text,
    fold,
    inline_text,
    level_text,
    media_name,
    passages,
    simplify,
)
from smallprint_exits.notion._contents import body_of, rich_texts_of, text_of, walk
from smallprint_exits.notion._languages import notion_language
from smallprint_exits.notion._limits import ARRAY_ITEMS, BLOCK_BYTES, Json, accepts_address, size
from smallprint_exits.notion._rich_text import (
    added_text,
    fits_equation,
    plain_text,
    portions,
    rich_text,
)

_DEEPEST_HEADING = 4
_CALLOUT_STYLES = {
    "tip": ("💡", "green_background"),
    "important": ("❗", "purple_background"),
    "warning": ("⚠️", "yellow_background"),
    "danger": ("🚨", "red_background"),
}
_NOTE_STYLE = ("📌", "gray_background")
# The files that Notion documents for each block. Any other address might fail the request.
_SUFFIXES = {
    "image": {"bmp", "gif", "heic", "jpeg", "jpg", "png", "svg", "tif", "tiff"},
    "video": {"avi", "flv", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "wmv"},
    "audio": {"m4a", "mp3", "oga", "ogg", "wav"},
}


def page_blocks(parts: Reading) -> list[Json]:
    notes = [
        _container("paragraph", *_opening(note.blocks, plain_text(f"[{note.number}] ")))
        for note in parts.footnotes
    ]
    return [*_blocks(parts.blocks), *notes, *_blocks(parts.notices)]


def _blocks(blocks: Iterable[Block]) -> list[Json]:
    written: list[Json] = []
    for block in blocks:
        forms = _forms(block)
        if written and forms and written[-1]["type"] == forms[0]["type"] == "numbered_list_item":
            # Notion would count on from the list before.
            written.append(_block("paragraph", rich_text=[]))
        written += forms
    return written


def _forms(block: Block) -> list[Json]:
    match block:
        case Paragraph():
            return _texts("paragraph", rich_text(block.inlines))
        case Heading():
            return _texts(f"heading_{min(block.level, _DEEPEST_HEADING)}", rich_text(block.inlines))
        case CodeBlock():
            return _texts("code", plain_text(block.text), language=notion_language(block.language))
        case MathBlock():
            return _equation(block.tex)
        case Rule():
            return [_block("divider")]
        case Media():
            return _media(block)
        case Quote():
            return [_container("quote", *_opening(block.blocks))]
        case Callout():
            return [_callout(block)]
        case Details() if block.summary:
            return [_container("toggle", rich_text(block.summary), block.blocks)]
        case ListBlock():
            return _list(block.items)
        case Table(rows) if rows and 0 < len(rows[0]) <= ARRAY_ITEMS:
            return _table(block)
    return _blocks(simplify(block))


def _block(kind: str, **body: object) -> Json:
    return {"object": "block", "type": kind, kind: body}


def _texts(kind: str, items: list[Json], **body: object) -> list[Json]:
    return [_block(kind, rich_text=portion, **body) for portion in portions(items) if portion]


def _opening(
    blocks: Sequence[Block], lead: Sequence[Json] = ()
) -> tuple[list[Json], Sequence[Block]]:
    """A container's own text, which is its first paragraph, and the blocks left to nest."""
    if blocks and isinstance(first := blocks[0], Paragraph):
        return [*lead, *rich_text(first.inlines)], blocks[1:]
    return list(lead), blocks


def _container(kind: str, items: list[Json], blocks: Sequence[Block], **body: object) -> Json:
    own, *overflow = portions(items)
    children = [_block("paragraph", rich_text=portion) for portion in overflow] + _blocks(blocks)
    return _block(kind, rich_text=own, **body, **({"children": children} if children else {}))


def _equation(tex: str) -> list[Json]:
    if fits_equation(tex):
        return [_block("equation", expression=tex)]
    return _texts("code", plain_text(tex), language="latex")


def _callout(callout: Callout) -> Json:
    emoji, color = _CALLOUT_STYLES.get(callout.kind, _NOTE_STYLE)
    title = rich_text(callout.title)
    items, blocks = (title, callout.blocks) if title else _opening(callout.blocks)
    return _container("callout", items, blocks, icon={"type": "emoji", "emoji": emoji}, color=color)


def _media(media: Media) -> list[Json]:
    if not media.url or not accepts_address(media.url) or media.kind == "file":
        return _texts("paragraph", rich_text((media,)))
    label = media.label if media.kind == "image" else media_name(media)
    words: tuple[Inline, ...] = (Text(label, Style(link=media.link)),) if label else ()
    caption, *overflow = portions(rich_text(words))
    suffix = media.url.partition("#")[0].partition("?")[0].rpartition(".")[2].lower()
    if suffix in _SUFFIXES.get(media.kind, ()):
        block = _block(media.kind, type="external", external={"url": media.url}, caption=caption)
    else:
        block = _block("embed", url=media.url, caption=caption)
    return [block, *(_block("paragraph", rich_text=portion) for portion in overflow)]


def _list(items: Sequence[ListItem]) -> list[Json]:
    # Notion counts from 1 and takes no other number, so any other numbering is written out.
    countable = all(
        item.number == position and item.checked is None for position, item in enumerate(items, 1)
    )
    return [_list_item(item, countable) for item in items]


def _list_item(item: ListItem, countable: bool) -> Json:
    lead = [] if countable or item.number is None else added_text(f"{item.number}. ")
    items, blocks = _opening(item.blocks, lead)
    if item.checked is not None:
        return _container("to_do", items, blocks, checked=item.checked)
    if item.number is None:
        return _container("bulleted_list_item", items, blocks)
    return _container("numbered_list_item" if countable else "paragraph", items, blocks)


def _table(table: Table) -> list[Json]:
    body = table.rows[1:] if table.has_header else table.rows
    block = _block(
        "table",
        table_width=len(table.rows[0]),
        has_column_header=table.has_header,
        has_row_header=bool(body) and all(row[0].header for row in body),
        children=[_block("table_row", cells=cells) for row in table.rows for cells in _rows(row)],
    )
    return [*_texts("paragraph", rich_text(table.caption)), block]


def _rows(row: Sequence[Cell]) -> Iterator[list[list[Json]]]:
    """One row, or more if it passes a limit. The next goes on in the column where this stops."""
    cells: list[list[Json]] = [[] for _ in row]
    used = 0
    for column, cell in enumerate(row):
        for portion in portions(rich_text(fold(cell.blocks))):
            needed = size(portion)
            if used and (cells[column] or used + needed > BLOCK_BYTES):
                yield cells
                cells, used = [[] for _ in row], 0
            cells[column] = portion
            used += needed if portion else 0
    yield cells


def expected(parts: Reading) -> Iterator[Passage]:
    """The text that the blocks of this reading should show."""
    yield from passages(parts.blocks, _expected_text, widest=ARRAY_ITEMS)
    for note in parts.footnotes:
        yield Passage(f"[{note.number}]", note.xpath)
        yield from passages(note.blocks, _expected_text, widest=ARRAY_ITEMS)
    yield from passages(parts.notices, _expected_text)


def _expected_text(inline: Inline) -> str:
    match inline:
        case Text():
            return level_text(inline)
        case Math():
            return inline.tex
        case Media():
            return inline.label if inline.kind == "image" and inline.url else media_name(inline)
    return inline_text((inline,), labels=True)


def shown(output: str) -> str:
    """The text of the exit's JSON, less what it added in grey, such as list numbers."""
    texts = []
    for block in walk(json.loads(output)["children"]):
        texts.append(body_of(block).get("expression", ""))
        for items in rich_texts_of(block):
            texts.append(text_of(i for i in items if "color" not in i.get("annotations", ())))
    return " ".join(texts)
