"""Where a footnote begins and ends, and the notes that only their number identifies."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._columns import PageColumns
from smallprint.page._rules import BLOCKS, HEADINGS, AtomKind
from smallprint.text import MARK_SIGNS, RAISED_DIGITS

LABEL_PUNCTUATION = "[]()（）【】〔〕.:：．、^↑ \xa0\t\r\n"
_NOTE_BLOCKS = frozenset({"li", "p", "div", "aside", "dd", "section", "td", "tr", "table"})
_LONGEST_NOTE = 400  # atoms; anything longer is a section that happens to be linked by a number
_LONGEST_LAST_NOTE = 4  # lines, where nothing marks its end
_MOST_LINES_BETWEEN = 8  # from one note to the next of its series
_MOST_CITATIONS = 30  # of one note, on average
_PLAIN_DIGITS = {
    **{ord(raised): str(unicodedata.digit(raised)) for raised in RAISED_DIGITS},
    **{ord(first) + n: f"({n + 1})" for first in "①⑴" for n in range(20)},
}
_NUMBER = lazy_pattern(
    r"\s*([\[(（【〔]?)(?:注释?)?\s?(\d{1,4})(?:([\])）】〕])|([.:：．、](?!\d))|(?!\d))"
)
_BARE_LABEL = lazy_pattern(r"\d\d?\s[A-Z]")
_STARTS_A_NOTE = lazy_pattern(rf"[\[(（【〔]?\d|[{MARK_SIGNS}{RAISED_DIGITS}①-⒇©]")
_NOTES_NAME = lazy_pattern(
    r"(?:foot|end|side)-?note|\bnotes\b|references|citation|sources|bibliograph|disclaimer"
    r"|disclosure|legal|fine-?print|sosumi",
    re.IGNORECASE,
)
_NOTES_HEADING = lazy_pattern(
    r"\W*(?:\w+ )?(?:(?:foot|end)? ?notes?|references?|sources?|citations?|bibliography"
    r"|works cited|disclaimers?|disclosures?|fu(?:ß|ss)noten|anmerkungen|quellen|notas|références"
    r"|[脚尾附备]?[注註][释釋解]?|参考(?:资料|文献|链接)?|參考(?:資料|文獻)?)\W*",
    re.IGNORECASE,
)


class NoteSpan(NamedTuple):
    """A footnote's atoms: its own mark is `start:body`, and its text `body:end`."""

    start: int
    body: int
    end: int
    copy: int = 0
    """The row of a sidenote that repeats it, or 0."""


class NoteStart(NamedTuple):
    """The first atom of a note, and the element that is or opens it."""

    atom: int
    row: int
    mark: str


def plain_digits(text: str) -> str:
    """The text with `¹` as `1`, and `①` as `(1)`."""
    return text if text.isascii() else text.translate(_PLAIN_DIGITS)


def text_before(page: PageColumns, atom: int) -> str:
    """The last words before an atom on its line, back to a `br`. Empty if it opens the line."""
    index, text = page.line_index(atom), ""
    first = page.lines[index].start if index < len(page.lines) else atom
    for before in range(atom - 1, max(first, atom - 12) - 1, -1):
        if page.atoms.kinds[before] == AtomKind.BREAK or len(text) > 20:
            break
        text = page.atoms.prose[before][-40:] + text
    return text if text.strip(LABEL_PUNCTUATION) else ""


def numbered_notes(
    page: PageColumns, anchors: Collection[int], cited: Sequence[tuple[int, str]]
) -> dict[str, list[NoteStart]]:
    """The passages that a number opens and that look like notes, by number, in document order.

    `anchors` are rows that marks link to without naming one note. `cited` has the atom and the
    label of each mark that links nowhere.
    """
    anchored = {page.line_index(page.nodes.starts[row]) for row in anchors}
    found: dict[str, list[NoteStart]] = {}
    answered = 0  # how many of the marks stand before the last notes that were found
    for series in _series(page):
        before = bisect_left(cited, (series[0][0].atom,))
        are_notes = _answers(page, series, cited, range(answered, before))
        for start, certain in series:
            if are_notes := are_notes or certain or _opens_notes(page, start, anchors, anchored):
                found.setdefault(start.mark, []).append(start)
                answered = before
    return found


def _series(page: PageColumns) -> list[list[tuple[NoteStart, bool]]]:
    """The numbered passages, in groups that stand close together and count up."""
    groups: list[list[tuple[NoteStart, bool]]] = []
    last_number, last_line = -2, 0
    for start, certain in sorted((*_labelled(page), *_listed(page))):
        line, number = page.line_index(start.atom), int(start.mark)
        follows = number == last_number + 1 and line - last_line <= _MOST_LINES_BETWEEN
        if not follows and (number, line) != (last_number, last_line):
            groups.append([])
        groups[-1].append((start, certain))
        last_number, last_line = number, line
    return groups


def _answers(
    page: PageColumns,
    series: list[tuple[NoteStart, bool]],
    cited: Sequence[tuple[int, str]],
    open_marks: range,
) -> bool:
    """Whether a series has just the numbers of the marks before it, and nothing introduces it."""
    numbers, first = {start.mark for start, _ in series}, series[0][0]
    if first.mark != "1" or not 1 < len(numbers) <= len(open_marks) <= _MOST_CITATIONS * len(
        numbers
    ):
        return False
    above = page.lines[page.line_index(first.atom) - 1]
    if page.nodes.tags[above.block] in HEADINGS or above.text.endswith((":", "：")):
        return False
    return numbers == {cited[index][1] for index in open_marks}


def _labelled(page: PageColumns) -> Iterator[tuple[NoteStart, bool]]:
    """Lines that begin with a number, and whether it is raised or bracketed as only a mark is."""
    nodes, atoms = page.nodes, page.atoms
    openings = [line.start for line in page.lines if _NUMBER.match(plain_digits(line.text[:9]))]
    for opening in {*openings, *(nodes.ends[row] for row in page.rows("br"))}:
        near = range(opening, len(atoms.prose))[:6]
        atom = next((atom for atom in near if atoms.prose[atom].strip()), None)
        if atom is None:
            continue
        own = atoms.prose[atom].strip()
        alone = own.isdecimal()
        opening_text = own if alone else "".join(atoms.prose[atom : atom + 3]).lstrip()[:20]
        if match := _NUMBER.match(plain_digits(opening_text)):
            owner = atoms.owners[atom]
            raised = "sup" in (nodes.tags[owner], nodes.tags[nodes.parents[owner]])
            raised = raised or own[0] in RAISED_DIGITS
            block = page.lines[page.line_index(atom)].block
            is_label = raised or alone or match[3] or match[4] or _BARE_LABEL.match(opening_text)
            if is_label and nodes.tags[block] not in HEADINGS:
                certain = raised or match[1] in ("[", "【", "〔")
                yield NoteStart(atom, block, str(int(match[2]))), certain


def _listed(page: PageColumns) -> Iterator[tuple[NoteStart, bool]]:
    nodes = page.nodes
    numbers: dict[int, int] = {}
    for row in page.rows("li"):
        if nodes.tags[parent := nodes.parents[row]] == "ol":
            written = page.attribute(row, "value")
            if written is None and parent not in numbers:
                written = page.attribute(parent, "start")
            is_number = written is not None and written.isdecimal() and len(written) < 5
            numbers[parent] = int(written or 0) if is_number else numbers.get(parent, 0) + 1
            yield NoteStart(nodes.starts[row], row, str(numbers[parent])), False


def _opens_notes(
    page: PageColumns, start: NoteStart, anchors: Collection[int], anchored: Collection[int]
) -> bool:
    """Whether a container's name, a heading, a rule or an anchor says that notes stand here."""
    nodes, row = page.nodes, start.row
    for _ in range(6):
        if row <= 0 or nodes.tags[row] in ("body", "main", "article"):
            break
        names = [page.attribute(row, name) or "" for name in ("id", "role", "data-type")]
        if row in anchors or _NOTES_NAME.search(" ".join([nodes.classes[row][:300], *names])):
            return True
        row = nodes.parents[row]
    line = page.line_index(start.atom)
    for index in range(max(line - 2, 0), line):
        text = page.lines[index].text
        if index in anchored or (len(text) < 30 and _NOTES_HEADING.fullmatch(text)):
            return True
    return line in anchored or (line > 0 and nodes.tags[page.lines[line - 1].block] == "hr")


def note_at(page: PageColumns, target: int, mark: str) -> NoteStart | None:
    """The note that a link's target is or begins."""
    nodes, start = page.nodes, page.nodes.starts[target]
    index = page.line_index(start)
    if index == len(page.lines) or text_before(page, start):
        return None
    if nodes.tags[target] in _NOTE_BLOCKS and page.lines[index].start < nodes.ends[target]:
        return NoteStart(start, target, mark)
    line = page.lines[index]
    if nodes.tags[line.block] in HEADINGS and line.text.strip(LABEL_PUNCTUATION) != mark:
        return None
    if start > line.start and page.atoms.prose[start - 1].strip() in ("[", "(", "【"):
        start -= 1
    return NoteStart(max(start, line.start), line.block, mark)


def measure_notes(
    page: PageColumns, first_marks: dict[NoteStart, int], targets: Collection[int]
) -> dict[NoteStart, tuple[int, NoteSpan]]:
    """Each note's element and atoms. `first_marks` gives the atom of each note's first mark."""
    nodes, found = page.nodes, {}
    starts, marks = sorted(first_marks), sorted(first_marks.values())
    continued = False
    for index, note in enumerate(starts):
        previous = starts[index - 1].atom if index else -1
        following = starts[index + 1].atom if index + 1 < len(starts) else nodes.ends[0]
        body = _after_label(page, note)
        row, start = note.row, note.atom
        is_whole = row in targets or nodes.tags[row] in ("li", "dd")
        has_text = is_whole and page.text(body, min(nodes.ends[row], body + _LONGEST_NOTE))
        if has_text and _opens(page, row, start):
            end = nodes.ends[row]
        elif wrapper := _wrapper(page, note, body, previous, following):
            row, end = wrapper, nodes.ends[wrapper]
        elif (line := page.line_index(body)) < len(page.lines):
            row, end = page.lines[line].block, _end_in_line(page, line, body)
            if end == page.lines[line].end:
                limit = _continuation_limit(page, line, following, marks, continued=continued)
                end = _end_of_lines(page, line, limit)
                continued |= end > page.lines[line].end
        else:
            continue
        end = min(end, following) if following > start else end
        if end - start <= _LONGEST_NOTE and page.text(body, end):
            found[note] = row, NoteSpan(start, body, end)
    return found


def _continuation_limit(
    page: PageColumns, index: int, following: int, marks: list[int], *, continued: bool
) -> int:
    """How far a note may go on after its first line. `continued` says that an earlier one did."""
    line = page.lines[index]
    parent_end = page.nodes.ends[page.nodes.parents[line.block]]
    if following < parent_end:
        # Text between two notes belongs to the first, unless a mark shows it to be the article.
        has_mark = bisect_left(marks, following) > bisect_left(marks, line.end)
        return line.end if has_mark else following
    is_short = page.line_index(parent_end) - index <= _LONGEST_LAST_NOTE
    return parent_end if continued and is_short else line.end


def _opens(page: PageColumns, row: int, atom: int) -> bool:
    first = page.nodes.starts[row]
    return atom - first < 16 and not "".join(page.atoms.prose[first:atom]).strip()


def _after_label(page: PageColumns, note: NoteStart) -> int:
    """The first atom after those that hold only the note's own mark."""
    label, body = "", note.atom
    for atom in range(note.atom, len(page.atoms.prose))[:12]:
        label += plain_digits(page.atoms.prose[atom][:40]).strip(LABEL_PUNCTUATION)
        if label == note.mark:
            body = atom + 1
        elif label:
            break
    return body


def _wrapper(page: PageColumns, note: NoteStart, body: int, previous: int, following: int) -> int:
    """The element around a note's first block that holds this note and no other, or 0."""
    nodes, row, found = page.nodes, note.row, 0
    first_line = page.line_index(note.atom)
    for _ in range(4):
        if row <= 0 or not _opens(page, row, note.atom):
            break
        if nodes.starts[row] <= previous or nodes.ends[row] > following:
            break
        end = nodes.ends[row]
        if nodes.tags[row] in BLOCKS and end - note.atom <= _LONGEST_NOTE:
            has_own_name = note.mark in (page.attribute(row, "id") or "")
            if nodes.tags[row] in ("li", "tr") or (has_own_name and row != note.row):
                return row
            # With the mark alone on its line, the text is in the blocks beside it.
            line = page.line_index(body)
            last = page.line_index(end)
            if not found and first_line < line < last:
                found = row if page.line_index(_end_of_lines(page, line, end)) >= last else 0
        row = nodes.parents[row]
    return found


def _end_in_line(page: PageColumns, index: int, body: int) -> int:
    """Several notes can share a paragraph, with a `br` before each."""
    atoms, end = page.atoms, page.lines[index].end
    for atom in range(body, min(end, body + _LONGEST_NOTE)):
        if atoms.kinds[atom] == AtomKind.BREAK:
            after = "".join(atoms.prose[atom + 1 : min(end, atom + 5)]).lstrip()
            if _STARTS_A_NOTE.match(after):
                return atom
    return end


def _end_of_lines(page: PageColumns, index: int, limit: int) -> int:
    """Where the lines from this one on end: at the limit, a heading, a rule or another mark."""
    end = page.lines[index].end
    for line in page.lines[index + 1 : index + 1 + _LONGEST_NOTE]:
        tag = page.nodes.tags[line.block]
        if line.end > limit or tag in HEADINGS or tag == "hr" or _STARTS_A_NOTE.match(line.text):
            break
        end = line.end
    return end
