"""Finds footnotes by their shape: a short mark, and a later passage that it links to or numbers."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple
from urllib.parse import unquote

from smallprint.base import lazy_pattern
from smallprint.page._columns import PageColumns
from smallprint.page._note_spans import (
    LABEL_PUNCTUATION,
    NoteSpan,
    NoteStart,
    measure_notes,
    note_at,
    numbered_notes,
    plain_digits,
    text_before,
)
from smallprint.text import CURRENCY_SIGNS, MARK_SIGNS

_MARK = lazy_pattern(
    r"(?:(?i:foot ?note|fn\.?|脚注) ?)?"
    r"((?:[Nn]ote|nb|[注註][释釋]?)? ?\d{1,4}|[A-Za-z]|[ivx]{1,5}"
    rf"|[{MARK_SIGNS}±θΩ]{{1,4}})"
)
_SEPARATORS = lazy_pattern(r"[\[\]()（）【】〔〕,，、;]")
_RANGE = lazy_pattern(r"(\d{1,4}) ?[-–] ?(\d{1,4})")
_LONGEST_RANGE = 10
_NOTE_WORD = lazy_pattern(r"foot|note|fn|ftn|edn|cite|ref|bib|^f\d+n\b", re.IGNORECASE)
# A mark follows a word or a sentence directly. A reference follows `Fig.`, a space or a bracket.
_TAKES_A_MARK = lazy_pattern(r"(?:[^\W\d]{5}[.,]|[a-z]{3}|[;?!”\"。，；？！\[])$")
_BRACKETS = ("[", "【", "〔")
# The labels that are looked for in elements other than links and `sup`.
_LOOSE_LABELS = frozenset(form.format(n) for form in ("{}", "[{}]", "({})") for n in range(1, 100))
# What a raised number is a power or the cents of: a unit, a variable, ten, or a price.
_TAKES_A_POWER = lazy_pattern(
    r"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|in|yd|mi|[^\W\d\u2e80-\uffff])|(?<![\w.,])(?:10|\d)"
    rf"|[{CURRENCY_SIGNS}] ?[\d.,]+)$"
)
_SIDENOTE_CLASS = lazy_pattern(
    r"(?:^|\s)(?:sidenote|marginnote|side-note|margin-note|ltx_note_outer|inline-footnote"
    r"|footnote-content|footnoteContent|modern-footnotes-footnote__note)(?:\s|$)"
)
_SIDENOTE_LABEL = lazy_pattern(r"number|_mark|_tag|_type")


class NoteLink(NamedTuple):
    """The element in row `reference` shows `mark` and points to the note in row `note`."""

    reference: int
    note: int
    mark: str


class _Mark(NamedTuple):
    row: int
    text: str
    fragment: str = ""
    needs_target: bool = False
    """Whether it is a mark only if an element of this page is named by the fragment."""


def split_marks(text: str) -> list[str]:
    """The marks in a label such as `[3]`, `1,†` or `4–6`. None if it holds anything else."""
    marks: list[str] = []
    for part in _SEPARATORS.split(plain_digits(text)) if len(text) < 200 else ():
        part = " ".join(part.split())
        if match := _MARK.fullmatch(part):
            marks.append(match[1])
        elif (match := _RANGE.fullmatch(part)) and (
            0 < int(match[2]) - int(match[1]) <= _LONGEST_RANGE
        ):
            marks += map(str, range(int(match[1]), int(match[2]) + 1))
        elif part:
            return []
    return marks


def find_footnotes(page: PageColumns) -> dict[NoteLink, NoteSpan]:
    """Each mark that has a note, in document order, with the note's atoms."""
    marks = list(_linked_marks(page))
    marks += _unlinked_marks(page, {mark.row for mark in marks})
    found = _match(page, marks) if marks else {}
    _add_sidenotes(page, marks, found)
    return dict(sorted(found.items(), key=lambda item: item[0].reference))


def _label(page: PageColumns, row: int) -> str:
    start, end = page.nodes.starts[row], page.nodes.ends[row]
    return "".join(page.atoms.prose[start:end]).strip() if end - start <= 9 else ""


def _linked_marks(page: PageColumns) -> Iterator[_Mark]:
    nodes = page.nodes
    for row in [row for row in page.rows("a") if "#" in (page.attribute(row, "href") or "")]:
        label = _label(page, row)
        if len(label) > 16 or not (marks := split_marks(label)):
            continue
        address, _, fragment = (page.attribute(row, "href") or "").partition("#")
        kind = f"{nodes.classes[row]} {page.attribute(row, 'role')}"
        kind += f" {page.attribute(row, 'data-type')} {page.attribute(row, 'epub:type')}"
        # Browsers write out the page's own address in every link, and books their file's name.
        is_here = (page.url or "").partition("#")[0].endswith(address) or "noteref" in kind
        if fragment and (_NOTE_WORD.search(f"{fragment} {kind}") or _is_set_as_mark(page, row)):
            yield from (_Mark(row, mark, fragment, not is_here) for mark in marks)


def _is_set_as_mark(page: PageColumns, row: int) -> bool:
    """Whether a label is raised, bracketed or a sign, or touches the words before it."""
    nodes, label = page.nodes, _label(page, row)
    if "sup" in (nodes.tags[nodes.parents[row]], *nodes.tags[row : nodes.stops[row]]):
        return True
    if label.startswith(_BRACKETS) or plain_digits(label) != label:
        return True
    return _TAKES_A_MARK.search(text_before(page, nodes.starts[row])) is not None


def _unlinked_marks(page: PageColumns, linked: set[int]) -> Iterator[_Mark]:
    """Numbers that are no links. A sign such as `*` keeps its place, and its note too."""
    nodes, (_, prose, _, owners, _) = page.nodes, page.atoms
    loose = compress(owners, map(_LOOSE_LABELS.__contains__, prose))
    alone = (row for row in loose if nodes.tags[row] in ("span", "a", "button", "small", "font"))
    reached = 0
    for row in sorted({*page.rows("sup"), *alone}):
        label = _label(page, row)
        if row < reached or not label or not (before := text_before(page, nodes.starts[row])):
            continue
        numbers = [mark for mark in split_marks(label) if mark.isdecimal()]
        around = (nodes.parents[row], *range(row, nodes.stops[row])[:9])
        if not numbers or any(node in linked or _leads_away(page, node) for node in around):
            continue
        reached, is_raised = nodes.stops[row], _is_raised(page, row)
        if not is_raised and not _is_set_as_mark(page, row):
            continue
        # A script may open the note that any attribute names.
        names = (n for n in page.attribute_names(row) if n.startswith(("data-", "aria-", "rid")))
        for value in ((page.attribute(row, name) or "").lstrip("#") for name in names):
            if len(numbers) == 1 and not value.isdecimal() and value.endswith(numbers[0]):
                yield _Mark(row, numbers[0], value, needs_target=True)
        is_power = label.isdecimal() and _TAKES_A_POWER.search(before)
        if (is_raised or label.startswith(_BRACKETS)) and (
            not is_power or _NOTE_WORD.search(nodes.classes[row])
        ):
            yield from (_Mark(row, number) for number in numbers)


def _is_raised(page: PageColumns, row: int) -> bool:
    return page.nodes.tags[row] == "sup" or "super" in (page.attribute(row, "style") or "")


def _leads_away(page: PageColumns, row: int) -> bool:
    return not (page.attribute(row, "href") or "#").startswith(("#", "javascript:"))


def _targets(page: PageColumns, marks: list[_Mark]) -> dict[str, int]:
    fragments = {mark.fragment for mark in marks} - {""}
    named: dict[str | None, int] = {}
    for name in ("name", "id") if fragments else ():
        for row in reversed(page.rows_with(name)):
            if name == "id" or page.nodes.tags[row] == "a":
                named[page.attribute(row, name)] = row
    return {name: named.get(name) or named.get(unquote(name), 0) for name in fragments}


def _match(page: PageColumns, marks: list[_Mark]) -> dict[NoteLink, NoteSpan]:
    """A mark's note is the one that it links to. Failing that, the next with its number."""
    nodes, targets = page.nodes, _targets(page, marks)
    marks = [
        mark
        for mark in marks
        if (target := targets.get(mark.fragment, 0)) > mark.row
        or (not target and not mark.needs_target and text_before(page, nodes.starts[mark.row]))
    ]
    pointing = {mark.row for mark in marks if mark.fragment}
    marks = [mark for mark in marks if mark.fragment or mark.row not in pointing]
    labels: dict[int, set[str]] = {}
    for mark in marks:
        labels.setdefault(targets.get(mark.fragment, 0), set()).add(mark.text)
    direct = {
        target: note_at(page, target, min(texts))
        for target, texts in labels.items()
        if target and (len(texts) == 1 or _is_item(page, target))
    }
    anchors = {
        target for target in labels if not direct.get(target) or _may_hold_several(page, target)
    }
    cited = sorted(
        (nodes.starts[mark.row], mark.text) for mark in marks if not targets.get(mark.fragment)
    )
    numbered = numbered_notes(page, anchors - {0}, cited) if anchors else {}
    chosen: list[tuple[_Mark, NoteStart]] = []
    first_marks: dict[NoteStart, int] = {}
    by_atom = {note.atom: note for note in direct.values() if note}
    for mark in marks:
        target = targets.get(mark.fragment, 0)
        note = direct.get(target)
        if target in anchors:
            candidates = numbered.get(mark.text, [])
            index = bisect_left(candidates, (nodes.starts[target or mark.row],))
            if index < len(candidates) and (
                not note or candidates[index].atom < nodes.ends[target]
            ):
                note = candidates[index]
        if note and note.atom >= nodes.ends[mark.row]:
            if by_atom.setdefault(note.atom, note).mark == note.mark and target not in anchors:
                note = by_atom[note.atom]
            chosen.append((mark, note))
            first_marks.setdefault(note, nodes.starts[mark.row])
    notes = measure_notes(page, first_marks, set(labels) - {0})
    return {
        NoteLink(mark.row, notes[note][0], mark.text): notes[note][1]
        for mark, note in chosen
        if note in notes
    }


def _is_item(page: PageColumns, row: int) -> bool:
    return page.nodes.tags[row] == "li"


def _may_hold_several(page: PageColumns, target: int) -> bool:
    """The anchor of one note is a list's item or has a number in its name."""
    name = page.attribute(target, "id") or page.attribute(target, "name") or ""
    return not _is_item(page, target) and not any(map(str.isdigit, name))


def _add_sidenotes(page: PageColumns, marks: list[_Mark], found: dict[NoteLink, NoteSpan]) -> None:
    """Notes that stand within the sentence, and that a style sheet moves to the margin."""
    nodes = page.nodes
    names = {name for name in set(nodes.classes) if "note" in name and _SIDENOTE_CLASS.search(name)}
    if not names:
        return
    links = {nodes.ends[link.reference]: link for link in found}
    unmatched = {nodes.ends[mark.row]: mark for mark in marks}
    rows = (row for tag in ("span", "small", "cite") for row in page.rows(tag))
    reached = 0
    for count, row in enumerate(sorted(row for row in rows if nodes.classes[row] in names), 1):
        start, end = nodes.starts[row], nodes.ends[row]
        if start < reached or not text_before(page, start):
            continue
        reached, body = end, _after_sidenote_label(page, row)
        before = start - 1 if page.atoms.prose[start - 1].isspace() else start
        if link := links.get(before):
            span = found[link]
            if page.text(body, end) in page.text(span.body, span.end) and span.start >= end:
                found[link] = span._replace(copy=row)
        elif mark := unmatched.get(before):
            found[NoteLink(mark.row, row, mark.text)] = NoteSpan(start, body, end)
        elif body < end:
            toggles = (node for node in range(row - 1, row - 4, -1) if nodes.tags[node] == "label")
            toggle = next((node for node in toggles if nodes.ends[node] == before), row)
            written = split_marks(page.text(start, body).strip(LABEL_PUNCTUATION))
            link = NoteLink(toggle, row, written[0] if written else str(count))
            found[link] = NoteSpan(start, body, end)


def _after_sidenote_label(page: PageColumns, row: int) -> int:
    nodes = page.nodes
    body = nodes.starts[row]
    for node in range(row + 1, nodes.stops[row])[:8]:
        is_label = nodes.tags[node] == "sup" or _SIDENOTE_LABEL.search(nodes.classes[node])
        if is_label and not page.text(body, nodes.starts[node]) and len(_label(page, node)) < 16:
            body = max(body, nodes.starts[node] + min(nodes.ends[node] - nodes.starts[node], 9))
    return body
