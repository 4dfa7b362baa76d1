"""The words that limit a claim, and those by which a summary shows a limit."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from smallprint.text import is_unspaced

_GRAMMAR = tomllib.loads(files(__package__).joinpath("limits.toml").read_text("utf-8"))
KINDS = _GRAMMAR["kinds"]
_CLAUSE_END = re.compile(r"[,;:](?!\d)|[，；：。！?()（）—]| [-–] |[.!?](?:\s|$)|$")
# After the main clause, a limit runs on through a list, and ends where another clause begins.
_TRAILING_END = re.compile(
    r"[;:](?!\d)|, (?:and|but|so|which|while|then|you|we|it|they|the|an?|\w+ing)\b"
    r"|[，；：。！?()（）—]| [-–] |[.!?](?:\s|$)|$"
)
_LONGEST_LABEL = 50  # characters
_LONGEST_LINE = 100  # characters that are read of the line after it
_SHORTEST_SUBJECT = 28  # bytes, so that a Chinese character counts for three letters


class Limit(NamedTuple):
    text: str
    rest: str
    """The sentence without it."""
    subject: str
    """The part of the sentence that it limits."""
    kind: str

    @property
    def is_bound(self) -> bool:
        """Whether it holds what it limits, as "up to 30%" does, and has no other substance."""
        return bool(KINDS[self.kind].get("bound"))

    def is_kept_by(self, sentence: str) -> bool:
        """Whether a summary's sentence shows a limit of this kind."""
        # A sign that the rest of the source explains does not stand for the limit.
        rest = "" if self.is_bound else self.rest
        signs = [len(list(_matches(t, "kinds", self.kind, "summary"))) for t in (sentence, rest)]
        return signs[0] > signs[1]


@cache
def _pattern(path: tuple[str, ...], unspaced: bool) -> re.Pattern[str]:
    """The expressions of a list that are in one script. Most checks never compile the others."""
    found = _GRAMMAR
    for key in path:
        found = found.get(key, {})
    either = "|".join(phrase for phrase in found if is_unspaced(phrase) == unspaced) or "(?!)"
    either = re.sub(r"<(\w+)>", lambda m: f"(?:{'|'.join(_GRAMMAR['classes'][m[1]])})", either)
    return re.compile(either if unspaced else rf"(?<![a-z])(?=\S)(?:{either})(?![a-z])")


def _matches(text: str, *path: str) -> Iterator[re.Match[str]]:
    return _pattern(path, is_unspaced(text)).finditer(_lower(text))


def _lower(text: str) -> str:
    """A capital İ is the one letter whose small form is longer, which would shift the positions."""
    return text.replace("İ", "I").lower()


def _has(text: str, name: str) -> bool:
    return any(_matches(text, "signs", name))


def limits_in(sentence: str, following: str = "") -> Iterator[Limit]:
    """The limits that a sentence puts on itself. A short line's may open the line that follows."""
    if following and len(sentence) <= _LONGEST_LABEL and sentence[-1:] not in ".!?。":
        for limit in limits_in(following[:_LONGEST_LINE]):
            if following.startswith(limit.text) and not limit.is_bound:
                yield limit._replace(rest=sentence, subject=sentence)
    reached = 0
    spans = sorted(_spans(sentence, KINDS), key=lambda span: (span[0], -span[1]))
    commas = [start - 2 for start, _, _ in spans if sentence.endswith(", ", 0, start)]
    for start, longest, kind in spans:
        # A limit that runs on through a list still ends where the next limit begins.
        end = next((comma for comma in commas if start < comma < longest), longest)
        before, after = sentence[:start], sentence[end:]
        limit = Limit(sentence[start:end].strip(), f"{before} {after}", "", kind)
        if limit.is_bound and start >= reached:
            yield limit._replace(subject=limit.text)
        elif start >= reached:
            yield limit._replace(subject=_subject(before, after))
            reached = end


def _spans(sentence: str, kinds: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    lower, unspaced = _lower(sentence), is_unspaced(sentence)
    for kind in kinds:
        for match in _pattern(("kinds", kind, "phrase"), unspaced).finditer(lower):
            yield *match.span(), kind
        for match in _pattern(("kinds", kind, "clause"), unspaced).finditer(lower):
            is_trailing = sentence[: match.start()].rstrip()[-1:].isalnum()
            stop = (_TRAILING_END if is_trailing else _CLAUSE_END).search(sentence, match.end())
            yield match.start(), stop.start() if stop else match.end(), kind


def _subject(before: str, after: str) -> str:
    """A limit in the middle of a clause is on that clause, and any other on those beside it."""
    clause = _CLAUSE_END.split(before.rstrip(" (（") + "_")[-2].rstrip("_")
    if len(clause.encode()) > _SHORTEST_SUBJECT:
        return clause
    return f"{re.split('[;；]', before)[-1]} {re.split('[;；]', after)[0]}"


def qualifying_part(sentence: str) -> str:
    """A summary's words from the clause in which it first qualifies what it says."""
    if not (hedge := next(_matches(sentence, "signs", "hedge"), None)):
        return next((sentence[m.start() :] for m in _matches(sentence, "signs", "contrast")), "")
    # "Only" and the like may follow what they limit.
    return sentence[max(sentence.rfind(comma, 0, hedge.start()) for comma in ",;，；") + 1 :]


def admits(sentence: str, caveat: str) -> bool:
    """Whether it says that conditions apply, or has the caveat's kind of limit in other words."""
    alike = (kind for kind, grammar in KINDS.items() if grammar.get("interchangeable"))
    return _has(sentence, "admission") or any(
        any(_spans(sentence, [kind])) and any(_spans(caveat, [kind])) for kind in alike
    )


def is_offer(text: str) -> bool:
    """Whether it promises something without a figure, as "free" and "refund" do."""
    return _has(text, "offer")


def is_later(sentence: str) -> bool:
    return _has(sentence, "later")


def is_denial(sentence: str) -> bool:
    return _has(sentence, "denial")


def is_comment(sentence: str) -> bool:
    return _has(sentence, "comment")


def is_undisclosed(kind: str, notice: str, summary: str) -> bool:
    """Whether a notice states an interest or a correction of which the summary says nothing."""
    if kind == "disclosure":
        # Not every disclosure is of an interest: some deny one, or say whose opinion it is.
        denied = min((m.start() for m in _matches(notice, "signs", "denial")), default=None)
        return _has(notice[:denied], "interest") and not _has(summary, "disclosure")
    return kind == "correction" and _has(notice, "correction") and not _has(summary, "correction")
