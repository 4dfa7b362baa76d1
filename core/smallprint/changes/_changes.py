"""Turns paired sentences into the changes that a reader is shown."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise

import attrs

from smallprint.base import InputError
from smallprint.caveats import Claim
from smallprint.changes._ledger import compare_left_out, left_out_of_one, settle_left_out
from smallprint.changes._matching import pair_reworded, pair_unchanged, pair_units, reordered_steps
from smallprint.changes._model import Change, Version
from smallprint.changes._pairing import pair_equal
from smallprint.changes._reading import Sentence, read_snapshot
from smallprint.changes._units import Unit
from smallprint.changes._words import figures_differ, words_of
from smallprint.document import mark_hidden

_LEAST_SHARED = 0.1  # of the words of the content

_Found = Iterator[tuple[Sentence, Change]]
"""Each change comes with a sentence that gives it its position."""


def find_changes(old: Version, new: Version, *, same_page: bool) -> list[Change]:
    marks = [{c.mark for c in side.caveats if c.mark} for side in (old, new)]
    known = frozenset(marks[0] | marks[1])
    (old_root, olds), (new_root, news) = read_snapshot(old, known), read_snapshot(new, known)
    if not same_page and max(_shared(olds, news), _shared(news, olds)) < _LEAST_SHARED:
        raise InputError(
            "these look like two unrelated pages: they share no address, no title and under a"
            " tenth of their content; to compare them anyway, give --url, or in Python"
            " `same_page=True`"
        )
    old_out = left_out_of_one(old.omitted, new.omitted, known)
    new_out = left_out_of_one(new.omitted, old.omitted, known)
    pair_units(old_root, new_root)
    pair_unchanged(olds, news)
    pair_equal(old_out, new_out, lambda sentence: sentence.words)
    settle_left_out(olds, news, new_out)
    settle_left_out(news, olds, old_out)
    pair_reworded(olds, news)
    compare_left_out(olds, news, old_out, new_out)
    found = [
        *_edited(olds + old_out, news + new_out),
        *_reordered(old_root, olds),
        *_retied(news, both_tied=all(marks)),
    ]
    position = _positions(olds + old_out, news + new_out)
    found.sort(key=lambda item: (item[1].place != "caveat", not item[1].figures, position[item[0]]))
    return [change for _, change in found]


def _shared(sentences: list[Sentence], others: list[Sentence]) -> float:
    """The share of the content's runs of three words that the other snapshot has too."""
    mine, theirs = (
        {s.words[at : at + 3] for s in side if s.unit for at in range(max(1, len(s.words) - 2))}
        for side in (sentences, others)
    )
    return len(mine & theirs) / max(1, len(mine))


def _positions(olds: list[Sentence], news: list[Sentence]) -> dict[Sentence, float]:
    """What was removed goes just after the last sentence before it that stayed."""
    found: dict[Sentence, float] = {sentence: index for index, sentence in enumerate(news)}
    last = -1.0
    for sentence in olds:
        last = found[sentence.partner] if sentence.partner else last
        found[sentence] = last + 0.5
    return found


def _edited(olds: list[Sentence], news: list[Sentence]) -> _Found:
    for side in (olds, news):
        for key, members in groupby(side, _comes_with):
            if key and (run := list(members)):
                yield run[0], _change(run, ()) if side is olds else _change((), run)
    for new in news:
        if (old := new.partner) and old.wording != new.wording:
            yield new, _change([old], [new])


def _comes_with(sentence: Sentence) -> Hashable:
    """The sentences of one block, or the cells of one row, come or go as one change."""
    if sentence.is_settled:
        return None
    return _whole_row(sentence) or sentence.block, sentence.kind, id(sentence.claims)


def _whole_row(sentence: Sentence) -> Unit | None:
    unit = sentence.unit
    return unit if unit and unit.kind == "row" and not unit.partner else None


def _reordered(root: Unit, olds: list[Sentence]) -> _Found:
    """A step that changed its order is shown with its old number and its new one."""
    titles = {unit: sentence for sentence in olds[::-1] for unit in sentence.path if unit.step}
    for step in reordered_steps(root):
        old, other = titles.get(step), step.partner
        if old and old.partner and other and other.step not in ("", step.step):
            change = _change([old], [old.partner])
            before, after = f"{step.step}{change.before}", f"{other.step}{change.after}"
            yield old.partner, attrs.evolve(change, before=before, after=after)


def _retied(news: list[Sentence], *, both_tied: bool) -> _Found:
    """A claim whose mark came, went or leads to another note, while the notes themselves stayed.

    A result that was stored without ties has none to lose, so then just one side must have a mark.
    """
    for new in news:
        old = new.partner
        if old is None or old.is_left_out or new.is_left_out or not (old.notes or new.notes):
            continue
        if not both_tied and (old.passage.text != old.text) == (new.passage.text != new.text):
            continue
        lost, gained = _notes_missing(old, new), _notes_missing(new, old)
        for claim in {claim.text: claim for claim, _ in lost + gained}.values():
            notes = ([note for c, note in side if c.text == claim.text] for side in (lost, gained))
            yield new, attrs.evolve(_change(*notes), claims=(claim,), context=claim.context)


def _notes_missing(sentence: Sentence, other: Sentence) -> list[tuple[Claim, Sentence]]:
    """Marks can also change places within a sentence that is otherwise the same."""
    is_same = sentence.words == other.words and len(sentence.notes) == len(other.notes)
    there = {(is_same and words_of(claim.text), note.words) for claim, note in other.notes}
    return [
        (claim, note)
        for claim, note in sentence.notes
        if note.is_settled
        if there.isdisjoint(
            (is_same and words_of(claim.text), each.words) for each in (note, note.partner or note)
        )
    ]


def _change(old: Sequence[Sentence], new: Sequence[Sentence]) -> Change:
    kept = [side[0] for side in (new, old) if side and not side[0].is_left_out]
    kind = next((sentence.kind for sentence in kept if sentence.kind), None)
    claims = next((sentence.claims for sentence in kept if sentence.claims), ())
    context = next((sentence.context for sentence in kept if sentence.unit), "")
    before, after = _joined(old), _joined(new)
    return Change(
        action="reworded" if old and new else "added" if new else "removed",
        place="caveat" if kind else "content" if kept else "outside",
        before=before,
        after=after,
        old_xpath=old[0].passage.xpath if old else None,
        new_xpath=new[0].passage.xpath if new else None,
        context=context or (claims[0].context if claims else ""),
        claims=claims,
        kind=kind,
        figures=figures_differ(before, after),
    )


def _joined(run: Sequence[Sentence]) -> str | None:
    if not run:
        return None
    rest = (
        _between(first, second) + mark_hidden(second.text, second.hidden and not first.hidden)
        for first, second in pairwise(run)
    )
    return mark_hidden(run[0].text, run[0].hidden) + "".join(rest)


def _between(first: Sentence, second: Sentence) -> str:
    if first.column is not second.column:
        return " | "
    if first.block.role == "code":
        return "\n"
    return "" if first.text[-1] in "。！？" else " "
