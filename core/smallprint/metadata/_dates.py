"""Reads the days of publication and of the last change."""

from __future__ import annotations

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.metadata._calendar import days_apart, find_day, has_year
from smallprint.metadata._candidates import Candidate, clean, first
from smallprint.metadata._declared import Declared, declares_work
from smallprint.metadata._nearby_lines import NearbyLines

_PUBLISHED_TAGS = """article:published_time citation_publication_date citation_date
    og:published_time og:article:published_time itemprop:datepublished datepublished dcterms.issued
    dc.date.issued parsely-pub-date sailthru.date pubdate publishdate publish_date publish-date
    publication_date published_time published_at article.published bytedance:published_time
    og:release_date dcterms.created itemprop:datecreated""".split()
_VAGUE_TAGS = ("date", "dc.date", "dcterms.date", "ms.date")
_MODIFIED_TAGS = """article:modified_time og:updated_time itemprop:datemodified dcterms.modified
    dc.date.modified last-modified lastmod""".split()
_DATED_PATH = lazy_pattern(r"/t?((?:19|20)\d\d)[-/]?(\d\d)[-/]?(\d\d)(?![0-9])")
_CHANGED = lazy_pattern(
    r"updat|modifi|edited|revised|reviewed|changed|aktualisier|geändert|bearbeitet|à jour|actualiza"
    r"|atualiza|aggiorna|bijgewerkt|gewijzigd|aktualiz|uppdater|oppdater|opdater|päivitetty"
    r"|güncelle|обновл|оновл|更新|修改|编辑于|수정"
)
_PUBLISHED = lazy_pattern(
    r"pub+li|posted|created|asked|submitted|veröffentlich|erstellt|gepostet|erschienen|verfasst"
    r"|geplaatst|julkaistu|yayın|публик|публік|发布|发表|發布|發表|公開|投稿|掲載|입력"
)
_UNRELATED = lazy_pattern(
    r"join|regist|since|expire|until|ends|deadline|due|valid|deliver|arriv|born|accessed|retrieved"
    r"|founded|release date|effective|last (?:post|repl|activ|seen|visit)|最后回复|注册|截止|加入"
    r"|erscheinungs|received|accepted|eingegangen|angenommen|dabei seit|abgerufen|gültig|reçu"
    r"|accepté|recibido|aceptado|recebido|aceito|收稿|录用|接受日期|修回|出生"
)
_DATELINE_END = lazy_pattern(r"\)? ?[-–—|:] ")
_DATE_CLASS = lazy_pattern(r"dat[eu]|time|meta|author|byline|post|publi", re.IGNORECASE)
_CLOCK_TIME = lazy_pattern(r"\W{1,3}(?:\w{1,3} )?\d\d?:\d\d")
_PROFILE_CLASS = lazy_pattern("profile|user")
_VALUE = r"""\\?["']?\s?[:=]\s?(?:JsDecode\()?\\?["']?(1\d{9}(?:\d{3})?(?!\d)|\d{4}-\d\d-\d\d)"""
# Each begins with a fixed string, which is searched for many times faster than a choice.
_VARIABLES = (
    lazy_pattern(rf"ublish(?:ed)?(?:_?(?:[Tt]ime|[Dd]ate)|At)?{_VALUE}"),
    lazy_pattern(rf"create_time{_VALUE}"),
    lazy_pattern(rf"var ct{_VALUE}"),
)
_DATE_NAME = lazy_pattern(r"(?:publish|pub|post|create)(?:ed)?[-_]?(?:time|date)", re.IGNORECASE)
_CHINA = datetime.timezone(datetime.timedelta(hours=8))
_MOST_HEADLINE_ATOMS = 12
_LONGEST_SUFFIX = len(" року.")
_MOST_OTHER_CHARACTERS = 80  # in a line that gives a day
_LONGEST_DATELINE = 70  # characters
_LONGEST_PLACE = 40  # characters, before a dateline's day
_BYLINE_LINES = 4  # from the headline
_BYLINE_ELEMENTS = 60


class Days(NamedTuple):
    """The candidates, best first."""

    published: list[Candidate]
    modified: list[Candidate]


def read_days(declared: Declared, near: NearbyLines, language: str | None, url: str | None) -> Days:
    def days(*candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in chain(*candidates):
            if day := find_day(candidate.value, language):
                yield Candidate(day[0], candidate.origin, candidate.row)

    json_ld = declared.json_ld
    # Later entities and tags describe comments and other pages.
    stated = first(days(json_ld("datePublished"))) + first(days(declared.meta(*_PUBLISHED_TAGS)))
    stated = stated or first(days(json_ld("dateCreated"), declared.meta(*_VAGUE_TAGS)))
    shown = _shown(near, near.closest if stated else near.opening, language, anywhere=False)
    modified = [*days(json_ld("dateModified"), declared.meta(*_MODIFIED_TAGS)), *shown.modified[:1]]
    published = _reconcile(stated, shown.published[:1])
    if not published and (path := _DATED_PATH.search(url or "")):
        published = first(days([Candidate("-".join(path.groups()), "url", 0)]))
    if not published and not shown.modified:
        distant = _shown(near, near.rest, language, anywhere=True)
        published, modified = distant.published[:1], modified or distant.modified[:1]
    if not published and not modified:
        published = _in_headline(near, language) or _dateline(near, language)
        published = published or _labelled_nearby(near, language)
        is_article = near.page.meta("og:type") == "article" or declares_work(near.page)
        if not published and (is_article or _has_empty_date(near)):
            published = _in_scripts(near, language)
    return Days(published or shown.modified[:1] or modified[:1], modified)


def _reconcile(stated: list[Candidate], shown: list[Candidate]) -> list[Candidate]:
    """The byline wins if it is a time zone away, or earlier than a day stamped on a move."""
    if not (stated and shown) or shown[0].value == stated[0].value:
        return stated + shown
    ours, theirs = shown[0].value, stated[0].value
    wins = ours < theirs or days_apart(ours, theirs) == 1
    return shown + stated if wins else stated + shown


def _in_headline(near: NearbyLines, language: str | None) -> list[Candidate]:
    """A day that has an element of its own inside the headline."""
    atoms = near.page.atoms
    for atom in near.headline[:_MOST_HEADLINE_ATOMS]:
        found = find_day(atoms.prose[atom].strip()[:_LONGEST_DATELINE], language)
        owner = atoms.owners[atom]
        if found and found[1] == 0 and near.page.nodes.tags[owner] in ("time", "small", "span"):
            return [Candidate(found[0], "byline", owner)]
    return []


def _labelled_nearby(near: NearbyLines, language: str | None) -> list[Candidate]:
    """The one day outside the content that is called the day of publication."""
    lines = near.page.lines
    days = {
        candidate.value: candidate
        for place in near.outskirts
        if has_year(lines[place].text)
        for candidate, label in _written(near, place, language)
        if _PUBLISHED.search(label) and not near.is_elsewhere(candidate.row)
    }
    return list(days.values()) if len(days) == 1 else []


def _dateline(near: NearbyLines, language: str | None) -> list[Candidate]:
    """The day with which a press release opens, as in "Leeds, 4 March 2026 - The ..."."""
    for line in near.first_paragraphs:
        found = find_day(line.text[:_LONGEST_DATELINE], language)
        if found and found[1] <= _LONGEST_PLACE and _DATELINE_END.match(line.text, found[2]):
            return [Candidate(found[0], "byline", line.block)]
    return []


def _shown(near: NearbyLines, places: list[int], language: str | None, *, anywhere: bool) -> Days:
    """The first days shown. Far from the headline, only a labelled or marked day counts."""
    page, found, is_submission = near.page, Days([], []), False
    lines, times = page.lines, dict[int, list[int]]()
    for row in page.rows("time"):
        times.setdefault(page.line_index(page.nodes.starts[row]), []).append(row)
    for place in (x for x in places if x in times or has_year(lines[x].text)):
        stamped = _time_elements(near, place, times.get(place, [])[:2], language)
        for candidate, label in chain(stamped, _written(near, place, language)):
            is_change = _CHANGED.search(label) and not _PUBLISHED.search(label[-14:])
            is_marked = is_change or candidate.origin == "time" or _PUBLISHED.search(label)
            if _UNRELATED.search(label) or (
                anywhere and not is_marked and not _has_date_class(near, candidate.row)
            ):
                continue
            days = found.modified if is_change else found.published
            # A forum's post is published when it is submitted, and a paper later.
            replaces = is_submission and not is_change and "publi" in label
            if (days and not replaces) or near.is_elsewhere(candidate.row):
                continue
            if not _in_profile(near, candidate.row):
                days[:] = [candidate]
                is_submission = is_submission if is_change else "submitted" in label
        if found.published and (anywhere or found.modified) and not is_submission:
            break
    return found


def _in_profile(near: NearbyLines, row: int) -> bool:
    """Beside a forum post, a definition list tells when its writer joined."""
    nodes = near.page.nodes
    outer = nodes.parents[row]
    return nodes.tags[row] == "dd" and any(
        _PROFILE_CLASS.search(nodes.classes[r]) for r in (outer, nodes.parents[outer])
    )


def _has_date_class(near: NearbyLines, row: int) -> bool:
    nodes = near.page.nodes
    return any(
        _DATE_CLASS.search(name) for name in nodes.classes[row : min(row + 4, nodes.stops[row])]
    )


def _time_elements(
    near: NearbyLines, place: int, rows: list[int], language: str | None
) -> Iterator[tuple[Candidate, str]]:
    """The day of each `time` element in a line, with the words or names that say what it is."""
    page, starts = near.page, near.page.nodes.starts
    line = page.lines[place]
    for row in rows:
        text, stamp = page.node(row).text[:60], clean(page.attribute(row, "datetime") or "")
        if found := find_day(stamp, language):
            local = find_day(text, language)
            day = local[0] if local and days_apart(local[0], found[0]) == 1 else found[0]
            before = _label_before(near, place, page.text(line.start, starts[row]))
            label = f"{before} {text[:12]}".lower()
            if not (_CHANGED.search(label) or _UNRELATED.search(label)):
                names = f"{page.attribute(row, 'itemprop')} {page.nodes.classes[row]}".lower()
                if "publi" in names:
                    label = "published"
                elif not _PUBLISHED.search(label):
                    label = "modified" if _CHANGED.search(names) else ""
            yield Candidate(day, "time", row), label


def _written(
    near: NearbyLines, place: int, language: str | None
) -> Iterator[tuple[Candidate, str]]:
    """Each day written in a line that is not a sentence, with the words that lead up to it."""
    line = near.page.lines[place]
    text = near.spaced_text(place)
    while found := find_day(text, language):
        day, start, end = found
        label = _label_before(near, place, text[:start]).lower()
        others = len(text) - (end - start)
        is_labelled = _PUBLISHED.search(label) or _CHANGED.search(label)
        is_sentence = text.endswith((".", "。")) and others > _LONGEST_SUFFIX and not is_labelled
        is_short = others <= _MOST_OTHER_CHARACTERS
        # Beside a day for readers, one in ISO 8601 is for machines, and a style hides it.
        is_hidden = text.startswith("T", end) and find_day(text[end:], language)
        if not is_hidden and (_CLOCK_TIME.match(text, end) or (is_short and not is_sentence)):
            yield Candidate(day, "byline", line.block), label
        text = text[end:]


def _label_before(near: NearbyLines, place: int, before: str) -> str:
    """The words before a day, which may be a short line of their own."""
    previous = near.page.lines[place - 1].text if place else ""
    return before[-30:] or (previous if len(previous) <= 16 and not has_year(previous) else "")


def _has_empty_date(near: NearbyLines) -> bool:
    """Whether an element near the headline waits for a script to write the day into it."""
    page, nodes = near.page, near.page.nodes
    lines = page.lines[near.top : near.top + _BYLINE_LINES]
    rows = range(bisect_left(nodes.starts, lines[0].start), len(nodes.tags)) if lines else ()
    return any(
        nodes.starts[row] == nodes.ends[row] <= lines[-1].end
        and _DATE_NAME.search(f"{page.attribute(row, 'id')} {nodes.classes[row]}")
        for row in rows[:_BYLINE_ELEMENTS]
    )


def _in_scripts(near: NearbyLines, language: str | None) -> list[Candidate]:
    """Only if the scripts name one day: several belong to comments, products or other pages."""
    page = near.page
    sources = [(row, page.node(row).raw_text) for row in page.rows("script")]
    opening = "".join(line.text for line in page.lines[near.top : near.top + _BYLINE_LINES])
    is_chinese = (language or "").startswith("zh") or any("一" <= c <= "\u9fff" for c in opening)
    for variable in _VARIABLES:
        days: dict[str | None, int] = {}
        for row, source in sources:
            for found in variable.finditer(source):
                days.setdefault(_stamped_day(found[1], _CHINA if is_chinese else datetime.UTC), row)
                if len(days) > 1:
                    return []
        if days:
            return [Candidate(day, "script", row) for day, row in days.items() if day]
    return []


def _stamped_day(value: str, zone: datetime.tzinfo) -> str | None:
    if value.isdecimal():
        return datetime.datetime.fromtimestamp(int(value[:10]), zone).date().isoformat()
    found = find_day(value, None)
    return found[0] if found else None
