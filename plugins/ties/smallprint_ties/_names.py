"""Finds the claims that a piece of small print names: by a figure, an offer or a plan."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from smallprint import Line, Page, PageText, TextRange, lazy_pattern
from smallprint.text import CURRENCY_SIGNS

_MOST_CLAIMS = 3  # a name that more sentences share singles out none
_MOST_LINES = 12
_LONGEST_NAME = 4  # words
_LONGEST_SECTION = 12  # lines
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "th"})
_PLAN_WORDS = frozenset("plan plans tier package tarif tariff paket forfait piano plano".split())
_FEW = 8  # look-ups, after which one index of the content is cheaper
_FIGURE = lazy_pattern(
    rf"[{CURRENCY_SIGNS}] ?\d(?:[\d,.]*\d)?|(?<![\d,.])\d(?:[\d,.]{{0,12}}\d)?"
    rf"(?: ?[%元折円원]| ?[{CURRENCY_SIGNS}](?!\d)| ?(?:zł|[GT]B|[MG]bps)|-(?:day|month|year))"
    r"|(?i:free (?:trial|shipping|delivery|returns)|money.back|price.match|gift card)"
    r"|免费试用|包邮|半价"
)


def has_figure(words: str) -> bool:
    return _FIGURE.search(words) is not None


class Names:
    def __init__(self, page: Page, text: PageText) -> None:
        self._page, self._text = page, text
        self._passages = [passage.range for passage in text.small_print]
        self._found: dict[str, list[TextRange]] = {}

    def claims(self, caveat: TextRange) -> list[TextRange]:
        """The plan that it names, or else the sentences that have its rarest figure."""
        words = " ".join(self._text.string[caveat.start : caveat.end].split())
        if len(plans := set(self._plans_in(words))) == 1:
            return self._offer_of(plans.pop())
        figures = dict.fromkeys(map(_key, _FIGURE.findall(words)))
        named = filter(None, map(self._sentences_with, figures))
        return min(named, key=len, default=[])

    def _plans_in(self, words: str) -> Iterator[int]:
        """A heading's words count as a name where the caveat capitalises them as the heading does.
        One word must be called a plan, since any sentence opens with a capital.
        """
        plans = self._plans
        tokens = [token.strip(".,;:()*") for token in words.split()] if plans else []
        for at, token in enumerate(tokens):
            for size in range(_LONGEST_NAME, 0, -1) if token in self._first_words else ():
                beside = {word.lower() for word in tokens[max(at - 1, 0) : at + 2]}
                line = plans.get(" ".join(tokens[at : at + size]))
                if line is not None and (
                    " " in self._page.lines[line].text or beside & _PLAN_WORDS
                ):
                    yield line
                    break
        dense = [name for name in plans if not name.isascii() and " " not in name][:200]
        yield from (plans[name] for name in dense if len(name) > 2 and name in words)

    @cached_property
    def _plans(self) -> dict[str, int]:
        """The short headings of the content over a figure, by their words."""
        page, text = self._page, self._text
        starts, ends, lines = page.nodes.starts, page.nodes.ends, page.lines
        found: dict[str, int] = {}
        for row in sorted(chain.from_iterable(map(page.rows, _HEADINGS))):
            start, end = text.position_of(starts[row]), text.position_of(ends[row])
            index = text.line_at(start)
            name = lines[index].text if start < end and index < len(lines) else ""
            is_name = 0 < len(name) <= 30 and name.count(" ") < _LONGEST_NAME
            if is_name and text.is_content(TextRange(start, end)):
                found.setdefault(name, index)
        return found

    @cached_property
    def _first_words(self) -> set[str]:
        return {name.partition(" ")[0] for name in self._plans if name[0].isupper()}

    def _offer_of(self, heading: int) -> list[TextRange]:
        """The first sentence with a figure under a plan's heading."""
        page, text = self._page, self._text
        rank = page.nodes.tags[page.lines[heading].block]
        for line in page.lines[heading + 1 : heading + _LONGEST_SECTION]:
            if page.nodes.tags[line.block] == rank != "th" and not has_figure(line.text):
                break
            for sentence in text.sentences(text.range_of(line)) if has_figure(line.text) else ():
                if has_figure(text.string[slice(*sentence)]) and self._is_claim(sentence):
                    return [sentence]
        return []

    def _sentences_with(self, figure: str) -> list[TextRange]:
        if figure not in self._found:
            text, lines = self._text, self._lines_with(figure)
            found = [
                sentence
                for line in (lines if len(lines) <= _MOST_LINES else ())
                for sentence in self._figures_of(line).get(figure, ())
            ]
            unique = {" ".join(text.string[start:end].split()) for start, end in found}
            self._found[figure] = found if len(unique) <= _MOST_CLAIMS else []
        return self._found[figure]

    def _lines_with(self, figure: str) -> list[TextRange]:
        if len(self._found) >= _FEW:
            return self._index.get(figure, [])
        needle = max(re.findall(r"[\d.,]+|[^\W\d]+", figure), key=len)
        found = (line for words, line in self._lines if needle in words and figure in _key(words))
        return list(map(self._text.range_of, found))

    @cached_property
    def _lines(self) -> list[tuple[str, Line]]:
        return [(line.text.lower(), line) for line in self._text.content_lines()]

    @cached_property
    def _index(self) -> dict[str, list[TextRange]]:
        found = defaultdict(list)
        for where in map(self._text.range_of, self._text.content_lines()):
            words = " ".join(self._text.string[where.start : where.end].split())
            for figure in set(map(_key, _FIGURE.findall(words))):
                found[figure].append(where)
        return found

    def _figures_of(self, line: TextRange) -> dict[str, list[TextRange]]:
        if line not in self._by_line:
            found = self._by_line[line] = defaultdict(list)
            for sentence in filter(self._is_claim, self._text.sentences(line)):
                words = " ".join(self._text.string[sentence.start : sentence.end].split())
                for figure in set(map(_key, _FIGURE.findall(words))):
                    found[figure].append(sentence)
        return self._by_line[line]

    @cached_property
    def _by_line(self) -> dict[TextRange, dict[str, list[TextRange]]]:
        return {}

    def _is_claim(self, sentence: TextRange) -> bool:
        passages = self._passages
        index = bisect_right(passages, sentence.start, key=lambda passage: passage.end)
        is_small_print = index < len(passages) and passages[index].start < sentence.end
        return not is_small_print and self._text.is_content(sentence)


def _key(figure: str) -> str:
    return figure.lower().replace(" ", "").replace("-", "")
