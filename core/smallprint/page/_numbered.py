"""Finds the notes whose number is plain text or comes from their list."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._characters import Characters
from smallprint.page._columns import PageColumns
from smallprint.page._marks import Signs
from smallprint.page._rules import HEADINGS

_NUMBER = lazy_pattern(
    r"\s*(?:[(\[（【〔]\s?(?:注释?)?(\d{1,4}|[a-h])\s?[)\]）】〕]"
    r"|(?:注释?|Note )(\d{1,4})"
    r"|(\d{1,4})(?:[.)、．:：](?!\d)|\s?[-–](?=\s)|(?=\s+[A-Z\u3400-\u9fff]|[A-Z][a-z]|\s*\Z)))"
)
_NOTES_NAME = lazy_pattern(
    r"(?i)(?:foot|end|side)[-_]?note|\bnotes\b|references|citation|sources|bibliograph|disclaim"
    r"|disclos|legal|terms|conditions|(?:fine|small)-?print"
)
_NOTES_HEADING = lazy_pattern(
    r"(?i)\W*(?:(?:\w+ )?(?:notes?|reference|source|works cited|fu(?:ß|ss)noten|anmerkungen)"
    r"|quellen|notas|références"
    r"|[脚尾附备]?[注註][释釋解]?|参考(?:资料|文献|链接)?|參考(?:資料|文獻)?)\W*"
)
_NOT_NOTES = HEADINGS | {"nav", "pre", "option", "button"}
_MOST_LINES_BETWEEN = 8  # from one note to the next of its series
_MOST_CITATIONS = 30  # of one note, on average
_MOST_ANCESTORS = 6
_LONGEST_HEADING = 30  # characters
_LONGEST_ENTRY = 40  # characters of an entry in a menu or a ranking, on average


class Opening(NamedTuple):
    """Where a note begins. Its own label is the characters `start:body`."""

    start: int
    body: int
    label: str
    line: int
    is_sure: bool = True
    target: int = 0
    """The row of the element that a mark's link names, or 0."""


def numbered_notes(
    page: PageColumns, text: Characters, signs: Signs, anchors: Collection[int]
) -> dict[str, list[Opening]]:
    """The numbered passages that may be notes, by label, in document order.

    `anchors` are the rows that marks link to without naming one note.
    """
    cited = [(s.start, label) for s in signs.references for label in s.labels if label.isalnum()]
    last_uses = {label: position for position, label in cited}
    anchored = {page.line_index(page.nodes.starts[row]) for row in anchors}
    found: dict[str, list[Opening]] = {}
    answered = 0  # how many of the marks stand before the last notes that were found
    for series in _series(page, text, cited[0][0]):
        if not any(opening.label in last_uses for opening in series):
            continue
        before = bisect_left(cited, (series[0].start,))
        is_sure = _answers(page, series, cited, range(answered, before))
        is_likely = _may_be_notes(page, series, last_uses)
        for opening in series:
            is_sure = is_sure or opening.is_sure or _opens_notes(page, opening, anchors, anchored)
            if is_sure or is_likely:
                found.setdefault(opening.label, []).append(opening._replace(is_sure=is_sure))
        answered = before if is_sure else answered
    return found


def _series(page: PageColumns, text: Characters, first: int) -> list[list[Opening]]:
    """The numbered passages after a position, in groups that stand close together and count up."""
    atom = text.atom_at(first)
    by_start = {one.start: one for one in _items(page, text, atom)}
    for one in _labelled(page, text, atom):
        # In a list's item, a bare number is more likely its first word than its label.
        item = by_start.get(one.start)
        if not item or item.label == one.label or not text.string[one.body - 1].isdigit():
            by_start[one.start] = one
    groups: list[list[Opening]] = []
    for one in sorted(by_start.values()):
        last = groups[-1][-1] if groups else one
        counts_up = (len(one.label), one.label) > (len(last.label), last.label)
        if not counts_up or one.line - last.line > _MOST_LINES_BETWEEN:
            groups.append([])
        groups[-1].append(one)
    return groups


def _labelled(page: PageColumns, text: Characters, first: int) -> Iterator[Opening]:
    """What opens with a number, at the start of a line or after a `br`."""
    lines, string = page.lines, text.string
    starts = [line.start for line in lines if line.text and line.text[0] in "123456789([（【〔注N"]
    for atom in {*starts, *(page.nodes.ends[row] for row in page.rows("br"))}:
        if atom <= first or (index := page.line_index(atom)) == len(lines):
            continue
        words = text.strip(text.between(atom, lines[index].end))
        if not words or page.nodes.tags[lines[index].block] in _NOT_NOTES:
            continue
        # A number in an element of its own is a label, whatever follows.
        own_end = text.position_of(text.atom_at(words.start) + 1)
        is_alone = string[words.start : own_end].rstrip().isdecimal()
        if number := _NUMBER.match(string, words.start, own_end if is_alone else words.end):
            label, is_sure = number[1] or number[2] or number[3], string[words.start] in "[【〔注"
            yield Opening(words.start, number.end(), label, index, is_sure)


def _items(page: PageColumns, text: Characters, first: int) -> Iterator[Opening]:
    nodes, numbers = page.nodes, dict[int, int]()
    for row in page.rows("li") if page.rows("ol") else ():
        if nodes.tags[parent := nodes.parents[row]] != "ol" or nodes.ends[parent] <= first:
            continue
        written = page.attribute(row, "value")
        if written is None and parent not in numbers:
            written = page.attribute(parent, "start")
        is_number = written is not None and written.isdecimal() and len(written) < 5
        number = numbers[parent] = int(written or 0) if is_number else numbers.get(parent, 0) + 1
        is_lettered = page.attribute(parent, "type") == "a" and 0 < number <= 26
        label = chr(ord("a") + number - 1) if is_lettered else str(number)
        if words := text.strip(text.between(nodes.starts[row], nodes.ends[row])):
            yield Opening(words.start, words.start, label, text.line_at(words.start), False)


def _answers(
    page: PageColumns, series: list[Opening], cited: Sequence[tuple[int, str]], unanswered: range
) -> bool:
    """Whether a series has just the numbers of the marks before it, and nothing introduces it."""
    if series[0].label != "1" or not 1 < len(series) <= len(unanswered) <= _MOST_CITATIONS * len(
        series
    ):
        return False
    above = page.lines[series[0].line - 1]
    if page.nodes.tags[above.block] in HEADINGS or above.text.endswith((":", "：")):
        return False
    return {one.label for one in series} == {cited[index][1] for index in unanswered}


def _opens_notes(
    page: PageColumns, opening: Opening, anchors: Collection[int], anchored: Collection[int]
) -> bool:
    """Whether a container's name, a heading, a rule or an anchor says that notes stand here."""
    nodes, row = page.nodes, page.lines[opening.line].block
    for _ in range(_MOST_ANCESTORS):
        if row <= 0 or nodes.tags[row] in ("body", "main", "article"):
            break
        names = [page.attribute(row, name) or "" for name in ("id", "role", "data-type")]
        if row in anchors or _NOTES_NAME.search(" ".join([nodes.classes[row][:300], *names])):
            return True
        row = nodes.parents[row]
    near = range(max(opening.line - 2, 0), opening.line + 1)
    above = [page.lines[index] for index in near[:-1]]
    titles = [line.text for line in above if len(line.text) < _LONGEST_HEADING]
    return (
        any(index in anchored for index in near)
        or any(_NOTES_HEADING.fullmatch(title) or _NOTES_NAME.search(title) for title in titles)
        or any(nodes.tags[line.block] == "hr" for line in above[-1:])
    )


def _may_be_notes(page: PageColumns, series: list[Opening], last_uses: dict[str, int]) -> bool:
    """Whether a series is sentences that follow their marks, and is mostly cited."""
    uses = [last_uses[one.label] for one in series if one.label in last_uses]
    if 2 * len(uses) < len(series) or max(uses) > series[0].start:
        return False
    # A label may stand alone, above its note.
    texts = [page.lines[one.line].text for one in series]
    texts = [
        page.lines[min(one.line + 1, len(page.lines) - 1)].text if len(words) < 5 else words
        for one, words in zip(series, texts, strict=True)
    ]
    stopped = sum(words.endswith((".", "。", ")")) for words in texts)
    if len(series) == 1:
        # A single number may count something, unless it is the page's only one and its first.
        is_first, is_only = series[0].label == "1", len(last_uses) == 1
        return stopped + is_first + is_only >= 2
    return 2 * stopped >= len(series) or sum(map(len, texts)) >= _LONGEST_ENTRY * len(series)
