"""Finds each sentence's partner in the other snapshot. Units are paired first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from smallprint.changes._pairing import (
    ALIKE,
    VERY_ALIKE,
    gaps,
    grouped,
    in_order,
    pair,
    pair_alike,
    pair_equal,
    pair_similar,
    unsettled,
)
from smallprint.changes._reading import Sentence
from smallprint.changes._units import LISTED, Paired, Unit
from smallprint.changes._words import SHORT, template

_FEW = 3  # sentences, which two units may well share by chance
_SENTENCE_ENDS = tuple(".!?。！？;；")


def pair_units(old: Unit, new: Unit) -> None:
    """From the top down. What is left may have moved, or lie under a heading that came or went."""
    pair(old, new)
    _pair_children(old, new)
    olds, news = (unsettled(root.descendants()) for root in (old, new))
    for same_old, same_new in grouped(olds, news, lambda unit: (_family(unit), unit.title_words)):
        waiting = unsettled(same_old)
        pair_alike(waiting, unsettled(same_new), VERY_ALIKE)
        for unit in waiting:
            if unit.partner:
                _pair_children(unit, unit.partner)


def _pair_children(old: Unit, new: Unit) -> None:
    for olds, news in grouped(unsettled(old.children), unsettled(new.children), _family):
        for same_old, same_new in grouped(olds, news, lambda unit: unit.title_words):
            if len(same_old) == len(same_new) == 1:
                pair(same_old[0], same_new[0])
            elif same_old[0].kind in ("row", "item", "post"):
                # These keep their meaning anywhere, unlike one of several sections called "Price".
                pair_equal(same_old, same_new, lambda unit: unit.words)
        pair_similar(olds, news, equal_too=True)
        for unit in olds:
            if unit.partner:
                _pair_children(unit, unit.partner)


def _family(unit: Unit) -> str:
    """A section may become a card or a question, but a row is always a row."""
    return unit.kind if unit.kind in (*LISTED, "list") else ""


def pair_unchanged(old: list[Sentence], new: list[Sentence]) -> None:
    """Pairs the sentences that have the same words in the same place."""
    for olds, news in _places(old, new):
        if len(olds) > 1 or len(news) > 1:
            pair_equal(olds, news, (_free_to_move(olds) | _free_to_move(news)).get)
        for both in in_order(olds, news, lambda s: _identity(s) if s.partner else s.wording):
            pair(*both)
    _pair_regrouped(old, new)
    # A page's closing words seem to belong to whichever of its sections comes last.
    ends = ([sentence for sentence in side[::-1] if sentence.unit] for side in (old, new))
    for first, second in takewhile(_is_closing, zip(*ends, strict=False)):
        if not (first.is_settled or second.is_settled):
            pair(first, second)
    # Small print is a notice or part of the content, as the content's edge falls.
    for olds, news in _loose_and_others(old, new):
        pair_equal(olds, news, lambda sentence: sentence.wording)


def _is_closing(both: tuple[Sentence, ...]) -> bool:
    is_prose = len(both[0].words) > SHORT and both[0].path[-1].kind not in LISTED
    return is_prose and both[0].wording == both[1].wording


def pair_reworded(old: list[Sentence], new: list[Sentence]) -> None:
    for olds, news in _places(old, new):
        for same_old, same_new in grouped(unsettled(olds), unsettled(news), lambda s: s.words):
            if same_old[0].hidden != same_new[0].hidden:
                pair(same_old[0], same_new[0])
        if not (unsettled(olds) and unsettled(news)):
            continue
        if len(olds) == len(news) == 1 and (olds[0].is_title or olds[0].column):
            pair(olds[0], news[0])
        pair_similar(olds, news, equal_too=False)
    _pair_regrouped(old, new)
    for olds, news in gaps(old, new):
        # Prose is still itself under a new heading. A short value would be another plan's.
        prose = ([s for s in side if len(s.words) > SHORT] for side in (olds, news))
        pair_alike(next(prose), next(prose), ALIKE, equal_too=False)
    for olds, news in _loose_and_others(old, new):
        pair_alike(olds, news, VERY_ALIKE)
    _settle_copies(old, new)


def _places(
    old: list[Sentence], new: list[Sentence]
) -> list[tuple[list[Sentence], list[Sentence]]]:
    """The sentences of each pair of units, or of cells. Their titles are compared apart."""

    def place(sentence: Sentence) -> Hashable:
        unit = sentence.unit
        if unit and sentence.is_title and _has_moved(unit):
            return None
        return _identity(unit), _identity(sentence.column), sentence.is_title

    return grouped(old, new, place)


def _identity(item: Paired | None) -> Hashable:
    """The same for a unit or a sentence and its partner."""
    return frozenset((item, item.partner)) if item else None


def _has_moved(unit: Unit) -> bool:
    """Whether it left one unit for another. A section may gain or lose a heading above it."""
    if not unit.partner:
        return False
    here, there = unit.above[-1], unit.partner.above[-1]
    is_between_pairs = bool(here.partner and there.partner)
    return here.partner is not there and (is_between_pairs or unit.kind in LISTED)


def _blocks(sentences: Iterable[Sentence]) -> Iterator[tuple[list[Sentence], Hashable | None]]:
    """Each paragraph, and the last short line before it, which may be what it is about."""
    label = None
    for _, run in groupby(sentences, lambda sentence: sentence.block):
        block = list(run)
        yield block, label
        if _is_label(block):
            label = block[0].words


def _is_label(block: Sequence[Sentence]) -> bool:
    is_short = len(block) == 1 and len(block[0].words) <= SHORT
    return is_short and not block[0].text.endswith(_SENTENCE_ENDS)


def _free_to_move(sentences: Sequence[Sentence]) -> dict[Sentence, Hashable]:
    """A key for each sentence of a paragraph that means the same anywhere in its unit.

    A bare value does not, nor does a paragraph that differs from another only in its figures.
    """
    if sentences[0].unit is None:
        return {sentence: sentence.wording for sentence in sentences}
    blocks = [(b, label, tuple(s.wording for s in b)) for b, label in _blocks(sentences)]
    patterns = {wording: tuple(template(words) for words, _ in wording) for *_, wording in blocks}
    variants = Counter(patterns.values())
    lead_ins = {unit.title_words for unit in sentences[0].unit.children if unit.kind == "list"}
    keys: dict[Sentence, Hashable] = {}
    for block, label, wording in blocks:
        if block[-1].words in lead_ins:
            label = None
        elif _is_label(block) or variants[patterns[wording]] > 1:
            continue
        whole = hash((label, wording))
        keys |= {sentence: (whole, order) for order, sentence in enumerate(block)}
    return keys


def _pair_regrouped(old: list[Sentence], new: list[Sentence]) -> None:
    """Words that stayed in their order while the markup around them changed."""
    for olds, news in gaps(old, new):
        if _left_its_list(olds[0], news[0]):
            continue
        in_tables = any(s.column for s in olds) and any(s.column for s in news)
        if not in_tables and _spelt_out(olds) == _spelt_out(news):
            for sentence in (*olds, *news):
                sentence.is_settled = True
            continue
        found = list(in_order(olds, news, _with_column if in_tables else lambda s: s.wording))
        # A short value under another title is another fact, unless all its fellows went with it.
        is_whole = len(found) == min(len(olds), len(news)) > _FEW
        for (first, second), leading in zip(found, zip(olds, news, strict=False), strict=False):
            is_in_place = (first, second) == leading or first.context == second.context
            if is_whole or is_in_place or len(first.words) > SHORT:
                pair(first, second)


def _left_its_list(old: Sentence, new: Sentence) -> bool:
    """Whether an item went from one list to another, and both lists are in both snapshots."""
    here, there = (next((u for u in s.path[::-1] if u.kind == "list"), None) for s in (old, new))
    return bool(here and there and here.partner and there.partner and here.partner is not there)


def _with_column(sentence: Sentence) -> Hashable:
    return sentence.wording, sentence.column and sentence.column.title_words


def _spelt_out(sentences: Iterable[Sentence]) -> list[tuple[str, bool]]:
    return [(word, sentence.hidden) for sentence in sentences for word in sentence.words]


def _loose_and_others(
    old: list[Sentence], new: list[Sentence]
) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    """The notes and notices that are left on one side, with all that is left on the other."""
    yield [sentence for sentence in unsettled(old) if sentence.unit is None], unsettled(new)
    yield unsettled(old), [sentence for sentence in unsettled(new) if sentence.unit is None]


def _settle_copies(old: list[Sentence], new: list[Sentence]) -> None:
    """Pages repeat a block for each size of screen. One copy more or less says nothing new."""
    keys = _copies(old) | _copies(new) if unsettled(old + new) else {}
    for sides in grouped(old, new, keys.get):
        fewer, more = sorted(sides, key=len)
        for sentence in more if len(more) > len(fewer) else ():
            sentence.is_settled |= sentence.hidden or not all(other.hidden for other in fewer)


def _copies(sentences: list[Sentence]) -> dict[Sentence, Hashable]:
    """A key of all that gives a sentence its meaning. A step or a line of code is never a copy."""
    keys: dict[Sentence, Hashable] = {}
    for path, members in groupby(sentences, lambda sentence: sentence.path):
        titles = tuple(u.words if u.kind in ("row", "post") else u.title_words for u in path)
        for block, label in () if path and path[-1].step else _blocks(members):
            if block[0].block.role != "code":
                whole = hash((titles, label, *(sentence.words for sentence in block)))
                keys |= {sentence: (whole, order) for order, sentence in enumerate(block)}
    return keys


def reordered_steps(old: Unit) -> Iterator[Unit]:
    """The items of ordered lists that changed their order. A new step renumbers, but moves none."""
    for parent in (old, *old.descendants()):
        steps = [u for u in parent.children if u.step]
        if steps and parent.partner:
            olds = [u for u in steps if u.partner and u.partner.above[-1] is parent.partner]
            partners = {unit.partner for unit in olds}
            news = [unit for unit in parent.partner.children if unit in partners]
            stayed = {unit for unit, _ in in_order(olds, news, _identity)}
            yield from (u for u in olds if u not in stayed)
