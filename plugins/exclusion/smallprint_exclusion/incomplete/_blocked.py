"""Tells a page that stands in for the content, such as a bot check, and names the cause.

A page earns points for a cause by its name, its wording and its markup, and loses some if someone
wrote it. The more points it has, the more other text it may hold. An article about such pages can
have the same name and words, but it has too much else to say.
"""

from __future__ import annotations

import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from smallprint import Hold, Line, Page, Scope, lazy_pattern
from smallprint.text import utf8_length
from smallprint_exclusion._phrases import NOISE, SURE, PhraseBook
from smallprint_exclusion._reading import fits, is_hidden, own_words, rows_around
from smallprint_exclusion._words import plain

# Of causes with equal points the first is named: a bot check is often sent as an error.
_MESSAGES = {
    "bot-check": "The page is a check for bots, which the site sent in place of its content."
    " Open the address in a browser, and save the page from there.",
    "sign-in-wall": "The page only asks its reader to sign in or subscribe."
    " Save it from a browser in which you are signed in.",
    "error-page": "The page is an error message, such as “not found” or “access denied”."
    " Check the address, or save the page again later.",
    "redirect-stub": "The page only sends its reader to another address. Save that page instead.",
    "placeholder-page": "The page is only a placeholder, and has no content yet.",
    "script-shell": "The page has only its menus: a script fills in its content, and none has run."
    " Fetch it with --render, or save it from a browser once it has loaded.",
}
_WORDING = PhraseBook(Path(__file__).with_name("blocked.toml"))

# Points for the title or heading, a message, advice such as "try again", and telling markup.
_NAME = 2
_MESSAGE = 2
_ADVICE = 1
_MARKUP = 2
_NOINDEX = 1
# Points lost for an author or a date, and again for explaining a message ("this error means").
_WRITTEN = -2
# The most other text, in bytes, that a page with so many points may hold.
_ROOM = {2: 100, 3: 300, 4: 700, 5: 1500, 6: 4000}
# Without a name, this is all the text that a page's messages and the rest come to.
_LARGEST_UNNAMED = 1500
# A page with no more lines is read whole, since its message may lie outside the scope.
_FEW_LINES = 15
# A shorter line is a label or a menu's entry, and a longer one is no message.
_SHORTEST_PROSE = 40
_LONGEST_MESSAGE = 600
_LONGEST_NAME = 200
_LINES_OF_SHELL = 3
_MOST_HEADINGS = 5
# The ids of the elements that React, Vue and their like fill, and the most bytes kept beside one.
_MOUNTS = frozenset({"root", "app", "__next", "__nuxt", "___gatsby"})
_LARGEST_SHELL = 100

_NAME_BREAK = lazy_pattern(r"[|｜:：·•!！,，.。…_()（）\[\]–—»]| - |(?<![a-z])-|-(?![a-z])")
_STATUS = lazy_pattern(r"(?<!\d)(?:30[1278]|40[0-8]|410|429|451|50[0-4]|52[0-6])(?!\d)")
_SLOTS = r"[\s.…·•?*#_~–—-]{1,20}|(?:\{\{[^{}]*\}\}\s*)+"
_EMPTY_SLOTS = lazy_pattern(_SLOTS)
_PLACEHOLDER = lazy_pattern(
    rf"(?i){_SLOTS}|(?:loading|please wait|wird geladen|chargement|cargando|caricamento|carregando"
    r"|laden|ładowanie|загрузка|(?:正在)?(?:加载|載入)中?|読み込み中|로딩 ?중)[\s.…]*"
)
_WORK = lazy_pattern(r'"(?:datePublished|dateCreated|offers)"')
_CHALLENGE = lazy_pattern(r"(?i)captcha|turnstile|chl_page|challenge-(?:form|running)|_incapsula_")
_ERROR_CLASS = lazy_pattern(r"(?i)(?:error|page|template)[-_]*[45]0\d\b|not[-_]?found|error-page")
_DESTINATION = lazy_pattern(r"(?i)\s*\d\d?(?:\.\d*)?\s*[;,]\s*\S")
_SCRIPTED_REDIRECT = lazy_pattern(r"\blocation(?:\.href)?\s*=[^=]|\blocation\.replace\(")
_LONGEST_REDIRECT_SCRIPT = 500


def find_hold(page: Page, scope: Scope) -> Hold | None:
    if not fits(scope.lines, 2 * max(_ROOM.values())):
        return None
    heading = _heading(page, scope)
    title = next((node.raw_text for node in page.find("title")), "")
    named = {*_causes_named(title), *_causes_named(heading.text if heading else "")}
    if not (named or fits(scope.lines, _LARGEST_UNNAMED)):
        return None
    # On a page with next to nothing else, a scope takes in the menus too.
    menus = Scope(page.root, page.find("nav", "footer"))
    lines = [line for line in scope.lines if not menus.overlaps(line)]
    if len(lines) == 1 and _is_only_name(lines[0].text):
        named.update(_causes_named(lines[0].text))
    cause = _likeliest_cause(page, scope, lines, heading, named)
    if cause is None and _is_placeholder(page, scope, lines):
        cause = "placeholder-page"
    if cause is None and len(page.lines) > _LINES_OF_SHELL and _waits_for_a_script(page, scope):
        cause = "script-shell"
    return Hold(cause, _MESSAGES[cause], scope.root.xpath) if cause else None


def _likeliest_cause(
    page: Page, scope: Scope, lines: list[Line], heading: Line | None, named: set[str]
) -> str | None:
    searched = list(dict.fromkeys([*lines, *_lines_beside(page, heading)]))
    found = {line: _WORDING.find(_message_in(page, line)) for line in searched}
    matches = [match for in_line in found.values() for match in in_line]
    said = {match.kind for match in matches if match.weight >= SURE} - {NOISE}
    refreshes = {"redirect-stub"} if _has_refresh(page) else set()
    points: Counter[str] = Counter()
    for cause in filter((named | said | refreshes).__contains__, _MESSAGES):
        points[cause] = _NAME * (cause in named) + _MESSAGE * (cause in said)
        points[cause] += _MARKUP * _has_markup(page, cause)
    if not points:
        return None
    [(cause, total)] = points.most_common(1)
    total += _ADVICE * any(match.weight < SURE for match in matches)
    total += _NOINDEX * ("noindex" in page.meta("robots").lower())
    total += _WRITTEN * _is_written(page, scope, lines)
    total += _WRITTEN * any(match.kind == NOISE for match in matches)
    others = [line for line in lines if not found[line] and not _is_only_name(line.text)]
    if named:
        # A site fills its error page with menus and links to what it has instead.
        others = [line for line in others if _is_prose(page, line)]
    room = _ROOM.get(min(total, max(_ROOM)))
    return cause if room and sum(utf8_length(line.text) for line in others) <= room else None


def _message_in(page: Page, line: Line) -> str:
    """A hidden message waits for an error that has not happened."""
    is_message = len(line.text) <= _LONGEST_MESSAGE and not is_hidden(page, line)
    return own_words(page, line) if is_message else ""


def _heading(page: Page, scope: Scope) -> Line | None:
    """The page's only `h1`, or else the first heading of the content."""
    rows = page.rows("h1")
    if len(rows) != 1:
        rows = tuple(sorted((*rows, *page.rows("h2"))))
        rows = tuple(islice((r for r in rows if scope.overlaps(page.node(r))), _MOST_HEADINGS))
    for node in map(page.node, rows):
        for line in page.lines_in(node.start, node.end):
            if line.text and not is_hidden(page, line):
                return line
    return None


def _lines_beside(page: Page, heading: Line | None) -> Iterator[Line]:
    """The lines that may hold the message although the scope left them out."""
    lines = page.lines
    if len(lines) > _FEW_LINES:
        lines = page.lines_in(heading.start, page.root.end)[:3] if heading else ()
    return (line for line in lines if line.text)


@cache
def _names() -> dict[str, str]:
    """The cause that each name stands for, by its plain words run together."""
    causes = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))
    # Of all punctuation, `plain` keeps the colon.
    joined = {cause: plain(names.replace(",", ":")) for cause, names in causes.items()}
    return {name: cause for cause in joined for name in joined[cause].replace(" ", "").split(":")}


def _name_causes(text: str) -> Iterator[str | None]:
    """For each part of a title, such as `Oops! 404 Not Found | Site`, the cause that it names."""
    for part in _NAME_BREAK.split(text[:_LONGEST_NAME].lower()):
        if words := plain(_STATUS.sub("nnn", part)).split():
            openings = ("".join(words[:count]) + "etc" for count in (1, 2, 3))
            spellings = (
                "".join(words),
                "".join(word for word in words if word != "nnn"),
                *openings,
            )
            yield next(filter(None, map(_names().get, spellings)), None)


def _causes_named(text: str) -> Iterator[str]:
    return filter(None, _name_causes(text))


def _is_only_name(text: str) -> bool:
    return all(_name_causes(text))


def _is_prose(page: Page, line: Line) -> bool:
    is_link = any(page.nodes.tags[row] == "a" for row in rows_around(page, line))
    return utf8_length(line.text) >= _SHORTEST_PROSE and not is_link


def _is_placeholder(page: Page, scope: Scope, lines: list[Line]) -> bool:
    """Whether the content is a few dots, a template's empty slots or a word such as "Loading"."""
    # The core holds a page that has scripts and next to no lines, as a script shell.
    is_shell = len(page.lines) <= _LINES_OF_SHELL and bool(page.rows("script"))
    pattern = _EMPTY_SLOTS if is_shell else _PLACEHOLDER
    # Markup with no title is a fragment that someone passed on purpose.
    if not (lines and page.rows("title")) or not all(
        pattern.fullmatch(line.text) for line in lines
    ):
        return False
    return not any(map(scope.overlaps, page.find("img", "video", "audio", "iframe")))


def _waits_for_a_script(page: Page, scope: Scope) -> bool:
    """Whether the element that an application fills is empty, and the rest is only furniture."""
    if not fits(scope.lines, _LARGEST_SHELL):
        return False
    mounts = [row for row in page.rows_with("id") if page.attribute(row, "id") in _MOUNTS]
    if not mounts or any(page.node(row).text for row in mounts):
        return False
    menus = Scope(page.root, page.find("header", "nav", "footer"))
    media = filter(scope.overlaps, page.find("img", "video", "iframe"))
    if not all(map(menus.overlaps, media)):
        return False
    shown = (line for line in page.lines if not (menus.overlaps(line) or is_hidden(page, line)))
    return not any(_is_prose(page, line) or page.nodes.tags[line.block] == "h1" for line in shown)


def _is_written(page: Page, scope: Scope, lines: list[Line]) -> bool:
    """Whether the content has an author, a date or a price."""
    if page.meta("article:published_time") or any(map(_WORK.search, page.json_ld_sources.values())):
        return True
    root = scope.root.parent or scope.root
    rows = (*page.rows("time"), *page.rows_by_class("author", "byline", "avatar", "username"))
    return bool(lines) and any(root.contains(page.node(row)) for row in rows)


def _has_refresh(page: Page) -> bool:
    """A refresh inside `noscript` sends away only those readers who run no scripts."""
    return any(
        _DESTINATION.match(node.get("content") or "")
        and all(outer.tag != "noscript" for outer in node.ancestors())
        for node in map(page.node, page.meta_rows.get("refresh", ()))
    )


def _has_markup(page: Page, cause: str) -> bool:
    match cause:
        case "bot-check":
            rows = (*page.rows_with("src"), *page.rows_with("action"), *page.rows_with("id"))
            values = (value for row in rows for value in page.node(row).attributes.values())
            return bool(page.rows_by_class("captcha")) or any(map(_CHALLENGE.search, values))
        case "sign-in-wall":
            return any(page.attribute(row, "type") == "password" for row in page.rows("input"))
        case "error-page":
            return bool(page.rows_by_class("40", "50", "found", "error", where=_ERROR_CLASS.search))
        case "redirect-stub":
            scripts = (node.raw_text for node in page.find("script"))
            short = (script for script in scripts if len(script) <= _LONGEST_REDIRECT_SCRIPT)
            return _has_refresh(page) or any(map(_SCRIPTED_REDIRECT.search, short))
    return False
