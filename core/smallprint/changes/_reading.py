"""Reads a snapshot as a tree of units and the sentences that stand in them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import attrs

from smallprint.accounting import NoticeKind
from smallprint.caveats import Caveat, Claim
from smallprint.changes._model import Version
from smallprint.changes._units import Paired, Unit, Units
from smallprint.changes._words import SHORT, words_of
from smallprint.document import (
    ContentPassage,
    Inline,
    Label,
    PassageFinder,
    Style,
    Text,
    inline_text,
    plain_passage,
    read_passages,
)
from smallprint.text import split_sentences, without_marks

_LONGEST_CODE = 2_000  # characters of one line
_LONGEST_NUMBERING = 5  # characters
_MOST_SENTENCES = 20  # of one note, since each is compared for each of its claims
_BOXES = {True: "☑ ", False: "☐ "}
_NOTE_NUMBER = re.compile(r"[(（]?(\d{1,2}|[a-z])(?:[)）、]\s*|\.\s+|(\s+))")
# In code, a star or a bracket is no mark. Two noncharacters stand for them while marks are removed.
_GUARD, _UNGUARD = str.maketrans("*[", "\ufdd0\ufdd1"), str.maketrans("\ufdd0\ufdd1", "*[")


@attrs.define(eq=False, kw_only=True)
class Sentence(Paired):
    """What is compared: a sentence, a heading, a cell's value or a line of code."""

    passage: ContentPassage
    block: ContentPassage
    """The whole paragraph that it is part of."""
    text: str
    """Without its marks."""
    hidden: bool
    unit: Unit | None = None
    """`None` for a note or a notice, which may stand anywhere, and for text that was left out."""
    column: Unit | None = None
    is_title: bool = False
    is_left_out: bool = False
    kind: NoticeKind | None = None
    """Set if it is small print."""
    claims: tuple[Claim, ...] = ()
    notes: list[tuple[Claim, Sentence]] = attrs.Factory(list)
    """The notes to which its marks lead."""

    @property
    def wording(self) -> tuple[tuple[str, ...], bool]:
        return self.words, self.hidden

    @property
    def path(self) -> list[Unit]:
        """The units that it stands in, or is the title of."""
        return list(filter(None, (*self.unit.above, self.unit, self.column))) if self.unit else []

    @property
    def context(self) -> str:
        names = (unit.name for unit in self.path if not (self.is_title and unit is self.unit))
        return " › ".join(dict.fromkeys(filter(None, names)))


def read_snapshot(version: Version, marks: frozenset[str]) -> tuple[Unit, list[Sentence]]:
    """The unit that holds all the others, and the sentences in reading order."""
    units = Units(version.document.blocks, marks)
    sentences: list[Sentence] = []
    for passage in read_passages(version.document.blocks, marks):
        if passage.role == "media":
            continue
        unit, column, is_title = units.place(passage)
        for sentence in read_sentences(passage, marks):
            sentence.unit, sentence.column, sentence.is_title = unit, column, is_title
            if unit.checked is not None and not unit.words:
                _reword(sentence, _BOXES[unit.checked] + sentence.text)
            for holder in filter(None, (unit, column)):
                holder.add(sentence.words)
            sentences.append(sentence)
    _tell_rows_apart(sentences)
    for note in version.document.footnotes:
        for passage in read_passages(note.blocks, marks):
            sentences += read_sentences(passage, marks) if passage.role != "media" else ()
    for notice in version.notices:
        for sentence in read_sentences(ContentPassage(notice.inlines, notice.xpath), marks):
            sentence.kind = notice.kind
            sentences.append(sentence)
    _attach_caveats(sentences, version.caveats, marks)
    return units.root, [sentence for sentence in sentences if sentence.words]


def _tell_rows_apart(sentences: Iterable[Sentence]) -> None:
    """Rows that share their first cell go by their second too, unless that is their only value."""
    values: dict[Unit, list[Sentence]] = {}
    for sentence in sentences:
        if sentence.unit and sentence.unit.kind == "row" and not sentence.is_title:
            values.setdefault(sentence.unit, []).append(sentence)
    names = Counter((row.above, row.name) for row in values)
    for row, (second, *rest) in values.items():
        if rest and names[row.above, row.name] > 1 and len(second.words) <= SHORT:
            row.name = f"{row.name} › {second.text}".removeprefix(" › ")


def read_sentences(block: ContentPassage, marks: frozenset[str]) -> Iterator[Sentence]:
    for part in _code_lines(block) if block.role == "code" else block.sentences():
        if block.role == "code":  # Quotes, stars and indentation all count in code.
            text, words = part.text, tuple(re.findall(r"^\s+|\w+|\S", part.text))
        else:
            text = _unmarked(part, marks)
            words = words_of(text)
        yield Sentence(passage=part, block=block, text=text, words=words, hidden=part.hidden)


def _code_lines(block: ContentPassage) -> Iterator[ContentPassage]:
    style = Style(hidden=block.hidden)
    for line in filter(None, map(str.rstrip, block.text.split("\n"))):
        is_long = len(line) > _LONGEST_CODE
        for start, end in split_sentences(line, _LONGEST_CODE) if is_long else [(0, len(line))]:
            yield attrs.evolve(block, inlines=(Text(line[start:end], style),))


def _unmarked(passage: ContentPassage, marks: frozenset[str]) -> str:
    """A page renumbers its marks whenever it gains a note."""
    text = inline_text(map(_as_compared, passage.inlines))
    return without_marks(text, marks).translate(_UNGUARD)


def _as_compared(inline: Inline) -> Inline:
    """A remark of ours, such as "(unavailable)", states a fact. A list's marker does not."""
    if isinstance(inline, Label) and inline.text[:1] in "(★" and not inline.text.endswith(" "):
        return Text(inline.text)
    if isinstance(inline, Text) and inline.style.code:
        return Text(inline.text.translate(_GUARD), inline.style)
    return inline


def _reword(sentence: Sentence, text: str) -> None:
    if text != sentence.text:
        sentence.text, sentence.words = text, words_of(text)


def _attach_caveats(
    sentences: Sequence[Sentence], caveats: Iterable[Caveat], marks: frozenset[str]
) -> None:
    """Tells small print what it qualifies, and each claim which notes its marks lead to."""
    finder = PassageFinder([sentence.passage for sentence in sentences])
    caveat_of: dict[Sentence, Caveat] = {}
    for caveat in caveats:
        for part in plain_passage(caveat.text, caveat.xpath).sentences():
            for index in finder.find(part.text, part.xpath):
                caveat_of.setdefault(sentences[index], caveat)
    for sentence in sentences:
        found = caveat_of.get(sentence)
        if found and found.mark:
            sentence.unit, sentence.column, sentence.is_title = None, None, False
            # A tied caveat's own text says where its number ends.
            if not found.text.startswith(sentence.text[:_LONGEST_NUMBERING]):
                _reword(sentence, _unnumbered(sentence.text, frozenset({found.mark})))
        elif sentence.kind:
            _reword(sentence, _unnumbered(sentence.text, marks))
        if found:
            sentence.kind, sentence.claims = found.kind, found.claims
    for _, run in groupby(sentences, lambda sentence: id(sentence.claims)):
        notes = [note for note in islice(run, _MOST_SENTENCES) if note.words]
        for claim in notes[0].claims if notes else ():
            for index in finder.find(claim.text, claim.xpath)[:1] if claim.tie == "mark" else ():
                sentences[index].notes += ((claim, note) for note in notes)


def _unnumbered(text: str, marks: frozenset[str]) -> str:
    """A note without the number that it opens with. A bare one may be its first word."""
    opening = _NOTE_NUMBER.match(text)
    is_number = opening and (not opening[2] or opening[1] in marks)
    return text[opening.end() :] if opening and is_number else text
