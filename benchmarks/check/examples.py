"""Turns labelled summaries into the examples from which the models of `check` learn."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from benchmarks.check.labels import Row, is_same
from smallprint import Result
from smallprint.checking._dropped import CaveatCheck, Dropped
from smallprint.checking._figures import Comparison, compare
from smallprint.checking._mentions import PageFigures
from smallprint.checking._passages import Trace, index_of
from smallprint.checking._summary import read_summary
from smallprint.checking._weights import Row as Signals
from smallprint.text.figures import StatedFigure, normalized

_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_FACTORS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.1, 1.2, 1.25, 1.35, 1.5, 1.7, 2, 3, 10)
# How much each kind of example counts, beside a written fault.
_FAITHFUL = 4
_CHANGED = 0.5
_BORROWED = 0.2
_SWAPPED = 0.2


class FigureExample(NamedTuple):
    page: str
    sentence: str
    comparison: Comparison
    beside: list[Comparison]
    said: set[float]
    true: StatedFigure
    """The figure that a faithful summary has here."""
    weight: float

    @property
    def is_wrong(self) -> bool:
        return self.true != self.comparison.figure


class LimitExample(NamedTuple):
    page: str
    sentence: str
    limits: list[Dropped]
    rows: list[Signals]
    dropped: list[bool]
    """At least one of those flagged was dropped. None is flagged for a faithful sentence."""


Example = FigureExample | LimitExample


def _values(traces: Sequence[Trace]) -> set[float]:
    return {figure.values[0] for trace in traces for figure in trace.figures if not figure.loose}


class Examples:
    """The examples that the summaries of one page give."""

    def __init__(self, page: str, result: Result) -> None:
        self._page, self._index = page, index_of(result)
        self._figures = PageFigures(self._index)
        self._random = random.Random(page)
        self._seen: set[str] = set()

    def of(self, row: Row) -> Iterator[Example]:
        if row.get("type") == "wrong":
            yield from self._misquoted(row["summary"], row["claim"])
            return
        good = row.get("faithful") or row.get("kept") or row["summary"]
        traces = self._traces(good)
        if good not in self._seen:
            self._seen.add(good)
            yield from self._faithful(traces)
        if "dropped" in row:
            yield from self._dropped(self._traces(row["dropped"]), 0, row["caveats"])
        elif "sentence" in row:
            spoiled = self._traces(good.replace(row["sentence"], row["sloppy_sentence"]))
            pairs = enumerate(zip(traces, spoiled, strict=False))
            at = next(n for n, (old, new) in pairs if old.sentence.text != new.sentence.text)
            if row["kind"] == "figure":
                yield from self._spoiled(traces, at, spoiled[at].sentence.text, 1)
            else:
                yield from self._dropped(spoiled, at, [], traces)

    def _traces(self, summary: str) -> list[Trace]:
        return [Trace(sentence, self._index) for sentence in read_summary(summary)]

    def _faithful(self, traces: list[Trace]) -> Iterator[Example]:
        caveats, said = CaveatCheck(traces), _values(traces)
        for at, trace in enumerate(traces):
            text = trace.sentence.text
            compared = compare([trace], [self._figures], traces[at - 1].figures if at else ())
            yield from (
                FigureExample(self._page, text, c, compared, said, c.figure, _FAITHFUL)
                for c in compared
            )
            for spoiled, weight in self._slips(normalized(text), compared):
                yield from self._spoiled(traces, at, spoiled, weight)
            if limits := dict(caveats.limits(at)):
                flags = [False] * len(limits)
                yield LimitExample(self._page, text, [*limits], [*limits.values()], flags)

    def _misquoted(self, summary: str, claim: str) -> Iterator[Example]:
        """The wrong figure is the one that the claim lacks, if there is just one."""
        traces = self._traces(summary)
        compared, given = compare(traces[:1], [self._figures], []), self._index.figures(claim)
        wrong = [c for c in compared if not any(map(c.figure.agrees_with, given))]
        true = [f for f in given if not f.loose and not any(map(f.agrees_with, traces[0].figures))]
        for now in wrong if len(wrong) == 1 else ():
            for was in [figure for figure in true if figure.kind == now.figure.kind][:1]:
                yield FigureExample(self._page, summary, now, compared, _values(traces), was, 1)

    def _slips(self, text: str, compared: list[Comparison]) -> Iterator[tuple[str, float]]:
        """The sentence with a figure changed, taken from elsewhere in the page, or swapped."""
        numbers = []
        for comparison in compared:
            figure, fits = comparison.figure, comparison.fits
            number = _NUMBER.search(text, figure.start, figure.end)
            if number and any(fit.agrees for fit in fits) and figure.kind != "month":
                numbers.append((figure.kind, number))
                before, after = text[: number.start()], text[number.end() :]
                yield before + self._changed(number[0], figure) + after, _CHANGED
                alike = [
                    f.figure.text for f in fits if f.figure.unit == figure.unit and not f.agrees
                ]
                if borrowed := _NUMBER.search(self._random.choice(alike or [""])):
                    yield before + borrowed[0] + after, _BORROWED
        for (kind, one), (other_kind, other) in list(combinations(numbers, 2))[:4]:
            if kind == other_kind and len(between := text[one.end() : other.start()]) > 5:
                yield (
                    text[: one.start()] + other[0] + between + one[0] + text[other.end() :],
                    _SWAPPED,
                )

    def _changed(self, number: str, figure: StatedFigure) -> str:
        if figure.kind in ("year", "day") and number.isdecimal():
            return str(max(int(number) + self._random.choice((-5, -2, -1, 1, 2, 3)), 1))
        whole, point, rest = number.replace(",", "").partition(".")
        zeros = min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 2, 0))
        value = round(int(whole) * self._random.choice(_FACTORS), -zeros)
        value += value == int(whole)
        return f"{value:{',' if ',' in number else ''}.0f}{point}{rest}"

    def _spoiled(self, traces: list[Trace], at: int, text: str, weight: float) -> Iterator[Example]:
        trace = Trace(traces[at].sentence._replace(text=text), self._index)
        said = _values([*traces[:at], trace, *traces[at + 1 :]])
        true = [figure for figure in traces[at].figures if not figure.loose]
        compared = compare([trace], [self._figures], traces[at - 1].figures if at else ())
        for was, now in zip(true, compared, strict=True) if len(true) == len(compared) else ():
            if not now.figure.agrees_with(was):
                yield FigureExample(self._page, text, now, compared, said, was, weight)

    def _dropped(
        self, traces: list[Trace], at: int, labels: list[str], whole: Sequence[Trace] = ()
    ) -> Iterator[Example]:
        """With no label, a limit was dropped if the `whole` summary showed more of it."""
        found = dict(CaveatCheck(traces).limits(at))
        if whole:
            lost = whole[at].terms - traces[at].terms
            open_ = {limit.text for limit, _ in CaveatCheck(whole).limits(at)}
            flags = [q.text not in open_ or bool(lost & self._index.terms(q.text)) for q in found]
        else:
            flags = [any(is_same(label, limit.text) for label in labels) for limit in found]
        if any(flags):
            text = traces[at].sentence.text
            yield LimitExample(self._page, text, [*found], [*found.values()], flags)
