"""Finds the note that a mark refers to."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from smallprint import AtomKind, NoteLink, Page, PageText, Span, TextRange, lazy_pattern
from smallprint.text import MARK_SIGNS, RAISED_DIGITS, read_marks
from smallprint.text import words as split_words
from smallprint_ties._citations import is_citation, is_form_hint
from smallprint_ties._marks import Mark, Marks

_NUMBER = lazy_pattern(
    r"\s*(?:[(\[（【]\s?(?:注释?)?(\d{1,4}|[a-h])\s?[)\]）】][.:：]?"
    r"|(?:注释?|Note )(\d{1,4})[.:：]?"
    r"|(\d{1,4})(?:[.)、．:](?!\d)|\s?[-–](?=\s)|(?=\s+[A-Z\u3400-\u9fff]|[A-Z][a-z]|\s*\Z)))"
)
_OWN_MARK = lazy_pattern(
    r"[\s^↑(\[（【]*(?:注释?)?"
    rf"(\d{{1,4}}(?![\d,%a-z]|\.\d| [a-z])|[{MARK_SIGNS}]+|[{RAISED_DIGITS}]+|[a-z](?=[.)\]]))"
)
_AFTER_MARK = lazy_pattern(r"[\s)\]）】:：.、^↑↩\ufe0e]*(?:[-–—]\s)?")
_HINT = lazy_pattern(
    r"(?i)foot-?_?note|endnote|notes|legal|disclaim|disclos|terms|fine-?print|small-?print|sosumi"
    r"|conditions|references|注释|备注|脚注"
)
_TERMS = lazy_pattern(
    r"(?i)(?!see |click |for |read )(?:\w+ ){0,2}"
    r"(?:details|terms|conditions|information|disclaimers?|(?:fine|small) print)"
    r"(?: (?:and|&) \w+)?:?|\w{0,4}(?:详情|詳情|规则|規則|细则|条款|條款|说明|须知)[:：]?"
)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"})
_NOT_NOTES = frozenset({"h1", "h2", "h3", "h4", "nav", "pre", "option", "button"})
_BREAK = AtomKind.BREAK.value
_FEWEST_BULLETS = 3
_MOST_TITLED = 60
_MOST_TOGETHER = 8  # notes with one sign that stand in a row
_MOST_LINES_OF_TERMS = 8
_NEAR = 3  # lines from a mark to a note that is surely its own
_LONGEST_TITLE = 80
_ENOUGH_OF_TITLE = 0.6
_SHORTEST_NOTE = 4  # characters
_LONGEST_NOTE = 20_000


class Note(NamedTuple):
    start: int
    """The position of its own mark."""
    words: TextRange


class Notes:
    def __init__(self, page: Page, text: PageText, marks: Marks) -> None:
        self._page, self._text, self._marks = page, text, marks
        self._empty: dict[TextRange, bool] = {}
        self._explained: dict[tuple[str, str], TextRange] = {}
        self._last_use = {
            label: mark.range.start for mark in marks.references for label in mark.labels
        }

    def find(self, mark: Mark, label: str, claim: TextRange) -> TextRange | None:
        """The nearest following note, unless the claim's words point to another of that mark."""
        if titled := self._by_title(label, claim):
            return titled
        if link := next((link for link in mark.links if link.mark == label), None):
            return self._footnote(link)
        position, marked = mark.range.end, self._marked.get(label, [])
        following = _following(marked, position)
        # A raised number is surely a note's, where a plain one may count steps.
        if not following and label.isalnum():
            following = _following(self._numbered.get(label, []), position)[:1]
        if following:
            return self._choose(mark, label, claim, following)
        if len(marked) == 1 and not marked[0].start <= position <= marked[0].words.end:
            return marked[0].words
        return self._linked_terms(mark)

    def _linked_terms(self, mark: Mark) -> TextRange | None:
        """For a mark that has no note, and links to a heading."""
        page, text = self._page, self._text
        owner = page.node(page.atoms.owners[text.atom_at(mark.range.start)])
        link = next((n for n in (owner, *islice(owner.ancestors(), 2)) if n.tag == "a"), None)
        row = self._targets.get(link.get("href") or "") if link else None
        index = text.line_at(text.position_of(page.nodes.starts[row])) if row else 0
        is_later = mark.line < index < len(page.lines)
        return self._under_heading(text.range_of(page.lines[index])) if is_later else None

    @cached_property
    def _targets(self) -> dict[str, int]:
        return {f"#{self._page.attribute(row, 'id')}": row for row in self._page.rows_with("id")}

    def _choose(self, mark: Mark, label: str, claim: TextRange, notes: list[Note]) -> TextRange:
        """Notes with one sign may stand together, and a marked word may follow its own note."""
        text, said = self._text, self._stems(claim)
        lines = [text.line_at(note.start) for note in notes]
        together = [note.words for at, note in enumerate(notes) if lines[at] - lines[0] <= at]
        if not text.is_content(together[0]) or lines[0] - mark.line > _NEAR:
            return self._explained.get((label, self._marked_word(mark))) or max(
                together, key=lambda note: len(said & self._stems(note))
            )
        if word := self._marked_word(mark):
            self._explained[label, word] = together[0]
        return together[0]

    def _marked_word(self, mark: Mark) -> str:
        """The word before a mark. One after a figure, as in `$5 a month*`, names nothing."""
        before = split_words(self._text.string[max(mark.range.start - 20, 0) : mark.range.start])
        is_name = before and not any(word[0].isdigit() for word in before)
        return "".join(before[-1 if before[-1].isascii() else -3 :]) if is_name else ""

    def _stems(self, where: TextRange) -> set[str]:
        """Those of its opening words. Short English words say nothing of its subject."""
        opening = self._text.string[where.start : where.end][:_LONGEST_TITLE]
        return {stem for stem in _tokens(opening) if len(stem) > 3 or not stem.islower()}

    def qualifies_nothing(self, note: TextRange) -> bool:
        if note not in self._empty:
            words = " ".join(self._text.string[note.start : note.end].split())
            self._empty[note] = is_form_hint(words) or is_citation(words) or self._is_link(note)
        return self._empty[note]

    def _is_link(self, note: TextRange) -> bool:
        """A note that is only a link cites a source, unless it leads to the terms."""
        page = self._page
        owner = page.node(page.atoms.owners[self._text.atom_at(note.start)])
        covers = owner.tag == "a" and self._text.range_of(owner).end >= note.end - 1
        return covers and not _HINT.search(owner.text) and "details" not in owner.text.lower()

    def _by_title(self, label: str, claim: TextRange) -> TextRange | None:
        """Some pages gather all their notes under one `* Disclaimers`, each with a title."""
        if not (titled := self._titled.get(label)):
            return None
        words = _tokens(self._text.string[claim.start : claim.end])
        scores = [(len(title & words) / len(title), len(title), item) for title, item in titled]
        share, _, item = max(scores, key=lambda score: score[:2])
        return item if share >= _ENOUGH_OF_TITLE else None

    @cached_property
    def _titled(self) -> dict[str, list[tuple[set[str], TextRange]]]:
        page, text = self._page, self._text
        found: dict[str, list[tuple[set[str], TextRange]]] = defaultdict(list)
        for mark in self._marks.openings:
            if _is_title(page.lines[mark.line].text):
                items = found[mark.labels[0]]
                for line in page.lines[mark.line + 1 : mark.line + 1 + _MOST_TITLED - len(items)]:
                    title, colon, _ = line.text[:_LONGEST_TITLE].replace("：", ":").partition(":")
                    if not colon:
                        break
                    if (tokens := _tokens(title)) and (item := text.strip(text.range_of(line))):
                        items.append((tokens, item))
        return found

    def _footnote(self, link: NoteLink) -> TextRange | None:
        span = self._page.note_spans[link]
        start, end = self._text.range_of(Span(span.body, span.end))
        # A mark that shares a text node with the note's words is still in them.
        own = _OWN_MARK.match(self._text.string, start, min(end, start + 200))
        if span.body == span.start and own and read_marks(own[1]) == (link.mark,):
            start = own.end()
        words = self._words(start, end)
        return words and (self._under_heading(words) or words)

    def _under_heading(self, note: TextRange) -> TextRange | None:
        """For a note that is only a heading, such as "Offer details", the terms under it."""
        page, text = self._page, self._text
        index = text.line_at(note.start)
        is_one_line = note.end <= text.range_of(page.lines[index]).end
        if not (is_one_line and _is_heading(page, index, text.string[note.start : note.end])):
            return None
        last, openings = index, self._marks.openings
        other = bisect_right(openings, index, key=lambda mark: mark.line)
        stop = openings[other].line if other < len(openings) else len(page.lines)
        for line in page.lines[index + 1 : min(stop, index + 1 + _MOST_LINES_OF_TERMS)]:
            # The terms are the heading's next line and the sentences that stand beside that.
            parents = {page.nodes.parents[ln.block] for ln in (line, page.lines[index + 1])}
            is_more = len(parents) == 1 and line.text.endswith((".", "。", ";", "；"))
            if page.nodes.tags[line.block] in HEADINGS or (last > index and not is_more):
                break
            last += 1
        return self._words(
            text.range_of(page.lines[index]).end, text.range_of(page.lines[last]).end
        )

    def _words(self, start: int, end: int) -> TextRange | None:
        gap = _AFTER_MARK.match(self._text.string, start, end)
        words = self._text.strip(TextRange(gap.end() if gap else start, end))
        return words if words and words.end - words.start >= _SHORTEST_NOTE else None

    @cached_property
    def _marked(self) -> dict[str, list[Note]]:
        """The notes that open with a symbol or a raised number."""
        openings, found = self._marks.openings, defaultdict(list)
        for index, mark in enumerate(openings):
            if self._is_bullet(index):
                continue
            limit = openings[index + 1].range.start if index + 1 < len(openings) else None
            if words := self._note_from(mark.range.end, mark.line, limit):
                for label in mark.labels:
                    found[label].append(Note(mark.range.start, words))
        return found

    def _is_bullet(self, index: int) -> bool:
        openings = self._marks.openings
        mark = openings[index]
        near = openings[max(0, index - _FEWEST_BULLETS + 1) : index + _FEWEST_BULLETS]
        alike = [m for m in near if m.labels == mark.labels and abs(m.line - mark.line) < 3]
        spaced = self._text.string[mark.range.end : mark.range.end + 1].isspace()
        return spaced and len(alike) >= _FEWEST_BULLETS

    def _note_from(self, start: int, index: int, limit: int | None) -> TextRange | None:
        """To the end of the line or the next note. A bare mark or a title takes the next line."""
        lines, text = self._page.lines, self._text
        end = text.range_of(lines[index]).end
        rest = text.string[start : min(end, start + 400)].strip()
        if rest and (terms := self._under_heading(TextRange(start, end))):
            return terms
        if index + 1 < len(lines) and (len(rest) < 2 or _is_title(rest)):
            end = text.range_of(lines[index + 1]).end
        end = min(end, start + _LONGEST_NOTE if limit is None else limit)
        # What follows a `br` and has a mark of its own is the next claim.
        references = self._marks.references
        at = bisect_left(references, start, key=lambda mark: mark.range.start)
        if at < len(references) and references[at].range.start < end:
            cut = self._marks.break_before(references[at].range.start)
            end = cut if cut > start else end
        return self._words(start, end)

    @cached_property
    def _numbered(self) -> dict[str, list[Note]]:
        """The notes whose number is plain text or comes from their list."""
        found = defaultdict(list)
        for series in (*self._lists(), *self._numbered_lines()):
            if self._is_notes(series):
                for label, note in series:
                    found[label].append(note)
        return {label: sorted(notes) for label, notes in found.items()}

    def _lists(self) -> Iterator[list[tuple[str, Note]]]:
        # Only a list after a mark can hold its note.
        first = self._text.atom_at(self._marks.references[0].range.start)
        for node in (node for node in self._page.find("ol") if node.end > first):
            number, series = _integer(node.get("start"), 1) - 1, []
            for item in (child for child in node.children if child.tag == "li"):
                number = _integer(item.get("value"), number + 1)
                start, end = self._text.range_of(item)
                lettered = node.get("type") == "a" and 0 < number <= 26
                label = chr(ord("a") + number - 1) if lettered else str(number)
                # An item that shows a mark of its own is found by that.
                if not self._opens_with_mark(start, end) and (words := self._words(start, end)):
                    series.append((label, Note(start, words)))
            yield series

    def _opens_with_mark(self, start: int, end: int) -> bool:
        openings, string = self._marks.openings, self._text.string
        index = bisect_left(openings, start, key=lambda mark: mark.range.start)
        first = openings[index].range.start if index < len(openings) else end
        if first < min(end, start + 400) and not string[start:first].strip():
            return True
        number = _NUMBER.match(string, start, end)
        return number is not None and not number[0][-1].isdigit()

    def _numbered_lines(self) -> Iterator[list[tuple[str, Note]]]:
        """Runs of lines, or of what follows a `br`, that open with rising numbers."""
        openings = list(self._numbers())
        series: list[tuple[str, Note]] = []
        previous = 0
        for at, (index, number) in enumerate(openings):
            label = number[1] or number[2] or number[3]
            limit = openings[at + 1][1].start() if at + 1 < len(openings) else None
            if series and (index - previous > 6 or _rank(label) <= _rank(series[-1][0])):
                yield series
                series = []
            if words := self._note_from(number.end(), index, limit):
                series.append((label, Note(number.start(), words)))
                previous = index
        yield series

    def _numbers(self) -> Iterator[tuple[int, re.Match[str]]]:
        page, text = self._page, self._text
        first = text.line_at(self._marks.references[0].range.start)
        breaks = [page.nodes.starts[row] for row in page.rows("br")]
        raised = {text.atom_at(mark.range.start) for mark in self._marks.references}
        kinds, string, position_of = page.atoms.kinds, text.string, text.position_of
        for index, (start, end, _, words) in enumerate(page.lines[first:], first):
            if words[:1] in "0123456789([（【注N" or kinds.find(_BREAK, start, end) >= 0:
                for atom in (start, *breaks[bisect_left(breaks, start) : bisect_left(breaks, end)]):
                    number = _NUMBER.match(string, position_of(atom), position_of(end))
                    if number and text.atom_at(number.end() - 1) not in raised:
                        yield index, number

    def _is_notes(self, series: list[tuple[str, Note]]) -> bool:
        """Steps, rankings and menus are numbered too."""
        cited = [label for label, _ in series if label in self._last_use]
        if not cited:
            return False
        page, text, first = self._page, self._text, series[0][1]
        owner = page.node(page.atoms.owners[text.atom_at(first.words.start)])
        around = [owner, *islice(owner.ancestors(), 6)]
        if any(node.tag in _NOT_NOTES for node in around[:3]):
            return False
        index = text.line_at(first.start)
        title = page.lines[index - 1].text if index else ""
        names = [f"{page.nodes.classes[n.index]} {n.get('id')}" for n in around if n.tag != "body"]
        if _HINT.search(" ".join(names)) or (len(title) < 40 and _HINT.search(title)):
            return True
        sizes = [note.words.end - note.words.start for _, note in series]
        stopped = sum(text.string[note.words.end - 1] in ".。)" for _, note in series)
        # A page's only number, opening a line that the scope left out, has nothing else to mean.
        if cited == ["1"] == list(self._last_use) and len(series) == 1:
            return bool(stopped) or not text.is_content(first.words)
        # Any other number may count something, so it must also be a sentence after its mark.
        if cited == list(self._last_use) and len(series) == 1 == stopped:
            return not text.is_content(first.words) and self._last_use[cited[0]] < first.start
        if 2 * stopped < len(series) and sum(sizes) < 40 * len(series):
            return False
        if len(series) == 1 and (cited != ["1"] or not stopped):
            return False
        all_cited = len(cited) == len(series)
        is_last = all(self._last_use[label] < first.start for label in cited)
        if not text.is_content(first.words):
            return is_last and (2 * len(cited) >= len(series) or text.is_kept(first.words))
        closes = bisect_right(self._content_ends, series[-1][1].words.end) + 4
        return (all_cited and len(series) > 1) or (
            is_last and 2 * len(cited) >= len(series) and closes >= len(self._content_ends)
        )

    @cached_property
    def _content_ends(self) -> list[int]:
        return [self._text.position_of(line.end) for line in self._text.content_lines()]


def _integer(value: str | None, default: int) -> int:
    digits = (value or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 6 else default


def _rank(label: str) -> int:
    return int(label) if label.isdecimal() else ord(label)


def _following(notes: list[Note], position: int) -> list[Note]:
    index = bisect_left(notes, position, key=lambda note: note.start)
    return notes[index : index + _MOST_TOGETHER]


def _is_heading(page: Page, index: int, words: str) -> bool:
    """A sentence in a heading's tag is a note itself."""
    if len(words) > _LONGEST_TITLE or any(map(str.isdigit, words)):
        return False
    is_tagged = page.nodes.tags[page.lines[index].block] in HEADINGS
    return _TERMS.fullmatch(words.strip()) is not None or (is_tagged and _is_title(words))


def _is_title(words: str) -> bool:
    if len(words) > _LONGEST_TITLE:
        return False
    is_name = words.count(" ") < 3 and _HINT.search(words) and not words.endswith((".", "apply"))
    return bool(is_name) or words.endswith((":", "："))


def _tokens(words: str) -> set[str]:
    """Cut short, so that a plural matches."""
    return {token[:4] for token in split_words(words)}
