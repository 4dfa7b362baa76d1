"""A page as the sentences on which a summary may rest, each with its caveats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import attrs

from smallprint.caveats import Caveat, Claim
from smallprint.checking._model import CheckedPage
from smallprint.document import (
    ContentPassage,
    Inline,
    NoteReference,
    PassageFinder,
    plain_passage,
    read_passages,
)
from smallprint.text import MARK_SIGNS, RAISED_DIGITS, letters

_NOT_PROSE = frozenset({"script", "style", "icon", "footnote-backlink", "duplicate-image"})
_HEADERS = ("row", "column", "term")
_OWN_MARK = f"{MARK_SIGNS}{RAISED_DIGITS}0123456789.()[] "


@attrs.define(eq=False)
class SourcePassage:
    sentence: ContentPassage
    context: tuple[str, ...] = ()
    """Its headings, and last its row and column headers."""
    headers: tuple[str, ...] = ()
    """Those headers alone, without which a cell says nothing."""
    place: str = "content"
    """`content`, `heading`, `note` or `ledger`."""
    doubt: str = ""
    """`hidden`, or the ledger's reason."""
    ties: list[tuple[Claim, Caveat]] = attrs.Factory(list)

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def xpath(self) -> str:
        return self.sentence.xpath

    def is_part_of(self, caveat: str) -> bool:
        """A note opens with its mark, and its caveat's text may not."""
        return (self.text.lstrip(_OWN_MARK) or self.text) in caveat


def read_sources(page: CheckedPage) -> list[SourcePassage]:
    marks = {caveat.mark for caveat in page.caveats if caveat.mark}
    found = list(_sentences(read_passages(page.document.blocks, marks), "content"))
    _extend_hidden_runs(found, {item.xpath for item in page.review if item.code == "hidden"})
    found += _tie(found, page.caveats)
    for note in page.document.footnotes:
        found += _sentences(read_passages(note.blocks), "note")
    found += _sentences((ContentPassage(n.inlines, n.xpath) for n in page.notices), "note")
    seen = set()
    for entry in page.omitted:
        if entry.reason not in _NOT_PROSE and entry.text not in seen:
            seen.add(entry.text)
            place, doubt = ("heading", "") if entry.reason == "title" else ("ledger", entry.reason)
            doubt = "hidden" if entry.hidden else doubt
            found += _sentences([plain_passage(entry.text, entry.xpath)], place, doubt)
    return found


def _sentences(
    passages: Iterable[ContentPassage], place: str, doubt: str = ""
) -> Iterator[SourcePassage]:
    for passage in passages:
        headers = tuple(part.name for part in passage.within if part.kind in _HEADERS)
        where = "heading" if passage.role == "heading" and place == "content" else place
        for sentence in passage.sentences():
            if any(map(_is_reference, sentence.inlines)):
                words = tuple(inline for inline in sentence.inlines if not _is_reference(inline))
                sentence = attrs.evolve(sentence, inlines=words)
            why = "hidden" if sentence.hidden else doubt
            yield SourcePassage(sentence, passage.context, headers, where, why)


def _is_reference(inline: Inline) -> bool:
    return isinstance(inline, NoteReference)


def _extend_hidden_runs(passages: Iterable[SourcePassage], hidden: set[str | None]) -> None:
    """A stored result may only label a hidden run's start. Its review items say where it ends."""
    inside = ""
    for passage in passages if hidden else ():
        if passage.doubt and not inside:
            steps = passage.xpath.split("/")
            paths = ("/".join(steps[:size]) for size in range(len(steps), 1, -1))
            inside = next((f"{path}/" for path in paths if path in hidden), "")
        elif inside and f"{passage.xpath}/".startswith(inside):
            passage.doubt = "hidden"
        else:
            inside = ""


def _tie(passages: list[SourcePassage], caveats: Iterable[Caveat]) -> list[SourcePassage]:
    """Gives each passage the claims that stand in it, and returns those that stand in none."""
    finder = PassageFinder([passage.sentence for passage in passages])
    others: dict[tuple[str, str], SourcePassage] = {}
    for caveat in caveats:
        if caveat.mark and caveat.claims and caveat.place == "content":
            for part in plain_passage(caveat.text, caveat.xpath).sentences():
                for index in finder.find(part.text, part.xpath)[:1]:
                    if letters(passages[index].text.lstrip(_OWN_MARK)) in letters(caveat.text):
                        passages[index].place = "note"
        for claim in dict.fromkeys(caveat.claims):
            holders = [passages[index] for index in finder.find(claim.text, claim.xpath)]
            if not holders:
                own = SourcePassage(plain_passage(claim.text, claim.xpath))
                own.doubt = "hidden" if claim.hidden else ""
                holders = [others.setdefault((claim.text, claim.xpath), own)]
            for passage in holders:
                passage.ties.append((claim, caveat))
    return list(others.values())
