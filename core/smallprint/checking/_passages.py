"""A page as an index of the sentences on which a summary may rest, each with its caveats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import attrs

from smallprint.caveats import Caveat, Claim
from smallprint.checking._language import languages
from smallprint.checking._model import CheckedPage
from smallprint.document import (
    ContentPassage,
    NoteReference,
    PassageFinder,
    Text,
    plain_passage,
    read_passages,
)
from smallprint.text import MARK_SIGNS, RAISED_DIGITS, split_sentences
from smallprint.text.ranking import Ranking

_NOT_PROSE = frozenset({"script", "style", "icon", "footnote-backlink", "duplicate-image"})
_NAMING = ("row", "column", "term", "card")
_LONGEST_NAME = 25  # characters; a heading as short as this may be a plan's name
_LONGEST_SENTENCE = 1_000  # characters, as in the content
_TRUST_IN_NOTES = 0.8
_TRUST_IN_DOUBTED = 0.65
_OWN_MARK = f"{MARK_SIGNS}{RAISED_DIGITS}0123456789.()[] "


@attrs.define(eq=False, slots=False)
class PageSentence:
    passage: ContentPassage
    is_note: bool = False
    doubt: str = ""
    """`hidden`, or the ledger's reason."""
    ties: list[tuple[Claim, Caveat]] = attrs.Factory(list)
    position: int = 0

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def is_hidden(self) -> bool:
        return self.doubt == "hidden" or self.passage.hidden

    @property
    def is_left_out(self) -> bool:
        return self.doubt not in ("", "hidden")

    @cached_property
    def trust(self) -> float:
        """Where the content and the rest of the page say the same, the content is the source."""
        if self.doubt or not self.passage.standing:
            return _TRUST_IN_DOUBTED
        return _TRUST_IN_NOTES if self.is_note else 1

    @cached_property
    def names(self) -> str:
        """Its row, column, plan or short heading, without which a price says nothing."""
        named = [part for part in self.passage.within if part.name]
        names = (part.name for part in named if part.kind in _NAMING)
        nearest = (part.name for part in named[-1:] if len(part.name) <= _LONGEST_NAME)
        return " › ".join(dict.fromkeys((*names, *nearest)))

    def is_part_of(self, caveat: str) -> bool:
        """A note opens with its mark, and its caveat's text may not."""
        return (self.text.lstrip(_OWN_MARK) or self.text) in caveat


class PageIndex:
    """The content first, then the notes, and last what was left out."""

    def __init__(self, page: CheckedPage) -> None:
        self.sentences = _read(page)
        self.text = " ".join(sentence.text for sentence in self.sentences if not sentence.doubt)
        self.tied_caveats = "\n".join(caveat.text for caveat in page.caveats if caveat.claims)
        self.languages = languages(self.text)
        self.ranking = Ranking(
            (f"{sentence.text} {sentence.names}" for sentence in self.sentences),
            (" ".join(sentence.passage.context) for sentence in self.sentences),
            next(iter(self.languages), None),
        )
        self._terms: dict[str, frozenset[str]] = {}

    def terms(self, text: str) -> frozenset[str]:
        if text not in self._terms:
            self._terms[text] = frozenset(self.ranking.vocabulary.terms(text))
        return self._terms[text]

    def weigh(self, terms: Iterable[str]) -> float:
        # Sorted, so that the rounding of the sum does not depend on a set's order.
        return sum(sorted(map(self.ranking.weight, terms)))

    def share(self, terms: frozenset[str], among: frozenset[str]) -> float:
        """How much of `terms`, by weight, is also in `among`."""
        return self.weigh(terms & among) / self.weigh(terms) if terms else 0

    def around(self, sentence: PageSentence, before: int, after: int) -> list[PageSentence]:
        """Its neighbours in the same section or unit, in order."""
        at, context = sentence.position, sentence.passage.context
        return [
            other
            for other in self.sentences[max(at - before, 0) : at + after + 1]
            if other is not sentence and other.passage.context == context
        ]


def index_of(page: CheckedPage) -> PageIndex:
    """A result never changes, so it keeps its index for the next summary."""
    kept = vars(page)
    if "_check_index" not in kept:
        kept["_check_index"] = PageIndex(page)
    index: PageIndex = kept["_check_index"]
    return index


def _read(page: CheckedPage) -> list[PageSentence]:
    marks = {caveat.mark for caveat in page.caveats if caveat.mark}
    found = [
        PageSentence(sentence, doubt="hidden" if sentence.hidden else "")
        for sentence in _split(read_passages(page.document.blocks, marks))
    ]
    _extend_hidden_runs(found, page)
    found += _tie(found, page.caveats)
    notes = [part for note in page.document.footnotes for part in read_passages(note.blocks)]
    # A notice is shown to the reader, so a summary may rest on it even if the page hides it.
    notes += (ContentPassage(notice.inlines, notice.xpath) for notice in page.notices)
    found += (PageSentence(sentence, is_note=True) for sentence in _split(notes))
    for entry in {entry.text: entry for entry in page.omitted}.values():
        if entry.reason not in _NOT_PROSE:
            doubt = "" if entry.reason == "title" else "hidden" if entry.hidden else entry.reason
            for start, end in split_sentences(entry.text, _LONGEST_SENTENCE):
                passage = ContentPassage((Text(entry.text[start:end]),), entry.xpath)
                found.append(PageSentence(passage, doubt=doubt))
    for position, sentence in enumerate(found):
        sentence.position = position
    return found


def _split(passages: Iterable[ContentPassage]) -> Iterator[ContentPassage]:
    """A footnote's number is left out, so that it is not read as a figure."""
    for passage in passages:
        for sentence in passage.sentences():
            words = tuple(part for part in sentence.inlines if not isinstance(part, NoteReference))
            yield sentence if words == sentence.inlines else attrs.evolve(sentence, inlines=words)


def _extend_hidden_runs(sentences: list[PageSentence], page: CheckedPage) -> None:
    """A stored result may only label a hidden run's start. Its review items say where it ends."""
    if not any(sentence.doubt for sentence in sentences):
        return
    hidden, inside = {item.xpath for item in page.review if item.code == "hidden"}, ""
    for sentence in sentences:
        xpath = sentence.passage.xpath
        if sentence.doubt and not inside:
            steps = xpath.split("/")
            paths = ("/".join(steps[:size]) for size in range(len(steps), 1, -1))
            inside = next((f"{path}/" for path in paths if path in hidden), "")
        elif inside and f"{xpath}/".startswith(inside):
            sentence.doubt = "hidden"
        else:
            inside = ""


def _tie(sentences: list[PageSentence], caveats: Iterable[Caveat]) -> list[PageSentence]:
    """Gives each sentence the claims that stand in it, and returns those that stand in none."""
    finder = PassageFinder([sentence.passage for sentence in sentences])
    others: dict[tuple[str, str], PageSentence] = {}
    for caveat in caveats:
        for claim in dict.fromkeys(caveat.claims):
            holders = [sentences[index] for index in finder.find(claim.text, claim.xpath)]
            if not holders:
                passage = plain_passage(claim.text, claim.xpath)
                own = PageSentence(passage, doubt="hidden" if claim.hidden else "")
                holders = [others.setdefault((claim.text, claim.xpath), own)]
            for sentence in holders:
                sentence.ties.append((claim, caveat))
    return list(others.values())
