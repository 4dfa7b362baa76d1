"""Tells an author's name from the words around it."""

from __future__ import annotations

import re

from smallprint.base import lazy_pattern
from smallprint.metadata._calendar import find_day, has_year

_BEFORE_BY = r"""erstellt|eingestellt|geschrieben|verfasst|veröffentlicht|gepostet|[ée]crit|publié
    |posté|rédigé|escrito|publicado|postado|text[eo]?
    |(?:ein\ )?(?:gast)?(?:artikel|beitrag|interview|kommentar|bericht)"""
_LABEL = rf"""
    (?:(?:written|posted|published|story|words|text|reported|reporting|articles?|started|authored
        |created|submitted|analysis|opinion|review|recipe|post)\ )?by\b:?
    | (?:authors?(?:\(s\))?|writer|aut(?:or|eur|ore|rice)(?:[/*:]?in(?:nen)?|en|a|es|s|\(s\))?
        |texte?|verfasser(?:in)?|forfatter|författare|yazar|penulis|автор|текст)\ ?:
    | (?:(?:{_BEFORE_BY})\ )?(?:von|par|por)\b:?
    | (?:scritto\ da|a\ cura\ di|geschreven\ door|skrevet\ af|skrivet\ av)\b:?
    | (?-i:(?:[Dd]i|[Dd]oor|A[fv]|Autor(?:in|en)?)(?=\ [A-ZÀ-Þ]\w+\ [A-ZÀ-Þ]))
    | (?:本文|原文)?(?:作者|记者|記者|撰文|撰稿|著者|筆者|執筆|文)\ ?[:：/／|｜丨]
    | (?:本报)?(?:记者|記者|作者)\ """
_FLAGS = re.IGNORECASE | re.VERBOSE
_LOOSE_LABEL = lazy_pattern(r"By(?=[A-Z])|(?i:author)\b ?")
# A label opens the line, or follows a separator, a number or a time of day.
_LABEL_START = lazy_pattern(r"(?:[|·•/,–—\d(（-]|Uhr|[ap]m) |[(（]|\d(?!\d)")
_LABEL_ALONE = lazy_pattern(rf"(?:{_LABEL})\ ?", _FLAGS)
_POSTED_BY = lazy_pattern(
    r"(?:posted|published|filed|veröffentlicht|publiziert|geschrieben|publié|publicado"
    r"|dieser (?:beitrag|eintrag) wurde|this entry was)\b.{0,80}? (?:by|von|par|por) ",
    re.IGNORECASE,
)
_BARE_LABEL = lazy_pattern(
    r"(?:about the |über d(?:en|ie) )?(?:authors?|autor(?:in|en|a)?|auteurs?|автор)|作者",
    re.IGNORECASE,
)
_DENSE_LABEL = lazy_pattern(r"(?:作者|记者|記者|撰文|撰稿) ?[:：/／|｜丨] ?")
_AFTER_NAME = lazy_pattern(
    r"""\ ?[|·•⋅»/(（)）【《\[] | \ [-–—]\  | ,?\ (?:on|in|at|for|from|am)(?:\ |$)
    | ,?\ (?-i:le|el|il|op|um|à|vom|für|mit|unter|under|con|avec)(?:\ |$)
    | \ (?:(?:k?eine?|no|one|leave\ a)\ (?:komment|comment)|veröffentlicht|aktualisiert|publi[éc]
        |fotos?\b|illustration)
    | \.?\ ?(?:last\ )?(?:updated|published|posted|reviewed|edited|medically|fact.check)
    | ,?\ (?:mon|tues|wednes|thurs|fri|satur|sun)day
    | (?:^|,?\ )(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?\ \d
    | ,?\ \d | \d{4}[-/.年]
    | \ ?(?:来源|來源|责任编辑|编辑|編輯|发布|發布|时间|時間|日期|发表于|浏览|阅读)""",
    _FLAGS,
)
_NAME_SEPARATOR = lazy_pattern(r" ?; ?|,? (?:and|&|und|et|y) |, ?|[、，]")
_ROLE = lazy_pattern(
    r"""\b(?:editor|writer|reporter|correspondent|contributor|columnist|manager|director|founder
    |\w*(?:redakteur|korrespondent|leiter|sprecher|führer|referent)(?:in)?|journalist\w*
    |ceo|cto|president|officer|analyst|specialist|engineer|producer|head|lead|senior|expert)\b""",
    _FLAGS,
)
_DEGREE = lazy_pattern(r"(?:[A-Z]\.?){2,6}(?:-[A-Z]+)?®?|Ph\.? ?D\.?|MSc|BSc|Esq\.?|Jr\.?|Sr\.?")
_PLACEHOLDERS = frozenset(
    """admin administrator unknown anonymous user none null undefined default webmaster root guest
    member by the on follow about written posted published updated login register online offline
    http https mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday
    autor autorin auteur text von par por unbekannt anonym gast
    facebook twitter linkedin instagram email
    contributors type category collection review 佚名 未知 管理员 作者 联系作者 关注""".split()
)
_NOT_A_NAME = lazy_pattern(
    r"""^follow\b|://|www\.|[{}<>?!=*$€£]|^\W|\w[@:.]\w+\.\w|:\ (?=.)
    |\b(?:authors?|from|get|bio|posts|view|share|sign|log|read|comments?|account|our|your|you|is|was
    |this|more|all|beiträge|person)\b""",
    _FLAGS,
)
_CUES = lazy_pattern(
    r"by|aut[heor]|writer|von|p[ao]r|text|verfasser|forfatter|yazar|penulis|d[ia] |door|a[fv] "
)
# "Von" opens a byline, and "von" a surname.
_SURNAME = lazy_pattern(r"(?:von|par|por|[Dd]i|[Dd]oor|A[fv]) |Von \w+(?:,|$)")
_TITLE_BEFORE = lazy_pattern(
    r"^[\w-]*(?:Expert|Redakteur|Autor|Korrespondent|Reporter)(?:e|in)? (?=\w+ \w)"
)
_MOST_WORDS = 6
_LONGEST_NAME = 60


def after_label(line: str) -> str | None:
    """What follows "By" or its like, if the line is worded as a byline."""
    if line.isascii() and not _CUES.search(line.lower()):
        return None
    label = _BARE_LABEL.fullmatch(line) or _LABEL_ALONE.match(line)
    for separator in () if label else _LABEL_START.finditer(line):
        if label := _LABEL_ALONE.match(line, separator.end()):
            break
    label = label or _DENSE_LABEL.search(line) or _POSTED_BY.match(line)
    return line[label.end() :] if label else None


def declared_names(text: str) -> str | None:
    """The value of an author field, unless it is a placeholder or an address."""
    if not _SURNAME.match(text) and (label := _leading_label(text)):
        text = text[label.end() :]
    text = _TITLE_BEFORE.sub("", text.lstrip("@"))
    if "; " in text and "," in text:
        # "Doe, Jane; Roe, Rick" needs its semicolons.
        return text
    return _join(_NAME_SEPARATOR.split(text))


def shown_names(text: str) -> str | None:
    """The names with which a byline's text begins."""
    if label := _leading_label(text):
        text = text[label.end() :]
    if has_year(text) and (day := find_day(text, "de")) is not None:
        text = text[: day[1]]
    if after := _AFTER_NAME.search(text):
        text = text[: after.start()]
    return _join(_NAME_SEPARATOR.split(text.strip(" ,.:@").removesuffix(" and")))


def _leading_label(text: str) -> re.Match[str] | None:
    return _LABEL_ALONE.match(text) or _LOOSE_LABEL.match(text)


def _join(parts: list[str]) -> str | None:
    names: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        if names and _DEGREE.fullmatch(part):
            continue
        if not _is_name(part) or (names and _ROLE.search(part)):
            break
        names.append(part)
    return ", ".join(dict.fromkeys(names)) or None


def _is_name(text: str) -> bool:
    return (
        1 < len(text) <= _LONGEST_NAME
        and text.count(" ") < _MOST_WORDS
        and text.lower() not in _PLACEHOLDERS
        and any(map(str.isalpha, text))
        and not _NOT_A_NAME.search(text)
    )
