"""Footnotes: each mark with its note, and the parts of a note that only lead back to the mark."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from smallprint import Node, NoteLink, Page, Span, Structure, lazy_pattern
from smallprint.markup import Deferred, Note, Replace, Requires
from smallprint.text import split_marks

_BACKLINK_HINT = lazy_pattern(r"back|reverse|return|fnref|ftnref|ednref|cite_ref", re.IGNORECASE)
_BACKLINK_CLASS = lazy_pattern(
    r"backlink|backref|__back|back-?(?:to|cta|btn|button)", re.IGNORECASE
)
_SIDENOTE_CLASS = lazy_pattern(
    r"(?<!\S)(?:side-?note|margin-?note|ltx_note_outer|inline-footnote|footnote-?[cC]ontent"
    r"|modern-footnotes-footnote__note)(?!\S)"
)
_SIDENOTE_LABEL = lazy_pattern(r"number|_mark|_tag|_type")
_NEARBY_ROWS = 8  # among which a sidenote's mark stands before it, and its label inside it
_LONGEST_BACKLINK = 24  # characters
_LONGEST_LABEL = 8  # characters of a mark that has no word for screen readers in it
_LARGEST_MARK = 24  # atoms
_BACKLINK = "footnote-backlink"


@attrs.frozen
class Footnotes:
    """Turns marks into references, and moves their notes to the end."""

    def read(self, page: Page) -> Iterator[Note | Replace | Requires | Deferred]:
        tree = Structure(page)
        notes = [
            Note(
                page.node(_mark_row(tree, link)),
                link.mark,
                page.node(link.note),
                Span(start, end),
                body,
            )
            for link, (start, body, end) in page.note_spans.items()
        ]
        sidenotes = list(_sidenotes(tree, {note.mark.end: note for note in notes}))
        notes += [answer for answer in sidenotes if isinstance(answer, Note)]
        yield from (answer for answer in sidenotes if not isinstance(answer, Note))
        marks: dict[Span, list[Note]] = {}
        for note in sorted(notes, key=lambda note: note.mark.start):
            marks.setdefault(Span(note.target.start, note.target.end), []).append(note)
            yield note
            if note.mark != note.element:
                yield from _spoken_label(tree, page.node(note.mark.index))
        spans = sorted(marks)
        yield Deferred(spans, lambda span: _backlinks(tree, marks[span]))


def _sidenotes(tree: Structure, by_end: dict[int, Note]) -> Iterator[Note | Replace | Requires]:
    """Notes that stand within the sentence, and that a style sheet moves to the margin.

    `by_end` has the page's footnotes, by the atom at which their marks end.
    """
    page, reached = tree.page, 0
    named = page.rows_by_class("note", where=_SIDENOTE_CLASS.search)
    rows = sorted(row for row in named if tree.tags[row] in ("span", "small", "cite"))
    for count, node in enumerate(map(page.node, rows), 1):
        lines = page.lines_in(node.start, node.end)
        if node.start < reached or not lines or not page.text(lines[0].start, node.start):
            continue
        reached, body = node.end, _after_label(tree, node)
        before = node.start - tree.prose[node.start - 1].isspace()
        words = page.text(body, node.end)
        if note := by_end.get(before):
            says = page.text(note.target.start, note.target.end)
            if words in says and note.target.start >= node.end:
                yield Replace(node, "duplicate-note", says=says, if_kept=[note.target])
        elif words:
            yield Requires(lines[0], node, "marked-note")
            near = range(node.index)[-_NEARBY_ROWS:]
            touching = (
                row for row in near if tree.ends[row] == before and tree.tags[row] in ("sup", "a")
            )
            mark = next(
                (page.node(row) for row in touching if split_marks(tree.raw_prose(row))), None
            )
            labels = split_marks(mark.text if mark else page.text(node.start, body).strip(".:"))
            yield Note(
                mark or node,
                labels[0] if labels else str(count),
                node,
                Span(node.start, node.end),
                body,
            )


def _after_label(tree: Structure, sidenote: Node) -> int:
    body = sidenote.start
    for row in range(sidenote.index + 1, tree.stops[sidenote.index])[:_NEARBY_ROWS]:
        is_label = tree.tags[row] == "sup" or _SIDENOTE_LABEL.search(tree.classes[row])
        is_short = len(tree.raw_prose(row).strip()) <= 2 * _LONGEST_LABEL
        if is_label and is_short and not tree.page.text(body, tree.starts[row]):
            body = max(body, tree.ends[row])
    return body


def _mark_row(tree: Structure, link: NoteLink) -> int:
    """The element that shows the mark, with the brackets and commas around it."""
    row, parent = link.reference, tree.parents[link.reference]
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
