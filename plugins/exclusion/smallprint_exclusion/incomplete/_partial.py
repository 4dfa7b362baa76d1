"""Tells when the content is only a part: a teaser before a paywall, or one page of several."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from smallprint import Decision, Line, Page, Scope, lazy_pattern
from smallprint.document import is_chinese
from smallprint.text import utf8_length
from smallprint_exclusion._phrases import CERTAIN, NOISE, SURE, PhraseBook
from smallprint_exclusion.incomplete._pager import find_pager
from smallprint_exclusion.incomplete._reading import (
    content_lines,
    few_lines,
    is_hidden,
    json_ld,
    own_words,
)

_CODE = "partial-content"
# The reading exits show these, so each is given in English and in Chinese.
_PAYWALL = (
    "This is only a part of the text. The rest needs a subscription or a sign-in.",
    "这只是正文的一部分，其余内容需要订阅或登录后才能阅读。",
)
_PAGED = (
    "This is one page of several. The other pages are not included.",
    "这只是多页内容中的一页，不包含其他各页。",
)
_WORDING = PhraseBook(Path(__file__).with_name("paywall.toml"))

# The scope may have taken in this many bytes of a paywall's sales pitch.
_LONGEST_PITCH = 500
_LINES_AFTER = 10
# In bytes. A shorter line is a button, and a longer one is prose that mentions a paywall.
_SHORTEST_NOTICE = 12
_LONGEST_NOTICE = 300
# In bytes, the least that is a paragraph, and the most that is surely a teaser.
_SHORTEST_PARAGRAPH = 100
_LONGEST_TEASER = 600
_MOST_NAMED_LINES = 40
_LINES_FOR_LANGUAGE = 20

_PAYWALL_CLASSES = ("paywall", "regwall", "pay-wall", "locked", "piano-", "subscriber-only")
_IS_FREE = lazy_pattern(r'"isAccessibleForFree"\s*:\s*"?(?:https?://schema.org/)?((?i:true|false))')
_ELLIPSES = ("…", "...", "…]", "...]", "…)", "...)")


def decide(page: Page, scope: Scope) -> Iterator[Decision]:
    ending = _ending(page, scope)
    if not ending:
        return
    is_cut, notice = _find_paywall(page, scope, ending)
    if is_cut:
        yield Decision.flag(notice or ending[0], _CODE, _in_language(page, scope, _PAYWALL))
        if notice:
            yield Decision.keep(notice, _CODE, as_content=True)
    elif pager := find_pager(page, scope):
        yield Decision.flag(pager, _CODE, _in_language(page, scope, _PAGED))


def _in_language(page: Page, scope: Scope, messages: tuple[str, str]) -> str:
    opening = islice(content_lines(page, scope), _LINES_FOR_LANGUAGE)
    return messages[is_chinese(" ".join(line.text for line in opening))]


def _ending(page: Page, scope: Scope) -> list[Line]:
    """The last lines of the content, from the end backwards."""
    lines, room = [], _LONGEST_PITCH
    for line in content_lines(page, scope, backwards=True):
        lines.append(line)
        if (room := room - utf8_length(line.text)) < 0:
            break
    return lines


def _find_paywall(page: Page, scope: Scope, ending: list[Line]) -> tuple[bool, Line | None]:
    """Whether a paywall cuts the text short, and the line that says so if the page shows one.

    Many pages declare a paywall, or hold an unused one, and still give their whole text. So those
    count only if the text also breaks off.
    """
    near = [*reversed(ending), *page.lines_in(ending[0].end, page.root.end)[:_LINES_AFTER]]
    grades = _grade(page, [*near, *_in_paywall_elements(page)])
    for line, grade in grades.items():
        is_sure = grade == SURE and line in near and _declared_free(page) is not True
        if (is_sure or grade == CERTAIN) and not is_hidden(page, line):
            return True, line
    paragraph = next(
        (line for line in ending if utf8_length(line.text) >= _SHORTEST_PARAGRAPH), ending[0]
    )
    breaks_off = paragraph.text.endswith(_ELLIPSES)
    if breaks_off and any(line.start >= paragraph.end and line in near for line in grades):
        return True, None
    is_teaser = breaks_off or few_lines(page, scope, _LONGEST_TEASER) is not None
    return is_teaser and _declared_free(page) is False, None


def _grade(page: Page, lines: list[Line]) -> dict[Line, float]:
    """The weight of each line that speaks of a paywall in the page's own words."""
    short = [
        line for line in lines if _SHORTEST_NOTICE <= utf8_length(line.text) <= _LONGEST_NOTICE
    ]
    grades = {}
    for line, with_quotations in zip(
        short, _WORDING.find([one.text for one in short]), strict=True
    ):
        [matches] = _WORDING.find([own_words(page, line)]) if with_quotations else [[]]
        kinds = {match.kind for match in matches}
        if NOISE in kinds:
            continue
        if "reading-on" in kinds and len(kinds) > 1:
            grades[line] = max(SURE, matches[0].weight)
        elif "paywall" in kinds:
            grades[line] = matches[0].weight
    return grades


def _declared_free(page: Page) -> bool | None:
    values = {value.lower() for value in _IS_FREE.findall(json_ld(page))}
    return "false" not in values if values else None


def _in_paywall_elements(page: Page) -> list[Line]:
    nodes = map(page.node, page.rows_by_class(*_PAYWALL_CLASSES))
    groups = (page.lines_in(node.start, node.end) for node in islice(nodes, _MOST_NAMED_LINES))
    return [line for lines in groups if len(lines) <= _MOST_NAMED_LINES for line in lines]
