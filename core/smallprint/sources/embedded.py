"""The prose in JSON that a page embeds: JSON-LD, and the state from which a framework renders."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from smallprint.base import lazy_pattern

_DECODER = json.JSONDecoder(strict=False)
_ASSIGNMENT = lazy_pattern(r"""[\w$\]]\s*=\s*(?:(?=\{\s*")|JSON\.parse\(\s*(?="))""")
_STREAMED = lazy_pattern(r"__next_f\.push\(\s*\[\s*1\s*,\s*(?=\")")
_STREAM_ROW = lazy_pattern(r"[0-9a-f]+:(?:T[0-9a-f]+,)?")
_MOST_ASSIGNMENTS = 20

_BLOCK_TAG = lazy_pattern(r"</(?:p|div|li|h[1-6]|td|blockquote)>|<br ?/?>|<p>", re.IGNORECASE)
_INLINE_TAG = lazy_pattern(r"</(?:a|b|i|em|strong|span)>", re.IGNORECASE)
_SENTENCE_END = lazy_pattern(r"[^\W\d][.!?][\"”’)]?(?:[\s<]|$)|[。！？]")
_CODE = lazy_pattern(r"[{}]|=>|\);|<(?:svg|script|style|iframe)\b")
_CONTENT_KEY = lazy_pattern(r"body|content|html|markdown|text|description|answer|terms|disclaimer")
# Interface strings, settings and other pages' summaries.
_OTHER_KEY = lazy_pattern(
    r"i18n|intl|translat|messages|locale|dictionar|strings|labels|cookie|consent|gdpr|nav|menu"
    r"|footer|seo|^meta|config|setting|error|modal|popup|newsletter|related|recommend|popular"
    r"|trending|excerpt|teaser|^ads?$|(?<!de)script|style|css|schema|^bio"
)
_SHORTEST_CONTENT, _SHORTEST_OTHER = 40, 200
_SHORTEST_TITLE, _LONGEST_TITLE = 6, 200
_MOST_TITLED, _MOST_SCATTERED = 10, 20

_TYPE_KEYS = ("nodeType", "style", "tag", "type", "_type")
_PARAGRAPH_TYPES = frozenset({"paragraph", "p", "normal", "block", "unstyled", "blockquote"})
_HEADING_TYPE = lazy_pattern(r"h[1-6]|head(?:ing|er)(?:[-_]\w+)?")

_DESCRIBED_TYPES = frozenset({"Product", "ProductGroup", "JobPosting", "Event", "Course", "Recipe"})
_POSTED_TYPES = frozenset({"DiscussionForumPosting", "SocialMediaPosting", "Question"})


class EmbeddedText(NamedTuple):
    """Text that is to be shown as a whole, or not at all."""

    parts: list[str]
    """Each is HTML or plain text."""
    heading: str = ""
    is_answer: bool = False


def is_markup(text: str) -> bool:
    return "<" in text and bool(_BLOCK_TAG.search(text) or _INLINE_TAG.search(text))


def json_ld_texts(source: str, *, descriptions: bool) -> Iterator[EmbeddedText]:
    """Articles, answers and recipes. With `descriptions`, also posts, products and their like."""
    start = min((at for at in map(source.find, "{[") if at >= 0), default=0)
    entities = [_decode(source, start)[0]]
    for entity in entities:
        if isinstance(entity, list):
            entities += entity
        if not isinstance(entity, dict):
            continue
        entities += (entity[key] for key in ("@graph", "mainEntity", "hasPart") if key in entity)
        name = _string(entity.get("headline") or entity.get("name"))
        types = {kind for kind in _listed(entity.get("@type")) if isinstance(kind, str)}
        parts = [_string(entity.get("articleBody"))]
        if descriptions and types & _DESCRIBED_TYPES:
            parts += _price(entity), _string(entity.get("description"))
        if descriptions and types & _POSTED_TYPES:
            parts.append(_string(entity.get("text")))
        parts += _list("ul", entity.get("recipeIngredient"))
        parts += _list("ol", entity.get("recipeInstructions"))
        if any(parts):
            yield EmbeddedText(list(filter(None, parts)), name)
        for answer in _listed(entity.get("acceptedAnswer")):
            if isinstance(answer, dict) and (text := _string(answer.get("text"))):
                yield EmbeddedText([text], name, is_answer=True)


def state_text(source: str, page_title: str) -> EmbeddedText:
    """The page's own prose in a script that is JSON, assigns JSON or streams it.

    That is the object with the page's title. Without one, scattered strings give nothing.
    """
    values, wanted = list(_json_values(source)), page_title.casefold()
    titled = (
        (name, item)
        for _, item, _ in _walk(values, as_prose=True)
        if isinstance(item, dict)
        and _length(name := _title(item)) >= _SHORTEST_TITLE
        and name.casefold() in wanted
    )
    texts = [EmbeddedText(_prose(item).parts, name) for name, item in islice(titled, _MOST_TITLED)]
    own = max(texts, key=_size, default=EmbeddedText([]))
    if _size(own) >= _SHORTEST_OTHER:
        return own
    whole = _prose(values)
    has_body = 2 * max(map(len, whole.parts), default=0) > _size(whole)
    return whole if has_body or len(whole.parts) <= _MOST_SCATTERED else EmbeddedText([])


def _prose(root: Any) -> EmbeddedText:
    """The prose in the order written, under the title of its longest string."""
    parts: dict[str, None] = {}
    heading, longest = "", 0
    for key, item, holder in _walk(root, as_prose=True):
        if isinstance(item, dict):
            parts[_rich_text_block(item)] = None
        elif _is_prose(key, item):
            parts[item] = None
            if len(item) > longest:
                heading, longest = _title(holder), len(item)
    return EmbeddedText(list(filter(None, parts)), heading)


def _title(item: dict[str, Any]) -> str:
    title = item.get("title") or item.get("headline") or item.get("name")
    return _string(title) if isinstance(title, str) and len(title) <= _LONGEST_TITLE else ""


def _length(text: str) -> int:
    """In bytes, so that a Chinese character counts for more than a letter."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _size(text: EmbeddedText) -> int:
    return sum(map(len, text.parts))


def _decode(source: str, start: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(source, start)
    except json.JSONDecodeError as error:
        return None, max(error.pos, start + 1)
    except (ValueError, RecursionError):
        return None, len(source)


def _json_values(source: str) -> Iterator[Any]:
    source = source.strip()
    if source.startswith(("{", "[")):
        yield _decode(source, 0)[0]
    elif streamed := _STREAMED.search(source, 0, 200):
        for row in _string_at(source, streamed.end()).split("\n"):
            label = _STREAM_ROW.match(row)
            row = row[label.end() :] if label else row
            yield _decode(row, 0)[0] if row.startswith(("{", "[")) else row
    else:
        position = 0
        for _ in range(_MOST_ASSIGNMENTS):
            if not (found := _ASSIGNMENT.search(source, position)):
                break
            value, position = _decode(source, found.end())
            yield _decode(value, 0)[0] if isinstance(value, str) else value


def _string_at(source: str, start: int) -> str:
    value = _decode(source, start)[0]
    return value if isinstance(value, str) else ""


def _walk(root: Any, *, as_prose: bool = False) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each object and string in the order written, with its key and the object that holds it."""
    pending: list[tuple[str, Any, dict[str, Any]]] = [("", root, {})]
    while pending:
        key, value, holder = entry = pending.pop()
        if isinstance(value, list):
            pending += ((key, item, holder) for item in reversed(value))
        elif isinstance(value, str):
            yield entry
        elif isinstance(value, dict):
            yield entry
            if as_prose and _rich_text_block(value):
                continue
            pending += (
                (name, item, value)
                for name, item in reversed(value.items())
                if isinstance(item, dict | list | str)
                and not (as_prose and _OTHER_KEY.search(name.lower()))
            )


def _is_prose(key: str, text: str) -> bool:
    size = _length(text)
    if size < _SHORTEST_CONTENT or not _SENTENCE_END.search(text):
        return False
    if not is_markup(text) and _CODE.search(text, 0, _SHORTEST_OTHER):
        return False
    return size >= _SHORTEST_OTHER or is_markup(text) or bool(_CONTENT_KEY.search(key.lower()))


def _rich_text_block(node: dict[str, Any]) -> str:
    """A paragraph or heading of an editor's document, whose words lie in runs, as HTML."""
    if not (tag := _block_tag(node)):
        return ""
    runs, pending = [], [node]
    while pending:
        run = pending.pop()
        if isinstance(text := run.get("text", run.get("value")), str):
            runs.append(text)
        for key in ("content", "children"):
            for child in reversed(_listed(run.get(key))):
                if not isinstance(child, dict):
                    continue
                if _block_tag(child):  # which is read by itself
                    return ""
                pending.append(child)
    text = "".join(runs).strip()
    return f"<{tag}>{text if is_markup(text) else html.escape(text)}</{tag}>" if text else ""


def _block_tag(node: dict[str, Any]) -> str | None:
    kinds = [kind for key in _TYPE_KEYS if isinstance(kind := node.get(key), str)]
    if any(map(_HEADING_TYPE.fullmatch, kinds)):
        return "h2"
    return None if _PARAGRAPH_TYPES.isdisjoint(kinds) else "p"


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _string(value: object) -> str:
    """Templates escape JSON-LD's strings as if they were HTML."""
    if not isinstance(value, str):
        return ""
    return (value if is_markup(value) else html.unescape(value)).strip()


def _price(entity: dict[str, Any]) -> str:
    offers = [offer for offer in _listed(entity.get("offers")) if isinstance(offer, dict)]
    # Among several offers, a price without its variant would mislead.
    if len(offers) != 1 or not isinstance(price := offers[0].get("price"), str | int | float):
        return ""
    return f"{price} {_string(offers[0].get('priceCurrency'))}".strip()


def _list(tag: str, value: object) -> list[str]:
    texts = (
        _string(item)
        for key, item, _ in (_walk(value) if value else ())
        if key in ("", "text", "itemListElement")
    )
    items = "".join(f"<li>{t if is_markup(t) else html.escape(t)}</li>" for t in texts if t)
    return [f"<{tag}>{items}</{tag}>"] if items else []
