"""Differences in the visible text, and in what became of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from smallprint.comparison._align import Gap, align, narrow
from smallprint.comparison._difference import Difference
from smallprint.comparison._view import View


def text_gaps(first: View, second: View) -> list[Gap]:
    """Where the letters differ. Whitespace is the tree's business, and is left out."""
    if first.letters == second.letters:
        return []
    spans = (
        Gap(_letters_of(first, ours), _letters_of(second, theirs))
        for ours, theirs in align(first.words, second.words)
    )
    return [gap for span in spans if any(gap := narrow(first.letters, second.letters, span))]


def _letters_of(view: View, words: range) -> range:
    return range(view.starts[words.start], view.starts[words.stop])


def lost_and_moved(first: View, second: View, gaps: list[Gap]) -> Iterator[Difference]:
    """Text has moved if the other parser has it, unaccounted for, at another place."""
    views = first, second
    spare = [
        Counter("".join(view.letters[gap[side].start : gap[side].stop] for gap in gaps))
        for side, view in enumerate(views)
    ]
    only_moved = spare[0] == spare[1]
    words = [
        Counter(word for gap in gaps for word in view.words_at(gap[side]))
        for side, view in enumerate(views)
    ]
    for gap in gaps:
        excerpts = first.excerpt(gap.first), second.excerpt(gap.second)
        lacking = []
        for side, view in enumerate(views):
            wanted, offered = Counter(view.words_at(gap[side])), words[1 - side]
            if only_moved or all(offered[word] >= count for word, count in wanted.items()):
                offered.subtract(wanted)
            else:
                lacking.append(views[1 - side].parser)
        if len(lacking) == 2:
            yield Difference("lost", "each parser has text that the other lacks", excerpts)
        elif lacking:
            yield Difference("lost", f"{lacking[0]} lacks this text", excerpts)
        else:
            yield Difference("moved", "the other parser has this text elsewhere", excerpts)


def changed_fates(first: View, second: View, gaps: list[Gap]) -> Iterator[Difference]:
    """Text that both parsers have in the same place, and treat differently."""
    ends = [len(view.letters) for view in (first, second)]
    one = other = 0
    for ours, theirs in (*gaps, Gap(range(ends[0], ends[0]), range(ends[1], ends[1]))):
        fates = first.fates[one : ours.start], second.fates[other : theirs.start]
        if fates[0] != fates[1]:
            for pair, letters in groupby(zip(*fates, strict=True)):
                size = sum(1 for _ in letters)
                if pair[0] != pair[1]:
                    yield Difference(
                        "fate",
                        f"{_fate(first, one)}, but {_fate(second, other)}",
                        (
                            first.excerpt(range(one, one + size)),
                            second.excerpt(range(other, other + size)),
                        ),
                    )
                one, other = one + size, other + size
        one, other = ours.stop, theirs.stop


def _fate(view: View, position: int) -> str:
    piece = view.piece_at(position)
    return f"{piece.fate} ({piece.reason}) with {view.parser}"
