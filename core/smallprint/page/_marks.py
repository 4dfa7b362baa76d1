"""Finds a page's marks, and tells those that refer to a note from those that open one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from smallprint.base import lazy_pattern
from smallprint.page._characters import Characters, TextRange
from smallprint.page._columns import PageColumns
from smallprint.page._mark_scan import TYPED_SIGNS, scan
from smallprint.page._rules import HEADINGS
from smallprint.text import (
    CURRENCY_SIGNS,
    MARK_SIGNS,
    RAISED_DIGITS,
    is_exponent,
    read_marks,
    split_marks,
)

_TYPED = lazy_pattern(
    rf"[{TYPED_SIGNS}]"
    # Japanese and Chinese pages number their signs; after a Latin letter, `*2` multiplies.
    r"(?:(?:(?<=※)|(?<=[*＊])(?<![!-~].))[0-9０-９]{1,2}(?![!-~])"
    rf"|[{MARK_SIGNS}{RAISED_DIGITS}^]*(?:[,˒][{RAISED_DIGITS}†‡§]+)*)"
)
_BRACKETED = lazy_pattern(r"[(\[（](?<=[^\s:：;；,，、].)注?(\d{1,2})[)\]）](?![A-Za-z0-9])")
_RAISED = lazy_pattern(
    rf"(?:[\s,;，、()\[\]（）【】.]|注释?|note|\d{{1,4}}(?!\d)|[{TYPED_SIGNS}#+±∆Δ◇]"
    r"|(?<![a-z])[a-h](?![a-z]))+"
)
# A mark follows a word or a sentence directly. A reference follows `Fig.`, a space or a bracket.
_TAKES_A_MARK = lazy_pattern(r"(?:[^\W\d]{5}[.,]|[a-z]{3}|[;?!’”\"。，；？！\[])\Z")
PRICE = lazy_pattern(rf"[{CURRENCY_SIGNS}]\s?[\d,]+\.?\Z")
_RATING = lazy_pattern(r"(?:^|\s)[1-7]\* [a-z]")

# The elements that may show a number as a mark without being raised or linked.
_PLAIN_TAGS = frozenset({"span", "a", "button", "small", "font"})
_CODE = frozenset({"pre", "code", "kbd", "samp", "tt", "textarea", "math", "var"})
_FIELDS = frozenset({"label", "legend", "option", "form"})
_SQUARE_BRACKETS = ("[", "【", "〔")
_BRACKETS = ("()", "[]", "⁽⁾", "（）")
_CLOSERS = ".,;:!?)]”’\"'/-–—|®™。，；：！？）、」"
_STOPS = tuple(".!?。！？；;")

_LARGEST_MARK = 9  # atoms
_LONGEST_MARK = 24  # characters
_LONGEST_NUMERAL = 5  # letters, as in `xviii`
_LONGEST_RUN = 4  # of one sign; more of them draw a rule
_LONGEST_LABEL = 80  # characters of a line that a mark on the next line may belong to
_NEARBY = 400  # characters on each side that are read
_MOST_ANCESTORS = 4
_LARGEST_NOTE = 60  # elements, among which a link back to the mark is sought


class Sign(NamedTuple):
    """A mark as it stands in the page, in a claim or at the start of a note."""

    start: int
    end: int
    labels: tuple[str, ...]
    """`3,4` has two."""
    line: int
    is_raised: bool
    row: int = 0
    """The element that shows it, or 0 if it is typed among other words."""
    target: int = 0
    """The row of the element that it links to, or 0."""


class Signs:
    """`references` follow a claim, and `openings` begin a note. Both are in document order."""

    def __init__(self, page: PageColumns, text: Characters, raised: set[int]) -> None:
        """`raised` holds the rows of the elements that are drawn above the line."""
        self._page, self._text, self._raised = page, text, raised
        self.references: list[Sign] = []
        self.openings: list[Sign] = []
        self._emphasis: tuple[int, tuple[str, ...]] | None = None
        links = {sign.row: sign for sign in self._links()}
        places, numbers, has_brackets = scan(page.atoms.prose)
        shown = [*links.values(), *self._elements(numbers, links), *self._typed(places)]
        found = map(self._with_surroundings, [*shown, *(self._bracketed() if has_brackets else ())])
        reached = 0
        # One inside another, as a typed sign in a `sup`, counts once.
        for sign in sorted(found, key=lambda sign: (sign.start, not sign.target, not sign.row)):
            if sign.start >= reached:
                reached = sign.end
                self._classify(sign)

    def _label(self, row: int) -> str:
        start, end = self._page.nodes.starts[row], self._page.nodes.ends[row]
        if end - start > _LARGEST_MARK:
            return ""
        label = "".join(self._page.atoms.prose[start:end]).strip()
        return label if len(label) <= _LONGEST_MARK else ""

    def _sign(self, row: int, labels: tuple[str, ...], is_raised: bool, target: int) -> Sign:
        nodes, text = self._page.nodes, self._text
        start, end = text.strip(text.between(nodes.starts[row], nodes.ends[row])) or (0, 0)
        return Sign(start, end, labels, text.line_at(start), is_raised, row, target)

    @cached_property
    def _named(self) -> dict[str | None, int]:
        """The element that each fragment leads to."""
        page = self._page
        anchors = (row for row in page.rows_with("name") if page.nodes.tags[row] == "a")
        named = {page.attribute(row, "name"): row for row in reversed(list(anchors))}
        named |= {page.attribute(row, "id"): row for row in reversed(page.rows_with("id"))}
        return named | {"": 0}

    def _target(self, row: int) -> int:
        # Browsers write out the page's own address in every link, and books their file's name.
        fragment = (self._page.attribute(row, "href") or "").partition("#")[2]
        return self._named.get(fragment) or self._named.get(unquote(fragment), 0)

    def _links(self) -> Iterator[Sign]:
        attribute = self._page.attribute
        for row in [
            row for row in self._page.rows("a") if "#" in (attribute(row, "href") or "")[:-1]
        ]:
            label = self._label(row)
            is_word = len(label) > _LONGEST_NUMERAL and label[-1].isalpha()
            if (
                label
                and not is_word
                and (labels := split_marks(label))
                and (target := self._target(row))
            ):
                sign = self._sign(row, tuple(labels), True, target)
                if self._is_set_as_mark(sign):
                    yield sign

    def _is_set_as_mark(self, sign: Sign) -> bool:
        """Whether it is raised, bracketed or a symbol, touches a word, or is linked back to."""
        page, string, row = self._page, self._text.string, sign.row
        if not self._raised.isdisjoint((page.nodes.parents[row], row, row + 1)):
            return True
        first = string[sign.start]
        if first in _SQUARE_BRACKETS or first in TYPED_SIGNS:
            return True
        before = self._before(sign)
        if _TAKES_A_MARK.search(before[-8:]) or page.attribute(row, "role") == "doc-noteref":
            return True
        in_note = range(sign.target, len(page.nodes.tags))[:_LARGEST_NOTE] if before else ()
        return any(row - 1 <= self._target(link) <= row + 1 for link in in_note)

    def _elements(self, numbers: list[int], links: dict[int, Sign]) -> Iterator[Sign]:
        """Raised labels, and numbers that are bracketed or that open a note by script."""
        nodes, plain = self._page.nodes, map(self._page.atoms.owners.__getitem__, numbers)
        for row in self._raised.union(row for row in plain if nodes.tags[row] in _PLAIN_TAGS):
            label, is_raised = self._label(row), row in self._raised
            if not label or any(map(links.__contains__, range(row, nodes.stops[row]))):
                continue
            target = self._scripted_target(row, label.strip("[]()"))
            if not (is_raised or target or label.startswith(_SQUARE_BRACKETS)):
                continue
            labels = tuple(split_marks(label))
            if not (labels and labels[0].isdecimal()):
                label = label.replace("®", "").replace("™", "")
                labels = read_marks(label) if _RAISED.fullmatch(label) else ()
            sign = self._sign(row, labels, is_raised, target)
            if labels and (not target or (self._before(sign) and self._is_set_as_mark(sign))):
                yield sign

    def _scripted_target(self, row: int, label: str) -> int:
        """A script may open the note that any attribute names."""
        for name in self._page.attribute_names(row):
            if name.startswith(("data-", "aria-", "rid")):
                value = (self._page.attribute(row, name) or "").lstrip("#")
                if value.endswith(label) and not value.isdecimal() and value in self._named:
                    return self._named[value]
        return 0

    def _typed(self, places: list[int]) -> Iterator[Sign]:
        text, reached = self._text, 0
        for start in places:
            if start >= reached:
                line = text.line_at(start)
                run = _TYPED.match(text.string, start, self._line_range(line).end)
                shown, reached = (run[0], run.end()) if run else ("", start)
                is_rule = shown.count(shown[:1]) > _LONGEST_RUN and shown[0] in MARK_SIGNS
                if len(shown) <= _LONGEST_MARK and not is_rule and (labels := read_marks(shown)):
                    yield Sign(start, reached, labels, line, shown[0] in RAISED_DIGITS)

    def _bracketed(self) -> Iterator[Sign]:
        """Numbers on the line, as in `free[1]`."""
        text = self._text
        for match in _BRACKETED.finditer(text.string):
            line = text.line_at(match.start())
            if text.line_at(match.start() - 1) == line == text.line_at(match.end() - 1):
                yield Sign(*match.span(), (match[1],), line, False)

    def _line_range(self, index: int) -> TextRange:
        return self._text.between(*self._page.lines[index][:2])

    def _before(self, sign: Sign) -> str:
        """The last words before a sign in its row of text. Empty if it opens the row."""
        start = max(self._text.row_start(sign.start), sign.start - _NEARBY)
        before = self._text.string[start : sign.start]
        return before if before.strip(" \t\r\n\xa0\u200b\u3000(（[【^↑") else ""

    def _classify(self, sign: Sign) -> None:
        if sign.target > sign.row:
            self.references.append(sign)
            return
        rows = self._rows_around(sign)
        tags = {self._page.nodes.tags[row] for row in rows}
        if not tags.isdisjoint(_CODE):
            return
        line_end = self._line_range(sign.line).end
        before, after = (
            self._before(sign),
            self._text.string[sign.end : min(line_end, sign.end + _NEARBY)],
        )
        if not before:
            if after.strip() or sign.target or not self._closes_box(sign):
                self.openings.append(sign._replace(target=0))
            elif self._belongs_to_line_above(sign):
                self.references.append(sign)
        elif sign.target:
            return  # It leads back from a note to a mark.
        elif self._opens_within_line(sign, before, after):
            if before[-1].isspace() and self._is_its_own_mark(sign, after):
                self.references.append(sign)
            self.openings.append(sign)
        elif sign.labels[0].isalnum():
            if _number_refers(sign, self._text.string[sign.start], before, after):
                self.references.append(sign)
        elif self._symbol_refers(sign, before, after) and not self._is_furniture(sign, rows, tags):
            self.references.append(sign)

    def _with_surroundings(self, sign: Sign) -> Sign:
        """Its brackets, and the word that a screen reader says before it, are part of a mark."""
        string, start, end = self._text.string, sign.start, sign.end
        first, last = self._line_range(sign.line)
        if first < start and end < last and string[start - 1] + string[end] in _BRACKETS:
            start, end = start - 1, end + 1
        before = string[max(first, start - 16) : start]
        if sign.is_raised and before.rstrip().endswith("Footnote"):
            start -= len(before) - before.rindex("Footnote")
        return sign if start == sign.start else sign._replace(start=start, end=end)

    def _rows_around(self, sign: Sign) -> list[int]:
        page = self._page
        rows = [page.lines[sign.line].block, page.atoms.owners[self._text.atom_at(sign.start)]]
        while len(rows) <= _MOST_ANCESTORS and rows[-1] > 0:
            rows.append(page.nodes.parents[rows[-1]])
        return rows

    def _closes_box(self, sign: Sign) -> bool:
        """Whether a sign that is a line of its own shares a box with the line before, not after."""
        page, index = self._page, sign.line
        if index + 1 == len(page.lines):
            return True
        box = page.enclosing(page.lines[index].start, page.lines[index + 1].start + 1)
        return index > 0 and page.nodes.starts[box] < page.lines[index - 1].end

    def _belongs_to_line_above(self, sign: Sign) -> bool:
        """A sign alone after a sentence parts two passages. After a price or a label it refers."""
        above = self._page.lines[sign.line - 1].text
        is_label = len(above) <= _LONGEST_LABEL and not above.endswith(_STOPS)
        return sign.line > 0 and (sign.is_raised or is_label)

    def _opens_within_line(self, sign: Sign, before: str, after: str) -> bool:
        """As in `Ends in May. **New customers only.`, where notes are run together."""
        first = after.lstrip()[:1]
        if not first or first.islower() or not (first.isalnum() or first in f'{CURRENCY_SIGNS}“"'):
            return False
        if before[-1] in "(（" and not sign.is_raised:
            return True
        in_notes = bool(self.openings) and self.openings[-1].line == sign.line
        if before[-1].isspace():
            touches = not after[0].isspace()
            stopped = before.rstrip().rstrip(MARK_SIGNS + RAISED_DIGITS).endswith(_STOPS)
            return (stopped and (touches or in_notes)) or (touches and in_notes)
        return in_notes and before[-1] in "。；"

    def _is_its_own_mark(self, sign: Sign, after: str) -> bool:
        """As in `Open until 1 p.m. *Hours vary`, where nothing else refers to the note."""
        last = [*self.references[-1:], *self.openings[-1:]]
        is_answer = any(other.labels == sign.labels or other.line == sign.line for other in last)
        return sign.labels[0] in "*†‡" and sign.labels[0] not in after and not is_answer

    def _symbol_refers(self, sign: Sign, before: str, after: str) -> bool:
        """A symbol may also give emphasis, multiply, rate a hotel or name a section."""
        text, label, following = self._text, sign.labels[0], after[:1]
        spaced, rest, pair = before[-1].isspace(), after.lstrip(), (sign.line, sign.labels)
        if sign.is_raised:
            return label not in "+#" or not before[-1].isupper()
        ends_atom = text.atom_at(sign.end) != text.atom_at(sign.end - 1)
        if following.isascii() and following.isalnum() and not ends_atom:
            self._emphasis = pair if spaced else None
            return False
        opened = self.openings[-1] if self.openings else None
        if opened and opened.labels == sign.labels and opened.start >= text.row_start(sign.start):
            return False
        if self._emphasis == pair:
            self._emphasis = None
            return False
        if label[0] in "§¶^♦" and (spaced or rest[:1].isdigit()):
            return False
        if before[-1].isdigit() and _RATING.search(f"{before[-2:]}{label}{after[:2]}"):
            return False
        if spaced:
            is_operand = rest[:1] == "." and rest[1:2].isalnum()  # `2 * .5`, `*.md`
            return not rest or (rest[0] in _CLOSERS and not is_operand) or label[0] in "†‡"
        return before[-1] not in "/(=\\_[" and not (before[-1].isdigit() and following.isdigit())

    def _is_furniture(self, sign: Sign, rows: list[int], tags: set[str]) -> bool:
        """Whether a symbol is a heading's permalink, or the star of a required field."""
        if sign.labels != ("*",):
            return sign.labels[0][0] in "§¶" and ("a" in tags or not tags.isdisjoint(HEADINGS))
        if any("required" in self._page.nodes.classes[row].lower() for row in rows):
            return True
        line = self._page.lines[sign.line].text
        return not tags.isdisjoint(_FIELDS) and not any(s in line for s in f"{CURRENCY_SIGNS}%")


def _number_refers(sign: Sign, first: str, before: str, after: str) -> bool:
    """A number may also count items, or be a power, an isotope, a fraction or a price's cents."""
    label, following, spaced = sign.labels[0], after[:1], before[-1].isspace()
    if not sign.is_raised:
        is_clause = before[-1].isdigit() and first == "("
        return bool(sign.row) or not (spaced or is_clause or before[-1] in "：:；;，,、。")
    if following.isascii() and following.isalpha() and (spaced or following.islower()):
        return False
    is_cents = len(label) == 2 and PRICE.search(before[-16:])
    is_fraction = following in ("/", "⁄") and after[1:2].isdigit()
    return first in "[(（【" or not (is_cents or is_fraction or is_exponent(label, before))
