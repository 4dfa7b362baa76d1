"""The names that can be a post's author."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from smallprint import Page, Span, Structure, lazy_pattern
from smallprint_markup.units._dates import has_date, is_date, read_dates

_AUTHOR_WORDS = "author user name nick commenter poster creator reviewer fn".split()
_AUTHOR_CLASS = lazy_pattern(
    r"author(?!i[tz])|user[-_]?(?:name|link|nick|card)|(?:nick|display|member)[-_]?name|hnuser|uname"
    r"|comment(?:er|[-_]user)|poster|creator|reviewer|(?:^|\s)(?:fn|user|nick|name)(?:\s|$)"
)
# Each pattern starts with a literal, which is many times quicker to search for.
_PROFILE_LINKS = (
    lazy_pattern(
        r"/(?:[@~]|(?:u|users?|members?|memberlist|profiles?|people|author|space)[/?.\0-])"
    ),
    lazy_pattern(r"=(?:(?<=[?&]uid=)|(?<=mod=)space\b|(?<=action=)profile|(?<=showuser=))"),
)
_OTHER_FIELD = lazy_pattern(r"title|status|group|location|role|login|register|signup|sign_?in")
_DECORATION = lazy_pattern(r"(?<!has-)(?<!with-)avatar|badge|rank|signature|\bbio\b")
# A menu's item, a count or a labelled value.
_NO_NAME = lazy_pattern(
    r"(?:[Vv]iew|[Ss]end|[Vv]isit|[Ff]ind) |[Pp]rofile$|[Aa]lbums$|发消息|私信|资料$"
    r"|^[\d.,]+[kKmM万]? |^[ -@]{1,3}$|: |："
)
_OTHER_PERSON = lazy_pattern(
    r"^(?:last )?edited\b(?!.*(?:asked|answered))"
    r"|(?:(?:edited|modified) by|(?:reply|replying|replied) to|回复|回覆)\W*$"
)
_REACTION = lazy_pattern(r"(?:liked|thanked|upvoted) by")
_FILLER = lazy_pattern(
    r"(?:[\W\d_]|by|says|said|wrote|on|at|post(?:ed)?|replied|reply|message|commented|answered|edited"
    r"|asked|发表于|發表於|发布于|回复于|作者|说|說|楼|樓)*+",
    re.IGNORECASE,
)
_LONGEST_NAME = 48  # characters
_LARGEST_NAME = 24  # atoms
_LARGEST_LABEL = 48  # atoms, in an element that holds a name and says whose it is
_LABEL_HEIGHT = 3  # ancestors of the name, at most, up to that element
_REACTION_HEIGHT = 8  # the same for a list of voters, each of whom can have a card
_CARD_LINES = 5  # from an editor's name to the date under the author's
_LONGEST_LINE = 200  # atoms


class Name(NamedTuple):
    """The atoms `start:end`, in the element at `row`."""

    start: int
    end: int
    row: int


def is_filler(text: str) -> bool:
    """What may stand beside an author and a date: "by", "#12", "says:"."""
    return _FILLER.fullmatch(text) is not None


def name_rows(page: Page) -> list[int]:
    """The elements whose class, property or link says that they name a person."""
    rows = set(page.rows_by_class(*_AUTHOR_WORDS, where=_names_person))
    typed = page.rows_with("itemprop")
    rows.update(row for row in typed if page.attribute(row, "itemprop") in ("author", "creator"))
    links, attribute = page.rows("a"), page.attribute
    addresses = [f"/{attribute(row, 'href')}\0" for row in links]
    joined, ends = "".join(addresses), list(accumulate(map(len, addresses)))
    for pattern in _PROFILE_LINKS:
        rows.update(links[bisect_right(ends, found.start())] for found in pattern.finditer(joined))
    return sorted(rows)


def _names_person(classes: str) -> bool:
    return _AUTHOR_CLASS.search(classes.lower()) is not None


def read_names(tree: Structure, rows: list[int]) -> list[Name]:
    """Those that hold just a name, outside sentences and quotations. The innermost wins."""
    names: list[Name] = []
    for row in rows:
        if tree.atom_count(row) > _LARGEST_NAME:
            continue
        worded = tree.worded(tree.starts[row], tree.ends[row])
        # The name's element can hold the date too.
        if len(worded) > 1 and tree.owners[worded[0]] == row and is_date(tree.prose[worded[-1]]):
            del worded[1:]
        if worded and _is_name(tree, name := Name(worded[0], worded[-1] + 1, row)):
            if names and row < tree.stops[names[-1].row]:
                names.pop()
            if _stands_apart(tree, name):
                names.append(name)
    return names


def name_beside_date(tree: Structure, block: int) -> Name | None:
    """Where no markup names the author: the few words that stand closest to a line's date."""
    page, first = tree.page, tree.page.line_index(tree.starts[block])
    lines = [x for x in range(first, len(page.lines))[:4] if page.lines[x].block == block]
    if (date := next(read_dates(tree, lines, Span(0, 0)), None)) is None:
        return None
    index = page.line_index(date.start)
    near = page.lines[max(index - 1, 0) : index + 2]
    sides = range(near[0].start, date.start)[::-1], range(date.end, near[-1].end)
    atoms = [
        x for side in sides for x in [x for x in side[:12] if not is_filler(tree.prose[x])][:1]
    ]
    if not atoms:
        return None

    def closeness(atom: int) -> tuple[int, bool]:
        box = page.enclosing(min(atom, date.start), max(atom + 1, date.end))
        return box, page.line_index(atom) == index

    atom = max(atoms, key=closeness)
    name = Name(atom, atom + 1, tree.owners[atom])
    return name if _is_name(tree, name) else None


def other_role(tree: Structure, name: Name) -> Span | None:
    """The words beside a name that make it an editor's, or that of whom a post answers."""
    # An editor's card, dated below the name, can stand before the author's.
    index = tree.page.line_index(name.start)
    near = tree.page.lines[index + 1 : index + _CARD_LINES]
    is_edit = near and near[0].text.startswith("edited ")
    if is_edit and any(line.text.startswith(("asked ", "answered ")) for line in near[2:]):
        return Span(near[0].start, near[0].end)
    read = name.start
    for height, up in enumerate(tree.ancestors(name.row, _REACTION_HEIGHT)):
        if tree.starts[up] < read and tree.atom_count(up) < _LARGEST_LABEL:
            read = tree.starts[up]
            before = " ".join("".join(tree.prose[read : name.start])[-300:].lower().split())
            # A list of names can follow a reaction. With a date, the words are an earlier post's.
            is_reaction = _REACTION.search(before) and not has_date(before)
            # In an earlier line, the Chinese for "reply to" is the last post's button.
            is_button = (
                before.endswith(("回复", "回覆")) and tree.page.lines[index].start >= name.start
            )
            if is_reaction or (
                height < _LABEL_HEIGHT and not is_button and _OTHER_PERSON.search(before)
            ):
                return Span(read, name.start)
    return None


def _is_name(tree: Structure, name: Name) -> bool:
    line = tree.page.lines[tree.page.line_index(name.start)]
    if name.end > line.end or line.end - line.start > _LONGEST_LINE:
        return False
    parts = tree.prose[name.start : name.end]
    text = " ".join("".join(parts).split())
    if not 1 < len(text) <= _LONGEST_NAME or text.count(" ") > 4:
        return False
    if _is_other_field(tree.classes[name.row], tree.classes[tree.owners[name.start]]):
        return False
    for row in (name.row, *tree.ancestors(name.row, 3)):
        classes = tree.classes[row].lower()
        if tree.tags[row] in ("blockquote", "pre") or "quote" in classes or "mention" in classes:
            return False
    return not _NO_NAME.search(text) and not has_date(" ".join(parts))


@lru_cache(maxsize=1024)
def _is_other_field(classes: str, inner_classes: str) -> bool:
    """Where an author lives, an avatar's initial, a badge or a motto."""
    first, *others = classes.lower().split() or [""]
    named = " ".join([first, *(name for name in others if name.startswith("author"))])
    return bool(
        _OTHER_FIELD.search(named) or _DECORATION.search(f"{first} {inner_classes.lower()}")
    )


def _stands_apart(tree: Structure, name: Name) -> bool:
    """Whether lifting the name leaves no sentence with a hole. Other elements may be beside it."""
    line = tree.page.lines[tree.page.line_index(name.start)]
    for side in (range(line.start, name.start)[::-1], range(name.end, line.end)):
        for atom in side[:4]:
            owner, text = tree.owners[atom], tree.prose[atom][:_LONGEST_LINE].strip()
            if text and owner <= name.row < tree.stops[owner]:
                opens_words = atom >= name.end and text.startswith((":", "：", "("))
                if not (opens_words or is_filler(text) or has_date(" ".join(text.split())[:60])):
                    return False
            if text or tree.prose[atom] == "\n":
                break
    return True
