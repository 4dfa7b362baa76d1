"""A page as an index of its sentences, and the ones on which a summary's sentence rests."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from smallprint.caveats import Caveat, Claim
from smallprint.checking._language import languages
from smallprint.checking._model import CheckedPage
from smallprint.checking._summary import Sentence
from smallprint.document import ContentPassage, NoteReference, PassageFinder, read_passages
from smallprint.text import MARK_SIGNS, RAISED_DIGITS, split_sentences
from smallprint.text.figures import StatedFigure, read_figures
from smallprint.text.ranking import Ranking, best

_NOT_PROSE = frozenset({"script", "style", "icon", "footnote-backlink", "duplicate-image"})
_NAMING = ("row", "column", "term", "card")
_LONGEST_NAME = 25  # characters; a heading as short as this may be a plan's name
_LONGEST_SENTENCE = 1_000  # characters, as in the content
_OWN_MARK = f"{MARK_SIGNS}{RAISED_DIGITS}0123456789.()[] "
# Where the content and the rest of the page say the same, the content is the source.
_TRUST_IN_NOTES = 0.8
_TRUST_IN_DOUBTED = 0.65
_HINTED = 0.15  # how much the words of a summary's heading count, beside its sentence's
_MOST_HITS = 8
_MOST_SOURCES = 4
_LEAST_SCORE = 0.12  # below this, a sentence of the page resembles it only by chance
_LEAST_GAIN = 0.12  # the share of the summary's sentence that a further source must add


class PageSentence:
    context: tuple[str, ...] = ()
    names = ""
    """Its row, column, plan or short heading, without which a price says nothing."""
    struck: tuple[str, ...] = ()
    ties: tuple[tuple[Claim, Caveat], ...] = ()
    is_note = False
    is_hidden = False
    position = 0

    def __init__(self, text: str, xpath: str, doubt: str = "") -> None:
        self.text = self.standing = text
        self.xpath = xpath
        self.doubt = doubt
        """`hidden`, or the ledger's reason."""

    def is_part_of(self, caveat: str) -> bool:
        """A note opens with its mark, and its caveat's text may not."""
        return (self.text.lstrip(_OWN_MARK) or self.text) in caveat


class PageIndex:
    """The content first, then the notes, and last what was left out."""

    def __init__(self, page: CheckedPage) -> None:
        self.sentences = sentences = _read(page)
        self.text = " ".join([sentence.text for sentence in sentences if not sentence.doubt])
        self.tied_caveats = "\n".join(caveat.text for caveat in page.caveats if caveat.claims)
        self.languages = languages(self.text)
        self.ranking = Ranking(
            [f"{sentence.text} {sentence.names}" for sentence in sentences],
            [" ".join(sentence.context) for sentence in sentences],
            next(iter(self.languages), None),
        )
        self.trust = np.array(list(map(_trust, sentences)))
        vocabulary = self.ranking.vocabulary
        self.terms = cache(lambda text: frozenset(vocabulary.terms(text)))
        self.figures = cache(read_figures)
        self._rare = self.ranking.weight("")

    def held_by(self, sentence: PageSentence) -> frozenset[str]:
        return self.terms(sentence.text) | self.terms(sentence.names)

    def weigh(self, terms: Iterable[str]) -> float:
        """In rare words."""
        return math.fsum(map(self.ranking.weight, terms)) / self._rare

    def share(self, terms: frozenset[str], among: frozenset[str]) -> float:
        """How much of `terms`, by weight, is also in `among`."""
        return self.weigh(shared) / self.weigh(terms) if (shared := terms & among) else 0

    def neighbour(self, sentence: PageSentence, step: int) -> str:
        """The text so many sentences on, if it is in the same section or unit."""
        if not 0 <= (at := sentence.position + step) < len(self.sentences):
            return ""
        other = self.sentences[at]
        # A heading's own section counts, as a statistic often heads the words that explain it.
        context = other.context[: len(sentence.context)] if step == 1 else other.context
        return other.text if context == sentence.context else ""


class Trace:
    """A sentence of the summary, and where it comes from in one page.

    `without` holds wrong figures, which would lead to another plan and its caveats.
    """

    def __init__(
        self, sentence: Sentence, index: PageIndex, without: Iterable[StatedFigure] = ()
    ) -> None:
        self.sentence, self.index, wrong = sentence, index, list(without)
        self.figures = [figure for figure in index.figures(sentence.text) if figure not in wrong]
        # A page may give in digits what the summary spells out.
        terms = index.terms(sentence.text) | {digits(f) for f in self.figures if not f.loose}
        self.terms = terms = terms - set(map(digits, wrong))
        self.scores = index.ranking.scores(terms) * index.trust
        if hints := index.terms(sentence.context) - terms:
            self.scores *= 1 + 2 * index.ranking.scores(hints) * _HINTED
        self.score = float(self.scores.max(initial=0))
        found = best(self.scores, _MOST_HITS) if self.score >= _LEAST_SCORE else []
        self.hits = [index.sentences[position] for position in found]
        """The best first. Empty when nothing resembles it."""
        self.sources = self.hits[:1]
        """The best hit, and those that hold what else the sentence says."""
        while 0 < len(self.sources) < _MOST_SOURCES:
            terms -= index.held_by(self.sources[-1])
            scores = (index.ranking.scores(terms) + self.scores / 4) * index.trust
            gained = terms & index.held_by(more := index.sentences[scores.argmax()])
            if len(words(gained)) < 2 or index.share(self.terms, gained) < _LEAST_GAIN:
                break
            self.sources.append(more)


def digits(figure: StatedFigure) -> str:
    """A figure as the ranking spells it."""
    return f"{figure.values[0]:.12g}"


def words(terms: Iterable[str]) -> frozenset[str]:
    """The terms that say something by themselves, which one Chinese character does not."""
    return frozenset([term for term in terms if len(term) > 1 or term.isascii()])


def index_of(page: CheckedPage) -> PageIndex:
    """A result never changes, so it keeps its index for the next summary."""
    kept = vars(page)
    if "_check_index" not in kept:
        kept["_check_index"] = PageIndex(page)
    index: PageIndex = kept["_check_index"]
    return index


def _trust(sentence: PageSentence) -> float:
    if sentence.doubt or not sentence.standing:
        return _TRUST_IN_DOUBTED
    return _TRUST_IN_NOTES if sentence.is_note else 1


def _read(page: CheckedPage) -> list[PageSentence]:
    marks = {caveat.mark for caveat in page.caveats if caveat.mark}
    content = list(_split(read_passages(page.document.blocks, marks)))
    found = [_sentence(passage) for passage in content]
    _extend_hidden_runs(found, page)
    found += _tie(found, content, page.caveats)
    notes = [part for note in page.document.footnotes for part in read_passages(note.blocks)]
    notes += (ContentPassage(notice.inlines, notice.xpath) for notice in page.notices)
    for note in map(_sentence, _split(notes)):
        # A notice is shown to the reader, so a summary may rest on it even if the page hides it.
        note.is_note, note.doubt = True, ""
        found.append(note)
    for text, entry in {entry.text: entry for entry in page.omitted}.items():
        if entry.reason not in _NOT_PROSE:
            doubt = "" if entry.reason == "title" else "hidden" if entry.hidden else entry.reason
            for start, end in split_sentences(text, _LONGEST_SENTENCE):
                found.append(PageSentence(" ".join(text[start:end].split()), entry.xpath, doubt))
    for position, sentence in enumerate(found):
        sentence.position = position
        sentence.is_hidden |= sentence.doubt == "hidden"
    return found


def _split(passages: Iterable[ContentPassage]) -> Iterator[ContentPassage]:
    """A footnote's number is left out, so that it is not read as a figure."""
    for passage in passages:
        for part in passage.sentences():
            if "[" in part.text:
                kept = tuple(i for i in part.inlines if not isinstance(i, NoteReference))
                part = ContentPassage(kept, part.xpath, part.role, part.within)
            yield part


def _sentence(passage: ContentPassage) -> PageSentence:
    sentence = PageSentence(passage.text, passage.xpath)
    if passage.hidden:
        sentence.doubt, sentence.is_hidden = "hidden", True
    if "~~" in sentence.text:
        sentence.struck, sentence.standing = passage.struck, passage.standing
    if named := [(part.kind, name) for part in passage.within if (name := part.name)]:
        names = [name for kind, name in named if kind in _NAMING]
        names += [named[-1][1]] if len(named[-1][1]) <= _LONGEST_NAME else []
        sentence.context = tuple({name: None for _, name in named})
        sentence.names = " ".join(dict.fromkeys(names))
    return sentence


def _extend_hidden_runs(sentences: list[PageSentence], page: CheckedPage) -> None:
    """A stored result may only label a hidden run's start. Its review items say where it ends."""
    if not any(sentence.doubt for sentence in sentences):
        return
    hidden, inside = {item.xpath for item in page.review if item.code == "hidden"}, ""
    for sentence in sentences:
        if sentence.doubt and not inside:
            steps = sentence.xpath.split("/")
            paths = ("/".join(steps[:size]) for size in range(len(steps), 1, -1))
            inside = next((f"{path}/" for path in paths if path in hidden), "")
        elif inside and f"{sentence.xpath}/".startswith(inside):
            sentence.doubt = "hidden"
        else:
            inside = ""


def _tie(
    sentences: list[PageSentence], passages: list[ContentPassage], caveats: Iterable[Caveat]
) -> list[PageSentence]:
    """Gives each sentence the claims that stand in it, and returns those that stand in none."""
    finder = PassageFinder(passages)
    others: dict[tuple[str, str], PageSentence] = {}
    for caveat in caveats:
        for claim in dict.fromkeys(caveat.claims):
            holders = [sentences[index] for index in finder.find(claim.text, claim.xpath)]
            own = PageSentence(claim.text, claim.xpath, "hidden" if claim.hidden else "")
            for sentence in holders or [others.setdefault((claim.text, claim.xpath), own)]:
                sentence.ties += ((claim, caveat),)
    return list(others.values())
