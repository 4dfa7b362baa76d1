"""Compares what the two snapshots left out, with each other and with what the other kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from smallprint.accounting import Omission
from smallprint.changes._pairing import ALIKE, VERY_ALIKE, grouped, pair, pair_alike, unsettled
from smallprint.changes._reading import Sentence, read_sentences
from smallprint.changes._words import ledger_form, segments
from smallprint.document import plain_passage

_SIZES_ONLY = frozenset({"script", "style"})


def left_out_of_one(
    ledger: Iterable[Omission], other: Iterable[Omission], marks: frozenset[str]
) -> list[Sentence]:
    """What both ledgers have explains nothing: a menu may repeat a price that the content lost."""
    unused, found = Counter(line for line, _ in _lines(other)), []
    for line, entry in _lines(ledger):
        unused[line] -= 1
        if unused[line] < 0:
            # An entry of many lines is marked even if only one of them is hidden.
            hidden = entry.reason == "hidden" or (entry.hidden and line == entry.text)
            for sentence in read_sentences(plain_passage(line, entry.xpath), marks):
                sentence.is_left_out, sentence.hidden = True, hidden
                found.append(sentence)
    return [sentence for sentence in found if sentence.words]


def _lines(ledger: Iterable[Omission]) -> list[tuple[str, Omission]]:
    entries = (entry for entry in ledger if entry.reason not in _SIZES_ONLY)
    return [(line, entry) for entry in entries for line in entry.text.split("\n")]


def settle_left_out(kept: list[Sentence], others: list[Sentence], left_out: list[Sentence]) -> None:
    """Text that both snapshots have is no change, unless only one of them hides it."""
    if not left_out:
        return
    extra = Counter(sentence.words for sentence in kept)
    extra.subtract(sentence.words for sentence in others)
    waiting = [sentence for sentence in unsettled(kept) if extra[sentence.words] > 0]
    # A ledger's marks can hide a sentence's end, so whole lines are tried too.
    lines = {
        s.block: {ledger_form(line.text) for line in s.block.lines()}
        for s in {s.block: s for s in waiting}.values()
    }
    for mine, theirs in grouped(waiting, left_out, lambda sentence: ledger_form(sentence.text)):
        for sentence, same in zip(mine[: extra[mine[0].words]], theirs, strict=False):
            sentence.is_settled = same.is_settled = True
            if sentence.hidden != same.hidden:
                pair(sentence, same)
    omitted = {ledger_form(s.block.text) for s in unsettled(left_out) if not s.hidden}
    shared = {block: forms & omitted for block, forms in lines.items()}
    for sentence in unsettled(waiting):
        form = ledger_form(sentence.passage.text)
        sentence.is_settled = any(form in line for line in shared[sentence.block])
    used = set().union(*shared.values())
    for sentence in unsettled(left_out):
        sentence.is_settled = ledger_form(sentence.block.text) in used


def compare_left_out(
    old: list[Sentence], new: list[Sentence], old_out: list[Sentence], new_out: list[Sentence]
) -> None:
    """Pairs what is still left, and excuses wordings that differ only by a part left out."""
    parts = {
        "added": {ledger_form(sentence.text): sentence for sentence in old_out},
        "removed": {ledger_form(sentence.text): sentence for sentence in new_out},
    }
    for sentence in old if old_out or new_out else ():
        if (other := sentence.partner) and other.words != sentence.words:
            edits = [edit for edit in segments(sentence.text, other.text) if edit[0] != "same"]
            found = [parts[how].get(ledger_form(text)) for how, text in edits]
            if len({how for how, _ in edits}) == 1 and all(p and not p.hidden for p in found):
                sentence.words = other.words
                for part in filter(None, found):
                    part.is_settled = True
    pair_alike(unsettled(old_out), unsettled(new_out), ALIKE)
    for olds, news in ((old, new_out), (old_out, new)):
        pair_alike(unsettled(olds), unsettled(news), VERY_ALIKE, equal_too=False)
