"""Turns matched passages into the changes that a reader is shown."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import attrs

from smallprint.base import InputError
from smallprint.caveats import Claim
from smallprint.changes._ledger import Ledgers
from smallprint.changes._matching import ALIKE, match, positions
from smallprint.changes._model import Action, Change, Version
from smallprint.changes._passages import ComparedText, read_snapshot
from smallprint.changes._words import figures_differ, similarity
from smallprint.document import mark_hidden

_LEAST_SHARED = 0.1  # of the words of the content

_Placed = tuple[float, Change]


def find_changes(old: Version, new: Version, *, same_page: bool) -> tuple[Change, ...]:
    marks = [{c.mark for c in side.caveats if c.mark} for side in (old, new)]
    known = frozenset(marks[0] | marks[1])
    olds, news = read_snapshot(old, known), read_snapshot(new, known)
    match(olds, news, Ledgers(old.omitted, new.omitted, known))
    if not same_page and max(map(_shared, (olds, news))) < _LEAST_SHARED:
        raise InputError(
            "these look like two unrelated pages: they share no address, no title and under a"
            " tenth of their content; to compare them anyway, give --url, or in Python"
            " `same_page=True`"
        )
    placed = [*_in_old(olds), *_in_new(news), *_retied(news, both_tied=all(marks))]
    placed.sort(key=lambda item: (item[1].place != "caveat", not item[1].figures, item[0]))
    return tuple(change for _, change in placed)


def _shared(passages: list[ComparedText]) -> float:
    """Notices are not counted, since all the pages of a site have the same."""
    content = [passage for passage in passages if passage.role != "notice"]
    shared = sum(
        len(p.words)
        for p in content
        if p.is_settled and (p.partner is None or similarity(p.words, p.partner.words) >= ALIKE)
    )
    return shared / max(1, sum(len(passage.words) for passage in content))


def _in_old(olds: list[ComparedText]) -> Iterator[_Placed]:
    places = list(positions(olds))
    for run in _unpaired(olds):
        yield places[run[0].index] + 0.5, _change(run, ())
    for passage in olds:
        if (other := passage.partner) and other.role == "ledger" and other.words != passage.words:
            yield places[passage.index] + 0.5, _change([passage], [other])


def _in_new(news: list[ComparedText]) -> Iterator[_Placed]:
    for run in _unpaired(news):
        yield run[0].index, _change((), run)
    for passage in news:
        if passage.partner and passage.partner.words != passage.words:
            yield passage.index, _change([passage.partner], [passage])


def _unpaired(passages: Iterable[ComparedText]) -> Iterator[list[ComparedText]]:
    """The sentences of one block, or the cells of one row, come or go as one change."""
    runs = groupby(passages, lambda p: None if p.is_settled else (p.group, p.kind, id(p.claims)))
    return (list(run) for key, run in runs if key)


def _retied(news: list[ComparedText], *, both_tied: bool) -> Iterator[_Placed]:
    """A claim whose mark came, went or leads to another note, while the notes themselves stayed.

    A result that was stored without ties has none to lose, so then the marks must differ too.
    """
    for new in news:
        old = new.partner
        if old is None or old.role == "ledger" or not (both_tied or old.written != new.written):
            continue
        if not both_tied and old.written != old.text and new.written != new.text:
            continue
        lost, gained = _notes_missing(old, new), _notes_missing(new, old)
        if lost or gained:
            claims = tuple(dict.fromkeys(claim for claim, _ in gained or lost))
            change = _change([note for _, note in lost], [note for _, note in gained])
            yield new.index, attrs.evolve(change, claims=claims, context=claims[0].context)


def _notes_missing(passage: ComparedText, other: ComparedText) -> list[tuple[Claim, ComparedText]]:
    there = {note.words for _, note in other.notes}
    return [
        (claim, note)
        for claim, note in passage.notes
        if note.is_settled and note.words not in there
        if note.partner is None or note.partner.words not in there
    ]


def _change(old: Sequence[ComparedText], new: Sequence[ComparedText]) -> Change:
    action: Action = "reworded" if old and new else "added" if new else "removed"
    ends = [side[0] for side in (new, old) if side and side[0].role != "ledger"]
    kind = next((passage.kind for passage in ends if passage.kind), None)
    claims = next((passage.claims for passage in ends if passage.claims), ())
    is_row = len(old or new) > 1 and ends[0].row is None and ends[0].column
    context = ends[0].context[:-1] if is_row else ends[0].context
    before, after = _joined(old), _joined(new)
    return Change(
        action=action,
        place="caveat" if kind else "content",
        before=before,
        after=after,
        old_xpath=old[0].xpath if old else None,
        new_xpath=new[0].xpath if new else None,
        context=claims[0].context if claims else " › ".join(context),
        claims=claims,
        kind=kind,
        figures=figures_differ(before, after),
    )


def _joined(run: Sequence[ComparedText]) -> str | None:
    if not run:
        return None
    rest = (
        _between(first, second) + mark_hidden(second.text, second.hidden and not first.hidden)
        for first, second in pairwise(run)
    )
    return mark_hidden(run[0].text, run[0].hidden) + "".join(rest)


def _between(first: ComparedText, second: ComparedText) -> str:
    if first.role == "cell" and (first.xpath, first.context) != (second.xpath, second.context):
        return " | "
    if first.role == "code":
        return "\n"
    return "" if first.text[-1] in "。！？" else " "
