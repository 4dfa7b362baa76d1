"""Footnotes: each mark with its note, and the parts of a note that only lead back to the mark."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from smallprint import Node, NoteLink, Page, Span, Structure, lazy_pattern, split_marks
from smallprint.markup import Deferred, Note, Replace

_BACKLINK_HINT = lazy_pattern(r"back|reverse|return|fnref|ftnref|ednref|cite_ref", re.IGNORECASE)
_BACKLINK_CLASS = lazy_pattern(
    r"backlink|backref|__back|back-?(?:to|cta|btn|button)", re.IGNORECASE
)
_LONGEST_BACKLINK = 24  # characters
_LONGEST_LABEL = 8  # characters of a mark that has no word for screen readers in it
_LARGEST_MARK = 24  # atoms
_BACKLINK = "footnote-backlink"


@attrs.frozen
class Footnotes:
    """Turns marks into references, and moves their notes to the end."""

    def read(self, page: Page) -> Iterator[Note | Replace | Deferred]:
        tree = Structure(page)
        marks: dict[Span, list[Note]] = {}
        for link, (start, body, end, copy) in page.note_spans.items():
            span, mark = Span(start, end), page.node(_mark_row(tree, link))
            marks.setdefault(span, []).append(
                Note(mark, link.mark, page.node(link.note), span, body)
            )
            yield marks[span][-1]
            if copy:
                yield Replace(
                    page.node(copy), "duplicate-note", says=page.text(*span), if_kept=[span]
                )
            if mark.index != link.note:
                yield from _spoken_label(tree, mark)
        notes = sorted(marks)
        yield Deferred(notes, lambda span: _backlinks(tree, marks[span]))


def _mark_row(tree: Structure, link: NoteLink) -> int:
    """The element that shows the mark, with the brackets and commas around it."""
    row, parent = link.reference, tree.parents[link.reference]
    if not tree.atom_count(row):
        return link.note
    is_raised = tree.tags[parent] == "sup" and tree.atom_count(parent) < _LARGEST_MARK
    return (
        parent if is_raised and split_marks(tree.raw_prose(parent)).count(link.mark) == 1 else row
    )


def _spoken_label(tree: Structure, mark: Node) -> Iterator[Replace]:
    """The word "Footnote", which stands in a mark for screen readers."""
    if len(tree.raw_prose(mark.index).strip()) > _LONGEST_LABEL:
        for atom in range(mark.start, mark.end):
            if (word := tree.prose[atom].strip()).isalpha() and not split_marks(word):
                yield Replace(Span(atom, atom + 1), _BACKLINK, says=word, if_kept=[mark])


def _backlinks(tree: Structure, links: list[Note]) -> Iterator[Replace]:
    """The note's own label and its links back to the text mean nothing once it has moved."""
    page, (_, label, _, target, body) = tree.page, links[-1]
    marks = [link.mark for link in links]
    if target.start < body:
        own = Span(target.start, body)
        yield Replace(own, _BACKLINK, says=page.text(*own), if_kept=marks)
    owners = set(tree.owners[body : target.end])
    for row in sorted({up for owner in owners for up in (owner, *tree.ancestors(owner, 2))}):
        if body <= tree.starts[row] and tree.ends[row] <= target.end and _is_backlink(tree, row):
            yield Replace(page.node(row), _BACKLINK, says=label, if_kept=marks)


def _is_backlink(tree: Structure, row: int) -> bool:
    page = tree.page
    tag, classes = page.nodes.tags[row], page.nodes.classes[row]
    if tag in ("a", "span", "button") and classes and _BACKLINK_CLASS.search(classes):
        return all(len(word) < 10 for word in tree.raw_prose(row).split()) and (
            len(tree.raw_prose(row).split()) < tree.atom_count(row) + 4
        )
    href = page.attribute(row, "href") or ""
    if "#" not in href or len(text := tree.raw_prose(row).strip()) > _LONGEST_BACKLINK:
        return False
    hints = f"{classes} {page.attribute(row, 'role')} {href.partition('#')[2]}"
    return not any(map(str.isalnum, text)) or _BACKLINK_HINT.search(hints) is not None
