"""The prose in JSON that a page embeds: JSON-LD, and the state from which a framework renders."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page import Entity, listed
from smallprint.text import utf8_length

_DECODER = json.JSONDecoder(strict=False)
_ASSIGNMENT = lazy_pattern(r"""[\w$\]]\s*=\s*(?:(?=\{\s*")|JSON\.parse\(\s*(?="))""")
_STREAMED = lazy_pattern(r"__next_f\.push\(\s*\[\s*1\s*,\s*(?=\")")
_STREAM_ROW = lazy_pattern(r"[0-9a-f]+:(?:T[0-9a-f]+,)?")
# An error takes time in proportion to its place in the script, so only so many are passed over.
_MOST_ERRORS = 20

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
# Keys under which a long string may be prose. The rows of a stream have no key.
_PROSE_KEY = lazy_pattern(r"^$|intro|summary|lead|paragraph|children|detail|story|article|value")
# What belongs to the person who was signed in, and not to the page.
_PRIVATE_KEY = lazy_pattern(
    r"user|viewer|^me(?![a-z])|^my|account|profile|customer|member|session|^auth(?!or(?!iz))|token"
    r"|secret|passw|privat|personal|internal|draft|(?<!foot)notes?$|inbox|notification|chat"
    r"|conversation|cart$|basket|checkout|^orders?$|billing|payment"
)
# An object with one of these keys and no headline is a person's record, whatever it is called.
_ACCOUNT_KEYS = frozenset({"email", "emailAddress", "password", "accessToken", "access_token"})

# The least that a string has, in bytes, under a key that names content and under another.
_SHORTEST_CONTENT = 40
_SHORTEST_OTHER = 200
# A shorter title could be in the page's by chance, and a longer one is no title.
_SHORTEST_TITLE = 6
_LONGEST_TITLE = 200
# Objects with the page's title may nest, and each is read whole.
_MOST_TITLED = 10

_TYPE_KEYS = ("nodeType", "style", "tag", "type", "_type")
_WIDGET_KEYS = ("type", "_type", "__typename", "contentType", "component")
_DIALOG_TYPE = lazy_pattern(r"(?i)(?:modal|pop-?up|tooltip|dialog)$")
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


def json_ld_texts(entity: Entity, *, descriptions: bool) -> Iterator[EmbeddedText]:
    """Articles, answers and recipes. With `descriptions`, also posts, products and their like."""
    facts = entity.facts
    name = _string(facts.get("headline") or facts.get("name"))
    parts = [_string(facts.get("articleBody"))]
    if descriptions and _DESCRIBED_TYPES.intersection(entity.types):
        parts += _price(entity), _string(facts.get("description"))
    if descriptions and _POSTED_TYPES.intersection(entity.types):
        parts.append(_string(facts.get("text")))
    parts += (
        _list("ul", facts.get("recipeIngredient")),
        _list("ol", facts.get("recipeInstructions")),
    )
    if any(parts):
        yield EmbeddedText(list(filter(None, parts)), name)
    for answer in entity.listed("acceptedAnswer"):
        if isinstance(answer, dict) and (text := _string(answer.get("text"))):
            yield EmbeddedText([text], name, is_answer=True)


def state_text(sources: Iterable[str], page_title: str) -> tuple[int, EmbeddedText] | None:
    """The page's one body in scripts that are, assign or stream JSON, and the index of its script.

    That is the prose of the object with the page's title, or else a body that outweighs all the
    others together. The rest of a state may be anything, even a signed-in user's own data.
    """
    titled: list[tuple[int, EmbeddedText]] = []
    bodies: list[tuple[int, EmbeddedText]] = []
    wanted = page_title.casefold()
    for index, source in enumerate(sources):
        values = list(_json_values(source))
        titled += ((index, text) for text in islice(_titled(values, wanted), _MOST_TITLED))
        bodies += ((index, text) for text in _bodies(values))
    if own := [found for found in titled if _size(found[1]) >= _SHORTEST_OTHER]:
        # A page's title often ends with the site's name, which is shorter than the headline.
        return max(own, key=lambda found: (len(found[1].heading), _size(found[1])))
    sizes = {tuple(text.parts): _size(text) for _, text in bodies}  # a state often repeats itself
    largest = max(bodies, key=lambda found: _size(found[1]), default=None)
    return largest if largest and 2 * _size(largest[1]) > sum(sizes.values()) else None


def _titled(values: list[Any], page_title: str) -> Iterator[EmbeddedText]:
    """The prose of each object whose title is in the page's."""
    for _, item, _ in _walk(values, as_prose=True):
        name = _title(item) if isinstance(item, dict) else ""
        if utf8_length(name) >= _SHORTEST_TITLE and name.casefold() in page_title:
            parts = (part for _, part, _ in _prose(item))
            yield EmbeddedText(list(dict.fromkeys(parts)), name)


def _bodies(values: list[Any]) -> Iterable[EmbeddedText]:
    """The prose under each key of each object: one string, or a list of paragraphs."""
    bodies: dict[tuple[int, str], EmbeddedText] = {}
    for key, part, holder in _prose(values):
        bodies.setdefault((id(holder), key), EmbeddedText([], _title(holder))).parts.append(part)
    return bodies.values()


def _prose(root: Any) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each piece of prose in the order written, with its key and the object that holds it."""
    for key, item, holder in _walk(root, as_prose=True):
        if isinstance(item, dict):
            if block := _rich_text_block(item):
                yield key, block, holder
        elif _is_prose(key, item):
            yield key, item, holder


def _title(item: dict[str, Any]) -> str:
    title = item.get("title") or item.get("headline") or item.get("name")
    return _string(title) if isinstance(title, str) and len(title) <= _LONGEST_TITLE else ""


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
        for row in str(_decode(source, streamed.end())[0] or "").split("\n"):
            label = _STREAM_ROW.match(row)
            row = row[label.end() :] if label else row
            yield _decode(row, 0)[0] if row.startswith(("{", "[")) else row
    else:
        position = errors = 0
        while errors < _MOST_ERRORS and (found := _ASSIGNMENT.search(source, position)):
            value, position = _decode(source, found.end())
            errors += value is None
            yield _decode(value, 0)[0] if isinstance(value, str) else value


def _walk(root: Any, *, as_prose: bool = False) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each object and string in the order written, with its key and the object that holds it."""
    pending: list[tuple[str, Any, dict[str, Any]]] = [("", root, {})]
    while pending:
        key, value, holder = entry = pending.pop()
        if isinstance(value, list):
            pending += ((key, item, holder) for item in reversed(value))
        elif isinstance(value, str):
            yield entry
        elif isinstance(value, dict) and not (as_prose and _is_not_shown(value)):
            yield entry
            if as_prose and _rich_text_block(value):
                continue
            pending += (
                (name, item, value)
                for name, item in reversed(value.items())
                if isinstance(item, dict | list | str)
                and not (as_prose and _is_passed_over(name.lower()))
            )


@lru_cache(maxsize=1024)  # The objects of a state repeat their keys.
def _is_passed_over(key: str) -> bool:
    return bool(_OTHER_KEY.search(key) or _PRIVATE_KEY.search(key))


def _is_not_shown(item: dict[str, Any]) -> bool:
    """Whether an object is a closed dialog or a person's record."""
    kinds = [kind for key in _WIDGET_KEYS if isinstance(kind := item.get(key), str)]
    if any(map(_DIALOG_TYPE.search, kinds)):
        return True
    return any(map(item.get, _ACCOUNT_KEYS)) and not (item.get("title") or item.get("headline"))


def _is_prose(key: str, text: str) -> bool:
    size = utf8_length(text)
    if size < _SHORTEST_CONTENT or not _SENTENCE_END.search(text):
        return False
    if not is_markup(text) and _CODE.search(text, 0, _SHORTEST_OTHER):
        return False
    if is_markup(text) or _CONTENT_KEY.search(key.lower()):
        return True
    return size >= _SHORTEST_OTHER and bool(_PROSE_KEY.search(key.lower()))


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
            for child in reversed(listed(run.get(key))):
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


def _string(value: object) -> str:
    """Templates escape JSON-LD's strings as if they were HTML."""
    if not isinstance(value, str):
        return ""
    return (value if is_markup(value) else html.unescape(value)).strip()


def _price(entity: Entity) -> str:
    offers = [offer for offer in entity.listed("offers") if isinstance(offer, dict)]
    # Among several offers, a price without its variant would mislead.
    if len(offers) != 1 or not isinstance(price := offers[0].get("price"), str | int | float):
        return ""
    return f"{price} {_string(offers[0].get('priceCurrency'))}".strip()


def _list(tag: str, value: object) -> str:
    texts = (
        _string(item)
        for key, item, _ in (_walk(value) if value else ())
        if key in ("", "text", "itemListElement")
    )
    items = "".join(f"<li>{t if is_markup(t) else html.escape(t)}</li>" for t in texts if t)
    return f"<{tag}>{items}</{tag}>" if items else ""
