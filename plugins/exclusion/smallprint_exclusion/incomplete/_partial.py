"""Tells when the content is only a part: a teaser before a paywall, or one page of several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from smallprint import Decision, Line, Page, Scope, lazy_pattern
from smallprint.document import is_chinese
from smallprint.text import utf8_length
from smallprint_exclusion._phrases import CERTAIN, NOISE, SURE, PhraseBook
from smallprint_exclusion._reading import fits, is_hidden, own_words
from smallprint_exclusion.incomplete._pager import find_pager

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
    if not (lines := scope.lines):
        return
    is_cut, notice = _find_paywall(page, lines)
    if where := (notice or lines[-1]) if is_cut else find_pager(page, scope):
        in_chinese = is_chinese(" ".join(line.text for line in lines[:_LINES_FOR_LANGUAGE]))
        yield Decision.flag(where, _CODE, (_PAYWALL if is_cut else _PAGED)[in_chinese])
    if notice:
        yield Decision.keep(notice, _CODE, as_content=True)


def _ending(content: Sequence[Line]) -> list[Line]:
    """The last lines of the content, from the end backwards."""
    lines, room = [], _LONGEST_PITCH
    for line in reversed(content):
        lines.append(line)
        if (room := room - utf8_length(line.text)) < 0:
            break
    return lines


def _find_paywall(page: Page, lines: Sequence[Line]) -> tuple[bool, Line | None]:
    """Whether a paywall cuts the text short, and the line that says so if the page shows one.

    Many pages declare a paywall, or hold an unused one, and still give their whole text. So those
    count only if the text also breaks off.
    """
    ending = _ending(lines)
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
    is_teaser = breaks_off or fits(lines, _LONGEST_TEASER)
    return is_teaser and _declared_free(page) is False, None


def _grade(page: Page, lines: list[Line]) -> dict[Line, float]:
    """The weight of each line that speaks of a paywall in the page's own words."""
    short = [
        line for line in lines if _SHORTEST_NOTICE <= utf8_length(line.text) <= _LONGEST_NOTICE
    ]
    grades = {}
    for line in short if _WORDING.find(". ".join([line.text for line in short])) else ():
        matches = _WORDING.find(line.text) and _WORDING.find(own_words(page, line))
        kinds = {match.kind for match in matches}
        if NOISE in kinds:
            continue
        if "reading-on" in kinds and len(kinds) > 1:
            grades[line] = max(SURE, matches[0].weight)
        elif "paywall" in kinds:
            grades[line] = matches[0].weight
    return grades


def _declared_free(page: Page) -> bool | None:
    values = {value.lower() for value in _IS_FREE.findall("".join(page.json_ld_sources.values()))}
    return "false" not in values if values else None


def _in_paywall_elements(page: Page) -> list[Line]:
    nodes = map(page.node, page.rows_by_class(*_PAYWALL_CLASSES))
    groups = (page.lines_in(node.start, node.end) for node in islice(nodes, _MOST_NAMED_LINES))
    return [line for lines in groups if len(lines) <= _MOST_NAMED_LINES for line in lines]
