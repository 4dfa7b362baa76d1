"""Text that both snapshots have is no change, even if it was kept in only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from smallprint.accounting import Omission
from smallprint.changes._passages import ComparedText, read_ledger
from smallprint.changes._words import ledger_form, segments

_SIZES_ONLY = frozenset({"script", "style"})

_Line = tuple[str, str]


class Ledgers:
    def __init__(
        self, old: Iterable[Omission], new: Iterable[Omission], marks: frozenset[str]
    ) -> None:
        self._old, self._new, self._marks = _lines(old), _lines(new), marks
        self._forms: dict[str, set[str]] = {}

    def settle(
        self, old: list[ComparedText], new: list[ComparedText]
    ) -> tuple[list[ComparedText], list[ComparedText]]:
        """Settles what the other side left out. Returns the rest of what only one ledger has.

        What both ledgers have explains nothing: a menu may repeat a price that the content lost.
        """
        only_old = read_ledger(_surplus(self._old, self._new), self._marks)
        only_new = read_ledger(_surplus(self._new, self._old), self._marks)
        _settle(old, new, only_new)
        _settle(new, old, only_old)
        self._forms = {
            "added": {ledger_form(passage.text) for passage in only_old},
            "removed": {ledger_form(passage.text) for passage in only_new},
        }
        return only_old, only_new

    def explain(self, old: ComparedText, new: ComparedText) -> bool:
        """Whether two wordings differ only by parts of the line that one side left out."""
        edits = [edit for edit in segments(old.text, new.text) if edit[0] != "same"]
        ways = {how for how, _ in edits}
        return len(ways) == 1 and all(ledger_form(text) in self._forms[how] for how, text in edits)


def _lines(ledger: Iterable[Omission]) -> list[_Line]:
    entries = (entry for entry in ledger if entry.reason not in _SIZES_ONLY)
    return [(line, entry.xpath) for entry in entries for line in entry.text.split("\n")]


def _surplus(lines: list[_Line], others: list[_Line]) -> list[_Line]:
    unused, found = Counter(text for text, _ in others), []
    for text, xpath in lines:
        unused[text] -= 1
        if unused[text] < 0:
            found.append((text, xpath))
    return found


def _settle(
    kept: list[ComparedText], others: list[ComparedText], left_out: list[ComparedText]
) -> None:
    """By the sentence or by the whole line, since a ledger's marks can hide a sentence's end."""
    sentences: dict[str, list[ComparedText]] = {}
    lines: dict[int, list[ComparedText]] = {}
    for passage in left_out:
        sentences.setdefault(ledger_form(passage.text), []).append(passage)
        lines.setdefault(passage.line, []).append(passage)
    extra = Counter(passage.words for passage in kept)
    extra.subtract(passage.words for passage in others)
    for passage in kept:
        if passage.is_settled or extra[passage.words] <= 0:
            continue
        same = sentences.get(ledger_form(passage.text)) or sentences.get(
            ledger_form(passage.written)
        )
        if same:
            same.pop().is_settled = True
        elif passage.line in lines:
            while lines[passage.line]:
                lines[passage.line].pop().is_settled = True
        else:
            continue
        passage.is_settled = True
        extra[passage.words] -= 1
