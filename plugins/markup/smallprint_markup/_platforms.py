"""What blogs and forums write with classes where HTML has a tag, or has none."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import HEADINGS, Page, Structure, lazy_pattern
from smallprint.markup import Answer, MediaRole, ReadAs, Replace

# A class that makes an element with one of these tags stand for another.
_STANDS_FOR = {
    ("aside", "quote"): "blockquote",
    ("aside", "onebox"): "blockquote",
    ("div", "wp-caption"): "figure",
    ("div", "wp-caption-text"): "figcaption",
    ("p", "wp-caption-text"): "figcaption",
    ("span", "ltx_tabular"): "table",
    ("span", "ltx_tr"): "tr",
    ("span", "ltx_td"): "td",
}
_CLASSES = frozenset({"attachment", "meta", *(name for _, name in _STANDS_FOR)})
# A bare `quote`, or one in a post's text. Others, as in `get-a-quote`, can mean a price.
_QUOTE_CLASS = lazy_pattern(
    r"(?i)(?:^|\s|(?:bb|code|text|content|post|comment|reply)[-_]*)quote(?:main|content)?(?!\S)"
    r"|(?:rev|review|owner|seller|store|merchant)[-_]+(?:reply|response)(?!\S)"
)
# A box with one of these is a form or a section, or marks its quotation already.
_NOT_IN_QUOTE = HEADINGS | {"blockquote", "form", "input", "button"}
_NOISE = lazy_pattern(r"(?:[!-~]{1,3} )+[!-~]{1,3}")
_LARGEST_META = 16  # atoms
_LARGEST_QUOTE = 400  # atoms
_QUOTE_WRAPPERS = 2  # ancestors, one of which can be the quotation's own `blockquote`


@attrs.frozen
class Platforms:
    """Reads the captions, quotations, attachments and tables that platforms make with classes."""

    def read(self, page: Page) -> Iterator[Answer]:
        tree = Structure(page)
        yield from _anti_copy_noise(tree)
        yield from _quotations(tree)
        for node in map(page.node, page.rows_with_class(_CLASSES)):
            tag, names = node.tag, node.classes
            if read_as := next(filter(None, (_STANDS_FOR.get((tag, x)) for x in names)), None):
                yield ReadAs(node, read_as)
            elif tag == "a" and "attachment" in names:
                yield ReadAs(node, MediaRole("file"))
            elif tag != "a" and "meta" in names and _describes_file(tree, node.index):
                yield Replace(node, "image-meta")


def _quotations(tree: Structure) -> Iterator[ReadAs]:
    """Unmarked, what a post quotes and what a shop answers would read as its author's words."""
    page = tree.page
    for row in page.rows_by_class("quote", "reply", "response", where=_QUOTE_CLASS.search):
        if tree.tags[row] not in ("div", "p") or tree.atom_count(row) > _LARGEST_QUOTE:
            continue
        if page.hidden_atoms.startswith(b"\1", tree.starts[row]):
            continue  # A spoiler borrows the look of a quotation.
        around = [tree.tags[up] for up in tree.ancestors(row, _QUOTE_WRAPPERS)]
        if _NOT_IN_QUOTE.isdisjoint((*around, *tree.tags[row : tree.stops[row]])):
            yield ReadAs(page.node(row), "blockquote")
    # NodeBB repeats the post that a reply answers at the reply's top.
    for row in page.rows_with("component"):
        if tree.tags[row] == "div" and page.attribute(row, "component") == "post/parent":
            yield ReadAs(page.node(row), "blockquote")


def _anti_copy_noise(tree: Structure) -> Iterator[Replace]:
    """Discuz scatters random characters through a post: some in its own colour, some hidden."""
    page = tree.page
    if rows := page.rows_with_class({"jammer"}):
        for node in (*map(page.node, rows), *(x for x in page.hidden if x.tag == "span")):
            if node.end - node.start == 1 and _NOISE.fullmatch(node.text):
                yield Replace(node, "anti-copy-noise")


def _describes_file(tree: Structure, row: int) -> bool:
    """Discourse captions each picture with its file name and size."""
    is_in_lightbox = any("lightbox" in tree.classes[up] for up in tree.ancestors(row, 3))
    return is_in_lightbox and tree.atom_count(row) < _LARGEST_META
