"""A result as the lines that stand inside the prompt's fence."""

import json
from collections.abc import Iterable, Iterator

from smallprint import Omission, Result, lazy_pattern
from smallprint.document import (
    Block,
    CodeBlock,
    Heading,
    Paragraph,
    Rule,
    inline_text,
    mark_hidden,
    own_inlines,
    simplify,
    with_hidden_marks,
)

Record = dict[str, object]

# Without `<` no tag can open or close. The rest are unseen by a person but read by a model.
_ESCAPED = lazy_pattern(
    "[<\x7f-\x9f\u00ad\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\ud800-\udfff"
    "\U000e0000-\U000e0fff]"
)
_SOURCE_CODE = frozenset({"script", "style"})


def json_lines(result: Result) -> str:
    """JSON Lines. Whatever the page holds, each record is one line that starts with a brace."""
    return "\n".join(_line(record) for record in _records(result))


def _line(record: Record) -> str:
    given = {key: value for key, value in record.items() if value is not None}
    text = json.dumps(given, ensure_ascii=False, separators=(",", ":"))
    return _ESCAPED.sub(lambda match: _escape(match[0]), text)


def _escape(character: str) -> str:
    return "\\u003c" if character == "<" else json.dumps(character)[1:-1]


def _records(result: Result) -> Iterator[Record]:
    yield {
        "title": result.metadata.title,
        "declared_url": result.source.url,
        "held": result.held,
        "scripts_and_styles": sum(entry.reason in _SOURCE_CODE for entry in result.omitted),
    }
    for item in result.review:
        yield {"review": item.code, "xpath": item.xpath, "message": item.message}
    yield from piece_records(result)


def piece_records(result: Result) -> Iterator[Record]:
    """The pieces of the page as a model reads them, each with its state, XPath and text."""
    yield from _content(result.document.blocks)
    for note in result.document.footnotes:
        yield from ({**record, "footnote": note.number} for record in _content(note.blocks))
    for notice in result.notices:
        text = mark_hidden(notice.text, notice.hidden)
        yield _piece("notice", notice.xpath, notice.tail_of, text, kind=notice.kind)
    entries = (entry for entry in result.omitted if entry.reason not in _SOURCE_CODE)
    yield from map(_omitted, entries)


def _omitted(entry: Omission) -> Record:
    text = mark_hidden(entry.text, entry.hidden)
    return _piece("omitted", entry.xpath, entry.tail_of, text, reason=entry.reason)


def _content(blocks: Iterable[Block]) -> Iterator[Record]:
    for block in blocks:
        match block:
            case Paragraph(_, xpath, tail_of):
                yield _piece("content", xpath, tail_of, _marked_text(block))
            case Heading(level, _, xpath):
                yield _piece("content", xpath, None, _marked_text(block), heading=level)
            case CodeBlock(text, _, xpath, hidden):
                yield _piece("content", xpath, None, mark_hidden(text, hidden))
            case Rule():
                pass
            case _:
                yield from _content(simplify(block))


def _marked_text(block: Block) -> str:
    """Each record is read alone, so each repeats the mark of a hidden run."""
    return inline_text(own_inlines(with_hidden_marks((block,))[0]), labels=True)


def _piece(state: str, xpath: str, tail_of: str | None, text: str, **more: object) -> Record:
    return {"state": state, **more, "xpath": xpath, "tail_of": tail_of, "text": text}
