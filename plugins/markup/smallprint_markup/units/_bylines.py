"""The names and dates that can be a post's byline."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from smallprint import PREFORMATTED, Line, Page, Structure, lazy_pattern

_AUTHOR_CLASS = lazy_pattern(
    r"author(?!i[tz])|user[-_]?(?:name|link|nick)|(?:nick|display|member)[-_]?name|hnuser|uname"
    r"|comment(?:er|[-_]user)|poster|creator|reviewer|(?:^|\s)(?:fn|user|nick|name)(?:\s|$)"
)
# Each pattern starts with a literal, which is many times quicker to search for.
_PROFILE_PATH = lazy_pattern(
    r"/(?:[@~]|(?:u|users?|members?|memberlist|profiles?|people|author|space)(?:[/?.-]|$))"
)
_PROFILE_QUERY = lazy_pattern(r"[?&](?:uid=|mod=space\b|action=profile|showuser)")
_AUTHOR_WORDS = "author user name nick commenter poster creator reviewer fn".split()
_NOT_A_NAME = lazy_pattern(r"title|status|group|location|role|login|register|signup|sign_?in")
_BESIDE_A_NAME = lazy_pattern(
    r"(?<!has-)(?<!with-)avatar|badge|rank|signature|\bbio\b", re.IGNORECASE
)
_DATE_CLASS = lazy_pattern(r"(?:post|relative|comment)-?(?:date|time|when)|timeago")
_TIMED = lazy_pattern(r"\d:\d\d|\bago\b|[秒钟时天周月年]前")
_COMMAND = lazy_pattern(
    r"(?:[Vv]iew|[Ss]end|[Vv]isit|[Ff]ind) |[Pp]rofile$|[Aa]lbums$|发消息|私信|资料$"
)
_COUNT = lazy_pattern(r"[\d.,]+[kKmM万]? ")
_MAY_BE_DATE = lazy_pattern(r"\d\W|\W\d|\d.*前|ago|now|半|刚刚|月")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
# The whole pattern is slow, and most lines with a figure in them have none of these parts.
_DATE_PART = lazy_pattern(rf"\d[-/.:]\d|[前月刚]|ago|now|vor |il y a|hace |\b{_MONTH}")
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?"
_UNIT = r"(?:sec|min|h|d|w|mo|y)[a-z]{0,6}\.?"
_AGO = (
    rf"\b(?:\d+ ?|an? |one ){_UNIT} ago|just now|vor \d+ \w+|il y a \d+ \w+|hace \d+ \w+"
    r"|(?:\d+|半) ?(?:秒|分钟|分鐘|小时|小時|天|周|週|个月|個月|月|年)前|刚刚"
)
_DAY = (
    rf"\b{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?\b(?:,? ['’]?\d{{2,4}}(?![:\d]))?"
    rf"|\b\d{{1,2}}(?:st|nd|rd|th|\.)?[ -]{_MONTH}(?:,?[ -]\d{{2,4}}(?![:\d]))?"
    r"|(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/]\d\d?[-/]\d\d)"
    rf"|\b{_MONTH} \d{{4}}"
    r"|(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日"
)
_NEAR_DAY = r"(?:today|yesterday|[a-z]{3,6}day|今天|昨天|前天|\d\d-\d\d)"
_AT = r",? ?(?:at |- |@ )?"
_DATE = lazy_pattern(
    rf"{_AGO}|(?:{_DAY})(?:{_AT}{_CLOCK})?|{_NEAR_DAY}{_AT}{_CLOCK}", re.IGNORECASE
)
_ISO_DAY = lazy_pattern(r"\d{4}-\d\d-\d\d")
_MOMENT = lazy_pattern(rf"{_AGO}|{_CLOCK}", re.IGNORECASE)
_OTHER_DATE = lazy_pattern(
    r"join|regist|since|edit|updated|modified|last |注册|註冊|登录|登錄|编辑|編輯|加入"
)
_OTHER_PERSON = lazy_pattern(
    r"^(?:last )?edited\b(?!.*(?:asked|answered))"
    r"|(?:(?:edited|modified|liked|thanked) by|(?:reply|replying|replied) to|回复|回覆)\W*$"
)
_FILLER = lazy_pattern(
    r"(?:[\W\d_]|by|says|said|wrote|on|at|post(?:ed)?|replied|reply|message|commented"
    r"|answered|asked|发表于|發表於|发布于|回复于|作者|说|說|楼|樓)*+",
    re.IGNORECASE,
)
_QUOTE_CLASS = lazy_pattern(r"quote|mention", re.IGNORECASE)
_LONGEST_NAME = 48  # characters
_LONGEST_DATE = 60  # characters, with the time of day
_LONGEST_BYLINE = 200  # characters; a longer line is the post's own words
_LONGEST_LINE = 200  # atoms
_LARGEST_NAME = 24  # atoms
_SEARCHED_LINES = 16
_SEARCHED_ROWS = 30  # after a name


class Author:
    """A name: the atoms `start:end`, in the element at `row`."""

    def __init__(self, row: int, start: int, end: int, line: int) -> None:
        self.row, self.start, self.end, self.line = row, start, end, line


class Date(NamedTuple):
    start: int
    end: int
    line: int
    score: int


def is_filler(text: str) -> bool:
    """What may stand beside an author and a date: "by", "#12", "says:"."""
    return _FILLER.fullmatch(text) is not None


def is_date(text: str) -> bool:
    """Whether a line says little besides a date."""
    if not _MAY_BE_DATE.search(text) or not _DATE_PART.search(text.lower()):
        return False
    if (rest := _DATE.sub("", text)) == text:
        return False
    # A Chinese character says about as much as three letters.
    return len("".join(filter(str.isalpha, rest)).encode()) <= 18


def author_rows(page: Page) -> list[int]:
    """The elements whose class, property or link says that they name a person."""
    rows = set(page.rows_by_class(*_AUTHOR_WORDS, where=_names_author))
    for row in page.rows("a"):
        href = page.attribute(row, "href") or ""
        if _PROFILE_PATH.search(f"/{href}") or ("=" in href and _PROFILE_QUERY.search(href)):
            rows.add(row)
    for row in page.rows_with("itemprop"):
        if page.attribute(row, "itemprop") in ("author", "creator"):
            rows.add(row)
    return sorted(rows)


def _names_author(classes: str) -> bool:
    return _AUTHOR_CLASS.search(classes.lower()) is not None


def read_authors(tree: Structure, rows: Iterable[int]) -> list[Author]:
    """Those that hold just a name, outside sentences and quotations. The innermost wins."""
    authors: list[Author] = []
    for row in rows:
        start, end = tree.starts[row], tree.ends[row]
        if end - start > _LARGEST_NAME:
            continue
        while start < end and not _has_words(tree.prose[start]):
            start += 1
        while start < end and not _has_words(tree.prose[end - 1]):
            end -= 1
        if start == end or _is_quoted(tree, row):
            continue
        author = Author(row, start, end, tree.page.line_index(start))
        if _is_name(tree, author):
            if authors and row < tree.stops[authors[-1].row]:
                authors.pop()
            if _stands_apart(tree, author) and not _is_someone_else(tree, author):
                authors.append(author)
    return authors


def names_beside_dates(tree: Structure) -> list[Author]:
    """Where no markup names the authors: the few words that stand closest to each time of day."""
    page, nodes = tree.page, tree.page.nodes
    lines = page.lines
    timed = [
        index
        for index, (_, _, _, text) in enumerate(lines)
        if len(text) < _LONGEST_DATE and (":" in text or "ago" in text or "前" in text)
        if _TIMED.search(text)
    ]
    authors: dict[int, Author] = {}
    for index in timed if len(timed) > 2 else ():
        if date := _date_in(tree, lines[index], Author(0, 0, 0, 0)):
            start, end, _ = date
            before = _first_words(page, range(start - 1, lines[max(index - 1, 0)].start - 1, -1))
            after = _first_words(page, range(end, lines[min(index + 1, len(lines) - 1)].end))
            depths = {
                atom: nodes.depths[page.enclosing(min(atom, start), max(atom + 1, end))]
                for atom in (before, after)
                if atom is not None
            }
            if depths:
                atom = max(depths, key=depths.__getitem__)
                author = Author(page.atoms.owners[atom], atom, atom + 1, page.line_index(atom))
                if _is_name(tree, author) and not _is_quoted(tree, author.row):
                    authors[author.row] = author
    return [authors[row] for row in sorted(authors)]


def _first_words(page: Page, atoms: range) -> int | None:
    return next((atom for atom in atoms[:12] if not is_filler(page.atoms.prose[atom])), None)


def _has_words(text: str) -> bool:
    return text != "" and not text.isspace()


def _is_name(tree: Structure, author: Author) -> bool:
    page = tree.page
    line = page.lines[author.line]
    if line.end - line.start > _LONGEST_LINE:
        return False
    if author.end > line.end or page.nodes.tags[line.block] in PREFORMATTED:
        return False
    parts = tree.prose[author.start : author.end]
    name = " ".join("".join(parts).split())
    if not 1 < len(name) <= _LONGEST_NAME or name.count(" ") > 4 or ": " in name or "：" in name:
        return False
    if _names_other_field(tree.classes[author.row]) or _COUNT.match(name):
        return False
    if _is_decoration(tree.classes[tree.owners[author.start]]):
        return False
    href = page.attribute(author.row, "href")
    if href and _NOT_A_NAME.fullmatch(href.partition("?")[0].rpartition("/")[2]):
        return False
    spaced = " ".join(parts)
    if _COMMAND.search(name) or (_MAY_BE_DATE.search(spaced) and _DATE.search(spaced)):
        return False
    return len(name) > 3 or not name.isascii() or any(map(str.isalpha, name))


@lru_cache(maxsize=1024)
def _names_other_field(classes: str) -> bool:
    first, *others = classes.lower().split() or [""]
    named = [first, *(name for name in others if name.startswith("author"))]
    return _is_decoration(first) or any(map(_NOT_A_NAME.search, named))


@lru_cache(maxsize=1024)
def _is_decoration(classes: str) -> bool:
    """An avatar's initial, a badge or a motto."""
    return _BESIDE_A_NAME.search(classes) is not None


@lru_cache(maxsize=1024)
def _is_quote_class(classes: str) -> bool:
    return _QUOTE_CLASS.search(classes) is not None


def _is_quoted(tree: Structure, row: int) -> bool:
    tags = tree.page.nodes.tags
    for node in [row, *tree.ancestors(row, 3)]:
        if tags[node] == "blockquote" or _is_quote_class(tree.classes[node]):
            return True
    return False


def _is_someone_else(tree: Structure, author: Author) -> bool:
    """Whether the words just before a name make it an editor's, or that of whom a post answers."""
    read = author.start
    for up in tree.ancestors(author.row, 3):
        start = tree.starts[up]
        if start == read or tree.atom_count(up) >= 48:
            continue
        read, before = start, "".join(tree.prose[start : author.start])[-300:].lower()
        may_be = "edited" in before or "by" in before or "repl" in before or "回" in before
        if may_be and _OTHER_PERSON.search(" ".join(before.split())):
            return True
    return False


def _stands_apart(tree: Structure, author: Author) -> bool:
    """Whether lifting the name leaves no sentence with a hole. Other elements may be beside it."""
    line, prose = tree.page.lines[author.line], tree.prose
    first, last = max(line.start, author.start - 4), min(line.end, author.end + 4)
    for atom in range(author.start - 1, first - 1, -1):
        if _has_words(prose[atom]) or prose[atom] == "\n":
            if not _is_no_sentence(tree, author, atom):
                return False
            break
    for atom in range(author.end, last):
        if _has_words(prose[atom]) or prose[atom] == "\n":
            return _is_no_sentence(tree, author, atom)
    return True


def _is_no_sentence(tree: Structure, author: Author, atom: int) -> bool:
    """Whether the text next to a name is another element's, or may be part of a byline."""
    owner = tree.owners[atom]
    if not owner <= author.row < tree.stops[owner]:
        return True
    text = " ".join(tree.prose[atom][:_LONGEST_BYLINE].split())
    opens_words = atom >= author.end and text.startswith((":", "：", "("))
    return opens_words or is_filler(text) or _DATE.search(text[:_LONGEST_DATE]) is not None


def read_dates(tree: Structure, lines: range, author: Author) -> Iterator[Date]:
    """The dates near a post's start, its author and its end, the likelier with a higher score."""
    page = tree.page
    around = range(max(author.line - 2, lines.start), min(author.line + 32, lines.stop))
    for index in sorted({*lines[:_SEARCHED_LINES], *around, *lines[-4:]}):
        line = page.lines[index]
        if len(line.text) > _LONGEST_BYLINE and index != author.line:
            continue
        if date := _date_in(tree, line, author):
            start, end, score = date
            label = page.text(line.start, end)[-40:]
            if len(line.text) < 20 and index and len(page.lines[index - 1].text) < 16:
                label += page.lines[index - 1].text * (index - 1 != author.line)
            label = label.replace(page.text(author.start, author.end), "")
            if not _OTHER_DATE.search(label.lower()):
                yield Date(start, end, index, score + (index == author.line))


def unwritten_date(tree: Structure, author: Author, post: int) -> str | None:
    """The day that a script would have written into an empty element near the name."""
    for row in range(author.row, min(author.row + _SEARCHED_ROWS, tree.stops[post])):
        if tree.tags[row] == "time" or _DATE_CLASS.search(tree.classes[row]):
            stamp = tree.page.attribute(row, "datetime") or tree.page.attribute(row, "title")
            day = _ISO_DAY.match(stamp or "")
            return day[0] if day and not tree.raw_prose(row).strip() else None
    return None


def _date_in(tree: Structure, line: Line, author: Author) -> tuple[int, int, int] | None:
    page, tags, first, last = tree.page, tree.page.nodes.tags, line.start, line.end
    if len(line.text) > 30 and not _MAY_BE_DATE.search(line.text[-_LONGEST_BYLINE:]):
        return None
    for atom in range(max(first, last - 60), last):
        if author.start <= atom < author.end or not _has_words(tree.prose[atom]):
            continue
        text, owner = " ".join(tree.prose[atom].split()), tree.owners[atom]
        if len(text) > _LONGEST_DATE:
            continue
        element = owner if tags[owner] == "time" else tree.parents[owner]
        start, end = tree.starts[element], tree.ends[element]
        is_apart = end <= author.start or author.end <= start
        is_time = tags[element] == "time" and is_apart and end <= last
        if is_date(text):
            end = _end_of_clock(page, atom + 1, last)
            return atom, end, int(is_time) + bool(_MOMENT.search(page.text(atom, end)))
        if is_time and len(page.text(start, end)) <= _LONGEST_DATE:
            return max(start, first), end, 1
        if (
            len(text) < 20
            and any(map(str.isdigit, text))
            and _DATE_CLASS.search(tree.classes[owner] + tree.classes[element])
        ):
            return atom, atom + 1, 1
    return None


def _end_of_clock(page: Page, end: int, limit: int) -> int:
    """The time of day can have an element of its own after the date."""
    for atom in range(end, min(end + 3, limit)):
        text = page.atoms.prose[atom].strip()
        if _MOMENT.fullmatch(text):
            return atom + 1
        if not is_filler(text):
            break
    return end
