"""Finds the marks in a page, and tells those that refer to a note from those that open one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from smallprint import NoteLink, Page, PageText, Span, TextRange, lazy_pattern
from smallprint.text import CURRENCY_SIGNS, MARK_SIGNS, RAISED_DIGITS, is_exponent, read_marks

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩"
_WRITTEN = lazy_pattern(
    rf"[{MARK_SIGNS}{RAISED_DIGITS}{_CIRCLED}^]"
    # Japanese and Chinese pages number their signs; after a Latin letter, `*2` multiplies.
    r"(?:(?:(?<=※)|(?<=[*＊])(?<![!-~].))[0-9０-９]{1,2}(?![!-~])"
    rf"|[{MARK_SIGNS}{RAISED_DIGITS}^]*(?:[,˒][{RAISED_DIGITS}†‡§]+)*)"
)
_BRACKETED = lazy_pattern(r"[(\[（](?<=[^\s:：;；,，、].)注?(\d{1,2})[)\]）](?![A-Za-z0-9])")
_RATING = lazy_pattern(r"(?:^|\s)[1-7]\* [a-z]")
_RAISED = lazy_pattern(
    rf"(?:[\s,;，、()\[\]（）【】.]|注释?|note|\d{{1,4}}(?!\d)|[{MARK_SIGNS}{RAISED_DIGITS}^#+±∆Δ◇]"
    r"|(?<![a-z])[a-h](?![a-z]))+"
)
_LONGEST_RAISED = 24  # characters
_MOST_ONES = 40
_LONGEST_LABEL = 80
_LONGEST_RUN = 12
_CODE = frozenset({"pre", "code", "kbd", "samp", "tt", "textarea", "math", "var"})
_FIELDS = frozenset({"label", "legend", "option"})
_PERMALINKS = frozenset({"a", "h1", "h2", "h3", "h4", "h5", "h6"})
_MOST_ANCESTORS = 4
_PRICE = lazy_pattern(rf"[{CURRENCY_SIGNS}]\s?[\d,]+\.?\Z")
_CLOSERS = ".,;:!?)]”’\"'/-–—|®™。，；：！？）、」"
_WORDS = bytes(code for code in range(128) if chr(code) not in "*^()[]0123456789")
_BRACKETS = ("()", "[]", "⁽⁾", "（）")
_STOPS = ".!?。！？；;"


class Mark(NamedTuple):
    range: TextRange
    labels: tuple[str, ...]
    """`3,4` has two."""
    line: int
    raised: bool
    links: tuple[NoteLink, ...] = ()
    """The footnotes that the page has paired with its labels."""


class Marks:
    """`references` follow a claim, and `openings` begin a note. Both are in document order."""

    def __init__(self, page: Page, text: PageText) -> None:
        self._page, self._text = page, text
        self.references: list[Mark] = []
        self.openings: list[Mark] = []
        self._emphasis: tuple[int, tuple[str, ...]] | None = None
        for mark in self._joined():
            self._classify(self._with_surroundings(mark))

    def break_before(self, position: int) -> int:
        """The position of the last `br` before this one, or -1."""
        index = bisect_left(self._breaks, position)
        return self._breaks[index - 1] if index else -1

    @cached_property
    def _breaks(self) -> list[int]:
        starts = self._page.nodes.starts
        return [self._text.position_of(starts[row]) for row in self._page.rows("br")]

    def _joined(self) -> Iterator[Mark]:
        """Marks in order. One inside another, as a link in a `sup`, counts once."""
        signs = _without_words(self._text.string)
        found = [*self._linked(), *self._raised(), *self._written(signs), *self._bracketed(signs)]
        reached = 0
        for mark in sorted(found, key=lambda mark: (mark.range.start, not mark.links)):
            if mark.range.start >= reached:
                reached = mark.range.end
                yield mark

    def _with_surroundings(self, mark: Mark) -> Mark:
        """Its brackets, and the word that a screen reader says before it, are part of a mark."""
        string, (start, end) = self._text.string, mark.range
        first, last = self._text.range_of(self._page.lines[mark.line])
        if first < start and end < last and string[start - 1] + string[end] in _BRACKETS:
            start, end = start - 1, end + 1
        before = string[max(first, start - 16) : start]
        if mark.raised and before.rstrip().endswith("Footnote"):
            start -= len(before) - before.rindex("Footnote")
        return mark if (start, end) == mark.range else mark._replace(range=TextRange(start, end))

    def _linked(self) -> Iterator[Mark]:
        """The marks of `page.footnotes`. A sidenote may have none, and stands for its own."""
        page, text = self._page, self._text
        for row, group in groupby(page.footnotes, lambda link: link.reference):
            links = tuple(group)
            where = text.strip(text.range_of(page.node(row)))
            span = page.note_spans[links[0]]
            if where := where or text.strip(text.range_of(Span(span.start, span.end))):
                labels = tuple(link.mark for link in links)
                if page.nodes.tags[row] == "sup":  # `1,†` has a footnote and a sign
                    shown = read_marks(text.string[where.start : where.end][:_LONGEST_RAISED])
                    labels += tuple(s for s in shown if s[0] in MARK_SIGNS and s not in labels)
                yield Mark(where, labels, text.line_at(where.start), True, links)

    def _raised(self) -> Iterator[Mark]:
        page, text = self._page, self._text
        links = {link.reference for link in page.footnotes}
        for row in (*page.rows("sup"), *self._styled()):
            stop = min(page.nodes.stops[row], row + _LONGEST_RAISED)
            if not links.isdisjoint(range(row + 1, stop)):
                continue
            where = text.strip(text.range_of(page.node(row)))
            if where and where.end - where.start <= _LONGEST_RAISED:
                shown = text.string[where.start : where.end].replace("®", "").replace("™", "")
                if _RAISED.fullmatch(shown) and (labels := read_marks(shown)):
                    yield Mark(where, labels, text.line_at(where.start), True)

    def _styled(self) -> Iterator[int]:
        """Numbers that a class or a style raises. A page that has any has a first one."""
        page = self._page
        prose, start = page.atoms.prose, 0
        for _ in range(_MOST_ONES):
            try:
                start = prose.index("1", start) + 1
            except ValueError:
                return
            if self._raising(start - 1):
                short = (a for a, text in enumerate(prose) if len(text) < 9 and text[:1].isdigit())
                yield from dict.fromkeys(filter(None, map(self._raising, short)))
                return

    def _raising(self, atom: int) -> int:
        """The row of the element that raises an atom without being a `sup`, or 0."""
        page = self._page
        owner = page.atoms.owners[atom]
        for row in (owner, page.nodes.parents[owner]):
            if row <= 0 or page.nodes.tags[row] == "sup":
                break
            if page.attribute_names(row) and page.appearance(row).script == "sup":
                return row
        return 0

    def _written(self, signs: str) -> Iterator[Mark]:
        for start, end in _sign_runs(self._text.string, signs):
            # Nothing in the string parts a line's last mark from the next line's first.
            while start < end <= start + _LONGEST_RUN:
                line = self._text.line_at(start)
                stop = min(end, self._text.range_of(self._page.lines[line]).end)
                shown = self._text.string[start:stop]
                if shown[:5] != shown[0] * 5 and (labels := read_marks(shown)):
                    yield Mark(TextRange(start, stop), labels, line, shown[0] in RAISED_DIGITS)
                start = stop

    def _bracketed(self, signs: str) -> Iterator[Mark]:
        """Numbers on the line, as in `free[1]`. They only refer: `Notes` reads those that open."""
        string = self._text.string
        if any(first in signs and first in string for first in ("[1]", "(1)", "（1）", "注1")):
            for match in _BRACKETED.finditer(string):
                line = self._text.line_at(match.start())
                if (
                    self._text.line_at(match.start() - 1)
                    == line
                    == self._text.line_at(match.end() - 1)
                ):
                    yield Mark(TextRange(*match.span()), (match[1],), line, False)

    def _classify(self, mark: Mark) -> None:
        if self._is_inside(mark, _CODE):
            return
        before, after = self._around(mark)
        lead = before.rstrip(" \t\r\n\xa0\u200b(（[") if len(before) < 40 else before
        if not lead or self._follows_break(mark, before):
            # A mark alone in its line belongs to the line before, or opens the one after.
            if not mark.links and (after.strip() or not self._closes_box(mark)):
                self.openings.append(mark)
            elif not after.strip() and mark.line and not self._is_divider(mark):
                self.references.append(mark)
        elif mark.links:
            self.references.append(mark)
        elif self._opens_within_line(mark, before, after):
            self.openings.append(mark)
        elif self._refers(mark, before, after) and not self._is_required_field(mark):
            self.references.append(mark)

    def _around(self, mark: Mark) -> tuple[str, str]:
        start, end = self._text.range_of(self._page.lines[mark.line])
        string, (opening, closing) = self._text.string, mark.range
        before = string[max(start, opening - 400) : opening]
        after = string[closing : min(end, closing + 400)]
        return (before.lstrip()[-60:] if before.strip() else ""), after

    def _follows_break(self, mark: Mark, before: str) -> bool:
        gap = len(before) - len(before.rstrip(" \t\r\n\xa0(（["))
        start = mark.range.start
        return "\n" in before[len(before) - gap :] and self.break_before(start) >= start - gap

    def _is_divider(self, mark: Mark) -> bool:
        """A sign alone after a sentence parts two passages. After a price or a label it refers."""
        before = self._page.lines[mark.line - 1].text
        return not mark.raised and (len(before) > _LONGEST_LABEL or before.endswith(tuple(_STOPS)))

    def _closes_box(self, mark: Mark) -> bool:
        """Whether a mark that is a line of its own is the last thing in the box around it."""
        nodes = self._page.nodes
        line = self._page.lines[mark.line]
        box = line.block
        while box and nodes.starts[box] >= self._page.lines[max(mark.line - 1, 0)].end:
            following = self._page.lines[mark.line + 1 : mark.line + 2]
            if following and following[0].start < nodes.ends[box]:
                return False
            box = nodes.parents[box]
        return True

    def _opens_within_line(self, mark: Mark, before: str, after: str) -> bool:
        """As in `Ends in May. **New customers only.`, where notes are run together."""
        words, previous = after.lstrip(), before.rstrip().rstrip(MARK_SIGNS + RAISED_DIGITS)
        if (
            not words
            or not (words[0].isalnum() or words[0] in f'{CURRENCY_SIGNS}“"')
            or words[0].islower()
        ):
            return False
        if before[-1] in "(（" and not mark.raised:
            return True
        in_notes = bool(self.openings) and self.openings[-1].line == mark.line
        if before[-1].isspace():
            touches = not after[0].isspace()
            stopped = previous.endswith(tuple(_STOPS))
            return (stopped and (touches or in_notes)) or (touches and in_notes)
        return in_notes and before[-1] in "。；"

    def _refers(self, mark: Mark, before: str, after: str) -> bool:
        label, following = mark.labels[0], after[:1]
        spaced = before[-1].isspace()
        if label.isalnum():
            if not mark.raised:  # a circled or bracketed number may also count items
                is_clause = before[-1].isdigit() and self._text.string[mark.range.start] == "("
                return not (spaced or is_clause) and before[-1] not in "：:；;，,、。"
            if following.isascii() and following.isalpha() and (spaced or following.islower()):
                return False  # an isotope, or a power inside a formula
            is_cents = len(label) == 2 and _PRICE.search(before)
            is_fraction = following in ("/", "⁄") and after[1:2].isdigit()
            bare = self._text.string[mark.range.start] not in "[(（【"
            return not (bare and (is_cents or is_fraction or is_exponent(label, before)))
        if mark.raised:
            return label not in "+#" or not before[-1].isupper()
        if following.isascii() and following.isalnum() and not self._ends_atom(mark):
            self._emphasis = (mark.line, mark.labels) if spaced else None
            return False
        opened = self.openings[-1] if self.openings else None
        if self._emphasis == (mark.line, mark.labels) or (
            opened
            and (opened.line, opened.labels) == (mark.line, mark.labels)
            and self.break_before(mark.range.start) < opened.range.start
        ):
            self._emphasis = None
            return False
        if label[0] in "§¶^♦" and (spaced or after.lstrip()[:1].isdigit()):
            return False
        if label[0] in "§¶" and self._is_inside(mark, _PERMALINKS):
            return False
        if _RATING.search(f"{before[-2:]}{label}{after[:2]}"):
            return False
        if spaced:
            rest = after.lstrip()
            is_operand = rest[:1] == "." and rest[1:2].isalnum()  # `2 * .5`, `*.md`
            return not rest or (rest[0] in _CLOSERS and not is_operand) or label[0] in "†‡"
        return before[-1] not in "/(=\\_[" and not (before[-1].isdigit() and following.isdigit())

    def _ends_atom(self, mark: Mark) -> bool:
        return self._text.atom_at(mark.range.end) != self._text.atom_at(mark.range.end - 1)

    def _is_required_field(self, mark: Mark) -> bool:
        if mark.labels != ("*",):
            return False
        nodes = self._page.nodes
        named = any("required" in nodes.classes[row].lower() for row in self._rows_around(mark))
        is_label = self._is_inside(mark, _FIELDS) or self._is_inside(mark, frozenset({"form"}))
        line = self._page.lines[mark.line].text
        return named or (is_label and not any(sign in line for sign in f"{CURRENCY_SIGNS}%"))

    def _is_inside(self, mark: Mark, tags: frozenset[str]) -> bool:
        names = self._page.nodes.tags
        block = names[self._page.lines[mark.line].block]
        return block in tags or any(names[row] in tags for row in self._rows_around(mark))

    def _rows_around(self, mark: Mark) -> Iterator[int]:
        parents = self._page.nodes.parents
        row = self._page.atoms.owners[self._text.atom_at(mark.range.start)]
        for _ in range(_MOST_ANCESTORS):
            yield row
            row = parents[row] if row else 0


def _without_words(string: str) -> str:
    """A short text in which to look for signs, since a search for `†` stops at every space."""
    data = string.encode("utf-8", "surrogatepass").translate(None, _WORDS)
    return data.decode("utf-8", "surrogatepass")


def _sign_runs(string: str, signs: str) -> Iterator[tuple[int, int]]:
    """Looking for each sign by itself is several times as quick as a pattern's search."""
    places = []
    for sign in f"{MARK_SIGNS}{RAISED_DIGITS}{_CIRCLED}^":
        at = string.find(sign) if sign in signs else -1
        while at >= 0:
            places.append(at)
            at = string.find(sign, at + 1)
    reached = 0
    for at in sorted(places):
        if at >= reached and (run := _WRITTEN.match(string, at)):
            reached = run.end()
            yield at, reached
