"""Matches each mark to its note, by the target of its link, the order of numbers or its sign."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._characters import Characters, TextRange
from smallprint.page._columns import PageColumns
from smallprint.page._marks import PRICE, Sign, Signs
from smallprint.page._numbered import Opening, numbered_notes
from smallprint.page._rules import BLOCKS, HEADINGS
from smallprint.text import MARK_SIGNS, RAISED_DIGITS, split_marks

_LEAD = lazy_pattern(r"[\s^↑(\[（【〔]*")
_OWN_LABEL = lazy_pattern(
    r"(?:[Nn]ote|nb|[注註][释釋]?)? ?\d{1,4}(?![\d,%a-z]|\.\d| [a-z])"
    rf"|[{MARK_SIGNS}]+|[{RAISED_DIGITS}]+|[①-⒇]|[A-Za-z]{{1,5}}(?=[.)\]]|\s*\Z)"
)
_AFTER_LABEL = lazy_pattern(r"[\s)\]）】〕:：.．、^↑↩\ufe0e]*(?:[-–—]\s)?")
_STARTS_A_NOTE = lazy_pattern(rf"[\[(（【〔]?\d|[{MARK_SIGNS}{RAISED_DIGITS}①-⒇©]")
_ITEMS = ("li", "dd", "tr")
_LARGEST_NOTE = 400  # atoms; anything longer is a section that happens to be linked by a number
_LINES_OF_LAST_NOTE = 4  # where nothing marks its end
_MOST_TOGETHER = 8  # notes with one sign that stand in a row
_FEWEST_BULLETS = 3
_MOST_WRAPPERS = 4


class NoteLink(NamedTuple):
    """The element in row `reference` shows `mark` and points to the note in row `note`."""

    reference: int
    note: int
    mark: str


class NoteSpan(NamedTuple):
    """A footnote's atoms: its own mark is `start:body`, and its text `body:end`."""

    start: int
    body: int
    end: int


class Mark(NamedTuple):
    """A sign, number or letter that refers to a note. `3,4` is two marks with one range."""

    range: TextRange
    label: str
    notes: tuple[TextRange, ...]
    """The words of the nearest note. Where notes with one sign stand together, those of each."""
    is_sure: bool
    """Whether it is surely a mark, and any note surely a note. Steps are numbered too."""
    is_footnote: bool = False
    """Whether it is in `page.footnotes`."""


class _Note(NamedTuple):
    words: TextRange
    row: int
    span: NoteSpan | None
    """`None` if it shares an atom with other text, so that it cannot be moved."""


def match_marks(
    page: PageColumns, raised: set[int]
) -> tuple[tuple[Mark, ...], dict[NoteLink, NoteSpan]]:
    """Every mark in document order, and those of them that make footnotes."""
    text = Characters(page)
    signs = Signs(page, text, raised)
    if not signs.references:
        return (), {}
    matcher = _Matcher(page, text, signs)
    chosen = [(s, label, matcher.find(s, label)) for s in signs.references for label in s.labels]
    notes = _Extents(page, text, signs).measure([(sign, found) for sign, _, found in chosen])
    marks, footnotes = [], {}
    for sign, label, openings in chosen:
        found = [notes[opening.start] for opening in openings if opening.start in notes]
        is_sure = openings[0].is_sure if found else _surely_refers(text, sign, label)
        span = found[0].span if found and is_sure else None
        if span and _makes_footnote(page, text, sign, label) and sign.end <= openings[0].start:
            footnotes[NoteLink(sign.row, found[0].row, label)] = span
        else:
            span = None
        words = tuple(note.words for note in found)
        marks.append(Mark(TextRange(sign.start, sign.end), label, words, is_sure, bool(span)))
    return tuple(marks), footnotes


def _surely_refers(text: Characters, sign: Sign, label: str) -> bool:
    """With no note to confirm it, a mark may be a power, a rating or an ornament."""
    before = text.string[sign.start - 1 : sign.start]
    if label.isdecimal():
        return sign.is_raised and len(label) < 3 and not before.isdigit() and before != ")"
    return label[0] in "*†‡※" and (sign.is_raised or not before.isspace())


def _makes_footnote(page: PageColumns, text: Characters, sign: Sign, label: str) -> bool:
    """An unlinked sign such as `*` keeps its place, and so does a number that may be cents."""
    if sign.target or not sign.row:
        return bool(sign.target)
    rows = (page.nodes.parents[sign.row], *range(sign.row, page.nodes.stops[sign.row]))
    addresses = (page.attribute(row, "href") or "#" for row in rows)
    is_here = all("#" in address or address.startswith("javascript:") for address in addresses)
    is_cents = PRICE.search(text.string, max(sign.start - 16, 0), sign.start)
    is_shown = label in split_marks(text.string[sign.start : sign.end])
    return label.isdecimal() and is_shown and is_here and not is_cents


class _Matcher:
    def __init__(self, page: PageColumns, text: Characters, signs: Signs) -> None:
        self._page, self._text, self._signs = page, text, signs
        labels: dict[int, set[str]] = {}
        for sign in signs.references:
            labels.setdefault(sign.target, set()).update(sign.labels)
        tags = page.nodes.tags
        self._shared = {row for row in labels if row and len(labels[row]) > 1 and tags[row] != "li"}
        # The anchor of one note is a list's item or has a number in its name.
        self._anchors = self._shared | {
            row
            for row in labels
            if row and tags[row] != "li" and not any(map(str.isdigit, self._name(row)))
        }

    def _name(self, row: int) -> str:
        return self._page.attribute(row, "id") or self._page.attribute(row, "name") or ""

    def find(self, sign: Sign, label: str) -> Sequence[Opening]:
        """The note that it links to. Failing that, the next with its label."""
        if not sign.target:
            # A circled number on the line often names a part of a picture, so it needs its like.
            is_circled = not sign.is_raised and "①" <= self._text.string[sign.start] <= "⑳"
            found = self._following(label, sign.start, plain_too=not is_circled)
            earlier = self._opened.get(label, ())
            return found or (earlier if len(earlier) == 1 and earlier[0].line != sign.line else ())
        nodes = self._page.nodes
        start, end = self._text.between(nodes.starts[sign.target], nodes.ends[sign.target])
        own = self._at_target(sign.target, label)
        if own and sign.target not in self._anchors:
            return [own]
        found = self._following(label, start)[:1]
        is_own = own and own.is_sure and sign.target not in self._shared
        if found and (not is_own or found[0].start < end):
            return found
        return [own] if own and (is_own or not own.is_sure) else ()

    def _at_target(self, target: int, label: str) -> Opening | None:
        """The note that a link's target is or begins. A heading may only announce one."""
        page, text, string = self._page, self._text, self._text.string
        position = text.position_of(page.nodes.starts[target])
        start, index = text.row_start(position), text.line_at(position)
        lead = _LEAD.match(string, start)
        if index == len(page.lines) or lead is None or lead.end() < position:
            return None
        atom_end = text.position_of(min(text.atom_at(lead.end()) + 1, len(page.atoms.prose)))
        own = _OWN_LABEL.match(string, lead.end(), atom_end)
        body = own.end() if own and split_marks(own[0]) == [label] else start
        line = page.lines[index]
        is_heading = page.nodes.tags[line.block] in HEADINGS and split_marks(line.text) != [label]
        return Opening(start, body, label, index, not is_heading, target)

    def _following(self, label: str, position: int, *, plain_too: bool = True) -> Sequence[Opening]:
        """A raised number is surely a note's, so it is preferred to one that may count steps."""
        for by_label in (self._opened, self._numbered if plain_too and label.isalnum() else {}):
            openings = by_label.get(label, [])
            first = bisect_left(openings, (position,))
            near = openings[first : first + (1 if label.isalnum() else _MOST_TOGETHER)]
            if together := [one for at, one in enumerate(near) if one.line - near[0].line <= at]:
                return together
        return ()

    @cached_property
    def _opened(self) -> dict[str, list[Opening]]:
        """The notes that open with a symbol or a raised number."""
        signs, found = self._signs.openings, dict[str, list[Opening]]()
        for index, sign in enumerate(signs):
            near = signs[max(0, index - _FEWEST_BULLETS + 1) : index + _FEWEST_BULLETS]
            alike = sum(s.labels == sign.labels and abs(s.line - sign.line) < 3 for s in near)
            if alike < _FEWEST_BULLETS or not self._text.string[sign.end : sign.end + 1].isspace():
                for label in sign.labels:
                    found.setdefault(label, []).append(
                        Opening(sign.start, sign.end, label, sign.line)
                    )
        return found

    @cached_property
    def _numbered(self) -> dict[str, list[Opening]]:
        return numbered_notes(self._page, self._text, self._signs, self._anchors)


class _Extents:
    """Finds where notes end: with their element or their line, or where the next begins."""

    def __init__(self, page: PageColumns, text: Characters, signs: Signs) -> None:
        self._page, self._text = page, text
        self._openings = [sign.start for sign in signs.openings]
        self._references = [sign.start for sign in signs.references]
        self._has_continued = False

    def measure(self, chosen: Sequence[tuple[Sign, Sequence[Opening]]]) -> dict[int, _Note]:
        """The notes that have words, by their starts."""
        openings: dict[int, Opening] = {}
        first_marks = []
        for sign, found in chosen:
            first_marks += [sign.start for opening in found if opening.start not in openings]
            openings |= {one.start: one for one in found if one.start not in openings}
        starts, notes = sorted(openings), {}
        for start, following in zip(starts, [*starts[1:], len(self._text.string)], strict=False):
            # Text between two notes belongs to the first, unless a mark shows it to be the article.
            is_apart = bisect_left(first_marks, start) < bisect_left(first_marks, following)
            if note := self._note(openings[start], following, may_continue=not is_apart):
                notes[start] = note
        return notes

    def _note(self, opening: Opening, following: int, *, may_continue: bool) -> _Note | None:
        page, text, string = self._page, self._text, self._text.string
        gap = _AFTER_LABEL.match(string, opening.body, following)
        body = gap.end() if gap else opening.body
        if body >= following:
            return None
        index, start = text.line_at(body), text.atom_at(opening.start)
        if row := self._holder(opening, body, following):
            start, stop = min(start, page.nodes.starts[row]), page.nodes.ends[row]
            end = min(text.position_of(stop), following)
        else:
            row, stop = page.lines[index].block, page.lines[index].end
            end = self._end_in_line(body, min(text.position_of(stop), following))
            is_footnote = opening.is_sure and (opening.target or opening.label.isdecimal())
            if end == text.position_of(stop) and is_footnote and may_continue:
                stop = self._end_of_lines(index, following)
                end = text.position_of(stop)
        if not (words := text.strip(TextRange(body, end))):
            return None
        if end < text.position_of(stop):
            stop = text.atom_at(words.end - 1) + 1
        # A label that shares an atom with the note's words stays in them.
        first = text.atom_at(body)
        first = first if opening.start < opening.body <= text.position_of(first) else start
        outside = (
            string[text.position_of(start) : opening.start] + string[end : text.position_of(stop)]
        )
        is_movable = not outside.strip() and stop - start <= _LARGEST_NOTE
        return _Note(words, row, NoteSpan(start, first, stop) if is_movable else None)

    def _holder(self, opening: Opening, body: int, following: int) -> int:
        """The element that holds this note and no other, or 0."""
        page, text, nodes = self._page, self._text, self._page.nodes
        atom, target = text.atom_at(body), opening.target
        if nodes.tags[target] in BLOCKS and nodes.starts[target] <= atom < nodes.ends[target]:
            return target
        row, found = page.lines[text.line_at(body)].block, 0
        for _ in range(_MOST_WRAPPERS):
            start, end = text.between(nodes.starts[row], nodes.ends[row])
            if end > following or text.strip(TextRange(start, opening.start)):
                break
            if nodes.tags[row] in _ITEMS or opening.label in (page.attribute(row, "id") or ""):
                return row
            # With the label alone on its line, the note is the whole block beside it.
            found = row if opening.start < opening.body <= start else found
            row = max(nodes.parents[row], 0)
        return found

    def _end_in_line(self, body: int, end: int) -> int:
        """Notes can share a line. What follows a `br` and has a mark is the next claim."""
        index = bisect_right(self._openings, body)
        end = min([end, *self._openings[index : index + 1]])
        index = bisect_left(self._references, body)
        for mark in self._references[index : index + 1]:
            if mark < end and (cut := self._text.row_start(mark)) > body:
                return cut
        return end

    def _end_of_lines(self, index: int, following: int) -> int:
        """A note goes on to the next in its box. The last goes on only if others did."""
        page, line = self._page, self._page.lines[index]
        box_end = page.nodes.ends[page.nodes.parents[line.block]]
        is_short = page.line_index(box_end) - index <= _LINES_OF_LAST_NOTE
        is_last = following >= self._text.position_of(box_end)
        if is_last and not (is_short and self._has_continued):
            return line.end
        limit = box_end if is_last else self._text.atom_at(following)
        for more in page.lines[index + 1 : page.line_index(limit)][:_LARGEST_NOTE]:
            tag = page.nodes.tags[more.block]
            if tag in HEADINGS or tag == "hr" or _STARTS_A_NOTE.match(more.text):
                break
            line, self._has_continued = more, True
        return line.end
