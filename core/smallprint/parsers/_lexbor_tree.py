"""Copies Lexbor's tree into lxml's, node by node.

Serialising it and parsing again would let libxml2 repair the tree, and cut it off when deep.
"""

from __future__ import annotations

from typing import Any

from lxml import etree
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from smallprint.base import Limits, lazy_pattern
from smallprint.parsers._cost_estimate import FORMATTING
from smallprint.parsers._storable import storable

_NOT_IN_A_NAME = lazy_pattern("[\x00-\x20&<>/\"'{\ufffe\uffff]")
_DROP_A_NEWLINE = frozenset({"pre", "listing", "textarea"})
_SPECIAL = _DROP_A_NEWLINE | FORMATTING | {"template", "noscript"}


def build_tree(text: str, limits: Limits) -> etree._Element:
    """The `html` element of the page. Raises `LimitError` as soon as the copy passes a limit."""
    # With scripting off, a picture in the head's `noscript` would end the head.
    source = _parse(text, scripting=True)
    root = etree.HTMLParser().makeelement("html")
    if source is not None:
        copier = _Copier(limits)
        root.attrib.update(copier.clean(source.attributes))
        copier.copy(source.first_child, root)
    return root


def _parse(text: str, **options: Any) -> LexborNode | None:
    # With events, a long `select` takes quadratic time.
    return LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS, **options).root


class _Copier:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._plain_names: set[str] = set()
        self._formatting_characters = 0

    def copy(self, node: LexborNode | None, parent: Any) -> None:
        """Copy a node and its later siblings. The common path makes no calls of its own."""
        limits, plain, add_element = self._limits, self._plain_names.issuperset, etree.SubElement
        most_nodes, most_depth = limits.nodes, limits.depth
        tags: dict[str | None, str] = {None: "", "-comment": ""}
        # Where to go on after each open element, and whether that place is in a `noscript`.
        stack: list[tuple[LexborNode | None, Any, bool]] = []
        previous: Any = None
        nodes, attribute_count, text, in_noscript = 1, 0, "", False
        while True:
            while node is not None and (more := node.text_content) is not None:
                text += more
                node = node.next
            if text:
                try:
                    if previous is None:
                        parent.text = text
                    else:
                        previous.tail = text
                except ValueError:
                    text = storable(text)
                    continue
                text = ""
            if node is None:
                if not stack:
                    break
                previous = parent
                node, parent, in_noscript = stack.pop()
                continue

            nodes += 1
            if nodes > most_nodes or len(stack) + 2 > most_depth:
                limits.check("nodes", nodes)
                limits.check("depth", len(stack) + 2)
            if (tag := tags.get(name := node.tag)) is None:
                tag = tags[name] = _NOT_IN_A_NAME.sub("_", str(name).lower())
            if not tag:
                previous, node = _add_comment(parent, node), node.next
                continue
            attributes: Any = node.attributes
            if attributes and (None in attributes.values() or not plain(attributes)):
                attributes = self.clean(attributes)
            try:
                element = add_element(parent, tag, attributes)
            except ValueError:
                element = add_element(parent, tag, self.clean(attributes))
            attribute_count += len(attributes)
            stack.append((node.next, parent, in_noscript))
            source, node, parent, previous = node, node.first_child, element, None
            if tag in _SPECIAL:
                limits.check("attributes", attribute_count)
                node, text = self._content(tag, source, attributes, in_noscript)
                in_noscript = in_noscript or tag == "noscript"

    def clean(self, attributes: dict[str, str | None]) -> dict[str, str]:
        """The attributes as lxml would have read them, and as it can store them."""
        cleaned = {}
        for name, value in attributes.items():
            if name not in self._plain_names:
                plain = storable(name.lower()) or "_"
                # lxml reads a leading brace as a namespace, unless an empty one comes first.
                if (name := "{}" + plain if plain.startswith("{") else plain) == plain:
                    self._plain_names.add(name)
            cleaned[name] = storable(value) if value else ""
        return cleaned

    def _content(
        self, tag: str, source: LexborNode, attributes: dict[str, str], in_noscript: bool
    ) -> tuple[LexborNode | None, str]:
        """The first node inside an element that needs more than copying, and any text before it."""
        first = source.first_child
        if tag in FORMATTING:
            self._formatting_characters += len("".join((*attributes, *attributes.values())))
            self._limits.check("repeated_characters", self._formatting_characters)
        elif tag == "template" and first is None:
            return next((part.first_child for part in source.template_fragments()), None), ""
        elif first is not None and (text := first.text_content):
            if tag in _DROP_A_NEWLINE and text.startswith("\n"):
                # A Page keeps the newline after the start tag, which Lexbor has dropped.
                return first, "\n"
            if tag == "noscript" and not in_noscript and first.next is None:
                return _parse(text, is_fragment=True), ""
        return first, ""


def _add_comment(parent: etree._Element, source: LexborNode) -> etree._Element:
    """lxml reads a processing instruction as a comment too."""
    comment = etree.Comment()
    # Unlike the constructor, the property accepts a double hyphen.
    comment.text = storable(source.comment_content or "")
    parent.append(comment)
    return comment
