"""The names and dates that can be a post's byline."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from smallprint.building._context import BuildContext
from smallprint.page import PREFORMATTED, Line, Page, line_index

_AUTHOR_CLASS = re.compile(
    r"author(?!i[tz])|user[-_]?(?:name|link|nick)|(?:nick|display|member)[-_]?name|hnuser|uname"
    r"|comment(?:er|[-_]user)|poster|creator|reviewer|(?:^|\s)(?:fn|user|nick|name)(?:\s|$)"
)
# Each pattern starts with a literal, which is many times quicker to search for.
_PROFILE_PATH = re.compile(
    r"/(?:[@~]|(?:u|users?|members?|memberlist|profiles?|people|author|space)(?:[/?.-]|$))"
)
_PROFILE_QUERY = re.compile(r"[?&](?:uid=|mod=space\b|action=profile|showuser)")
_AUTHOR_WORDS = "author user name nick commenter poster creator reviewer fn".split()
_NOT_A_NAME = re.compile(r"title|status|group|location|role|login|register|signup|sign_?in")
_BESIDE_A_NAME = re.compile(
    r"(?<!has-)(?<!with-)avatar|badge|rank|signature|\bbio\b", re.IGNORECASE
)
_DATE_CLASS = re.compile(r"(?:post|relative|comment)-?(?:date|time|when)|timeago")
_TIMED = re.compile(r"\d:\d\d|\bago\b|[秒钟时天周月年]前")
_COMMAND = re.compile(
    r"(?:[Vv]iew|[Ss]end|[Vv]isit|[Ff]ind) |[Pp]rofile$|[Aa]lbums$|发消息|私信|资料$"
)
_COUNT = re.compile(r"[\d.,]+[kKmM万]? ")
_MAY_BE_DATE = re.compile(r"\d\W|\W\d|\d.*前|ago|now|半|刚刚|月")
_QUOTE_CLASS = re.compile(r"quote|mention", re.IGNORECASE)
_LONGEST_NAME, _LONGEST_DATE, _LONGEST_BYLINE = 48, 60, 200
_LONGEST_LINE = 200  # atoms
_SEARCHED_LINES = 16


class Author(NamedTuple):
    row: int
    start: int
    end: int
    line: int


class Date(NamedTuple):
    start: int
    end: int
    line: int
    score: int


class _Wording(NamedTuple):
    date: re.Pattern[str]
    moment: re.Pattern[str]
    other_date: re.Pattern[str]
    other_person: re.Pattern[str]
    filler: re.Pattern[str]


@cache
def _wording() -> _Wording:
    """Compiled late, since few pages are threads."""
    month = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
    clock = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?"
    unit = r"(?:sec|min|h|d|w|mo|y)[a-z]{0,6}\.?"
    ago = (
        rf"\b(?:\d+ ?|an? |one ){unit} ago|just now|vor \d+ \w+|il y a \d+ \w+|hace \d+ \w+"
        r"|(?:\d+|半) ?(?:秒|分钟|分鐘|小时|小時|天|周|週|个月|個月|月|年)前|刚刚"
    )
    day = (
        rf"\b{month} \d{{1,2}}(?:st|nd|rd|th)?\b(?:,? ['’]?\d{{2,4}}(?![:\d]))?"
        rf"|\b\d{{1,2}}(?:st|nd|rd|th|\.)?[ -]{month}(?:,?[ -]\d{{2,4}}(?![:\d]))?"
        r"|(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/]\d\d?[-/]\d\d)"
        rf"|\b{month} \d{{4}}"
        r"|(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日"
    )
    near = r"(?:today|yesterday|[a-z]{3,6}day|今天|昨天|前天|\d\d-\d\d)"
    at = r",? ?(?:at |- |@ )?"
    return _Wording(
        re.compile(rf"{ago}|(?:{day})(?:{at}{clock})?|{near}{at}{clock}", re.IGNORECASE),
        re.compile(rf"{ago}|{clock}", re.IGNORECASE),
        re.compile(
            r"join|regist|since|edit|updated|modified|last |注册|註冊|登录|登錄|编辑|編輯|加入",
            re.IGNORECASE,
        ),
        re.compile(
            r"^(?:last )?edited\b(?!.*(?:asked|answered))"
            r"|(?:(?:edited|modified|liked|thanked) by"
            r"|(?:reply|replying|replied) to|回复|回覆)\W*$",
            re.IGNORECASE,
        ),
        re.compile(
            r"(?:[\W\d_]|by|says|said|wrote|on|at|post(?:ed)?|replied|reply|message|commented|answered|asked"
            r"|发表于|發表於|发布于|回复于|作者|说|說|楼|樓)*+",
            re.IGNORECASE,
        ),
    )


def is_filler(text: str) -> bool:
    """What may stand beside an author and a date: "by", "#12", "says:"."""
    return _wording().filler.fullmatch(text) is not None


def _author_classes(classes: Iterable[str]) -> set[str]:
    """One search of all the classes for each word costs far less than a pattern on each class."""
    joined = "\0".join(["", *classes, ""])
    lowered, found = joined.encode("ascii", "replace").lower().decode(), set()
    for word in _AUTHOR_WORDS:
        end = 0
        while (index := lowered.find(word, end)) >= 0:
            start, end = lowered.rfind("\0", 0, index) + 1, lowered.find("\0", index)
            if _AUTHOR_CLASS.search(lowered[start:end]):
                found.add(joined[start:end])
    return found


def author_rows(page: Page, root: int) -> list[int]:
    """The elements whose class, property or link says that they name a person."""
    nodes, stop = page.nodes, page.nodes.stops[root]
    classes = nodes.classes[root:stop]
    named = _author_classes(set(classes))
    rows = set(compress(range(root, stop), map(named.__contains__, classes))) if named else set()
    links = page.rows("a")
    for row in links[bisect_left(links, root) : bisect_left(links, stop)]:
        href = page.attribute(row, "href") or ""
        if _PROFILE_PATH.search(f"/{href}") or ("=" in href and _PROFILE_QUERY.search(href)):
            rows.add(row)
    for row in page.rows_with("itemprop"):
        if root <= row < stop and page.attribute(row, "itemprop") in ("author", "creator"):
            rows.add(row)
    return sorted(rows)


def read_authors(context: BuildContext, rows: Iterable[int]) -> list[Author]:
    """Those that hold just a name, outside sentences and quotations. The innermost wins."""
    page, nodes = context.page, context.page.nodes
    authors: list[Author] = []
    for row in rows:
        atoms = range(nodes.starts[row], nodes.ends[row])
        worded = [atom for atom in atoms[:24] if page.atoms.prose[atom].strip()]
        if not worded or len(atoms) > 24:
            continue
        author = Author(row, worded[0], worded[-1] + 1, line_index(page, worded[0]))
        if _is_name(page, author) and not _is_quoted(context, row):
            if authors and row < nodes.stops[authors[-1].row]:
                authors.pop()
            if _stands_apart(page, author) and not _is_someone_else(context, author):
                authors.append(author)
    return authors


def names_beside_dates(context: BuildContext, root: int) -> list[Author]:
    """Where no markup names the authors: the few words that stand closest to each time of day."""
    page, nodes = context.page, context.page.nodes
    lines = page.lines
    inside = range(line_index(page, nodes.starts[root]), line_index(page, nodes.ends[root]))
    timed = [
        index
        for index in inside
        if len(text := lines[index].text) < _LONGEST_DATE
        and (":" in text or "ago" in text or "前" in text)
        and _TIMED.search(text)
    ]
    authors: dict[int, Author] = {}
    for index in timed if len(timed) > 2 else ():
        if date := _date_in(page, lines[index], Author(0, 0, 0, 0)):
            start, end, _ = date
            before = range(start - 1, lines[max(index - 1, 0)].start - 1, -1)
            after = range(end, lines[min(index + 1, len(lines) - 1)].end)
            near = (
                next((atom for atom in side[:12] if not is_filler(page.atoms.prose[atom])), None)
                for side in (before, after)
            )
            depths = {
                atom: nodes.depths[page.enclosing(min(atom, start), max(atom + 1, end))]
                for atom in near
                if atom is not None
            }
            if depths:
                atom = max(depths, key=depths.__getitem__)
                author = Author(page.atoms.owners[atom], atom, atom + 1, line_index(page, atom))
                if _is_name(page, author) and not _is_quoted(context, author.row):
                    authors[author.row] = author
    return sorted(authors.values())


def _is_name(page: Page, author: Author) -> bool:
    line = page.lines[author.line]
    if line.end - line.start > _LONGEST_LINE:
        return False
    if author.end > line.end or page.nodes.tags[line.block] in PREFORMATTED:
        return False
    name = " ".join("".join(page.atoms.prose[author.start : author.end]).split())
    if not 1 < len(name) <= _LONGEST_NAME or name.count(" ") > 4 or ": " in name or "：" in name:
        return False
    if _COUNT.match(name) or _is_decoration(page.nodes.classes[page.atoms.owners[author.start]]):
        return False
    path = (page.attribute(author.row, "href") or "").partition("?")[0].rpartition("/")[2]
    first_class = "".join(page.nodes.classes[author.row].lower().split()[:1])
    if (
        _is_decoration(first_class)
        or _NOT_A_NAME.search(first_class)
        or _NOT_A_NAME.fullmatch(path)
    ):
        return False
    spaced = " ".join(page.atoms.prose[author.start : author.end])
    if _COMMAND.search(name) or (_MAY_BE_DATE.search(spaced) and _wording().date.search(spaced)):
        return False
    return len(name) > 3 or not name.isascii() or any(map(str.isalpha, name))


@lru_cache(maxsize=1024)
def _is_decoration(classes: str) -> bool:
    """An avatar's initial, a badge or a motto."""
    return _BESIDE_A_NAME.search(classes) is not None


@lru_cache(maxsize=1024)
def _is_quote_class(classes: str) -> bool:
    return _QUOTE_CLASS.search(classes) is not None


def _is_quoted(context: BuildContext, row: int) -> bool:
    nodes = context.page.nodes
    return any(
        nodes.tags[node] == "blockquote" or _is_quote_class(nodes.classes[node])
        for node in (row, *context.ancestors(row, 3))
    )


def _is_someone_else(context: BuildContext, author: Author) -> bool:
    """Whether the words just before a name make it an editor's, or that of whom a post answers."""
    page, nodes = context.page, context.page.nodes
    small = (up for up in context.ancestors(author.row, 3) if context.atom_count(up) < 48)
    for start in {nodes.starts[up] for up in small} - {author.start}:
        before = " ".join("".join(page.atoms.prose[start : author.start])[-300:].split())
        if before and _wording().other_person.search(before):
            return True
    return False


def _stands_apart(page: Page, author: Author) -> bool:
    """Whether lifting the name leaves no sentence with a hole. Other elements may be beside it."""
    line, owners, prose = page.lines[author.line], page.atoms.owners, page.atoms.prose
    stops = page.nodes.stops
    before = range(author.start - 1, max(line.start, author.start - 4) - 1, -1)
    after = range(author.end, min(line.end, author.end + 4))
    for side in (before, after):
        atom = next((atom for atom in side if prose[atom].strip() or prose[atom] == "\n"), None)
        if atom is None or not owners[atom] <= author.row < stops[owners[atom]]:
            continue
        text = " ".join(prose[atom][:_LONGEST_BYLINE].split())
        opens_words = side is after and text.startswith((":", "：", "("))
        if not (opens_words or is_filler(text) or _wording().date.search(text[:_LONGEST_DATE])):
            return False
    return True


def read_dates(page: Page, lines: range, author: Author) -> Iterator[Date]:
    """The dates near a post's start, its author and its end, the likelier with a higher score."""
    around = range(max(author.line - 2, lines.start), min(author.line + 32, lines.stop))
    for index in sorted({*lines[:_SEARCHED_LINES], *around, *lines[-4:]}):
        line = page.lines[index]
        if len(line.text) > _LONGEST_BYLINE and index != author.line:
            continue
        if date := _date_in(page, line, author):
            start, end, score = date
            label = page.text(line.start, end)[-40:]
            if len(line.text) < 20 and index and len(page.lines[index - 1].text) < 16:
                label += page.lines[index - 1].text * (index - 1 != author.line)
            if not _wording().other_date.search(label.replace(_name(page, author), "")):
                yield Date(start, end, index, score + (index == author.line))


def _name(page: Page, author: Author) -> str:
    return page.text(author.start, author.end)


def _date_in(page: Page, line: Line, author: Author) -> tuple[int, int, int] | None:
    nodes, (_, prose, _, owners, _) = page.nodes, page.atoms
    wording = _wording()
    if not _MAY_BE_DATE.search(line.text[-_LONGEST_BYLINE:]) and len(line.text) > 30:
        return None
    for atom in range(line.start, line.end)[-60:]:
        if author.start <= atom < author.end or not (text := " ".join(prose[atom].split())):
            continue
        owner = owners[atom]
        element = owner if nodes.tags[owner] == "time" else nodes.parents[owner]
        start, end = nodes.starts[element], nodes.ends[element]
        is_apart = end <= author.start or author.end <= start
        if len(text) > _LONGEST_DATE:
            continue
        is_time = nodes.tags[element] == "time" and is_apart and end <= line.end
        if _MAY_BE_DATE.search(text) and wording.date.search(text):
            # A Chinese character says about as much as three letters.
            if len("".join(filter(str.isalpha, wording.date.sub("", text))).encode()) <= 18:
                end = _end_of_clock(page, atom + 1, line.end)
                return atom, end, is_time + bool(wording.moment.search(page.text(atom, end)))
        elif is_time and len(page.text(start, end)) <= _LONGEST_DATE:
            return max(start, line.start), end, 1
        elif (
            len(text) < 20
            and any(map(str.isdigit, text))
            and _DATE_CLASS.search(nodes.classes[owner] + nodes.classes[element])
        ):
            return atom, atom + 1, 1
    return None


def _end_of_clock(page: Page, end: int, limit: int) -> int:
    """The time of day can have an element of its own after the date."""
    for atom in range(end, min(end + 3, limit)):
        text = page.atoms.prose[atom].strip()
        if _wording().moment.fullmatch(text):
            return atom + 1
        if not is_filler(text):
            break
    return end
