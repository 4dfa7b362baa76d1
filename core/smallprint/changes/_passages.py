"""A snapshot as the sentences, headings and cells that are compared."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Literal, NamedTuple

import attrs

from smallprint.accounting import NoticeKind
from smallprint.caveats import Caveat, Claim
from smallprint.changes._model import Version
from smallprint.changes._words import ledger_form, words_of
from smallprint.document import (
    ContentPassage,
    Enclosure,
    PassageFinder,
    Style,
    Text,
    inline_text,
    plain_passage,
    read_passages,
)
from smallprint.text import split_sentences, without_marks

Role = Literal["text", "heading", "cell", "code", "notice", "ledger"]

_LONGEST_CODE = 2_000  # characters of one line
_LONGEST_NUMBERING = 5  # characters
_MOST_SENTENCES = 20  # of one note, since each is compared for each of its claims
_NOTE_NUMBER = re.compile(r"[(（]?(\d{1,2}|[a-z])(?:[)）、]\s*|\.\s+|(\s+))")
# In code, a star or a bracket is no mark. Two noncharacters stand for them while marks are removed.
_GUARD, _UNGUARD = str.maketrans("*[", "\ufdd0\ufdd1"), str.maketrans("\ufdd0\ufdd1", "*[")


@attrs.define(eq=False)
class ComparedText:
    text: str
    """Without its marks."""
    words: tuple[str, ...]
    written: str
    """With its marks."""
    line: int
    """A hash of its whole line, as a ledger would have it."""
    xpath: str
    role: Role
    context: tuple[str, ...]
    group: int
    """Shared by the passages of one block or one table row."""
    hidden: bool = False
    row: ComparedText | None = None
    """A cell's row header."""
    column: str = ""
    kind: NoticeKind | None = None
    """Set if it is small print."""
    claims: tuple[Claim, ...] = ()
    notes: list[tuple[Claim, ComparedText]] = attrs.Factory(list)
    """The notes to which its marks lead."""
    index: int = 0
    partner: ComparedText | None = None
    """What it is in the other snapshot."""
    is_settled: bool = False
    """Whether it has a partner, or needs none."""


class _Sentence(NamedTuple):
    passage: ContentPassage
    role: Role
    line: int
    group: int
    kind: NoticeKind | None = None


def read_snapshot(version: Version, marks: frozenset[str]) -> list[ComparedText]:
    parts = (version.document.blocks, *(note.blocks for note in version.document.footnotes))
    passages = [p for part in parts for p in read_passages(part, marks) if p.role != "media"]
    sentences = [
        sentence
        for group, passage in enumerate(passages)
        for sentence in _sentences(passage, _role(passage), group)
    ]
    for group, notice in enumerate(version.notices, len(passages)):
        found = _sentences(ContentPassage(notice.inlines, notice.xpath), "notice", group)
        sentences += (sentence._replace(kind=notice.kind) for sentence in found)
    finder = PassageFinder([sentence.passage for sentence in sentences])
    caveats = {
        index: caveat
        for caveat in reversed(version.caveats)
        for part in plain_passage(caveat.text, caveat.xpath).sentences()
        for index in finder.find(part.text, part.xpath)
    }
    compared = [
        _compared(sentence, marks, caveats.get(at)) for at, sentence in enumerate(sentences)
    ]
    _attach_notes(compared, finder)
    _attach_rows(
        (s.passage, text) for s, text in zip(sentences, compared, strict=True) if text.words
    )
    worded = [text for text in compared if text.words]
    for index, text in enumerate(worded):
        text.index = index
    return worded


def read_ledger(lines: Iterable[tuple[str, str]], marks: frozenset[str]) -> list[ComparedText]:
    sentences = (
        sentence
        for group, (line, xpath) in enumerate(lines)
        for sentence in _sentences(plain_passage(line, xpath), "ledger", group)
    )
    return [text for sentence in sentences if (text := _compared(sentence, marks, None)).words]


def _role(passage: ContentPassage) -> Role:
    return passage.role if passage.role in ("heading", "code") else "text"


def _sentences(passage: ContentPassage, role: Role, group: int) -> Iterator[_Sentence]:
    if role == "code":
        whole = hash(ledger_form(passage.text))
        for line in map(str.rstrip, passage.text.split("\n")):
            pieces = (
                split_sentences(line, _LONGEST_CODE) if line[_LONGEST_CODE:] else [(0, len(line))]
            )
            for start, end in pieces if line else ():
                piece = Text(line[start:end], Style(hidden=passage.hidden))
                yield _Sentence(attrs.evolve(passage, inlines=(piece,)), role, whole, group)
        return
    for part in passage.lines():
        whole = hash(ledger_form(part.text))
        yield from (_Sentence(sentence, role, whole, group) for sentence in part.sentences())


def _compared(sentence: _Sentence, marks: frozenset[str], caveat: Caveat | None) -> ComparedText:
    passage, role, line, group, kind = sentence
    if role == "code":  # Quotes, stars and indentation all count in code.
        said, words = passage.text, tuple(re.findall(r"^\s+|\w+|\S", passage.text))
    else:
        said = _unnumbered(_unmarked(passage, marks), marks, caveat, role)
        words = words_of(said)
    text = ComparedText(
        said, words, passage.text, line, passage.xpath, role, passage.context, group
    )
    text.kind, text.hidden = kind, passage.hidden
    if caveat:
        text.kind, text.claims = caveat.kind, caveat.claims
        if caveat.claims and (caveat.mark or role == "notice"):
            text.context = tuple(caveat.claims[0].context.split(" › "))
    return text


def _unmarked(passage: ContentPassage, marks: frozenset[str]) -> str:
    """A page renumbers its marks whenever it gains a note."""
    guarded = (
        Text(run.text.translate(_GUARD), run.style)
        if isinstance(run, Text) and run.style.code
        else run
        for run in passage.inlines
    )
    return without_marks(inline_text(guarded), marks).translate(_UNGUARD)


def _unnumbered(text: str, marks: frozenset[str], caveat: Caveat | None, role: Role) -> str:
    """A note without the number that it opens with. A bare one may be its first word."""
    if caveat and caveat.mark:
        # A tied caveat's own text says where its number ends.
        if caveat.text.startswith(text[:_LONGEST_NUMBERING]):
            return text
        marks = frozenset({caveat.mark})
    elif role != "notice":
        return text
    opening = _NOTE_NUMBER.match(text)
    is_number = opening and (not opening[2] or opening[1] in marks)
    return text[opening.end() :] if opening and is_number else text


def _attach_rows(sentences: Iterable[tuple[ContentPassage, ComparedText]]) -> None:
    """The cells of a row go by its first, and come or go with it."""
    firsts: dict[Enclosure, ComparedText] = {}
    for passage, text in sentences:
        around = {part.kind: part for part in (*passage.within, passage.opens) if part}
        if (row := around.get("row")) and text.role == "text":
            first = firsts.setdefault(row, text)
            text.role, text.group = "cell", first.group
            if not (passage.opens and passage.opens.kind == "column"):
                text.row = None if first is text or passage.opens is row else first
                text.column = around["column"].name if "column" in around else ""


def _attach_notes(texts: Sequence[ComparedText], finder: PassageFinder) -> None:
    for _, run in groupby(texts, lambda text: id(text.claims)):
        notes = [note for note in islice(run, _MOST_SENTENCES) if note.words]
        for claim in notes[0].claims if notes else ():
            for index in finder.find(claim.text, claim.xpath)[:1] if claim.tie == "mark" else ():
                texts[index].notes += ((claim, note) for note in notes)
