"""Finds each passage's partner in the other snapshot, by the surest evidence first."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby

from smallprint.changes._ledger import Ledgers
from smallprint.changes._passages import ComparedText
from smallprint.changes._words import similarity, template

ALIKE = 0.5
_ALIKE_IN_PLACE, _ALIKE_ELSEWHERE = 0.25, 0.7
_SAME_CONTEXT_BONUS = 0.05
_WINDOW = 8
_RARE = 4  # passages that have a word
_LONGEST_VALUE = 8  # words

Key = Callable[[ComparedText], Hashable | None]


def match(old: list[ComparedText], new: list[ComparedText], ledgers: Ledgers) -> None:
    """Gives the passages their partners. One that is left unsettled was added or removed."""
    _pair_by(old, new, lambda p: (p.context, p.words))
    left_out_of_old, left_out_of_new = ledgers.settle(old, new)
    # Before moves are looked for, or two plans could swap their prices unseen.
    _pair_by(old, new, lambda p: (p.context, template(p.words)))
    _pair_by(old, new, lambda p: p.context if _is_value(p) else None, alone=True)
    _pair_by(old, new, lambda p: None if _is_value(p) else p.words)
    _settle_copies(old, new)
    _settle_copies(new, old)
    _pair_values(old, new)
    _settle_regrouped(old, new)
    _pair_alike(old, new)
    _pair_replaced(old, new)
    _pair_values(old, new)
    _pair_alike(old, left_out_of_new, by_position=False)
    _pair_alike(left_out_of_old, new, by_position=False)
    for passage in old:
        other = passage.partner
        if other and other.words != passage.words and ledgers.explain(passage, other):
            passage.words = other.words


def positions(passages: Iterable[ComparedText]) -> Iterator[int]:
    """For each passage, the index in the other snapshot of the last one so far with a partner."""
    at = -1
    for passage in passages:
        if passage.partner and passage.partner.role != "ledger":
            at = passage.partner.index
        yield at


def _is_value(passage: ComparedText) -> bool:
    """A cell such as "Yes" means nothing away from its row."""
    return passage.row is not None and len(passage.words) <= _LONGEST_VALUE


def _unsettled(passages: Iterable[ComparedText]) -> list[ComparedText]:
    return [passage for passage in passages if not passage.is_settled]


def _pair(old: ComparedText, new: ComparedText) -> None:
    old.partner, new.partner = new, old
    old.is_settled = new.is_settled = True


def _pair_by(
    old: list[ComparedText],
    new: list[ComparedText],
    key: Key,
    new_key: Key | None = None,
    *,
    alone: bool = False,
) -> None:
    """Pairs those of equal key in order or, with `alone`, only if no other has that key."""
    sides: dict[Hashable, tuple[list[ComparedText], ...]] = defaultdict(lambda: ([], []))
    for side, (passages, key_of) in enumerate(((old, key), (new, new_key or key))):
        for passage in _unsettled(passages):
            if (value := key_of(passage)) is not None:
                sides[value][side].append(passage)
    for olds, news in sides.values():
        if not alone or len(olds) == len(news) == 1:
            for pair in zip(olds, news, strict=False):
                _pair(*pair)


def _pair_values(old: list[ComparedText], new: list[ComparedText]) -> None:
    """Cells follow their row's header, even if it or their column's was reworded."""

    def pair(part: Callable[[ComparedText], Hashable], *, alone: bool = False) -> None:
        _pair_by(
            old,
            new,
            lambda p: (p.row.partner, part(p)) if p.row and p.row.partner else None,
            lambda p: (p.row, part(p)) if p.row else None,
            alone=alone,
        )

    pair(lambda p: (p.column, p.words))
    pair(lambda p: p.column or object(), alone=True)
    pair(lambda p: p.words)
    # A table may have become a list, or a list a table.
    _pair_by(old, new, lambda p: (p.role == "cell", p.words), lambda p: (p.role != "cell", p.words))


def _settle_copies(passages: list[ComparedText], others: list[ComparedText]) -> None:
    """Pages repeat a block for each size of screen. One copy more or less says nothing new."""
    said = {(other.context, other.words) for other in others}
    for passage in _unsettled(passages):
        passage.is_settled = passage.role != "code" and (passage.context, passage.words) in said


def _gaps(
    old: list[ComparedText], new: list[ComparedText]
) -> Iterator[tuple[list[ComparedText], list[ComparedText]]]:
    """The unsettled runs that follow, or else precede, the same passage on both sides."""
    after = {run[0].index - 1: run for run in _runs(new)}
    before = {run[-1].index + 1: run for run in after.values()}
    for run in _runs(old):
        first, last = run[0].index - 1, run[-1].index + 1
        opening = _partner_index(old[first]) if first >= 0 else -1
        closing = _partner_index(old[last]) if last < len(old) else len(new)
        if other := after.get(opening) or before.get(closing):
            del after[other[0].index - 1], before[other[-1].index + 1]
            yield run, other


def _partner_index(passage: ComparedText) -> int:
    return passage.partner.index if passage.partner else -2


def _runs(passages: list[ComparedText]) -> list[list[ComparedText]]:
    groups = groupby(passages, lambda passage: passage.is_settled)
    return [list(run) for is_settled, run in groups if not is_settled]


def _settle_regrouped(old: list[ComparedText], new: list[ComparedText]) -> None:
    """The same words, broken into lines at other places."""
    for olds, news in _gaps(old, new):
        if [w for p in olds for w in p.words] == [w for p in news for w in p.words]:
            for passage in (*olds, *news):
                passage.is_settled = True


def _pair_replaced(old: list[ComparedText], new: list[ComparedText]) -> None:
    """What took another's place need be less like it, and if short not at all: "Free", "$5"."""
    for (first, *olds), (other, *news) in _gaps(old, new):
        is_alone = not olds and not news and not (_is_value(first) or _is_value(other))
        is_like = first.role == other.role and (first.role != "notice" or first.kind == other.kind)
        if not (is_alone and is_like):
            continue
        is_short = max(len(first.words), len(other.words)) <= _LONGEST_VALUE
        if is_short or similarity(first.words, other.words) >= _ALIKE_IN_PLACE:
            _pair(first, other)


def _pair_alike(
    old: list[ComparedText], new: list[ComparedText], *, by_position: bool = True
) -> None:
    """Each is weighed against a few that stand near it or share a rare word, so time is linear."""
    olds, news = ([p for p in _unsettled(side) if not _is_value(p)] for side in (old, new))
    if not olds or not news:
        return
    expected = list(positions(old)) if by_position else []
    holders = _rare_words(news)
    scored = []
    last, steps = -1, 0
    for order, passage in enumerate(olds):
        votes = Counter(n for word in dict.fromkeys(passage.words) for n in holders.get(word, ()))
        least = {number: _ALIKE_ELSEWHERE for number, _ in votes.most_common(_WINDOW)}
        if by_position:
            near = bisect_left(news, expected[passage.index], key=lambda other: other.index)
            steps = steps + 1 if near == last else 0
            last = near
            for start in (near, near + steps - _WINDOW // 2):
                least |= dict.fromkeys(range(max(0, start), min(len(news), start + _WINDOW)), ALIKE)
        for number, needed in least.items():
            other = news[number]
            if (score := similarity(passage.words, other.words)) >= needed:
                bonus = _SAME_CONTEXT_BONUS if passage.context == other.context else 0
                scored.append((-score - bonus, order, number))
    for _, order, number in sorted(scored):
        if not (olds[order].is_settled or news[number].is_settled):
            _pair(olds[order], news[number])


def _rare_words(passages: Sequence[ComparedText]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for number, passage in enumerate(passages):
        for word in set(passage.words):
            holders[word].append(number)
    return {word: numbers for word, numbers in holders.items() if len(numbers) <= _RARE}
